"""A position that someone typed, as a `View`."""

import os
import random
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from splendor import _core as core
from splendor._pickles import public
from splendor.errors import FileFormatError, InvalidValueError
from splendor.games.positions import format as position_format
from splendor.games.positions.entries import Entry
from splendor.games.positions.parser import PositionParser
from splendor.games.spec import GameAdapter
from splendor.play.game import Game, View
from splendor.play.moves import adapter_for
from splendor.rules import files as rule_files
from splendor.rules.presets import BASE
from splendor.rules.rules import Rules, preset, rules_or_official
from splendor.util import checks, files

_KEPT_GUESSES = 512  # each takes milliseconds, and every move of an analysis meets the same


class PartialView(View):
    """A view in which some bought cards are guesses. Each sample guesses them afresh."""

    __slots__ = ("_guesses", "_typed")

    _typed: dict[str, Any]
    _guesses: dict[tuple[int, int], core.Position]

    def _guess(self, seed: int, number: int) -> core.Position:
        rng = random.Random(f"{seed} {number}")
        try:
            return position_format.set_up(
                PositionParser(self._adapter, Entry(self._typed), None, rng)
            )
        except InvalidValueError:  # so few cards are left that hardly any guess fits
            return self._position

    def sample(self, seed: int | random.Random | None = None) -> Game:
        first = checks.seed_or_fresh(
            seed.getrandbits(64) if isinstance(seed, random.Random) else seed
        )
        return View(self._adapter, self._guess(first, 0), self._viewer).sample(first)

    def to_toml(self) -> str:
        return position_format.as_toml(self._adapter, self._typed)

    def __reduce__(self) -> tuple[Any, ...]:
        return position, (self._typed | {"rules": self.rules},)


def guess_of(view: View, seed: int, number: int) -> core.Position:
    """A position that the viewer could be in. Only a PartialView has more than one."""
    if not isinstance(view, PartialView):
        return view._position
    if len(view._guesses) >= _KEPT_GUESSES:
        view._guesses = {}
    key, guesses = (seed, number), view._guesses
    return guesses.get(key) or guesses.setdefault(key, view._guess(*key))


def world_of(view: View, seed: int, number: int) -> core.Position:
    """One of many whole games that agree with what the viewer knows."""
    return guess_of(view, seed, number).determinized(view.viewer, seed, number)


def _read(adapter: GameAdapter, top: Entry) -> View:
    reading = PositionParser(adapter, top, None, random.Random(0))
    made = position_format.set_up(reading)
    assert reading.viewer is not None
    if not reading.guessed:
        return View(adapter, made, reading.viewer)
    view = PartialView(adapter, made, reading.viewer)
    view._typed, view._guesses = (
        reading.with_totals(position_format.to_data(adapter, made, view.viewer)),
        {},
    )
    return view


def typed_view(rules: Rules, data: dict[str, Any]) -> View:
    """As pickles of release 0.2.0 make one."""
    return position(data, rules=rules)


def _rules(top: Entry, folder: Path, given: Rules | None, encoding: str | None) -> Rules:
    entry, name = top["rules"], top["preset"]
    if not (entry.is_given or name.is_given):
        return rules_or_official(given)
    version = top.value.get("format_version", position_format.FORMAT_VERSION)
    with name.blamed():
        named = preset(name.value if name.is_given else BASE)
    reading = {"encoding": encoding}
    with entry.blamed():
        if isinstance(entry.value, str | os.PathLike):
            path = folder / checks.file_path("rules", entry.value)
            found = rule_files.load(Rules, path, reading, named.preset if name.is_given else None)
        elif isinstance(entry.value, Rules):
            found = entry.value
        else:
            data = {"preset": named.preset} | (entry.table().value if entry.is_given else {})
            found = Rules(
                **rule_files.upgraded(rule_files.to_fields(data, folder, reading), version)
            )
    if name.is_given and named.preset != found.preset:
        name.refuse(f"the rules are those of {found.preset!r}")
    if given is not None and rules_or_official(given) not in (
        found,
        named if name.is_given else found,
    ):
        (entry if entry.is_given else name).refuse("other rules were given beside the position")
    return found


def _parsed(top: Entry, folder: Path, rules: Rules | None, encoding: str | None) -> View:
    with top["format_version"].blamed():
        checks.check_version(top.value.get("format_version", 1), position_format.FORMAT_VERSION)
    chosen, count = _rules(top, folder, rules, encoding), len(top["players"].items())
    if count < 2:
        top.refuse(
            f"give a table [[players]] for each player; there {'is 1' if count else 'are none'}"
        )
    with top["players"].blamed():
        adapter = adapter_for(chosen, checks.player_count(count))
    return _read(adapter, top)


@public
def position(
    source: checks.PathLike | Mapping[str, Any],
    *,
    rules: Rules | None = None,
    encoding: str | None = None,
) -> View:
    """What the seat to move sees, from TOML text, a TOML file or a dict with the same keys.

    `View.to_toml` writes such text. `rules` are for a position that names none of its own. Use
    `sample` for a whole game to play on from it. `encoding` is that of the files which are read.
    """
    if isinstance(source, Mapping):
        return _parsed(Entry(source).table(), Path(), rules, encoding)
    if not isinstance(source, str | os.PathLike):
        raise InvalidValueError(
            f"a position is TOML text, a path or a dict, not {checks.show(source)}"
        )
    is_text = isinstance(source, str) and (
        "\n" in source or ("=" in source and not os.path.exists(source))
    )
    path = None if is_text else checks.file_path("a position", source)
    text = (
        str(source).lstrip("\ufeff") if path is None else files.read_text(path, encoding=encoding)
    )
    try:
        top = Entry(rule_files.parse_toml(text), (), text).table()
        return _parsed(top, path.parent if path else Path(), rules, encoding)
    except (ValueError, RecursionError) as error:
        raise FileFormatError(f"{path or 'the position'}: {error}") from None


Source = Game | View | checks.PathLike | Mapping[str, Any]


def as_view(name: str, value: object, rules: Rules | None = None) -> View:
    """A game is taken as its seat to move knows it. `rules` are for a typed position."""
    if isinstance(value, str | os.PathLike | Mapping):
        return position(value, rules=rules)
    if not isinstance(value, Game | View):
        raise InvalidValueError(
            f"{name} must be a Game, a View or a typed position, not {checks.show(value)}"
        )
    return value.view(value.seat) if isinstance(value, Game) else value
