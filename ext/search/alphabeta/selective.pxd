# The conditions of selective search. Each trades certainty for depth, and has its own switch.

from ext.games.base cimport DECIDED, NO_MOVE, PASS, Candidate, Game
from ext.search.alphabeta.entry cimport AT_LEAST
from ext.search.alphabeta.node cimport Node
from ext.search.alphabeta.settings cimport Settings
from ext.search.scores cimport NO_SCORE, is_decided


cdef enum:
    WHOLE_PLY = 1024  # reductions are added up in parts of a ply
    SHALLOWEST_NULL_MOVE = 3
    PROBCUT_REDUCTION = 4
    SINGULAR_SLACK = 3  # how much shallower than the node its table entry may be


cdef inline int hindsight(const Settings* s, const Node* node) noexcept nogil:
    """LMR reduced the last move unseen. Give a ply back if it gained, or take one if it lost."""
    cdef int reduction = (node.frame - 1).reduction
    if not reduction or node.last_move_gain == NO_SCORE or node.excluded != NO_MOVE:
        return 0
    if reduction >= s.hindsight_reduction and node.last_move_gain >= 0:
        return 1
    return -(node.depth >= 2 and node.last_move_gain < -s.hindsight_margin)


cdef inline int toward_beta(int score, int beta, int percent) noexcept nogil:
    """A fail high that rests on estimates seldom holds in full, so claim only a part of it."""
    if score <= beta or is_decided(score) or is_decided(beta):
        return score
    return score - (score - beta) * percent // 100


cdef inline bint reverse_futility_prunes(const Settings* s, const Node* node) noexcept nogil:
    """Reverse futility pruning: the opponent is unlikely to make up this much in the plies left."""
    return s.reverse_futility and node.depth <= s.reverse_futility_depth and (
        node.refined_estimate - s.reverse_futility_margin * node.depth
        + s.reverse_futility_improving * node.improving
        - s.reverse_futility_correction * abs(node.correction) // 100 >= node.beta
    ) and node.refined_estimate >= node.beta


cdef inline bint razoring_applies(const Settings* s, const Node* node) noexcept nogil:
    """Razoring: only a forcing move could help, so quiescence may decide."""
    return s.razoring and node.depth <= s.razoring_depth and (
        node.refined_estimate + s.razoring_margin * node.depth < node.alpha
    )


cdef inline bint null_move_applies(const Settings* s, const Node* node) noexcept nogil:
    """Null-move pruning is tried when the estimate is above beta, and never twice running."""
    return (
        s.null_move and node.depth >= SHALLOWEST_NULL_MOVE and node.refined_estimate >= node.beta
        and node.frame.estimate >= node.beta + s.null_move_margin * (8 - node.depth) // 8
        and (node.frame - 1).played.move != PASS
    )


