# network.pxd again in floating point, and backwards. Only training uses it.
from libc.math cimport exp2f, log2f
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy, memset

from splendor._engine.gems cimport COLOURS
from splendor._engine.learned.network cimport PART_UNITS, POOLED_UNITS, SEAT_UNITS, TABLE_UNITS
from splendor._engine.learned.outlook cimport (
    CALL, CARD_TABLES, HELD_CALL, HOLDING, LANES, OFFER, PART_TABLES, PATRON, SUPPLY, TABLE_ROWS,
    TRAIT_ROWS, Outlook,
)
from splendor._engine.machine cimport count_bits, lowest_bit, prefetch, without_lowest
from splendor._engine.ruleset cimport MAX_NOBLES, MAX_SEATS
from splendor._engine.words cimport add_scaled

cdef enum:
    MAX_PARTS = LANES + COLOURS
    MAX_ROWS = (CARD_TABLES + COLOURS + 1) * LANES + COLOURS * (2 + MAX_NOBLES)

# The weights of a Network, or the slope of the loss along each.
cdef struct Model:
    float parts[PART_TABLES * TABLE_ROWS][PART_UNITS]
    float traits[TRAIT_ROWS][SEAT_UNITS]
    float seat_layer[POOLED_UNITS][SEAT_UNITS]
    float table_layer[MAX_SEATS * SEAT_UNITS][TABLE_UNITS]
    float table_bias[TABLE_UNITS]
    float scores[MAX_SEATS][TABLE_UNITS]
    float merit[SEAT_UNITS]

# The layers by unit and then input, so that the way back also runs along rows.
cdef struct Reversed:
    float seat_layer[SEAT_UNITS][POOLED_UNITS]
    float table_layer[TABLE_UNITS][MAX_SEATS * SEAT_UNITS]

# What the way back needs of the way forward, for one seat.
cdef struct Trace:
    int cards  # the first parts; the colours follow
    int starts[MAX_PARTS + 1]  # in rows
    uint16_t rows[MAX_ROWS]
    float parts[MAX_PARTS][PART_UNITS]
    float pooled[POOLED_UNITS]


cdef inline int list_lanes(
    Trace* trace, int count, int table, const uint8_t* rows, uint32_t lanes
) noexcept nogil:
    while lanes:
        trace.rows[count] = table * TABLE_ROWS + rows[lowest_bit(lanes)]
        count, lanes = count + 1, without_lowest(lanes)
    return count


cdef inline void list_rows(const Outlook* outlook, Trace* trace) noexcept nogil:
    cdef uint32_t lanes = outlook.cards
    cdef int count = 0
    cdef int part, table, colour
    trace.cards, trace.starts[0] = count_bits(lanes), 0
    for part in range(trace.cards):
        for table in range(CARD_TABLES):
            trace.rows[count + table] = table * TABLE_ROWS + outlook.card[table][lowest_bit(lanes)]
        count, lanes = count + CARD_TABLES, without_lowest(lanes)
        trace.starts[part + 1] = count
    for colour in range(COLOURS):
        lanes = outlook.calls[colour]
        count = list_lanes(trace, count, HOLDING, &outlook.holding[colour], 1)
        count = list_lanes(trace, count, SUPPLY, &outlook.supply[colour], 1)
        count = list_lanes(trace, count, CALL, outlook.call[colour], lanes & ~outlook.held)
        count = list_lanes(trace, count, HELD_CALL, outlook.call[colour], lanes & outlook.held)
        count = list_lanes(trace, count, OFFER, outlook.offer, outlook.offers[colour])
        count = list_lanes(trace, count, PATRON, outlook.patron[colour], outlook.patrons[colour])
        trace.starts[trace.cards + colour + 1] = count


cdef inline void rectify(const float* sums, float* units, int count) noexcept nogil:
    cdef int at
    for at in range(count):
        units[at] = sums[at] if sums[at] > 0 else 0


cdef inline void where_active(const float* units, float* slopes, int count) noexcept nogil:
    cdef int at
    for at in range(count):
        slopes[at] = slopes[at] if units[at] > 0 else 0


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
    const Model* model, const Outlook* outlook, Trace* trace, float* seat
) noexcept nogil:
    cdef float sums[PART_UNITS]
    cdef float units[SEAT_UNITS]
    cdef float* peak = trace.pooled + PART_UNITS
    cdef int part, at
    list_rows(outlook, trace)
    memset(trace.pooled, 0, sizeof(trace.pooled))
    for part in range(trace.cards + COLOURS):
        memset(sums, 0, sizeof(sums))
        for at in range(trace.starts[part], trace.starts[part + 1]):
            add_scaled(sums, model.parts[trace.rows[at]], 1, PART_UNITS)
        rectify(sums, trace.parts[part], PART_UNITS)
        if part < trace.cards:
            add_scaled(trace.pooled, trace.parts[part], 1, PART_UNITS)
            for at in range(PART_UNITS):
                peak[at] = sums[at] if sums[at] > peak[at] else peak[at]
        else:
            add_scaled(peak + PART_UNITS, trace.parts[part], 1, PART_UNITS)
    memset(units, 0, sizeof(units))
    for at in range(POOLED_UNITS):
        add_scaled(units, model.seat_layer[at], trace.pooled[at], SEAT_UNITS)
    for at in range(outlook.trait_count):
        add_scaled(units, model.traits[outlook.traits[at]], 1, SEAT_UNITS)
    rectify(units, seat, SEAT_UNITS)


