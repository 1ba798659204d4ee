# What is written down of a game: its summary, its log, and the log as rows of tables.
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from variant cimport DECKS, FIRST_CITY, MAX_SEATS, POST_LANES, MoreSeat, StepCounts

from splendor.engine.interface.enums cimport MAX_NOBLES, MAX_ROW, NOTHING
from splendor.engine.interface.types cimport NO_MOVE, Move
from splendor.engine.support.machine cimport bit, count_bits, has_bit, lowest_bit, without_lowest
from splendor.engine.support.rows cimport Chunk, signed_bytes
from splendor.games.base.engine.enums cimport (
    ACTING, AVENGERS_TILE, BUY, DEALT, OVER, PASS, RESERVE, RETURN, TAKE, TIERS, TIME_TOKEN,
)
from splendor.games.base.engine.gems cimport COLOURS, GOLD, Gems, one
from splendor.games.base.engine.moves cimport gold_for_reserving, index_of, kind_of, move_of
from splendor.games.base.engine.records cimport Result, summarise as base_summarise
from splendor.games.base.engine.ruleset cimport Ruleset
from splendor.games.base.engine.state cimport (
    CardLanes, Seat, State, Table, card_at, card_in, has_power, is_marked, mark_card,
)
from splendor.games.base.engine.turn cimport leaves_gap
from splendor.games.expansions.engine.cities cimport cities_of
from splendor.games.expansions.engine.enums cimport (
    BEFORE_ACTION, CONQUERING, COPY, DISCARD, DOUBLED, FREE, GEM, KEEP, KEEPING, MAX_CITIES, PLACE,
    REMOVE, RESERVE_NOBLE, STEAL,
)
from splendor.games.expansions.engine.hidden cimport any_remembered
from splendor.games.expansions.engine.payment cimport bill_for, gold_cards_for
from splendor.games.expansions.engine.refusals cimport names_market_lane
from splendor.games.expansions.engine.trading_posts cimport SECOND_CARD
from splendor.games.expansions.engine.turn cimport (
    default_payment, has_openings, known_after, play_paying,
)

# One for each seat. Python reads it as a NumPy record with the innermost names.
cdef struct ExpansionResult:
    Result base
    StepCounts counts
    uint16_t extra_turns
    uint16_t steals
    uint16_t tags
    uint8_t posts
    uint8_t qualified  # it has the target, a city, or all that Marvel asks
    uint8_t avengers
    uint8_t time_token


cdef inline void summarise(
    const Ruleset* rules, const State* state, ExpansionResult* rows
) noexcept nogil:
    cdef Result base[MAX_SEATS]
    cdef const Seat* seat
    cdef const MoreSeat* more
    cdef int index
    memset(base, 0, sizeof(base))
    memset(rows, 0, rules.players * sizeof(ExpansionResult))
    base_summarise(rules, state, base)
    for index in range(rules.players):
        seat = &state.table.seats[index]
        more = &state.table.more.seats[index]
        rows[index].base = base[index]
        rows[index].counts = more.counts
        rows[index].extra_turns = state.table.more.powers[index].extra_turns
        rows[index].steals = state.table.more.powers[index].steals
        rows[index].tags = more.tags
        rows[index].posts = count_bits(more.goals & POST_LANES)
        rows[index].qualified = seat.need <= 0
        rows[index].avengers = has_power(seat, AVENGERS_TILE)
        rows[index].time_token = has_power(seat, TIME_TOKEN)


# The log of a game: its opening layout, then each decision.

cdef enum:
    MAX_OPENING = TIERS * MAX_ROW + MAX_NOBLES + MAX_CITIES

