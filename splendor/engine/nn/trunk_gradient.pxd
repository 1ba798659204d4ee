# The policy's trunk in floating point, and backwards.
from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memset

from game cimport GROUPS, MAX_SEATS, Features

from splendor.engine.interface.enums cimport NOTHING
from splendor.engine.interface.types cimport CONTEXT_UNITS, PART_UNITS, SEAT_UNITS, seat_after
from splendor.engine.nn.encoder cimport MAX_PARTS
from splendor.engine.nn.gradient cimport (
    Encoding, Models, Part, TrunkModel, layer_backward, layer_forward, parts_backward,
    parts_forward, seat_backward, seat_forward,
)
from splendor.engine.nn.trunk cimport group_given, needs, on_offer
from splendor.engine.support.machine cimport has_bit, only_if
from splendor.engine.support.simd cimport (
    add_floats, keep_larger, rectify, take_at_peak, where_active,
)

cdef struct Activations:
    Encoding encodings[MAX_SEATS]  # in turn order, the mover last
    float seats[MAX_SEATS][SEAT_UNITS]
    float mover[SEAT_UNITS]
    float context[CONTEXT_UNITS]
    Part contest[MAX_PARTS]
    Part before[MAX_PARTS]  # the messages
    Part heard[GROUPS + 1][2]
    Part parts[MAX_PARTS]
    uint8_t index[MAX_PARTS]  # of the mover's part in each place, if rivals share it; or NOTHING


cdef inline int shared_part(const Activations* done, const Encoding* seat, int part) noexcept nogil:
    """The mover's part for the same colour or market card as a rival's, or NOTHING."""
    if part >= GROUPS and has_bit(seat.features.held, seat.places[part]):
        return NOTHING
    return done.index[seat.places[part]]


cdef inline int group_needed(const Encoding* own, int part, int group) noexcept nogil:
    """GROUPS if the item does not need it, which is quicker than a branch."""
    return GROUPS - only_if(needs(own.features, group, own.places[part]), GROUPS - group)


cdef inline void tell_groups(const Encoding* own, const Part* items, Part* heard) noexcept nogil:
    """Each group gets two sums: of the items that need it, and of those that give it."""
    cdef int part, group
    memset(heard, 0, (GROUPS + 1) * 2 * sizeof(Part))
    for part in range(GROUPS, own.count):
        for group in range(GROUPS):
            add_floats(heard[2 * group_needed(own, part, group)], items[part], PART_UNITS)
        group = group_given(own.features, own.places[part])
        add_floats(heard[2 * group + 1], items[part], PART_UNITS)


cdef inline void tell_items(const Encoding* own, Part* replies, Part* items) noexcept nogil:
    """The reverse of that."""
    cdef int part, group
    cdef Part sums
    memset(replies[2 * GROUPS], 0, 2 * sizeof(Part))
    for part in range(GROUPS, own.count):
        memcpy(sums, replies[2 * group_given(own.features, own.places[part]) + 1], sizeof(Part))
        for group in range(GROUPS):
            add_floats(sums, replies[2 * group_needed(own, part, group)], PART_UNITS)
        add_floats(items[part], sums, PART_UNITS)


