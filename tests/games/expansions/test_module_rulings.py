"""Each difference of the first editions, each ruling that is a field, and the refusals' reasons."""

import pytest
from helpers import card, noble, texts
from module_helpers import city, orient, post, staged, then

import splendor as sp
from splendor.decks.components import MarvelCard

FREE = [card(n, bonus="red") for n in range(12)]
DEAR = [card(n, tier=2, black=40) for n in range(20, 26)]
DOUBLE = orient(101, "double", "red")
COPY = orient(102, "copy")


def legal(game):
    return texts(game.legal_moves())


def refused(game, move, reason):
    with pytest.raises(sp.IllegalMoveError, match=reason):
        game.play(move)


@pytest.mark.parametrize(("preset", "winners"), [("cities", (1,)), ("cities-2017", (0,))])
def test_a_city_of_2017_is_taken_so_a_later_player_needs_another(preset, winners):
    cards = [card(0, 3, "red"), card(1, 5, "red")]
    game = staged(preset, cards, "buy 0", "buy 1", city_tiles=[city(0, 3, red=1)])
    assert game.outcome == ("target", winners, (3, 5))


def test_only_in_2017_is_there_a_choice_of_cities():
    tiles = [city(0, 3, red=1), city(1, 2, red=1)]
    assert staged("cities", [card(0, 3, "red")], "buy 0", city_tiles=tiles).phase == "action"
    game = staged("cities-2017", [card(0, 3, "red")], "buy 0", city_tiles=tiles)
    assert legal(game) == {"city 0", "city 1"}
    extras = then(game, "city 1").extras
    assert (extras.cities, extras.seats[0].cities) == ((tiles[0],), (tiles[1],))


def test_points_alone_end_nothing_with_cities():
    game = staged("cities", [card(0, 20, "blue")], "buy 0", ..., city_tiles=[city(0, 3, red=1)])
    assert game.outcome is None


def test_the_other_colour_of_a_city_is_not_one_that_it_names():
    cards, tiles = [*FREE[:4], card(9, 1, "blue")], [city(0, 0, 1, red=1)]
    game = staged("cities", cards, "buy 0", ..., "buy 1", ..., city_tiles=tiles)
    assert game.outcome is None
    assert then(game, "buy 9", ...).outcome.winners == (0,)


@pytest.mark.parametrize(("preset", "least"), [("cities", 12), ("cities-2017", 11)])
def test_each_edition_has_its_own_cities_and_never_deals_both_faces_of_one(preset, least):
    rules = sp.preset(preset)
    deals = [sp.Game(2, seed=seed, rules=rules).extras.cities for seed in range(60)]
    assert {len({one.tile for one in deal}) for deal in deals} == {3}
    assert {one for deal in deals for one in deal} == set(rules.city_tiles)
    assert min(one.points for one in rules.city_tiles) == least


def test_in_2017_every_post_that_is_met_comes_at_once():
    posts = [post(1, "point_per_post", red=1), post(2, "gold_counts_double", red=1)]
    game = staged("trading-posts-2017", FREE, "buy 0", posts=posts)
    assert (game.seat, game.extras.seats[0].posts, game.players[0].points) == (1, tuple(posts), 2)
    game = staged("trading-posts", FREE, "buy 0", posts=posts)
    assert legal(game) == {"post 1", "post 2"}
    assert then(game, "post 1").players[0].points == 1
    assert then(game, ..., ...).players[0].points == 2


def test_the_five_points_of_2017_need_a_noble_which_may_have_come_this_turn():
    rules = {"posts": sp.preset("trading-posts-2017").posts, "nobles": [noble(1, green=6)]}
    moves = [move for n in range(5) for move in (f"buy {n}", ...)]
    game = staged("trading-posts-2017", [card(n, 0, "green") for n in range(6)], *moves, **rules)
    assert game.players[0].points == 0
    assert then(game, "buy 5").players[0].points == 3 + 5


