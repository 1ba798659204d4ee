# The one place where a bot is handed what its seat may see.
from splendor._engine.bots.base cimport EXPERT, GREEDY, HEURISTIC, SEARCH, Bot, Decider
from splendor._engine.bots.expert cimport expert_move
from splendor._engine.bots.heuristic cimport heuristic_move
from splendor._engine.bots.search cimport search_move
from splendor._engine.bots.simple cimport any_action, greedy_actions, random_noble, random_return
from splendor._engine.machine cimport out_of_line, rarely
from splendor._engine.moves cimport Move, open_actions
from splendor._engine.rng cimport Rng, next_word
from splendor._engine.ruleset cimport Ruleset
from splendor._engine.state cimport ACTING, RETURNING, Rack, State, Table


cdef inline Move simple_move(
    const Bot* bot, const Ruleset* rules, const Table* table, const Rack* hand, Rng* rng
) noexcept nogil:
    if table.phase == RETURNING:
        return random_return(table, table.seat, rng)
    if table.phase != ACTING:
        return random_noble(table, rng)
    if bot.kind == GREEDY:
        return any_action(greedy_actions(rules, table, hand, table.seat), rng)
    return any_action(open_actions(rules, table, hand, table.seat), rng)


cdef inline Move decide(const Ruleset* rules, State* state, const Bot* bots) noexcept nogil:
    cdef int seat = state.table.seat
    cdef const Bot* bot = &bots[seat]
    cdef Rng* rng = &state.bot_streams[seat]
    cdef void* decider = <void*>simple_move
    if bot.kind == HEURISTIC:
        decider = <void*>heuristic_move
    elif bot.kind == SEARCH:
        decider = <void*>search_move
    elif bot.kind == EXPERT:
        decider = <void*>expert_move
    if rarely(bot.noise != 0) and state.table.phase == ACTING and next_word(rng) >> 48 < bot.noise:
        decider = <void*>simple_move
    return (<Decider>out_of_line(decider))(bot, rules, &state.table, &state.hands[seat], rng)
