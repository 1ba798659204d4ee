# What a move does, and which decision comes next. Moves that come here are legal.
from libc.stdint cimport uint32_t

from splendor.engine.interface.enums cimport NOTHING, TARGET
from splendor.engine.interface.types cimport Move
from splendor.engine.support.machine cimport bit, has_bit, rarely
from splendor.games.duel.engine.abilities cimport (
    carry_out, gain_card, gain_privilege, offer_tokens, pay, place_card, skip_if_idle, use_power,
)
from splendor.games.duel.engine.board cimport fill_board, gives_privilege, open_cells, tokens_in
from splendor.games.duel.engine.consistency cimport check_consistency
from splendor.games.duel.engine.ending cimport end_turn, finish
from splendor.games.duel.engine.enums cimport (
    ACTING, BURY, BUY, BUY_ROYAL, BY_CLAIM, CHOOSE_COLOUR, CHOOSING_ROYAL, CLAIM, COUNTERFEITER,
    COUNTERFEITER_DECK, COUNTERFEITERS, DECLINE, KEEP, LOOK, PASS, PRIVILEGE_TAKES_2, REPLENISH,
    RESERVE, RESERVE_DECK, RESERVING, RETURN, RETURNING, ROYAL, SPEND_PRIVILEGE, STEAL_TOKEN, TAKE,
    TAKING_GOLD, TAKING_TOKENS, USE, USING_ABILITY,
)
from splendor.games.duel.engine.moves cimport (
    index_of, kind_of, open_powers, open_royals, token_room,
)
from splendor.games.duel.engine.payment cimport default_payment
from splendor.games.duel.engine.reserving cimport (
    complete_reservation, keep_or_bury, look_at_deck, reserve,
)
from splendor.games.duel.engine.ruleset cimport ALL_BUT_GOLD, Line, Ruleset, Tokens, one
from splendor.games.duel.engine.state cimport (
    NEW_BOARD, OTHER_CHANCE, Seat, State, Table, card_at, draw, refill, refill_royal,
)

cdef enum:
    PAID_POWERS = 15 << BUY_ROYAL


cdef inline int take_cell(Table* table, Seat* seat, int cell) noexcept nogil:
    table.filled &= ~bit(cell)
    table.golds &= ~bit(cell)
    seat.tokens += one(table.token_at[cell])
    return table.token_at[cell]


cdef inline void begin_action(Table* table) noexcept nogil:
    table.turn.acted, table.passes = True, 0


cdef inline void take_line(const Ruleset* rules, Table* table, Seat* seat, int at) noexcept nogil:
    cdef const Line* line = &rules.lines[at]
    cdef Tokens taken = tokens_in(table, line)
    begin_action(table)
    table.filled &= ~line.mask
    seat.tokens += taken
    seat.counts.takes += 1
    if rarely(gives_privilege(taken)):
        gain_privilege(rules, table, 1 - table.seat)


cdef inline void spend_privilege(Table* table, Seat* seat, int cell) noexcept nogil:
    take_cell(table, seat, cell)
    seat.privileges -= 1
    seat.counts.privileges += 1
    if rarely(has_bit(seat.powers, PRIVILEGE_TAKES_2)):
        if not table.turn.spent_privilege and open_cells(table):
            offer_tokens(table, ALL_BUT_GOLD, 0, 1, False)
    table.turn.spent_privilege = True


cdef inline void replenish(const Ruleset* rules, State* state, Seat* seat) noexcept nogil:
    fill_board(rules, state)
    gain_privilege(rules, &state.table, 1 - state.table.seat)
    state.table.turn.replenished, state.table.passes = True, 0
    state.trace.revealed |= bit(NEW_BOARD)
    seat.counts.replenishments += 1


cdef inline void buy(
    const Ruleset* rules, State* state, Seat* seat, int lane, const Tokens* payment
) noexcept nogil:
    cdef Table* table = &state.table
    cdef int card = card_at(table, &state.hands[table.seat], lane)
    begin_action(table)
    pay(table, seat, payment[0] if payment else default_payment(seat, rules.cards[card].cost))
    if has_bit(seat.held, lane):
        seat.held &= ~bit(lane)
    else:
        refill(rules, state, lane)
    gain_card(rules, table, card)
    seat.hoarding, seat.counts.last_purchase = 0, table.round


cdef inline void take_offered(const Ruleset* rules, State* state, int cell) noexcept nogil:
    cdef Table* table = &state.table
    cdef int kind = take_cell(table, &table.seats[table.seat], cell)
    table.turn.kinds = table.turn.later_kinds & (bit(kind) if table.turn.alike else ALL_BUT_GOLD)
    table.turn.takes_left -= 1
    if table.turn.takes_left:
        table.phase, table.turn.may_stop = TAKING_TOKENS, True
        skip_if_idle(rules, state)


