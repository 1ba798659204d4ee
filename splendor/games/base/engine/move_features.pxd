# A move as the policy reads it: the card that it aims at, each colour's part in it, and how it
# changes the mover's distance from every card in reach.
from libc.stdint cimport uint8_t, uint64_t

from variant cimport EXPANSIONS

from splendor.engine.interface.enums cimport NOTHING
from splendor.engine.interface.types cimport EFFECTS, Move, MoveFeatures
from splendor.engine.support.simd cimport (
    Lanes, add, every, exceeds, from_word, is_zero, larger, load, merge, repeat, smaller, store,
    sub, to_word, unless, where,
)
from splendor.games.base.engine.enums cimport BUY, GOLD_COUNTS_DOUBLE, RESERVE, RETURN, TAKE, TIERS
from splendor.games.base.engine.features cimport discounts_seen, turns_to_afford
from splendor.games.base.engine.gems cimport COLOURS, GOLD, Gems, count_of, one, total
from splendor.games.base.engine.moves cimport gold_for_reserving, index_of, kind_of
from splendor.games.base.engine.payment cimport covered_by
from splendor.games.base.engine.ruleset cimport BLOCK, FIRST_PAIR, MAX_BLOCKS, Ruleset
from splendor.games.base.engine.state cimport (
    Seat, State, card_at, has_power, token_limit_of, tokens_held,
)
from splendor.games.base.engine.turn cimport default_payment, leaves_gap

cdef enum:  # the first of each run of kinds
    A_TAKE = 0  # one, two or three colours or a pair; the tokens to return
    A_RESERVE = A_TAKE + 4 * 4  # whether any is to be returned
    A_BLIND_RESERVE = A_RESERVE + 2  # the tier
    A_PURCHASE = A_BLIND_RESERVE + TIERS  # whether it is held; the gold spent
    A_RETURN = A_PURCHASE + 2 * 3  # whether it is gold
    ANOTHER_MOVE = A_RETURN + 2

cdef enum:  # a colour's roles; 1 and 2 are for taking so many
    PAID = 2  # plus how many, to three
    RETURNED = 6
    BONUS_GAINED = 7

cdef enum:  # the channels of a move's target
    BOUGHT = EFFECTS  # plus whether it is held
    RESERVED = BOUGHT + 2  # plus whether gold comes with it

cdef struct Distances:  # from each card of a block
    Lanes short
    Lanes turns

cdef struct EffectBase:
    Lanes cost[MAX_BLOCKS][COLOURS]
    Distances before[MAX_BLOCKS]
    Lanes discounts[MAX_BLOCKS]  # only with EXPANSIONS
    bint doubles_gold


cdef inline MoveFeatures describe_purchase(
    const Ruleset* rules, int lane, Gems payment, Gems bonus, Gems means
) noexcept nogil:
    """`bonus` is one, of the card's colour, or none."""
    cdef bint is_held = not leaves_gap(rules, lane)
    cdef Lanes paid = smaller(from_word(payment), every(3))
    cdef Gems roles = to_word(unless(add(paid, every(PAID)), is_zero(paid)))
    return MoveFeatures(
        means - payment + bonus, roles | BONUS_GAINED * bonus,
        A_PURCHASE + is_held * 3 + min(count_of(payment, GOLD), 2), lane, BOUGHT + is_held,
    )


cdef inline MoveFeatures describe_move(
    const Ruleset* rules, const State* state, Move move
) noexcept nogil:
    """The key is the mover's means afterwards: its tokens and bonuses together."""
    cdef int mover = state.table.seat
    cdef const Seat* seat = &state.table.seats[mover]
    cdef Gems means = to_word(add(from_word(seat.tokens), from_word(seat.bonuses)))
    cdef int room = max(0, token_limit_of(rules, &state.table, mover) - tokens_held(seat))
    cdef int index = index_of(move)
    cdef int kind, gold
    cdef Gems gems
    if kind_of(move) == TAKE:
        gems = rules.take_gems[index]
        kind = (3 if index >= FIRST_PAIR else total(gems) - 1) * 4 + max(0, total(gems) - room)
        return MoveFeatures(means + gems, gems, A_TAKE + kind, NOTHING, 0)
    if kind_of(move) == RESERVE:
        gold = gold_for_reserving(rules, &state.table)
        means += gold * one(GOLD)
        if leaves_gap(rules, index):
            return MoveFeatures(means, 0, A_RESERVE + (gold > room), index, RESERVED + (gold > 0))
        return MoveFeatures(means, 0, A_BLIND_RESERVE + index - rules.market_lanes, NOTHING, 0)
    if kind_of(move) == BUY:
        gems = one(rules.cards[card_at(&state.table, &state.hands[mover], index)].colour)
        return describe_purchase(
            rules, index, default_payment(rules, state, mover, index), gems, means
        )
    if kind_of(move) == RETURN:
        gems = one(index)
        return MoveFeatures(means - gems, RETURNED * gems, A_RETURN + (index == GOLD), NOTHING, 0)
    return MoveFeatures(means, 0, ANOTHER_MOVE, NOTHING, 0)


cdef inline Distances distances(const EffectBase* base, int block, Lanes means) noexcept nogil:
    cdef Lanes short = every(0), bottleneck = every(0)
    cdef Lanes lacking[COLOURS]
    cdef Distances away
    cdef int colour
    for colour in range(COLOURS):
        lacking[colour] = sub(base.cost[block][colour], repeat(means, colour))
        short, bottleneck = add(short, lacking[colour]), larger(bottleneck, lacking[colour])
    cdef Lanes gold = covered_by(repeat(means, GOLD), lacking, EXPANSIONS and base.doubles_gold)
    if EXPANSIONS:
        gold = add(gold, base.discounts[block])
    short = sub(short, gold)
    away.short, away.turns = short, turns_to_afford(short, sub(bottleneck, gold), every(0))
    return away


cdef inline int item_blocks(const Ruleset* rules) noexcept nogil:
    return rules.blocks


cdef inline void prepare_effects(
    const Ruleset* rules, const State* state, EffectBase* base
) noexcept nogil:
    cdef const Seat* seat = &state.table.seats[state.table.seat]
    cdef Lanes means = add(from_word(seat.tokens), from_word(seat.bonuses))
    cdef int block, colour, mover = state.table.seat
    base.doubles_gold = has_power(seat, GOLD_COUNTS_DOUBLE)
    for block in range(rules.blocks):
        for colour in range(COLOURS):
            base.cost[block][colour] = merge(
                load(state.table.market.blocks[block].cost[colour]),
                load(state.hands[state.table.seat].blocks[block].cost[colour]),
            )
        if EXPANSIONS:
            base.discounts[block] = discounts_seen(rules, state, mover, mover, block)
        base.before[block] = distances(base, block, means)


cdef inline void write_effects(
    const EffectBase* base, uint64_t key, int block, uint8_t* effects
) noexcept nogil:
    """Tokens nearer, tokens further, whether it becomes affordable, and turns nearer."""
    cdef Distances before = base.before[block]
    cdef Distances after = distances(base, block, from_word(key))
    store(effects, smaller(sub(before.short, after.short), every(3)))
    store(effects + BLOCK, smaller(sub(after.short, before.short), every(4)))
    store(effects + 2 * BLOCK, where(exceeds(before.short, 0), is_zero(after.short)))
    store(effects + 3 * BLOCK, sub(before.turns, after.turns))
