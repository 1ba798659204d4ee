"""A run at a glance."""

from typing import TYPE_CHECKING

from splendor._display.summary import Grid, Summary, origin_of
from splendor._util.words import ORDINALS, counted
from splendor.studies._statistics import Estimate

if TYPE_CHECKING:
    from splendor.batch._run import Run

_MOST_GAMES = 5_000_000  # a larger run may be on disk because it does not fit in memory
_HEADER = ("seat", "bot", "win rate", "low", "high")
_MEANS = ("points", "crowns", "cards", "nobles", "royals")  # those that the game has


def _seat_row(run: "Run", seat: int, means: list[str]) -> list[str]:
    rows = run.seats[run.seats["seat"] == seat]
    finished = rows[(run.games["ending"] == "target").to_numpy()]
    share = Estimate(rows["win"].mean(), rows["win"].var() if len(rows) > 1 else 0, len(rows))
    return [
        ORDINALS[seat],
        run.bots[seat],
        *(f"{rate:z.2%}" for rate in (share.value, *share.share_bounds())),
        *(f"{finished[column].mean():.2f}" if len(finished) else "-" for column in means),
    ]


def summarise(run: "Run") -> Summary:
    title = f"{counted(len(run), 'game')} of {run.players} players"
    origin = origin_of(run.seed, run.rules, run.bots, run.bot_versions, run.version)
    tables = f"Tables: {', '.join(run._origin.tables)}."
    if not 0 < len(run) <= _MOST_GAMES:
        return Summary(title, Grid((), ()), [tables], origin)
    rounds = run.games["rounds"][run.games["ending"] == "target"]
    length = (
        f"A finished game lasts {rounds.mean():.1f} rounds on average, from {rounds.min()} to "
        f"{rounds.max()}. " * bool(len(rounds))
    ) + f"Unfinished games: {len(run) - len(rounds):,}."
    reasons = run._seats[0]._reason.splitlines() if run._seats else []
    means = [column for column in _MEANS if column in run.seats]
    grid = Grid([*_HEADER, *means], [_seat_row(run, seat, means) for seat in range(run.players)])
    return Summary(title, grid, [f"{length} {tables}", *reasons], origin)
