# Powers. What lasts while it is owned is kept as sums. What acts once, or when a trigger fires,
# goes on a stack of tasks, so that a free card's effects come before the rest.
from libc.stdint cimport uint32_t

from variant cimport (
    HAS_FREE, HAS_SCORE, POST_LANES, SEAT_SHIFT, Effect, Effects, MoreSeat, MoreTable, SeatPowers,
    Task,
)

from splendor.engine.interface.enums cimport MAX_RESERVES
from splendor.engine.interface.types cimport seat_after
from splendor.engine.support.machine cimport bit, count_bits, has_bit
from splendor.engine.support.simd cimport clipped
from splendor.games.base.engine.gems cimport ALL_COLOURS, COLOURS, Gems, count_of, kinds_with, one
from splendor.games.base.engine.ruleset cimport Ruleset, tier_of
from splendor.games.base.engine.state cimport Table
from splendor.games.base.engine.turn cimport receive
from splendor.games.expansions.engine.enums cimport (
    BEFORE_ACTION, COPYING, DISCOUNT, EXTRA_TURN, FIRST_TIER, ONCE, PER_NOBLE, PER_POST, PER_SET,
    SCORE, STIRRED, SUBJECTS, TAKING_FREE, TAKING_GEM, TOKEN_LIMIT, WHILE_OWNED,
)

cdef enum:
    HIGHEST_TOKEN_LIMIT = 240  # as of the rule
    HIGHEST_PRICE = 250

# While owned.

cdef inline void set_limits(const Ruleset* rules, Table* table, int seat) noexcept nogil:
    cdef const SeatPowers* own = &table.more.powers[seat]
    cdef MoreSeat* more = &table.more.seats[seat]
    cdef int tokens = rules.options.token_limit + own.limit_changes[0]
    more.token_limit = 1 + clipped(tokens, 1, HIGHEST_TOKEN_LIMIT)
    more.reserve_limit = clipped(rules.more.reserve_limit + own.limit_changes[1], 0, MAX_RESERVES)


cdef inline void add_lasting(
    const Ruleset* rules, Table* table, int seat, const Effect* effect, int amount
) noexcept nogil:
    cdef SeatPowers* own = &table.more.powers[seat]
    cdef Gems unit
    if effect.what == SCORE:
        own.rates[effect.subject] += amount
        table.more.seats[seat].whens |= HAS_SCORE
    elif effect.what == DISCOUNT:
        unit = one(effect.subject)
        own.discount_sums[effect.subject] += amount
        own.discounts &= ~(255 * unit)
        own.discounts |= min(<int>own.discount_sums[effect.subject], <int>HIGHEST_PRICE) * unit
    else:
        own.limit_changes[effect.what - TOKEN_LIMIT] += amount
        set_limits(rules, table, seat)


# noinline
cdef inline void own_power(
    const Ruleset* rules, Table* table, int seat, const Effects* power
) noexcept nogil:
    """All but what it does once."""
    cdef const Effect* effect
    cdef int index
    for index in range(power.first, power.first + power.count):
        effect = &rules.more.effects[index]
        if effect.when == WHILE_OWNED:
            add_lasting(rules, table, seat, effect, effect.amount)
        elif effect.when != ONCE:
            table.more.triggers[table.more.trigger_count] = seat << SEAT_SHIFT | index
            table.more.trigger_count += 1
            table.more.seats[seat].whens |= (
                bit(effect.when) | HAS_FREE * (effect.what == TAKING_FREE))


# noinline
cdef inline void lose_power(
    const Ruleset* rules, Table* table, int seat, const Effects* power
) noexcept nogil:
    cdef MoreTable* more = &table.more
    cdef const Effect* effect
    cdef int index, kept = 0, first = seat << SEAT_SHIFT | power.first
    for index in range(power.first, power.first + power.count):
        effect = &rules.more.effects[index]
        if effect.when == WHILE_OWNED:
            add_lasting(rules, table, seat, effect, -effect.amount)
    for index in range(more.trigger_count):
        more.triggers[kept] = more.triggers[index]
        kept += not first <= more.triggers[index] < first + power.count
    more.trigger_count = kept


