# Moves as Python names them, and why one is illegal.
#
# A code names a move by its card, deck or tile, where a Move names a lane or a place.
from libc.stdint cimport uint32_t

from variant cimport FIRST_CITY, GIVES_TWO, MAX_MOVES

from splendor.engine.interface.types cimport NO_MOVE, Move
from splendor.engine.support.machine cimport has_bit
from splendor.games.base.engine.enums cimport (
    ACTING, ALLOWED, BUY, MAY_NOT_PASS, NOT_FACE_UP, NOT_OFFERED, PASS, RESERVE, RESERVE_DECK,
    RESTRICTED, STACK_EMPTY, TAKE, WRONG_PHASE,
)
from splendor.games.base.engine.gems cimport COLOURS, Gems
from splendor.games.base.engine.moves cimport (
    cards_in_reach, colours_in_bank, index_of, kind_of, move_of,
)
from splendor.games.base.engine.refusals cimport (
    about, code_of as base_code_of, lane_of, phase_of, refuse_purchase, refuse_reserve, refuse_take,
)
from splendor.games.base.engine.ruleset cimport Ruleset
from splendor.games.base.engine.state cimport Observation, State, Table, card_in, observe
from splendor.games.expansions.engine.enums cimport (
    CHOOSING_POST, CITY, CLEAR, CLEARING, CONQUERING, COPIES_FIRST, DECLINE, DISCARD, FORTIFYING,
    FREE, GEM, KEEP, KEEPING, LIFT, MAY_NOT_DECLINE, NO_OWN_STRONGHOLD, NO_RIVAL_STRONGHOLD,
    NO_STRONGHOLD_LEFT, NOT_ALONE, NOT_THE_CONQUEST, NOTHING_TO_COPY, OCCUPIED, PLACE, PLACING,
    POST, REMOVE, RESERVE_NOBLE, RESERVING, SACRIFICE_CARD, SAME_CARD, STEAL, STEALING,
    TOO_FEW_TO_DISCARD, WRONG_TIER,
)
from splendor.games.expansions.engine.moves cimport is_step, list_moves
from splendor.games.expansions.engine.orient cimport (
    COPY_TRAITS, colour_to_discard, free_row, owned_by,
)
from splendor.games.expansions.engine.payment cimport bill_for, is_a_payment
from splendor.games.expansions.engine.powers cimport task_due, victim_of
from splendor.games.expansions.engine.strongholds cimport besieged


cdef inline bint names_market_lane(int kind) noexcept nogil:
    return kind == FREE or kind == PLACE or kind == LIFT or kind == REMOVE or kind == CLEAR


cdef inline uint32_t code_of(const Ruleset* rules, const State* state, Move move) noexcept nogil:
    cdef int kind = kind_of(move)
    cdef int index = index_of(move)
    if names_market_lane(kind):
        return move_of(<int>DISCARD if kind == CLEAR else kind, card_in(&state.table.market, index))
    if kind == STEAL:
        return move_of(kind, COLOURS * victim_of(rules, state.table.seat, index) + index % COLOURS)
    if kind == RESERVE_NOBLE:
        return move_of(kind, state.table.noble_tile[index_of(move)])
    if kind == CITY:
        return move_of(kind, state.table.more.city[index_of(move) - FIRST_CITY])
    return base_code_of(rules, state, move)


# noinline
cdef inline Move legal_move(
    const Ruleset* rules, const State* state, uint32_t code, const Gems* payment
) noexcept nogil:
    """The move of that code, or NO_MOVE if it or its payment, which may be null, is illegal."""
    cdef Move moves[MAX_MOVES]
    cdef const Table* table = &state.table
    cdef int index
    for index in range(list_moves(rules, observe(state), moves)):
        if code_of(rules, state, moves[index]) != code:
            continue
        if kind_of(code) == BUY and payment:
            if not is_a_payment(bill_for(rules, table, table.seat, index_of(code)), payment[0]):
                return NO_MOVE
        return moves[index]
    return NO_MOVE


# Why a move is illegal. `legal_move` alone decides that it is; this finds what failed.

