# Guessing what a seat cannot see. Only the table and the seat's own hand come in, so a guess
# cannot depend on the truth. Cards that a seat has put under a deck count as unseen again.
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from splendor.engine.interface.enums cimport NOTHING
from splendor.engine.interface.types cimport Move
from splendor.engine.support.machine cimport has_bit, lowest_bit, only_if, without_lowest
from splendor.engine.support.rng cimport below, branch
from splendor.games.duel.engine.enums cimport DECKS, ROYAL_WIDTH, TIERS
from splendor.games.duel.engine.ruleset cimport Ruleset
from splendor.games.duel.engine.setup cimport seed_bots, seed_chance
from splendor.games.duel.engine.state cimport (
    LOOK_DEPTH, Observation, Seat, State, Table, add_to_set, card_at, draw, is_in_set, put_card,
    slot_of,
)
from splendor.games.duel.engine.turn cimport play_one

cdef enum:
    SAMPLED_OUTCOMES = 12


cdef inline uint32_t blind_lanes(const Ruleset* rules, const Seat* seat) noexcept nogil:
    """The lanes of a hand whose cards only their holder knows."""
    cdef uint32_t lanes = seat.held, blind = 0
    while lanes:
        blind |= only_if(seat.known[slot_of(rules, lowest_bit(lanes))] == NOTHING, lanes & -lanes)
        lanes = without_lowest(lanes)
    return blind


cdef inline void mark_seen(Observation known, int viewer, uint64_t* seen) noexcept nogil:
    """All but the rival's hand."""
    cdef const Table* table = known.table
    cdef uint32_t lanes = table.shown | table.seats[viewer].held
    cdef int at
    for at in range(4):
        seen[at] = table.seats[0].owned[at] | table.seats[1].owned[at]
    while lanes:
        add_to_set(seen, card_at(table, known.hand, lowest_bit(lanes)))
        lanes = without_lowest(lanes)
    for at in range(ROYAL_WIDTH):
        add_to_set(seen, table.royals[at])
    for at in range(LOOK_DEPTH):
        if viewer == table.seat and has_bit(table.turn.looked, at):
            add_to_set(seen, known.hand.looked_at[at])


# noinline
cdef inline void gather_unseen(
    const Ruleset* rules, Observation known, int viewer, State* unseen
) noexcept nogil:
    """The game as the viewer knows it, with all that only the rival knows back in the decks."""
    cdef const Seat* rival = &known.table.seats[1 - viewer]
    cdef uint32_t lanes = rival.held & ~blind_lanes(rules, rival)
    cdef uint64_t seen[4]
    cdef uint8_t* cards
    cdef int deck, card, size
    memset(unseen, 0, sizeof(State))
    unseen.table, unseen.hands[viewer] = known.table[0], known.hand[0]
    mark_seen(known, viewer, seen)
    while lanes:
        card = rival.known[slot_of(rules, lowest_bit(lanes))]
        add_to_set(seen, card)
        put_card(rules, &unseen.hands[1 - viewer].lanes, lowest_bit(lanes), card)
        lanes = without_lowest(lanes)
    for deck in range(DECKS):
        cards, size = &unseen.decks[rules.deck_start[deck]], 0
        for card in range(rules.deck_start[deck], rules.deck_start[deck + 1]):
            cards[size] = card
            size += not is_in_set(seen, card)
        unseen.table.deck_size[deck] = size


# noinline
cdef inline void determinize(
    const Ruleset* rules, const State* unseen, int viewer, uint64_t key, State* world
) noexcept nogil:
    """One whole game that agrees with all that the viewer sees."""
    cdef Table* table = &world.table
    cdef const Seat* rival = &unseen.table.seats[1 - viewer]
    cdef uint32_t lanes = blind_lanes(rules, rival)
    cdef uint8_t* cards
    cdef int tier, at, other
    world[0] = unseen[0]
    seed_chance(world, key)
    seed_bots(rules, world, key)
    for tier in range(TIERS):
        cards = &world.decks[rules.deck_start[tier]]
        for at in range(table.buried[tier]):
            other = at + below(&world.deck_streams[tier], table.deck_size[tier] - at)
            cards[at], cards[other] = cards[other], cards[at]
    while lanes:
        at, lanes = lowest_bit(lanes), without_lowest(lanes)
        other = draw(rules, world, rival.known_tier[slot_of(rules, at)])
        put_card(rules, &world.hands[1 - viewer].lanes, at, other)
    for at in range(LOOK_DEPTH):
        if viewer != table.seat and has_bit(table.turn.looked, at):
            world.hands[table.seat].looked_at[at] = draw(rules, world, table.turn.looked_tier)


cdef inline bint has_secrets(const Ruleset* rules, const State* state, int viewer) noexcept nogil:
    return blind_lanes(rules, &state.table.seats[1 - viewer]) != 0


cdef inline void reshuffle(State* world, int outcome) noexcept nogil:
    """Another future from here, the same for the same number."""
    seed_chance(world, branch(world.bag_stream ^ world.deck_streams[0], outcome))


# noinline
cdef inline int count_outcomes(const Ruleset* rules, const State* state, Move move) noexcept nogil:
    """A replenishment has too many outcomes to list, so a sample stands in for them."""
    cdef State after = state[0]
    after.trace.revealed = 0
    play_one(rules, &after, move, NULL)
    return SAMPLED_OUTCOMES if after.trace.revealed else 0


cdef inline void fix_outcome(
    const Ruleset* rules, State* state, Move move, int outcome
) noexcept nogil:
    """The samples differ from one decision to the next, or their errors would add up."""
    cdef const Seat* seats = &state.table.seats[0]
    state.stacked, state.script_left = False, 0
    reshuffle(state, (seats[0].counts.turns + seats[1].counts.turns) * SAMPLED_OUTCOMES + outcome)
