"""The players: built-in searches, Python classes, UCI engines and other programs."""

from arena.agents.base import Agent, Choice, Forfeit, Resign

__all__ = ["Agent", "Choice", "Forfeit", "Resign"]
