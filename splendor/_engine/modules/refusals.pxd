# Why a move is illegal. `legal_move` alone decides that it is; this finds what failed.
from libc.stdint cimport uint32_t

from variant cimport GIVES_TWO

from splendor._engine.classic.enums cimport (
    ACTING, ALLOWED, BUY, MAY_NOT_PASS, NOT_FACE_UP, NOT_OFFERED, PASS, RESERVE, RESERVE_DECK,
    RESTRICTED, STACK_EMPTY, TAKE, WRONG_PHASE,
)
from splendor._engine.classic.gems cimport COLOURS, Gems
from splendor._engine.classic.moves cimport cards_in_reach, colours_in_bank, index_of, kind_of
from splendor._engine.classic.refusals cimport (
    about, lane_of, phase_of, refuse_purchase, refuse_reserve, refuse_take,
)
from splendor._engine.classic.ruleset cimport Ruleset
from splendor._engine.classic.state cimport Observation, State, Table, observe
from splendor._engine.modules.codes cimport legal_move, names_market_lane
from splendor._engine.modules.enums cimport (
    CHOOSING_POST, CITY, CONQUERING, COPIES_FIRST, DECLINE, DISCARD, FORTIFYING, FREE, GEM, KEEP,
    KEEPING, LIFT, MAY_NOT_DECLINE, NOTHING_TO_COPY, NOT_ALONE, NOT_THE_CONQUEST, NO_OWN_STRONGHOLD,
    NO_RIVAL_STRONGHOLD, NO_STRONGHOLD_LEFT, OCCUPIED, PLACE, PLACING, POST, REMOVE, SACRIFICE_CARD,
    SAME_CARD, TOO_FEW_TO_DISCARD, WRONG_TIER,
)
from splendor._engine.modules.moves cimport is_step
from splendor._engine.modules.orient cimport COPY_TRAITS, colour_to_discard, free_row, owned_by
from splendor._engine.modules.strongholds cimport besieged
from splendor._engine.seam.types cimport NO_MOVE
from splendor._engine.support.machine cimport has_bit


cdef inline bint belongs_to(int phase, int kind) noexcept nogil:
    if kind == BUY:
        return phase == ACTING or phase == CONQUERING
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
        return RESTRICTED if lane & free_row(rules, table) else <int>WRONG_TIER
    if names_market_lane(kind):
        return refuse_stronghold(table, kind, lane)
    if kind == DISCARD:
        return refuse_discard(rules, table, card)
    if kind == GEM and card < COLOURS and not has_bit(colours_in_bank(table), card):
        return about(STACK_EMPTY, card)
    if kind == DECLINE:
        return MAY_NOT_DECLINE
    return MAY_NOT_PASS if kind == PASS else NOT_OFFERED
