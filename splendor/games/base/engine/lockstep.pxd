# Many games in lockstep. Each small part of a turn is done for all the games that need it before
# the next part begins, so the CPU has few branches to guess and always has independent work to
# overlap. Games share nothing, so each goes exactly as it would alone.
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memset

from splendor.engine.interface.enums cimport GREEDY, RANDOM
from splendor.engine.interface.types cimport LOCKSTEP, Bot, Games, Move, only_game
from splendor.engine.support.machine cimport pop_lowest, rarely
from splendor.engine.support.simd cimport equal, every, load, to_bits
from splendor.games.base.engine.consistency cimport check_consistency
from splendor.games.base.engine.enums cimport ACTING, BUY, RESERVE, TAKE
from splendor.games.base.engine.gems cimport Gems
from splendor.games.base.engine.moves cimport Actions, index_of, kind_of, open_actions
from splendor.games.base.engine.ruleset cimport BLOCK, Ruleset
from splendor.games.base.engine.simple cimport (
    draw_action, greedy_actions, random_bits, random_return,
)
from splendor.games.base.engine.state cimport State, draw_for, put_card
from splendor.games.base.engine.turn cimport (
    after_returns, begin_returns, buy, default_payment, leaves_gap, must_return, pass_turn, reserve,
    return_token, take,
)

cdef struct Sorted:
    Games takes
    Games reserves
    Games buys


cdef inline void choose_simply(
    const Ruleset* rules, bint greedy, int seat, State* states, Games live, Move* moves
) noexcept nogil:
    """What `decide` would give for `random` or `greedy`, drawn at once for all the games."""
    cdef uint32_t inputs[4][LOCKSTEP]
    cdef Actions actions
    cdef State* state
    cdef size_t at
    cdef int place
    memset(inputs, 0, sizeof(inputs))
    while live:
        at = pop_lowest(&live)
        state = &states[at]
        if greedy:
            actions = greedy_actions(rules, &state.table, &state.hands[seat], seat)
        else:
            actions = open_actions(rules, &state.table, &state.hands[seat], seat)
        inputs[0][at] = actions.takes
        inputs[1][at] = actions.reserves
        inputs[2][at] = actions.buys
        inputs[3][at] = random_bits(&state.bot_streams[seat])
    if rules.blocks == 1:
        for place in range(LOCKSTEP):
            moves[place] = draw_action(
                inputs[0][place], inputs[1][place], inputs[2][place], inputs[3][place], 1
            )
    else:
        for place in range(LOCKSTEP):
            moves[place] = draw_action(
                inputs[0][place], inputs[1][place], inputs[2][place], inputs[3][place], 2
            )


