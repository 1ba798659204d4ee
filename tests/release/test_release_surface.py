"""Programs and scripts written for the release keep working. The interface may only grow."""

import operator
import re

import pytest
import release_surface as surface
from release_cases import frozen, keeps_order

import splendor as sp

RELEASED = frozen("surface")


def test_no_public_name_is_gone():
    assert set(RELEASED["names"]) <= set(sp.__all__)
    assert [name for name in RELEASED["names"] if not hasattr(sp, name)] == []


@pytest.mark.parametrize("name", RELEASED["signatures"])
def test_a_signature_gains_only_keyword_options(name):
    # These defaults now follow the rules; see docs/upgrading.md.
    released = [
        re.sub(r"=('heuristic[^']*'|'expert'|\(2, 3, 4\))$", "=None", one)
        for one in RELEASED["signatures"][name]
    ]
    current = surface.parameters(operator.attrgetter(name)(sp))
    is_option = [one == "**" or (one.startswith("*") and "=" in one) for one in current]
    pairs = zip(current, is_option, strict=True)
    assert [one for one, optional in pairs if one in released or not optional] == released


@pytest.mark.parametrize("name", RELEASED["classes"])
def test_a_class_keeps_its_bases_and_members(name):
    released, kind = RELEASED["classes"][name], getattr(sp, name)
    assert set(released["bases"]) <= set(surface.bases(kind))
    assert released["members"].items() <= surface.members(kind).items()
    assert keeps_order(released["fields"], surface.fields(kind))


@pytest.mark.parametrize("name", RELEASED["tuples"])
def test_a_named_tuple_cannot_grow_since_programs_unpack_it(name):
    assert list(getattr(sp, name)._fields) == RELEASED["tuples"][name]


@pytest.mark.parametrize("command", RELEASED["commands"], ids=lambda name: name or "splendor")
def test_a_command_keeps_its_flags_and_arguments(command):
    released, current = RELEASED["commands"][command], surface.usage(command)
    for flag, takes in released["flags"].items():
        # A flag that took one value may come to take several.
        assert current["flags"][flag] in (takes, "values" if takes == "value" else takes), flag
    assert set(current["required"]) <= set(released["required"])
    for flag, choices in released["choices"].items():
        assert set(choices) <= set(current["choices"][flag])
    count = len(released["arguments"])
    assert current["arguments"][:count] == released["arguments"]
    assert all(added.startswith("optional") for added in current["arguments"][count:])


@pytest.mark.parametrize("command", RELEASED["json"])
def test_json_output_keeps_its_keys(command):
    current = surface.json_keys(command)
    for path, keys in RELEASED["json"][command].items():
        assert set(keys) <= set(current[path]), path


@pytest.mark.parametrize("name", RELEASED["columns"])
def test_a_table_keeps_its_columns(name):
    assert keeps_order(RELEASED["columns"][name], surface.TABLES[name]().columns)
