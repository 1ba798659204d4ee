"""Each style behaves as it is named, and each rung of the ladder beats the one below."""

import functools

import numpy as np
import pytest

import splendor as sp

FAMILIES = {"heuristic:": 600, "search:budget=30,": 120}


def denials(run):
    """Cards taken from the market that the rival could have bought next."""
    count = 0
    for number in range(min(len(run), 120)):
        game = sp.Game(2, seed=run.seed, number=number)
        for move in run.replay(number).history:
            if game.seat == 0 and move.card is not None:
                card, rival = run.rules.cards[move.card], game.players[1]
                lacking = np.subtract(card.cost, np.add(rival.tokens, rival.bonuses))[:5].clip(0)
                face_up = card in game.market[card.tier - 1]
                count += face_up and lacking.sum() <= rival.tokens.gold
            game.play(move)
    return count


@functools.cache
def traits(family, style):
    bots = [f"{family}style={style}", "heuristic"]
    run = sp.simulate(FAMILIES[family], bots=bots, seed=1, tables="purchases")
    seat, bought = run.seats[run.seats.seat == 0], run.purchases[run.purchases.seat == 0]
    by_colour = np.sort(bought.groupby(["game", "bonus"], observed=False).size().unstack())
    return {
        "early cards": (bought["round"] <= 12).sum() / len(run),
        "points for each card": bought.points.mean(),
        "nobles": seat.nobles.mean(),
        "share of two colours": by_colour[:, -2:].sum() / by_colour.sum(),
        "denials": denials(run) if style in ("denier", "balanced") else None,
    }


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(
    ("style", "trait", "factor"),
    [
        ("engine", "early cards", 1.08),
        ("rusher", "points for each card", 1.1),
        ("nobles", "nobles", 2),
        ("specialist", "share of two colours", 1.08),
        ("denier", "denials", 1.15),
    ],
)
def test_a_style_behaves_as_named(family, style, trait, factor):
    assert traits(family, style)[trait] > factor * traits(family, "balanced")[trait]


def test_noise_makes_a_weaker_player():
    bots = ["heuristic", "heuristic:noise=0.1", "heuristic:noise=0.4"]
    table = sp.tournament(bots, games=2000, seed=1).table
    assert list(table.bot) == bots
    assert (table.low[:-1].to_numpy() > table.high[1:].to_numpy()).all()
    assert sp.tournament(["search:noise=1", "greedy"], games=100, seed=1).table.bot[0] == "greedy"


@pytest.mark.parametrize(
    ("bot", "below", "games"),
    [("greedy", "random", 600), ("heuristic", "greedy", 600), ("search", "heuristic", 48)],
)
@pytest.mark.slow
def test_each_rung_takes_more_than_its_share_from_the_rung_below(bot, below, games):
    table = sp.tournament([bot], field=below, players=(2, 3, 4), games=games, seed=1).table
    own = table[table.bot == bot]
    assert list(own.low > 1 / own.players) == [True] * 3
