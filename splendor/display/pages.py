"""The templates. They escape every value, but for a board, whose own template has done so."""

import functools
import re
from typing import Any

from splendor.util.words import ORDINALS, counted, printable


def _without_controls(value: object) -> object:
    """XML forbids them even when escaped."""
    if type(value) is not str:
        return value
    return "\n".join(map(printable, re.split("\r?\n", value)))


@functools.cache
def _environment() -> Any:
    import jinja2  # only a page needs it

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("splendor", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_without_controls,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"ORDINALS": ORDINALS, "counted": counted}
    return environment


def render(template: str, **values: object) -> str:
    return str(_environment().get_template(template).render(**values))
