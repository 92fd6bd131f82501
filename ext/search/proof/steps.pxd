# The steps of a node when the alpha-beta solves. Every score is a sure bound on the true one.
#
# An entry's payload, from the lowest bit: the move, the lowest score, the highest score (16 each).
# Its worth is the logarithm of the nodes that it took.

from libc.stdint cimport int16_t, uint16_t, uint64_t

from ext.backbone.bits cimport highest_bit
from ext.backbone.meter cimport NO_LIMIT, STOP
from ext.backbone.table cimport payload_of
from ext.games.base cimport (
    DRAWN_BY_RULE, FAILED, NO_MOVE, ONGOING, WIN, Candidate, Move, Shortlist,
)
from ext.search.alphabeta.history cimport add_bonus
from ext.search.alphabeta.negamax cimport Prover
from ext.search.alphabeta.node cimport Node
from ext.search.alphabeta.picker cimport Picker, take_best
from ext.search.alphabeta.steps cimport bounded_score, is_playable
from ext.search.proof.trail cimport NOT_OVERTAKEN, SHARED_PLIES, finish_move, steer
from ext.search.scores cimport INFINITE, NO_SCORE, final_score, shift_mate


cdef enum:
    TABLE_MOVE_RANK = 1 << 14
    BONUS_PER_DOUBLING = 64  # history, for each doubling of the nodes that a cut-off took
    COSTLY_PLIES = 12  # this near the root a needless move wastes much, so threads split later
    FAILURES_TO_SPLIT = 2


cdef inline uint64_t packed(Move move, uint16_t lowest, uint16_t highest) noexcept nogil:
    return move | <uint64_t> lowest << 16 | <uint64_t> highest << 32


cdef inline int lowest_in(uint64_t data, int ply) noexcept nogil:
    return shift_mate(<int16_t> (payload_of(data) >> 16), ply)


cdef inline int highest_in(uint64_t data, int ply) noexcept nogil:
    return shift_mate(<int16_t> (payload_of(data) >> 32), ply)


cdef inline int beta_from_here(const Node* node) noexcept nogil:
    return shift_mate(node.beta, -node.frame.ply)


cdef inline int proved_score(Prover self, Node* node) except FAILED nogil:
    """The score if no move need be searched: by the rules, the game's bounds or the table."""
    cdef int ply = node.frame.ply, status, score
    if self.meter.tick():
        return 0
    node.key, node.best_move.kind, node.nodes_before = 0, 0, self.meter.nodes
    node.lowest, node.highest, node.entry.move = -WIN, WIN, NO_MOVE
    if ply:
        status = self.game.status(0)  # a repetition counts only when a referee would count it
        if status != ONGOING:
            self.guesses += status == DRAWN_BY_RULE and self.game.draw_depends_on_path()
            return final_score(status, ply)
        score = bounded_score(self, node)
        if score != NO_SCORE:
            return score

    node.key = self.game.proof_key(beta_from_here(node))
    cdef uint64_t data = self.table.find(node.key) if node.key else 0
    if data:
        node.lowest, node.highest = lowest_in(data, 0), highest_in(data, 0)
        if shift_mate(node.highest, ply) < node.beta:
            return shift_mate(node.highest, ply)
        if shift_mate(node.lowest, ply) >= node.beta and ply:  # the root must find its move
            return shift_mate(node.lowest, ply)
        if node.key == self.game.hash():  # otherwise the move may be a mirror image's
            node.entry.move = <Move> payload_of(data)
            assert is_playable(self.game, node.entry.move), "the table's move is not legal"
    return NO_SCORE


