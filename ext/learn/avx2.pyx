"""The kernel for x86 processors with AVX2; setup.py gives the flags."""

include "loops.pxi"
include "gradients.pxi"
