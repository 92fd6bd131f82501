"""The base of the kernels, and which of them this processor can run."""

from ext.backbone.bits cimport has_avx2, has_avx512


cdef class Kernel:
    cdef int advance(
        self, Accumulator* accumulator, const Changes* changes, const int16_t* outputs, int width
    ) noexcept nogil:
        """Apply `changes` to one player's neurons, and return their weighted activations."""
        return 0

    cdef void multiply_pairs(
        self, const int16_t* sums, int16_t* products, int width
    ) noexcept nogil:
        """In each block of WIDTH_STEP neurons, clipped, multiply the first half by the second."""

    cdef void weigh_products(
        self, const int16_t* products, const int16_t* weights, int* totals, int width
    ) noexcept nogil:
        """The sums of HIDDEN_STEP hidden neurons. Each has a row of `width` weights."""


def usable_kernels():
    """The names of their modules, the fastest first. Importing any other could crash."""
    return ["avx512"] * has_avx512() + ["avx2"] * has_avx2() + ["portable"]
