"""pytest fixtures: a parameter of a test stands for the result of the fixture of that name."""

from __future__ import annotations

import re

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import ForwardDef, Role, VariableDef
from codeken.core.symbols import Symbol
from codeken.languages.python import FIXTURE
from codeken.languages.python.assignments import keyword_arguments
from codeken.languages.python.names import string_of
from codeken.languages.python.walk import PythonWalk
from codeken.languages.toolkit.scopes import Scope


def define_fixture(walk: PythonWalk, symbol: Symbol, decorator: Node) -> tuple[str, VariableDef]:
    """Gives the name that tests ask for, and a definition whose value the caller fills in."""
    named = keyword_arguments(walk, decorator).get("name") if decorator.type == "call" else None
    name = string_of(walk, named) or symbol.short_name
    fixture = walk.facts.definitions[walk.scope.key_for(FIXTURE + name)] = VariableDef(symbol.id, UNKNOWN)
    return name, fixture


def given_otherwise(walk: PythonWalk, decorators: list[Node]) -> set[str]:
    """The parameters that `parametrize` fills."""
    names: set[str] = set()
    for decorator in decorators:
        arguments = decorator.child_by_field_name("arguments")
        is_direct = "indirect" not in keyword_arguments(walk, decorator)
        if arguments is not None and is_direct and walk.last_name(decorator) == "parametrize":
            names.update(re.findall(r"\w+", walk.text(arguments.named_child(0))))
    return names


def request_fixture(walk: PythonWalk, parameter: Node, outer: Scope, own_name: str) -> Expr:
    """`own_name` is the fixture that is asking, if it is one: it gets the one that it overrides."""
    facts = walk.facts
    name = walk.text(parameter)
    overrides_in_class = name == own_name and outer is not walk.module
    key_in_class = f"{outer.owner}.{FIXTURE}{name}"
    imported = facts.definitions.get(name)
    source = facts.nodes[imported.target] if type(imported) is ForwardDef else None
    if key_in_class in facts.definitions and name != own_name:
        fixture = facts.defined(key_in_class)
    else:
        fixture = facts.add(e.Global(FIXTURE + name, outside=name == own_name and not overrides_in_class))
        if type(source) is e.Member:
            fixture = facts.either((facts.member(source.owner, FIXTURE + source.name), fixture))
    walk.refer(fixture, Role.FIXTURE, name, parameter)
    # The parameter holds the fixture's result, so using it is no second use of the fixture.
    return facts.add(e.FirstKnown(fixture, UNKNOWN))
