# The one place where a bot is handed what its seat may see.
from game cimport (
    Observation, Ruleset, State, greedy_move, heuristic_move, is_main_action, observe_as,
    random_move, to_move,
)

from splendor._engine.bots.learned cimport learned_move
from splendor._engine.seam.enums cimport EXPERT, GREEDY, HEURISTIC, SEARCH, STRONG
from splendor._engine.seam.types cimport Bot, Move
from splendor._engine.search.halving cimport search_move
from splendor._engine.search.policy cimport Policy
from splendor._engine.support.machine cimport out_of_line, rarely
from splendor._engine.support.rng cimport Rng, next_word


cdef inline Policy policy_of(const Bot* bot) noexcept nogil:
    cdef void* policy = <void*>random_move
    if bot.kind == HEURISTIC:
        policy = <void*>heuristic_move
    elif bot.kind == GREEDY:
        policy = <void*>greedy_move
    elif bot.kind == SEARCH:
        policy = <void*>search_move
    elif bot.kind == STRONG or bot.kind == EXPERT:
        policy = <void*>learned_move
    return <Policy>out_of_line(policy)


cdef inline Move decide_by(
    Policy policy, const Bot* bot, const Ruleset* rules, State* state, int seat
) noexcept nogil:
    """A batch knows the policy and the seat for all its games, which saves looking them up."""
    cdef Rng* rng = &state.bot_streams[seat]
    cdef Observation seen = observe_as(state, seat)
    if rarely(bot.noise != 0) and is_main_action(seen) and next_word(rng) >> 48 < bot.noise:
        policy = <Policy>out_of_line(<void*>random_move)
    return policy(bot, rules, seen, rng)


cdef inline Move decide(const Ruleset* rules, State* state, const Bot* bots) noexcept nogil:
    cdef int seat = to_move(state)
    return decide_by(policy_of(&bots[seat]), &bots[seat], rules, state, seat)
