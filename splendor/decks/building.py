"""The official cards and nobles, users' own, and both as tables."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from splendor._util import checks
from splendor.decks import numbering
from splendor.decks._words import Words
from splendor.decks.components import (
    MAX_ID,
    Card,
    Counterfeiter,
    DuelCard,
    Piece,
    refuse_repeats,
)
from splendor.decks.gems import COLOURS, STANDARD, DuelGems, Theme, to_gems
from splendor.decks.schemas import CARDS, NOBLES, Cells, Checked, Draft, Item, Schema, official
from splendor.errors import FileFormatError, InvalidValueError

if TYPE_CHECKING:
    import pandas as pd

    from splendor.decks._files import Options

__all__ = ["cards", "nobles", "read_cards", "read_nobles"]

# The keys of a mapping that says how to put a deck together.
SOURCES = ("from", "replace", "add")
_COLOURED = ("bonus", "discard")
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
        row |= {field: theme.word(row[field]) for field in _COLOURED if field in row}
    columns = ["id", *schema.columns, *["name"] * any(row["name"] for row in rows)]
    return pd.DataFrame(rows, columns=columns).rename(columns=theme.word)


def _options(schema: Schema[Item], spec: Mapping[str, Any]) -> "Options":
    from splendor.decks._files import checked_options  # the official game needs no reader

    return checked_options(schema, spec["theme"], *map(spec.get, ("sheet", "names", "encoding")))


def _from_paths(
    schema: Schema[Item], field: str, values: Sequence[object], options: "Options"
) -> list[Draft[Item]]:
    from splendor.decks._files import drafts_in_file

    paths = [checks.file_path(field, value) for value in values]
    refuse_repeats("the file", [os.path.realpath(path) for path in paths])
    return [draft for path in paths for draft in drafts_in_file(schema, path, options)]


def _from_frame(
    schema: Schema[Item], field: str, frame: "pd.DataFrame", options: "Options"
) -> list[Draft[Item]]:
    from splendor.decks._drafts import drafts_in
    from splendor.decks._grids import Row
    from splendor.decks._headers import Header
    from splendor.decks._tables import Table

    if len(frame) > 10 * schema.most:
        raise InvalidValueError(f"{field} has {len(frame):,} rows; the limit is {schema.most}")
    if levels := [name for name in frame.index.names if name and name not in frame.columns]:
        frame = frame.reset_index(levels)
    cells = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    rows = [Row(number, row) for number, row in zip(frame.index, cells, strict=True)]
    header = Header(list(frame.columns), options.words)
    return drafts_in(schema, Table(schema, field, header, rows, None, options.words))


def _is_item(value: object) -> bool:
    return type(value).__module__ == Card.__module__


def _from_item(
    schema: Schema[Item], field: str, number: int, item: Any, theme: Theme
) -> Draft[Item]:
    written = as_row(item) if _is_item(item) else item
    if not isinstance(written, Mapping):
        raise InvalidValueError(
            f"{field} must be a DataFrame, the paths of files, or a list of {schema.what}, "
            f"not {checks.show(item)}"
        )
    row = Cells(f"{field}, row {number}", {})
    fields: tuple[str, ...] = ("id", *schema.columns, "name")
    words = Words(None, fields, theme)
    for column, cell in written.items():
        # A colour may be left out here, so a misspelt one must not pass.
        heading = words.heading(column)
        if heading is None or heading.rank > 0 or heading.field not in (*fields, "gold"):
            name = checks.one_of(f"field of {field}", column, fields)
        elif (name := heading.field) in row.cells:
            raise row.error(name, "it is given twice")
        row.cells[name] = words.meaning(cell) if name in _COLOURED else cell
    return Draft(field, number, schema.build(row))


def _is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _listed(field: str, value: Any, most: int) -> Any:
    """A DataFrame as it is, and anything else as a list."""
    if _is_item(value):  # a tuple, but no list
        return [value]
    is_frame = hasattr(value, "columns") and hasattr(value, "notna")
    return value if is_frame else checks.one_or_several(field, value, most)


def _drafts(
    schema: Schema[Item], field: str, value: Any, spec: Mapping[str, Any]
) -> list[Draft[Item]]:
    if not isinstance(value, list):
        return _from_frame(schema, field, value, _options(schema, spec))
    if value and all(map(_is_path, value)):
        return _from_paths(schema, field, value, _options(schema, spec))
    return [_from_item(schema, field, at, item, spec["theme"]) for at, item in enumerate(value, 1)]


def _step(
    schema: Schema[Item], field: str, step: str, deck: Sequence[Item], spec: Mapping[str, Any]
) -> Sequence[Item]:
    value = _listed(field, spec[step], schema.most)
    is_files = isinstance(value, list) and any(map(_is_path, value))
    if is_files:
        _options(schema, spec)  # a bad option is no fault of the file's
    try:
        drafts = _drafts(schema, field, value, spec)
        if step == "from":
            return numbering.numbered(schema, drafts)
        if step == "replace":
            return numbering.replaced(deck, drafts)
        return numbering.extended(schema, deck, drafts)
    except InvalidValueError as error:
        raise (FileFormatError(str(error)) if is_files else error) from None


def is_deck_spec(value: object) -> bool:
    return isinstance(value, Mapping) and any(name in value for name in _SPEC_KEYS)


def _is_checked(schema: Schema[Item], value: object) -> bool:
    return (
        isinstance(value, Checked) and bool(value) and type(value[0]) is type(official(schema)[0])
    )


def checked_items(
    schema: Schema[Item], field: str, value: Any, theme: Theme = STANDARD
) -> tuple[Item, ...]:
    """From None for the official ones, paths, a DataFrame, or a list of items or mappings.

    A mapping with `from`, `remove`, `replace` or `add` starts from one of those and changes it.
    """
    if value is None:
        return official(schema)
    if _is_checked(schema, value):
        return value  # type: ignore[no-any-return]
    spec = value if is_deck_spec(value) else {"from": value}
    spec = {checks.one_of(f"part of {field}", name, _SPEC_KEYS): spec[name] for name in spec}
    spec["theme"] = theme
    deck: Sequence[Item] = official(schema)
    if _is_checked(schema, spec.get("from")):
        deck = spec["from"]
    elif spec.get("from") is not None:
        deck = _step(schema, field, "from", deck, spec)
    gone = checks.one_or_several(f"{field}.remove", spec.get("remove", ()))
    ids = {checks.whole_number(f"an id in {field}.remove", one, 0, MAX_ID) for one in gone}
    if unknown := ids - {item.id for item in deck}:
        raise InvalidValueError(f"{field} has no id {min(unknown)} to remove")
    deck = [item for item in deck if item.id not in ids]
    for step in ("replace", "add"):
        if spec.get(step) is not None:
            deck = _step(schema, field, step, deck, spec)
    return Checked(numbering.in_order(schema, field, deck))


def cards() -> "pd.DataFrame":
    """The 90 official cards: id, tier, bonus, points and the cost in each colour."""
    return as_frame(CARDS, official(CARDS))


def nobles() -> "pd.DataFrame":
    """The 10 official nobles: id, points and the bonuses needed in each colour."""
    return as_frame(NOBLES, official(NOBLES))


def _read(schema: Schema[Item], path: object, **options: object) -> "pd.DataFrame":
    paths = [checks.file_path("path", one) for one in checks.at_least_one("path", path)]
    return as_frame(schema, checked_items(schema, schema.what, {"from": paths, **options}))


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
    return _read(CARDS, path, sheet=sheet, names=names, encoding=encoding)


def read_nobles(
    path: checks.PathLike | Iterable[checks.PathLike],
    *,
    sheet: str | Iterable[str] | None = None,
    names: Mapping[Any, str | int | None] | None = None,
    encoding: str | None = None,
) -> "pd.DataFrame":
    """Nobles, read like cards by `read_cards`, with the columns of `nobles()` and any `name`."""
    return _read(NOBLES, path, sheet=sheet, names=names, encoding=encoding)
