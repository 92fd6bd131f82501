# A board's dimensions, and the lines on it.
#
# Cells are numbered up each column, with one unused cell on top to keep lines from wrapping round:
#
#     6 13 20 ..      so a step of 1 goes up, and steps of height, height + 1 and height + 2
#     5 12 19 ..      go right and down, right, and right and up.
#     : :  :
#     0  7 14 ..

include "cells.pxi"

cdef enum:
    LONGEST_SIDE = 20


cdef struct Shape:
    int width, height, run
    Cells board, bottom, centre
    Cells[2] own_rows  # what each player gets if the second answers in the same column to the end
    Cells[LONGEST_SIDE] columns
    int[LONGEST_SIDE] order  # the columns, from the centre outwards


cdef inline int width_of(const Shape* shape) noexcept nogil:
    return 7 if USUAL else shape.width


cdef inline int height_of(const Shape* shape) noexcept nogil:
    return 6 if USUAL else shape.height


cdef inline int run_of(const Shape* shape) noexcept nogil:
    return 4 if USUAL else shape.run


cdef void lay_out(Shape* shape, int width, int height, int run) noexcept:
    cdef int column, row, i, player
    cdef Cells cell
    memset(shape, 0, sizeof(Shape))
    shape.width, shape.height, shape.run = width, height, run
    for column in range(width):
        for row in range(height):
            cell = only(column * (height + 1) + row)
            player = (height - row) % 2
            shape.columns[column] = either(shape.columns[column], cell)
            shape.own_rows[player] = either(shape.own_rows[player], cell)
        shape.bottom = either(shape.bottom, only(column * (height + 1)))
        shape.board = either(shape.board, shape.columns[column])
    shape.centre = either(shape.columns[width // 2], shape.columns[(width - 1) // 2])
    for i in range(width):
        shape.order[i] = width // 2 + (-(i + 1) // 2 if i % 2 else i // 2)


cdef inline Cells playable(const Shape* shape, Cells filled) noexcept nogil:
    """The lowest empty cell of each column."""
    return both(plus(filled, shape.bottom), shape.board)


cdef inline Cells completing_along(const Shape* shape, Cells stones, int step) noexcept nogil:
    """The cells that have enough of `stones` on their two sides together to make a line."""
    cdef Cells[LONGEST_SIDE] after  # after[n]: the cells that come after n stones
    cdef Cells found, before = back(stones, step)
    cdef int n, needed = run_of(shape) - 1
    after[1] = forward(stones, step)
    for n in range(2, needed + 1):
        after[n] = forward(both(after[n - 1], stones), step)
    found = after[needed]
    for n in range(1, needed):
        found = either(found, both(before, after[needed - n]))
        before = back(both(before, stones), step)
    return either(found, before)


cdef inline Cells completing(const Shape* shape, Cells stones) noexcept nogil:
    """The cells, empty or not, where one more stone would give `stones` a line."""
    cdef int _, height = height_of(shape)
    cdef Cells found = forward(stones, 1)
    for _ in range(run_of(shape) - 2):  # a column can be completed only from above
        found = forward(both(found, stones), 1)
    found = either(found, completing_along(shape, stones, height))
    found = either(found, completing_along(shape, stones, height + 1))
    found = either(found, completing_along(shape, stones, height + 2))
    return both(found, shape.board)
