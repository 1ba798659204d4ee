# Trading Posts. Each player may gain each post once, at the end of a turn, and keeps its power.
# Doubled gold is in payment.pxd.
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memmove

from variant cimport POST_LANES, MoreTable

from splendor.engine.support.machine cimport bit, count_bits
from splendor.games.base.engine.enums cimport (
    DRAW_TWO_KEEP_ONE, FIVE_POINTS, GEM_AFTER_PURCHASE, POINT_PER_POST, THIRD_GEM_AFTER_PAIR,
)
from splendor.games.base.engine.gems cimport ALL_COLOURS
from splendor.games.base.engine.moves cimport colours_in_bank
from splendor.games.base.engine.ruleset cimport BLOCK, FIRST_PAIR, MAX_BLOCKS, Ruleset
from splendor.games.base.engine.state cimport (
    CardLanes, State, Table, card_in, deck_lane, draw, has_power, put_card,
)
from splendor.games.expansions.engine.enums cimport KEEPING, TAKING_GEM
from splendor.games.expansions.engine.goals cimport goals_open_to

cdef enum:  # a hand's secrets, as places in CardLanes.card
    SECOND_CARD = BLOCK * MAX_BLOCKS  # of the two that it is looking at
    REMEMBERED = 15  # of the cards that it has put under a deck, the latest
    BURIED_CARDS = SECOND_CARD + 1
    BURIAL_NUMBERS = BURIED_CARDS + REMEMBERED  # each one's among its deck's burials, from 1


cdef inline uint32_t posts_to_gain(const Table* table, int seat) noexcept nogil:
    return table.more.seats[seat].met & goals_open_to(table, seat) & POST_LANES


cdef inline int post_points(const Ruleset* rules, uint32_t posts) noexcept nogil:
    return (
        5 * count_bits(posts & rules.more.posts_with[<int>FIVE_POINTS])
        + count_bits(posts) * count_bits(posts & rules.more.posts_with[<int>POINT_PER_POST])
    )


cdef inline void gain_post(const Ruleset* rules, Table* table, int seat, int lane) noexcept nogil:
    cdef uint32_t before = table.more.seats[seat].goals & POST_LANES
    table.more.seats[seat].goals |= bit(lane)
    table.seats[seat].powers |= bit(rules.more.posts[lane].power)
    table.seats[seat].points += post_points(rules, before | bit(lane)) - post_points(rules, before)


cdef inline void offer_gem(Table* table, bint is_earned, uint32_t colours) noexcept nogil:
    table.more.pending |= is_earned << TAKING_GEM
    table.more.gem_colours = colours


cdef inline void gem_after_purchase(Table* table, int seat) noexcept nogil:
    offer_gem(table, has_power(&table.seats[seat], GEM_AFTER_PURCHASE), ALL_COLOURS)


cdef inline void gem_after_take(Table* table, int seat, int which) noexcept nogil:
    """Two alike earn one of another colour."""
    cdef bint has_post = has_power(&table.seats[seat], THIRD_GEM_AFTER_PAIR)
    offer_gem(table, has_post & (which >= FIRST_PAIR), ~(bit(which) >> FIRST_PAIR))


cdef inline uint32_t open_gems(const Table* table) noexcept nogil:
    return colours_in_bank(table) & table.more.gem_colours


cdef inline void look_at_second(
    const Ruleset* rules, State* state, int seat, int deck, int lane
) noexcept nogil:
    """The deck's top card is already in that lane of the hand. A last card is seen alone."""
    if has_power(&state.table.seats[seat], DRAW_TWO_KEEP_ONE) and state.table.deck_size[deck]:
        state.hands[seat].card[SECOND_CARD] = draw(rules, state, deck)
        state.table.more.lane = lane
        state.table.more.pending |= bit(KEEPING)


cdef inline void put_under(const Ruleset* rules, State* state, int card) noexcept nogil:
    cdef int deck = rules.card_tier[card]
    cdef uint8_t* cards = &state.decks[rules.tier_start[deck]]
    memmove(cards + 1, cards, state.table.deck_size[deck])
    cards[0] = card
    state.table.deck_size[deck] += 1
    state.table.buried[deck] += 1
    state.table.stocked |= deck_lane(rules, deck)


cdef inline void keep(const Ruleset* rules, State* state, int seat, bint second) noexcept nogil:
    """The other card goes under its deck, and the seat remembers it."""
    cdef MoreTable* more = &state.table.more
    cdef CardLanes* hand = &state.hands[seat]
    cdef int other = card_in(hand, more.lane if second else <int>SECOND_CARD)
    cdef int slot = more.seats[seat].looks % REMEMBERED
    if second:
        put_card(rules, hand, more.lane, hand.card[SECOND_CARD])
    put_under(rules, state, other)
    more.seats[seat].looks += 1
    more.burials[rules.card_tier[other]] += 1
    hand.card[SECOND_CARD] = 0
    hand.card[BURIED_CARDS + slot] = other
    hand.card[BURIAL_NUMBERS + slot] = more.burials[rules.card_tier[other]]