cdef inline int discount_on(
    const Ruleset* rules, const Table* table, int seat, int card
) noexcept nogil:
    if not rules.has_powers:
        return 0
    cdef Gems discounts = table.more.powers[seat].discounts
    return count_of(discounts & one(COLOURS) - 1, rules.cards[card].colour) + count_of(
        discounts, FIRST_TIER + tier_of(rules.card_tier[card])
    )


cdef inline int sets_in(Gems bonuses) noexcept nogil:
    cdef int colour, least = 255
    for colour in range(COLOURS):
        least = min(least, count_of(bonuses, colour))
    return least


cdef inline int number_of(const Table* table, int seat, int subject) noexcept nogil:
    """Of the things that a power gives points for."""
    if subject < COLOURS:
        return count_of(table.more.seats[seat].pile, subject)
    if subject < PER_NOBLE:
        return table.more.powers[seat].tiers[subject - FIRST_TIER]
    if subject == PER_NOBLE:
        return count_bits(table.seats[seat].nobles)
    if subject == PER_SET:
        return sets_in(table.seats[seat].bonuses)
    return count_bits(table.more.seats[seat].goals & POST_LANES) if subject == PER_POST else 1


cdef inline bint has_scoring_power(const Table* table, int seat) noexcept nogil:
    return table.more.seats[seat].whens & HAS_SCORE != 0


cdef inline int points_from_powers(const Table* table, int seat) noexcept nogil:
    cdef int subject, points = 0
    for subject in range(<int>SUBJECTS):
        points += table.more.powers[seat].rates[subject] * number_of(table, seat, subject)
    return points


# noinline
cdef inline void rescore(Table* table, int seat) noexcept nogil:
    """A total below zero counts as zero."""
    cdef int printed = table.seats[seat].points - table.more.powers[seat].scored
    table.seats[seat].points = max(0, printed + points_from_powers(table, seat))
    table.more.powers[seat].scored = table.seats[seat].points - printed


cdef inline int points_gained(
    const Ruleset* rules, const Table* table, int seat, int card
) noexcept nogil:
    """For the bots: what a card would add, with its own power and the seat's."""
    cdef const Effects* power = &rules.more.card_powers[card]
    cdef int points = rules.cards[card].points, colour = rules.cards[card].colour
    if not power.scores | has_scoring_power(table, seat):
        return points
    cdef const SeatPowers* own = &table.more.powers[seat]
    cdef int tier = FIRST_TIER + tier_of(rules.card_tier[card])
    cdef Gems bonuses = table.seats[seat].bonuses
    cdef const Effect* effect
    cdef int index, sets = 0
    if colour >= COLOURS:  # it is yet to be chosen, so take the one that pays best
        colour = 0
        for index in range(COLOURS):
            colour = index if own.rates[index] > own.rates[colour] else colour
    if own.rates[<int>PER_SET] or power.scores:
        sets = sets_in(bonuses + (one(colour) << power.doubles)) - sets_in(bonuses)
    points += own.rates[colour] + own.rates[tier] + own.rates[<int>PER_SET] * sets
    for index in range(power.first, power.first + power.count * power.scores):
        effect = &rules.more.effects[index]
        if effect.what == SCORE:
            points += effect.amount * (
                number_of(table, seat, effect.subject) + (effect.subject == colour)
                + (effect.subject == tier) + (effect.subject == PER_SET) * sets
            )
    return points


# Once, and again and again.

cdef inline void push_task(MoreTable* more, int what, int subject, int amount) noexcept nogil:
    more.tasks[more.task_count] = Task(what, subject, amount)
    more.task_count += 1


cdef inline const Task* task_due(const Table* table) noexcept nogil:
    return &table.more.tasks[table.more.task_count - 1]


