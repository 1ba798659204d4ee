# Part of _core.pyx: self-play, and the gradient of the loss.
MAX_DECISIONS = types.MAX_DECISIONS
SIBLINGS = types.SIBLINGS
DECISION_BYTES = sizeof(types.Decision)
FULL_SCALE = types.FULL_SCALE
UNIT_BITS = types.UNIT_BITS
WEIGHT_BITS = types.WEIGHT_BITS


def layer_shapes(Engine engine not None):
    """The fields of the game's Model, in order, by their names in a file of weights."""
    cdef Sizes sizes = engine.table.sizes
    part, seat, table = types.PART_UNITS, types.SEAT_UNITS, types.TABLE_UNITS
    encoder = {
        "parts": (sizes.part_rows, part),
        "traits": (sizes.global_rows, seat),
        "seat_layer": (types.POOLED_UNITS, seat),
    }
    return encoder | {
        "table_layer": (sizes.seats * seat, table),
        "table_bias": (1, table),
        "scores": (sizes.seats, table),
        "merit": (1, seat),
        **{f"policy_{name}": shape for name, shape in encoder.items()},
        "policy_context_layer": (seat, types.CONTEXT_UNITS),
        "policy_rival_layer": ((sizes.seats - 1) * seat, seat),
        "policy_contest_layer": (2 * part, part),
        "policy_to_groups_layer": (2 * part, part),
        "policy_to_items_layer": (part, 2 * part),
        "policy_item_layer": (part, types.CHANNELS),
        "policy_group_layer": (part, types.CHANNELS),
        "policy_merit": (1, seat),
    }


def self_play(
    Ruleset rules not None, Lineup learner not None, Lineup rivals not None, dict option_fields,
    uint64_t seed, size_t wanted, decisions,
):
    """Play games until they have so many decisions. Gives how many they have."""
    cdef const Bot* bot = learner.native(rules)
    cdef const Bot* others = rivals.seated(rules)
    cdef types.SelfPlayOptions options = option_fields
    cdef size_t count = 0, games = 0, size = (wanted + types.MAX_DECISIONS) * sizeof(types.Decision)
    cdef types.Decision* rows = <types.Decision*>memory_of(decisions, size, True)
    require(bot.kind == EXPERT, "a learner that cannot search")
    with nogil:
        while max(count, games) < wanted and not machine.flag_is_set(bot.cancelled):
            count += rules.engine.table.self_play(
                rules.rules.data, rules.initial.data, bot, others, options, game_key(seed, games),
                rows + count,
            )
            games += 1
    return count


def loss(
    bint of_policy, model, transposed, gradients, decisions, list chosen, list rulesets,
    float setting,
):
    """One head's total loss on the chosen decisions, each with its rules. Adds its gradient."""
    cdef const GameTable* table = (<Ruleset?>rulesets[0]).engine.table
    cdef const void* weights = memory_of(model, table.sizes.model, False)
    cdef const void* back = memory_of(transposed, table.sizes.model, False)
    cdef void* out = memory_of(gradients, table.sizes.model, True)
    cdef size_t at, row, count = len(chosen), size = len(decisions) * sizeof(types.Decision)
    cdef const types.Decision* rows = <types.Decision*>memory_of(decisions, size, False)
    cdef Buffer memory = blank_buffer(count * sizeof(types.Sample))
    cdef types.Sample* samples = <types.Sample*>memory.data
    cdef double total = 0
    cdef Ruleset rules
    for at in range(count):
        row, rules = chosen[at], rulesets[at]
        require(row < <size_t>len(decisions) and rows[row].number <= row, "an unknown decision")
        require(rules.engine.table == table, "another game's rules")
        samples[at] = types.Sample(rules.rules.data, rules.initial.data, rows + row)
    with nogil:
        for at in range(count):
            total += table.network.losses[of_policy](weights, back, out, samples[at], setting)
    return total
