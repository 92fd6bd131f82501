"""Updates the histories. Each is a running average of how a move or a structure has fared."""

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memset

from ext.backbone.bits cimport prefetch
from ext.games.base cimport PASS
from ext.search.alphabeta.node cimport STRUCTURES
from ext.search.scores cimport NO_SCORE

from ext.backbone.memory import mapped


cdef enum:
    CORRECTION_UNIT = 32768  # `correction_weight` is counted in parts of this
    USUAL_LOSS = 30  # an estimate favours the player to move, so most moves seem to lose a little


@cython.final
cdef class History:
    cdef int prepare(self, const Settings* settings, int kinds, int players) except -1:
        """Make room for the tables that are switched on, keeping what is known if it still fits."""
        cdef size_t pairs = (kinds + 1) * (kinds + 1)
        cdef size_t continuations = pairs if settings.continuation_history else kinds
        cdef size_t corrections = STRUCTURES * CORRECTION_SIZE * 2
        cdef size_t size = players * CONTEXTS * MAIN_SIZE + kinds * VICTIMS + continuations
        if settings.correction_history:
            size += corrections + pairs
        self.settings = settings
        if size == self.size and kinds == self.kinds and players == self.players:
            return 0
        self.memory = mapped(size * sizeof(int16_t))
        self.main = <int16_t*> &self.memory[0]
        self.size, self.kinds, self.players = size, kinds, players
        self.captures = self.main + players * CONTEXTS * MAIN_SIZE
        self.continuations = self.captures + kinds * VICTIMS
        if settings.correction_history:
            self.corrections = self.continuations + continuations
            self.move_corrections = self.corrections + corrections
        return 0

    cdef void clear(self) noexcept nogil:
        if self.main != NULL:
            memset(self.main, 0, self.size * sizeof(int16_t))

    cdef void learn_from_cutoff(self, Node* node) noexcept nogil:
        """A bonus for the move that cut off, and a malus for those that were tried before it."""
        cdef const Settings* s = self.settings
        cdef int i, malus = min(s.malus_per_depth * node.depth, s.malus_limit)
        cdef bint is_surprise = (
            not node.threatened and node.best > node.frame.estimate + s.surprise_margin
        )
        self.reward(node.frame, &node.best_move, self.bonus(node.depth + is_surprise))
        if not node.best_move.victim:
            node.frame.killer = node.best_move.move
        for i in range(node.failures):
            if node.failed[i].victim or not node.best_move.victim:
                self.reward(node.frame, &node.failed[i], -malus)

    cdef void learn_from_fail_low(self, Node* node) noexcept nogil:
        """A bonus for the opponent's last move: we expected to refute it, and could not."""
        cdef Frame* earlier = node.frame - 1
        if earlier.played.move < PASS and not earlier.played.victim:
            self.reward(
                earlier, &earlier.played,
                self.bonus(node.depth) * self.settings.fail_low_bonus // 100,
            )

    cdef void reward(self, Frame* frame, Candidate* move, int bonus) noexcept nogil:
        if move.victim:
            if self.settings.capture_history:
                add_bonus(&self.captures[move.kind * VICTIMS + move.victim], bonus)
            return
        add_bonus(self.main_of(frame.player, move), bonus)
        self.reward_continuations(frame, move, bonus)

    cdef void reward_continuations(self, Frame* frame, Candidate* move, int bonus) noexcept nogil:
        if self.settings.continuation_history:
            reward_continuation(frame - 1, move, bonus)
            reward_continuation(frame - 2, move, bonus)
            reward_continuation(frame - 4, move, bonus // 2)

    cdef void learn_from_estimate(self, Node* node) noexcept nogil:
        """A bonus or a malus for the last move, by how it changed the estimate."""
        cdef Frame* earlier = node.frame - 1
        cdef int bonus = self.settings.estimate_bonus * (node.last_move_gain + USUAL_LOSS)
        if node.last_move_gain != NO_SCORE and not earlier.played.victim:
            bonus = max(-HISTORY_LIMIT // 5, min(bonus, HISTORY_LIMIT // 5))
            add_bonus(self.main_of(earlier.player, &earlier.played), bonus)

    cdef void find_corrections(self, Game game, Node* node) noexcept nogil:
        """Have the node's cells fetched from memory while its estimate is being made."""
        cdef uint64_t[STRUCTURES] keys
        cdef Frame* frame = node.frame
        cdef int i, count = game.structures(keys)
        for i in range(count):
            node.correction_cells[i] = &self.corrections[
                (i * CORRECTION_SIZE + keys[i] % CORRECTION_SIZE) * 2 + game.player
            ]
        if (frame - 1).played.move < PASS:
            node.correction_cells[count] = &self.move_corrections[
                (frame - 2).played.kind * self.kinds + (frame - 1).played.kind
            ]
            count += 1
        node.correction_count = count
        for i in range(count):
            prefetch(node.correction_cells[i])

    cdef int correction(self, const Node* node) noexcept nogil:
        """How far searches have differed from the estimate in positions like this one."""
        cdef int i, total = 0
        for i in range(node.correction_count):
            total += node.correction_cells[i][0]
        return total * self.settings.correction_weight // CORRECTION_UNIT

    cdef void learn_correction(self, Node* node) noexcept nogil:
        cdef int i, error = (node.best - node.frame.estimate) * node.depth
        error = error * self.settings.correction_rate // 100
        error = max(-HISTORY_LIMIT // 4, min(error, HISTORY_LIMIT // 4))
        for i in range(node.correction_count):
            add_bonus(node.correction_cells[i], error)


cdef inline void reward_continuation(Frame* earlier, Candidate* move, int bonus) noexcept nogil:
    if earlier.played.move < PASS:
        add_bonus(&earlier.replies[move.kind], bonus)
