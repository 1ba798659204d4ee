"""The commands that prepare for a study."""

import importlib.util
import platform

import splendor
from splendor.cli.options import (
    FORMAT,
    PRESET,
    RULES,
    SEED,
    THREADS,
    Flags,
    command,
    count,
    flag,
    player_counts,
)
from splendor.errors import StorageError
from splendor.util import checks, files


@command(
    PRESET,
    arguments="[FOLDER]",
    examples=[
        "export ours",
        "export ours --preset cities+orient",
        "compare --rules ours/rules.toml",
    ],
)
def export(flags: Flags, folder: str = ".") -> None:
    """Write out a game's official cards, tiles and rules for editing.

    rules.toml names the other files, so --rules brings in your edits to all of them.
    No file is overwritten.
    """
    from splendor.cli.output import say
    from splendor.rules import files as rule_files
    from splendor.rules.fields import schemas_of
    from splendor.util.export import csv_pieces

    home, rules = checks.file_path("folder", folder), splendor.preset(flags["preset"] or "base")
    texts, names = {}, {}
    for field, schema in schemas_of(rules).items():
        names[field] = f"{schema.what.lower().replace(' ', '_')}.csv"
        texts[home / names[field]] = "".join(csv_pieces(rules.table(field)))
    texts[home / "rules.toml"] = rule_files.template(rules, names)
    try:
        if taken := [path for path in texts if path.exists()]:
            raise StorageError(f"{taken[0]} exists; move it, or give another folder")
        home.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(f"cannot make the folder {home}: {error.strerror}") from None
    for path, text in texts.items():
        files.write_text(path, text)
    say("\n".join(map(str, texts)))


@command(
    flag("--out", "FOLDER", "The same command resumes from here. [required]", required=True),
    flag(
        "--start",
        "BOT",
        "The bot to fine-tune; `base` starts an expansion from the base game's. [default: none]",
    ),
    player_counts(2, 3, 4),
    count("--generations", "For each count. [with --start: 2]"),
    count("--positions", "In a generation. [default: 5000000]"),
    *(*RULES, SEED, *THREADS),
    examples=[
        "train --out tuned --start expert --players 2 --set target_points=30",
        "play --set target_points=30 --bot expert:weights=tuned/weights.npz",
        "train --out afresh --seed 1",
    ],
)
def train(flags: Flags) -> None:
    """Train strong and expert, or fine-tune them for house rules."""
    from splendor.cli import inputs, output

    names = ("out", "players", "start", "generations", "positions", "seed", "workers", "progress")
    options = {name: flags[name] for name in inputs.given(flags, *names)}
    output.say(str(splendor.train_expert(rules=inputs.house_rules(flags), **options)))


@command(FORMAT, examples=["info", "info --format json"])
def info(flags: Flags) -> None:
    """The version, the kernel, the bots and the presets."""
    import csv
    import io
    import json

    from splendor.bots.builtin import FAMILIES
    from splendor.cli.output import say, write
    from splendor.util.memory import usable_cores

    extras = {"parquet": "pyarrow", "dask": "distributed"}
    facts = {
        "version": splendor.__version__,
        "kernel": splendor.kernel(),
        "kernels": ", ".join(splendor.kernels()),
        "cores": usable_cores(),
        "python": platform.python_version(),
        "bots": ", ".join(f"{name} {kind().version}" for name, kind in FAMILIES.items()),
        "extras": ", ".join(e for e in extras if importlib.util.find_spec(extras[e])) or "none",
        "presets": ", ".join(splendor.presets()),
    }
    if flags["format"] == "json":
        say(json.dumps({"format_version": 1} | facts))
    elif flags["format"] == "csv":
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([facts, facts.values()])
        write([text.getvalue()])
    else:
        say("\n".join(f"{name:<8} {value}" for name, value in facts.items()))


COMMANDS = (export, train, info)
