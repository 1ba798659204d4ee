# The tables of weights that a position picks rows from. A card is known by what it costs and
# gives, and a colour by its part in the position, so no row belongs to one card or one colour.
# Changing a row's meaning needs new weights.
from libc.stdint cimport uint16_t, uint32_t, uint8_t

from splendor._engine.duel.enums cimport ROYAL_WIDTH
from splendor._engine.duel.ruleset cimport BLOCK, LANES
from splendor._engine.duel.state cimport HAND_SLOTS
from splendor._engine.duel.tokens cimport GOLD
from splendor._engine.seam.types cimport Links

cdef enum:  # the tables of parts. Those before HOLDING describe a card, the rest a kind of token.
    POINTS  # points, shortfall, whether it is held
    PRICE  # tokens due, the most of one kind, pearls lacking or due
    SHORTFALL  # shortfall, what one take could give of it, what is off the board, or the rival's
    RACE  # turns to afford it, the rival's, who acts first, its points and crowns
    POINTS_LEFT  # points then still needed, turns to afford it, whether the rival is as near
    CROWNS_LEFT  # crowns then still needed, turns to afford it, its crowns
    COLOUR_LEFT  # points of its colour then still needed, turns to afford it, its points
    ABILITY  # its ability, turns to afford it, whether the game is late
    BONUS  # its kind of bonus, the demand for it, those owned, whether the game is late
    THREAT  # what the rival would then need to win, its turns to afford it, its shortfall
    HOLDING  # bonuses (or pearl, or glass), tokens, gold
    SUPPLY  # on the board, in the bag, the rival's, whether it is a colour
    SCORE  # points needed in the colour, the rival's demand for it, the stage of the game
    CARD_NEED  # a market card that needs the kind: how many, its worth, the rest of its shortfall
    HELD_NEED  # the same for a card in the hand
    OFFER  # a card that gives the colour: shortfall, tokens due, points
    PART_TABLES
    ITEM_TABLES = HOLDING
    TABLE_ROWS = 256

cdef enum:  # the first row of each table of global features; "order" is whether it acts second
    POINTS_NEED = 0  # points needed, order
    CROWNS_NEED = POINTS_NEED + 31 * 2  # crowns needed, points needed, order
    COLOUR_NEED = CROWNS_NEED + 13 * 6 * 2  # likewise
    NEAREST = COLOUR_NEED + 13 * 6 * 2  # the least need, the rival's, order
    TOKENS = NEAREST + 11 * 11 * 2  # room for tokens, gold, order
    PRIVILEGES_HELD = TOKENS + 16 * 4 * 2  # its own, the rival's, order or having replenished
    HAND_ROOM = PRIVILEGES_HELD + 4 * 4 * 3  # free places, gold on the board, order
    BOARD = HAND_ROOM + 5 * 3 * 2  # tokens on the board, in the bag, order
    OPEN_LINES = BOARD + 13 * 7 * 2  # lines of three (or an unseen board), of two, order
    DECISION = OPEN_LINES + 7 * 4 * 2  # the mover's phase, tokens left to take, an extra turn
    CARDS_OWNED = DECISION + 14 * 4 * 2  # cards owned, points needed
    HOUSE = CARDS_OWNED + 21 * 8  # token limit, may reserve, may spend privileges
    HOARDING = HOUSE + 8 * 2 * 2  # turns of it
    BLIND_CARD = HOARDING + 4  # a held card that is not known: tier, cards owned
    NEW_CARD = BLIND_CARD + 3 * 10  # an unseen market card: row, order, cards owned
    ROYAL_OFFER = NEW_CARD + 4 * 2 * 6  # a face-up royal: ability, crowns to go
    ROYAL_POINTS = ROYAL_OFFER + 32 * 5  # the best one's points, crowns to go, points needed
    POWER = ROYAL_POINTS + 5 * 5 * 6  # one that the seat has: which, glass and gold, stage
    GLOBAL_ROWS = POWER + 16 * 4 * 3

cdef enum:
    MAX_ITEMS = LANES  # a network's items are the cards, and its groups the tokens but gold
    GROUPS = GOLD
    GROUP_LINKS = PART_TABLES - ITEM_TABLES
    MAX_GLOBALS = 14 + HAND_SLOTS + 4 + ROYAL_WIDTH + 16

cdef struct Features:
    uint32_t items  # the lanes that the seat could buy from
    uint32_t held
    uint32_t coloured  # the items with a bonus of a set colour
    uint16_t global_count
    uint16_t globals[MAX_GLOBALS]
    uint8_t by_kind[3][BLOCK]  # HOLDING, SUPPLY and SCORE
    uint8_t item[ITEM_TABLES][LANES]
    uint8_t card_need[GROUPS][LANES]
    uint8_t offer[LANES]
    uint8_t colour[LANES]


cdef inline void note(Features* features, int row) noexcept nogil:
    features.globals[features.global_count] = row
    features.global_count += 1


cdef inline Links group_links(const Features* features, int number) noexcept nogil:
    cdef int table = ITEM_TABLES + number
    cdef uint32_t held = features.held if table == HELD_NEED else ~features.held
    if table < CARD_NEED:
        return Links(table, &features.by_kind[number][0], 1, NULL, 1)
    if table == OFFER:
        return Links(table, &features.offer[0], 0, &features.colour[0], features.coloured)
    return Links(table, &features.card_need[0][0], LANES, NULL, features.items & held)
