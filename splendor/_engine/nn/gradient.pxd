# The value head again in floating point, and backwards. Only training uses it.
from libc.stdint cimport uint32_t
from libc.string cimport memcpy, memset

from game cimport Features

from splendor._engine.nn.encoder_gradient cimport (
    Activations, EncoderModel, cross_entropy, dot, list_active, rectify, seat_backward,
    seat_forward, transpose, where_active,
)
from splendor._engine.seam.enums cimport MAX_SEATS
from splendor._engine.seam.layers cimport (
    CHANNELS, CONTEXT_UNITS, PART_UNITS, POOLED_UNITS, SEAT_UNITS, TABLE_UNITS,
)
from splendor._engine.support.machine cimport prefetch
from splendor._engine.support.simd16 cimport add_scaled

# The weights of a Network, or the gradient of the loss.
cdef struct Model:
    EncoderModel value
    float table_layer[MAX_SEATS * SEAT_UNITS][TABLE_UNITS]
    float table_bias[TABLE_UNITS]
    float scores[MAX_SEATS][TABLE_UNITS]
    float merit[SEAT_UNITS]
    EncoderModel policy
    float context_layer[SEAT_UNITS][CONTEXT_UNITS]
    float item_head[PART_UNITS][CHANNELS]
    float group_head[PART_UNITS][CHANNELS]

# The layers by unit and then input, so that the way back also runs along rows.
cdef struct Transposed:
    float layer[SEAT_UNITS * POOLED_UNITS]
    float table_layer[TABLE_UNITS][MAX_SEATS * SEAT_UNITS]


cdef inline float score_errors(
    const Model* model, const float* seats, const float* table, int players, const float* target,
    float* errors,
) noexcept nogil:
    """The chances less the targets. Gives the cross-entropy, in bits."""
    cdef int order
    for order in range(players):
        errors[order] = dot(table, model.scores[order], TABLE_UNITS)
        errors[order] += dot(seats + order * SEAT_UNITS, model.merit, SEAT_UNITS)
    return cross_entropy(errors, target, players)


cdef inline float add_gradient(
    const Model* model, const Transposed* back, const Features* by_seat, int players,
    const float* target, Model* gradients,
) noexcept nogil:
    cdef Activations saved[MAX_SEATS]
    cdef float seats[MAX_SEATS * SEAT_UNITS]
    cdef int active[MAX_SEATS * SEAT_UNITS]
    cdef float sums[TABLE_UNITS]
    cdef float table[TABLE_UNITS]
    cdef float errors[MAX_SEATS]
    cdef float incoming[SEAT_UNITS]
    cdef float loss
    cdef int order, at, count
    for order in range(players):
        seat_forward(&model.value, &by_seat[order], &saved[order], seats + order * SEAT_UNITS)
    count = list_active(seats, players * SEAT_UNITS, active)
    memcpy(sums, model.table_bias, sizeof(sums))
    for at in range(count):
        add_scaled(sums, model.table_layer[active[at]], seats[active[at]], TABLE_UNITS)
    rectify(sums, table, TABLE_UNITS)
    loss = score_errors(model, seats, table, players, target, errors)
    memset(sums, 0, sizeof(sums))
    for order in range(players):
        add_scaled(gradients.scores[order], table, errors[order], TABLE_UNITS)
        add_scaled(sums, model.scores[order], errors[order], TABLE_UNITS)
    where_active(table, sums, TABLE_UNITS)
    add_scaled(gradients.table_bias, sums, 1, TABLE_UNITS)
    for at in range(count):
        add_scaled(gradients.table_layer[active[at]], sums, seats[active[at]], TABLE_UNITS)
    count = list_active(table, TABLE_UNITS, active)
    for order in range(players):
        add_scaled(gradients.merit, seats + order * SEAT_UNITS, errors[order], SEAT_UNITS)
        memset(incoming, 0, sizeof(incoming))
        add_scaled(incoming, model.merit, errors[order], SEAT_UNITS)
        for at in range(count):
            add_scaled(
                incoming, &back.table_layer[active[at]][order * SEAT_UNITS], sums[active[at]],
                SEAT_UNITS,
            )
        seat_backward(
            back.layer, &by_seat[order], &saved[order], seats + order * SEAT_UNITS, incoming, NULL,
            &gradients.value,
        )
    return loss


cdef inline double value_gradient(
    const Model* model, const Features* by_seat, int players, const float* targets,
    const uint32_t* chosen, int count, Model* gradients,
) noexcept nogil:
    """The total loss of the chosen positions, whose gradient it adds."""
    cdef Transposed back
    cdef double loss = 0
    cdef size_t first, upcoming
    cdef int index
    transpose(model.value.layer[0], POOLED_UNITS, SEAT_UNITS, back.layer)
    transpose(model.table_layer[0], MAX_SEATS * SEAT_UNITS, TABLE_UNITS, back.table_layer[0])
    for index in range(count):
        first = <size_t>chosen[index] * players
        upcoming = <size_t>chosen[min(index + 1, count - 1)] * players
        prefetch(by_seat + upcoming, players * sizeof(Features))
        loss += add_gradient(model, &back, by_seat + first, players, targets + first, gradients)
    return loss
