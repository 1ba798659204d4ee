# A position as the network reads it: for each seat, rows of the tables in feature_rows.pxd.
from libc.stdint cimport uint32_t

from splendor._engine.duel.board cimport on_board, open_cells
from splendor._engine.duel.card_features cimport (
    SeatSummary, Takes, compare_cards, list_takes, price_cards,
)
from splendor._engine.duel.enums cimport CUT_WHITE, SEATS, TAKING_TOKENS
from splendor._engine.duel.feature_rows cimport (
    BLIND_CARD, BOARD, CARDS_OWNED, COLOUR_NEED, CROWNS_NEED, DECISION, HAND_ROOM, HOARDING, HOUSE,
    NEAREST, NEW_CARD, OPEN_LINES, POINTS_NEED, POWER, PRIVILEGES_HELD, ROYAL_OFFER, ROYAL_POINTS,
    TOKENS, Features, note,
)
from splendor._engine.duel.hidden cimport blind_lanes
from splendor._engine.duel.lookahead cimport Needs, needs_of
from splendor._engine.duel.moves cimport cards_for_sale, hand_room, open_royals, token_room
from splendor._engine.duel.ruleset cimport Ruleset
from splendor._engine.duel.state cimport NEW_BOARD, Seat, State, Table, jewel_cards, slot_of
from splendor._engine.duel.tokens cimport GLASS, GOLD, PEARL, count_of, one, total
from splendor._engine.seam.enums cimport NOTHING
from splendor._engine.seam.types cimport Perspective
from splendor._engine.support.digits cimport clipped, digit
from splendor._engine.support.machine cimport (
    count_bits, has_bit, lowest_bit, only_if, without_lowest,
)
from splendor._engine.support.simd8 cimport Lanes, add, every, from_word, repeat, store


cdef inline int next_to_act(const Ruleset* rules, const State* state) noexcept nogil:
    """The seat that makes the next main action."""
    return state.table.seat ^ (state.table.turn.acted > state.table.turn.extra_turn)


cdef inline int least_need(const Needs* needs) noexcept nogil:
    return min(needs.points, needs.crowns, needs.colour)


cdef inline int stage_of(const SeatSummary* summaries) noexcept nogil:
    """From 0 to 2. Points come about twice as quickly as the other needs fall."""
    cdef int left = min(
        summaries[0].needs.points, 2 * least_need(&summaries[0].needs),
        summaries[1].needs.points, 2 * least_need(&summaries[1].needs),
    )
    return (left <= 15) + (left <= 8)


cdef inline void describe_kinds(
    const Ruleset* rules, const Table* table, int index, const SeatSummary* own,
    const SeatSummary* rival, int stage, Features* features,
) noexcept nogil:
    cdef const Seat* seat = &table.seats[index]
    cdef Lanes tokens = from_word(seat.tokens)
    cdef Lanes row = add(digit(from_word(seat.bonuses), 6, 24), digit(tokens, 5, 4))
    row = add(row, from_word(7 * 24 * one(PEARL) + 8 * 24 * one(GLASS)))
    store(features.by_kind[0], add(row, digit(repeat(tokens, GOLD), 3, 1)))
    row = add(digit(from_word(on_board(rules, table)), 4, 40), digit(from_word(table.bag), 3, 10))
    row = add(row, digit(from_word(table.seats[1 - index].tokens), 4, 2))
    store(features.by_kind[1], add(row, from_word(one(PEARL) + one(GLASS))))
    row = from_word(own.needs.by_colour | 255 * one(PEARL))
    row = add(digit(row, 12, 18), digit(from_word(rival.wants), 5, 3))
    store(features.by_kind[2], add(row, every(stage)))


