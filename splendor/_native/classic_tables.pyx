"""The base game's events, as rows of turns and of purchases. NumPy reads the structs' fields."""
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

from splendor._core.engine cimport insist
from splendor._engine.classic.enums cimport BUY, DEALT, PASS, RESERVE, RETURN, TAKE
from splendor._engine.classic.events cimport Event

import numpy as np

cdef enum:
    TAKE_TWO = PASS + 1
    RESERVE_BLIND = PASS + 2

cdef uint64_t SIGNS = 0x8080808080808080ULL
cdef uint64_t PAIRS = 0x0202020202ULL

cdef struct Turn:
    int64_t game
    int8_t gems[8]  # gained less spent
    int32_t card
    int32_t noble
    uint16_t round
    uint16_t points
    uint8_t seat
    uint8_t action
    uint16_t returned

cdef struct Purchase:
    int64_t game
    uint8_t gems[8]
    int32_t card
    uint16_t round
    uint8_t seat
    uint8_t reserved
    int32_t points
    uint16_t tier
    uint16_t bonus

cdef Turn a_turn
cdef Purchase a_purchase
TURN = np.asarray(<Turn[:1]>&a_turn).dtype
PURCHASE = np.asarray(<Purchase[:1]>&a_purchase).dtype


cdef const Event* events_in(const uint8_t[::1] log, size_t count) except NULL:
    insist(count and <size_t>log.shape[0] == count * sizeof(Event), "another log")
    return <const Event*>&log[0]


def turns(
    const uint8_t[::1] log, const int64_t[::1] games, const int32_t[::1] card_ids,
    const int32_t[::1] noble_ids,
):
    """`games` has the number of each event's game, and the ids go by the engine's indexes."""
    cdef size_t index, count = 0, size = games.shape[0]
    cdef const Event* events = events_in(log, size)
    cdef const Event* event
    cdef const Event* action = events
    cdef uint64_t change = 0, goes_on, spends, signed_bytes
    cdef int returned = 0
    cdef Turn* row
    insist(card_ids.shape[0] == 256 == noble_ids.shape[0], "too few ids")
    table = np.empty(size + 1, TURN)
    cdef Turn[::1] rows = table
    # Each event writes its turn's row afresh, since the CPU could not predict a branch on its kind.
    with nogil:
        for index in range(size):
            event = &events[index]
            if event.kind == DEALT:
                continue
            goes_on, spends = -<uint64_t>(event.kind > PASS), -<uint64_t>(event.kind > RESERVE)
            count += 1 + goes_on
            action = <const Event*>(<size_t>action & goes_on | <size_t>event & ~goes_on)
            change = (change & goes_on) + ((event.gems ^ spends) - spends)
            returned = (returned & goes_on) + (event.kind == RETURN)
            signed_bytes = (change + SIGNS) ^ SIGNS  # undoes the borrows between bytes
            row = &rows[count]
            memcpy(row.gems, &signed_bytes, 8)
            row.game, row.round, row.seat = games[index], event.round, event.seat
            row.card, row.noble = card_ids[action.card], noble_ids[event.noble]
            row.points, row.returned = event.points, returned
            row.action = (
                action.kind
                + (TAKE_TWO - TAKE) * ((action.kind == TAKE) & (action.gems & PAIRS != 0))
                + (RESERVE_BLIND - RESERVE) * ((action.kind == RESERVE) & action.hidden)
            )
    return table[1:count + 1]


def purchases(const uint8_t[::1] log, const int64_t[::1] games, const int32_t[:, ::1] cards):
    """`cards` has the id, tier, bonus and points for each of the engine's indexes."""
    cdef size_t index, count = 0, size = games.shape[0]
    cdef const Event* events = events_in(log, size)
    cdef const Event* event
    cdef Purchase* row
    insist(cards.shape[0] == 256 and cards.shape[1] == 4, "too few cards")
    table = np.empty(size, PURCHASE)
    cdef Purchase[::1] rows = table
    with nogil:
        for index in range(size):
            event, row = &events[index], &rows[count]
            memcpy(row.gems, &event.gems, 8)
            row.game, row.round, row.seat = games[index], event.round, event.seat
            row.card, row.tier = cards[event.card, 0], cards[event.card, 1]
            row.bonus, row.points = cards[event.card, 2], cards[event.card, 3]
            row.reserved = event.hidden
            count += event.kind == BUY
    return table[:count]
