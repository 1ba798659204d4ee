"""A balance report, as one page."""

import contextlib
import hashlib
import html
import itertools
import json
import shutil
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path

from splendor._pickles import public
from splendor.batch.dispatch import Runner
from splendor.batch.jobs import Contest
from splendor.batch.progress import one_bar
from splendor.bots.base import Bot
from splendor.bots.seating import BotLike, to_bots
from splendor.display.summary import WIDTH
from splendor.errors import InvalidValueError
from splendor.play.defaults import counts_for, default_bot
from splendor.reporting.findings import Finding, findings, knock_on_warnings
from splendor.reporting.measurements import Measurements, measure
from splendor.reporting.page import page_of
from splendor.reporting.reproduction import reproduction
from splendor.reporting.settings import TURN_SECONDS, Settings, default_games
from splendor.rules import files as rule_files
from splendor.rules.rules import Rules, rules_or_official
from splendor.studies.lab import Lab
from splendor.studies.study import Study
from splendor.util import checks, files
from splendor.util.words import printable


@contextlib.contextmanager
def work_folder(
    work: Path | None, page: Path | None, rules: Rules, bots: Sequence[Bot], seed: int | None
) -> Iterator[tuple[Path | None, int]]:
    """The folder and the seed. Unless it is named, it lies beside the page until that is made."""
    is_passing = work is None
    if work is None and page is not None and (page.is_file() or not page.exists()):
        work = page.with_name(f"{page.name}.work")
    if work is None:
        yield None, checks.seed_or_fresh(seed)
        return
    # Other settings get another folder, so that a change of mind neither fails nor loses work.
    settings = [
        rule_files.changes(rules),
        [(bot._stored_name(), bot.version) for bot in bots],
        seed,
    ]
    own = work / hashlib.sha256(json.dumps(settings).encode()).hexdigest()[:12]
    with Lab("report", [], rules, seed, None, None, own / "seed", None) as lab:
        yield own, lab.seed
    if is_passing:
        shutil.rmtree(own, ignore_errors=True)
        with contextlib.suppress(OSError):
            work.rmdir()


_SIGNATURE = "<!-- splendor report "


@public
@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Report:
    """A page as `html`, with its `verdict` as text and the `command` that makes it again.

    `studies` has "seats", "skill" (the seats by bot) and "check", which is also "cards". With a
    learned bot it has "luck" and "strategies". Where the rules are set beside others it has
    "changes", and those of the others under such names as "official seats".
    """

    html: str
    verdict: str
    command: str
    studies: dict[str, Study]

    def save(self, path: checks.PathLike) -> None:
        files.write_text(checks.file_path("path", path), self.html)

    def __str__(self) -> str:
        lines = self.verdict.split("\n")
        return "\n".join(
            line if line.startswith("splendor ") else textwrap.fill(line, WIDTH) for line in lines
        )

    __repr__ = __str__

    def _repr_html_(self) -> str:
        """In a frame, so that its styles leave the notebook alone."""
        page = html.escape(self.html)
        style = "width:100%;height:40em;border:0"
        return f'<iframe sandbox="allow-downloads" srcdoc="{page}" style="{style}"></iframe>'


def _signed(page: str) -> str:
    return f"{page}{_SIGNATURE}{hashlib.sha256(page.encode()).hexdigest()} -->\n"


def is_untouched(path: Path) -> bool:
    """Whether a file is a report that nobody has edited."""
    try:
        text = path.read_bytes().decode()
    except (OSError, UnicodeError):
        return False
    return text == _signed(text.rpartition(_SIGNATURE)[0])


def _studies(found: Measurements) -> dict[str, Study]:
    studies = {
        prefix + name: getattr(results, name)
        for prefix, results in zip(("", "official "), found.results_by_rules, strict=False)
        for name in ("seats", "skill")
    }
    check = found.studies.get("check")
    return studies | ({"cards": check} if check else {}) | found.studies


def _verdict(found: Measurements, headlines: Sequence[Finding]) -> str:
    paragraphs = [
        [
            one.question,
            f"{one.sentence} Played by {found.plan.bot}.",
            f"To do: {one.action}",
            one.command,
        ]
        for one in headlines
    ]
    lines = found.studies["check"].verdict.split("\n") if "check" in found.studies else []
    if any(line.startswith("- ") for line in lines):
        faults = [line for line in lines if line.startswith("- ") or " checked: " in line]
        paragraphs.append(["Cards to mend", *faults, *knock_on_warnings(found.studies["check"])])
    paragraphs += [reason] if (reason := found.plan.bot._reason.splitlines()) else []
    return "\n\n".join("\n".join(map(printable, filter(None, lines))) for lines in paragraphs)


@public
def report(
    out: checks.PathLike | None = None,
    *,
    players: int | Iterable[int] | None = None,
    bot: BotLike | None = None,
    skill: BotLike | Sequence[BotLike] = (),
    games: int | None = None,
    rules: Rules | None = None,
    title: str | None = None,
    turn_seconds: float = TURN_SECONDS,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
    work: checks.PathLike | None = None,
    executor: Executor | None = None,
) -> Report:
    """Study the cards, the seats, length, skill and plans, and write the page to `out`.

    House `rules` are set beside their official game, and a preset beside the base game. `bot` plays
    throughout, with `games` for each number of players: 20,000 for `strong`, 100,000 for a quicker
    bot, or 500 if it searches or is written in Python. Plans and luck need a learned bot. The seats
    are also measured with `random`, `greedy` and any bots in `skill`. Lengths in minutes assume
    that a turn takes `turn_seconds`.

    If it is stopped, the same call goes on from a folder beside `out`, which is removed at the end.
    `work` names a folder to use and keep instead.
    """
    path = None if out is None else checks.file_path("out", out)
    if path is not None:
        files.require_writable(path)
    if not isinstance(title, str | None):
        raise InvalidValueError(f"title must be text, not {checks.show(title)}")
    turn_seconds = checks.number("turn_seconds", turn_seconds, 1, 3600)
    played = rules_or_official(rules)
    counts = sorted(counts_for(players, played))
    bot = default_bot([played], counts) if bot is None else bot
    player, *others = bots = to_bots([bot, *checks.one_or_several("skill", skill)])
    count = default_games(player) if games is None else games
    count = checks.whole_number("games", count, 1, checks.MAX_GAMES)
    Runner(workers, executor, progress)  # any refusal comes before the work and its folder
    for one, seats in itertools.product(bots, counts):
        Contest(played, (one,) * seats)
    kept = None if work is None else checks.file_path("work", work)
    given_seed = None if seed is None else checks.seed_or_fresh(seed)
    with one_bar(), work_folder(kept, path, played, bots, given_seed) as (folder, used_seed):
        plan = Settings(counts, player, others, count, played, used_seed, turn_seconds)
        runner = {"workers": workers, "progress": progress, "executor": executor}
        found = measure(plan, runner, folder)
        headlines = findings(found)
        again = reproduction(plan, path.name if path else "report.html", title)
        made = Report(
            html=_signed(page_of(found, headlines, again, title)),
            verdict=_verdict(found, headlines),
            command=again.command,
            studies=_studies(found),
        )
        if path is not None:
            made.save(path)
    return made
