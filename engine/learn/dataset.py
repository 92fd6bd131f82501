"""A folder of shards as a fit reads it: as many at a time as its memory allows."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from random import Random
from typing import Any

from engine.learn.shards import (
    Packed,
    check_table,
    read_held_out,
    read_packed,
    read_scores,
    stack,
    summarise,
    without_padding,
)
from ext.games.encoding import Encoding

MEMORY_MB = 2048
VALIDATION_LABELS = 15_000_000  # the held-out games among so many labels are plenty
BYTES_PER_CELL, BYTES_PER_ROW = 2, 16  # a row also has its start, and its place in the shuffle

Mapper = Callable[[Callable[[Path], Any], Sequence[Path]], Iterable[Any]]
"""Like `map`, but it may use other processes."""


class Dataset:
    """Data that fits in `memory_mb` is read once. More is read again in each epoch."""

    def __init__(
        self,
        encoding: Encoding,
        paths: Sequence[Path],
        memory_mb: float = MEMORY_MB,
        mapper: Mapper = map,
    ) -> None:
        self.encoding, self.paths, self.mapper = encoding, paths, mapper
        summaries = {path: summarise(path) for path in paths}
        self.labels = {path: summary.labels for path, summary in summaries.items()}
        first = next(self.groups(paths, VALIDATION_LABELS), [])
        self.validation = stack(list(mapper(read_held_out, first)))
        if not len(self.validation) or all(summary.games < 2 for summary in summaries.values()):
            raise ValueError("there are too few games to fit on some and validate on others")
        check_table(self.validation, encoding)
        self.row_length = float(without_padding(self.validation).lengths.mean())
        self.window_labels = memory_mb * 2**20 / (BYTES_PER_CELL * self.row_length + BYTES_PER_ROW)

    @cached_property
    def fingerprint(self) -> list[int]:
        """Differs when the data does."""
        checksum = 0
        for scores in self.mapper(read_scores, self.paths):
            checksum = zlib.crc32(scores, checksum)
        return [self.count(self.paths), checksum]

    def count(self, paths: Sequence[Path]) -> int:
        return sum(map(self.labels.__getitem__, paths))

    def windows(self, seed: int) -> list[Sequence[Path]]:
        """One epoch's shards, in groups that fit in memory."""
        if self.count(self.paths) <= self.window_labels:
            return [self.paths]
        shuffled = Random(seed).sample(self.paths, len(self.paths))
        return list(self.groups(shuffled, self.window_labels))

    def groups(self, paths: Sequence[Path], most_labels: float) -> Iterator[list[Path]]:
        group, labels = list[Path](), 0
        for path in paths:
            if group and labels + self.labels[path] > most_labels:
                yield group
                group, labels = [], 0
            group.append(path)
            labels += self.labels[path]
        if group:
            yield group

    def read(self, paths: Sequence[Path]) -> Iterable[Packed]:
        return self.mapper(partial(read_packed, self.encoding), paths)