def test_three_black_give_points_in_2017_and_the_look_at_two_cards_now():
    moves = [move for n in range(3) for move in (f"buy {n}", ...)]
    cards = [card(n, 0, "black") for n in range(12)]
    old = staged("trading-posts-2017", cards, *moves, "reserve deck 1")
    assert (old.players[0].points, old.phase) == (1, "action")
    new = staged("trading-posts", cards, *moves, "reserve deck 1")
    assert (new.players[0].points, new.phase) == (0, "keep")
    assert then(new, "keep second").players[0].reserved == (cards[10],)
    assert then(new, "buy 3", ..., "buy 4").market[0][3:5] == (cards[11], cards[9])


@pytest.mark.parametrize(
    ("preset", "rules", "visits"),
    [
        ("orient", {}, 0),
        ("orient-2017", {}, 1),
        ("orient", {"double_card_counts": 2}, 1),
        ("orient-2017", {"double_card_counts": 1}, 0),
    ],
)
def test_what_a_double_card_counts_for(preset, rules, visits):
    game = staged(preset, FREE, "buy 101", orient_cards=[DOUBLE], nobles=[noble(1, red=2)], **rules)
    assert (game.players[0].bonuses.red, len(game.players[0].nobles)) == (2, visits)


@pytest.mark.parametrize(
    ("preset", "rules", "pairing"),
    [
        ("orient", {}, "copy red red"),
        ("orient-2017", {}, "copy red"),
        ("orient", {"copy_of_double": 1}, "copy red"),
    ],
)
def test_the_copy_of_a_double_card(preset, rules, pairing):
    game = staged(preset, FREE, orient_cards=[DOUBLE, COPY], **rules)
    refused(game, "buy 102", "needs a card with a bonus to pair with")
    assert legal(then(game, "buy 101", ..., "buy 102")) == {pairing}
    assert then(game, pairing).players[0].bonuses.red == 2 + pairing.count("red")


def test_in_2017_a_double_card_pays_for_a_sacrifice_alone():
    cards = [DOUBLE, orient(103, "sacrifice", "blue", 3, discard="red")]
    new = staged("orient", FREE, "buy 101", ..., orient_cards=cards)
    refused(new, "buy 103", "two red cards")
    old = staged("orient-2017", FREE, "buy 101", ..., "buy 103", "discard 101", orient_cards=cards)
    assert (old.seat, old.players[0].cards) == (1, (cards[1],))


def test_a_sacrifice_takes_copies_first_and_the_score_can_fall():
    cards = [COPY, orient(103, "sacrifice", "blue", 3, discard="red")]
    moves = "buy 0", ..., "buy 102", "copy red", ..., "buy 103"
    game = staged("orient", [card(0, 5, "red")], *moves, orient_cards=cards)
    refused(game, "discard 0", "copy cards of that colour go first")
    refused(game, "decline", "cannot be declined")
    assert then(game, "discard 102", "discard 0").players[0].points == 3


def test_a_noble_reserved_in_2017_visits_only_its_holder():
    cards = [orient(101, "reserve_noble", "blue"), orient(102, "reserve_noble", "blue")]
    game = staged("orient-2017", FREE, "buy 101", orient_cards=cards, nobles=[noble(7, red=1)])
    then(game, "reserve noble 7", "buy 0", ..., "buy 102")
    assert (game.phase, game.players[1].nobles) == ("action", ())
    assert then(game, "buy 1").players[0].points == 3


def test_the_editions_have_their_own_orient_cards():
    def points(preset):
        return {(one.kind, one.points) for one in sp.preset(preset).orient_cards if one.tier > 1}

    assert points("orient") == {("double", 1), ("copy_free", 1), ("free", 1), ("sacrifice", 3)}
    old = {("double", 0), ("copy_free", 0), ("free", 0), ("sacrifice", 3), ("reserve_noble", 1)}
    assert points("orient-2017") == old


@pytest.mark.parametrize("several", [True, False])
def test_several_gold_cards_in_one_purchase(several):
    rules = {"orient_cards": [orient(101, "gold"), orient(102, "gold")]}
    moves = "buy 101", ..., "buy 102", ...
    game = staged("orient", [card(0, red=3)], *moves, several_gold_cards=several, **rules)
    assert game.payments(0) == [sp.Gems()] * several
    if several:
        assert [one.id for one in then(game, "buy 0").players[0].cards] == [0]


