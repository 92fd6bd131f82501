"""Large blocks of memory that a search reads at random."""

import mmap
import sys
from contextlib import suppress

HUGE_PAGE = 2 * 2**20
# Linux gives huge pages only to a private mapping. Windows would charge for such a one twice.
ACCESS = mmap.ACCESS_WRITE if sys.platform == "win32" else mmap.ACCESS_COPY


def mapped(size: int, huge_from: int = 0) -> mmap.mmap:
    """At least `size` bytes, which are aligned and zeroed, and cost nothing until they are touched.

    A large block gets huge pages from the byte `huge_from` on, whose addresses are found sooner.
    """
    if size <= HUGE_PAGE or not hasattr(mmap, "MADV_HUGEPAGE"):
        return mmap.mmap(-1, size, access=ACCESS)
    memory = mmap.mmap(-1, size + -size % HUGE_PAGE, access=ACCESS)
    with suppress(OSError):  # a kernel without huge pages is only slower
        memory.madvise(mmap.MADV_HUGEPAGE, huge_from)
    return memory
