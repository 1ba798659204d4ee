# Which moves are legal, as sets of bits: nothing is listed unless a caller asks.
from libc.stdint cimport uint32_t

from variant cimport EXPANSIONS

from splendor.engine.interface.enums cimport NO_GAIN
from splendor.engine.interface.types cimport Move
from splendor.engine.support.machine cimport count_bits, lowest_bit, only_if, rarely, without_lowest
from splendor.engine.support.simd cimport Lanes, equal, every, from_bits, pick, to_bits, where
from splendor.games.base.engine.enums cimport (
    ACTING, BUY, CHOOSING_NOBLE, MAY_NOT_BUY, MAY_NOT_RESERVE, NOBLE, PASS, RESERVE, RETURN,
    RETURNING, TAKE,
)
from splendor.games.base.engine.gems cimport ALL_COLOURS, GOLD, count_of, kinds_with
from splendor.games.base.engine.nobles cimport waiting_nobles
from splendor.games.base.engine.payment cimport affordable
from splendor.games.base.engine.ruleset cimport BLOCK, FIRST_PAIR, Ruleset
from splendor.games.base.engine.state cimport (
    CardLanes, Observation, Table, marks_in, reserve_limit_of, traits_in,
)
from splendor.games.base.engine.windows cimport withheld_cards, withheld_reserves, withheld_takes

cdef struct Actions:
    uint32_t takes
    uint32_t reserves
    uint32_t buys


cdef inline Move move_of(uint32_t kind, uint32_t index) noexcept nogil:
    return kind << 8 | index


cdef inline uint32_t kind_of(Move move) noexcept nogil:
    return move >> 8


cdef inline uint32_t index_of(Move move) noexcept nogil:
    return move & 255


cdef inline int full_take(uint32_t in_bank) noexcept nogil:
    """Three different colours; with fewer in the bank, one of each that is left."""
    return min(3, count_bits(in_bank))


cdef inline bint may_take_different(
    const Ruleset* rules, uint32_t colours, uint32_t in_bank
) noexcept nogil:
    cdef int full = full_take(in_bank)
    cdef int taken = count_bits(colours)
    if taken == 0 or colours & ~in_bank:
        return False
    if rules.options.short_takes or (rules.options.scarce_takes and full < 3):
        return taken <= full
    return taken == full


cdef inline uint32_t colours_in_bank(const Table* table) noexcept nogil:
    return kinds_with(table.bank, 1) & ALL_COLOURS


cdef inline uint32_t pairs_in_bank(const Ruleset* rules, const Table* table) noexcept nogil:
    """Two of a colour needs four in the stack, or what the house says. Never gold."""
    return kinds_with(table.bank, rules.options.take_two_stack) & ALL_COLOURS


cdef inline uint32_t takes_in_bank(const Ruleset* rules, const Table* table) noexcept nogil:
    return rules.different_takes[colours_in_bank(table)] | pairs_in_bank(rules, table) << FIRST_PAIR


cdef inline uint32_t open_takes(const Ruleset* rules, const Table* table, int mover) noexcept nogil:
    cdef uint32_t takes = takes_in_bank(rules, table) & rules.seat_takes[mover]
    if rarely(has_bans(rules)) and rules.has_windows:
        takes &= ~withheld_takes(rules, table, mover)
    return takes


cdef inline bint hand_has_room(const Ruleset* rules, const Table* table, int seat) noexcept nogil:
    if EXPANSIONS:
        return count_bits(table.seats[seat].held) < reserve_limit_of(rules, table, seat)
    return table.seats[seat].held != rules.hand_lanes


cdef inline int gold_for_reserving(const Ruleset* rules, const Table* table) noexcept nogil:
    """A gold comes with a reservation, or what the house says, as far as any is left."""
    return min(rules.options.gold_per_reserve, count_of(table.bank, GOLD))


cdef inline bint has_bans(const Ruleset* rules) noexcept nogil:
    """One test for both kinds, since each further one slows every game."""
    return rules.has_card_bans | rules.has_windows


