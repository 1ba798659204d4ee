# All that changes during a game. Bots are handed an Observation, never the State.
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memmove

from splendor.engine.interface.enums cimport MAX_CARDS, NOTHING
from splendor.engine.interface.types cimport Window, window_in
from splendor.engine.support.machine cimport bit, has_bit, only_if, rarely
from splendor.engine.support.rng cimport Rng, below
from splendor.games.duel.engine.enums cimport DECKS, ROYAL_WIDTH, ROYALS, SEATS, TIERS
from splendor.games.duel.engine.ruleset cimport (
    BLOCK, COLOURS, KINDS, LANES, MAX_BLOCKS, TARGETS, Card, Ruleset, Tokens, count_of,
)

cdef enum:
    HAND_SLOTS = 8
    LOOK_DEPTH = 3
    # Bits of Trace.revealed, above all lanes.
    OTHER_CHANCE = 30
    NEW_BOARD = 31

# Sixteen cards, field by field, so that one vector operation prices them all.
cdef struct Block:
    uint8_t cost[KINDS][BLOCK]
    uint8_t bans[BLOCK]
    uint8_t points[BLOCK]
    uint8_t crowns[BLOCK]
    uint8_t colour[BLOCK]
    uint8_t bonuses[BLOCK]
    uint8_t ability[BLOCK]

# The market or a hand. Each leaves the other's lanes zero, so the two merge with an "or".
# A lane that has been emptied keeps its old contents.
cdef struct CardLanes:
    Block blocks[MAX_BLOCKS]
    uint8_t card[LANES]

# What only one seat can see.
cdef struct Hand:
    CardLanes lanes
    uint8_t looked_at[32]  # the first LOOK_DEPTH, from the top of the deck; see Turn.looked

# What a seat has done so far. No rule reads it.
cdef struct ActionCounts:
    uint16_t turns
    uint16_t extra_turns
    uint16_t takes
    uint16_t reserves[2]  # face up; blind
    uint16_t privileges  # spent
    uint16_t replenishments
    uint16_t last_purchase  # the round

cdef struct Seat:
    Tokens tokens
    Tokens bonuses
    uint32_t held  # the hand's lanes that hold a card
    uint32_t powers  # a bit for each lasting Ability that it has
    uint16_t points
    uint16_t crowns
    uint16_t colour_points[COLOURS]
    uint16_t targets[TARGETS]  # by Victory; some royals lower them
    uint8_t privileges
    uint8_t victories  # a bit for each Victory that it has met
    uint8_t royals_due  # earned by crowns, and not yet chosen
    uint8_t hoarding  # the turns running that it began with all the gold and pearls
    ActionCounts counts
    uint8_t gained[8]  # how many cards from each deck
    uint8_t known[HAND_SLOTS]  # from the hand's first lane: the card, or NOTHING if it came blind
    uint8_t known_tier[HAND_SLOTS]
    uint64_t owned[4]  # a bit for each card gained

# How far the turn has gone. It is all zeros when a turn begins.
cdef struct Turn:
    uint32_t used  # the powers that may not be paid for again
    uint32_t gaps  # market lanes to refill when the reservation is complete
    uint8_t acted  # whether the main action has been made
    uint8_t replenished
    uint8_t spent_privilege
    uint8_t extra_turn  # whether one is due
    uint8_t card  # the last one gained
    uint8_t colour  # that card's, once it is known
    uint8_t pending  # that card's Ability, until it is carried out
    uint8_t may_stop  # whether DECLINE is open, in RESERVING and TAKING_TOKENS
    uint8_t blind  # a bit for each tier to draw from when the reservation is complete
    uint8_t kinds  # in TAKING_TOKENS: a bit for each kind that may be taken now
    uint8_t later_kinds  # those that may be taken after it
    uint8_t alike  # whether the later ones must match it
    uint8_t takes_left
    uint8_t bought_royal  # whether the royal to be chosen is replaced
    uint8_t looked  # a bit for each place of the mover's Hand.looked_at that holds a card
    uint8_t looked_tier

# What both players can see.
cdef struct Table:
    Tokens bag
    uint32_t filled  # a bit for each cell that holds a token
    uint32_t golds  # likewise, for gold
    uint32_t shown  # market lanes that hold a card
    uint16_t round  # from 1
    uint8_t seat  # to move
    uint8_t phase  # a Phase
    uint8_t stocked  # a bit for each deck that holds a card
    uint8_t passes  # turns running
    uint8_t ending  # an Ending, once the phase is OVER
    uint8_t halfway_leader  # a bit for the seat that first had half the points
    uint8_t royals[ROYAL_WIDTH]  # face up; NOTHING in an empty place
    uint8_t token_at[32]  # each filled cell's kind
    Turn turn
    uint8_t deck_size[8]  # by deck
    Seat seats[SEATS]
    uint8_t buried[16]  # by deck: the cards at its bottom, which were put there in a set order
    CardLanes market

