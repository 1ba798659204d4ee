# A main action as a plan sees it. Crowns count as points, and royals stand for nobles.
from splendor._engine.duel.enums cimport BUY, RESERVE, RESERVE_DECK, ROYALS, TIERS
from splendor._engine.duel.moves cimport index_of, kind_of, open_royals, token_room
from splendor._engine.duel.ruleset cimport Card, Ruleset
from splendor._engine.duel.state cimport Observation, Seat, card_at, jewel_cards
from splendor._engine.duel.tokens cimport COLOURS, count_of, kinds_in
from splendor._engine.seam.types cimport Move, PlanFacts
from splendor._engine.support.machine cimport count_bits


cdef inline PlanFacts plan_facts(const Ruleset* rules, Observation seen, Move move) noexcept nogil:
    cdef const Seat* seat = &seen.table.seats[seen.table.seat]
    cdef int kind = kind_of(move)
    cdef const Card* card
    cdef PlanFacts facts = PlanFacts(
        buys=kind == BUY,
        reserves=kind == RESERVE or kind == RESERVE_DECK,
        tier=index_of(move) if kind == RESERVE_DECK else 0,
        points=0,
        is_new_colour=False,
        helps_tile=open_royals(rules, seen.table, seen.table.seat) == 0,
        has_tile=seat.gained[ROYALS] != 0,
        cards=jewel_cards(seat),
        colours=count_bits(kinds_in(seat.bonuses)),
        room=token_room(rules, seat),
    )
    if kind == BUY or kind == RESERVE:
        card = &rules.cards[card_at(seen.table, seen.hand, index_of(move))]
        facts.tier = card.deck if card.deck < TIERS else 0
        facts.points = card.points + card.crowns
        facts.is_new_colour = card.colour < COLOURS and not count_of(seat.bonuses, card.colour)
        facts.helps_tile |= card.crowns != 0
    return facts