cdef inline uint32_t banned_lanes(
    const Ruleset* rules, const Table* table, const CardLanes* hand, int seat, int ban
) noexcept nogil:
    cdef uint32_t lanes = 0
    cdef Lanes bans, flag = every(1 << seat % 4 * 2 + ban)
    cdef int block
    for block in range(rules.blocks):
        bans = marks_in(&table.market.blocks[block], &hand.blocks[block], seat // 4)
        lanes |= to_bits(equal(where(bans, flag), flag)) << BLOCK * block
    return lanes


# noinline
cdef inline uint32_t banned_reserves(
    const Ruleset* rules, const Table* table, int seat
) noexcept nogil:
    cdef uint32_t lanes = banned_lanes(rules, table, &table.market, seat, MAY_NOT_RESERVE)
    lanes &= table.shown
    return lanes | withheld_reserves(rules, table, seat) if rules.has_windows else lanes


# noinline
cdef inline uint32_t banned_cards(
    const Ruleset* rules, const Table* table, const CardLanes* hand, int seat
) noexcept nogil:
    cdef uint32_t lanes = banned_lanes(rules, table, hand, seat, MAY_NOT_BUY)
    return lanes | withheld_cards(rules, table, hand, seat, NO_GAIN) if rules.has_windows else lanes


cdef inline uint32_t open_reserves(
    const Ruleset* rules, const Table* table, int mover
) noexcept nogil:
    """A face-up card or the top of a deck, while the hand has room. No gold is needed."""
    cdef uint32_t cards = table.shown & ~table.locked[mover] if EXPANSIONS else table.shown
    cdef uint32_t lanes = (cards | table.stocked) & rules.seat_reserves[mover]
    if rarely(has_bans(rules)):
        lanes &= ~banned_reserves(rules, table, mover)
    return only_if(hand_has_room(rules, table, mover), lanes)


cdef inline uint32_t cards_in_reach(
    const Ruleset* rules, const Table* table, const CardLanes* hand, int seat
) noexcept nogil:
    """The face-up cards and the seat's own reserved ones."""
    cdef uint32_t lanes = table.shown | table.seats[seat].held
    if rarely(has_bans(rules)):
        lanes &= ~banned_cards(rules, table, hand, seat)
    return lanes


cdef inline uint32_t with_traits(
    const Ruleset* rules, const Table* table, const CardLanes* hand, uint32_t traits
) noexcept nogil:
    cdef Lanes wanted = from_bits(traits)
    cdef uint32_t lanes = to_bits(pick(wanted, traits_in(&table.market.blocks[0], &hand.blocks[0])))
    if rules.blocks > 1:
        lanes |= to_bits(pick(wanted, traits_in(&table.market.blocks[1], &hand.blocks[1]))) << BLOCK
    return lanes


cdef inline uint32_t cards_for_sale(
    const Ruleset* rules, const Table* table, const CardLanes* hand, int seat
) noexcept nogil:
    cdef uint32_t lanes = cards_in_reach(rules, table, hand, seat)
    if EXPANSIONS and rules.orient_width:
        lanes &= with_traits(rules, table, hand, table.traits[seat])
    return lanes & ~table.locked[seat] if EXPANSIONS else lanes


cdef inline uint32_t open_buys(
    const Ruleset* rules, const Table* table, const CardLanes* hand, int seat
) noexcept nogil:
    return affordable(rules, table, hand, seat) & cards_for_sale(rules, table, hand, seat)


cdef inline Actions each_action(
    const Ruleset* rules, const Table* table, const CardLanes* hand, int mover
) noexcept nogil:
    cdef Actions actions
    actions.takes = open_takes(rules, table, mover)
    actions.reserves = open_reserves(rules, table, mover)
    actions.buys = open_buys(rules, table, hand, mover)
    return actions


# noinline
cdef inline Actions actions_under_bans(
    const Ruleset* rules, const Table* table, const CardLanes* hand, int mover
) noexcept nogil:
    return each_action(rules, table, hand, mover)


cdef inline Actions open_actions(
    const Ruleset* rules, const Table* table, const CardLanes* hand, int mover
) noexcept nogil:
    """After this one test the compiler drops all the others from the usual path."""
    if rarely(has_bans(rules)):
        return actions_under_bans(rules, table, hand, mover)
    return each_action(rules, table, hand, mover)


cdef inline bint must_pass(Actions actions) noexcept nogil:
    return (actions.takes | actions.reserves | actions.buys) == 0


cdef inline uint32_t open_returns(const Table* table, int mover) noexcept nogil:
    """Any token held, gold and those just taken included."""
    return kinds_with(table.seats[mover].tokens, 1)


cdef inline int append_moves(Move* moves, int count, int kind, uint32_t indexes) noexcept nogil:
    while indexes:
        moves[count] = move_of(kind, lowest_bit(indexes))
        count += 1
        indexes = without_lowest(indexes)
    return count


cdef inline int list_moves(const Ruleset* rules, Observation seen, Move* moves) noexcept nogil:
    """Write the legal moves of any phase into a buffer of MAX_MOVES, and count them."""
    cdef const Table* table = seen.table
    cdef Actions actions
    cdef int count
    if table.phase == RETURNING:
        return append_moves(moves, 0, RETURN, open_returns(table, table.seat))
    if table.phase == CHOOSING_NOBLE:
        return append_moves(moves, 0, NOBLE, waiting_nobles(rules, table, table.seat))
    if table.phase != ACTING:
        return 0
    actions = open_actions(rules, table, seen.hand, table.seat)
    count = append_moves(moves, 0, TAKE, actions.takes)
    count = append_moves(moves, count, RESERVE, actions.reserves)
    count = append_moves(moves, count, BUY, actions.buys)
    return append_moves(moves, count, PASS, must_pass(actions))
