# network.pxd again in floating point, and backwards. Only training uses it.
from libc.math cimport exp2f, log2f
from libc.stdint cimport uint16_t, uint32_t
from libc.string cimport memcpy, memset

from game cimport (
    GLOBAL_ROWS, GROUPS, GROUP_LINKS, ITEM_TABLES, MAX_ITEMS, PART_TABLES, TABLE_ROWS, Features,
    group_links,
)

from splendor._engine.seam.enums cimport MAX_SEATS
from splendor._engine.seam.layers cimport PART_UNITS, POOLED_UNITS, SEAT_UNITS, TABLE_UNITS
from splendor._engine.seam.types cimport Links
from splendor._engine.support.machine cimport count_bits, lowest_bit, prefetch, without_lowest
from splendor._engine.support.simd16 cimport add_scaled

cdef enum:
    MAX_PARTS = MAX_ITEMS + GROUPS
    MAX_ROWS = ITEM_TABLES * MAX_ITEMS + GROUPS * GROUP_LINKS * 32

# The weights of a Network, or the gradient of the loss.
cdef struct Model:
    float parts[PART_TABLES * TABLE_ROWS][PART_UNITS]
    float globals[GLOBAL_ROWS][SEAT_UNITS]
    float seat_layer[POOLED_UNITS][SEAT_UNITS]
    float table_layer[MAX_SEATS * SEAT_UNITS][TABLE_UNITS]
    float table_bias[TABLE_UNITS]
    float scores[MAX_SEATS][TABLE_UNITS]
    float merit[SEAT_UNITS]

# The layers by unit and then input, so that the way back also runs along rows.
cdef struct Transposed:
    float seat_layer[SEAT_UNITS][POOLED_UNITS]
    float table_layer[TABLE_UNITS][MAX_SEATS * SEAT_UNITS]

# What the way back needs of the way forward, for one seat.
cdef struct Activations:
    int items  # the first parts; the groups follow
    int starts[MAX_PARTS + 1]  # in rows
    uint16_t rows[MAX_ROWS]
    float parts[MAX_PARTS][PART_UNITS]
    float pooled[POOLED_UNITS]


cdef inline int list_links(Activations* saved, int count, Links links) noexcept nogil:
    while links.places:
        saved.rows[count] = links.table * TABLE_ROWS + links.rows[lowest_bit(links.places)]
        count, links.places = count + 1, without_lowest(links.places)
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
            count = list_links(saved, count, group_links(features, group, table))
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
    cdef float even = 0, odd = 0
    cdef int at
    for at in range(0, count, 2):
        even, odd = even + a[at] * b[at], odd + a[at + 1] * b[at + 1]
    return even + odd


cdef inline int list_active(const float* units, int count, int* active) noexcept nogil:
    cdef int found = 0
    cdef int at
    for at in range(count):
        active[found] = at
        found += units[at] > 0
    return found


cdef inline void seat_forward(
    const Model* model, const Features* features, Activations* saved, float* seat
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
        add_scaled(units, model.seat_layer[at], saved.pooled[at], SEAT_UNITS)
    for at in range(features.global_count):
        add_scaled(units, model.globals[features.globals[at]], 1, SEAT_UNITS)
    rectify(units, seat, SEAT_UNITS)


cdef inline void seat_backward(
    const Transposed* back, const Features* features, const Activations* saved, const float* seat,
    const float* incoming, Model* gradients,
) noexcept nogil:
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
        add_scaled(gradients.seat_layer[at], units, saved.pooled[at], SEAT_UNITS)
    memset(pooled, 0, sizeof(pooled))
    for at in range(list_active(seat, SEAT_UNITS, active)):
        add_scaled(pooled, back.seat_layer[active[at]], units[active[at]], POOLED_UNITS)
    for part in range(saved.items + GROUPS):
        if part < saved.items:
            for at in range(PART_UNITS):
                extra = pooled[PART_UNITS + at]
                extra = extra if saved.parts[part][at] == peak[at] else 0
                pooled[PART_UNITS + at] -= extra  # of two items alike, only one is the peak
                own[at] = pooled[at] + extra
        else:
            memcpy(own, pooled + 2 * PART_UNITS, sizeof(own))
        where_active(saved.parts[part], own, PART_UNITS)
        for at in range(saved.starts[part], saved.starts[part + 1]):
            add_scaled(gradients.parts[saved.rows[at]], own, 1, PART_UNITS)


cdef inline float score_errors(
    const Model* model, const float* seats, const float* table, int players, const float* target,
    float* errors,
) noexcept nogil:
    """The chances less the targets. Gives the cross-entropy, in bits."""
    cdef float best = -1e30, all_odds = 0, loss = 0
    cdef int order
    for order in range(players):
        errors[order] = dot(table, model.scores[order], TABLE_UNITS)
        errors[order] += dot(seats + order * SEAT_UNITS, model.merit, SEAT_UNITS)
        best = max(best, errors[order])
    for order in range(players):
        loss += target[order] * (best - errors[order])
        errors[order] = exp2f(errors[order] - best)
        all_odds += errors[order]
    for order in range(players):
        errors[order] = errors[order] / all_odds - target[order]
    return loss + log2f(all_odds)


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
        seat_forward(model, &by_seat[order], &saved[order], seats + order * SEAT_UNITS)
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
            back, &by_seat[order], &saved[order], seats + order * SEAT_UNITS, incoming, gradients
        )
    return loss


cdef inline double backpropagate(
    const Model* model, const Features* by_seat, int players, const float* targets,
    const uint32_t* chosen, int count, Model* gradients,
) noexcept nogil:
    """The total loss of the chosen positions, and its gradient."""
    cdef Transposed back
    cdef double loss = 0
    cdef size_t first, upcoming
    cdef int source, unit, index
    for source in range(POOLED_UNITS):
        for unit in range(SEAT_UNITS):
            back.seat_layer[unit][source] = model.seat_layer[source][unit]
    for source in range(players * SEAT_UNITS):
        for unit in range(TABLE_UNITS):
            back.table_layer[unit][source] = model.table_layer[source][unit]
    memset(gradients, 0, sizeof(Model))
    for index in range(count):
        first = <size_t>chosen[index] * players
        upcoming = <size_t>chosen[min(index + 1, count - 1)] * players
        prefetch(by_seat + upcoming, players * sizeof(Features))
        loss += add_gradient(model, &back, by_seat + first, players, targets + first, gradients)
    return loss
