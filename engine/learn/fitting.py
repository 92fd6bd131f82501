"""Fits a network to labelled positions by back-propagation, on the CPU or a GPU."""

import math
import time
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor

from engine.learn.checkpoint import Checkpoint, load_checkpoint, save_checkpoint
from engine.learn.dataset import Dataset
from engine.learn.gradients import Compiled, autograd
from engine.learn.model import Model
from engine.learn.network import Network
from engine.learn.window import Window
from engine.support.writing import set_aside
from ext.games.encoding import Encoding
from ext.learn.architecture import Architecture

OWN_DECAY = 3  # a cell's own weights decay faster, which leaves most to the shared ones
WARM_UP = 0.02  # the share of the steps over which the learning rate rises
# Neighbouring rows differ in few features, so the compiled loop is several times quicker on a run
# of them. A batch still needs many different positions.
LONGEST_RUN = 16
FEWEST_RUNS = 2048


@dataclass(frozen=True)
class Settings:
    width: int = 128
    buckets: int = 1
    hybrid: bool = True
    epochs: int = 10
    batch: int = 4096
    rate: float = 0.003
    decay: float = 0.3
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("epochs", "batch", "rate"):
            if not 0 < getattr(self, name) < math.inf:
                raise ValueError(f"{name} must be above 0, not {getattr(self, name)}")
        if not 0 <= self.decay < math.inf:
            raise ValueError(f"decay must be 0 or more, not {self.decay}")

    def architecture(self, encoding: Encoding) -> Architecture:
        return Architecture(encoding, self.width, self.buckets)


class Epoch(NamedTuple):
    number: int
    training_loss: float
    validation_loss: float
    positions_per_second: float


def choose_device(name: str | None) -> torch.device:
    usable = ["cuda", "cpu"] if torch.cuda.is_available() else ["cpu"]
    if name is not None and name not in usable:
        raise ValueError(f"PyTorch finds no device {name!r} here; it has {' and '.join(usable)}")
    return torch.device(name or usable[0])


class Descent:
    """A model and its optimiser. It begins from random weights, or from the network `start`."""

    def __init__(
        self, encoding: Encoding, settings: Settings, device: torch.device, start: Network | None
    ) -> None:
        self.settings, self.device = settings, device
        torch.manual_seed(settings.seed)
        self.model = Model(settings.architecture(encoding), settings.hybrid)
        if start:
            self.model.start_from(start)
        self.model.to(device)
        own = self.model.own_inputs
        groups: list[dict[str, Any]] = [
            {"params": [own], "weight_decay": OWN_DECAY * settings.decay},
            {"params": [weights for weights in self.model.parameters() if weights is not own]},
        ]
        self.optimiser = torch.optim.AdamW(groups, weight_decay=settings.decay, fused=True)
        self.backward = Compiled(self.model) if device.type == "cpu" else autograd(self.model)

    def scale_rate(self, share: float) -> None:
        for group in self.optimiser.param_groups:
            group["lr"] = self.settings.rate * share

    def step(self, rows: Tensor) -> Tensor:
        self.optimiser.zero_grad()
        loss = self.backward(rows)
        self.optimiser.step()
        self.model.clip()
        return loss


class Fitter(Descent):
    """The state of one fit to a dataset."""

    def __init__(
        self,
        data: Dataset,
        settings: Settings,
        device: str | None = None,
        start: Network | None = None,
    ) -> None:
        super().__init__(data.encoding, settings, choose_device(device), start)
        self.data, self.validation = data, torch.as_tensor(data.validation, device=self.device)
        start_checksum = zlib.crc32(start.to_bytes()) if start else None
        self.identity = [asdict(settings), data.encoding.name, data.fingerprint, start_checksum]
        self.history: list[Epoch] = []
        self.kept: dict[tuple[Path, ...], Window] = {}

    def run(self, checkpoint: Path) -> Iterator[Epoch]:
        """Fit to the end. A checkpoint of the same settings and data is carried on from.

        Any other is set aside.
        """
        if checkpoint.exists():
            self.restore(checkpoint)
        while len(self.history) < self.settings.epochs:
            self.history.append(self.fit_epoch(len(self.history)))
            self.save(checkpoint)
            yield self.history[-1]

    def fit_epoch(self, done: int) -> Epoch:
        started = time.perf_counter()
        shuffler = torch.Generator(self.device).manual_seed(self.settings.seed + done)
        total, positions, share_done = torch.zeros((), device=self.device), 0, 0.0
        for paths in self.data.windows(self.settings.seed + done):
            window = self.window_of(paths)
            share = self.data.count(paths) / self.data.count(self.data.paths)
            for rows in self.batches(window, shuffler):
                step = share * len(rows) / len(window)
                self.set_rate((done + share_done + step / 2) / self.settings.epochs)
                total += self.step(rows)
                positions, share_done = positions + len(rows), share_done + step
            del window  # before the next one is read
        speed = positions / (time.perf_counter() - started)
        return Epoch(done + 1, total.item() / positions, self.validation_loss(), speed)

    def window_of(self, paths: Sequence[Path]) -> Window:
        """Only the latest is kept."""
        data, key = self.data, tuple(paths)
        if key not in self.kept:
            self.kept.clear()
            shards, rows = data.read(paths), data.count(paths)
            self.kept[key] = Window(shards, rows, data.row_length, self.device)
        return self.kept[key]

    def batches(self, window: Window, shuffler: torch.Generator) -> Iterator[Tensor]:
        """Every row once, in shuffled runs of neighbours."""
        longest = LONGEST_RUN if self.device.type == "cpu" else 1
        run = min(max(self.settings.batch // FEWEST_RUNS, 1), longest)
        runs = torch.randperm(math.ceil(len(window) / run), generator=shuffler, device=self.device)
        for chosen in torch.split(runs, self.settings.batch // run) if len(window) else ():
            numbers = (run * chosen[:, None] + torch.arange(run, device=self.device)).flatten()
            yield window.table(numbers[numbers < len(window)] if run > 1 else numbers)

    def set_rate(self, share_done: float) -> None:
        self.scale_rate(min(share_done / WARM_UP, 1 - share_done))

    @torch.no_grad()
    def validation_loss(self) -> float:
        losses = [self.model.loss(rows) for rows in torch.split(self.validation, 4096)]
        return torch.stack(losses).sum().item() / len(self.validation)

    def save(self, path: Path) -> None:
        history = [tuple[Any, ...](epoch) for epoch in self.history]
        states = self.model.state_dict(), self.optimiser.state_dict()
        save_checkpoint(path, Checkpoint(self.identity, history, *states))

    def restore(self, path: Path) -> None:
        checkpoint = load_checkpoint(path, self.data)
        if checkpoint.identity != self.identity:
            set_aside(path)
            return
        self.history = [Epoch(*epoch) for epoch in checkpoint.history]
        self.model.load_state_dict(checkpoint.model)
        self.optimiser.load_state_dict(checkpoint.optimiser)
