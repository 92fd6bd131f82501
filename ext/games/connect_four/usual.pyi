from ext.games.base import Game

class Board(Game):
    width: int
    height: int
    run: int
    def set_up(self, width: int, height: int, run: int, weights: dict[str, int]) -> None: ...
    def owner(self, column: int, row: int) -> int | None: ...
    @property
    def weights(self) -> dict[str, int]: ...
