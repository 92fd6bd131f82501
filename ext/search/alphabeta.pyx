"""The one alpha-beta. It names no game, and with every switch off it is plain minimax.

The contract of `search`: a score inside the window (alpha, beta) is the value of the position at
that depth, for the player to move. One at or below alpha is an upper bound on it, and one at or
above beta a lower bound. Once the meter has stopped, scores mean nothing and are not kept.
"""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.math cimport log
from libc.string cimport memcpy

from ext.games.base cimport DECIDED, DRAWN_BY_RULE, MAX_PLY, NO_MOVE, ONGOING, PASS
from ext.search.entry cimport (
    AT_LEAST, AT_MOST, EXACT, NO_BOUND, Entry, packed_entry, read_entry, settles,
)
from ext.search.node cimport LOOK_BACK, REMEMBERED_MOVES, Node
from ext.search.picker cimport BAD_FORCING, Picker, pick, start_picking
from ext.search.scores cimport (
    INFINITE, NO_SCORE, final_score, further, is_decided, loss_in, undecided, win_in,
)
from ext.search.selective cimport (
    WHOLE_PLY, base_reduction, cannot_reach_alpha, could_afford_a_pass, could_be_singular,
    depth_after_pass, extra_reduction, has_bad_history, is_far_above_beta, is_far_below_alpha,
    is_futile, is_late, is_unexplored, loses_too_much, may_prune_moves,
)

cdef enum:
    FRAME_COUNT = LOOK_BACK + MAX_PLY + 3
    PROBCUT_REDUCTION = 4
    KEEP_DEEPER = 4  # an entry this much deeper is not replaced by a mere bound

cdef int[256] LOGARITHMS = [round(WHOLE_PLY * log(max(number, 1))) for number in range(256)]


@cython.final
cdef class AlphaBeta:
    def __cinit__(self):
        self.history = History()
        self.frames = <Frame*> PyMem_Malloc(FRAME_COUNT * sizeof(Frame))
        if self.frames == NULL:
            raise MemoryError
        self.root = self.frames + LOOK_BACK

    def __dealloc__(self):
        PyMem_Free(self.frames)
        PyMem_Free(self.candidates)

    cdef int prepare(self, Game game, Evaluator evaluator, Table table, Meter meter) except -1:
        """Get ready to search `game`, which it will change, with the settings that it has."""
        cdef const Settings* s = &self.settings
        cdef Frame* frame
        cdef int i
        self.game, self.evaluator, self.table, self.meter = game, evaluator, table, meter
        self.uses_table = s.table and game.has_key
        self.uses_estimates = (
            s.reverse_futility or s.razoring or s.null_move or s.probcut or s.futility
            or s.correction_history
        )
        self.reach = self.no_pass_before = 0
        game.reserve(MAX_PLY + 1)
        self.history.prepare(s, game.move_kinds)
        if self.candidates_per_ply <= game.max_moves:
            PyMem_Free(self.candidates)
            self.candidates_per_ply = 0
            self.candidates = <Candidate*> PyMem_Malloc(
                MAX_PLY * (game.max_moves + 1) * sizeof(Candidate)
            )
            if self.candidates == NULL:
                raise MemoryError
            self.candidates_per_ply = game.max_moves + 1
            for i in range(MAX_PLY):
                self.root[i].candidates = self.candidates + i * self.candidates_per_ply
            for i in range(FRAME_COUNT):
                self.frames[i].ply, self.frames[i].cutoffs = i - LOOK_BACK, 0
                self.frames[i].killer = NO_MOVE
        for i in range(LOOK_BACK + 1):
            frame = self.frames + i
            frame.estimate, frame.killer = NO_SCORE, NO_MOVE
            mark_no_move(self, frame, NO_MOVE)
        return 0

    cdef int search_root(self, int depth, int alpha, int beta) except FAILED nogil:
        self.root_depth = depth
        self.root[1].cutoffs = 0
        return search(self, self.root, depth, alpha, beta, False, NO_MOVE)


# The search itself


