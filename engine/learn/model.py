"""The network in floating point, as PyTorch fits it."""

import torch
from torch import Tensor, nn

from engine.learn.network import Network
from ext.learn.architecture import Architecture
from ext.learn.inference import LOSS_SCALE, OUTPUT_SCALE, SCORE_SCALE
from ext.learn.labels import BUCKETS, ESTIMATE, FEATURES, FLIPS, PHASE, SCORE

BLUR = 2.0  # in cells
LARGEST_INPUT = 2.0  # so that the sum of 60 fits in 16 bits, even if all are as large
LARGEST_OUTPUT = 127 / OUTPUT_SCALE


class Model(nn.Module):
    """Each weight has a part of its own and a shared part, which `quantised` adds up.

    Inputs share across buckets and nearby cells, and outputs across phases, so that what is rare
    borrows from what is common. A `hybrid` learns only what the game's own estimate misses.
    """

    def __init__(self, architecture: Architecture, hybrid: bool = False) -> None:
        super().__init__()
        architecture.check()
        self.architecture = architecture
        self.encoding, self.width, self.buckets = encoding, width, buckets = architecture
        self.shared_inputs = nn.Parameter(0.03 * torch.randn(encoding.planes, 64, width))
        self.blur = nn.Buffer(blur(encoding.stride), persistent=False)
        layers = buckets + (buckets > 1)  # the one beyond the buckets is added to each of them
        self.own_inputs = nn.Parameter(torch.zeros(layers, encoding.features, width))
        self.start_inputs: Tensor = nn.Buffer(torch.zeros(()), persistent=False)
        self.biases = nn.Parameter(torch.full((width,), 0.1))
        self.shared_outputs = nn.Parameter(torch.randn(2 * width) / (2 * width) ** 0.5)
        self.own_outputs = nn.Parameter(torch.zeros(encoding.phases, 2 * width))
        self.offsets = nn.Parameter(torch.zeros(encoding.phases))
        self.classical_weights = nn.Parameter(torch.full((encoding.phases,), float(hybrid)), hybrid)

    @torch.no_grad()
    def start_from(self, network: Network) -> None:
        """Begin as this network. Its inputs stay as a fixed part, so decay leads back to them."""
        check_start(network, self.architecture)
        start, width = dequantised(network), network.width
        old_buckets = torch.arange(self.buckets) * network.buckets // self.buckets
        # Added neurons keep their random inputs, and count for nothing at first.
        added = (0, self.width - width)
        new_features = (0, self.encoding.features - network.encoding.features)
        self.start_inputs = nn.functional.pad(start["inputs"][old_buckets], added + new_features)
        outputs = nn.functional.pad(start["outputs"], added)
        self.shared_inputs[..., :width] = 0
        self.biases[:width] = start["biases"]
        self.shared_outputs.copy_(outputs.flatten(1).mean(0))
        self.own_outputs.copy_(outputs.flatten(1) - self.shared_outputs)
        self.offsets.copy_(start["offsets"])
        if self.classical_weights.requires_grad:
            self.classical_weights.copy_(start["classical_weights"])

    def inputs(self) -> Tensor:
        with torch.autocast("cuda", enabled=False):
            shared = (self.blur @ self.shared_inputs).flatten(0, 1)
        own, common = torch.split(self.own_inputs, [self.buckets, int(self.buckets > 1)])
        inputs = self.start_inputs + own + (shared + common.sum(0))
        return inputs.clamp(-LARGEST_INPUT, LARGEST_INPUT).flatten(0, 1)

    def outputs(self) -> Tensor:
        return (self.shared_outputs + self.own_outputs).clamp(-LARGEST_OUTPUT, LARGEST_OUTPUT)

    def layers(self) -> list[Tensor]:
        """The weights, in the order of a network's file."""
        weights = {
            "inputs": self.inputs(),
            "biases": self.biases,
            "outputs": self.outputs(),
            "offsets": self.offsets,
            "classical_weights": self.classical_weights,
        }
        return [weights[layer.name].view(layer.shape) for layer in self.architecture.layers]

    def loss(self, rows: Tensor) -> Tensor:
        """The sum of the squared errors, with scores turned into expected results."""
        with torch.autocast("cuda", enabled=rows.is_cuda):
            estimates = self(rows)
        labels = torch.sigmoid(rows[:, SCORE] / LOSS_SCALE)
        return (torch.sigmoid(estimates.float() / LOSS_SCALE) - labels).square().sum()

    def forward(self, rows: Tensor) -> Tensor:
        """The estimates for a table of positions, in points."""
        rows = rows.long()
        features = rows[:, None, FEATURES]
        buckets = rows[:, BUCKETS, None] * self.buckets // self.encoding.buckets
        indices = (features.clamp(min=0) ^ rows[:, FLIPS, None]) + buckets * self.encoding.features
        present = (features >= 0).expand_as(indices)
        sums = add_rows(self.inputs(), indices.flatten(0, 1), present.flatten(0, 1))
        activations = (sums + self.biases.to(sums.dtype)).clamp(0, 1).square()
        by_phase = activations.view(len(rows), -1) @ self.outputs().T + self.offsets
        by_phase = SCORE_SCALE * by_phase + rows[:, ESTIMATE, None] * self.classical_weights
        return by_phase.gather(1, rows[:, PHASE, None]).squeeze(1)

    @torch.no_grad()
    def clip(self) -> None:
        """An output weight that strayed beyond its clamp would get no gradient to bring it back."""
        self.own_outputs.copy_(self.outputs() - self.shared_outputs)

    @torch.no_grad()
    def quantised(self, notes: str = "") -> Network:
        layers = zip(self.architecture.layers, self.layers(), strict=True)
        parts = [layer.scale * weights.flatten() for layer, weights in layers]
        numbers = torch.cat(parts).round().to("cpu", torch.int16)
        return Network(self.architecture, numbers.numpy().tobytes(), notes)


