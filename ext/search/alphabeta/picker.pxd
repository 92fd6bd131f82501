# Move ordering by staged generation, since a cut-off often comes before most moves are listed:
# the table's move, good forcing moves, quiet moves by killer and history, then bad forcing moves.

from libc.stdint cimport int64_t

from ext.games.base cimport NO_MOVE, Candidate, Game, Move
from ext.search.alphabeta.history cimport History
from ext.search.alphabeta.node cimport Frame


cdef enum Stage:
    TABLE_MOVE
    LIST_FORCING
    GOOD_FORCING
    LIST_QUIET
    QUIET
    BAD_FORCING  # those that lose material in the exchange
    LIST_ALL  # for the root and the plain searches, which must see every legal move
    ALL

cdef enum:
    FORCING_FIRST = 1 << 24


cdef struct Picker:
    Stage stage
    bint staged
    bint skip_quiet  # quiet moves that are listed already and threaten still come
    bint seeks_threats  # list the quiet moves despite `skip_quiet`, to find those that threaten
    Candidate table_move
    Frame* frame
    Move* scratch
    Candidate* next
    Candidate* end
    Candidate* bad_end  # bad forcing moves are set aside at the start of the frame's room


cdef inline void start_picking(
    Picker* picker, Frame* frame, Move* scratch, Move table_move, bint staged
) noexcept nogil:
    picker.stage, picker.staged = TABLE_MOVE, staged
    picker.skip_quiet = picker.seeks_threats = False
    picker.frame, picker.scratch = frame, scratch
    picker.table_move = Candidate(0, table_move, 0, 0, False, 0)
    picker.bad_end = frame.candidates


cdef inline int rank_moves(Picker* picker, Game game, History history, int count) except -1 nogil:
    """Turn the moves in `scratch` into ranked candidates."""
    cdef Candidate* candidate = picker.bad_end
    cdef int i
    picker.next = candidate
    for i in range(count):
        candidate.move, candidate.threatens, candidate.context = picker.scratch[i], False, 0
        candidate += candidate.move != picker.table_move.move
    picker.end = candidate
    if picker.next == picker.end:
        return 0
    game.classify(picker.next, picker.end - picker.next)
    while candidate != picker.next:
        candidate -= 1
        if candidate.victim:
            candidate.rank += FORCING_FIRST + history.of_forcing(candidate)
        else:
            candidate.rank += history.of_quiet(picker.frame, game.player, candidate)
            if candidate.move == picker.frame.killer:
                candidate.rank += history.settings.killer_rank
    return 0


cdef inline Candidate* take_best(Picker* picker) noexcept nogil:
    """One step of a selection sort: most lists are left long before their end."""
    cdef Candidate* first = picker.next
    cdef int64_t i, best = <int64_t> first.rank * 65536 + 65535
    for i in range(1, picker.end - first):  # rank and index in one number, so nothing branches
        best = max(best, <int64_t> first[i].rank * 65536 + 65535 - i)
    i = 65535 - (best & 65535)
    first[0], first[i] = first[i], first[0]
    picker.next += 1
    return first


cdef inline bint pick(Picker* picker, Game game, History history, Candidate* out) except -1 nogil:
    """Write the next move to `out`. False when there are no more."""
    cdef int loss_allowed
    if picker.stage == TABLE_MOVE:
        picker.stage = LIST_FORCING if picker.staged else LIST_ALL
        if picker.table_move.move != NO_MOVE and game.is_legal(picker.table_move.move):
            game.classify(&picker.table_move, 1)
            if picker.table_move.victim or not picker.skip_quiet:
                out[0] = picker.table_move
                return True

    if picker.stage == LIST_FORCING:
        rank_moves(picker, game, history, game.generate_forcing(picker.scratch))
        picker.stage = GOOD_FORCING
    if picker.stage == GOOD_FORCING:
        while picker.next != picker.end:
            out[0] = take_best(picker)[0]
            loss_allowed = (out.rank - FORCING_FIRST) // history.settings.good_capture_divisor
            if game.gains_at_least(out.move, -max(0, loss_allowed)):
                return True
            picker.bad_end[0] = out[0]
            picker.bad_end += 1
        picker.stage = LIST_QUIET

    if picker.stage == LIST_QUIET:
        if not picker.skip_quiet or picker.seeks_threats:
            rank_moves(picker, game, history, game.generate_quiet(picker.scratch))
        picker.stage = QUIET
    if picker.stage == QUIET:
        if picker.next != picker.end and not picker.skip_quiet:
            out[0] = take_best(picker)[0]
            return True
        while picker.next != picker.end:
            out[0] = picker.next[0]
            picker.next += 1
            if out.threatens:
                return True
        picker.next, picker.end, picker.stage = picker.frame.candidates, picker.bad_end, BAD_FORCING

    if picker.stage == LIST_ALL:
        rank_moves(picker, game, history, game.generate(picker.scratch))
        picker.stage = ALL
    if picker.next == picker.end:
        return False
    if picker.stage == ALL and history.settings.ordering:
        out[0] = take_best(picker)[0]
    else:
        out[0] = picker.next[0]
        picker.next += 1
    return True
