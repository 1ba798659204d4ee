"""The calls from which tools/freeze_release.py made the samples, for the tests to make again.

The samples answer to exactly these calls, so an existing case must never be edited.
"""

import contextlib
import functools
import hashlib
import json

import pandas as pd
import pytest
from helpers import SAMPLES, buyer

import splendor as sp

RELEASE = SAMPLES / "release-0.1.0"

RUN_TABLES = ("games", "seats", "turns", "purchases")
COLOURS = ("white", "blue", "green", "red", "black")
STYLES = ("balanced", "engine", "rusher", "nobles", "specialist", "denier")
HABITS = (
    "few_colours",
    "any_colour",
    "ignores_nobles",
    "never_reserves",
    "reserves_to_secure",
    "reserves_to_deny",
    "reserves_for_gold",
    "clogs_hand",
    "takes_any_gems",
    "always_takes_two",
    "never_takes_two",
    "ignores_rivals",
)


def frozen(name):
    return json.loads((RELEASE / f"{name}.json").read_text(encoding="utf-8"))


def keeps_order(released, current):
    """Whether all that was released is still there, in order, whatever has come between."""
    return [item for item in current if item in released] == list(released)


def rows(table, columns):
    """As plain values, which unlike dtypes are the same under every pandas."""
    cells = [table[name].tolist() for name in columns]
    return [
        [None if cell is pd.NA or cell != cell else cell for cell in row]
        for row in zip(*cells, strict=True)
    ]


def roughly(cells):
    """The last digits of an interval vary with the library of mathematics."""
    return [
        [pytest.approx(cell, abs=1e-6) if isinstance(cell, float) else cell for cell in row]
        for row in cells
    ]


def tables_of(study):
    return {"table": study.table} | study.details


def _own_cards(count):
    return [
        sp.Card(
            id=3 * n + 1,
            tier=n % 3 + 1,
            bonus=COLOURS[n % 5],
            points=n % 4,
            cost=sp.Gems(**{COLOURS[(n + 1) % 5]: 1 + n % 3, COLOURS[(n + 3) % 5]: n % 4}),
            name="Émeraude" if n == 2 else "",
        )
        for n in range(count)
    ]


OWN_NOBLES = [
    sp.Noble(5 + n, 2 + n % 3, sp.Gems(**{COLOURS[n]: 2, COLOURS[n - 2]: 1})) for n in range(5)
]
HANDICAPS = {
    0: sp.Handicap(tokens="red"),
    1: sp.Handicap(tokens="blue gold", points=1, wins_ties=True),
    3: sp.Handicap(points=2),
}
# Cards of at most one point and a low target, so that ties are common.
CLOSE = sp.Rules(
    target_points=3,
    cards=[card._replace(points=card.points % 2) for card in _own_cards(45)],
    noble_count=0,
)
RULES = {
    "official": sp.Rules(),
    "fewest_cards": CLOSE,
    "most_cards": CLOSE.replace(tie_break="most_cards"),
    "later_seat": CLOSE.replace(tie_break="later_seat"),
    "shared": CLOSE.replace(tie_break="shared"),
    "sudden_end": sp.Rules(target_points=10, finish_round=False),
    "wide_market": sp.Rules(market_width=6, reserve_limit=5, noble_count=7, noble_points=5),
    "handicaps": sp.Rules(target_points=8, handicaps=HANDICAPS),
    "restrictions": sp.Rules(
        restrictions={
            0: sp.Restriction(no_blind_reserve=True, no_take_two=True, colours="red"),
            1: sp.Restriction(no_reserve=True, cards=(3, 44, 71), nobles=(0, 4, 7)),
            2: sp.Restriction(no_nobles=True, tiers=3),
        }
    ),
    "short_takes": sp.Rules(
        short_takes=True, gems=(3, 4, 4), gold=2, token_limit=7, take_two_stack=3
    ),
    "small_decks": sp.Rules(
        cards=_own_cards(18), noble_tiles=OWN_NOBLES, market_width=3, max_rounds=40
    ),
    "round_limit": sp.Rules(max_rounds=12, gold=0, reserve_limit=1, market_width=2),
}
HOUSE = sp.Rules(
    target_points=9,
    gems=(5, 5, 6),
    tie_break="later_seat",
    cards=_own_cards(30),
    noble_tiles=OWN_NOBLES,
    handicaps=HANDICAPS,
    restrictions={0: sp.Restriction(no_take_two=True, colours="red", cards=4, nobles=5)},
)

