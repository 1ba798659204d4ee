# How near each card is for a seat, and how near it would bring the seat to a win.
from libc.stdint cimport uint8_t, uint32_t

from splendor.engine.support.machine cimport lowest_bit, without_lowest
from splendor.engine.support.simd cimport (
    Lanes, add, at_most, every, from_word, is_zero, load, merge, pick, repeat, smaller, sub,
    to_bits, where,
)
from splendor.games.duel.engine.abilities cimport FIRST_ROYAL, SECOND_ROYAL
from splendor.games.duel.engine.board cimport on_board
from splendor.games.duel.engine.enums cimport BY_COLOUR, BY_CROWNS, BY_POINTS, COLOURLESS, WILD
from splendor.games.duel.engine.moves cimport cards_for_sale, open_royals, usable_privileges
from splendor.games.duel.engine.payment cimport gold_needed, load_costs, means_of
from splendor.games.duel.engine.ruleset cimport BLOCK, COLOURS, GOLD, KINDS, Ruleset, Tokens, one
from splendor.games.duel.engine.state cimport Block, Hand, Seat, Table

cdef enum:
    NEVER = 200  # as a need

# What a seat still needs for each victory.
cdef struct Needs:
    int points
    int crowns
    int colour  # in its best one
    Tokens by_colour  # with the best in the place of WILD
    int to_royal  # crowns, or NEVER
    int royal_points  # of the best that it could choose

# The same after each card of a block.
cdef struct NeedsAfter:
    Lanes points
    Lanes crowns
    Lanes colour
    Lanes least

# The tokens that a seat lacks for each card of a block.
cdef struct Shortfall:
    Lanes lacking[GOLD]  # by kind
    Lanes short  # in all, after its gold and its cuts
    Lanes off_board  # those of them that the board cannot give


cdef inline int need_of(int target, int reached) noexcept nogil:
    return min(max(target - reached, 0), <int>NEVER)


cdef inline Needs needs_of(const Ruleset* rules, const Table* table, int index) noexcept nogil:
    cdef const Seat* seat = &table.seats[index]
    cdef uint32_t royals = open_royals(rules, table, index)
    cdef Needs needs = Needs(
        need_of(seat.targets[<int>BY_POINTS], seat.points),
        need_of(seat.targets[<int>BY_CROWNS], seat.crowns), NEVER, 0, NEVER, 0,
    )
    cdef int colour, need
    for colour in range(COLOURS):
        need = need_of(seat.targets[<int>BY_COLOUR], seat.colour_points[colour])
        needs.by_colour += need * one(colour)
        needs.colour = min(needs.colour, need)
    needs.by_colour += needs.colour * one(WILD) + NEVER * one(COLOURLESS)
    if royals and seat.crowns < SECOND_ROYAL:
        needs.to_royal = (FIRST_ROYAL if seat.crowns < FIRST_ROYAL else SECOND_ROYAL) - seat.crowns
    while royals:
        need = rules.cards[table.royals[lowest_bit(royals)]].points
        needs.royal_points, royals = max(needs.royal_points, need), without_lowest(royals)
    return needs


cdef inline Lanes both(const uint8_t* in_market, const uint8_t* in_hand) noexcept nogil:
    return merge(load(in_market), load(in_hand))


cdef inline NeedsAfter needs_after(
    const Needs* needs, const Block* market, const Block* hand
) noexcept nogil:
    cdef Lanes points = both(market.points, hand.points), crowns = both(market.crowns, hand.crowns)
    cdef Lanes royal = where(every(needs.royal_points), at_most(every(needs.to_royal), crowns))
    cdef NeedsAfter after
    after.points = sub(every(needs.points), add(points, royal))
    after.crowns = sub(every(needs.crowns), crowns)
    after.colour = sub(pick(from_word(needs.by_colour), both(market.colour, hand.colour)), points)
    after.least = smaller(smaller(after.points, after.crowns), after.colour)
    return after


cdef inline Lanes not_covered(const Shortfall* fall, Tokens stock) noexcept nogil:
    """Of the shortfall, what is left after taking all that is of use from a stock."""
    cdef Lanes found = every(0)
    cdef int kind
    for kind in range(GOLD):
        found = add(found, smaller(fall.lacking[kind], repeat(from_word(stock), kind)))
    return sub(fall.short, found)


cdef inline void find_shortfall(
    const Ruleset* rules, const Table* table, const Seat* seat, const Lanes* cost, Shortfall* fall
) noexcept nogil:
    cdef Lanes means = means_of(seat)
    fall.short = sub(gold_needed(cost, means, seat.powers, fall.lacking), repeat(means, GOLD))
    fall.off_board = not_covered(fall, on_board(rules, table))


cdef inline int privileges_at_hand(
    const Ruleset* rules, const Table* table, int seat
) noexcept nogil:
    """Those that it can spend before its next main action."""
    if seat == table.seat and table.turn.replenished and not table.turn.acted:
        return 0
    return usable_privileges(rules, table, seat)


cdef inline Lanes within_privileges(const Shortfall* fall, int privileges) noexcept nogil:
    """A mask of the cards that so many privileges would pay for."""
    return where(at_most(fall.short, every(privileges)), is_zero(fall.off_board))


# noinline
cdef inline uint32_t winning_lanes(
    const Ruleset* rules, const Table* table, const Hand* hand, int seat
) noexcept nogil:
    """The cards that win at once, and that the seat can buy by spending its privileges."""
    cdef Needs needs = needs_of(rules, table, seat)
    cdef const Block* market
    cdef Lanes cost[KINDS]
    cdef Shortfall fall
    cdef uint32_t lanes = 0, wins
    cdef int block
    for block in range(rules.blocks):
        market = &table.market.blocks[block]
        wins = to_bits(is_zero(needs_after(&needs, market, &hand.lanes.blocks[block]).least))
        if wins:
            load_costs(market, &hand.lanes.blocks[block], cost)
            find_shortfall(rules, table, &table.seats[seat], cost, &fall)
            wins &= to_bits(within_privileges(&fall, privileges_at_hand(rules, table, seat)))
            lanes |= wins << BLOCK * block
    return lanes & cards_for_sale(rules, table, hand, seat)
