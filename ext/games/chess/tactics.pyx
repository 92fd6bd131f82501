"""What can be told about a move without searching it."""

from ext.backbone.bits cimport bit, lowest_bit, pop_lowest
from ext.games.chess.attacks cimport (
    BISHOP, EMPTY, KING, KNIGHT, PAWN, QUEEN, ROOK, TABLES, Bitboard, bishop_attacks, holds,
    pawn_attacks, piece_attacks, rook_attacks,
)
from ext.games.chess.position cimport (
    CASTLING, EN_PASSANT, PLAIN, PROMOTION, attackers, diagonal_movers, flag_of, king_of, men,
    occupied_in, origin_of, promoted_to, straight_movers, target_of,
)

cdef int[7] VALUES = [100, 320, 320, 500, 950, 0, 0]

cdef enum:
    RANK_PER_VALUE = 32
    CHECK_RANK = 8000
    ESCAPE_RANK = 10000  # for leaving the reach of a cheaper man; as much is lost by entering it


cdef inline int material_won(const Position* position, Move move) noexcept nogil:
    if flag_of(move) == CASTLING:
        return 0
    if flag_of(move) == EN_PASSANT:
        return VALUES[PAWN]
    if flag_of(move) >= PROMOTION:
        return VALUES[position.piece_on[target_of(move)]] + VALUES[promoted_to(move)] - VALUES[PAWN]
    return VALUES[position.piece_on[target_of(move)]]


cdef bint exchange_gains(const Position* position, Move move, int gain) noexcept nogil:
    """Static exchange evaluation: whether the mover wins at least `gain` on the target square.

    Both sides retake with their cheapest man, and either may stop. Pins are ignored.
    """
    cdef int origin = origin_of(move), target = target_of(move), turn = position.side
    cdef int piece = promoted_to(move) if flag_of(move) >= PROMOTION else position.piece_on[origin]
    # How far the side that took last is above its goal, even if its capturing man is lost.
    cdef int spare = material_won(position, move) - gain
    if spare < 0:
        return False
    spare -= VALUES[piece]
    if spare >= 0:
        return True

    cdef Bitboard occupied = (occupied_in(position) ^ bit(origin)) & ~bit(target), takers
    cdef Bitboard aiming = (
        attackers(position, 0, target, occupied) | attackers(position, 1, target, occupied)
    )
    while spare < 0:
        takers = aiming & position.colours[1 - turn]
        if not takers:
            break
        piece = PAWN
        while not takers & position.pieces[piece]:
            piece += 1
        if piece == KING and aiming & position.colours[turn]:
            break
        turn = 1 - turn
        spare = -spare - 1 - VALUES[piece]
        occupied ^= bit(lowest_bit(takers & position.pieces[piece]))
        if piece != KNIGHT and piece != ROOK:
            aiming |= bishop_attacks(target, occupied) & diagonal_movers(position)
        if piece >= ROOK:
            aiming |= rook_attacks(target, occupied) & straight_movers(position)
        aiming &= occupied
    return turn == position.side


cdef inline Bitboard reach_of(const Position* position, int colour, int piece) noexcept nogil:
    cdef Bitboard reach = 0, officers = men(position, colour, piece)
    while officers:
        reach |= piece_attacks(piece, pop_lowest(&officers), occupied_in(position))
    return reach


cdef inline void find_checks(
    const Position* position, Candidate* candidates, int count
) noexcept nogil:
    """Discovered checks are overlooked."""
    cdef int them = 1 - position.side, king = king_of(position, them), i, piece
    cdef Bitboard[6] checking
    checking[PAWN] = TABLES.pawn[them][king]
    checking[KNIGHT] = TABLES.knight[king]
    checking[BISHOP] = bishop_attacks(king, occupied_in(position))
    checking[ROOK] = rook_attacks(king, occupied_in(position))
    checking[QUEEN] = checking[BISHOP] | checking[ROOK]
    checking[KING] = 0
    for i in range(count):
        piece = position.piece_on[origin_of(candidates[i].move)]
        candidates[i].threatens = holds(checking[piece], target_of(candidates[i].move))


cdef inline void rank_quiet_moves(
    const Position* position, Candidate* candidates, int count
) noexcept nogil:
    """Favour checks and escapes from cheaper men."""
    cdef int them = 1 - position.side, i, piece, origin, target
    cdef Bitboard[6] unsafe
    unsafe[PAWN] = unsafe[KING] = 0
    unsafe[KNIGHT] = unsafe[BISHOP] = pawn_attacks(men(position, them, PAWN), them)
    unsafe[ROOK] = (
        unsafe[BISHOP] | reach_of(position, them, KNIGHT) | reach_of(position, them, BISHOP)
    )
    unsafe[QUEEN] = unsafe[ROOK] | reach_of(position, them, ROOK)
    cdef Bitboard attacked = (
        unsafe[QUEEN] | reach_of(position, them, QUEEN) | TABLES.king[king_of(position, them)]
    )
    for i in range(count):
        origin, target = origin_of(candidates[i].move), target_of(candidates[i].move)
        piece = position.piece_on[origin]
        if not candidates[i].victim:
            candidates[i].context = 2 * holds(attacked, origin) + holds(attacked, target)
            candidates[i].rank += (
                CHECK_RANK * candidates[i].threatens
                + ESCAPE_RANK * (holds(unsafe[piece], origin) - holds(unsafe[piece], target))
            )


cdef void classify_moves(const Position* position, Candidate* candidates, int count) noexcept nogil:
    """Captures are ranked by the most valuable victim (MVV)."""
    cdef int i, victim
    cdef bint has_quiet = False
    cdef Move move
    for i in range(count):
        move = candidates[i].move
        victim = position.piece_on[target_of(move)]
        candidates[i].kind = (
            64 * (6 * position.side + position.piece_on[origin_of(move)]) + target_of(move)
        )
        if flag_of(move) == CASTLING or (flag_of(move) == PLAIN and victim == EMPTY):
            candidates[i].rank = candidates[i].victim = 0
            has_quiet = True
        else:
            candidates[i].rank = RANK_PER_VALUE * material_won(position, move)
            candidates[i].victim = 1 + victim
    find_checks(position, candidates, count)
    if has_quiet:
        rank_quiet_moves(position, candidates, count)
