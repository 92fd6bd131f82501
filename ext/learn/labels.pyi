from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ext.games.base import Game

SCORE: int
ESTIMATE: int
PHASE: int
FLIPS: slice
BUCKETS: slice
FEATURES: slice

class Walk:
    backs: list[int]
    forwards: list[int]
    moves: list[int]
    scores: list[int]
    def __init__(self, game: Game) -> None: ...
    def label(self, line: list[Any], score: int, whole: bool) -> None: ...
    def follow(self) -> None: ...
    def skip(self, moves: list[Any]) -> None: ...

class Reader:
    def __init__(
        self,
        game: Game,
        backs: NDArray[np.uint8],
        forwards: NDArray[np.uint8],
        moves: NDArray[np.uint16],
        scores: NDArray[np.int16],
    ) -> None: ...
    def __iter__(self) -> Iterator[int]: ...
    def table(self) -> NDArray[np.int16]: ...
