# The tokens, and the rules of one game.
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from splendor.engine.interface.enums cimport MAX_CARDS
from splendor.engine.interface.types cimport Window
from splendor.engine.support.simd cimport from_word, is_zero, smaller, sub, to_bits, to_word
from splendor.games.duel.engine.enums cimport CELLS, DECKS, LINES, SEATS

# Eight counts as the bytes of one word, so that plain + and - move whole handfuls.

ctypedef uint64_t Tokens  # from the lowest byte: white, blue, green, red, black, pearl, glass, gold

cdef enum:
    COLOURS = 5
    PEARL = 5
    GLASS = 6
    GOLD = 7
    KINDS = 8
    ALL_BUT_GOLD = 127  # as a set of kinds


cdef inline Tokens one(int kind) noexcept nogil:
    return <Tokens>1 << 8 * kind


cdef inline int count_of(Tokens tokens, int kind) noexcept nogil:
    return tokens >> 8 * kind & 255


cdef inline int total(Tokens tokens) noexcept nogil:
    """A game has fewer than 256 tokens."""
    return tokens * 0x0101010101010101ULL >> 56


cdef inline Tokens without_gold(Tokens tokens) noexcept nogil:
    return tokens & one(GOLD) - 1


cdef inline Tokens beyond(Tokens tokens, Tokens other) noexcept nogil:
    """By kind, how far the first exceeds the second, or zero."""
    return to_word(sub(from_word(tokens), from_word(other)))


cdef inline Tokens common(Tokens tokens, Tokens other) noexcept nogil:
    return to_word(smaller(from_word(tokens), from_word(other)))


cdef inline uint32_t kinds_in(Tokens tokens) noexcept nogil:
    return ~to_bits(is_zero(from_word(tokens))) & 255


# The rules never change during play.

cdef enum:
    BLOCK = 16  # lanes in one vector
    MAX_BLOCKS = 2
    LANES = BLOCK * MAX_BLOCKS
    TARGETS = 3  # points, crowns, and points of one colour
    DIRECTIONS = 4
    SHAPES = 1 + 2 * DIRECTIONS  # of a line: one cell, then two and three in each direction

# A jewel card, a counterfeiter or a royal.
cdef struct Card:
    Tokens cost
    uint8_t deck  # a tier from 0, COUNTERFEITERS or ROYALS
    uint8_t colour  # of its bonus; or WILD, or COLOURLESS
    uint8_t bonuses  # how many
    uint8_t points
    uint8_t crowns
    uint8_t ability  # an Ability
    uint8_t bans  # bits, numbered by Ban

cdef struct Line:
    uint32_t mask  # a bit for each cell
    uint8_t size
    uint8_t cells[3]  # in rising order; a short line repeats its last

cdef struct SeatRules:
    Tokens starting_tokens  # out of the bag, before the board is filled
    int starting_points
    int starting_crowns
    int starting_privileges
    int targets[TARGETS]  # by Victory
    bint wins_ties  # of a game that is stopped
    bint may_reserve
    bint may_reserve_blind
    bint may_spend_privileges
    bint may_gain_blind  # a counterfeiter from the deck, which might be one that is banned

# Each is the field of that name in Python's Rules, which fills them in.
cdef struct Options:
    int target_points
    int token_limit
    int reserve_limit
    int privileges
    int max_rounds
    bint hoarding_claim

cdef struct Ruleset:
    int players
    Options options
    Tokens supply  # all tokens in the game
    int widths[DECKS]  # the face-up cards of each deck
    SeatRules seats[SEATS]
    int card_count
    Card cards[MAX_CARDS]  # by deck, then id; the engine knows a card by its index here

    # Derived from the above by setup.prepare. A lane is a place for a card that can be bought:
    # the tiers' rows, the counterfeiters' row, and then the hand.
    int row_start[DECKS]  # each row's first lane; the last entry is the hand's
    uint32_t jewel_lanes  # of the market
    uint32_t counterfeiter_lanes
    uint32_t hand_lanes
    int blocks  # vectors needed to cover the lanes
    bint has_windows
    uint32_t seat_reserves[SEATS]  # the lanes that a seat's restriction leaves
    uint32_t seat_decks[SEATS]  # likewise, as tiers
    int deck_start[DECKS + 1]  # in cards
    uint8_t lane_deck[LANES]
    uint8_t spiral[CELLS]  # the cells in the order of filling
    uint8_t line_at[SHAPES][CELLS]  # by its first cell
    Line lines[LINES]

    Window windows[SEATS]  # last, since few games read them
