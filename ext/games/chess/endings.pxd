# Endings where counting terms misleads: drawn ones, and mates against a bare king.

from ext.backbone.bits cimport lowest_bit, popcount, several
from ext.games.chess.attacks cimport (
    BISHOP, DARK_SQUARES, FILE_A, FILE_H, KING, KNIGHT, PAWN, QUEEN, ROOK, Bitboard, distance,
    file_of, holds, rank_of,
)
from ext.games.chess.position cimport Position, king_of, men, straight_movers


cdef enum:
    FULL_SCALE = 128
    KNOWN_WIN = 2500  # above what the terms give, so that the winner simplifies into it


cdef inline int officer_points(const Position* position, int colour) noexcept nogil:
    return (
        3 * popcount(men(position, colour, KNIGHT) | men(position, colour, BISHOP))
        + 5 * popcount(men(position, colour, ROOK)) + 9 * popcount(men(position, colour, QUEEN))
    )


cdef inline bint has_wrong_bishop(const Position* position, int strong) noexcept nogil:
    """Only rook's pawns, and the other king holds a corner that no bishop can drive it from."""
    cdef Bitboard pawns = men(position, strong, PAWN), bishops = men(position, strong, BISHOP)
    cdef int corner = file_of(lowest_bit(pawns)) + 56 * (1 - strong)
    return (
        not (pawns & ~FILE_A and pawns & ~FILE_H)
        and position.colours[strong] == pawns | bishops | men(position, strong, KING)
        and not bishops & (DARK_SQUARES if holds(DARK_SQUARES, corner) else ~DARK_SQUARES)
        and distance(king_of(position, 1 - strong), corner) <= 1
    )


cdef inline int winning_scale(const Position* position, int strong) noexcept nogil:
    """How much of its endgame advantage `strong` can expect to use, out of FULL_SCALE."""
    cdef int pawns = popcount(men(position, strong, PAWN))
    cdef int ours = officer_points(position, strong), theirs = officer_points(position, 1 - strong)
    cdef Bitboard bishops = position.pieces[BISHOP]
    if pawns == 0:
        if ours <= 3 or ours == 3 * popcount(men(position, strong, KNIGHT)) == 6:
            return 0
        return 16 if ours - theirs <= 3 else FULL_SCALE
    if ours <= 3 and theirs == 0 and has_wrong_bishop(position, strong):
        return 0
    if (
        popcount(bishops & DARK_SQUARES) == popcount(bishops & ~DARK_SQUARES) == 1
        and popcount(men(position, strong, BISHOP)) == 1
    ):
        return min(FULL_SCALE, (32 if ours == theirs == 3 else 72) + 8 * pawns)
    return min(FULL_SCALE, 72 + 14 * pawns)


cdef inline int mating_score(const Position* position, int strong) noexcept nogil:
    """With a mating force against a bare king: drive it to a corner and come close. Else 0."""
    if several(position.colours[1 - strong]):
        return 0
    cdef Bitboard bishops = position.pieces[BISHOP]
    cdef int prey = king_of(position, 1 - strong), hunter = king_of(position, strong), cornered
    cdef int file = file_of(prey), rank = rank_of(prey)
    if straight_movers(position) or (bishops & DARK_SQUARES and bishops & ~DARK_SQUARES):
        cornered = 10 * (abs(2 * file - 7) + abs(2 * rank - 7))
    elif bishops and position.pieces[KNIGHT]:  # mate is only forced in the bishop's corners
        cornered = 60 * abs(file + rank - 7 if bishops & DARK_SQUARES else file - rank)
    else:
        return 0
    return (
        KNOWN_WIN + 100 * (officer_points(position, strong) + popcount(position.pieces[PAWN]))
        + cornered - 10 * (abs(file - file_of(hunter)) + abs(rank - rank_of(hunter)))
    )


cdef inline int known_score(const Position* position) noexcept nogil:
    """The score for the player to move if one side is hunting a bare king; else 0."""
    return mating_score(position, position.side) - mating_score(position, 1 - position.side)
