"""Putting a deck together from the official cards and users' own, and showing it as a table."""

import contextlib
import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from splendor._pickles import public
from splendor.decks import numbering
from splendor.decks.components import MAX_ID, Counterfeiter, DuelCard, Piece, refuse_repeats
from splendor.decks.gems import COLOURS, STANDARD, DuelGems, Theme, to_gems
from splendor.decks.schemas import CARDS, NOBLES, Checked, Draft, Item, Schema, official
from splendor.errors import FileFormatError, InvalidValueError
from splendor.util import checks

if TYPE_CHECKING:
    import pandas as pd

    from splendor.decks.files.words import Vocabulary

# The keys of a mapping that says how to put a deck together.
SOURCES = ("from", "replace", "add")
_SPEC_KEYS = (*SOURCES, "remove", "sheet", "names", "encoding")


def _counts(item: Piece, gems: object) -> Mapping[str, object]:
    if isinstance(gems, DuelGems):
        return gems._asdict()
    if isinstance(gems, Mapping) and isinstance(item, DuelCard | Counterfeiter):
        return gems
    return to_gems("cost", gems, 255)._asdict()


def as_row(item: Piece) -> dict[str, Any]:
    """Without what is empty, but with all five colours."""
    row: dict[str, Any] = {}
    for field, value in item._asdict().items():
        if field in ("cost", "needs"):
            row |= {kind: n for kind, n in _counts(item, value).items() if n or kind in COLOURS}
        elif field != "name" and value is not None:
            row[field] = value
    return row | {"name": item.name} if item.name else row


def as_frame(
    schema: Schema[Item], items: Iterable[Item], theme: Theme = STANDARD
) -> "pd.DataFrame":
    import pandas as pd

    blank: dict[str, Any] = dict.fromkeys(DuelGems._fields, 0) | {"name": ""}
    rows = [blank | as_row(item) for item in items]
    for row in rows:
        row |= {field: theme.word(row[field]) for field in ("bonus", "discard") if field in row}
        if "power" in schema.optional:
            row["power"] = theme.text(row.get("power", ""))
    unused = [name for name in ("power", "name") if not any(row.get(name) for row in rows)]
    columns = [name for name in ("id", *schema.columns, "name") if name not in unused]
    return pd.DataFrame(rows, columns=columns).rename(columns=theme.word)


def _is_item(value: object) -> bool:
    return (
        isinstance(value, tuple) and hasattr(value, "id") and type(value).__module__ == "splendor"
    )


def _is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _is_frame(value: object) -> bool:
    return hasattr(value, "columns") and hasattr(value, "notna")


def is_deck_spec(value: object) -> bool:
    return isinstance(value, Mapping) and any(name in value for name in _SPEC_KEYS)


def has_start(values: Mapping[str, Any], field: str) -> bool:
    """Whether a field is given a whole deck, and not merely changes or nothing."""
    return field in values and (not is_deck_spec(values[field]) or "from" in values[field])


def _is_checked(schema: Schema[Item], value: object) -> bool:
    kind = type(official(schema)[0])
    return isinstance(value, Checked) and bool(value) and isinstance(value[0], kind)


def _spec(field: str, value: Any) -> dict[str, Any]:
    spec = value if is_deck_spec(value) else {"from": value}
    spec = {checks.one_of(f"part of {field}", name, _SPEC_KEYS): spec[name] for name in spec}
    return {name: part for name, part in spec.items() if part is not None}


class _Source:
    """What one of `from`, `replace` and `add` is given: paths, a DataFrame, or a list of items."""

    def __init__(self, field: str, spec: Mapping[str, Any], step: str, most: int) -> None:
        from splendor.decks.files.reading import CardFile  # the official game needs no reader

        self._names, value = spec.get("names"), spec[step]
        value = [value] if _is_item(value) else value  # a tuple, but no list
        self._value = value if _is_frame(value) else checks.one_or_several(field, value, most)
        self.files: list[CardFile] = []
        if isinstance(self._value, list) and all(map(_is_path, self._value)):
            paths = [checks.file_path(field, one) for one in self._value]
            refuse_repeats("the file", [os.path.realpath(path) for path in paths])
            sheets = checks.at_least_one("sheet", spec["sheet"]) if "sheet" in spec else []
            self.files = [CardFile(one, [*map(str, sheets)], spec.get("encoding")) for one in paths]

    @contextlib.contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except InvalidValueError as error:
            raise (FileFormatError(str(error)) if self.files else error) from None

    def _words(self, schema: Schema[Any], theme: Theme) -> "Vocabulary":
        from splendor.decks.files.words import Vocabulary

        return Vocabulary(
            schema, theme, self._names if self.files or _is_frame(self._value) else None
        )

    def drafts(self, schema: Schema[Item], field: str, theme: Theme) -> list[Draft[Item]]:
        from splendor.decks.files import reading

        words = self._words(schema, theme)
        if _is_frame(self._value):
            return reading.drafts_in_frame(field, self._value, words)
        if self.files:
            with self.blamed():
                return [one for file in self.files for one in file.drafts(field, words)]
        rows = [as_row(one) if _is_item(one) else one for one in self._value]
        if odd := [row for row in rows if not isinstance(row, Mapping)]:
            raise InvalidValueError(
                f"{field} must be a DataFrame, the paths of files, or a list of {schema.what}, "
                f"not {checks.show(odd[0])}"
            )
        return [reading.draft_of(field, at, row, words) for at, row in enumerate(rows, 1)]

    def drafts_beside(
        self, schema: Schema[Item], field: str, theme: Theme, own: Collection[str]
    ) -> list[Draft[Item]]:
        """Any of another kind among these cards, but for the files that its field reads itself."""
        from splendor.decks.files import reading

        words = self._words(schema, theme)
        if _is_frame(self._value):
            return reading.drafts_in_frame(field, self._value, words, beside=True)
        files = [file for file in self.files if os.path.realpath(file.path) not in own]
        with self.blamed():
            return [one for file in files for one in file.drafts_beside(field, words)]