# What chance has done lately, for the log and the search. No rule reads it.
cdef struct Trace:
    uint32_t revealed  # the lanes that got an unseen card, OTHER_CHANCE and NEW_BOARD
    uint8_t card_count  # it counts on, and wraps around the array
    uint8_t token_count
    uint8_t cards[4]  # drawn from any deck
    uint8_t tokens[32]  # the kinds of the last drawing from the bag

cdef struct State:
    Table table
    Hand hands[SEATS]
    Rng bot_streams[SEATS]
    Rng bag_stream
    Rng deck_streams[DECKS]
    const uint8_t* script  # the kinds that a record has the bag give next; Python keeps them
    uint32_t script_left
    bint stacked  # the decks lie in a real order; otherwise each draw picks at random
    Trace trace
    uint8_t decks[MAX_CARDS + 1]  # each from its deck_start, the top card last

# What one seat can see.
cdef struct Observation:
    const Table* table
    const Hand* hand


cdef inline Observation observe(const State* state) noexcept nogil:
    return Observation(&state.table, &state.hands[state.table.seat])


cdef inline void put_card(
    const Ruleset* rules, CardLanes* lanes, size_t lane, size_t index
) noexcept nogil:
    cdef Block* block = &lanes.blocks[lane // BLOCK]
    cdef Card card = rules.cards[index]
    cdef int kind
    lanes.card[lane] = index
    lane %= BLOCK
    for kind in range(KINDS):
        block.cost[kind][lane] = count_of(card.cost, kind)
    block.bans[lane], block.points[lane], block.crowns[lane] = card.bans, card.points, card.crowns
    block.colour[lane], block.bonuses[lane] = card.colour, card.bonuses
    block.ability[lane] = card.ability


cdef inline int card_at(const Table* table, const Hand* hand, size_t lane) noexcept nogil:
    return table.market.card[lane] | hand.lanes.card[lane]


cdef inline const Window* window_of(
    const Ruleset* rules, const Table* table, int seat
) noexcept nogil:
    """A restriction for some rounds that holds in the seat's present or next turn, or null."""
    if rarely(rules.has_windows):
        return window_in(&rules.windows[seat], table.round + (seat < table.seat))
    return NULL


cdef inline int slot_of(const Ruleset* rules, int lane) noexcept nogil:
    """The place in Seat.known of one of the hand's lanes."""
    return lane - rules.row_start[DECKS - 1]


cdef inline int jewel_cards(const Seat* seat) noexcept nogil:
    cdef int tier, cards = 0
    for tier in range(TIERS):
        cards += seat.gained[tier]
    return cards


cdef inline void add_to_set(uint64_t* cards, uint32_t card) noexcept nogil:
    cards[card >> 6] |= <uint64_t>1 << (card & 63)


cdef inline bint is_in_set(const uint64_t* cards, uint32_t card) noexcept nogil:
    return cards[card >> 6] >> (card & 63) & 1


cdef inline int draw(const Ruleset* rules, State* state, int deck) noexcept nogil:
    """One step of a Fisher-Yates shuffle, so cards that are never drawn cost nothing."""
    cdef uint8_t* cards = &state.decks[rules.deck_start[deck]]
    cdef int top = state.table.deck_size[deck] - 1
    cdef int buried = state.table.buried[deck]
    cdef int place = top
    if rarely(buried > top):
        state.table.buried[deck] = top
    elif not state.stacked:
        place = buried + below(&state.deck_streams[deck], top + 1 - buried)
    cdef int card = cards[place]
    cards[place] = cards[top]
    state.table.deck_size[deck] = top
    state.table.stocked &= ~only_if(top == 0, bit(deck))
    state.trace.cards[state.trace.card_count & 3] = card
    state.trace.card_count += 1
    return card


cdef inline void bury(const Ruleset* rules, State* state, int deck, int card) noexcept nogil:
    cdef uint8_t* cards = &state.decks[rules.deck_start[deck]]
    memmove(cards + 1, cards, state.table.deck_size[deck])
    cards[0] = card
    state.table.deck_size[deck] += 1
    state.table.buried[deck] += 1
    state.table.stocked |= bit(deck)


cdef inline void refill(const Ruleset* rules, State* state, int lane) noexcept nogil:
    """A gap stays empty when its deck has run out."""
    state.table.shown &= ~bit(lane)
    if has_bit(state.table.stocked, rules.lane_deck[lane]):
        put_card(rules, &state.table.market, lane, draw(rules, state, rules.lane_deck[lane]))
        state.table.shown |= bit(lane)
        state.trace.revealed |= bit(lane)


cdef inline void refill_royal(const Ruleset* rules, State* state, int place) noexcept nogil:
    state.table.royals[place] = NOTHING
    if has_bit(state.table.stocked, ROYALS):
        state.table.royals[place] = draw(rules, state, ROYALS)
        state.trace.revealed |= bit(OTHER_CHANCE)
