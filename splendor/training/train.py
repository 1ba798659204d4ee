"""Training the learned bots from nothing, or fine-tuning them for house rules."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from splendor._pickles import public
from splendor.batch import folders
from splendor.batch.dispatch import Runner
from splendor.bots.learned import ExpertBot, LearnedBot, StrongBot
from splendor.bots.networks import Weights, shipped
from splendor.bots.seating import to_bot
from splendor.errors import InvalidValueError
from splendor.games.spec import GameAdapter
from splendor.play.defaults import counts_for
from splendor.play.moves import adapter_for
from splendor.rules.rules import Rules, rules_or_official
from splendor.training import checkpoints
from splendor.training.checkpoints import Progress
from splendor.training.learner import BASE_GAME
from splendor.training.trainer import Trainer
from splendor.util import checks, files
from splendor.util.interrupts import Threads

_GENERATIONS = {2: 15, 3: 5, 4: 4, 5: 3, 6: 3}  # from nothing
_TUNING_GENERATIONS = 2
# The digest of the base game's shipped weights, by the version of the folders of their release.
_ONCE_SHIPPED = {1: "9db297e8", 2: "5fefb469"}


def _generations(wanted: object, counts: list[int], is_tuning: bool) -> dict[int, int]:
    if wanted is None:
        return {
            count: _TUNING_GENERATIONS if is_tuning else _GENERATIONS[count] for count in counts
        }
    return dict.fromkeys(counts, checks.whole_number("generations", wanted, 1, 10_000))


def _all_rules(wanted: object) -> list[Rules]:
    given = checks.one_or_several("rules", wanted) if checks.is_collection(wanted) else [wanted]
    rules = [rules_or_official(one) for one in given]
    if not rules:
        raise InvalidValueError("rules is an empty list; give at least one Rules")
    return rules


def _require_one_engine(adapters: Sequence[GameAdapter]) -> None:
    for other in adapters:
        if other.spec is not adapters[0].spec:
            raise InvalidValueError(
                f"one network cannot play both {adapters[0].title} and {other.title}; the base "
                "game, Duel, and the expansions with Marvel each need their own"
            )


def _start(start: object, adapter: GameAdapter) -> tuple[LearnedBot | None, Weights | None]:
    if start is None:
        return None, None
    is_base = isinstance(start, str) and start.strip().lower() == "base"
    bot = ExpertBot() if is_base else to_bot(start)
    if not isinstance(bot, LearnedBot):
        raise InvalidValueError(
            f"start must be an expert or strong, with any weights, or 'base', not {bot}"
        )
    weights = bot._loaded(None if is_base else adapter)
    spec = adapter.spec
    if weights.game != spec.name and not (weights.game == BASE_GAME and spec.base_rows):
        raise InvalidValueError(
            f"the weights of start are for another game, and cannot start {adapter.rules.preset!r}"
        )
    return bot, weights


def _migrated(manifest: Mapping[str, Any], wanted: Mapping[str, Any]) -> dict[str, Any]:
    """The stored settings. Version 1 names its start by a bot's version, and not by its digest."""
    settings = dict(manifest["settings"])
    if settings["start"] is not None:
        digest = settings["start"].removeprefix("1-")
        # The same call now starts from other weights, but the checkpoint has the old ones.
        was_shipped = digest == _ONCE_SHIPPED.get(manifest["format_version"])
        is_shipped = was_shipped and wanted["start"] == shipped().digest
        settings["start"] = wanted["start"] if is_shipped else digest
    return settings


@public
def train_expert(
    out: checks.PathLike,
    *,
    players: int | Iterable[int] | None = None,
    start: ExpertBot | StrongBot | str | None = None,
    rules: Rules | Iterable[Rules] | None = None,
    generations: int | None = None,
    positions: int = 5_000_000,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> ExpertBot:
    """Train by self-play, and give the expert that plays with `weights.npz` in the folder `out`.

    `StrongBot(weights=bot.weights)` plays with them too. Training starts from nothing, or from the
    weights of the bot `start`. Seven games in ten follow `rules`, and the rest are varied. Each
    number of players gets `generations` of so many `positions`: by default 2 from a `start`, and
    else 15, 5 and 4. A generation is kept only if it beats the one before. After a stop, the
    same call goes on from the last whole generation.

    With several `rules`, one network learns them all, as for mixes of the expansions. Those and
    Marvel may also start from weights of the base game; `start="base"` takes the shipped ones.

    At the end it prints whether the result beats its start, and keeps that in `verdict.txt`.
    """
    folder, games = checks.file_path("out", out), _all_rules(rules)
    counts = sorted(counts_for(players, *games))
    adapter = [adapter_for(one, count) for one in games for count in counts]
    _require_one_engine(adapter)
    parent, weights = _start(start, adapter[0])
    schedule = _generations(generations, counts, parent is not None)
    positions = checks.whole_number("positions", positions, 1, 10**10)
    chosen_seed = checks.seed_or_fresh(seed)
    runner = Runner(workers, None, progress)
    with (
        folders.writing(folder, checkpoints.KIND, checkpoints.FILES) as manifest,
        Threads(runner.threads(), "splendor") as pool,
    ):
        if manifest is not None and seed is None:
            with folders.understanding(folder):
                chosen_seed = checks.seed_or_fresh(int(manifest["settings"]["seed"]))
        training = Trainer(schedule, positions, games, chosen_seed, weights)
        settings = training.settings()
        if manifest is not None:
            with folders.understanding(folder):
                folders.refuse_other_settings(folder, _migrated(manifest, settings), settings)
        folders.write_manifest(folder, checkpoints.KIND, {"settings": settings})
        state = checkpoints.load(folder, training.spec.name) or Progress(training.first_networks())
        left = sum(schedule.values()) - len(state.history)
        with runner.watching(left * positions, "train", "positions") as advance:
            for count, total in schedule.items():
                while state.generations(count) < total:
                    training.train_generation(state, count, pool, advance)
                    checkpoints.save(state, folder)
        checkpoints.publish(state, folder)
        trained = ExpertBot(weights=folder / checkpoints.WEIGHTS)
        verdict = "".join(f"{line}\n" for line in training.verdict(trained, parent, workers))
        files.write_text(folder / checkpoints.VERDICT, verdict)
    if progress is not False:
        print(verdict, end="", file=sys.stderr)
    return trained
