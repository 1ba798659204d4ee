"""From the heuristic's weights to the curves that the engine reads (EvalWeights).

Each weight has a value for the opening and one for the end; stages between are interpolated.
Only addition, multiplication and division are used, so every machine gets the same curves.
"""

import functools
import json
import random
from collections.abc import Mapping, Sequence

from splendor import _core as core
from splendor.games.base import bindings
from splendor.games.base.bindings import STAGES, Motive
from splendor.games.spec import GameAdapter
from splendor.util.data import BASE_DATA

NEUTRAL_SCORE = 150

Weights = Mapping[str, Sequence[float]]
# A weight's name, then what to multiply it by and what to add.
Tweaks = tuple[tuple[str, float, float], ...]

STYLES: dict[str, Tweaks] = {
    "balanced": (),
    "engine": (("engine", 1, 30), ("points", 0.8, 0), ("price", 1, 1), ("reserve_bias", 1, -8)),
    "rusher": (("engine", 1, -14), ("points", 1.3, 0), ("noble_pull", 0, 0), ("secure", 1, 1)),
    "nobles": (
        ("noble_fade", 0.8, 0),
        ("demand", 0.3, 0),
        ("demand_points", 0.3, 0),
        ("engine", 1, 15),
        ("points", 0.6, 0),
        ("price", 1, 4),
        ("reserve_bias", 1, -14),
    ),
    "specialist": (("engine_owned", 0, 14), ("engine", 1, -12), ("noble_pull", 0.3, 0)),
    "denier": (("deny", 1, 14), ("deny_points", 1, 14)),
}

_NO_NOBLES: Tweaks = (("noble_pull", 0, 0),)
_NO_DEMAND: Tweaks = tuple(
    (name, 0, 0) for name in ("demand", "demand_points", "held_demand", "serves_aim")
)
HABITS: dict[str, Tweaks] = {
    "none": (),
    "few_colours": (
        ("demand", 1.3, 0),
        ("demand_points", 1.3, 0),
        ("engine_owned", 0, 3),
        ("engine", 1, -8),
    ),
    # The flat worth stands in for the demand that it ignores, so that it buys as many cards.
    "any_colour": (*_NO_NOBLES, *_NO_DEMAND, ("engine_owned", 0, 0), ("engine", 1, 14)),
    "ignores_nobles": _NO_NOBLES,
    "never_reserves": (("reserves_for", 0, Motive.NO_MOTIVE),),
    "reserves_to_secure": (("reserves_for", 0, Motive.TO_SECURE),),
    "reserves_to_deny": (("reserves_for", 0, Motive.TO_DENY),),
    "reserves_for_gold": (("reserves_for", 0, Motive.FOR_GOLD),),
    "clogs_hand": (("reserve_bias", 1, 30), ("reserve_clog", 0, 0)),
    "takes_any_gems": (("takes_at_random", 0, 1),),
    "always_takes_two": (("pair_habit", 0, 1),),
    "never_takes_two": (("pair_habit", 0, -1),),
    "ignores_rivals": (("watches_the_end", 0, 0),),
}

# These are fields of HeuristicParams, not weights.
_SWITCHES = {"watches_the_end": 1, "takes_at_random": 0, "pair_habit": 0, "reserves_for": 0}
_BYTES = ("held", "held_demand", "finishing", "serves_aim", "pair_want")
_NUMBERS = (
    "take_bias",
    "take_useful",
    "take_completes",
    "overflow",
    "reserve_bias",
    "reserve_gold",
    "reserve_clog",
)


def _byte(value: float) -> int:
    return 0 if value < 0 else 255 if value > 255 else round(value)


def _line(slope: float, *, base: float = 0, step: float = 0, bend: float = 0) -> list[int]:
    """`step` is added from a count of one, and `bend` with the square of the count."""
    return [_byte(base + step * (n > 0) + slope * n + bend * n * n / 8) for n in range(16)]


def _fading(start: float, percent: float) -> list[int]:
    kept = 1 - min(max(percent, 0), 100) / 100
    curve = []
    for _ in range(16):
        curve.append(_byte(start))
        start *= kept
    return curve


def _curves(w: Mapping[str, float]) -> dict[str, object]:
    curves = {
        "points": _line(w["points"], base=NEUTRAL_SCORE, bend=w["points_bend"]),
        "price": _line(w["price"], bend=w["price_bend"]),
        "lacking": _line(w["lacking"], step=w["lacking_step"], bend=w["lacking_bend"]),
        "bottleneck": _line(w["bottleneck"], bend=w["bottleneck_bend"]),
        "scarce": _line(w["scarce"], step=w["scarce_step"]),
        "over_limit": _line(w["over_limit"]),
        "demand": _line(w["demand_points"], base=w["demand"]),
        "demand_price": _line(w["demand_price"]),
        "noble_pull": [0, *_fading(4 * w["noble_pull"], w["noble_fade"])[:15]],
        "engine": _line(w["engine_owned"], base=w["engine"]),
        "engine_size": _line(w["engine_size"]),
        "focus": _fading(120, w["focus_fade"]),
        "deep_focus": _fading(8 * w["deep_focus"], w["deep_fade"]),
        "conflict": _line(w["conflict"]),
        "gold_spent": _line(w["gold_spent"]),
        "secure": _line(w["secure"]),
        "remote": _line(w["remote"]),
        "deny": _line(w["deny_points"], base=w["deny"]),
    }
    numbers = {name: round(w[name]) for name in _NUMBERS}
    return curves | numbers | {name: _byte(w[name]) for name in _BYTES}


def make_params(weights: Weights, tweaks: Tweaks = ()) -> core.Buffer:
    stages = []
    for stage in range(STAGES):
        opening = stage / (STAGES - 1)
        now = {name: late + (early - late) * opening for name, (early, late) in weights.items()}
        now |= _SWITCHES
        for name, factor, offset in tweaks:
            now[name] = now[name] * factor + offset
        stages.append(_curves(now))
    return core.Buffer(
        bindings.pack_params({"stages": stages} | {name: int(now[name]) for name in _SWITCHES})
    )


@functools.cache
def tuned_weights(players: int) -> Weights:
    """Larger tables play by those of four."""
    weights: Weights = json.loads((BASE_DATA / "heuristic.json").read_text())[str(min(players, 4))]
    return weights


@functools.lru_cache(maxsize=256)
def tuned_params(players: int, tweaks: Tweaks = ()) -> core.Buffer:
    return make_params(tuned_weights(players), tweaks)


def policy_params(adapter: GameAdapter, tweaks: Tweaks = ()) -> core.Buffer:
    """For the game's simple policy, which searches play out."""
    own = adapter.spec.policy_params(adapter.players)
    return tuned_params(adapter.players, tweaks) if own is None else core.Buffer(own)


def rival_params(adapter: GameAdapter) -> list[core.Buffer]:
    if adapter.spec.policy_params(adapter.players) is None:
        return _varied_params(adapter.players)
    return [policy_params(adapter)] * core.RIVAL_MODELS


@functools.cache
def _varied_params(players: int) -> list[core.Buffer]:
    """The tuned weights, each up to 30% off, in several ways. None of them is a style."""
    rng, weights = random.Random(1), tuned_weights(players)  # `random()` is stable across Pythons
    return [
        make_params(weights, tuple((name, 0.7 + 0.6 * rng.random(), 0) for name in weights))
        for _ in range(core.RIVAL_MODELS)
    ]
