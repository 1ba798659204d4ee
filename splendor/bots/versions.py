"""The default version of a user's bot: a digest of its code, and of the values that it carries."""

import contextlib
import copyreg
import functools
import hashlib
import secrets
import threading
import types
import weakref
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from splendor.bots.base import Bot
from splendor.decks.schemas import Checked
from splendor.games.types import Decision

Place = tuple[int, ...]  # the way down to one part of a state

_MOST_PARTS = 200  # a larger collection is compared as a whole
_ATOMS = (type(None), type(...), bool, int, float, complex, str)
_LOCKS = (type(threading.Lock()), type(threading.RLock()))
_CLASS_MACHINERY = ("__dict__", "__weakref__", "__module__", "__slotnames__", "_abc_impl")


def _outline(code: object) -> object:
    """A function's instructions and constants, without its file and line numbers."""
    if isinstance(code, types.CodeType):
        return code.co_code, code.co_names, [_outline(item) for item in code.co_consts]
    return sorted(map(repr, code)) if isinstance(code, frozenset) else code


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def code_of(choose: Any) -> types.CodeType | None:
    while isinstance(choose, functools.partial):
        choose = choose.func
    return getattr(choose, "__code__", None) or getattr(choose.__call__, "__code__", None)


def _is_nested(definition: types.FunctionType | type) -> bool:
    """Made by a function or a comprehension, or a lambda: one of many that share their code."""
    return "<" in definition.__qualname__


def _cell_contents(function: types.FunctionType) -> Iterator[object]:
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):  # a variable that is not yet set
            yield cell.cell_contents


def _as_any_tuple(value: Any) -> Any:
    return tuple.__reduce_ex__(value, 4)


def _parts(value: Any) -> list[object]:
    """What a value is made of, as pickle would see it, but with functions taken by their code."""
    if isinstance(value, types.FunctionType):
        defaults = [value.__defaults__, value.__kwdefaults__]
        return [repr(_outline(value.__code__)), *defaults, vars(value), *_cell_contents(value)]
    if isinstance(value, types.MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, type):
        own = vars(value).items() if _is_nested(value) else ()
        members = [item for item in own if item[0] not in _CLASS_MACHINERY]
        bases = [object if base is Decision else base for base in value.__bases__]  # as stored
        return [value.__qualname__, *bases, *members]
    if isinstance(value, types.ModuleType):
        return [value.__name__]
    if isinstance(value, Bot):
        return [str(value), value.version]
    if isinstance(value, property):
        return [value.fget]
    if isinstance(value, staticmethod | classmethod):
        return [value.__func__]
    if isinstance(value, _LOCKS):
        return []
    if type(value) in (list, tuple):
        return list(value)
    if type(value) in (dict, types.MappingProxyType):
        return [part for item in value.items() for part in item]
    # Stored versions hold a deck as it was pickled when they were made.
    reducer = _as_any_tuple if type(value) is Checked else copyreg.dispatch_table.get(type(value))
    reduced = reducer(value) if reducer else value.__reduce_ex__(4)
    if isinstance(reduced, str):  # a global's name, such as that of a cached function
        return [reduced, getattr(value, "__wrapped__", None)]
    return [list(part) if isinstance(part, Iterator) else part for part in reduced]


class _State(NamedTuple):
    digest: str
    parts: Sequence["_State"] = ()


def _state(value: object, seen: dict[int, tuple[object, _State]]) -> _State:
    """The same in every process, which a pickle is not: it follows sets' order and identity."""
    if type(value) in _ATOMS:
        return _State(repr(value))
    if type(value) is bytes:
        return _State(hashlib.sha256(value).hexdigest())
    if id(value) not in seen:
        seen[id(value)] = value, _State("a cycle")  # holding the value keeps its id from reuse
        if isinstance(value, set | frozenset):
            parts = sorted(_state(item, seen) for item in value)
        else:
            parts = [_state(part, seen) for part in _parts(value)]
        digest = _sha256(repr([type(value).__name__, [part.digest for part in parts]]))
        seen[id(value)] = value, _State(digest, parts if len(parts) <= _MOST_PARTS else ())
    return seen[id(value)][1]


def _changes(old: _State, new: _State, place: Place = ()) -> Iterator[Place]:
    if old.digest == new.digest:
        return
    if not old.parts or len(old.parts) != len(new.parts):
        yield place
        return
    for at, pair in enumerate(zip(old.parts, new.parts, strict=True)):
        yield from _changes(*pair, (*place, at))


# For each living bot that changed as it played: its state before that, and the places that changed.
_scratch: dict[tuple[int, int], tuple[_State, set[Place]]] = {}


def _owner(choose: Any) -> tuple[object, tuple[int, int]]:
    """A bound method is made anew each time, so its object stands for it."""
    owner = choose.__self__ if isinstance(choose, types.MethodType) else choose
    return owner, (id(owner), id(code_of(choose)))


def _lasting_state(choose: Any) -> _State:
    """Its state, or an earlier one that differs only where the bot's own play writes."""
    now = _state(choose, {})
    first, written = _scratch.get(_owner(choose)[1], (now, set()))
    for place in _changes(first, now):
        if not any(place[:depth] in written for depth in range(len(place) + 1)):
            return now
    return first


@contextlib.contextmanager
def noting_scratch(choose: Any) -> Iterator[None]:
    """Around play. A cache or a counter that a bot fills must not keep it from resuming."""
    owner, key = _owner(choose)
    before = None
    with contextlib.suppress(Exception):
        first, before = _lasting_state(choose), _state(choose, {})
    try:
        yield
    finally:
        with contextlib.suppress(Exception):  # without the note a folder refuses, which is safe
            if before and (written := set(_changes(before, _state(choose, {})))):
                weakref.finalize(owner, _scratch.pop, key, None)
                _scratch[key] = first, written | _scratch.get(key, (first, set()))[1]


def _is_plain(choose: Any) -> bool:
    """Whether its name and its code say all that it is. Stored runs rely on these versions."""
    if isinstance(choose, types.FunctionType):
        has_defaults = choose.__defaults__ or choose.__kwdefaults__
        return not (choose.__closure__ or vars(choose) or (has_defaults and _is_nested(choose)))
    kind = type(choose)
    is_bare = choose.__reduce_ex__(4)[1:] == ((kind,), None, None, None)
    return is_bare and not _is_nested(kind)


def default_version(choose: Any) -> str:
    code = "code-" + _sha256(repr(_outline(code_of(choose))))[:8]
    try:
        return code if _is_plain(choose) else f"{code}-{_lasting_state(choose).digest[:8]}"
    except Exception:
        # What cannot be read, such as an open connection, may differ, so it never counts as equal.
        return f"{code}-unique-{secrets.token_hex(4)}"
