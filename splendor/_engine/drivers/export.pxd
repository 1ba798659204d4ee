# Fills in the GameTable for the game and the CPU that this is compiled for.
from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from game cimport (
    GLOBAL_ROWS, MAX_MOVES, MAX_OPENING, PART_TABLES, TABLE_ROWS, Event, Features, HeuristicParams,
    Result, Ruleset, State, code_of, deal, determinize, game_name, gather_unseen, is_over,
    legal_move, list_moves, log_opening, observe, observe_as, play_logged, rewrite_log, seed_bots,
    share, summarise, to_move, why_illegal,
)

from splendor._engine.bots.choose cimport decide
from splendor._engine.bots.learned cimport search_values
from splendor._engine.drivers.batch cimport play_batch
from splendor._engine.drivers.logged_batch cimport play_logged_in_step
from splendor._engine.drivers.luck cimport measure_luck
from splendor._engine.drivers.perft cimport perft
from splendor._engine.drivers.playout cimport play_on, try_move
from splendor._engine.drivers.self_play cimport self_play
from splendor._engine.nn.gradient cimport Model, value_gradient
from splendor._engine.nn.network cimport Network, evaluate
from splendor._engine.nn.policy_gradient cimport Decision, policy_gradient
from splendor._engine.seam.table cimport GameTable, RulesIn, Sizes, StateIn, StateOut
from splendor._engine.seam.types cimport (
    MOVE_LIMIT, NO_MOVE, Bot, Move, Perspective, Samples, SelfPlayOptions, Values,
)
from splendor._engine.search.tree cimport tree_bytes
from splendor._engine.support.machine cimport prepare_bit_table, require

ctypedef const Ruleset* R
ctypedef const State* S


cdef inline void deal_entry(RulesIn r, StateIn initial, StateOut s, uint64_t key) noexcept nogil:
    deal(<R>r, <S>initial, <State*>s, key)


cdef inline void seed_bots_entry(RulesIn r, StateOut s, uint64_t key) noexcept nogil:
    seed_bots(<R>r, <State*>s, key)


cdef inline int log_opening_entry(RulesIn r, StateIn s, void* events) noexcept nogil:
    return log_opening(<R>r, <S>s, <Event*>events)


cdef inline int to_move_entry(StateIn s) noexcept nogil:
    return to_move(<S>s)


cdef inline bint is_over_entry(StateIn s) noexcept nogil:
    return is_over(<S>s)


cdef inline int list_moves_entry(RulesIn r, StateIn s, uint32_t* codes) noexcept nogil:
    cdef int count = list_moves(<R>r, observe(<S>s), codes)
    cdef int index
    for index in range(count):
        codes[index] = code_of(<R>r, <S>s, codes[index])
    return count


cdef inline int why_illegal_entry(
    RulesIn r, StateIn s, uint32_t code, const uint64_t* detail
) noexcept nogil:
    return why_illegal(<R>r, <S>s, code, detail)


cdef inline bint play_entry(
    RulesIn r, StateOut s, uint32_t code, const uint64_t* detail, void* event
) noexcept nogil:
    cdef Move move = legal_move(<R>r, <S>s, code, detail)
    if move != NO_MOVE:
        play_logged(<R>r, <State*>s, move, detail, <Event*>event)
    return move != NO_MOVE


cdef inline void shares_entry(RulesIn r, StateIn s, uint8_t* shares) noexcept nogil:
    cdef int seat
    for seat in range((<R>r).players):
        shares[seat] = share(<R>r, <S>s, seat)


cdef inline void summarise_entry(RulesIn r, StateIn s, void* results) noexcept nogil:
    summarise(<R>r, <S>s, <Result*>results)


cdef inline void determinize_entry(
    RulesIn r, StateOut s, int viewer, uint64_t key, void* events, size_t count
) noexcept nogil:
    cdef State truth = (<S>s)[0]
    cdef State unseen
    gather_unseen(<R>r, observe_as(&truth, viewer), viewer, &unseen)
    determinize(<R>r, &unseen, viewer, key, <State*>s)
    rewrite_log(<R>r, &truth, <S>s, <Event*>events, count)


cdef inline uint32_t suggest_entry(RulesIn r, StateOut s, const Bot* bots) noexcept nogil:
    return code_of(<R>r, <S>s, decide(<R>r, <State*>s, bots))


cdef inline int play_on_entry(
    RulesIn r, StateOut s, const Bot* bots, void* events, int room
) noexcept nogil:
    return play_on(<R>r, <State*>s, bots, <Event*>events, room)


