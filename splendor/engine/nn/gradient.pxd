# The network again in floating point, and backwards, as far as the encoder. Only training uses it.
# A list of parts has the groups first, and then the items in the order of their places.
from libc.math cimport exp2f, log2f
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy, memset

from game cimport (
    GLOBAL_ROWS, GROUP_LINKS, GROUPS, ITEM_TABLES, MAX_ITEMS, MAX_SEATS, PART_TABLES, TABLE_ROWS,
    Features, group_links,
)

from splendor.engine.interface.enums cimport NOTHING
from splendor.engine.interface.types cimport (
    CHANNELS, CONTEXT_UNITS, PART_UNITS, POOLED_UNITS, SEAT_UNITS, TABLE_UNITS, Links,
)
from splendor.engine.nn.encoder cimport MAX_PARTS
from splendor.engine.support.machine cimport lowest_bit, only_if, without_lowest
from splendor.engine.support.simd cimport (
    add_floats, add_product, keep_larger, rectify, take_at_peak, where_active,
)

cdef enum:
    MAX_ROWS = ITEM_TABLES * MAX_ITEMS + GROUPS * GROUP_LINKS * 32

ctypedef float Part[PART_UNITS]

cdef struct EncoderModel:
    float parts[PART_TABLES * TABLE_ROWS][PART_UNITS]
    float globals[GLOBAL_ROWS][SEAT_UNITS]
    float seat_layer[POOLED_UNITS * SEAT_UNITS]

cdef struct TrunkModel:
    EncoderModel encoder
    float context_layer[SEAT_UNITS * CONTEXT_UNITS]
    float rival_layers[MAX_SEATS - 1][SEAT_UNITS * SEAT_UNITS]
    float contest_layers[2][PART_UNITS * PART_UNITS]
    float to_groups[2 * PART_UNITS * PART_UNITS]
    float to_items[PART_UNITS * 2 * PART_UNITS]

# The weights of a Network, in the same order.
cdef struct Model:
    EncoderModel value
    float table_layers[MAX_SEATS][SEAT_UNITS * TABLE_UNITS]
    float table_bias[TABLE_UNITS]
    float scores[MAX_SEATS][TABLE_UNITS]
    float merit[SEAT_UNITS]
    TrunkModel policy
    float heads[2][PART_UNITS * CHANNELS]
    float outlook[SEAT_UNITS]

cdef struct Models:
    const Model* weights
    const Model* transposed  # only its layers, so that the way back also runs along rows
    Model* gradients


cdef inline float* gradient_of(Models models, const float* weights) noexcept nogil:
    return <float*>models.gradients + (weights - <const float*>models.weights)


cdef inline void layer_forward(
    const float* layer, int rows, const float* inputs, int count, float* sums, int width
) noexcept nogil:
    """Adds to the sums, for so many rows of inputs."""
    add_product(sums, inputs, count, 1, layer, rows, count, width)


cdef inline void layer_backward(
    Models models, const float* layer, int rows, const float* inputs, int count,
    const float* of_sums, int width, float* of_inputs,
) noexcept nogil:
    """Adds to the gradients of the layer and of its inputs."""
    cdef const float* back = <const float*>models.transposed + (layer - <float*>models.weights)
    add_product(of_inputs, of_sums, width, 1, back, rows, width, count)
    add_product(gradient_of(models, layer), inputs, 1, count, of_sums, count, rows, width)


cdef inline void parts_forward(
    const float* layers, int parts, const float* inputs, float* sums, int width
) noexcept nogil:
    """The items' layer is followed by the groups'."""
    layer_forward(layers + PART_UNITS * width, GROUPS, inputs, PART_UNITS, sums, width)
    inputs, sums = inputs + GROUPS * PART_UNITS, sums + GROUPS * width
    layer_forward(layers, parts - GROUPS, inputs, PART_UNITS, sums, width)


cdef inline void parts_backward(
    Models models, const float* layers, int parts, const float* inputs, const float* of_sums,
    int width, float* of_inputs,
) noexcept nogil:
    cdef int first = GROUPS * PART_UNITS
    layer_backward(
        models, layers + PART_UNITS * width, GROUPS, inputs, PART_UNITS, of_sums, width, of_inputs
    )
    layer_backward(
        models, layers, parts - GROUPS, inputs + first, PART_UNITS, of_sums + GROUPS * width, width,
        of_inputs + first,
    )


cdef inline float dot(const float* a, const float* b, int count) noexcept nogil:
    cdef float sums[8]
    cdef int at, lane
    memset(sums, 0, sizeof(sums))
    for at in range(0, count, 8):
        for lane in range(8):
            sums[lane] += a[at + lane] * b[at + lane]
    return (sums[0] + sums[1] + sums[2] + sums[3]) + (sums[4] + sums[5] + sums[6] + sums[7])


