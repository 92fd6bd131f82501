# Plain loops, which the compiler turns into vector instructions.

from libc.stdint cimport int16_t

from ext.learn.kernel cimport ONE, Changes, Kernel


cdef class Loops(Kernel):
    cdef int advance(
        self, int16_t* sums, const Changes* changes, const int16_t* outputs, int width
    ) noexcept nogil:
        cdef Py_ssize_t first
        width &= ~63  # it is so already, but now the compiler knows that no element is left over
        for first in range(0, changes.count, 2):
            update(sums, &changes.off[first], &changes.on[first], width)
        return weigh(sums, outputs, width)


cdef inline void update(
    int16_t* sums, const int16_t* const* off, const int16_t* const* on, int width
) noexcept nogil:
    """Two features off and two on, which is what lies between two moves of one position."""
    cdef const int16_t* a = on[0]
    cdef const int16_t* b = on[1]
    cdef const int16_t* c = off[0]
    cdef const int16_t* d = off[1]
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
