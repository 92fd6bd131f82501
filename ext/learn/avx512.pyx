"""The kernel for x86 processors with AVX-512; setup.py gives the flags."""

include "loops.pxi"
include "gradients.pxi"
