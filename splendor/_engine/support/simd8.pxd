# Sixteen byte lanes, one for each card or noble. A mask holds 255 or 0 in each lane.
from libc.stdint cimport uint8_t, uint32_t, uint64_t


cdef extern from "simd8.h" nogil:
    ctypedef struct Lanes:
        pass

    Lanes load "lanes_load"(const uint8_t* sixteen)
    void store "lanes_store"(uint8_t* sixteen, Lanes a)
    Lanes every "lanes_of"(int value)
    Lanes from_word "lanes_from_word"(uint64_t word)  # into the first eight lanes
    uint64_t to_word "lanes_to_word"(Lanes a)
    Lanes repeat "lanes_repeat"(Lanes a, int lane)  # one of the first eight, in every lane
    Lanes add "lanes_add"(Lanes a, Lanes b)  # stops at 255
    Lanes sub "lanes_sub"(Lanes a, Lanes b)  # stops at 0
    Lanes product "lanes_product"(Lanes a, Lanes b)  # stops at 255
    Lanes times "lanes_times"(Lanes a, int factor)  # no lane may pass 255
    Lanes quarter "lanes_quarter"(Lanes a)
    Lanes smaller "lanes_min"(Lanes a, Lanes b)
    Lanes larger "lanes_max"(Lanes a, Lanes b)
    Lanes where "lanes_and"(Lanes a, Lanes mask)
    Lanes unless "lanes_unless"(Lanes a, Lanes mask)
    Lanes merge "lanes_or"(Lanes a, Lanes b)
    Lanes equal "lanes_equal"(Lanes a, Lanes b)
    Lanes pick "lanes_pick"(Lanes table, Lanes index)  # each index below 16
    uint32_t to_bits "lanes_bits"(Lanes mask)
    Lanes from_bits "lanes_from_bits"(uint32_t bits)  # the low sixteen
    int lane_sum "lanes_sum"(Lanes a)
    Lanes five_sums "lanes_five_sums"(const Lanes* five)  # a quarter of each sum, in lanes 0 to 4
    Lanes every_largest "lanes_every_largest"(Lanes a)  # in every lane


cdef inline Lanes is_zero(Lanes a) noexcept nogil:
    return equal(a, every(0))


cdef inline Lanes at_most(Lanes a, Lanes b) noexcept nogil:
    return is_zero(sub(a, b))


cdef inline Lanes along(const uint8_t* curve, Lanes a) noexcept nogil:
    """Each lane's entry in a curve of sixteen; the last entry stands for all beyond."""
    return pick(load(curve), smaller(a, every(15)))