# The rules, the bots that fill the seats in turn, and how many games they play.
LINEUPS = [
    *((rules, bot, 12) for rules in RULES for bot in ("random", "greedy")),
    *((rules, "heuristic", 30) for rules in RULES),
    *((rules, "search:budget=12", 2) for rules in RULES),
    *(("official", f"heuristic:style={style}", 10) for style in STYLES[1:]),
    *(("official", f"heuristic:habit={habit}", 10) for habit in HABITS),
    *(("official", f"search:style={style},budget=30", 1) for style in STYLES[1:]),
    ("official", "heuristic:noise=0.2", 20),
    ("official", "heuristic:style=rusher,noise=0.05,habit=clogs_hand", 20),
    ("official", "search", 1),
    ("official", "search:budget=1", 4),
    ("official", "search:noise=0.2,budget=12", 4),
    ("official", "search:budget=12 random heuristic:style=denier greedy", 4),
]


def lineup_name(lineup):
    return "{}: {}".format(*lineup)


def play(lineup, players, tables=()):
    rules, bots, games = lineup
    seats = (bots.split() * players)[:players]
    options = {"rules": RULES[rules], "seed": 2024, "first_game": 7, "workers": 1}
    return sp.simulate(games, bots=seats, tables=tables, **options)


def digest(run, columns):
    """Over the given columns of the given tables, so that a later release may add columns."""
    content = [rows(getattr(run, table), names) for table, names in columns.items()]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:12]


def _study(function, *arguments, **options):
    """`heuristic` made the samples, wherever a study has one bot to choose."""
    if function not in (sp.tournament, sp.sequential_test):
        options = {"field" if function is sp.usual_advice else "bot": "heuristic"} | options
    return functools.partial(function, *arguments, seed=3, **options)


STUDIES = {
    "first_player_advantage": _study(sp.first_player_advantage, games=60),
    "first_player_advantage_precision": _study(
        sp.first_player_advantage, 2, bot=["greedy", "heuristic:style=rusher"], precision=0.04
    ),
    "first_player_advantage_house": _study(
        sp.first_player_advantage, 2, bot="search:budget=4", games=20, rules=HOUSE
    ),
    "compare": _study(
        sp.compare, {"short": RULES["sudden_end"], "house": HOUSE}, players=(2, 3), games=60
    ),
    "sweep": _study(sp.sweep, {"target_points": [9, 12], "gold": [3]}, games=60),
    # A head start to make up for, and a wide margin, so that few games find a handicap.
    "fair_handicap": _study(
        sp.fair_handicap,
        2,
        games=200,
        margin=0.1,
        rules=sp.Rules(target_points=8, handicaps={0: sp.Handicap(points=2)}),
    ),
    "card_effects": _study(sp.card_effects, cards=[3, 44, 71], nobles=[1], games=60),
    "restricted_play": _study(sp.restricted_play, games=60),
    "usual_advice": _study(sp.usual_advice, players=2, games=60),
    "tournament": _study(sp.tournament, ["random", "greedy", "heuristic"], games=60),
    "tournament_field": _study(
        sp.tournament, ["greedy", "heuristic"], field="heuristic:noise=0.2", players=3, games=60
    ),
    "sequential_test": _study(sp.sequential_test, "heuristic", "heuristic:noise=0.1", gain=0.1),
    "play_profile": _study(sp.play_profile, games=60),
}


def _midgame(players, decisions, rules=None):
    game = sp.Game(players, seed=5, rules=rules, number=2)
    for seat in range(players):  # so that a view has something to hide
        game.play(f"reserve deck {seat % 3 + 1}")
    for move in game.playout("heuristic", seed=5).history[players:][:decisions]:
        game.play(move)
    return game


def _dealt_by_hand():
    decks = [[card.id for card in HOUSE.cards if card.tier == tier] for tier in (1, 2, 3)]
    game = sp.Game.from_deal(2, decks, [5, 7, 9], rules=HOUSE)
    game.play("take white blue green")
    return game


def _finished():
    return sp.Game(2, seed=5).playout("heuristic", seed=5)


def _own_expert():
    with contextlib.chdir(SAMPLES):  # since the bot keeps the path as it was given
        return sp.ExpertBot(budget=5, weights="training-v1/weights.npz")


def _run():
    bots = ["heuristic:style=rusher", "greedy"]
    return sp.simulate(2, bots=bots, rules=HOUSE, seed=4, first_game=3, tables=RUN_TABLES)


def _run_after_reading():
    run = _run()
    for table in RUN_TABLES:  # a run keeps the DataFrames that it has given
        getattr(run, table)
    return run


MOVES = (
    *("take white blue red", "take red red", "reserve 57", "reserve deck 2", "buy 12"),
    *("buy 12 with red gold", "return gold", "noble 3", "pass"),
)

