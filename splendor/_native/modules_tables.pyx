"""The events of the expansions and Marvel, as rows of turns and of purchases."""
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from splendor._engine.classic.enums cimport BUY, DEALT, PASS, RESERVE, RETURN, TAKE, TIERS
from splendor._engine.modules.enums cimport (
    COPY, DISCARD, DOUBLED, FREE, GEM, KEEP, PLACE, REMOVE,
)
from splendor._engine.modules.events cimport Event
from splendor._engine.seam.enums cimport NOTHING
from splendor._engine.support.machine cimport lowest_bit
from splendor._native.table_rows cimport Chunk, chunk_of, room_for, signed_bytes, start_of

cdef enum:  # the actions beyond the kinds of move
    TAKE_TWO = PASS + 1
    RESERVE_BLIND = PASS + 2  # and one more, from an Orient deck

cdef enum:  # the facts of `turns`
    CARD_IDS
    CARD_DECKS
    NOBLE_IDS
    CITY_IDS
    POST_IDS
    FACTS

cdef struct Turn:
    uint64_t game
    uint64_t gems
    uint32_t card
    uint32_t noble
    uint32_t city
    uint32_t post
    uint32_t conquered
    uint16_t round
    uint16_t points
    uint16_t returned
    uint16_t discards
    uint8_t seat
    uint8_t action
    uint8_t free_cards
    uint8_t stronghold  # the first step: 0 for none, then placed, moved or removed

cdef struct Purchase:
    uint64_t game
    uint64_t gems
    uint32_t card
    uint16_t round
    uint8_t points
    uint8_t seat
    uint8_t reserved
    uint8_t tier
    uint8_t bonus
    uint8_t kind
    uint8_t free
    uint8_t gold_cards
    uint8_t conquest
    uint8_t tags

cdef bytes counting = bytes(range(1, 256))
# Each struct's size, and its fields when its bytes count up from one; see records.py.
TURN_PROBE = sizeof(Turn), <object>(<Turn*><char*>counting)[0]
PURCHASE_PROBE = sizeof(Purchase), <object>(<Purchase*><char*>counting)[0]


cdef inline void begin_turn(Turn* row, const Event* event, const Chunk* chunk) noexcept nogil:
    cdef bint is_pair = (event.kind == TAKE) & (event.gems & 0x0202020202ULL != 0)
    cdef bint is_blind = (event.kind == RESERVE) & event.hidden
    memset(row, 0, sizeof(Turn))
    row.round, row.seat, row.card = event.round, event.seat, chunk.facts[<int>CARD_IDS][event.card]
    row.noble = row.post = row.conquered = chunk.facts[<int>CARD_IDS][<int>NOTHING]
    row.action = event.kind + (TAKE_TWO - TAKE) * is_pair + is_blind * (
        RESERVE_BLIND - RESERVE + (chunk.facts[<int>CARD_DECKS][event.card] >= TIERS)
    )


cdef inline void add_step(Turn* row, const Event* event, const Chunk* chunk) noexcept nogil:
    row.returned += event.kind == RETURN
    row.free_cards += event.kind == FREE
    row.discards += event.kind == DISCARD
    if event.kind == KEEP:
        row.card = chunk.facts[<int>CARD_IDS][event.card]
    if event.conquest:
        row.conquered = chunk.facts[<int>CARD_IDS][event.card]
    row.stronghold += (
        ((row.stronghold == 0) & (event.kind >= PLACE) & (event.kind <= REMOVE))
        * (event.kind + 1 - PLACE)
    )


def turns(log, games, facts):
    cdef Chunk chunk = chunk_of(log, games, facts, sizeof(Event), FACTS)
    cdef bytes content = room_for(chunk, sizeof(Turn))
    cdef Turn* first = <Turn*>start_of(content)
    cdef Turn* row = first
    cdef const Event* event
    cdef uint64_t change = 0, spends
    cdef size_t index
    with nogil:
        for index in range(chunk.size):
            event = <const Event*>chunk.events + index
            if event.kind == DEALT:
                continue
            if event.kind <= PASS and not event.conquest:
                row, change = row + 1, 0
                begin_turn(row, event, &chunk)
            else:
                add_step(row, event, &chunk)
            spends = -<uint64_t>((event.kind > RESERVE) & (event.kind != GEM))
            change += (event.gems ^ spends) - spends
            row.game, row.gems, row.points = chunk.games[index], signed_bytes(change), event.points
            row.city = chunk.facts[<int>CITY_IDS][event.city]
            row.discards += event.gold_cards
            if event.noble != NOTHING:
                row.noble = chunk.facts[<int>NOBLE_IDS][event.noble]
            if event.posts:
                row.post = chunk.facts[<int>POST_IDS][lowest_bit(event.posts)]
    return content, 1, row - first


def purchases(log, games, facts):
    """The facts are the cards' ids, tiers, bonuses, points, kinds and tags."""
    cdef Chunk chunk = chunk_of(log, games, facts, sizeof(Event), 6)
    cdef bytes content = room_for(chunk, sizeof(Purchase))
    cdef Purchase* rows = <Purchase*>start_of(content)
    cdef const Event* event
    cdef size_t index, count = 0
    with nogil:
        for index in range(chunk.size):
            event = <const Event*>chunk.events + index
            if event.kind == COPY and count:
                rows[count - 1].bonus = event.choice % DOUBLED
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
                kind=chunk.facts[4][event.card],
                free=event.kind == FREE,
                gold_cards=event.gold_cards,
                conquest=event.conquest,
                tags=chunk.facts[5][event.card],
            )
            count += (event.kind == BUY) | (event.kind == FREE)
    return content, 0, count
