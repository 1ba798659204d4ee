"""Which head starts make the seats fair?"""

import functools
import itertools
import operator
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from typing import Any

import numpy as np

from splendor._core import WHOLE_WIN
from splendor._pickles import public
from splendor.batch.jobs import Contest
from splendor.bots.seating import BotLike, to_bot
from splendor.errors import InvalidValueError
from splendor.play.defaults import counts_for
from splendor.play.moves import Move
from splendor.plots.chart import Chart
from splendor.rules.domains import theme_of
from splendor.rules.rules import Rules
from splendor.rules.seats import Handicap, combined
from splendor.studies import wording
from splendor.studies.items import with_prestige
from splendor.studies.lab import (
    Experiment,
    Lab,
    Size,
    bot_or_default,
    is_quick,
    only_trying,
    study_size,
)
from splendor.studies.seats import SeatWins, seat_rows, widest_seat
from splendor.studies.study import Study
from splendor.util import checks
from splendor.util.arrays import Array
from splendor.util.statistics import ALPHA, NOTHING_YET
from splendor.util.words import ORDINALS

_ROUNDS = 4
_SHORTLIST = 8
_BEAM = 60
_DEPTH = 8
_PRINTED = ("players", "seat", "handicap", "base_win_rate", "win_rate", "low", "high", "fair")

Offer = tuple[int, ...]  # how many of each unit each seat is given, seat by seat


def _stepped(offer: Offer, place: int, step: int) -> Offer:
    return (*offer[:place], offer[place] + step, *offer[place + 1 :])


