# What is written down of a game: its summary, its log, and the log as rows of tables.
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from variant cimport MAX_SEATS

from splendor.engine.interface.enums cimport MAX_NOBLES, MAX_WIDTH, NOTHING
from splendor.engine.interface.types cimport NO_MOVE, Header, Move, win_parts
from splendor.engine.support.machine cimport (
    count_bits, has_bit, lowest_bit, only_if, without_lowest,
)
from splendor.engine.support.rows cimport Chunk, Offers, StateRow, signed_bytes
from splendor.games.base.engine.ending cimport final_standing, winners
from splendor.games.base.engine.enums cimport ACTING, BUY, DEALT, PASS, RESERVE, RETURN, TAKE, TIERS
from splendor.games.base.engine.gems cimport Gems, one
from splendor.games.base.engine.moves cimport index_of, kind_of, move_of, open_buys
from splendor.games.base.engine.ruleset cimport Ruleset
from splendor.games.base.engine.state cimport Observation, Seat, State, Table, card_at, card_in
from splendor.games.base.engine.turn cimport default_payment, play_paying

# One for each seat of each game. Python reads it as a NumPy record with these names.
cdef struct Result:
    Header header
    uint16_t takes
    uint16_t pair_takes
    uint16_t reserves
    uint16_t blind_reserves
    uint16_t tier_1
    uint16_t tier_2
    uint16_t tier_3
    uint16_t points
    uint8_t cards
    uint8_t nobles
    # The rest is the same for every seat.
    uint16_t margin  # the most points less the next most
    uint8_t comeback  # no winner was among the first to end a round on half the target


cdef inline void summarise(const Ruleset* rules, const State* state, Result* rows) noexcept nogil:
    cdef const Table* table = &state.table
    cdef uint32_t winning_seats = winners(rules, table)
    cdef int standings[MAX_SEATS]
    cdef int most = 0
    cdef int next_most = 0
    cdef const Seat* seat
    cdef int index, rival, ahead
    for index in range(rules.players):
        seat = &table.seats[index]
        standings[index] = final_standing(rules, table, index)
        next_most = max(next_most, min(most, seat.points))
        most = max(most, seat.points)
    for index in range(rules.players):
        seat = &table.seats[index]
        ahead = 0
        for rival in range(rules.players):
            ahead += standings[rival] > standings[index]
        rows[index] = Result(
            header=Header(
                rounds=table.round,
                ending=table.ending,
                winners=count_bits(winning_seats),
                win_parts=win_parts(rules.players, winning_seats, index),
                ahead=ahead,
            ),
            takes=seat.counts.takes[0],
            pair_takes=seat.counts.takes[1],
            reserves=seat.counts.reserves[0],
            blind_reserves=seat.counts.reserves[1],
            tier_1=seat.counts.buys[0],
            tier_2=seat.counts.buys[1],
            tier_3=seat.counts.buys[2],
            points=seat.points,
            cards=seat.cards,
            nobles=count_bits(seat.nobles),
            margin=most - next_most,
            comeback=table.halfway_leaders != 0 and table.halfway_leaders & winning_seats == 0,
        )


# The log of a game: its opening layout, then each decision.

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
            event.extra_gold = payment[0] != default_payment(rules, state, event.seat, index)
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


# noinline
cdef inline void replay(const Ruleset* rules, State* state, const Event* event) noexcept nogil:
    play_paying(rules, state, logged_move(event), &event.gems)


# A position before a turn, as rows.

cdef inline bint begins_turn(const State* state) noexcept nogil:
    return state.table.phase == ACTING


cdef inline void describe_state(
    const Ruleset* rules, const State* state, StateRow* row
) noexcept nogil:
    cdef const Table* table = &state.table
    cdef const Seat* seat = &table.seats[table.seat]
    cdef int rival, best = 0
    for rival in range(rules.players):
        best = max(best, <int>only_if(rival != table.seat, table.seats[rival].points))
    row.bank, row.tokens, row.bonuses = table.bank, seat.tokens, seat.bonuses
    row.points, row.lead = seat.points, seat.points - best
    row.cards, row.hand = seat.cards, count_bits(seat.held)


cdef inline Offers offers_in(const Ruleset* rules, Observation seen) noexcept nogil:
    cdef const Table* table = seen.table
    cdef uint32_t buys = open_buys(rules, table, seen.hand, table.seat)
    return Offers(table.shown, table.seats[table.seat].held, buys)


# The base game's events, as rows of turns and of purchases.

cdef enum:  # the actions beyond the kinds of move
    TAKE_TWO = PASS + 1
    RESERVE_BLIND = PASS + 2

cdef struct TurnRow:
    uint64_t game
    uint64_t gems
    uint32_t card
    uint32_t noble
    uint16_t round
    uint16_t points
    uint16_t returned
    uint8_t seat
    uint8_t action

cdef struct PurchaseRow:
    uint64_t game
    uint64_t gems
    uint32_t card
    uint16_t round
    uint16_t points
    uint8_t seat
    uint8_t reserved
    uint8_t tier
    uint8_t bonus


cdef inline size_t write_turns(Chunk chunk, void* out) noexcept nogil:
    """The facts are the ids of the cards and of the nobles."""
    cdef TurnRow* rows = <TurnRow*>out - 1
    cdef const Event* event
    cdef const Event* action = <const Event*>chunk.events
    cdef uint64_t change = 0, returned = 0, goes_on, spends
    cdef size_t index, count = 0
    cdef int64_t game = -1  # of the last action
    cdef bint is_pair
    # Each event writes its turn's row afresh, since the CPU could not predict a branch on its kind.
    for index in range(chunk.size):
        event = <const Event*>chunk.events + index
        game = chunk.games[index] if event.kind <= PASS else game
        if game != chunk.games[index]:  # the deal, or the rest of a turn that was begun earlier
            continue
        goes_on, spends = -<uint64_t>(event.kind > PASS), -<uint64_t>(event.kind > RESERVE)
        count += event.kind <= PASS
        action = <const Event*>(<size_t>action & goes_on | <size_t>event & ~goes_on)
        change = (change & goes_on) + ((event.gems ^ spends) - spends)
        returned = (returned & goes_on) + (event.kind == RETURN)
        is_pair = (action.kind == TAKE) & (action.gems & 0x0202020202ULL != 0)
        rows[count] = TurnRow(
            game=chunk.games[index],
            gems=signed_bytes(change),
            card=chunk.facts[0][action.card],
            noble=chunk.facts[1][event.noble],
            round=event.round,
            points=event.points,
            returned=returned,
            seat=event.seat,
            action=action.kind + (TAKE_TWO - TAKE) * is_pair
            + (RESERVE_BLIND - RESERVE) * ((action.kind == RESERVE) & action.hidden),
        )
    return count


cdef inline size_t write_purchases(Chunk chunk, void* out) noexcept nogil:
    """The facts are the cards' ids, tiers, bonuses and points."""
    cdef PurchaseRow* rows = <PurchaseRow*>out
    cdef const Event* event
    cdef size_t index, count = 0
    for index in range(chunk.size):
        event = <const Event*>chunk.events + index
        rows[count] = PurchaseRow(
            game=chunk.games[index],
            gems=event.gems,
            card=chunk.facts[0][event.card],
            round=event.round,
            points=chunk.facts[3][event.card],
            seat=event.seat,
            reserved=event.hidden,
            tier=chunk.facts[1][event.card],
            bonus=chunk.facts[2][event.card],
        )
        count += event.kind == BUY
    return count
