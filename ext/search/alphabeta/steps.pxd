# The steps of an alpha-beta node that search no further, in the order that `search` takes them.

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from ext.games.base cimport (
    DRAWN_BY_RULE, FAILED, MAX_PLY, NO_MOVE, ONGOING, PASS, Candidate, Game, Move,
)
from ext.search.alphabeta.entry cimport (
    AT_LEAST, AT_MOST, EXACT, NO_BOUND, Entry, packed_entry, read_entry, settles,
)
from ext.search.alphabeta.negamax cimport AlphaBeta
from ext.search.alphabeta.node cimport Frame, Node
from ext.search.alphabeta.settings cimport Settings
from ext.search.scores cimport (
    INFINITE, NO_SCORE, final_score, is_decided, loss_in, shift_mate, undecided, win_in,
)


cdef enum:
    KEEP_DEEPER = 4  # an entry this much deeper is not replaced by a mere bound
    # A search that is not selective keeps a position's upper bound apart, under its key XOR this,
    # in the same bucket. Otherwise the two bounds push each other out, and a position that is met
    # at many depths is searched again at each.
    UPPER_BOUND_KEY = 1


cdef inline bint is_playable(Game game, Move move) except -1 nogil:
    """For assertions. A game in Python is a user's, whose mistakes get errors of their own."""
    return move == NO_MOVE or game.needs_gil or game.is_legal(move)


cdef inline void open_node(
    AlphaBeta self, Node* node, Frame* frame, int depth, int alpha, int beta, Move excluded
) noexcept nogil:
    node.frame, node.depth, node.alpha, node.beta = frame, depth, alpha, beta
    node.player, node.excluded, node.is_pv = self.game.player, excluded, beta - alpha > 1
    node.expects_cut = node.table_move_forces = False
    node.best, node.best_move.move, node.failures = -INFINITE, NO_MOVE, 0
    frame.player, frame.reduction = node.player, 0
    if frame.ply:
        frame.pv_length = 0
    self.reach = max(self.reach, frame.ply)


cdef inline int known_score(AlphaBeta self, Node* node) except FAILED nogil:
    """The score if no move need be searched: by the rules, at the horizon or from the table."""
    cdef const Settings* s = &self.settings
    cdef int ply = node.frame.ply, score
    if self.meter.tick():
        return 0
    cdef int status = self.game.status(ply) if ply else ONGOING
    if status != ONGOING:
        self.guesses += status == DRAWN_BY_RULE  # it may depend on the path: no proof
        return final_score(status, ply)
    if (node.depth == 0 and not s.quiescence) or ply >= MAX_PLY - 1:
        if self.game.status_is_partial and not self.game.generate(self.scratch):
            return final_score(self.game.status_without_moves(), ply)
        self.guesses += 1
        return self.game.scale_estimate(undecided(self.evaluator.estimate(self.game)))
    if s.knowledge and ply and not node.is_pv:
        score = bounded_score(self, node)
        if score != NO_SCORE:
            return score
    if s.upcoming_repetition and node.beta <= 0 and not node.is_pv and node.excluded == NO_MOVE:
        if self.game.can_repeat(ply):
            self.guesses += 1  # it depends on the path
            return 0
    return table_score(self, node)


cdef inline int bounded_score(AlphaBeta self, Node* node) noexcept nogil:
    """Mate-distance pruning, and the game's own bounds: a sure score outside the window."""
    cdef int lowest = loss_in(not self.game.status_is_partial), highest = win_in(1)
    self.game.score_bounds(&lowest, &highest)
    lowest, highest = shift_mate(lowest, node.frame.ply), shift_mate(highest, node.frame.ply)
    return lowest if lowest >= node.beta else highest if highest <= node.alpha else NO_SCORE


cdef inline int table_score(AlphaBeta self, Node* node) except FAILED nogil:
    """Probe the transposition table. A PV node takes no cut-off, so that its line is whole.

    A line ends where chance moves, so below that any node may take one.
    """
    cdef Entry* entry = &node.entry
    cdef Entry upper_bound
    if not self.uses_table:
        read_entry(entry, 0, 0)
        return NO_SCORE
    node.key = self.game.hash() ^ self.salt
    read_entry(entry, self.table.find(node.key), node.frame.ply)
    assert is_playable(self.game, entry.move), "the table's move is for another position"
    entry.was_pv |= node.is_pv
    if (node.is_pv and not self.chances_above) or node.frame.ply == 0 or node.excluded != NO_MOVE:
        return NO_SCORE
    if not gives_cutoff(self, node, entry):
        if self.uses_estimates:
            return NO_SCORE
        entry = &upper_bound
        read_entry(entry, self.table.find(node.key ^ UPPER_BOUND_KEY), node.frame.ply)
        if not gives_cutoff(self, node, entry):
            return NO_SCORE
    self.guesses += not entry.certain
    return entry.score


cdef inline bint gives_cutoff(AlphaBeta self, const Node* node, const Entry* entry) noexcept nogil:
    if node.is_pv and node.alpha < entry.score < node.beta and entry.bound != EXACT:
        return False
    if self.settings.same_depth_hits:
        return entry.depth == node.depth and settles(entry, node.beta)
    return (entry.depth >= node.depth or entry.certain) and settles(entry, node.beta)


