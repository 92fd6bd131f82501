# The arithmetic of a network. loops.pxi has it once, and is compiled for several processors.

from libc.stdint cimport int16_t, int64_t, uint64_t

from ext.games.base cimport MAX_PLANES


cdef enum:
    ONE = 255  # a neuron that is fully on
    OUTPUT_ONE = 128  # an output weight of 1. Its product with ONE still fits in 16 bits
    POINTS = 400  # the score of an output of 1
    POINTS_PER_LOGIT = 170  # in fitting, errors count by how much they change the expected result
    CACHE_LINE = 64


cdef struct Changes:  # the features that went off and came on
    int offs, ons
    int[64 * MAX_PLANES + 2] off, on


cdef struct Accumulator:  # the neurons' sums in the last position that was seen one way
    uint64_t[MAX_PLANES] planes
    int64_t seen  # which position that was, counting all that were estimated
    int flip  # -1 until it is first used
    int16_t* sums
    const int16_t* inputs
    const int16_t* zeros  # a row that changes nothing


cdef class Kernel:
    cdef int advance(
        self, Accumulator* accumulator, const Changes* changes, const int16_t* outputs, int width
    ) noexcept nogil


cdef inline void* aligned(bytearray memory):
    """The first cache line in `memory`. A vector that straddles two is slow to load."""
    cdef char* start = memory
    return start + -(<size_t> start) % CACHE_LINE
