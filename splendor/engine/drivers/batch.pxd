# Many games in lockstep, so that a game can do each part of a turn for all of them at once. Games
# share nothing, so each goes exactly as it would alone.
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from game cimport (
    MAX_SEATS, Event, Result, Ruleset, State, choose_lockstep, deal, is_main_action, is_over,
    observe, opens_with_steps, play_lockstep, play_logged, round_of, summarise, to_move,
)

from splendor.engine.bots cimport Policy, decide, decide_by, policy_of
from splendor.engine.drivers.playout cimport play_move
from splendor.engine.interface.enums cimport EXPERT, STRONG
from splendor.engine.interface.types cimport LOCKSTEP, Bot, Dealer, Games, Move, of_kind, only_game
from splendor.engine.support.machine cimport flag_is_set, lowest_bit, pop_lowest, rarely
from splendor.engine.support.rng cimport game_key


# noinline
cdef inline bint come_to_a_turn(const Ruleset* rules, const Bot* bots, State* state) noexcept nogil:
    """Finish a turn that is under way. False if the game is then over."""
    while not is_over(state) and not is_main_action(observe(state)):
        play_move(rules, state, decide(rules, state, bots))
    return not is_over(state)


# noinline
cdef inline void open_turns(
    const Ruleset* rules, const Bot* bot, int seat, State* states, Games live
) noexcept nogil:
    """Make the decisions that come before the seat's main action."""
    cdef Games opening = 0
    cdef State* state
    cdef size_t at
    while live:
        at = pop_lowest(&live)
        opening |= <Games>(not is_main_action(observe(&states[at]))) << at
    while opening:
        state = &states[pop_lowest(&opening)]
        while not is_main_action(observe(state)):
            play_move(rules, state, decide_by(policy_of(bot), bot, rules, state, seat))


cdef inline Games play_turns(
    const Ruleset* rules, const Bot* bot, int seat, State* states, Games live, Move* moves
) noexcept nogil:
    """One seat's whole turn in each live game. Gives the games that are now over."""
    cdef Policy policy = policy_of(bot)
    cdef Games games = live
    cdef Games over = 0
    cdef State* state
    cdef size_t at
    if opens_with_steps(rules):
        open_turns(rules, bot, seat, states, live)
    if not choose_lockstep(rules, bot, seat, states, live, moves):
        while games:
            at = pop_lowest(&games)
            moves[at] = decide_by(policy, bot, rules, &states[at], seat)
    games = play_lockstep(rules, bot, seat, states, live, moves)
    while games:
        at = pop_lowest(&games)
        state = &states[at]
        while to_move(state) == seat and not is_over(state):
            play_move(rules, state, decide_by(policy, bot, rules, state, seat))
        over |= <Games>is_over(state) << at
    return over


cdef inline Games before_round(const int* rounds, int round) noexcept nogil:
    cdef uint8_t is_earlier[LOCKSTEP]
    cdef int at
    for at in range(LOCKSTEP):
        is_earlier[at] = rounds[at] < round
    return of_kind(is_earlier, True)


cdef inline Games play_seat(
    const Ruleset* rules, const Bot* bot, int seat, State* states, Games live, Move* moves,
    const int* rounds,
) noexcept nogil:
    """`play_turns`, by each of the bots that the seat passes through."""
    cdef Games own, over = 0
    while live:
        own = live & before_round(rounds, bot.until) if rarely(bot.then != NULL) else live
        if own:
            over |= play_turns(rules, bot, seat, states, own, moves)
        live, bot = live & ~own, bot.then
    return over


cdef inline Games places_for(const Ruleset* rules, const Bot* bots) noexcept nogil:
    """Learned bots are quicker with one game, whose rows of weights then stay in the cache."""
    cdef int seat
    for seat in range(rules.players):
        if bots[seat].kind != STRONG and bots[seat].kind != EXPERT:
            return ~<Games>0
    return only_game(0)