# What was pickled, grouped by how it is compared.
VALUES = {
    "moves": lambda: tuple(map(sp.Move, MOVES)),
    "gems": lambda: sp.Gems(1, 2, 3, 4, 5, 6),
    "card": lambda: HOUSE.cards[2],
    "hidden_card": lambda: sp.HiddenCard(2),
    "noble": lambda: HOUSE.noble_tiles[1],
    "player": lambda: _finished().players[0],
    "outcome": lambda: _finished().outcome,
    "handicap": lambda: HOUSE.handicaps[1],
    "restriction": lambda: HOUSE.restrictions[0],
}
RULE_SETS = {"rules_official": sp.Rules, "rules_house": lambda: HOUSE}
GAMES = {
    "game": lambda: _midgame(3, 30),
    "game_from_deal": _dealt_by_hand,
    "game_finished": _finished,
}
VIEWS = {
    "view": lambda: _midgame(3, 3).view(0),
    "view_house": lambda: _midgame(2, 2, HOUSE).view(1),
}
BOTS = {
    "bot_random": sp.RandomBot,
    "bot_greedy": sp.GreedyBot,
    "bot_heuristic": lambda: sp.HeuristicBot(style="nobles", noise=0.1, habit="clogs_hand"),
    "bot_search": lambda: sp.SearchBot(style="denier", noise=0.05, budget=6),
    "bot_expert": lambda: sp.ExpertBot(budget=5),
    "bot_expert_own_weights": _own_expert,
    # With a version, since the default one is a digest of bytecode, which varies with Python.
    "bot_python": lambda: sp.PythonBot(buyer, name="keen", version="2"),
}
RUNS = {
    "run": _run,
    "run_after_reading": _run_after_reading,
    "run_loaded": lambda: sp.load(SAMPLES / "run-v1"),
}
# One for each kind of chart.
PICKLED_STUDIES = {
    f"study_{name}": STUDIES[name]
    for name in (
        "first_player_advantage_precision",
        "sweep",
        "fair_handicap",
        "card_effects",
        "tournament",
    )
}


# What release 0.2.0 added.
COLOUR_NAMES = ("ice", "sea", "leaf", "fire", "coal")
ALL_MODULES = "cities+trading-posts+orient+strongholds"


def _midgame_of(preset):
    game = sp.Game(2, seed=5, rules=sp.preset(preset))
    for move in game.playout("greedy", seed=5).history[:40]:
        game.play(move)
    return game


def _typed():
    return sp.position(SAMPLES / "position-v1.toml")


def first_legal(observations, masks):
    return masks.argmax(axis=1)


def stalled_study(**options):
    """With 3 players some of its games do not finish, and with 2 all do."""
    variants = {"few gems": sp.Rules(gems=(7, 3, 3), max_rounds=40)}
    return sp.compare(variants, players=(2, 3), bot="heuristic", games=300, seed=1, **options)


LATER = {
    "values": {
        "themed_move": lambda: sp.Move(
            "take ice fire coal", rules=sp.Rules(colour_names=COLOUR_NAMES)
        ),
        "other_moves": lambda: tuple(map(sp.Move, ("take a1 b2", "buy 3 with pearl", "post 2"))),
        "components": lambda: tuple(
            getattr(sp.preset(preset), field)[1]
            for preset, fields in {
                ALL_MODULES: ("city_tiles", "posts", "orient_cards"),
                "marvel": ("cards", "noble_tiles"),
                "duel+counterfeiters": ("cards", "royals", "counterfeiter_cards"),
            }.items()
            for field in fields
        ),
        "layout": lambda: sp.envs.layout(2, sp.Rules(market_width=1, reserve_limit=0)),
    },
    "extras": {
        "extras_modules": lambda: _midgame_of(ALL_MODULES).extras,
        "extras_duel": lambda: _midgame_of("duel+counterfeiters").extras,
    },
    "games": {
        "game_modules": lambda: _midgame_of(ALL_MODULES),
        "game_duel": lambda: _midgame_of("duel+counterfeiters"),
        "game_from_position": lambda: _typed().sample(1),
    },
    "views": {"view_typed": _typed},
    "bots": {
        "bot_strong": lambda: sp.StrongBot(noise=0.1),
        "bot_policy": lambda: sp.envs.PolicyBot(first_legal, version="1"),
    },
    "runs": {
        "run_duel": lambda: sp.simulate(
            2, bots="greedy", rules=sp.preset("duel"), seed=4, tables="turns"
        )
    },
}


def _carrying(value, view, moves, rng):
    return moves[0]


def default_versions():
    """Of bots that carry our own objects. Bytecode goes into them, so they vary with Python."""
    values = sp.Rules(gold=3), sp.preset("duel"), sp.Move("pass"), HOUSE.cards, sp.StrongBot()
    bots = [sp.PythonBot(functools.partial(_carrying, value)) for value in values]
    return [bot.version for bot in (*bots, sp.envs.PolicyBot(first_legal))]
