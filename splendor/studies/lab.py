"""What every study does alike: play set-ups on shared deals, and keep only tallies."""

import contextlib
import functools
import hashlib
import json
import math
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Any, NamedTuple, Protocol

import pandas as pd

from splendor import _core as core
from splendor._version import __version__
from splendor.batch import folders, jobs, tallies
from splendor.batch.dispatch import Runner
from splendor.batch.jobs import Contest, Played
from splendor.batch.progress import one_bar
from splendor.bots.base import Bot, players_among
from splendor.bots.learned import LearnedBot
from splendor.bots.seating import resumable
from splendor.errors import InvalidValueError, UntrainedRulesWarning
from splendor.games.registry import spec_of
from splendor.play.moves import Move
from splendor.plots.chart import Chart
from splendor.rules import files as rule_files
from splendor.rules.rules import Rules, preset, rules_or_official
from splendor.studies.luck import luck_of
from splendor.studies.study import Study
from splendor.util import checks
from splendor.util.arrays import Array
from splendor.util.statistics import ALPHA, NOTHING_YET, Tally
from splendor.util.words import printable

_FIRST_LOOK = 256  # deals; enough to judge how many a precision needs
_ENOUGH_TO_GUESS = 8  # deals, for a warning that it needs very many
_RESULTS_IN_A_CHUNK = 2**19
# Each set-up has a fixed cost in each chunk, so chunks must not shrink as set-ups are added.
_FEWEST_DEALS = 128
_NO_POWER = "token limit +1; token limit -1"


class Measure(Protocol):
    """From one chunk of each set-up to an array by observation and deal. It must be picklable."""

    @property
    def key(self) -> str:
        """Says all that it does. Study folders hold its digest, so it may not change."""

    def __call__(self, played: Sequence[Played], /) -> Array: ...


@dataclass(frozen=True)
class Experiment:
    contests: Sequence[Contest]
    measure: Measure
    stage: int = 0  # each stage has deals of its own
    log: bool = False
    products: bool = False
    luck_judge: LearnedBot | None = None
    # The rows that count unfinished games, if the measure leaves those games out of other rows.
    unfinished_rows: Sequence[int] = ()

    @property
    def is_logged(self) -> bool:
        return self.log or self.luck_judge is not None

    @property
    def games_per_deal(self) -> int:
        return len(self.contests)

    def observe(self, seed: int, deals: range, play: Callable[[Contest, range], Played]) -> Array:
        return self.measure([play(contest, deals) for contest in self.contests])

    def fingerprint(self, *, of_all_games: bool = False) -> str:
        contests = [
            [
                rule_files.lasting_changes(contest.rules),
                [[bot._stored_name(), bot._version_in(contest.adapter)] for bot in contest.bots],
            ]
            for contest in self.contests
        ]
        measure = self.measure.key
        if self.unfinished_rows and not of_all_games:
            measure += ", of finished games"
        if self.luck_judge is not None:
            measure += f", less luck by {self.luck_judge._version_in(self.contests[0].adapter)}"
        return hashlib.sha256(json.dumps([contests, measure, self.stage]).encode()).hexdigest()[:24]