# Python reads it with these names.
cdef struct Event:
    Gems gems  # that the move itself gave the seat or cost it
    Gems windfall  # that effects then gave without a move; for an action, all before it too
    uint64_t revealed  # a byte for each card turned face up, in the order of memory; then NOTHING
    uint64_t revealed_2  # only powers can turn up more than eight
    uint64_t revealed_3
    uint16_t round
    uint16_t points  # the seat's, afterwards
    uint8_t seat
    uint8_t kind  # a MoveKind or a StepKind
    uint8_t choice  # the move's index
    uint8_t card  # that the move is about
    uint8_t other  # the second card of a look, or the one then put under the deck
    uint8_t noble  # the tile that visited, or was dealt
    uint8_t city  # likewise: first met or taken, or dealt
    uint8_t set_aside  # the noble tile that was reserved
    uint8_t posts  # a bit for each one gained
    uint8_t hidden  # whether the card came from a deck or a hand, not the market
    uint8_t extra_gold  # whether a purchase was paid otherwise than by default
    uint8_t gold_cards  # spent
    uint8_t conquest  # whether a purchase was one
    uint8_t is_step
    uint8_t is_opening  # whether it came before the action


cdef inline void begin_event(const Table* table, int kind, Event* event) noexcept nogil:
    memset(event, 0, sizeof(Event))
    event.round, event.seat, event.kind = table.round, table.seat, kind
    event.revealed = event.revealed_2 = event.revealed_3 = ~<uint64_t>0
    event.card = event.other = event.noble = event.city = event.set_aside = NOTHING


cdef inline void note_revealed(const Table* table, uint32_t lanes, Event* event) noexcept nogil:
    cdef uint64_t words[TIERS]
    cdef uint8_t* cards = <uint8_t*>words
    memset(words, NOTHING, sizeof(words))
    while lanes:
        cards[0] = card_in(&table.market, lowest_bit(lanes))
        cards, lanes = cards + 1, without_lowest(lanes)
    event.revealed, event.revealed_2, event.revealed_3 = words[0], words[1], words[2]


cdef inline int log_opening(const Ruleset* rules, const State* state, Event* events) noexcept nogil:
    cdef const Table* table = &state.table
    cdef int count = 0
    cdef int index
    for index in range(rules.market_lanes):
        if has_bit(table.shown, index):
            begin_event(table, DEALT, &events[count])
            note_revealed(table, bit(index), &events[count])
            count += 1
    for index in range(rules.options.noble_count):
        begin_event(table, DEALT, &events[count])
        events[count].noble = table.noble_tile[index]
        count += 1
    for index in range(rules.more.options.city_count):
        begin_event(table, DEALT, &events[count])
        events[count].city = table.more.city[index]
        count += 1
    return count


cdef inline void note_subject(
    const Ruleset* rules, const State* state, Move move, const Gems* payment, Event* event
) noexcept nogil:
    """Before the move is played."""
    cdef const Table* table = &state.table
    cdef const CardLanes* hand = &state.hands[table.seat]
    cdef int kind = kind_of(move)
    cdef int index = index_of(move)
    if kind == BUY:
        event.card = card_at(table, hand, index)
        event.gems = default_payment(rules, state, table.seat, index)
        if payment:
            event.extra_gold, event.gems = payment[0] != event.gems, payment[0]
        event.gold_cards = gold_cards_for(
            bill_for(rules, table, table.seat, event.card), event.gems
        )
        event.conquest = table.phase == CONQUERING
    elif kind == KEEP:
        event.card, event.other = card_in(hand, table.more.lane), hand.card[SECOND_CARD]
        if index:
            event.card, event.other = event.other, event.card
    elif names_market_lane(kind):
        event.card = card_in(&table.market, index)
    elif kind == DISCARD or kind == COPY:
        event.card = index if kind == DISCARD else table.more.acquired
    elif kind == RESERVE_NOBLE:
        event.set_aside = table.noble_tile[index]
    elif kind == RETURN or kind == GEM or kind == STEAL:
        event.gems = one(index % COLOURS if kind == STEAL else index)
    elif kind == TAKE:
        event.gems = rules.take_gems[index]
    elif kind == RESERVE and table.phase == ACTING:
        event.gems = gold_for_reserving(rules, table) * one(GOLD)
    event.is_step, event.is_opening = table.phase != ACTING, table.more.progress & BEFORE_ACTION
    event.hidden = (kind == RESERVE or kind == BUY) and not leaves_gap(rules, index)


