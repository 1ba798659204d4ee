# What is written down of a game: its summary, its log, and the log as rows of tables.
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from splendor.engine.interface.enums cimport NOTHING
from splendor.engine.interface.types cimport NO_MOVE, Header, Move, win_parts
from splendor.engine.support.machine cimport count_bits, has_bit, lowest_bit
from splendor.engine.support.rows cimport Chunk, Offers, StateRow, signed_bytes
from splendor.games.duel.engine.ending cimport best_colour_points, winners
from splendor.games.duel.engine.enums cimport (
    ACTING, BUY, BY_COLOUR, BY_CROWNS, BY_POINTS, CELLS, CLAIM, COUNTERFEITER_DECK,
    COUNTERFEITER_WIDTH, COUNTERFEITERS, DEALT, KEEP, MAX_WIDTH, REPLENISH, RESERVE_DECK, RETURN,
    ROYAL_WIDTH, ROYALS, SEATS, SPEND_PRIVILEGE, TAKING_GOLD, TIERS,
)
from splendor.games.duel.engine.moves cimport index_of, kind_of, move_of, open_buys
from splendor.games.duel.engine.payment cimport default_payment
from splendor.games.duel.engine.refusals cimport card_named
from splendor.games.duel.engine.ruleset cimport LANES, Ruleset, Tokens, beyond
from splendor.games.duel.engine.state cimport (
    LOOK_DEPTH, Observation, Seat, State, Table, Trace, jewel_cards,
)
from splendor.games.duel.engine.turn cimport play_one

# One for each seat of each game. Python reads it as a NumPy record with these names.
cdef struct Result:
    Header header
    uint16_t turns
    uint16_t extra_turns
    uint16_t takes
    uint16_t reserves
    uint16_t blind_reserves
    uint16_t privileges  # spent
    uint16_t replenishments
    uint16_t points
    uint16_t crowns
    uint16_t colour_points  # in its best colour
    uint8_t cards
    uint8_t tier_1
    uint8_t tier_2
    uint8_t tier_3
    uint8_t royals
    uint8_t counterfeiters
    # The rest is the same for both seats.
    uint16_t margin  # the difference in points
    uint8_t comeback  # the loser was the first to have half the points
    uint8_t victory  # the first Victory met, plus one; 0 if the game was stopped
    uint8_t by_points  # since a winner may meet several
    uint8_t by_crowns
    uint8_t by_colour


cdef inline void describe_play(const Seat* seat, Result* row) noexcept nogil:
    row.turns, row.extra_turns = seat.counts.turns, seat.counts.extra_turns
    row.takes, row.replenishments = seat.counts.takes, seat.counts.replenishments
    row.reserves, row.blind_reserves = seat.counts.reserves[0], seat.counts.reserves[1]
    row.privileges = seat.counts.privileges
    row.points, row.crowns, row.colour_points = seat.points, seat.crowns, best_colour_points(seat)
    row.tier_1, row.tier_2, row.tier_3 = seat.gained[0], seat.gained[1], seat.gained[2]
    row.cards = jewel_cards(seat)
    row.royals, row.counterfeiters = seat.gained[ROYALS], seat.gained[COUNTERFEITERS]


cdef inline void summarise(const Ruleset* rules, const State* state, Result* rows) noexcept nogil:
    cdef const Table* table = &state.table
    cdef uint32_t won = winners(rules, table)
    cdef uint32_t victories = table.seats[0].victories | table.seats[1].victories
    cdef int lead = table.seats[0].points - table.seats[1].points
    cdef Result* row
    cdef int seat
    memset(rows, 0, SEATS * sizeof(Result))
    for seat in range(SEATS):
        row = &rows[seat]
        row.header = Header(
            table.round, table.ending, count_bits(won), win_parts(SEATS, won, seat),
            not has_bit(won, seat),
        )
        describe_play(&table.seats[seat], row)
        row.margin, row.comeback = max(lead, -lead), table.halfway_leader & ~won != 0
        row.victory = lowest_bit(victories) + 1 if victories else 0
        row.by_points, row.by_crowns = has_bit(victories, BY_POINTS), has_bit(victories, BY_CROWNS)
        row.by_colour = has_bit(victories, BY_COLOUR)


# The log of a game: its opening layout, then each decision.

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
    uint8_t own_payment  # whether it differed from the default one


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
        event.paid = default_payment(seat, rules.cards[event.card].cost)
        if payment:
            event.own_payment, event.paid = payment[0] != event.paid, payment[0]
    state.trace.revealed = state.trace.card_count = state.trace.token_count = 0
    memset(state.trace.cards, NOTHING, sizeof(state.trace.cards))
    play_one(rules, state, move, payment)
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


# noinline
cdef inline void replay(const Ruleset* rules, State* state, const Event* event) noexcept nogil:
    play_one(rules, state, logged_move(event), &event.paid)


# A position before a turn, as rows.

cdef inline bint begins_turn(const State* state) noexcept nogil:
    cdef const Table* table = &state.table
    return table.phase == ACTING and not table.turn.spent_privilege | table.turn.replenished