cdef inline int list_candidates(Prover self, Node* node, Picker* picker) except -1 nogil:
    """Rank the moves that neither the game nor the table can settle without a search."""
    cdef int i, beta = beta_from_here(node)
    cdef Shortlist found
    cdef Candidate* candidates = node.frame.candidates
    picker.next = picker.end = candidates
    node.guesses_before_best = self.guesses
    found.bound, found.moves, found.keys = -INFINITE, &self.scratch[0], &self.keys[0]
    self.game.shortlist(beta, &found)
    if found.bound != -INFINITE:
        node.best = shift_mate(found.bound, node.frame.ply)
    if node.best >= node.beta:
        return settle(node, node.best, found.moves[0])

    for i in range(found.count):
        candidates[i] = Candidate(0, found.moves[i], 0, 0, 0, 0)
        if found.keys[i]:
            self.table.fetch_ahead(found.keys[i])
    if found.count > 1:  # while the table's entries are on their way
        self.game.rank_for_proof(beta, candidates, found.count)
        for i in range(found.count):
            candidates[i].rank += self.history.main[candidates[i].kind]
            candidates[i].rank += TABLE_MOVE_RANK * (candidates[i].move == node.entry.move)
    picker.end += keep_unsettled(self, node, candidates, found.count)
    return 0


cdef inline int keep_unsettled(
    Prover self, Node* node, Candidate* candidates, int count
) noexcept nogil:
    """Enhanced transposition cut-offs (ETC): look up each move's position before searching any.

    Drop the moves that the table refutes, or all of them if it knows a good one. Count the rest.
    """
    cdef int i, kept = 0, ply = node.frame.ply + 1
    cdef uint64_t data
    for i in range(count):
        data = self.table.find(self.keys[i]) if self.keys[i] else 0
        if data and -highest_in(data, ply) >= node.beta:
            return settle(node, -highest_in(data, ply), candidates[i].move)
        if data and -lowest_in(data, ply) < node.beta:
            node.best = max(node.best, -lowest_in(data, ply))
        else:
            candidates[kept] = candidates[i]
            kept += 1
    return kept


cdef inline int settle(Node* node, int score, Move move) noexcept nogil:
    node.best, node.best_move.move, node.frame.pv[0] = score, move, move
    return 0


cdef inline bint pick_proof_move(
    Prover self, Node* node, Picker* picker, Candidate* out
) noexcept nogil:
    cdef int ply = node.frame.ply
    cdef bint together, shared = is_shared(self, node)
    if picker.next == picker.end:
        return False
    if shared:
        if self.trail.called_off or self.trail.overtaken_at < ply:
            self.meter.halt(STOP)
            return False
        together = node.failures < (FAILURES_TO_SPLIT if ply < COSTLY_PLIES else 1)
        steer(&self.trail, ply, together, picker.next, picker.end - picker.next)
    out[0] = take_best(picker)[0]
    if shared:
        self.trail.moves[ply] = out.move
    return True


cdef inline bint is_shared(Prover self, const Node* node) noexcept nogil:
    return self.trail.next != NULL and node.frame.ply < SHARED_PLIES


cdef inline bint was_overtaken(Prover self, const Node* node) noexcept nogil:
    """After a move's search. True if it was broken off, as the table now has the answer."""
    if not is_shared(self, node):
        return False
    if not self.meter.stopped_by:
        finish_move(&self.trail, node.frame.ply)
    elif node.frame.ply <= self.trail.overtaken_at < NOT_OVERTAKEN:
        self.trail.overtaken_at = NOT_OVERTAKEN
        self.meter.halt(NO_LIMIT)  # a real limit is noticed again at the next node
        return True
    else:
        self.trail.moves[node.frame.ply] = NO_MOVE
    return False


cdef inline void finish_proof_node(Prover self, Node* node, bint certain) noexcept nogil:
    """A score that is not `certain` rests on a draw that depends on the path, so is not kept."""
    cdef int i, work = 1 + highest_bit(1 + self.meter.nodes - node.nodes_before)
    cdef int score = shift_mate(node.best, -node.frame.ply)
    cdef Move move = node.entry.move
    if node.best >= node.beta:
        node.lowest, move = max(node.lowest, score), node.best_move.move
        if node.failures:
            add_bonus(&self.history.main[node.best_move.kind], BONUS_PER_DOUBLING * work)
        for i in range(node.failures):
            add_bonus(&self.history.main[node.failed[i].kind], -BONUS_PER_DOUBLING * work)
    else:
        node.highest = min(node.highest, score)
    if node.key and certain:
        self.table.store(node.key, work, packed(move, node.lowest, node.highest))
