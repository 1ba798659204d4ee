# The base game alone. The files beside this one cimport from `variant`, and are compiled again with
# expansions/engine/variant.pxd, which gives the same names. Code under `if EXPANSIONS` costs
# nothing here.
from libc.stdint cimport uint8_t, uint64_t

cdef extern from *:
    const bint EXPANSIONS "0"

cdef enum:
    MAX_SEATS = 4
    MARKS = 1  # bytes of a card's bans
    DECKS = 3
    MAX_MOVES = 80  # 30 takes, 21 reservations and 24 purchases at the most
    LIST_BYTES = 0  # at the end of a MoreTable
    SECRETS = 0  # bytes that a hand has beyond its lanes
    STATE_PADDING = 52
    MORE_ITEM_TABLES = 0
    MORE_GROUP_TABLES = 0
    MORE_GLOBALS = 0

ctypedef int DeckSize

cdef struct MoreRules:
    uint8_t nothing

cdef struct MoreTable:
    uint8_t nothing

cdef struct MoreFeatures:
    uint8_t nothing


cdef inline int token_limit_in(const MoreTable* more, int seat) noexcept nogil:
    return 0


cdef inline int reserve_limit_in(const MoreTable* more, int seat) noexcept nogil:
    return 0


cdef inline uint64_t discounts_of(const MoreTable* more, int seat) noexcept nogil:
    return 0


cdef inline bint has_action_to_come(const MoreTable* more) noexcept nogil:
    return False


cdef inline void copy_lists(const MoreTable* more, MoreTable* copy) noexcept nogil:
    pass