cdef inline Sorted by_kind(const Move* moves, Games live) noexcept nogil:
    cdef uint8_t kinds[LOCKSTEP]
    cdef Sorted sorted = Sorted(0, 0, 0)
    cdef int place, block
    for place in range(LOCKSTEP):
        kinds[place] = kind_of(moves[place])
    for block in range(LOCKSTEP // BLOCK):
        place = block * BLOCK
        sorted.takes |= <Games>to_bits(equal(load(&kinds[place]), every(TAKE))) << place
        sorted.reserves |= <Games>to_bits(equal(load(&kinds[place]), every(RESERVE))) << place
        sorted.buys |= <Games>to_bits(equal(load(&kinds[place]), every(BUY))) << place
    return Sorted(live & sorted.takes, live & sorted.reserves, live & sorted.buys)


cdef inline bint is_plain(const Ruleset* rules) noexcept nogil:
    return rules.blocks == 1 and not rules.has_card_bans and not rules.has_windows


# noinline
cdef inline bint choose_lockstep(
    const Ruleset* rules, const Bot* bot, int seat, State* states, Games live, Move* moves
) noexcept nogil:
    """False if the bot has to be asked one game at a time."""
    # Each call is compiled apart, knowing its own condition: the usual sizes pay for no others.
    if bot.kind == RANDOM and is_plain(rules):
        choose_simply(rules, False, seat, states, live, moves)
    elif bot.kind == GREEDY and is_plain(rules):
        choose_simply(rules, True, seat, states, live, moves)
    elif bot.kind == RANDOM:
        choose_simply(rules, False, seat, states, live, moves)
    elif bot.kind == GREEDY:
        choose_simply(rules, True, seat, states, live, moves)
    else:
        return False
    return True


cdef inline void refill_markets(
    const Ruleset* rules, State* states, Games gaps, const Move* moves
) noexcept nogil:
    """decks.refill, a step at a time."""
    cdef int cards[LOCKSTEP]
    cdef Games games = gaps
    cdef size_t at
    while games:
        at = pop_lowest(&games)
        if not draw_for(rules, &states[at], index_of(moves[at]), &cards[at]):
            gaps &= ~only_game(at)
    while gaps:
        at = pop_lowest(&gaps)
        put_card(rules, &states[at].table.market, index_of(moves[at]), cards[at])


cdef inline Games make_actions(
    const Ruleset* rules, int seat, State* states, Games live, Sorted sorted, const Move* moves
) noexcept nogil:
    """Gives the games whose mover is now over the token limit."""
    cdef Gems payments[LOCKSTEP]
    cdef Games returning = 0
    cdef Games gaps = 0
    cdef Games games = sorted.buys
    cdef size_t at, lane
    while games:
        at = pop_lowest(&games)
        payments[at] = default_payment(rules, &states[at], seat, index_of(moves[at]))
    games = sorted.buys
    while games:
        at = pop_lowest(&games)
        lane = index_of(moves[at])
        buy(rules, &states[at], seat, lane, payments[at])
        gaps |= <Games>leaves_gap(rules, lane) << at
    games = sorted.takes
    while games:
        at = pop_lowest(&games)
        take(rules, &states[at].table, seat, index_of(moves[at]))
        returning |= <Games>must_return(rules, &states[at].table, seat) << at
    games = sorted.reserves
    while games:
        at = pop_lowest(&games)
        reserve(rules, &states[at], seat, index_of(moves[at]))
        returning |= <Games>must_return(rules, &states[at].table, seat) << at
        gaps |= <Games>leaves_gap(rules, index_of(moves[at])) << at
    games = live & ~(sorted.takes | sorted.reserves | sorted.buys)
    while games:
        pass_turn(&states[pop_lowest(&games)].table)
    refill_markets(rules, states, gaps, moves)
    return returning


cdef inline void return_at_random(
    const Ruleset* rules, int seat, State* states, Games returning, Move* moves
) noexcept nogil:
    cdef Games games
    cdef size_t at
    while returning:
        games = returning
        while games:
            at = pop_lowest(&games)
            moves[at] = random_return(&states[at].table, seat, &states[at].bot_streams[seat])
        games, returning = returning, 0
        while games:
            at = pop_lowest(&games)
            return_token(&states[at].table, seat, index_of(moves[at]))
            returning |= <Games>must_return(rules, &states[at].table, seat) << at


cdef inline Games play_lockstep(
    const Ruleset* rules, const Bot* bot, int seat, State* states, Games live, Move* moves
) noexcept nogil:
    """Make the actions. Gives the games that are over, or in which the seat has more to decide."""
    cdef Games halted = make_actions(rules, seat, states, live, by_kind(moves, live), moves)
    cdef Games games = halted
    cdef size_t at
    if bot.kind == RANDOM or bot.kind == GREEDY:
        return_at_random(rules, seat, states, halted, moves)
        games = halted = 0
    while games:
        begin_returns(&states[pop_lowest(&games)].table)
    games = live & ~halted
    while games:
        at = pop_lowest(&games)
        after_returns(rules, &states[at].table, seat)
        if rarely(states[at].table.phase != ACTING):
            halted |= only_game(at)
        check_consistency(rules, &states[at])
    return halted
