"""Which smallest change gives the game that I want?"""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any, NamedTuple

import pandas as pd

from splendor._pickles import public
from splendor.bots.base import Bot
from splendor.bots.seating import BotLike, to_bot
from splendor.errors import InvalidValueError
from splendor.play.defaults import require_network
from splendor.plots.chart import Chart
from splendor.rules.fields import FIELDS
from splendor.rules.files import COMPONENTS
from splendor.rules.rules import Rules, rules_or_official
from splendor.studies import check, deck_faults, wording
from splendor.studies.card_ranges import OFF, CardJudge
from splendor.studies.confirmation import ATTEMPTS, CARDS_OFF, LEVEL, Trial, confirm
from splendor.studies.design_search import Search
from splendor.studies.design_space import (
    FIXED,
    HANDICAPS,
    PRICES,
    Axis,
    Design,
    Space,
    card_axis,
    head_start_axes,
    rule_axis,
    tier_axes,
)
from splendor.studies.goals import MET, MISSED, UNFINISHED, Bench, Goal, checked_goals, shares_of
from splendor.studies.items import Item, Key, cards_with_ids, changed_items, items_of, places
from splendor.studies.lab import Lab, Size, bot_or_default, is_quick, only_trying, study_size
from splendor.studies.own_metrics import OwnMetric, checked_metrics
from splendor.studies.plans import held_to
from splendor.studies.repricing import mend, movable_sets, suggestion
from splendor.studies.study import Study
from splendor.util import checks
from splendor.util.statistics import Bounds
from splendor.util.words import counted, listing

_GAMES, _QUICK_GAMES, _SLOW_GAMES = 128_000, 512_000, 4000
_BUDGET = 6  # for the search, in confirmations
_SURE, _WORTH_CONFIRMING = 0.7, 0.1
_RUNNERS_UP = 2
_MOST_UNFINISHED = 0.05  # unless the user says otherwise
_FEW_UNFINISHED = 20  # games; with under 400, a smaller share could not be shown
_GEM = 2.7  # about the most that a gem of its price divides a card's demand by
_MOST_SHOWN = 4
_MOST_AXES = 60
_PRINTED = ("candidate", "players", "goal", "wanted", "value", "low", "high", "verdict", "games")

Rows = list[dict[str, Any]]


class _Freedom(NamedTuple):
    """What `vary` allows."""

    axes: list[Axis]
    whole_deck: bool
    extremes: list[Rules]  # each rule at each of its ends, which the default bot must play well


def _checked_freedom(
    vary: object, rules: Rules, counts: Sequence[int], kept: Sequence[Key]
) -> _Freedom:
    axes, whole_deck, extremes, names = [], False, [], set[str]()
    for given, values in wording.named("vary", vary, "{'target_points': range(12, 19)}").items():
        name = checks.one_of("rule", given, [*(one for one in FIELDS if one not in FIXED), PRICES])
        if name in names:
            raise InvalidValueError(f"vary has {name} twice, in different letter case")
        if values is False and name in (HANDICAPS, PRICES):
            continue
        names.add(name)
        if name == HANDICAPS and values is True:
            axes += head_start_axes(rules, max(counts))
        elif name == PRICES and values is True:
            whole_deck = True
        elif name == PRICES:
            cards = cards_with_ids(rules, PRICES, checks.at_least_one(PRICES, values))
            if not (sets := movable_sets(rules, [card.key for card in cards], kept)):
                raise InvalidValueError("every card in prices is kept, so none can change")
            axes += map(card_axis, sets)
        else:
            axes.append(axis := rule_axis(rules, name, values, counts))
            extremes += [rules.replace(**{name: axis.values[at]}) for at in (0, -1)]
    if PRICES in names and (decks := names & set(COMPONENTS) - {"noble_tiles"}):
        raise InvalidValueError(f"vary either {PRICES} or {min(decks)}, but not both")
    if not names or len(axes) > _MOST_AXES:
        raise InvalidValueError(
            f"vary must allow 1 to {_MOST_AXES} things to change, not {len(axes)}; "
            "{'prices': True} allows every price"
        )
    playable = [one for one in extremes if Space(one, [], counts).rules_of(())]
    return _Freedom(axes, whole_deck, playable)


