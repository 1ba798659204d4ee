# A row of a network's table is a number whose digits are small features.
from splendor._engine.support.simd8 cimport Lanes, every, smaller, sub, times


cdef inline Lanes digit(Lanes a, int most, int place_value) noexcept nogil:
    return times(smaller(a, every(most)), place_value)


cdef inline Lanes exceeds(Lanes a, int bar) noexcept nogil:
    """One or zero."""
    return smaller(sub(a, every(bar)), every(1))


cdef inline int clipped(int value, int low, int high) noexcept nogil:
    """Counted from `low`."""
    return min(max(value, low), high) - low
