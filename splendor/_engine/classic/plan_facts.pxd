# A main action and its mover, as a plan sees them.
from libc.stdint cimport uint32_t

from splendor._engine.classic.enums cimport BUY, RESERVE
from splendor._engine.classic.gems cimport ALL_COLOURS, COLOURS, kinds_with
from splendor._engine.classic.moves cimport index_of, kind_of
from splendor._engine.classic.nobles cimport (
    distance_with, nearest_among, noble_distance, nobles_open_to,
)
from splendor._engine.classic.ruleset cimport Ruleset, tier_of
from splendor._engine.classic.state cimport Observation, Seat, Table, card_at, tokens_held
from splendor._engine.seam.types cimport Move, PlanFacts
from splendor._engine.support.machine cimport count_bits, has_bit
from splendor._engine.support.simd8 cimport Lanes, equal, to_bits


cdef inline int colour_of_move(const Ruleset* rules, Observation seen, Move move) noexcept nogil:
    """Of the card that is bought or reserved face up; COLOURS or more if there is none."""
    cdef int lane = index_of(move)
    if kind_of(move) == BUY or (kind_of(move) == RESERVE and lane < rules.market_lanes):
        return rules.cards[card_at(seen.table, seen.hand, lane)].colour
    return COLOURS


cdef inline PlanFacts plan_facts(const Ruleset* rules, Observation seen, Move move) noexcept nogil:
    cdef const Table* table = seen.table
    cdef const Seat* seat = &table.seats[table.seat]
    cdef uint32_t owned = kinds_with(seat.bonuses, 1) & ALL_COLOURS
    cdef uint32_t nobles = nobles_open_to(table, seat)
    cdef int colour = colour_of_move(rules, seen, move)
    cdef Lanes distance = noble_distance(table, table.seat)
    cdef PlanFacts facts = PlanFacts(
        buys=kind_of(move) == BUY, reserves=kind_of(move) == RESERVE, tier=0, points=0,
        is_new_colour=has_bit(ALL_COLOURS & ~owned, colour), helps_tile=nobles == 0,
        has_tile=seat.nobles != 0, cards=seat.cards, colours=count_bits(owned),
        room=rules.options.token_limit - tokens_held(seat),
    )
    cdef int card
    if facts.reserves and <int>index_of(move) >= rules.market_lanes:
        facts.tier = tier_of(index_of(move) - rules.market_lanes)
    elif facts.buys or facts.reserves:
        card = card_at(table, seen.hand, index_of(move))
        facts.tier, facts.points = tier_of(rules.card_tier[card]), rules.cards[card].points
    if nobles and colour < COLOURS:
        nobles = nearest_among(distance, nobles)
        nobles &= ~to_bits(equal(distance_with(table, table.seat, colour), distance))
        facts.helps_tile = nobles != 0
    return facts
