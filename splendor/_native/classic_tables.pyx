"""The base game's events, as rows of turns and of purchases."""
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from splendor._engine.classic.enums cimport BUY, DEALT, PASS, RESERVE, RETURN, TAKE
from splendor._engine.classic.events cimport Event
from splendor._native.table_rows cimport Chunk, chunk_of, room_for, signed_bytes, start_of

cdef enum:  # the actions beyond the kinds of move
    TAKE_TWO = PASS + 1
    RESERVE_BLIND = PASS + 2

cdef struct Turn:
    uint64_t game
    uint64_t gems
    uint32_t card
    uint32_t noble
    uint16_t round
    uint16_t points
    uint16_t returned
    uint8_t seat
    uint8_t action

cdef struct Purchase:
    uint64_t game
    uint64_t gems
    uint32_t card
    uint16_t round
    uint16_t points
    uint8_t seat
    uint8_t reserved
    uint8_t tier
    uint8_t bonus

cdef bytes counting = bytes(range(1, 256))
# Each struct's size, and its fields when its bytes count up from one; see records.py.
TURN_PROBE = sizeof(Turn), <object>(<Turn*><char*>counting)[0]
PURCHASE_PROBE = sizeof(Purchase), <object>(<Purchase*><char*>counting)[0]


def turns(log, games, facts):
    """The facts are the ids of the cards and of the nobles."""
    cdef Chunk chunk = chunk_of(log, games, facts, sizeof(Event), 2)
    cdef bytes content = room_for(chunk, sizeof(Turn))
    cdef Turn* rows = <Turn*>start_of(content)
    cdef const Event* event
    cdef const Event* action = <const Event*>chunk.events
    cdef uint64_t change = 0, returned = 0, goes_on, spends
    cdef size_t index, count = 0
    cdef bint is_pair
    # Each event writes its turn's row afresh, since the CPU could not predict a branch on its kind.
    with nogil:
        for index in range(chunk.size):
            event = <const Event*>chunk.events + index
            if event.kind == DEALT:
                continue
            goes_on, spends = -<uint64_t>(event.kind > PASS), -<uint64_t>(event.kind > RESERVE)
            count += event.kind <= PASS
            action = <const Event*>(<size_t>action & goes_on | <size_t>event & ~goes_on)
            change = (change & goes_on) + ((event.gems ^ spends) - spends)
            returned = (returned & goes_on) + (event.kind == RETURN)
            is_pair = (action.kind == TAKE) & (action.gems & 0x0202020202ULL != 0)
            rows[count] = Turn(
                game=chunk.games[index],
                gems=signed_bytes(change),
                card=chunk.facts[0][action.card],
                noble=chunk.facts[1][event.noble],
                round=event.round,
                points=event.points,
                returned=returned,
                seat=event.seat,
                action=action.kind + (TAKE_TWO - TAKE) * is_pair
                + (RESERVE_BLIND - RESERVE) * ((action.kind == RESERVE) & action.hidden),
            )
    return content, 1, count


def purchases(log, games, facts):
    """The facts are the cards' ids, tiers, bonuses and points."""
    cdef Chunk chunk = chunk_of(log, games, facts, sizeof(Event), 4)
    cdef bytes content = room_for(chunk, sizeof(Purchase))
    cdef Purchase* rows = <Purchase*>start_of(content)
    cdef const Event* event
    cdef size_t index, count = 0
    with nogil:
        for index in range(chunk.size):
            event = <const Event*>chunk.events + index
            rows[count] = Purchase(
                game=chunk.games[index],
                gems=event.gems,
                card=chunk.facts[0][event.card],
                round=event.round,
                points=chunk.facts[3][event.card],
                seat=event.seat,
                reserved=event.hidden,
                tier=chunk.facts[1][event.card],
                bonus=chunk.facts[2][event.card],
            )
            count += event.kind == BUY
    return content, 0, count
