# The interface between games and searches. A compiled game subclasses Game.

from libc.math cimport copysign, fabs, fmin, log, round
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint64_t

ctypedef uint16_t Move  # a game numbers its moves as it likes, below PASS

cdef enum:
    PASS = 0xFFFE  # the null move: given to `make` only where `can_pass` allowed it
    NO_MOVE = 0xFFFF
    MAX_MOVES = 8192  # in one position: five dice have 7,776 outcomes
    MAX_KINDS = 1024
    MAX_PLANES = 32
    MAX_PLY = 250  # how far a search looks
    MAX_PLAYERS = 16
    CHANCE = -1  # the `player` when a die is to be rolled or a card dealt

    # Scores are for the player to move. A win in n plies scores WIN - n.
    WIN = 32000
    DECIDED = 30000  # from here up a score is a win; every estimate is below it
    FAILED = 32767  # never a score: it tells Cython that an exception was raised
    LINEAR_UP_TO = 20000  # see `score_of`


cdef enum Status:  # for the player to move
    ONGOING
    WON
    LOST
    DRAWN
    DRAWN_BY_RULE  # a referee ends the game here, but moves remain and analysis may play them
    ENDED  # `fill_payoffs` gives the result. Never in a classic game


cdef struct Candidate:  # a move, with what move ordering needs to know about it
    int32_t rank  # higher is tried sooner; the search adds its history, which is within ±16384
    Move move
    uint16_t kind  # below `move_kinds`; moves of a kind share their history (chess: piece, square)
    uint8_t victim  # 0 for a quiet move; 1 to 7 for what a forcing move gains
    uint8_t threatens  # it gives check, so it is never thought futile. 0 unless the game sets it
    uint8_t context  # 0 to 3, each with its own history (chess: which of its squares are attacked)


cdef struct Shortlist:
    # A game's answer to "which moves might score at least beta?". It takes one of two forms:
    #   bound >= beta   `moves[0]` is sure to score at least `bound`, so nothing need be searched
    #   bound < beta    `moves` need searching, and every other move scores at most `bound`
    int count, bound
    Move* moves
    uint64_t* keys  # the `proof_key` after each, if that is cheap and the turn passes; else 0


cdef struct Features:  # a position as a learner sees it; ext/games/encoding.py gives the sizes
    uint64_t[MAX_PLANES] planes  # bit b of plane p is feature 64 * p + b
    int[2] flips  # each player sees feature f as f ^ flip, which turns the board to face them
    int[2] buckets  # which set of input weights suits each player (chess: where their king is)
    int phase  # which set of output weights suits the position (chess: how many men are left)


