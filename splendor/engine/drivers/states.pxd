# The position before each turn of a game, as rows, by playing its log again.
from libc.stdint cimport uint32_t, uint64_t

from game cimport (
    Event, Observation, Ruleset, State, begins_turn, card_at, describe_state, is_main_action,
    logged_move, observe, offers_in, replay, round_of, to_move,
)

from splendor.engine.interface.types cimport NO_MOVE
from splendor.engine.support.machine cimport has_bit, lowest_bit, without_lowest
from splendor.engine.support.rows cimport OfferRow, Offers, Scribe, StateRow


cdef inline OfferRow* write_offers(
    const Ruleset* rules, const State* state, uint64_t game, uint32_t turn, OfferRow* row
) noexcept nogil:
    cdef Observation seen = observe(state)
    cdef Offers offers = offers_in(rules, seen)
    cdef uint32_t lanes = offers.shown | offers.held
    cdef int lane
    while lanes:
        lane, lanes = lowest_bit(lanes), without_lowest(lanes)
        row[0] = OfferRow(
            game, turn, round_of(state), to_move(state), card_at(seen.table, seen.hand, lane),
            has_bit(offers.held, lane), has_bit(offers.affordable, lane),
        )
        row += 1
    return row


cdef inline void write_states(
    const Ruleset* rules, State* state, const Event* events, size_t count, uint64_t game,
    Scribe* scribe,
) noexcept nogil:
    """From the state in which the log begins. That may be after a step that opens a turn."""
    cdef StateRow* row
    cdef uint32_t turn = 0
    cdef size_t index
    for index in range(count):
        if logged_move(&events[index]) == NO_MOVE:
            continue
        if begins_turn(state) if turn else is_main_action(observe(state)):
            if scribe.states:
                row, scribe.states = scribe.states, scribe.states + 1
                row.game, row.turn = game, turn
                row.round, row.seat = round_of(state), to_move(state)
                describe_state(rules, state, row)
            if scribe.offers:
                scribe.offers = write_offers(rules, state, game, turn, scribe.offers)
            turn += 1
        replay(rules, state, &events[index])
