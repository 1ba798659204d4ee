"""Cards whose prices move together, so that a deck which treats its colours alike still does."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from splendor.decks.components import gems_of
from splendor.decks.gems import COLOURS
from splendor.rules.rules import Rules
from splendor.studies.items import Item, Key, items_of

_GEMS_IN_A_POINT = 2  # for the size of a change
_MOST_STEPS = 32

Frame = tuple[str, ...]  # an item's kinds of token, in an order that its set shares


class CardSet(NamedTuple):
    """One card or tile; or five cards, one of each colour, with the same points and amounts."""

    items: tuple[Item, ...]
    frames: tuple[Frame, ...]

    @property
    def keys(self) -> list[Key]:
        return [item.key for item in self.items]

    @property
    def piece(self) -> Any:
        return self.items[0].piece

    def _changed(self, changes: Sequence[dict[str, Any]]) -> "CardSet":
        pairs = zip(self.items, changes, strict=True)
        items = (item._replace(piece=item.piece._replace(**own)) for item, own in pairs)
        return self._replace(items=tuple(items))

    def with_points(self, points: int) -> "CardSet":
        return self._changed([{"points": points}] * len(self.items))

    def ladder(self, dearer: bool) -> Iterator["CardSet"]:
        """A gem at a time: added to each of its colours in turn, or taken from the dearest."""
        field = next((name for name in ("cost", "needs") if hasattr(self.piece, name)), None)
        if field is None or getattr(self.piece, "discard", None):
            return
        amounts = [getattr(gems_of(self.piece), kind) for kind in self.frames[0]]
        colours = [at for at, kind in enumerate(self.frames[0]) if kind in COLOURS]
        used = [at for at in colours if amounts[at]] or colours[:3]
        for place in itertools.islice(itertools.cycle(used), _MOST_STEPS):
            if dearer:
                amounts[place] += 1
            elif sum(amounts) > 1:
                amounts[max(range(len(amounts)), key=lambda at: (amounts[at], at))] -= 1
            else:
                return
            yield self._changed(
                [
                    {field: gems_of(item.piece)._replace(**dict(zip(frame, amounts, strict=True)))}
                    for item, frame in zip(self.items, self.frames, strict=True)
                ]
            )

    def shifted(self, gems: int) -> "CardSet":
        """Dearer by so many gems, or as near to that as a price can go."""
        return [self, *itertools.islice(self.ladder(gems > 0), abs(gems))][-1]

    def distance(self, other: "CardSet") -> int:
        new, old = self.piece, other.piece
        gems = sum(abs(a - b) for a, b in zip(gems_of(new), gems_of(old), strict=True))
        return gems + _GEMS_IN_A_POINT * abs(getattr(new, "points", 0) - getattr(old, "points", 0))


def _rare_kinds(item: Item) -> Frame:
    """Such as pearls. They lead a frame, so a price loses them last."""
    return tuple(kind for kind in gems_of(item.piece)._fields if kind not in (*COLOURS, "gold"))


def gems_asked(items: Sequence[Item]) -> Counter[str]:
    """In each colour, by all these together."""
    return Counter({c: sum(getattr(gems_of(one.piece), c) for one in items) for c in COLOURS})


def alone(item: Item, asked: Counter[str]) -> CardSet:
    """Of equal amounts, the colour that the deck asks least of rises first and falls last."""
    gems, bonus = gems_of(item.piece), getattr(item.piece, "bonus", None)
    colours = sorted(COLOURS, key=lambda kind: (-getattr(gems, kind), kind == bonus, asked[kind]))
    return CardSet((item,), ((*_rare_kinds(item), *colours),))


def _shape(item: Item) -> tuple[object, ...]:
    """All about a card but its colours."""
    gems, traits = gems_of(item.piece), item.piece._asdict()
    others = (traits[k] for k in traits if k not in ("id", "name", "bonus", "cost", "discard"))
    return *others, tuple(sorted(gems[: len(COLOURS)])), gems[len(COLOURS) :]


def _after_bonus(item: Item, wheel: Frame) -> Frame:
    """The colours around a wheel, ending with the card's own."""
    at = wheel.index(item.piece.bonus) + 1
    return wheel[at:] + wheel[:at]


def _around(item: Item, wheel: Frame) -> tuple[int, ...]:
    return tuple(getattr(gems_of(item.piece), kind) for kind in _after_bonus(item, wheel))


def _together(items: Sequence[Item], wheel: Frame) -> CardSet:
    """Where it can, each place has every colour once, so a change keeps the colours' totals."""
    left = [
        sorted(_after_bonus(one, wheel), key=lambda kind: -getattr(gems_of(one.piece), kind))
        for one in items
    ]
    places = []
    for amount in sorted(gems_of(items[0].piece)[: len(COLOURS)], reverse=True):
        choices = [
            [kind for kind in own if getattr(gems_of(item.piece), kind) == amount]
            for item, own in zip(items, left, strict=True)
        ]
        distinct = (one for one in itertools.product(*choices) if len(set(one)) == len(one))
        places.append(next(distinct, tuple(own[0] for own in choices)))
        for own, kind in zip(left, places[-1], strict=True):
            own.remove(kind)
    frames = ((*_rare_kinds(items[0]), *frame) for frame in zip(*places, strict=True))
    return CardSet(tuple(items), tuple(frames))


def _symmetric_sets(cards: Sequence[Item]) -> list[CardSet]:
    """None, unless every colour has cards of the same points and amounts."""
    by_shape: dict[object, dict[str, list[Item]]] = defaultdict(lambda: {c: [] for c in COLOURS})
    for card in cards:
        by_shape[_shape(card)][card.piece.bonus].append(card)
    if any(len(set(map(len, own.values()))) > 1 for own in by_shape.values()):
        return []
    # The deck's own wheel is the order of colours in which most cards are turns of one another.
    wheel = min(
        ((COLOURS[0], *rest) for rest in itertools.permutations(COLOURS[1:])),
        key=lambda wheel: len({(_shape(card), _around(card, wheel)) for card in cards}),
    )
    return [
        _together(five, wheel)
        for own in by_shape.values()
        for five in zip(
            *(sorted(same, key=lambda card: _around(card, wheel)) for same in own.values()),
            strict=True,
        )
    ]


def card_sets(rules: Rules) -> list[CardSet]:
    """Every card and tile, each in one set."""
    items, sets = items_of(rules), []
    cards = [item for item in items if item.is_card]
    for field in dict.fromkeys(card.field for card in cards):
        coloured = [one for one in cards if one.field == field and one.piece.bonus in COLOURS]
        sets += _symmetric_sets(coloured)
    taken, asked = {key for one in sets for key in one.keys}, gems_asked(cards)
    return sets + [alone(item, asked) for item in items if item.key not in taken]
