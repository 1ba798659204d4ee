# The rules of one game, for one number of players. They never change during play.
from libc.stdint cimport uint8_t, uint32_t

from splendor._engine.gems cimport COLOURS, Gems

cdef enum:
    TIERS = 3
    MAX_SEATS = 4
    MAX_CARDS = 255
    MAX_WIDTH = 6
    MAX_RESERVES = 6
    MAX_NOBLE_TILES = 255
    MAX_NOBLES = 16  # on the table
    NOTHING = 255  # in the place of a card or a noble
    BLOCK = 16  # lanes in one vector
    MAX_BLOCKS = 2
    FIRST_PAIR = 25  # takes 0 to 24 are of different colours, 25 to 29 are two of one
    TRIPLES = 10  # the first takes
    TAKES = 30

cdef enum TieBreak:
    FEWEST_CARDS
    MOST_CARDS
    LATER_SEAT
    SHARED

cdef enum:  # first bits of Card.bans; the seat is added
    MAY_NOT_BUY = 0
    MAY_NOT_RESERVE = 4

cdef struct Card:
    Gems cost
    uint8_t cost_by_colour[COLOURS]
    uint8_t points
    uint8_t colour  # of its bonus
    uint8_t bans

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

cdef struct Ruleset:
    int players
    int target_points
    int token_limit
    int reserve_limit
    int take_two_stack
    int market_width
    int noble_count  # dealt
    int max_rounds
    bint short_takes
    bint finish_round
    TieBreak tie_break
    Gems supply  # all tokens in the game
    SeatRules seats[MAX_SEATS]
    int card_count
    int noble_tiles
    Card cards[MAX_CARDS]  # by tier, then id; the engine knows a card by its index here
    uint8_t card_tier[MAX_CARDS]  # from 0
    Noble nobles[MAX_NOBLE_TILES]

    # Derived from the above by setup.prepare. A lane is a place for a card: the market row by
    # row, then the hand. In a reservation the lanes after the market stand for the decks.
    int market_lanes
    int blocks  # vectors needed to cover the lanes
    uint32_t hand_lanes
    bint has_card_bans
    int best_card_points
    int best_noble_points
    int tier_start[TIERS + 1]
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
