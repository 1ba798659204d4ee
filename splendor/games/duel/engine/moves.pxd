# What the seat to move may do. A Move is a MoveKind and an index; its options are sets of bits.
from libc.stdint cimport uint32_t

from splendor.engine.interface.enums cimport NO_GAIN, NO_RESERVE, NOTHING
from splendor.engine.interface.types cimport Move, Window
from splendor.engine.support.machine cimport (
    bit, count_bits, has_bit, lowest_bit, only_if, rarely, without_lowest,
)
from splendor.engine.support.simd cimport (
    Lanes, at_most, every, is_zero, load, merge, repeat, to_bits, where,
)
from splendor.games.duel.engine.board cimport ALL_CELLS, cells_of, find_lines, open_cells
from splendor.games.duel.engine.enums cimport (
    ACTING, BURY, BUY, BUY_EXTRA_TURN, BUY_ROYAL, BUY_STEAL, CHOOSE_COLOUR, CHOOSING_COLOUR,
    CHOOSING_COUNTERFEITER, CHOOSING_DECK, CHOOSING_ROYAL, CLAIM, COUNTERFEITER, COUNTERFEITER_DECK,
    COUNTERFEITERS, DECLINE, GLASS_OUTSIDE_LIMIT, KEEP, KEEPING, LOOK, LOOK_3_RESERVE_1,
    MAY_NOT_GAIN, MAY_NOT_RESERVE, NEEDS_A_BONUS, OVER, PASS, REPLENISH, RESERVE, RESERVE_5_AND_2,
    RESERVE_DECK, RESERVING, RETURN, RETURNING, ROYAL, ROYAL_WIDTH, ROYALS, SPEND_PRIVILEGE,
    STEAL_TOKEN, STEALING, TAKE, TAKING_GOLD, TAKING_TOKENS, USE, USING_ABILITY,
)
from splendor.games.duel.engine.payment cimport gold_needed, load_costs, means_of
from splendor.games.duel.engine.ruleset cimport (
    ALL_BUT_GOLD, BLOCK, GLASS, GOLD, KINDS, LANES, SHAPES, Ruleset, count_of, kinds_in, total,
)
from splendor.games.duel.engine.state cimport Hand, Observation, Seat, Table, card_at, window_of

cdef enum:
    MAX_MOVES = 256
    HOARDING_TURNS = 3

cdef enum:  # the runs of Actions, after those of the takes
    PRIVILEGES = SHAPES
    BUYS
    RESERVES
    BLIND_RESERVES
    OTHERS  # bits numbered by MoveKind
    RUNS

cdef struct Actions:
    uint32_t runs[RUNS]

# The options of any other decision.
cdef struct Choices:
    int kind
    uint32_t indexes
    int deck_kind  # of a move that takes from a deck instead
    uint32_t decks
    bint may_stop


cdef inline Move move_of(int kind, int index) noexcept nogil:
    return kind << 8 | index


cdef inline int kind_of(Move move) noexcept nogil:
    return move >> 8


cdef inline int index_of(Move move) noexcept nogil:
    return move & 255


cdef inline int token_room(const Ruleset* rules, const Seat* seat) noexcept nogil:
    """Below zero, tokens must be returned."""
    cdef int free = only_if(has_bit(seat.powers, GLASS_OUTSIDE_LIMIT), count_of(seat.tokens, GLASS))
    return rules.options.token_limit + free - total(seat.tokens)


cdef inline int hand_room(const Ruleset* rules, const Seat* seat) noexcept nogil:
    cdef int limit = rules.options.reserve_limit + 2 * has_bit(seat.powers, RESERVE_5_AND_2)
    return limit - count_bits(seat.held)


cdef inline uint32_t free_of(
    const Ruleset* rules, const Table* table, const Hand* hand, int bans
) noexcept nogil:
    """The lanes whose cards have none of the bans."""
    cdef uint32_t lanes = 0
    cdef Lanes found
    cdef int block
    for block in range(rules.blocks):
        found = merge(load(table.market.blocks[block].bans), load(hand.lanes.blocks[block].bans))
        lanes |= to_bits(is_zero(where(found, every(bans)))) << BLOCK * block
    return lanes


# noinline
cdef inline uint32_t withheld_cards(
    const Window* window, const Table* table, const Hand* hand, int ban
) noexcept nogil:
    cdef uint32_t lanes = 0
    cdef int lane
    for lane in range(LANES):
        lanes |= only_if(window.bans[card_at(table, hand, lane)] & ban != 0, bit(lane))
    return lanes


cdef inline uint32_t cards_for_sale(
    const Ruleset* rules, const Table* table, const Hand* hand, int seat
) noexcept nogil:
    """A wild card needs a bonus to join."""
    cdef int bans = bit(MAY_NOT_GAIN + seat) | (table.seats[seat].bonuses == 0) << NEEDS_A_BONUS
    cdef uint32_t lanes = (table.shown | table.seats[seat].held) & free_of(rules, table, hand, bans)
    cdef const Window* window = window_of(rules, table, seat)
    return lanes & ~withheld_cards(window, table, hand, NO_GAIN) if window else lanes


