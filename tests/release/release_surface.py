"""Describe the public interface as plain data, the same way for the release and for today."""

import contextlib
import dataclasses
import functools
import inspect
import io
import json
import re

from release_cases import RUN_TABLES

import splendor as sp
from splendor.cli import main

# Users get these from the package, since their constructors take private objects.
NOT_CONSTRUCTED = ("Run", "View")
PROTOCOLS = ("__len__", "__copy__", "__deepcopy__", "_repr_html_", "_repr_pretty_", "_repr_svg_")

SMALL = "--players 2 --games 20 --seed 1"
JSON_COMMANDS = (
    f"advantage {SMALL}",
    f"compare --set target_points=9 {SMALL}",
    f"cards {SMALL}",
    f"tournament random greedy {SMALL}",
    f"tournament greedy --field random {SMALL}",
    f"simulate --set target_points=9 {SMALL}",
    *(f"simulate --table {table} {SMALL}" for table in RUN_TABLES),
    "replay --seed 1 --game 2",
    "info",
)


def _run_table(name):
    return getattr(sp.simulate(1, seed=1, tables=name), name)


# The columns of studies are stored with their numbers.
TABLES = {
    **{name: functools.partial(_run_table, name) for name in RUN_TABLES},
    "cards": sp.cards,
    "nobles": sp.nobles,
    "analyse": lambda: sp.analyse(sp.Game(seed=1), playouts=4, seed=1),
}


def parameters(function):
    """Each as it is written, without its annotation. `*` marks a keyword-only one."""
    found = []
    for one in inspect.signature(function).parameters.values():
        # Rules takes **misspelt only to refuse them.
        if one.name.startswith("_") or one.name in ("self", "misspelt"):
            continue
        text = {
            one.POSITIONAL_ONLY: f"/{one.name}",
            one.POSITIONAL_OR_KEYWORD: one.name,
            one.VAR_POSITIONAL: "...",
            one.KEYWORD_ONLY: f"*{one.name}",
            one.VAR_KEYWORD: "**",
        }[one.kind]
        found.append(text if one.default is one.empty else f"{text}={one.default!r}")
    return found


def fields(kind):
    if not dataclasses.is_dataclass(kind):
        return []
    return [field.name for field in dataclasses.fields(kind) if not field.name.startswith("_")]


def members(kind):
    """Each is a "method", a "class method" or an "attribute", however that is implemented."""
    found = dict.fromkeys(fields(kind), "attribute")
    builtins = [base for base in kind.__mro__ if base.__module__ == "builtins"]
    for name in dir(kind):
        is_public = name in PROTOCOLS or not name.startswith("_")
        if not is_public or any(hasattr(base, name) for base in builtins):
            continue
        member = inspect.getattr_static(kind, name)
        if isinstance(member, staticmethod | classmethod):
            found[name] = "class method"
        else:
            found[name] = "method" if callable(member) else "attribute"
    return found


def bases(kind):
    """The built-in and the public ones."""
    public = [name for name in sp.__all__ if getattr(sp, name) in kind.__mro__[1:]]
    return public + [base.__name__ for base in kind.__mro__[:-1] if base.__module__ == "builtins"]


def output(command):
    with contextlib.redirect_stdout(io.StringIO()) as text:
        status = main(command.split())
    assert status == 0, f"splendor {command} failed"
    return text.getvalue()


def _entries(page, heading):
    """The left and right columns under a heading of a help page."""
    section = page.partition(f"\n{heading}:\n")[2].partition("\n\n")[0]
    return re.findall(r"(?m)^  (\S+(?: \S+)*)(.*(?:\n   .*)*)", section)


def commands():
    return [name for name, _ in _entries(output("--help"), "Commands")]


def usage(command):
    """From the help page, which is all of the parser that is public."""
    page = output(f"{command} --help")
    flags, choices, required = {}, {}, []
    for left, right in _entries(page, "Options"):
        words = re.sub(r" \[\S+ \.\.\.\]", "...", left).replace(",", " ").split()
        names = [word for word in words if word.startswith("-")]
        value = "" if words[-1] in names else words[-1]
        takes = "values" if value.endswith("...") else "value" if value else "nothing"
        flags |= dict.fromkeys(names, takes)
        if "|" in value:
            choices[names[-1]] = value.strip("[].").split("|")
        if "required]" in right:
            required.append(names[-1])
    # An argument's name is only a label; what matters is whether it may be left out or repeated.
    arguments = [
        ("optional" if word.startswith("[") else "required") + "..." * word.endswith("...")
        for word in page.partition("\n\n")[0].partition("[OPTIONS]")[2].split()
    ]
    return {"arguments": arguments, "flags": flags, "choices": choices, "required": required}


def json_keys(command):
    """For each object in the output, by its path, its keys. A list's first row stands for all."""

    def walk(path, value):
        if isinstance(value, list) and value:
            yield from walk(f"{path}[]", value[0])
        elif isinstance(value, dict):
            yield path, list(value)
            for key, item in value.items():
                yield from walk(f"{path}.{key}", item)

    return dict(walk("$", json.loads(output(f"{command} --format json"))))
