# The one place where a bot is handed what its seat may see.
from game cimport (
    Observation, Ruleset, State, greedy_move, heuristic_move, is_main_action, observe, random_move,
    to_move,
)

from splendor._engine.bots.expert cimport expert_move
from splendor._engine.seam.enums cimport EXPERT, GREEDY, HEURISTIC, SEARCH
from splendor._engine.seam.types cimport Bot, Move
from splendor._engine.search.halving cimport search_move
from splendor._engine.search.policy cimport Policy
from splendor._engine.support.machine cimport out_of_line, rarely
from splendor._engine.support.rng cimport Rng, next_word


cdef inline Move decide(const Ruleset* rules, State* state, const Bot* bots) noexcept nogil:
    cdef const Bot* bot = &bots[to_move(state)]
    cdef Rng* rng = &state.bot_streams[to_move(state)]
    cdef Observation seen = observe(state)
    cdef void* policy = <void*>random_move
    if bot.kind == HEURISTIC:
        policy = <void*>heuristic_move
    elif bot.kind == GREEDY:
        policy = <void*>greedy_move
    elif bot.kind == SEARCH:
        policy = <void*>search_move
    elif bot.kind == EXPERT:
        policy = <void*>expert_move
    if rarely(bot.noise != 0) and is_main_action(seen) and next_word(rng) >> 48 < bot.noise:
        policy = <void*>random_move
    return (<Policy>out_of_line(policy))(bot, rules, seen, rng)
