"""How games end, and how moves and positions go wrong."""

from typing import NamedTuple


class Outcome(NamedTuple):
    winner: int | None
    """0 for the first player, 1 for the second, None for a draw."""
    reason: str


class IllegalMoveError(ValueError):
    """The move cannot be read or cannot be played. The position is unchanged."""


class PositionError(ValueError):
    """The game, or the position to start it from, cannot be set up."""


class RulesError(Exception):
    """A game's own code broke the interface, so no search of it can be trusted."""