cdef int search(
    AlphaBeta self, Frame* frame, int depth, int alpha, int beta, bint expects_cut, Move excluded
) except FAILED nogil:
    cdef const Settings* s = &self.settings
    cdef Node node
    if depth <= 0:
        return quiesce(self, frame, alpha, beta)
    open_node(self, &node, frame, min(depth, MAX_PLY), alpha, beta, excluded)
    node.expects_cut = expects_cut
    cdef int score = known_score(self, &node)
    if score != NO_SCORE:
        return score

    cdef int64_t guesses = self.guesses
    frame[1].killer, frame[2].cutoffs = NO_MOVE, 0
    assess(self, &node, self.uses_estimates)
    if self.uses_estimates and not (node.is_pv or node.threatened or excluded != NO_MOVE):
        score = guessed_score(self, &node)
        if score != NO_SCORE:
            self.guesses += 1
            return score
    if frame.ply and is_unexplored(s, &node):
        node.depth -= 1

    search_moves(self, &node)
    if self.meter.stopped_by:
        return 0
    if frame.moves_tried == 0:
        if excluded != NO_MOVE:
            return alpha
        return final_score(self.game.status_without_moves(), frame.ply)
    if node.best >= beta and self.guesses == node.guesses_before_best:
        self.guesses = guesses  # one certain refutation is a proof, whatever was tried before it
    learn(self, &node, self.guesses == guesses)
    return node.best


cdef inline int search_moves(AlphaBeta self, Node* node) except -1 nogil:
    """Try each move in turn, until one reaches beta. The result is left in `node`."""
    cdef const Settings* s = &self.settings
    cdef Frame* frame = node.frame
    cdef Picker picker
    cdef Candidate move
    cdef int score, depth, reduction, tried = 0
    cdef int64_t nodes
    cdef Move first = node.entry.move if frame.ply or self.root_hint == NO_MOVE else self.root_hint
    start_picking(
        &picker, frame, self.scratch, first if s.ordering else NO_MOVE,
        s.ordering and s.knowledge and frame.ply > 0,
    )
    while pick(&picker, self.game, self.history, &move):
        if move.move == node.excluded or (frame.ply == 0 and not is_root_move(self, move.move)):
            continue
        tried += 1
        frame.moves_tried = tried
        if is_pruned(self, node, &picker, &move, &reduction):
            self.guesses += 1
            continue

        depth = node.depth - 1
        if move.move == node.entry.move:
            node.table_move_forces = move.victim != 0
            if may_extend(self, node) and could_be_singular(s, node):
                depth += singular_extension(self, node)
                frame.moves_tried = tried
                if node.best >= node.beta:
                    return 0

        nodes, node.guesses_before_best = self.meter.nodes, self.guesses
        play(self, frame, &move)
        score = search_played(self, node, depth, reduction)
        self.game.unmake(move.move)
        if self.meter.stopped_by:
            return 0

        if record(self, node, &move, score):
            if frame.ply == 0:
                self.root_score, self.root_effort = score, self.meter.nodes - nodes
            if score >= node.beta:
                break
        elif node.failures < REMEMBERED_MOVES:
            node.failed[node.failures] = move
            node.failures += 1
    frame.moves_tried = tried
    return 0


