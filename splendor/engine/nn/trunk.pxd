# The policy's trunk: a close look at the mover, in integers.
#
# The seats' encodings give a context. Each part of the mover gets that context, and what the same
# card or colour is to the rival that makes most of it. Then the parts pass messages (Gilmer et al.,
# 2017): each colour hears from the cards that need it and give it, and they hear back.
from libc.stdint cimport int16_t, uint32_t
from libc.string cimport memset

from game cimport GROUPS, MAX_ITEMS, MAX_SEATS, Features

from splendor.engine.interface.enums cimport NOTHING
from splendor.engine.interface.types cimport (
    CONTEXT_UNITS, PART_UNITS, SEAT_UNITS, SEAT_VECTORS, WORDS, seat_after,
)
from splendor.engine.nn.encoder cimport (
    MAX_PARTS, Encoder, apply_layer, apply_to_each, store_seat, sum_seat,
)
from splendor.engine.support.machine cimport lowest_bit, lowest_bits, only_if, without_lowest
from splendor.engine.support.simd cimport Words, add_words, larger_words, no_words, rectified

cdef enum:
    ITEMS_AT_ONCE = 4  # which divides MAX_ITEMS

cdef struct Trunk:
    Encoder encoder
    int16_t context_layer[SEAT_UNITS * CONTEXT_UNITS]
    int16_t rival_layer[(MAX_SEATS - 1) * SEAT_UNITS * SEAT_UNITS]
    int16_t contest_layers[2][PART_UNITS * PART_UNITS]  # of the items, then of the groups
    int16_t to_groups[2 * PART_UNITS * PART_UNITS]  # from the cards that need it, then give it
    int16_t to_items[PART_UNITS * 2 * PART_UNITS]  # to those, likewise

cdef struct CloseLook:
    Words parts[MAX_PARTS + 1]  # the last is zeros, which are quicker to add than to skip
    Words kinds  # the context's liking for each kind of move
    int16_t seats[MAX_SEATS * SEAT_UNITS]  # in turn order, the mover last
    int16_t mover[SEAT_UNITS]  # with what the rivals add


cdef inline bint needs(const Features* features, int group, size_t place) noexcept nogil:
    return features.card_need[group][place] != NOTHING


cdef inline int group_given(const Features* features, size_t place) noexcept nogil:
    """GROUPS if the card has no bonus."""
    return min(<int>features.colour[place], <int>GROUPS)


cdef inline uint32_t on_offer(const Features* features) noexcept nogil:
    return features.items & ~features.held


cdef inline void pass_messages(
    const Trunk* trunk, const Features* features, Words* parts
) noexcept nogil:
    cdef Words wanted[GROUPS]
    cdef Words given[GROUPS + 1]
    cdef Words heard[GROUPS][2]
    cdef Words replies[2][GROUPS + 1]
    cdef Words* groups = parts + MAX_ITEMS
    cdef uint32_t places = features.items
    cdef size_t place
    cdef Words part
    cdef int group, at
    for group in range(GROUPS):
        wanted[group] = given[group] = no_words()
    given[GROUPS] = parts[MAX_PARTS] = replies[0][GROUPS] = replies[1][GROUPS] = no_words()
    while places:
        place, places = lowest_bit(places), without_lowest(places)
        for group in range(GROUPS):
            part = parts[MAX_PARTS - only_if(needs(features, group, place), MAX_PARTS - place)]
            wanted[group] = add_words(wanted[group], part)
        group = group_given(features, place)
        given[group] = add_words(given[group], parts[place])
    for group in range(GROUPS):
        heard[group][0], heard[group][1] = wanted[group], given[group]
    apply_to_each(trunk.to_groups, WORDS, heard[0], 2 * WORDS, replies[0], GROUPS)
    for group in range(GROUPS):
        groups[group] = rectified(add_words(groups[group], replies[0][group]))
    for at in range(2):
        apply_to_each(
            trunk.to_items + 2 * WORDS * at, 2 * WORDS, groups, WORDS, replies[at], GROUPS
        )
    places = features.items
    while places:
        place, places = lowest_bit(places), without_lowest(places)
        part = add_words(parts[place], replies[1][group_given(features, place)])
        for group in range(GROUPS):
            part = add_words(
                part, replies[0][GROUPS - only_if(needs(features, group, place), GROUPS - group)]
            )
        parts[place] = rectified(part)


# noinline
cdef inline void look_closely(
    const Trunk* trunk, const Features* by_seat, int players, int mover, CloseLook* look
) noexcept nogil:
    """With one player it leaves out the rivals and the messages, which older weights lack."""
    cdef const Features* features = &by_seat[mover]
    cdef const Features* seat
    cdef Words contest[MAX_PARTS]
    cdef Words told[MAX_PARTS]
    cdef Words sums[SEAT_VECTORS]
    cdef Words more[2]
    cdef Words* parts = look.parts
    cdef size_t place
    cdef uint32_t places
    cdef int step, at
    memset(contest, 0, sizeof(contest))
    for step in range(1, players + 1):
        seat = &by_seat[seat_after(players, mover, step)]
        sum_seat(&trunk.encoder, seat, sums, parts)
        store_seat(look.seats + (step - 1) * SEAT_UNITS, sums)
        if step < players:
            places = on_offer(seat)
            while places:
                place, places = lowest_bit(places), without_lowest(places)
                contest[place] = larger_words(contest[place], parts[place])
            for place in range(<size_t>MAX_ITEMS, <size_t>MAX_PARTS):
                contest[place] = larger_words(contest[place], parts[place])
    apply_layer(trunk.rival_layer, look.seats, (players - 1) * SEAT_UNITS, more, 2)
    for at in range(SEAT_VECTORS):
        sums[at] = add_words(sums[at], more[at])
    store_seat(look.mover, sums)
    apply_layer(trunk.context_layer, look.mover, SEAT_UNITS, more, 2)
    look.kinds = more[1]
    if players > 1:
        places = on_offer(features)
        while places:
            place = lowest_bit(places) // ITEMS_AT_ONCE * ITEMS_AT_ONCE
            places &= ~(lowest_bits(ITEMS_AT_ONCE) << place)
            apply_to_each(
                trunk.contest_layers[0], WORDS, contest + place, WORDS, told + place, ITEMS_AT_ONCE
            )
        places = on_offer(features)
        while places:
            place, places = lowest_bit(places), without_lowest(places)
            parts[place] = add_words(parts[place], told[place])
        apply_to_each(trunk.contest_layers[1], WORDS, contest + MAX_ITEMS, WORDS, told, GROUPS)
        for at in range(GROUPS):
            parts[MAX_ITEMS + at] = add_words(parts[MAX_ITEMS + at], told[at])
    places = features.items
    while places:
        place, places = lowest_bit(places), without_lowest(places)
        parts[place] = rectified(add_words(parts[place], more[0]))
    for place in range(<size_t>MAX_ITEMS, <size_t>MAX_PARTS):
        parts[place] = rectified(add_words(parts[place], more[0]))
    if players > 1:
        pass_messages(trunk, features, parts)