cdef inline void dot_backward(
    Models models, const float* weights, const float* inputs, int count, float error,
    float* of_inputs,
) noexcept nogil:
    add_product(gradient_of(models, weights), &error, 0, 0, inputs, 1, 1, count)
    add_product(of_inputs, &error, 0, 0, weights, 1, 1, count)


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


cdef inline void pool_forward(const Part* parts, int count, float* pooled) noexcept nogil:
    cdef int part
    memset(pooled, 0, POOLED_UNITS * sizeof(float))
    for part in range(GROUPS, count):
        add_floats(pooled, parts[part], PART_UNITS)
        keep_larger(pooled + PART_UNITS, parts[part], PART_UNITS)
    for part in range(GROUPS):
        add_floats(pooled + 2 * PART_UNITS, parts[part], PART_UNITS)


cdef inline void pool_backward(
    const Part* parts, int count, const float* pooled, float* of_pooled, Part* of_parts
) noexcept nogil:
    cdef int part
    for part in range(GROUPS, count):
        add_floats(of_parts[part], of_pooled, PART_UNITS)
        take_at_peak(of_parts[part], of_pooled + PART_UNITS, parts[part], pooled + PART_UNITS)
    for part in range(GROUPS):
        add_floats(of_parts[part], of_pooled + 2 * PART_UNITS, PART_UNITS)


# The encoder.

# What the way back needs of the way forward, for one seat.
cdef struct Encoding:
    Part parts[MAX_PARTS]
    float pooled[POOLED_UNITS]
    float sums[SEAT_UNITS]
    const Features* features
    int count  # of parts
    int starts[MAX_PARTS + 1]  # in rows
    uint8_t places[MAX_PARTS]  # of each part, as the integers have them
    uint16_t rows[MAX_ROWS]


cdef inline int list_links(Encoding* seat, int count, Links links, int group) noexcept nogil:
    cdef int row, place
    while links.places:
        place = lowest_bit(links.places)
        row = links.rows[group * links.stride + place]
        if links.stride == 0:
            row |= only_if(links.owners[place] != group, NOTHING)
        seat.rows[count] = links.table * TABLE_ROWS + row
        count, links.places = count + (row != NOTHING), without_lowest(links.places)
    return count


cdef inline void list_rows(const Features* features, Encoding* seat) noexcept nogil:
    cdef uint32_t places = features.items
    cdef int part, table, count = 0
    for part in range(GROUPS):
        seat.starts[part], seat.places[part] = count, MAX_ITEMS + part
        for table in range(GROUP_LINKS):
            count = list_links(seat, count, group_links(features, table), part)
    part = GROUPS
    while places:
        seat.starts[part], seat.places[part] = count, lowest_bit(places)
        for table in range(ITEM_TABLES):
            seat.rows[count + table] = table * TABLE_ROWS + features.item[table][seat.places[part]]
        part, count, places = part + 1, count + ITEM_TABLES, without_lowest(places)
    seat.features, seat.count, seat.starts[part] = features, part, count


# noinline
cdef inline void seat_forward(
    const EncoderModel* model, const Features* features, Encoding* seat, float* units
) noexcept nogil:
    cdef float sums[SEAT_UNITS]
    cdef Part own
    cdef int part, at
    list_rows(features, seat)
    for part in range(seat.count):
        memset(own, 0, sizeof(own))
        for at in range(seat.starts[part], seat.starts[part + 1]):
            add_floats(own, model.parts[seat.rows[at]], PART_UNITS)
        rectify(seat.parts[part], own, PART_UNITS)
    pool_forward(seat.parts, seat.count, seat.pooled)
    memset(sums, 0, sizeof(sums))
    for at in range(features.global_count):
        add_floats(sums, model.globals[features.globals[at]], SEAT_UNITS)
    memcpy(seat.sums, sums, sizeof(sums))
    layer_forward(model.seat_layer, 1, seat.pooled, POOLED_UNITS, seat.sums, SEAT_UNITS)
    rectify(units, seat.sums, SEAT_UNITS)


# noinline
cdef inline void seat_backward(
    Models models, const EncoderModel* model, const Encoding* seat, const float* of_sums,
    Part* of_parts,
) noexcept nogil:
    cdef EncoderModel* gradients = <EncoderModel*>gradient_of(models, <const float*>model)
    cdef float of_pooled[POOLED_UNITS]
    cdef Part own
    cdef int part, at
    for at in range(seat.features.global_count):
        add_floats(gradients.globals[seat.features.globals[at]], of_sums, SEAT_UNITS)
    memset(of_pooled, 0, sizeof(of_pooled))
    layer_backward(
        models, model.seat_layer, 1, seat.pooled, POOLED_UNITS, of_sums, SEAT_UNITS, of_pooled
    )
    pool_backward(seat.parts, seat.count, seat.pooled, of_pooled, of_parts)
    for part in range(seat.count):
        where_active(own, of_parts[part], seat.parts[part], PART_UNITS)
        for at in range(seat.starts[part], seat.starts[part + 1]):
            add_floats(gradients.parts[seat.rows[at]], own, PART_UNITS)
