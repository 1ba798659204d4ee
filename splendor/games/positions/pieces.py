"""Tokens, cards and tiles as people type them: "2 white 1 red gold", 17 or "red: 4 white"."""

import difflib
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

from splendor.decks.components import power_of
from splendor.decks.gems import COLOURS, KIND_BY_NAME, Theme
from splendor.errors import InvalidValueError
from splendor.games.positions.entries import Entry
from splendor.util import checks
from splendor.util.words import counted, listing

_LONGEST = 500
_LETTERS = dict(
    zip("wubgrkyps", ("white", "blue", *COLOURS[1:], "gold", "pearl", "glass"), strict=True)
)
_FILLERS = ("x", "and", "of", "gem", "gems", "token", "tokens", "nothing", "none", "free")
_POINTS = r"([0-9]{1,3})\s*(?:points?|pts?|vp|p)\b"


class Words:
    """The names of one game's tokens."""

    def __init__(self, kinds: Sequence[str], theme: Theme) -> None:
        self.kinds, self.theme = kinds, theme
        names = dict(zip(kinds, kinds, strict=True)) | KIND_BY_NAME | {"pearls": "pearl"}
        # A theme's words begin with other letters, so a letter could mislead.
        self._letters = {} if theme.changes else {k: v for k, v in _LETTERS.items() if v in kinds}
        self._names = {k: v for k, v in names.items() if v in kinds} | theme.meanings

    def kind(self, word: object, kinds: Collection[str] | None = None) -> str:
        text, kinds = str(word).strip().lower(), kinds or self.kinds
        kind = self._names.get(text) or self._letters.get(text)
        if kind not in kinds:
            checks.one_of("colour", word, map(self.theme.word, kinds))
        return str(kind)

    def _pairs(self, text: str) -> Iterable[tuple[str, int]]:
        words = re.findall(
            r"[0-9]{1,9}|[^\W\d_]+|[-.](?=[0-9])|[^-.\s,;:=+*/&()\u00d7]", text.lower()
        )
        words = [word for word in words if word not in _FILLERS]
        shape = "".join(
            "n" if word.isdecimal() else "w" if word.isalpha() else "?" for word in words
        )
        if re.fullmatch("(wn)+", shape):
            return zip(words[::2], map(int, words[1::2]), strict=True)
        if len(text) <= _LONGEST and (re.fullmatch("(n?w)*", shape) or words == ["0"]):
            before = zip(["", *words], words, strict=False)
            return [(w, int(n) if n.isdecimal() else 1) for n, w in before if not w.isdecimal()]
        example = self.theme.text("2 white 1 red")
        raise InvalidValueError(f"cannot read {checks.show(text)}; write it as in '{example}'")

    def counts(self, value: object, kinds: Sequence[str] | None = None) -> Counter[str]:
        """From text, a table by colour, or a list of counts in the standard order.

        As in card files, `b` is black beside another word for blue.
        """
        kinds, pairs = kinds or self.kinds, list[tuple[Any, Any]]()
        if isinstance(value, Mapping):
            pairs += value.items()
        elif checks.is_collection(value):
            items = checks.one_or_several("it", value)
            if all(isinstance(item, str) for item in items):
                return self.counts(" ".join(items), kinds)
            if len(items) not in (len(COLOURS), len(kinds), len(self.kinds)):
                raise InvalidValueError(f"give a count for each of {listing(kinds, 'and')}")
            pairs += [pair for pair in zip(self.kinds, items, strict=False) if pair[1]]
        elif value is not None:
            for word, count in self._pairs(str(value)):
                is_run = word not in self._names and count == 1 and set(word) <= set(self._letters)
                pairs += [(letter, 1) for letter in word] if is_run else [(word, count)]
        counts: Counter[str] = Counter()
        said = {str(word).lower() for word, _ in pairs}
        if said & {"u", "blue"} and not said & {"k", "black"} and self._letters:
            pairs = [("k" if word == "b" else word, count) for word, count in pairs]
        for word, count in pairs:
            counts[self.kind(word, kinds)] += checks.whole_number(str(word), count, 0, 255)
        return +counts

    def spelt(self, counts: Mapping[str, int]) -> str:
        return " ".join(f"{counts[k]} {self.theme.word(k)}" for k in self.kinds if counts.get(k))


def price_of(item: Any) -> Counter[str]:
    gems = getattr(item, "cost", getattr(item, "needs", None))
    return +Counter(gems._asdict() if gems else {})


def _traits(item: Any) -> set[str]:
    """The words that may stand before the colon."""
    names = ("bonus", "kind", "ability", "power", "discard")
    return {str(getattr(item, name)) for name in names if getattr(item, name, None)} - {
        power_of(item)
    }


