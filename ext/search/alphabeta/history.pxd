# The history heuristic: which moves tend to be good, and how estimates tend to err.

cimport cython
from libc.stdint cimport int16_t

from ext.games.base cimport Candidate, Game
from ext.search.alphabeta.node cimport Frame, Node
from ext.search.alphabeta.settings cimport Settings


cdef enum:
    HISTORY_LIMIT = 8192
    MAIN_SIZE = 4096
    VICTIMS = 8
    CONTEXTS = 4
    CORRECTION_SIZE = 16384


cdef inline void add_bonus(int16_t* value, int bonus) noexcept nogil:
    """History gravity: move toward a limit, by less the nearer it is, so old results fade."""
    value[0] += bonus - value[0] * abs(bonus) // HISTORY_LIMIT


@cython.final
cdef class History:
    cdef const Settings* settings
    cdef int kinds, players
    cdef size_t size
    cdef unsigned char[::1] memory  # which all the tables share
    cdef int16_t* main  # butterfly history, by player, move and context
    cdef int16_t* captures  # capture history, by kind and victim
    cdef int16_t* continuations  # continuation history, by an earlier move's kind and this one's
    cdef int16_t* corrections  # correction history, by structure, its key, and player
    cdef int16_t* move_corrections  # by the kinds of the last two moves

    cdef int prepare(self, const Settings* settings, int kinds, int players) except -1
    cdef void clear(self) noexcept nogil
    cdef void learn_from_cutoff(self, Node* node) noexcept nogil
    cdef void learn_from_fail_low(self, Node* node) noexcept nogil
    cdef void learn_from_estimate(self, Node* node) noexcept nogil
    cdef void reward_continuations(self, Frame* frame, Candidate* move, int bonus) noexcept nogil
    cdef void reward(self, Frame* frame, Candidate* move, int bonus) noexcept nogil
    cdef void find_corrections(self, Game game, Node* node) noexcept nogil
    cdef int correction(self, const Node* node) noexcept nogil
    cdef void learn_correction(self, Node* node) noexcept nogil

    cdef inline int16_t* replies_to(self, int kind) noexcept nogil:
        """A row of continuation history. One more row, number `kinds`, follows a null move."""
        return self.continuations + (kind * self.kinds if self.settings.continuation_history else 0)

    cdef inline int16_t* main_of(self, int player, const Candidate* move) noexcept nogil:
        return self.main + (player * CONTEXTS + move.context) * MAIN_SIZE + move.move % MAIN_SIZE

    cdef inline int of_quiet(self, const Frame* frame, int player, Candidate* move) noexcept nogil:
        return (
            self.main_of(player, move)[0] * self.settings.main_history_weight // 64
            + (frame - 1).replies[move.kind] + (frame - 2).replies[move.kind]
            + (frame - 4).replies[move.kind] // 2
        )

    cdef inline int of_forcing(self, Candidate* move) noexcept nogil:
        return self.captures[move.kind * VICTIMS + move.victim]

    cdef inline int bonus(self, int depth) noexcept nogil:
        cdef const Settings* s = self.settings
        return max(0, min(s.bonus_per_depth * depth - s.bonus_offset, s.bonus_limit))
