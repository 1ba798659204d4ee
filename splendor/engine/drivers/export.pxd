# Fills in the GameTable for the game and the CPU that this is compiled for.
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from game cimport (
    GLOBAL_ROWS, MAX_MOVES, MAX_OPENING, MAX_SEATS, PART_TABLES, TABLE_ROWS, Event,
    HeuristicParams, PurchaseRow, Result, Ruleset, State, TurnRow, code_of, determinize, game_name,
    gather_unseen, is_over, legal_move, list_moves, log_opening, mark_actions, observe, observe_as,
    put_observation, reshuffle, rewrite_log, round_of, seed_bots, share, summarise, to_move,
    why_illegal, write_purchases, write_turns,
)

from splendor.engine.bots cimport decide, search_values
from splendor.engine.drivers.batch cimport play_batch, play_logged_lockstep
from splendor.engine.drivers.luck cimport measure_luck
from splendor.engine.drivers.playout cimport deal_one, log_move, perft, play_move, play_on
from splendor.engine.drivers.self_play cimport self_play
from splendor.engine.drivers.states cimport write_states
from splendor.engine.interface.table cimport (
    GameTable, NetworkTable, RulesIn, Sizes, StateIn, StateOut,
)
from splendor.engine.interface.types cimport (
    MOVE_LIMIT, Bot, Dealer, Decision, Move, Perspective, Sample, SelfPlayOptions, Values,
)
from splendor.engine.nn.gradient cimport Model, Models
from splendor.engine.nn.losses cimport policy_loss, value_loss
from splendor.engine.nn.network cimport Network, evaluate, network_values, use_arithmetic
from splendor.engine.nn.policy_head cimport policy_logits, score_moves
from splendor.engine.search.tree cimport tree_bytes
from splendor.engine.support.machine cimport invariant, prepare_bit_table
from splendor.engine.support.rng cimport branch
from splendor.engine.support.rows cimport MAX_OBSERVATION, Scribe

ctypedef const Ruleset* R
ctypedef const State* S


cdef inline void deal_entry(RulesIn r, StateIn initial, StateOut s, uint64_t key) noexcept nogil:
    deal_one(<R>r, <S>initial, <State*>s, key)


cdef inline void seed_bots_entry(RulesIn r, StateOut s, uint64_t key) noexcept nogil:
    seed_bots(<R>r, <State*>s, key)


cdef inline int log_opening_entry(RulesIn r, StateIn s, void* events) noexcept nogil:
    return log_opening(<R>r, <S>s, <Event*>events)


cdef inline int to_move_entry(StateIn s) noexcept nogil:
    return to_move(<S>s)


cdef inline int round_of_entry(StateIn s) noexcept nogil:
    return round_of(<S>s)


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


cdef inline Move legal_move_entry(
    RulesIn r, StateIn s, uint32_t code, const uint64_t* detail
) noexcept nogil:
    return legal_move(<R>r, <S>s, code, detail)


cdef inline void play_entry(
    RulesIn r, StateOut s, Move move, const uint64_t* detail, void* event
) noexcept nogil:
    if event:
        log_move(<R>r, <State*>s, move, detail, <Event*>event)
    else:
        play_move(<R>r, <State*>s, move)


cdef inline void shares_entry(RulesIn r, StateIn s, uint8_t* shares) noexcept nogil:
    cdef int seat
    for seat in range((<R>r).players):
        shares[seat] = share(<R>r, <S>s, seat)


cdef inline void summarise_entry(RulesIn r, StateIn s, void* results) noexcept nogil:
    summarise(<R>r, <S>s, <Result*>results)


cdef inline void gather_entry(RulesIn r, StateIn s, int viewer, StateOut unseen) noexcept nogil:
    gather_unseen(<R>r, observe_as(<S>s, viewer), viewer, <State*>unseen)


cdef inline void sample_entry(
    RulesIn r, StateIn unseen, int viewer, uint64_t key, StateOut world
) noexcept nogil:
    determinize(<R>r, <S>unseen, viewer, key, <State*>world)


