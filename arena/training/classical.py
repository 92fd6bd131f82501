"""Fits the classical chess evaluation to the same labelled games as a network."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

from engine.games import Game
from engine.games.chess import Chess
from engine.learn.classical import count_examples, fit, weights_file
from engine.learn.shards import labelled, shards_in
from engine.support.writing import write_output

POSITIONS = 1_500_000
SAMPLED = 0.25  # neighbouring labels are much alike
LOPSIDED = 1200
STEPS = 130


def check_classical(game: Game) -> None:
    if not isinstance(game, Chess):
        raise ValueError(
            f"--classical is for chess; `plyground evolve` tunes weights for {game.spec}"
        )


def fit_classical(folder: Path, seed: int = 0) -> Path:
    """Write a file that can take the place of engine/games/chess/chess_weights.json."""
    examples = count_examples(islice(sample(folder / "data", Random(seed)), POSITIONS))
    path = folder / "chess_weights.json"
    write_output(path, weights_file(fit(examples, STEPS)))
    return path


def sample(data: Path, chance: Random) -> Iterator[tuple[Chess, int]]:
    for path in shards_in(data):
        for game, score in labelled(path, only_quiet=True):
            if chance.random() < SAMPLED and abs(score) < LOPSIDED and isinstance(game, Chess):
                yield game, score