class Inventory:
    """The components of one kind. Each can be taken out once."""

    def __init__(self, what: str, items: Sequence[Any], words: Words) -> None:
        self.what, self.items, self._words = what, items, words
        self.index = {item.id: at for at, item in enumerate(items)}
        self._taken: dict[int, Entry] = {}

    def left(self) -> list[Any]:
        return [item for item in self.items if item.id not in self._taken]

    def indexes(self, items: Iterable[Any]) -> list[int]:
        return [self.index[item.id] for item in items]

    def typed(self, item: Any) -> str:
        """With the text that would name it."""
        head = " ".join(map(self._words.theme.word, sorted(_traits(item))))
        text = ": ".join(filter(None, [head, self._words.spelt(price_of(item))]))
        facts = [f"tier {item.tier}"] if hasattr(item, "tier") else []
        facts += [item.name] if item.name else []
        facts += [counted(item.points, "point")] if getattr(item, "points", 0) else []
        facts += [self._words.theme.text(power_of(item))] if power_of(item) else []
        return f'{self.what} {item.id}, "{text}"' + f" ({', '.join(facts)})" * bool(facts)

    def _by_id(self, value: object) -> Any:
        wanted = checks.whole_number(f"a {self.what}'s id", value, 0, 10**9)
        if wanted not in self.index:
            nearest = min(self.items, key=lambda item: abs(item.id - wanted))
            raise InvalidValueError(
                f"there is no {self.what} {wanted}; the nearest is {self.typed(nearest)}"
            )
        return self.items[self.index[wanted]]

    def _distance_from(self, text: str) -> Callable[[Any], float]:
        """For text such as "red 1 point: 4 white", in which the part before the colon may lack."""
        head, _, tail = text.rpartition(":")
        known = {trait for item in self.items for trait in _traits(item)}
        if not head and re.sub(r"\s+", "_", tail.strip()) in known - set(COLOURS):
            head, tail = tail, ""
        facts = {}
        for name, pattern in (("points", _POINTS), ("tier", r"(?:tier|level)\s*([0-9])")):
            if found := re.search(pattern, head):
                facts[name], head = int(found[1]), head.replace(found[0], " ")
        words = re.findall(r"\w+", head)
        words = ["_".join(words)] if "_".join(words) in known else words
        traits = {word if word in known else self._words.kind(word, COLOURS) for word in words}
        price = self._words.counts(tail) if tail.strip() else None

        def distance(item: Any) -> float:
            own = price_of(item)
            gaps = 0 if price is None else ((own - price) + (price - own)).total()
            wrong = sum(getattr(item, name, None) != value for name, value in facts.items())
            return gaps + 1.5 * len(traits - _traits(item)) + 0.5 * wrong

        return distance

    def _matches(self, value: object) -> list[Any]:
        if not self.items:
            raise InvalidValueError(f"this game has no {self.what}")
        text = value.strip().lower()[:_LONGEST] if isinstance(value, str) else None
        if text is None or re.fullmatch("#?[0-9]{1,9}", text):
            return [
                self._by_id(getattr(value, "id", value) if text is None else int(text.lstrip("#")))
            ]
        names = {item.name.lower(): item for item in self.items if item.name}
        if text in names:
            return [item for item in self.items if item.name.lower() == text]
        try:
            distance = self._distance_from(text)
            nearest = min(self.items, key=distance)
        except InvalidValueError:
            if not (close := difflib.get_close_matches(text, names, n=1)):
                raise
            nearest = names[close[0]]
        else:
            if distance(nearest) == 0:
                return [item for item in self.items if distance(item) == 0]
        raise InvalidValueError(
            f"there is no {self.what} {checks.show(value)}; the nearest is {self.typed(nearest)}"
        )

    def take(self, entry: Entry) -> Any:
        with entry.blamed():
            matches = self._matches(entry.value)
        if len({item._replace(id=0, name="") for item in matches}) > 1:
            choices = listing(map(self.typed, matches[:3])) + ", among others" * (len(matches) > 3)
            entry.refuse(f"{checks.show(entry.value)} could be {choices}; give its id")
        # The last of several copies, since people who also give ids begin with the first.
        free = [item for item in matches if item.id not in self._taken]
        if not free:
            entry.refuse(
                f"{self.typed(matches[0])} appears twice; it is also at "
                f"{self._taken[matches[0].id].place}"
            )
        return self.mark(free[-1], entry)

    def mark(self, item: Any, entry: Entry) -> Any:
        self._taken[item.id] = entry
        return item

    def take_all(self, entry: Entry, most: int = 255) -> list[Any]:
        items = [self.take(one) for one in entry.items()]
        if len(items) > most:
            entry.refuse(f"there is room for {most}, not {len(items)}")
        return items