cdef inline void rewrite_log_entry(
    RulesIn r, StateIn s, StateIn world, void* events, size_t count
) noexcept nogil:
    rewrite_log(<R>r, <S>s, <S>world, <Event*>events, count)


cdef inline void reshuffle_entry(StateOut s, int outcome) noexcept nogil:
    reshuffle(<State*>s, outcome)


cdef inline Move suggest_entry(RulesIn r, StateOut s, const Bot* bots) noexcept nogil:
    return decide(<R>r, <State*>s, bots)


cdef inline int play_on_entry(
    RulesIn r, StateOut s, const Bot* bots, void* events, int room
) noexcept nogil:
    return play_on(<R>r, <State*>s, bots, <Event*>events, room)


cdef inline void play_logged_lockstep_entry(
    RulesIn r, StateOut states, int count, const Bot* bots, void* events, int room, int* counts
) noexcept nogil:
    play_logged_lockstep(<R>r, <State*>states, count, bots, <Event*>events, room, counts)


cdef inline void play_batch_entry(
    RulesIn r, StateIn initial, Dealer dealer, const Bot* bots, uint64_t seed, uint64_t first,
    int count, StateOut scratch, void* results,
) noexcept nogil:
    play_batch(
        <R>r, <S>initial, dealer, bots, seed, first, count, <State*>scratch, <Result*>results
    )


cdef inline uint64_t perft_entry(RulesIn r, StateIn s, int depth) noexcept nogil:
    return perft(<R>r, <S>s, depth)


cdef inline Values search_values_entry(
    RulesIn r, StateIn s, const Bot* bot, uint64_t key
) noexcept nogil:
    if is_over(<S>s):
        return evaluate(NULL, <R>r, <S>s, Perspective(0, 0, 0))
    return search_values(bot, <R>r, observe(<S>s), &key)


cdef inline int judge_entry(
    RulesIn r, StateIn s, const Bot* bot, Move* moves, int32_t* logits, Values* values
) noexcept nogil:
    """The network's view, from what the mover knows. Gives the number of legal moves."""
    cdef int mover = to_move(<S>s)
    cdef int count = list_moves(<R>r, observe(<S>s), moves)
    values[0] = evaluate(<const Network*>bot.network, <R>r, <S>s, Perspective(mover, 0, 0))
    if count:
        score_moves(bot, <R>r, <S>s, mover, moves, count, logits)
    return count


cdef inline void measure_luck_entry(
    const void* network, RulesIn r, StateIn initial, uint64_t key, const void* events, size_t count,
    int32_t* by_seat,
) noexcept nogil:
    measure_luck(
        <const Network*>network, <R>r, <S>initial, key, <const Event*>events, count, by_seat
    )


cdef inline int self_play_entry(
    RulesIn r, StateIn initial, const Bot* learner, const Bot* rivals, SelfPlayOptions options,
    uint64_t key, Decision* decisions,
) noexcept nogil:
    return self_play(<R>r, <S>initial, learner, rivals, options, key, decisions)


cdef inline void mark_legal_entry(
    RulesIn r, StateIn s, const uint16_t* actions, uint8_t* mask
) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef int index
    if not mark_actions(<R>r, observe(<S>s), actions, mask):
        for index in range(list_moves(<R>r, observe(<S>s), moves)):
            mask[actions[moves[index]]] = True


cdef inline uint32_t code_of_entry(RulesIn r, StateIn s, Move move) noexcept nogil:
    return code_of(<R>r, <S>s, move)


cdef inline uint8_t* observe_entry(
    RulesIn r, StateIn s, int seat, const uint8_t* rows, uint8_t* out
) noexcept nogil:
    return put_observation(out, <R>r, rows, observe_as(<S>s, seat), seat)