cdef inline int search_played(
    AlphaBeta self, Node* node, int depth, int reduction
) except FAILED nogil:
    """The score of the move just played. Later moves first get a cheap chance to prove worse."""
    cdef const Settings* s = &self.settings
    cdef int alpha = node.alpha, score, reduced
    cdef bint gives_check = self.game.is_threatened()
    if s.check_extension and gives_check and depth == 0 and may_extend(self, node):
        depth = 1
    if node.frame.moves_tried == 1 or not s.scout:
        return descend(self, node, depth, alpha, node.beta, not (node.is_pv or node.expects_cut))

    if s.late_move_reductions and depth > 0:
        reduction += extra_reduction(s, node, gives_check)
        reduced = max(1, min(depth - reduction // WHOLE_PLY, depth + may_extend(self, node)))
        score = descend(self, node, reduced, alpha, alpha + 1, True)
        if score > alpha and reduced < depth:
            depth += score > node.best + s.deeper_margin and may_extend(self, node)
            depth -= score < node.best + s.shallower_margin
            if depth > reduced:
                score = descend(self, node, depth, alpha, alpha + 1, not node.expects_cut)
    else:
        score = descend(self, node, depth, alpha, alpha + 1, not node.expects_cut)

    # Principal-variation search: only a move that beats the best needs its exact score.
    if score > alpha and node.is_pv:
        score = descend(self, node, depth, alpha, node.beta, False)
    return score


cdef inline int descend(
    AlphaBeta self, Node* node, int depth, int alpha, int beta, bint expects_cut
) except FAILED nogil:
    """Search the position after a move, for the player who made it."""
    cdef Move move = node.frame.played.move
    cdef int score
    if self.observer is not None:
        with gil:
            self.observer.enter(None if move == PASS else self.game.decode(move), alpha, beta)
    if self.game.player == node.player:  # an extra turn
        score = search(self, node.frame + 1, depth, alpha, beta, node.expects_cut, NO_MOVE)
    else:
        score = -search(self, node.frame + 1, depth, -beta, -alpha, expects_cut, NO_MOVE)
    if self.observer is not None:
        with gil:
            self.observer.leave(score)
    return score


cdef int quiesce(AlphaBeta self, Frame* frame, int alpha, int beta) except FAILED nogil:
    """Past the horizon, follow forcing moves until the estimate can be trusted."""
    cdef const Settings* s = &self.settings
    cdef Node node
    cdef Picker picker
    cdef Candidate move
    open_node(self, &node, frame, 0, alpha, beta, NO_MOVE)
    cdef int score = known_score(self, &node)
    if score != NO_SCORE:
        return score

    self.guesses += 1
    assess(self, &node, True)
    if not node.threatened:  # the player may stand pat, and force nothing
        node.best = node.outlook
        node.alpha = max(alpha, node.best)
    start_picking(&picker, frame, self.scratch, node.entry.move, True)
    picker.skip_quiet = not node.threatened
    while node.best < beta and pick(&picker, self.game, self.history, &move):
        if node.best > -DECIDED:
            if s.exchange_pruning and picker.stage == BAD_FORCING:
                break
            if cannot_reach_alpha(s, &node, self.game, &move):
                continue
        play(self, frame, &move)
        score = descend(self, &node, 0, node.alpha, beta, False)
        self.game.unmake(move.move)
        if self.meter.stopped_by:
            return 0
        record(self, &node, &move, score)
        if s.late_move_pruning and score > -DECIDED:
            picker.skip_quiet = True  # one way out of a threat is enough
    if node.best == -INFINITE:
        return final_score(self.game.status_without_moves(), frame.ply)
    remember(self, &node, AT_LEAST if node.best >= beta else AT_MOST, False)
    return node.best


# The steps of a node


cdef inline void open_node(
    AlphaBeta self, Node* node, Frame* frame, int depth, int alpha, int beta, Move excluded
) noexcept nogil:
    node.frame, node.depth, node.alpha, node.beta = frame, depth, alpha, beta
    node.player, node.excluded, node.is_pv = self.game.player, excluded, beta - alpha > 1
    node.expects_cut = node.table_move_forces = False
    node.best, node.best_move.move, node.failures = -INFINITE, NO_MOVE, 0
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
        self.guesses += status == DRAWN_BY_RULE  # it depends on the path, so it proves nothing
        return final_score(status, ply)
    if (node.depth == 0 and not s.quiescence) or ply >= MAX_PLY - 1:
        if self.game.status_is_partial and not self.game.generate(self.scratch):
            return final_score(self.game.status_without_moves(), ply)
        self.guesses += 1
        return self.game.fade(undecided(self.evaluator.estimate(self.game, ply)))
    if s.knowledge and ply and not node.is_pv:
        score = bounded_score(self, node)
        if score != NO_SCORE:
            return score
    return table_score(self, node)


cdef inline int bounded_score(AlphaBeta self, Node* node) noexcept nogil:
    """A sure bound that lies outside the window. No win comes sooner than the next move."""
    cdef int lowest = loss_in(0), highest = win_in(1)
    self.game.narrow(&lowest, &highest)
    lowest, highest = further(lowest, node.frame.ply), further(highest, node.frame.ply)
    return lowest if lowest >= node.beta else highest if highest <= node.alpha else NO_SCORE


cdef inline int table_score(AlphaBeta self, Node* node) except FAILED nogil:
    """Read the node's entry. On the principal variation it is only a hint, to keep the line."""
    cdef Entry* entry = &node.entry
    if not self.uses_table:
        read_entry(entry, 0, 0)
        return NO_SCORE
    node.key = self.game.hash()
    read_entry(entry, self.table.find(node.key), node.frame.ply)
    entry.was_pv |= node.is_pv
    if node.is_pv or node.frame.ply == 0 or node.excluded != NO_MOVE:
        return NO_SCORE
    if self.settings.same_depth_hits:
        if entry.depth != node.depth:
            return NO_SCORE
    elif entry.depth < node.depth and not entry.certain:
        return NO_SCORE
    if not settles(entry, node.beta):
        return NO_SCORE
    self.guesses += not entry.certain
    return entry.score


cdef inline int assess(AlphaBeta self, Node* node, bint wants_estimate) except -1 nogil:
    """Find out how the position looks before any move is searched."""
    cdef Frame* frame = node.frame
    cdef Entry* entry = &node.entry
    node.threatened = self.game.is_threatened()
    node.raw_estimate = entry.estimate
    if node.threatened or not wants_estimate:
        frame.estimate, node.improving = NO_SCORE, not node.threatened
        return 0
    if node.raw_estimate == NO_SCORE:
        node.raw_estimate = undecided(self.evaluator.estimate(self.game, frame.ply))
    frame.estimate = self.game.fade(node.raw_estimate)
    if self.settings.correction_history:
        frame.estimate = undecided(frame.estimate + self.history.correction(self.game, frame))
    node.outlook = frame.estimate
    if not is_decided(entry.score) and settles(entry, frame.estimate):
        node.outlook = entry.score
    cdef Frame* last_turn = frame - (4 if (frame - 2).estimate == NO_SCORE else 2)
    node.improving = frame.estimate > last_turn.estimate
    return 0


cdef inline bint is_root_move(AlphaBeta self, Move move) noexcept nogil:
    cdef int i
    for i in range(self.root_count):
        if self.root_moves[i] == move:
            return True
    return False


cdef inline int play(AlphaBeta self, Frame* frame, const Candidate* move) except -1 nogil:
    if self.uses_table:
        self.table.fetch_ahead(self.game.hash_after(move.move))
    frame.played, frame.replies = move[0], self.history.replies_to(move.kind)
    return self.game.make(move.move)


cdef inline void mark_no_move(AlphaBeta self, Frame* frame, Move code) noexcept nogil:
    frame.played = Candidate(rank=0, move=code, kind=self.game.move_kinds, victim=0)
    frame.replies = self.history.replies_to(frame.played.kind)


cdef inline bint record(AlphaBeta self, Node* node, Candidate* move, int score) noexcept nogil:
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


cdef inline void learn(AlphaBeta self, Node* node, bint certain) noexcept nogil:
    """Let the histories and the table profit from a finished node."""
    cdef const Settings* s = &self.settings
    cdef Frame* frame = node.frame
    cdef bint has_move = node.best_move.move != NO_MOVE
    cdef int bound = AT_LEAST if node.best >= node.beta else EXACT if has_move else AT_MOST
    if has_move and s.ordering:
        frame.cutoffs += bound == AT_LEAST
        self.history.learn_from_cutoff(node)
    if node.excluded != NO_MOVE or (frame.ply == 0 and self.root_is_partial):
        return
    if (
        s.correction_history and not node.threatened and not (has_move and node.best_move.victim)
        and bound & (AT_LEAST if node.best > frame.estimate else AT_MOST)
    ):
        self.history.learn_correction(self.game, node)
    remember(self, node, bound, certain)


cdef inline void remember(AlphaBeta self, Node* node, int bound, bint certain) noexcept nogil:
    cdef Entry* entry = &node.entry
    if not self.uses_table:
        return
    if bound != EXACT and not certain and entry.depth >= node.depth + KEEP_DEEPER:
        return
    entry.score, entry.bound, entry.certain = node.best, bound, certain
    entry.estimate = node.raw_estimate
    if node.best_move.move != NO_MOVE:
        entry.move = node.best_move.move
    self.table.store(node.key, node.depth, packed_entry(entry, node.frame.ply))


# The selective steps that search. Those that only decide are in selective.pxd.


cdef inline int guessed_score(AlphaBeta self, Node* node) except FAILED nogil:
    """A score outside the window, if a cheap test makes it likely enough."""
    cdef const Settings* s = &self.settings
    cdef int score = NO_SCORE
    if is_decided(node.beta) or node.frame.ply == 0:
        return NO_SCORE
    if is_far_above_beta(s, node):
        return (node.outlook + node.beta) // 2
    if is_far_below_alpha(s, node):
        score = quiesce(self, node.frame, node.alpha, node.beta)
        return score if score <= node.alpha else NO_SCORE
    if could_afford_a_pass(s, node) and node.frame.ply >= self.no_pass_before:
        score = null_move(self, node)
    if score == NO_SCORE and s.probcut and node.depth >= s.probcut_depth:
        score = probcut(self, node)
    return score


cdef int null_move(AlphaBeta self, Node* node) except FAILED nogil:
    """If even passing keeps the score above beta, some real move will too."""
    cdef int depth = depth_after_pass(&self.settings, node), score, verified
    if not self.game.can_pass():
        return NO_SCORE
    mark_no_move(self, node.frame, PASS)
    self.game.make(PASS)
    score = descend(self, node, depth, node.alpha, node.beta, False)
    self.game.unmake(PASS)
    if score < node.beta:
        return NO_SCORE
    if node.depth >= self.settings.null_move_verify_depth and not self.no_pass_before:
        # Deep down, make sure that the player is not one who would love to pass.
        self.no_pass_before = node.frame.ply + max(1, 3 * depth // 4)
        verified = search(self, node.frame, depth, node.alpha, node.beta, False, NO_MOVE)
        self.no_pass_before = 0
        if verified < node.beta:
            return NO_SCORE
    return node.beta if is_decided(score) else score


cdef int probcut(AlphaBeta self, Node* node) except FAILED nogil:
    """If a forcing move beats beta by a margin in a shallow search, it will in a deep one."""
    cdef int high = node.beta + self.settings.probcut_margin, score
    cdef int depth = node.depth - PROBCUT_REDUCTION
    cdef Picker picker
    cdef Candidate move
    if is_decided(high) or (node.entry.bound != NO_BOUND and node.entry.score < high):
        return NO_SCORE
    start_picking(&picker, node.frame, self.scratch, node.entry.move, True)
    picker.skip_quiet = True
    while pick(&picker, self.game, self.history, &move) and picker.stage != BAD_FORCING:
        if not self.game.gains_at_least(move.move, high - node.frame.estimate):
            continue
        play(self, node.frame, &move)
        score = descend(self, node, 0, high - 1, high, False)
        if score >= high and depth > 0:
            score = descend(self, node, depth, high - 1, high, not node.expects_cut)
        self.game.unmake(move.move)
        if self.meter.stopped_by:
            return 0
        if score >= high:
            node.best, node.best_move, node.depth = score, move, max(depth, 0) + 1
            remember(self, node, AT_LEAST, False)
            return score if is_decided(score) else score - self.settings.probcut_margin
    return NO_SCORE


cdef inline bint is_pruned(
    AlphaBeta self, Node* node, Picker* picker, Candidate* move, int* reduction
) noexcept nogil:
    """Whether to skip a move altogether. If not, `reduction` is how much less it deserves."""
    cdef const Settings* s = &self.settings
    cdef int merit = (
        self.history.of_forcing(move) if move.victim
        else self.history.of_quiet(node.frame, node.player, move)
    )
    reduction[0] = base_reduction(s, node, LOGARITHMS, merit)
    if not may_prune_moves(node):
        return False
    cdef int depth = max(0, node.depth - 1 - reduction[0] // WHOLE_PLY)
    picker.skip_quiet |= is_late(s, node)
    if not move.victim:
        if is_futile(s, node, depth):
            picker.skip_quiet = True
            return True
        if has_bad_history(s, node, merit):
            return True
    return loses_too_much(s, node, self.game, move, depth)


cdef inline bint may_extend(AlphaBeta self, Node* node) noexcept nogil:
    """Lines grow unevenly, but to no more than about twice the depth asked for."""
    return 0 < node.frame.ply < 2 * self.root_depth


cdef int singular_extension(AlphaBeta self, Node* node) except FAILED nogil:
    """The plies to add to the table's move: some, if every other move is clearly worse.

    If another move reaches beta as well, the node will surely cut off, and `node.best` says so.
    """
    cdef const Settings* s = &self.settings
    cdef int bar = undecided(node.entry.score - s.singular_margin * node.depth // 16)
    cdef int64_t guesses = self.guesses
    cdef int others = search(
        self, node.frame, (node.depth - 1) // 2, bar - 1, bar, node.expects_cut, node.entry.move
    )
    self.guesses = guesses
    if others < bar:
        if node.is_pv:
            return 1
        return 1 + (others < bar - s.double_extension_margin) + (
            others < bar - s.triple_extension_margin and not node.table_move_forces
        )
    if others >= node.beta and not node.is_pv and not is_decided(others):
        node.best, node.guesses_before_best = others, -1
        self.guesses += 1
        return 0
    return -2 if node.entry.score >= node.beta or node.expects_cut else 0
