"""The layers of a network: the one description that its file, inference and fitting all read."""

from itertools import accumulate
from math import prod
from typing import NamedTuple

from ext.games.encoding import Encoding
from ext.learn.inference import INPUT_SCALE, LIMITS, OUTPUT_SCALE, SCORE_SCALE


class Layer(NamedTuple):
    name: str
    shape: tuple[int, ...]
    scale: int
    """The whole number that stands for a weight of 1."""

    @property
    def size(self) -> int:
        return prod(self.shape)


class Architecture(NamedTuple):
    """(features → width) × 2 → 1, with `buckets` sets of input weights."""

    encoding: Encoding
    width: int
    buckets: int

    @property
    def layers(self) -> tuple[Layer, ...]:
        """In the order in which their weights lie in a file and in memory."""
        phases = self.encoding.phases
        return (
            Layer("inputs", (self.buckets, self.encoding.features, self.width), INPUT_SCALE),
            Layer("biases", (self.width,), INPUT_SCALE),
            Layer("outputs", (phases, 2, self.width), OUTPUT_SCALE),  # the mover's side first
            Layer("offsets", (phases,), SCORE_SCALE),
            Layer("classical_weights", (phases,), INPUT_SCALE),  # shares of the game's estimate
        )

    @property
    def size(self) -> int:
        return sum(layer.size for layer in self.layers)

    def starts(self, count: int) -> dict[str, int]:
        """Where each layer begins in a flat array of `count` weights."""
        if count != self.size:
            raise ValueError("the weights are not as many as the sizes require")
        starts = accumulate((layer.size for layer in self.layers), initial=0)
        return {layer.name: next(starts) for layer in self.layers}

    def check(self) -> None:
        """Raise ValueError unless the compiled code can run it."""
        encoding, width, buckets = self
        step, widest = LIMITS["width_step"], LIMITS["width"]
        if width not in range(step, widest + 1, step):
            raise ValueError(f"width must be a multiple of {step} up to {widest}, not {width}")
        if not 1 <= buckets <= encoding.buckets:
            raise ValueError(f"buckets must be from 1 to {encoding.buckets} here, not {buckets}")
        for name in "planes", "buckets", "phases":
            if not 0 < getattr(encoding, name) <= LIMITS[name]:
                raise ValueError(f"no network can take the features of {encoding}")
