# Orient, and the steps that other powers share with it. Python writes its kinds of card as
# effects, but for the sacrifice and the gold card, which are ways to pay.
# Spending gold cards is in payment.pxd.
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from variant cimport (
    COLOUR_BITS, COPY_COLOUR, GIVES_TWO, GOLD_COLOUR, IS_COPY, MAX_MOVES, MAX_SEATS, OWNER_SHIFT,
    MoreSeat, Task,
)

from splendor.engine.interface.types cimport Move
from splendor.engine.support.machine cimport bit, only_if, pop_lowest
from splendor.engine.support.simd cimport Lanes, equal, every, load, to_bits, where
from splendor.games.base.engine.gems cimport (
    ALL_COLOURS, COLOURS, GOLD, Gems, count_of, kinds_with, one,
)
from splendor.games.base.engine.moves cimport cards_in_reach, index_of, move_of, with_traits
from splendor.games.base.engine.ruleset cimport BLOCK, Ruleset, tier_of
from splendor.games.base.engine.state cimport Table
from splendor.games.expansions.engine.enums cimport (
    ANY_COLOUR, DISCARD, DOUBLED, FIRST_EDITION, SACRIFICE_CARD,
)
from splendor.games.expansions.engine.powers cimport lose_power, task_due

cdef enum:
    SACRIFICED = 2  # cards, or in the first edition bonuses
    COPY_TRAITS = 1 << 2 | 1 << 4  # COPY_CARD and COPY_FREE_CARD
    SACRIFICE_TRAITS = 31 << 7  # from SACRIFICE_CARD


cdef inline int owned_by(int seat) noexcept nogil:
    return seat + 1 << OWNER_SHIFT


cdef inline Gems sacrifice_worth(const Ruleset* rules, const Table* table, int seat) noexcept nogil:
    """In the first edition a double card pays alone."""
    if rules.more.editions.orient == FIRST_EDITION:
        return table.seats[seat].bonuses
    return table.more.seats[seat].pile


cdef inline void note_orient_cards(const Ruleset* rules, Table* table, int seat) noexcept nogil:
    """A copy needs a card with a colour to pair with, and a sacrifice two to discard."""
    cdef MoreSeat* own = &table.more.seats[seat]
    cdef uint32_t enough = kinds_with(sacrifice_worth(rules, table, seat), SACRIFICED) & ALL_COLOURS
    cdef int usable = min(<int>own.gold_cards, 100 if rules.more.options.several_gold_cards else 1)
    table.traits[seat] = (
        ~(COPY_TRAITS | SACRIFICE_TRAITS)
        | only_if(own.pile != 0, COPY_TRAITS)
        | enough << SACRIFICE_CARD
    )
    table.seats[seat].bonuses &= one(GOLD) - 1
    table.seats[seat].bonuses += 2 * usable * one(GOLD)


cdef inline void give_colour(Table* table, int seat, int card, int gift) noexcept nogil:
    """`gift` is a colour, plus GIVES_TWO and IS_COPY. One beyond the five gives no bonus."""
    cdef Gems single = one(gift & COLOUR_BITS) & one(COLOURS) - 1
    table.more.holding[card] = owned_by(seat) | gift
    table.more.seats[seat].pile += single
    table.seats[seat].bonuses += single << (gift & GIVES_TWO != 0)


cdef inline uint32_t open_copies(const Ruleset* rules, const Table* table, int seat) noexcept nogil:
    """What the card can become: a copy gives what the card that it is paired with gives."""
    cdef const Task* task = task_due(table)
    cdef Gems pile = table.more.seats[seat].pile
    cdef Gems doubles = (table.seats[seat].bonuses & one(GOLD) - 1) - pile
    if table.more.holding[task.amount] != owned_by(seat) | COPY_COLOUR:  # as a position was typed
        return 0
    if task.subject & ANY_COLOUR:
        return ALL_COLOURS << (task.subject & DOUBLED)
    if rules.more.options.copy_of_double == 1:
        return kinds_with(pile, 1)
    return kinds_with(pile - doubles, 1) | kinds_with(doubles, 1) << DOUBLED


cdef inline void pair_copy(Table* table, int seat, int card, int choice) noexcept nogil:
    give_colour(table, seat, card, choice | IS_COPY)


cdef inline uint32_t free_row(const Ruleset* rules, const Table* table, int tier) noexcept nogil:
    """The face-up cards of a tier, Orient's included."""
    return table.shown & rules.more.tier_lanes[tier]


