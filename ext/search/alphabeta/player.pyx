"""Chooses a move: iterative deepening, aspiration windows, multi-PV and time management."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from libc.math cimport INFINITY, ldexp
from libc.stdint cimport INT64_MAX, int64_t
from libc.string cimport memcpy

from ext.backbone.budget cimport Budget
from ext.backbone.deepening cimport DEEPEN, FINISHED
from ext.backbone.meter cimport NO_LIMIT
from ext.backbone.table cimport Table
from ext.games.base cimport CHANCE, DRAWN_BY_RULE, NO_MOVE, ONGOING, WIN
from ext.search.alphabeta.scale cimport make_room_for, payoff_from
from ext.search.alphabeta.settings cimport Settings
from ext.search.evaluator cimport Evaluator
from ext.search.scores cimport INFINITE, final_score, is_decided, undecided

from ext.search.result import Line, Result, payoff_line

cdef enum:
    SELECTIVE_MATE_DEPTH = 12  # a selective search may find a shorter win this much later


@cython.final
cdef class Player(Deepening):
    """One thread's search for a move. It keeps its histories from one search to the next."""

    def __cinit__(self):
        self.walker = AlphaBeta()

    def __dealloc__(self):
        PyMem_Free(self.lines)

    def configure(self, Settings settings):
        self.walker.settings = settings

    def clear(self):
        self.walker.history.clear()

    def prepare(
        self, Game game not None, Evaluator evaluator not None, Table table not None,
        Budget budget not None, int lines, list only, int mate, list team not None, observer,
    ):
        """Start the clock and take a copy of `game`. Only the main thread is given a `team`."""
        cdef AlphaBeta walker = self.walker
        cdef int i
        self.meter.start(budget)
        self.meter.node_limit = max(1, budget.max_nodes // (1 + len(team)))
        self.position, self.team, self.wanted_mate = game, team, 2 * mate
        walker.prepare(game.copy(), evaluator, table, self.meter)
        walker.observer = observer
        self.needs_gil = game.needs_gil or evaluator.needs_gil

        self.choices = walker.game.generate(walker.root_moves)
        self.is_restricted = only is not None
        if only:
            codes = list(dict.fromkeys([game.legal_code(move) for move in only]))
            self.choices = len(codes)
            for i in range(self.choices):
                walker.root_moves[i] = codes[i]
        self.line_count = 1 if game.player == CHANCE else max(1, min(lines, self.choices))
        grown = <Variation*> PyMem_Realloc(self.lines, self.line_count * sizeof(Variation))
        if grown == NULL:
            raise MemoryError
        self.lines, self.lines_found, self.stable_for = grown, 0, 0

    def think(self, progress):
        return self.deepen(progress)

    cdef int iterate(self, int depth) except -1 nogil:
        cdef int64_t guesses = self.walker.guesses, nodes = self.meter.nodes, effort = 0
        cdef Move previous = self.lines[0].moves[0] if self.lines_found else NO_MOVE
        cdef int line
        if self.choices == 0:
            self.proved = True
            return FINISHED
        if not self.walker.settings.deepening and has_only_depth(self.meter.budget):
            depth = min(self.meter.budget.max_depth, MAX_PLY)
            self.depth = depth - 1

        for line in range(self.line_count):
            search_line(self, line, depth)
            if self.meter.stopped_by:
                return DEEPEN
            effort = effort or self.walker.root_effort
        self.stable_for = self.stable_for + 1 if self.lines[0].moves[0] == previous else 0
        plan_time(self, depth, <double> effort / (self.meter.nodes - nodes))
        self.proved = self.walker.guesses == guesses or is_decided(self.lines[0].score)
        if self.position.players > 2 and self.lines[0].score < self.walker.scale.highest:
            self.proved = False  # the others need not really play as one
        if self.walker.guesses == guesses or depth >= MAX_PLY - 1 or mate_is_shortest(self, depth):
            return FINISHED
        return DEEPEN

    cdef int64_t nodes(self) noexcept nogil:
        cdef int64_t total = self.meter.nodes
        with gil:
            for other in self.team:
                total += (<Player> other).meter.nodes
        return total

    cdef object answer(self):
        cdef int i
        if not self.walker.is_classic:
            lines = payoff_lines(self)
        elif self.lines_found:
            lines = [describe(self.position, self.lines + i) for i in range(self.lines_found)]
        elif self.choices:  # stopped before any move was searched
            lines = [Line(self.position.evaluate(), None, [first_choice(self)])]
        else:
            lines = [finished_line(self.position)]
        return Result(lines, self.statistics(), self.walker.reach)


cdef inline bint has_only_depth(Budget budget) noexcept nogil:
    return budget.deadline == INFINITY and budget.max_nodes == INT64_MAX and (
        budget.depth is not None
    )


cdef int search_line(Player self, int line, int depth) except -1 nogil:
    """Find the best move that no earlier line has.

    The aspiration window lies around the last depth's score, and widens until the score is inside.
    Each fail high takes a ply off the depth, since the move is already known to be good.
    """
    cdef const Settings* s = &self.walker.settings
    cdef int alpha = -INFINITE, beta = INFINITE, width = s.aspiration_width, score
    cdef int reduction = 0
    cdef bint known = line < self.lines_found
    self.walker.root_count = self.choices - line
    self.walker.root_is_partial = line > 0 or self.is_restricted
    if s.aspiration and s.cutoffs and known and depth >= s.aspiration_depth:
        score = self.lines[line].score
        if not is_decided(score):
            alpha, beta = undecided(score - width), undecided(score + width)
    while True:
        self.walker.root_hint = self.lines[line].moves[0] if line < self.lines_found else NO_MOVE
        self.walker.root.pv_length = 0
        score = self.walker.search_root(max(1, depth - reduction), alpha, beta)
        if self.walker.scale.misfit:
            coarsen_scale(self)
            alpha, beta = -INFINITE, INFINITE
            continue
        if self.position.player == CHANCE and not self.meter.stopped_by and alpha < score < beta:
            self.lines[0].moves[0] = NO_MOVE  # there is an average, and nothing to choose
            keep_line(self, 0, score)
        # A move that has raised alpha is kept, even if the search was then stopped.
        if self.walker.root.pv_length and (self.line_count == 1 or not self.meter.stopped_by):
            keep_line(self, line, min(self.walker.root_score, beta))
        if self.meter.stopped_by:
            return 0
        if alpha < score < beta:
            break
        width += 1 + width * s.aspiration_growth // 100
        if score <= alpha:
            beta = beta if beta == INFINITE else max((alpha + beta) // 2, alpha + 2)
            alpha, reduction = -INFINITE if is_decided(score - width) else score - width, 0
        else:
            beta = INFINITE if is_decided(score + width) else score + width
            reduction += s.late_move_reductions and not is_decided(score) and reduction < 3
    exclude_from_root(self, self.lines[line].moves[0], self.choices - line - 1)
    while line and self.lines[line].score > self.lines[line - 1].score:
        self.lines[line], self.lines[line - 1] = self.lines[line - 1], self.lines[line]
        line -= 1
    return 0


cdef int coarsen_scale(Player self) except -1 nogil:
    """A payoff did not fit, and halted the search. A real limit is noticed again at once."""
    cdef int line, finer = self.walker.scale.exponent
    make_room_for(&self.walker.scale, self.walker.scale.misfit)
    for line in range(self.lines_found):
        self.lines[line].score = <int> ldexp(
            self.lines[line].score, self.walker.scale.exponent - finer
        )
    self.meter.stopped_by = NO_LIMIT
    if self.walker.observer is not None:
        with gil:
            self.walker.observer.begin_again()
    return 0


cdef void keep_line(Player self, int line, int score) noexcept nogil:
    cdef Variation* kept = self.lines + line
    cdef int later
    for later in range(line + 1, self.lines_found):  # no move may head two lines
        if self.lines[later].moves[0] == self.walker.root.pv[0]:
            self.lines[later] = kept[0]
    kept.score, kept.length = score, self.walker.root.pv_length
    memcpy(kept.moves, self.walker.root.pv, kept.length * sizeof(Move))
    self.lines_found = max(self.lines_found, line + 1)


cdef void exclude_from_root(Player self, Move move, int place) noexcept nogil:
    """Put a root move at the end of those that are left, where the next line will not see it."""
    cdef Move* moves = self.walker.root_moves
    cdef int i
    for i in range(place):
        if moves[i] == move:
            moves[i], moves[place] = moves[place], move


cdef void plan_time(Player self, int depth, double effort) noexcept nogil:
    """Think longer if the best move is new, took a small share of the nodes, or is worsening."""
    cdef const Settings* s = &self.walker.settings
    cdef int score = self.lines[0].score
    cdef double fall = 0 if depth == 1 else max(-20, min(self.average_score - score, 60)) / 100.0
    self.average_score = score if depth == 1 else (self.average_score + score) // 2
    self.patience = s.time_base / 100.0
    if self.choices == 1:
        self.patience /= 50
    elif s.stability:
        self.patience *= (
            (1 + s.time_unstable / 100.0 / (1 + self.stable_for))
            * (1 + s.time_effort / 100.0 * (1 - effort))
            * (1 + s.time_falling / 100.0 * fall)
        )


cdef bint mate_is_shortest(Player self, int depth) noexcept nogil:
    """Whether every line is a win or a loss that no deeper search would shorten."""
    cdef int line, plies
    if 0 < WIN - self.lines[0].score <= self.wanted_mate:
        return True
    for line in range(self.line_count):
        plies = WIN - abs(self.lines[line].score)
        if self.walker.uses_estimates or self.walker.settings.late_move_reductions:
            plies = 3 * plies + SELECTIVE_MATE_DEPTH
        if depth < plies:
            return False
    return not self.wanted_mate or self.lines[0].score < 0


cdef object first_choice(Player self):
    return self.position.decode(self.walker.root_moves[0])


cdef list payoff_lines(Player self):
    cdef int i
    if self.lines_found:
        return [
            payoff_line(
                payoff_from(&self.walker.scale, self.lines[i].score),
                moves_of(self.position, self.lines + i),
            )
            for i in range(self.lines_found)
        ]
    pv = [first_choice(self)] if self.choices and self.position.player != CHANCE else []
    return [payoff_line(self.position.estimated_payoffs()[self.walker.scale.seat], pv)]


cdef object finished_line(Game game):
    cdef int status = game.status(0)
    if status == ONGOING or status == DRAWN_BY_RULE:
        status = game.status_without_moves()
    cdef int score = final_score(status, 0)
    return Line(score, 0 if score else None, [])


cdef list moves_of(Game game, const Variation* line):
    cdef int i
    return [game.decode(line.moves[i]) for i in range(line.length)]


cdef object describe(Game game, const Variation* line):
    pv = moves_of(game, line)
    if not is_decided(line.score):
        return Line(line.score, None, pv)
    cdef int moves = own_moves(game.copy(), line)
    return Line(line.score, moves if line.score > 0 else -moves, pv)


cdef int own_moves(Game game, const Variation* line) except -1:
    """How many of the plies to the end are the root player's, who may get extra turns."""
    cdef int i, player = game.player, count = 0, plies = WIN - abs(line.score)
    if line.length != plies:
        return (plies + 1) // 2
    for i in range(plies):
        count += game.player == player
        game.play_code(line.moves[i])
    return count
