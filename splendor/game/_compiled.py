"""Rules in the engine's terms, with the maps between its indexes and users' ids."""

import functools
import itertools

from splendor._native import layout
from splendor._native.loader import core
from splendor.decks._components import Card, Noble
from splendor.decks._gems import COLOURS, KINDS, pack
from splendor.game._moves import Move
from splendor.rules._fields import TIE_BREAKS, as_number
from splendor.rules._rules import Rules, supply
from splendor.rules._seats import Handicap, Restriction

_SHARED_FIELDS = (
    "target_points",
    "token_limit",
    "reserve_limit",
    "take_two_stack",
    "market_width",
    "max_rounds",
    "short_takes",
    "finish_round",
)


def _take_texts() -> list[str]:
    """In the order of setup.prepare_takes: by size, then by the colours as bits."""
    sets = [
        colours
        for size in (3, 2, 1)
        for colours in sorted(itertools.combinations(range(5), size), key=lambda at: at[::-1])
    ]
    sets += [(colour, colour) for colour in range(5)]
    return ["take " + " ".join(COLOURS[colour] for colour in colours) for colours in sets]


@functools.lru_cache(maxsize=32)
def _move_table(
    card_ids: tuple[int, ...], noble_ids: tuple[int, ...]
) -> tuple[tuple[Move | None, ...], dict[str, int]]:
    """The move for each code, and the code for each move's text."""
    texts = {
        layout.TAKE: _take_texts(),
        layout.RESERVE: [f"reserve {card}" for card in card_ids],
        layout.BUY: [f"buy {card}" for card in card_ids],
        layout.PASS: ["pass"],
        layout.RETURN: [f"return {kind}" for kind in KINDS],
        layout.NOBLE: [f"noble {noble}" for noble in noble_ids],
        layout.RESERVE_DECK: [f"reserve deck {tier}" for tier in (1, 2, 3)],
    }
    codes = {text: kind << 8 | at for kind in texts for at, text in enumerate(texts[kind])}
    moves = {code: Move(text) for text, code in codes.items()}
    return tuple(map(moves.get, range(len(texts) << 8))), codes


def _seat_fields(handicap: Handicap, restriction: Restriction) -> dict[str, int]:
    return {
        "starting_tokens": pack(handicap.tokens),
        "starting_points": handicap.points,
        "wins_ties": handicap.wins_ties,
        "may_reserve": not restriction.no_reserve,
        "may_reserve_blind": not restriction.no_blind_reserve,
        "may_take_two": not restriction.no_take_two,
    }


def _card_fields(card: Card, restrictions: tuple[Restriction, ...]) -> tuple[int, ...]:
    bans = 0
    for seat, restriction in enumerate(restrictions):
        named = card.id in restriction.cards
        unbuyable = named or card.tier in restriction.tiers or card.bonus in restriction.colours
        bans |= unbuyable << seat | named << 4 + seat
    return card.tier - 1, pack(card.cost), card.points, COLOURS.index(card.bonus), bans


def _noble_fields(noble: Noble, restrictions: tuple[Restriction, ...]) -> dict[str, int]:
    bans = sum(
        (restriction.no_nobles or noble.id in restriction.nobles) << seat
        for seat, restriction in enumerate(restrictions)
    )
    return {"needs": pack(noble.needs), "points": noble.points, "bans": bans}


class Compiled:
    """One set of rules for one number of players."""

    def __init__(self, rules: Rules, players: int) -> None:
        self.rules = rules
        self.players = players
        self.cards = sorted(rules.cards, key=lambda card: (card.tier, card.id))
        self.nobles = [
            noble if rules.noble_points is None else noble._replace(points=rules.noble_points)
            for noble in rules.noble_tiles
        ]
        self.card_index = {card.id: index for index, card in enumerate(self.cards)}
        self.noble_index = {noble.id: index for index, noble in enumerate(self.nobles)}
        self.moves, self.codes = _move_table(tuple(self.card_index), tuple(self.noble_index))
        restrictions = rules.restrictions[:players]
        self.ruleset = core.Ruleset(
            {name: getattr(rules, name) for name in _SHARED_FIELDS}
            | {
                "noble_count": as_number(rules, "noble_count", players),
                "tie_break": TIE_BREAKS.index(rules.tie_break),
                "supply": pack(supply(rules, players)),
            },
            list(map(_seat_fields, rules.handicaps, restrictions)),
            [_card_fields(card, restrictions) for card in self.cards],
            [_noble_fields(noble, restrictions) for noble in self.nobles],
            self.moves,
        )

    @functools.cached_property
    def description(self) -> str:
        return repr(self.rules)


@functools.lru_cache(maxsize=2048)
def _compile(rules: Rules, players: int, spelling: object) -> Compiled:
    return Compiled(rules, players)


def compile_rules(rules: Rules, players: int) -> Compiled:
    return _compile(rules, players, rules._spelling)
