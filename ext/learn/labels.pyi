from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ext.games.base import Game
from ext.games.encoding import Encoding
from ext.learn.inputs import InputReader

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
    def draw_moves(self, count: int, seed: int) -> list[str]: ...
    def label(self, line: list[Any], score: int, whole: bool) -> None: ...
    def follow(self) -> None: ...
    def skip(self, moves: list[Any]) -> None: ...

class Rows:
    count: int
    def __init__(
        self, inputs: InputReader, encoding: Encoding, hybrid: bool, most: int
    ) -> None: ...
    def add(self, game: Game) -> bool: ...
    def take(self, scores: list[int]) -> NDArray[np.int16]: ...

class Reader:
    def __init__(
        self,
        game: Game,
        backs: NDArray[np.uint8],
        forwards: NDArray[np.uint8],
        moves: NDArray[np.uint16],
        scores: NDArray[np.int16],
        only_quiet: bool,
    ) -> None: ...
    def __iter__(self) -> Iterator[int]: ...
    def table(self) -> NDArray[np.int16]: ...
