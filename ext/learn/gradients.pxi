# Back-propagation through the float network, one position at a time, so that its neurons never
# leave the cache. It gives what autograd gives for engine/learn/model.py, several times sooner.
#
# Like the search, it touches only the features that differ from the last position. An input
# weight's gradient is the sum of its neuron's gradients while its feature was on. So it keeps a
# running total of those, subtracts it when a feature comes on, and adds it when that goes off.

from libc.math cimport expf
from libc.stdint cimport int16_t, uint64_t
from libc.string cimport memcpy, memset

from ext.backbone.bits cimport bit, pop_lowest, popcount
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
    float* classical_weights


cdef struct Half:  # one player's neurons in the last position
    uint64_t[MAX_PLANES] planes  # the features that are on
    int flip, bucket  # the flip is -1 while there is no position
    Py_ssize_t outputs  # where the neurons' output weights begin
    float* sums
    float* running_total  # of dL/d(sum), over the positions since the sums were built afresh


cdef class Gradients:
    """Adds the gradients of the loss to a flat array that is laid out as `weights` is."""

    cdef float[::1] weight_memory, gradient_memory
    cdef bytearray neuron_memory
    cdef Layers weights, gradients
    cdef int width, planes, buckets, game_buckets
    cdef Half[2] halves

    def __init__(self, architecture, float[::1] weights, float[::1] gradients):
        cdef int width = architecture.width
        self.width, self.planes = width, architecture.encoding.planes
        self.buckets, self.game_buckets = architecture.buckets, architecture.encoding.buckets
        self.weight_memory, self.gradient_memory = weights, gradients
        self.weights = layers_in(weights, architecture)
        self.gradients = layers_in(gradients, architecture)
        self.neuron_memory = bytearray(4 * width * sizeof(float) + CACHE_LINE)
        cdef int side
        for side in range(2):
            self.halves[side].flip = -1
            self.halves[side].sums = <float*> aligned(self.neuron_memory) + 2 * side * width
            self.halves[side].running_total = self.halves[side].sums + width

    def add(self, const int16_t[:, ::1] table):
        """Take in rows that a `Reader` made for this encoding. Returns the sum of their losses."""
        cdef Py_ssize_t row
        cdef double loss = 0
        with nogil:
            for row in range(table.shape[0]):
                loss += self.add_row(&table[row, 0], table.shape[1])
            self.flush(&self.halves[0])
            self.flush(&self.halves[1])
        return loss

    cdef float add_row(self, const int16_t* row, int columns) noexcept nogil:
        cdef uint64_t[MAX_PLANES] planes
        read_planes(row, columns, planes)
        cdef int side, bucket, phase = row[PHASE_COLUMN]
        cdef float estimate = row[ESTIMATE_COLUMN] / <float> POINTS
        cdef float output = self.weights.offsets[phase]
        output += self.weights.classical_weights[phase] * estimate
        # A row lists the mover first. Ordering by flip keeps each player on one half.
        cdef bint swapped = row[FIRST_FLIP] > row[FIRST_FLIP + 1]
        cdef Half* half
        for side in range(2):
            half = &self.halves[side ^ swapped]
            bucket = row[FIRST_BUCKET + side] * self.buckets // self.game_buckets
            self.move_to(half, planes, row[FIRST_FLIP + side], bucket)
            half.outputs = (2 * phase + side) * self.width
            output += self.forward(half)
        cdef float expected = sigmoid(output * POINTS)
        cdef float error = expected - sigmoid(row[SCORE_COLUMN])
        cdef float gradient = 2 * error * expected * (1 - expected) * POINTS / POINTS_PER_LOGIT
        self.gradients.offsets[phase] += gradient
        self.gradients.classical_weights[phase] += gradient * estimate
        for side in range(2):
            self.backward(&self.halves[side], gradient)
        return error * error

    cdef void move_to(
        self, Half* half, const uint64_t* planes, int flip, int bucket
    ) noexcept nogil:
        cdef int plane, index, on = 0, differing = 0
        cdef uint64_t bits
        cdef Py_ssize_t start
        for plane in range(self.planes):
            on += popcount(planes[plane])
            differing += popcount(planes[plane] ^ half.planes[plane])
        cdef bint afresh = flip != half.flip or bucket != half.bucket or differing >= on
        if afresh:
            self.flush(half)
            half.flip, half.bucket = flip, bucket
            memcpy(half.sums, self.weights.biases, self.width * sizeof(float))
        for plane in range(self.planes):
            bits, half.planes[plane] = planes[plane] ^ half.planes[plane], planes[plane]
            while bits:
                index = pop_lowest(&bits)
                start = self.start_of(half, 64 * plane + index)
                if afresh:
                    add_to(half.sums, self.weights.inputs + start, self.width)
                else:
                    self.toggle(half, start, 1 if planes[plane] & bit(index) else -1)

    cdef inline void toggle(self, Half* half, Py_ssize_t start, float sign) noexcept nogil:
        """Turn a feature on (1) or off (-1)."""
        cdef const float* weights = self.weights.inputs + start
        cdef float* gradients = self.gradients.inputs + start
        cdef Py_ssize_t i
        for i in range(self.width & ~63):
            half.sums[i] += sign * weights[i]
            gradients[i] -= sign * half.running_total[i]

    cdef void flush(self, Half* half) noexcept nogil:
        """Turn every feature off, which completes the gradients."""
        cdef int plane
        cdef Py_ssize_t start
        for plane in range(self.planes):
            while half.planes[plane]:
                start = self.start_of(half, 64 * plane + pop_lowest(&half.planes[plane]))
                add_to(self.gradients.inputs + start, half.running_total, self.width)
        add_to(self.gradients.biases, half.running_total, self.width)
        memset(half.running_total, 0, self.width * sizeof(float))
        half.flip = -1

    cdef inline Py_ssize_t start_of(self, const Half* half, int feature) noexcept nogil:
        """Where a feature's input weights begin."""
        return (half.bucket * 64 * self.planes + (feature ^ half.flip)) * self.width

    cdef float forward(self, const Half* half) noexcept nogil:
        cdef const float* outputs = self.weights.outputs + half.outputs
        cdef float neuron, total = 0
        cdef Py_ssize_t i
        for i in range(self.width & ~63):
            neuron = clipped(half.sums[i])
            total += neuron * neuron * outputs[i]
        return total

    cdef void backward(self, Half* half, float gradient) noexcept nogil:
        """`gradient` is dL/d(output)."""
        cdef const float* outputs = self.weights.outputs + half.outputs
        cdef float* output_gradients = self.gradients.outputs + half.outputs
        cdef float neuron, unsaturated, twice = 2 * gradient
        cdef Py_ssize_t i
        for i in range(self.width & ~63):
            neuron = clipped(half.sums[i])
            unsaturated = neuron if neuron < <float> 1 else <float> 0
            output_gradients[i] += gradient * neuron * neuron
            half.running_total[i] += twice * unsaturated * outputs[i]