cdef inline void count_off(MoreTable* more, int done) noexcept nogil:
    """So much of the task that is due."""
    cdef Task* task = &more.tasks[more.task_count - 1]
    more.task_count -= done >= task.amount
    task.amount -= done


cdef inline void queue_once(
    const Ruleset* rules, Table* table, const Effects* power, int card
) noexcept nogil:
    """The last first, so that they act in the order written."""
    cdef const Effect* effect
    cdef int index
    for index in range(power.first + power.count - 1, power.first - 1, -1):
        effect = &rules.more.effects[index]
        if effect.when == ONCE:
            push_task(
                &table.more, effect.what, effect.subject,
                card if effect.what == COPYING else effect.amount,
            )


# noinline
cdef inline void gain_power(
    const Ruleset* rules, Table* table, int seat, const Effects* power, int card
) noexcept nogil:
    own_power(rules, table, seat, power)
    queue_once(rules, table, power, card)


cdef inline const Effect* effect_of(const Ruleset* rules, int trigger) noexcept nogil:
    return &rules.more.effects[trigger & bit(SEAT_SHIFT) - 1]


# noinline
cdef inline void queue_triggers(
    const Ruleset* rules, MoreTable* more, int seat, uint32_t whens, uint32_t colours
) noexcept nogil:
    cdef const Effect* effect
    cdef int at
    for at in range(more.trigger_count - 1, -1, -1):
        effect = effect_of(rules, more.triggers[at])
        if more.triggers[at] >> SEAT_SHIFT == seat and has_bit(whens, effect.when):
            push_task(
                more, effect.what, colours if effect.what == TAKING_GEM else effect.subject,
                effect.amount,
            )


cdef inline void fire(const Ruleset* rules, Table* table, int seat, uint32_t whens) noexcept nogil:
    """The seat's triggers of those kinds, in the order gained."""
    if table.more.seats[seat].whens & whens:
        queue_triggers(rules, &table.more, seat, whens, ALL_COLOURS)


cdef inline bint is_last(const Ruleset* rules, const Table* table, int seat) noexcept nogil:
    """With strictly the fewest points."""
    cdef int rival, ahead = 0
    for rival in range(rules.players):
        ahead += table.seats[rival].points > table.seats[seat].points
    return ahead == rules.players - 1


cdef inline void note_effect(MoreTable* more, Gems gained) noexcept nogil:
    if more.progress & BEFORE_ACTION:
        more.progress |= STIRRED
        more.opening_gems += gained


cdef inline void draw_tokens(Table* table, int seat, Gems gems) noexcept nogil:
    receive(table, &table.seats[seat], gems)
    note_effect(&table.more, gems)


cdef inline void act_unasked(Table* table, int seat, const Task* task) noexcept nogil:
    """A Deed, which leaves nothing to choose. Tokens come as far as the bank has them."""
    if task.what == EXTRA_TURN:
        table.more.extra_turns += task.amount
    elif count_of(table.bank, task.subject):
        draw_tokens(
            table, seat,
            min(<int>task.amount, count_of(table.bank, task.subject)) * one(task.subject),
        )


cdef inline int victim_of(const Ruleset* rules, int thief, int theft) noexcept nogil:
    return seat_after(rules.players, thief, 1 + theft // COLOURS)


cdef inline uint32_t open_thefts(const Ruleset* rules, const Table* table, int seat) noexcept nogil:
    """Any rival's gem, but never gold."""
    cdef uint32_t thefts = 0
    cdef Gems tokens
    cdef int between
    for between in range(rules.players - 1):
        tokens = table.seats[victim_of(rules, seat, COLOURS * between)].tokens
        thefts |= (kinds_with(tokens, 1) & ALL_COLOURS) << COLOURS * between
    return thefts


cdef inline void steal(const Ruleset* rules, Table* table, int seat, int theft) noexcept nogil:
    table.seats[victim_of(rules, seat, theft)].tokens -= one(theft % COLOURS)
    table.seats[seat].tokens += one(theft % COLOURS)
    table.more.powers[seat].steals += 1
    note_effect(&table.more, one(theft % COLOURS))
