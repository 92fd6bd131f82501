"""Tallying the results in any program's PGN file. No move is read, so a million games are quick."""

import mmap
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from arena.tally import Tally

VALUE = rb'\s*"([^"\n]*+(?:"(?!\s*\])[^"\n]*+)*+)"\s*\]'
# A run of tags, four of which are kept, and then the moves.
GAME = re.compile(
    rb"""(?:\[(?:(?i:White)%b|(?i:Black)%b|(?i:Result)%b|(?i:FEN)%b|\w+\s*"[^\n]*?"\s*\])\s*)+
    ([^\[]*+(?:\[(?!\w+\s*")[^\[]*+)*+)"""
    % ((VALUE,) * 4),
    re.VERBOSE,
)
COMMENT = re.compile(rb"\{[^}]*\}")
COLUMNS = {b"1-0": 0, b"1/2-1/2": 1, "½-½".encode(): 1, b"1/2": 1, b"0-1": 2}
REPEATS = 3  # the column after those


class PgnResults(NamedTuple):
    tallies: list[Tally]
    skipped: int
    """Games with no result, or without two different players."""


def read_results(paths: Iterable[str | os.PathLike[str]]) -> PgnResults:
    counts: dict[tuple[bytes, bytes], list[int]] = defaultdict(lambda: [0] * 4)
    seen: set[int] = set()
    skipped = 0
    for path in paths:
        for white, black, result, start, moves in games_in(Path(path)):
            words = (COMMENT.sub(b" ", moves) if b"{" in moves else moves).split()
            column = COLUMNS.get(result)
            if column is None and words:
                column = COLUMNS.get(words[-1])
            if column is None:
                skipped += bool(white or black or result)
                continue
            row = counts[white, black]
            row[column] += 1
            if len(words) > 1:  # results with no moves cannot be told apart
                before = len(seen)
                seen.add(hash((white, black, start, *words)))
                row[REPEATS] += len(seen) == before
    tallies = [
        Tally(name_in(white), name_in(black), *row) for (white, black), row in counts.items()
    ]
    rated = [t for t in tallies if t.first != t.second and not {"", "?"} & {t.first, t.second}]
    return PgnResults(rated, skipped + sum(t.games for t in tallies) - sum(t.games for t in rated))


def games_in(path: Path) -> Iterator[tuple[bytes, ...]]:
    found = None
    with path.open("rb") as file:
        if path.stat().st_size:
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text:
                for found in GAME.finditer(text):
                    yield found.groups(b"")
    if found is None:
        raise ValueError(f"{path} holds no game in PGN, with tags, saved as UTF-8")


def name_in(value: bytes) -> str:
    unescaped = re.sub(rb'\\(["\\])', rb"\1", value) if b"\\" in value else value
    return unescaped.decode(errors="backslashreplace").strip()
