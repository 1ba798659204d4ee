# Many games in lockstep, as in base/engine/lockstep.pxd: each part of turn.pxd for all the games
# that need it, then the next. Where games differ, a pass sorts them, so that no loop has a branch
# to guess.
from libc.stdint cimport uint32_t, uint8_t
from libc.string cimport memset

from variant cimport MoreTable

from splendor.engine.interface.enums cimport GREEDY, RANDOM
from splendor.engine.interface.types cimport LOCKSTEP, Bot, Games, Move, of_kind, only_game
from splendor.engine.support.machine cimport only_if, pop_lowest, rarely
from splendor.engine.support.rng cimport any_bit
from splendor.games.base.engine.ending cimport end_turn
from splendor.games.base.engine.enums cimport ACTING, RETURN
from splendor.games.base.engine.gems cimport Gems
from splendor.games.base.engine.lockstep cimport Sorted, by_kind, return_at_random
from splendor.games.base.engine.moves cimport index_of, move_of
from splendor.games.base.engine.payment cimport least_gold_payment
from splendor.games.base.engine.ruleset cimport Ruleset
from splendor.games.base.engine.simple cimport random_bits
from splendor.games.base.engine.state cimport Seat, State, Table, card_at
from splendor.games.base.engine.turn cimport begin_returns, must_return
from splendor.games.expansions.engine.consistency cimport check_consistency
from splendor.games.expansions.engine.enums cimport (
    COPY, COPYING, DISCARD, FORTIFYING, FREE, GEM, KEEP, KEEPING, LIFT, PLACE, PLACING, REMOVE,
    TAKING_FREE, TAKING_GEM,
)
from splendor.games.expansions.engine.moves cimport Choices, choices_in, choices_of, is_skipped
from splendor.games.expansions.engine.payment cimport (
    Bill, bill_for, gold_cards_for, thrifty_payment,
)
from splendor.games.expansions.engine.policies cimport (
    draw_stronghold_step, removals_or_declining, simple_step,
)
from splendor.games.expansions.engine.powers cimport task_due
from splendor.games.expansions.engine.strongholds cimport besieged
from splendor.games.expansions.engine.turn cimport (
    acquire_bought, allow_conquest, begin_step, carry_on, do_task, do_task_of_kind, fortify,
    has_openings, is_plain_end, is_special, may_gain_tile, next_step, next_task, pass_action,
    pay_for, play, recount, refill_gaps, reserve_card, spend_gold_cards, take_tokens,
)


cdef inline Games make_purchases(
    const Ruleset* rules, int seat, State* states, Games buys, const Move* moves
) noexcept nogil:
    """turn.purchase, a step at a time. This and the next give the games that have tasks."""
    cdef Gems payments[LOCKSTEP]
    cdef int cards[LOCKSTEP]
    cdef bint is_plain = not (rules.orient_width or rules.more.post_count or rules.has_powers)
    cdef Games games = buys, special = 0, spending = 0, busy = 0
    cdef const Seat* buyer
    cdef Bill bill
    cdef size_t at
    while games:
        at = pop_lowest(&games)
        buyer = &states[at].table.seats[seat]
        cards[at] = card_at(&states[at].table, &states[at].hands[seat], index_of(moves[at]))
        if is_plain:
            payments[at] = least_gold_payment(buyer, rules.cards[cards[at]].cost)
            continue
        bill = bill_for(rules, &states[at].table, seat, cards[at])
        payments[at] = thrifty_payment(bill)
        special |= <Games>is_special(rules, cards[at]) << at
        if rules.orient_width:
            spending |= <Games>(gold_cards_for(bill, buyer.tokens) > 0) << at
    while spending:
        at = pop_lowest(&spending)
        spend_gold_cards(rules, &states[at].table, seat, cards[at], payments[at])
    games = buys & ~special
    while games:
        at = pop_lowest(&games)
        pay_for(rules, &states[at].table, seat, index_of(moves[at]), cards[at], payments[at])
        acquire_bought(rules, &states[at].table, seat, cards[at], False)
    while special:
        at = pop_lowest(&special)
        pay_for(rules, &states[at].table, seat, index_of(moves[at]), cards[at], payments[at])
        acquire_bought(rules, &states[at].table, seat, cards[at], True)
    while buys:
        at = pop_lowest(&buys)
        recount(rules, &states[at].table, seat)
        busy |= <Games>(states[at].table.more.task_count != 0) << at
    return busy


