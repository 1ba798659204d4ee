# Part of _core.pyx: self-play, and the gradient of the loss.
MAX_DECISIONS = types.MAX_DECISIONS
SIBLINGS = types.SIBLINGS
FULL_SCALE = types.FULL_SCALE
UNIT_BITS = types.UNIT_BITS
WEIGHT_BITS = types.WEIGHT_BITS


def feature_bytes(Engine engine not None):
    return engine.table.sizes.features


def decision_bytes(Engine engine not None):
    return engine.table.sizes.decision


def layer_shapes(Engine engine not None):
    """The fields of the game's Model, in order, by their names in a file of weights."""
    encoder = {
        "parts": (engine.table.sizes.part_rows, types.PART_UNITS),
        "traits": (engine.table.sizes.global_rows, types.SEAT_UNITS),
        "seat_layer": (types.POOLED_UNITS, types.SEAT_UNITS),
    }
    return encoder | {
        "table_layer": (engine.table.sizes.seats * types.SEAT_UNITS, types.TABLE_UNITS),
        "table_bias": (1, types.TABLE_UNITS),
        "scores": (engine.table.sizes.seats, types.TABLE_UNITS),
        "merit": (1, types.SEAT_UNITS),
        **{f"policy_{name}": shape for name, shape in encoder.items()},
        "policy_context_layer": (types.SEAT_UNITS, types.CONTEXT_UNITS),
        "policy_item_layer": (types.PART_UNITS, types.CHANNELS),
        "policy_group_layer": (types.PART_UNITS, types.CHANNELS),
    }


cdef const uint32_t* indexes_of(chosen, size_t samples) except NULL:
    cdef const uint32_t* indexes = <const uint32_t*>memory_of(chosen, len(chosen) * 4, False)
    cdef uint32_t last = 0
    cdef size_t at
    for at in range(<size_t>len(chosen)):
        last = max(last, indexes[at])
    require(len(chosen) and last < samples, "an unknown sample")
    return indexes


def self_play(
    Ruleset rules not None, Lineup learner not None, Lineup rivals not None, dict option_fields,
    uint64_t seed, features, targets, tags, decisions,
):
    """Play games while another is sure to fit. Gives the numbers of value and policy samples."""
    cdef const GameTable* table = rules.engine.table
    cdef const Bot* bot = learner.native(rules)
    cdef const Bot* others = rivals.seated(rules)
    cdef types.SelfPlayOptions options = option_fields
    cdef size_t games = 0, values = len(targets), policies = len(decisions)
    cdef types.Samples samples = types.Samples(
        features=memory_of(features, values * rules.players * table.sizes.features, True),
        targets=<float*>memory_of(targets, values * rules.players * sizeof(float), True),
        tags=<types.Tag*>memory_of(tags, values * sizeof(types.Tag), True),
        values=0,
        decisions=memory_of(decisions, policies * table.sizes.decision, True),
        policies=0,
    )
    require(bot.kind == EXPERT, "a learner that cannot search")
    with nogil:
        while (
            samples.values + types.MAX_DECISIONS * types.SIBLINGS <= values
            and samples.policies + types.MAX_DECISIONS <= policies
            and games < values  # a game of one turn gives no sample
            and not machine.flag_is_set(bot.cancelled)
        ):
            table.self_play(
                rules.rules.data, rules.initial.data, bot, others, options, game_key(seed, games),
                &samples,
            )
            games += 1
    return samples.values, samples.policies


def value_gradient(
    Engine engine not None, model, features, targets, tags, chosen, float centring, gradients
):
    """The total loss of the decisions whose first samples are chosen. Adds its gradient."""
    cdef const GameTable* table = engine.table
    cdef size_t samples = len(targets), players = len(targets[0]), count = len(chosen)
    cdef const void* weights = memory_of(model, table.sizes.model, False)
    cdef const void* inputs = memory_of(features, samples * players * table.sizes.features, False)
    cdef const float* wanted = <float*>memory_of(targets, samples * players * sizeof(float), False)
    cdef const uint32_t* indexes = indexes_of(chosen, samples)
    cdef void* out = memory_of(gradients, table.sizes.model, True)
    cdef const types.Tag* labels = <types.Tag*>memory_of(tags, samples * sizeof(types.Tag), False)
    cdef size_t at, sample, end
    cdef double loss
    require(2 <= players <= table.sizes.seats, "too many players or too few")
    for at in range(count):
        end = indexes[at] + labels[indexes[at]].siblings
        require(end <= min(samples, indexes[at] + <size_t>types.SIBLINGS), "too many siblings")
        for sample in range(indexes[at], end):
            require(labels[sample].first < players, "an unknown seat")
    with nogil:
        loss = table.network.value_gradient(
            weights, inputs, players, wanted, labels, indexes, count, centring, out
        )
    return loss


def policy_gradient(Engine engine not None, model, decisions, chosen, gradients):
    """Likewise for the policy, whose weights are apart from the value head's."""
    cdef const GameTable* table = engine.table
    cdef size_t samples = len(decisions), count = len(chosen)
    cdef const void* weights = memory_of(model, table.sizes.model, False)
    cdef const void* inputs = memory_of(decisions, samples * table.sizes.decision, False)
    cdef const uint32_t* indexes = indexes_of(chosen, samples)
    cdef void* out = memory_of(gradients, table.sizes.model, True)
    cdef double loss
    with nogil:
        loss = table.network.policy_gradient(weights, inputs, indexes, count, out)
    return loss
