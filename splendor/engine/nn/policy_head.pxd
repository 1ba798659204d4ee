# The policy: a logit for every move from one close look at the mover, in integers.
#
# Each of the mover's parts gets a score in each channel. A move's logit is the sum of the scores
# of the things that it touches, plus the context's liking for its kind. Logits are binary
# logarithms, with UNIT_BITS below the point.
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from game cimport (
    GROUPS, MAX_ITEMS, MAX_SEATS, EffectBase, Features, Ruleset, State, describe_move,
    extract_features, item_blocks, next_to_act, prepare_effects, to_move, write_effects,
)

from splendor.engine.interface.enums cimport CERTAIN, NOTHING
from splendor.engine.interface.types cimport (
    CHANNELS, EFFECT_BLOCK, EFFECTS, ITEM_BLOCK, MOVE_KINDS, PART_UNITS, SEAT_UNITS, UNIT_BITS,
    WEIGHT_BITS, Bot, Move, MoveFeatures, Perspective,
)
from splendor.engine.nn.encoder cimport MAX_PARTS
from splendor.engine.nn.network cimport Network, arithmetic, evaluate_move
from splendor.engine.nn.trunk cimport CloseLook, look_closely
from splendor.engine.support.machine cimport has_bit, lowest_bit, without_lowest
from splendor.engine.support.simd cimport Words, dot_bytes, project_to_eight, store_words

cdef enum:
    ITEM_BLOCKS = MAX_ITEMS // ITEM_BLOCK
    # The policy learns logits that differ by so much for each unit of the moves' log odds.
    LOGITS_PER_LOG_ODDS = 12 << UNIT_BITS

cdef struct PartScores:
    int16_t effects[ITEM_BLOCKS][EFFECT_BLOCK]
    int16_t channels[MAX_PARTS][CHANNELS]
    int16_t kinds[MOVE_KINDS]


cdef inline void score_part(Words part, const int16_t* head, int16_t* channels) noexcept nogil:
    cdef int16_t units[PART_UNITS]
    store_words(units, part)
    project_to_eight(units, head, WEIGHT_BITS, channels)


cdef inline void score_parts(
    const Network* net, const Features* features, const CloseLook* look, PartScores* scores
) noexcept nogil:
    cdef uint32_t places = features.items
    cdef size_t place
    cdef int effect
    store_words(scores.kinds, look.kinds)
    memset(scores.effects, 0, sizeof(scores.effects))
    while places:
        place, places = lowest_bit(places), without_lowest(places)
        score_part(look.parts[place], net.item_head, scores.channels[place])
        for effect in range(EFFECTS):
            scores.effects[place // ITEM_BLOCK][effect * ITEM_BLOCK + place % ITEM_BLOCK] = (
                scores.channels[place][effect]
            )
    for place in range(<size_t>MAX_ITEMS, <size_t>MAX_PARTS):
        score_part(look.parts[place], net.group_head, scores.channels[place])


cdef inline bint has_known_target(const Features* features, MoveFeatures move) noexcept nogil:
    return move.target != NOTHING and has_bit(features.items, move.target)


cdef inline int order_of_mover(const Ruleset* rules, const State* state) noexcept nogil:
    """Among the Features."""
    cdef int order = to_move(state) - next_to_act(rules, state)
    return order if order >= 0 else order + rules.players


cdef inline int32_t policy_logits(
    const Network* net, const Ruleset* rules, const State* state, int viewer, const Move* moves,
    int count, int32_t* logits,
) noexcept nogil:
    """Gives the mover's log odds of winning, which are rough; or 0 if the weights have none."""
    cdef Features by_seat[MAX_SEATS]
    cdef int order = order_of_mover(rules, state)
    cdef const Features* features = &by_seat[order]
    cdef CloseLook look
    cdef uint32_t outlook = 0
    cdef uint8_t effects[EFFECT_BLOCK]
    cdef PartScores scores
    cdef EffectBase base
    cdef MoveFeatures move
    cdef uint64_t key = 0
    cdef int32_t logit, effect = 0
    cdef int index, block, group
    extract_features(
        rules, state, Perspective(viewer, 0, 0), net.price_scale, by_seat,
        NOTHING if net.sees_rivals else to_move(state),
    )
    if net.sees_rivals:
        look_closely(&net.policy, by_seat, rules.players, order, &look)
    else:
        look_closely(&net.policy, features, 1, 0, &look)
    score_parts(net, features, &look, &scores)
    prepare_effects(rules, state, &base)
    for index in range(count):
        move = describe_move(rules, state, moves[index])
        if index == 0 or move.effect_key != key:
            key, effect = move.effect_key, 0
            for block in range(item_blocks(rules)):
                write_effects(&base, key, block, effects)
                effect += dot_bytes(effects, scores.effects[block], EFFECT_BLOCK)
        logit = effect + scores.kinds[move.kind]
        for group in range(GROUPS):
            logit += scores.channels[MAX_ITEMS + group][move.roles >> 8 * group & 255]
        if has_known_target(features, move):
            logit += scores.channels[move.target][move.target_channel]
        logits[index] = logit
    for index in range(SEAT_UNITS):
        outlook += <uint32_t>(look.mover[index] * net.outlook[index])
    return <int32_t>outlook >> WEIGHT_BITS


cdef inline float spread(float chance) noexcept nogil:
    """What a unit of log odds is worth in chance. It stays above zero in a decided game."""
    chance = min(max(chance, <float>0), <float>1)
    return chance * (1 - chance) + <float>0.02


# noinline
cdef inline void logits_from_values(
    const int32_t* chances, int count, int32_t* logits
) noexcept nogil:
    """What the policy is taught to give, for moves with these chances for the mover."""
    cdef int32_t best = 0
    cdef int index
    for index in range(count):
        best = max(best, chances[index])
    cdef float scale = <float>LOGITS_PER_LOG_ODDS / CERTAIN / spread(<float>best / CERTAIN)
    for index in range(count):
        logits[index] = <int32_t>((chances[index] - best) * scale)


cdef inline int32_t score_moves(
    const Bot* bot, const Ruleset* rules, const State* state, int viewer, const Move* moves,
    int count, int32_t* logits,
) noexcept nogil:
    """A logit for each move. Gives the mover's log odds, as `policy_logits` does."""
    cdef const Network* net = <const Network*>bot.network
    cdef int index
    if bot.has_policy:
        return arithmetic().logits(net, rules, state, viewer, moves, count, logits)
    for index in range(count):
        logits[index] = evaluate_move(net, rules, state, viewer, moves[index]).seats[to_move(state)]
    logits_from_values(logits, count, logits)
    return 0


# noinline
cdef inline void bring_best_to(int place, Move* moves, int32_t* logits, int count) noexcept nogil:
    """One step of a selection sort. The earliest of equals comes first."""
    cdef int64_t best = 0
    cdef int index
    for index in range(place, count):
        best = max(best, (logits[index] + (<int64_t>1 << 31)) << 16 | 0xffff - index)
    index = 0xffff - (best & 0xffff)
    moves[place], moves[index] = moves[index], moves[place]
    logits[place], logits[index] = logits[index], logits[place]
