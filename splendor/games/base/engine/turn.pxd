# A turn: one action, then returns, then a noble. Moves that reach here are legal.
# `mover` is always table.seat; a batch knows it for all its games, which saves looking it up.
from libc.stdint cimport uint32_t

from splendor.engine.interface.enums cimport NOTHING
from splendor.engine.interface.types cimport Move
from splendor.engine.support.machine cimport bit, invariant, lowest_bit, rarely, without_lowest
from splendor.engine.support.simd cimport Lanes, store
from splendor.games.base.engine.consistency cimport check_consistency
from splendor.games.base.engine.ending cimport end_turn
from splendor.games.base.engine.enums cimport (
    BUY, CHOOSING_NOBLE, NOBLE, PASS, RESERVE, RETURN, RETURNING, TAKE,
)
from splendor.games.base.engine.gems cimport GOLD, Gems, one
from splendor.games.base.engine.moves cimport gold_for_reserving, index_of, kind_of
from splendor.games.base.engine.nobles cimport distance_with, nobles_met, waiting_nobles
from splendor.games.base.engine.payment cimport least_gold_payment
from splendor.games.base.engine.ruleset cimport FIRST_PAIR, Card, Ruleset
from splendor.games.base.engine.state cimport (
    Seat, State, Table, card_at, card_in, draw, mark_card, put_card, refill, token_limit_of,
    tokens_held,
)


cdef inline void receive(Table* table, Seat* seat, Gems gems) noexcept nogil:
    seat.tokens += gems
    table.bank -= gems


cdef inline void note_points(Table* table, const Seat* seat) noexcept nogil:
    table.top_points = max(table.top_points, seat.points)


cdef inline void score(Table* table, Seat* seat, int points) noexcept nogil:
    seat.points += points
    note_points(table, seat)


cdef inline void take(
    const Ruleset* rules, Table* table, size_t mover, size_t which
) noexcept nogil:
    cdef Seat* seat = &table.seats[mover]
    receive(table, seat, rules.take_gems[which])
    seat.counts.takes[which >= FIRST_PAIR] += 1


cdef inline void put_in_hand(
    const Ruleset* rules, State* state, size_t mover, int lane
) noexcept nogil:
    cdef Table* table = &state.table
    cdef Seat* seat = &table.seats[mover]
    cdef int free_lane = lowest_bit(rules.hand_lanes & ~seat.held)
    cdef int slot = free_lane - rules.market_lanes
    cdef bint blind = lane >= rules.market_lanes
    cdef int card
    if blind:
        card = draw(rules, state, lane - rules.market_lanes)
        seat.known[slot] = NOTHING
    else:
        card = card_in(&table.market, lane)
        seat.known[slot] = card
    put_card(rules, &state.hands[mover], free_lane, card)
    seat.known_tier[slot] = rules.card_tier[card]
    seat.held |= bit(free_lane)


cdef inline void reserve(const Ruleset* rules, State* state, size_t mover, int lane) noexcept nogil:
    cdef Seat* seat = &state.table.seats[mover]
    put_in_hand(rules, state, mover, lane)
    seat.counts.reserves[lane >= rules.market_lanes] += 1
    receive(&state.table, seat, gold_for_reserving(rules, &state.table) * one(GOLD))


cdef inline Gems default_payment(
    const Ruleset* rules, const State* state, size_t mover, size_t lane
) noexcept nogil:
    cdef size_t card = card_at(&state.table, &state.hands[mover], lane)
    return least_gold_payment(&state.table.seats[mover], rules.cards[card].cost)


cdef inline void gain_card(Seat* seat, const Card* card, Gems payment) noexcept nogil:
    """What a purchase does to the buyer's holdings."""
    seat.tokens -= payment
    seat.bonuses += one(card.colour)
    seat.cards += 1
    seat.points += card.points


cdef inline void buy(
    const Ruleset* rules, State* state, size_t mover, size_t lane, Gems payment
) noexcept nogil:
    cdef Table* table = &state.table
    cdef Seat* seat = &table.seats[mover]
    cdef size_t index = card_at(table, &state.hands[mover], lane)
    cdef const Card* card = &rules.cards[index]
    cdef Lanes distance = distance_with(table, mover, card.colour)
    gain_card(seat, card, payment)
    table.bank += payment
    seat.held &= ~bit(lane)
    seat.claims = nobles_met(seat, distance)
    seat.last_purchase = table.round
    seat.counts.buys[rules.card_tier[index]] += 1
    note_points(table, seat)
    mark_card(table.sold, index)
    store(table.noble_distance[mover], distance)


cdef inline bint leaves_gap(const Ruleset* rules, int lane) noexcept nogil:
    """Whether the card bought or reserved came from the market."""
    return lane < rules.market_lanes


cdef inline void pass_turn(Table* table) noexcept nogil:
    table.passes += 1


cdef inline bint must_return(const Ruleset* rules, const Table* table, size_t mover) noexcept nogil:
    return tokens_held(&table.seats[mover]) > token_limit_of(rules, table, mover)


cdef inline void begin_returns(Table* table) noexcept nogil:
    table.phase = RETURNING


cdef inline void return_token(Table* table, size_t mover, int colour) noexcept nogil:
    table.seats[mover].tokens -= one(colour)
    table.bank += one(colour)


cdef inline void receive_noble(Table* table, int place) noexcept nogil:
    """Nothing is spent, and the noble is not replaced."""
    cdef Seat* seat = &table.seats[table.seat]
    table.nobles &= ~bit(place)
    seat.nobles |= bit(place)
    score(table, seat, table.noble_points[place])


cdef inline void after_returns(const Ruleset* rules, Table* table, size_t mover) noexcept nogil:
    """One noble a turn, after any action or a pass; among several the player chooses."""
    cdef uint32_t waiting = waiting_nobles(rules, table, mover)
    if rarely(waiting != 0):
        if without_lowest(waiting):
            table.phase = CHOOSING_NOBLE
            return
        receive_noble(table, lowest_bit(waiting))
    end_turn(rules, table, mover)


cdef inline void after_action(const Ruleset* rules, Table* table) noexcept nogil:
    if must_return(rules, table, table.seat):
        begin_returns(table)
    else:
        after_returns(rules, table, table.seat)


cdef inline void choose_noble(const Ruleset* rules, Table* table, int place) noexcept nogil:
    receive_noble(table, place)
    end_turn(rules, table, table.seat)


cdef inline void play_paying(
    const Ruleset* rules, State* state, Move move, const Gems* payment
) noexcept nogil:
    """Make a move and go on to the next decision. A null payment spends the least gold."""
    cdef Table* table = &state.table
    cdef int kind = kind_of(move)
    cdef int index = index_of(move)
    cdef size_t mover = table.seat
    cdef Gems gems
    if rarely(kind == NOBLE):
        choose_noble(rules, table, index)
    else:
        if kind == TAKE:
            take(rules, table, mover, index)
        elif kind == BUY or kind == RESERVE:
            if kind == RESERVE:
                reserve(rules, state, mover, index)
            else:
                gems = payment[0] if payment else default_payment(rules, state, mover, index)
                buy(rules, state, mover, index, gems)
            if leaves_gap(rules, index):
                refill(rules, state, index)
        elif kind == RETURN:
            return_token(table, mover, index)
        else:
            invariant(kind == PASS, "a move is of a known kind")
            pass_turn(table)
        after_action(rules, table)
    check_consistency(rules, state)


cdef inline void play(const Ruleset* rules, State* state, Move move) noexcept nogil:
    play_paying(rules, state, move, NULL)