@dataclass(frozen=True)
class _TallyJob:
    experiment: Experiment
    seed: int

    @property
    def first_chunk(self) -> int:
        contests = self.experiment.contests
        alone = jobs.first_chunk(contests) if self.experiment.luck_judge is None else 1
        return max(min(alone, _FEWEST_DEALS), alone // self.experiment.games_per_deal)

    @property
    def largest_chunk(self) -> int:
        contests = self.experiment.contests
        each = min(
            jobs.largest_chunk(contest, log=self.experiment.is_logged) for contest in contests
        )
        together = _RESULTS_IN_A_CHUNK // (contests[0].players * self.experiment.games_per_deal)
        return min(each, max(_FEWEST_DEALS, together))

    @property
    def calls_python(self) -> bool:
        return any(contest.calls_python for contest in self.experiment.contests)

    def _play(self, contest: Contest, games: range, cancelled: core.Flag) -> Played:
        judge = self.experiment.luck_judge
        played = contest.play(self.seed, games, cancelled, log=self.experiment.is_logged)
        if judge is None:
            return played
        luck = luck_of(judge, contest, self.seed, games, played)
        events = played.events if self.experiment.log else played.events[:0].copy()
        return played._replace(luck=luck, events=events)

    def __call__(self, deals: range, cancelled: core.Flag) -> Tally:
        experiment = self.experiment
        offset = experiment.stage * 10**12
        games = range(deals.start + offset, deals.stop + offset)
        observed = experiment.observe(
            self.seed, games, functools.partial(self._play, cancelled=cancelled)
        )
        return Tally.of(observed, products=experiment.products)


@contextlib.contextmanager
def only_trying() -> Iterator[None]:
    """For set-ups of a study's own making, whose oddities the user can do nothing about."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UntrainedRulesWarning)
        yield


class Size(NamedTuple):
    """A number of games, or else the half-width that 95% intervals must come within."""

    games: int
    precision: float | None


def study_size(games: object, precision: object, default_games: int) -> Size:
    if precision is None:
        wanted = default_games if games is None else games
        return Size(checks.whole_number("games", wanted, 1, checks.MAX_GAMES), None)
    if games is not None:
        raise InvalidValueError("give games or precision, not both")
    return Size(0, checks.number("precision, a fraction such as 0.005,", precision, 1e-6, 0.25))


def is_quick(bot: Bot) -> bool:
    """Whether it plays some hundred thousand games in a second."""
    return not any(one._is_slow() or isinstance(one, LearnedBot) for one in players_among([bot]))


def games_to_settle(reach: float, players: int, comparisons: int, sides: int = 1) -> int:
    """Enough for the printed interval of a seat's share, or of a difference between two `sides`.

    It allows for a seat five percentage points above an even share.
    """
    share, z = min(0.5, 1 / players + 0.05), NormalDist().inv_cdf(1 - ALPHA / comparisons / 2)
    return 1000 * math.ceil(sides * share * (1 - share) * (z / reach) ** 2 / 1000)


def bot_or_default(
    bot: Any, sides: Sequence[Rules | None], counts: Sequence[int], out: object
) -> Any:
    return folders.bot_or_default(bot, sides, counts, out, tallies.KIND)


def on_one_network(sides: Sequence[Rules], bots: Sequence[Bot] | None = None) -> list[Rules]:
    """Rules to be compared, so that a network's habits are not taken for their effect.

    The base game has a network of its own, and with powers the bots look further ahead at the end.
    Where sides differ in either, each gets a power, if need be one that does nothing. Duel has no
    powers, and `bots` without a network need none.
    """
    kinds = [(spec_of(rules).name, rules._has_powers) for rules in sides]
    has_network = bots is None or any(isinstance(one, LearnedBot) for one in players_among(bots))
    if not has_network or len({kind for kind in kinds if kind[0] != "duel"}) < 2:
        return list(sides)
    return [
        rules if has_powers or game == "duel" else rules.replace(power=_NO_POWER)
        for rules, (game, has_powers) in zip(sides, kinds, strict=True)
    ]


def on_engine_of(own: Rules, other: Rules) -> Rules:
    """`other`, as the network of `own` plays it."""
    return on_one_network([own, other])[1]


class Lab:
    """One call of a study. Use it as a context manager, which holds any `out` folder."""

    def __init__(
        self,
        name: str,
        bots: Sequence[Bot],
        rules: object,
        seed: object,
        workers: object,
        progress: object,
        out: object,
        executor: object,
    ) -> None:
        self.rules = rules_or_official(rules)
        self.spec = spec_of(self.rules)
        self.measures = self.spec.measures_for(self.rules)
        self._name = name
        self.entrants = bots
        game = self.spec.adapt(preset(self.rules.preset), 2, Move)
        self._bots = {str(bot): bot._version_in(game) for bot in bots}
        # Another engine has other networks, so the result names the versions that really played.
        self._seated: dict[tuple[str, str], str] = {}
        self.seed, self._keeps_seed = checks.seed_or_fresh(seed), seed is not None
        self._runner = Runner(workers, executor, progress)
        self._folder = None if out is None else checks.file_path("out", out)
        self._store: tallies.TallyStore | None = None
        self._cleanup = contextlib.ExitStack()

    def __enter__(self) -> "Lab":
        with contextlib.ExitStack() as stack:
            stack.enter_context(one_bar())
            if self._folder is None:
                self._cleanup = stack.pop_all()
                return self
            manifest = stack.enter_context(folders.writing(self._folder, tallies.KIND))
            if manifest is not None and not self._keeps_seed:
                with folders.understanding(self._folder):
                    self.seed = checks.seed_or_fresh(int(manifest["settings"]["seed"]))
            settings = {
                "study": self._name,
                "seed": self.seed,
                "bots": list(dict.fromkeys(bot._stored_name() for bot in self.entrants)),
                "bot_versions": list(self._bots.values()),
                "rules": rule_files.to_data(self.rules),
            }
            self._store = tallies.TallyStore(self._folder, manifest, settings, self.entrants)
            stack.callback(self._store.save, is_last=True)
            stack.enter_context(resumable(self.entrants))
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *error: Any) -> None:
        self._cleanup.__exit__(*error)

    def self_play(self, bot: Bot, players: int, rules: Rules | None = None) -> Contest:
        return Contest(rules or self.rules, (bot,) * players)

    def version_of(self, name: str, metric: Callable[..., Any]) -> str:
        """Of a user's metric, for the key of a measure. Only a folder needs it."""
        return "" if self._store is None else self._store.definitions.version_of(name, metric)

    def has_played(self, experiment: Experiment) -> bool:
        """Whether the folder holds any of its deals."""
        return bool(self._stored(experiment, checks.MAX_GAMES).deals)

    def _stored(self, experiment: Experiment, deals: int) -> Tally:
        """The folder's furthest tally. One of all games serves too, if they all finished."""
        if self._store is None:
            return NOTHING_YET
        own, of_all = (
            Tally(found[0], *found[1]) if found else NOTHING_YET
            for key in (experiment.fingerprint(), experiment.fingerprint(of_all_games=True))
            for found in [self._store.furthest(key, deals)]
        )
        serves = of_all.deals > own.deals
        return (
            of_all
            if serves and not any(of_all.sums[row] for row in experiment.unfinished_rows)
            else own
        )

    def extend(
        self,
        experiment: Experiment,
        tally: Tally,
        deals: int,
        needed: Callable[[Tally], float] = lambda tally: 0,
    ) -> Tally:
        """The tally of the experiment's first so many deals, going on from an earlier one.

        `needed` estimates the deals that will be played in the end, if this is only a step.
        """
        for contest in experiment.contests:
            for bot in contest.bots:
                if (place := (str(bot), contest.adapter.spec.name)) not in self._seated:
                    self._seated[place] = bot._version_in(contest.adapter)
        key = "" if self._store is None else experiment.fingerprint()
        tally = max(tally, self._stored(experiment, deals), key=lambda one: one.deals)
        job, per_deal = _TallyJob(experiment, self.seed), experiment.games_per_deal
        remaining = range(tally.deals, deals)
        label = f"{self._name}, {experiment.contests[0].players} players"

        def beyond() -> float:
            return max(0, needed(tally) - deals) * per_deal

        with (
            self._runner.watching(len(remaining) * per_deal, label, beyond=beyond) as advance,
            self._runner.playing(job, remaining, adds_up=True) as chunks,
        ):
            for chunk, part in chunks:
                tally += part
                advance(len(chunk) * per_deal)
                if self._store is not None:
                    totals = list(tally.sums), list(tally.squares)
                    self._store.record(key, tally.deals, totals, milestone=tally.deals == deals)
        return replace(tally, is_adjusted=experiment.luck_judge is not None)

    def growing(self, experiment: Experiment, sizes: Iterator[int]) -> Iterator[Tally]:
        tally = NOTHING_YET
        for deals in sizes:
            tally = self.extend(experiment, tally, deals)
            yield tally

    def tally(
        self,
        experiment: Experiment,
        size: Size,
        widest: Callable[[Tally], float],
        games_per_deal: int = 1,
    ) -> Tally:
        """Play to a size. A precision stops on the `widest` half-width, never on a result."""
        if size.precision is None:
            return self.extend(experiment, NOTHING_YET, math.ceil(size.games / games_per_deal))
        precision = size.precision

        def needed(tally: Tally) -> float:
            can_tell = tally.deals >= _ENOUGH_TO_GUESS
            return tally.deals * (widest(tally) / precision) ** 2 if can_tell else 0

        tally = self.extend(experiment, NOTHING_YET, _FIRST_LOOK, needed)
        while (width := widest(tally)) > precision:
            # Early guesses are rough, so approach a distant goal in steps.
            growth = min(8.0, 1.02 * (width / precision) ** 2)
            tally = self.extend(experiment, tally, math.ceil(tally.deals * growth), needed)
        return tally

    def _version_played(self, name: str) -> str:
        versions = [version for (bot, _), version in self._seated.items() if bot == name]
        return " and ".join(dict.fromkeys(versions)) or self._bots[name]

    def report(
        self,
        title: str,
        table: pd.DataFrame,
        verdict: Sequence[str],
        chart: Chart,
        *,
        details: Mapping[str, pd.DataFrame] | None = None,
        found: Mapping[int, Rules] | None = None,
    ) -> Study:
        reasons = [line for bot in self.entrants[:1] for line in bot._reason.splitlines()]
        return Study(
            title=title,
            table=table,
            verdict="\n".join(printable(line) for line in (*verdict, *reasons) if line),
            details=dict(details or {}),
            found=dict(found or {}),
            rules=self.rules,
            bots=tuple(self._bots),
            bot_versions=tuple(map(self._version_played, self._bots)),
            seed=self.seed,
            version=__version__,
            _chart=chart,
        )
