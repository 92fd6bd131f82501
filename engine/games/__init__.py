"""Games by name, and the interface that they all share."""

from engine.games.registry import GAMES, as_game, new_game
from ext.games.base import Game
from ext.games.outcome import IllegalMoveError, Outcome, PositionError, RulesError

__all__ = [
    "GAMES",
    "Game",
    "IllegalMoveError",
    "Outcome",
    "PositionError",
    "RulesError",
    "as_game",
    "new_game",
]