cdef inline Games make_actions(
    const Ruleset* rules, int seat, State* states, Games live, Sorted sorted, const Move* moves
) noexcept nogil:
    cdef Games games = sorted.takes, busy = make_purchases(rules, seat, states, sorted.buys, moves)
    cdef size_t at
    while games:
        at = pop_lowest(&games)
        take_tokens(rules, &states[at].table, seat, index_of(moves[at]))
        busy |= <Games>(states[at].table.more.task_count != 0) << at
    games = sorted.reserves
    while games:
        at = pop_lowest(&games)
        reserve_card(rules, &states[at], seat, index_of(moves[at]))
        busy |= <Games>(states[at].table.more.task_count != 0) << at
    games = live & ~(sorted.takes | sorted.reserves | sorted.buys)
    while games:
        pass_action(&states[pop_lowest(&games)].table)
    return busy


cdef inline void note_task(uint8_t* due, const State* states, size_t at) noexcept nogil:
    """What the game's next task is, or 0."""
    cdef const MoreTable* more = &states[at].table.more
    due[at] = only_if(more.task_count != 0, more.tasks[max(1, more.task_count) - 1].what)


cdef inline void step_simply(
    const Ruleset* rules, bint greedy, int seat, State* states, int step, int kind, uint8_t* due
) noexcept nogil:
    """One step of `random` or `greedy`, in the games that have come to it."""
    cdef Games games = of_kind(due, step)
    cdef Choices choices
    cdef State* state
    cdef Move move
    cdef size_t at
    while games:
        at = pop_lowest(&games)
        state = &states[at]
        if step == COPYING:
            state.table.more.acquired = task_due(&state.table).amount
        choices = choices_in(rules, &state.table, seat, step)
        if rarely(is_skipped(choices)):
            state.table.more.task_count -= 1
        else:
            move = simple_step(rules, &state.table, step, choices, greedy, &state.bot_streams[seat])
            do_task_of_kind(rules, state, seat, kind, index_of(move))
        note_task(due, states, at)


# noinline
cdef inline void do_tasks_simply(
    const Ruleset* rules, bint greedy, int seat, State* states, Games games
) noexcept nogil:
    """The modules' commonest tasks are sorted. The others are too many and too rare for that."""
    cdef uint8_t due[LOCKSTEP]
    cdef Choices choices = choices_of(DISCARD, 0)
    cdef State* state
    cdef Move move
    cdef int step
    memset(due, 0, sizeof(due))
    while games:
        note_task(due, states, pop_lowest(&games))
    step_simply(rules, greedy, seat, states, KEEPING, KEEP, due)
    step_simply(rules, greedy, seat, states, COPYING, COPY, due)
    step_simply(rules, greedy, seat, states, TAKING_FREE, FREE, due)
    step_simply(rules, greedy, seat, states, TAKING_GEM, GEM, due)
    games = ~of_kind(due, 0)
    while games:
        state = &states[pop_lowest(&games)]
        while state.table.more.task_count and next_task(rules, &state.table, seat, &choices):
            step = task_due(&state.table).what
            move = simple_step(rules, &state.table, step, choices, greedy, &state.bot_streams[seat])
            do_task(rules, state, seat, move)


cdef inline void fortify_all(
    int seat, State* states, Games games, int kind, const Move* moves
) noexcept nogil:
    cdef size_t at
    while games:
        at = pop_lowest(&games)
        fortify(&states[at].table, seat, kind, index_of(moves[at]))


