# What the expansions add to the structs of base/engine/, whose files cimport from `variant`.
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t

from splendor.engine.interface.enums cimport MAX_CARDS, MAX_NOBLE_TILES, MAX_POSTS
from splendor.games.base.engine.enums cimport TIERS
from splendor.games.base.engine.gems cimport COLOURS, Gems
from splendor.games.expansions.engine.enums cimport STRONGHOLDS

cdef extern from *:
    const bint EXPANSIONS "1"

cdef enum:
    MAX_SEATS = 6
    MARKS = 2  # bytes of a card's bans
    DECKS = 6  # the three tiers, then Orient's
    MAX_MOVES = 256  # any card owned might be one to discard
    SECRETS = 32  # bytes that a hand has beyond its lanes; see trading_posts.pxd
    STATE_PADDING = 80
    MORE_ITEM_TABLES = 2
    MORE_GROUP_TABLES = 2
    MORE_GLOBALS = 64  # enough even if every lane of the market is a gap

cdef enum:  # posts and cities are goals, and share one vector: the posts, then the cities dealt
    GOALS = 16
    FIRST_CITY = 8
    POST_LANES = 0x00ff
    CITY_LANES = 0xff00

cdef enum:  # the colour of a card that has none
    GOLD_COLOUR = 5
    COPY_COLOUR = 6  # until it is paired

cdef enum:  # the bits of MoreTable.holding
    COLOUR_BITS = 7
    GIVES_TWO = 8
    IS_COPY = 16
    OWNER_SHIFT = 5  # the seat, from 1

ctypedef int16_t DeckSize  # so that six take the room of the base game's three

cdef struct Goal:
    Gems needs
    int points  # a city's: those needed
    int other_colour  # a city's: so many of one colour that it does not name
    int nobles  # a post's: those needed
    int power  # a post's
    int bans  # a bit for each seat that may not have it

# Double-sided tiles. The faces of a tile are neighbours in their list.
cdef struct Tiles:
    int count
    uint8_t first_face[MAX_NOBLE_TILES + 1]

# Each is the field of that name in Python's Rules, which fills them in.
cdef struct ExpansionOptions:
    bint refill_before_conquest
    int double_card_counts
    int copy_of_double
    bint several_gold_cards
    int city_count
    int avengers_points
    int avengers_tags

cdef struct Editions:  # 0 for a module that is not in play
    int cities
    int trading_posts
    int orient
    int strongholds
    int marvel

cdef struct MoreRules:
    Editions editions
    ExpansionOptions options
    bint is_base_game  # but for its number of players
    uint32_t conquerors  # the seats that may conquer
    uint32_t tier_lanes[TIERS]  # in the market, Orient's included
    uint32_t posts_with[8]  # by Power; derived, as tier_lanes is
    int post_count
    Goal posts[MAX_POSTS]
    Tiles city_tiles
    Tiles locations  # of Ruleset.nobles, in Marvel
    Goal cities[MAX_NOBLE_TILES]

# What a seat has done so far. No rule reads it.
cdef struct StepCounts:
    uint16_t orient_cards  # acquired
    uint16_t free_cards
    uint16_t discards  # sacrificed cards and spent gold cards
    uint16_t conquests
    uint16_t removals  # of rivals' strongholds

# One cache line.
cdef struct MoreSeat:
    Gems pile  # cards owned, by colour; Seat.bonuses counts a double card twice
    uint8_t distance[GOALS]  # the cards, and the nobles, that it lacks for each goal
    uint32_t stacks[STRONGHOLDS]  # market lanes with at least one, two and three of its strongholds
    uint16_t goals  # the posts that it owns, and a city that it has taken
    uint16_t barred  # goals that it may not have
    uint16_t met  # goals whose needs it meets
    uint16_t set_aside  # noble places that it has reserved
    uint16_t tags  # Avengers tags
    uint8_t gold_cards
    uint8_t looks  # times that it has put a card under a deck
    StepCounts counts

cdef struct MoreTable:
    # The turn in progress.
    uint32_t pending  # a bit for each Step still to come, apart from the one that is due
    uint32_t gaps  # market lanes that wait to be refilled
    uint8_t acquired  # the last card bought or taken, which the steps are about
    uint8_t owed  # towards a sacrifice
    uint8_t gem_colours  # that the extra gem may have
    uint8_t lane  # KEEPING: the hand lane of the first card. PLACING: the lane that was left

    uint16_t goals  # the posts, and the cities still on the table
    MoreSeat seats[MAX_SEATS]
    uint8_t goal_needs[COLOURS][GOALS]
    uint8_t goal_points[GOALS]
    uint8_t goal_other_colour[GOALS]
    uint8_t goal_nobles[GOALS]
    uint8_t holding[MAX_CARDS + 1]  # by card: who owns it and what it gives; 0 if nobody does
    uint8_t city[GOALS - FIRST_CITY]  # indexes of MoreRules.cities
    uint8_t burials[DECKS]  # cards ever put under each deck
    uint8_t to_bury[DECKS]  # only after gather_unseen, in the place of Table.buried

cdef struct MoreFeatures:
    uint32_t open  # the items that no rival occupies
    uint32_t coloured  # those of them that have a colour
    uint16_t goals  # that the seat could still gain
    uint8_t goal_need[COLOURS][GOALS]
