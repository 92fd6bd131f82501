"""Labelled positions, kept as a walk: take back some moves, play some, and here is the score.

That takes about four bytes a position once it is compressed, where a board would take thirty.
"""

from libc.stdint cimport int16_t, int64_t, uint8_t, uint16_t, uint64_t

from ext.backbone.bits cimport pop_lowest, random_below
from ext.games.base cimport MAX_MOVES, ONGOING, Candidate, Features, Game, Move
from ext.learn.inputs cimport InputReader

import numpy as np

cdef enum:
    LARGEST_SCORE = 10000
    LONGEST_LINE = 64
    RANK_NOISE = 16384  # as much as the search's history adds to a move's rank

SCORE, ESTIMATE, PHASE = SCORE_COLUMN, ESTIMATE_COLUMN, PHASE_COLUMN
FLIPS, BUCKETS = slice(FIRST_FLIP, FIRST_FLIP + 2), slice(FIRST_BUCKET, FIRST_BUCKET + 2)
FEATURES = slice(FIRST_FEATURE, None)


cdef class Walk:
    """Collects the labels along one game."""

    cdef Game game
    cdef int ahead  # the plies to take back from the last label
    cdef list skipped  # and the moves to play then, to reach the game's position
    cdef bint can_follow
    cdef readonly list backs, forwards, moves, scores

    def __init__(self, Game game not None):
        self.game, self.skipped = game, []
        self.backs, self.forwards, self.moves, self.scores = [], [], [], []

    def draw_moves(self, int count, uint64_t seed):
        """Some legal moves as text, drawn as a search might try them: few that lose material."""
        cdef Move[MAX_MOVES] moves
        cdef Candidate candidate
        cdef int i, rank
        cdef list ranked = []
        for i in range(self.game.generate(moves)):
            candidate.move = moves[i]
            self.game.classify(&candidate, 1)
            rank = candidate.rank + random_below(&seed, RANK_NOISE)
            if not self.game.gains_at_least(moves[i], 0):
                rank = random_below(&seed, RANK_NOISE) - RANK_NOISE // 2
            elif candidate.victim:
                rank += RANK_NOISE // 2
            ranked.append(<int64_t> -rank * 65536 + moves[i])
        ranked.sort()
        return [self.game.format_code(number & 65535) for number in ranked[:count]]

    def label(self, list line, int score, bint whole):
        """Label a position of `line`, whose `score` is for the player to move now.

        That is its end if `whole`, and else the first position where no exchange is going on.
        """
        cdef Game game = self.game
        cdef Move[LONGEST_LINE] codes
        cdef int i, length = 0
        if not line:
            raise ValueError("a line needs a move")
        score = clipped(score) * (1 - 2 * game.player)
        game.reserve(LONGEST_LINE)
        try:
            for move in line[:LONGEST_LINE]:
                codes[length] = game.legal_code(move)
                if length and not whole and is_calm(game, codes[length]):
                    break
                game.make(codes[length])
                length += 1
        finally:
            for i in reversed(range(length)):
                game.unmake(codes[i])
        self.backs.append(self.ahead)
        self.forwards.append(len(self.skipped) + length)
        self.moves += self.skipped + [codes[i] for i in range(length)]
        self.scores.append(score)
        self.ahead, self.skipped, self.can_follow = length, [], True

    def follow(self):
        """Go on with the game, by the first move of the last line."""
        if not self.can_follow:
            raise ValueError("there is no new line to follow")
        self.game.play_code(self.moves[len(self.moves) - self.ahead])
        self.ahead, self.can_follow = self.ahead - 1, False

    def skip(self, list moves):
        """Go on with the game by some moves that get no label."""
        self.can_follow = False
        for move in moves:
            self.skipped.append(self.game.legal_code(move))
            self.game.play_code(self.skipped[len(self.skipped) - 1])


cdef bint is_calm(Game game, Move move) except -1:
    cdef Candidate candidate
    candidate.move = move
    game.classify(&candidate, 1)
    return not (candidate.victim or game.is_threatened())


