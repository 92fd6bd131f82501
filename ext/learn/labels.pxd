cdef enum:  # the columns of a table of labelled positions
    SCORE_COLUMN = 0  # for the player to move
    PHASE_COLUMN = 1
    FIRST_FLIP = 2  # the mover's, then the other player's
    FIRST_BUCKET = 4  # likewise
    FIRST_FEATURE = 6  # those that are on, unflipped, and then -1 to the end of the row
