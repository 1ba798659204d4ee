# Vectors, which give the same results on every CPU.
from libc.stdint cimport int16_t, int32_t, uint8_t, uint32_t, uint64_t

# Sixteen byte lanes, one for each card or noble. A mask holds 255 or 0 in each lane.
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


# A row of a network's table is a number whose digits are small features.

cdef inline Lanes digit(Lanes a, int most, int place_value) noexcept nogil:
    return times(smaller(a, every(most)), place_value)


cdef inline Lanes exceeds(Lanes a, int bar) noexcept nogil:
    """One or zero."""
    return smaller(sub(a, every(bar)), every(1))


cdef inline int clipped(int value, int low, int high) noexcept nogil:
    """Counted from `low`."""
    return min(max(value, low), high) - low


# Thirty-two 16-bit lanes, one for each unit of a network's layer.

cdef extern from "simd16.h" nogil:
    ctypedef struct Words:
        pass

    ctypedef struct Sums:  # thirty-two of 32 bits
        pass

    enum:
        SUMS_AT_ONCE  # with narrower registers, more than one measured slower

    Words no_words "words_zero"()
    Words load_words "words_load"(const int16_t* words)
    void store_words "words_store"(int16_t* words, Words a)
    Words add_words "words_add"(Words a, Words b)  # stops at the limits
    Words larger_words "words_max"(Words a, Words b)
    Sums no_sums "sums_zero"()
    Sums add_sums "sums_add"(Sums a, Sums b)
    # Adds two inputs, each times its weight. The two weights of each sum lie side by side.
    Sums add_pair "sums_add_pair"(Sums sums, const int16_t* pair, const int16_t* weights, bint vnni)
    bint can_use_vnni()
    Words narrow "sums_narrow"(Sums sums, int shift)  # shifted down; stops at the limits
    # A layer from thirty-two inputs to eight, with weights laid out as for add_pair.
    void project_to_eight(const int16_t* inputs, const int16_t* weights, int shift, int16_t* eight)
    int32_t dot_bytes(const uint8_t* bytes, const int16_t* words, int count)  # sixteens of each


cdef inline Words rectified(Words a) noexcept nogil:
    return larger_words(a, no_words())


# Four floats.
cdef extern from "simd32.h" nogil:
    ctypedef struct Quad:
        pass

    Quad quad_of(float value)
    Quad quad_add(Quad a, Quad b)
    Quad quad_sub(Quad a, Quad b)
    Quad quad_mul(Quad a, Quad b)
    Quad quad_div(Quad a, Quad b)


# The trainer's floats, in multiples of eight. Other CPUs may round these differently.
cdef extern from "floats.h" nogil:
    void add_floats(float* to, const float* source, int count)
    void keep_larger(float* to, const float* source, int count)
    void rectify(float* to, const float* source, int count)
    void where_active(float* to, const float* source, const float* units, int count)  # or zero
    # Of thirty-two, moves those whose unit is the peak. So of two units alike only one gets it.
    void take_at_peak(float* to, float* source, const float* units, const float* peak)
    # Adds a times b, where a's entries lie so far apart by row and by column.
    void add_product(
        float* to, const float* a, int a_row, int a_step, const float* b, int rows, int inner,
        int width,
    )
