"""The moves of Duel that the base game lacks."""

from typing import Any

FORMS: dict[str, str] = {}


def parse(words: list[str]) -> tuple[str, dict[str, Any]] | None:
    return None
