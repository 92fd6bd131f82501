"""The kernel for any processor."""

include "loops.pxi"
include "gradients.pxi"
