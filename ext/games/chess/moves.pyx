"""Generates legal moves only: checks and pins become masks, so no move is tried and refused."""

from ext.backbone.bits cimport bit, lowest_bit, pop_lowest, several
from ext.games.chess.attacks cimport (
    BACK_RANKS, BISHOP, EVERYWHERE, KNIGHT, PAWN, ROOK, TABLES, Bitboard, east, forward,
    piece_attacks, relative_rank, step_of, west,
)
from ext.games.chess.position cimport (
    CASTLING, EN_PASSANT, NO_SQUARE, PLAIN, PROMOTION, attackers, castled_king, castled_rook,
    diagonal_movers, en_passant_takers, flag_of, king_of, move_of, occupied_in, origin_of,
    straight_movers, target_of,
)


cdef inline Move* add_moves(Move* out, int origin, Bitboard targets) noexcept nogil:
    while targets:
        out[0] = move_of(origin, pop_lowest(&targets), PLAIN)
        out += 1
    return out


cdef inline Move* add_steps(Move* out, Bitboard targets, int step) noexcept nogil:
    cdef int target
    while targets:
        target = pop_lowest(&targets)
        out[0] = 65 * target - step  # move_of(target - step, target), in fewer instructions
        out += 1
    return out


cdef inline Move* add_promotions(Move* out, Bitboard targets, int step) noexcept nogil:
    cdef int target, choice
    while targets:
        target = pop_lowest(&targets)
        for choice in range(4):
            out[choice] = move_of(target - step, target, PROMOTION + 3 - choice)
        out += 4
    return out


cdef inline Move* add_pawn_moves(
    const Position* position, Move* out, Bitboard pawns, Bitboard allowed, int which
) noexcept nogil:
    cdef int us = position.side, step = step_of(us)
    cdef Bitboard empty = ~occupied_in(position), victims = position.colours[1 - us] & allowed
    cdef Bitboard ahead = forward(pawns, us), pushes = ahead & empty
    if which & FORCING:
        out = add_steps(out, west(ahead) & victims & ~BACK_RANKS, step - 1)
        out = add_steps(out, east(ahead) & victims & ~BACK_RANKS, step + 1)
        if ahead & BACK_RANKS:
            out = add_promotions(out, west(ahead) & victims & BACK_RANKS, step - 1)
            out = add_promotions(out, east(ahead) & victims & BACK_RANKS, step + 1)
            out = add_promotions(out, pushes & allowed & BACK_RANKS, step)
    if which & QUIET:
        out = add_steps(out, pushes & allowed & ~BACK_RANKS, step)
        out = add_steps(out, forward(pushes & relative_rank(us, 2), us) & empty & allowed, 2 * step)
    return out


cdef inline Move* add_officer_moves(
    const Position* position, Move* out, int piece, Bitboard officers, Bitboard allowed
) noexcept nogil:
    cdef Bitboard occupied = occupied_in(position)
    cdef int origin
    while officers:
        origin = pop_lowest(&officers)
        out = add_moves(out, origin, piece_attacks(piece, origin, occupied) & allowed)
    return out


cdef inline Move* add_moves_of(
    const Position* position, Move* out, Bitboard movers, Bitboard allowed, int which
) noexcept nogil:
    """The moves of `movers`, other than a king's and en passant, that end on `allowed`."""
    out = add_pawn_moves(position, out, movers & position.pieces[PAWN], allowed, which)
    allowed &= targets_for(position, which)
    out = add_officer_moves(position, out, KNIGHT, movers & position.pieces[KNIGHT], allowed)
    out = add_officer_moves(position, out, BISHOP, movers & diagonal_movers(position), allowed)
    return add_officer_moves(position, out, ROOK, movers & straight_movers(position), allowed)


cdef inline Bitboard targets_for(const Position* position, int which) noexcept nogil:
    return (
        (position.colours[1 - position.side] if which & FORCING else 0)
        | (~occupied_in(position) if which & QUIET else 0)
    )


cdef inline Bitboard answers_to_check(const Position* position, int king) noexcept nogil:
    """Where a man other than the king may end its move."""
    if not position.checkers:
        return EVERYWHERE
    if several(position.checkers):
        return 0
    return position.checkers | TABLES.between[king][lowest_bit(position.checkers)]


cdef inline bint can_castle(const Position* position, int king, int rook) noexcept nogil:
    cdef int king_to = castled_king(king, rook), rook_to = castled_rook(king, rook)
    cdef Bitboard others = occupied_in(position) ^ bit(king) ^ bit(rook)
    cdef Bitboard walk = TABLES.between[king][king_to] | bit(king_to)
    if others & (walk | TABLES.between[rook][rook_to] | bit(rook_to)) or position.checkers:
        return False
    while walk:
        if attackers(position, 1 - position.side, pop_lowest(&walk), others):
            return False
    return True


cdef inline Move* add_king_moves(
    const Position* position, Move* out, int king, int which
) noexcept nogil:
    cdef int us = position.side, target
    cdef Bitboard without_king = occupied_in(position) ^ bit(king)  # it cannot hide behind itself
    cdef Bitboard targets = TABLES.king[king] & targets_for(position, which)
    while targets:
        target = pop_lowest(&targets)
        out[0] = move_of(king, target, PLAIN)
        out += not attackers(position, 1 - us, target, without_king)
    targets = position.castling & position.colours[us] if which & QUIET else 0
    while targets:
        target = pop_lowest(&targets)
        out[0] = move_of(king, target, CASTLING)
        out += can_castle(position, king, target)
    return out


cdef int list_moves(const Position* position, Move* moves, int which) noexcept nogil:
    """Write the legal moves that are FORCING, QUIET or either, and return how many there are."""
    cdef int king = king_of(position, position.side), origin
    cdef Bitboard allowed = answers_to_check(position, king), rest = position.pinned
    cdef Bitboard free = position.colours[position.side] ^ position.pinned
    cdef Move* out = add_moves_of(position, moves, free, allowed, which)
    while rest:
        origin = pop_lowest(&rest)
        out = add_moves_of(position, out, bit(origin), allowed & TABLES.line[king][origin], which)
    if which & FORCING and position.en_passant != NO_SQUARE:
        rest = en_passant_takers(position, position.en_passant)
        while rest:
            out[0] = move_of(pop_lowest(&rest), position.en_passant, EN_PASSANT)
            out += 1
    return add_king_moves(position, out, king, which) - moves


cdef bint is_legal_move(const Position* position, Move move) noexcept nogil:
    """Whether any 16 bits are a legal move. It lists only moves with that origin and target."""
    cdef int us = position.side, origin = origin_of(move), target = target_of(move)
    cdef int king = king_of(position, us)
    cdef Bitboard allowed = answers_to_check(position, king) & bit(target)
    cdef Move[12] moves
    cdef Move* out
    if not position.colours[us] & bit(origin):
        return False
    if flag_of(move) == EN_PASSANT:
        return target == position.en_passant and en_passant_takers(position, target) >> origin & 1
    if origin == king:
        out = add_king_moves(position, moves, king, FORCING | QUIET)
    else:
        if position.pinned & bit(origin):
            allowed &= TABLES.line[king][origin]
        out = add_moves_of(position, moves, bit(origin), allowed, FORCING | QUIET)
    while out != moves:
        out -= 1
        if out[0] == move:
            return True
    return False