cdef class Reader:
    """Takes `game` along a stored walk. It stops at each label that a search might estimate.

    Where a forcing move wins material, a teacher's score sometimes counts that move and sometimes
    does not. Such labels are mostly noise, so `only_quiet` leaves them out.
    """

    cdef Game game
    cdef const uint8_t[::1] backs, forwards
    cdef const uint16_t[::1] moves
    cdef const int16_t[::1] scores
    cdef Py_ssize_t label, played
    cdef int score  # for the player to move
    cdef bint only_quiet

    def __cinit__(self, Game game not None, backs, forwards, moves, scores, bint only_quiet):
        if not (len(backs) == len(forwards) == len(scores) and np.sum(forwards) == len(moves)):
            raise ValueError("its columns do not match")
        self.game, self.only_quiet = game, only_quiet
        self.backs, self.forwards, self.moves, self.scores = backs, forwards, moves, scores

    def __iter__(self):
        while self.advance():
            yield self.score

    def table(self):
        """A row for each label that is left."""
        cdef int planes = self.game.network_encoding.planes, widest = FIRST_FEATURE
        cdef InputReader inputs = InputReader()
        cdef Py_ssize_t row, rows = 0
        # Rows are far shorter than they could be, so only what is used is touched.
        cdef int16_t[:, ::1] cells = np.empty(
            (len(self.scores), FIRST_FEATURE + 64 * planes), np.int16
        )
        cdef int[::1] used = np.empty(len(self.scores), np.intc)
        while self.advance():
            used[rows] = write_row(self.game, inputs, planes, True, &cells[rows, 0])
            cells[rows, <int> SCORE_COLUMN], widest = self.score, max(widest, used[rows])
            rows += 1
        for row in range(rows):
            cells[row, used[row]:widest] = -1
        return np.asarray(cells)[:rows, :widest].copy()

    cdef bint advance(self) except -1:
        cdef Game game = self.game
        cdef int scale
        while self.label < len(self.scores):
            self.walk(self.backs[self.label], self.forwards[self.label])
            self.score = self.scores[self.label] * (1 - 2 * game.player)
            self.label += 1
            if needs_model(game) and not (self.only_quiet and can_win_material(game)):
                # The search scales every estimate itself, so a model must not learn to.
                scale = game.scale_estimate(LARGEST_SCORE)
                self.score = clipped(self.score * LARGEST_SCORE // scale)
                return True
        return False

    cdef int walk(self, int back, int forward) except -1:
        if back > len(self.game.played):
            raise ValueError("it takes back more moves than it played")
        for _ in range(back):
            self.game.unmake(self.game.played.pop())
        for _ in range(forward):
            if not self.game.is_legal(self.moves[self.played]):
                raise ValueError("it has an illegal move")
            self.game.play_code(self.moves[self.played])
            self.played += 1
        return 0


cdef class Rows:
    """Collects up to `most` positions as they are played. Their scores are filled in later."""

    cdef InputReader inputs
    cdef int planes, widest
    cdef bint hybrid
    cdef int16_t[:, ::1] cells
    cdef readonly Py_ssize_t count

    def __cinit__(self, InputReader inputs not None, encoding, bint hybrid, int most):
        self.inputs, self.planes, self.hybrid = inputs, encoding.planes, hybrid
        self.cells = np.full((most, FIRST_FEATURE + encoding.features), -1, np.int16)
        self.widest = FIRST_FEATURE

    def add(self, Game game not None):
        """Returns False, and adds nothing, if no search would estimate the position."""
        if not needs_model(game):
            return False
        if self.count == self.cells.shape[0]:
            raise IndexError("there is no room for another position")
        cdef int16_t* row = &self.cells[self.count, 0]
        self.widest = max(self.widest, write_row(game, self.inputs, self.planes, self.hybrid, row))
        self.count += 1
        return True

    def take(self, scores):
        """The table of the positions since the last call, with these scores for their movers."""
        cells = np.asarray(self.cells)[:self.count, :self.widest]
        table = cells.copy()
        table[:, SCORE] = scores
        cells.fill(-1)
        self.count, self.widest = 0, FIRST_FEATURE
        return table


cdef bint can_win_material(Game game) except -1:
    cdef Move[MAX_MOVES] moves
    cdef int i
    for i in range(game.generate_forcing(moves)):
        if game.gains_at_least(moves[i], 1):
            return True
    return False


cdef bint needs_model(Game game) except -1:
    """Whether a search would ask a model about this position, and believe it."""
    return game.status(0) == ONGOING and not game.is_threatened() and not game.adjust_model_score(0)


cdef inline int clipped(int score) noexcept:
    return max(-LARGEST_SCORE, min(score, LARGEST_SCORE))


cdef int write_row(Game game, InputReader inputs, int planes, bint hybrid, int16_t* row) except -1:
    """All but the score. Returns the cells that it used."""
    cdef Features features
    cdef int plane, side, used = FIRST_FEATURE
    inputs.fill(game, &features)
    row[ESTIMATE_COLUMN], row[PHASE_COLUMN] = game.estimate() if hybrid else 0, features.phase
    for side in range(2):
        row[FIRST_FLIP + side] = features.flips[game.player ^ side]
        row[FIRST_BUCKET + side] = features.buckets[game.player ^ side]
    for plane in range(planes):
        while features.planes[plane]:
            row[used] = 64 * plane + pop_lowest(&features.planes[plane])
            used += 1
    return used
