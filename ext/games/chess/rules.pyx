"""Chess behind the game interface: the list of positions, the draw rules and the hooks."""

from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_Realloc
from libc.stdint cimport int16_t, uint64_t
from libc.string cimport memcmp, memcpy, memset

from ext.backbone.bits cimport (
    bit, highest_bit, lowest_bit, pop_lowest, popcount, scramble, several,
)
from ext.games.base cimport (
    DRAWN, DRAWN_BY_RULE, FAILED, LOST, MAX_PLY, ONGOING, PASS, Candidate, Features, Move,
)
from ext.games.chess.attacks cimport (
    BACK_RANKS, BISHOP, BLACK, DARK_SQUARES, EMPTY, KING, KNIGHT, PAWN, QUEEN, ROOK, WHITE,
    Bitboard, holds, relative_rank,
)
from ext.games.chess.endings cimport CORNER_TERMS, count_corner_terms
from ext.games.chess.evaluation cimport STRUCTURES_KEPT, evaluate, trace
from ext.games.chess.features cimport BUCKETS, PHASES, PIECE_PLANES, describe, with_endings
from ext.games.chess.moves cimport FORCING, QUIET, is_legal_move, list_moves
from ext.games.chess.position cimport (
    CASTLING, EN_PASSANT, NO_SQUARE, PLAIN, PROMOTION, apply, apply_pass, attackers, begin,
    castled_king, flag_of, guess_key, king_of, men, move_of, occupied_in, origin_of, promoted_to,
    put, straight_movers, target_of,
)
from ext.games.chess.tactics cimport classify_moves, exchange_gains
from ext.games.chess.threat_planes cimport THREAT_KINDS

from ext.games.chess.evaluation import WEIGHT_COUNT
from ext.games.encoding import Encoding
from ext.games.outcome import PositionError

cdef enum:
    FIFTY_MOVES = 100
    MOST_MOVES = 768  # above any position's, even one that no game can reach

cdef tuple COLOUR_NAMES = ("White", "Black")
cdef list SQUARE_NAMES = [file + rank for rank in "12345678" for file in "abcdefgh"]


