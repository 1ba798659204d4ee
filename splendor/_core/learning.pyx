"""The engine's side of training: self-play, and the gradient of the loss."""
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from splendor._core.engine cimport Engine, Ruleset, insist
from splendor._core.lineup cimport Lineup
from splendor._engine.seam cimport layers, types
from splendor._engine.seam.enums cimport MAX_SEATS, STRONG
from splendor._engine.seam.table cimport GameTable
from splendor._engine.support.machine cimport flag_is_set
from splendor._engine.support.rng cimport game_key

MAX_SAMPLES = types.MAX_SAMPLES
UNIT_BITS = layers.UNIT_BITS
WEIGHT_BITS = layers.WEIGHT_BITS


def feature_bytes(Engine engine not None):
    return engine.table.sizes.features


def decision_bytes(Engine engine not None):
    return engine.table.sizes.decision


def layer_shapes(Engine engine not None):
    """The fields of the game's Model, in order, by their names in a file of weights."""
    encoder = {
        "parts": (engine.table.sizes.part_rows, layers.PART_UNITS),
        "traits": (engine.table.sizes.global_rows, layers.SEAT_UNITS),
        "seat_layer": (layers.POOLED_UNITS, layers.SEAT_UNITS),
    }
    return encoder | {
        "table_layer": (MAX_SEATS * layers.SEAT_UNITS, layers.TABLE_UNITS),
        "table_bias": (1, layers.TABLE_UNITS),
        "scores": (MAX_SEATS, layers.TABLE_UNITS),
        "merit": (1, layers.SEAT_UNITS),
        **{f"policy_{name}": shape for name, shape in encoder.items()},
        "policy_context_layer": (layers.SEAT_UNITS, layers.CONTEXT_UNITS),
        "policy_item_layer": (layers.PART_UNITS, layers.CHANNELS),
        "policy_group_layer": (layers.PART_UNITS, layers.CHANNELS),
    }


cdef void check_samples(
    const GameTable* table, const uint8_t[:, :, ::1] features, const float[:, ::1] targets
) except *:
    insist(
        features.shape[0] == targets.shape[0] > 0
        and <size_t>features.shape[2] == table.sizes.features
        and 2 <= features.shape[1] == targets.shape[1] <= MAX_SEATS,
        "samples of the wrong shape",
    )


cdef void check_batch(
    const GameTable* table, const float[::1] model, const float[::1] gradients,
    const uint32_t[::1] chosen, Py_ssize_t samples,
) except *:
    cdef Py_ssize_t index
    cdef uint32_t last = 0
    for index in range(chosen.shape[0]):
        last = max(last, chosen[index])
    insist(chosen.shape[0] > 0 and last < samples, "an unknown sample")
    insist(
        model.shape[0] == gradients.shape[0] == <Py_ssize_t>table.sizes.model // 4,
        "a model of the wrong size",
    )


def self_play(
    Ruleset rules not None, Lineup learner not None, Lineup rivals not None, dict option_fields,
    uint64_t seed, uint8_t[:, :, ::1] features, float[:, ::1] targets, uint8_t[:, ::1] decisions,
):
    """Play games while another is sure to fit. Gives the numbers of value and policy samples."""
    cdef const GameTable* table = rules.engine.table
    cdef const types.Bot* bot = learner.native(rules)
    cdef const types.Bot* others = rivals.seated(rules)
    cdef types.SelfPlayOptions options = option_fields
    cdef types.Samples samples
    cdef int games = 0
    check_samples(table, features, targets)
    insist(<size_t>decisions.shape[1] == table.sizes.decision, "decisions of the wrong shape")
    insist(bot.kind == STRONG, "a learner without a network")
    insist(targets.shape[1] == rules.players, "samples for another number of players")
    samples = types.Samples(&features[0, 0, 0], &targets[0, 0], 0, &decisions[0, 0], 0)
    with nogil:
        while (
            samples.values + types.MAX_SAMPLES <= <size_t>targets.shape[0]
            and samples.policies + types.MAX_SAMPLES <= <size_t>decisions.shape[0]
            and games < targets.shape[0]  # a game of one turn gives no sample
            and not flag_is_set(bot.cancelled)
        ):
            table.self_play(
                rules.rules.data, rules.initial.data, bot, others, options, game_key(seed, games),
                &samples,
            )
            games += 1
    return samples.values, samples.policies


def value_gradient(
    Engine engine not None, const float[::1] model, const uint8_t[:, :, ::1] features,
    const float[:, ::1] targets, const uint32_t[::1] chosen, float[::1] gradients,
):
    """The total loss of the chosen samples from `self_play`. Its gradient goes into zeros."""
    cdef const GameTable* table = engine.table
    cdef double loss
    check_samples(table, features, targets)
    check_batch(table, model, gradients, chosen, targets.shape[0])
    with nogil:
        loss = table.value_gradient(
            &model[0], &features[0, 0, 0], targets.shape[1], &targets[0, 0], &chosen[0],
            chosen.shape[0], &gradients[0],
        )
    return loss


def policy_gradient(
    Engine engine not None, const float[::1] model, const uint8_t[:, ::1] decisions,
    const uint32_t[::1] chosen, float[::1] gradients,
):
    """Likewise for the policy, whose weights are apart from the value head's."""
    cdef const GameTable* table = engine.table
    cdef double loss
    insist(<size_t>decisions.shape[1] == table.sizes.decision, "decisions of the wrong shape")
    check_batch(table, model, gradients, chosen, decisions.shape[0])
    with nogil:
        loss = table.policy_gradient(
            &model[0], &decisions[0, 0], &chosen[0], chosen.shape[0], &gradients[0]
        )
    return loss
