# Thirty-two 16-bit lanes, one for each unit of a network's layer.
from libc.stdint cimport int16_t, int32_t, uint8_t


cdef extern from "simd16.h" nogil:
    ctypedef struct Words:
        pass

    ctypedef struct Sums:  # thirty-two of 32 bits
        pass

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
    void add_scaled(float* to, const float* source, float scale, int count)


cdef inline Words rectified(Words a) noexcept nogil:
    return larger_words(a, no_words())
