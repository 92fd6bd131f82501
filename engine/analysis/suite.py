"""Running an EPD test suite."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from engine.budget import Budget
from engine.epd import Record
from engine.search import Engine, Result


class Attempt(NamedTuple):
    record: Record
    result: Result

    @property
    def solved(self) -> bool | None:
        """Whether the record's `bm`, `am` and mate are all met. None if it has none of them."""
        record, result = self.record, self.result
        checks = []
        if record.best:
            checks.append(result.move in record.best)
        if record.avoid:
            checks.append(result.move not in record.avoid)
        if record.mate is not None:
            checks.append(self.found_mate and abs(result.mate or 0) <= abs(record.mate))
        return all(checks) if checks else None

    @property
    def found_mate(self) -> bool:
        """Whether a mate for the right side was found, though perhaps not the shortest."""
        return (self.result.mate or 0) * (self.record.mate or 0) > 0

    @property
    def contradicts_mate(self) -> bool:
        """Whether the search claims a mate for the other side, or a shorter one than is listed."""
        claimed, listed = self.result.mate, self.record.mate
        if claimed is None or listed is None:
            return False
        return not self.found_mate or abs(claimed) < abs(listed)


def run_suite(records: Iterable[Record], engine: Engine, budget: Budget) -> Iterator[Attempt]:
    """Search each position afresh with the whole budget, or until its listed mate is found."""
    for record in records:
        engine.clear()
        mate = record.mate if record.mate is not None and record.mate > 0 else None
        yield Attempt(record, engine.search(record.board, budget, mate=mate))
