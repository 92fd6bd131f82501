"""From a folder of labelled games to a network's file, with a checkpoint and a plot beside it."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib  # noqa: F401 (if it is missing, that should show before the first epoch)

from arena.training.calibration import Calibration
from arena.workers import Workers, open_workers
from engine.games import new_game
from engine.games.network import Network
from engine.learn.dataset import MEMORY_MB, Dataset
from engine.learn.fitting import Epoch, Fitter, Settings, choose_device
from engine.learn.model import check_start
from engine.learn.plots import Panel, draw
from engine.learn.shards import encoding_of, shards_in

__all__ = ["Course", "Settings"]


class Course:
    """Making one checks its settings; `run` then reads the shards in `folder / "data"`.

    A chess network is then calibrated on `calibration_games`, unless that is 0.
    """

    def __init__(
        self,
        game: str,
        folder: Path,
        settings: Settings,
        device: str | None = None,
        *,
        start: Path | None = None,
        memory_mb: float = MEMORY_MB,
        calibration_games: int = Calibration.games,
    ) -> None:
        self.encoding = encoding_of(new_game(game))
        architecture = settings.architecture(self.encoding)
        architecture.check()
        if not memory_mb > 0:
            raise ValueError(f"memory must be above 0, not {memory_mb}")
        self.folder, self.settings, self.device = folder, settings, choose_device(device).type
        self.network_file, self.memory_mb = folder / "network.nnue", memory_mb
        self.calibration = None
        if calibration_games and new_game(game).uses_fen:
            self.calibration = Calibration(calibration_games, seed=settings.seed)
        self.start = Network.load(start) if start else None
        if self.start:
            check_start(self.start, architecture)

    def run(self, concurrency: int = 1) -> Iterator[Epoch]:
        with open_workers(concurrency) as workers:
            shards, mapper = shards_in(self.folder / "data"), partial(map_in_order, workers)
            data = Dataset(self.encoding, shards, self.memory_mb, mapper)
            fitter = Fitter(data, self.settings, self.device, self.start)
            for epoch in fitter.run(self.folder / "checkpoint.pt"):
                self.plot(fitter.history)
                yield epoch
        loss = fitter.history[-1].validation_loss
        notes = f"{data.count(shards)} labels, {self.settings}, validation loss {loss:.6f}"
        if self.start:
            notes += f"; started from: {self.start.notes}"
        network = fitter.model.quantised(notes)
        if self.calibration:
            with open_workers(concurrency) as workers:
                network.win_rates = self.calibration.run(network, workers).win_rates
        network.save(self.network_file)

    def plot(self, history: list[Epoch]) -> None:
        lines = {
            "training": [epoch.training_loss for epoch in history],
            "validation": [epoch.validation_loss for epoch in history],
        }
        numbers = [epoch.number for epoch in history]
        draw(self.folder / "loss.svg", "epoch", numbers, [Panel("mean squared error", lines)])


def map_in_order(
    workers: Workers, read: Callable[[Path], Any], paths: Sequence[Path]
) -> Iterator[Any]:
    """In order, so that a fit is the same on any workers."""
    jobs = deque[Future[Any]]()
    for path in paths:
        jobs.append(workers.submit(read, path))
        if len(jobs) >= workers.capacity:
            yield jobs.popleft().result()
    yield from (job.result() for job in jobs)
