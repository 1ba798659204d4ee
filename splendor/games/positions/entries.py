"""The values in a position's text, each of which knows its line."""

import bisect
import contextlib
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

from splendor.errors import InvalidValueError
from splendor.rules.files import parse_toml
from splendor.util import checks

_MOST_ITEMS = 300

Path = tuple[str | int, ...]


class PlacedError(InvalidValueError):
    """One that already says where."""


def _depth(lines: list[str], path: Path) -> int:
    """How many steps of `path` these first lines of a position hold."""
    depth = 0
    for closing in ("", "]", "]]"):  # they may end within a list
        with contextlib.suppress(InvalidValueError, IndexError):
            entry = Entry(parse_toml("\n".join([*lines, closing])))
            for steps, part in enumerate(path, 1):
                entry = entry.items()[part] if isinstance(part, int) else entry.table()[part]
                depth = steps if entry.is_given else depth
            break
    return depth


def _line(text: str, path: Path) -> int:
    """tomllib gives no places, so this is the first line by which it has read the value; or 0."""
    lines = text.split("\n")
    whole = _depth(lines, path)
    return bisect.bisect_left(range(len(lines)), whole, key=lambda n: _depth(lines[:n], path))


def _listed(value: object) -> list[Any]:
    """A card is a tuple too, but is one item."""
    return [value] if hasattr(value, "id") else checks.one_or_several("it", value, _MOST_ITEMS)


@dataclass(frozen=True)
class Entry:
    """A value that was not given is None."""

    value: Any
    path: Path = ()
    text: str = ""  # all of it, if the position came as text

    @property
    def is_given(self) -> bool:
        return self.value is not None

    @property
    def place(self) -> str:
        name = "".join(f"[{part}]" if type(part) is int else f".{part}" for part in self.path)[1:]
        line = _line(self.text, self.path)
        return f"line {line} ({name})" if line else name

    def refuse(self, reason: object) -> NoReturn:
        raise PlacedError(f"{self.place}: {reason}" if self.path else str(reason)) from None

    @contextlib.contextmanager
    def blamed(self) -> Iterator[None]:
        """For any error of value within."""
        try:
            yield
        except PlacedError:
            raise
        except InvalidValueError as error:
            self.refuse(error)

    def _part(self, key: str | int, value: object) -> "Entry":
        return Entry(value, (*self.path, key), self.text)

    def holding(self, value: object) -> "Entry":
        """Another value at the same place, such as a part of this one's text."""
        return Entry(value, self.path, self.text)

    def table(self) -> "Entry":
        """With its keys in lower case."""
        if not isinstance(self.value, Mapping):
            self.refuse(f"it must be a table of keys and values, not {checks.show(self.value)}")
        keys = [re.sub("[ -]", "_", str(key).strip().lower()) for key in self.value]
        if len(set(keys)) < len(keys):
            self.refuse("a key is given twice, in different letter case")
        return Entry(dict(zip(keys, self.value.values(), strict=True)), self.path, self.text)

    def allow_only(self, keys: Collection[str]) -> None:
        for key in self.value:
            with self[key].blamed():
                checks.one_of("key", key, keys)

    def __getitem__(self, key: str) -> "Entry":
        return self._part(key, self.value.get(key))

    def items(self) -> list["Entry"]:
        """One value stands for a list of it, and rows are joined."""
        with self.blamed():
            rows = _listed(self.value) if self.is_given else []
            values = [one for row in rows for one in _listed(row)]
        return [self._part(at, value) for at, value in enumerate(values)]

    def number(self, low: int, high: int, default: int = 0) -> int:
        value = default if self.value is None else self.value
        if isinstance(value, str) and re.fullmatch(r"\s*[0-9]{1,9}\s*", value):
            value = int(value)
        with self.blamed():
            return checks.whole_number("it", value, low, high)

    def flag(self) -> bool:
        with self.blamed():
            return self.is_given and checks.boolean("it", self.value)

    def words(self, options: Collection[str]) -> list[str]:
        what = str(self.path[-1])
        with self.blamed():
            return [checks.one_of(f"item of {what}", one.value, options) for one in self.items()]

    def word(self, options: Collection[str]) -> str:
        """The first option, if none is given."""
        with self.blamed():
            value = self.value if self.is_given else next(iter(options))
            return checks.one_of(str(self.path[-1]), value, options)
