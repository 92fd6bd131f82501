from libc.stdint cimport int16_t

from ext.games.chess.position cimport Position


cdef int evaluate(const Position* position) noexcept nogil
cdef tuple trace(const Position* position, int16_t* counts)
