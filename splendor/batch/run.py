"""What `simulate` gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from splendor import _core as core
from splendor._pickles import public
from splendor.batch.tables import Columns, Tables
from splendor.bots.base import Bot
from splendor.bots.seating import BotLike, to_seats
from splendor.display.summary import Grid, Summary, as_html, origin_of
from splendor.errors import InvalidValueError, SplendorError
from splendor.play.game import Game
from splendor.play.moves import adapter_for
from splendor.play.starts import Starts
from splendor.rules.rules import Rules
from splendor.util import checks
from splendor.util.statistics import Estimate
from splendor.util.words import ORDINALS, counted, listing

if TYPE_CHECKING:
    import pandas as pd


# The columns of each table, or a folder with its parts, or a function that makes a table.
Source = dict[str, Columns] | tuple[Path, list[tuple[Any, ...]]] | Callable[[str], "pd.DataFrame"]


@dataclass(frozen=True)
class Origin:
    """What made a run."""

    version: str
    rules: Rules
    bots: tuple[str, ...]
    bot_versions: tuple[str, ...]
    seed: int
    games: range
    tables: tuple[str, ...]
    starts: Starts | None = None


@public
class Run:
    """A batch of games, as tables, with what made them. From `simulate` or `load`."""

    def __init__(self, origin: Origin, source: Source, seats: Sequence[Bot] | None = None) -> None:
        self._origin, self._source, self._seats = origin, source, seats
        self._tables: dict[str, pd.DataFrame] = {}

    def __getstate__(self) -> dict[str, Any]:
        starts = self._origin.starts
        return vars(self) | {
            "_origin": vars(self._origin) | {"starts": starts and starts.__getstate__()}
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_source" in state:
            starts = state["_origin"].pop("starts")
            state["_origin"] = Origin(**state["_origin"], starts=starts and Starts(**starts))
        else:  # a released pickle holds a partial, whose arguments are the source
            first, *_, last = state.pop("_read_table").args
            state["_source"] = first if isinstance(first, dict) else (first, [*map(tuple, last)])
        vars(self).update(state)

    def _read(self, name: str) -> "pd.DataFrame":
        if callable(self._source):
            return self._source(name)
        layout = Tables(self.rules, self.bots)
        if isinstance(self._source, dict):
            return layout.to_frame(name, self._source[name])
        from splendor.batch.parts import read_table  # it needs an extra

        return layout.to_frame(name, read_table(*self._source, name, layout))

    def _table(self, name: str) -> "pd.DataFrame":
        if name not in self._origin.tables:
            raise InvalidValueError(
                f"this run has no table of {name}; ask for it with simulate(..., tables={name!r})"
            )
        if name not in self._tables:
            self._tables[name] = self._read(name)
        return self._tables[name]

    @property
    def games(self) -> "pd.DataFrame":
        """A row for each game: game, ending, rounds, winners, margin, comeback."""
        return self._table("games")

    @property
    def seats(self) -> "pd.DataFrame":
        """A row for each game and seat: game, seat, bot, win, points, cards, nobles."""
        return self._table("seats")

    @property
    def turns(self) -> "pd.DataFrame":
        """A row for each turn, if the run was made with `tables="turns"`."""
        return self._table("turns")

    @property
    def purchases(self) -> "pd.DataFrame":
        """A row for each card bought, if the run was made with `tables="purchases"`."""
        return self._table("purchases")

    @property
    def states(self) -> "pd.DataFrame":
        """A row before each turn, if the run was made with `tables="states"`."""
        return self._table("states")

    @property
    def offers(self) -> "pd.DataFrame":
        """A row for each card on offer before each turn, if made with `tables="offers"`."""
        return self._table("offers")

    @property
    def version(self) -> str:
        """Of the package that played it."""
        return self._origin.version

    @property
    def rules(self) -> Rules:
        return self._origin.rules

    @property
    def players(self) -> int:
        return len(self._origin.bots)

    @property
    def bots(self) -> tuple[str, ...]:
        """Each seat's bot, by name."""
        return self._origin.bots

    @property
    def bot_versions(self) -> tuple[str, ...]:
        return self._origin.bot_versions

    @property
    def seed(self) -> int:
        return self._origin.seed

    @property
    def first_game(self) -> int:
        return self._origin.games.start

    def __len__(self) -> int:
        return len(self._origin.games)

    def replay(self, game: int, *, bots: BotLike | Sequence[BotLike] | None = None) -> Game:
        """The game of that number, played again, as a finished `Game`.

        A loaded run that had bots of your own needs them again, as `bots`.
        """
        numbers = self._origin.games
        game = checks.whole_number("game", game, numbers.start, numbers.stop - 1)
        start = Game(self.players, seed=self.seed, rules=self.rules, number=game)
        if (starts := self._origin.starts) is not None:
            batch = core.Batch(start._adapter.encoder, 1, True)
            batch.begin(
                self.seed, game, starts.native(start._adapter, self.seed, range(game, game + 1))
            )
            start = Game._at(start._adapter, batch.position(0), None, game)
        return start.playout(self._replaying_bots(bots), seed=self.seed)

    def _replaying_bots(self, given: object) -> Sequence[Bot]:
        if given is None and self._seats is not None:
            return self._seats
        try:
            seats = to_seats(self.bots if given is None else given, self.players)
        except InvalidValueError:
            if given is not None:
                raise
            raise InvalidValueError(
                f"this run was played by {listing(self.bots, 'and')}; a folder holds no "
                "code, so give your own bots again: replay(game, bots=[...])"
            ) from None
        adapter = adapter_for(self.rules, len(seats))
        for bot, name, version in zip(seats, self.bots, self.bot_versions, strict=True):
            if name not in (str(bot), bot._stored_name()) or bot._version_in(adapter) != version:
                raise SplendorError(
                    f"this run was played by {name} version {version} (splendor {self.version}); "
                    f"{bot} version {bot._version_in(adapter)} would play other games"
                )
        return seats

    def _repr_html_(self) -> str:
        return as_html(summarise(self))

    def __repr__(self) -> str:
        return (
            f"<Run: {counted(len(self), 'game')} of {', '.join(self.bots)}; seed {self.seed}; "
            f"{self.rules!r}>"
        )


_MOST_GAMES = 5_000_000  # a larger run may be on disk because it does not fit in memory
_HEADER = ("seat", "bot", "win rate", "low", "high")
_MEANS = ("points", "crowns", "cards", "nobles", "royals")  # those that the game has


def _seat_row(run: Run, seat: int, means: list[str]) -> list[str]:
    rows = run.seats[run.seats["seat"] == seat]
    finished = rows[(run.games["ending"] == "target").to_numpy()]
    share = Estimate(rows["win"].mean(), rows["win"].var() if len(rows) > 1 else 0, len(rows))
    return [
        ORDINALS[seat],
        run.bots[seat],
        *(f"{rate:z.2%}" for rate in (share.value, *share.share_bounds())),
        *(f"{finished[column].mean():.2f}" if len(finished) else "-" for column in means),
    ]


def summarise(run: Run) -> Summary:
    title = f"{counted(len(run), 'game')} of {run.players} players"
    if starts := run._origin.starts:
        title += f", from {counted(len(starts.views), 'position')}"
        title += (
            f" after '{starts.adapter.shown(move)}'"
            if len(starts.moves) == 1 and (move := starts.moves[0])
            else ""
        )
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
