"""The base of the kernels, and which of them this processor can run."""

from ext.backbone.bits cimport has_avx2, has_avx512


cdef class Kernel:
    cdef int advance(
        self, Accumulator* accumulator, const Changes* changes, const int16_t* outputs, int width
    ) noexcept nogil:
        """Apply `changes` to one player's neurons, and return their weighted activations."""
        return 0


def usable_kernels():
    """The names of their modules, the fastest first. Importing any other could crash."""
    return ["avx512"] * has_avx512() + ["avx2"] * has_avx2() + ["portable"]
