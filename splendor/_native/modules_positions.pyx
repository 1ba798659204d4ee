"""Setting up any position of the expansions or Marvel. Components are indexes here, not ids."""
from variant cimport FIRST_CITY, MoreTable, Tiles

from splendor._engine.classic.state cimport is_marked, mark_card
from splendor._engine.modules cimport setup, trading_posts
from splendor._engine.modules.cities cimport take_city
from splendor._engine.modules.enums cimport CHOOSING_CITY, CONQUERING, KEEPING, MAX_CITIES
from splendor._engine.modules.events cimport begin_event
from splendor._engine.modules.marvel cimport take_avengers_tile
from splendor._engine.modules.orient cimport pair_copy, reserve_noble
from splendor._engine.modules.standing cimport recount
from splendor._engine.modules.strongholds cimport place_stronghold
from splendor._engine.modules.trading_posts cimport (
    BURIAL_NUMBERS, BURIED_CARDS, REMEMBERED, SECOND_CARD,
)
from splendor._engine.modules.turn cimport acquire

include "classic_positions.pxi"


cdef void list_cities(const Ruleset* rules, list given, uint8_t* cities) except *:
    cdef const Tiles* tiles = &rules.more.city_tiles
    cdef int place
    insist(len(given) == rules.more.options.city_count, "the wrong number of cities")
    for place in range(len(given)):
        cities[place] = given[place]
        insist(cities[place] < tiles.first_face[tiles.count], "an unknown city")


cdef void give_cards(const Ruleset* rules, Table* table, int owner, dict seat) except *:
    for card in seat["cards"]:
        acquire(rules, table, owner, checked(rules, card), False)
        if card in seat["copies"]:
            pair_copy(table, owner, seat["copies"][card])


cdef void give_pieces(const Ruleset* rules, Table* table, int owner, dict seat) except *:
    for post in seat["posts"]:
        insist(0 <= post < rules.more.post_count, "an unknown post")
        trading_posts.gain_post(rules, table, owner, post)
    for place in seat["cities"]:
        insist(0 <= place < rules.more.options.city_count, "an unknown city")
        take_city(table, owner, FIRST_CITY + place)
    for place in seat["reserved_nobles"]:
        insist(0 <= place < rules.options.noble_count, "an unknown noble")
        reserve_noble(table, owner, place)
    for lane in seat["strongholds"]:
        insist(0 <= lane < rules.market_lanes, "an unknown place in the market")
        place_stronghold(table, owner, lane)
    if seat["avengers"]:
        take_avengers_tile(rules, table, owner)


cdef void bury(Position position, int card, int witness) except *:
    """`witness` is the seat that remembers it, or negative."""
    cdef State* state = state_of(position)
    cdef const Ruleset* rules = <const Ruleset*>position.rules
    cdef MoreTable* more = &state.table.more
    cdef int slot, deck = rules.card_tier[checked(rules, card)]
    insist(witness < rules.players, "an unknown seat")
    trading_posts.put_under(rules, state, card)
    more.burials[deck] += 1
    if witness >= 0:
        slot = more.seats[witness].looks % REMEMBERED
        more.seats[witness].looks += 1
        state.hands[witness].card[BURIED_CARDS + slot] = card
        state.hands[witness].card[BURIAL_NUMBERS + slot] = more.burials[deck]
    note_reserve(position, 0, card, True)


cdef void resume_turn(Position position, dict turn) except *:
    cdef State* state = state_of(position)
    cdef const Ruleset* rules = <const Ruleset*>position.rules
    cdef Table* table = &state.table
    cdef MoreTable* more = &table.more
    cdef int lane
    more.pending, more.acquired = turn["pending"], checked(rules, turn["acquired"])
    more.owed, more.gem_colours, more.lane = turn["owed"], turn["gem_colours"], turn["lane"]
    insist(more.lane < rules.market_lanes, "an unknown place in the market")
    for lane in range(rules.market_lanes if KEEPING <= table.phase <= CONQUERING else 0):
        if table.deck_size[rules.lane_tier[lane]]:
            more.gaps |= bit(lane) & ~table.shown
    if table.phase == KEEPING:
        slot, first, second = turn["looking_at"]
        hold(rules, state, table.seat, slot, first, True)
        more.lane = rules.market_lanes + slot
        state.hands[table.seat].card[SECOND_CARD] = checked(rules, second)
        note_reserve(position, table.seat, first, True).other = second


def arrange(Position position not None, dict layout not None):
    """Put every piece where it is wanted. Python has checked that the position is possible."""
    cdef State* state = state_of(position)
    cdef const Ruleset* rules = <const Ruleset*>position.rules
    cdef Table* table = &state.table
    cdef uint8_t tiles[MAX_NOBLES]
    cdef uint8_t cities[MAX_CITIES]
    cdef int owner, nobles = list_nobles(rules, layout, tiles)
    insist(0 <= layout["phase"] <= CHOOSING_CITY, "an unknown phase")
    list_cities(rules, layout["cities"], cities)
    setup.init_state(rules, state)
    setup.lay_out(rules, state, tiles, cities)
    for owner, seat in enumerate(layout["players"]):
        give_cards(rules, table, owner, seat)
    for card in layout["discarded"]:
        mark_card(table.sold, checked(rules, card))
    seat_players(rules, state, layout, nobles)
    lay_cards(rules, state, layout["market"], layout["decks"])
    for owner, seat in enumerate(layout["players"]):
        give_pieces(rules, table, owner, seat)
    for owner in range(rules.players):
        recount(rules, table, owner)
    begin_log(position, layout, nobles)
    for card, witness in layout["under"]:
        bury(position, card, witness)
    resume_turn(position, layout["turn"])


def post_points(Position position not None, unsigned int posts):
    """For owning those with a bit in `posts`."""
    state_of(position)
    insist(posts < bit((<const Ruleset*>position.rules).more.post_count), "an unknown post")
    return trading_posts.post_points(<const Ruleset*>position.rules, posts)


def turn(Position position not None):
    cdef const MoreTable* more = &state_of(position).table.more
    return {
        "pending": more.pending,
        "acquired": more.acquired,
        "owed": more.owed,
        "gem_colours": more.gem_colours,
        "lane": more.lane,
    }


def discarded(Position position not None):
    """The cards that have left the game."""
    cdef const Table* table = &state_of(position).table
    cdef int card
    return [
        card for card in range((<const Ruleset*>position.rules).card_count)
        if is_marked(table.sold, card) and not table.more.holding[card]
    ]


cdef int witness_of(const Ruleset* rules, const State* state, int card, int number) noexcept:
    cdef const uint8_t* hand
    cdef int seat, slot
    for seat in range(rules.players):
        hand = &state.hands[seat].card[0]
        for slot in range(REMEMBERED):
            if hand[BURIED_CARDS + slot] == card and hand[BURIAL_NUMBERS + slot] == number:
                return seat
    return -1


def under(Position position not None):
    """Each card that lies under a deck, from the top down, and the seat that remembers it."""
    cdef const State* state = state_of(position)
    cdef const Ruleset* rules = <const Ruleset*>position.rules
    cdef int deck, depth, card, number
    cdef list cards = []
    for deck in range(DECKS):
        for depth in range(state.table.buried[deck] - 1, -1, -1):
            card = state.decks[rules.tier_start[deck] + depth]
            number = state.table.more.burials[deck] - depth
            cards.append((card, witness_of(rules, state, card, number)))
    return cards
