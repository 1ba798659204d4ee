# Many games in step, as in classic/in_step.pxd: each part of turn.pxd for all games, then the next.
from libc.stdint cimport uint32_t

from splendor._engine.classic.enums cimport ACTING, BUY, RETURN
from splendor._engine.classic.in_step cimport Sorted, by_kind, return_at_random
from splendor._engine.classic.moves cimport index_of, kind_of, move_of
from splendor._engine.classic.ruleset cimport Ruleset
from splendor._engine.classic.state cimport State
from splendor._engine.classic.turn cimport begin_returns, must_return, pass_turn
from splendor._engine.modules.consistency cimport check_consistency
from splendor._engine.modules.enums cimport CONQUERING, DISCARD, FORTIFYING, PLACING, TAKING_GEM
from splendor._engine.modules.moves cimport Choices, choices_of
from splendor._engine.modules.simple cimport simple_step
from splendor._engine.modules.strongholds cimport besieged
from splendor._engine.modules.turn cimport (
    begin_step, begin_turn, close_turn, default_payment, next_step, play, purchase, refill_gaps,
    reserve_card, take_step, take_tokens,
)
from splendor._engine.seam.enums cimport GREEDY, NOTHING, RANDOM
from splendor._engine.seam.types cimport Bot, Games, Move, only_game
from splendor._engine.support.machine cimport (
    bit, has_bit, lowest_bit, lowest_bits, pop_lowest, rarely,
)


cdef inline void make_actions(
    const Ruleset* rules, int seat, State* states, Games live, const Move* moves
) noexcept nogil:
    cdef Sorted sorted = by_kind(moves, live)
    cdef Games games = live
    cdef size_t at
    cdef int lane
    while games and rules.more.conquerors:
        begin_turn(rules, &states[pop_lowest(&games)].table, seat)
    games = sorted.buys
    while games:
        at = pop_lowest(&games)
        lane = index_of(moves[at])
        purchase(rules, &states[at], seat, lane, default_payment(rules, &states[at], seat, lane))
    games = sorted.takes
    while games:
        at = pop_lowest(&games)
        take_tokens(rules, &states[at].table, seat, index_of(moves[at]))
    games = sorted.reserves
    while games:
        at = pop_lowest(&games)
        reserve_card(rules, &states[at], seat, index_of(moves[at]))
    games = live & ~(sorted.takes | sorted.reserves | sorted.buys)
    while games:
        pass_turn(&states[pop_lowest(&games)].table)


cdef inline Games having(State* states, Games games, uint32_t steps) noexcept nogil:
    cdef Games found = 0
    cdef size_t at
    while games:
        at = pop_lowest(&games)
        found |= <Games>(states[at].table.more.pending & steps != 0) << at
    return found


cdef inline Games step_simply(
    const Ruleset* rules, bint greedy, int seat, State* states, Games games, int step
) noexcept nogil:
    """One step, which all these games have come to; NOTHING for whichever is next in each.

    Gives those in which a conquest was chosen. It is not yet made.
    """
    cdef Games conquests = 0
    cdef Choices choices = choices_of(DISCARD, 0)
    cdef State* state
    cdef Move move
    cdef size_t at
    cdef int now
    while games:
        at = pop_lowest(&games)
        state = &states[at]
        now = lowest_bit(state.table.more.pending) if step == NOTHING else step
        if not begin_step(rules, state, seat, now, &choices):
            continue
        move = simple_step(rules, &state.table, now, choices, greedy, &state.bot_streams[seat])
        if step == CONQUERING:
            conquests |= <Games>(kind_of(move) == BUY) << at
        else:
            take_step(rules, state, seat, move)
    return conquests


cdef inline Games steps_simply(
    const Ruleset* rules, bint greedy, int seat, State* states, Games live
) noexcept nogil:
    """All the steps of `random` or `greedy`, up to a conquest. Gives the games that chose one."""
    cdef Games busy = having(states, live, lowest_bits(CONQUERING))
    cdef Games games = having(states, busy, lowest_bits(TAKING_GEM))
    while games:
        step_simply(rules, greedy, seat, states, games, NOTHING)
        games = having(states, games, lowest_bits(TAKING_GEM))
    step_simply(rules, greedy, seat, states, having(states, busy, bit(TAKING_GEM)), TAKING_GEM)
    if not rules.more.editions.strongholds:
        return 0
    games = having(states, busy, bit(FORTIFYING))
    step_simply(rules, greedy, seat, states, games, FORTIFYING)
    step_simply(rules, greedy, seat, states, having(states, games, bit(PLACING)), PLACING)
    games = live if has_bit(rules.more.conquerors, seat) else 0
    return step_simply(rules, greedy, seat, states, games, CONQUERING)


cdef inline Games play_in_step(
    const Ruleset* rules, const Bot* bot, int seat, State* states, Games live, Move* moves
) noexcept nogil:
    """Make the actions. Gives the games that are over, or in which the seat has more to decide."""
    cdef bint is_simple = bot.kind == RANDOM or bot.kind == GREEDY
    cdef Games halted = 0, returning = 0, gaps = 0
    cdef Games games
    cdef size_t at
    make_actions(rules, seat, states, live, moves)
    if is_simple:
        games = halted = steps_simply(rules, bot.kind == GREEDY, seat, states, live)
        while games:
            at = pop_lowest(&games)
            states[at].table.phase = CONQUERING
            play(rules, &states[at], move_of(BUY, lowest_bit(besieged(&states[at].table, seat))))
    else:
        games = having(states, live, ~<uint32_t>0)
        while games:
            at = pop_lowest(&games)
            halted |= <Games>next_step(rules, &states[at], seat) << at
    games = live & ~halted
    while games:
        at = pop_lowest(&games)
        gaps |= <Games>(states[at].table.more.gaps != 0) << at
        returning |= <Games>must_return(rules, &states[at].table, seat) << at
    while gaps:
        refill_gaps(rules, &states[pop_lowest(&gaps)])
    if is_simple:
        return_at_random(rules, seat, states, returning, moves)
        returning = 0
    halted |= returning
    while returning:
        begin_returns(&states[pop_lowest(&returning)].table)
    games = live & ~halted
    while games:
        at = pop_lowest(&games)
        close_turn(rules, &states[at].table, seat, RETURN)
        if rarely(states[at].table.phase != ACTING):
            halted |= only_game(at)
        check_consistency(rules, &states[at])
    return halted