cdef inline void seat_backward(
    const Reversed* back, const Outlook* outlook, const Trace* trace, const float* seat,
    const float* incoming, Model* slopes,
) noexcept nogil:
    cdef float units[SEAT_UNITS]
    cdef float pooled[POOLED_UNITS]
    cdef float own[PART_UNITS]
    cdef int active[SEAT_UNITS]
    cdef const float* peak = trace.pooled + PART_UNITS
    cdef float extra
    cdef int part, at
    memcpy(units, incoming, sizeof(units))
    where_active(seat, units, SEAT_UNITS)
    for at in range(outlook.trait_count):
        add_scaled(slopes.traits[outlook.traits[at]], units, 1, SEAT_UNITS)
    for at in range(POOLED_UNITS):
        add_scaled(slopes.seat_layer[at], units, trace.pooled[at], SEAT_UNITS)
    memset(pooled, 0, sizeof(pooled))
    for at in range(list_active(seat, SEAT_UNITS, active)):
        add_scaled(pooled, back.seat_layer[active[at]], units[active[at]], POOLED_UNITS)
    for part in range(trace.cards + COLOURS):
        if part < trace.cards:
            for at in range(PART_UNITS):
                extra = pooled[PART_UNITS + at]
                extra = extra if trace.parts[part][at] == peak[at] else 0
                pooled[PART_UNITS + at] -= extra  # of two cards alike, only one is the peak
                own[at] = pooled[at] + extra
        else:
            memcpy(own, pooled + 2 * PART_UNITS, sizeof(own))
        where_active(trace.parts[part], own, PART_UNITS)
        for at in range(trace.starts[part], trace.starts[part + 1]):
            add_scaled(slopes.parts[trace.rows[at]], own, 1, PART_UNITS)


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


cdef inline float learn_one(
    const Model* model, const Reversed* back, const Outlook* outlooks, int players,
    const float* target, Model* slopes,
) noexcept nogil:
    cdef Trace traces[MAX_SEATS]
    cdef float seats[MAX_SEATS * SEAT_UNITS]
    cdef int active[MAX_SEATS * SEAT_UNITS]
    cdef float sums[TABLE_UNITS]
    cdef float table[TABLE_UNITS]
    cdef float errors[MAX_SEATS]
    cdef float incoming[SEAT_UNITS]
    cdef float loss
    cdef int order, at, count
    for order in range(players):
        seat_forward(model, &outlooks[order], &traces[order], seats + order * SEAT_UNITS)
    count = list_active(seats, players * SEAT_UNITS, active)
    memcpy(sums, model.table_bias, sizeof(sums))
    for at in range(count):
        add_scaled(sums, model.table_layer[active[at]], seats[active[at]], TABLE_UNITS)
    rectify(sums, table, TABLE_UNITS)
    loss = score_errors(model, seats, table, players, target, errors)
    memset(sums, 0, sizeof(sums))
    for order in range(players):
        add_scaled(slopes.scores[order], table, errors[order], TABLE_UNITS)
        add_scaled(sums, model.scores[order], errors[order], TABLE_UNITS)
    where_active(table, sums, TABLE_UNITS)
    add_scaled(slopes.table_bias, sums, 1, TABLE_UNITS)
    for at in range(count):
        add_scaled(slopes.table_layer[active[at]], sums, seats[active[at]], TABLE_UNITS)
    count = list_active(table, TABLE_UNITS, active)
    for order in range(players):
        add_scaled(slopes.merit, seats + order * SEAT_UNITS, errors[order], SEAT_UNITS)
        memset(incoming, 0, sizeof(incoming))
        add_scaled(incoming, model.merit, errors[order], SEAT_UNITS)
        for at in range(count):
            add_scaled(
                incoming, &back.table_layer[active[at]][order * SEAT_UNITS], sums[active[at]],
                SEAT_UNITS,
            )
        seat_backward(
            back, &outlooks[order], &traces[order], seats + order * SEAT_UNITS, incoming, slopes
        )
    return loss


cdef inline double learn(
    const Model* model, const Outlook* outlooks, int players, const float* targets,
    const uint32_t* chosen, int count, Model* slopes,
) noexcept nogil:
    """The total loss of the chosen positions, and its slopes."""
    cdef Reversed back
    cdef double loss = 0
    cdef size_t first, upcoming
    cdef int source, unit, index
    for source in range(POOLED_UNITS):
        for unit in range(SEAT_UNITS):
            back.seat_layer[unit][source] = model.seat_layer[source][unit]
    for source in range(players * SEAT_UNITS):
        for unit in range(TABLE_UNITS):
            back.table_layer[unit][source] = model.table_layer[source][unit]
    memset(slopes, 0, sizeof(Model))
    for index in range(count):
        first = <size_t>chosen[index] * players
        upcoming = <size_t>chosen[min(index + 1, count - 1)] * players
        prefetch(outlooks + upcoming, players * sizeof(Outlook))
        loss += learn_one(model, &back, outlooks + first, players, targets + first, slopes)
    return loss
