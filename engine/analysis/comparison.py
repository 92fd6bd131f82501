"""How many nodes minimax, plain alpha-beta and the full search need for the same depth."""

from collections.abc import Iterator
from typing import Any

from engine.budget import Budget
from engine.search import Engine, Result

ALGORITHMS = ("minimax", "alphabeta", "full")


def compare_algorithms(position: Any, budget: Budget) -> Iterator[tuple[str, Result]]:
    """Give each the whole budget. Without a depth in it, all go as deep as minimax gets."""
    if budget.depth is None:
        reached = Engine("minimax").search(position, budget).statistics.depth
        budget = Budget(depth=max(reached, 1))
    for algorithm in ALGORITHMS:
        yield algorithm, Engine(algorithm).search(position, budget)
