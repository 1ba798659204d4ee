# Gaining a card, and what its ability then does. A step that needs a decision sets the phase.
from splendor.engine.support.machine cimport bit, has_bit, only_if
from splendor.engine.support.simd cimport add, from_word, to_word
from splendor.games.duel.engine.board cimport draw_tokens
from splendor.games.duel.engine.ending cimport note_victories
from splendor.games.duel.engine.enums cimport (
    ACTING, BETTER_TAKE_TOKEN, BUY_EXTRA_TURN, BUY_ROYAL, BUY_STEAL, BY_COLOUR, BY_CROWNS,
    CHOOSING_COLOUR, CHOOSING_COUNTERFEITER, CHOOSING_DECK, CHOOSING_ROYAL, CUT_WHITE,
    DRAW_2_FROM_BAG, EXTRA_TURN, FREE_COUNTERFEITER, PRIVILEGE, RESERVE_WITHOUT_GOLD, RESERVING,
    STEAL, STEALING, TAKE_ANY_3, TAKE_GOLD, TAKE_TOKEN, TAKE_UP_TO_4_ALIKE, TAKING_TOKENS, WILD,
    WIN_AT_9_CROWNS, WIN_AT_9_IN_ONE_COLOUR,
)
from splendor.games.duel.engine.moves cimport Choices, hand_room, open_choices, price_of_power
from splendor.games.duel.engine.payment cimport glass_or_gold
from splendor.games.duel.engine.ruleset cimport (
    ALL_BUT_GOLD, COLOURS, GOLD, Card, Ruleset, Tokens, one,
)
from splendor.games.duel.engine.state cimport OTHER_CHANCE, Seat, State, Table, add_to_set, observe

cdef enum:
    FIRST_ROYAL = 3  # crowns
    SECOND_ROYAL = 6


cdef inline void gain_privilege(const Ruleset* rules, Table* table, int index) noexcept nogil:
    """From the pool, or from the opponent if the pool is empty."""
    cdef Seat* seat = &table.seats[index]
    cdef Seat* rival = &table.seats[1 - index]
    seat.privileges = min(seat.privileges + 1, rules.options.privileges)
    rival.privileges = min(rival.privileges, rules.options.privileges - seat.privileges)


cdef inline void pay(Table* table, Seat* seat, Tokens tokens) noexcept nogil:
    seat.tokens -= tokens
    table.bag += tokens


cdef inline int royals_earned(int crowns) noexcept nogil:
    return (crowns >= FIRST_ROYAL) + (crowns >= SECOND_ROYAL)


cdef inline void gain_crowns(Seat* seat, int crowns) noexcept nogil:
    seat.royals_due += royals_earned(seat.crowns + crowns) - royals_earned(seat.crowns)
    seat.crowns += crowns


cdef inline void place_card(const Card* card, Table* table, Seat* seat, int colour) noexcept nogil:
    """Its bonuses and its points belong to that colour for good."""
    table.turn.colour = colour
    if colour < COLOURS:
        seat.bonuses = to_word(add(from_word(seat.bonuses), from_word(card.bonuses * one(colour))))
        seat.colour_points[colour] += card.points
    note_victories(seat)


cdef inline void gain_card(const Ruleset* rules, Table* table, int index) noexcept nogil:
    """A jewel card, a counterfeiter or a royal, for the mover. Its ability is left pending."""
    cdef Seat* seat = &table.seats[table.seat]
    cdef const Card* card = &rules.cards[index]
    add_to_set(seat.owned, index)
    seat.gained[card.deck] += 1
    seat.points += card.points
    gain_crowns(seat, card.crowns)
    seat.powers |= only_if(card.ability >= CUT_WHITE, bit(card.ability))
    place_card(card, table, seat, card.colour)
    table.turn.card, table.turn.pending = index, card.ability
    if card.colour == WILD:
        table.phase = CHOOSING_COLOUR
    table.halfway_leader |= only_if(
        (table.halfway_leader == 0) & (2 * seat.points >= rules.options.target_points),
        bit(table.seat),
    )


