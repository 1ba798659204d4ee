# A move as the policy reads it. The moves of different steps never compete, so a step borrows the
# kinds and the channels of the actions that are most like its own.
from splendor._engine.classic.enums cimport BUY, RESERVE, TIERS
from splendor._engine.classic.gems cimport COLOURS, GOLD, Gems, beyond, count_of, one
from splendor._engine.classic.move_features cimport (
    ANOTHER_MOVE, A_PURCHASE, A_RESERVE, A_TAKE, BONUS_GAINED, BOUGHT, RESERVED, RETURNED,
    describe_move as classic_describe_move, describe_purchase,
)
from splendor._engine.classic.moves cimport index_of, kind_of
from splendor._engine.classic.ruleset cimport Ruleset
from splendor._engine.classic.state cimport Seat, State, card_at
from splendor._engine.modules.enums cimport (
    COPY, DOUBLED, DOUBLE_CARD, FREE, GEM, GOLD_CARD, KEEP, LIFT, PLACE, REMOVE, SACRIFICE_CARD,
)
from splendor._engine.modules.orient cimport SACRIFICED, SACRIFICE_TRAITS
from splendor._engine.modules.payment cimport gold_cards_for
from splendor._engine.modules.turn cimport default_payment
from splendor._engine.seam.enums cimport NOTHING
from splendor._engine.seam.types cimport Move, MoveFeatures
from splendor._engine.support.machine cimport has_bit
from splendor._engine.support.simd8 cimport add, from_word, to_word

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
    cdef Gems lost = 0
    cdef int spent
    if is_bought and count_of(state.table.seats[mover].bonuses, GOLD):
        spent = 2 * gold_cards_for(&state.table.seats[mover], rules.cards[card].cost, payment)
        lost = spent * one(GOLD)
        move.kind += min(count_of(payment, GOLD) + spent, 2) - min(count_of(payment, GOLD), 2)
    if trait == DOUBLE_CARD:
        move.effect_key += bonus
    elif trait == GOLD_CARD:
        move.effect_key += 2 * one(GOLD)
    elif is_bought and has_bit(SACRIFICE_TRAITS, trait):
        lost += SACRIFICED * one(trait - SACRIFICE_CARD)
        move.roles |= RETURNED * one(trait - SACRIFICE_CARD)
    move.effect_key = beyond(move.effect_key, lost)
    return move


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
        described = classic_describe_move(rules, state, move)
        if kind == RESERVE and index >= rules.market_lanes + TIERS:
            described.kind = AN_ORIENT_DECK
        return described
    if kind == PLACE:
        return MoveFeatures(means, 0, A_RESERVE, index, RESERVED)
    if kind == LIFT:
        return MoveFeatures(means, 0, A_LIFT, index, BOUGHT + 1)
    if kind == REMOVE:
        return MoveFeatures(means, 0, A_REMOVAL, index, RESERVED + 1)
    if kind == GEM:
        return MoveFeatures(means + one(index), one(index), A_TAKE, NOTHING, 0)
    if kind == COPY:
        gems = one(index % DOUBLED)
        means += gems << index // DOUBLED
        return MoveFeatures(means, BONUS_GAINED * gems, A_PURCHASE + index // DOUBLED, NOTHING, 0)
    return MoveFeatures(means, 0, ANOTHER_MOVE, NOTHING, 0)
