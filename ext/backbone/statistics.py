"""What every search reports about its work."""

from typing import Any, Literal, NamedTuple

Limit = Literal["time", "nodes", "depth", "memory", "stop", "interrupt"]


class Statistics(NamedTuple):
    nodes: int
    seconds: float
    depth: int
    """The last step of deepening that was completed."""
    proved: bool
    """The answer is certain, and not only the best found so far."""
    stopped_by: Limit | None
    """The limit that ended the search. None while it runs, and if it finished its job."""

    @property
    def nodes_per_second(self) -> float:
        return self.nodes / self.seconds if self.seconds else 0.0


class Interrupted(KeyboardInterrupt):
    """Ctrl-C ended a search. `result` is its best answer so far."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result
