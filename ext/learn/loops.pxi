# Plain loops, which the compiler turns into vector instructions.

from libc.stdint cimport int16_t, uint16_t

from ext.learn.kernel cimport (
    HIDDEN_STEP, ONE, PRODUCT_SHIFT, WIDTH_STEP, Accumulator, Changes, Kernel,
)


cdef class Loops(Kernel):
    cdef int advance(
        self, Accumulator* accumulator, const Changes* changes, const int16_t* outputs, int width
    ) noexcept nogil:
        cdef int first
        width &= ~63  # it is so already, but now the compiler knows that no element is left over
        for first in range(0, max(changes.offs, changes.ons), 2):
            update(accumulator, changes, first, width)
        return weigh(accumulator.sums, outputs, width)

    cdef void multiply_pairs(
        self, const int16_t* sums, int16_t* products, int width
    ) noexcept nogil:
        cdef Py_ssize_t i, half = WIDTH_STEP // 2
        cdef uint16_t product
        for _ in range(width // WIDTH_STEP):
            for i in range(half):
                product = activated(sums[i]) * activated(sums[half + i])
                products[i] = product >> PRODUCT_SHIFT
            sums, products = sums + WIDTH_STEP, products + half

    cdef void weigh_products(
        self, const int16_t* products, const int16_t* weights, int* totals, int width
    ) noexcept nogil:
        cdef int[HIDDEN_STEP] sums  # unlike `totals`, these can stay in registers
        cdef Py_ssize_t i, neuron
        for neuron in range(HIDDEN_STEP):
            sums[neuron] = 0
        for i in range(width & ~63):
            for neuron in range(HIDDEN_STEP):
                sums[neuron] += products[i] * weights[neuron * width + i]
        for neuron in range(HIDDEN_STEP):
            totals[neuron] = sums[neuron]


cdef inline int16_t activated(int16_t total) noexcept nogil:
    total = total if total > 0 else 0
    return total if total < ONE else ONE


cdef inline const int16_t* row_of(
    const Accumulator* accumulator, const int* features, int count, int index, int width
) noexcept nogil:
    cdef (const int16_t*)[2] rows  # looking one up is quicker than a branch that is often wrong
    rows[0] = accumulator.zeros
    rows[1] = accumulator.inputs + (features[index] ^ accumulator.flip) * width
    return rows[index < count]


cdef inline void update(
    Accumulator* accumulator, const Changes* changes, int first, int width
) noexcept nogil:
    """Two features off and two on, which is what lies between two moves of one position."""
    cdef const int16_t* a = row_of(accumulator, changes.on, changes.ons, first, width)
    cdef const int16_t* b = row_of(accumulator, changes.on, changes.ons, first + 1, width)
    cdef const int16_t* c = row_of(accumulator, changes.off, changes.offs, first, width)
    cdef const int16_t* d = row_of(accumulator, changes.off, changes.offs, first + 1, width)
    cdef int16_t* sums = accumulator.sums
    cdef Py_ssize_t i
    for i in range(width):
        sums[i] += a[i] + b[i] - c[i] - d[i]


cdef inline int weigh(const int16_t* sums, const int16_t* outputs, int width) noexcept nogil:
    """A neuron's activation is its sum, clipped and squared."""
    cdef int16_t clipped
    cdef int total = 0
    cdef Py_ssize_t i
    for i in range(width):
        clipped = activated(sums[i])
        # In this order both products have 16-bit factors, which one instruction multiplies.
        total += <int16_t> (clipped * outputs[i]) * clipped
    return total
