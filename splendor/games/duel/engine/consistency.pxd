# What must hold between decisions. Only the checked build runs this.
from libc.stdint cimport uint8_t
from libc.string cimport memset

from splendor.engine.interface.enums cimport MAX_CARDS
from splendor.engine.interface.types cimport Move
from splendor.engine.support.machine cimport SPLENDOR_CHECKED, count_bits, has_bit, invariant
from splendor.games.duel.engine.board cimport cells_of
from splendor.games.duel.engine.enums cimport DECKS, OVER, ROYAL_WIDTH, SEATS
from splendor.games.duel.engine.moves cimport MAX_MOVES, hand_room, list_moves, token_room
from splendor.games.duel.engine.ruleset cimport GOLD, KINDS, LANES, Ruleset, count_of
from splendor.games.duel.engine.state cimport LOOK_DEPTH, Seat, State, Table, is_in_set, observe


cdef inline void audit_tokens(const Ruleset* rules, const Table* table) noexcept nogil:
    cdef int kind, count
    for kind in range(KINDS):
        count = count_bits(cells_of(table, kind)) + count_of(table.bag, kind)
        count += count_of(table.seats[0].tokens, kind) + count_of(table.seats[1].tokens, kind)
        invariant(count == count_of(rules.supply, kind), "tokens are conserved")
    invariant(table.golds == cells_of(table, GOLD), "the mask of gold is right")
    count = table.seats[0].privileges + table.seats[1].privileges
    invariant(count <= rules.options.privileges, "privileges are conserved")
    invariant(token_room(rules, &table.seats[1 - table.seat]) >= 0, "the token limit is kept")


cdef inline void audit_cards(const Ruleset* rules, const State* state) noexcept nogil:
    cdef const Table* table = &state.table
    cdef uint8_t found[MAX_CARDS + 1]
    cdef int deck, at, seat
    memset(found, 0, sizeof(found))
    for deck in range(DECKS):
        invariant((table.deck_size[deck] > 0) == has_bit(table.stocked, deck), "stocked is right")
        invariant(table.buried[deck] <= table.deck_size[deck], "buried cards are in their deck")
        for at in range(table.deck_size[deck]):
            found[state.decks[rules.deck_start[deck] + at]] += 1
    for at in range(ROYAL_WIDTH):
        found[table.royals[at]] += 1
    for at in range(LOOK_DEPTH):
        found[state.hands[table.seat].looked_at[at]] += has_bit(table.turn.looked, at)
    for at in range(LANES):
        found[table.market.card[at]] += has_bit(table.shown, at)
        for seat in range(SEATS):
            found[state.hands[seat].lanes.card[at]] += has_bit(table.seats[seat].held, at)
    for at in range(rules.card_count):
        found[at] += is_in_set(table.seats[0].owned, at) + is_in_set(table.seats[1].owned, at)
        invariant(found[at] == 1, "each card is in one place")


cdef inline void audit_seat(const Ruleset* rules, const Table* table, int index) noexcept nogil:
    cdef const Seat* seat = &table.seats[index]
    cdef int points = rules.seats[index].starting_points
    cdef int crowns = rules.seats[index].starting_crowns
    cdef int card
    for card in range(rules.card_count):
        points += is_in_set(seat.owned, card) * rules.cards[card].points
        crowns += is_in_set(seat.owned, card) * rules.cards[card].crowns
    invariant(points == seat.points and crowns == seat.crowns, "points and crowns are the cards'")
    invariant(hand_room(rules, seat) >= 0, "the hand's limit is kept")


# noinline
cdef inline void audit(const Ruleset* rules, const State* state) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef int seat
    audit_tokens(rules, &state.table)
    audit_cards(rules, state)
    for seat in range(SEATS):
        audit_seat(rules, &state.table, seat)
    invariant(
        (list_moves(rules, observe(state), moves) == 0) == (state.table.phase == OVER),
        "there is a move until the game is over",
    )


cdef inline void check_consistency(const Ruleset* rules, const State* state) noexcept nogil:
    if SPLENDOR_CHECKED:
        audit(rules, state)
