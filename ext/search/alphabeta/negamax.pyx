"""The one alpha-beta, in negamax form. It names no game. With every switch off it is minimax.

`search` tells the story of one node, in seven steps. The details are in:

    steps.pxd       the rules' verdict, the transposition table and the static evaluation
    selective.pxd   one condition for each kind of pruning, reduction and extension
    picker.pxd      move ordering, which history.pyx feeds

Games with chance, payoffs or other than two players take two more steps between nodes, at the end
of this file: paranoid search and expectimax. Their details are in payoffs.pxd and scale.pxd.

It is fail-soft: a score inside the window (alpha, beta) is the value of the position at that
depth, for the player to move. One at or below alpha is an upper bound on it, and one at or above
beta a lower bound. Once the meter has stopped, scores mean nothing and are not kept.

It is compiled twice from this source: for an AlphaBeta, which plays, and a Prover, which solves.
On a first reading, skip what is only for the Prover. Its steps are in ../proof/steps.pxd.
"""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.math cimport log, round

from ext.backbone.bits cimport scramble
from ext.games.base cimport CHANCE, DECIDED, MAX_PLY, NO_MOVE, PASS
from ext.search.alphabeta.entry cimport AT_LEAST, AT_MOST, EXACT, NO_BOUND
from ext.search.alphabeta.node cimport LOOK_BACK, REMEMBERED_MOVES, Node
from ext.search.alphabeta.payoffs cimport leaf_score, star1_alpha, star1_beta
from ext.search.alphabeta.picker cimport BAD_FORCING, Picker, pick, start_picking
from ext.search.alphabeta.scale cimport (
    FINEST, WIN_OR_LOSE, Scale, edge_from, payoff_from, set_exponent, table_salt,
)
from ext.search.alphabeta.selective cimport (
    PROBCUT_REDUCTION, WHOLE_PLY, base_reduction, could_be_singular, exchange_prunes,
    extra_reduction, forcing_futility_prunes, futility_prunes, hindsight, history_prunes,
    internal_reduction_applies, late_move_pruning_applies, may_prune_moves, null_move_applies,
    null_move_depth, quiescence_count_prunes, quiescence_futility_prunes, razoring_applies,
    reverse_futility_prunes, seems_singular, toward_beta,
)
from ext.search.alphabeta.steps cimport (
    evaluate_node, finish_node, is_left_out, is_playable, known_score, mark_no_move, open_node,
    play, record_score, store_entry, table_score,
)
from ext.search.proof.steps cimport (
    finish_proof_node, list_candidates, pick_proof_move, proved_score, was_overtaken,
)
from ext.search.scores cimport INFINITE, NO_SCORE, final_score, is_decided, undecided

cdef enum:
    FRAME_COUNT = LOOK_BACK + MAX_PLY + 3

cdef int[256] LOGARITHMS = [<int> round(WHOLE_PLY * log(max(n, 1))) for n in range(256)]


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
        PyMem_Free(self.probabilities)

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
        self.reach = self.null_move_from_ply = self.chances_above = self.salt = 0
        game.reserve(MAX_PLY + 1)
        self.history.prepare(s, game.move_kinds, game.players)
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
            frame.estimate, frame.killer, frame.reduction = NO_SCORE, NO_MOVE, 0
            mark_no_move(self, frame, NO_MOVE)
        self.is_classic, self.scale.misfit = game.is_classic, 0
        return 0 if self.is_classic else self.prepare_for_payoffs()

    cdef int prepare_for_payoffs(self) except -1:
        cdef Game game = self.game
        cdef Scale* scale = &self.scale
        scale.seat, scale.origin = max(game.player, 0), 0
        scale.root_key = scramble(game.hash() + 1) if self.uses_table else 0
        if game.has_payoffs:
            scale.lowest_payoff, scale.highest_payoff = game.lowest_payoff, game.highest_payoff
            # A whole number, so that whole payoffs stay exact.
            scale.origin = round(game.estimated_payoffs()[scale.seat])
            scale.origin = max(scale.lowest_payoff, min(scale.origin, scale.highest_payoff))
            set_exponent(scale, FINEST)
        else:
            scale.lowest_payoff, scale.highest_payoff = -1, 1
            set_exponent(scale, WIN_OR_LOSE)
        if game.has_chance:
            PyMem_Free(self.probabilities)
            self.probabilities = <double*> PyMem_Malloc(MAX_PLY * game.max_moves * sizeof(double))
            if self.probabilities == NULL:
                raise MemoryError
        return 0

    cdef int search_root(self, int depth, int alpha, int beta) except FAILED nogil:
        self.root_depth = depth
        self.root[1].cutoffs = 0
        if not self.is_classic:
            return search_payoff(self, self.root, depth, alpha, beta)
        return search(self, self.root, depth, alpha, beta, False, NO_MOVE)


