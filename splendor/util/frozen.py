"""Helpers for frozen dataclasses."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any


def freeze(instance: object, values: Mapping[str, object]) -> None:
    """Set the fields of a frozen dataclass while it is being made."""
    for name, value in values.items():
        object.__setattr__(instance, name, value)


def changed_fields(instance: Any, default: Any = None) -> dict[str, Any]:
    """The fields of a dataclass that differ from `default`, or from one made with no arguments."""
    default = default or type(instance)()
    values = {field.name: getattr(instance, field.name) for field in fields(instance)}
    return {name: value for name, value in values.items() if value != getattr(default, name)}