cdef inline int null_move_depth(const Settings* s, const Node* node) noexcept nogil:
    return (
        node.depth - (s.null_move_reduction + s.null_move_per_depth * node.depth) // WHOLE_PLY
        - min((node.refined_estimate - node.beta) // s.null_move_surplus, 3)
    )


cdef inline bint internal_reduction_applies(const Settings* s, const Node* node) noexcept nogil:
    """Internal iterative reduction: a node with no table move is new, so likely unimportant."""
    return (
        s.internal_reductions and node.depth >= s.internal_reduction_depth
        and node.entry.move == NO_MOVE and (node.is_pv or node.expects_cut)
    )


cdef inline bint may_prune_moves(const Node* node) noexcept nogil:
    """Not before one move is known to avoid a loss, so that no false win is ever reported."""
    return node.best > -DECIDED and node.frame.ply > 0


cdef inline bint late_move_pruning_applies(const Settings* s, const Node* node) noexcept nogil:
    """Late-move pruning: near the horizon, quiet moves this far down the list seldom matter."""
    cdef int allowed = s.late_move_base + s.late_move_growth * node.depth * node.depth
    return s.late_move_pruning and (
        node.frame.moves_tried * 100 >= (allowed if node.improving else allowed // 2)
    )


cdef inline bint quiescence_count_prunes(
    const Settings* s, const Candidate* move, int tried
) noexcept nogil:
    """The same in quiescence: if the best few forcing moves did not help, the rest will not."""
    return s.late_move_pruning and tried >= s.quiescence_moves and not move.threatens


cdef inline bint futility_prunes(const Settings* s, const Node* node, int depth) noexcept nogil:
    """Futility pruning: no quiet move is likely to lift the estimate as far as alpha."""
    return s.futility and not node.threatened and depth <= s.futility_depth and (
        node.frame.estimate + s.futility_base + s.futility_per_depth * depth <= node.alpha
    )


cdef inline bint forcing_futility_prunes(
    const Settings* s, const Node* node, Game game, const Candidate* move, int depth
) noexcept nogil:
    """The same for a forcing move that wins too little."""
    if not futility_prunes(s, node, depth):
        return False
    cdef int needed = (
        node.alpha - node.frame.estimate - s.futility_base - s.futility_per_depth * depth
        - s.futility_forcing_margin
    )
    return needed > 0 and not game.gains_at_least(move.move, needed)


cdef inline bint history_prunes(
    const Settings* s, const Node* node, int history_score
) noexcept nogil:
    """History pruning: near the horizon, skip a quiet move that has often failed."""
    return s.history_pruning and node.depth <= s.history_pruning_depth and (
        history_score < -s.history_pruning_margin * node.depth
    )


cdef inline bint exchange_prunes(
    const Settings* s, const Node* node, Game game, const Candidate* move, int depth
) noexcept nogil:
    """SEE pruning: by static exchange, the move loses more than the plies left could win."""
    return s.exchange_pruning and not game.gains_at_least(move.move, -(
        s.exchange_forcing_margin * node.depth if move.victim
        else s.exchange_quiet_margin * depth * depth
    ))


cdef inline bint quiescence_futility_prunes(
    const Settings* s, const Node* node, Game game, const Candidate* move
) noexcept nogil:
    """Futility in quiescence: the move does not win enough to matter."""
    cdef int needed = node.alpha - node.frame.estimate - s.quiescence_margin
    return s.futility and not node.threatened and not game.gains_at_least(
        move.move, needed > 0 and not move.threatens
    )


cdef inline bint could_be_singular(const Settings* s, const Node* node) noexcept nogil:
    """A singular extension needs a deep enough lower bound in the table to compare with."""
    return (
        s.singular_extension and node.depth >= s.singular_depth and node.excluded == NO_MOVE
        and node.entry.bound & AT_LEAST and node.entry.depth >= node.depth - SINGULAR_SLACK
        and not is_decided(node.entry.score)
    )


cdef inline bint seems_singular(const Settings* s, const Node* node) noexcept nogil:
    """Too shallow to test, but the table's move cut off although the estimate is well short."""
    return (
        s.singular_extension and node.depth < s.singular_depth and node.expects_cut
        and not node.threatened and node.entry.bound == AT_LEAST
        and node.frame.estimate <= node.alpha - s.shallow_singular_margin
    )


cdef inline int base_reduction(
    const Settings* s, const Node* node, const int* logarithms, int history_score
) noexcept nogil:
    """Late-move reductions (LMR): more when deep, late in the list, or poor in history."""
    return (
        s.reduction_base + s.reduction_worsening * (not node.improving)
        + s.reduction_growth * logarithms[node.depth] // WHOLE_PLY
        * logarithms[min(node.frame.moves_tried, 255)] // WHOLE_PLY
        - history_score * s.reduction_history // WHOLE_PLY
    )


cdef inline int extra_reduction(
    const Settings* s, const Node* node, bint gives_check
) noexcept nogil:
    """What the kind of node adds to `base_reduction`, once the move is played."""
    return (
        s.reduction_off_pv * (1 - node.is_pv - node.entry.was_pv)
        + s.reduction_cut_node * node.expects_cut
        + s.reduction_table_forcing * node.table_move_forces
        + s.reduction_cutoffs * (node.frame[1].cutoffs > 2)
        - s.reduction_check * gives_check
        - s.reduction_correction * abs(node.correction)
        + s.reduction_after_best * (node.best_move.move != NO_MOVE)
        - s.reduction_forcing * (node.frame.played.victim != 0)
    )
