"""Powers in the engine's terms, and the first guesses at their worth that the network starts from.

The network learns what each guess and each kind comes to, so changing either needs new weights.
"""

import functools
import math
from typing import Any

from splendor.decks.components import OrientCard, Post, power_of
from splendor.decks.gems import COLOURS, KINDS
from splendor.decks.powers import ONCE, TRIGGERS, Phrase, phrases_of
from splendor.games.expansions.bindings import (
    ANY_COLOUR,
    DOUBLED,
    WORTHS,
    Deed,
    Step,
    Subject,
    When,
)

Task = tuple[int, int, int]  # what an effect does, its subject and its amount

ALL_COLOURS = (1 << len(COLOURS)) - 1
_TIERS = ("tier 1", "tier 2", "tier 3")
_SUBJECTS = (*COLOURS, *_TIERS, "noble", "set", "post", "")  # in the order of Subject
_TRIGGERS = (When.AFTER_PURCHASE, When.AFTER_RESERVATION, When.EACH_TURN, When.EACH_TURN_IF_LAST)
_DEEDS: dict[str, int] = {
    "steal": Step.STEALING,
    "reserve": Step.RESERVING,
    "discard": Step.CLEARING,
    "extra turn": Deed.EXTRA_TURN,
    "token limit": Deed.TOKEN_LIMIT,
    "reserve limit": Deed.RESERVE_LIMIT,
}
_POSTS: dict[str, tuple[int, Task]] = {
    "gem_after_purchase": (When.AFTER_PURCHASE, (Step.TAKING_GEM, ALL_COLOURS, 1)),
    "third_gem_after_pair": (When.AFTER_PAIR, (Step.TAKING_GEM, ALL_COLOURS, 1)),
    "five_points": (When.WHILE_OWNED, (Deed.SCORE, Subject.FLAT, 5)),
    "point_per_post": (When.WHILE_OWNED, (Deed.SCORE, Subject.PER_POST, 1)),
}


def task_of(phrase: Phrase) -> Task:
    verb, subject, amount = phrase[1:]
    if verb == "take" and subject == "gem":
        return Step.TAKING_GEM, ALL_COLOURS, amount
    if verb == "take":
        return Deed.TAKING_TOKENS, KINDS.index(subject), amount
    if verb == "free":
        return Step.TAKING_FREE, _TIERS.index(subject), amount
    if verb in ("discount", "points"):
        return Deed.SCORE if verb == "points" else Deed.DISCOUNT, _SUBJECTS.index(subject), amount
    return _DEEDS[verb], 0, amount


def phrase_of(task: Task) -> Phrase:
    """The reverse, for a phrase that acts once."""
    what, subject, amount = task
    if what in (Step.TAKING_GEM, Deed.TAKING_TOKENS):
        return Phrase("", "take", "gem" if what == Step.TAKING_GEM else KINDS[subject], amount)
    if what == Step.TAKING_FREE:
        return Phrase("", "free", _TIERS[subject])
    return Phrase("", next(verb for verb, own in _DEEDS.items() if own == what), "", amount)


def copying(card: Any) -> Task:
    """The choice of a colour, for a wild card or else for one of Orient's copies."""
    power = power_of(card)
    return Step.COPYING, (ANY_COLOUR + DOUBLED * ("double" in power)) * ("wild" in power), 1


def orient_tasks(card: Any) -> list[Task]:
    kind = card.kind if isinstance(card, OrientCard) else ""
    return [
        *[copying(card)] * kind.startswith("copy"),
        *[(Step.RESERVING_NOBLE, 0, 1)] * (kind == "reserve_noble"),
        *([(Step.TAKING_FREE, card.tier - 2, 1)] if kind.endswith("free") else []),
    ]


