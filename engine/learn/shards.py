"""Training data on disk: a folder of shards, each with the labels of a few hundred games."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.games import new_game
from ext.games.base import Game
from ext.games.encoding import Encoding
from ext.learn.labels import BUCKETS, FEATURES, PHASE, Reader
from ext.learn.labels import Walk as Walk

VERSION = 1
COLUMNS = {"backs": np.uint8, "forwards": np.uint8, "moves": np.uint16, "scores": np.int16}
HELD_OUT = 40  # one game in so many is kept for validation
BROKEN_ARCHIVE = (OSError, EOFError, RuntimeError, zipfile.BadZipFile)
WRONG_ARRAYS = (ValueError, TypeError, LookupError, AttributeError)

Table = NDArray[np.int16]
"""A row for each position; ext/learn/labels.pxd names the columns."""


class Packed(NamedTuple):
    """A table's rows end to end."""

    cells: NDArray[np.int16]
    lengths: NDArray[np.int16]


class Summary(NamedTuple):
    game: str
    teacher: str
    games: int
    labels: int


def encoding_of(game: Game) -> Encoding:
    game.require("a network")
    if game.encoding is None or game.network_encoding is None:
        raise ValueError(
            f"{game.spec} has no features for a teacher to label; chess and connect-four have. "
            "Train it with --self-play"
        )
    return game.network_encoding


def shard_path(folder: Path, number: int) -> Path:
    return folder / f"{number:06}.npz"


def shards_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[0-9]" * 6 + ".npz"))


def pack(spec: str, starts: Sequence[str], walks: Sequence[Walk], teacher: str = "") -> bytes:
    """A shard's content: a NumPy archive, with a better compressor than NumPy's own."""
    arrays: dict[str, Any] = {"version": VERSION, "game": spec, "teacher": teacher}
    arrays |= {"starts": starts, "counts": [len(walk.scores) for walk in walks]}
    for name, kind in COLUMNS.items():
        arrays[name] = np.fromiter(chain.from_iterable(getattr(w, name) for w in walks), kind)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_BZIP2) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, array)
    return content.getvalue()


@contextmanager
def opened(path: Path) -> Iterator[Any]:
    """A shard's arrays by name. Whatever is wrong with them becomes an error that names it."""
    with path.open("rb") as file:
        try:
            shard = np.load(file)
            if shard["version"] != VERSION:
                raise ValueError(f"it has version {shard['version']}; this program reads {VERSION}")
            yield shard
        except BROKEN_ARCHIVE + WRONG_ARRAYS as error:
            raise ValueError(f"{path} is unusable ({error}); delete it to make it again") from None


def summarise(path: Path) -> Summary:
    with opened(path) as shard:
        counts = shard["counts"]
        return Summary(str(shard["game"]), str(shard["teacher"]), len(counts), int(counts.sum()))


def continues(new: Path, old: Path) -> bool:
    """Whether one shard begins with all the games of another."""
    with opened(new) as longer, opened(old) as shorter:
        columns = ((longer[name], shorter[name]) for name in ("starts", *COLUMNS))
        return all(np.array_equal(whole[: len(part)], part) for whole, part in columns)


def walks_in(shard: Any, step: int = 1) -> Iterator[tuple[Game, Any, Any, Any, Any]]:
    """For every `step`th game, its starting position and then its part of each column."""
    spec, ends = new_game(str(shard["game"])).training_spec, shard["counts"].cumsum()[:-1]
    backs, forwards, scores = (np.split(shard[k], ends) for k in ("backs", "forwards", "scores"))
    moves = np.split(shard["moves"], np.cumsum([part.sum() for part in forwards])[:-1])
    walks = zip(shard["starts"].tolist(), backs, forwards, moves, scores, strict=True)
    return ((new_game(spec, walk[0]), *walk[1:]) for walk in islice(walks, 0, None, step))


def read_held_out(path: Path) -> Table:
    """The rows for validation. A game's positions are alike, so it goes there whole."""
    with opened(path) as shard:
        return stack([Reader(*walk, only_quiet=True).table() for walk in walks_in(shard, HELD_OUT)])


def read_training(path: Path, only_quiet: bool = True) -> Table:
    """All the other rows."""
    with opened(path) as shard:
        walks = (walk for number, walk in enumerate(walks_in(shard)) if number % HELD_OUT)
        return stack([Reader(*walk, only_quiet=only_quiet).table() for walk in walks])


def read_packed(encoding: Encoding, path: Path) -> Packed:
    table = read_training(path)
    if len(table):
        check_table(table, encoding)
    return without_padding(table)


def read_scores(path: Path) -> bytes:
    with opened(path) as shard:
        return bytes(shard["scores"])


def without_padding(table: Table) -> Packed:
    is_used = table >= 0
    is_used[:, : FEATURES.start] = True
    return Packed(table[is_used], is_used.sum(1, dtype=np.int16))


def labelled(path: Path, only_quiet: bool = False) -> Iterator[tuple[Game, int]]:
    """Each position with its score for the player to move. A game is reused, so copy to keep it."""
    with opened(path) as shard:
        for walk in walks_in(shard):
            for score in Reader(*walk, only_quiet):
                yield walk[0], score


def check_table(table: Table, encoding: Encoding) -> None:
    """Compiled loops index by these columns, so another game's rows must not reach them."""
    highest = table.max(axis=0)
    limits = (FEATURES, encoding.features), (BUCKETS, encoding.buckets), (PHASE, encoding.phases)
    if any(np.any(highest[column] >= limit) for column, limit in limits):
        raise ValueError(f"these positions are not of {encoding.name}")


def stack(tables: Sequence[Table]) -> Table:
    """Join tables, padding the narrower ones."""
    width = max((table.shape[1] for table in tables), default=0)
    whole = np.full((sum(map(len, tables)), width), -1, np.int16)
    row = 0
    for table in tables:
        whole[row : row + len(table), : table.shape[1]] = table
        row += len(table)
    return whole