cdef Layers layers_in(float[::1] numbers, architecture) except *:
    cdef dict starts = architecture.starts(numbers.shape[0])
    return Layers(
        inputs=&numbers[<Py_ssize_t> starts["inputs"]],
        biases=&numbers[<Py_ssize_t> starts["biases"]],
        outputs=&numbers[<Py_ssize_t> starts["outputs"]],
        offsets=&numbers[<Py_ssize_t> starts["offsets"]],
        classical_weights=&numbers[<Py_ssize_t> starts["classical_weights"]],
    )


cdef inline void read_planes(const int16_t* row, int columns, uint64_t* planes) noexcept nogil:
    cdef int column
    memset(planes, 0, MAX_PLANES * sizeof(uint64_t))
    for column in range(FIRST_FEATURE, columns):
        if row[column] < 0:
            break
        planes[row[column] >> 6] |= bit(row[column] & 63)


cdef inline void add_to(float* sums, const float* terms, int width) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(width & ~63):  # it is a multiple already, but now the compiler knows
        sums[i] += terms[i]


cdef inline float clipped(float value) noexcept nogil:
    return min(max(value, <float> 0), <float> 1)


cdef inline float sigmoid(float score) noexcept nogil:
    return 1 / (1 + expf(-score / POINTS_PER_LOGIT))
