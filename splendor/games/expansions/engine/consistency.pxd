# What must hold between decisions. Only the checked build runs this.
from libc.stdint cimport uint8_t
from libc.string cimport memset

from variant cimport (
    COLOUR_BITS, GIVES_TWO, GOLD_COLOUR, OWNER_SHIFT, TASK_ROOM, TRIGGER_ROOM, MoreSeat,
)

from splendor.engine.interface.enums cimport MAX_CARDS
from splendor.engine.support.machine cimport SPLENDOR_CHECKED, has_bit, invariant
from splendor.games.base.engine.consistency cimport check_places
from splendor.games.base.engine.enums cimport ACTING, AVENGERS_TILE, RETURNING
from splendor.games.base.engine.gems cimport COLOURS, Gems, beyond, one
from splendor.games.base.engine.ruleset cimport Ruleset
from splendor.games.base.engine.state cimport (
    Seat, State, Table, has_power, is_marked, token_limit_of, tokens_held,
)
from splendor.games.expansions.engine.enums cimport KEEPING
from splendor.games.expansions.engine.moves cimport is_before_refill
from splendor.games.expansions.engine.orient cimport owned_by
from splendor.games.expansions.engine.payment cimport coloured_part
from splendor.games.expansions.engine.powers cimport points_from_powers
from splendor.games.expansions.engine.strongholds cimport open_sites, strongholds_left
from splendor.games.expansions.engine.trading_posts cimport SECOND_CARD


cdef inline void check_tokens(const Ruleset* rules, const Table* table) noexcept nogil:
    cdef Gems tokens = table.bank
    cdef bint is_over_limit, may_exceed
    cdef int seat
    invariant(beyond(table.bank, rules.supply) == 0, "the bank is not overdrawn")
    for seat in range(rules.players):
        tokens += table.seats[seat].tokens
        invariant(beyond(table.seats[seat].tokens, rules.supply) == 0, "no seat is overdrawn")
        is_over_limit = tokens_held(&table.seats[seat]) > token_limit_of(rules, table, seat)
        may_exceed = is_before_refill(table.phase) or rules.has_powers and table.phase == ACTING
        if not (may_exceed if seat == table.seat else rules.has_powers and table.round == 1):
            invariant(
                is_over_limit == (table.phase == RETURNING and table.seat == seat),
                "after its steps, a seat is over the token limit exactly while it returns",
            )
    invariant(tokens == rules.supply, "tokens are conserved")


cdef inline void check_cards(const Ruleset* rules, const State* state) noexcept nogil:
    cdef uint8_t places[MAX_CARDS + 1]
    memset(places, 0, sizeof(places))
    if state.table.phase == KEEPING:
        places[state.hands[state.table.seat].card[SECOND_CARD]] += 1
    check_places(rules, state, places)
    invariant(state.table.more.gaps & state.table.shown == 0, "a gap is empty")


cdef inline void check_seat(const Ruleset* rules, const Table* table, int index) noexcept nogil:
    cdef const Seat* seat = &table.seats[index]
    cdef const MoreSeat* more = &table.more.seats[index]
    cdef int points = rules.seats[index].starting_points
    cdef Gems pile = 0, bonuses = 0
    cdef int cards = 0, gold_cards = 0
    cdef int card, place, holding
    for card in range(rules.card_count):
        holding = table.more.holding[card]
        if holding >> OWNER_SHIFT != owned_by(index) >> OWNER_SHIFT:
            continue
        invariant(is_marked(table.sold, card), "a card that is owned has left the table")
        cards, points = cards + 1, points + rules.cards[card].points
        gold_cards += holding & COLOUR_BITS == GOLD_COLOUR
        if holding & COLOUR_BITS < COLOURS:
            pile += one(holding & COLOUR_BITS)
            bonuses += one(holding & COLOUR_BITS) << (holding & GIVES_TWO != 0)
    for place in range(rules.options.noble_count):
        points += has_bit(seat.nobles, place) * table.noble_points[place]
    points += points_from_powers(table, index)
    points += has_power(seat, AVENGERS_TILE) * rules.more.options.avengers_points
    invariant(max(0, points) == seat.points, "points come from cards, tiles and powers")
    invariant(cards == seat.cards and gold_cards == more.gold_cards, "cards are counted")
    invariant(pile == more.pile and bonuses == coloured_part(seat.bonuses), "cards give bonuses")
    invariant(strongholds_left(table, index) >= 0, "a seat has three strongholds")
    invariant(
        more.stacks[0] & ~open_sites(table, index) == 0,
        "strongholds stand on face-up cards, and one seat's on each",
    )


# noinline
cdef inline void check_everything(const Ruleset* rules, const State* state) noexcept nogil:
    cdef int seat
    check_tokens(rules, &state.table)
    check_cards(rules, state)
    invariant(state.table.more.task_count <= TASK_ROOM, "the tasks fit")
    invariant(state.table.more.trigger_count <= TRIGGER_ROOM, "the triggers fit")
    for seat in range(rules.players):
        check_seat(rules, &state.table, seat)


cdef inline void check_consistency(const Ruleset* rules, const State* state) noexcept nogil:
    if SPLENDOR_CHECKED:
        check_everything(rules, state)
