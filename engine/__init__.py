"""The typed API: games, searches of them, paths and constraints."""
