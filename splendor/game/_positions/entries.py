"""The values in a position's text, each of which knows its line."""

import contextlib
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

from splendor._util import checks
from splendor.errors import InvalidValueError

_MOST_ITEMS = 300
_LEAF = re.compile(r"""#.*|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|[\w.+-]+""")

Path = tuple[str | int, ...]


class PlacedError(InvalidValueError):
    """One that already says where."""


def _offset(text: str, path: Path) -> int | None:
    """As near to a value as can be found. tomllib gives no places."""
    at, parts = None, list(path)
    if parts[:1] == ["players"] and parts[1:]:
        headers = list(re.finditer(r"(?im)^[ \t]*\[\[[ \t]*players[ \t]*\]\]", text))
        if isinstance(parts[1], int) and parts[1] < len(headers):
            at, parts = headers[parts[1]].start(), parts[2:]
    if not parts:
        return at
    name = re.escape(str(parts[0])).replace("_", "[ _-]")
    key = re.compile(rf"""(?im)^[ \t]*(["']?{name}["']?[ \t]*=|\[+[ \t]*{name}\b)""")
    if not (found := key.search(text, at or 0)):
        return at
    if parts[0] != "players" and parts[1:] and isinstance(parts[1], int):
        leaves = (leaf for leaf in _LEAF.finditer(text, found.end()) if leaf[0][0] != "#")
        return next((leaf for n, leaf in enumerate(leaves) if n == parts[1]), found).start()
    return found.start()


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
        at = _offset(self.text, self.path)
        return name if at is None else f"line {self.text.count(chr(10), 0, at) + 1} ({name})"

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

    def number(self, low: int, high: int, usual: int = 0) -> int:
        value = usual if self.value is None else self.value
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