cdef class Game:
    cdef readonly int player  # from 0, or CHANCE. `make` sets it, or leaves it for an extra turn
    cdef readonly int max_moves  # the most that any position has, at most MAX_MOVES
    cdef readonly int move_kinds  # at most MAX_KINDS
    cdef readonly bint has_key
    cdef readonly bint needs_gil  # the methods below call Python
    cdef bint status_is_partial  # `status` misses mate and stalemate; see `status_without_moves`
    cdef list played  # the codes of the moves given to `play`; `make` does not touch it

    # Traits, set once. A classic game leaves them alone: it has two players, and none of the rest.
    cdef readonly int players
    cdef readonly bint has_chance, has_hidden_information
    cdef readonly bint has_payoffs  # other than 1 for a win, 0 for a draw and -1 for a loss
    cdef double lowest_payoff, highest_payoff  # if `has_payoffs`; infinite unless the game knows

    # The rules. Every game supplies the first four.
    cdef int generate(self, Move* moves) except -1 nogil  # all legal moves; none once it is over
    cdef int make(self, Move move) except -1 nogil
    cdef int unmake(self, Move move) except -1 nogil
    cdef int status(self, int searched) except -1 nogil  # the last `searched` plies are a search's
    cdef int status_without_moves(self) except -1 nogil  # LOST or DRAWN
    cdef bint draw_depends_on_path(self) noexcept nogil  # asked after DRAWN_BY_RULE
    cdef uint64_t hash(self) except? 1 nogil  # well mixed, and covers the player to move
    cdef int estimate(self) except FAILED nogil  # about 100 for a small, clear advantage
    cdef bint is_legal(self, Move move) except -1 nogil  # must be safe for any code at all
    cdef int reserve(self, int plies) except -1  # make room to play this many more
    cdef bint is_consistent(self) noexcept nogil  # the debug build asserts it at every node

    # Payoffs: one for each player. `estimate_payoffs` guesses them, within `payoff_range`, in any
    # unfinished position, even with chance to move. Both have defaults that suit a classic game.
    cdef int fill_payoffs(self, int status, double* payoffs) except -1 nogil  # once it is over
    cdef int estimate_payoffs(self, double* payoffs) except -1 nogil

    # Chance. Its outcomes are moves, which `generate` lists too. By default all are equally likely.
    cdef int generate_chances(self, Move* moves, double* probabilities) except -1 nogil  # above 0
    cdef int draw_chance(self, uint64_t* random) except -1 nogil  # one outcome; it is not made

    # A random playout, if the game has a quicker way than `make`: it fills in the payoffs, leaves
    # the position as it was, and returns True.
    cdef bint finish_at_random(self, uint64_t* random, double* payoffs) except -1 nogil

    # Hidden information. `resample` is called on a copy of what `seen_by(viewer)` gave, time and
    # again, with no move made. It fills in afresh what is hidden, and move codes keep their sense.
    cdef int resample(self, int viewer, uint64_t* random) except -1 nogil
    cdef uint64_t view_hash(self, int viewer) except? 1 nogil  # of what they know; 0 if unknown

    # Optional knowledge. Between them the two generators list each legal move once, except that
    # they may leave out a move that is sure to be no better than one that they list.
    cdef int generate_forcing(self, Move* moves) except -1 nogil
    cdef int generate_quiet(self, Move* moves) except -1 nogil
    cdef int classify(self, Candidate* candidates, int count) except -1 nogil
    cdef bint is_threatened(self) noexcept nogil  # in check: the estimate cannot be trusted
    cdef bint gains_at_least(self, Move move, int gain) noexcept nogil  # static exchange evaluation
    cdef bint can_pass(self) noexcept nogil  # null-move pruning is safe: zugzwang is unlikely
    cdef bint can_repeat(self, int searched) noexcept nogil  # one move draws by repetition
    cdef void score_bounds(self, int* lowest, int* highest) noexcept nogil  # narrow them, if sure
    cdef uint64_t hash_after(self, Move move) noexcept nogil  # for prefetching, so it may be wrong
    cdef int structures(self, uint64_t* keys) noexcept nogil  # up to 4 keys for correction history
    cdef int scale_estimate(self, int estimate) noexcept nogil  # by what the key leaves out

    # For exact solving, which only ever asks: is the score, counted from here, at least `beta`?
    cpdef object begin_proof(self)
    cdef int plies_left(self) noexcept nogil  # the most that the game can last, or 0 if unknown
    cdef uint64_t proof_key(self, int beta) except? 1 nogil  # 0 if it is not worth remembering
    cdef int shortlist(self, int beta, Shortlist* found) except -1 nogil
    cdef int rank_for_proof(self, int beta, Candidate* candidates, int count) except -1 nogil

    # For learning, in a game that has an `encoding`.
    cdef void fill_features(self, Features* features) noexcept nogil
    cdef int adjust_model_score(self, int estimate) noexcept nogil  # where the game knows better

    # Moves as users see them.
    cpdef int encode(self, object move) except -2  # from a move or its plain text; else -1
    cpdef object decode(self, int code)
    cdef str format_code(self, int code)
    cdef int legal_code(self, object move) except -1
    cdef int play_code(self, Move move) except -1
    cpdef Game copy(self)


cdef inline int score_of(double value) noexcept nogil:
    """A scaled evaluation or payoff. Large ones are squeezed, in order, to stay below a win."""
    cdef double size = fabs(value)
    if size > LINEAR_UP_TO:
        size = LINEAR_UP_TO + fmin(300 * log(size / LINEAR_UP_TO), 9000)
    return <int> copysign(round(size), value)
