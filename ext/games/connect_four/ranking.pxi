# The order in which the solver tries moves. The aim is the smallest proof, not the best move, and
# the weights were chosen by the nodes that proofs take.

cdef struct Merits:
    int threat  # each that the mover has afterwards, unless it is right above the opponent's
    int own_row  # more, on a row that the mover gets as the board fills
    int first_players  # and more if the first player has such a one, since it usually wins
    int forcing  # a threat that must be blocked at once
    int stacked  # two threats, one on the other
    int spoiling  # the move is right below a threat, and so gives it up
    int just_above  # the same, for a threat old or new
    int reply  # each safe reply
    int on_own  # on the mover's own stone, with room for a line up the column
    int single, pair, low_pair, triple  # each open line, by its stones; low if soon playable
    int block, pair_block  # each line of the opponent's that it ends, with one stone or more
    int opening  # each of the opponent's pairs that the cell above would extend
    int row, top_row, centre


cdef enum:
    RANK_PER_MERIT = 32
    DEEP = 9  # plies

# To hold out and to win: first in a shallow question, then in a deep one.
cdef Merits[4] MERITS = [
    Merits(85, 8, 24, 38, 67, -153, -18, -21, 44, 10, 35, 68, 8, 32, 66, -10, 10, 24, -13),
    Merits(80, 8, 24, -36, 139, -124, -91, -21, 75, 10, 50, 56, 8, 19, 14, -10, 9, 40, -16),
    Merits(70, 20, 60, 0, 100, -150, -60, -15, 20, 25, 50, 40, 20, 35, 45, -25, 0, 0, 0),
    Merits(70, 20, 60, 0, 100, -150, -60, -15, 20, 25, 50, 40, 20, 35, 45, -25, 0, 0, 0),
]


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
    const Shape* shape, const Merits* weights, const Position* now, int player, Lines low,
    int column, Cells cell, const Prospect* prospect,
) noexcept nogil:
    cdef int height = height_of(shape), index = first(cell), row = index - column * (height + 1)
    cdef Cells threats = prospect.threats, above = forward(cell, 1)
    cdef Cells lowest = playable(shape, either(now.filled, cell))
    cdef Cells useful = without(threats, forward(without(now.their_threats, cell), 1))
    cdef Cells lasting = without(both(useful, shape.own_rows[player]), lowest)
    cdef Lines extended = without(shape.through[index], now.their_lines)
    cdef Lines paired = without(both(extended, now.my_lines), now.my_pairs)
    cdef Lines blocked = without(both(shape.through[index], now.their_lines), now.my_lines)
    cdef Lines opened = without(both(shape.through[index + 1], now.their_pairs), now.my_lines)
    return (
        weights.threat * size(useful)
        + weights.own_row * size(lasting)
        + weights.first_players * (some(lasting) & (player == 0))
        + weights.forcing * meet(threats, lowest)
        + weights.stacked * meet(threats, forward(threats, 1))
        + weights.spoiling * meet(above, now.my_threats)
        + weights.just_above * meet(above, threats)
        + weights.reply * size(prospect.replies)
        + weights.on_own * (meet(back(cell, 1), now.mine) & (row + run_of(shape) - 2 < height))
        + weights.single * size(without(extended, now.my_lines))
        + weights.pair * size(paired)
        + weights.low_pair * size(both(paired, low))
        + weights.triple * size(both(extended, now.my_pairs))
        + weights.block * size(without(blocked, now.their_pairs))
        + weights.pair_block * size(both(blocked, now.their_pairs))
        + weights.opening * size(opened)
        + weights.row * row
        + weights.top_row * (row == height - 1)
        + weights.centre * min(column, width_of(shape) - 1 - column)
    )
