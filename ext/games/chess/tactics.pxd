from ext.games.base cimport Candidate, Move
from ext.games.chess.position cimport Position


cdef bint exchange_gains(const Position* position, Move move, int gain) noexcept nogil
cdef void classify_moves(const Position* position, Candidate* candidates, int count) noexcept nogil
