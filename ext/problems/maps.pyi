from collections.abc import Callable, Sequence
from typing import Any

from ext.problems.base import Problem

class Network:
    def __init__(self, size: int, sources: bytes, targets: bytes, weights: bytes) -> None: ...

class NetworkProblem(Problem):
    def __init__(
        self,
        network: Network,
        names: Sequence[Any],
        number_of: Callable[[Any], int],
        start: Any,
        goal: Any,
        heuristic: Callable[[Any], float] | None = None,
    ) -> None: ...

class Terrain:
    width: int
    height: int
    def __init__(
        self,
        width: int,
        height: int,
        cells: bytes,
        costs: bytes | None,
        cheapest: float,
        diagonal: bool,
    ) -> None: ...

class GridProblem(Problem):
    def __init__(self, terrain: Terrain, start: tuple[int, int], goal: tuple[int, int]) -> None: ...

class JumpProblem(GridProblem): ...
