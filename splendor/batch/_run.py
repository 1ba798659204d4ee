"""What `simulate` gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from splendor._util import checks
from splendor._util.words import counted, listing
from splendor.bots._base import Bot
from splendor.bots._seating import BotLike, to_seats
from splendor.errors import InvalidValueError, SplendorError
from splendor.game._game import Game
from splendor.game._registry import compile_rules
from splendor.rules._rules import Rules

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Run"]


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


class Run:
    """A batch of games, as tables, with what made them. From `simulate` or `load`."""

    def __init__(
        self,
        origin: Origin,
        read_table: Callable[[str], "pd.DataFrame"],
        seats: Sequence[Bot] | None = None,
    ) -> None:
        self._origin = origin
        self._read_table = read_table
        self._seats = seats
        self._tables: dict[str, pd.DataFrame] = {}

    def _table(self, name: str) -> "pd.DataFrame":
        if name not in self._origin.tables:
            raise InvalidValueError(
                f"this run has no table of {name}; ask for it with simulate(..., tables={name!r})"
            )
        if name not in self._tables:
            self._tables[name] = self._read_table(name)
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
        compiled = compile_rules(self.rules, len(seats))
        for bot, name, version in zip(seats, self.bots, self.bot_versions, strict=True):
            if name not in (str(bot), bot._stored_name()) or bot._version_in(compiled) != version:
                raise SplendorError(
                    f"this run was played by {name} version {version} (splendor {self.version}); "
                    f"{bot} version {bot._version_in(compiled)} would play other games"
                )
        return seats

    def _repr_html_(self) -> str:
        from splendor._display import runs, summary

        return summary.as_html(runs.summarise(self))

    def __repr__(self) -> str:
        return (
            f"<Run: {counted(len(self), 'game')} of {', '.join(self.bots)}; seed {self.seed}; "
            f"{self.rules!r}>"
        )
