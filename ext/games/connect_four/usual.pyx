"""Four in a row on 7×6, where the compiler knows every shift and mask."""

cdef enum:
    WORDS = 1
    USUAL = 1

include "board.pxi"
