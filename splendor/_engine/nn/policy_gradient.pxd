# policy_head.pxd again in floating point, and backwards. Only training uses it.
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy, memset

from game cimport GROUPS, MAX_ITEMS, Features

from splendor._engine.nn.encoder cimport MAX_PARTS
from splendor._engine.nn.encoder_gradient cimport (
    Activations, cross_entropy, dot, list_active, rectify, seat_backward, seat_forward, transpose,
    where_active,
)
from splendor._engine.nn.gradient cimport Model
from splendor._engine.nn.policy_head cimport ITEM_BLOCKS
from splendor._engine.seam.layers cimport (
    CHANNELS, CONTEXT_UNITS, EFFECTS, EFFECT_BLOCK, ITEM_BLOCK, PART_UNITS, POOLED_UNITS,
    SEAT_UNITS,
)
from splendor._engine.seam.types cimport MoveFeatures
from splendor._engine.support.machine cimport lowest_bit, prefetch, without_lowest
from splendor._engine.support.simd16 cimport add_scaled

cdef enum:
    CANDIDATES = 8

# One decision: some of its moves, and how the value head shared its liking among them.
cdef struct Decision:
    Features features
    int count
    float target[CANDIDATES]
    MoveFeatures moves[CANDIDATES]
    uint8_t effects[CANDIDATES][ITEM_BLOCKS][EFFECT_BLOCK]

cdef struct TransposedPolicy:
    float layer[SEAT_UNITS * POOLED_UNITS]
    float heads[2][CHANNELS][PART_UNITS]  # of the items, then of the groups


cdef inline void part_weights(
    const Decision* decision, int candidate, int place, float* weights
) noexcept nogil:
    """How much each channel of a part counts in a move's logit."""
    cdef const MoveFeatures* move = &decision.moves[candidate]
    cdef const uint8_t* effects
    cdef int channel
    for channel in range(CHANNELS):
        weights[channel] = 0
    if place >= MAX_ITEMS:
        weights[move.roles >> 8 * (place - MAX_ITEMS) & 255] = 1
        return
    effects = &decision.effects[candidate][place // ITEM_BLOCK][place % ITEM_BLOCK]
    for channel in range(EFFECTS):
        weights[channel] = effects[channel * ITEM_BLOCK]
    if move.target == place:
        weights[move.target_channel] = 1


cdef inline float add_policy_gradient(
    const Model* model, const TransposedPolicy* back, const Decision* decision, Model* gradients,
    TransposedPolicy* head_gradients,
) noexcept nogil:
    cdef Activations saved
    cdef float seat[SEAT_UNITS]
    cdef float incoming[SEAT_UNITS]
    cdef float context[CONTEXT_UNITS]
    cdef float units[MAX_PARTS][PART_UNITS]
    cdef float of_parts[MAX_PARTS][PART_UNITS]
    cdef float weights[MAX_PARTS][CANDIDATES][CHANNELS]
    cdef float channels[CHANNELS]
    cdef float logits[CANDIDATES]
    cdef int active[SEAT_UNITS]
    cdef uint32_t places = decision.features.items
    cdef float loss
    cdef int part, place, head, at, channel, count
    seat_forward(&model.policy, &decision.features, &saved, seat)
    count = list_active(seat, SEAT_UNITS, active)
    memset(context, 0, sizeof(context))
    for at in range(count):
        add_scaled(context, model.context_layer[active[at]], seat[active[at]], CONTEXT_UNITS)
    for at in range(decision.count):
        logits[at] = context[PART_UNITS + decision.moves[at].kind]
    for part in range(saved.items + GROUPS):
        place = lowest_bit(places) if places else MAX_ITEMS + part - saved.items
        places = without_lowest(places)
        memcpy(units[part], context, sizeof(units[0]))
        add_scaled(units[part], saved.parts[part], 1, PART_UNITS)
        rectify(units[part], units[part], PART_UNITS)
        head = part >= saved.items
        for channel in range(CHANNELS):
            channels[channel] = dot(units[part], back.heads[head][channel], PART_UNITS)
        for at in range(decision.count):
            part_weights(decision, at, place, weights[part][at])
            logits[at] += dot(weights[part][at], channels, CHANNELS)
    loss = cross_entropy(logits, decision.target, decision.count)

    memset(context, 0, sizeof(context))
    for at in range(decision.count):
        context[PART_UNITS + decision.moves[at].kind] += logits[at]
    for part in range(saved.items + GROUPS):
        memset(channels, 0, sizeof(channels))
        memset(of_parts[part], 0, sizeof(of_parts[0]))
        for at in range(decision.count):
            for channel in range(CHANNELS):
                channels[channel] += logits[at] * weights[part][at][channel]
        head = part >= saved.items
        for channel in range(CHANNELS):
            add_scaled(of_parts[part], back.heads[head][channel], channels[channel], PART_UNITS)
            add_scaled(
                head_gradients.heads[head][channel], units[part], channels[channel], PART_UNITS
            )
        where_active(units[part], of_parts[part], PART_UNITS)
        add_scaled(context, of_parts[part], 1, PART_UNITS)
    memset(incoming, 0, sizeof(incoming))
    for at in range(count):
        add_scaled(gradients.context_layer[active[at]], context, seat[active[at]], CONTEXT_UNITS)
        incoming[active[at]] = dot(model.context_layer[active[at]], context, CONTEXT_UNITS)
    seat_backward(
        back.layer, &decision.features, &saved, seat, incoming, of_parts[0], &gradients.policy
    )
    return loss


cdef inline double policy_gradient(
    const Model* model, const Decision* decisions, const uint32_t* chosen, int count,
    Model* gradients,
) noexcept nogil:
    """The total loss of the chosen decisions. The policy's gradient must start as zeros."""
    cdef TransposedPolicy back, head_gradients
    cdef double loss = 0
    cdef int index
    transpose(model.policy.layer[0], POOLED_UNITS, SEAT_UNITS, back.layer)
    transpose(model.item_head[0], PART_UNITS, CHANNELS, back.heads[0][0])
    transpose(model.group_head[0], PART_UNITS, CHANNELS, back.heads[1][0])
    memset(head_gradients.heads, 0, sizeof(head_gradients.heads))
    for index in range(count):
        prefetch(decisions + chosen[min(index + 1, count - 1)], sizeof(Decision))
        loss += add_policy_gradient(
            model, &back, decisions + chosen[index], gradients, &head_gradients
        )
    transpose(head_gradients.heads[0][0], CHANNELS, PART_UNITS, gradients.item_head[0])
    transpose(head_gradients.heads[1][0], CHANNELS, PART_UNITS, gradients.group_head[0])
    return loss
