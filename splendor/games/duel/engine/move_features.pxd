# A move as the policy reads it: the card that it aims at, each kind of token's part in it, and how
# it changes the mover's distance from every card in reach.
from libc.stdint cimport uint8_t, uint64_t

from splendor.engine.interface.enums cimport NOTHING
from splendor.engine.interface.types cimport EFFECTS, Move, MoveFeatures
from splendor.engine.support.machine cimport has_bit
from splendor.engine.support.simd cimport (
    Lanes, add, at_most, every, exceeds, from_word, is_zero, repeat, smaller, store, sub, to_word,
    unless, where,
)
from splendor.games.duel.engine.board cimport gives_privilege, tokens_in
from splendor.games.duel.engine.enums cimport (
    ACTING, BUY, BUY_EXTRA_TURN, BUY_ROYAL, CHOOSE_COLOUR, COUNTERFEITER, DECLINE, REPLENISH,
    RESERVE, RESERVE_DECK, RETURN, SPEND_PRIVILEGE, STEAL_TOKEN, TAKE, TIERS, USE,
)
from splendor.games.duel.engine.moves cimport index_of, kind_of, token_room
from splendor.games.duel.engine.payment cimport default_payment, gold_needed, load_costs, means_of
from splendor.games.duel.engine.ruleset cimport (
    BLOCK, COLOURS, GOLD, KINDS, MAX_BLOCKS, Card, Ruleset, Tokens, count_of, one, total,
)
from splendor.games.duel.engine.state cimport State, Table, card_at

cdef enum:  # the first of each run of kinds
    A_TAKE = 0  # the tokens taken; those to return
    A_COSTLY_TAKE = A_TAKE + 3 * 4  # it gives a privilege: whether any is to be returned
    A_PRIVILEGE = A_COSTLY_TAKE + 2
    A_REPLENISHMENT = A_PRIVILEGE + 1
    A_RESERVE = A_REPLENISHMENT + 1  # whether any is to be returned
    A_BLIND_RESERVE = A_RESERVE + 2  # the tier
    A_PURCHASE = A_BLIND_RESERVE + TIERS  # whether it is held; whether gold is spent
    A_RETURN = A_PURCHASE + 2 * 2  # whether it is gold
    A_POWER = A_RETURN + 2  # a royal, an extra turn, or another
    A_REFUSAL = A_POWER + 3
    ANOTHER_MOVE = A_REFUSAL + 1

cdef enum:  # a kind's roles; 1 and 2 are for taking so many
    PAID = 2  # plus how many, to three
    RETURNED = 6
    BONUS_GAINED = 7

cdef enum:  # the channels of a move's target
    BOUGHT = EFFECTS  # plus whether it is held
    RESERVED = BOUGHT + 2
    GIVEN = RESERVED + 1

cdef struct EffectBase:
    Lanes cost[MAX_BLOCKS][KINDS]
    Lanes short[MAX_BLOCKS]


cdef inline Tokens plus(Tokens means, Tokens more) noexcept nogil:
    return to_word(add(from_word(means), from_word(more)))


cdef inline MoveFeatures gaining(Tokens means, Tokens tokens, int kind) noexcept nogil:
    cdef Tokens roles = to_word(smaller(from_word(tokens), every(2)))
    return MoveFeatures(plus(means, tokens), roles, kind, NOTHING, 0)


cdef inline MoveFeatures describe_take(
    const Ruleset* rules, const Table* table, int index, Tokens means, int room
) noexcept nogil:
    cdef Tokens tokens = tokens_in(table, &rules.lines[index])
    cdef int over = min(max(total(tokens) - room, 0), 3)
    cdef int kind = A_TAKE + (total(tokens) - 1) * 4 + over
    return gaining(means, tokens, A_COSTLY_TAKE + (over > 0) if gives_privilege(tokens) else kind)


