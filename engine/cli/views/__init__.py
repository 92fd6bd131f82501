"""How commands print their answers. Each is imported only when its command runs."""
