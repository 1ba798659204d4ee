# The rows of weights that the expansions add to those of base/engine/features.pxd. So a network of
# the base game, with zeros added, is a start for these games. Changing a row's meaning needs a new
# format of weights.
from splendor.engine.support.simd cimport clipped
from splendor.games.base.engine.features cimport GLOBAL_ROWS as BASE_GLOBAL_ROWS, NOBLE_NEED, USE
from splendor.games.base.engine.state cimport Seat
from splendor.games.expansions.engine.enums cimport POWER_KINDS, STAGES_LEFT, WORTHS

cdef enum:  # further tables of parts: four that describe a card, and two a colour
    ABILITY = USE + 1  # its Trait, how that stands for the seat, turns to afford it
    OCCUPATION  # strongholds on it or the Time token, turns to afford it, points, the step due
    POWER_WORTH  # a first guess at what its power is worth, turns to afford it, whether it is late
    POWER_KIND  # the phrase of its power that matters most, stage
    POST_NEED = NOBLE_NEED + 1  # a post that needs the colour: power, how many, the rest, stage
    CITY_NEED  # a city that does: how many, distance, points lacking

cdef enum:  # the first row of each further table of global features
    MODULE = BASE_GLOBAL_ROWS  # one in play, its edition, stage
    STEP = MODULE + 5 * 2 * STAGES_LEFT  # one that the seat has still to take, stage
    POST_RACE = STEP + 11 * STAGES_LEFT  # a post: power, owned or its distance, stage
    CITY_RACE = POST_RACE + 6 * 7 * STAGES_LEFT  # a city: points lacking, distance
    NEAREST_CITY = CITY_RACE + 12 * 10  # the same for the nearest
    GOLD_CARDS = NEAREST_CITY + 12 * 10  # those held, stage
    SIEGE = GOLD_CARDS + 4 * STAGES_LEFT  # strongholds left, highest stack, turns until it moves
    GAUNTLET = SIEGE + 4 * 4 * 4  # the Time token, colours missing, points lacking
    AVENGERS = GAUNTLET + 2 * 4 * 12  # who holds the tile, the lead in tags, tags
    # The weights of release 0.2.0 end here.
    LINE = AVENGERS + 3 * 7 * 4  # at a large table: seats after it in a round, turns until it moves
    POWER_STEP = LINE + 6 * 6  # one that is still to come, how many times, stage
    OPENING = POWER_STEP + 5 * 2 * STAGES_LEFT  # it has yet to act, or has an extra turn; stage
    TRIGGER = OPENING + 3 * STAGES_LEFT  # one that it has: kind, stage
    INCOME = TRIGGER + POWER_KINDS * STAGES_LEFT  # a first guess at all its triggers, stage
    DISCOUNTS = INCOME + 16 * STAGES_LEFT  # for a colour or for each tier, how much, stage
    RATES = DISCOUNTS + 4 * 3 * STAGES_LEFT  # points for a colour, a tier, a noble or a set; stage
    DEBT = RATES + 6 * 3 * STAGES_LEFT  # how far its points are below zero
    NOBLE_POWER = DEBT + 4  # a noble with a power: its worth, distance
    GLOBAL_ROWS = NOBLE_POWER + WORTHS * 6

cdef enum:
    MOST_GAIN = 50  # as of a card's own points
    MOST_TRIGGERS = 8  # of one seat, that get a row each
    TIME_CARD = 7  # in OCCUPATION, after no stronghold, one to three of its own, and of a rival's
    FREE_CHOICE = 240  # there too: a card that it may now take, plus its points


cdef inline int stage_of(const Seat* seat) noexcept nogil:
    return clipped((seat.need + 2) // 3, 1, STAGES_LEFT)