cdef inline int evaluate_node(AlphaBeta self, Node* node, bint wants_estimate) except -1 nogil:
    """Static evaluation, adjusted by correction history, and whether it is improving."""
    cdef Frame* frame = node.frame
    cdef Entry* entry = &node.entry
    node.threatened = self.game.is_threatened()
    node.raw_estimate, node.correction, node.last_move_gain = entry.estimate, 0, NO_SCORE
    if node.threatened or not wants_estimate:
        frame.estimate, node.improving = NO_SCORE, not node.threatened
        return 0
    if self.settings.correction_history:
        self.history.find_corrections(self.game, node)
    if node.raw_estimate == NO_SCORE:
        node.raw_estimate = undecided(self.evaluator.estimate(self.game))
        if node.depth and entry.bound == NO_BOUND and self.uses_table:  # lest the node be pruned
            entry.estimate = node.raw_estimate
            self.table.store(node.key, 0, packed_entry(entry, frame.ply))
    if self.settings.correction_history:
        node.correction = self.history.correction(node)
    frame.estimate = undecided(self.game.scale_estimate(node.raw_estimate) + node.correction)
    node.refined_estimate = frame.estimate
    if not is_decided(entry.score) and settles(entry, frame.estimate):
        node.refined_estimate = entry.score
    cdef Frame* last_turn = frame - (4 if (frame - 2).estimate == NO_SCORE else 2)
    node.improving = frame.estimate > last_turn.estimate
    cdef Frame* earlier = frame - 1
    if earlier.estimate != NO_SCORE and earlier.played.move < PASS:
        node.last_move_gain = (
            frame.estimate if earlier.player == node.player else -frame.estimate
        ) - earlier.estimate
    return 0


cdef inline bint is_left_out(AlphaBeta self, Node* node, Move move) noexcept nogil:
    cdef int i
    if node.frame.ply:
        return move == node.excluded
    for i in range(self.root_count):
        if self.root_moves[i] == move:
            return False
    return True


cdef inline int play(AlphaBeta self, Frame* frame, const Candidate* move) except -1 nogil:
    if self.uses_table:
        self.table.fetch_ahead(self.game.hash_after(move.move))
    frame.played, frame.replies = move[0], self.history.replies_to(move.kind)
    return self.game.make(move.move)


cdef inline void mark_no_move(AlphaBeta self, Frame* frame, Move code) noexcept nogil:
    frame.played = Candidate(0, code, kind=self.game.move_kinds, victim=0, threatens=0, context=0)
    frame.replies = self.history.replies_to(frame.played.kind)


cdef inline bint record_score(
    AlphaBeta self, Node* node, Candidate* move, int score
) noexcept nogil:
    """Take note of a move's score. True if it is the new best, and above alpha."""
    cdef Frame* frame = node.frame
    if score <= node.best:
        return False
    node.best = score
    if score <= node.alpha:
        return False
    node.best_move = move[0]
    if self.settings.cutoffs:
        node.alpha = score
    if node.is_pv or frame.ply == 0:
        frame.pv[0], frame.pv_length = move.move, 1 + frame[1].pv_length
        memcpy(frame.pv + 1, frame[1].pv, frame[1].pv_length * sizeof(Move))
    return True


cdef inline void finish_node(AlphaBeta self, Node* node, bint certain) noexcept nogil:
    """Update the histories, and store the node in the table."""
    cdef const Settings* s = &self.settings
    cdef Frame* frame = node.frame
    cdef bint has_move = node.best_move.move != NO_MOVE
    cdef int bound = AT_LEAST if node.best >= node.beta else EXACT if has_move else AT_MOST
    if has_move and s.ordering:
        frame.cutoffs += bound == AT_LEAST
        self.history.learn_from_cutoff(node)
    if s.continuation_history and node.expects_cut and not has_move and node.excluded == NO_MOVE:
        self.history.learn_from_fail_low(node)
    if node.excluded != NO_MOVE or (frame.ply == 0 and self.root_is_partial):
        return
    if (
        s.correction_history and not node.threatened and not (has_move and node.best_move.victim)
        and bound & (AT_LEAST if node.best > frame.estimate else AT_MOST)
    ):
        self.history.learn_correction(node)
    store_entry(self, node, bound, certain)


cdef inline void store_entry(AlphaBeta self, Node* node, int bound, bint certain) noexcept nogil:
    cdef Entry* entry = &node.entry
    if not self.uses_table:
        return
    # A selective search keeps the deeper entry. Any other always replaces: a deeper bound may be
    # on the wrong side of this window, and the position would be searched by every path to it.
    if self.uses_estimates and entry.depth >= node.depth + KEEP_DEEPER:
        if bound != EXACT and not certain:
            return
    entry.score, entry.bound, entry.certain = node.best, bound, certain
    entry.estimate = node.raw_estimate
    if node.best_move.move != NO_MOVE:
        entry.move = node.best_move.move
    cdef bint is_kept_apart = bound == AT_MOST and not self.uses_estimates
    cdef uint64_t key = node.key ^ (UPPER_BOUND_KEY if is_kept_apart else 0)
    self.table.store(key, node.depth, packed_entry(entry, node.frame.ply))
