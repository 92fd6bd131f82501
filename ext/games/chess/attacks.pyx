"""Fills the attack tables, by walking the board one step at a time."""

from ext.backbone.bits cimport bit, pop_lowest


cdef Bitboard walk(int square, int right, int up, Bitboard occupied) noexcept:
    """The squares in one direction, as far as the first that is occupied."""
    cdef Bitboard squares = 0
    cdef int file = file_of(square) + right, rank = rank_of(square) + up
    while 0 <= file < 8 and 0 <= rank < 8 and not squares & occupied:
        squares |= bit(8 * rank + file)
        file += right
        rank += up
    return squares


cdef Bitboard both_ways(int square, int right, int up, Bitboard occupied) noexcept:
    return walk(square, right, up, occupied) | walk(square, -right, -up, occupied)


cdef void fill_square(int square) noexcept:
    cdef int right, up, other
    cdef Bitboard ray
    for right, up in ((1, 2), (2, 1), (1, -2), (2, -1)):
        TABLES.knight[square] |= both_ways(square, right, up, EVERYWHERE)
    for right in range(-1, 2):
        for up in range(-1, 2):
            if right == up == 0:
                continue
            TABLES.king[square] |= walk(square, right, up, EVERYWHERE)
            if right and up:
                TABLES.pawn[up < 0][square] |= walk(square, right, up, EVERYWHERE)
            ray = walk(square, right, up, 0)
            while ray:
                other = pop_lowest(&ray)
                TABLES.between[square][other] = walk(square, right, up, bit(other)) ^ bit(other)
                TABLES.line[square][other] = both_ways(square, right, up, 0) | bit(square)
    TABLES.rising[square] = both_ways(square, 1, 1, 0)
    TABLES.falling[square] = both_ways(square, 1, -1, 0)
    TABLES.bishop_rays[square] = TABLES.rising[square] | TABLES.falling[square]
    TABLES.rook_rays[square] = both_ways(square, 1, 0, 0) | both_ways(square, 0, 1, 0)


cdef void fill_sliders(int place, Bitboard inner) noexcept:
    """For a slider `place` squares along a line whose six inner squares hold `inner`."""
    cdef Bitboard on_file = 0
    cdef int i
    for i in range(6):
        on_file |= (inner >> i & 1) << 8 * (i + 1)
    TABLES.along_rank[place][inner] = both_ways(place, 1, 0, inner << 1) * FILE_A
    TABLES.along_file[place][file_index(on_file)] = both_ways(8 * place, 0, 1, on_file)


cdef int index, line_place
for index in range(64):
    fill_square(index)
    for line_place in range(8):
        fill_sliders(line_place, index)
