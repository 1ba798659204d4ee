"""Rows that sum up the others, as a total or an average does, and are no card or noble."""

import itertools
import statistics
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from splendor.decks._tables import Entry, Table
from splendor.decks._words import key, tidy, whole, words_of
from splendor.decks.gems import COLOURS
from splendor.errors import InvalidValueError

_MOST_AT_AN_END = 4  # summary rows
_MANY = 5  # rows; the maximum or the average of fewer is often a fair noble


class _Statistic(NamedTuple):
    name: str
    of: Callable[[Sequence[int]], float]
    labels: str  # never enough alone, since a noble may be a Count, or be called Max


_COUNT_LABELS = "count counts n number anzahl nombre cantidad количество"
_SUM = _Statistic(
    "sum",
    sum,
    "sum total totals all needed gesamt insgesamt summe somme totaux suma soma somma totale "
    "totaal razem итого всего сумма 合计 总计 合計",
)
_STATISTICS = (
    _SUM,
    _Statistic("count", lambda column: sum(map(bool, column)), _COUNT_LABELS),
    _Statistic("count", len, _COUNT_LABELS),
    _Statistic("maximum", max, "max maximum highest most máximo massimo макс максимум 最大"),
    _Statistic("minimum", min, "min minimum lowest least mínimo minimo мин минимум 最小"),
    _Statistic(
        "average",
        statistics.fmean,
        "average avg mean ø schnitt durchschnitt mittel mittelwert moyenne media média promedio "
        "gemiddelde среднее 平均",
    ),
    _Statistic("median", statistics.median, "median médiane mediana"),
)


class _Line(NamedTuple):
    entry: Entry
    numbers: tuple[int, ...]  # the points, then the five colours


def _ends(lines: list[_Line]) -> Iterator[tuple[list[_Line], list[_Line]]]:
    """Each way to part a few rows at the ends from at least two between them."""
    for first, last in itertools.product(range(_MOST_AT_AN_END + 1), repeat=2):
        if (first or last) and (stop := len(lines) - last) - first >= 2:
            yield lines[:first] + lines[stop:], lines[first:stop]


def _is_plainly(statistic: _Statistic, line: _Line, others: list[_Line], *, is_alone: bool) -> bool:
    """Of a row whose gems fit: whether that can hardly be chance."""
    labels = [word for cell in line.entry.row.cells for word in words_of(tidy(cell))]
    if set(labels) & set(statistic.labels.split()) and (is_alone or len(others) >= _MANY):
        return True
    points, *gems = line.numbers
    if statistic is not _SUM:
        return statistic.name == "count" and points == len(others) >= _MANY
    if is_alone and any(gems) and points == sum(other.numbers[0] for other in others):
        return True
    return len(others) >= (3 if is_alone else _MANY) and _adds_up(line, others)


def _adds_up(line: _Line, others: list[_Line]) -> bool:
    """A fair noble may need all that two others need, or be the next step in one colour."""
    parts = sum(bool(count) for other in others for count in other.numbers[1:])
    return 3 <= sum(map(bool, line.numbers[1:])) < parts


def _is_perhaps(statistic: _Statistic, line: _Line, others: list[_Line]) -> bool:
    if statistic is _SUM:
        return _adds_up(line, others)
    if len(others) < _MANY or any(other.numbers[1:] == line.numbers[1:] for other in others):
        return False
    columns = zip(*(other.numbers for other in others), strict=True)
    gaps = [abs(statistic.of(all_) - own) for all_, own in zip(columns, line.numbers, strict=True)]
    return max(gaps if line.numbers[0] else gaps[1:]) <= 0.5


def _fitting(ends: list[_Line], others: list[_Line]) -> Iterator[tuple[_Statistic, _Line]]:
    columns = list(zip(*(other.numbers[1:] for other in others), strict=True))
    for statistic in _STATISTICS:
        values = list(map(statistic.of, columns))
        for line in ends:
            if all(abs(a - b) < 1 for a, b in zip(values, line.numbers[1:], strict=True)):
                yield statistic, line


def check_summaries(table: Table, items: Sequence[tuple[Entry, Sequence[int]]]) -> None:
    """`items` are the rows that are read, with their gems. A summary has no bonus of its own."""

    def line_of(entry: Entry, gems: Sequence[int]) -> _Line:
        return _Line(entry, (whole(entry.cells.cells.get("points")) or 0, *gems[: len(COLOURS)]))

    read = {id(entry): line_of(entry, gems) for entry, gems in items}
    suspects = {id(entry) for entry, _ in items if entry.is_noble or "bonus" in entry.filled}
    own = list(read.values())
    everything = [
        read.get(id(one)) or line_of(one, [whole(one.cells.cells.get(c)) or 0 for c in COLOURS])
        for one in table.entries
    ]
    by_tier = itertools.groupby(own, lambda line: key(line.entry.cells.cells.get("tier")))
    doubts: list[tuple[_Statistic, _Line]] = []
    for lines in [own, everything, *(list(tier) for _, tier in by_tier)] if suspects else []:
        for ends, others in _ends(lines):
            is_alone = lines is own and len(ends) == 1
            fitting = list(_fitting([one for one in ends if id(one.entry) in suspects], others))
            for statistic, line in fitting:
                if _is_plainly(statistic, line, others, is_alone=is_alone):
                    raise InvalidValueError(
                        f"{line.entry.cells.place}: it is the {statistic.name} of the other rows; "
                        "remove it if it only sums them up, or else move it to their middle"
                    )
            likely = {
                id(line): (one, line) for one, line in fitting if _is_perhaps(one, line, others)
            }
            if lines is own and len(likely) == len(ends):
                doubts += likely.values()
    for place, name in {line.entry.cells.place: one.name for one, line in doubts}.items():
        warnings.warn(
            f"{place}: it is played, but looks like the {name} of the other rows; remove it if it "
            "only sums them up, or else move it to their middle",
            stacklevel=2,
        )
