# The log of a game: its opening layout, then each decision.
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memset

from splendor._engine.classic.enums cimport (
    BUY, DEALT, MAX_NOBLES, MAX_WIDTH, RESERVE, RETURN, TAKE, TIERS,
)
from splendor._engine.classic.gems cimport Gems, one
from splendor._engine.classic.moves cimport index_of, kind_of, move_of
from splendor._engine.classic.ruleset cimport Ruleset
from splendor._engine.classic.state cimport Seat, State, Table, card_at, card_in
from splendor._engine.classic.turn cimport play_paying, usual_payment
from splendor._engine.seam.enums cimport NOTHING
from splendor._engine.seam.types cimport NO_MOVE, Move
from splendor._engine.support.machine cimport has_bit, lowest_bit, without_lowest

cdef enum:
    MAX_OPENING = TIERS * MAX_WIDTH + MAX_NOBLES

# Python reads it with these names.
cdef struct Event:
    Gems gems  # moved between the seat and the bank
    uint16_t round
    uint16_t points  # the seat's, afterwards
    uint8_t seat
    uint8_t kind  # a MoveKind
    uint8_t choice  # the move's index
    uint8_t card  # bought or reserved
    uint8_t revealed  # turned face up
    uint8_t noble  # the tile that visited, or was dealt
    uint8_t hidden  # whether the card came from a deck or a hand, not the market
    uint8_t extra_gold  # whether a purchase spent more gold than it had to


cdef inline void begin_event(const Table* table, int kind, Event* event) noexcept nogil:
    memset(event, 0, sizeof(Event))
    event.round = table.round
    event.seat = table.seat
    event.kind = kind
    event.card = event.revealed = event.noble = NOTHING


cdef inline int log_opening(const Ruleset* rules, const State* state, Event* events) noexcept nogil:
    cdef const Table* table = &state.table
    cdef int count = 0
    cdef int index
    for index in range(rules.market_lanes):
        if has_bit(table.shown, index):
            begin_event(table, DEALT, &events[count])
            events[count].revealed = card_in(&table.market, index)
            count += 1
    for index in range(rules.options.noble_count):
        begin_event(table, DEALT, &events[count])
        events[count].noble = table.noble_tile[index]
        count += 1
    return count


cdef inline void play_logged(
    const Ruleset* rules, State* state, Move move, const Gems* payment, Event* event
) noexcept nogil:
    """Play a move, and describe it by what changed."""
    cdef Table* table = &state.table
    cdef Seat* seat = &table.seats[table.seat]
    cdef Seat before = seat[0]
    cdef int kind = kind_of(move)
    cdef int index = index_of(move)
    begin_event(table, kind, event)
    event.choice = index
    if kind == BUY:
        event.card = card_at(table, &state.hands[event.seat], index)
        if payment:
            event.extra_gold = payment[0] != usual_payment(rules, state, event.seat, index)
    play_paying(rules, state, move, payment)
    event.points = seat.points
    if kind == TAKE or kind == RESERVE:
        event.gems = seat.tokens - before.tokens
    elif kind == BUY:
        event.gems = before.tokens - seat.tokens
    elif kind == RETURN:
        event.gems = one(index)
    if kind == RESERVE:
        event.card = card_in(&state.hands[event.seat], lowest_bit(seat.held ^ before.held))
    if kind == RESERVE or kind == BUY:
        event.hidden = index >= rules.market_lanes
        if has_bit(table.shown, index):
            event.revealed = card_in(&table.market, index)
    if seat.nobles != before.nobles:
        event.noble = table.noble_tile[lowest_bit(seat.nobles ^ before.nobles)]


cdef inline void rewrite_log(
    const Ruleset* rules, const State* state, const State* world, Event* events, size_t count
) noexcept nogil:
    """Make a state's log agree with a world that differs from it in hidden cards."""
    cdef uint8_t stand_in[256]
    cdef uint32_t lanes
    cdef size_t index
    cdef int seat
    for index in range(256):
        stand_in[index] = index
    for seat in range(rules.players):
        lanes = state.table.seats[seat].held
        while lanes:
            index = card_in(&state.hands[seat], lowest_bit(lanes))
            stand_in[index] = card_in(&world.hands[seat], lowest_bit(lanes))
            lanes = without_lowest(lanes)
    for index in range(count):
        events[index].card = stand_in[events[index].card]


cdef inline Move logged_move(const Event* event) noexcept nogil:
    return NO_MOVE if event.kind == DEALT else move_of(event.kind, event.choice)


cdef inline void replay(const Ruleset* rules, State* state, const Event* event) noexcept nogil:
    play_paying(rules, state, logged_move(event), &event.gems)
