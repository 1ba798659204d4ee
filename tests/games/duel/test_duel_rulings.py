"""Each ruling of docs/duel.md, and each reason for refusing a move."""

import re

import pytest
from duel_helpers import COUNTERFEITERS, DUEL, dealt, for_free, play, texts

import splendor as sp

GLASSY = "YSSSG WWWRK BGRKY GRKBW YBSPP"


def privileges(game):
    return [seat.privileges for seat in game.extras.seats]


def with_powers(*ids, rules=COUNTERFEITERS, **more):
    """The first player has bought these counterfeiters, and is to move."""
    rules = for_free(rules, *ids, field="counterfeiter_cards")
    game = dealt(rules, **{"board": GLASSY, "counterfeiters": ids} | more)
    for number, cell in zip(ids, ("e4", "d4", "c4"), strict=False):
        play(game, f"buy counterfeiter {number}; take {cell}")
    return game


def test_the_opening():
    game = sp.Game(2, seed=1, rules=DUEL)
    assert game.bank == sp.DuelGems(4, 4, 4, 4, 4, pearl=2, gold=3)
    assert (list(map(len, game.market)), game.deck_sizes) == ([5, 4, 3], (25, 20, 10))
    assert (privileges(game), game.extras.privileges, len(game.nobles)) == ([0, 1], 2, 4)
    extras = sp.Game(2, seed=1, rules=COUNTERFEITERS).extras
    assert (sum(extras.bag), extras.royals_left, extras.counterfeiters_left) == (4, 8, 13)
    all_17 = COUNTERFEITERS.replace(all_counterfeiters=True)
    assert sp.Game(2, seed=1, rules=all_17).extras.counterfeiters_left == 14


@pytest.mark.parametrize(
    ("move", "held"),
    [("take b1 c1", 2), ("take a2 b2 c2", 2), ("take a2 b2", 1), ("take c1 d1", 1)],
)
def test_three_alike_or_both_pearls_give_a_privilege(move, held):
    assert privileges(play(dealt(), move)) == [0, held]


def test_an_empty_pool_takes_the_privilege_from_the_opponent():
    game = play(dealt(DUEL.replace(privileges=1)), "take e5; take b1 c1")
    assert privileges(game) == [1, 0]


def test_a_blind_card_is_drawn_only_once_the_gold_is_chosen():
    game = play(dealt(), "reserve deck 1")
    assert (game.phase, game.players[0].reserved) == ("gold", ())
    assert texts(game) == {"take a1", "take e3", "take a5"}
    assert [card.id for card in play(game, "take e3").players[0].reserved] == [6]


def test_a_card_is_replaced_before_its_ability_is_carried_out():
    game = play(dealt(for_free(DUEL, 4)), "buy 4")
    assert (game.phase, game.market[0][3].id) == ("token", 6)


def test_a_player_with_no_action_replenishes_or_else_passes():
    rules = DUEL.replace(gems=0, pearls=1, gold=0, second_player_privileges=0)
    game = play(dealt(rules, board=None), "take c3; pass")
    assert texts(game) == {"pass"}
    assert play(game, "pass").outcome == ("stalemate", (0, 1), (0, 0))
    game = play(
        dealt(rules.replace(pearls=2, token_limit=1), board=None), "take c3 c4; return pearl"
    )
    assert texts(game) == {"replenish"}


def test_a_stopped_game_goes_to_the_most_points():
    game = play(dealt(for_free(DUEL.replace(max_rounds=1), 5)), "buy 5; take e5")
    assert (game.outcome, game.extras.victories) == (("round_limit", (0,), (1, 0)), ())


@pytest.mark.parametrize("is_on", [False, True])
def test_the_claim_against_hoarding_is_an_option(is_on):
    hoard = sp.Handicap(tokens="gold gold gold", pearls=2)
    game = dealt(DUEL.replace(hoarding_claim=is_on, handicaps={1: hoard}), board=None)
    for cell in ("c3", "c4", "b4", "b3", "b2", "c2"):
        assert "claim" not in texts(game) or cell == "c2"
        game.play(f"take {cell}")
    assert ("claim" in texts(game)) == is_on
    if is_on:
        assert play(game, "claim").outcome[:2] == ("target", (0,))
        assert game.extras.victories == ("claim",)


