from collections.abc import Sequence
from typing import Any

from ext.games.base import Game

class ChessRules(Game):
    chess960: bool
    def set_up(
        self,
        pieces: Sequence[int],
        white: int,
        black_moves: bool,
        castling: int,
        en_passant: int | None,
        halfmove_clock: int,
        chess960: bool,
    ) -> None: ...
    def snapshot(self) -> tuple[list[int], int, bool, int, int | None, int, bool]: ...
    def copy_game_of(self, other: ChessRules) -> None: ...
    def can_win(self, player: int) -> bool: ...
    def count_terms(self, counts: Any) -> tuple[float, float, float]: ...
    @property
    def piece_count(self) -> int: ...
    @property
    def halfmove_clock(self) -> int: ...
