from libc.stdint cimport uint8_t, uint32_t, uint64_t

cdef extern from "machine.h" nogil:
    const bint SPLENDOR_CHECKED
    bint rarely(bint condition)
    int count_bits(uint32_t mask)
    int lowest_bit(uint64_t mask)  # of a mask that is not empty
    uint64_t high_product(uint64_t a, uint64_t b)
    uint64_t folded_product(uint64_t a, uint64_t b)
    void prefetch(const void* memory, size_t bytes)
    void prepare_bit_table()  # once in each extension, before nth_bit
    int nth_bit(uint32_t mask, uint32_t n)
    int nth_bit_of_byte(uint32_t mask, uint32_t n)
    void list_bits_of_byte(uint32_t mask, uint32_t start, uint8_t* eight)
    bint cpu_has_avx2()
    bint cpu_has_avx512()
    bint flag_is_set(const int* flag)
    void invariant(bint holds, const char* claim)


cdef inline uint32_t bit(int place) noexcept nogil:
    return <uint32_t>1 << place


cdef inline uint32_t lowest_bits(int count) noexcept nogil:
    return bit(count) - 1


cdef inline bint has_bit(uint32_t mask, int place) noexcept nogil:
    return mask >> place & 1


cdef inline uint32_t without_lowest(uint32_t mask) noexcept nogil:
    return mask & (mask - 1)


cdef inline bint is_single(uint32_t mask) noexcept nogil:
    return mask != 0 and without_lowest(mask) == 0


cdef inline uint32_t only_if(bint condition, uint32_t value) noexcept nogil:
    """The value or zero, without a branch. The condition must be 0 or 1."""
    return value & -<uint32_t>condition


cdef inline uint32_t either(bint condition, uint32_t yes, uint32_t no) noexcept nogil:
    """A choice without a branch, for conditions that the CPU cannot predict."""
    return no ^ only_if(condition, yes ^ no)


cdef inline size_t pop_lowest(uint64_t* mask) noexcept nogil:
    cdef uint32_t first = lowest_bit(mask[0])
    mask[0] &= mask[0] - 1
    return first
