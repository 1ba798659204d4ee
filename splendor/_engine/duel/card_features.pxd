# The rows that describe each card for one seat.
from libc.stdint cimport uint32_t, uint8_t

from splendor._engine.duel.board cimport find_lines, open_cells, step_of
from splendor._engine.duel.enums cimport COLOURLESS, WILD
from splendor._engine.duel.feature_rows cimport (
    ABILITY, BONUS, COLOUR_LEFT, CROWNS_LEFT, GROUPS, POINTS, POINTS_LEFT, PRICE, RACE, SHORTFALL,
    THREAT, Features,
)
from splendor._engine.duel.lookahead cimport (
    Needs, NeedsAfter, Shortfall, both, find_shortfall, needs_after, not_covered,
    privileges_at_hand, within_privileges,
)
from splendor._engine.duel.moves cimport hand_room
from splendor._engine.duel.payment cimport load_costs
from splendor._engine.duel.ruleset cimport BLOCK, DIRECTIONS, MAX_BLOCKS, SHAPES, Ruleset
from splendor._engine.duel.state cimport Block, Seat, State, Table
from splendor._engine.duel.tokens cimport COLOURS, KINDS, PEARL, Tokens, one
from splendor._engine.support.digits cimport digit, exceeds
from splendor._engine.support.machine cimport count_bits, lowest_bit, without_lowest
from splendor._engine.support.simd8 cimport (
    Lanes, add, at_most, equal, every, five_sums, from_bits, from_word, is_zero, larger, merge,
    pick, repeat, smaller, store, sub, times, to_bits, unless, where,
)

cdef enum:
    FAR = 4  # turns
    NO_TOKEN = 3 * GROUPS

# The longest takes on the board. A token is three times its kind, plus those like it before it.
cdef struct Takes:
    bint is_unseen  # the board has just been replenished
    int threes
    int twos  # that are no part of a three
    uint8_t tokens[128][4]

# What one seat's description needs of the other's.
cdef struct SeatSummary:
    Needs needs
    Lanes turns[MAX_BLOCKS]  # to afford each card
    Lanes short[MAX_BLOCKS]
    NeedsAfter after[MAX_BLOCKS]
    Lanes demand  # for bonuses, by colour
    Tokens wants  # by kind, for the cards that are near


cdef inline void list_takes(const Table* table, Takes* takes) noexcept nogil:
    cdef uint32_t starts[SHAPES]
    cdef uint32_t cells
    cdef uint8_t* found = takes.tokens[0]
    cdef int direction, step, cell, first, second, third
    find_lines(0 if takes.is_unseen else open_cells(table), starts)
    takes.threes = takes.twos = 0
    for direction in range(DIRECTIONS):
        step, cells = step_of(direction), starts[1 + DIRECTIONS + direction]
        takes.threes += count_bits(cells)
        cells |= starts[1 + direction] & ~(cells << step)
        takes.twos += count_bits(cells)
        while cells:
            cell, cells = lowest_bit(cells), without_lowest(cells)
            first, second = table.token_at[cell], table.token_at[cell + step]
            third = table.token_at[cell + 2 * step & 31]
            found[0], found[1] = 3 * first, 3 * second + (second == first)
            third = 3 * third + (third == first) + (third == second)
            found[2] = third if starts[1 + DIRECTIONS + direction] >> cell & 1 else NO_TOKEN
            found += 4
    takes.twos -= takes.threes