cdef inline uint32_t open_buys(
    const Ruleset* rules, const Table* table, const Hand* hand, int seat
) noexcept nogil:
    cdef Lanes means = means_of(&table.seats[seat])
    cdef Lanes cost[KINDS]
    cdef Lanes lacking[GOLD]
    cdef Lanes needed
    cdef uint32_t lanes = 0
    cdef int block
    for block in range(rules.blocks):
        load_costs(&table.market.blocks[block], &hand.lanes.blocks[block], cost)
        needed = gold_needed(cost, means, table.seats[seat].powers, lacking)
        lanes |= to_bits(at_most(needed, repeat(means, GOLD))) << BLOCK * block
    return lanes & cards_for_sale(rules, table, hand, seat)


cdef inline uint32_t reservable_cards(
    const Ruleset* rules, const Table* table, const Hand* hand
) noexcept nogil:
    cdef uint32_t lanes = table.shown & rules.seat_reserves[table.seat]
    cdef const Window* window = window_of(rules, table, table.seat)
    if window:
        lanes &= only_if(not window.no_reserve, ~withheld_cards(window, table, hand, NO_RESERVE))
    return lanes & free_of(rules, table, hand, bit(MAY_NOT_RESERVE + table.seat))


cdef inline uint32_t reservable_decks(const Ruleset* rules, const Table* table) noexcept nogil:
    """Two cards that are reserved together cannot both come from one deck."""
    cdef const Window* window = window_of(rules, table, table.seat)
    if window and (window.no_reserve or window.no_blind_reserve):
        return 0
    return table.stocked & rules.seat_decks[table.seat] & ~table.turn.blind


cdef inline int usable_privileges(
    const Ruleset* rules, const Table* table, int seat
) noexcept nogil:
    cdef const Window* window = window_of(rules, table, seat)
    if window and window.no_privileges:
        return 0
    return only_if(rules.seats[seat].may_spend_privileges, table.seats[seat].privileges)


cdef inline bint may_replenish(const Table* table) noexcept nogil:
    return (table.bag != 0) & (table.filled != ALL_CELLS) & (table.turn.replenished == 0)


cdef inline void open_actions(
    const Ruleset* rules, Observation seen, Actions* actions
) noexcept nogil:
    cdef const Table* table = seen.table
    cdef uint32_t* runs = actions.runs
    cdef int mover = table.seat
    cdef bint may_spend = usable_privileges(rules, table, mover) != 0
    cdef bint may_reserve = (table.golds != 0) & (hand_room(rules, &table.seats[mover]) > 0)
    find_lines(open_cells(table), runs)
    runs[PRIVILEGES] = only_if(may_spend & (table.turn.replenished == 0), open_cells(table))
    runs[BUYS] = open_buys(rules, table, seen.hand, mover)
    runs[RESERVES] = only_if(may_reserve, reservable_cards(rules, table, seen.hand))
    runs[BLIND_RESERVES] = only_if(may_reserve, reservable_decks(rules, table))
    runs[OTHERS] = only_if(may_replenish(table), bit(REPLENISH))
    if rarely(runs[0] | runs[BUYS] | runs[RESERVES] | runs[BLIND_RESERVES] | runs[OTHERS] == 0):
        runs[OTHERS] = bit(PASS)
    runs[OTHERS] |= only_if(table.seats[1 - mover].hoarding >= HOARDING_TURNS, bit(CLAIM))


cdef inline Move action_of(const Ruleset* rules, int run, int place) noexcept nogil:
    if run < SHAPES:
        return move_of(TAKE, rules.line_at[run][place])
    if run == OTHERS:
        return move_of(place, 0)
    if run == PRIVILEGES:
        return move_of(SPEND_PRIVILEGE, place)
    return move_of(BUY if run == BUYS else RESERVE if run == RESERVES else RESERVE_DECK, place)


cdef inline uint32_t open_royals(const Ruleset* rules, const Table* table, int seat) noexcept nogil:
    cdef uint32_t places = 0
    cdef const Window* window = window_of(rules, table, seat)
    cdef int place, royal
    for place in range(ROYAL_WIDTH):
        royal = table.royals[place]
        if royal != NOTHING and not (window and window.bans[royal] & NO_GAIN):
            if not has_bit(rules.cards[royal].bans, MAY_NOT_GAIN + seat):
                places |= bit(place)
    return places


cdef inline uint32_t open_steals(const Table* table) noexcept nogil:
    return kinds_in(table.seats[1 - table.seat].tokens) & ALL_BUT_GOLD


cdef inline uint32_t offered_cells(const Table* table) noexcept nogil:
    cdef uint32_t kinds = table.turn.kinds
    if kinds == ALL_BUT_GOLD:
        return open_cells(table)
    return cells_of(table, lowest_bit(kinds)) if kinds else 0


