# Guessing what a seat cannot see, beyond what base/engine/hidden.pxd guesses: the second card that
# a rival is looking at, and the cards under the decks. A seat remembers those that it put there.
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from variant cimport DECKS

from splendor.engine.interface.enums cimport MAX_CARDS, NOTHING
from splendor.engine.interface.types cimport Move
from splendor.engine.support.machine cimport rarely
from splendor.engine.support.rng cimport Rng, below
from splendor.games.base.engine.hidden cimport (
    determinize as base_determinize, gather_unseen as base_gather_unseen,
)
from splendor.games.base.engine.ruleset cimport Ruleset
from splendor.games.base.engine.state cimport (
    CardLanes, Observation, State, Table, copy_state, draw, take_out,
)
from splendor.games.expansions.engine.enums cimport KEEPING
from splendor.games.expansions.engine.trading_posts cimport (
    BURIAL_NUMBERS, BURIED_CARDS, REMEMBERED, SECOND_CARD, put_under,
)
from splendor.games.expansions.engine.turn cimport play


cdef inline bint any_remembered(const CardLanes* hand) noexcept nogil:
    return hand.card[BURIAL_NUMBERS] != 0


cdef inline int remembered_depth(
    const Ruleset* rules, const Table* table, const CardLanes* hand, int slot
) noexcept nogil:
    """How far above the bottom of its deck the card lies, or NOTHING if it has been drawn since."""
    cdef int deck = rules.card_tier[hand.card[BURIED_CARDS + slot]]
    cdef int number = hand.card[BURIAL_NUMBERS + slot]
    cdef int depth = table.more.burials[deck] - number
    return depth if number and depth < table.more.to_bury[deck] else <int>NOTHING


# noinline
cdef inline void gather_unseen(
    const Ruleset* rules, Observation known, int viewer, State* unseen
) noexcept nogil:
    """The game as the viewer knows it, with every card that it cannot place back in the decks."""
    cdef Table* table = &unseen.table
    cdef int slot
    base_gather_unseen(rules, known, viewer, unseen)
    memcpy(table.more.to_bury, table.buried, DECKS)
    memset(table.buried, 0, DECKS)
    if table.phase == KEEPING and table.seat == viewer:
        take_out(rules, unseen, known.hand.card[SECOND_CARD])
    if any_remembered(known.hand):
        for slot in range(REMEMBERED):
            if remembered_depth(rules, table, known.hand, slot) != NOTHING:
                take_out(rules, unseen, known.hand.card[BURIED_CARDS + slot])


cdef inline void bury_again(
    const Ruleset* rules, State* world, int viewer, int deck
) noexcept nogil:
    cdef const CardLanes* hand = &world.hands[viewer]
    cdef int count = world.table.more.to_bury[deck]
    cdef uint8_t cards[MAX_CARDS + 1]  # by depth; the last is for those that are gone
    cdef int slot, depth
    memset(cards, NOTHING, count)
    for slot in range(REMEMBERED):
        if rules.card_tier[hand.card[BURIED_CARDS + slot]] == deck:
            depth = remembered_depth(rules, &world.table, hand, slot)
            cards[depth] = hand.card[BURIED_CARDS + slot]
    for depth in range(count):
        if cards[depth] == NOTHING:
            cards[depth] = draw(rules, world, deck)
    for depth in range(count - 1, -1, -1):
        put_under(rules, world, cards[depth])
    world.table.more.to_bury[deck] = 0


# noinline
cdef inline void determinize(
    const Ruleset* rules, const State* unseen, int viewer, uint64_t key, State* world
) noexcept nogil:
    """One whole game that agrees with all that the viewer sees."""
    cdef Table* table = &world.table
    cdef int deck
    base_determinize(rules, unseen, viewer, key, world)
    if table.phase == KEEPING and table.seat != viewer:
        deck = table.seats[table.seat].known_tier[table.more.lane - rules.market_lanes]
        world.hands[table.seat].card[SECOND_CARD] = draw(rules, world, deck)
    for deck in range(DECKS):
        if rarely(table.more.to_bury[deck]):
            bury_again(rules, world, viewer, deck)


cdef inline int deck_drawn(const Ruleset* rules, const State* state, Move move) noexcept nogil:
    """The last of the decks that a move turns a card from by chance, or DECKS if there is none."""
    cdef State after
    cdef int deck
    copy_state(rules, state, &after)
    play(rules, &after, move)
    for deck in range(DECKS - 1, -1, -1):
        if state.table.buried[deck] < state.table.deck_size[deck] > after.table.deck_size[deck]:
            return deck
    return DECKS


# noinline
cdef inline int count_outcomes(const Ruleset* rules, const State* state, Move move) noexcept nogil:
    """The equally likely cards that a move may turn up first from one deck; 0 if it turns none.

    Any further cards are left to chance, so luck measured by these still has a mean of zero.
    """
    cdef int deck = deck_drawn(rules, state, move)
    return 0 if deck == DECKS else state.table.deck_size[deck] - state.table.buried[deck]


cdef inline void fix_outcome(
    const Ruleset* rules, State* state, Move move, int outcome
) noexcept nogil:
    cdef int deck = deck_drawn(rules, state, move)
    cdef int size = state.table.deck_size[deck] - state.table.buried[deck]
    cdef uint8_t* cards = &state.decks[rules.tier_start[deck] + state.table.buried[deck]]
    cdef Rng trial = state.deck_streams[deck]
    if state.stacked:
        cards[outcome], cards[size - 1] = cards[size - 1], cards[outcome]
        return
    while below(&trial, size) != <uint32_t>outcome:
        state.deck_streams[deck] = trial
