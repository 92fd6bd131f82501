# The state of the alpha-beta along the line that it is searching.

from libc.stdint cimport int16_t, int64_t, uint64_t

from ext.games.base cimport MAX_PLY, Candidate, Move
from ext.search.alphabeta.entry cimport Entry


cdef enum:
    LOOK_BACK = 4  # how many frames before its own a node reads
    REMEMBERED_MOVES = 32  # of those that fail, to give them a malus in the histories
    STRUCTURES = 4  # the most keys that a game gives for correction history


cdef struct Frame:
    # One for each ply. Neighbouring nodes read it.
    int ply, player
    int estimate  # NO_SCORE if the player is threatened, or no step needs it
    Candidate played  # the move being searched, or PASS
    int16_t* replies  # the history of moves that follow `played`
    int moves_tried
    int reduction  # the plies that LMR has taken off the search of `played`
    int cutoffs  # how often nodes at this ply have cut off lately
    Move killer  # the last quiet move to cut off at this ply
    Candidate* candidates  # room for this ply's moves
    int pv_length
    Move[MAX_PLY] pv


cdef struct Node:
    # One for each call. A ply has two while a move is tested for being singular.
    Frame* frame
    int depth, alpha, beta, player
    bint is_pv  # the window is wider than a null one, so the exact score is wanted
    bint expects_cut  # a cut node, if moves are well ordered
    bint threatened  # in check
    bint improving  # the estimate is above that of the player's last turn
    bint table_move_forces
    Move excluded  # left out, to see whether it is singular

    uint64_t key
    Entry entry
    int raw_estimate  # as the game gave it
    int refined_estimate  # the estimate, or the table's score where that says more
    int correction  # what correction history added to the estimate
    int last_move_gain  # how far that move raised its player's estimate, or NO_SCORE
    int correction_count
    (int16_t*)[STRUCTURES + 1] correction_cells

    int best
    Candidate best_move  # NO_MOVE until a move raises alpha
    int64_t guesses_before_best  # the search's count before the latest move
    int64_t nodes_before  # the meter's count when a proof opened this node
    int lowest, highest  # what the table had proved by then
    int failures  # the moves that did not raise alpha
    Candidate[REMEMBERED_MOVES] failed
