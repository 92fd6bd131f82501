"""The game interface and the compiled rules."""