# noinline
cdef inline void trunk_forward(
    const TrunkModel* model, const Features* by_seat, int players, int mover, Activations* done
) noexcept nogil:
    cdef const Encoding* own = &done.encodings[players - 1]
    cdef Part replies[GROUPS + 1][2]
    cdef int step, part, at, floats
    for step in range(players):
        at = seat_after(players, mover, step + 1)
        seat_forward(&model.encoder, &by_seat[at], &done.encodings[step], done.seats[step])
    floats = own.count * PART_UNITS
    memset(done.index, NOTHING, sizeof(done.index))
    for part in range(own.count):
        if part < GROUPS or has_bit(on_offer(own.features), own.places[part]):
            done.index[own.places[part]] = part
    memset(done.contest, 0, own.count * sizeof(Part))
    memcpy(done.mover, own.sums, sizeof(done.mover))
    for step in range(players - 1):
        layer_forward(
            model.rival_layers[step], 1, done.seats[step], SEAT_UNITS, done.mover, SEAT_UNITS
        )
        for part in range(done.encodings[step].count):
            at = shared_part(done, &done.encodings[step], part)
            if at != NOTHING:
                keep_larger(done.contest[at], done.encodings[step].parts[part], PART_UNITS)
    rectify(done.mover, done.mover, SEAT_UNITS)
    memset(done.context, 0, sizeof(done.context))
    layer_forward(model.context_layer, 1, done.mover, SEAT_UNITS, done.context, CONTEXT_UNITS)
    memcpy(done.before, own.parts, own.count * sizeof(Part))
    for part in range(own.count):
        add_floats(done.before[part], done.context, PART_UNITS)
    parts_forward(model.contest_layers[0], own.count, done.contest[0], done.before[0], PART_UNITS)
    rectify(done.before[0], done.before[0], floats)
    memcpy(done.parts, done.before, own.count * sizeof(Part))
    tell_groups(own, done.before, done.heard[0])
    layer_forward(
        model.to_groups, GROUPS, done.heard[0][0], 2 * PART_UNITS, done.parts[0], PART_UNITS
    )
    rectify(done.parts[0], done.parts[0], GROUPS * PART_UNITS)
    memset(replies, 0, sizeof(replies))
    layer_forward(model.to_items, GROUPS, done.parts[0], PART_UNITS, replies[0][0], 2 * PART_UNITS)
    tell_items(own, replies[0], done.parts)
    rectify(done.parts[0], done.parts[0], floats)


# The gradients of what the head read of the trunk.
cdef struct Incoming:
    Part parts[MAX_PARTS]
    float mover[SEAT_UNITS]
    float context[CONTEXT_UNITS]


# noinline
cdef inline void trunk_backward(
    Models models, const TrunkModel* model, int players, const Activations* done, Incoming* of
) noexcept nogil:
    cdef const Encoding* own = &done.encodings[players - 1]
    cdef int step, part, at, floats = own.count * PART_UNITS
    cdef Part messages[GROUPS + 1][2]
    cdef Part of_contest[MAX_PARTS]
    cdef Part of_rival[MAX_PARTS]
    cdef float of_seat[SEAT_UNITS]
    cdef const Encoding* rival
    where_active(of.parts[0], of.parts[0], done.parts[0], floats)
    tell_groups(own, of.parts, messages[0])
    layer_backward(
        models, model.to_items, GROUPS, done.parts[0], PART_UNITS, messages[0][0], 2 * PART_UNITS,
        of.parts[0],
    )
    where_active(of.parts[0], of.parts[0], done.parts[0], GROUPS * PART_UNITS)
    memset(messages, 0, sizeof(messages))
    layer_backward(
        models, model.to_groups, GROUPS, done.heard[0][0], 2 * PART_UNITS, of.parts[0], PART_UNITS,
        messages[0][0],
    )
    tell_items(own, messages[0], of.parts)
    where_active(of.parts[0], of.parts[0], done.before[0], floats)
    memset(of_contest, 0, own.count * sizeof(Part))
    parts_backward(
        models, model.contest_layers[0], own.count, done.contest[0], of.parts[0], PART_UNITS,
        of_contest[0],
    )
    for part in range(own.count):
        add_floats(of.context, of.parts[part], PART_UNITS)
    layer_backward(
        models, model.context_layer, 1, done.mover, SEAT_UNITS, of.context, CONTEXT_UNITS, of.mover
    )
    where_active(of.mover, of.mover, done.mover, SEAT_UNITS)
    for step in range(players - 1):
        rival = &done.encodings[step]
        memset(of_seat, 0, sizeof(of_seat))
        layer_backward(
            models, model.rival_layers[step], 1, done.seats[step], SEAT_UNITS, of.mover, SEAT_UNITS,
            of_seat,
        )
        where_active(of_seat, of_seat, done.seats[step], SEAT_UNITS)
        memset(of_rival, 0, rival.count * sizeof(Part))
        for part in range(rival.count):
            at = shared_part(done, rival, part)
            if at != NOTHING:
                take_at_peak(of_rival[part], of_contest[at], rival.parts[part], done.contest[at])
        seat_backward(models, &model.encoder, rival, of_seat, of_rival)
    seat_backward(models, &model.encoder, own, of.mover, of.parts)
