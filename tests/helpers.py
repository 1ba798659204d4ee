"""Ways to set up positions and rules, for several test files."""

import dataclasses
import os
import random
import subprocess
import sys
import textwrap
from pathlib import Path

import pandas as pd

import splendor as sp

COLOURS = sp.Gems._fields[:5]
ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "tests" / "samples"
REFERENCE = Path(os.environ.get("SPLENDOR_REFERENCE", ROOT.parent / "shared" / "reference"))


def card(card_id, points=0, bonus="white", tier=1, **cost):
    return sp.Card(card_id, tier, bonus, points, sp.Gems(**cost))


def noble(noble_id, points=3, **needs):
    return sp.Noble(noble_id, points, sp.Gems(**needs))


def staged(cards, *, players=2, nobles=(), moves=(), **rules):
    """A game whose decks hold just these cards in this order, after some moves."""
    rules = sp.Rules(cards=cards, noble_tiles=nobles, noble_count=len(nobles), **rules)
    decks = [[one.id for one in cards if one.tier == tier] for tier in (1, 2, 3)]
    game = sp.Game.from_deal(players, decks, [tile.id for tile in nobles], rules=rules)
    return play(game, *moves)


def play(game, *moves):
    for move in moves:
        game.play(move)
    return game


def texts(moves):
    return {str(move) for move in moves}


def midgame(players, seed, decisions, bot="heuristic"):
    game = sp.Game(players, seed=seed)
    return play(game, *game.playout(bot, seed=seed).history[:-1][:decisions])


def random_rules(seed):
    """House rules with every field drawn at random, small enough for games to end."""
    rng = random.Random(seed)
    cards = [
        card(
            number * 3,
            rng.randrange(5),
            rng.choice(COLOURS),
            rng.randint(1, 3),
            **{colour: rng.randrange(5) for colour in rng.sample(COLOURS, rng.randint(0, 4))},
        )
        for number in range(rng.choice((3, 20, 90, 255)))
    ]
    nobles = [
        noble(n + 5, rng.randrange(6), **{c: rng.randrange(4) for c in rng.sample(COLOURS, 2)})
        for n in range(rng.choice((0, 3, 10, 30)))
    ]

    def rarely():
        return rng.random() < 0.2

    def some(items):
        return rng.sample(list(items), min(len(items), 2)) if rarely() else ()

    return sp.Rules(
        target_points=rng.randint(4, 25),
        gems=rng.choice((None, 2, 3, 9, (2, 6, 4))),
        gold=rng.randint(1, 7),
        token_limit=rng.randint(2, 14),
        reserve_limit=rng.randint(0, 6),
        take_two_stack=rng.randint(2, 6),
        market_width=rng.randint(1, 6),
        noble_count=rng.choice((None, rng.randint(0, min(16, len(nobles))))),
        noble_points=rng.choice((None, None, 0, 5)),
        short_takes=rng.random() < 0.5,
        tie_break=rng.choice(("fewest_cards", "most_cards", "later_seat", "shared", "most_tokens")),
        finish_round=not rarely(),
        max_rounds=rng.choice((8, 40, 60)),
        handicaps={
            seat: sp.Handicap(
                tokens=rng.choice(("", "gold" if seat == 1 else COLOURS[seat])),
                points=rng.randrange(3),
                wins_ties=rarely(),
            )
            for seat in range(4)
        },
        restrictions={
            rng.randrange(4): sp.Restriction(
                no_reserve=rarely(),
                no_blind_reserve=rarely(),
                no_take_two=rarely(),
                no_nobles=rarely(),
                tiers=some((1, 2, 3)),
                colours=some(COLOURS),
                cards=some([one.id for one in cards]),
                nobles=some([tile.id for tile in nobles]),
            )
            for _ in range(2)
        },
        cards=cards,
        noble_tiles=nobles,
        gold_per_reserve=rng.randint(0, 2),
    )


def with_a_random_table(rules, seed, has_six_seats=True):
    """With widths by tier, a fixed end, starting cards, and rules for the later seats."""
    rng = random.Random(f"table {seed}")
    free = [one.id for one in rules.cards if not one.points]
    ids = rng.sample(free, min(len(free), 6))
    handicaps = [
        dataclasses.replace(one, cards=ids[at::4]) for at, one in enumerate(rules.handicaps)
    ]
    handicaps[4:] = sp.Handicap(points=1), sp.Handicap(wins_ties=True)
    return rules.replace(
        market_widths=[rng.randint(1, 4) for _ in range(3)],
        end_after_rounds=rng.choice((None, 3, 12)),
        handicaps=handicaps[: 4 + 2 * has_six_seats],
        restrictions=[*rules.restrictions[:4], *rules.restrictions[1:3] * has_six_seats],
    )


def lopsided_rules():
    """Tier 1 is nearly free and the rest cost double, which `strong` never met and plays badly."""
    cards = [
        one._replace(cost=sp.Gems(*(round(n * (0.4 if one.tier == 1 else 2)) for n in one.cost)))
        for one in sp.Rules().cards
    ]
    return sp.Rules(cards=cards, noble_count=0)


def assert_same_rows(run, other, tables=("games", "seats")):
    for table in tables:
        pd.testing.assert_frame_equal(getattr(run, table), getattr(other, table))


def python(code, **options):
    """A Python process running some code, with `sp` imported."""
    # A suite that a shell started in the background would pass on its ignoring of Ctrl-C.
    source = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    source += "import splendor as sp\n" + textwrap.dedent(code)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", source], **pipes, **options)


def first_move(view, moves, rng):
    return moves[0]


def buyer(view, moves, rng):
    return rng.choice([move for move in moves if move.kind == "buy"] or moves)


ALL_MODULES = "cities+trading-posts+orient+strongholds"
SOME_GAMES = ["base", ALL_MODULES, "marvel", "duel+counterfeiters"]


def views_along(name, seed, bot="random", players=2, **rules):
    """The mover's view before each decision of one game."""
    game = sp.Game(players, seed=seed, rules=sp.preset(name).replace(**rules))
    views = []
    for move in game.playout(bot, seed=seed).history:
        views.append(game.view(game.seat))
        game.play(move)
    return views
