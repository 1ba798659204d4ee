# What is written down: a summary of each game and, on request, each decision.
# splendor/_layout.py reads these structs as NumPy records.
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memset

from splendor._engine.ending cimport standing_now, winners
from splendor._engine.gems cimport Gems, one
from splendor._engine.machine cimport count_bits, has_bit, lowest_bit, only_if
from splendor._engine.moves cimport BUY, RESERVE, RETURN, TAKE, Move, index_of, kind_of
from splendor._engine.ruleset cimport MAX_NOBLES, MAX_SEATS, MAX_WIDTH, NOTHING, TIERS, Ruleset
from splendor._engine.state cimport Conduct, Seat, State, Table, card_at, card_in
from splendor._engine.turn cimport play_paying, usual_payment

cdef enum:
    WHOLE_WIN = 12  # so that a win shared by two, three or four is a whole number
    DEALT = 6  # the kind of event for a card or noble of the opening layout
    MAX_OPENING = TIERS * MAX_WIDTH + MAX_NOBLES

# One for each seat of each game.
cdef struct Result:
    Conduct conduct
    uint16_t points
    uint8_t twelfths  # of the win
    uint8_t ahead  # seats that finished above it
    uint8_t cards
    uint8_t nobles
    # The rest is the same for every seat.
    uint16_t rounds
    uint16_t margin  # the most points less the next most
    uint8_t ending
    uint8_t winners
    uint8_t comeback  # no winner was among the first to end a round on half the target
    uint8_t unused

cdef struct Event:
    Gems gems  # moved between the seat and the bank
    uint16_t round
    uint16_t points  # the seat's, afterwards
    uint8_t seat
    uint8_t kind  # a kind of move, or DEALT
    uint8_t index  # the move's
    uint8_t card  # bought or reserved
    uint8_t revealed  # turned face up
    uint8_t noble  # the tile that visited, or was dealt
    uint8_t hidden  # whether the card came from a deck or a hand, not the market
    uint8_t extra_gold  # whether a purchase spent more gold than it had to
    uint8_t unused[4]


cdef inline int twelfths(uint32_t winning_seats, int seat) noexcept nogil:
    return only_if(has_bit(winning_seats, seat), WHOLE_WIN // count_bits(winning_seats))


cdef inline void summarise(const Ruleset* rules, const Table* table, Result* rows) noexcept nogil:
    cdef uint32_t winning_seats = winners(rules, table)
    cdef int standings[MAX_SEATS]
    cdef int most = 0
    cdef int next_most = 0
    cdef const Seat* seat
    cdef int index, rival, ahead
    for index in range(rules.players):
        seat = &table.seats[index]
        standings[index] = standing_now(rules, table, index)
        next_most = max(next_most, min(most, seat.points))
        most = max(most, seat.points)
    for index in range(rules.players):
        seat = &table.seats[index]
        ahead = 0
        for rival in range(rules.players):
            ahead += standings[rival] > standings[index]
        rows[index] = Result(
            conduct=seat.conduct,
            points=seat.points,
            twelfths=twelfths(winning_seats, index),
            ahead=ahead,
            cards=seat.cards,
            nobles=count_bits(seat.nobles),
            rounds=table.round,
            margin=most - next_most,
            ending=table.ending,
            winners=count_bits(winning_seats),
            comeback=table.halfway_leaders != 0 and table.halfway_leaders & winning_seats == 0,
            unused=0,
        )


cdef inline void begin_event(const Table* table, int kind, Event* event) noexcept nogil:
    memset(event, 0, sizeof(Event))
    event.round = table.round
    event.seat = table.seat
    event.kind = kind
    event.card = event.revealed = event.noble = NOTHING


cdef inline int log_opening(const Ruleset* rules, const Table* table, Event* events) noexcept nogil:
    cdef int count = 0
    cdef int index
    for index in range(rules.market_lanes):
        if has_bit(table.shown, index):
            begin_event(table, DEALT, &events[count])
            events[count].revealed = card_in(&table.market, index)
            count += 1
    for index in range(rules.noble_count):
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
    event.index = index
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