cdef inline void take_royal(const Ruleset* rules, State* state, int place) noexcept nogil:
    """One that is bought is replaced, and one that is earned by crowns is not."""
    cdef Table* table = &state.table
    gain_card(rules, table, table.royals[place])
    table.royals[place] = NOTHING
    if table.turn.bought_royal:
        table.turn.bought_royal = False
        refill_royal(rules, state, place)
    else:
        table.seats[table.seat].royals_due -= 1


# noinline
cdef inline void make_choice(
    const Ruleset* rules, State* state, int phase, int kind, int index
) noexcept nogil:
    """The rarer moves."""
    cdef Table* table = &state.table
    cdef Seat* seat = &table.seats[table.seat]
    if kind != PASS and kind != DECLINE:
        table.passes = 0
    if kind == TAKE:
        take_offered(rules, state, index)
    elif kind == CHOOSE_COLOUR:
        place_card(&rules.cards[table.turn.card], table, seat, index)
    elif kind == STEAL_TOKEN:
        table.seats[1 - table.seat].tokens -= one(index)
        seat.tokens += one(index)
    elif kind == ROYAL:
        take_royal(rules, state, index)
    elif kind == COUNTERFEITER:
        gain_card(rules, table, table.market.card[index])
        refill(rules, state, index)
    elif kind == COUNTERFEITER_DECK:
        gain_card(rules, table, draw(rules, state, COUNTERFEITERS))
        state.trace.revealed |= bit(OTHER_CHANCE)
    elif kind == USE:
        use_power(table, index)
    elif kind == LOOK:
        look_at_deck(rules, state, index)
    elif kind == KEEP or kind == BURY:
        keep_or_bury(rules, state, index, kind == KEEP)
    elif kind == DECLINE and phase == RESERVING:
        table.phase = TAKING_GOLD
    elif kind == DECLINE and phase == USING_ABILITY:
        table.turn.used = seat.powers
    elif kind == PASS:
        table.turn.acted, table.passes = True, min(table.passes + 1, 255)
    elif kind == CLAIM:
        seat.victories = bit(BY_CLAIM)
        seat.counts.turns += 1
        finish(table, TARGET)


# noinline
cdef inline void resolve_effects(const Ruleset* rules, State* state) noexcept nogil:
    """The card's ability, then royals, then the powers that are paid for, up to a decision."""
    cdef Table* table = &state.table
    cdef Seat* seat = &table.seats[table.seat]
    cdef int ability = table.turn.pending
    table.turn.pending = 0
    carry_out(rules, state, ability)
    if table.phase != ACTING:
        return
    if seat.royals_due and open_royals(rules, table, table.seat):
        table.phase = CHOOSING_ROYAL
        return
    seat.royals_due = 0
    if seat.powers & PAID_POWERS and open_powers(rules, table):
        table.phase = USING_ABILITY


cdef inline void after_action(const Ruleset* rules, State* state, Seat* seat) noexcept nogil:
    cdef Table* table = &state.table
    cdef uint32_t powers = seat.powers & PAID_POWERS & ~table.turn.used
    if rarely(table.turn.pending | seat.royals_due | powers != 0):
        resolve_effects(rules, state)
        if table.phase != ACTING:
            return
    if token_room(rules, seat) < 0:
        table.phase, table.turn.used = RETURNING, seat.powers
    else:
        end_turn(rules, table)


cdef inline void play_paying(
    const Ruleset* rules, State* state, Move move, const Tokens* payment
) noexcept nogil:
    """A null payment is the default one."""
    cdef Table* table = &state.table
    cdef Seat* seat = &table.seats[table.seat]
    cdef int kind = kind_of(move), index = index_of(move), phase = table.phase
    table.phase = ACTING  # unless a step asks for another decision
    if kind == TAKE and phase == ACTING:
        take_line(rules, table, seat, index)
    elif kind == RETURN:
        pay(table, seat, one(index))
    elif kind == BUY:
        buy(rules, state, seat, index, payment)
    elif kind == SPEND_PRIVILEGE:
        spend_privilege(table, seat, index)
    elif kind == REPLENISH:
        replenish(rules, state, seat)
    elif kind == RESERVE or kind == RESERVE_DECK:
        begin_action(table)
        reserve(rules, state, kind, index, phase == ACTING)
    elif phase == TAKING_GOLD:
        take_cell(table, seat, index)
        complete_reservation(rules, state)
    else:
        make_choice(rules, state, phase, kind, index)
    if table.turn.acted and table.phase == ACTING:
        after_action(rules, state, seat)
    check_consistency(rules, state)


cdef inline void play(const Ruleset* rules, State* state, Move move) noexcept nogil:
    play_paying(rules, state, move, NULL)


# noinline
cdef inline void play_one(
    const Ruleset* rules, State* state, Move move, const Tokens* payment
) noexcept nogil:
    """`play_paying`, without another copy of its code."""
    play_paying(rules, state, move, payment)