cdef inline void fortify_simply(
    const Ruleset* rules, bint greedy, int seat, State* states, Games games
) noexcept nogil:
    """The stronghold step of `random` or `greedy`, which is drawn at once for all the games."""
    cdef Games drawn = 0
    cdef uint32_t inputs[4][LOCKSTEP]
    cdef Move moves[LOCKSTEP]
    cdef Choices choices
    cdef State* state
    cdef size_t at
    cdef int place
    memset(inputs, 0, sizeof(inputs))
    while games:
        at = pop_lowest(&games)
        if not rarely(not begin_step(rules, &states[at], seat, FORTIFYING, &choices)):
            inputs[0][at], inputs[1][at] = choices.sets[0], choices.sets[1]
            inputs[2][at] = removals_or_declining(choices, greedy)
            inputs[3][at] = random_bits(&states[at].bot_streams[seat])
            drawn |= only_game(at)
    for place in range(LOCKSTEP):
        moves[place] = draw_stronghold_step(
            inputs[0][place], inputs[1][place], inputs[2][place], inputs[3][place]
        ) - move_of(PLACE, 0)
    cdef Sorted sorted = by_kind(moves, drawn)  # the three kinds stand where the actions' do
    fortify_all(seat, states, sorted.takes, PLACE, moves)
    fortify_all(seat, states, sorted.reserves, LIFT, moves)
    fortify_all(seat, states, sorted.buys, REMOVE, moves)
    while sorted.reserves:
        state = &states[pop_lowest(&sorted.reserves)]
        begin_step(rules, state, seat, PLACING, &choices)
        fortify(&state.table, seat, PLACE, any_bit(&state.bot_streams[seat], choices.sets[0]))


# noinline
cdef inline Games halt_for_steps(
    const Ruleset* rules, int seat, State* states, Games games
) noexcept nogil:
    """Gives the games in which a step is now due, a conquest among them."""
    cdef Games halted = 0
    cdef size_t at
    while games:
        at = pop_lowest(&games)
        allow_conquest(rules, &states[at].table, seat)
        halted |= <Games>next_step(rules, &states[at], seat) << at
    return halted


cdef inline Games play_lockstep(
    const Ruleset* rules, const Bot* bot, int seat, State* states, Games live, Move* moves
) noexcept nogil:
    """Make the actions. Gives the games that may be over, or have more for the seat to decide."""
    cdef bint is_simple = bot.kind == RANDOM or bot.kind == GREEDY
    cdef Games games = live, returning = 0, gaps = 0, sieges = 0, unusual = 0
    cdef Table* table
    cdef size_t at
    # One game gains nothing here, and only a turn that is played alone heeds windows.
    if rarely(rules.has_windows) or live & live - 1 == 0:
        while games:
            at = pop_lowest(&games)
            play(rules, &states[at], moves[at])
        return live
    cdef Sorted sorted = by_kind(moves, live)
    cdef Games halted = make_actions(rules, seat, states, live, sorted, moves)
    if is_simple and halted:
        do_tasks_simply(rules, bot.kind == GREEDY, seat, states, halted)
        halted = 0
    if rules.more.editions.strongholds and is_simple:
        fortify_simply(rules, bot.kind == GREEDY, seat, states, sorted.buys)
    elif rules.more.editions.strongholds:
        halted |= sorted.buys
    if halted:
        halted = halt_for_steps(rules, seat, states, halted)
    games = live & ~halted
    while games:
        at = pop_lowest(&games)
        table = &states[at].table
        gaps |= <Games>(table.more.gaps != 0) << at
        returning |= <Games>must_return(rules, table, seat) << at
        unusual |= <Games>may_gain_tile(rules, table, seat) << at
        sieges |= <Games>(besieged(table, seat) != 0) << at
    games = live & ~halted if has_openings(rules) else 0
    while games:
        at = pop_lowest(&games)
        unusual |= <Games>(not is_plain_end(rules, &states[at].table, seat)) << at
    if sieges:
        halted |= halt_for_steps(rules, seat, states, sieges)
        gaps, returning, unusual = gaps & ~halted, returning & ~halted, unusual & ~halted
    while gaps:
        refill_gaps(rules, &states[pop_lowest(&gaps)])
    if is_simple:
        return_at_random(rules, seat, states, returning, moves)
        returning = 0
    games, halted = unusual & ~returning, halted | returning | unusual
    while returning:
        begin_returns(&states[pop_lowest(&returning)].table)
    while games:
        at = pop_lowest(&games)
        carry_on(rules, &states[at], RETURN)
        check_consistency(rules, &states[at])
    games = live & ~halted
    while games:
        at = pop_lowest(&games)
        end_turn(rules, &states[at].table, seat)
        if rarely(states[at].table.phase != ACTING):
            halted |= only_game(at)
        check_consistency(rules, &states[at])
    return halted