def test_a_win_ends_the_game_before_an_extra_turn():
    cards = [card._replace(points=1) for card in for_free(DUEL, 3).cards]
    game = play(dealt(DUEL.replace(target_points=1, cards=cards)), "buy 3")
    assert (game.outcome.winners, game.extras.victories) == ((0,), ("points",))


def test_a_royal_lowers_a_house_threshold_by_one():
    rules = COUNTERFEITERS.replace(target_crowns=12, handicaps={0: sp.Handicap(crowns=3)})
    game = play(dealt(rules, board=GLASSY, royals=[7]), "take e4; royal 7")
    assert [seat.targets["crowns"] for seat in game.extras.seats] == [11, 12]
    assert len(game.nobles) == 3


def test_a_bought_royal_is_replaced():
    game = play(with_powers(9, royals=[4]), "take b1; use buy_royal; royal 4")
    assert (len(game.nobles), game.players[0].points, game.players[0].tokens.glass) == (4, 3, 0)


def test_one_glass_and_one_gold_pay_for_the_cut_by_three():
    game = with_powers(6)
    play(game, "take b1; take e2; reserve 1; take a1; take d2")
    assert game.payments(2) == [sp.DuelGems(glass=1, gold=1)]


def test_a_gem_that_a_cut_covers_is_not_paid():
    game = play(with_powers(3), "take b1; take e2; take a3; take d2; take b5; take e1")
    assert game.payments(2) == [sp.DuelGems(blue=1, glass=1)]
    with pytest.raises(sp.IllegalMoveError, match="not a way to pay"):
        game.play("buy 2 with blue blue glass")


def test_glass_outside_the_limit_cannot_be_returned():
    game = play(with_powers(12, rules=COUNTERFEITERS.replace(token_limit=2)), "take b1 c1; take e2")
    assert texts(play(game, "take a2 b2 c2")) == {"return white"}


def test_only_the_first_privilege_of_a_turn_takes_two():
    rules = COUNTERFEITERS.replace(handicaps={0: sp.Handicap(privileges=2)})
    game = play(with_powers(13, rules=rules), "privilege a2")
    assert (game.phase, "decline" in texts(game)) == ("token", False)
    assert play(game, "take b2; privilege c2").phase == "action"
    assert privileges(game) == [0, 1]


def test_two_reserved_cards_are_picked_before_either_is_replaced():
    game = play(with_powers(15), "reserve deck 1")
    assert {"reserve deck 2", "reserve 1", "decline"} <= texts(game)
    assert "reserve deck 1" not in texts(game)
    play(game, "reserve 1; take a1")
    assert sorted(card.id for card in game.players[0].reserved) == [1, 6]
    assert (game.market[0][0].id, game.players[0].tokens.gold) == (7, 1)


@pytest.mark.parametrize(("bury", "order"), [("first", [65, 67]), ("third", [67, 65])])
def test_the_player_orders_the_cards_that_go_under_the_deck(bury, order):
    rules = COUNTERFEITERS.replace(
        cards=[card for card in COUNTERFEITERS.cards if card.tier < 3 or card.id > 61]
    )
    game = play(with_powers(17, rules=rules), "take b1 c1; use look_3_reserve_1; look deck 3")
    assert [card.id for card in game.extras.looked_at.values()] == [65, 66, 67]
    assert set(game.view(1).extras.looked_at.values()) == {sp.HiddenCard(3)}
    play(game, f"keep second; bury {bury}; reserve 62; take a1; reserve 63; take e3")
    assert [card.id for card in game.market[2][:2]] == order


def test_a_free_counterfeiter_may_come_from_the_deck():
    rules = COUNTERFEITERS.replace(handicaps={0: sp.Handicap(crowns=3)})
    game = play(dealt(rules, board=GLASSY, royals=[9]), "take e4; royal 9; counterfeiter deck")
    assert [card.id for card in game.extras.seats[0].counterfeiters] == [4]


