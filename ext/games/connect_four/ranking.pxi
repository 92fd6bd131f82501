# The order in which the solver tries moves. The aim is the smallest proof, not the best move, and
# the weights were fitted to the sizes of proofs.

cdef struct Merits:
    int threat  # each that the mover has afterwards, unless it is right above the opponent's
    int forcing  # a threat that must be blocked at once
    int stacked  # two threats, one on the other
    int spoiling  # the move is right below a threat, and so gives it up
    int just_above  # the same, for a threat old or new
    int reply  # each safe reply
    int on_own  # on the mover's own stone, with room for a line up the column
    int pair, low_pair  # each open line that gets its second stone; more if it is soon playable
    int block, pair_block  # each line of the opponent's that it ends, with one stone or more
    int row, top_row, centre


cdef Merits[2] MERITS = [
    # To hold out, and to win.
    Merits(95, 64, 46, -156, 10, -26, 60, 25, 88, 30, 80, 17, 41, -23),
    Merits(87, -61, 165, -108, -113, -26, 112, 50, 67, 9, -6, 16, 68, -27),
]

cdef enum:
    RANK_PER_MERIT = 32


cdef struct Prospect:  # what a move leads to
    Cells threats  # the mover's
    Cells replies  # the opponent's safe ones


cdef inline Lines low_lines(const Shape* shape, Cells filled) noexcept nogil:
    """The lines whose empty cells are all playable, or one above that."""
    cdef Cells tops = plus(filled, shape.bottom)
    cdef Lines high = from_word(0)
    cdef int _
    for _ in range(width_of(shape)):
        high, tops = either(high, shape.high_above[first(tops)]), but_first(tops)
    return complement(high)


cdef inline int merit(
    const Shape* shape, const Merits* weights, const Position* now, Lines low, int column,
    Cells cell, const Prospect* prospect,
) noexcept nogil:
    cdef int height = height_of(shape), index = first(cell), row = index - column * (height + 1)
    cdef Cells threats = prospect.threats, above = forward(cell, 1)
    cdef Lines paired = without(both(shape.through[index], now.my_lines), now.their_lines)
    cdef Lines blocked = without(both(shape.through[index], now.their_lines), now.my_lines)
    paired = without(paired, now.my_pairs)
    return (
        weights.threat * size(without(threats, forward(without(now.their_threats, cell), 1)))
        + weights.forcing * meet(threats, playable(shape, either(now.filled, cell)))
        + weights.stacked * meet(threats, forward(threats, 1))
        + weights.spoiling * meet(above, now.my_threats)
        + weights.just_above * meet(above, threats)
        + weights.reply * size(prospect.replies)
        + weights.on_own * (meet(back(cell, 1), now.mine) & (row + run_of(shape) - 2 < height))
        + weights.pair * size(paired)
        + weights.low_pair * size(both(paired, low))
        + weights.block * size(without(blocked, now.their_pairs))
        + weights.pair_block * size(both(blocked, now.their_pairs))
        + weights.row * row
        + weights.top_row * (row == height - 1)
        + weights.centre * min(column, width_of(shape) - 1 - column)
    )