class _Deck(NamedTuple):
    rules: Rules
    off: list[Item]  # that is still out of range, and is not kept
    room: dict[Key, Bounds]  # the gems by which a price may fall and rise


class _Pricer:
    """Mends a deck as `check_cards` does, but any card that is not kept may change."""

    def __init__(
        self, lab: Lab, bot: Bot, counts: Sequence[int], kept: Sequence[Key], games: int | None
    ) -> None:
        self._lab, self._bot, self._counts, self._kept = lab, bot, counts, kept
        self._looks_again = games is None or games >= check.DEFAULT_GAMES
        self._size = Size(check.DEFAULT_GAMES if self._looks_again else games or 1, None)
        self._stages = itertools.count(10**6)  # apart from the search's
        self._decks: dict[Rules, _Deck] = {}

    def mended(self, rules: Rules) -> _Deck:
        if rules not in self._decks:
            with only_trying():
                deck = self._mended(rules)
            self._decks |= {rules: deck, deck.rules: deck}
        return self._decks[rules]

    def _mended(self, rules: Rules) -> _Deck:
        contests = [self._lab.self_play(self._bot, count, rules) for count in self._counts]
        in_play = places(contests[0].adapter)
        own = [item for item, _ in changed_items(rules) if item.key in in_play]
        cards = [item for item in items_of(rules) if item.is_card and item.key in in_play]
        keys = list(dict.fromkeys(item.key for item in (*cards, *own)))
        terms = self._size, (check.TOLERANCE, check.MARGIN), 2 * len(keys) * len(contests)
        judges = [
            CardJudge(self._lab, one, *terms, looks_again=self._looks_again, stages=self._stages)
            for one in contests
        ]
        first = [judge.settled(rules, judge.first_readings(own), keys) for judge in judges]
        found = mend(judges, first, keys, self._kept)
        free = {key for one in movable_sets(rules, keys, self._kept) for key in one.keys}
        readings = [one for table in found.readings for key, one in table.items() if key in free]
        off = dict.fromkeys(one.item for one in readings if one.verdict(judges[0].alpha) in OFF)
        room: dict[Key, Bounds] = {}
        for one in readings:
            if one.range and (rate := one.demand.rate.value) > 0:
                least, most = one.range.demand_limits
                gems = math.log(most / rate, _GEM), math.log(rate / (least or rate), _GEM)
                fall, rise = map(min, gems, room.get(one.item.key, gems))
                room[one.item.key] = fall, rise
        return _Deck(found.rules, list(off), room)


class _Conflict(NamedTuple):
    """Goals that were not met together, each with the design that came nearest without it.

    A goal that stands alone has the design that came nearest to it.
    """

    witnesses: dict[Goal, Design]

    @property
    def is_alone(self) -> bool:
        return len(self.witnesses) == 1


