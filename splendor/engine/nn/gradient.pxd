# The network again in floating point, and backwards, starting with the encoder. Only training uses
# it.
from libc.math cimport exp2f, log2f
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy, memset

from game cimport (
    GLOBAL_ROWS, GROUP_LINKS, GROUPS, ITEM_TABLES, MAX_ITEMS, MAX_SEATS, PART_TABLES, TABLE_ROWS,
    Features, group_links,
)

from splendor.engine.interface.enums cimport NOTHING
from splendor.engine.interface.types cimport (
    CHANNELS, CONTEXT_UNITS, EFFECT_BLOCK, EFFECTS, ITEM_BLOCK, PART_UNITS, POOLED_UNITS,
    SEAT_UNITS, SIBLINGS, TABLE_UNITS, Links, MoveFeatures, Tag, seat_after,
)
from splendor.engine.nn.encoder cimport MAX_PARTS
from splendor.engine.nn.policy_head cimport ITEM_BLOCKS
from splendor.engine.support.machine cimport (
    count_bits, lowest_bit, only_if, prefetch, without_lowest,
)
from splendor.engine.support.simd cimport add_scaled

cdef enum:
    MAX_ROWS = ITEM_TABLES * MAX_ITEMS + GROUPS * GROUP_LINKS * 32

cdef struct EncoderModel:
    float parts[PART_TABLES * TABLE_ROWS][PART_UNITS]
    float globals[GLOBAL_ROWS][SEAT_UNITS]
    float layer[POOLED_UNITS][SEAT_UNITS]

# What the way back needs of the way forward, for one seat.
cdef struct Activations:
    int items  # the first parts; the groups follow
    int starts[MAX_PARTS + 1]  # in rows
    uint16_t rows[MAX_ROWS]
    float parts[MAX_PARTS][PART_UNITS]
    float pooled[POOLED_UNITS]


cdef inline int list_links(Activations* saved, int count, Links links, int group) noexcept nogil:
    cdef int row, place
    while links.places:
        place = lowest_bit(links.places)
        row = links.rows[group * links.stride + place]
        if links.stride == 0:
            row |= only_if(links.owners[place] != group, NOTHING)
        saved.rows[count] = links.table * TABLE_ROWS + row
        count, links.places = count + (row != NOTHING), without_lowest(links.places)
    return count


cdef inline void list_rows(const Features* features, Activations* saved) noexcept nogil:
    cdef uint32_t places = features.items
    cdef int count = 0
    cdef int part, table, group, row
    saved.items, saved.starts[0] = count_bits(places), 0
    for part in range(saved.items):
        for table in range(ITEM_TABLES):
            row = features.item[table][lowest_bit(places)]
            saved.rows[count + table] = table * TABLE_ROWS + row
        count, places = count + ITEM_TABLES, without_lowest(places)
        saved.starts[part + 1] = count
    for group in range(GROUPS):
        for table in range(GROUP_LINKS):
            count = list_links(saved, count, group_links(features, table), group)
        saved.starts[saved.items + group + 1] = count


cdef inline void rectify(const float* sums, float* units, int count) noexcept nogil:
    cdef int at
    for at in range(count):
        units[at] = sums[at] if sums[at] > 0 else 0


cdef inline void where_active(const float* units, float* gradients, int count) noexcept nogil:
    cdef int at
    for at in range(count):
        gradients[at] = gradients[at] if units[at] > 0 else 0


cdef inline float dot(const float* a, const float* b, int count) noexcept nogil:
    cdef float sums[8]
    cdef int at, lane
    memset(sums, 0, sizeof(sums))
    for at in range(0, count, 8):
        for lane in range(8):
            sums[lane] += a[at + lane] * b[at + lane]
    return (sums[0] + sums[1] + sums[2] + sums[3]) + (sums[4] + sums[5] + sums[6] + sums[7])


cdef inline int list_active(const float* units, int count, int* active) noexcept nogil:
    cdef int found = 0
    cdef int at
    for at in range(count):
        active[found] = at
        found += units[at] > 0
    return found


