"""Whatever one value of a position is changed to, it is refused clearly or can be played."""

import random
import tomllib

import pytest
from test_round_trip import EASY_POSTS, random_game

import splendor as sp

PHASES = "action return noble over keep discard copy free gem place stronghold conquest post"
PHASES += " city reserve gold colour token steal royal counterfeiter ability look bury"
ODD = [-1, 0, 1, 2, 3, 300, 1.5, True, "", "red", "tier 1", "empty", [], [[1]], [0], {}, {"a": 1}]


def mistyped(data, others, rng):
    """One value is dropped, or replaced by an odd one or by that of another position."""
    data = {**data, "players": [dict(seat) for seat in data["players"]]}
    other, part = rng.choice(others), rng.choice(["top", "top", "turn", 0, 1])
    if part == "turn":
        table, donor = data.setdefault("turn", {}).copy(), other.get("turn", {})
        data["turn"] = table
    else:
        table, donor = (
            (data, other) if part == "top" else (data["players"][part], other["players"][1])
        )
    key = rng.choice(
        sorted({*table, *donor, "phase" if part == "top" else "cards"} - {"preset", "rules"})
    )
    values = [None, rng.choice(ODD), donor.get(key), donor.get(key)]
    table[key] = rng.choice(PHASES.split() if key == "phase" else values)
    return data


def outcomes(rules, seed, count):
    rng, by_phase = random.Random(seed), {}
    for game, _ in random_game(rules, 2, seed):
        if game.phase not in by_phase or rng.random() < 0.2:
            by_phase[game.phase] = tomllib.loads(game.view(game.seat).to_toml())
    positions = [
        {k: v for k, v in one.items() if k not in ("rules", "preset")} for one in by_phase.values()
    ]
    for _ in range(count):
        try:
            view = sp.position(mistyped(rng.choice(positions), positions, rng), rules=rules)
        except sp.InvalidValueError as error:
            yield "the engine was given" if "the engine was given" in str(error) else "refused"
        else:
            yield view.sample(1).playout("greedy", seed=1)._replayed().phase


@pytest.mark.parametrize(
    "name", ["base", "marvel", "trading-posts+orient+strongholds", "duel+counterfeiters"]
)
def test_a_mistyped_position_is_refused_or_playable(name):
    rules = sp.preset(name).replace(posts=EASY_POSTS) if "posts" in name else sp.preset(name)
    assert set(outcomes(rules, 1, 100)) == {"refused", "over"}
