# encoder.pxd again in floating point, and backwards. Only training uses it.
from libc.math cimport exp2f, log2f
from libc.stdint cimport uint16_t, uint32_t
from libc.string cimport memcpy, memset

from game cimport (
    GLOBAL_ROWS, GROUPS, GROUP_LINKS, ITEM_TABLES, MAX_ITEMS, PART_TABLES, TABLE_ROWS, Features,
    group_links,
)

from splendor._engine.nn.encoder cimport MAX_PARTS
from splendor._engine.seam.enums cimport NOTHING
from splendor._engine.seam.layers cimport PART_UNITS, POOLED_UNITS, SEAT_UNITS
from splendor._engine.seam.types cimport Links
from splendor._engine.support.machine cimport count_bits, lowest_bit, only_if, without_lowest
from splendor._engine.support.simd16 cimport add_scaled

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
