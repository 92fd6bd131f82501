"""Any board that fits in 64 bits."""

cdef enum:
    WORDS = 1
    USUAL = 0

include "board.pxi"
