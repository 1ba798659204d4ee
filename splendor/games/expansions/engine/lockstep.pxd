# Many games in lockstep, as in base/engine/lockstep.pxd: each part of turn.pxd for all the games
# that need it, then the next. Where games differ, a pass sorts them, so that no loop has a branch
# to guess.
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memset

from splendor.engine.interface.enums cimport GREEDY, RANDOM
from splendor.engine.interface.types cimport LOCKSTEP, Bot, Games, Move, only_game
from splendor.engine.support.machine cimport bit, lowest_bits, pop_lowest, rarely
from splendor.engine.support.simd cimport Lanes, every, is_zero, load, to_bits, where
from splendor.games.base.engine.ending cimport end_turn
from splendor.games.base.engine.enums cimport ACTING, RETURN
from splendor.games.base.engine.gems cimport Gems
from splendor.games.base.engine.lockstep cimport Sorted, by_kind, return_at_random
from splendor.games.base.engine.moves cimport index_of, move_of
from splendor.games.base.engine.payment cimport least_gold_payment
from splendor.games.base.engine.ruleset cimport BLOCK, Ruleset
from splendor.games.base.engine.simple cimport random_bits
from splendor.games.base.engine.state cimport Seat, State, Table, card_at
from splendor.games.base.engine.turn cimport begin_returns, must_return, pass_turn
from splendor.games.expansions.engine.consistency cimport check_consistency
from splendor.games.expansions.engine.enums cimport (
    CONQUERING, COPY, COPYING, DISCARD, DISCARDING, FORTIFYING, FREE, GEM, KEEP, KEEPING, LIFT,
    PLACE, PLACING, REMOVE, RESERVE_NOBLE, RESERVING_NOBLE, TAKING_FREE, TAKING_GEM,
)
from splendor.games.expansions.engine.moves cimport Choices, choices_of
from splendor.games.expansions.engine.payment cimport needs_gold_cards, thrifty_payment
from splendor.games.expansions.engine.policies cimport (
    draw_stronghold_step, removals_or_declining, simple_step,
)
from splendor.games.expansions.engine.strongholds cimport besieged
from splendor.games.expansions.engine.turn cimport (
    acquire_as, allow_conquest, award_tiles, begin_step, is_orient, may_gain_tile, next_step,
    pay_for, play, recount, refill_gaps, reserve_card, spend_gold_cards, take_step, take_tokens,
)

cdef struct Agenda:
    uint8_t steps[LOCKSTEP]  # each game's pending steps, from KEEPING up to but not with CONQUERING


cdef inline void note_steps(Agenda* agenda, const State* states, size_t at) noexcept nogil:
    agenda.steps[at] = states[at].table.more.pending >> KEEPING


