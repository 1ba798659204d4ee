"""What the version of a bot or a metric leaves out: its default arguments, and its globals."""

import contextlib
import dis
import functools
import random
import sys
import sysconfig
import types
from collections.abc import Iterator, MutableMapping, MutableSequence, MutableSet
from pathlib import Path
from typing import Any

import numpy as np

from splendor.bots.python import PythonBot
from splendor.bots.versions import _outline, _sha256, _State, _state, code_of

_READS = ("LOAD_GLOBAL", "LOAD_NAME")
_WRITES = ("STORE_SUBSCR", "DELETE_SUBSCR", "STORE_SLICE")
_MUTATORS = ("add", "append", "appendleft", "clear", "extend", "insert", "setdefault", "update")
_CONTAINERS = (MutableMapping, MutableSequence, MutableSet, np.ndarray)
_MOST_ENTRIES = 200  # in a dictionary of settings
_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)


@functools.cache
def is_installed(name: str, file: str) -> bool:
    """Whether it lies where an installer put it, which may be any folder on the path."""
    path = Path(file)
    if {"site-packages", "dist-packages"} & set(path.parts):
        return True
    root = path.joinpath(*[".."] * (1 + name.count(".") + (path.stem == "__init__"))).resolve()
    return file.startswith(sysconfig.get_path("stdlib")) or any(root.glob("*.dist-info"))


def _instructions(code: types.CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, types.CodeType):
            yield from _instructions(inner)


def _written(steps: list[dis.Instruction], values: dict[str, Any]) -> set[str]:
    """The names written to as in `global n; n += 1`, `cache[key] = 1` or `log.append(1)`."""

    def start(step: dis.Instruction) -> object:
        return step.positions and (step.positions.lineno, step.positions.col_offset)

    def writes(step: dis.Instruction) -> bool:
        is_method = step.opname in ("LOAD_ATTR", "LOAD_METHOD") and step.argval in _MUTATORS
        return is_method or step.opname in _WRITES

    # A target starts at the same place in the source as the name that it is reached from.
    targets = {start(step) for step in steps if writes(step)}
    return {
        step.argval
        for step in steps
        if step.opname == "STORE_GLOBAL"
        or (
            step.opname.startswith((*_READS, "LOAD_FAST"))
            and start(step) in targets
            and isinstance(values.get(step.argval), _CONTAINERS)  # `Series.add` writes nothing
        )
    }


