"""The commands that run a study: of a game's rules and cards, of ways to play, or of bots."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import splendor
from splendor.cli.options import (
    ADJUST_LUCK,
    BOT,
    ENCODING,
    OUTPUT,
    RULES,
    RUNNER,
    SEED,
    STUDY,
    Flag,
    Flags,
    bots,
    command,
    count,
    flag,
    fraction,
    number,
    parted,
    player_counts,
    repeated,
    several,
    size,
)
from splendor.errors import InvalidValueError, StorageError
from splendor.util import checks, files

if TYPE_CHECKING:
    from splendor.studies.study import Study

_PASSED_ON = (
    *("players", "games", "precision", "adjust_luck", "margin", "tolerance"),
    *("gain", "error", "max_games", "budget"),
)
_TILES = {
    "": "cards",
    **dict.fromkeys(("nobles", "locations"), "noble_tiles"),
    "cities": "city_tiles",
    "counterfeiters": "counterfeiter_cards",
}
_BOTS = bots("Who plays; with several, it says where they disagree")
_FAIR = fraction("--margin", "How near to an equal share is fair. [default: 0.01]")
_ONLY = several("--only", "ID", "Just these cards, and tiles as in nobles=3 or posts=1.")
_KEEP = several("--keep", "ID", "Cards that must stay as they are.", "^[0-9,]+$")
_METRIC = flag("--metric", "NAME", "The one to plot. [default: first_seat_win_rate]")
_MEASURE = repeated(
    "--measure",
    "FILE.py:FUNCTION",
    "A metric of your own: a function of a Run, with a number for each game.",
)
_VARIANTS = (
    repeated("--variant", "RULES", "A file, a preset, or settings such as 'gold=3 gems=5'."),
    flag("--base", "RULES", "What to compare with. [default: official]"),
)


def _restrict(meaning: str) -> Flag:
    return repeated("--restrict", "LIMITS", f"{meaning}, such as 'no_reserve tiers=3'.")


def _chosen_ids(texts: Sequence[str]) -> dict[str, Any]:
    """From --only, the arguments `cards` and `tiles`."""
    by_field: dict[str, list[int]] = {}
    for word in parted(texts):
        field, _, digits = word.rpartition("=")
        by_field.setdefault(_TILES.get(field.lower(), field), []).append(number(digits))
    return {"cards": by_field.pop("cards", None), "tiles": by_field or None}


def _ids(texts: Sequence[str]) -> list[int]:
    return list(map(number, parted(texts)))


def _played(function: Callable[..., "Study"], flags: Flags, **own: Any) -> "Study":
    """Whatever `own` lacks comes from the flags of the same names."""
    from splendor.cli import inputs, output

    own |= {name: flags[name] for name in _PASSED_ON if flags.get(name) is not None}
    own |= {name: inputs.bots_named(flags[name]) for name in ("bot", "field") if flags.get(name)}
    own |= {name: inputs.bots_in(flags[name]) for name in ("lineup", "ladder") if flags.get(name)}
    if "rules" not in own:
        own["rules"] = inputs.house_rules(flags)
    output.check_files(flags)
    with inputs.playing(flags) as options:
        return function(out=inputs.folder(flags), **options | own)


def _answer(function: Callable[..., "Study"], flags: Flags, **own: Any) -> None:
    from splendor.cli.output import show_study

    show_study(_played(function, flags, **own), flags)


@command(
    flag("--out", "FILE", "[default: report.html]"),
    player_counts(2, 3, 4),
    BOT,
    several("--skill", "BOT", "More bots for the seats' ladder."),
    count("--games", "For each count. [default: 20000; quick bots 100000; slow bots 500]"),
    flag("--title", "TEXT", "Of the page."),
    fraction("--turn-seconds", "What a turn takes, for lengths in minutes. [default: 20]"),
    flag("--work", "FOLDER", "Keep the work here, even once the page is written."),
    *(*RULES, SEED, *RUNNER),
    examples=[
        "report --out report.html",
        "report --cards my-cards.xlsx --set target_points=18 --out ours.html",
        "report --preset cities+orient --out expansion.html",
        "report --games 200000 --skill search expert --out thorough.html",
    ],
)
def report(flags: Flags) -> None:
    """One page to send round: the main findings, and the cards to mend.

    If it is stopped, the same command goes on from where it was.
    """
    from splendor.cli import inputs, output
    from splendor.reporting.report import is_untouched

    out = "report.html" if flags["out"] is None else flags["out"]
    path = output.path_to_write("--out", out, output.PAGES)
    if flags["out"] is None and files.has_content(path) and not is_untouched(path):
        raise StorageError(f"{out} exists, and is not as this command wrote it; give --out FILE")
    own = {name: flags[name] for name in ("players", "games", "title", "work")}
    own |= {} if flags["turn_seconds"] is None else {"turn_seconds": flags["turn_seconds"]}
    own |= {"bot": inputs.bots_named(flags["bot"]), "rules": inputs.house_rules(flags)}
    with inputs.playing(flags) as options:
        page = splendor.report(
            path, skill=list(map(inputs.bot_named, flags["skill"])), **own | options
        )
    output.say(str(page))
    output.note(f"Wrote {out}")


@command(
    player_counts(2),
    BOT,
    *(_ONLY, _KEEP),
    *size("For each batch of measurements. [default: 8000, and more for what is unclear]"),
    fraction(
        "--tolerance",
        "How many times as quickly or slowly as official cards one may be taken. [default: 1.5]",
    ),
    fraction(
        "--margin",
        "How far a card's worth in win rate may lie beyond the official cards'. [default: 0.05]",
    ),
    flag(
        "--mended",
        "FILE",
        "Write the mended deck as .csv or .xlsx, or the rules as .toml.",
    ),
    *STUDY,
    examples=[
        "check --add-cards expansion.xlsx --mended mended.xlsx",
        "check --cards my-cards.csv --players 2 4 --plot check.png",
        "check --preset duel --only 12 40",
    ],
)
def check(flags: Flags) -> None:
    """Which of your cards are too strong or too weak, and what they should cost."""
    from splendor.cli import inputs, output
    from splendor.rules.deck_files import check_deck_path
    from splendor.rules.files import COMPONENTS
    from splendor.studies.items import changed_items

    rules, mended = inputs.house_rules(flags), flags["mended"]
    chosen = _chosen_ids(flags["only"])
    if mended is not None:
        inputs.bots_named(flags["bot"])  # its file is an input too
        # With nothing chosen or changed, all the official tiles are judged, and may be mended.
        judged = (chosen["tiles"] or ()) if flags["only"] or changed_items(rules) else COMPONENTS
        check_deck_path(checks.file_path("--mended", mended), rules, judged)
    study = _played(splendor.check_cards, flags, rules=rules, keep=_ids(flags["keep"]), **chosen)
    try:
        output.show_study(study, flags)
    finally:
        for written in study.save_deck(mended) if mended and study.found else ():
            output.note(f"Wrote {written}")


def _values(name: str, text: str) -> Any:
    """Of a rule to vary: A,B,C or FROM..TO; or with no values, whatever `tune` thinks fit."""
    from splendor.cli.inputs import rule_value

    if "=" not in text:
        return True
    values: list[Any] = []
    for word in filter(None, (one.strip() for one in text.partition("=")[2].split(","))):
        first, dots, last = word.partition("..")
        ends = range(number(first), number(last) + 1) if dots else [rule_value(word)]
        values += checks.at_least_one(f"{name}={word}", ends)
    return values


def _goals(texts: Sequence[str]) -> dict[str, Any]:
    from splendor.decks.components import refuse_repeats

    def end(text: str) -> float | None:
        return float(text.removesuffix("%")) / (100 if "%" in text else 1) if text else None

    goals: dict[str, Any] = {}
    refuse_repeats("the goal", [text.partition("=")[0] for text in texts])
    for text in texts:
        try:
            subject, span = "".join(text.split()).split("=")
            (name, _, count), (low, high) = subject.partition("@"), span.split("..")
            ends = end(low + "%" * (bool(low) and "%" in high and "%" not in low)), end(high)
        except ValueError:
            raise InvalidValueError(
                f"--want takes GOAL=LEAST..MOST, as in rounds=22..24, not {text!r}"
            ) from None
        if name in goals and not (count and isinstance(goals[name], dict)):
            raise InvalidValueError(f"give {name} either for all counts or for each, but not both")
        goals[name] = goals.get(name, {}) | {number(count): ends} if count else ends
    return goals


@command(
    several(
        "--want",
        "GOAL=LEAST..MOST",
        "Such as seat_gap=..2%%, rounds=22..24, or rounds@4=20..22 for one count.",
        r"=.*\.\.",
    ),
    *(player_counts(2), BOT, _KEEP, _MEASURE),
    *size("The most to confirm a candidate. [default: 128000; quick bots 512000; slow bots 4000]"),
    count("--budget", "The most games for the search. [default: six confirmations' worth]"),
    flag("--found", "FILE", "Write the rules that meet the goals, as .toml."),
    *(*STUDY, flag("--metric", "GOAL", "The one to plot upwards. [default: the first]")),
    arguments="RULE[=VALUES]...",
    examples=[
        "tune target_points=12..18 gold=3,4,5 handicaps --want seat_gap=..2% rounds=22..24",
        "tune prices --cards my-cards.xlsx --keep 47 --players 2 4 --found mended.toml",
        "tune token_limit market_width --want comebacks=0.35.. --plot trade-off.png",
    ],
)
def tune(flags: Flags, *fields: str) -> None:
    """The smallest change of rules, head starts and prices that meets your goals.

    Give each RULE with its values, or alone for the usual ones. `handicaps` adds head starts.
    `prices` mends the deck and may move any price, and prices=ID,ID frees just those cards.
    A goal is seat_gap, a plan such as engine_plan, a metric of `compare`, or one of --measure.
    """
    from splendor.cli import inputs, output
    from splendor.decks.components import refuse_repeats

    names = [text.partition("=")[0].strip().replace("-", "_") for text in fields]
    refuse_repeats("the rule", names)
    if not fields or not (flags["want"] or list(fields) == ["prices"]):
        raise InvalidValueError(
            "give the rules to vary and then the goals, as in: "
            "splendor tune target_points=12..18 --want rounds=22..24"
        )
    own: dict[str, Any] = {"vary": dict(zip(names, map(_values, names, fields), strict=True))}
    own |= {"want": _goals(flags["want"]), "keep": _ids(flags["keep"])}
    own["rules"] = inputs.house_rules(flags)
    own["metrics"] = inputs.metrics({**flags, "metric": None}, [own["rules"]])
    if flags["metric"] not in (None, *own["want"]):
        checks.one_of("goal to plot", flags["metric"], own["want"])
    if flags["found"] is not None:
        inputs.bots_named(flags["bot"])  # its file is an input too
        output.path_to_write("--found", flags["found"], [".toml"])
    study = _played(splendor.tune, flags, **own)
    try:
        output.show_study(study, flags)
    finally:
        if flags["found"] is not None:
            written = study.save_deck(flags["found"]) if study.found else ()
            output.note(f"{'Wrote' if written else 'Nothing was found for'} {flags['found']}")


@command(
    *(*_VARIANTS, player_counts(2), _BOTS),
    *size("For each variant and count. [default: enough for ± 1 percentage point]"),
    *(_MEASURE, ADJUST_LUCK, *STUDY, _METRIC),
    arguments="[FILE]...",
    examples=[
        "compare --set target_points=21 --players 2 3 4",
        "compare --cards my-cards.xlsx --plot length.png --metric rounds",
        "compare short.toml long.toml --base ours.toml",
        "compare --preset cities",
        "compare --set market_width=2 --bot heuristic strong",
    ],
)
def compare(flags: Flags, *sources: str) -> None:
    """What house rules or an expansion change, against the official game.

    --rules, --cards, --nobles and --set make one variant. Each FILE of rules or cards is another.
    A --preset alone is set beside the base game; with changes, they are set beside the preset.
    """
    from splendor.cli import inputs

    variants, base = inputs.compared(flags, sources)
    if not variants:
        raise InvalidValueError("give something to compare: --set, --rules, --cards or a file")
    metrics = inputs.metrics(flags, [base, *variants.values()])
    _answer(splendor.compare, flags, variants=variants, rules=base, metrics=metrics)


@command(
    *(player_counts(2), _BOTS),
    *size("For each combination and count. [default: enough for ± 1 percentage point]"),
    *(_MEASURE, *STUDY, _METRIC),
    arguments="RULE=VALUE,VALUE...",
    examples=[
        "sweep target_points=12,15,18 --plot length.png --metric rounds",
        "sweep gold=0,3,5 token_limit=8,10 --games 20000",
    ],
)
def sweep(flags: Flags, *fields: str) -> None:
    """What one or two rules change, over a range of values."""
    from splendor.cli import inputs
    from splendor.decks.components import refuse_repeats

    lists = [text.partition("=")[2] for text in fields]
    if not lists or not all(map(str.strip, lists)):
        raise InvalidValueError("give each rule with its values, as in: splendor sweep gold=0,3,5")
    names = [".".join(inputs.rule_path(text)) for text in fields]
    refuse_repeats("the rule", names)
    axes = {
        name: [inputs.rule_value(one.strip()) for one in values.split(",")]
        for name, values in zip(names, lists, strict=True)
    }
    rules = inputs.house_rules(flags)
    metrics = inputs.metrics(flags, [rules])
    _answer(splendor.sweep, flags, fields=axes, rules=rules, metrics=metrics)


@command(
    player_counts(2, 3, 4),
    bots("Who plays, each in turn"),
    repeated("--lineup", "BOT,...", "Or these, in every seating."),
    *size("For each count and bot. [default: enough for ± 0.6 percentage points]"),
    *(_FAIR, _MEASURE, ADJUST_LUCK, *STUDY),
    examples=[
        "advantage --seed 1 --plot seats.png",
        "advantage --players 2 --bot greedy heuristic expert --games 1000",
        "advantage --lineup strong,greedy,greedy --games 20000",
        "advantage --set handicaps.1.wins_ties=true --format csv",
    ],
)
def advantage(flags: Flags) -> None:
    """What each seat is worth."""
    from splendor.cli import inputs

    _answer(splendor.first_player_advantage, flags, metrics=inputs.metrics(flags, ()))


@command(
    *(player_counts(2, 3, 4), BOT),
    *size("To confirm the best; the search plays up to 10 times as many. [default: 100000]"),
    *(_FAIR, *STUDY),
    examples=["handicap --players 2", "handicap --players 3 --games 20000"],
)
def handicap(flags: Flags) -> None:
    """Which head starts make the seats fair."""
    _answer(splendor.fair_handicap, flags)


@command(
    *(player_counts(2), BOT, *size("For each count. [default: 100000]"), *STUDY),
    examples=["openings --plot openings.png", "openings --players 4 --games 50000"],
)
def openings(flags: Flags) -> None:
    """Which opening cards and nobles favour the first seat."""
    _answer(splendor.opening_effects, flags)


@command(
    *(player_counts(2), _BOTS, _ONLY, *size("For each card. [default: 20000]"), *STUDY),
    examples=[
        "cards --plot cards.png",
        "cards --cards my-cards.xlsx --format csv > effects.csv",
        "cards --only 67 71 --bot search --games 2000",
    ],
)
def cards(flags: Flags) -> None:
    """What each card is worth to the seat that may have it."""
    _answer(splendor.card_effects, flags, **_chosen_ids(flags["only"]))


@command(
    *(*_VARIANTS, player_counts(2), BOT),
    repeated("--ladder", "BOT,...", "From the weakest to the best."),
    *(*size("For each match. [default: 4000; with a slow bot 800]"), *STUDY),
    arguments="[FILE]...",
    examples=["skill", "skill --set target_points=21", "skill --ladder greedy,heuristic,strong"],
)
def skill(flags: Flags, *sources: str) -> None:
    """How much of the result is skill, and how much the cards.

    House rules, a preset and each FILE are set beside the official game, as in `compare`.
    """
    from splendor.cli.inputs import compared

    variants, base = compared(flags, sources)
    _answer(splendor.skill_and_luck, flags, variants=variants or None, rules=base)


@command(
    *(_restrict("A plan of your own"), player_counts(2), BOT),
    *(*size("For each match. [default: 4000]"), *STUDY),
    arguments="[PLAN]...",
    examples=["strategies --plot plans.png", "strategies engine rush --restrict tiers=3"],
)
def strategies(flags: Flags, *plans: str) -> None:
    """Which plan beats which: engine, rush, nobles, few-colours and hoarding."""
    from splendor.cli.inputs import restrictions
    from splendor.studies.plans import PLANS

    named = {plan: plan for plan in plans or PLANS}
    _answer(splendor.strategies, flags, plans=named | restrictions(flags))


@command(
    *(_restrict("What to try in the place of the default ones"), player_counts(2), _BOTS),
    *(*size("For each restriction. [default: 40000]"), *STUDY),
    examples=["restricted --bot heuristic strong", "restricted --restrict no_reserve"],
)
def restricted(flags: Flags) -> None:
    """What each kind of move is worth to the seat that may make it."""
    from splendor.cli.inputs import restrictions

    _answer(splendor.restricted_play, flags, restrictions=restrictions(flags) or None)


@command(
    player_counts(2, 3, 4),
    flag("--field", "BOT", "Who the others are. [default: strong]"),
    *(*size("For each side of each piece of advice. [default: 20000]"), *STUDY),
    examples=["advice --players 2", "advice --field heuristic"],
)
def advice(flags: Flags) -> None:
    """Whether the usual advice holds."""
    _answer(splendor.usual_advice, flags)


@command(
    *(player_counts(2), bots("Who plays, each in turn")),
    *(*size("For each count and bot. [default: 20000]"), *STUDY),
    several("--by", "seat|round", "Split the figures by these.", "^(seat|round)$"),
    flag("--metric", "NAME", "The one to plot. [default: the first]"),
    examples=[
        "profile --bot heuristic strong",
        "profile --by round --metric buy_rate",
        "profile --preset duel",
    ],
)
def profile(flags: Flags) -> None:
    """How a bot plays: its actions, its cards and the length of its games."""
    _answer(splendor.play_profile, flags, by=flags["by"])


@command(
    bots("Further entrants", "none"),
    flag("--field", "BOT", "Each bot plays alone against a table of this one."),
    *(player_counts(2), *size("For each bot, at least. [default: 2000]"), ADJUST_LUCK, *STUDY),
    arguments="[BOT]...",
    examples=[
        "tournament random greedy heuristic",
        "tournament my_bot.py:choose greedy heuristic --games 400",
        "tournament expert --field search --players 3 --games 300",
    ],
)
def tournament(flags: Flags, *entrants: str) -> None:
    """Which bot is stronger, over every seating."""
    from splendor.cli.inputs import bot_named

    if not (named := list(map(bot_named, (*entrants, *flags["bot"])))):
        raise InvalidValueError("name the bots, as in: splendor tournament greedy heuristic")
    _answer(splendor.tournament, {**flags, "bot": None}, bots=named)


@command(
    player_counts(2),
    fraction("--gain", "In win rate, to detect. [default: 0.02]"),
    fraction("--error", "The risk each way. [default: 0.05]"),
    count("--max-games", "[default: 1000000]"),
    *STUDY,
    arguments="CANDIDATE BASELINE",
    examples=["sequential my_bot.py:choose greedy", "sequential strong heuristic --gain 0.05"],
)
def sequential(flags: Flags, candidate: str, baseline: str) -> None:
    """Whether one bot is stronger than another, stopping as soon as the games can tell."""
    from splendor.cli.inputs import bot_named

    pair = {"candidate": bot_named(candidate), "baseline": bot_named(baseline)}
    _answer(splendor.sequential_test, flags, **pair)


@command(
    *(*OUTPUT, _METRIC, ENCODING),
    arguments="FILE",
    examples=["show seats.json", "show seats.json --plot seats.png --format csv"],
)
def show(flags: Flags, file: str) -> None:
    """Print or draw a study that --save kept."""
    from splendor.cli import output

    study = splendor.Study.load(file, encoding=flags["encoding"])
    output.check_files(flags)
    output.show_study(study, flags)


COMMANDS = (
    *(report, check, tune, compare, sweep, advantage, handicap, openings, cards),
    *(skill, strategies, restricted, advice, profile, tournament, sequential, show),
)
