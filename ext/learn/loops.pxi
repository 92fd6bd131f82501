# Plain loops, which the compiler turns into vector instructions.

from libc.stdint cimport int16_t

from ext.learn.kernel cimport ONE, Accumulator, Changes, Kernel


cdef class Loops(Kernel):
    cdef int advance(
        self, Accumulator* accumulator, const Changes* changes, const int16_t* outputs, int width
    ) noexcept nogil:
        cdef int first
        width &= ~63  # it is so already, but now the compiler knows that no element is left over
        for first in range(0, max(changes.offs, changes.ons), 2):
            update(accumulator, changes, first, width)
        return weigh(accumulator.sums, outputs, width)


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
        clipped = sums[i] if sums[i] > 0 else 0
        clipped = clipped if clipped < ONE else ONE
        # In this order both products have 16-bit factors, which one instruction multiplies.
        total += <int16_t> (clipped * outputs[i]) * clipped
    return total
