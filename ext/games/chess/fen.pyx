"""FEN as bitboards. Books have millions of positions, for which python-chess is too slow."""

from libc.stdint cimport uint64_t

from ext.games.outcome import PositionError

cdef enum:
    ROOK = 3
    KING = 5

cdef str PIECE_LETTERS = "PNBRQKpnbrqk"
DEFAULT_FIELDS = ["", "w", "-", "-", "0", "1"]
SQUARES = {f"{'abcdefgh'[square % 8]}{square // 8 + 1}": square for square in range(64)}


def placement_of(pieces, uint64_t white):
    """The first field of a FEN, from a bitboard for each type of piece."""
    cdef uint64_t[6] by_type = pieces
    cdef char[72] text
    cdef const char* letters = b"pnbrqkPNBRQK"
    cdef int place, square, piece, length = 0, empty = 0
    for place in range(64):
        square, piece = place ^ 56, 0
        while piece <= KING and not by_type[piece] >> square & 1:
            piece += 1
        empty += piece > KING
        if empty and (piece <= KING or place % 8 == 7):
            text[length], length, empty = ord("0") + empty, length + 1, 0
        if piece <= KING:
            text[length], length = letters[piece + 6 * (white >> square & 1)], length + 1
        if place % 8 == 7:
            text[length], length = ord("/"), length + 1
    return text[:length - 1].decode("ascii")


cdef class Fen:
    """The fields of a FEN, X-FEN or Shredder-FEN. Any but the first may be missing at the end."""

    cdef uint64_t by_type[6]
    cdef uint64_t by_colour[2]
    cdef readonly bint black_moves
    cdef readonly uint64_t castling  # the rooks that may castle
    cdef readonly bint needs_chess960  # one of those, or its king, is not on its usual square
    cdef readonly bint names_files  # the rights are written as in Shredder-FEN
    cdef readonly object en_passant, halfmove_clock, move_number
    cdef readonly str text  # with all six fields, and the rights as python-chess writes them

    def __init__(self, str text not None):
        fields = text.split()
        if len(fields) > 6:
            raise PositionError(f"not a FEN: {fields[6]!r:.20} follows its six fields")
        placement, turn, rights, passed, clock, number = fields + DEFAULT_FIELDS[len(fields):]
        self.read_placement(placement)
        if turn not in ("w", "b"):
            raise PositionError(f"not a FEN: the side to move is w or b, not {turn!r:.20}")
        if passed != "-" and passed not in SQUARES:
            raise PositionError(f"not a FEN: {passed!r:.20} is no square for en passant")
        self.black_moves, self.en_passant = turn == "b", SQUARES.get(passed)
        self.halfmove_clock, self.move_number = counter(clock), max(1, counter(number))
        if rights != "-":
            rights = self.read_rights(rights)
        self.text = (
            f"{placement} {turn} {rights} {passed} {self.halfmove_clock} {self.move_number}"
        )

    @property
    def pieces(self):
        return self.by_type

    @property
    def white(self):
        return self.by_colour[0]

    cdef int read_placement(self, str placement) except -1:
        cdef int rank = 7, file = 0, piece
        cdef Py_UCS4 letter
        for letter in placement:
            if letter == "/" and file == 8 and rank > 0:
                rank, file = rank - 1, 0
            elif "1" <= letter <= "8":
                file += <int> letter - ord("0")
            elif letter == "/" or file >= 8:
                break
            else:
                piece = piece_number(letter)
                self.by_type[piece % 6] |= <uint64_t> 1 << 8 * rank + file
                self.by_colour[piece // 6] |= <uint64_t> 1 << 8 * rank + file
                file += 1
        else:
            if rank == 0 and file == 8:
                return 0
        raise PositionError(f"not a FEN: {placement!r:.80} is not 8 ranks of 8 squares")

    cdef str read_rights(self, str rights):
        cdef Py_UCS4 letter
        cdef int colour, king, rook, outermost
        cdef bint kingside
        written = ["", "", "", ""]
        for letter in rights:
            if letter not in "KQkqABCDEFGHabcdefgh":
                raise PositionError(f"not a FEN: {rights!r:.20} are no castling rights")
            colour = letter >= "a"
            king = self.outermost_file(colour, KING, True)
            if letter in "KQkq":
                rook = self.outermost_file(colour, ROOK, letter in "Kk")
                kingside = letter in "Kk"
            else:
                rook = <int> letter - (ord("a") if colour else ord("A"))
                kingside, self.names_files = rook > king, True
            if (
                king < 0 or not self.stands_at(colour, ROOK, rook) or kingside != (rook > king)
                or written[2 * colour + (not kingside)]
            ):
                raise PositionError(
                    f"the castling right {letter} has no king and rook in place; leave it out"
                )
            self.castling |= <uint64_t> 1 << 56 * colour + rook
            self.needs_chess960 |= king != 4 or rook != (7 if kingside else 0)
            outermost = self.outermost_file(colour, ROOK, kingside)
            written[2 * colour + (not kingside)] = (
                "QKqk"[2 * colour + kingside] if rook == outermost else letter
            )
        return "".join(written)

    cdef bint stands_at(self, int colour, int piece, int file) noexcept:
        """On that file of its own first rank."""
        cdef uint64_t squares = self.by_type[piece] & self.by_colour[colour]
        return file >= 0 and squares >> 56 * colour + file & 1

    cdef int outermost_file(self, int colour, int piece, bint kingside) noexcept:
        cdef int step, file
        for step in range(8):
            file = 7 - step if kingside else step
            if self.stands_at(colour, piece, file):
                return file
        return -1


cdef int piece_number(Py_UCS4 letter) except -1:
    cdef int number
    for number in range(12):
        if PIECE_LETTERS[number] == letter:
            return number
    raise PositionError(f"not a FEN: {letter!r} is not a piece")


cdef object counter(str text):
    if not (text.isdecimal() and len(text) <= 9):
        raise PositionError(f"not a FEN: {text!r:.20} is not a count of moves")
    return int(text)
