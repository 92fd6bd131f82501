from libc.stdint cimport int64_t


cdef class Budget:
    # The limits as the user gave them, or None.
    cdef readonly object time, clock, increment, moves_to_go, depth, nodes, memory_mb

    # The same limits for compiled code, where "no limit" is a value that is never reached.
    cdef double deadline  # seconds after which a search is cut off
    cdef double target  # seconds that a search on a clock should take on average
    cdef int max_depth
    cdef int64_t max_nodes, max_bytes

    # Another thread may write these while a search runs.
    cdef volatile bint stop_requested
    cdef volatile double resumed_at  # infinite while paused
