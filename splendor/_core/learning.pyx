"""The engine's side of training: self-play, and the gradient of the loss."""
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from splendor._core.engine cimport Engine, Ruleset, insist
from splendor._core.lineup cimport Lineup
from splendor._engine.seam cimport layers, types
from splendor._engine.seam.enums cimport EXPERT, MAX_SEATS
from splendor._engine.seam.table cimport GameTable
from splendor._engine.support.machine cimport flag_is_set
from splendor._engine.support.rng cimport game_key

MAX_SAMPLES = types.MAX_SAMPLES
UNIT_BITS = layers.UNIT_BITS
WEIGHT_BITS = layers.WEIGHT_BITS


def feature_bytes(Engine engine not None):
    return engine.table.sizes.features


def layer_shapes(Engine engine not None):
    """The fields of the game's Model, in order."""
    return {
        "parts": (engine.table.sizes.part_rows, layers.PART_UNITS),
        "traits": (engine.table.sizes.global_rows, layers.SEAT_UNITS),
        "seat_layer": (layers.POOLED_UNITS, layers.SEAT_UNITS),
        "table_layer": (MAX_SEATS * layers.SEAT_UNITS, layers.TABLE_UNITS),
        "table_bias": (1, layers.TABLE_UNITS),
        "scores": (MAX_SEATS, layers.TABLE_UNITS),
        "merit": (1, layers.SEAT_UNITS),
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


def self_play(
    Ruleset rules not None, Lineup learner not None, Lineup rivals not None, dict option_fields,
    uint64_t seed, uint8_t[:, :, ::1] features, float[:, ::1] targets,
):
    """Play games while another is sure to fit, and give the number of samples."""
    cdef const GameTable* table = rules.engine.table
    cdef const types.Bot* bot = learner.native(rules)
    cdef const types.Bot* others = rivals.seated(rules)
    cdef types.SelfPlayOptions options = option_fields
    cdef Py_ssize_t count = 0
    cdef int games = 0
    check_samples(table, features, targets)
    insist(bot.kind == EXPERT, "a learner that is no expert")
    insist(targets.shape[1] == rules.players, "samples for another number of players")
    with nogil:
        while count + types.MAX_SAMPLES <= targets.shape[0] and not flag_is_set(bot.cancelled):
            count += table.self_play(
                rules.rules.data, rules.initial.data, bot, others, options, game_key(seed, games),
                &features[count, 0, 0], &targets[count, 0],
            )
            games += 1
    return count


def backpropagate(
    Engine engine not None, const float[::1] model, const uint8_t[:, :, ::1] features,
    const float[:, ::1] targets, const uint32_t[::1] chosen, float[::1] gradients,
):
    """The total loss of the chosen samples, which `self_play` wrote. Fills in its gradient."""
    cdef const GameTable* table = engine.table
    cdef Py_ssize_t index
    cdef uint32_t last = 0
    cdef double loss
    check_samples(table, features, targets)
    for index in range(chosen.shape[0]):
        last = max(last, chosen[index])
    insist(chosen.shape[0] > 0 and last < targets.shape[0], "an unknown sample")
    insist(
        model.shape[0] == gradients.shape[0] == <Py_ssize_t>table.sizes.model // 4,
        "a model of the wrong size",
    )
    with nogil:
        loss = table.backpropagate(
            &model[0], &features[0, 0, 0], targets.shape[1], &targets[0, 0], &chosen[0],
            chosen.shape[0], &gradients[0],
        )
    return loss
