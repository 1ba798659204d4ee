"""The learned bots' play."""

import warnings

import pytest
from helpers import card, midgame, noble, staged

import splendor as sp
from splendor.util.data import BASE_DATA

QUICK = "expert:budget=1"


def test_it_knows_cards_by_their_features_and_colours_by_their_part():
    """With new ids and the colours rotated, every position is judged the same."""
    colours = ["white", "blue", "green", "red", "black"]
    rotated = dict(zip(colours, colours[1:] + colours[:1], strict=True))
    cards = sp.cards().rename(columns=rotated)
    cards = cards.assign(id=cards.id + 500, bonus=cards.bonus.map(rotated))
    rules = sp.Rules(cards=cards, noble_tiles=sp.nobles().rename(columns=rotated))
    game, twin = sp.Game(2, seed=4), sp.Game(2, seed=4, rules=rules)
    for move in game.playout(QUICK, seed=1).history[:30]:
        assert sp.win_chances(twin, bot=QUICK, seed=1) == sp.win_chances(game, bot=QUICK, seed=1)
        game.play(move)
        words = [rotated.get(word, word) for word in str(move).split()]
        twin.play(" ".join(words) if move.card is None else f"{move.kind} {move.card + 500}")


@pytest.mark.parametrize("players", [2, 3, 4])
def test_chances_use_only_what_the_viewer_knows(players):
    game = midgame(players, 5, 25, "heuristic:noise=0.5")
    for seat in range(players):
        view, twin = game.view(seat), game.view(seat).sample(9).view(seat)
        chances = sp.win_chances(view, bot="expert:budget=200", seed=1)
        assert chances == sp.win_chances(twin, bot="expert:budget=200", seed=1)
        assert sum(chances) == pytest.approx(1)


@pytest.mark.filterwarnings("ignore::splendor.UntrainedRulesWarning")
def test_analysis_by_the_expert_finds_the_win_and_knows_the_end():
    cards = [card(0, 3), card(1, 3, blue=2), *(card(9 + n, tier=3, red=40) for n in range(6))]
    handicaps = {0: sp.Handicap(points=12, wins_ties=True), 1: sp.Handicap(points=12)}
    game = staged(cards, nobles=[noble(0, red=9)], handicaps=handicaps)
    table = sp.analyse(game, bot="expert:budget=200", playouts=3, seed=1).set_index("move")
    assert (table.index[0], table.win_rate.iloc[0] > 0.99) == ("buy 0", True)
    assert table.win_rate["take white blue green"] < 0.01
    assert sp.win_chances(game.playout("expert", seed=1)) == (1, 0)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"target_points": 40}, r"target_points is 40 \(trained on 5 to 35\)"),
        ({"token_limit": 4}, "token_limit is 4"),
        ({"max_rounds": 20}, "max_rounds is 20"),
        (
            {"cards": sp.cards().assign(points=lambda deck: deck.points * 3)},
            "a card's points is 15",
        ),
        ({"handicaps": {1: sp.Handicap(points=9)}}, "a handicap's points is 9"),
    ],
)
def test_it_warns_outside_its_training(changes, cause):
    game = sp.Game(2, seed=1, rules=sp.Rules(**changes))
    for use in (
        lambda: sp.simulate(1, bots=QUICK, rules=game.rules),
        lambda: game.suggest(QUICK),
        lambda: game.playout(QUICK),
        lambda: game.playout("strong"),
        lambda: sp.win_chances(game, bot=QUICK),
    ):
        with pytest.warns(sp.UntrainedRulesWarning, match=cause) as caught:
            use()
        assert caught[0].filename == __file__


@pytest.mark.parametrize("players", [2, 3, 4])
def test_ordinary_house_rules_get_no_warning(players):
    cheaper = sp.cards().assign(black=lambda deck: deck.black.mask(deck.id == 71, 5))
    handicaps = {1: sp.Handicap(tokens="gold", points=1, wins_ties=True)}
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for changes in (
            *({}, {"target_points": 21}, {"cards": cheaper}, {"handicaps": handicaps}),
            *({"market_width": 2}, {"noble_points": 10}, {"target_points": 30}),
            *({"gold_per_reserve": 2}, {"tie_break": "most_tokens"}, {"gold": 0}),
        ):
            assert len(sp.simulate(1, players=players, bots=QUICK, rules=sp.Rules(**changes))) == 1


def on_points(*points):
    return {seat: sp.Handicap(points=count) for seat, count in enumerate(points)}


@pytest.mark.filterwarnings("ignore::splendor.UntrainedRulesWarning")
@pytest.mark.parametrize("bot", ["strong", "expert:budget=200"])
@pytest.mark.parametrize("points", [(14, 0), (14, 3, 0), (14, 0, 5, 9), (14, 14)])
def test_on_its_last_turn_a_seat_scores_all_that_it_can(bot, points):
    """The last of these tables is won by either of two cards, and the others are lost."""
    cheap = [card(0, 1), card(1, 0), card(2, 2, "red"), card(3, 4, "blue", tier=2)]
    cards = cheap + [card(9 + n, tier=3, red=9) for n in range(6)]
    game = staged(cards, players=len(points), handicaps=on_points(*points), moves=["buy 0"])
    assert str(game.suggest(bot, seed=1)) == "buy 3"


def test_among_experts_the_first_of_four_seats_starts_behind_the_last():
    openings = (sp.Game(4, seed=1, number=number) for number in range(100))
    chances = [sp.win_chances(game, bot="expert:budget=100", seed=1) for game in openings]
    assert sum(last - first for first, _, _, last in chances) > 0


def test_the_weights_are_small():
    assert (BASE_DATA / "expert.npz").stat().st_size < 1_000_000
