"""The commands that play, retell and judge games."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import splendor
from splendor.cli.options import (
    ENCODING,
    FORMAT,
    OUTPUT,
    RULES,
    RUN,
    SEED,
    TABLE_SIZE,
    THREADS,
    Flags,
    bots,
    choice,
    command,
    count,
    flag,
    parted,
    several,
    switch,
)
from splendor.errors import InvalidValueError
from splendor.util import checks
from splendor.util.words import ORDINALS

if TYPE_CHECKING:
    import pandas as pd

    from splendor.batch.run import Run
    from splendor.display.summary import Summary
    from splendor.play.game import Game, View

_PREVIEW = 40  # rows
_BOARDS = 3
_EXPLAINED = 3  # moves, unless all are printed
_SEATED = TABLE_SIZE, bots("One for all seats, or one for each")


def _show_run(run: "Run", table: str | None, form: str) -> None:
    from splendor.batch.run import summarise
    from splendor.cli import output
    from splendor.display.summary import Grid

    summary = summarise(run)
    if form != "table":
        rows = getattr(run, table or "seats")
        output.show_rows(form, rows, output.what_made(run), [summary.origin])
        return
    if table is not None:
        rows = getattr(run, table)
        cells = rows.head(_PREVIEW).astype("string").fillna("").to_numpy().tolist()
        more = f"The first {_PREVIEW} of {len(rows):,} rows; --format csv prints them all."
        lines = [more] if len(rows) > _PREVIEW else []
        summary = summary._replace(grid=Grid(list(rows.columns), cells), lines=lines)
    output.show_summary(summary)


@command(
    count("--games", "[default: 10000]", default=10_000),
    *_SEATED,
    flag("--from", "FILE", "Start each game from this position in TOML, or the end of a record."),
    flag("--first-move", "MOVE", "Make this move first, in that position."),
    choice(
        "--table",
        ("games", "seats", "turns", "purchases", "states", "offers"),
        "The rows to print. [default: a summary; seats for csv and json]",
    ),
    *RUN,
    examples=[
        "simulate --games 100000 --players 3 --plot length.png",
        "simulate --games 1000 --bot heuristic greedy --table turns --format csv > turns.csv",
        'simulate --from position.toml --first-move "reserve 71"',
        "simulate --games 10000000 --seed 1 --out big-run",
    ],
)
def simulate(flags: Flags) -> None:
    """Play many games, and give their rows."""
    from splendor.cli import inputs, output

    own: dict[str, Any] = {"players": flags["players"], "first_move": flags["first_move"]}
    if flags["from"] is not None:
        own["start"] = inputs.position_in(flags["from"], flags)
    elif flags["first_move"] is not None:
        raise InvalidValueError("--first-move needs a position to be made in; give --from too")
    else:
        own["players"] = inputs.table_size(flags)
        own["rules"] = inputs.house_rules({**flags, **own})
    own |= {"bots": inputs.bots_named(flags["bot"]), "tables": flags["table"] or ()}
    output.check_files(flags)
    with inputs.playing(flags) as options:
        run = splendor.simulate(flags["games"], out=inputs.folder(flags), **options | own)

    def draw() -> Any:
        from splendor.plots import games

        shares = run.games.query("ending == 'target'")["rounds"].value_counts(normalize=True)
        return games.lengths(None, {f"{run.players} players": shares})

    try:
        _show_run(run, flags["table"], flags["format"])
    finally:
        output.save_plot(flags, draw)


def _game_to_replay(source: str | None, flags: Flags) -> "Game":
    from splendor.cli import inputs

    if source is None:
        if flags["seed"] is None:
            raise InvalidValueError("give a record, a run's folder, or --seed with --game")
        players = inputs.table_size(flags)
        rules = inputs.house_rules({**flags, "players": players})
        number = checks.whole_number("--game", flags["game"] or 0, 0, checks.MAX_GAMES)
        start = splendor.Game(players, seed=flags["seed"], rules=rules, number=number)
        return start.playout(inputs.bots_named(flags["bot"]), seed=flags["seed"])
    if not Path(source).is_dir():
        inputs.refuse_beside(source, flags, "seed", "players", "bot", "game")
        return splendor.Game.load(source, encoding=flags["encoding"])
    inputs.refuse_beside(source, flags, "seed", "players", "encoding")
    run = splendor.load(source)
    number = run.first_game if flags["game"] is None else flags["game"]
    return run.replay(number, bots=inputs.bots_named(flags["bot"]))


def _show_game(game: "Game", form: str) -> None:
    from splendor.cli import output
    from splendor.display.summary import Summary
    from splendor.play import story

    if form == "table":
        title = "A game" if game.seed is None else f"Game {game.number} of seed {game.seed}"
        output.show_summary(Summary(title, story.grid(game), (), "The board after these turns:"))
        output.show_board(game)
        return
    import pandas as pd

    rows = [
        turn._asdict() | {"moves": ", ".join(map(str, turn.moves))} for turn in story.turns(game)
    ]
    outcome = None if game.outcome is None else game.outcome._asdict()
    about = {"seed": game.seed, "game": game.number, "outcome": outcome}
    output.show_rows(form, pd.DataFrame(rows, columns=story.Turn._fields), about, ())


@command(
    count("--game", "Its number, in a run or a seed. [default: 0]"),
    *(*_SEATED, *RULES),
    count("--seed", "The seed of the run that played it."),
    flag("--save", "FILE", "Also write it as a record.", dest="record"),
    *OUTPUT,
    arguments="[RECORD|FOLDER]",
    examples=[
        "replay --seed 1 --game 4711 --players 3",
        "replay big-run --game 17 --save game.json",
        "replay game.json --plot points.png",
    ],
)
def replay(flags: Flags, source: str | None = None) -> None:
    """Show one game, turn by turn."""
    from splendor.cli import inputs, output
    from splendor.play import records

    with inputs.bots_speaking():
        game = _game_to_replay(source, flags)
    output.check_files(flags)
    if flags["record"] is not None:
        records.save(game, checks.file_path("--save", flags["record"]), only_records=True)

    def draw() -> Any:
        from splendor.plots import games

        return games.points(None, game)

    output.save_plot(flags, draw)
    _show_game(game, flags["format"])


@command(
    flag("--from", "FILE", "Play on from this position, in TOML."),
    count("--players", "2 to 6, you included. [default: 2]"),
    bots("One for all your rivals, or one for each"),
    several(
        "--seat",
        "1st|2nd|3rd|4th|5th|6th",
        "Yours, or one for each person at the table. [default: 1st; in a file, the one to move]",
        r"(?i)^[0-9](st|nd|rd|th)?(,|$)",
    ),
    *(*RULES, SEED),
    flag("--save", "FILE", "Write the game here after every move."),
    arguments="[RECORD]",
    examples=[
        "play",
        "play --players 3 --seat 2nd --bot expert --save game.json",
        "play --players 4 --seat 1st 3rd",
        "play game.json --seat 2nd",
        "play --from position.toml",
    ],
)
def play(flags: Flags, record: str | None = None) -> None:
    """Play against the bots or each other, with hints, undo, saving and a review.

    A RECORD goes on with a saved game.
    """
    from splendor.cli import inputs
    from splendor.cli.match import Match

    rivals, seats, seed = flags["bot"], parted(flags["seat"]), flags["seed"]
    if flags["from"] is not None:
        if record is not None or flags["players"] is not None:
            raise InvalidValueError("--from gives the whole table, so give no record or --players")
        game = inputs.position_in(flags["from"], flags).sample(seed)
    elif record is None:
        players = inputs.table_size(flags, others=len(seats) or 1)
        rules = inputs.house_rules({**flags, "players": players})
        game = splendor.Game(players, seed=seed, rules=rules)
    else:
        inputs.refuse_beside(record, flags, "seed", "players")
        game = splendor.Game.load(record, encoding=flags["encoding"])
    places = ORDINALS[: len(game.players)]
    named = [{place[0]: place for place in places}.get(seat, seat) for seat in seats]
    people = sorted({places.index(checks.one_of("seat", seat, places)) for seat in named})
    if len(people) < len(seats):
        raise InvalidValueError("--seat names a seat twice")
    others = len(places) - max(1, len(people))
    if rivals and not others:
        raise InvalidValueError("people have every seat, so give no --bot, or more --players")
    if len(rivals) not in (0, 1, others):
        raise InvalidValueError(f"give one bot, or one for each of your {others} rivals")
    people = people or [game.seat]
    Match(game, people, rivals, autosave=flags["save"], record=record, seed=seed).run()


def _advice(view: "View", table: "pd.DataFrame", rows: int) -> "Summary":
    from splendor.analysis.analyse import reasons
    from splendor.display.summary import Grid, Summary
    from splendor.play import story

    cells = [
        [
            *(row.move, f"{row.win_rate:.1%}", f"{row.low:.1%} to {row.high:.1%}"),
            story.subject_of(view, splendor.Move(row.move, rules=view.rules)),
        ]
        for row in table.head(rows).itertuples()
    ]
    lines = [
        *reasons(table),
        *(
            f"{row.move}: {row.why}."
            for row in table.head(rows if rows == len(table) else _EXPLAINED).itertuples()
        ),
    ]
    lines += [f"These are the best {rows} of {len(table)} moves; --all prints the rest."] * (
        len(table) > rows
    )
    bots = ", ".join(dict.fromkeys(table.attrs["bots"]))
    origin = (
        f"95% intervals. Seed {table.attrs['seed']}; {bots}; splendor {table.attrs['version']}."
    )
    title = f"The {ORDINALS[view.seat]} player's chance of winning after each move"
    return Summary(title, Grid(("move", "chance", "interval", "for"), cells), lines, origin)


@command(
    bots("Who judges, or plays on", "the expert, for about a second"),
    count("--playouts", "For each leading move; more take longer."),
    switch("--all", "Print every move, and not the best ten."),
    *(*RULES, SEED, *THREADS, FORMAT),
    arguments="FILE",
    examples=[
        "analyse position.toml",
        "analyse game.json --all",
        "analyse position.toml --bot expert:budget=20000 --format csv",
    ],
)
def analyse(flags: Flags, file: str) -> None:
    """Rank the moves in a position, and give the plan behind the best.

    FILE is a position in TOML, or the record of an unfinished game.
    """
    from splendor.analysis.analyse import with_plan
    from splendor.cli import inputs, output

    view = inputs.position_in(file, flags)
    with inputs.playing(flags) as options:
        options["bot"] = inputs.bots_named(flags["bot"])
        table = with_plan(view, splendor.analyse(view, playouts=flags["playouts"], **options))
    summary = _advice(view, table, len(table) if flags["all"] else 10)
    if flags["format"] == "table":
        output.show_board(view)
        output.say()
        output.show_summary(summary)
    else:
        notes = *table.attrs["threats"], table.attrs["plan_text"], summary.origin
        output.show_rows(flags["format"], table, dict(table.attrs), notes)


@command(
    flag("--out", "FILE", "Also write a page on which to step through the game."),
    flag("--bot", "BOT", "The judge. [default: expert]"),
    count("--boards", f"Of turning points. [default: {_BOARDS}]", default=_BOARDS),
    switch("--all", "Print every decision."),
    *(ENCODING, SEED, *THREADS, *OUTPUT),
    arguments="RECORD",
    examples=[
        "review game.json",
        "review game.json --out review.html --plot chances.png",
        "review game.json --bot expert:budget=20000 --format csv",
    ],
)
def review(flags: Flags, record: str) -> None:
    """Find where a game was won and lost, and tell luck from skill."""
    from splendor.cli import inputs, output

    game = splendor.Game.load(record, encoding=flags["encoding"])
    judge = inputs.bots_named(flags["bot"])
    boards = checks.whole_number("--boards", flags["boards"], 0, 100)
    page = flags["out"] and output.path_to_write("--out", flags["out"], output.PAGES)
    output.check_files(flags)
    with inputs.playing(flags) as options:
        result = splendor.review(game, bot=judge, **options)
    if page:
        result.to_html(page)
    if flags["format"] == "table":
        output.save_plot(flags, result.plot)
        output.show_review(result, boards=boards, every_decision=flags["all"])
    else:
        output.show_study(result, flags)


COMMANDS = (simulate, replay, play, analyse, review)