def test_nobody_overpays_with_a_gold_card():
    moves = "buy 101", ..., "take red red", ...
    game = staged("orient", [card(0, red=3)], *moves, orient_cards=[orient(101, "gold")])
    assert game.payments(0) == [sp.Gems(red=1)]
    refused(game, "buy 0 with red red", "nobody overpays")


def besieging(preset, **rules):
    """The first seat has two strongholds on card 20, and the second has made no purchase."""
    moves = "buy 0", "place 20", ..., "buy 1", "place 20", ...
    return staged(preset, [*FREE, card(20, 1, tier=2), *DEAR[1:]], *moves, **rules)


def test_the_stronghold_step_is_a_choice_only_in_2017():
    refused(staged("strongholds", FREE, "buy 0"), "decline", "cannot be declined")
    assert staged("strongholds-2017", FREE, "buy 0", "decline").seat == 1


def test_a_stacked_stronghold_can_be_removed_only_in_2017():
    game = then(besieging("strongholds"), ...)
    refused(game, "buy 20", "a rival's stronghold stands on card 20")
    refused(game, "reserve 20", "a rival's stronghold")
    refused(then(game, "buy 2"), "remove 20", "stands alone")
    old = then(besieging("strongholds-2017"), ..., "buy 2", "remove 20")
    assert old.extras.seats[0].strongholds == {20: 1}


@pytest.mark.parametrize("early", [False, True])
def test_the_refill_before_a_conquest(early):
    game = then(besieging("strongholds", refill_before_conquest=early), "buy 2", "place 20")
    assert legal(game) == {"buy 20", "decline"}
    refused(game, "buy 3", "only the card under three strongholds")
    assert ("place 8" in legal(then(game, "buy 20"))) == early


def test_a_seat_barred_from_conquests_still_buys_the_card_as_its_action():
    barred = {0: sp.Restriction(no_conquest=True)}
    game = then(besieging("strongholds", restrictions=barred), "buy 2", "place 20")
    assert game.seat == 1
    assert then(game, ..., "buy 20").players[0].points == 1


def test_a_moved_stronghold_must_change_cards():
    game = then(besieging("strongholds"), "buy 2")
    refused(game, "lift 3", "no stronghold on card 3")
    refused(game, "take red red", "must first place, lift or remove a stronghold")
    refused(then(game, "lift 20"), "place 20", "another card")


def test_marvel_goes_on_when_the_only_qualifier_loses_the_avengers_tile():
    colours = ("white", "blue", "green", "red", "black")
    cards = [
        MarvelCard(n, 3, bonus, 0, sp.Gems(), "", int(n == 0)) for n, bonus in enumerate(colours)
    ]
    cards.append(MarvelCard(9, 1, "red", 0, sp.Gems(), "", 2))
    moves = [move for n in range(5) for move in (f"buy {n}", ...)][:-1]
    game = staged("marvel", cards, *moves, target_points=3, avengers_tags=1)
    assert then(game.copy(), ...).outcome.winners == (0,)
    assert then(game, "buy 9").outcome is None
    assert [player.points for player in game.players] == [0, 3]


def test_a_move_of_another_game_is_refused_by_name():
    refused(sp.Game(2, seed=1), "place 3", "'base' has no such move")
    refused(sp.Game(2, seed=1, rules=sp.preset("cities")), "reserve orient 1", "no Orient decks")


def test_a_deal_that_is_incomplete_or_impossible_is_refused():
    rules = sp.preset("cities+orient")
    deal = sp.Game(2, seed=1, rules=rules)._deal()
    for changed, reason in [
        ({"cities": [0, 1, 2]}, "faces of one tile"),
        ({"cities": [0, 2]}, "need 3 cities"),
        ({"nobles": [1]}, "have no nobles"),
        ({"orient_decks": deal["decks"]}, "Orient deck 1"),
    ]:
        with pytest.raises(sp.InvalidValueError, match=reason):
            sp.Game.from_deal(2, rules=rules, **deal | changed)
    with pytest.raises(sp.InvalidValueError, match="also needs"):
        sp.Game.from_deal(2, deal["decks"], [], rules=rules)