cdef inline void describe_state(
    const Ruleset* rules, const State* state, StateRow* row
) noexcept nogil:
    """The bank is what lies on the board."""
    cdef const Table* table = &state.table
    cdef const Seat* seat = &table.seats[table.seat]
    row.bank = rules.supply - table.bag - table.seats[0].tokens - table.seats[1].tokens
    row.tokens, row.bonuses = seat.tokens, seat.bonuses
    row.points, row.lead = seat.points, seat.points - table.seats[1 - table.seat].points
    row.cards, row.hand = jewel_cards(seat), count_bits(seat.held)
    row.crowns, row.privileges = seat.crowns, seat.privileges


cdef inline Offers offers_in(const Ruleset* rules, Observation seen) noexcept nogil:
    cdef const Table* table = seen.table
    cdef uint32_t buys = open_buys(rules, table, seen.hand, table.seat)
    return Offers(table.shown & rules.jewel_lanes, table.seats[table.seat].held, buys)


# Duel's events, as rows of turns and of purchases.

cdef enum:
    BUY_COUNTERFEITER = CLAIM + 1  # the one action beyond the kinds of move

cdef enum:  # the facts of `write_turns`, in each of which another kind of card gives -1
    CARD_IDS
    COUNTERFEITER_IDS
    ROYAL_IDS

cdef struct TurnRow:
    uint64_t game
    uint64_t gems
    uint32_t card
    uint32_t counterfeiter
    uint32_t royal
    uint16_t round
    uint16_t points
    uint16_t crowns
    uint16_t returned
    uint8_t seat
    uint8_t extra_turn
    uint8_t privileges
    uint8_t replenished
    uint8_t action

cdef struct PurchaseRow:
    uint64_t game
    uint64_t gems
    uint32_t card
    uint16_t round
    uint8_t seat
    uint8_t reserved
    uint8_t tier
    uint8_t bonus
    uint8_t points
    uint8_t crowns


cdef inline uint32_t higher(uint32_t known, int32_t other) noexcept nogil:
    return max(<int32_t>known, other)


cdef inline void add_event(TurnRow* row, const Event* event, const Chunk* chunk) noexcept nogil:
    cdef int32_t counterfeiter = chunk.facts[<int>COUNTERFEITER_IDS][event.card]
    if event.phase == ACTING and event.kind <= CLAIM:
        row.action = event.kind if counterfeiter < 0 else <int>BUY_COUNTERFEITER
        row.card = chunk.facts[<int>CARD_IDS][event.card]
    if event.unseen and event.phase == TAKING_GOLD and row.action == RESERVE_DECK:
        row.card = chunk.facts[<int>CARD_IDS][event.drawn_1]
    row.privileges += event.kind == SPEND_PRIVILEGE
    row.replenished |= event.kind == REPLENISH
    row.returned += event.kind == RETURN
    row.counterfeiter = higher(row.counterfeiter, counterfeiter)
    row.royal = higher(row.royal, chunk.facts[<int>ROYAL_IDS][event.card])
    row.points, row.crowns = event.points, event.crowns


cdef inline size_t write_turns(Chunk chunk, void* out) noexcept nogil:
    cdef TurnRow* first = <TurnRow*>out - 1
    cdef TurnRow* row = first
    cdef const Event* event
    cdef uint64_t change = 0
    cdef int turn = -1
    cdef bint is_first
    cdef size_t index
    memset(first, 0, sizeof(TurnRow))
    for index in range(chunk.size):
        event = <const Event*>chunk.events + index
        is_first = row == first or row.game != <uint64_t>chunk.games[index]
        if is_first and (event.kind == DEALT or event.phase != ACTING):
            continue  # the deal, or the rest of a turn that was begun earlier
        if is_first or event.turn != turn:
            row, change, turn = row + 1, 0, event.turn
            memset(row, 0, sizeof(TurnRow))
            row.game, row.round, row.seat = chunk.games[index], event.round, event.seat
            row.extra_turn = not is_first and (row - 1).seat == event.seat
            row.counterfeiter = row.royal = chunk.facts[<int>CARD_IDS][<int>NOTHING]
        change += event.gained - event.paid
        row.gems = signed_bytes(change)
        add_event(row, event, &chunk)
    return row - first


cdef inline size_t write_purchases(Chunk chunk, void* out) noexcept nogil:
    """Of jewel cards. The facts are their ids, tiers, bonuses, points and crowns."""
    cdef PurchaseRow* rows = <PurchaseRow*>out
    cdef const Event* event
    cdef size_t index, count = 0
    for index in range(chunk.size):
        event = <const Event*>chunk.events + index
        rows[count] = PurchaseRow(
            game=chunk.games[index],
            gems=event.paid,
            card=chunk.facts[0][event.card],
            round=event.round,
            seat=event.seat,
            reserved=event.from_hand,
            tier=chunk.facts[1][event.card],
            bonus=chunk.facts[2][event.card],
            points=chunk.facts[3][event.card],
            crowns=chunk.facts[4][event.card],
        )
        count += (event.kind == BUY) & (chunk.facts[0][event.card] >= 0)
    return count
