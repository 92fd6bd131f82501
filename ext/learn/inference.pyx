"""NNUE inference by incremental update: each estimate reuses the accumulators of the last.

`Accumulators` lists the features that have changed, and loops.pxi adds and subtracts their weights.
"""

cimport cython
from libc.math cimport tanh
from libc.stdint cimport int16_t, int64_t, uint64_t
from libc.string cimport memcmp, memcpy, memset

from ext.backbone.bits cimport lowest_bit
from ext.games.base cimport CHANCE, FAILED, MAX_PLANES, MAX_PLY, Features, Game
from ext.learn.inputs cimport InputReader
from ext.learn.kernel cimport (
    CACHE_LINE, ONE, OUTPUT_ONE, POINTS, POINTS_PER_LOGIT, Accumulator, Changes, Kernel, aligned,
)
from ext.search.evaluator cimport Evaluator
from ext.search.past_chance cimport estimate_past_chance

from ext.backbone.memory import mapped

cdef enum:
    LARGEST_ESTIMATE = 2400  # below the scores of the wins that a game knows
    WIDTH_STEP = 64
    MAX_WIDTH = 4096
    MAX_BUCKETS = 16
    MAX_PHASES = 16

INPUT_SCALE, OUTPUT_SCALE, SCORE_SCALE, LOSS_SCALE = ONE, OUTPUT_ONE, POINTS, POINTS_PER_LOGIT
LIMITS = dict(
    width_step=WIDTH_STEP, width=MAX_WIDTH, planes=MAX_PLANES, buckets=MAX_BUCKETS,
    phases=MAX_PHASES,
)


cdef class Weights(Evaluator):
    """The numbers of a network, which all threads share. architecture.py describes the layers."""

    cdef const int16_t* inputs
    cdef const int16_t* biases
    cdef const int16_t* outputs
    cdef const int16_t* offsets
    cdef const int16_t* classical_weights
    cdef readonly object architecture, encoding
    cdef readonly int width, buckets
    cdef unsigned char[::1] memory
    cdef Kernel kernel

    def __init__(self, architecture, const int16_t[::1] numbers, Kernel kernel):
        architecture.check()
        cdef dict starts = architecture.starts(numbers.shape[0])
        self.architecture, self.encoding, self.kernel = architecture, architecture.encoding, kernel
        self.width, self.buckets = architecture.width, architecture.buckets
        self.memory = mapped(numbers.nbytes)
        cdef int16_t* first = <int16_t*> memcpy(&self.memory[0], &numbers[0], numbers.nbytes)
        self.inputs = first + <Py_ssize_t> starts["inputs"]
        self.biases = first + <Py_ssize_t> starts["biases"]
        self.outputs = first + <Py_ssize_t> starts["outputs"]
        self.offsets = first + <Py_ssize_t> starts["offsets"]
        self.classical_weights = first + <Py_ssize_t> starts["classical_weights"]

    cpdef Evaluator attach(self, Game game):
        return Accumulators(self, self.reader_for(game), game.rules)

    def reader_for(self, game):
        """A new InputReader. It raises ValueError if the network is for another game."""
        raise NotImplementedError

    def to_bytes(self):
        return (<char*> &self.memory[0])[:sizeof(int16_t) * self.architecture.size]