def dequantised(network: Network) -> dict[str, Tensor]:
    """The weights of each layer, by its name."""
    layers = network.architecture.layers
    numbers = torch.frombuffer(bytearray(network.to_bytes()), dtype=torch.int16)
    parts = torch.split(numbers, [layer.size for layer in layers])
    return {
        layer.name: part.view(layer.shape) / layer.scale
        for layer, part in zip(layers, parts, strict=True)
    }


def check_start(network: Network, architecture: Architecture) -> None:
    encoding, width, buckets = architecture
    if not network.encoding.is_part_of(encoding):
        raise ValueError(f"the start is a network for {network.encoding.name}, not {encoding.name}")
    if width < network.width or buckets % network.buckets:
        raise ValueError(
            f"to start from this network, width must be at least {network.width}, "
            f"and buckets a multiple of {network.buckets}"
        )


def blur(stride: int) -> Tensor:
    """How much each cell of a plane takes from each other one."""
    if not stride:
        return torch.eye(64)
    cells = torch.tensor([divmod(cell, stride) for cell in range(64)], dtype=torch.float)
    closeness = torch.exp(-torch.cdist(cells, cells).square() / (2 * BLUR**2))
    return nn.functional.normalize(closeness) / 2


def add_rows(weights: Tensor, indices: Tensor, present: Tensor) -> Tensor:
    """For each line of `indices`, the sum of those rows of `weights` that are `present`."""
    if weights.is_cuda:  # a GPU multiplies by a matrix of mostly zeros faster than it gathers
        ones = weights.new_zeros(len(indices), len(weights), dtype=torch.float16)
        return ones.scatter_add_(1, indices, present.half()) @ weights
    counts = present.sum(1)
    return nn.functional.embedding_bag(
        indices[present], weights, counts.cumsum(0) - counts, mode="sum"
    )
