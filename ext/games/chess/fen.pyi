class Fen:
    pieces: list[int]
    white: int
    black_moves: bool
    castling: int
    needs_chess960: bool
    names_files: bool
    en_passant: int | None
    halfmove_clock: int
    move_number: int
    text: str
    def __init__(self, text: str) -> None: ...

def placement_of(pieces: list[int], white: int) -> str: ...
