# Guessing what a seat cannot see. Only the table and the seat's own hand come in, so a guess
# cannot depend on the truth.
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from variant cimport DECKS

from splendor.engine.interface.enums cimport NOTHING
from splendor.engine.interface.types cimport Move, Perspective
from splendor.engine.support.machine cimport (
    count_bits, has_bit, list_bits_of_byte, lowest_bit, without_lowest,
)
from splendor.engine.support.rng cimport branch
from splendor.games.base.engine.enums cimport BUY, RESERVE, TIERS
from splendor.games.base.engine.moves cimport index_of, kind_of
from splendor.games.base.engine.ruleset cimport Ruleset
from splendor.games.base.engine.setup cimport seed_bots, seed_decks
from splendor.games.base.engine.state cimport (
    CardLanes, Observation, Seat, State, Table, card_at, copy_state, copy_table, draw, is_marked,
    mark_card, put_card,
)
from splendor.games.base.engine.turn cimport leaves_gap


cdef inline bint holds_in_slot(const Ruleset* rules, const Seat* seat, int slot) noexcept nogil:
    return has_bit(seat.held, rules.market_lanes + slot)


cdef inline int list_unmarked(
    const uint64_t* marked, uint32_t card, uint32_t end, uint8_t* deck
) noexcept nogil:
    """From `card` to `end`, eight at a time where it can. Gives how many."""
    cdef uint32_t eight
    cdef int size = 0
    while card + 8 <= end:
        eight = marked[card // 64] >> card % 64
        if card % 64 > 56:
            eight |= marked[card // 64 + 1] << 64 - card % 64
        eight = ~eight & 255
        list_bits_of_byte(eight, card, deck + size)
        card, size = card + 8, size + count_bits(eight)
    for card in range(card, end):
        deck[size] = card  # overwritten if it is marked, which saves a branch
        size += not is_marked(marked, card)
    return size


# noinline
cdef inline void gather_unseen(
    const Ruleset* rules, Observation known, int viewer, State* unseen
) noexcept nogil:
    """The game as the viewer knows it, with rivals' blind reserves put back in the decks."""
    cdef const Table* table = known.table
    cdef const CardLanes* hand = known.hand
    cdef char* hidden = <char*>unseen + sizeof(Table)
    cdef uint64_t seen[4]
    cdef uint32_t lanes = table.shown | table.seats[viewer].held
    cdef int rival, slot, card, tier
    memset(hidden, 0, <char*>(unseen.hands + rules.players) - hidden)
    copy_table(table, &unseen.table)
    memcpy(&unseen.hands[viewer], hand, sizeof(CardLanes))
    memcpy(seen, table.sold, sizeof(seen))
    while lanes:
        mark_card(seen, card_at(table, hand, lowest_bit(lanes)))
        lanes = without_lowest(lanes)
    for rival in range(rules.players):
        for slot in range(rules.options.reserve_limit):
            card = table.seats[rival].known[slot]
            if holds_in_slot(rules, &table.seats[rival], slot) and card != NOTHING:
                mark_card(seen, card)
                put_card(rules, &unseen.hands[rival], rules.market_lanes + slot, card)
    for tier in range(DECKS):
        card = rules.tier_start[tier]
        unseen.table.deck_size[tier] = list_unmarked(
            seen, card, rules.tier_start[tier + 1], &unseen.decks[card]
        )


# noinline
cdef inline void determinize(
    const Ruleset* rules, const State* unseen, int viewer, uint64_t key, State* world
) noexcept nogil:
    """One whole game that agrees with all that the viewer sees."""
    cdef const Seat* seat
    cdef int rival, slot, card
    copy_state(rules, unseen, world)
    seed_decks(world, key)
    seed_bots(rules, world, key)
    for rival in range(rules.players):
        seat = &world.table.seats[rival]
        for slot in range(rules.options.reserve_limit):
            if rival != viewer and holds_in_slot(rules, seat, slot) and seat.known[slot] == NOTHING:
                card = draw(rules, world, seat.known_tier[slot])
                put_card(rules, &world.hands[rival], rules.market_lanes + slot, card)


cdef inline uint32_t unknown_lanes(
    const Ruleset* rules, const Table* table, Perspective view, int seat
) noexcept nogil:
    """The lanes of a hand whose cards the viewer does not know."""
    cdef uint32_t lanes = table.seats[seat].held
    cdef uint32_t unknown = lanes & view.revealed if seat == view.mover else 0
    while lanes and seat != view.viewer:
        if table.seats[seat].known[lowest_bit(lanes) - rules.market_lanes] == NOTHING:
            unknown |= lanes & -lanes
        lanes = without_lowest(lanes)
    return unknown


cdef inline bint has_secrets(const Ruleset* rules, const State* state, int viewer) noexcept nogil:
    """Whether a rival holds something that the viewer has not seen."""
    cdef uint32_t lanes = 0
    cdef int seat
    for seat in range(rules.players):
        lanes |= unknown_lanes(rules, &state.table, Perspective(viewer, 0, 0), seat)
    return lanes != 0


cdef inline void reshuffle(State* world, int outcome) noexcept nogil:
    """Another future from here, the same for the same number."""
    seed_decks(world, branch(world.deck_streams[0], outcome))


cdef inline int deck_drawn(const Ruleset* rules, Move move) noexcept nogil:
    """The tier of the deck that a move turns a card from, if it has one, or else TIERS."""
    cdef int lane = index_of(move)
    if (kind_of(move) == BUY or kind_of(move) == RESERVE) and leaves_gap(rules, lane):
        return rules.lane_tier[lane]
    return lane - rules.market_lanes if kind_of(move) == RESERVE else <int>TIERS


# noinline
cdef inline int count_outcomes(const Ruleset* rules, const State* state, Move move) noexcept nogil:
    """How many equally likely things chance can do with a move; 0 if it has no part in it."""
    cdef int tier = deck_drawn(rules, move)
    return 0 if tier == TIERS else state.table.deck_size[tier]


cdef inline void fix_outcome(
    const Ruleset* rules, State* state, Move move, int outcome
) noexcept nogil:
    cdef int tier = deck_drawn(rules, move)
    cdef uint8_t* deck = &state.decks[rules.tier_start[tier]]
    cdef int top = state.table.deck_size[tier] - 1
    deck[outcome], deck[top] = deck[top], deck[outcome]
    state.stacked = True
