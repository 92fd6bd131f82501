"""A person against an agent, in the terminal."""
