# The expansions and Marvel, for the environments.
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy, memset

from variant cimport DECKS, FIRST_CITY, GIVES_TWO, OWNER_SHIFT, MoreSeat, MoreTable, Task

from splendor.engine.interface.enums cimport NOTHING
from splendor.engine.interface.types cimport seat_after
from splendor.engine.support.machine cimport has_bit
from splendor.engine.support.rows cimport TABLE, put, put_bits, put_counts, put_one_hot, put_row
from splendor.games.base.engine.enums cimport AVENGERS_TILE, TIERS, TIME_TOKEN
from splendor.games.base.engine.gems cimport ALL_COLOURS, COLOURS
from splendor.games.base.engine.observation cimport put_card, put_observation as put_base_game
from splendor.games.base.engine.ruleset cimport Ruleset
from splendor.games.base.engine.state cimport (
    Observation, Table, card_in, has_power, reserve_limit_of, token_limit_of,
)
from splendor.games.expansions.engine.cities cimport cities_of
from splendor.games.expansions.engine.enums cimport (
    CHOOSING_CITY, COPYING, DISCARDING, EXTRA_TURN, KEEPING, PER_NOBLE, TAKING_FREE,
)
from splendor.games.expansions.engine.orient cimport owned_by
from splendor.games.expansions.engine.powers cimport points_from_powers, task_due
from splendor.games.expansions.engine.trading_posts cimport SECOND_CARD
from splendor.games.expansions.engine.turn cimport has_openings

cdef enum:
    STEPS = CHOOSING_CITY + 1 - KEEPING  # of the modules
    TASKS_SHOWN = 4


cdef inline uint8_t* put_cities(
    uint8_t* out, const Ruleset* rules, const uint8_t* rows, const Table* table, int viewer
) noexcept nogil:
    cdef int place, order, seat
    for place in range(rules.more.options.city_count):
        out = put_row(out, rows, table.more.city[place], 2 + COLOURS)
        out = put(out, has_bit(table.more.goals, FIRST_CITY + place))
        for order in range(rules.players):
            seat = seat_after(rules.players, viewer, order)
            out = put(out, has_bit(cities_of(rules, table, seat), FIRST_CITY + place))
    return out


cdef inline uint8_t* put_posts(
    uint8_t* out, const Ruleset* rules, const uint8_t* rows, Observation seen, int viewer
) noexcept nogil:
    """Then the two cards that the viewer is choosing between, if it is."""
    cdef const Table* table = seen.table
    cdef int order, first = NOTHING, second = NOTHING
    for order in range(rules.players):
        out = put_bits(
            out, table.more.seats[seat_after(rules.players, viewer, order)].goals,
            rules.more.post_count,
        )
    if table.phase == KEEPING and table.seat == viewer:
        first, second = card_in(seen.hand, table.more.lane), seen.hand.card[SECOND_CARD]
    out = put_card(out, rules, rows, first, &table.seats[viewer])
    return put_card(out, rules, rows, second, &table.seats[viewer])


cdef inline uint8_t* put_orient(
    uint8_t* out, const Ruleset* rules, const uint8_t* rows, const Table* table, int viewer
) noexcept nogil:
    cdef const MoreSeat* seat
    cdef int index, holding
    for index in range(TIERS, DECKS):
        out = put(out, table.deck_size[index])
    cdef int last = COPYING if has_openings(rules) else TAKING_FREE  # powers have other sources
    index = table.more.acquired if DISCARDING <= table.phase <= last else <int>NOTHING
    out = put_card(out, rules, rows, index, &table.seats[viewer])
    out = put(out, task_due(table).amount if table.phase == DISCARDING else 0)
    for index in range(rules.players):
        seat = &table.more.seats[seat_after(rules.players, viewer, index)]
        out = put(put_counts(out, seat.pile, COLOURS), seat.gold_cards)
        out = put_bits(out, seat.set_aside & table.nobles, rules.options.noble_count)
    for index in range(rules.card_count):
        holding = table.more.holding[index]
        out[index] = (holding >> OWNER_SHIFT == owned_by(viewer) >> OWNER_SHIFT) * (
            1 + (holding & GIVES_TWO != 0)
        )
    return out + rules.card_count


