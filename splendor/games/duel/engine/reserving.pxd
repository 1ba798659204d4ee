# Cards into the hand. Nothing is drawn until the cards and the gold have all been chosen, so
# the order of those choices tells the player nothing.
from libc.stdint cimport uint32_t

from splendor.engine.interface.enums cimport NOTHING
from splendor.engine.support.machine cimport (
    bit, count_bits, has_bit, is_single, lowest_bit, lowest_bits, rarely, without_lowest,
)
from splendor.games.duel.engine.enums cimport (
    BURYING, KEEPING, RESERVE_5_AND_2, RESERVE_DECK, RESERVING, TAKING_GOLD,
)
from splendor.games.duel.engine.moves cimport hand_room, reservable_cards, reservable_decks
from splendor.games.duel.engine.ruleset cimport Ruleset
from splendor.games.duel.engine.state cimport (
    LOOK_DEPTH, OTHER_CHANCE, Hand, Seat, State, Table, bury, draw, put_card, refill, slot_of,
)


cdef inline int hold_card(
    const Ruleset* rules, State* state, int index, int card, bint is_blind
) noexcept nogil:
    """Put it in the first free lane of that seat's hand, and give the lane."""
    cdef Seat* seat = &state.table.seats[index]
    cdef int lane = lowest_bit(rules.hand_lanes & ~seat.held)
    put_card(rules, &state.hands[index].lanes, lane, card)
    seat.held |= bit(lane)
    seat.known[slot_of(rules, lane)] = NOTHING if is_blind else card
    seat.known_tier[slot_of(rules, lane)] = rules.cards[card].deck
    seat.counts.reserves[is_blind] += 1
    return lane


cdef inline void complete_reservation(const Ruleset* rules, State* state) noexcept nogil:
    """Blind cards are drawn first. The gaps then fill from the left."""
    cdef Table* table = &state.table
    cdef int card
    while table.turn.blind:
        card = draw(rules, state, lowest_bit(table.turn.blind))
        state.trace.revealed |= bit(hold_card(rules, state, table.seat, card, True))
        table.turn.blind = without_lowest(table.turn.blind)
    while table.turn.gaps:
        refill(rules, state, lowest_bit(table.turn.gaps))
        table.turn.gaps = without_lowest(table.turn.gaps)


cdef inline bint may_pick_another(const Ruleset* rules, const State* state) noexcept nogil:
    cdef const Table* table = &state.table
    cdef const Seat* seat = &table.seats[table.seat]
    cdef uint32_t cards
    if not rarely(has_bit(seat.powers, RESERVE_5_AND_2)):
        return False
    cards = reservable_cards(rules, table, &state.hands[table.seat])
    return (
        hand_room(rules, seat) > count_bits(table.turn.blind)
        and cards | reservable_decks(rules, table) != 0
    )


cdef inline void reserve(
    const Ruleset* rules, State* state, int kind, int index, bint is_action
) noexcept nogil:
    cdef Table* table = &state.table
    if kind == RESERVE_DECK:
        table.turn.blind |= bit(index)
    else:
        hold_card(rules, state, table.seat, table.market.card[index], False)
        table.shown &= ~bit(index)
        table.turn.gaps |= bit(index)
    if is_action and may_pick_another(rules, state):
        table.phase, table.turn.may_stop = RESERVING, True
    elif is_action or table.turn.may_stop:  # otherwise it is a royal's, which gives no gold
        table.phase = TAKING_GOLD
    else:
        complete_reservation(rules, state)


cdef inline void look_at_deck(const Ruleset* rules, State* state, int tier) noexcept nogil:
    cdef Table* table = &state.table
    cdef int count = min(<int>LOOK_DEPTH, table.deck_size[tier])
    cdef int place
    for place in range(count):
        state.hands[table.seat].looked_at[place] = draw(rules, state, tier)
    table.phase, table.turn.looked, table.turn.looked_tier = KEEPING, lowest_bits(count), tier
    state.trace.revealed |= bit(OTHER_CHANCE)


cdef inline void keep_or_bury(
    const Ruleset* rules, State* state, int place, bint keeps
) noexcept nogil:
    """The last card follows by itself. It lies lowest."""
    cdef Table* table = &state.table
    cdef const Hand* hand = &state.hands[table.seat]
    table.turn.looked &= ~bit(place)
    if keeps:
        hold_card(rules, state, table.seat, hand.looked_at[place], True)
    else:
        bury(rules, state, table.turn.looked_tier, hand.looked_at[place])
    if is_single(table.turn.looked):
        bury(rules, state, table.turn.looked_tier, hand.looked_at[lowest_bit(table.turn.looked)])
        table.turn.looked = 0
    if table.turn.looked:
        table.phase = BURYING