cdef inline int price_of_power(const Seat* seat, int power) noexcept nogil:
    """In glass. An extra turn or a steal costs a privilege too."""
    return 1 + seat.gained[ROYALS] if power == BUY_ROYAL else 2 if power == LOOK_3_RESERVE_1 else 1


cdef inline uint32_t open_powers(const Ruleset* rules, const Table* table) noexcept nogil:
    """Those that the mover can pay for at the end of this turn, and that would do something."""
    cdef const Seat* seat = &table.seats[table.seat]
    cdef int funds = count_of(seat.tokens, GLASS) + count_of(seat.tokens, GOLD)
    cdef uint32_t powers = 0
    if funds >= price_of_power(seat, BUY_ROYAL) and open_royals(rules, table, table.seat):
        powers |= bit(BUY_ROYAL)
    if funds >= price_of_power(seat, BUY_STEAL) and usable_privileges(rules, table, table.seat):
        powers |= only_if(not table.turn.extra_turn, bit(BUY_EXTRA_TURN))
        powers |= only_if(open_steals(table) != 0, bit(BUY_STEAL))
    if funds >= price_of_power(seat, LOOK_3_RESERVE_1) and hand_room(rules, seat) > 0:
        powers |= only_if(reservable_decks(rules, table) != 0, bit(LOOK_3_RESERVE_1))
    return powers & seat.powers & ~table.turn.used


cdef inline uint32_t open_returns(const Seat* seat) noexcept nogil:
    """Glass that does not count towards the limit cannot be returned to meet it."""
    return kinds_in(seat.tokens) & ~(has_bit(seat.powers, GLASS_OUTSIDE_LIMIT) << GLASS)


cdef inline Choices just(int kind, uint32_t indexes) noexcept nogil:
    return Choices(kind, indexes, DECLINE, 0, False)


cdef inline Choices open_choices(const Ruleset* rules, Observation seen) noexcept nogil:
    cdef const Table* table = seen.table
    cdef const Seat* seat = &table.seats[table.seat]
    cdef int phase = table.phase
    cdef uint32_t lanes
    cdef const Window* window
    cdef bint is_open
    if phase == RETURNING:
        return just(RETURN, open_returns(seat))
    if phase == TAKING_GOLD:
        return just(TAKE, table.golds)
    if phase == RESERVING:
        return Choices(
            RESERVE, reservable_cards(rules, table, seen.hand), RESERVE_DECK,
            reservable_decks(rules, table), table.turn.may_stop,
        )
    if phase == CHOOSING_COLOUR:
        return just(CHOOSE_COLOUR, kinds_in(seat.bonuses))
    if phase == TAKING_TOKENS:
        return Choices(TAKE, offered_cells(table), DECLINE, 0, table.turn.may_stop)
    if phase == STEALING:
        return just(STEAL_TOKEN, open_steals(table))
    if phase == CHOOSING_ROYAL:
        return just(ROYAL, open_royals(rules, table, table.seat))
    if phase == CHOOSING_COUNTERFEITER:
        lanes = cards_for_sale(rules, table, seen.hand, table.seat) & rules.counterfeiter_lanes
        is_open = has_bit(table.stocked, COUNTERFEITERS) & rules.seats[table.seat].may_gain_blind
        window = window_of(rules, table, table.seat)
        is_open &= not (window and window.no_blind_gain)
        return Choices(COUNTERFEITER, lanes, COUNTERFEITER_DECK, is_open, False)
    if phase == USING_ABILITY:
        return Choices(USE, open_powers(rules, table), DECLINE, 0, True)
    if phase == CHOOSING_DECK:
        return just(LOOK, reservable_decks(rules, table))
    return just(KEEP if phase == KEEPING else BURY, only_if(phase != OVER, table.turn.looked))


cdef inline int list_run(int kind, uint32_t indexes, Move* moves, int count) noexcept nogil:
    while indexes:
        moves[count] = move_of(kind, lowest_bit(indexes))
        indexes, count = without_lowest(indexes), count + 1
    return count


cdef inline int list_choices(Choices choices, Move* moves) noexcept nogil:
    cdef int count = list_run(choices.kind, choices.indexes, moves, 0)
    count = list_run(choices.deck_kind, choices.decks, moves, count)
    return list_run(DECLINE, choices.may_stop, moves, count)


cdef inline int list_actions(
    const Ruleset* rules, const Actions* actions, Move* moves
) noexcept nogil:
    cdef uint32_t places
    cdef int run, count = 0
    for run in range(RUNS):
        places = actions.runs[run]
        while places:
            moves[count] = action_of(rules, run, lowest_bit(places))
            places, count = without_lowest(places), count + 1
    return count


cdef inline int list_moves(const Ruleset* rules, Observation seen, Move* moves) noexcept nogil:
    cdef Actions actions
    if seen.table.phase != ACTING:
        return list_choices(open_choices(rules, seen), moves)
    open_actions(rules, seen, &actions)
    return list_actions(rules, &actions, moves)
