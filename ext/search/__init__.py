"""The walkers: each names no game and no problem."""
