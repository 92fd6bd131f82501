"""The transposition table, which searches remember positions in."""

cimport cython
from libc.string cimport memcpy, memset

from ext.backbone.memory import HUGE_PAGE, mapped

MAX_MEGABYTES = 2**20
cdef uint64_t BUCKET_BYTES = BUCKET_SLOTS * sizeof(Slot)
cdef uint64_t FIRST_BUCKETS = 256, GROWTH = 4  # of a table that grows


@cython.final
cdef class Table:
    """Maps 64-bit keys to small payloads, in a set size. When full, it forgets the cheapest.

    Touching fresh memory is slow. So a table that `grows` uses only the start of its memory, and
    takes more whenever a bucket is full. Threads must not share such a table.
    """

    def __cinit__(self, double megabytes, bint grows=False):
        if not 0 < megabytes <= MAX_MEGABYTES:
            raise ValueError(
                f"a table takes more than 0 and at most {MAX_MEGABYTES} MB, not {megabytes:g}"
            )
        self.allocate(<uint64_t> (megabytes * 2**20) // BUCKET_BYTES or 1, grows)

    cdef int allocate(self, uint64_t buckets, bint grows) except -1:
        cdef uint64_t size = buckets * BUCKET_BYTES
        try:
            memory = mapped(size, huge_from=HUGE_PAGE if grows else 0)
        except OSError as error:
            raise MemoryError(f"no memory for a table of {size >> 20} MB") from error
        cdef unsigned char[::1] view = memory
        self.memory, self.slots, self.most_buckets = memory, <Slot*> &view[0], buckets
        self.buckets = min(buckets, FIRST_BUCKETS) if grows else buckets
        self.age = 1
        return 0

    cdef void grow_and_store(self, uint64_t key, int worth, uint64_t payload) noexcept nogil:
        """Rehash in place. Entries move only to later buckets, so the last bucket goes first."""
        cdef Slot[BUCKET_SLOTS] moving
        cdef uint64_t index = self.buckets
        cdef int i
        self.buckets = min(GROWTH * self.buckets, self.most_buckets)
        while index:
            index -= 1
            memcpy(moving, self.slots + BUCKET_SLOTS * index, BUCKET_BYTES)
            memset(self.slots + BUCKET_SLOTS * index, 0, BUCKET_BYTES)
            for i in range(BUCKET_SLOTS):
                if moving[i].data:
                    put_if_room(self.bucket(moving[i].check ^ moving[i].data), moving[i])
        self.store(key, worth, payload)

    cpdef clear(self):
        """Empty the table. This touches all of its memory, so it then has its full size."""
        self.buckets = self.most_buckets
        with nogil:
            memset(self.slots, 0, self.buckets * BUCKET_BYTES)
        self.age = 1

    cpdef grow_older(self):
        """Begin a new search, after which the entries of earlier ones give way sooner."""
        self.age = self.age % AGE_MASK + 1

    cdef int enlarge(self, uint64_t buckets) except -1:
        """Move the entries that `fill` made into more buckets."""
        cdef Slot* old = self.slots
        cdef uint64_t i, count = self.buckets * BUCKET_SLOTS
        old_memory = self.memory
        self.allocate(buckets, False)
        for i in range(count):
            if old[i].data:
                self.exact_slot(old[i].check ^ old[i].data)[0] = old[i]
        old_memory.close()
        return 0

    @property
    def megabytes(self):
        return self.most_buckets * BUCKET_BYTES / 2.0**20

    @property
    def fullness(self):
        """The part of the table that the latest search has filled, from a sample."""
        cdef uint64_t i, used = 0, sample = min(<uint64_t> 1000, self.buckets * BUCKET_SLOTS)
        for i in range(sample):
            used += self.slots[i].data & AGE_MASK == self.age
        return <double> used / sample * self.buckets / self.most_buckets


cdef inline void put_if_room(Slot* bucket, Slot entry) noexcept nogil:
    cdef int i
    for i in range(BUCKET_SLOTS):
        if not bucket[i].data:
            bucket[i] = entry
            return
