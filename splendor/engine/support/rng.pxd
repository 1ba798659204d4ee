# Streams are wyrand (Wang Yi), keyed through SplitMix64 (Steele, Lea and Flood, 2014).
# Deals are frozen, so nothing here may change.
from libc.stdint cimport uint32_t, uint64_t

from splendor.engine.support.machine cimport count_bits, folded_product, high_product, nth_bit

ctypedef uint64_t Rng

cdef enum:  # a game's streams; number any further ones from 16
    DECK_STREAMS = 0  # one for each tier
    NOBLE_STREAM = 3
    SEAT_STREAMS = 4  # one for the bot of each of the first four seats
    SAMPLE_STREAM = 8  # guesses at hidden cards
    LUCK_STREAM = 9  # deals to compare the real one with


cdef inline uint64_t branch(uint64_t key, uint64_t number) noexcept nogil:
    """SplitMix64's output of that number from the state `key`, as the key of another stream."""
    cdef uint64_t word = key + (number + 1) * 0x9e3779b97f4a7c15ULL
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9ULL
    word = (word ^ word >> 27) * 0x94d049bb133111ebULL
    return word ^ word >> 31


cdef inline uint64_t next_word(Rng* rng) noexcept nogil:
    rng[0] += 0xa0761d6478bd642fULL
    return folded_product(rng[0], rng[0] ^ 0xe7037ed1a0b428dbULL)


cdef inline uint64_t game_key(uint64_t seed, uint64_t game) noexcept nogil:
    return branch(branch(seed, 0), game)


cdef inline uint32_t below(Rng* rng, uint32_t bound) noexcept nogil:
    """Uniform to within 2**-64, in one draw."""
    return high_product(next_word(rng), bound)


cdef inline int any_bit(Rng* rng, uint32_t mask) noexcept nogil:
    return nth_bit(mask, below(rng, count_bits(mask)))
