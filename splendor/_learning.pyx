"""The engine's side of training the expert: practice games, and the slopes of the loss."""
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from splendor._core cimport Lineup, Ruleset, insist, kernel_in_use
from splendor._engine.bots.base cimport EXPERT
from splendor._engine.kernel cimport Kernel
from splendor._engine.learned cimport network, outlook, practice
from splendor._engine.learned.gradient cimport Model
from splendor._engine.learned.outlook cimport Outlook
from splendor._engine.machine cimport flag_is_set
from splendor._engine.rng cimport game_key
from splendor._engine.ruleset cimport MAX_SEATS

OUTLOOK_BYTES = sizeof(Outlook)
MAX_LESSONS = practice.MAX_LESSONS
UNIT_BITS = network.UNIT_BITS
WEIGHT_BITS = network.WEIGHT_BITS
TABLE_ROWS = outlook.TABLE_ROWS
FIRST_CARD_TABLE = outlook.PRIZE
FIRST_COLOUR_TABLE = outlook.HOLDING
SHAPES = {  # the fields of a Model, in order
    "parts": (outlook.PART_TABLES * outlook.TABLE_ROWS, network.PART_UNITS),
    "traits": (outlook.TRAIT_ROWS, network.SEAT_UNITS),
    "seat_layer": (network.POOLED_UNITS, network.SEAT_UNITS),
    "table_layer": (MAX_SEATS * network.SEAT_UNITS, network.TABLE_UNITS),
    "table_bias": (1, network.TABLE_UNITS),
    "scores": (MAX_SEATS, network.TABLE_UNITS),
    "merit": (1, network.SEAT_UNITS),
}


cdef void check_lessons(const uint8_t[:, :, ::1] outlooks, const float[:, ::1] targets) except *:
    insist(
        outlooks.shape[0] == targets.shape[0] > 0 and outlooks.shape[2] == sizeof(Outlook)
        and 2 <= outlooks.shape[1] == targets.shape[1] <= MAX_SEATS,
        "lessons of the wrong shape",
    )


def practise(
    Ruleset rules not None, Lineup learner not None, Lineup rivals not None, dict drill_fields,
    uint64_t seed, uint8_t[:, :, ::1] outlooks, float[:, ::1] targets,
):
    """Play games while another is sure to fit, and give the number of lessons."""
    cdef const Kernel* kernel = kernel_in_use()
    cdef practice.Drill drill = drill_fields
    cdef Py_ssize_t count = 0
    cdef int games = 0
    check_lessons(outlooks, targets)
    insist(learner.bots[0].kind == EXPERT, "a learner that is no expert")
    insist(targets.shape[1] == rules.rules.players, "lessons for another number of players")
    with nogil:
        while count + practice.MAX_LESSONS <= targets.shape[0]:
            if flag_is_set(learner.bots[0].cancelled):
                break
            count += kernel.practise(
                &rules.rules, &rules.unboxed, learner.bots, rivals.bots, drill,
                game_key(seed, games), <Outlook*>&outlooks[count, 0, 0], &targets[count, 0],
            )
            games += 1
    return count


def learn(
    const float[::1] model, const uint8_t[:, :, ::1] outlooks, const float[:, ::1] targets,
    const uint32_t[::1] chosen, float[::1] slopes,
):
    """The total loss of the chosen lessons, which `practise` wrote. Fills in its slopes."""
    cdef const Kernel* kernel = kernel_in_use()
    cdef Py_ssize_t index
    cdef uint32_t last = 0
    cdef double loss
    check_lessons(outlooks, targets)
    for index in range(chosen.shape[0]):
        last = max(last, chosen[index])
    insist(chosen.shape[0] > 0 and last < targets.shape[0], "an unknown lesson")
    insist(model.shape[0] == slopes.shape[0] == sizeof(Model) // 4, "a model of the wrong size")
    with nogil:
        loss = kernel.learn(
            <const Model*>&model[0], <const Outlook*>&outlooks[0, 0, 0], targets.shape[1],
            &targets[0, 0], &chosen[0], chosen.shape[0], <Model*>&slopes[0],
        )
    return loss
