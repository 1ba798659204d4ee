# The rules of one game, for one number of players. They never change during play.
from libc.stdint cimport uint8_t, uint32_t

from variant cimport DECKS, EXPANSIONS, MARKS, MAX_SEATS, MoreRules

from splendor.engine.interface.enums cimport MAX_CARDS, MAX_NOBLE_TILES, MAX_STARTING_CARDS
from splendor.engine.interface.types cimport Window
from splendor.games.base.engine.enums cimport TIERS
from splendor.games.base.engine.gems cimport COLOURS, Gems

cdef enum:
    BLOCK = 16  # lanes in one vector
    MAX_BLOCKS = 2
    FIRST_PAIR = 25  # takes 0 to 24 are of different colours, 25 to 29 are two of one
    TRIPLES = 10  # the first takes
    TAKES = 30

cdef struct Card:
    Gems cost
    uint8_t cost_by_colour[COLOURS]
    uint8_t points
    uint8_t colour  # of its bonus
    uint8_t marks[MARKS]

cdef struct Noble:
    Gems needs
    int points
    int bans  # a bit for each seat that it never visits

cdef struct SeatRules:
    Gems starting_tokens  # out of the bank
    int starting_points
    bint wins_ties
    bint may_reserve
    bint may_reserve_blind
    bint may_take_two

# Python's Rules fills these in, by name.
cdef struct Options:
    int target_points
    int token_limit
    int reserve_limit
    int take_two_stack
    int market_widths[TIERS]
    int noble_count  # dealt
    int max_rounds
    int end_after_rounds  # or 0
    int gold_per_reserve
    bint short_takes
    bint scarce_takes  # short_takes="scarce"
    bint finish_round
    int tie_break  # a TieBreak

cdef struct Ruleset:
    int players
    Options options
    Gems supply  # all tokens in the game
    SeatRules seats[MAX_SEATS]
    int card_count
    int noble_tiles
    Card cards[MAX_CARDS]  # by deck, then id; the engine knows a card by its index here
    uint8_t card_tier[MAX_CARDS]  # its deck: the tier from 0, plus TIERS for an Orient card
    Noble nobles[MAX_NOBLE_TILES]

    # Derived from the above by setup.prepare. A lane is a place for a card: the market row by
    # row, then the hand. In a reservation the lanes after the market stand for the decks.
    int market_lanes
    int mean_width
    int last_round
    int blocks  # vectors needed to cover the lanes
    uint32_t hand_lanes
    bint has_card_bans
    bint has_windows
    int best_card_points
    int best_noble_points
    int tier_start[DECKS + 1]
    uint8_t lane_tier[BLOCK * MAX_BLOCKS]
    Gems take_gems[TAKES]
    uint8_t take_of_colours[32]  # by a set of up to three colours
    uint8_t triple_colours[BLOCK]  # the reverse, for the triples
    # Lanes for the triples, then the pairs. Rows 0 to 2 hold their different colours and row 3
    # a pair's colour again; unused cells hold GOLD.
    uint8_t handfuls[4][BLOCK]
    uint32_t different_takes[32]  # the takes allowed, by the set of colours in the bank
    uint32_t seat_takes[MAX_SEATS]  # the takes that a seat's restriction leaves
    uint32_t seat_reserves[MAX_SEATS]  # likewise, as lanes

    bint has_starting_cards
    uint8_t starting_counts[MAX_SEATS]
    uint8_t starting_cards[MAX_SEATS][MAX_STARTING_CARDS]

    # Only with EXPANSIONS.
    bint has_powers  # beyond those of the modules
    uint32_t blind_seats  # whose learned bots ignore those, to measure what seeing them is worth
    int orient_width  # places for each Orient deck, after the base game's rows; or 0
    uint8_t card_trait[MAX_CARDS]  # a Trait
    MoreRules more

    Window windows[MAX_SEATS]  # last, since few games read them


cdef inline int tier_of(int deck) noexcept nogil:
    return deck - TIERS if EXPANSIONS and deck >= TIERS else deck


cdef inline bint is_banned(const Card* card, int seat, int ban) noexcept nogil:
    return card.marks[seat // 4] >> seat % 4 * 2 + ban & 1
