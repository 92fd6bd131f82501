# A variable, and the questions that can be asked of its domain. Only the store changes one.

cdef enum:
    WIDEST = 1 << 14  # a domain that spans more values keeps only its bounds

WIDEST_BITSET = WIDEST


cdef enum Event:  # each implies the ones before it
    CHANGED = 1
    NARROWED = 3  # a bound has moved
    FIXED = 7  # one value is left


cdef struct Variable:
    # The domain is the values from `low` to `high` whose bits are set. Bits outside the bounds
    # mean nothing, so moving a bound writes no bit. Both bounds are always in the domain.
    int64_t low, high, size
    int64_t base  # the value of bit 0
    uint64_t* bits  # NULL for a domain that is too wide to have holes
    int index
    int events  # since its propagators were last woken
    int64_t saved_in  # the store's epoch when the bounds were last put on the trail

    bint assigned  # by a choice of the search, or from the start
    bint derived  # its value follows from those of others
    bint prefers_high, interchangeable
    double weight  # grows with each failure that it has a part in
    double factor  # the search branches on the least size times factor

    # Scratch space, in which a propagator marks the values that it has found support for.
    uint64_t* marks
    int64_t marked_low, marked_high


cdef inline bint has_bit(const uint64_t* words, uint64_t index) noexcept nogil:
    return words[index >> 6] >> (index & 63) & 1


cdef inline void flip_bit(uint64_t* words, uint64_t index) noexcept nogil:
    words[index >> 6] ^= bit(index & 63)


cdef inline bint contains(Variable* x, int64_t value) noexcept nogil:
    cdef bint within = <uint64_t> (value - x.low) <= <uint64_t> (x.high - x.low)
    return within if x.bits == NULL else within & has_bit(x.bits, (value - x.base) * within)


cdef inline int64_t value_from(Variable* x, int64_t value) noexcept nogil:
    """The least value of the domain that is at least `value`, which is within the bounds."""
    if x.bits == NULL:
        return value
    cdef int64_t index = value - x.base
    cdef uint64_t word = x.bits[index >> 6] >> (index & 63)
    while word == 0:
        index = (index | 63) + 1
        word = x.bits[index >> 6]
    return x.base + index + lowest_bit(word)


cdef inline int64_t value_up_to(Variable* x, int64_t value) noexcept nogil:
    if x.bits == NULL:
        return value
    cdef int64_t index = value - x.base
    cdef uint64_t word = x.bits[index >> 6] << (63 - (index & 63))
    while word == 0:
        index = (index & ~63) - 1
        word = x.bits[index >> 6]
    return x.base + index + highest_bit(word) - 63


cdef inline int64_t value_after(Variable* x, int64_t value) noexcept nogil:
    """For loops over a domain, which may shrink meanwhile. Above `high` once none is left."""
    return value + 1 if value >= x.high else value_from(x, max(value + 1, x.low))


cdef inline uint64_t window(Variable* x, int64_t start) noexcept nogil:
    """A bit for each of the 64 values from `start` on, set if it is in the domain."""
    cdef int64_t first = max(start, x.low), last = min(start + 63, x.high)
    if first > last:
        return 0
    cdef uint64_t found = ~(<uint64_t> 0) >> (63 - (last - first))
    cdef int64_t index = first - x.base
    if x.bits:  # which ends in a spare word
        found &= x.bits[index >> 6] >> (index & 63) | x.bits[(index >> 6) + 1] << 1 << (~index & 63)
    return found << (first - start)


cdef inline int64_t count_between(Variable* x, int64_t low, int64_t high) noexcept nogil:
    if x.bits == NULL:
        return high - low + 1
    cdef int64_t word, first = low - x.base, last = high - x.base
    cdef int64_t count = -popcount(x.bits[first >> 6] & (bit(first & 63) - 1))
    for word in range(first >> 6, last >> 6):
        count += popcount(x.bits[word])
    return count + popcount(x.bits[last >> 6] << (63 - (last & 63)))


cdef inline void clear_marks(Variable* x) noexcept nogil:
    cdef int64_t word
    x.marked_low, x.marked_high = x.high + 1, x.low - 1
    if x.bits:
        for word in range(x.low - x.base >> 6, (x.high - x.base >> 6) + 1):
            x.marks[word] = 0


cdef inline void mark(Variable* x, int64_t value) noexcept nogil:
    x.marked_low, x.marked_high = min(x.marked_low, value), max(x.marked_high, value)
    if x.bits:
        x.marks[value - x.base >> 6] |= bit(value - x.base & 63)


cdef inline bint is_marked(Variable* x, int64_t value) noexcept nogil:
    if x.bits == NULL:
        return x.marked_low <= value <= x.marked_high
    return has_bit(x.marks, value - x.base)


cdef bint mark_shared(Variable* x, Variable* other) noexcept nogil:
    """Mark the values that `other` has too. False if there are none."""
    cdef int64_t word, start, low = max(x.low, other.low), high = min(x.high, other.high)
    cdef uint64_t shared
    cdef bint found = False
    if low > high:
        return False
    if x.bits == NULL:
        low, high = value_from(other, low), value_up_to(other, high)
        if low <= high:
            mark(x, low)
            mark(x, high)
        return low <= high
    for word in range(low - x.base >> 6, (high - x.base >> 6) + 1):
        start = x.base + 64 * word
        shared = window(x, start) & window(other, start)
        if shared:
            x.marks[word] |= shared
            mark(x, start + lowest_bit(shared))
            mark(x, start + highest_bit(shared))
            found = True
    return found
