# The rules of connect-four, and what a search can know about it. A move's code is its column.

from cpython.number cimport PyIndex_Check, PyNumber_Index
from libc.string cimport memcpy, memset

from ext.backbone.bits cimport scramble
from ext.games.base cimport DRAWN, FAILED, LOST, ONGOING, WIN, Candidate, Features, Game, Move

from ext.games.encoding import Encoding

include "shape.pxi"
include "evaluation.pxi"

cdef dict COLUMN_CODES = {str(column + 1): column for column in range(LONGEST_SIDE)}
cdef int THREAT_RANK = 1 << 16  # one more threat outranks any history


cdef struct Position:
    Cells mine, filled  # "mine" is of the player to move
    Cells my_threats, their_threats  # the empty cells that would complete a line
    bint lost


cdef inline uint64_t key_of(const Shape* shape, Cells mine, Cells filled) noexcept nogil:
    """The mover's stones, and a mark on top of each column, tell the whole position."""
    cdef Cells key = either(mine, plus(filled, shape.bottom))
    cdef uint64_t mixed = 0
    cdef int i
    for i in range(WORDS):
        mixed = scramble(mixed ^ key.words[i])
    return mixed


cdef class Board(Game):
    cdef Shape shape
    cdef Weights terms
    cdef Position[64 * WORDS] positions  # after each number of stones, so `unmake` only steps back
    cdef Position* now
    cdef int empty_cells

    def __cinit__(self, *args, **kwargs):
        self.now = self.positions

    def set_up(self, int width, int height, int run, dict weights):
        if not (
            0 < width <= LONGEST_SIDE and 0 < height <= LONGEST_SIDE and 1 < run <= LONGEST_SIDE
            and width * (height + 1) <= 64 * WORDS
            and (not USUAL or (width, height, run) == (7, 6, 4))
        ):
            raise ValueError(f"this class cannot hold {run} in a row on {width}×{height}")
        lay_out(&self.shape, width, height, run)
        self.terms = weights
        self.now, self.player, self.played = self.positions, 0, []
        self.empty_cells = width * height
        self.max_moves, self.move_kinds, self.has_key = width, 2 * 64 * WORDS, True

    # The rules

    cdef int generate(self, Move* moves) except -1 nogil:
        cdef Cells cells = playable(&self.shape, self.now.filled)
        cdef int column, count = 0
        if self.now.lost:
            return 0
        for column in range(width_of(&self.shape)):
            moves[count] = column
            count += meet(cells, self.shape.columns[column])
        return count

    cdef bint is_legal(self, Move move) except -1 nogil:
        return move < self.shape.width and not self.now.lost and some(self.landing(move))

    cdef inline Cells landing(self, Move column) noexcept nogil:
        return both(plus(self.now.filled, self.shape.bottom), self.shape.columns[column])

    cdef inline Cells threats_after(self, Cells cell) noexcept nogil:
        cdef Cells completed = completing(&self.shape, either(self.now.mine, cell))
        return without(completed, either(self.now.filled, cell))

    cdef int make(self, Move move) except -1 nogil:
        cdef Position* before = self.now
        cdef Position* after = before + 1
        cdef Cells cell = self.landing(move)
        after.lost = meet(cell, before.my_threats)
        after.their_threats = self.threats_after(cell)
        after.my_threats = without(before.their_threats, cell)
        after.mine = without(before.filled, before.mine)
        after.filled = either(before.filled, cell)
        self.now = after
        self.empty_cells -= 1
        self.player ^= 1
        return 0

    cdef int unmake(self, Move move) except -1 nogil:
        self.now -= 1
        self.empty_cells += 1
        self.player ^= 1
        return 0

    cdef int status(self, int searched) except -1 nogil:
        return LOST if self.now.lost else ONGOING if self.empty_cells else DRAWN

    cdef uint64_t hash(self) except? 1 nogil:
        return key_of(&self.shape, self.now.mine, self.now.filled)

    cdef int estimate(self) except FAILED nogil:
        cdef Position* now = self.now
        cdef Cells empty = without(self.shape.board, now.filled)
        cdef Cells theirs = without(now.filled, now.mine)
        cdef int score = (
            self.terms.tempo
            + worth(&self.shape, &self.terms, self.player, now.mine, empty, now.my_threats)
            - worth(&self.shape, &self.terms, 1 - self.player, theirs, empty, now.their_threats)
        )
        return max(-LARGEST_ESTIMATE, min(score, LARGEST_ESTIMATE))

    # What a search can know

    cdef inline Cells safe_cells(self) noexcept nogil:
        """Where the mover can play without losing at once."""
        cdef Cells cells = playable(&self.shape, self.now.filled)
        cdef Cells urgent = both(cells, self.now.their_threats)
        if some(urgent):
            cells = urgent if size(urgent) == 1 else from_word(0)
        return without(cells, back(self.now.their_threats, 1))

    cdef inline int list_columns(self, Cells cells, Move* moves) noexcept nogil:
        cdef int i, count = 0
        for i in range(width_of(&self.shape)):
            moves[count] = self.shape.order[i]
            count += meet(cells, self.shape.columns[self.shape.order[i]])
        return count

    cdef int generate_quiet(self, Move* moves) except -1 nogil:
        """A move that wins, or else those that do not lose at once, or else any one."""
        cdef Cells cells = playable(&self.shape, self.now.filled)
        cdef Cells wins = both(cells, self.now.my_threats), safe = self.safe_cells()
        cdef Cells urgent = both(cells, self.now.their_threats)
        if self.now.lost:
            return 0
        if some(safe) and not some(wins):
            return self.list_columns(safe, moves)
        cells = wins if some(wins) else urgent if some(urgent) else cells  # block, even in vain
        return min(1, self.list_columns(cells, moves))

    cdef int classify(self, Candidate* candidates, int count) except -1 nogil:
        cdef int i, column, row, height = height_of(&self.shape)
        for i in range(count):
            column = candidates[i].move
            row = size(both(self.now.filled, self.shape.columns[column]))
            candidates[i].victim = 0
            candidates[i].kind = 2 * (column * height + row) + self.player
            candidates[i].rank = (
                THREAT_RANK * size(self.threats_after(self.landing(column)))
                - 1024 * abs(2 * column + 1 - width_of(&self.shape))
            )
        return 0

    cdef bint is_threatened(self) noexcept nogil:
        return meet(playable(&self.shape, self.now.filled), self.now.their_threats)

    cdef void narrow(self, int* lowest, int* highest) noexcept nogil:
        cdef int low, high
        if meet(playable(&self.shape, self.now.filled), self.now.my_threats):
            low = high = WIN - 1
        elif not some(self.safe_cells()):
            low = high = 2 - WIN
        else:
            low = 4 - WIN if self.empty_cells >= 4 else 0
            high = WIN - 3 if self.empty_cells >= 3 else 0
        lowest[0], highest[0] = max(lowest[0], low), min(highest[0], high)

    cdef uint64_t hash_after(self, Move move) noexcept nogil:
        cdef Cells theirs = without(self.now.filled, self.now.mine)
        return key_of(&self.shape, theirs, either(self.now.filled, self.landing(move)))

    # For learning

    cdef void fill_features(self, Features* features) noexcept nogil:
        """Each word of the board gives four planes: both players' stones, then their threats."""
        cdef int i, me = self.player, other = 1 - self.player
        for i in range(WORDS):
            features.planes[4 * i + me] = self.now.mine.words[i]
            features.planes[4 * i + other] = without(self.now.filled, self.now.mine).words[i]
            features.planes[4 * i + 2 + me] = self.now.my_threats.words[i]
            features.planes[4 * i + 2 + other] = self.now.their_threats.words[i]
        for i in range(2):
            features.flips[i] = 64 * i
            features.buckets[i] = i  # odd and even rows do not serve the two players alike
        features.phase = 0

    @property
    def encoding(self):
        name = f"connect-four:width={self.width},height={self.height},run={self.run}"
        return Encoding(name, 4 * WORDS, 2, 1, self.height + 1)

    # For Python

    cpdef int encode(self, object move) except -2:
        if isinstance(move, str):
            code = COLUMN_CODES.get(move, -1)
        elif PyIndex_Check(move) and not isinstance(move, bool):
            code = PyNumber_Index(move) - 1
        else:
            return -1
        return code if 0 <= code < self.shape.width else -1

    cpdef object decode(self, int code):
        return code + 1

    cpdef Game copy(self):
        cdef Board twin = Board.__new__(type(self))
        cdef size_t stones = self.now - self.positions
        memcpy(twin.positions, self.positions, (stones + 1) * sizeof(Position))
        twin.now = twin.positions + stones
        twin.shape, twin.terms, twin.empty_cells = self.shape, self.terms, self.empty_cells
        twin.player, twin.played, twin.has_key = self.player, self.played.copy(), self.has_key
        twin.max_moves, twin.move_kinds = self.max_moves, self.move_kinds
        return twin

    def owner(self, int column, int row):
        if not (0 <= column < self.shape.width and 0 <= row < self.shape.height):
            raise IndexError(f"there is no cell at column {column}, row {row}")
        cdef Cells cell = only(column * (self.shape.height + 1) + row)
        if not meet(cell, self.now.filled):
            return None
        return self.player if meet(cell, self.now.mine) else 1 - self.player

    @property
    def width(self):
        return self.shape.width

    @property
    def height(self):
        return self.shape.height

    @property
    def run(self):
        return self.shape.run

    @property
    def weights(self):
        return self.terms