def _sources(schema: Schema[Any], field: str, spec: Mapping[str, Any]) -> dict[str, _Source]:
    steps = [step for step in SOURCES if step in spec]
    steps = [step for step in steps if step != "from" or not _is_checked(schema, spec[step])]
    return {step: _Source(field, spec, step, schema.most) for step in steps}


def _deck(
    schema: Schema[Item],
    field: str,
    spec: Mapping[str, Any],
    steps: Sequence[tuple[str, _Source, list[Draft[Item]]]],
) -> tuple[Item, ...]:
    start: Any = spec["from"] if _is_checked(schema, spec.get("from")) else official(schema)
    if not steps and "remove" not in spec:
        return start  # type: ignore[no-any-return]
    deck, own = {item.id: item for item in start}, dict(start.own_cells)
    for step in SOURCES:
        for _, source, drafts in [one for one in steps if one[0] == step]:
            with source.blamed():
                if step == "from":
                    deck, own, ids = {}, {}, numbering.numbered(schema, drafts)
                elif step == "replace":
                    ids = numbering.replacing(deck, drafts)
                else:
                    ids = numbering.adding(schema, deck, drafts)
            for new, draft in zip(ids, drafts, strict=True):
                deck[new] = draft.item._replace(id=new)
                own[new] = {**own.get(new, {}), **draft.own_cells}
        if step == "from":
            gone = checks.one_or_several(f"{field}.remove", spec.get("remove", ()))
            for one in {
                checks.whole_number(f"an id in {field}.remove", n, 0, MAX_ID) for n in gone
            }:
                own.pop(one, None)
                if deck.pop(one, None) is None:
                    raise InvalidValueError(f"{field} has no id {one} to remove")
    if len(deck) < schema.fewest:
        raise InvalidValueError(f"{field}: it holds no {schema.what}")
    if len(deck) > schema.most:
        raise InvalidValueError(
            f"{field}: it comes to {len(deck):,}, and the limit is {schema.most} {schema.what}"
        )
    checked = Checked(deck[one] for one in sorted(deck))
    if any(own.values()):
        checked.own_cells = {one: cells for one, cells in own.items() if cells}
    return checked


def checked_decks(
    schemas: Mapping[str, Schema[Any]],
    values: Mapping[str, Any],
    theme: Theme,
    inherited: Collection[str] = (),
) -> dict[str, tuple[Any, ...]]:
    """Each field's items, from None for the official ones, paths, a DataFrame, or a list.

    A mapping with `from`, `remove`, `replace` or `add` starts from one of those and changes it.
    Tiles that stand beside the cards take the same step as those, except that a field which is
    given its own `from` keeps it. The fields in `inherited` only have that of earlier rules.
    """
    decks, beside = {}, dict[str, _Source]()
    for field, schema in schemas.items():  # the cards come first
        spec = _spec(field, values.get(field))
        sources = _sources(schema, field, spec)
        steps = [(step, one, one.drafts(schema, field, theme)) for step, one in sources.items()]
        own = [os.path.realpath(file.path) for one in sources.values() for file in one.files]
        for step, source in beside.items():
            is_chosen = step == "from" and "from" in spec and field not in inherited
            if not is_chosen and (drafts := source.drafts_beside(schema, field, theme, own)):
                steps.append((step, source, drafts))
        beside = sources if field == "cards" else beside
        decks[field] = _deck(schema, field, spec, steps)
    return decks


@public
def cards() -> "pd.DataFrame":
    """The 90 official cards: id, tier, bonus, points and the cost in each colour."""
    return as_frame(CARDS, official(CARDS))


@public
def nobles() -> "pd.DataFrame":
    """The 10 official nobles: id, points and the bonuses needed in each colour."""
    return as_frame(NOBLES, official(NOBLES))


def _read(schema: Schema[Item], field: str, path: object, **options: object) -> "pd.DataFrame":
    paths = [checks.file_path("path", one) for one in checks.at_least_one("path", path)]
    decks = checked_decks({field: schema}, {field: {"from": paths, **options}}, STANDARD)
    return as_frame(schema, decks[field])


@public
def read_cards(
    path: checks.PathLike | Iterable[checks.PathLike],
    *,
    sheet: str | Iterable[str] | None = None,
    names: Mapping[Any, str | int | None] | None = None,
    encoding: str | None = None,
) -> "pd.DataFrame":
    """One deck from CSV, .xlsx or JSON files, with the columns of `cards()` and any `name`.

    `sheet` chooses among a workbook's sheets. `names` says what your words mean, in headers and in
    cells, as in {"Feuer": "red", "Stufe": "tier"}. `encoding` is that of a text file.
    """
    return _read(CARDS, "cards", path, sheet=sheet, names=names, encoding=encoding)


@public
def read_nobles(
    path: checks.PathLike | Iterable[checks.PathLike],
    *,
    sheet: str | Iterable[str] | None = None,
    names: Mapping[Any, str | int | None] | None = None,
    encoding: str | None = None,
) -> "pd.DataFrame":
    """Nobles, read like cards by `read_cards`, with the columns of `nobles()` and any `name`."""
    return _read(NOBLES, "noble_tiles", path, sheet=sheet, names=names, encoding=encoding)
