cdef enum:  # the columns of a table of labelled positions
    SCORE_COLUMN = 0  # for the player to move
    ESTIMATE_COLUMN = 1  # the game's own
    PHASE_COLUMN = 2
    FIRST_FLIP = 3  # the mover's, then the other player's
    FIRST_BUCKET = 5  # likewise
    FIRST_FEATURE = 7  # those that are on, unflipped, and then -1 to the end of the row
