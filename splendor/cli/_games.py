"""The commands that give games."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import splendor
from splendor._util import checks
from splendor._util.words import ORDINALS
from splendor.cli import _options as option
from splendor.cli._sources import position_in, refuse_beside
from splendor.errors import InvalidValueError

if TYPE_CHECKING:
    from splendor.batch._run import Run
    from splendor.game._game import Game

_TABLES = ("games", "seats", "turns", "purchases")
_PREVIEW = 40  # rows


def _show_run(run: "Run", table: str | None, form: str) -> None:
    from splendor._display import runs
    from splendor._display.summary import Grid
    from splendor.cli import _output

    summary = runs.summarise(run)
    if form != "table":
        rows = getattr(run, table or "seats")
        _output.show_rows(form, rows, _output.what_made(run), [summary.origin])
        return
    if table is not None:
        rows = getattr(run, table)
        cells = rows.head(_PREVIEW).astype("string").fillna("").to_numpy().tolist()
        more = f"The first {_PREVIEW} of {len(rows):,} rows; --format csv prints them all."
        lines = [more] if len(rows) > _PREVIEW else []
        summary = summary._replace(grid=Grid(list(rows.columns), cells), lines=lines)
    _output.show_summary(summary)


@option.command(
    "simulate --games 100000 --players 3 --plot length.png",
    "simulate --games 1000 --bot heuristic greedy --table turns --format csv > turns.csv",
    "simulate --games 10000000 --seed 1 --out big-run",
)
@click.option("--games", type=option.NUMBER, default=10_000, help="[default: 10000]")
@option.table_size
@option.bots("One for all seats, or one for each")
@click.option(
    "--table",
    type=click.Choice(_TABLES, case_sensitive=False),
    help="The rows to print.  [default: a summary; seats for csv and json]",
)
@option.study
def simulate(games: int, table: str | None, **flags: Any) -> None:
    """Play many games, and give their rows."""
    from splendor.cli import _bot_flags, _inputs, _output

    _output.check_plot(flags)
    with _inputs.playing(flags) as options:
        players, bots = _bot_flags.seated(flags)
        run = splendor.simulate(
            games,
            players=players,
            bots=bots,
            tables=table or (),
            out=_inputs.folder(flags),
            **options,
        )

    def draw() -> Any:
        from splendor._display import game_plots

        shares = run.games.query("ending == 'target'")["rounds"].value_counts(normalize=True)
        return game_plots.lengths(None, {f"{players} players": shares})

    try:
        _show_run(run, table, flags["form"])
    finally:
        _output.save_plot(flags, draw)


def _game_to_replay(source: str | None, flags: dict[str, Any]) -> "Game":
    from splendor.cli import _bot_flags, _rule_flags

    if source is None:
        if flags["seed"] is None:
            raise InvalidValueError("give a record, a run's folder, or --seed with --game")
        rules, number = _rule_flags.house_rules(flags), flags["game"] or 0
        players, bots = _bot_flags.seated(flags)
        number = checks.whole_number("--game", number, 0, checks.MAX_GAMES)
        start = splendor.Game(players, seed=flags["seed"], rules=rules, number=number)
        return start.playout(bots, seed=flags["seed"])
    if not Path(source).is_dir():
        refuse_beside(source, flags, "seed", "players", "bot", "game")
        return splendor.Game.load(source)
    refuse_beside(source, flags, "seed", "players")
    run = splendor.load(source)
    number = run.first_game if flags["game"] is None else flags["game"]
    return run.replay(number, bots=_bot_flags.seated(flags)[1])


def _show_game(game: "Game", form: str) -> None:
    from splendor._display import story
    from splendor._display.summary import Summary
    from splendor.cli import _output

    if form == "table":
        title = "A game" if game.seed is None else f"Game {game.number} of seed {game.seed}"
        _output.show_summary(Summary(title, story.grid(game), (), "The board after these turns:"))
        _output.show_board(game)
        return
    import pandas as pd

    rows = [
        turn._asdict() | {"moves": ", ".join(map(str, turn.moves))} for turn in story.turns(game)
    ]
    outcome = None if game.outcome is None else game.outcome._asdict()
    about = {"seed": game.seed, "game": game.number, "outcome": outcome}
    _output.show_rows(form, pd.DataFrame(rows, columns=story.Turn._fields), about, ())


@option.command(
    "replay --seed 1 --game 4711 --players 3",
    "replay big-run --game 17 --save game.json",
    "replay game.json --plot points.png",
)
@click.argument("source", required=False, metavar="[RECORD|FOLDER]")
@click.option("--game", type=option.NUMBER, help="Its number, in a run or a seed.  [default: 0]")
@option.table_size
@option.bots("One for all seats, or one for each")
@option.rules
@click.option("--seed", type=option.NUMBER, help="The seed of the run that played it.")
@click.option("--save", metavar="FILE", help="Also write it as a record.")
@option.output
def replay(source: str | None, save: str | None, **flags: Any) -> None:
    """Show one game, turn by turn."""
    from splendor.cli import _bot_flags, _output

    _output.check_plot(flags)
    with _bot_flags.bots_speaking():
        game = _game_to_replay(source, flags)
    if save is not None:
        from splendor.game import _records

        _records.save(game, checks.file_path("--save", save), only_records=True)

    def draw() -> Any:
        from splendor._display import game_plots

        return game_plots.points(None, game)

    _output.save_plot(flags, draw)
    _show_game(game, flags["form"])


@option.command(
    "play",
    "play --players 3 --seat 2nd --bot expert --save game.json",
    "play game.json --seat 2nd",
    "play --from position.toml",
)
@click.argument("record", required=False, metavar="[RECORD]")
@click.option("--from", "start", metavar="FILE", help="Play on from this position, in TOML.")
@click.option("--players", type=option.NUMBER, help="2, 3 or 4, you included.  [default: 2]")
@option.bots("One for all your rivals, or one for each")
@click.option(
    "--seat", metavar="1st|2nd|3rd|4th", help="Yours.  [default: 1st; in a file, the one to move]"
)
@option.rules
@option.seed
@click.option("--save", metavar="FILE", help="Write the game here after every move.")
def play(
    record: str | None, start: str | None, seat: str | None, save: str | None, **flags: Any
) -> None:
    """Play against the bots, with hints, undo, saving and a review.

    A RECORD goes on with a saved game.
    """
    from splendor.cli import _rule_flags
    from splendor.cli._match import Match

    rivals = flags["bot"]
    if start is not None:
        if record is not None or flags["players"] is not None:
            raise InvalidValueError("--from gives the whole table, so give no record or --players")
        game = position_in(start, flags).sample(flags["seed"])
    elif record is None:
        players = max(2, len(rivals) + 1) if flags["players"] is None else flags["players"]
        game = splendor.Game(
            players, seed=flags["seed"], rules=_rule_flags.house_rules(flags | {"players": players})
        )
    else:
        refuse_beside(record, flags, "seed", "players")
        game = splendor.Game.load(record)
    places = ORDINALS[: len(game.players)]
    named = {place[0]: place for place in places}.get(seat or "", seat)
    mine = game.seat if seat is None else places.index(checks.one_of("seat", named, places))
    if len(rivals) not in (0, 1, len(places) - 1):
        raise InvalidValueError(f"give one bot, or one for each of your {len(places) - 1} rivals")
    Match(game, mine, rivals, autosave=save, record=record, seed=flags["seed"]).run()


COMMANDS = (simulate, replay, play)