cdef inline uint64_t signed_gems(const Event* event) noexcept nogil:
    cdef uint64_t spends = -<uint64_t>((event.kind == BUY) | (event.kind == RETURN))
    return (event.gems ^ spends) - spends


cdef inline void play_logged(
    const Ruleset* rules, State* state, Move move, const Gems* payment, Event* event
) noexcept nogil:
    """Play a move, and describe it by what changed."""
    cdef Table* table = &state.table
    cdef int mover = table.seat
    cdef Seat* seat = &table.seats[mover]
    cdef Seat before = seat[0]
    cdef uint32_t goals = table.more.seats[mover].goals
    cdef uint32_t known = known_after(table, move)
    cdef Gems opening = table.more.opening_gems if table.phase == ACTING else 0
    cdef uint32_t cities
    begin_event(table, kind_of(move), event)
    event.choice = index_of(move)
    note_subject(rules, state, move, payment, event)
    play_paying(rules, state, move, payment)
    event.points = seat.points
    event.posts = table.more.seats[mover].goals & ~goals & POST_LANES
    if table.shown & ~known:
        note_revealed(table, table.shown & ~known, event)
    cdef bint is_new_turn = table.phase == ACTING or table.more.progress & BEFORE_ACTION
    if has_openings(rules) and not event.is_opening:
        event.windfall = seat.tokens - before.tokens + opening - signed_gems(event)
        if is_new_turn and table.seat == mover:
            event.windfall -= table.more.opening_gems
    if event.kind == RESERVE:
        event.card = card_in(&state.hands[mover], lowest_bit(seat.held ^ before.held))
        if table.phase == KEEPING:
            event.other = state.hands[mover].card[SECOND_CARD]
    if seat.nobles != before.nobles:
        event.noble = table.noble_tile[lowest_bit(seat.nobles ^ before.nobles)]
    cities = cities_of(rules, table, mover)
    if cities and (is_new_turn or table.phase == OVER):
        event.city = table.more.city[lowest_bit(cities) - FIRST_CITY]


cdef inline void hide_choices_of_two(
    const State* world, Event* events, size_t count
) noexcept nogil:
    """Nobody sees which of two cards a rival keeps, so in a guessed world it keeps the first.

    Only the viewer remembers burials there. A card that had been drawn before keeps its place.
    """
    cdef uint64_t drawn[4]
    cdef Event* look
    cdef size_t index
    memset(drawn, 0, sizeof(drawn))
    for index in range(1, count):
        if events[index].kind != KEEP:
            continue
        look = &events[index - 1]
        if not any_remembered(&world.hands[look.seat]):
            if not is_marked(drawn, look.card) and not is_marked(drawn, look.other):
                look.card, look.other = events[index].card, events[index].other
                events[index].choice = 0
        mark_card(drawn, events[index].other)


cdef inline void rewrite_log(
    const Ruleset* rules, const State* state, const State* world, Event* events, size_t count
) noexcept nogil:
    """Make a state's log agree with a world that differs from it in hidden cards."""
    cdef const Table* table = &state.table
    cdef uint8_t stand_in[256]
    cdef uint32_t lanes
    cdef size_t index
    cdef int seat, deck, place
    for index in range(256):
        stand_in[index] = index
    for seat in range(rules.players):
        lanes = table.seats[seat].held
        while lanes:
            index = card_in(&state.hands[seat], lowest_bit(lanes))
            stand_in[index] = card_in(&world.hands[seat], lowest_bit(lanes))
            lanes = without_lowest(lanes)
    if table.phase == KEEPING:
        index = state.hands[table.seat].card[SECOND_CARD]
        stand_in[index] = world.hands[table.seat].card[SECOND_CARD]
    for deck in range(DECKS):
        for place in range(rules.tier_start[deck], rules.tier_start[deck] + table.buried[deck]):
            stand_in[state.decks[place]] = world.decks[place]
    for index in range(count):
        events[index].card = stand_in[events[index].card]
        events[index].other = stand_in[events[index].other]
    hide_choices_of_two(world, events, count)


