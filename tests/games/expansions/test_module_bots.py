"""Bots, batches and hidden cards with the modules."""

import pickle
import xml.etree.ElementTree as ET

import pytest
from helpers import SAMPLES, assert_same_rows, buyer, card
from module_helpers import ALL, EVERY_PRESET, post, random_module_rules, staged, then

import splendor as sp

pytestmark = pytest.mark.filterwarnings("ignore::splendor.UntrainedRulesWarning")
BOTS = ["random", "greedy", "strong", "search:budget=8", "expert:budget=30"]
KINDS = ("white", "blue", "green", "red", "black", "gold")


def rules_of(number):
    preset = EVERY_PRESET[number]
    return random_module_rules(preset, number) if number % 2 else sp.preset(preset)


@pytest.mark.parametrize("number", range(len(EVERY_PRESET)))
def test_games_in_a_batch_go_as_they_do_alone(number):
    players = 2 + number % 3
    bots = ["random", "greedy", "strong", "random"][:players]
    options = {"bots": bots, "rules": rules_of(number), "seed": number}
    run = sp.simulate(70, tables=["turns", "purchases"], **options)
    assert_same_rows(sp.simulate(70, **options), run)
    game, seats = run.replay(69), run.seats.tail(players)
    assert list(seats.points) == list(game.outcome.points)
    assert list(seats.cards) == [len(player.cards) for player in game.players]
    turns = run.turns[run.turns.game == 69]
    kinds = [kind for kind in (*KINDS, *game.rules.colour_names, "grey") if kind in turns]
    for seat, player in enumerate(game.players):
        changes = turns[turns.seat == seat][list(dict.fromkeys(kinds))].to_numpy().sum()
        assert changes == sum(player.tokens) - sum(game.rules.handicaps[seat].tokens)
    assert len(run.purchases) == run.seats.cards.sum() + sum(run.seats.get("discards", [0]))


@pytest.mark.parametrize("preset", [ALL, "orient-2017", "marvel"])
def test_every_kernel_plays_the_same_games(preset):
    usual, runs = sp.kernel(), []
    try:
        for kernel in sp.kernels():
            sp.use_kernel(kernel)
            lineups = BOTS[:3], BOTS[3:]
            rules = sp.preset(preset)
            runs.append([sp.simulate(4, bots=bots, rules=rules, seed=1) for bots in lineups])
    finally:
        sp.use_kernel(usual)
    for others in runs:
        for run, first in zip(others, runs[0], strict=True):
            assert_same_rows(run, first)


def test_the_modules_meet_the_decks_and_nobles_of_the_base_game():
    deal = sp.Game(3, seed=5, rules=sp.preset("orient+strongholds"))._deal()
    assert deal.items() > sp.Game(3, seed=5)._deal().items()


def looking(order, *moves):
    """The first seat draws two of the cards 7 to 12, which lie in that order."""
    cards = [card(n, n % 3, red=n % 4) for n in (*range(7), *order)]
    posts = [post(1, "draw_two_keep_one", white=1)]
    return staged("trading-posts", cards, "buy 0", ..., "reserve deck 1", *moves, posts=posts)


@pytest.mark.parametrize("keeps", [[], ["keep first"], ["keep second"]])
def test_the_look_at_two_cards_leaks_nothing(keeps):
    games = (
        looking([7, 8, 9, 10, 11, 12], *keeps),
        looking([12, 11, 10, 9, 8, 7], *["keep first"] * len(keeps)),
    )
    views = [game.view(1) for game in games]
    for shown in (str, pickle.dumps, lambda view: (view.history, view.extras, view._repr_svg_())):
        assert shown(views[0]) == shown(views[1])
    assert len({(view._position.events(), str(view.sample(3))) for view in views}) == 1
    for bot in BOTS if keeps else ():
        assert games[0].suggest(bot, seed=1) == games[1].suggest(bot, seed=1)


def test_a_seat_remembers_the_card_that_it_put_under_the_deck():
    game = looking([7, 8, 9, 10, 11, 12])
    assert [one.id for one in game.view(0).extras.looking_at] == [7, 8]
    then(game, "keep second", ...)

    def last_drawn(view, seed):
        world = then(view.sample(seed), "reserve 1", "reserve 2", "reserve 3", "reserve 4")
        return then(world, ..., "reserve 5").market[0][5].id

    assert {last_drawn(game.view(0), seed) for seed in range(10)} == {7}
    assert len({last_drawn(game.view(1), seed) for seed in range(10)}) > 1


@pytest.mark.parametrize("number", range(len(EVERY_PRESET)))
def test_no_bot_sees_what_its_seat_cannot(number):
    game = sp.Game(2 + number % 3, seed=number, rules=rules_of(number))
    history = game.playout("random", seed=1).history
    for at, move in enumerate(history):
        if at % 60 == 40 or move.kind == "keep":
            view = game.view(game.seat)
            other = view.sample(at)
            assert str(other._replayed()) == str(other)
            assert str(other.view(game.seat)) == str(view)
            assert str(pickle.loads(pickle.dumps(game.view(1)))) == str(game.view(1))
            for bot in BOTS[2:]:
                assert other.suggest(bot, seed=1) == game.suggest(bot, seed=1)
        game.play(move)


@pytest.mark.parametrize("preset", [ALL, "orient-2017", "marvel"])
def test_a_users_bot_a_record_and_the_board(preset, tmp_path):
    game = sp.Game(3, seed=2, rules=sp.preset(preset)).playout([buyer, "strong", "greedy"], seed=1)
    game.save(tmp_path / "game.json")
    assert str(sp.Game.load(tmp_path / "game.json")) == str(game)
    words = " ".join(ET.fromstring(game._repr_svg_()).itertext())
    expected = {ALL: "strongholds left", "orient-2017": "Orient", "marvel": "the Time token"}
    assert expected[preset] in words.replace("stronghold left", "strongholds left")
    assert expected[preset] in str(game).replace("stronghold left", "strongholds left")


@pytest.mark.parametrize("preset", ["cities", "trading-posts", "orient", "strongholds", "marvel"])
def test_strong_beats_greedy_and_finishes(preset):
    run = sp.simulate(200, bots=["greedy", "strong"], rules=sp.preset(preset), seed=1)
    assert run.seats.win[run.seats.seat == 1].mean() > 0.93
    assert set(run.games.ending) == {"target"}


def test_a_stored_record_of_version_2_still_replays():
    game = sp.Game.load(SAMPLES / "game-v2-modules.json")
    assert (game.rules, game.outcome) == (sp.preset(ALL), ("target", (1,), (12, 14)))
