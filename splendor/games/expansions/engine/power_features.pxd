# Powers as the network reads them: on cards and nobles, owned, and still to act.
from libc.stdint cimport uint32_t, uint8_t

from variant cimport IS_SPECIAL, MARKS, SEAT_SHIFT, Effect, Effects, MoreTable, SeatPowers

from splendor.engine.support.machine cimport bit, lowest_bit, without_lowest
from splendor.engine.support.simd cimport Lanes, at_most, clipped, every, to_bits
from splendor.games.base.engine.features cimport Features, SeatSummary, add_global
from splendor.games.base.engine.ruleset cimport BLOCK, Ruleset
from splendor.games.base.engine.state cimport State, Table, card_at, marks_in
from splendor.games.expansions.engine.enums cimport (
    BEFORE_ACTION, CHOOSING_CITY, EXTRA_TURN, FIRST_TIER, PER_NOBLE, PER_POST, STAGES_LEFT,
    STEALING, TAKING_GEM, TAKING_TOKENS,
)
from splendor.games.expansions.engine.feature_rows cimport (
    DEBT, DISCOUNTS, INCOME, MOST_GAIN, MOST_TRIGGERS, NOBLE_POWER, OPENING, POWER_KIND, POWER_STEP,
    POWER_WORTH, RATES, TRIGGER, stage_of,
)
from splendor.games.expansions.engine.powers cimport (
    effect_of, has_scoring_power, points_from_powers, points_gained,
)


cdef inline uint32_t special_lanes(const State* state, int seat, int blocks) noexcept nogil:
    """Empty lanes may be among these."""
    cdef uint32_t lanes = 0
    cdef Lanes marks
    cdef int block
    for block in range(blocks):
        marks = marks_in(
            &state.table.market.blocks[block], &state.hands[seat].blocks[block], MARKS - 1
        )
        lanes |= to_bits(at_most(every(IS_SPECIAL), marks)) << BLOCK * block
    return lanes


# noinline
cdef inline void count_gains(
    const Ruleset* rules, const State* state, int seat, SeatSummary* summary
) noexcept nogil:
    """Points that come by a power count as if they were printed."""
    cdef const Table* table = &state.table
    cdef uint32_t lanes = table.shown | table.seats[seat].held
    cdef uint8_t* gains = <uint8_t*>summary.gains
    cdef int lane, card
    if not has_scoring_power(table, seat):
        lanes &= special_lanes(state, seat, rules.blocks)
    while lanes:
        lane, lanes = lowest_bit(lanes), without_lowest(lanes)
        card = card_at(table, &state.hands[seat], lane)
        gains[lane] = clipped(points_gained(rules, table, seat, card), 0, MOST_GAIN)


cdef inline void describe_tasks(const Table* table, int stage, Features* features) noexcept nogil:
    """Of the seat to move."""
    cdef const MoreTable* more = &table.more
    cdef uint32_t rows = 0
    cdef int at, what, extra_turns = more.extra_turns
    for at in range(more.task_count):
        what = more.tasks[at].what
        extra_turns += what == EXTRA_TURN
        if what == TAKING_GEM or STEALING <= what <= TAKING_TOKENS:
            rows |= bit(2 * max(0, what - CHOOSING_CITY) + (more.tasks[at].amount > 1))
    while rows:
        add_global(features, POWER_STEP + lowest_bit(rows) * STAGES_LEFT + stage)
        rows = without_lowest(rows)
    if more.progress & BEFORE_ACTION:
        add_global(features, OPENING + stage)
    if extra_turns:
        add_global(features, OPENING + min(extra_turns, 2) * STAGES_LEFT + stage)


cdef inline void describe_lasting(
    const Ruleset* rules, const Table* table, int seat, int stage, Features* features
) noexcept nogil:
    cdef const SeatPowers* own = &table.more.powers[seat]
    cdef const Effect* effect
    cdef int at, amount, count = 0, income = 0
    for at in range(table.more.trigger_count):
        effect = effect_of(rules, table.more.triggers[at])
        if table.more.triggers[at] >> SEAT_SHIFT == seat and effect.kind:
            count, income = count + 1, income + effect.income
            if count <= MOST_TRIGGERS:
                add_global(features, TRIGGER + effect.kind * STAGES_LEFT + stage)
    if count:
        add_global(features, INCOME + min(income // 2, 15) * STAGES_LEFT + stage)
    for at in range(<int>PER_NOBLE if own.discounts else 0):
        if own.discount_sums[at]:
            amount = max(0, at + 1 - FIRST_TIER) * 3 + min(<int>own.discount_sums[at], 3) - 1
            add_global(features, DISCOUNTS + amount * STAGES_LEFT + stage)
    if not has_scoring_power(table, seat):
        return
    for at in range(<int>PER_POST):
        if own.rates[at]:
            amount = max(0, at + 1 - FIRST_TIER) * 3 + clipped(own.rates[at], 0, 2)
            add_global(features, RATES + amount * STAGES_LEFT + stage)
    amount = own.scored - points_from_powers(table, seat) if table.seats[seat].points == 0 else 0
    if amount:
        add_global(features, DEBT + min(amount, 4) - 1)


# noinline
cdef inline void describe_powers(
    const Ruleset* rules, const State* state, int seat, const SeatSummary* summary,
    Features* features,
) noexcept nogil:
    cdef const Table* table = &state.table
    cdef const uint8_t* turns = <const uint8_t*>summary.turns
    cdef uint32_t lanes = features.items & special_lanes(state, seat, rules.blocks)
    cdef int at, row, stage = stage_of(&table.seats[seat])
    cdef const Effects* power
    while lanes:
        at, lanes = lowest_bit(lanes), without_lowest(lanes)
        power = &rules.more.card_powers[card_at(table, &state.hands[seat], at)]
        if power.number:
            row = power.worth[stage] * 5 + turns[at]
            features.item[POWER_WORTH][at] = 1 + row * 2 + (stage < 2)
            features.item[POWER_KIND][at] = power.kind * STAGES_LEFT + stage
    lanes = features.nobles if rules.more.has_noble_powers else 0
    while lanes:
        at, lanes = lowest_bit(lanes), without_lowest(lanes)
        power = &rules.more.noble_powers[table.noble_tile[at]]
        if power.number:
            add_global(
                features,
                NOBLE_POWER + power.worth[stage] * 6 + min(table.noble_distance[seat][at], 5),
            )
    describe_lasting(rules, table, seat, stage, features)
    if seat == table.seat:
        describe_tasks(table, stage, features)