class _Tuner:
    def __init__(
        self, bench: Bench, space: Space, pricer: _Pricer | None, deals: int, budget: int, seed: int
    ) -> None:
        self._bench, self._pricer, self._deals, self._budget = bench, pricer, deals, budget
        self.space, self.search = space, Search(bench, space, min(deals, _GAMES), LEVEL, seed)
        self.trials: dict[Design, Trial] = {}
        self._attempted: set[Design] = set()  # with all the deals allowed

    def _try(self, design: Design, deals: int, deciding: Sequence[Goal]) -> Trial:
        """With every price free, a design that would be the answer must pass the card check too."""
        rules = self.space.checked_rules(design)
        trial = confirm(self._bench, rules, deals, deciding, is_for_show=deals < self._deals)
        best, sizes = self.winner, self.space.sizes
        if self._pricer and trial.passes and (best is None or sizes([design]) < sizes([best])):
            deck = self._pricer.mended(trial.rules)
            if deck.rules != trial.rules:
                trial = confirm(self._bench, deck.rules, self._deals, deciding)
            trial = trial._replace(cards_off=deck.off)
        self.trials[design] = trial
        self._attempted |= {design} if deals == self._deals else set()
        return trial

    @property
    def winner(self) -> Design | None:
        passed = [design for design, trial in self.trials.items() if trial.passes]
        return min(passed, key=lambda design: self.space.sizes([design])[0], default=None)

    def _seek(self, budget: int) -> list[Design]:
        """Search and confirm until a design passes, or none is likely to. Gives the best ones."""
        goals, ranked = self._bench.goals, list[Design]()
        while self.winner is None and len(self._attempted) < ATTEMPTS:
            choice = self.search.best(goals, budget - self.search.games, sure=_SURE)
            ranked = [choice.design, *choice.others] if choice else []
            if choice is None or choice.chance < _WORTH_CONFIRMING:
                break
            if not (trial := self._try(choice.design, self._deals, goals)).passes:
                self.search.refute(choice.design, trial.tallies)
        return ranked

    def _is_borne_out(self, conflict: _Conflict) -> bool:
        """On fresh deals, each of its designs must miss the goal that it stands for."""
        for goal, design in conflict.witnesses.items():
            deciding = [one for one in conflict.witnesses if one != goal] or [goal]
            trial = self.trials.get(design) or self._try(design, self.glance, deciding)
            if trial.seems_met(goal):
                return False
        return True

    def run(self) -> list[_Conflict]:
        """Fills `trials`, and gives the conflicts if none passed."""
        if not self.space.axes:
            self._try((), self._deals, self._bench.goals)
            return []
        ranked, conflicts = self._seek(self._budget * 3 // 4), []
        if self.winner is None:
            conflicts = self._conflicts()
            self.search.deals = self._deals  # a design that only just meets its goals will now do
            ranked = self._seek(self._budget) or ranked  # those games may have shown a way
        conflicts = [one for one in conflicts if self.winner is None and self._is_borne_out(one)]
        for design in [one for one in ranked if one not in self.trials][
            : _RUNNERS_UP - bool(conflicts)
        ]:
            self._try(design, self.glance, self._bench.goals)
        for design, trial in list(self.trials.items()):  # which the search may have underrated
            is_due = design not in self._attempted and len(self._attempted) < ATTEMPTS
            if is_due and self.winner is None and all(map(trial.seems_met, trial.goals)):
                self._try(design, self._deals, trial.goals)
        return conflicts if self.winner is None else []

    @property
    def glance(self) -> int:
        """The deals for a design that is only shown beside the best."""
        best = self.winner
        return math.ceil(
            (min(self._deals, _GAMES) if best is None else self.trials[best].deals) / 4
        )

    def _reaching(self, goals: Sequence[Goal]) -> tuple[Design, bool]:
        """The design that comes nearest to some goals, and whether it seems to meet them."""
        left = min(self._budget // 16, self._budget - self.search.games)
        choice = self.search.best(goals, max(0, left), sure=_SURE, is_strict=False)
        assert choice is not None
        return choice.design, choice.chance >= 0.5

    def _conflicts(self) -> list[_Conflict]:
        """Each goal that is out of reach alone; or else a set from which none can be spared."""
        goals = self._bench.goals
        if self._reaching(goals)[1]:
            return []
        alone = {goal: self._reaching([goal]) for goal in goals}
        if beyond := [{goal: design} for goal, (design, met) in alone.items() if not met]:
            return list(map(_Conflict, beyond))
        needed, witnesses = list(goals), {}
        for goal in reversed(goals):  # the deletion filter
            design, is_met = self._reaching([one for one in needed if one != goal])
            if is_met:
                witnesses[goal] = design
            else:
                needed.remove(goal)
        return [_Conflict({goal: witnesses[goal] for goal in needed})]


class _Words:
    def __init__(self, rules: Rules, counts: Sequence[int]) -> None:
        self.shares, self._has_counts = shares_of(rules, max(counts)), len(counts) > 1

    def number(self, goal: Goal, value: float) -> str:
        if math.isnan(value):
            return "no value"
        return f"{100 * value:.3g}%" if goal.name in self.shares else f"{value:.4g}"

    def wanted(self, goal: Goal) -> str:
        low, high = (self.number(goal, end) for end in (goal.low, goal.high))
        if math.isinf(goal.low) or math.isinf(goal.high):
            return f"up to {high}" if math.isinf(goal.low) else f"{low} or more"
        return f"{low} to {high}"

    def name(self, goal: Goal) -> str:
        return goal.name + f" with {goal.players} players" * self._has_counts

    def goal(self, goal: Goal) -> str:
        return f"{self.name(goal)} ({self.wanted(goal)})"


def _change(space: Space, rules: Rules, design: Design, trial: Trial) -> str:
    """From the user's own `rules`, which the space's may already have mended."""
    is_mended = space.base != rules or trial.rules != space.rules_of(design)
    repriced = len(set(items_of(trial.rules)) - set(items_of(rules))) * is_mended
    parts = (
        space.describe(design, but=PRICES * is_mended),
        f"{counted(repriced, 'card')} repriced" * bool(repriced),
    )
    return "; ".join(filter(None, parts)) or "no change"


def _rows(trial: Trial, goals: Iterable[Goal], words: _Words) -> Rows:
    rows = []
    for goal in goals:
        low, high = trial.bounds(goal)
        rows.append(
            {"players": goal.players, "goal": goal.name, "wanted": words.wanted(goal)}
            | {"value": trial.value(goal), "low": low, "high": high}
            | {"met": trial.verdict(goal) == MET, "verdict": trial.verdict(goal)}
            | {"games": trial.tallies[goal.table].deals * goal.table.games_per_deal}
            | {"least": goal.low, "most": goal.high}
        )
    if trial.cards_off is not None:
        count = float(len(trial.cards_off))
        rows.append(
            {"players": None, "goal": CARDS_OFF, "wanted": "0"}
            | {"value": count, "low": count, "high": count}
            | {"met": not count, "verdict": MISSED if count else MET, "games": None}
            | {"least": 0.0, "most": 0.0}
        )
    return rows


def _conflict_lines(
    conflict: _Conflict,
    numbers: Mapping[Design, int],
    trials: Mapping[Design, Trial],
    words: _Words,
) -> list[str]:
    def has(goal: Goal, design: Design) -> str:
        value = words.number(goal, trials[design].value(goal))
        return f"candidate {numbers[design]}, with {goal.name} at {value}"

    is_clear = all(trials[one].verdict(goal) == MISSED for goal, one in conflict.witnesses.items())
    doubt = " These games are too few to be sure of that." * (not is_clear)
    if conflict.is_alone:
        [(goal, design)] = conflict.witnesses.items()
        return [
            f"The goal {words.goal(goal)} {'is' if is_clear else 'may be'} out of reach even on "
            f"its own.{doubt} The nearest is {has(goal, design)}."
        ]
    return [
        f"These goals {'conflict' if is_clear else 'may conflict'}: "
        f"{listing(map(words.goal, conflict.witnesses), 'and')}. Each can be met alone, but "
        f"nothing that was tried meets them together.{doubt}",
        *(
            f"- If you give up {words.name(goal)}, the best for the rest is {has(goal, design)}."
            for goal, design in conflict.witnesses.items()
        ),
    ]


def _why_none(trial: Trial, goals: Sequence[Goal], words: _Words) -> str:
    """For the best candidate, where no goals were found to conflict."""
    if trial.cards_off:
        return f"No price brought {deck_faults.titles(trial.cards_off)} into range."
    if missed := [words.goal(goal) for goal in goals if trial.verdict(goal) == MISSED]:
        return f"Candidate 1 comes nearest, but misses {listing(missed, 'and')}."
    unclear = [words.goal(goal) for goal in goals if trial.verdict(goal) != MET]
    return (
        f"Candidate 1 may do, but these games could not show that it meets "
        f"{listing(unclear, 'and')}. Give more games, or the goals more room."
    )


def _tried(tuner: _Tuner, goals: Sequence[Goal]) -> Rows:
    space, search = tuner.space, tuner.search
    return [
        {"design": number, "change": space.describe(design) or "no change", "size": size}
        | {"players": goal.players, "goal": goal.name, "value": goal.value(figures)}
        | {"games": search.deals_played(goal.table, design) * goal.table.games_per_deal}
        for number, (design, size) in enumerate(
            zip(search.tried, space.sizes(search.tried), strict=True), 1
        )
        for goal in goals
        if (figures := search.figures[goal.table].get(design))
    ]


def _new_prices(rules: Rules, found: Rules) -> Rows:
    olds = {item.key: item for item in items_of(rules)}
    return [
        {"kind": new.noun, "card": new.piece.id, "name": new.piece.name}
        | {"description": old.facts(rules), "suggestion": advice}
        for new in items_of(found)
        if (old := olds.get(new.key)) and (advice := suggestion(rules, new, old))
    ]


def _study(
    lab: Lab, bench: Bench, tuner: _Tuner, wanted: Sequence[Goal], conflicts: Sequence[_Conflict]
) -> Study:
    space, trials, winner, goals = tuner.space, dict(tuner.trials), tuner.winner, bench.goals
    counts = list(dict.fromkeys(goal.players for goal in goals))
    words, sizes = _Words(lab.rules, counts), dict(zip(trials, space.sizes([*trials]), strict=True))
    order = sorted(trials, key=lambda one: (one != winner, *trials[one].shortfall))
    named = [design for one in conflicts for design in one.witnesses.values()]
    order = [design for at, design in enumerate(order) if at < _MOST_SHOWN or design in named]
    shown = [
        (_change(space, lab.rules, one, trials[one]), sizes[one], trials[one]) for one in order
    ]
    if wanted and all(trial.rules != lab.rules for _, _, trial in shown):
        unchanged = confirm(bench, lab.rules, tuner.glance, goals, is_for_show=True)
        shown.append(("your rules as they are", 0, unchanged))
    # The goal that games end is worth a row only where it is in doubt.
    listed = [
        goal
        for goal in goals
        if goal in wanted or any(trial.verdict(goal) != MET for _, _, trial in shown) or not wanted
    ]
    table = pd.DataFrame(
        {"candidate": number, "change": change, "size": float(size)} | row
        for number, (change, size, trial) in enumerate(shown, 1)
        for row in _rows(trial, listed, words)
    ).astype({"players": "Int64", "games": "Int64"})
    who, (change, _, best) = f"{listing(counts, 'and')} {lab.entrants[0]} players", shown[0]
    numbers = {design: number for number, design in enumerate(order, 1)}
    if winner is None:
        verdict = [f"With {who}, no candidate was shown to meet every goal."]
        verdict += [
            line for one in conflicts for line in _conflict_lines(one, numbers, trials, words)
        ]
        verdict += [] if conflicts else [_why_none(best, goals, words)]
    elif best.rules == lab.rules:
        verdict = [f"With {who}, your rules already meet every goal, so they need no change."]
    else:
        verdict = [f"With {who}, the smallest change found to meet every goal is: {change}."]
    unfinished, games = best.unfinished
    if endless := wording.endless(who, unfinished, games):
        verdict = [endless]
    else:
        verdict.append(wording.unfinished_note(unfinished, games, _MOST_UNFINISHED))
    prices = _new_prices(lab.rules, best.rules)
    if prices:
        verdict += deck_faults.colours_in_words(deck_faults.colours(best.rules))
    verdict += [f"Candidate {at}: {change}." for at, (change, _, _) in enumerate(shown, 1)]
    searched, fresh = tuner.search.games, bench.games - tuner.search.games
    verdict.append(
        f"The search played {counted(len(tuner.search.tried), 'design')} in "
        f"{counted(searched, 'game')}. The table is from {fresh:,} fresh ones, and its ranges "
        "allow for the many looks that a search takes." * bool(searched)
    )
    conflicting = [
        {"conflict": at, "players": goal.players, "goal": goal.name, "candidate": numbers[design]}
        for at, conflict in enumerate(conflicts, 1)
        for goal, design in conflict.witnesses.items()
    ]
    columns = {
        "tried": ["design", "change", "size", "players", "goal", "value", "games"],
        "conflicts": ["conflict", "players", "goal", "candidate"],
        "prices": ["kind", "card", "name", "description", "suggestion"],
        "games": ["purpose", "games"],
    }
    spent = [{"purpose": "search", "games": searched}, {"purpose": "confirmation", "games": fresh}]
    contents = _tried(tuner, listed), conflicting, prices, spent
    return lab.report(
        "A search for a design",
        table,
        verdict,
        Chart("trade-off", "value", "candidate", _PRINTED, shares=tuple(words.shares)),
        details={
            name: pd.DataFrame(rows, columns=names)
            for (name, names), rows in zip(columns.items(), contents, strict=True)
        },
        found={} if winner is None else dict.fromkeys(counts, best.rules),
    )


@public
def tune(
    vary: Mapping[str, Any],
    want: Mapping[str, Any] | None = None,
    *,
    players: int | Iterable[int] = 2,
    keep: Iterable[int] = (),
    metrics: Mapping[str, OwnMetric] | None = None,
    bot: BotLike | None = None,
    games: int | None = None,
    precision: float | None = None,
    budget: int | None = None,
    rules: Rules | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
    out: checks.PathLike | None = None,
    executor: Executor | None = None,
) -> Study:
    """Search for the smallest change to `rules` that meets every goal.

    `vary` gives the values to try for any fields of `Rules`. `"handicaps": True` adds head starts
    for every seat. `"prices": True` mends the deck until it passes `check_cards`, and may move
    whole tiers' prices; a list of ids frees just those cards. The cards in `keep` never change.

    `want` gives each goal's least and most, with None for an open end, or maps numbers of players
    to such pairs. A goal is `seat_gap` (the best seat's win rate less the worst's), a plan's win
    rate against free play (as `engine_plan`), a metric of `compare`, or one of your own `metrics`.
    Unless you say otherwise, at most 5% of games may be `unfinished`.

    One set of rules must serve every number of `players`. It is in `found` only if each goal's
    interval lay inside its range on fresh deals: up to `games` of them (128,000; 512,000 with a
    quick bot, and 4,000 with a slow one). The search ends after `budget` games, or six times
    those of a confirmation. `table` has the best few candidates, with a row for each goal.
    `details` has the designs "tried", any "conflicts", the new "prices" and the "games" played.
    `plot` draws every design against two goals: those that conflict, or else the first two.
    """
    base, counts = rules_or_official(rules), checks.player_counts(players)
    own, kept = checked_metrics(metrics), [one.key for one in cards_with_ids(base, "keep", keep)]
    freedom = _checked_freedom(vary, base, counts, kept)
    only_mends = freedom.whole_deck and (want is None or want == {})
    wanted = [] if only_mends else checked_goals(want, base, counts, own)
    ending = [goal.players for goal in wanted if goal.name == UNFINISHED]
    study_size(games, precision, 1)  # any refusal comes before the default bot's trial games
    budget = None if budget is None else checks.whole_number("budget", budget, 1, checks.MAX_GAMES)
    sides, plans = (
        [base, *freedom.extremes],
        [goal.table.plan for goal in wanted if goal.table.plan],
    )
    if bot is None and plans:
        bot = require_network(sides, counts, "following a plan")
    player = to_bot(bot_or_default(bot, sides, counts, out))
    for plan in plans:
        held_to(player, plan)
    usual = _QUICK_GAMES if is_quick(player) else _SLOW_GAMES if player._is_slow() else _GAMES
    size = study_size(games, precision, usual)
    deals = size.games or round(1 / (size.precision or 1) ** 2)
    stalls = min(0.5, max(_MOST_UNFINISHED, _FEW_UNFINISHED / deals))
    goals = wanted + [Goal(UNFINISHED, count, 0, stalls) for count in counts if count not in ending]
    each_deal = sum(table.games_per_deal for table in {goal.table for goal in goals})
    with Lab("tune", [player], rules, seed, workers, progress, out, executor) as lab:
        for count in counts:  # any refusal comes before the first game
            lab.self_play(player, count)
        start, axes, pricer = base, list(freedom.axes), None
        if freedom.whole_deck:
            pricer = _Pricer(lab, player, counts, kept, deals)
            start, _, room = pricer.mended(base)
            axes += tier_axes(movable_sets(start, room, kept), room) if wanted else []
        bench, space = Bench(lab, player, goals, own), Space(start, axes, counts)
        tuner = _Tuner(bench, space, pricer, deals, budget or _BUDGET * deals * each_deal, lab.seed)
        return _study(lab, bench, tuner, wanted, tuner.run())
