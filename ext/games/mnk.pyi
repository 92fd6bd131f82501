from ext.games.base import Game

LETTERS: str
LONGEST_SIDE: int

class Board(Game):
    width: int
    height: int
    run: int
    def set_up(self, width: int, height: int, run: int) -> None: ...
    def owner(self, column: int, row: int) -> int | None: ...
