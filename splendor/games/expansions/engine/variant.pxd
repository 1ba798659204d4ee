# What the expansions add to the structs of base/engine/, whose files cimport from `variant`.
from libc.stdint cimport int16_t, int8_t, uint16_t, uint32_t, uint8_t
from libc.string cimport memcpy

from splendor.engine.interface.enums cimport (
    MAX_CARDS, MAX_GAME_PHRASES, MAX_NOBLE_TILES, MAX_PHRASES, MAX_POSTS, MAX_STARTING_CARDS,
    MAX_TRIGGERS,
)
from splendor.games.base.engine.enums cimport TIERS
from splendor.games.base.engine.gems cimport COLOURS, Gems
from splendor.games.expansions.engine.enums cimport (
    BEFORE_ACTION, PER_NOBLE, STAGES_LEFT, STRONGHOLDS, SUBJECTS,
)

cdef extern from *:
    const bint EXPANSIONS "1"

cdef enum:
    MAX_SEATS = 6
    MARKS = 3  # bytes of a card's bans, then its tier as a Subject, plus IS_SPECIAL
    IS_SPECIAL = 16  # it is of Orient or has a power
    DECKS = 6  # the three tiers, then Orient's
    MAX_MOVES = 256  # any card owned might be one to discard
    SECRETS = 32  # bytes that a hand has beyond its lanes; see trading_posts.pxd
    STATE_PADDING = 32
    MORE_ITEM_TABLES = 4
    MORE_GROUP_TABLES = 2
    MORE_GLOBALS = 128  # enough even if every lane of the market is a gap

cdef enum:
    MAX_EFFECTS = MAX_GAME_PHRASES + 2 * MAX_CARDS + MAX_POSTS  # with Orient's kinds
    TRIGGER_ROOM = MAX_TRIGGERS + 2 * MAX_SEATS  # with the posts'
    # All triggers, a seat's first effects, and a chain through every face-up card.
    TASK_ROOM = TRIGGER_ROOM + (MAX_PHRASES + 2) * (2 + MAX_STARTING_CARDS + 25)
    LIST_BYTES = 2 * TRIGGER_ROOM + 3 * TASK_ROOM  # at the end of a MoreTable
    SEAT_SHIFT = 12  # in a trigger, above the index of its Effect

cdef enum:  # posts and cities are goals, and share one vector: the posts, then the cities dealt
    GOALS = 16
    FIRST_CITY = 8
    POST_LANES = 0x00ff
    CITY_LANES = 0xff00

cdef enum:  # the colour of a card that has none
    GOLD_COLOUR = 5
    COPY_COLOUR = 6  # until it is paired

cdef enum:  # bits of MoreSeat.whens that no trigger needs
    HAS_FREE = 1  # one of its triggers gives a free card
    HAS_SCORE = 2  # one of its powers gives or takes points

cdef enum:  # in Effects.leads_on
    BY_EXTRA_TURN = 8  # with no more than its one bonus to help
    ANY_WAY = 15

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

# One phrase of a power. Orient's kinds and most trading posts are written in these too.
cdef struct Effect:
    uint8_t when
    uint8_t what  # a Step or a Deed
    uint8_t subject  # a kind of token, a set of colours, a tier from 0, or a Subject
    int8_t amount
    uint8_t kind  # this and the next are for the network alone
    uint8_t income

# The whole power of a card, a tile or a seat.
cdef struct Effects:
    uint16_t first  # in MoreRules.effects
    uint8_t count
    uint8_t doubles  # the card's bonus
    uint8_t number  # the same for powers that are written alike; 0 if none is written
    uint8_t kind  # this and the next are for the network alone
    uint8_t worth[STAGES_LEFT]
    uint8_t scores  # derived: whether it gives or takes points
    uint8_t leads_on  # derived: how it may bring a further card: a bit for each tier, if it is free

# An effect that is still to act in this turn.
cdef struct Task:
    uint8_t what
    uint8_t subject
    uint8_t amount  # what is left of it; for COPYING, the card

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
    uint32_t tier_lanes[TIERS]  # in the market, Orient's included; derived
    int reserve_limit  # before any power; that of Options is the most that a hand may come to hold
    int tile_points  # derived: more than tiles could bring in one turn
    bint has_noble_powers  # derived
    int power_count  # the highest Effects.number
    int post_count
    Goal posts[MAX_POSTS]
    Tiles city_tiles
    Tiles locations  # of Ruleset.nobles, in Marvel
    Goal cities[MAX_NOBLE_TILES]
    Effects seat_powers[MAX_SEATS]  # its own, then everybody's
    Effects post_powers[MAX_POSTS]
    Effects card_powers[MAX_CARDS]
    Effects noble_powers[MAX_NOBLE_TILES]
    Effect effects[MAX_EFFECTS]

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
    uint8_t token_limit
    uint8_t reserve_limit
    uint8_t whens  # a bit for each When of trigger that it has had; and see HAS_FREE

# The sums of what a seat's powers do while they are owned. One cache line.
cdef struct SeatPowers:
    Gems discounts  # a byte for each of the sums below
    int16_t discount_sums[PER_NOBLE]
    int16_t rates[SUBJECTS]  # points for each
    int16_t limit_changes[2]
    int16_t scored  # what they add to the points that are printed
    uint16_t extra_turns  # that it has played; no rule reads this or the next
    uint16_t steals
    uint8_t tiers[TIERS]  # the cards owned

cdef struct MoreTable:
    # The turn in progress.
    uint32_t pending  # a bit for each of the strongholds' Steps that is still to come
    uint32_t gaps  # market lanes that wait to be refilled
    uint8_t acquired  # the last card bought or taken, which the steps are about
    uint8_t progress  # flags of Progress
    uint16_t task_count
    uint16_t extra_turns  # still to come
    uint8_t lane  # KEEPING: the hand lane of the first card. PLACING: the lane that was left
    Gems opening_gems  # gained before the action; only the log reads it

    uint8_t seat_count  # as in the Ruleset
    uint8_t is_ending  # with powers: the end has been triggered, so it stands
    uint16_t trigger_count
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
    SeatPowers powers[MAX_SEATS]
    # These two are last, so that a copy can leave out what is unused.
    uint16_t triggers[TRIGGER_ROOM]  # of all seats, in the order gained
    Task tasks[TASK_ROOM]  # a stack

cdef struct MoreFeatures:
    uint32_t open  # the items that no rival occupies
    uint32_t coloured  # those of them that have a colour
    uint16_t goals  # that the seat could still gain
    uint8_t goal_need[COLOURS][GOALS]


cdef inline int token_limit_in(const MoreTable* more, int seat) noexcept nogil:
    return more.seats[seat].token_limit


cdef inline int reserve_limit_in(const MoreTable* more, int seat) noexcept nogil:
    return more.seats[seat].reserve_limit


cdef inline Gems discounts_of(const MoreTable* more, int seat) noexcept nogil:
    return more.powers[seat].discounts


cdef inline bint has_action_to_come(const MoreTable* more) noexcept nogil:
    """Of the seat to move, though it is at a step."""
    return (more.progress & BEFORE_ACTION) | more.extra_turns != 0


cdef inline void copy_lists(const MoreTable* more, MoreTable* copy) noexcept nogil:
    if more.trigger_count | more.task_count:
        memcpy(copy.triggers, more.triggers, more.trigger_count * sizeof(uint16_t))
        memcpy(copy.tasks, more.tasks, more.task_count * sizeof(Task))
