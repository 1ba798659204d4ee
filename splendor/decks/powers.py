"""The language of powers: reading a power as people write it, and spelling it in one way."""

import contextlib
import difflib
import functools
import re
from collections.abc import Mapping
from typing import NamedTuple

from splendor._core import MAX_PHRASES
from splendor.decks.gems import COLOURS, KIND_BY_NAME
from splendor.errors import InvalidValueError
from splendor.util import checks
from splendor.util.words import counted, tidy

MAX_AMOUNT = 50
TRIGGERS = ("after each purchase", "after each reservation", "each turn", "each turn if last")
ONCE = ("take", "steal", "extra turn", "reserve", "free", "discard")
BONUSES = ("double bonus", "wild bonus")
EXAMPLES = (
    *("take 2 red", "take 1 gold", "take 2 gems", "steal 1", "extra turn", "reserve 1"),
    *("free tier 1", "discard 1", *BONUSES, "token limit +2", "reserve limit +1"),
    *("tier 3 costs 1 less", "red cards cost 1 less", "1 point per red card"),
    *("1 point per tier 1 card", "1 point per noble", "1 point per set", "-2 points"),
)
_LONGEST = 500
_NUMBER, _WORD = "(?P<amount>[+-]?[0-9]+)", r"[^\W\d_]+"
_CARDS = f"(?P<subject>tier [0-9]+|{_WORD})"
_FORMS = {
    "take": f"take {_NUMBER} (?P<subject>{_WORD})",
    **{verb: f"{verb} {_NUMBER}" for verb in ("steal", "reserve", "discard")},
    **{verb: f"{verb} {_NUMBER}" for verb in ("token limit", "reserve limit")},
    **{verb: verb for verb in ("extra turn", *BONUSES)},
    "free": "free (?P<subject>tier [0-9]+)",
    "discount": f"{_CARDS}(?: card)? cost {_NUMBER} less",
    "points": f"{_NUMBER} point(?: per (?:(?P<thing>noble|set)|{_CARDS} card))?",
}
_PLURALS = (
    r"\b(gem|turn|tier|limit|card|cost|point|noble|set|purchase|reservation|token|bonus)e?s\b"
)


class Phrase(NamedTuple):
    """`subject` is a kind of token, "gem", a tier as in "tier 1", "noble", "set" or nothing."""

    trigger: str
    verb: str  # one of _FORMS
    subject: str = ""
    amount: int = 1

    def __str__(self) -> str:
        subject, amount = self.subject, self.amount
        is_tier = subject.startswith("tier")
        per = f" per {subject}" + " card" * (subject not in ("noble", "set")) if subject else ""
        text = {
            "take": f"take {amount} {subject}" + "s" * (subject == "gem" and amount > 1),
            **{verb: f"{verb} {amount}" for verb in ("steal", "reserve", "discard")},
            **{verb: f"{verb} {amount:+}" for verb in ("token limit", "reserve limit")},
            "free": f"free {subject}",
            "discount": f"{subject} {'costs' if is_tier else 'cards cost'} {amount} less",
            "points": "-" * (amount < 0) + counted(abs(amount), "point") + per,
        }.get(self.verb, self.verb)
        return f"{self.trigger}: {text}" if self.trigger else text


def _subject(verb: str, word: str, colours: Mapping[str, str] | None) -> str:
    if word.startswith("tier "):
        return f"tier {checks.whole_number('the tier', int(word[5:]), 1, 3)}"
    names = KIND_BY_NAME | {"gem": "gem"} | dict(colours or {})
    stems = (word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word))
    found = next((names[stem] for stem in stems if stem in names), None)
    if found is None and colours is None:
        return word
    return checks.one_of("colour", found or word, (*COLOURS, *("gold", "gem") * (verb == "take")))