cdef inline Move logged_move(const Event* event) noexcept nogil:
    return NO_MOVE if event.kind == DEALT else move_of(event.kind, event.choice)


# noinline
cdef inline void replay(const Ruleset* rules, State* state, const Event* event) noexcept nogil:
    play_paying(rules, state, logged_move(event), &event.gems)


# The events of the expansions and Marvel, as rows of turns and of purchases.

cdef enum:  # the actions beyond the kinds of move
    TAKE_TWO = PASS + 1
    RESERVE_BLIND = PASS + 2  # and one more, from an Orient deck

cdef enum:  # the facts of `write_turns`
    CARD_IDS
    CARD_DECKS
    NOBLE_IDS
    CITY_IDS
    POST_IDS

cdef struct TurnRow:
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

cdef struct PurchaseRow:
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


cdef inline void begin_turn(TurnRow* row, const Event* event, const Chunk* chunk) noexcept nogil:
    cdef bint is_pair = (event.kind == TAKE) & (event.gems & 0x0202020202ULL != 0)
    cdef bint is_blind = (event.kind == RESERVE) & event.hidden
    memset(row, 0, sizeof(TurnRow))
    row.round, row.seat, row.card = event.round, event.seat, chunk.facts[<int>CARD_IDS][event.card]
    row.noble = row.post = row.conquered = chunk.facts[<int>CARD_IDS][<int>NOTHING]
    row.action = event.kind + (TAKE_TWO - TAKE) * is_pair + is_blind * (
        RESERVE_BLIND - RESERVE + (chunk.facts[<int>CARD_DECKS][event.card] >= TIERS)
    )


cdef inline void add_step(TurnRow* row, const Event* event, const Chunk* chunk) noexcept nogil:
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


cdef inline size_t write_turns(Chunk chunk, void* out) noexcept nogil:
    cdef TurnRow* first = <TurnRow*>out - 1
    cdef TurnRow* row = first
    cdef const Event* event
    cdef uint64_t change = 0
    cdef int early_cards = 0  # taken free before the action
    cdef size_t index
    for index in range(chunk.size):
        event = <const Event*>chunk.events + index
        if event.is_opening:
            early_cards += event.kind == FREE
            continue
        if event.kind <= PASS and not event.is_step:
            row, change = row + 1, 0
            begin_turn(row, event, &chunk)
            row.free_cards, early_cards = early_cards, 0
        elif row != first and row.game == <uint64_t>chunk.games[index]:
            add_step(row, event, &chunk)
        else:  # the deal, or the rest of a turn that was begun earlier
            continue
        change += signed_gems(event) + event.windfall
        row.game, row.gems, row.points = chunk.games[index], signed_bytes(change), event.points
        row.city = chunk.facts[<int>CITY_IDS][event.city]
        row.discards += event.gold_cards
        if event.noble != NOTHING:
            row.noble = chunk.facts[<int>NOBLE_IDS][event.noble]
        if event.posts:
            row.post = chunk.facts[<int>POST_IDS][lowest_bit(event.posts)]
    return row - first


cdef inline size_t write_purchases(Chunk chunk, void* out) noexcept nogil:
    """The facts are the cards' ids, tiers, bonuses, points, kinds and tags."""
    cdef PurchaseRow* rows = <PurchaseRow*>out
    cdef const Event* event
    cdef size_t index, at, count = 0
    for index in range(chunk.size):
        event = <const Event*>chunk.events + index
        at = count if event.kind == COPY else 0
        while at and rows[at - 1].game == <uint64_t>chunk.games[index]:
            at -= 1
            if rows[at].card == <uint32_t>chunk.facts[0][event.card]:
                rows[at].bonus = event.choice % DOUBLED
        rows[count] = PurchaseRow(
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
    return count