cdef inline void offer_tokens(
    Table* table, int kinds, int later_kinds, int most, bint alike
) noexcept nogil:
    """The first must be taken, and the others may be."""
    table.phase = TAKING_TOKENS
    table.turn.kinds, table.turn.later_kinds = kinds, later_kinds
    table.turn.takes_left, table.turn.alike, table.turn.may_stop = most, alike, False


cdef inline void skip_if_idle(const Ruleset* rules, State* state) noexcept nogil:
    """An effect with nothing to act on is no decision."""
    cdef Choices choices = open_choices(rules, observe(state))
    if choices.indexes | choices.decks == 0:
        state.table.phase = ACTING


cdef inline void draw_from_bag(State* state, Seat* seat, int most) noexcept nogil:
    cdef int at
    state.trace.token_count = draw_tokens(state, most, state.trace.tokens)
    for at in range(state.trace.token_count):
        seat.tokens += one(state.trace.tokens[at])
        state.trace.revealed |= bit(OTHER_CHANCE)


cdef inline void lower_target(Seat* seat, int victory) noexcept nogil:
    seat.targets[victory] = max(seat.targets[victory] - 1, 1)
    note_victories(seat)


cdef inline void carry_out(const Ruleset* rules, State* state, int ability) noexcept nogil:
    cdef Table* table = &state.table
    cdef Seat* seat = &table.seats[table.seat]
    cdef int colour = bit(table.turn.colour)
    if ability == EXTRA_TURN:
        table.turn.extra_turn = True
    elif ability == TAKE_TOKEN and table.turn.colour < COLOURS:
        if has_bit(seat.powers, BETTER_TAKE_TOKEN):
            offer_tokens(table, ALL_BUT_GOLD, colour, 2, True)
        else:
            offer_tokens(table, colour, 0, 1, False)
    elif ability == PRIVILEGE:
        gain_privilege(rules, table, table.seat)
    elif ability == STEAL:
        table.phase = STEALING
    elif ability == RESERVE_WITHOUT_GOLD and hand_room(rules, seat) > 0:
        table.phase, table.turn.may_stop = RESERVING, False
    elif ability == WIN_AT_9_IN_ONE_COLOUR:
        lower_target(seat, BY_COLOUR)
    elif ability == WIN_AT_9_CROWNS:
        lower_target(seat, BY_CROWNS)
    elif ability == TAKE_UP_TO_4_ALIKE:
        offer_tokens(table, ALL_BUT_GOLD, ALL_BUT_GOLD, 4, True)
    elif ability == FREE_COUNTERFEITER:
        table.phase = CHOOSING_COUNTERFEITER
    elif ability == DRAW_2_FROM_BAG:
        draw_from_bag(state, seat, 2)
    elif ability == TAKE_GOLD:
        offer_tokens(table, bit(GOLD), 0, 1, False)
    elif ability == TAKE_ANY_3:
        offer_tokens(table, ALL_BUT_GOLD, ALL_BUT_GOLD, 3, False)
    if table.phase != ACTING:
        skip_if_idle(rules, state)


cdef inline void use_power(Table* table, int power) noexcept nogil:
    """Each works once in a turn, in any order, but none after the extra turn is bought."""
    cdef Seat* seat = &table.seats[table.seat]
    pay(table, seat, glass_or_gold(seat, price_of_power(seat, power)))
    seat.privileges -= power == BUY_EXTRA_TURN or power == BUY_STEAL
    table.turn.used |= bit(power)
    if power == BUY_EXTRA_TURN:
        table.turn.extra_turn, table.turn.used = True, seat.powers
    elif power == BUY_ROYAL:
        table.phase, table.turn.bought_royal = CHOOSING_ROYAL, True
    else:
        table.phase = STEALING if power == BUY_STEAL else CHOOSING_DECK