@cython.final
cdef class Prover(AlphaBeta):
    cdef int test(self, int beta) except FAILED nogil:
        """A bound on the true score, on one side of `beta`. The move for it is `root.pv[0]`."""
        return search(self, self.root, MAX_PLY, beta - 1, beta, False, NO_MOVE)


ctypedef fused Searcher:
    AlphaBeta
    Prover


# The search itself


cdef int search(
    Searcher self, Frame* frame, int depth, int alpha, int beta, bint expects_cut, Move excluded
) except FAILED nogil:
    """One node. `expects_cut` marks a likely cut node. `excluded` is for singular extensions."""
    cdef const Settings* s = &self.settings
    cdef Node node
    cdef int score
    assert -INFINITE <= alpha < beta <= INFINITE, "the window is empty or out of range"
    assert self.game.is_consistent(), "a move left the game inconsistent"

    # 1. At the horizon, quiescence search takes over.
    if Searcher is AlphaBeta:
        if depth <= 0:
            return quiesce(self, frame, alpha, beta)

    # 2. The score may be known: the game is over, or a bound or the transposition table cuts off.
    open_node(self, &node, frame, min(depth, MAX_PLY), alpha, beta, excluded)
    node.expects_cut = expects_cut
    if Searcher is AlphaBeta:
        score = known_score(self, &node)
    else:
        score = proved_score(self, &node)
    if score != NO_SCORE:
        return score

    cdef int64_t guesses = self.guesses
    if Searcher is AlphaBeta:
        # 3. Static evaluation, which also tells how good the last move was.
        frame[1].killer, frame[2].cutoffs = NO_MOVE, 0
        evaluate_node(self, &node, self.uses_estimates)
        if s.ordering and excluded == NO_MOVE:
            self.history.learn_from_estimate(&node)
        node.depth += hindsight(s, &node)

        # 4. Forward pruning of the whole node, or else internal iterative reduction (IIR).
        if self.uses_estimates and not (node.is_pv or node.threatened or excluded != NO_MOVE):
            score = forward_pruning(self, &node)
            if score != NO_SCORE:
                self.guesses += 1
                return score
        if frame.ply and internal_reduction_applies(s, &node):
            node.depth -= 1

    # 5. The moves.
    search_moves(self, &node)
    if self.meter.stopped_by:
        return 0

    # 6. With no move, it is mate or stalemate.
    if frame.moves_tried == 0 and node.best == -INFINITE:
        if excluded != NO_MOVE:
            return alpha
        return final_score(self.game.status_without_moves(), frame.ply)

    # 7. Update the histories, and store the result. It is certain if no guess went into it.
    if node.best >= beta and self.guesses == node.guesses_before_best:
        self.guesses = guesses  # one certain refutation is a proof, whatever was tried before it
    if Searcher is AlphaBeta:
        if self.guesses != guesses and frame.ply:
            node.best = toward_beta(node.best, beta, s.fail_high_discount // (1 + node.depth))
        finish_node(self, &node, self.guesses == guesses)
    else:
        finish_proof_node(self, &node, self.guesses == guesses)
    return node.best


cdef inline int search_moves(Searcher self, Node* node) except -1 nogil:
    """The move loop: try each until one reaches beta. The result is left in `node`."""
    cdef const Settings* s = &self.settings
    cdef Frame* frame = node.frame
    cdef Picker picker
    cdef Candidate move
    cdef int score, depth, reduction, tried = 0
    cdef int64_t nodes
    cdef Move first = node.entry.move if frame.ply or self.root_hint == NO_MOVE else self.root_hint
    if Searcher is AlphaBeta:
        start_picking(
            &picker, frame, self.scratch, first if s.ordering else NO_MOVE,
            s.ordering and s.knowledge and frame.ply > 0,
        )
    else:
        list_candidates(self, node, &picker)
    while next_move(self, node, &picker, &move):
        tried += 1
        frame.moves_tried = tried
        depth = node.depth - 1
        if Searcher is AlphaBeta:
            # Prune the move, or perhaps extend it if it is the table's.
            if is_pruned(self, node, &picker, &move, &reduction):
                self.guesses += 1
                continue
            if move.move == node.entry.move:
                node.table_move_forces = move.victim != 0
                if may_extend(self, node) and could_be_singular(s, node):
                    depth += singular_extension(self, node)
                    frame.moves_tried = tried
                    if node.best >= node.beta:  # multi-cut
                        return 0
                elif seems_singular(s, node):
                    depth += may_extend(self, node)

        # Make it, search it, and take it back.
        assert is_playable(self.game, move.move), "an illegal move was picked"
        nodes, node.guesses_before_best = self.meter.nodes, self.guesses
        if Searcher is AlphaBeta:
            play(self, frame, &move)
            score = search_played(self, node, depth, reduction)
        else:
            self.game.make(move.move)
            score = descend(self, node, depth, node.alpha, node.beta, False)
            while was_overtaken(self, node):  # another thread has put the answer in the table
                score = descend(self, node, depth, node.alpha, node.beta, False)
        self.game.unmake(move.move)
        if self.meter.stopped_by:
            return 0

        if record_score(self, node, &move, score):
            if frame.ply == 0:
                self.root_score, self.root_effort = score, self.meter.nodes - nodes
            if score >= node.beta:
                break  # a beta cut-off
        elif node.failures < REMEMBERED_MOVES:
            node.failed[node.failures] = move
            node.failures += 1
    frame.moves_tried = tried
    return 0


cdef inline bint next_move(
    Searcher self, Node* node, Picker* picker, Candidate* move
) except -1 nogil:
    if Searcher is AlphaBeta:
        while pick(picker, self.game, self.history, move):
            if not is_left_out(self, node, move.move):
                return True
        return False
    else:
        return pick_proof_move(self, node, picker, move)


cdef inline int search_played(
    AlphaBeta self, Node* node, int depth, int reduction
) except FAILED nogil:
    """The score of the move just played, by principal-variation search (PVS).

    Only the first move gets the whole window. A later one is expected to be worse, which a null
    window shows cheaply. It is searched again only if it beats alpha.
    """
    cdef const Settings* s = &self.settings
    cdef int alpha = node.alpha, score, reduced
    cdef bint gives_check = self.game.is_threatened()
    if s.check_extension and gives_check and depth <= 0:  # check extension
        depth += may_extend(self, node)
    if node.frame.moves_tried == 1 or not s.scout:
        return descend(self, node, depth, alpha, node.beta, not (node.is_pv or node.expects_cut))

    # Late-move reductions (LMR): less depth too, and the full depth only if it beats alpha there.
    if s.late_move_reductions and depth > 0:
        reduction += extra_reduction(s, node, gives_check)
        reduced = max(1, min(depth - reduction // WHOLE_PLY, depth + may_extend(self, node)))
        node.frame.reduction = max(0, depth - reduced)
        score = descend(self, node, reduced, alpha, alpha + 1, True)
        node.frame.reduction = 0
        if score > alpha and reduced < depth:
            depth += score > node.best + s.deeper_margin and may_extend(self, node)
            depth -= score < node.best + s.shallower_margin
            if depth > reduced:
                score = descend(self, node, depth, alpha, alpha + 1, not node.expects_cut)
            if score > alpha and not node.frame.played.victim:
                self.history.reward_continuations(node.frame, &node.frame.played, s.research_bonus)
    else:
        score = descend(self, node, depth, alpha, alpha + 1, not node.expects_cut)

    # The re-search of PVS: a new best move needs its exact score.
    if score > alpha and node.is_pv:
        score = descend(self, node, depth, alpha, node.beta, False)
    return score


cdef inline int descend(
    Searcher self, Node* node, int depth, int alpha, int beta, bint expects_cut
) except FAILED nogil:
    """Negamax: the opponent's score and window are ours negated, unless we move again."""
    cdef Move move = node.frame.played.move
    cdef int score
    if Searcher is AlphaBeta and not self.is_classic:
        if node.player == self.scale.seat:
            return descend_for_payoff(self, node.frame, depth, alpha, beta)
        return -descend_for_payoff(self, node.frame, depth, -beta, -alpha)
    if Searcher is AlphaBeta and self.observer is not None:
        with gil:
            self.observer.enter(None if move == PASS else move, alpha, beta)
    if self.game.player == node.player:  # an extra turn
        score = search(self, node.frame + 1, depth, alpha, beta, node.expects_cut, NO_MOVE)
    else:
        score = -search(self, node.frame + 1, depth, -beta, -alpha, expects_cut, NO_MOVE)
    if Searcher is AlphaBeta and self.observer is not None:
        with gil:
            self.observer.leave(score)
    return score


cdef int quiesce(AlphaBeta self, Frame* frame, int alpha, int beta) except FAILED nogil:
    """Quiescence search: past the horizon, follow forcing moves until the position is quiet."""
    cdef const Settings* s = &self.settings
    cdef Node node
    cdef Picker picker
    cdef Candidate move
    cdef int tried = 0
    assert -INFINITE <= alpha < beta <= INFINITE, "the window is empty or out of range"
    open_node(self, &node, frame, 0, alpha, beta, NO_MOVE)
    cdef int score = known_score(self, &node)
    if score != NO_SCORE:
        return score

    self.guesses += 1
    evaluate_node(self, &node, True)
    if not node.threatened:  # stand pat: the player need not force anything
        node.best = node.refined_estimate
        node.alpha = max(alpha, node.best)
    start_picking(&picker, frame, self.scratch, node.entry.move, True)
    picker.skip_quiet = not node.threatened
    picker.seeks_threats = (frame - 1).played.move == PASS  # a pass must not hide a mating attack
    while node.best < beta and pick(&picker, self.game, self.history, &move):
        if node.best > -DECIDED:
            if s.exchange_pruning and picker.stage == BAD_FORCING:
                break
            if quiescence_count_prunes(s, &move, tried):
                continue
            if quiescence_futility_prunes(s, &node, self.game, &move):
                node.best = max(node.best, min(frame.estimate + s.quiescence_margin, alpha))
                continue
        tried += 1
        assert is_playable(self.game, move.move), "an illegal move was picked"
        play(self, frame, &move)
        score = descend(self, &node, 0, node.alpha, beta, False)
        self.game.unmake(move.move)
        if self.meter.stopped_by:
            return 0
        record_score(self, &node, &move, score)
        if s.late_move_pruning and score > -DECIDED:
            picker.skip_quiet = True  # one evasion that does not lose is enough
    if node.best == -INFINITE:
        return final_score(self.game.status_without_moves(), frame.ply)
    node.best = toward_beta(node.best, beta, s.quiescence_discount)
    store_entry(self, &node, AT_LEAST if node.best >= beta else AT_MOST, False)
    return node.best


# The selective steps that search. Those that only decide are in selective.pxd.


cdef inline int forward_pruning(AlphaBeta self, Node* node) except FAILED nogil:
    """A score outside the window if a cheap test makes that likely, or else NO_SCORE."""
    cdef const Settings* s = &self.settings
    cdef int score = NO_SCORE
    if is_decided(node.beta) or node.frame.ply == 0:
        return NO_SCORE
    if reverse_futility_prunes(s, node):
        return toward_beta(node.refined_estimate, node.beta, s.reverse_futility_discount)
    if razoring_applies(s, node):
        score = quiesce(self, node.frame, node.alpha, node.beta)
        return score if score <= node.alpha else NO_SCORE
    if null_move_applies(s, node) and node.frame.ply >= self.null_move_from_ply:
        score = null_move(self, node)
    if score == NO_SCORE and s.probcut and node.depth >= s.probcut_depth:
        score = probcut(self, node)
    return score


cdef int null_move(AlphaBeta self, Node* node) except FAILED nogil:
    """Null-move pruning: if even passing keeps the score above beta, a real move will too."""
    cdef int depth = null_move_depth(&self.settings, node), score, verified
    if not self.game.can_pass():
        return NO_SCORE
    mark_no_move(self, node.frame, PASS)
    self.game.make(PASS)
    score = descend(self, node, depth, node.alpha, node.beta, False)
    self.game.unmake(PASS)
    if score < node.beta:
        return NO_SCORE
    if node.depth >= self.settings.null_move_verify_depth and not self.null_move_from_ply:
        # Verification search, without null moves, in case the player is in zugzwang.
        self.null_move_from_ply = node.frame.ply + max(1, 3 * depth // 4)
        verified = search(self, node.frame, depth, node.alpha, node.beta, False, NO_MOVE)
        self.null_move_from_ply = 0
        if verified < node.beta:
            return NO_SCORE
    return node.beta if is_decided(score) else score


cdef int probcut(AlphaBeta self, Node* node) except FAILED nogil:
    """ProbCut: a forcing move far above beta in a shallow search is likely above it in full."""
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
            store_entry(self, node, AT_LEAST, False)
            return score if is_decided(score) else score - self.settings.probcut_margin
    return NO_SCORE


cdef inline bint is_pruned(
    AlphaBeta self, Node* node, Picker* picker, Candidate* move, int* reduction
) noexcept nogil:
    """Whether to skip a move altogether. If not, `reduction` is its base reduction for LMR."""
    cdef const Settings* s = &self.settings
    cdef int history_score = (
        self.history.of_forcing(move) if move.victim
        else self.history.of_quiet(node.frame, node.player, move)
    )
    reduction[0] = base_reduction(s, node, LOGARITHMS, history_score)
    if not may_prune_moves(node):
        return False
    cdef int depth = max(0, node.depth - 1 - reduction[0] // WHOLE_PLY)
    picker.skip_quiet |= late_move_pruning_applies(s, node)
    if move.threatens and node.depth >= s.sacrifice_depth:
        return False
    if not move.victim and not move.threatens:
        if futility_prunes(s, node, depth):
            picker.skip_quiet = True
            return True
        if history_prunes(s, node, history_score):
            return True
    elif not move.threatens and forcing_futility_prunes(s, node, self.game, move, depth):
        return True
    return exchange_prunes(s, node, self.game, move, depth)


cdef inline bint may_extend(AlphaBeta self, Node* node) noexcept nogil:
    """Extensions stop at twice the root's depth, so that no line grows without end."""
    return 0 < node.frame.ply < 2 * self.root_depth


cdef int singular_extension(AlphaBeta self, Node* node) except FAILED nogil:
    """Singular extension: the plies to add to the table's move, if all others are clearly worse.

    Multi-cut: if another move reaches beta as well, the node cuts off, and `node.best` says so.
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
    return -2 if node.entry.score >= node.beta or node.expects_cut else 0  # a negative extension


# Chance, payoffs and any number of players. Here scores and windows are for the root's player.


cdef int descend_for_payoff(
    AlphaBeta self, Frame* frame, int depth, int alpha, int beta
) except FAILED nogil:
    cdef const Scale* scale = &self.scale
    if self.observer is not None:
        with gil:
            self.observer.enter(frame.played.move, edge_from(scale, alpha), edge_from(scale, beta))
    cdef int score = search_payoff(self, frame + 1, depth, alpha, beta)
    if self.observer is not None:
        with gil:
            self.observer.leave(payoff_from(scale, score))
    return score


cdef int search_payoff(
    AlphaBeta self, Frame* frame, int depth, int alpha, int beta
) except FAILED nogil:
    """Paranoid search: all the others are taken to play against the root's player.

    That leaves two sides, as negamax needs. It is exact for one player, and for two where one's
    gain is the other's loss. Otherwise the score is what the root's player can guarantee.
    """
    cdef const Scale* scale = &self.scale
    frame.pv_length = 0
    self.reach = max(self.reach, frame.ply)
    cdef int score = leaf_score(self, frame.ply, depth)
    if score != NO_SCORE:
        return score
    if alpha >= scale.highest or beta <= scale.lowest:
        return <int> (scale.highest if alpha >= scale.highest else scale.lowest)

    # Chance brings a position back at many depths. If each needs its own score, it has its own key.
    self.salt = table_salt(scale, depth if self.settings.same_depth_hits else 0)
    if self.game.player == CHANCE:
        self.chances_above += 1
        score = search_chance(self, frame, depth, alpha, beta)
        self.chances_above -= 1
        return score

    # Immediate pruning: a side that can get its best possible payoff looks no further.
    if self.game.player == scale.seat:
        if self.settings.cutoffs:
            beta = <int> min(<double> beta, scale.highest)
        return search(self, frame, depth, alpha, beta, False, NO_MOVE)
    if self.settings.cutoffs:
        alpha = <int> max(<double> alpha, scale.lowest)
    return -search(self, frame, depth, -beta, -alpha, False, NO_MOVE)


cdef int search_chance(
    AlphaBeta self, Frame* frame, int depth, int alpha, int beta
) except FAILED nogil:
    """Expectimax: the average over chance's outcomes, with Star1 pruning.

    It takes no depth, unless chance moves again: a deal or a run of re-rolls must have a horizon.
    """
    cdef const Scale* scale = &self.scale
    cdef Node node
    if self.meter.tick():
        return 0
    open_node(self, &node, frame, depth, alpha, beta, NO_MOVE)
    cdef int score = table_score(self, &node)
    if score != NO_SCORE:
        return score

    cdef double* probabilities = self.probabilities + frame.ply * self.game.max_moves
    cdef int i, count = self.game.generate_chances(self.scratch, probabilities)
    for i in range(count):
        frame.candidates[i].move = self.scratch[i]
    cdef int64_t guesses = self.guesses
    cdef int low = -INFINITE, high = INFINITE, bound = EXACT
    cdef double average = 0, rest = 1
    frame[1].killer, frame[2].cutoffs = NO_MOVE, 0
    for i in range(count):
        rest = max(0.0, rest - probabilities[i]) if i < count - 1 else 0
        if self.settings.star1 and self.settings.cutoffs:
            low = star1_alpha(scale, alpha, average, probabilities[i], rest)
            high = star1_beta(scale, beta, average, probabilities[i], rest)
        mark_no_move(self, frame, frame.candidates[i].move)
        self.game.make(frame.played.move)
        score = descend_for_payoff(self, frame, depth - (self.game.player == CHANCE), low, high)
        self.game.unmake(frame.played.move)
        if self.meter.stopped_by:
            return 0
        average += probabilities[i] * score
        if score <= low or score >= high:  # a Star1 cut-off
            bound = AT_MOST if score <= low else AT_LEAST
            average += rest * (scale.highest if score <= low else scale.lowest)
            break
    node.best, node.raw_estimate = <int> round(average), NO_SCORE
    store_entry(self, &node, bound, self.guesses == guesses)
    return node.best
