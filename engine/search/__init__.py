"""Searches of games: the alpha-beta engine, Monte Carlo tree search and perft."""

from engine.search.engine import Engine, search
from engine.search.monte_carlo import MonteCarlo
from engine.search.settings import SETTINGS
from engine.search.tree import Node
from ext.search.perft import perft
from ext.search.result import Line, Result

__all__ = ["SETTINGS", "Engine", "Line", "MonteCarlo", "Node", "Result", "perft", "search"]