cdef inline Games with_steps(const Agenda* agenda, uint32_t steps) noexcept nogil:
    cdef Games without = 0
    cdef Lanes pending
    cdef int block
    for block in range(LOCKSTEP // BLOCK):
        pending = where(load(&agenda.steps[BLOCK * block]), every(steps >> KEEPING))
        without |= <Games>to_bits(is_zero(pending)) << BLOCK * block
    return ~without


cdef inline void make_purchases(
    const Ruleset* rules, int seat, State* states, Games buys, const Move* moves, Agenda* agenda
) noexcept nogil:
    """turn.purchase, a step at a time."""
    cdef Gems payments[LOCKSTEP]
    cdef int cards[LOCKSTEP]
    cdef bint is_plain = not (rules.orient_width or rules.more.post_count)
    cdef Games games = buys, orient = 0, spending = 0
    cdef const Seat* buyer
    cdef Gems cost
    cdef size_t at
    while games:
        at = pop_lowest(&games)
        buyer = &states[at].table.seats[seat]
        cards[at] = card_at(&states[at].table, &states[at].hands[seat], index_of(moves[at]))
        cost = rules.cards[cards[at]].cost
        if is_plain:
            payments[at] = least_gold_payment(buyer, cost)
            continue
        payments[at] = thrifty_payment(buyer, cost)
        if rules.orient_width:
            orient |= <Games>is_orient(rules, cards[at]) << at
            spending |= <Games>needs_gold_cards(buyer, cost) << at
    while spending:
        at = pop_lowest(&spending)
        spend_gold_cards(rules, &states[at].table, seat, cards[at], payments[at])
    games = buys & ~orient
    while games:
        at = pop_lowest(&games)
        pay_for(rules, &states[at].table, seat, index_of(moves[at]), cards[at], payments[at])
        acquire_as(rules, &states[at].table, seat, cards[at], True, False)
    while orient:
        at = pop_lowest(&orient)
        pay_for(rules, &states[at].table, seat, index_of(moves[at]), cards[at], payments[at])
        acquire_as(rules, &states[at].table, seat, cards[at], True, True)
    while buys:
        at = pop_lowest(&buys)
        recount(rules, &states[at].table, seat)
        note_steps(agenda, states, at)


cdef inline void make_actions(
    const Ruleset* rules, int seat, State* states, Games live, const Move* moves, Agenda* agenda
) noexcept nogil:
    cdef Sorted sorted = by_kind(moves, live)
    cdef Games games = sorted.takes
    cdef size_t at
    make_purchases(rules, seat, states, sorted.buys, moves, agenda)
    while games:
        at = pop_lowest(&games)
        take_tokens(rules, &states[at].table, seat, index_of(moves[at]))
        note_steps(agenda, states, at)
    games = sorted.reserves
    while games:
        at = pop_lowest(&games)
        reserve_card(rules, &states[at], seat, index_of(moves[at]))
        note_steps(agenda, states, at)
    games = live & ~(sorted.takes | sorted.reserves | sorted.buys)
    while games:
        pass_turn(&states[pop_lowest(&games)].table)


cdef inline void make_steps(
    const Ruleset* rules, int seat, State* states, Games games, int kind, const Move* moves,
    Agenda* agenda,
) noexcept nogil:
    cdef size_t at
    while games:
        at = pop_lowest(&games)
        take_step(rules, &states[at], seat, kind, index_of(moves[at]))
        note_steps(agenda, states, at)


cdef inline void step_simply(
    const Ruleset* rules, bint greedy, int seat, State* states, int step, int kind, Agenda* agenda
) noexcept nogil:
    """One step of `random` or `greedy`, in the games that have come to it."""
    cdef Games games = with_steps(agenda, bit(step)) & ~with_steps(agenda, lowest_bits(step))
    cdef Games chosen = 0
    cdef Choices choices = choices_of(kind, 0)
    cdef Move moves[LOCKSTEP]
    cdef State* state
    cdef size_t at
    while games:
        at = pop_lowest(&games)
        state = &states[at]
        agenda.steps[at] &= ~(bit(step) >> KEEPING)
        if rarely(not begin_step(rules, state, seat, step, &choices)):
            continue
        moves[at] = simple_step(
            rules, &state.table, step, choices, greedy, &state.bot_streams[seat]
        )
        chosen |= only_game(at)
    make_steps(rules, seat, states, chosen, kind, moves, agenda)


cdef inline void fortify_simply(
    const Ruleset* rules, bint greedy, int seat, State* states, Agenda* agenda
) noexcept nogil:
    """Likewise for the stronghold step, which is drawn at once for all the games."""
    cdef Games games = with_steps(agenda, bit(FORTIFYING))
    cdef Games drawn = 0
    cdef uint32_t inputs[4][LOCKSTEP]
    cdef Move moves[LOCKSTEP]
    cdef Choices choices
    cdef size_t at
    cdef int place
    memset(inputs, 0, sizeof(inputs))
    while games:
        at = pop_lowest(&games)
        agenda.steps[at] = 0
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
    make_steps(rules, seat, states, sorted.takes, PLACE, moves, agenda)
    make_steps(rules, seat, states, sorted.reserves, LIFT, moves, agenda)
    make_steps(rules, seat, states, sorted.buys, REMOVE, moves, agenda)


cdef inline void steps_simply(
    const Ruleset* rules, bint greedy, int seat, State* states, Agenda* agenda
) noexcept nogil:
    """All the steps of `random` or `greedy`, up to a conquest."""
    while with_steps(agenda, lowest_bits(TAKING_GEM)):
        step_simply(rules, greedy, seat, states, KEEPING, KEEP, agenda)
        step_simply(rules, greedy, seat, states, DISCARDING, DISCARD, agenda)
        step_simply(rules, greedy, seat, states, COPYING, COPY, agenda)
        step_simply(rules, greedy, seat, states, RESERVING_NOBLE, RESERVE_NOBLE, agenda)
        step_simply(rules, greedy, seat, states, TAKING_FREE, FREE, agenda)
    step_simply(rules, greedy, seat, states, TAKING_GEM, GEM, agenda)
    if rules.more.editions.strongholds:
        fortify_simply(rules, greedy, seat, states, agenda)
        step_simply(rules, greedy, seat, states, PLACING, PLACE, agenda)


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
    """Make the actions. Gives the games that are over, or in which the seat has more to decide."""
    cdef bint is_simple = bot.kind == RANDOM or bot.kind == GREEDY
    cdef Games halted, returning = 0, gaps = 0, tiles = 0
    cdef Agenda agenda
    cdef Table* table
    cdef size_t at
    if rarely(rules.has_windows):  # only a turn that is played alone heeds them
        halted = live
        while live:
            at = pop_lowest(&live)
            play(rules, &states[at], moves[at])
        return halted
    memset(&agenda, 0, sizeof(agenda))
    make_actions(rules, seat, states, live, moves, &agenda)
    if is_simple:
        steps_simply(rules, bot.kind == GREEDY, seat, states, &agenda)
    halted = with_steps(&agenda, lowest_bits(CONQUERING))
    cdef Games games = live
    while games:
        at = pop_lowest(&games)
        table = &states[at].table
        gaps |= <Games>(table.more.gaps != 0) << at
        returning |= <Games>must_return(rules, table, seat) << at
        tiles |= <Games>may_gain_tile(rules, table, seat) << at
        halted |= <Games>(besieged(table, seat) != 0) << at
    halted = halt_for_steps(rules, seat, states, halted)
    gaps, returning = gaps & ~halted, returning & ~halted
    while gaps:
        refill_gaps(rules, &states[pop_lowest(&gaps)])
    if is_simple:
        return_at_random(rules, seat, states, returning, moves)
        returning = 0
    halted |= returning
    while returning:
        begin_returns(&states[pop_lowest(&returning)].table)
    games = tiles & ~halted
    while games:
        at = pop_lowest(&games)
        halted |= <Games>(not award_tiles(rules, &states[at].table, seat, RETURN)) << at
    games = live & ~halted
    while games:
        at = pop_lowest(&games)
        end_turn(rules, &states[at].table, seat)
        if rarely(states[at].table.phase != ACTING):
            halted |= only_game(at)
        check_consistency(rules, &states[at])
    return halted