class _Search:
    """Measure what each unit of handicap does, let that linear model propose offers, play the
    best of them, and begin again from the winner. Every look is at deals of its own."""

    def __init__(self, lab: Lab, base: Contest, games: int, margin: float) -> None:
        self.lab, self.base, self.games, self.margin = lab, base, games, margin
        self.limits = [*lab.measures.handicap_limits] * base.players
        self.stages = itertools.count(1)
        self.tried: list[dict[str, Any]] = []
        self.rules_for = functools.cache(self._rules_for)

    def handicap(self, offer: Offer, seat: int) -> Handicap:
        units = len(offer) // self.base.players
        return self.lab.measures.handicap(offer[seat * units : (seat + 1) * units], seat)

    def _rules_for(self, offer: Offer) -> Rules | None:
        """The base rules with the offer on top of their own handicaps, if that is possible."""
        if min(offer) < 0 or any(map(operator.gt, offer, self.limits)):
            return None
        handicaps = list(self.base.rules.handicaps)
        try:
            for seat in range(self.base.players):
                handicaps[seat] = combined(handicaps[seat], self.handicap(offer, seat))
            rules = self.base.rules.replace(handicaps=handicaps)
            self.lab.spec.adapt(rules, self.base.players, Move)
        except InvalidValueError:
            return None
        return rules

    def contest(self, offer: Offer) -> Contest:
        return Contest(self.rules_for(offer) or self.base.rules, self.base.bots)

    def _gaps(self, offers: Sequence[Offer], deals: int) -> Array:
        """By offer and seat, the win rate less the fair share."""
        experiment = Experiment(list(map(self.contest, offers)), SeatWins(), next(self.stages))
        sums = np.reshape(self.lab.extend(experiment, NOTHING_YET, deals).sums, (len(offers), -1))
        gaps: Array = sums[:, : self.base.players] / (WHOLE_WIN * deals) - 1 / self.base.players
        return gaps

    def _cost(self, offer: Offer, gaps: Array) -> float:
        """The largest gap, until it is well inside the margin; then the simpler offer wins."""
        return max(float(np.abs(gaps).max()), self.margin / 2) + self.margin / 12 * sum(offer)

    def _proposals(self, centre: Offer, deals: int) -> list[Offer]:
        places = [at for at in range(len(centre)) if self.rules_for(_stepped(centre, at, 1))]
        places += [at for at in range(len(centre)) if centre[at] and at not in places]
        steps = {at: 1 if self.rules_for(_stepped(centre, at, 1)) else -1 for at in places}
        here, *nearby = self._gaps([centre, *(_stepped(centre, *s) for s in steps.items())], deals)
        slopes = {at: (gaps - here) * steps[at] for at, gaps in zip(steps, nearby, strict=True)}
        predicted, beam = {centre: here}, [centre]
        for _ in range(_DEPTH):
            fresh = {
                offer: predicted[parent] + step * slope
                for parent in beam
                for at, slope in slopes.items()
                for step in (1, -1)
                if (offer := _stepped(parent, at, step))[at] >= 0 and offer not in predicted
            }
            predicted |= fresh
            # The sum of squares also rewards a step that mends only the second worst seat.
            ranked = sorted(fresh, key=lambda offer: np.square(predicted[offer]).sum())
            beam = list(itertools.islice(filter(self.rules_for, ranked), _BEAM))
        ranked = sorted(predicted, key=lambda offer: self._cost(offer, predicted[offer]))
        # The model is worst for large offers, so the best of each small size is played too.
        sizes = [[offer for offer in ranked if sum(offer) == size] for size in range(5)]
        small = [next(filter(self.rules_for, offers), centre) for offers in sizes]
        return [*itertools.islice(filter(self.rules_for, ranked), _SHORTLIST), *small]

    def best_offer(self) -> Offer:
        best = (0,) * len(self.limits)
        for _ in range(_ROUNDS):
            centre = best
            offers = list(dict.fromkeys([centre, *self._proposals(centre, self.games // 4 + 1)]))
            gaps = dict(zip(offers, self._gaps(offers, self.games // 2 + 1), strict=True))
            best = min(offers, key=lambda offer: self._cost(offer, gaps[offer]))
            self.tried += [
                {"players": self.base.players, "handicap": self.describe(offer)}
                | {"largest_gap": np.abs(gaps[offer]).max()}
                for offer in offers
            ]
            if best == centre or np.abs(gaps[best]).max() < self.margin / 2:
                break
        return best

    def describe(self, offer: Offer) -> str:
        given = {seat: self.handicap(offer, seat) for seat in range(self.base.players)}
        parts = [f"{ORDINALS[seat]}: {one}" for seat, one in given.items() if one != Handicap()]
        return theme_of(self.base.rules).text("; ".join(parts)) or "no handicap"


def _confirm(lab: Lab, search: _Search, offer: Offer, size: Size) -> list[dict[str, Any]]:
    players, margin = search.base.players, search.margin
    widest = functools.partial(widest_seat, players)
    tally = lab.tally(
        Experiment([search.contest(offer)], SeatWins(), unfinished_rows=[players]), size, widest
    )
    before = lab.extend(
        Experiment([search.base], SeatWins(), unfinished_rows=[players]), NOTHING_YET, tally.deals
    )
    # Two one-sided tests at 5% for every seat. All must pass, so they need no correction.
    bounds = [tally.estimate(seat, WHOLE_WIN).share_bounds(2 * ALPHA) for seat in range(players)]
    fair = all(abs(bound - 1 / players) <= margin for pair in bounds for bound in pair)
    fair = fair and not wording.could_change(tally.sums[players], tally.deals, min(5 * margin, 0.5))
    return [
        row
        | {"handicap": theme_of(lab.rules).text(str(search.handicap(offer, seat))), "fair": fair}
        | {"base_win_rate": before.estimate(seat, WHOLE_WIN).value}
        | {"low_90": bounds[seat][0], "high_90": bounds[seat][1]}
        for seat, row in enumerate(seat_rows(tally, players, players))
    ]


def _verdict(rows: list[dict[str, Any]], offer: str, bot: object, margin: float) -> str:
    if endless := wording.endless(
        f"{len(rows)} {bot} players", rows[0]["unfinished"], rows[0]["games"]
    ):
        return endless
    before, after = (
        " / ".join(f"{row[column]:.1%}" for row in rows) for column in ("base_win_rate", "win_rate")
    )
    gap = max(abs(row["advantage"]) for row in rows)
    finding = f"[{offer}] levels the seats to within {wording.margin(margin)}"
    if not rows[0]["fair"]:
        finding = (
            f"no handicap was shown to level the seats to within {wording.margin(margin)}"
            f"{', though more games might show it' if gap < margin else ''}. The best was [{offer}]"
        )
    return (
        f"With {len(rows)} {bot} players, {finding}: on fresh deals the seats win {after}, and "
        f"without it {before}. "
        + wording.unfinished_note(rows[0]["unfinished"], rows[0]["games"], abs(margin - gap))
    ).strip()


@public
def fair_handicap(
    players: int | Iterable[int] | None = None,
    *,
    bot: BotLike | None = None,
    games: int | None = None,
    precision: float | None = None,
    margin: float = 0.01,
    rules: Rules | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
    out: checks.PathLike | None = None,
    executor: Executor | None = None,
) -> Study:
    """Search starting gems, gold, points and winning ties for the offer that levels the seats.

    The best is played for `games` fresh deals (30,000, or 100,000 with a quick bot). It is `fair`
    if a test puts every seat within `margin` of an equal share. Only then is it in `found`, as
    rules that add it to any handicaps in `rules`. The search plays up to 45 times as many games.
    """
    counts, margin = counts_for(players, rules), checks.number("margin", margin, 1e-4, 0.5)
    player = to_bot(bot_or_default(bot, [rules], counts, out))
    size = study_size(games, precision, 100_000 if is_quick(player) else 30_000)
    effort = size.games if size.precision is None else round(1 / size.precision**2)
    rows: list[dict[str, Any]] = []
    tried, verdict, found = [], [], {}
    with Lab("fair_handicap", [player], rules, seed, workers, progress, out, executor) as lab:
        for search in [_Search(lab, lab.self_play(player, n), effort, margin) for n in counts]:
            with only_trying():
                offer = search.best_offer()
            confirmed = _confirm(lab, search, offer, size)
            rows += [{"bot": str(player)} | row for row in confirmed]
            tried += search.tried
            verdict.append(
                _verdict(confirmed, with_prestige(search.describe(offer)), player, margin)
            )
            if confirmed[0]["fair"]:
                found[search.base.players] = search.contest(offer).rules
    return lab.report(
        "A fair handicap",
        wording.tidy(rows),
        [
            *verdict,
            "The intervals shown are at 90%. A handicap is fair if they all lie within the margin."
            * any(not wording.is_endless(row["unfinished"], row["games"]) for row in rows),
        ],
        Chart("seats", "win_rate", "bot", _PRINTED, interval="90"),
        details={"tried": wording.tidy(tried)},
        found=found,
    )