def test_effects_with_nothing_to_act_on_are_skipped():
    start = {"handicaps": {0: sp.Handicap(crowns=6)}, "reserve_limit": 0}
    rules = COUNTERFEITERS.replace(
        **start, restrictions={0: sp.Restriction(counterfeiters=[1, 2, 3])}
    )
    game = play(dealt(rules, board=GLASSY, royals=[5, 9]), "take e4; royal 5; royal 9")
    assert (game.seat, game.phase) == (1, "action")


@pytest.mark.parametrize(
    ("before", "move", "reason"),
    [
        ("", "take a1", "cell a1 holds gold"),
        ("", "take a2 c2", "neighbouring cells"),
        ("", "take red blue", "neighbouring cells"),
        ("take c3", "take c2 c3", "cell c3 is empty"),
        ("", "privilege c3", "has no privilege"),
        ("take c3", "privilege c2 c4", "from one cell"),
        ("", "replenish", "the board is full"),
        ("take c3", "replenish", "the bag is empty"),
        ("", "reserve 30", "card 30 is not face up"),
        ("", "buy 30", "card 30 is neither face up"),
        ("", "buy counterfeiter 3", "counterfeiter 3 is neither face up"),
        ("", "buy 26", "a wild card needs"),
        ("", "buy 2", "3 blue is due after bonuses, and the player holds nothing"),
        ("", "pass", "only when nothing else is"),
        ("", "claim", "needs the rule hoarding_claim"),
        ("", "royal 1", "an action is due"),
        ("", "noble 1", "an action is due"),
        ("reserve 1", "take b1", "the choices are 'take a1'"),
        ("reserve 1", "buy 2", "must first take a gold"),
        ("reserve 1; take a1; reserve 2; take e3; reserve 3; take a5", "reserve 4", "needs a gold"),
    ],
)
def test_refusals_name_the_cause_and_change_nothing(before, move, reason):
    game = dealt(first=[26])
    history = (play(game, before) if before else game).history
    with pytest.raises(sp.IllegalMoveError, match=re.escape(reason)):
        game.play(move)
    assert game.history == history


@pytest.mark.parametrize(
    ("typed", "standard"),
    [
        ("Take C3, A1, b2", "take a1 b2 c3"),
        ("buy 3 with gold pearl ruby", "buy 3 with red pearl gold"),
        ("buy counterfeiter 05 with glassware", "buy counterfeiter 5 with glass"),
        ("color Ruby", "colour red"),
        ("use buy royal", "use buy_royal"),
    ],
)
def test_move_texts(typed, standard):
    assert str(sp.Move(typed)) == standard


@pytest.mark.parametrize(
    "text", ["take f1", "privilege", "use magic", "colour gold", "look deck 4"]
)
def test_malformed_moves(text):
    with pytest.raises(sp.MalformedMoveError):
        sp.Move(text)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"take_two_stack": 3}, "take_two_stack"),
        ({"gems": 40, "gold": 40, "pearls": 40}, "at most 255 tokens"),
        ({"handicaps": {0: sp.Handicap(privileges=3)}}, "privileges"),
        ({"handicaps": {0: sp.Handicap(pearls=3)}}, "pearl"),
    ],
)
def test_impossible_rules_are_refused_by_name(changes, cause):
    with pytest.raises(sp.InvalidValueError, match=cause):
        sp.Game(2, rules=DUEL.replace(**changes))


def test_a_third_player_is_refused():
    with pytest.raises(sp.InvalidValueError, match="players must be 2"):
        sp.Game(3, rules=DUEL)


def test_payments_for_a_counterfeiter_are_not_those_of_the_card_with_its_id():
    game = play(dealt(COUNTERFEITERS, board=GLASSY, counterfeiters=[17]), "take b1 c1; take e4")
    assert game.payments(game.extras.counterfeiters[0]) == [sp.DuelGems(glass=2)]
    assert game.payments(game.extras.counterfeiters[1]) == game.payments(17) == []
