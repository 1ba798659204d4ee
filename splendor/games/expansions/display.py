"""A position with the modules, as plain text and as SVG."""

import functools
import textwrap
from collections import Counter
from typing import Any

from splendor.decks.components import City, OrientCard, Post, colour_of, power_of
from splendor.decks.powers import BONUSES, ONCE, phrases_of
from splendor.games.base import display as base
from splendor.games.board import Board
from splendor.games.expansions.adapter import Extras
from splendor.games.types import Player
from splendor.rules.presets import variant_of
from splendor.util.words import ORDINALS, counted

_LINE = 22  # letters across a card
_DECISIONS = base.DECISIONS | {
    "keep": "to keep one of two cards",
    "discard": "to discard a card",
    "copy": "to choose the colour of a bonus",
    "reserve_noble": "to reserve a noble",
    "free": "to take a free card",
    "gem": "to take an extra gem",
    "place": "to place the lifted stronghold",
    "stronghold": "to place, lift or remove a stronghold",
    "conquest": "to conquer or decline",
    "post": "to choose a trading post",
    "city": "to choose a city",
    "steal": "to steal a gem",
    "reserve": "to reserve a card without gold",
    "discard_face_up": "to discard a face-up card",
}


def status(board: Board) -> str:
    return base.status(board, _DECISIONS)


class Sheet(base.Sheet):
    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self.extras: Extras = board.extras
        self.variant = variant_of(board.rules)
        if self.variant.marvel:
            self.nobles, self.noble = "Locations", "location"

    def bonus(self, card: Any) -> str:
        return "-" if colour_of(card) is None else super().bonus(card)

    def ability(self, item: Any) -> str:
        """What a card or tile does or asks, beyond its points and its gems."""
        return "; ".join(filter(None, (self._of_module(item), self.theme.text(power_of(item)))))

    def ability_lines(self, item: Any) -> list[str]:
        """For a picture of it."""
        if not power_of(item):
            return [self.ability(item)]
        phrases = self.ability(item).split("; ")
        return [line for phrase in phrases for line in textwrap.wrap(phrase, _LINE)]

    @functools.cached_property
    def most_lines(self) -> int:
        rules = self.board.rules
        pieces = filter(power_of, (*rules.cards, *rules.orient_cards, *rules.noble_tiles))
        return max((len(self.ability_lines(one)) for one in pieces), default=1)

    def powers(self, seat: int) -> list[str]:
        """Those of a seat's phrases that still do something, and its turn so far."""
        board, player = self.board, self.board.players[seat]
        own = [board.rules.handicaps[seat].power, board.rules.power]
        own += map(power_of, (*player.cards, *player.nobles))
        lasting = Counter(
            str(phrase)
            for power in own
            for phrase in phrases_of(power)
            if phrase.trigger or phrase.verb not in (*ONCE, *BONUSES)
        )
        lines = [text + f" (x{count})" * (count > 1) for text, count in lasting.items()]
        if seat == board.seat and self.extras.effects:
            lines.append(f"still to come: {'; '.join(self.extras.effects)}")
        if seat == board.seat and self.extras.extra_turns:
            lines.append(f"{counted(self.extras.extra_turns, 'extra turn')} to come")
        return list(map(self.theme.text, lines))

    def _of_module(self, item: Any) -> str:
        if isinstance(item, City):
            return f"+{item.other_colour} of another colour" if item.other_colour else ""
        if isinstance(item, Post):
            return item.power.replace("_", " ")
        if not isinstance(item, OrientCard):
            return counted(item.tags, "tag") if getattr(item, "tags", 0) else ""
        return {
            "gold": f"2 {self.theme.word('gold')}",
            "copy": "copy",
            "double": "double",
            "copy_free": f"copy, free tier {item.tier - 1}",
            "reserve_noble": "reserve a noble",
            "free": f"free tier {item.tier - 1}",
            "sacrifice": f"discard 2 {self.theme.word(item.discard or '')}",
        }[item.kind]

    def claim(self, item: Any) -> str:
        """Who occupies a card or has reserved a noble, or the nobles that a post needs."""
        for ordinal, seat in zip(ORDINALS, self.extras.seats, strict=False):
            if hasattr(item, "cost") and item.id in seat.strongholds:
                return f"{ordinal}: {counted(seat.strongholds[item.id], 'stronghold')}"
            if item in seat.reserved_nobles:
                return f"reserved by {ordinal}"
        return f"needs {counted(item.nobles, 'noble')}" if getattr(item, "nobles", 0) else ""

    def note(self, item: Any) -> str:
        return "; ".join(filter(None, (self.ability(item), self.claim(item), item.name)))

    def holdings(self, seat: int) -> list[str]:
        """Short phrases for all that a seat has of the modules."""
        own, gold = self.extras.seats[seat], self.theme.word("gold")
        phrases = [
            *(f"post {post.id}" for post in own.posts),
            *(f"city {city.id}" for city in own.cities),
            counted(own.gold_cards, f"{gold} card") if own.gold_cards else "",
            counted(own.tags, "tag") if own.tags else "",
            "the Avengers tile" * own.has_avengers_tile,
            "the Time token" * own.has_time_token,
        ]
        if self.variant.strongholds:
            phrases.append(f"{counted(3 - sum(own.strongholds.values()), 'stronghold')} left")
        return list(filter(None, phrases))

    def tiles(self) -> list[str]:
        cities, posts, lines = self.extras.cities, self.extras.posts, super().tiles()
        if cities:
            lines += ["Cities (the points and cards needed)", *map(self.tile, cities)]
        if posts:
            lines.append("Trading posts")
            lines += [self.line(f"  {post.id:>3}", post.needs, self.note(post)) for post in posts]
        return lines

    def decks(self, tier: int) -> str:
        orient = self.extras.orient_deck_sizes
        return super().decks(tier) + (f", {orient[tier - 1]} in Orient's" if orient else "")

    def player(self, seat: int, player: Player) -> list[str]:
        lines, counts = super().player(seat, player), self.extras.seats[seat].card_counts
        if counts != player.bonuses:
            lines.insert(3, self.line("  cards", counts))
        if holdings := self.holdings(seat):
            lines.append(f"  {', '.join(holdings)}")
        lines += [f"  {line}" for line in self.powers(seat)]
        if seat == self.board.seat:
            looking = zip(("first", "second"), self.extras.looking_at, strict=False)
            lines += [self.card(card, f"{which:<9}") for which, card in looking]
        return lines


def describe(board: Board) -> str:
    return str(Sheet(board))


def draw(board: Board) -> str:
    return base.draw(board, Sheet(board))
