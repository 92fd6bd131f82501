# Back-propagation through the float network, one position at a time, so that its neurons never
# leave the cache. It gives what autograd gives for engine/learn/model.py, several times sooner.

from libc.math cimport expf
from libc.stdint cimport int16_t

from ext.games.base cimport MAX_PLANES
from ext.learn.kernel cimport CACHE_LINE, POINTS, POINTS_PER_LOGIT, aligned
from ext.learn.labels cimport (
    ESTIMATE_COLUMN, FIRST_BUCKET, FIRST_FEATURE, FIRST_FLIP, PHASE_COLUMN, SCORE_COLUMN,
)


cdef struct Layers:  # a network's weights, or their gradients
    float* inputs
    float* biases
    float* outputs
    float* offsets
    float* trusts


cdef struct Half:  # one player's view of a position
    int count
    Py_ssize_t[64 * MAX_PLANES] rows  # where each active feature's weights begin
    Py_ssize_t outputs  # and where the neurons' output weights do
    float* neurons


cdef class Gradients:
    """Adds the gradients of the loss to `slopes`, a flat array that is laid out as `weights` is."""

    cdef float[::1] weight_memory, slope_memory
    cdef bytearray neuron_memory
    cdef Layers weights, slopes
    cdef int width, features, buckets, game_buckets
    cdef Half[2] halves

    def __init__(self, encoding, int width, int buckets, float[::1] weights, float[::1] slopes):
        self.width, self.features = width, encoding.features
        self.buckets, self.game_buckets = buckets, encoding.buckets
        self.weight_memory, self.slope_memory = weights, slopes
        self.weights = self.layers_in(weights, encoding.phases)
        self.slopes = self.layers_in(slopes, encoding.phases)
        self.neuron_memory = bytearray(2 * width * sizeof(float) + CACHE_LINE)
        self.halves[0].neurons = <float*> aligned(self.neuron_memory)
        self.halves[1].neurons = self.halves[0].neurons + width

    cdef Layers layers_in(self, float[::1] numbers, int phases) except *:
        cdef Layers layers
        layers.inputs = &numbers[0]
        layers.biases = layers.inputs + self.buckets * self.features * self.width
        layers.outputs = layers.biases + self.width
        layers.offsets = layers.outputs + phases * 2 * self.width
        layers.trusts = layers.offsets + phases
        if layers.trusts + phases - layers.inputs != len(numbers):
            raise ValueError("the weights are not as many as the sizes require")
        return layers

    def add(self, const int16_t[:, ::1] table):
        """Take in rows that a `Reader` made for this encoding. Returns the sum of their losses."""
        cdef Py_ssize_t row
        cdef double loss = 0
        with nogil:
            for row in range(table.shape[0]):
                loss += self.add_row(&table[row, 0], table.shape[1])
        return loss

    cdef float add_row(self, const int16_t* row, int columns) noexcept nogil:
        cdef int side, phase = row[PHASE_COLUMN]
        cdef float estimate = row[ESTIMATE_COLUMN] / <float> POINTS
        cdef float output = self.weights.offsets[phase] + self.weights.trusts[phase] * estimate
        for side in range(2):
            self.look_up(&self.halves[side], row, columns, side)
            output += self.forward(&self.halves[side])
        cdef float expected = sigmoid(output * POINTS)
        cdef float error = expected - sigmoid(row[SCORE_COLUMN])
        cdef float slope = 2 * error * expected * (1 - expected) * POINTS / POINTS_PER_LOGIT
        self.slopes.offsets[phase] += slope
        self.slopes.trusts[phase] += slope * estimate
        for side in range(2):
            self.backward(&self.halves[side], slope)
        return error * error

    cdef void look_up(self, Half* half, const int16_t* row, int columns, int side) noexcept nogil:
        cdef int bucket = row[FIRST_BUCKET + side] * self.buckets // self.game_buckets
        cdef int column, feature
        half.count, half.outputs = 0, (2 * row[PHASE_COLUMN] + side) * self.width
        for column in range(FIRST_FEATURE, columns):
            feature = row[column] ^ row[FIRST_FLIP + side]
            half.rows[half.count] = (bucket * self.features + feature) * self.width
            half.count += row[column] >= 0

    cdef float forward(self, Half* half) noexcept nogil:
        """Leaves the neurons clipped."""
        cdef const float* outputs = self.weights.outputs + half.outputs
        cdef float total = 0
        cdef Py_ssize_t i
        for i in range(self.width):
            half.neurons[i] = self.weights.biases[i]
        for i in range(0, half.count - 3, 4):
            add_four(half.neurons, self.weights.inputs, &half.rows[i], self.width)
        for i in range(half.count & ~3, half.count):
            add_to(half.neurons, self.weights.inputs + half.rows[i], self.width)
        for i in range(self.width):
            half.neurons[i] = min(max(half.neurons[i], <float> 0), <float> 1)
        for i in range(self.width):
            total += half.neurons[i] * half.neurons[i] * outputs[i]
        return total

    cdef void backward(self, Half* half, float slope) noexcept nogil:
        """`slope` is the loss's by the output. Each neuron is replaced by the loss's by its sum."""
        cdef const float* outputs = self.weights.outputs + half.outputs
        cdef float* output_slopes = self.slopes.outputs + half.outputs
        cdef float neuron, unclipped, twice = 2 * slope
        cdef Py_ssize_t i
        for i in range(self.width):
            neuron = half.neurons[i]
            unclipped = neuron if neuron < <float> 1 else <float> 0
            output_slopes[i] += slope * neuron * neuron
            half.neurons[i] = twice * unclipped * outputs[i]
        add_to(self.slopes.biases, half.neurons, self.width)
        for i in range(half.count):
            add_to(self.slopes.inputs + half.rows[i], half.neurons, self.width)


cdef inline void add_to(float* sums, const float* terms, int width) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(width & ~63):
        sums[i] += terms[i]


cdef inline void add_four(
    float* sums, const float* inputs, const Py_ssize_t* rows, int width
) noexcept nogil:
    cdef Py_ssize_t i, a = rows[0], b = rows[1], c = rows[2], d = rows[3]
    for i in range(width & ~63):
        sums[i] += inputs[a + i] + inputs[b + i] + inputs[c + i] + inputs[d + i]


cdef inline float sigmoid(float score) noexcept nogil:
    return 1 / (1 + expf(-score / POINTS_PER_LOGIT))