cdef inline uint8_t* put_strongholds(
    uint8_t* out, const Ruleset* rules, const Table* table, int viewer
) noexcept nogil:
    cdef const uint32_t* stacks
    cdef int order, lane
    for order in range(rules.players):
        stacks = &table.more.seats[seat_after(rules.players, viewer, order)].stacks[0]
        for lane in range(rules.market_lanes):
            out = put(
                out, has_bit(stacks[0], lane) + has_bit(stacks[1], lane) + has_bit(stacks[2], lane)
            )
    return out


cdef inline uint8_t* put_marvel(
    uint8_t* out, const Ruleset* rules, const Table* table, int viewer
) noexcept nogil:
    cdef int order, seat
    for order in range(rules.players):
        seat = seat_after(rules.players, viewer, order)
        out = put(out, table.more.seats[seat].tags)
        out = put(out, has_power(&table.seats[seat], AVENGERS_TILE))
        out = put(out, has_power(&table.seats[seat], TIME_TOKEN))
    return out


cdef inline uint8_t* put_seat_powers(
    uint8_t* out, const Ruleset* rules, const Table* table, int seat
) noexcept nogil:
    """Its limits, discounts and debt, then how many pieces it has with each written power."""
    cdef int at, debt = table.more.powers[seat].scored - points_from_powers(table, seat)
    out = put(put(out, token_limit_of(rules, table, seat)), reserve_limit_of(rules, table, seat))
    out = put(put_counts(out, table.more.powers[seat].discounts, PER_NOBLE), debt)
    cdef uint8_t owned[256]
    memset(owned, 0, sizeof(owned))
    owned[rules.more.seat_powers[seat].number] += 1
    for at in range(rules.card_count):
        if table.more.holding[at] >> OWNER_SHIFT == owned_by(seat) >> OWNER_SHIFT:
            owned[rules.more.card_powers[at].number] += 1
    for at in range(rules.options.noble_count):
        owned[rules.more.noble_powers[table.noble_tile[at]].number] += (
            has_bit(table.seats[seat].nobles, at)
        )
    memcpy(out, &owned[1], rules.more.power_count)
    return out + rules.more.power_count


cdef inline uint8_t* put_powers(
    uint8_t* out, const Ruleset* rules, const Table* table, int viewer
) noexcept nogil:
    cdef const MoreTable* more = &table.more
    cdef Task task
    cdef int at
    out = put(put(put_bits(out, more.progress, 3), more.extra_turns), more.is_ending)
    for at in range(TASKS_SHOWN):
        task = more.tasks[more.task_count - 1 - at] if at < more.task_count else Task(0, 0, 0)
        out = put_one_hot(out, task.what - KEEPING, EXTRA_TURN + 1 - KEEPING)
        out = put(out, task.subject & ALL_COLOURS)
        out = put(out, 1 if task.what == COPYING else task.amount)
    for at in range(rules.players):
        out = put_seat_powers(out, rules, table, seat_after(rules.players, viewer, at))
    return out


cdef inline uint8_t* put_observation(
    uint8_t* out, const Ruleset* rules, const uint8_t* rows, Observation seen, int viewer
) noexcept nogil:
    """`rows` has the tables of the cards, the nobles and the cities."""
    out = put_base_game(out, rules, rows, seen, viewer)
    if rules.has_powers:
        out = put_powers(out, rules, seen.table, viewer)
    if rules.more.editions.marvel:
        return put_marvel(out, rules, seen.table, viewer)
    out = put_one_hot(out, seen.table.phase - KEEPING, STEPS)
    out = put_cities(out, rules, rows + 2 * TABLE, seen.table, viewer)
    if rules.more.editions.trading_posts:
        out = put_posts(out, rules, rows, seen, viewer)
    if rules.more.editions.orient:
        out = put_orient(out, rules, rows, seen.table, viewer)
    if rules.more.editions.strongholds:
        out = put_strongholds(out, rules, seen.table, viewer)
    return out
