"""What one walker has spent of a budget."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.time cimport perf_counter

cdef double POLL_SECONDS = 0.0002  # how often to look at the clock, however slow a node is
cdef double SIGNAL_SECONDS = 0.05  # looking for Ctrl-C takes the GIL, so it is done less often
cdef int64_t LONGEST_INTERVAL = 1024


@cython.final
cdef class Meter:
    cdef int start(self, Budget budget) except -1:
        self.budget, self.node_limit = budget, budget.max_nodes
        self.nodes = self.bytes_held = 0
        self.next_poll = self.poll_interval = 1
        self.stopped_by = NO_LIMIT
        self.started_at = self.polled_at = self.signals_checked_at = perf_counter()
        return 0

    cdef int poll(self) except -1 nogil:
        """Look at every limit. True if the budget has run out; raises on Ctrl-C."""
        if self.stopped_by:
            return 1
        cdef double now = perf_counter()
        if self.budget.stop_requested:
            self.stopped_by = STOP
        elif self.nodes >= self.node_limit:
            self.stopped_by = NODES
        elif now - max(self.started_at, self.budget.resumed_at) >= self.budget.deadline:
            self.stopped_by = TIME
        if self.stopped_by:
            self.next_poll = 0
            return 1

        if now - self.polled_at > 2 * POLL_SECONDS:
            self.poll_interval = 1 + <int64_t> (
                self.poll_interval * POLL_SECONDS / (now - self.polled_at)
            )
        elif now - self.polled_at < POLL_SECONDS:
            self.poll_interval = min(2 * self.poll_interval, LONGEST_INTERVAL)
        self.polled_at = now
        self.next_poll = min(self.nodes + self.poll_interval, self.node_limit)

        if now - self.signals_checked_at > SIGNAL_SECONDS:
            self.signals_checked_at = now
            with gil:
                PyErr_CheckSignals()
        return 0

    cdef bint claim(self, int64_t size) noexcept nogil:
        """Ask for `size` more bytes. If they would pass the budget, stop the search instead."""
        if size > self.budget.max_bytes - self.bytes_held:
            self.stopped_by = MEMORY
            self.next_poll = 0
            return False
        self.bytes_held += size
        return True

    cdef double seconds(self) noexcept nogil:
        return perf_counter() - self.started_at

    cdef double seconds_on_clock(self) noexcept nogil:
        """The time that counts against the budget, which leaves out any pause."""
        return max(0.0, perf_counter() - max(self.started_at, self.budget.resumed_at))
