"""Taking the luck of the cards out of results, which leaves their mean as it was."""

from collections.abc import Sequence

import numpy as np

from splendor import _core as core
from splendor.batch.jobs import Contest, Played
from splendor.bots.base import Bot, players_among
from splendor.bots.learned import LearnedBot, StrongBot
from splendor.util import checks
from splendor.util.arrays import Array

NOTE = "The luck of the cards is taken out of the win rates."
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def luck_judge(adjust_luck: object, bots: Sequence[Bot]) -> LearnedBot | None:
    """Whose network measures luck: the first bot's that has one, or else the shipped one."""
    if not checks.boolean("adjust_luck", adjust_luck):
        return None
    learned = [bot for bot in players_among(bots) if isinstance(bot, LearnedBot)]
    return StrongBot._sharing(learned[0]) if learned else StrongBot()


def luck_of(judge: LearnedBot, contest: Contest, seed: int, games: range, played: Played) -> Array:
    """In parts of a win, by game and seat. A game's add up to zero."""
    raw = core.measure_luck(
        contest.adapter.ruleset,
        judge._network(contest.adapter).native(contest.adapter),
        seed,
        games.start,
        played.events.tobytes(),
        played.event_ends.tobytes(),
    )
    exact = np.frombuffer(raw, "i4").reshape(len(games), -1).astype("i8") * core.whole_win(
        contest.players
    )
    # Rounding down after adding an evenly spread fraction has no bias.
    spread = np.arange(games.start, games.stop, dtype="u8") * _GOLDEN
    fractions = (spread // np.uint64(2**64 // core.CERTAIN)).astype("i8")
    totals = (exact.cumsum(axis=1) + fractions[:, None]) // core.CERTAIN
    totals[:, -1] = 0
    luck: Array = np.diff(totals, axis=1, prepend=0)
    return luck