cdef inline void describe_race(
    const Seat* seat, int order, const Needs* needs, const Needs* rival, Features* features
) noexcept nogil:
    cdef int points = min(needs.points // 4, 5)
    cdef int nearest = min(least_need(needs), 10) * 11 + min(least_need(rival), 10)
    note(features, POINTS_NEED + min(needs.points, 30) * 2 + order)
    note(features, CROWNS_NEED + (min(needs.crowns, 12) * 6 + points) * 2 + order)
    note(features, COLOUR_NEED + (min(needs.colour, 12) * 6 + points) * 2 + order)
    note(features, NEAREST + nearest * 2 + order)
    note(features, CARDS_OWNED + min(jewel_cards(seat), 20) * 8 + min(needs.points // 3, 7))


cdef inline void describe_turn(
    const Ruleset* rules, const Table* table, int index, int order, const Takes* takes,
    Features* features,
) noexcept nogil:
    cdef const Seat* seat = &table.seats[index]
    cdef bint may_reserve = rules.seats[index].may_reserve
    cdef int row = clipped(token_room(rules, seat), -4, 11) * 4
    note(features, TOKENS + (row + min(count_of(seat.tokens, GOLD), 3)) * 2 + order)
    row = min(seat.privileges, 3) * 4 + min(table.seats[1 - index].privileges, 3)
    row = row * 3 + (2 if not order and table.turn.replenished and not table.turn.acted else order)
    note(features, PRIVILEGES_HELD + row)
    row = min(hand_room(rules, seat), 4) * may_reserve * 3 + min(count_bits(table.golds), 2)
    note(features, HAND_ROOM + row * 2 + order)
    row = min((count_bits(open_cells(table)) + 1) // 2, 12) * 7
    note(features, BOARD + (row + min((total(table.bag) + 2) // 3, 6)) * 2 + order)
    row = 6 if takes.is_unseen else min(takes.threes, 3) + (takes.threes > 5) + (takes.threes > 12)
    note(features, OPEN_LINES + (row * 4 + min(takes.twos, 3)) * 2 + order)
    row = clipped(rules.options.token_limit, 7, 14) * 2 + may_reserve
    note(features, HOUSE + row * 2 + rules.seats[index].may_spend_privileges)
    if seat.hoarding:
        note(features, HOARDING + min(seat.hoarding, 3))
    if index == table.seat:
        row = min(table.turn.takes_left, 3) if table.phase == TAKING_TOKENS else 0
        note(features, DECISION + (table.phase * 4 + row) * 2 + table.turn.extra_turn)


cdef inline void describe_powers(
    const Ruleset* rules, const Table* table, int index, const Needs* needs, int stage,
    Features* features,
) noexcept nogil:
    """The royals that the seat could choose, and the powers that it has."""
    cdef const Seat* seat = &table.seats[index]
    cdef uint32_t places = open_royals(rules, table, index)
    cdef bint is_choosing = index == table.seat and (seat.royals_due or table.turn.bought_royal)
    cdef int to_go = 0 if is_choosing else min(needs.to_royal, 4)
    cdef int funds = min(count_of(seat.tokens, GLASS) + count_of(seat.tokens, GOLD), 3)
    cdef int row = (min(needs.royal_points, 4) * 5 + to_go) * 6 + min(needs.points // 3, 5)
    note(features, ROYAL_POINTS + row)
    while places:
        row, places = rules.cards[table.royals[lowest_bit(places)]].ability, without_lowest(places)
        note(features, ROYAL_OFFER + row * 5 + to_go)
    places = seat.powers >> CUT_WHITE
    while places:
        note(features, POWER + (lowest_bit(places) * 4 + funds) * 3 + stage)
        places = without_lowest(places)


cdef inline void describe_unseen(
    const Ruleset* rules, const Seat* seat, int order, uint32_t lanes, Features* features
) noexcept nogil:
    cdef int cards = jewel_cards(seat)
    cdef int lane, row
    while lanes:
        lane, lanes = lowest_bit(lanes), without_lowest(lanes)
        if has_bit(seat.held, lane):
            row = BLIND_CARD + seat.known_tier[slot_of(rules, lane)] * 10 + min(cards // 2, 9)
        else:
            row = NEW_CARD + (rules.lane_deck[lane] * 2 + order) * 6 + min(cards // 3, 5)
        note(features, row)


cdef inline void extract_features(
    const Ruleset* rules, const State* state, Perspective view, Features* by_seat, int only
) noexcept nogil:
    """Features for each seat, from the next to act.

    Unless `only` is NOTHING, those of that seat alone are complete.
    """
    cdef const Table* table = &state.table
    cdef int first = next_to_act(rules, state)
    cdef SeatSummary summaries[SEATS]
    cdef uint32_t unknown[SEATS]
    cdef const SeatSummary* own
    cdef const SeatSummary* rival
    cdef Features* features
    cdef Takes takes
    cdef int order, seat, block, stage
    takes.is_unseen = has_bit(view.revealed, NEW_BOARD)
    list_takes(table, &takes)
    for order in range(SEATS):
        seat, features = first ^ order, &by_seat[order]
        features.held = table.seats[seat].held
        unknown[order] = view.revealed & (table.shown | only_if(seat == view.mover, features.held))
        unknown[order] |= blind_lanes(rules, &table.seats[seat]) if seat != view.viewer else 0
        features.items = cards_for_sale(rules, table, &state.hands[seat], seat) & ~unknown[order]
        features.coloured = features.global_count = 0
        summaries[order].needs = needs_of(rules, table, seat)
        summaries[order].demand, summaries[order].wants = every(0), 0
        for block in range(rules.blocks):
            price_cards(rules, state, seat, block, &takes, features, &summaries[order])
    stage = stage_of(summaries)
    for order in range(SEATS):
        seat, features = first ^ order, &by_seat[order]
        own, rival = &summaries[order], &summaries[1 - order]
        if only != NOTHING and seat != only:
            continue
        for block in range(rules.blocks):
            compare_cards(
                state, seat, order, block, own, rival, by_seat[1 - order].items & table.shown,
                stage == 2, features,
            )
        describe_kinds(rules, table, seat, own, rival, stage, features)
        describe_race(&table.seats[seat], order, &own.needs, &rival.needs, features)
        describe_turn(rules, table, seat, order, &takes, features)
        describe_powers(rules, table, seat, &own.needs, stage, features)
        describe_unseen(rules, &table.seats[seat], order, unknown[order], features)
