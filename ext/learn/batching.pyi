from collections.abc import Callable
from typing import Any

from ext.backbone.budget import Budget
from ext.games.base import Game
from ext.search.evaluator import Evaluator
from ext.search.result import Result

class Estimates(Evaluator):
    def __init__(self, model: Any) -> None: ...

class BatchedSearch:
    def __init__(self, model: Any, make_engine: Callable[[Evaluator], Any]) -> None: ...
    def search(
        self, game: Game, budget: Budget, *, progress: Callable[[Result], object] | None = None
    ) -> Result: ...
    def clear(self) -> None: ...
