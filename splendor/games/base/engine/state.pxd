# All that changes during a game. Bots are handed an Observation, never the State.
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from variant cimport (
    DECKS, EXPANSIONS, LIST_BYTES, MARKS, MAX_SEATS, SECRETS, STATE_PADDING, DeckSize, MoreTable,
    copy_lists, reserve_limit_in, token_limit_in,
)

from splendor.engine.interface.enums cimport MAX_CARDS, MAX_NOBLES, MAX_RESERVES
from splendor.engine.support.machine cimport bit, has_bit, rarely
from splendor.engine.support.rng cimport Rng, below
from splendor.engine.support.simd cimport Lanes, every, load, merge, quarter, where
from splendor.games.base.engine.enums cimport ACTING, OVER, TIERS, TIME_TOKEN
from splendor.games.base.engine.gems cimport COLOURS, Gems, total
from splendor.games.base.engine.ruleset cimport BLOCK, MAX_BLOCKS, Card, Ruleset

# Sixteen cards, field by field, so that one vector operation prices them all.
cdef struct Block:
    uint8_t cost[COLOURS][BLOCK]
    uint8_t points[BLOCK]
    uint8_t colour[BLOCK]  # with EXPANSIONS, plus 16 times the card's Trait
    uint8_t marks[MARKS][BLOCK]

# The market or a hand. Each leaves the other's lanes zero, so the two merge with an "or".
cdef struct CardLanes:
    uint8_t card[BLOCK * MAX_BLOCKS + SECRETS]
    Block blocks[MAX_BLOCKS]

# What a seat has done so far. No rule reads it.
cdef struct ActionCounts:
    uint16_t takes[2]  # of different colours; of two alike
    uint16_t reserves[2]  # face up; blind
    uint16_t buys[TIERS]

# One cache line.
cdef struct Seat:
    Gems tokens
    Gems bonuses  # with EXPANSIONS, its gold is what gold cards can add to one purchase
    int points
    uint32_t held  # the hand's lanes that hold a card
    uint16_t cards  # bought
    uint16_t last_purchase  # the round
    uint16_t barred  # noble places that never visit it
    uint16_t claims  # noble places whose requirement it meets
    uint16_t nobles  # noble places that have visited it
    uint8_t known[MAX_RESERVES]  # by hand slot: the card, or NOTHING if reserved blind
    uint8_t known_tier[MAX_RESERVES]
    ActionCounts counts
    int16_t need  # only with EXPANSIONS; see points_short
    uint8_t powers  # likewise; a bit for each Power

# What every player can see.
cdef struct Table:
    Gems bank
    int seat  # to move
    int phase  # a Phase
    int ending  # an Ending, once the phase is OVER
    int round  # from 1
    int passes  # in this round
    int top_points  # the target, less the least points_short of any seat
    uint32_t shown  # market lanes that hold a card
    uint32_t stocked  # deck lanes whose deck holds a card
    uint32_t nobles  # noble places still filled
    DeckSize deck_size[DECKS]
    int milestone  # half the target, until the halfway leaders are known
    uint32_t halfway_leaders  # the seats that were first to end a round on half the target
    Seat seats[MAX_SEATS]
    uint8_t noble_distance[MAX_SEATS][MAX_NOBLES]
    uint64_t sold[4]  # a bit for each card bought
    uint8_t noble_tile[MAX_NOBLES]
    uint8_t noble_points[MAX_NOBLES]
    uint8_t noble_needs[COLOURS][MAX_NOBLES]
    CardLanes market

    # Only with EXPANSIONS.
    uint32_t locked[MAX_SEATS]  # market lanes under a rival's stronghold
    uint16_t traits[MAX_SEATS]  # a bit for each Trait of card that the seat is able to buy
    uint8_t buried[DECKS]  # cards that were put under the deck, and so lie in a real order
    MoreTable more

cdef struct State:
    Table table
    Rng bot_streams[MAX_SEATS]
    Rng deck_streams[DECKS]
    bint stacked  # the decks lie in a real order; otherwise each draw picks at random
    uint8_t decks[MAX_CARDS + 1]  # each tier from its tier_start, the top card last
    uint8_t unused[STATE_PADDING]  # to an odd number of cache lines, which share few cache sets
    CardLanes hands[MAX_SEATS]

# What the seat to move can see.
cdef struct Observation:
    const Table* table
    const CardLanes* hand


cdef inline Observation observe(const State* state) noexcept nogil:
    return Observation(&state.table, &state.hands[state.table.seat])