cdef inline uint32_t open_free_cards(
    const Ruleset* rules, const Table* table, int seat
) noexcept nogil:
    cdef uint32_t lanes = free_row(rules, table, task_due(table).subject) & ~table.locked[seat]
    if rules.orient_width:
        lanes &= with_traits(rules, table, &table.market, table.traits[seat] | SACRIFICE_TRAITS)
    return lanes & cards_in_reach(rules, table, &table.market, seat)


cdef inline int list_holdings(
    const Ruleset* rules, const Table* table, int bits, int wanted, Move* moves
) noexcept nogil:
    """As discards: the cards whose holding has that value in those bits."""
    cdef const uint8_t* holding = &table.more.holding[0]
    cdef uint64_t found
    cdef Lanes matches
    cdef int count = 0
    cdef int word, block
    for word in range((rules.card_count + 63) // 64):
        found = 0
        for block in range(64 // BLOCK):
            matches = where(load(holding + 64 * word + BLOCK * block), every(bits))
            found |= <uint64_t>to_bits(equal(matches, every(wanted))) << BLOCK * block
        while found:
            moves[count] = move_of(DISCARD, 64 * word + pop_lowest(&found))
            count += 1
    return count


cdef inline int colour_to_discard(const Ruleset* rules, const Table* table) noexcept nogil:
    return rules.card_trait[table.more.acquired] - SACRIFICE_CARD


cdef inline int list_discards(
    const Ruleset* rules, const Table* table, int seat, Move* moves
) noexcept nogil:
    """Copies of the colour go before any other. The card being bought cannot pay for itself."""
    cdef int wanted = owned_by(seat) | colour_to_discard(rules, table)
    cdef int count = list_holdings(rules, table, 255 - GIVES_TWO, wanted | IS_COPY, moves)
    cdef int kept = 0
    cdef int at
    if count:
        return count
    for at in range(list_holdings(rules, table, 255 - GIVES_TWO, wanted, moves)):
        moves[kept] = moves[at]
        kept += index_of(moves[at]) != table.more.acquired
    return kept


cdef inline void lose_card(const Ruleset* rules, Table* table, int seat, int card) noexcept nogil:
    """It leaves the game with its points."""
    table.more.holding[card] = 0
    table.more.seats[seat].counts.discards += 1
    table.seats[seat].cards -= 1
    table.seats[seat].points -= rules.cards[card].points
    if rules.has_powers:
        table.more.powers[seat].tiers[tier_of(rules.card_tier[card])] -= 1
        lose_power(rules, table, seat, &rules.more.card_powers[card])


cdef inline int discard(const Ruleset* rules, Table* table, int seat, int card) noexcept nogil:
    """Gives what it pays towards the sacrifice."""
    cdef int colour = table.more.holding[card] & COLOUR_BITS
    cdef int before = count_of(sacrifice_worth(rules, table, seat), colour)
    table.seats[seat].bonuses -= one(colour) << (table.more.holding[card] & GIVES_TWO != 0)
    table.more.seats[seat].pile -= one(colour)
    lose_card(rules, table, seat, card)
    return before - count_of(sacrifice_worth(rules, table, seat), colour)


cdef inline void spend_gold_card(const Ruleset* rules, Table* table, int seat) noexcept nogil:
    """They all pay alike, so it is the one with the fewest points."""
    cdef Move owned[MAX_MOVES]
    cdef int count = list_holdings(rules, table, 255, owned_by(seat) | GOLD_COLOUR, owned)
    cdef int at, card = 0
    for at in range(count):
        if at == 0 or rules.cards[index_of(owned[at])].points < rules.cards[card].points:
            card = index_of(owned[at])
    table.more.seats[seat].gold_cards -= 1
    lose_card(rules, table, seat, card)


cdef inline uint32_t nobles_to_reserve(const Table* table) noexcept nogil:
    cdef uint32_t places = table.nobles
    cdef int seat
    for seat in range(MAX_SEATS):
        places &= ~table.more.seats[seat].set_aside
    return places


cdef inline void reserve_noble(Table* table, int seat, int place) noexcept nogil:
    """From now on it can visit that seat alone."""
    cdef int rival
    table.more.seats[seat].set_aside |= bit(place)
    for rival in range(MAX_SEATS):
        if rival != seat:
            table.seats[rival].barred |= bit(place)
            table.seats[rival].claims &= ~bit(place)