def _is_dunder(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


class _Search:
    """Follows a function's code through the user's own functions, classes and modules."""

    def __init__(self, choose: Any) -> None:
        self.digests: dict[str, str] = {}
        self.written: set[str] = set()
        self._met: dict[object, object] = {}  # holding a value keeps its id from reuse
        self._home = getattr(choose, "__module__", None)
        code = code_of(choose)
        self._file = code and code.co_filename
        if isinstance(choose, types.FunctionType) and not (choose.__closure__ or vars(choose)):
            self._add(choose.__name__, choose)
        else:
            self._digest(choose)  # the version covers what it carries, but not what that reads

    def _is_own(self, module: str, file: str | None) -> bool:
        if file and file == self._file:
            return True
        if module.partition(".")[0] in ("splendor", *sys.stdlib_module_names):
            return False
        return not (file and is_installed(module, file))

    def _is_own_code(self, value: object) -> bool:
        if isinstance(value, types.FunctionType | types.ModuleType):
            names = value.__globals__ if isinstance(value, types.FunctionType) else vars(value)
            return self._is_own(str(names.get("__name__")), names.get("__file__"))
        if isinstance(value, type):
            module = sys.modules.get(value.__module__)
            return self._is_own(value.__module__, getattr(module, "__file__", None))
        return False

    def _is_new(self, role: str, value: object) -> bool:
        is_new = (role, id(value)) not in self._met
        self._met[role, id(value)] = value
        return is_new

    def _label(self, names: dict[str, Any], name: str) -> str:
        module = names.get("__name__")
        return name if module in (self._home, None) else f"{module}.{name}"

    def _digest(self, value: object) -> str | None:
        """None for what cannot be read, such as a connection."""
        seen: dict[int, tuple[object, _State]] = {}
        digest = None
        with contextlib.suppress(Exception):
            digest = _state(value, seen).digest
        for part, _ in seen.values():
            if isinstance(part, PythonBot) and self._is_new("bot", part):
                self._digest(part.choose)
            elif isinstance(part, types.FunctionType) and self._is_own_code(part):
                self._add_globals(part)
            elif isinstance(part, type) and self._is_own_code(part):
                self._add_members(part)
        return digest

    def _add(self, label: str, value: Any) -> None:
        """Objects are taken apart, so that a cache in one does not hide the settings beside it."""
        kind = type(value)
        if isinstance(value, (*_GENERATORS, types.ModuleType)):
            return
        if isinstance(value, dict) and len(value) <= _MOST_ENTRIES and self._is_new("parts", value):
            for key, part in value.copy().items():
                if isinstance(key, str):
                    self._add(f"{label}[{key!r}]", part)
        if isinstance(value, types.FunctionType) and self._is_own_code(value):
            self._add_function(label, value)
        elif isinstance(value, types.MethodType | types.BuiltinMethodType):
            self._add(label, getattr(value, "__func__", value.__name__))
            self._add(f"{label}.__self__", value.__self__)
        elif kind is types.SimpleNamespace or all(
            self._is_own_code(base) and not hasattr(base, "__slots__")
            for base in kind.__mro__[:-1] or [object]
        ):
            self._add(label, kind)
            for name, part in vars(value).copy().items() if self._is_new("parts", value) else ():
                self._add(f"{label}.{name}", part)
        elif callable(value) and "__wrapped__" in getattr(value, "__dict__", ()):
            self._add(label, value.__wrapped__)  # a library's cache or compiler
        elif isinstance(value, types.FunctionType):
            self._add(label, value.__qualname__)  # a library's code changes with its releases
        elif digest := self._digest(value):
            self.digests[label] = _sha256(digest)[:16]  # that of a number or a text is its repr

    def _add_function(self, label: str, function: types.FunctionType) -> None:
        code = function.__code__
        self._add(label, repr(_outline(code)))
        if (module := function.__globals__.get("__name__")) != self._home:
            self._add(f"{label}.__module__", module)  # its twin elsewhere reads other globals
        if not self._is_new("parts", function):
            return
        arguments = code.co_varnames[: code.co_argcount]
        values = dict(zip(arguments[::-1], (function.__defaults__ or ())[::-1], strict=False))
        values |= (function.__kwdefaults__ or {}) | vars(function)
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with contextlib.suppress(ValueError):  # a variable that is not yet set
                values[name] = cell.cell_contents
        self.written |= {f"{label}.{name}" for name in _written(list(_instructions(code)), values)}
        for name, value in values.items():
            self._add(f"{label}.{name}", value)
        self._add_globals(function)

    def _add_members(self, kind: type) -> None:
        for name, member in vars(kind).copy().items() if self._is_new("parts", kind) else ():
            if isinstance(member, types.FunctionType) or not _is_dunder(name):
                self._add(f"{kind.__qualname__}.{name}", member)

    def _add_globals(self, function: types.FunctionType) -> None:
        if not self._is_new("globals", function):
            return
        steps, names = list(_instructions(function.__code__)), function.__globals__
        used = {step.argval for step in steps if step.opname in (*_READS, "STORE_GLOBAL")}
        attributes = {step.argval for step in steps if step.opname in ("LOAD_ATTR", "LOAD_METHOD")}
        written = (name for name in _written(steps, names) & used if not callable(names.get(name)))
        self.written |= {self._label(names, name) for name in written}
        wanted, modules = [(names, name) for name in sorted(used)], set()
        while wanted:
            names, name = wanted.pop()
            if name not in names or _is_dunder(name):
                continue
            value, label = names[name], self._label(names, name)
            if isinstance(value, types.ModuleType) and self._is_own_code(value):
                wanted += [(vars(value), one) for one in sorted(attributes) if value not in modules]
                modules.add(value)
                self._add(label, value.__name__)
            elif label not in self.digests:
                with contextlib.suppress(Exception):  # one odd global must not hide the others
                    self._add(label, value)


def digests_of(choose: Any) -> dict[str, str]:
    """By name, without the globals that its code is seen to write to."""
    try:
        search = _Search(choose)
    except Exception:  # a bot that cannot be examined can still play
        return {}
    found = sorted(search.digests.items())
    return {label: digest for label, digest in found if label not in search.written}