# In gems. What lasts is counted for each turn that is left.
TURNS_LEFT = (1.5, 4, 7, 11, 19)  # by the network's stage
_AT_ONCE = {"take": 0.8, "gold": 1.3, "gem": 1, "steal": 1.5, "extra turn": 3, "reserve": 0.7}
_AT_ONCE |= {"discard": 0.3, "tier 1": 3.5, "tier 2": 6.5, "tier 3": 10}
_A_TURN = {"double bonus": 0.3, "wild bonus": 0.08, "token limit": 0.04, "reserve limit": 0.03}
_GAINS = {"tier 1": 0.2, "tier 2": 0.2, "tier 3": 0.1, "noble": 0.04, "set": 0.05, "": 0}
_FIRINGS = dict(zip(TRIGGERS, (0.5, 0.15, 1, 0.4), strict=True))
GEMS_A_POINT = 2.5
_KINDS = [
    *("take", "gold", "gem", *ONCE[1:4], "discard", *(f"free {tier}" for tier in _TIERS)),
    *(*_A_TURN, "less token limit", "less reserve limit"),
    *("discount", *(f"discount {tier}" for tier in _TIERS)),
    *("points", *(f"points {subject}" for subject in ("", "tier 1", "tier 2", "noble", "set"))),
    *(
        f"{trigger}: {deed}"
        for trigger in TRIGGERS
        for deed in ("take", "steal", "reserve", "discard", "free tier 1", "free tier 2")
    ),
]


def _kind(phrase: Phrase) -> int:
    trigger, verb, subject, amount = phrase
    name = verb if subject in COLOURS or verb not in ("free", "discount", "points") else ""
    name = name or f"{verb} {subject}"
    if trigger or verb == "points":
        name = f"{trigger}: " * bool(trigger) + name.replace("tier 3", "tier 2")
    elif subject in ("gold", "gem"):
        name = subject
    return 1 + _KINDS.index("less " * (amount < 0 and "limit" in verb) + name)


def rough_worth(phrase: Phrase, turns_left: float) -> float:
    """Without the points that it gives at once."""
    trigger, verb, subject, amount = phrase
    if verb in ONCE:
        each = amount * _AT_ONCE[subject if subject in _AT_ONCE else verb]
        return each * _FIRINGS[trigger] * turns_left if trigger else each
    if verb in _A_TURN:
        return _A_TURN[verb] * min(amount, 3) * turns_left
    return (
        amount * _GAINS.get(subject, 0.1) * turns_left * (GEMS_A_POINT if verb == "points" else 1)
    )


def _effect(when: int, task: Task, phrase: Phrase | None = None) -> dict[str, int]:
    fields = dict(zip(("what", "subject", "amount"), task, strict=True))
    income = round(4 * rough_worth(phrase, 1)) if phrase and phrase.trigger else 0
    return fields | {
        "when": when,
        "kind": _kind(phrase) if phrase else 0,
        "income": min(income, 99),
    }


def _step_of_worth(gems: float) -> int:
    return min(max(0, 3 + round(math.copysign(3.3 * math.sqrt(abs(gems)), gems))), WORTHS - 1)


@functools.lru_cache(maxsize=4096, typed=True)
def packed_power(item: Any, number: int) -> dict[str, Any]:
    """The engine's Effects, for a card, a tile or a seat's phrases; or else nothing."""
    is_seat = type(item) is tuple
    phrases, effects = item if is_seat else phrases_of(power_of(item)), []
    if isinstance(item, Post) and item.power in _POSTS:
        effects.append(_effect(*_POSTS[item.power]))
    effects += [_effect(When.ONCE, task) for task in orient_tasks(item)]
    verbs = [phrase.verb for phrase in phrases]
    for phrase in phrases:
        when = When.ONCE if phrase.verb in ONCE else When.WHILE_OWNED
        when = _TRIGGERS[TRIGGERS.index(phrase.trigger)] if phrase.trigger else when
        if phrase.verb == "wild bonus":
            effects.append(_effect(When.ONCE, copying(item)))
        elif phrase.verb != "double bonus":
            effects.append(_effect(when, task_of(phrase), phrase))
    doubles = getattr(item, "kind", "") == "double" or "double bonus" in verbs
    if not effects and not doubles:
        return {}
    chief = max(phrases, key=lambda one: abs(rough_worth(one, TURNS_LEFT[2])), default=None)
    return {
        "effects": effects,
        "doubles": doubles and "wild bonus" not in verbs,
        "number": number,
        "kind": _kind(chief) if chief else 0,
        "worth": [_step_of_worth(sum(rough_worth(one, n) for one in phrases)) for n in TURNS_LEFT],
    }