cdef inline Lanes best_take(const Takes* takes, const Shortfall* fall) noexcept nogil:
    """The most of each card's shortfall that one take gives."""
    cdef Lanes wanted[NO_TOKEN + 1]
    cdef Lanes available = sub(fall.short, fall.off_board)
    cdef Lanes best = every(2 if takes.is_unseen else 1)
    cdef const uint8_t* found
    cdef int at
    for at in range(NO_TOKEN):
        wanted[at] = exceeds(fall.lacking[at // 3], at % 3)
    wanted[NO_TOKEN] = every(0)
    for at in range(takes.threes + takes.twos):
        found = takes.tokens[at]
        best = larger(best, add(add(wanted[found[0]], wanted[found[1]]), wanted[found[2]]))
    return smaller(best, available)


cdef inline Lanes turns_to_afford(
    const Shortfall* fall, Lanes gain, Lanes blocked, int privileges, bint may_get_gold
) noexcept nogil:
    cdef Lanes available = sub(fall.short, fall.off_board)
    cdef Lanes by_take = smaller(available, add(gain, every(privileges)))
    cdef Lanes by_gold = add(smaller(available, every(privileges)), every(may_get_gold))
    cdef Lanes left = sub(fall.short, larger(by_take, by_gold))
    cdef Lanes turns = add(add(exceeds(left, 0), exceeds(left, 2)), exceeds(left, 4))
    turns = add(add(turns, every(1)), smaller(exceeds(blocked, 0), left))
    return unless(smaller(turns, every(FAR)), within_privileges(fall, privileges))


cdef inline void price_cards(
    const Ruleset* rules, const State* state, int index, int block, const Takes* takes,
    Features* features, SeatSummary* summary,
) noexcept nogil:
    cdef const Table* table = &state.table
    cdef const Seat* seat = &table.seats[index]
    cdef const Block* market = &table.market.blocks[block]
    cdef const Block* hand = &state.hands[index].lanes.blocks[block]
    cdef int start = BLOCK * block
    cdef Lanes present = from_bits(features.items >> start)
    cdef Lanes held = where(every(1), from_bits(features.held >> start))
    cdef Lanes points = both(market.points, hand.points), colour = both(market.colour, hand.colour)
    cdef Lanes worth = add(points, both(market.crowns, hand.crowns))
    cdef Lanes due[KINDS]
    cdef Lanes demands[COLOURS]
    cdef Lanes all_due = every(0), widest = every(0)
    cdef Lanes gain, blocked, rest, demand, near, pearls
    cdef Shortfall fall
    cdef int kind
    load_costs(market, hand, due)
    find_shortfall(rules, table, seat, due, &fall)
    for kind in range(KINDS):
        due[kind] = where(sub(due[kind], repeat(from_word(seat.bonuses), kind)), present)
        all_due, widest = add(all_due, due[kind]), larger(widest, due[kind])
    gain = best_take(takes, &fall)
    blocked = not_covered(&fall, rules.supply - seat.tokens - table.seats[1 - index].tokens)
    summary.turns[block] = turns_to_afford(
        &fall, gain, blocked, privileges_at_hand(rules, table, index),
        table.golds != 0 and hand_room(rules, seat) > 0,
    )
    summary.short[block] = fall.short
    summary.after[block] = needs_after(&summary.needs, market, hand)
    demand = sub(add(add(digit(worth, 5, 3), times(held, 4)), every(5)), all_due)
    near = where(present, at_most(fall.short, every(3)))
    for kind in range(GROUPS):
        rest = sub(fall.short, fall.lacking[kind])
        rest = add(smaller(rest, every(3)), add(exceeds(rest, 4), exceeds(rest, 6)))
        rest = add(digit(sub(due[kind], every(1)), 6, 36), add(digit(worth, 5, 6), rest))
        store(&features.card_need[kind][start], merge(rest, is_zero(due[kind])))
        summary.wants += count_bits(to_bits(unless(near, is_zero(fall.lacking[kind])))) * one(kind)
        if kind < COLOURS:
            demands[kind] = unless(demand, is_zero(due[kind]))
    summary.demand = add(summary.demand, five_sums(demands))
    features.coloured |= to_bits(where(present, at_most(colour, every(COLOURS - 1)))) << start
    store(&features.colour[start], colour)
    rest = add(add(digit(fall.short, 5, 40), digit(all_due, 7, 5)), digit(points, 4, 1))
    store(&features.offer[start], rest)
    rest = add(add(digit(points, 7, 24), digit(fall.short, 11, 2)), held)
    store(&features.item[POINTS][start], rest)
    pearls = add(exceeds(due[PEARL], 0), exceeds(fall.lacking[PEARL], 0))
    rest = add(add(digit(all_due, 11, 21), digit(widest, 6, 3)), pearls)
    store(&features.item[PRICE][start], rest)
    rest = add(digit(fall.off_board, 2, 2), exceeds(blocked, 0))
    rest = add(add(digit(fall.short, 9, 24), times(gain, 6)), rest)
    store(&features.item[SHORTFALL][start], rest)


cdef inline void compare_cards(
    const State* state, int index, int order, int block, const SeatSummary* own,
    const SeatSummary* rival, uint32_t contested, bint is_late, Features* features,
) noexcept nogil:
    """`contested` are the lanes that the rival could buy from too."""
    cdef const Block* market = &state.table.market.blocks[block]
    cdef const Block* hand = &state.hands[index].lanes.blocks[block]
    cdef int start = BLOCK * block
    cdef const NeedsAfter* after = &own.after[block]
    cdef Lanes safe = from_bits(~contested >> start)
    cdef Lanes turns = own.turns[block]
    cdef Lanes rival_turns = smaller(merge(rival.turns[block], safe), every(FAR + 1))
    cdef Lanes points = both(market.points, hand.points), crowns = both(market.crowns, hand.crowns)
    cdef Lanes colour = both(market.colour, hand.colour), worth = add(points, crowns)
    cdef Lanes contest = add(
        where(every(1), at_most(rival_turns, add(turns, every(1)))),
        where(every(1), at_most(add(rival_turns, every(1)), add(turns, every(order)))),
    )
    cdef Lanes row = add(add(exceeds(worth, 0), exceeds(worth, 2)), exceeds(worth, 3))
    row = add(add(times(turns, 48), times(rival_turns, 8)), add(every(4 * order), row))
    store(&features.item[RACE][start], row)
    row = add(add(digit(after.points, 16, 15), times(turns, 3)), contest)
    store(&features.item[POINTS_LEFT][start], row)
    row = add(add(digit(after.crowns, 11, 20), times(turns, 4)), digit(crowns, 3, 1))
    store(&features.item[CROWNS_LEFT][start], row)
    row = add(add(digit(after.colour, 11, 20), times(turns, 4)), digit(points, 3, 1))
    store(&features.item[COLOUR_LEFT][start], row)
    row = add(digit(both(market.ability, hand.ability), 31, 8), digit(turns, 3, 2))
    store(&features.item[ABILITY][start], add(row, every(is_late)))
    row = add(digit(own.demand, 5, 10), digit(from_word(state.table.seats[index].bonuses), 4, 2))
    row = add(pick(row, colour), where(every(120), equal(colour, every(WILD))))
    row = add(row, where(every(180), equal(colour, every(COLOURLESS))))
    row = add(row, times(exceeds(both(market.bonuses, hand.bonuses), 1), 60))
    store(&features.item[BONUS][start], add(row, every(is_late)))
    row = add(digit(rival.after[block].least, 6, 35), digit(rival_turns, 4, 7))
    row = add(row, digit(rival.short[block], 6, 1))
    store(&features.item[THREAT][start], smaller(merge(row, safe), every(250)))
