"""Labelled positions, kept as a walk: take back some moves, play some, and here is the score.

That takes about three bytes a position once it is compressed, where a board would take thirty.
"""

from libc.stdint cimport int16_t, uint8_t, uint16_t

from ext.backbone.bits cimport pop_lowest
from ext.games.base cimport ONGOING, Candidate, Features, Game, Move

import numpy as np

cdef enum:
    LARGEST_SCORE = 10000
    LONGEST_LINE = 64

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

    def label(self, list line, int score, bint whole):
        """Label a position of `line`, whose `score` is for the player to move now.

        That is its end if `whole`, and else the first position where no exchange is going on.
        """
        cdef Game game = self.game
        cdef Move[LONGEST_LINE] codes
        cdef int i, length = 0
        if not line:
            raise ValueError("a line needs a move")
        score = max(-LARGEST_SCORE, min(score, LARGEST_SCORE)) * (1 - 2 * game.player)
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


def expand(
    Game game not None, const uint8_t[::1] backs, const uint8_t[::1] forwards,
    const uint16_t[::1] moves, const int16_t[::1] scores,
):
    """Use up `game` on a walk. Each label that a search might estimate gives one row."""
    if not (len(backs) == len(forwards) == len(scores) and np.sum(forwards) == len(moves)):
        raise ValueError("its columns do not match")
    cdef int planes = game.encoding.planes, widest = FIRST_FEATURE
    cdef Py_ssize_t label, rows = 0, played = 0, ply = 0
    cdef Move[::1] path = np.empty(len(moves) + 1, np.uint16)
    table = np.full((len(scores), FIRST_FEATURE + 64 * planes), -1, np.int16)
    cdef int16_t[:, ::1] cells = table
    for label in range(len(scores)):
        if backs[label] > ply:
            raise ValueError("it takes back more moves than it played")
        for _ in range(backs[label]):
            ply -= 1
            game.unmake(path[ply])
        game.reserve(forwards[label])
        for _ in range(forwards[label]):
            if not game.is_legal(moves[played]):
                raise ValueError("it has an illegal move")
            game.make(moves[played])
            path[ply] = moves[played]
            ply, played = ply + 1, played + 1
        if game.status(0) == ONGOING and not game.is_threatened() and not game.overrule(0):
            widest = max(widest, write_row(game, planes, scores[label], &cells[rows, 0]))
            rows += 1
    return table[:rows, :widest].copy()


cdef int write_row(Game game, int planes, int score, int16_t* row) except -1:
    """Returns the cells that it used."""
    cdef Features features
    cdef int plane, side, used = FIRST_FEATURE
    game.fill_features(&features)
    # The search fades every estimate itself, so the network must not learn to.
    score = score * (1 - 2 * game.player) * LARGEST_SCORE // game.fade(LARGEST_SCORE)
    row[SCORE_COLUMN] = max(-LARGEST_SCORE, min(score, LARGEST_SCORE))
    row[ESTIMATE_COLUMN], row[PHASE_COLUMN] = game.estimate(), features.phase
    for side in range(2):
        row[FIRST_FLIP + side] = features.flips[game.player ^ side]
        row[FIRST_BUCKET + side] = features.buckets[game.player ^ side]
    for plane in range(planes):
        while features.planes[plane]:
            row[used] = 64 * plane + pop_lowest(&features.planes[plane])
            used += 1
    return used
