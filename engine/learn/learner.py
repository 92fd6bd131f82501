"""What self-play has learned so far: the model, its replay buffer, and the network that is kept."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch

from engine.games import Game
from engine.learn.checkpoint import read_state, write_state
from engine.learn.fitting import Descent, Settings
from engine.learn.network import Network
from engine.learn.replay import ReplayBuffer
from engine.learn.self_play import Experience
from engine.learn.shards import stack
from engine.learn.survey import survey
from engine.learn.symmetries import symmetries_of

SELF_PLAY_VERSION = 1
WIDTH, BATCH, RATE, DECAY = 128, 1024, 0.001, 0.05
REUSE = 12  # rows that are fitted for each new position
WARM_UP_STEPS = 30
LOWEST_RATE = 0.02  # as a share of the highest
MOST_STEPS = 1000  # after one round, so that many workers cannot leave the fit ever further behind
SAVED_ROWS = 200_000
# Searches begin with about so many nodes, since a weak network gains most from many games. They
# take as many again with each so many positions.
FIRST_NODES, POSITIONS_PER_STEP = 30, 400_000
NODES_MARGIN = 2.5
DEEPEST = 12


class Learner:
    """It resumes from `checkpoint` if there is one. Otherwise it begins afresh, or from `start`."""

    def __init__(
        self, game: Game, checkpoint: Path, width: int | None, start: Network | None, seed: int
    ) -> None:
        saved = read_saved(checkpoint, game, width, start) if checkpoint.exists() else None
        self.left_out: list[str] = []
        if saved:
            start = saved["start"]
        if known := saved["kept"] if saved else start:
            known.reader_for(game)  # which refuses another game's
            encoding, width = known.encoding, saved["width"] if saved else width or known.width
        else:
            encoding, self.left_out = survey(game)
        # A user's `evaluate` is left out, so that a subclass may change it.
        self.is_hybrid, self.start, self.seed = not encoding.inputs, start, seed
        buckets = start.buckets if start else encoding.buckets if encoding.buckets == 2 else 1
        settings = Settings(
            WIDTH if width is None else width, buckets, self.is_hybrid, 1, BATCH, RATE, DECAY, seed
        )
        torch.set_num_threads(1)  # batches are small, and the other cores are for games
        self.descent = Descent(encoding, settings, torch.device("cpu"), start)
        self.history: list[tuple[Any, ...]] = []
        self.games = self.positions = self.rounds = self.steps = 0
        self.depth, self.loss, self.rows_due = 1, 0.0, 0
        self.nodes_by_depth: dict[int, float] = {}
        self.kept = saved["kept"] if saved else start or self.network("self-play: untrained")
        self.buffer = ReplayBuffer(symmetries_of(encoding, game), seed)
        if saved:
            self.restore(saved)

    def network(self, notes: str = "") -> Network:
        return self.descent.model.quantised(notes)

    def next_seed(self) -> str:
        self.rounds += 1
        return f"{self.seed} {self.rounds}"

    def learn(self, played: Sequence[Experience], share_left: Callable[[], float]) -> None:
        """The learning rate falls with the share of the time that is left."""
        table = stack([each.table for each in played])
        self.games += sum(each.games for each in played)
        self.positions += len(table)
        if not len(table):
            return
        self.buffer.add(table, self.positions)
        self.choose_depth(played[-1])
        steps, self.rows_due = divmod(self.rows_due + REUSE * len(table), BATCH)
        for _ in range(min(steps, MOST_STEPS)):
            self.steps, left = self.steps + 1, share_left()
            self.descent.scale_rate(min(self.steps / WARM_UP_STEPS, max(left, LOWEST_RATE)))
            loss = self.descent.step(torch.from_numpy(self.buffer.draw(BATCH))).item() / BATCH
            self.loss += (loss - self.loss) / min(self.steps, 100)
            if left < 0:
                break

    def choose_depth(self, latest: Experience) -> None:
        """One more ply, once its searches would take about as many nodes as are wanted."""
        self.nodes_by_depth[latest.depth] = nodes = max(latest.nodes_per_search, 1)
        growth = max(nodes / self.nodes_by_depth.get(latest.depth - 1, 1), NODES_MARGIN)
        wanted = FIRST_NODES * (1 + self.positions / POSITIONS_PER_STEP)
        if latest.depth == self.depth < DEEPEST and nodes * math.sqrt(growth) < wanted:
            self.depth += 1

    def save(self, path: Path) -> None:
        state = {
            "start": self.start and self.start.file_content(),
            "kept": self.kept.file_content(),
            "width": self.descent.model.width,
            "model": self.descent.model.state_dict(),
            "optimiser": self.descent.optimiser.state_dict(),
            "rows": torch.from_numpy(self.buffer.rows[-SAVED_ROWS:].copy()),
            "counts": [self.games, self.positions, self.rounds, self.depth],
            "history": self.history,
        }
        write_state(path, [[SELF_PLAY_VERSION], state])

    def restore(self, saved: dict[str, Any]) -> None:
        self.descent.model.load_state_dict(saved["model"])
        self.descent.optimiser.load_state_dict(saved["optimiser"])
        self.games, self.positions, self.rounds, self.depth = saved["counts"]
        self.history = saved["history"]
        if len(saved["rows"]):
            self.buffer.add(saved["rows"].numpy(), self.positions)


def read_saved(path: Path, game: Game, width: int | None, start: Network | None) -> dict[str, Any]:
    """With its networks loaded, once it is known to suit what was asked for."""
    saved: dict[str, Any] = read_state(path, SELF_PLAY_VERSION)[1]
    if start and start.file_content() != saved["start"]:
        raise ValueError(f"{path} began from another network; use another folder for this start")
    if width not in (None, saved["width"]):
        raise ValueError(f"{path} has a width of {saved['width']}; use another folder for {width}")
    for name in ("start", "kept"):
        saved[name] = saved[name] and Network.from_content(saved[name], path)
    try:
        saved["kept"].reader_for(game)
    except ValueError as error:
        raise ValueError(f"{path} cannot be resumed, so use another folder: {error}") from None
    return saved
