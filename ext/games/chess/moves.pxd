from ext.games.base cimport Move
from ext.games.chess.position cimport Position


cdef enum:
    FORCING = 1  # captures and promotions
    QUIET = 2


cdef int list_moves(const Position* position, Move* moves, int which) noexcept nogil
cdef bint is_legal_move(const Position* position, Move move) noexcept nogil