# noinline
cdef inline void seat_forward(
    const EncoderModel* model, const Features* features, Activations* saved, float* seat
) noexcept nogil:
    cdef float sums[PART_UNITS]
    cdef float units[SEAT_UNITS]
    cdef float* peak = saved.pooled + PART_UNITS
    cdef int part, at
    list_rows(features, saved)
    memset(saved.pooled, 0, sizeof(saved.pooled))
    for part in range(saved.items + GROUPS):
        memset(sums, 0, sizeof(sums))
        for at in range(saved.starts[part], saved.starts[part + 1]):
            add_scaled(sums, model.parts[saved.rows[at]], 1, PART_UNITS)
        rectify(sums, saved.parts[part], PART_UNITS)
        if part < saved.items:
            add_scaled(saved.pooled, saved.parts[part], 1, PART_UNITS)
            for at in range(PART_UNITS):
                peak[at] = sums[at] if sums[at] > peak[at] else peak[at]
        else:
            add_scaled(peak + PART_UNITS, saved.parts[part], 1, PART_UNITS)
    memset(units, 0, sizeof(units))
    for at in range(POOLED_UNITS):
        add_scaled(units, model.layer[at], saved.pooled[at], SEAT_UNITS)
    for at in range(features.global_count):
        add_scaled(units, model.globals[features.globals[at]], 1, SEAT_UNITS)
    rectify(units, seat, SEAT_UNITS)


# noinline
cdef inline void seat_backward(
    const float* transposed, const Features* features, const Activations* saved, const float* seat,
    const float* incoming, const float* of_parts, EncoderModel* gradients,
) noexcept nogil:
    """`of_parts`, which may be null, is a further gradient for each part."""
    cdef float units[SEAT_UNITS]
    cdef float pooled[POOLED_UNITS]
    cdef float own[PART_UNITS]
    cdef int active[SEAT_UNITS]
    cdef const float* peak = saved.pooled + PART_UNITS
    cdef float extra
    cdef int part, at
    memcpy(units, incoming, sizeof(units))
    where_active(seat, units, SEAT_UNITS)
    for at in range(features.global_count):
        add_scaled(gradients.globals[features.globals[at]], units, 1, SEAT_UNITS)
    for at in range(POOLED_UNITS):
        add_scaled(gradients.layer[at], units, saved.pooled[at], SEAT_UNITS)
    memset(pooled, 0, sizeof(pooled))
    for at in range(list_active(seat, SEAT_UNITS, active)):
        add_scaled(pooled, transposed + active[at] * POOLED_UNITS, units[active[at]], POOLED_UNITS)
    for part in range(saved.items + GROUPS):
        if part < saved.items:
            for at in range(PART_UNITS):
                extra = pooled[PART_UNITS + at]
                extra = extra if saved.parts[part][at] == peak[at] else 0
                pooled[PART_UNITS + at] -= extra  # of two items alike, only one is the peak
                own[at] = pooled[at] + extra
        else:
            memcpy(own, pooled + 2 * PART_UNITS, sizeof(own))
        if of_parts:
            add_scaled(own, of_parts + part * PART_UNITS, 1, PART_UNITS)
        where_active(saved.parts[part], own, PART_UNITS)
        for at in range(saved.starts[part], saved.starts[part + 1]):
            add_scaled(gradients.parts[saved.rows[at]], own, 1, PART_UNITS)


cdef inline void transpose(const float* layer, int inputs, int units, float* out) noexcept nogil:
    cdef int source, unit
    for source in range(inputs):
        for unit in range(units):
            out[unit * inputs + source] = layer[source * units + unit]


cdef inline float cross_entropy(float* logits, const float* target, int count) noexcept nogil:
    """In bits. Turns the logits into their gradient: the softmax less the target."""
    cdef float best = -1e30, all_odds = 0, loss = 0
    cdef int at
    for at in range(count):
        best = max(best, logits[at])
    for at in range(count):
        loss += target[at] * (best - logits[at])
        logits[at] = exp2f(max(logits[at] - best, <float>-40))
        all_odds += logits[at]
    for at in range(count):
        logits[at] = logits[at] / all_odds - target[at]
    return loss + log2f(all_odds)


# The value head.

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


# What the way back needs of the way forward, for one position.
cdef struct Evaluation:
    Activations saved[MAX_SEATS]
    float seats[MAX_SEATS * SEAT_UNITS]
    int active[MAX_SEATS * SEAT_UNITS]  # the units of `seats` that are above zero
    int active_count
    float table[TABLE_UNITS]
    float errors[MAX_SEATS]  # the chances less the targets


