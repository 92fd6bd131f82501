"""The rows that a fit has in memory at one time, on the CPU or a GPU."""

from collections.abc import Iterable

import torch
from torch import Tensor

from engine.learn.shards import Packed

SPARE = 1.1  # rows may be longer than was foreseen


class Window:
    """Rows lie end to end, which takes half the room of a table as wide as the longest."""

    def __init__(
        self, shards: Iterable[Packed], most_rows: int, row_length: float, device: torch.device
    ) -> None:
        cells = torch.empty(int(SPARE * most_rows * row_length), dtype=torch.int16, device=device)
        starts = torch.zeros(most_rows + 1, dtype=torch.long, device=device)
        rows = end = widest = 0
        for shard in shards:
            widest = max(widest, int(shard.lengths.max(initial=1)))
            if (needed := end + len(shard.cells) + widest) > len(cells):
                cells.resize_(int(SPARE * needed))
            cells[end : end + len(shard.cells)] = torch.as_tensor(shard.cells)
            ends = end + torch.as_tensor(shard.lengths, device=device).cumsum(0)
            starts[rows + 1 : rows + 1 + len(ends)] = ends
            rows, end = rows + len(ends), end + len(shard.cells)
        self.starts, self.columns = starts[: rows + 1], torch.arange(widest, device=device)
        self.cells_from = cells.unfold(0, widest, 1)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def table(self, numbers: Tensor) -> Tensor:
        """These rows, padded with -1."""
        starts = self.starts[numbers]
        lengths = self.starts[numbers + 1] - starts
        return self.cells_from[starts].masked_fill_(self.columns >= lengths[:, None], -1)
