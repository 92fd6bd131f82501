from ext.games.base import Game
from ext.games.encoding import Encoding
from ext.learn.architecture import Architecture
from ext.learn.inputs import InputReader
from ext.learn.kernel import Kernel
from ext.search.evaluator import Evaluator

INPUT_SCALE: int
OUTPUT_SCALE: int
SCORE_SCALE: int
LOSS_SCALE: int
LIMITS: dict[str, int]

class Weights(Evaluator):
    architecture: Architecture
    encoding: Encoding
    width: int
    buckets: int
    def __init__(self, architecture: Architecture, numbers: object, kernel: Kernel) -> None: ...
    def attach(self, game: Game) -> Accumulators: ...
    def reader_for(self, game: Game) -> InputReader: ...
    def to_bytes(self) -> bytes: ...

class Accumulators(Evaluator):
    def evaluate(self, game: Game) -> int: ...