def _nearest(text: str) -> str:
    """With the number and the colour that the text has, where they fit."""
    trigger, colon, rest = text.rpartition(":")
    examples: tuple[str, ...] = EXAMPLES
    if colon or text.startswith(("after", "each")):
        (trigger,) = difflib.get_close_matches(trigger or text, TRIGGERS, 1, 0)
        examples = tuple(f"{trigger}: {one}" for one in EXAMPLES[:8] if one != "extra turn")
    (nearest,) = difflib.get_close_matches(text, examples, 1, 0)
    for pattern in (r"(?<!tier )\b[1-9]\b", "|".join(COLOURS)):
        if own := re.search(pattern, rest):
            nearest = re.sub(pattern, own[0], nearest, count=1)
    return nearest


def _phrase(text: str, colours: Mapping[str, str] | None) -> Phrase:
    plain = re.sub(_PLURALS, r"\1", re.sub(r"(?<=[+-]) | (?=:)", "", text))
    trigger, _, rest = (part.strip() for part in plain.rpartition(":"))
    matches = ((verb, re.fullmatch(form, rest)) for verb, form in _FORMS.items())
    verb, match = next(((verb, one) for verb, one in matches if one), ("", None))
    if not match or (":" in plain and trigger not in TRIGGERS):
        nearest = str(_phrase(_nearest(text), {}))
        raise InvalidValueError(f"no power reads {checks.show(text)}; the nearest is {nearest!r}")
    if trigger and (verb not in ONCE or verb == "extra turn"):
        raise InvalidValueError(
            f"{checks.show(text)}: a trigger may take, steal, reserve, discard or give a free card"
        )
    said, amount = match.groupdict(), int(match.groupdict().get("amount", 1))
    least = -MAX_AMOUNT if verb in ("token limit", "reserve limit", "points") else 1
    try:
        if not checks.whole_number("the number", amount, least, MAX_AMOUNT):
            raise InvalidValueError("the number may not be 0")
        subject = _subject(verb, said["subject"], colours) if said.get("subject") else ""
    except InvalidValueError as error:
        raise InvalidValueError(f"{checks.show(text)}: {error}") from None
    return Phrase(trigger, verb, said.get("thing") or subject, amount)


def read_power(text: object, colours: Mapping[str, str] | None) -> tuple[Phrase, ...]:
    """`colours` gives the standard word for each of a theme's. With None, any word passes."""
    if not isinstance(text, str) or len(text) > _LONGEST:
        raise InvalidValueError(
            f"a power is a text of at most {_LONGEST} letters, such as 'take 2 red', "
            f"not {checks.show(text)}"
        )
    # A spreadsheet puts a quotation mark before a minus, and a word processor lengthens it.
    plain = re.sub("[\u2010-\u2015\u2212]", "-", tidy(text).casefold()).lstrip("'").rstrip(".")
    parts = [part.strip() for part in plain.split(";") if part.strip()]
    if len(parts) > MAX_PHRASES:
        raise InvalidValueError(f"a power has at most {MAX_PHRASES} phrases, not {len(parts)}")
    phrases = tuple(_phrase(part, colours) for part in parts)
    if repeated := [one for one in BONUSES if phrases.count(Phrase("", one)) > 1]:
        raise InvalidValueError(f"{repeated[0]!r} may stand only once in a power")
    return phrases


def checked_power(text: object, colours: Mapping[str, str] | None, *, on_card: bool) -> str:
    """In the standard spelling."""
    phrases = read_power("" if text is None else text, colours)
    if bonuses := [one.verb for one in phrases if one.verb in BONUSES and not on_card]:
        raise InvalidValueError(f"{bonuses[0]!r} may stand only on a card")
    return "; ".join(map(str, phrases))


@functools.lru_cache(maxsize=4096)
def phrases_of(power: str) -> tuple[Phrase, ...]:
    """Of a power in the standard spelling."""
    return read_power(power, {})


def reads_as_power(text: object) -> bool:
    """Mere points are more likely a description."""
    with contextlib.suppress(InvalidValueError):
        return any(one.verb != "points" or one.subject for one in read_power(text, {}))
    return False