cdef inline void put_card(
    const Ruleset* rules, CardLanes* lanes, size_t lane, size_t index
) noexcept nogil:
    cdef Block* block = &lanes.blocks[lane // BLOCK]
    cdef const Card* card = &rules.cards[index]
    cdef int colour, mark
    lanes.card[lane] = index
    lane %= BLOCK
    for colour in range(COLOURS):
        block.cost[colour][lane] = card.cost_by_colour[colour]
    block.points[lane] = card.points
    block.colour[lane] = card.colour | (rules.card_trait[index] << 4 if EXPANSIONS else 0)
    for mark in range(MARKS):
        block.marks[mark][lane] = card.marks[mark]


cdef inline int card_in(const CardLanes* lanes, size_t lane) noexcept nogil:
    return lanes.card[lane]


cdef inline int card_at(const Table* table, const CardLanes* hand, size_t lane) noexcept nogil:
    return card_in(&table.market, lane) | card_in(hand, lane)


cdef inline Lanes points_in(const Table* table, const CardLanes* hand, int block) noexcept nogil:
    return merge(load(table.market.blocks[block].points), load(hand.blocks[block].points))


cdef inline Lanes colours_in(const Block* market, const Block* hand) noexcept nogil:
    cdef Lanes colours = merge(load(market.colour), load(hand.colour))
    return where(colours, every(15)) if EXPANSIONS else colours


cdef inline Lanes marks_in(const Block* market, const Block* hand, int mark) noexcept nogil:
    return merge(load(market.marks[mark]), load(hand.marks[mark]))


cdef inline Lanes traits_in(const Block* market, const Block* hand) noexcept nogil:
    return quarter(quarter(merge(load(market.colour), load(hand.colour))))


cdef inline bint has_power(const Seat* seat, int power) noexcept nogil:
    return EXPANSIONS and has_bit(seat.powers, power)


cdef inline int tokens_held(const Seat* seat) noexcept nogil:
    """Gold counts towards the limit, and so does Marvel's Time token."""
    return total(seat.tokens) + has_power(seat, TIME_TOKEN)


cdef inline int token_limit_of(const Ruleset* rules, const Table* table, int seat) noexcept nogil:
    return token_limit_in(&table.more, seat) if EXPANSIONS else rules.options.token_limit


cdef inline int reserve_limit_of(const Ruleset* rules, const Table* table, int seat) noexcept nogil:
    return reserve_limit_in(&table.more, seat) if EXPANSIONS else rules.options.reserve_limit


cdef inline int points_short(const Ruleset* rules, const Seat* seat) noexcept nogil:
    """Zero or less once the seat could win. What a city or Marvel asks counts as points too."""
    return seat.need if EXPANSIONS else rules.options.target_points - seat.points


cdef inline uint32_t deck_lane(const Ruleset* rules, int tier) noexcept nogil:
    return bit(rules.market_lanes + tier)


cdef inline void mark_card(uint64_t* cards, uint32_t card) noexcept nogil:
    cards[card // 64] |= <uint64_t>1 << card % 64


cdef inline bint is_marked(const uint64_t* cards, uint32_t card) noexcept nogil:
    return cards[card // 64] >> card % 64 & 1


# What the drivers and the searches read of a state.

cdef inline int to_move(const State* state) noexcept nogil:
    return state.table.seat


cdef inline int round_of(const State* state) noexcept nogil:
    return state.table.round


cdef inline bint is_over(const State* state) noexcept nogil:
    return state.table.phase == OVER


cdef inline bint is_main_action(Observation seen) noexcept nogil:
    """As against a decision that follows from one."""
    return seen.table.phase == ACTING


cdef inline int observer(Observation seen) noexcept nogil:
    return seen.table.seat


cdef inline Observation observe_as(const State* state, int seat) noexcept nogil:
    return Observation(&state.table, &state.hands[seat])


cdef inline void copy_table(const Table* table, Table* copy) noexcept nogil:
    memcpy(copy, table, sizeof(Table) - LIST_BYTES)
    copy_lists(&table.more, &copy.more)


cdef inline void copy_state(const Ruleset* rules, const State* state, State* copy) noexcept nogil:
    """In two parts, since glibc copies over 2 KB by an instruction that is slow to start."""
    cdef size_t start = sizeof(Table) if EXPANSIONS else 0
    if EXPANSIONS:
        copy_table(&state.table, &copy.table)
    memcpy(<char*>copy + start, <char*>state + start, sizeof(State) - sizeof(state.hands) - start)
    memcpy(copy.hands, state.hands, rules.players * sizeof(CardLanes))


cdef inline int draw(const Ruleset* rules, State* state, int tier) noexcept nogil:
    """One step of a Fisher-Yates shuffle, so cards that are never drawn cost nothing."""
    cdef uint8_t* deck = &state.decks[rules.tier_start[tier]]
    cdef int top = state.table.deck_size[tier] - 1
    cdef int fixed = min(<int>state.table.buried[tier], top) if EXPANSIONS else 0
    cdef int place = top
    if not state.stacked:
        place = fixed + below(&state.deck_streams[tier], top + 1 - fixed)
    cdef int card = deck[place]
    deck[place] = deck[top]
    state.table.deck_size[tier] = top
    if EXPANSIONS:
        state.table.buried[tier] = fixed
    if rarely(top == 0):
        state.table.stocked &= ~deck_lane(rules, tier)
    return card


cdef inline void take_out(const Ruleset* rules, State* state, int card) noexcept nogil:
    """Of a deck that lies in no order."""
    cdef int deck = rules.card_tier[card]
    cdef uint8_t* cards = &state.decks[rules.tier_start[deck]]
    cdef int place = 0
    while cards[place] != card:
        place += 1
    state.table.deck_size[deck] -= 1
    cards[place] = cards[state.table.deck_size[deck]]


cdef inline bint draw_for(const Ruleset* rules, State* state, int lane, int* card) noexcept nogil:
    """The card for a gap in the market. The gap stays empty when its deck has run out."""
    if rarely(state.table.deck_size[rules.lane_tier[lane]] == 0):
        state.table.shown &= ~bit(lane)
        return False
    card[0] = draw(rules, state, rules.lane_tier[lane])
    return True


cdef inline void refill(const Ruleset* rules, State* state, int lane) noexcept nogil:
    cdef int card
    if draw_for(rules, state, lane, &card):
        put_card(rules, &state.table.market, lane, card)
