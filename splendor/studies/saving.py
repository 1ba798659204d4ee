"""A study in one JSON file."""

import dataclasses
import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from splendor.errors import FileFormatError, InvalidValueError
from splendor.plots.chart import Chart
from splendor.rules import files as rule_files
from splendor.rules.rules import Rules, rules_from_data
from splendor.util import checks, files

KIND = "study-result"
FORMAT, FORMAT_VERSION = f"splendor-{KIND}", 1
_MOST_BYTES = 200_000_000


def _cell(value: Any) -> object:
    if isinstance(value, float) and math.isinf(value):
        return str(value)
    return (
        None if value is None or pd.isna(value) is True else getattr(value, "item", lambda: value)()
    )


def _stored_table(table: pd.DataFrame) -> list[dict[str, Any]]:
    """By column, with its type; pandas' own JSON rounds floats."""
    return [
        {"name": name, "type": str(column.dtype), "values": list(map(_cell, column.tolist()))}
        | ({"categories": column.cat.categories.tolist()} if column.dtype == "category" else {})
        for name, column in table.items()
    ]


def _table(columns: list[dict[str, Any]]) -> pd.DataFrame:
    def series(column: Mapping[str, Any]) -> "pd.Series[Any]":
        kind = (
            pd.CategoricalDtype(column["categories"]) if "categories" in column else column["type"]
        )
        values = pd.Series(column["values"], dtype=object)
        if "categories" in column and not values.dropna().isin(column["categories"]).all():
            raise ValueError(f"the column {column['name']} has a value outside its categories")
        # Before pandas 3, "str" is no type of its own, and spells a missing value "None".
        return values.astype(kind).mask(values.isna()) if kind == "str" else values.astype(kind)

    if len({len(column["values"]) for column in columns}) > 1:
        raise ValueError("a table's columns differ in length")
    return pd.DataFrame({column["name"]: series(column) for column in columns})


def save(study: Any, path: Path) -> None:
    content = {field.name: getattr(study, field.name) for field in dataclasses.fields(study)}
    stored = {"format": FORMAT, "format_version": FORMAT_VERSION}
    stored |= {name: content[name] for name in ("title", "verdict", "bots", "bot_versions", "seed")}
    stored |= {
        "version": study.version,
        "rules": rule_files.lasting_changes(study.rules),
        "found": {key: rule_files.lasting_changes(rules) for key, rules in study.found.items()},
        "table": _stored_table(study.table),
        "details": {name: _stored_table(table) for name, table in study.details.items()},
        "chart": study._chart._asdict(),
        "extra": study._extra(),
    }
    files.write_text(path, json.dumps(stored, allow_nan=False) + "\n", KIND)


def _rules(changes: Mapping[str, Any]) -> Rules:
    return rules_from_data(rule_files.upgraded(changes))


def _fields(stored: Any) -> dict[str, Any]:
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise InvalidValueError("it is not a file that Study.save wrote")
    checks.check_version(stored["format_version"], FORMAT_VERSION)
    chart: dict[str, Any] = {
        k: tuple(v) if isinstance(v, list) else v for k, v in stored["chart"].items()
    }
    return {
        **{name: str(stored[name]) for name in ("title", "verdict", "version")},
        **{name: tuple(map(str, stored[name])) for name in ("bots", "bot_versions")},
        "seed": checks.whole_number("seed", stored["seed"], 0, checks.MAX_SEED),
        "rules": _rules(stored["rules"]),
        "found": {int(players): _rules(one) for players, one in stored["found"].items()},
        "table": _table(stored["table"]),
        "details": {name: _table(columns) for name, columns in stored["details"].items()},
        "_chart": Chart(**chart),
    }


def load(path: Path, build: Any, encoding: str | None) -> Any:
    """`build` takes a Study's fields, and what its subclass added."""
    text = files.read_text(path, _MOST_BYTES, encoding, KIND)
    try:
        stored = json.loads(text)
        return build(_fields(stored), stored["extra"])
    except InvalidValueError as error:
        raise FileFormatError(f"{path}: {error}") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise FileFormatError(f"{path} is damaged, or is not a saved study: {error!r}") from None
