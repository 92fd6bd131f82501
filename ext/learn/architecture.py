"""The layers of a network: the one description that its file, inference and fitting all read."""

from itertools import accumulate
from math import prod
from typing import NamedTuple

from ext.games.encoding import Encoding
from ext.learn.inference import (
    HIDDEN_SCALE,
    INPUT_SCALE,
    LIMITS,
    OUTPUT_SCALE,
    PRODUCT_SCALE,
    SCORE_SCALE,
)


class Layer(NamedTuple):
    name: str
    shape: tuple[int, ...]
    scale: int
    """The whole number that stands for a weight of 1."""

    @property
    def size(self) -> int:
        return prod(self.shape)


class Architecture(NamedTuple):
    """(features → width) × 2 → 1, with `buckets` sets of input weights.

    A second layer of `hidden` neurons takes the products of pairs of those, and adds to the output.
    """

    encoding: Encoding
    width: int
    buckets: int
    hidden: int = 0

    @property
    def layers(self) -> tuple[Layer, ...]:
        """In the order in which their weights lie in a file and in memory."""
        phases = self.encoding.phases
        return (
            Layer("inputs", (self.buckets, self.encoding.features, self.width), INPUT_SCALE),
            Layer("biases", (self.width,), INPUT_SCALE),
            Layer("outputs", (phases, 2, self.width), OUTPUT_SCALE),  # the mover's side first
            Layer("hidden_inputs", (self.hidden, self.width), HIDDEN_SCALE),
            Layer("hidden_biases", (phases, self.hidden), PRODUCT_SCALE),
            Layer("hidden_outputs", (phases, self.hidden), HIDDEN_SCALE),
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
        encoding, width, buckets, hidden = self
        for name, size, may_be_zero in ("width", width, False), ("hidden", hidden, True):
            step, most = LIMITS[f"{name}_step"], LIMITS[name]
            if size not in range(0 if may_be_zero else step, most + 1, step):
                raise ValueError(f"{name} must be a multiple of {step} up to {most}, not {size}")
        if not 1 <= buckets <= encoding.buckets:
            raise ValueError(f"buckets must be from 1 to {encoding.buckets} here, not {buckets}")
        for name in "planes", "buckets", "phases":
            if not 0 < getattr(encoding, name) <= LIMITS[name]:
                raise ValueError(f"no network can take the features of {encoding}")