cdef class ChessRules(Game):
    """A move here is (origin, target, promotion), numbered as python-chess numbers them."""

    def __cinit__(self, *args, **kwargs):
        self.max_moves = MOST_MOVES
        self.move_kinds = 2 * 6 * 64
        self.has_key = self.status_is_partial = True
        self.reserve(0)
        # Two kings, so that even an object that was never set up is safe to use.
        self.set_up([0, 0, 0, 0, 0, bit(4) | bit(60)], bit(4), WHITE, 0, None, 0, False)

    def __dealloc__(self):
        PyMem_Free(self.positions)
        PyMem_Free(self.structures_seen)

    def set_up(
        self, pieces, Bitboard white, bint black_moves, Bitboard castling, en_passant,
        halfmove_clock, bint chess960,
    ):
        """Begin a game from bitboards. Rights that the board does not bear out are dropped."""
        cdef Position start
        cdef Bitboard squares
        cdef int piece, square
        memset(&start, 0, sizeof(start))
        memset(start.piece_on, EMPTY, 64)
        for piece in range(EMPTY):
            squares = <Bitboard> pieces[piece] & ~occupied_in(&start)
            while squares:
                square = pop_lowest(&squares)
                put(&start, WHITE if holds(white, square) else BLACK, piece, square)
        start.side = black_moves
        start.halfmove_clock = max(0, min(halfmove_clock, 1_000_000))
        refuse_impossible(&start)
        begin(&start, real_castling(&start, castling), real_en_passant(&start, en_passant))
        self.now = self.positions
        self.now[0] = start
        self.player, self.played, self.chess960 = start.side, [], chess960

    def snapshot(self):
        """The position now, as `set_up` takes it."""
        return (
            self.now.pieces, self.now.colours[WHITE], self.player == BLACK, self.now.castling,
            None if self.now.en_passant == NO_SQUARE else self.now.en_passant,
            self.now.halfmove_clock, self.chess960,
        )

    def copy_game_of(self, ChessRules other not None):
        cdef Py_ssize_t earlier = other.now - other.positions
        self.reserve(earlier)
        memcpy(self.positions, other.positions, (earlier + 1) * sizeof(Position))
        self.now = self.positions + earlier
        self.player, self.played, self.chess960 = other.player, list(other.played), other.chess960

    cdef int reserve(self, int plies) except -1:
        cdef Py_ssize_t earlier = self.now - self.positions, needed = earlier + plies + 1
        if needed > self.capacity:
            grown = <Position*> PyMem_Realloc(self.positions, 2 * needed * sizeof(Position))
            if grown == NULL:
                raise MemoryError
            self.positions, self.now, self.capacity = grown, grown + earlier, 2 * needed
        if plies > MAX_PLY and self.structures_seen == NULL:  # a search is about to begin
            self.structures_seen = <Structure*> PyMem_Calloc(STRUCTURES_KEPT, sizeof(Structure))
        return 0

    # The rules

    cdef int generate(self, Move* moves) except -1 nogil:
        return list_moves(self.now, moves, FORCING | QUIET)

    cdef bint is_legal(self, Move move) except -1 nogil:
        return is_legal_move(self.now, move)

    cdef int make(self, Move move) except -1 nogil:
        if move == PASS:
            apply_pass(self.now, self.now + 1)
        else:
            apply(self.now, self.now + 1, move)
        self.now += 1
        self.player ^= 1
        return 0

    cdef int unmake(self, Move move) except -1 nogil:
        self.now -= 1
        self.player ^= 1
        return 0

    cdef int status(self, int searched) except -1 nogil:
        cdef Move[MOST_MOVES] moves
        if self.now.halfmove_clock >= FIFTY_MOVES:
            # A mate on the last of the fifty moves still counts.
            return DRAWN_BY_RULE if self.generate(moves) else self.status_without_moves()
        if self.repetitions(searched) >= 2 or is_dead(self.now):
            return DRAWN_BY_RULE
        return ONGOING

    cdef int status_without_moves(self) except -1 nogil:
        return LOST if self.now.checkers else DRAWN

    cdef bint draw_depends_on_path(self) noexcept nogil:
        return not is_dead(self.now)

    cdef bint is_consistent(self) noexcept nogil:
        """Set the position up again from its squares, and compare keys, bitboards and pins."""
        cdef Position fresh
        cdef int square, piece
        memset(&fresh, 0, sizeof(fresh))
        for square in range(64):
            piece = self.now.piece_on[square]
            if piece != EMPTY:
                put(&fresh, holds(self.now.colours[BLACK], square), piece, square)
        fresh.side = self.player
        begin(&fresh, self.now.castling, self.now.en_passant)
        return (
            fresh.key == self.now.key and fresh.pawn_key == self.now.pawn_key
            and not memcmp(fresh.officer_keys, self.now.officer_keys, sizeof(fresh.officer_keys))
            and not memcmp(fresh.pieces, self.now.pieces, sizeof(fresh.pieces))
            and not memcmp(fresh.colours, self.now.colours, sizeof(fresh.colours))
            and fresh.checkers == self.now.checkers and fresh.pinned == self.now.pinned
        )

    cdef int repetitions(self, int searched) noexcept nogil:
        """Earlier occurrences. One inside the search counts twice, as it could be forced again."""
        cdef int back, count = 0
        for back in range(4, self.now.reversible + 1, 2):
            if (self.now - back).key == self.now.key:
                count += 2 if back < searched else 1
                if count >= 2:
                    break
        return count

    cdef uint64_t hash(self) except? 1 nogil:
        return self.now.key ^ clock_key(self.now.halfmove_clock)

    cdef int estimate(self) except FAILED nogil:
        # A hybrid network asks for both in turn. Outside a search, the weights may have changed.
        if self.structures_seen != NULL and self.described_key == self.now.key:
            self.described_key = 0
            return self.described_estimate
        return evaluate(self.now, self.structures_seen, NULL)

    # Knowledge for the search

    cdef int generate_forcing(self, Move* moves) except -1 nogil:
        return list_moves(self.now, moves, FORCING)

    cdef int generate_quiet(self, Move* moves) except -1 nogil:
        return list_moves(self.now, moves, QUIET)

    cdef int classify(self, Candidate* candidates, int count) except -1 nogil:
        classify_moves(self.now, candidates, count)
        return 0

    cdef bint is_threatened(self) noexcept nogil:
        return self.now.checkers != 0

    cdef bint gains_at_least(self, Move move, int gain) noexcept nogil:
        return exchange_gains(self.now, move, gain)

    cdef bint can_pass(self) noexcept nogil:
        # With only king and pawns, zugzwang is common.
        return several(self.now.colours[self.player] & ~self.now.pieces[PAWN])

    cdef bint can_repeat(self, int searched) noexcept nogil:
        """Whether a move leads to one of the last `searched` positions, which `status` draws."""
        cdef int back
        for back in range(3, min(self.now.reversible + 1, searched), 2):
            if is_one_move_from(self.now, self.now - back):
                return True
        return False

    cdef uint64_t hash_after(self, Move move) noexcept nogil:
        return guess_key(self.now, move)

    cdef int structures(self, uint64_t* keys) noexcept nogil:
        keys[0] = self.now.pawn_key
        keys[1] = self.now.officer_keys[WHITE]
        keys[2] = self.now.officer_keys[BLACK]
        keys[3] = scramble(self.now.pieces[KNIGHT] + 3 * self.now.pieces[BISHOP])
        return 4

    cdef int scale_estimate(self, int estimate) noexcept nogil:
        # An advantage shrinks as the fifty-move rule draws near, which makes the winner hurry.
        cdef int span = 2 * FIFTY_MOVES
        if not several(self.now.colours[WHITE]) or not several(self.now.colours[BLACK]):
            return estimate  # against a bare king, do not scale by the fifty-move clock
        return estimate * (span - min(self.now.halfmove_clock, FIFTY_MOVES)) // span

    # For learning

    cdef void fill_features(self, Features* features) noexcept nogil:
        describe(self.now, features)
        self.described_key, self.described_estimate = self.now.key, evaluate(
            self.now, self.structures_seen, features.planes + PIECE_PLANES
        )

    cdef int adjust_model_score(self, int estimate) noexcept nogil:
        return with_endings(self.now, estimate)

    @property
    def encoding(self):
        return Encoding("chess", PIECE_PLANES, BUCKETS, PHASES)

    @property
    def network_encoding(self):
        return self.encoding._replace(planes=PIECE_PLANES + 2 * THREAT_KINDS)

    # Moves as users see them

    cpdef int encode(self, object move) except -2:
        if isinstance(move, str):
            move = squares_in(move)
        elif getattr(move, "drop", True) is None:  # a chess.Move
            move = move.from_square, move.to_square, move.promotion
        if not isinstance(move, tuple) or len(move) != 3:
            return -1
        origin, target, promotion = move
        if not (0 <= origin < 64 and 0 <= target < 64):
            return -1
        if promotion is not None:
            return move_of(origin, target, PROMOTION + promotion - 2) if 2 <= promotion <= 5 else -1
        return code_for(self.now, origin, target, self.chess960)

    cpdef object decode(self, int code):
        promotion = promoted_to(code) + 1 if flag_of(code) >= PROMOTION else None
        return origin_of(code), written_target(code, self.chess960), promotion

    cdef str format_code(self, int code):
        text = SQUARE_NAMES[origin_of(code)] + SQUARE_NAMES[written_target(code, self.chess960)]
        return text + "nbrq"[flag_of(code) - PROMOTION] if flag_of(code) >= PROMOTION else text

    def ending(self, winner):
        if winner is not None:
            return "checkmate"
        if is_dead(self.now):
            return "insufficient material"
        if not self.legal_moves():
            return "stalemate"
        if self.now.halfmove_clock >= FIFTY_MOVES:
            return "fifty-move rule"
        return "threefold repetition"

    def can_win(self, bint player):
        """Whether any series of moves could let `player` mate. If not, a fallen flag draws."""
        return can_mate(self.now, player)

    def count_terms(self, int16_t[:, ::1] counts):
        """Write how often the evaluation uses each weight here, for fitting. See `trace`."""
        if counts.shape[0] != 2 or counts.shape[1] != WEIGHT_COUNT:
            raise ValueError(f"counts must have 2 rows of {WEIGHT_COUNT}")
        return trace(self.now, &counts[0, 0])

    def corner_terms(self):
        """For fitting: the terms of the mate with bishop and knight, which White must have."""
        cdef int[CORNER_TERMS] terms
        if not (men(self.now, WHITE, KNIGHT) and men(self.now, WHITE, BISHOP)):
            raise ValueError("White needs a bishop and a knight")
        count_corner_terms(self.now, WHITE, terms)
        return terms

    @property
    def piece_count(self):
        return popcount(occupied_in(self.now))

    @property
    def halfmove_clock(self):
        return self.now.halfmove_clock


