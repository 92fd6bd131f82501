cimport cython
from libc.stdint cimport int64_t


@cython.final
cdef class MoveNumbers:
    cdef dict codes
    cdef list moves  # by code

    cdef int find(self, object move) except -2  # -1 if it has never been legal
    cdef int number(self, object move) except -1


@cython.final
cdef class KeyNumbers:
    cdef dict numbers
    cdef object arrivals  # the keys held, the oldest first
    cdef int64_t issued, capacity

    cdef int64_t number(self, object key) except -1
