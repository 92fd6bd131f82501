# A chess position and its moves. Playing a move makes a new position, so undoing one is free.

from libc.stdint cimport int8_t, uint8_t, uint64_t

from ext.backbone.bits cimport bit, lowest_bit
from ext.games.base cimport Move
from ext.games.chess.attacks cimport (
    BISHOP, BLACK, KING, KNIGHT, PAWN, QUEEN, ROOK, TABLES, WHITE, Bitboard, bishop_attacks,
    rook_attacks,
)


# A move is its origin (6 bits), its target (6) and one of these.
cdef enum:
    PLAIN = 0
    CASTLING = 1  # the target is the rook's square, which also serves Chess960
    EN_PASSANT = 2
    PROMOTION = 4  # plus 0 for a knight, up to 3 for a queen

cdef enum:
    NO_SQUARE = -1


cdef struct Position:
    Bitboard[6] pieces
    Bitboard[2] colours
    uint8_t[64] piece_on  # EMPTY where there is none
    Bitboard castling  # the rooks that may still castle
    Bitboard checkers, pinned  # against the player to move
    uint64_t key
    uint64_t pawn_key
    uint64_t[2] officer_keys  # each colour's pieces other than pawns
    int halfmove_clock
    int reversible  # earlier positions that this one could repeat
    int8_t en_passant  # the target square, only if such a capture is legal
    uint8_t side


cdef void put(Position* position, int colour, int piece, int square) noexcept nogil
cdef void begin(Position* position, Bitboard castling, int en_passant) noexcept nogil
cdef void apply(const Position* before, Position* after, Move move) noexcept nogil
cdef void apply_pass(const Position* before, Position* after) noexcept nogil
cdef uint64_t guess_key(const Position* position, Move move) noexcept nogil


cdef inline Move move_of(int origin, int target, int flag) noexcept nogil:
    return origin | target << 6 | flag << 12


cdef inline int origin_of(Move move) noexcept nogil:
    return move & 63


cdef inline int target_of(Move move) noexcept nogil:
    return move >> 6 & 63


cdef inline int flag_of(Move move) noexcept nogil:
    return move >> 12


cdef inline int promoted_to(Move move) noexcept nogil:
    return flag_of(move) - PROMOTION + KNIGHT


cdef inline int castled_king(int king, int rook) noexcept nogil:
    return (king & 56) + (6 if rook > king else 2)


cdef inline int castled_rook(int king, int rook) noexcept nogil:
    return (king & 56) + (5 if rook > king else 3)


cdef inline Bitboard occupied_in(const Position* position) noexcept nogil:
    return position.colours[WHITE] | position.colours[BLACK]


cdef inline Bitboard men(const Position* position, int colour, int piece) noexcept nogil:
    return position.pieces[piece] & position.colours[colour]


cdef inline int king_of(const Position* position, int colour) noexcept nogil:
    return lowest_bit(men(position, colour, KING))


cdef inline Bitboard diagonal_movers(const Position* position) noexcept nogil:
    return position.pieces[BISHOP] | position.pieces[QUEEN]


cdef inline Bitboard straight_movers(const Position* position) noexcept nogil:
    return position.pieces[ROOK] | position.pieces[QUEEN]


cdef inline Bitboard attackers(
    const Position* position, int colour, int square, Bitboard occupied
) noexcept nogil:
    """The men of `colour` that would attack `square` if only `occupied` held men."""
    return position.colours[colour] & occupied & (
        TABLES.pawn[1 - colour][square] & position.pieces[PAWN]
        | TABLES.knight[square] & position.pieces[KNIGHT]
        | TABLES.king[square] & position.pieces[KING]
        | bishop_attacks(square, occupied) & diagonal_movers(position)
        | rook_attacks(square, occupied) & straight_movers(position)
    )


cdef inline Bitboard en_passant_takers(const Position* position, int target) noexcept nogil:
    """The pawns that can legally take on `target`. Two men leave a rank, so pins do not tell."""
    cdef int us = position.side, origin
    cdef Bitboard takers = 0, after, pawns = TABLES.pawn[1 - us][target] & men(position, us, PAWN)
    while pawns:
        origin = lowest_bit(pawns)
        pawns &= pawns - 1
        after = occupied_in(position) ^ bit(origin) ^ bit(target) ^ bit(target ^ 8)
        if not attackers(position, 1 - us, king_of(position, us), after):
            takers |= bit(origin)
    return takers
