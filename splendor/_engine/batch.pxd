# Many games in step. Each small part of a turn is done for all the games that need it before the
# next part begins, so the CPU has few branches to guess and always has independent work to
# overlap. Games share nothing, so each goes exactly as it would alone.
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from splendor._engine.bots.base cimport GREEDY, RANDOM, Bot
from splendor._engine.bots.choose cimport decide
from splendor._engine.bots.lottery cimport draw_action
from splendor._engine.bots.simple cimport greedy_actions, random_return, roll_dice
from splendor._engine.consistency cimport check_consistency
from splendor._engine.decks cimport draw, is_exhausted, leave_gap
from splendor._engine.gems cimport Gems
from splendor._engine.kernel cimport IN_STEP
from splendor._engine.machine cimport flag_is_set, lowest_bit, rarely
from splendor._engine.moves cimport (
    BUY, RESERVE, TAKE, Actions, Move, index_of, kind_of, open_actions,
)
from splendor._engine.rng cimport game_key
from splendor._engine.ruleset cimport BLOCK, Ruleset
from splendor._engine.setup cimport deal
from splendor._engine.simd cimport equal, every, load, to_bits
from splendor._engine.state cimport ACTING, CHOOSING_NOBLE, OVER, RETURNING, State, put_card
from splendor._engine.tally cimport Result, summarise
from splendor._engine.turn cimport (
    after_returns, buy, choose_noble, leaves_gap, must_return, pass_turn, reserve, return_token,
    take, usual_payment,
)

ctypedef uint64_t Games  # a bit for each of the IN_STEP games

cdef struct Sorted:
    Games takes
    Games reserves
    Games buys


cdef inline Games just(size_t at) noexcept nogil:
    return <Games>1 << at


cdef inline size_t pop(Games* games) noexcept nogil:
    cdef uint32_t first = lowest_bit(games[0])
    games[0] &= games[0] - 1
    return first


cdef inline void choose_simply(
    const Ruleset* rules, bint greedy, int seat, State* states, Games live, Move* moves
) noexcept nogil:
    """What `decide` would give for `random` or `greedy`, with one lottery for all the games."""
    cdef uint32_t tickets[4][IN_STEP]
    cdef Actions actions
    cdef State* state
    cdef size_t at
    cdef int place
    memset(tickets, 0, sizeof(tickets))
    while live:
        at = pop(&live)
        state = &states[at]
        if greedy:
            actions = greedy_actions(rules, &state.table, &state.hands[seat], seat)
        else:
            actions = open_actions(rules, &state.table, &state.hands[seat], seat)
        tickets[0][at] = actions.takes
        tickets[1][at] = actions.reserves
        tickets[2][at] = actions.buys
        tickets[3][at] = roll_dice(&state.bot_streams[seat])
    if rules.blocks == 1:
        for place in range(IN_STEP):
            moves[place] = draw_action(
                tickets[0][place], tickets[1][place], tickets[2][place], tickets[3][place], 1
            )
    else:
        for place in range(IN_STEP):
            moves[place] = draw_action(
                tickets[0][place], tickets[1][place], tickets[2][place], tickets[3][place], 2
            )


