"""Duel's events, as rows of turns and of purchases."""
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from splendor._engine.duel.enums cimport (
    ACTING, BUY, CLAIM, DEALT, REPLENISH, RESERVE_DECK, RETURN, SPEND_PRIVILEGE, TAKING_GOLD,
)
from splendor._engine.duel.events cimport Event
from splendor._engine.seam.enums cimport NOTHING
from splendor._native.table_rows cimport Chunk, chunk_of, room_for, signed_bytes, start_of

cdef enum:
    BUY_COUNTERFEITER = CLAIM + 1  # the one action beyond the kinds of move

cdef enum:  # the facts of `turns`, in each of which another kind of card gives -1
    CARD_IDS
    COUNTERFEITER_IDS
    ROYAL_IDS
    FACTS

cdef struct Turn:
    uint64_t game
    uint64_t gems
    uint32_t card
    uint32_t counterfeiter
    uint32_t royal
    uint16_t round
    uint16_t points
    uint16_t crowns
    uint16_t returned
    uint8_t seat
    uint8_t extra_turn
    uint8_t privileges
    uint8_t replenished
    uint8_t action

cdef struct Purchase:
    uint64_t game
    uint64_t gems
    uint32_t card
    uint16_t round
    uint8_t seat
    uint8_t reserved
    uint8_t tier
    uint8_t bonus
    uint8_t points
    uint8_t crowns

cdef bytes counting = bytes(range(1, 256))
# Each struct's size, and its fields when its bytes count up from one; see records.py.
TURN_PROBE = sizeof(Turn), <object>(<Turn*><char*>counting)[0]
PURCHASE_PROBE = sizeof(Purchase), <object>(<Purchase*><char*>counting)[0]


cdef inline uint32_t higher(uint32_t known, int32_t other) noexcept nogil:
    return max(<int32_t>known, other)


cdef inline void add_event(Turn* row, const Event* event, const Chunk* chunk) noexcept nogil:
    cdef int32_t counterfeiter = chunk.facts[<int>COUNTERFEITER_IDS][event.card]
    if event.phase == ACTING and event.kind <= CLAIM:
        row.action = event.kind if counterfeiter < 0 else <int>BUY_COUNTERFEITER
        row.card = chunk.facts[<int>CARD_IDS][event.card]
    if event.unseen and event.phase == TAKING_GOLD and row.action == RESERVE_DECK:
        row.card = chunk.facts[<int>CARD_IDS][event.drawn_1]
    row.privileges += event.kind == SPEND_PRIVILEGE
    row.replenished |= event.kind == REPLENISH
    row.returned += event.kind == RETURN
    row.counterfeiter = higher(row.counterfeiter, counterfeiter)
    row.royal = higher(row.royal, chunk.facts[<int>ROYAL_IDS][event.card])
    row.points, row.crowns = event.points, event.crowns


def turns(log, games, facts):
    cdef Chunk chunk = chunk_of(log, games, facts, sizeof(Event), FACTS)
    cdef bytes content = room_for(chunk, sizeof(Turn))
    cdef Turn* first = <Turn*>start_of(content)
    cdef Turn* row = first
    cdef const Event* event
    cdef uint64_t change = 0
    cdef int turn = -1
    cdef size_t index
    memset(first, 0, sizeof(Turn))
    with nogil:
        for index in range(chunk.size):
            event = <const Event*>chunk.events + index
            if event.kind == DEALT:
                turn = -1
                continue
            if event.turn != turn:
                row, change, turn = row + 1, 0, event.turn
                memset(row, 0, sizeof(Turn))
                row.game, row.round, row.seat = chunk.games[index], event.round, event.seat
                row.extra_turn = turn > 0 and (row - 1).seat == event.seat
                row.counterfeiter = row.royal = chunk.facts[<int>CARD_IDS][<int>NOTHING]
            change += event.gained - event.paid
            row.gems = signed_bytes(change)
            add_event(row, event, &chunk)
    return content, 1, row - first


def purchases(log, games, facts):
    """Of jewel cards. The facts are their ids, tiers, bonuses, points and crowns."""
    cdef Chunk chunk = chunk_of(log, games, facts, sizeof(Event), 5)
    cdef bytes content = room_for(chunk, sizeof(Purchase))
    cdef Purchase* rows = <Purchase*>start_of(content)
    cdef const Event* event
    cdef size_t index, count = 0
    with nogil:
        for index in range(chunk.size):
            event = <const Event*>chunk.events + index
            rows[count] = Purchase(
                game=chunk.games[index],
                gems=event.paid,
                card=chunk.facts[0][event.card],
                round=event.round,
                seat=event.seat,
                reserved=event.from_hand,
                tier=chunk.facts[1][event.card],
                bonus=chunk.facts[2][event.card],
                points=chunk.facts[3][event.card],
                crowns=chunk.facts[4][event.card],
            )
            count += (event.kind == BUY) & (chunk.facts[0][event.card] >= 0)
    return content, 0, count
