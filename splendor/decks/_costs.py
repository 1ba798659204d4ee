"""A cost that is written in one cell, such as `1w+2g`, `white: 1, green: 2` or `WGG`."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from splendor._util import checks
from splendor.decks._words import Words, is_nothing, key, tidy
from splendor.decks.gems import COLOURS
from splendor.errors import InvalidValueError

_LONGEST = 500
_FILLERS = ("x", "×", "*", ":", "=", "of", "gem", "gems", "token", "tokens")  # noqa: RUF001


def _parts(cell: object) -> Iterator[list[str]]:
    text = re.sub(r"""[()\[\]{}"']""", " ", tidy(cell)[:_LONGEST].casefold())
    for part in re.split(r"[+,;/|&]|\band\b", text):
        tokens = re.findall(r"[0-9]+|[^\W\d_]+|\S", part)
        if tokens := [token for token in tokens if token not in _FILLERS]:
            yield tokens


def _spelt_out(word: str, words: Words) -> list[str]:
    """`WWG` is a letter for each gem, and so is `GR`, though it could be short for green."""
    is_run = all(map(words.colour, word)) and word not in map(key, [*COLOURS, *words.names])
    return list(word) if is_run else [word]


def words_in(cell: object, words: Words) -> list[str]:
    tokens = [token for part in _parts(cell) for token in part if not token.isdecimal()]
    return [word for token in tokens for word in _spelt_out(token, words)]


def _unclear(cell: object) -> InvalidValueError:
    return InvalidValueError(
        f"{checks.show(cell)} is no cost that can be read; write it as in '2 white + 1 red'"
    )


def _listed(cell: object, numbers: list[str], order: Sequence[str]) -> list[tuple[str, int]]:
    if len(numbers) == 1 and len(numbers[0]) == len(order):
        numbers = list(numbers[0])
    if not order and (len(numbers) >= 5 or len(numbers[0]) == 5):
        raise InvalidValueError(
            f"{checks.show(cell)} does not say which colour each number is; give their order in "
            f"the header, as in 'cost ({' '.join(COLOURS)})'"
        )
    if len(numbers) != len(order):
        raise _unclear(cell)
    return list(zip(order, map(int, numbers), strict=True))


def _counted(cell: object, part: list[str], words: Words) -> list[tuple[str, int]]:
    shape = "".join("n" if token.isdecimal() else "w" for token in part)
    if re.fullmatch("w+", shape):
        return [(word, 1) for token in part for word in _spelt_out(token, words)]
    if re.fullmatch("(nw)+", shape):
        return list(zip(part[1::2], map(int, part[::2]), strict=True))
    if re.fullmatch("(wn)+", shape):
        return list(zip(part[::2], map(int, part[1::2]), strict=True))
    raise _unclear(cell)


def parse(
    cell: object, order: Sequence[str], words: Words, colour_of: Callable[[str], str]
) -> Counter[str]:
    """How many of each colour. `order` gives the colours of a list of bare numbers."""
    if is_nothing(cell) or tidy(cell).casefold() in ("0", "free"):
        return Counter()
    parts = list(_parts(cell))
    tokens = [token for part in parts for token in part]
    if len(tidy(cell)) > _LONGEST:
        raise _unclear(cell)
    if tokens and all(token.isdecimal() for token in tokens):
        return Counter(dict(_listed(cell, tokens, order)))
    counts: Counter[str] = Counter()
    for word, count in [pair for part in parts for pair in _counted(cell, part, words)]:
        counts[colour_of(word)] += count
    return counts
