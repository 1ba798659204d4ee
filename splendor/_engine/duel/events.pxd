# The log of a game: its opening layout, then each decision.
from libc.stdint cimport uint16_t, uint64_t, uint8_t
from libc.string cimport memset

from splendor._engine.duel.codes cimport card_named
from splendor._engine.duel.enums cimport (
    BUY, CELLS, COUNTERFEITER_DECK, COUNTERFEITER_WIDTH, DEALT, KEEP, MAX_WIDTH, ROYALS,
    ROYAL_WIDTH, SEATS, TIERS,
)
from splendor._engine.duel.moves cimport index_of, kind_of, move_of
from splendor._engine.duel.payment cimport usual_payment
from splendor._engine.duel.ruleset cimport LANES, Ruleset
from splendor._engine.duel.state cimport LOOK_DEPTH, Seat, State, Table, Trace
from splendor._engine.duel.tokens cimport Tokens, beyond
from splendor._engine.duel.turn cimport play_paying
from splendor._engine.seam.enums cimport NOTHING
from splendor._engine.seam.types cimport NO_MOVE, Move
from splendor._engine.support.machine cimport count_bits, has_bit, out_of_line

cdef enum:
    MAX_OPENING = TIERS * MAX_WIDTH + COUNTERFEITER_WIDTH + ROYAL_WIDTH + 1

# Python reads it with these names.
cdef struct Event:
    Tokens gained  # by the seat
    Tokens paid  # or returned
    uint64_t draws  # from the bag, in order from the lowest four bits: each kind plus one
    uint64_t more_draws  # after sixteen
    uint16_t round
    uint16_t turn  # the number of the game's turns before it
    uint16_t points  # the seat's, afterwards
    uint16_t crowns
    uint8_t seat
    uint8_t phase  # before it
    uint8_t kind  # a MoveKind
    uint8_t choice  # the move's index
    uint8_t card  # gained, or picked for the hand
    uint8_t drawn_1  # the cards that left a deck, in order, with any that only the seat saw first
    uint8_t drawn_2
    uint8_t drawn_3
    uint8_t unseen  # how many of them the opponent did not see
    uint8_t from_hand  # whether a card bought was reserved
    uint8_t own_payment  # whether it differed from the usual one

ctypedef void (*Payer)(const Ruleset*, State*, Move, const Tokens*) noexcept nogil


cdef inline void begin_event(const Table* table, int kind, Event* event) noexcept nogil:
    memset(event, 0, sizeof(Event))
    event.round, event.seat, event.phase, event.kind = table.round, table.seat, table.phase, kind
    event.turn = table.seats[0].counts.turns + table.seats[1].counts.turns
    event.card = event.drawn_1 = event.drawn_2 = event.drawn_3 = NOTHING


cdef inline void log_draw(Event* event, int at, uint64_t kind) noexcept nogil:
    if at < 16:
        event.draws |= kind + 1 << 4 * at
    else:
        event.more_draws |= kind + 1 << 4 * (at - 16)


cdef inline int log_opening(const Ruleset* rules, const State* state, Event* events) noexcept nogil:
    """The board, and then each face-up card."""
    cdef const Table* table = &state.table
    cdef int count = 1
    cdef int at
    begin_event(table, DEALT, events)
    for at in range(CELLS):
        if has_bit(table.filled, rules.spiral[at]):
            log_draw(events, at, table.token_at[rules.spiral[at]])
    for at in range(rules.row_start[ROYALS]):
        if has_bit(table.shown, at):
            begin_event(table, DEALT, &events[count])
            events[count].drawn_1 = table.market.card[at]
            count += 1
    for at in range(ROYAL_WIDTH):
        if table.royals[at] != NOTHING:
            begin_event(table, DEALT, &events[count])
            events[count].drawn_1 = table.royals[at]
            count += 1
    return count


cdef inline void log_chance(const Ruleset* rules, const State* state, Event* event) noexcept nogil:
    cdef const Trace* trace = &state.trace
    cdef int at
    for at in range(trace.token_count):
        log_draw(event, at, trace.tokens[at])
    event.drawn_1, event.drawn_2, event.drawn_3 = trace.cards[0], trace.cards[1], trace.cards[2]
    event.unseen = count_bits(trace.revealed & rules.hand_lanes)
    if state.table.turn.looked:
        event.unseen = trace.card_count
    if event.kind == COUNTERFEITER_DECK:
        event.card = event.drawn_1


cdef inline void play_logged(
    const Ruleset* rules, State* state, Move move, const Tokens* payment, Event* event
) noexcept nogil:
    """Play a move, and describe it by what changed."""
    cdef const Seat* seat = &state.table.seats[state.table.seat]
    cdef Tokens before = seat.tokens
    begin_event(&state.table, kind_of(move), event)
    event.choice, event.card = index_of(move), card_named(state, move)
    if event.kind == KEEP:
        event.card = state.hands[event.seat].looked_at[event.choice]
    if event.kind == BUY:
        event.from_hand = has_bit(seat.held, event.choice)
        event.paid = usual_payment(seat, rules.cards[event.card].cost)
        if payment:
            event.own_payment, event.paid = payment[0] != event.paid, payment[0]
    state.trace.revealed = state.trace.card_count = state.trace.token_count = 0
    memset(state.trace.cards, NOTHING, sizeof(state.trace.cards))
    (<Payer>out_of_line(<void*>play_paying))(rules, state, move, payment)
    if event.kind != BUY:
        event.paid = beyond(before, seat.tokens)
    event.gained = seat.tokens + event.paid - before
    event.points, event.crowns = seat.points, seat.crowns
    log_chance(rules, state, event)


cdef inline void rewrite_log(
    const Ruleset* rules, const State* state, const State* world, Event* events, size_t count
) noexcept nogil:
    """Make a state's log agree with a world that differs from it in hidden cards."""
    cdef const Table* table = &state.table
    cdef uint8_t swap[256]
    cdef Event* event
    cdef size_t index
    cdef int at, seat, tier
    for at in range(256):
        swap[at] = at
    for seat in range(SEATS):
        for at in range(LANES):
            if has_bit(table.seats[seat].held, at):
                swap[state.hands[seat].lanes.card[at]] = world.hands[seat].lanes.card[at]
    for at in range(LOOK_DEPTH):
        if has_bit(table.turn.looked, at):
            swap[state.hands[table.seat].looked_at[at]] = world.hands[table.seat].looked_at[at]
    for tier in range(TIERS):
        for at in range(rules.deck_start[tier], rules.deck_start[tier] + table.buried[tier]):
            swap[state.decks[at]] = world.decks[at]
    for index in range(count):
        event = &events[index]
        event.card, event.drawn_1 = swap[event.card], swap[event.drawn_1]
        event.drawn_2, event.drawn_3 = swap[event.drawn_2], swap[event.drawn_3]


cdef inline Move logged_move(const Event* event) noexcept nogil:
    return NO_MOVE if event.kind == DEALT else move_of(event.kind, event.choice)


cdef inline void replay(const Ruleset* rules, State* state, const Event* event) noexcept nogil:
    (<Payer>out_of_line(<void*>play_paying))(rules, state, logged_move(event), &event.paid)
