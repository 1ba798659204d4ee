# A move as the policy reads it. The moves of different steps never compete, so a step borrows the
# kinds and the channels of the actions that are most like its own.
from variant cimport Effect, Effects

from splendor.engine.interface.enums cimport NOTHING
from splendor.engine.interface.types cimport Move, MoveFeatures
from splendor.engine.support.machine cimport has_bit
from splendor.engine.support.simd cimport add, from_word, to_word
from splendor.games.base.engine.enums cimport BUY, RESERVE, TIERS
from splendor.games.base.engine.features cimport sees_powers
from splendor.games.base.engine.gems cimport COLOURS, GOLD, Gems, beyond, count_of, one
from splendor.games.base.engine.move_features cimport (
    ANOTHER_MOVE, A_PURCHASE, A_RESERVE, A_TAKE, BONUS_GAINED, BOUGHT, RESERVED, RETURNED,
    describe_move as base_describe_move, describe_purchase,
)
from splendor.games.base.engine.moves cimport index_of, kind_of
from splendor.games.base.engine.ruleset cimport Ruleset
from splendor.games.base.engine.state cimport Seat, State, Table, card_at
from splendor.games.expansions.engine.enums cimport (
    CLEAR, COPY, DOUBLED, FREE, GEM, GOLD_CARD, KEEP, LIFT, ONCE, PLACE, REMOVE, RESERVING,
    SACRIFICE_CARD, STEAL, TAKING_TOKENS,
)
from splendor.games.expansions.engine.orient cimport SACRIFICED, SACRIFICE_TRAITS
from splendor.games.expansions.engine.payment cimport bill_for, gold_cards_for
from splendor.games.expansions.engine.powers cimport victim_of
from splendor.games.expansions.engine.turn cimport default_payment

cdef enum:
    AN_ORIENT_DECK = ANOTHER_MOVE + 1
    A_LIFT = AN_ORIENT_DECK
    A_REMOVAL = ANOTHER_MOVE + 2


cdef inline MoveFeatures describe_gain(
    const Ruleset* rules, const State* state, int lane, bint is_bought, Gems means
) noexcept nogil:
    cdef int mover = state.table.seat
    cdef int card = card_at(&state.table, &state.hands[mover], lane)
    cdef int colour = rules.cards[card].colour, trait = rules.card_trait[card]
    cdef Gems bonus = one(colour) if colour < COLOURS else 0
    cdef Gems payment = default_payment(rules, state, mover, lane) if is_bought else 0
    cdef MoveFeatures move = describe_purchase(rules, lane, payment, bonus, means)
    cdef const Effects* power = &rules.more.card_powers[card]
    cdef bint is_seen = rules.card_tier[card] >= TIERS or sees_powers(rules, mover)
    cdef const Effect* effect
    cdef Gems lost = 0
    cdef int spent, index
    if is_bought and count_of(state.table.seats[mover].bonuses, GOLD):
        spent = 2 * gold_cards_for(bill_for(rules, &state.table, mover, card), payment)
        lost = spent * one(GOLD)
        move.kind += min(count_of(payment, GOLD) + spent, 2) - min(count_of(payment, GOLD), 2)
    move.effect_key += bonus * (power.doubles & is_seen)
    for index in range(power.first, power.first + power.count * is_seen):
        effect = &rules.more.effects[index]
        if effect.when == ONCE and effect.what == TAKING_TOKENS:
            spent = min(<int>effect.amount, count_of(state.table.bank + payment, effect.subject))
            move.effect_key += spent * one(effect.subject)
    if trait == GOLD_CARD:
        move.effect_key += 2 * one(GOLD)
    elif is_bought and has_bit(SACRIFICE_TRAITS, trait):
        lost += SACRIFICED * one(trait - SACRIFICE_CARD)
        move.roles |= RETURNED * one(trait - SACRIFICE_CARD)
    move.effect_key = beyond(move.effect_key, lost)
    return move


cdef inline int theft_kind(const Ruleset* rules, const Table* table, int theft) noexcept nogil:
    """By whether the rival is near the lead, and how much of the colour it holds."""
    cdef const Seat* victim = &table.seats[victim_of(rules, table.seat, theft)]
    cdef bint leads = victim.need <= rules.options.target_points - table.top_points + 1
    return A_TAKE + 4 * leads + min(count_of(victim.tokens, theft % COLOURS), 4) - 1


cdef inline MoveFeatures describe_move(
    const Ruleset* rules, const State* state, Move move
) noexcept nogil:
    """The key is the mover's means afterwards: its tokens and bonuses together."""
    cdef const Seat* seat = &state.table.seats[state.table.seat]
    cdef Gems means = to_word(add(from_word(seat.tokens), from_word(seat.bonuses)))
    cdef int kind = kind_of(move), index = index_of(move)
    cdef MoveFeatures described
    cdef Gems gems
    if kind == BUY or kind == FREE:
        return describe_gain(rules, state, index, kind == BUY, means)
    if kind < KEEP:
        described = base_describe_move(rules, state, move)
        if kind == RESERVE and index >= rules.market_lanes + TIERS:
            described.kind = AN_ORIENT_DECK
        if state.table.phase == RESERVING:
            described.effect_key, described.target_channel = means, RESERVED
        return described
    if kind == PLACE:
        return MoveFeatures(means, 0, A_RESERVE, index, RESERVED)
    if kind == LIFT:
        return MoveFeatures(means, 0, A_LIFT, index, BOUGHT + 1)
    if kind == REMOVE or kind == CLEAR:
        return MoveFeatures(means, 0, A_REMOVAL, index, RESERVED + 1)
    if kind == GEM:
        return MoveFeatures(means + one(index), one(index), A_TAKE, NOTHING, 0)
    if kind == STEAL:
        gems = one(index % COLOURS)
        return MoveFeatures(means + gems, gems, theft_kind(rules, &state.table, index), NOTHING, 0)
    if kind == COPY:
        gems = one(index % DOUBLED)
        means += gems << index // DOUBLED
        return MoveFeatures(means, BONUS_GAINED * gems, A_PURCHASE + index // DOUBLED, NOTHING, 0)
    return MoveFeatures(means, 0, ANOTHER_MOVE, NOTHING, 0)
