"""Connect-four's one source, `board.pxi`, compiled for three sizes of board."""