cdef inline float value_forward(
    const Model* model, const Features* by_seat, int players, const float* target, Evaluation* out
) noexcept nogil:
    """Gives the cross-entropy, in bits."""
    cdef float sums[TABLE_UNITS]
    cdef int order, at
    for order in range(players):
        seat_forward(
            &model.value, &by_seat[order], &out.saved[order], out.seats + order * SEAT_UNITS
        )
    out.active_count = list_active(out.seats, players * SEAT_UNITS, out.active)
    memcpy(sums, model.table_bias, sizeof(sums))
    for at in range(out.active_count):
        add_scaled(sums, model.table_layer[out.active[at]], out.seats[out.active[at]], TABLE_UNITS)
    rectify(sums, out.table, TABLE_UNITS)
    for order in range(players):
        out.errors[order] = dot(out.table, model.scores[order], TABLE_UNITS)
        out.errors[order] += dot(out.seats + order * SEAT_UNITS, model.merit, SEAT_UNITS)
    return cross_entropy(out.errors, target, players)


cdef inline void value_backward(
    const Model* model, const Transposed* back, const Features* by_seat, int players,
    const Evaluation* done, Model* gradients,
) noexcept nogil:
    cdef int active[TABLE_UNITS]
    cdef float sums[TABLE_UNITS]
    cdef float incoming[SEAT_UNITS]
    cdef const float* seat
    cdef int order, at, count
    memset(sums, 0, sizeof(sums))
    for order in range(players):
        add_scaled(gradients.scores[order], done.table, done.errors[order], TABLE_UNITS)
        add_scaled(sums, model.scores[order], done.errors[order], TABLE_UNITS)
    where_active(done.table, sums, TABLE_UNITS)
    add_scaled(gradients.table_bias, sums, 1, TABLE_UNITS)
    for at in range(done.active_count):
        add_scaled(
            gradients.table_layer[done.active[at]], sums, done.seats[done.active[at]], TABLE_UNITS
        )
    count = list_active(done.table, TABLE_UNITS, active)
    for order in range(players):
        seat = done.seats + order * SEAT_UNITS
        add_scaled(gradients.merit, seat, done.errors[order], SEAT_UNITS)
        memset(incoming, 0, sizeof(incoming))
        add_scaled(incoming, model.merit, done.errors[order], SEAT_UNITS)
        for at in range(count):
            add_scaled(
                incoming, &back.table_layer[active[at]][order * SEAT_UNITS], sums[active[at]],
                SEAT_UNITS,
            )
        seat_backward(
            back.layer, &by_seat[order], &done.saved[order], seat, incoming, NULL, &gradients.value
        )


cdef inline void centre_errors(
    Evaluation* siblings, const Tag* tags, int players, float centring
) noexcept nogil:
    """An error that all of a decision's moves share does not change which is played. So that share
    of it is taken off, and the network spends its few weights on telling the moves apart."""
    cdef float shared[MAX_SEATS]
    cdef int at, order, count = tags[0].siblings
    memset(shared, 0, sizeof(shared))
    for at in range(count):
        for order in range(players):
            shared[seat_after(players, tags[at].first, order)] += siblings[at].errors[order]
    for at in range(count):
        for order in range(players):
            siblings[at].errors[order] -= (
                shared[seat_after(players, tags[at].first, order)] * centring / count
            )


cdef inline double value_gradient(
    const Model* model, const Features* by_seat, int players, const float* targets,
    const Tag* tags, const uint32_t* chosen, int count, float centring, Model* gradients,
) noexcept nogil:
    """The total loss of the chosen positions and their siblings, whose gradient it adds."""
    cdef Transposed back
    cdef Evaluation siblings[SIBLINGS]
    cdef double loss = 0
    cdef size_t sample, row, upcoming
    cdef int index, at
    transpose(model.value.layer[0], POOLED_UNITS, SEAT_UNITS, back.layer)
    transpose(model.table_layer[0], MAX_SEATS * SEAT_UNITS, TABLE_UNITS, back.table_layer[0])
    for index in range(count):
        sample, upcoming = chosen[index], chosen[min(index + 1, count - 1)]
        prefetch(by_seat + upcoming * players, players * sizeof(Features))
        for at in range(tags[sample].siblings):
            row = (sample + at) * players
            loss += value_forward(model, by_seat + row, players, targets + row, &siblings[at])
        centre_errors(siblings, tags + sample, players, centring)
        for at in range(tags[sample].siblings):
            row = (sample + at) * players
            value_backward(model, &back, by_seat + row, players, &siblings[at], gradients)
    return loss


# The policy head.

cdef enum:
    CANDIDATES = 8

# One decision: some of its moves, and how the search shared its liking among them.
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
