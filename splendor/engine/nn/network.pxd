# The network, and its value head: each seat's chance of winning. All seats share one encoder. A
# seat's score is its own merit, and what a second layer makes of all the seats side by side.
from libc.stdint cimport int16_t, int32_t, int64_t, uint32_t
from libc.string cimport memset

from game cimport (
    MAX_SEATS, Features, Ruleset, State, advance, copy_state, extract_features, is_over,
    next_to_act, share, to_move,
)

from splendor.engine.interface.enums cimport CERTAIN, NOTHING
from splendor.engine.interface.table cimport NetworkTable
from splendor.engine.interface.types cimport (
    CHANNELS, PART_UNITS, SEAT_UNITS, TABLE_UNITS, UNIT_BITS, WEIGHT_BITS, Move,
    Perspective, Values, seat_after, whole_win,
)
from splendor.engine.nn.encoder cimport Encoder, apply_layer, encode_seat
from splendor.engine.nn.trunk cimport Trunk
from splendor.engine.support.simd cimport Words, add_words, load_words, rectified, store_words

cdef struct Network:
    Encoder value
    int16_t table_layer[MAX_SEATS * SEAT_UNITS * TABLE_UNITS]  # laid out as Encoder.layer
    int16_t table_bias[TABLE_UNITS]
    int16_t scores[MAX_SEATS][TABLE_UNITS]
    int16_t merit[SEAT_UNITS]
    Trunk policy
    int16_t item_head[PART_UNITS * CHANNELS]
    int16_t group_head[PART_UNITS * CHANNELS]
    int16_t outlook[SEAT_UNITS]  # gives the mover's log odds of winning
    int16_t price_scale  # out of FULL_SCALE: what a token counts as, so that dear cards look usual
    int16_t sees_rivals  # older policies have zeros for that, and it saves time to know

cdef extern from *:
    """static void *network_table;"""
    void* network_table  # this kernel's; a .pxd can have no variable but through C


cdef inline const NetworkTable* arithmetic() noexcept nogil:
    return <const NetworkTable*>network_table


cdef inline void use_arithmetic(NetworkTable* table) noexcept nogil:
    global network_table
    network_table = table


cdef inline int64_t halved(int64_t times) noexcept nogil:
    """2**30 halved so many times, given in 2**-16. The parabola is within 0.3% of the curve."""
    cdef int64_t fraction = times & 0xffff
    cdef int64_t drop = fraction * (44012 - (fraction * 11244 >> 16)) >> 2
    return ((<int64_t>1 << 30) - drop) >> min(times >> 16, 18)


cdef inline void forward(
    const Network* net, const Features* by_seat, int players, int32_t* chances
) noexcept nogil:
    """In the order of the Features. A score is the binary logarithm of a seat's odds."""
    cdef int16_t seats[MAX_SEATS * SEAT_UNITS]
    cdef int16_t table[TABLE_UNITS]
    cdef Words units
    cdef int64_t odds[MAX_SEATS]
    cdef int64_t best = 0, all_odds = 0
    cdef uint32_t score
    cdef int order, at
    for order in range(players):
        encode_seat(&net.value, &by_seat[order], seats + order * SEAT_UNITS)
    apply_layer(net.table_layer, seats, players * SEAT_UNITS, &units, 1)
    store_words(table, rectified(add_words(units, load_words(net.table_bias))))
    for order in range(players):
        score = <uint32_t>1 << 31
        for at in range(TABLE_UNITS):
            score += <uint32_t>(table[at] * net.scores[order][at])
        for at in range(SEAT_UNITS):
            score += <uint32_t>(seats[order * SEAT_UNITS + at] * net.merit[at])
        odds[order] = score
        best = max(best, odds[order])
    for order in range(players):
        odds[order] = halved((best - odds[order]) >> UNIT_BITS + WEIGHT_BITS - 16)
        all_odds += odds[order]
    # Below 2**53 this rounds down as integers do, and is far quicker on older CPUs.
    all_odds = <int64_t>(<double>(<int64_t>CERTAIN << 32) / all_odds)
    for order in range(players):
        chances[order] = odds[order] * all_odds >> 32


cdef inline void network_values(
    const Network* net, const Ruleset* rules, const State* state, Perspective view, Values* values
) noexcept nogil:
    cdef Features by_seat[MAX_SEATS]
    cdef int32_t in_order[MAX_SEATS]
    cdef int first = next_to_act(rules, state)
    cdef int order
    extract_features(rules, state, view, net.price_scale, by_seat, NOTHING)
    forward(net, by_seat, rules.players, in_order)
    for order in range(rules.players):
        values.seats[seat_after(rules.players, first, order)] = in_order[order]


cdef inline Values evaluate(
    const Network* net, const Ruleset* rules, const State* state, Perspective view
) noexcept nogil:
    """Exact once the game is over."""
    cdef Values values
    cdef int seat
    memset(&values, 0, sizeof(Values))
    if is_over(state):
        for seat in range(rules.players):
            values.seats[seat] = share(rules, state, seat) * CERTAIN // whole_win(rules.players)
    else:
        arithmetic().values(net, rules, state, view, &values)
    return values


# noinline
cdef inline Values evaluate_move(
    const Network* net, const Ruleset* rules, const State* state, int viewer, Move move
) noexcept nogil:
    """The afterstate: what the move reveals stays unseen, which averages over all it could be."""
    cdef State after
    copy_state(rules, state, &after)
    cdef uint32_t revealed = advance(rules, &after, move)
    return evaluate(net, rules, &after, Perspective(viewer, revealed, to_move(state)))
