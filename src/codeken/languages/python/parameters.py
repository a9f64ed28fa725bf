"""The parameters of functions and lambdas."""

from __future__ import annotations

from msgspec import Struct
from tree_sitter import Node

from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.core.facts import Parameter, Passing
from codeken.languages.python.annotations import type_of
from codeken.languages.python.walk import PythonWalk
from codeken.languages.toolkit.builder import one_line
from codeken.languages.toolkit.scopes import Local
from codeken.languages.toolkit.walk import first_child

_COLLECTS = {
    "list_splat_pattern": Passing.OTHER_POSITIONS,
    "dictionary_splat_pattern": Passing.OTHER_KEYWORDS,
}
_NAMED_DEFAULTS = ("identifier", "attribute", "call")


class Written(Struct, gc=False):
    parameter: Parameter
    name: Node
    default: Expr
    """Its default, where that hints at what callers pass."""


def read_parameters(walk: PythonWalk, node: Node | None, key: str) -> list[Written]:
    written: list[Written] = []
    passing = Passing.EITHER
    for child in node.named_children if node else ():
        kind = child.type
        if kind == "identifier":
            name = walk.text(child)
            written.append(Written(Parameter(name, passing, False, walk.argument(key, name)), child, NOTHING))
        elif kind == "positional_separator":
            for earlier in written:
                earlier.parameter.passing = Passing.POSITION
        elif kind == "keyword_separator":
            passing = Passing.KEYWORD
        elif not child.is_extra:
            written.append(_elaborate(walk, child, key, passing))
            if written[-1].parameter.passing == Passing.OTHER_POSITIONS:
                passing = Passing.KEYWORD
    return written


def _elaborate(walk: PythonWalk, node: Node, key: str, passing: Passing) -> Written:
    name = node if node.type in _COLLECTS else first_child(node) or node
    if name.type in _COLLECTS:
        passing, name = _COLLECTS[name.type], first_child(name) or name
    annotation, default = node.child_by_field_name("type"), node.child_by_field_name("value")
    text = walk.text(name)
    value = walk.argument(key, text) if annotation is None else type_of(walk, annotation)
    default_value = walk.visit(default)
    hints = annotation is None and default is not None and default.type in _NAMED_DEFAULTS
    parameter = Parameter(text, passing, default is not None, value, one_line(walk.text(annotation)))
    return Written(parameter, name, default_value if hints else NOTHING)


def bind_parameter(walk: PythonWalk, written: Written, value: Expr) -> None:
    """Bind a parameter inside the body. `value` is that of one argument."""
    facts = walk.facts
    parameter = written.parameter
    is_untyped = value in walk.untyped
    if parameter.passing == Passing.OTHER_POSITIONS:
        value = facts.builtin("tuple", UNKNOWN if is_untyped else value)
    elif parameter.passing == Passing.OTHER_KEYWORDS:
        value = facts.builtin("dict", walk.text_value, UNKNOWN if is_untyped else value)
    elif written.default != NOTHING:
        value = facts.either((value, written.default))
    local = walk.scope.names[parameter.name] = Local(value if parameter.declared else UNKNOWN)
    local.values.append(value)
    walk.flow[local] = value