@cython.final
cdef class Accumulators(Evaluator):
    """One thread's sums. A search moves a little at a time, so few features differ from the last.

    Comparing positions, and not following moves, needs nothing from `make` and `unmake`. Each way
    of seeing the board has its own sums, so a king that changes bucket does not start afresh.
    """

    cdef Weights weights
    cdef InputReader reader
    cdef object rules  # of the game that it was made for
    cdef uint64_t draws  # of lines of chance
    cdef Accumulator[2][MAX_BUCKETS][2] accumulators  # by player, bucket and the flip's last bit
    cdef int[MAX_BUCKETS] merged  # the network's bucket for each of the game's
    cdef int planes, width
    cdef bytearray memory
    cdef Changes changes
    cdef int64_t estimated  # how many positions so far
    cdef int64_t changed_since  # the one that `changes` lead from, or -1

    def __cinit__(self, Weights weights not None, InputReader reader not None, rules):
        cdef int player, bucket, mirrored, buckets = weights.encoding.buckets
        cdef Accumulator* accumulator
        self.reader, self.rules, self.needs_gil = reader, rules, reader.needs_gil
        self.weights, self.planes, self.width = weights, weights.encoding.planes, weights.width
        self.memory = bytearray((1 + 4 * weights.buckets) * 2 * self.width + CACHE_LINE)
        cdef int16_t* zeros = <int16_t*> aligned(self.memory)
        cdef int16_t* sums = zeros + self.width
        for bucket in range(buckets):
            self.merged[bucket] = bucket * weights.buckets // buckets
        for bucket in range(weights.buckets):
            for player in range(2):
                for mirrored in range(2):
                    accumulator = &self.accumulators[player][bucket][mirrored]
                    accumulator.flip, accumulator.sums, accumulator.zeros = -1, sums, zeros
                    accumulator.inputs = weights.inputs + bucket * 64 * self.planes * self.width
                    sums += self.width

    cpdef Evaluator attach(self, Game game):
        return self.weights.attach(game)

    def evaluate(self, Game game not None):
        """The estimate for the player to move, as a search gets it."""
        if game.player == CHANCE:
            raise ValueError("a network estimates for the player to move, but chance is to move")
        if game.rules != self.rules:
            self.reader, self.rules = self.weights.reader_for(game), game.rules
        return self.estimate(game)

    cdef int estimate_payoffs(self, Game game, double* payoffs) except -1 nogil:
        """The estimate is a logit of the mover's share of the payoffs. The other has the rest."""
        cdef double lowest = game.lowest_payoff if game.has_payoffs else -1
        cdef double highest = game.highest_payoff if game.has_payoffs else 1
        if game.player == CHANCE:
            self.draws += 1
            return estimate_past_chance(self, game, payoffs, self.draws, MAX_PLY)
        cdef double share = (1 + tanh(self.estimate(game) / (2.0 * POINTS_PER_LOGIT))) / 2
        payoffs[game.player] = lowest + share * (highest - lowest)
        payoffs[1 - game.player] = highest - share * (highest - lowest)
        return 0

    cdef int estimate(self, Game game) except FAILED nogil:
        cdef Features features
        self.reader.fill(game, &features)
        self.estimated, self.changed_since = self.estimated + 1, -1
        cdef const int16_t* outputs = self.weights.outputs + features.phase * 2 * self.width
        cdef int64_t total = self.half_output(&features, game.player, outputs)
        total += self.half_output(&features, 1 - game.player, outputs + self.width)
        assert self.is_fresh(&features, 0) and self.is_fresh(&features, 1), "stale accumulator"
        total = total * POINTS // (ONE * ONE * OUTPUT_ONE) + self.weights.offsets[features.phase]
        cdef int classical_weight = self.weights.classical_weights[features.phase]
        if classical_weight:
            total += classical_weight * game.estimate() // ONE
        return game.adjust_model_score(max(-LARGEST_ESTIMATE, min(total, LARGEST_ESTIMATE)))

    cdef inline int half_output(
        self, const Features* features, int player, const int16_t* outputs
    ) noexcept nogil:
        """What one player's neurons add to the output."""
        cdef int flip = features.flips[player], bucket = self.merged[features.buckets[player]]
        cdef Accumulator* accumulator = &self.accumulators[player][bucket][flip & 1]
        if accumulator.flip != flip:
            accumulator.flip, accumulator.seen = flip, 0
            memset(accumulator.planes, 0, sizeof(accumulator.planes))
            memcpy(accumulator.sums, self.weights.biases, self.width * sizeof(int16_t))
        if accumulator.seen != self.changed_since:  # the two players mostly share one list
            self.list_changes(accumulator.planes, features.planes)
        self.changed_since, accumulator.seen = accumulator.seen, self.estimated
        memcpy(accumulator.planes, features.planes, sizeof(accumulator.planes))
        return self.weights.kernel.advance(accumulator, &self.changes, outputs, self.width)

    cdef bint is_fresh(self, const Features* features, int player) noexcept nogil:
        """Whether a player's accumulator equals the sum of its features, made from nothing."""
        cdef int flip = features.flips[player], bucket = self.merged[features.buckets[player]]
        cdef Accumulator* accumulator = &self.accumulators[player][bucket][flip & 1]
        cdef int16_t[MAX_WIDTH] sums
        cdef int feature, neuron
        memcpy(sums, self.weights.biases, self.width * sizeof(int16_t))
        for feature in range(64 * self.planes):
            if features.planes[feature // 64] >> feature % 64 & 1:
                for neuron in range(self.width):
                    sums[neuron] += accumulator.inputs[(feature ^ flip) * self.width + neuron]
        return memcmp(sums, accumulator.sums, self.width * sizeof(int16_t)) == 0

    cdef inline void list_changes(self, const uint64_t* old, const uint64_t* planes) noexcept nogil:
        """One loop covers all planes, because a branch on each would often be mispredicted."""
        cdef uint64_t[MAX_PLANES] changed
        cdef uint64_t pending = 0
        cdef int plane, index, is_on, offs = 0, ons = 0
        for plane in range(self.planes):
            changed[plane] = planes[plane] ^ old[plane]
            pending |= <uint64_t> (changed[plane] != 0) << plane
        while pending:
            plane = lowest_bit(pending)
            index = lowest_bit(changed[plane])
            changed[plane] &= changed[plane] - 1
            pending ^= <uint64_t> (changed[plane] == 0) << plane
            self.changes.off[offs] = self.changes.on[ons] = 64 * plane + index  # one will count
            is_on = planes[plane] >> index & 1
            offs, ons = offs + 1 - is_on, ons + is_on
        self.changes.offs, self.changes.ons = offs, ons
