"""Any board that fits in 256 bits."""

cdef enum:
    WORDS = 4
    USUAL = 0

include "board.pxi"