cdef inline uint64_t key_entry(RulesIn r, StateIn s, int seat, const uint8_t* rows) noexcept nogil:
    """A hash of the seat's observation, and of the little that it knows beyond that."""
    cdef uint8_t known[MAX_OBSERVATION]
    cdef State unseen
    cdef uint64_t word, key = (<S>s).table.passes * MAX_SEATS + to_move(<S>s)
    cdef size_t at, size = put_observation(known, <R>r, rows, observe_as(<S>s, seat), seat) - known
    gather_unseen(<R>r, observe_as(<S>s, seat), seat, &unseen)
    memcpy(known + size, unseen.decks, sizeof(unseen.decks))
    size += sizeof(unseen.decks)
    memset(known + size, 0, sizeof(word))
    for at in range(0, size, 8):
        memcpy(&word, known + at, sizeof(word))
        key = branch(key ^ word, 0)
    return key


cdef inline void write_states_entry(
    RulesIn r, StateOut s, const void* events, size_t count, uint64_t game, Scribe* scribe
) noexcept nogil:
    write_states(<R>r, <State*>s, <const Event*>events, count, game, scribe)


cdef inline void values_entry(
    const void* network, RulesIn r, StateIn s, Perspective view, Values* values
) noexcept nogil:
    network_values(<const Network*>network, <R>r, <S>s, view, values)


cdef inline int32_t logits_entry(
    const void* network, RulesIn r, StateIn s, int viewer, const Move* moves, int count,
    int32_t* logits,
) noexcept nogil:
    return policy_logits(<const Network*>network, <R>r, <S>s, viewer, moves, count, logits)


cdef inline float value_loss_entry(
    const void* model, const void* transposed, void* gradients, Sample sample, float setting
) noexcept nogil:
    cdef Models models = Models(<Model*>model, <Model*>transposed, <Model*>gradients)
    return value_loss(models, sample, setting)


cdef inline float policy_loss_entry(
    const void* model, const void* transposed, void* gradients, Sample sample, float setting
) noexcept nogil:
    cdef Models models = Models(<Model*>model, <Model*>transposed, <Model*>gradients)
    return policy_loss(models, sample, setting)


cdef inline void export_network(NetworkTable* table) noexcept nogil:
    prepare_bit_table()
    table.values, table.logits = values_entry, logits_entry
    table.losses[0], table.losses[1] = value_loss_entry, policy_loss_entry


cdef inline void export_game(GameTable* table) noexcept nogil:
    """The boundary fills in its `network`, with the arithmetic that this kernel is to use."""
    invariant(<int>MAX_MOVES <= <int>MOVE_LIMIT, "the boundary has room for all moves")
    prepare_bit_table()
    use_arithmetic(&table.network)
    table.game = game_name()
    table.sizes = Sizes(
        seats=MAX_SEATS,
        rules=sizeof(Ruleset),
        state=sizeof(State),
        params=sizeof(HeuristicParams),
        event=sizeof(Event),
        result=sizeof(Result),
        turn=sizeof(TurnRow),
        purchase=sizeof(PurchaseRow),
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
    table.round_of = round_of_entry
    table.is_over = is_over_entry
    table.list_moves = list_moves_entry
    table.why_illegal = why_illegal_entry
    table.legal_move = legal_move_entry
    table.play = play_entry
    table.shares = shares_entry
    table.summarise = summarise_entry
    table.gather = gather_entry
    table.sample = sample_entry
    table.rewrite_log = rewrite_log_entry
    table.reshuffle = reshuffle_entry
    table.suggest = suggest_entry
    table.play_on = play_on_entry
    table.play_logged_lockstep = play_logged_lockstep_entry
    table.judge = judge_entry
    table.play_batch = play_batch_entry
    table.perft = perft_entry
    table.search_values = search_values_entry
    table.self_play = self_play_entry
    table.measure_luck = measure_luck_entry
    table.workspace_bytes = tree_bytes
    table.mark_legal = mark_legal_entry
    table.key = key_entry
    table.code_of = code_of_entry
    table.observe = observe_entry
    table.write_turns = write_turns
    table.write_purchases = write_purchases
    table.write_states = write_states_entry