cdef inline void play_batch(
    const Ruleset* rules, const State* initial, Dealer dealer, const Bot* bots, uint64_t seed,
    uint64_t first, int count, State* states, Result* results,
) noexcept nogil:
    """A new game joins when its seat's turn comes, so the same seat is to move in all of them."""
    cdef Result* rows[LOCKSTEP]
    cdef Move moves[LOCKSTEP]
    cdef int rounds[LOCKSTEP]  # side by side, to be compared at once
    cdef Games joining[MAX_SEATS]
    cdef Games places = places_for(rules, bots), live = 0, over = 0
    cdef Games games
    cdef int dealt = 0
    cdef int seat
    cdef size_t at
    memset(moves, 0, sizeof(moves))
    memset(rounds, 0, sizeof(rounds))
    while (live or dealt < count) and not flag_is_set(bots[0].cancelled):
        memset(joining, 0, sizeof(joining))
        games = places & ~live
        while games and dealt < count:
            at = pop_lowest(&games)
            if dealer.begin == NULL:
                deal(rules, initial, &states[at], game_key(seed, first + dealt))
                live |= only_game(at)
            else:
                dealer.begin(dealer.source, first + dealt, &states[at])
                if come_to_a_turn(rules, bots, &states[at]):
                    joining[to_move(&states[at])] |= only_game(at)
                else:
                    over |= only_game(at)
            rows[at] = &results[<size_t>dealt * rules.players]
            rounds[at] = round_of(&states[at])
            dealt += 1
        for seat in range(rules.players):
            live |= joining[seat]
            over |= play_seat(rules, &bots[seat], seat, states, live, moves, rounds)
            live &= ~over
            while over:
                at = pop_lowest(&over)
                summarise(rules, &states[at], rows[at])
        for at in range(<size_t>LOCKSTEP):
            rounds[at] += 1


# Logged games in lockstep, for the bots whose choices a game can make for many at once.

cdef inline Games log_moves(
    const Ruleset* rules, int seat, State* states, Games games, const Move* moves, Event* events,
    int room, int* counts, Games* stopped,
) noexcept nogil:
    """Gives the games in which the seat decides again.

    Moves with the same high byte tend to be of one kind, so they go together and the CPU can
    predict their branches.
    """
    cdef uint8_t kinds[LOCKSTEP]
    cdef Games alike, again = 0, halted = 0
    cdef size_t at
    for at in range(<size_t>LOCKSTEP):
        kinds[at] = moves[at] >> 8
    while games:
        alike = games & of_kind(kinds, kinds[lowest_bit(games)])
        games &= ~alike
        while alike:
            at = pop_lowest(&alike)
            play_logged(rules, &states[at], moves[at], NULL, &events[at * room + counts[at]])
            counts[at] += 1
            halted |= <Games>(is_over(&states[at]) | (counts[at] == room)) << at
            again |= <Games>(to_move(&states[at]) == seat) << at
    stopped[0] |= halted
    return again & ~halted


cdef inline void play_logged_lockstep(
    const Ruleset* rules, State* states, int count, const Bot* bots, Event* events, int room,
    int* counts,
) noexcept nogil:
    """Play games as far as that goes; the caller finishes them one at a time.

    Each has `room` events of its own, of which `counts` are in use.
    """
    cdef Move moves[LOCKSTEP]
    cdef Games joining[MAX_SEATS]
    cdef Games live = 0, stopped = ~<Games>0
    cdef Games deciding, games
    cdef Policy policy
    cdef size_t at
    cdef int seat = 0
    memset(moves, 0, sizeof(moves))
    memset(joining, 0, sizeof(joining))
    for at in range(<size_t>count):
        if is_main_action(observe(&states[at])):
            joining[to_move(&states[at])] |= only_game(at)
            stopped &= ~only_game(at)
    while ~stopped and not opens_with_steps(rules) and not flag_is_set(bots[0].cancelled):
        live = (live | joining[seat]) & ~stopped
        if bots[seat].then or not choose_lockstep(rules, &bots[seat], seat, states, live, moves):
            return
        policy, deciding = policy_of(&bots[seat]), live
        while deciding:
            deciding = log_moves(
                rules, seat, states, deciding, moves, events, room, counts, &stopped
            )
            games = deciding
            while games:
                at = pop_lowest(&games)
                moves[at] = decide_by(policy, &bots[seat], rules, &states[at], seat)
        seat = (seat + 1) % rules.players