cdef inline Sorted by_kind(const Move* moves, Games live) noexcept nogil:
    cdef uint8_t kinds[IN_STEP]
    cdef Sorted sorted = Sorted(0, 0, 0)
    cdef int place, block
    for place in range(IN_STEP):
        kinds[place] = kind_of(moves[place])
    for block in range(IN_STEP // BLOCK):
        place = block * BLOCK
        sorted.takes |= <Games>to_bits(equal(load(&kinds[place]), every(TAKE))) << place
        sorted.reserves |= <Games>to_bits(equal(load(&kinds[place]), every(RESERVE))) << place
        sorted.buys |= <Games>to_bits(equal(load(&kinds[place]), every(BUY))) << place
    return Sorted(live & sorted.takes, live & sorted.reserves, live & sorted.buys)


cdef inline Sorted choose_actions(
    const Ruleset* rules, const Bot* bots, int seat, State* states, Games live, Move* moves
) noexcept nogil:
    cdef Games games = live
    cdef size_t at
    # Each call is compiled apart, knowing its own condition: the usual sizes pay for no others.
    if bots[seat].kind == RANDOM and rules.blocks == 1 and not rules.has_card_bans:
        choose_simply(rules, False, seat, states, live, moves)
    elif bots[seat].kind == GREEDY and rules.blocks == 1 and not rules.has_card_bans:
        choose_simply(rules, True, seat, states, live, moves)
    elif bots[seat].kind == RANDOM:
        choose_simply(rules, False, seat, states, live, moves)
    elif bots[seat].kind == GREEDY:
        choose_simply(rules, True, seat, states, live, moves)
    else:
        while games:
            at = pop(&games)
            moves[at] = decide(rules, &states[at], bots)
    return by_kind(moves, live)


cdef inline void refill_markets(
    const Ruleset* rules, State* states, Games gaps, const Move* moves
) noexcept nogil:
    """decks.refill, a step at a time."""
    cdef int cards[IN_STEP]
    cdef Games games = gaps
    cdef size_t at
    cdef int lane
    while games:
        at = pop(&games)
        lane = index_of(moves[at])
        if rarely(is_exhausted(rules, &states[at].table, lane)):
            leave_gap(&states[at].table, lane)
            gaps &= ~just(at)
        else:
            cards[at] = draw(rules, &states[at], rules.lane_tier[lane])
    while gaps:
        at = pop(&gaps)
        put_card(rules, &states[at].table.market, index_of(moves[at]), cards[at])


cdef inline Games make_actions(
    const Ruleset* rules, int seat, State* states, Games live, Sorted sorted, const Move* moves
) noexcept nogil:
    """Gives the games whose mover is now over the token limit."""
    cdef Gems payments[IN_STEP]
    cdef Games returning = 0
    cdef Games gaps = 0
    cdef Games games = sorted.buys
    cdef size_t at, lane
    while games:
        at = pop(&games)
        payments[at] = usual_payment(rules, &states[at], seat, index_of(moves[at]))
    games = sorted.buys
    while games:
        at = pop(&games)
        lane = index_of(moves[at])
        buy(rules, &states[at], seat, lane, payments[at])
        gaps |= <Games>leaves_gap(rules, lane) << at
    games = sorted.takes
    while games:
        at = pop(&games)
        take(rules, &states[at].table, seat, index_of(moves[at]))
        returning |= <Games>must_return(rules, &states[at].table, seat) << at
    games = sorted.reserves
    while games:
        at = pop(&games)
        reserve(rules, &states[at], seat, index_of(moves[at]))
        returning |= <Games>must_return(rules, &states[at].table, seat) << at
        gaps |= <Games>leaves_gap(rules, index_of(moves[at])) << at
    games = live & ~(sorted.takes | sorted.reserves | sorted.buys)
    while games:
        pass_turn(&states[pop(&games)].table)
    refill_markets(rules, states, gaps, moves)
    return returning


cdef inline void make_returns(
    const Ruleset* rules, const Bot* bots, int seat, State* states, Games returning, Move* moves
) noexcept nogil:
    cdef bint at_random = bots[seat].kind == RANDOM or bots[seat].kind == GREEDY
    cdef Games games
    cdef size_t at
    while returning:
        games = returning
        while games:
            at = pop(&games)
            if at_random:
                moves[at] = random_return(&states[at].table, seat, &states[at].bot_streams[seat])
            else:
                states[at].table.phase = RETURNING
                moves[at] = decide(rules, &states[at], bots)
        games, returning = returning, 0
        while games:
            at = pop(&games)
            return_token(&states[at].table, seat, index_of(moves[at]))
            returning |= <Games>must_return(rules, &states[at].table, seat) << at


cdef inline Games end_turns(
    const Ruleset* rules, const Bot* bots, int seat, State* states, Games games
) noexcept nogil:
    """Gives the games that are now over."""
    cdef Games over = 0
    cdef Games halted = 0
    cdef State* state
    cdef size_t at
    while games:
        at = pop(&games)
        after_returns(rules, &states[at].table, seat)
        if rarely(states[at].table.phase != ACTING):
            halted |= just(at)
        check_consistency(rules, &states[at])
    while halted:
        at = pop(&halted)
        state = &states[at]
        if state.table.phase == CHOOSING_NOBLE:
            choose_noble(rules, &state.table, index_of(decide(rules, state, bots)))
        over |= <Games>(state.table.phase == OVER) << at
    return over


cdef inline void play_batch(
    const Ruleset* rules, const State* unboxed, const Bot* bots,
    uint64_t seed, uint64_t first, int count, State* states, Result* results,
) noexcept nogil:
    """New games join between rounds, so the same seat is to move in all of them."""
    cdef Result* rows[IN_STEP]
    cdef Move moves[IN_STEP]
    cdef Games live = 0
    cdef Games games
    cdef Sorted sorted
    cdef int dealt = 0
    cdef int seat
    cdef size_t at
    memset(moves, 0, sizeof(moves))
    while (live or dealt < count) and not flag_is_set(bots[0].cancelled):
        games = ~live
        while games and dealt < count:
            at = pop(&games)
            deal(rules, unboxed, &states[at], game_key(seed, first + dealt))
            rows[at] = &results[<size_t>dealt * rules.players]
            live |= just(at)
            dealt += 1
        for seat in range(rules.players):
            sorted = choose_actions(rules, bots, seat, states, live, moves)
            games = make_actions(rules, seat, states, live, sorted, moves)
            make_returns(rules, bots, seat, states, games, moves)
            games = end_turns(rules, bots, seat, states, live)
            live &= ~games
            while games:
                at = pop(&games)
                summarise(rules, &states[at].table, rows[at])