cdef inline MoveFeatures describe_purchase(
    const Ruleset* rules, const State* state, int lane, Tokens means
) noexcept nogil:
    cdef const Table* table = &state.table
    cdef const Card* card = &rules.cards[card_at(table, &state.hands[table.seat], lane)]
    cdef bint is_held = has_bit(table.seats[table.seat].held, lane)
    cdef Tokens payment = default_payment(&table.seats[table.seat], card.cost)
    cdef Tokens bonus = one(card.colour) if card.colour < COLOURS else 0
    cdef Lanes paid = smaller(from_word(payment), every(3))
    return MoveFeatures(
        plus(means - payment, card.bonuses * bonus),
        to_word(unless(add(paid, every(PAID)), is_zero(paid))) | BONUS_GAINED * bonus,
        A_PURCHASE + is_held * 2 + (count_of(payment, GOLD) > 0), lane, BOUGHT + is_held,
    )


cdef inline MoveFeatures describe_move(
    const Ruleset* rules, const State* state, Move move
) noexcept nogil:
    """The key is the mover's means afterwards: its tokens and bonuses together."""
    cdef const Table* table = &state.table
    cdef Tokens means = to_word(means_of(&table.seats[table.seat]))
    cdef int room = token_room(rules, &table.seats[table.seat])
    cdef int kind = kind_of(move), index = index_of(move)
    if kind == TAKE:
        return describe_take(rules, table, index, means, room)
    if kind == RESERVE or kind == RESERVE_DECK:
        means += (table.phase == ACTING) * one(GOLD)
        if kind == RESERVE:
            return MoveFeatures(means, 0, A_RESERVE + (room < 1), index, RESERVED)
        return MoveFeatures(means, 0, A_BLIND_RESERVE + index, NOTHING, 0)
    if kind == SPEND_PRIVILEGE:
        return gaining(means, one(table.token_at[index]), A_PRIVILEGE)
    if kind == BUY:
        return describe_purchase(rules, state, index, means)
    if kind == RETURN:
        kind = A_RETURN + (index == GOLD)
        return MoveFeatures(means - one(index), RETURNED * one(index), kind, NOTHING, 0)
    if kind == STEAL_TOKEN:
        return gaining(means, one(index), ANOTHER_MOVE)
    if kind == CHOOSE_COLOUR:
        means = plus(means, one(index))
        return MoveFeatures(means, BONUS_GAINED * one(index), ANOTHER_MOVE, NOTHING, 0)
    if kind == COUNTERFEITER:
        return MoveFeatures(means, 0, ANOTHER_MOVE, index, GIVEN)
    if kind == USE:
        kind = A_POWER + (0 if index == BUY_ROYAL else 1 if index == BUY_EXTRA_TURN else 2)
    elif kind == REPLENISH:
        kind = A_REPLENISHMENT
    else:
        kind = A_REFUSAL if kind == DECLINE else ANOTHER_MOVE
    return MoveFeatures(means, 0, kind, NOTHING, 0)


cdef inline Lanes short_with(const Lanes* cost, Lanes means) noexcept nogil:
    """Leaving out any cuts."""
    cdef Lanes lacking[GOLD]
    return sub(gold_needed(cost, means, 0, lacking), repeat(means, GOLD))


cdef inline int item_blocks(const Ruleset* rules) noexcept nogil:
    return rules.blocks


cdef inline void prepare_effects(
    const Ruleset* rules, const State* state, EffectBase* base
) noexcept nogil:
    cdef const Table* table = &state.table
    cdef int block
    for block in range(rules.blocks):
        load_costs(
            &table.market.blocks[block], &state.hands[table.seat].lanes.blocks[block],
            base.cost[block],
        )
        base.short[block] = short_with(base.cost[block], means_of(&table.seats[table.seat]))


cdef inline void write_effects(
    const EffectBase* base, uint64_t key, int block, uint8_t* effects
) noexcept nogil:
    """Tokens nearer, tokens further, whether it becomes affordable, and whether nearly so."""
    cdef Lanes before = base.short[block], after = short_with(base.cost[block], from_word(key))
    cdef Lanes nearer = smaller(sub(before, after), every(3))
    store(effects, nearer)
    store(effects + BLOCK, smaller(sub(after, before), every(4)))
    store(effects + 2 * BLOCK, where(exceeds(before, 0), is_zero(after)))
    store(effects + 3 * BLOCK, where(exceeds(nearer, 0), at_most(after, every(1))))
