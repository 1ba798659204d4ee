"""A deal of Duel as a record holds it: the decks, the opening board, and the bag's draws."""

from collections.abc import Mapping, Sequence
from typing import Any

from splendor import _core as core
from splendor.decks.components import MAX_ID, refuse_repeats
from splendor.decks.gems import DuelGems
from splendor.engine.records import Layout
from splendor.errors import InvalidValueError
from splendor.games.duel import bindings
from splendor.games.duel.bindings import CELLS, COUNTERFEITERS, DECKS, ROYALS, TIERS
from splendor.games.duel.packing import SPIRAL, TOKENS, Item, deck_of, starting_bag
from splendor.rules.rules import Rules
from splendor.util import checks

EVENT = Layout(*bindings.EVENT_PROBE)


def events_of(position: core.Position) -> list[Any]:
    return EVENT.tuples(position.events())


def cards_drawn(event: Any) -> list[int]:
    return [at for at in (event.drawn_1, event.drawn_2, event.drawn_3) if at != core.NOTHING]


def tokens_drawn(event: Any) -> list[int]:
    """Their kinds, in the order in which they left the bag."""
    digits = event.more_draws << 64 | event.draws
    return [int(digit) - 1 for digit in reversed(f"{digits:x}")] if digits else []


LETTERS = "WBGRKPSY"  # for the kinds of token
EMPTY = "."
_DECKS = ("deck 1", "deck 2", "deck 3", "the counterfeiters", "the royals")


def _order(items: Sequence[Item], deck: int, given: object) -> list[int]:
    name = _DECKS[deck]
    if not checks.is_collection(given):
        raise InvalidValueError(f"{name} must be a list of ids, not {checks.show(given)}")
    ids = [
        checks.whole_number(f"an id in {name}", getattr(value, "id", value), 0, MAX_ID)
        for value in checks.one_or_several(name, given)
    ]
    refuse_repeats(f"in {name}, card", ids)
    index = {item.id: at for at, item in enumerate(items) if deck_of(item) == deck}
    if strangers := set(ids) - set(index):
        raise InvalidValueError(f"card {min(strangers)} does not belong in {name}")
    if missing := set(index) - set(ids):
        raise InvalidValueError(f"{name} must list all {len(index)}, but {min(missing)} is missing")
    return [index[number] for number in ids]


def _letters(name: str, given: object, allowed: str) -> str:
    if not isinstance(given, str) or not set(text := "".join(given.upper().split())) <= set(
        allowed
    ):
        raise InvalidValueError(
            f"{name} must be text in the letters {allowed}, not {checks.show(given)}"
        )
    return text


def _first_draws(bag: DuelGems, board: object) -> str:
    """The opening board's tokens, in the order of filling."""
    cells = _letters("board", board, LETTERS + EMPTY)
    if len(cells) != CELLS:
        raise InvalidValueError(f"board must have {CELLS} cells, not {len(cells)}")
    for kind, letter, stock in zip(TOKENS, LETTERS, bag, strict=True):
        if cells.count(letter) > stock:
            raise InvalidValueError(
                f"the board has {cells.count(letter)} {kind} tokens, but the bag had {stock}"
            )
    draws = "".join(cells[cell] for cell in SPIRAL)[: sum(bag)]
    if EMPTY in draws:
        raise InvalidValueError(f"the first {len(draws)} cells of the board's spiral need tokens")
    return draws


def stack(
    position: core.Position,
    rules: Rules,
    items: Sequence[Item],
    deal: tuple[object, object],
    more: Mapping[str, Any],
) -> None:
    """Without a `board`, the bag fills it."""
    decks, royals = deal
    tiers = checks.one_or_several("decks", decks)
    if len(tiers) != TIERS:
        raise InvalidValueError(f"decks must be three lists of card ids, not {checks.show(decks)}")
    given = [*tiers, more.get("counterfeiters", ()), royals]
    draws = _letters("draws", more.get("draws", ""), LETTERS)
    if "board" in more:
        draws = _first_draws(starting_bag(rules), more["board"]) + draws
    elif draws:
        raise InvalidValueError("draws follow the opening board, so give the board too")
    bindings.stack(
        position,
        [_order(items, deck, ids) for deck, ids in enumerate(given)],
        bytes(map(LETTERS.index, draws)),
        checks.whole_number("bag_seed", more.get("bag_seed", 0), 0, 2**64 - 1),
    )


def decks_of(position: core.Position, items: Sequence[Item]) -> list[list[int]]:
    """The ids in each deck, in the order in which they first leave it."""
    drawn = [at for event in events_of(position) for at in cards_drawn(event)]
    order = [items[at] for at in dict.fromkeys(drawn + bindings.future(position)[0])]
    return [[item.id for item in order if deck_of(item) == deck] for deck in range(DECKS)]


def basics_of(position: core.Position, items: Sequence[Item]) -> tuple[list[list[int]], list[int]]:
    decks = decks_of(position, items)
    return decks[:TIERS], decks[ROYALS]


def more_of(position: core.Position, items: Sequence[Item]) -> dict[str, Any]:
    opening, *later = map(tokens_drawn, events_of(position))
    _, to_come, seed = bindings.future(position)
    board = {cell: kind for cell, kind in zip(SPIRAL, opening, strict=False) if kind >= 0}
    counterfeiters = decks_of(position, items)[COUNTERFEITERS]
    return ({"counterfeiters": counterfeiters} if counterfeiters else {}) | {
        "board": "".join(LETTERS[board[at]] if at in board else EMPTY for at in range(CELLS)),
        "draws": "".join(LETTERS[kind] for kinds in (*later, to_come) for kind in kinds),
        "bag_seed": seed,
    }


def check_draws(position: core.Position, items: Sequence[Item], more: Mapping[str, Any]) -> None:
    given, made = (
        _letters("draws", more.get("draws", ""), LETTERS),
        more_of(position, items)["draws"],
    )
    if "draws" in more and given != made:
        agreed = next(at for at in range(len(made) + 1) if given[at : at + 1] != made[at : at + 1])
        raise InvalidValueError(
            f"its draws disagree with its moves: draw {agreed + 1} is missing, or is of a token "
            "that the bag did not hold"
        )