cdef inline uint64_t clock_key(int clock) noexcept nogil:
    """Estimates shrink as the fifty-move clock runs, so a high clock is part of the key."""
    if clock < 16:
        return 0
    return scramble(clock if clock >= FIFTY_MOVES - 12 else clock // 8)


cdef inline bint is_one_move_from(const Position* now, const Position* then) noexcept nogil:
    """For two positions with no capture or pawn move between them."""
    cdef Bitboard ours = now.colours[now.side], moved = ours ^ then.colours[now.side]
    if now.colours[1 - now.side] != then.colours[1 - now.side] or popcount(moved) != 2:
        return False
    cdef Move move = move_of(lowest_bit(moved & ours), lowest_bit(moved & ~ours), PLAIN)
    return guess_key(now, move) == then.key and is_legal_move(now, move)


cdef bint can_mate(const Position* position, int colour) noexcept nogil:
    cdef Bitboard ours = position.colours[colour] & ~position.pieces[KING]
    cdef Bitboard theirs = position.colours[1 - colour] & ~position.pieces[KING]
    cdef Bitboard bishops = position.pieces[BISHOP]
    if ours & (position.pieces[PAWN] | straight_movers(position)):
        return True
    if ours & position.pieces[KNIGHT]:  # a lone knight mates only a king that is hemmed in
        return several(ours) or theirs & ~position.pieces[QUEEN] != 0
    return ours != 0 and (
        position.pieces[PAWN] | position.pieces[KNIGHT] != 0
        or (bishops & DARK_SQUARES != 0 and bishops & ~DARK_SQUARES != 0)
    )


cdef inline bint is_dead(const Position* position) noexcept nogil:
    """A draw by insufficient material."""
    return not (position.pieces[PAWN] or can_mate(position, WHITE) or can_mate(position, BLACK))


cdef int refuse_impossible(const Position* position) except -1:
    cdef int colour, kings, waiting = 1 - position.side
    for colour in range(2):
        kings = popcount(men(position, colour, KING))
        if kings != 1:
            raise PositionError(f"{COLOUR_NAMES[colour]} has {kings} kings, and needs exactly one")
    if position.pieces[PAWN] & BACK_RANKS:
        raise PositionError("a pawn stands on the first or last rank")
    if attackers(position, position.side, king_of(position, waiting), occupied_in(position)):
        raise PositionError(f"{COLOUR_NAMES[waiting]} is in check, and it is not their move")
    return 0


cdef Bitboard real_castling(const Position* position, Bitboard claimed) noexcept:
    """At most one rook on each side of each king, all on their first rank."""
    cdef Bitboard real = 0, rooks
    cdef int colour, king
    for colour in range(2):
        king = king_of(position, colour)
        rooks = claimed & men(position, colour, ROOK) & relative_rank(colour, 0)
        if rooks and holds(relative_rank(colour, 0), king):
            if lowest_bit(rooks) < king:
                real |= bit(lowest_bit(rooks))
            if highest_bit(rooks) > king:
                real |= bit(highest_bit(rooks))
    return real


cdef int real_en_passant(const Position* position, object square) except -2:
    if square is None or not 0 <= square < 64:
        return NO_SQUARE
    if not holds(relative_rank(position.side, 5) & ~occupied_in(position), square):
        return NO_SQUARE
    return square if holds(men(position, 1 - position.side, PAWN), square ^ 8) else NO_SQUARE


cdef Move code_for(const Position* position, int origin, int target, bint chess960) noexcept:
    cdef int piece = position.piece_on[origin]
    if piece == KING and holds(men(position, position.side, ROOK), target):
        return move_of(origin, target, CASTLING)
    if piece == KING and not chess960 and origin & 7 == 4 and abs(target - origin) == 2:
        return move_of(origin, origin + 3 if target > origin else origin - 4, CASTLING)
    if piece == PAWN and target == position.en_passant:
        return move_of(origin, target, EN_PASSANT)
    return move_of(origin, target, PLAIN)


cdef inline int written_target(Move move, bint chess960) noexcept:
    if flag_of(move) == CASTLING and not chess960:
        return castled_king(origin_of(move), target_of(move))
    return target_of(move)


cdef object squares_in(str text):
    """(origin, target, promotion) for a move in UCI notation, or else None."""
    if not 4 <= len(text) <= 5:
        return None
    cdef int origin = square_at(text[0], text[1]), target = square_at(text[2], text[3])
    if origin == NO_SQUARE or target == NO_SQUARE:
        return None
    return origin, target, "nbrq".find(text[4]) + 2 if len(text) == 5 else None


cdef inline int square_at(Py_UCS4 file, Py_UCS4 rank) noexcept:
    if "a" <= file <= "h" and "1" <= rank <= "8":
        return 8 * (<int> rank - ord("1")) + <int> file - ord("a")
    return NO_SQUARE