cdef inline void play_logged_in_step_entry(
    RulesIn r, StateOut states, int count, const Bot* bots, void* events, int room, int* counts
) noexcept nogil:
    play_logged_in_step(<R>r, <State*>states, count, bots, <Event*>events, room, counts)


cdef inline bint try_move_entry(
    RulesIn r, StateIn s, const Bot* bots, uint32_t code, uint64_t seed, uint64_t first, int count,
    uint8_t* shares,
) noexcept nogil:
    cdef Move move = legal_move(<R>r, <S>s, code, NULL)
    if move != NO_MOVE:
        try_move(<R>r, <S>s, bots, move, seed, first, count, shares)
    return move != NO_MOVE


cdef inline void play_batch_entry(
    RulesIn r, StateIn initial, const Bot* bots, uint64_t seed, uint64_t first, int count,
    StateOut scratch, void* results,
) noexcept nogil:
    play_batch(<R>r, <S>initial, bots, seed, first, count, <State*>scratch, <Result*>results)


cdef inline uint64_t perft_entry(RulesIn r, StateIn s, int depth) noexcept nogil:
    return perft(<R>r, <S>s, depth)


cdef inline Values search_values_entry(
    RulesIn r, StateIn s, const Bot* bot, uint64_t key
) noexcept nogil:
    if is_over(<S>s):
        return evaluate(NULL, <R>r, <S>s, Perspective(0, 0, 0))
    return search_values(bot, <R>r, observe(<S>s), &key)


cdef inline void measure_luck_entry(
    const void* network, RulesIn r, StateIn initial, uint64_t key, const void* events, size_t count,
    int32_t* by_seat,
) noexcept nogil:
    measure_luck(
        <const Network*>network, <R>r, <S>initial, key, <const Event*>events, count, by_seat
    )


cdef inline void self_play_entry(
    RulesIn r, StateIn initial, const Bot* learner, const Bot* rivals, SelfPlayOptions options,
    uint64_t key, Samples* samples,
) noexcept nogil:
    self_play(<R>r, <S>initial, learner, rivals, options, key, samples)


cdef inline double policy_gradient_entry(
    const void* model, const void* decisions, const uint32_t* chosen, int count, void* gradients
) noexcept nogil:
    return policy_gradient(
        <const Model*>model, <const Decision*>decisions, chosen, count, <Model*>gradients
    )


cdef inline double value_gradient_entry(
    const void* model, const void* features, int players, const float* targets,
    const uint32_t* chosen, int count, void* gradients,
) noexcept nogil:
    return value_gradient(
        <const Model*>model, <const Features*>features, players, targets, chosen, count,
        <Model*>gradients,
    )


cdef inline object export(GameTable* table):
    """The table in a capsule, for the boundary."""
    require(<int>MAX_MOVES <= <int>MOVE_LIMIT, "the boundary has room for all moves")
    prepare_bit_table()
    table.game = game_name()
    table.sizes = Sizes(
        rules=sizeof(Ruleset),
        state=sizeof(State),
        params=sizeof(HeuristicParams),
        event=sizeof(Event),
        result=sizeof(Result),
        features=sizeof(Features),
        decision=sizeof(Decision),
        network=sizeof(Network),
        model=sizeof(Model),
        opening_events=MAX_OPENING,
        part_rows=PART_TABLES * TABLE_ROWS,
        global_rows=GLOBAL_ROWS,
    )
    table.deal = deal_entry
    table.seed_bots = seed_bots_entry
    table.log_opening = log_opening_entry
    table.to_move = to_move_entry
    table.is_over = is_over_entry
    table.list_moves = list_moves_entry
    table.why_illegal = why_illegal_entry
    table.play = play_entry
    table.shares = shares_entry
    table.summarise = summarise_entry
    table.determinize = determinize_entry
    table.suggest = suggest_entry
    table.play_on = play_on_entry
    table.play_logged_in_step = play_logged_in_step_entry
    table.try_move = try_move_entry
    table.play_batch = play_batch_entry
    table.perft = perft_entry
    table.search_values = search_values_entry
    table.self_play = self_play_entry
    table.value_gradient = value_gradient_entry
    table.policy_gradient = policy_gradient_entry
    table.measure_luck = measure_luck_entry
    table.workspace_bytes = tree_bytes
    return PyCapsule_New(table, "splendor.game_table", NULL)