cdef inline bint belongs_to(int phase, int kind) noexcept nogil:
    if kind == BUY:
        return phase == ACTING or phase == CONQUERING
    if kind == RESERVE or kind == RESERVE_DECK:
        return phase == ACTING or phase == RESERVING
    if kind == STEAL:
        return phase == STEALING
    if kind == CLEAR:
        return phase == CLEARING
    if kind == DECLINE:
        return is_step(phase)
    if kind == PLACE:
        return phase == PLACING or phase == FORTIFYING
    if kind == LIFT or kind == REMOVE:
        return phase == FORTIFYING
    if kind == POST or kind == CITY:
        return phase == kind - POST + CHOOSING_POST
    if kind >= KEEP:  # the first kinds are in the order of their steps
        return phase == kind - KEEP + KEEPING
    return phase == phase_of(kind)


cdef inline int refuse_trait(const Ruleset* rules, const Table* table, int card) noexcept nogil:
    cdef int trait = rules.card_trait[card]
    if not rules.orient_width or has_bit(table.traits[table.seat], trait):
        return ALLOWED
    if has_bit(COPY_TRAITS, trait):
        return NOTHING_TO_COPY
    return TOO_FEW_TO_DISCARD | (trait - SACRIFICE_CARD) << 8


cdef inline int refuse_stronghold(const Table* table, int kind, uint32_t lane) noexcept nogil:
    if kind == REMOVE:
        return NOT_ALONE if lane & table.locked[table.seat] else NO_RIVAL_STRONGHOLD
    if kind == LIFT:
        return SAME_CARD if lane & table.more.seats[table.seat].stacks[0] else NO_OWN_STRONGHOLD
    return SAME_CARD if table.phase == PLACING else NO_STRONGHOLD_LEFT


cdef inline int refuse_discard(const Ruleset* rules, const Table* table, int card) noexcept nogil:
    cdef int wanted = owned_by(table.seat) | colour_to_discard(rules, table)
    if table.more.holding[card] & ~GIVES_TWO == wanted and card != table.more.acquired:
        return COPIES_FIRST
    return NOT_OFFERED


# noinline
cdef inline int why_illegal(
    const Ruleset* rules, const State* state, uint32_t code, const Gems* gems
) noexcept nogil:
    """A Refusal or a StepRefusal. `gems` are a purchase's payment, or what a take asks for."""
    cdef const Table* table = &state.table
    cdef Observation seen = observe(state)
    cdef int kind = kind_of(code)
    cdef int card = index_of(code)
    cdef uint32_t lane = 0
    if legal_move(rules, state, code, gems) != NO_MOVE:
        return ALLOWED
    if kind == DISCARD and table.phase == CLEARING:
        kind = CLEAR
    if not belongs_to(table.phase, kind):
        return WRONG_PHASE
    if kind == BUY or kind == RESERVE or names_market_lane(kind):
        lane = lane_of(seen, table.shown, card)
    if table.phase == CONQUERING and kind == BUY and not lane & besieged(table, table.seat):
        return NOT_THE_CONQUEST
    if lane & table.locked[table.seat] and kind != REMOVE and kind != LIFT:
        return OCCUPIED
    if kind == TAKE:
        return refuse_take(rules, table, gems[0] if gems else 0)
    if kind == RESERVE or kind == RESERVE_DECK:
        return refuse_reserve(rules, seen, code)
    if kind == BUY:
        if not lane_of(seen, cards_in_reach(rules, table, seen.hand, table.seat), card):
            return refuse_purchase(rules, seen, card)
        return refuse_trait(rules, table, card) or refuse_purchase(rules, seen, card)
    if names_market_lane(kind) and not lane:
        return NOT_FACE_UP
    if kind == FREE:
        lane &= free_row(rules, table, task_due(table).subject)
        return RESTRICTED if lane else <int>WRONG_TIER
    if names_market_lane(kind):
        return refuse_stronghold(table, kind, lane)
    if kind == DISCARD:
        return refuse_discard(rules, table, card)
    if kind == GEM and card < COLOURS and not has_bit(colours_in_bank(table), card):
        return about(STACK_EMPTY, card)
    if kind == DECLINE:
        return MAY_NOT_DECLINE
    return MAY_NOT_PASS if kind == PASS else NOT_OFFERED
