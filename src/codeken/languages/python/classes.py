"""Classes, and decorated definitions."""

from __future__ import annotations

import re

from tree_sitter import Node

from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import Binding, ClassDef, Form, FunctionDef, Parameter, Passing, Role, Signature
from codeken.languages.python.annotations import declare_type_parameters, subscript_parts, type_of
from codeken.languages.python.assignments import keyword_arguments
from codeken.languages.python.functions import Decorated, Function, apply_decorators, inner_scope, new_symbol
from codeken.languages.python.walk import NODES, ClassBody, PythonWalk
from codeken.languages.toolkit.scopes import Kind, Scope
from codeken.languages.toolkit.walk import children, first_child

# These say something about a class, but give it no members worth finding.
_MARKERS = ("Generic", "Protocol", "ABC", "object")
_ENUMS = ("Enum", "Flag", "Choices")
_PYDANTIC_FIELD = re.compile(rb"\bField\(")


@NODES.on("decorated_definition")
def _decorated(walk: PythonWalk, node: Node) -> None:
    definition = node.child_by_field_name("definition")
    written = [first_child(child) for child in node.named_children if child.type == "decorator"]
    decorated = Decorated(node, [decorator for decorator in written if decorator is not None])
    if definition is not None and definition.type == "class_definition":
        _define_class(walk, definition, decorated)
    elif definition is not None:
        Function(walk, definition, decorated).define()


@NODES.on("class_definition")
def _class(walk: PythonWalk, node: Node) -> None:
    _define_class(walk, node, Decorated(node, []))


def _define_class(walk: PythonWalk, node: Node, decorated: Decorated) -> None:
    outer, name = walk.scope, walk.text(node.child_by_field_name("name"))
    written_bases = children(node.child_by_field_name("superclasses"))
    base_names = [walk.last_name(base) for base in written_bases]
    is_enum = any(base.endswith(_ENUMS) for base in base_names)
    symbol = new_symbol(walk, "class", node, decorated.whole)
    key = walk.new_key(name)
    definition = ClassDef(symbol.id, Form.INTERFACE if "Protocol" in base_names else Form.CLASS)

    walk.scope = header = Scope(outer, Kind.BLOCK, key, symbol)
    definition.altered = bool(apply_decorators(walk, decorated.decorators))
    definition.type_parameters = declare_type_parameters(walk, node.child_by_field_name("type_parameters"))
    for base, base_name in zip(written_bases, base_names, strict=True):
        _add_base(walk, definition, base, base_name)

    body = walk.classes[key] = ClassBody(symbol, is_enum, inherits=bool(definition.bases))
    _plan_constructor(walk, body, decorated.decorators, base_names)
    walk.scope = scope = inner_scope(outer, header, Kind.CLASS)
    scope.owner, scope.receiver = key, UNKNOWN
    reachable = walk.reachable
    walk.visit_field(node, "body")
    walk.settle(scope)
    walk.scope, walk.reachable = outer, reachable

    definition.required = tuple(body.required)
    definition.abstract = bool(body.required) or "ABC" in base_names
    definition.enforced |= "ABC" in base_names
    definition.altered |= "__new__" in scope.names or "__init_subclass__" in scope.names
    if body.fields is not None and "__init__" not in scope.names:
        # Pydantic's `Field` can rename a parameter, or give it a default from within its annotation.
        definition.altered |= _PYDANTIC_FIELD.search(walk.source, node.start_byte, node.end_byte) is not None
        signature = Signature(0, (Parameter("self", Passing.POSITION), *body.fields))
        walk.facts.define(f"{key}.__init__", FunctionDef(0, (signature,), Binding.INSTANCE, generated=True))
    walk.define(name, key, definition)


def _add_base(walk: PythonWalk, definition: ClassDef, base: Node, name: str) -> None:
    if base.type == "keyword_argument":
        value = base.child_by_field_name("value")
        if walk.text(base.child_by_field_name("name")) != "metaclass":
            walk.visit(value)
        elif walk.last_name(value) == "ABCMeta":
            definition.enforced = True
        else:
            definition.metaclass, definition.altered = type_of(walk, value), True
    elif name not in _MARKERS:
        definition.bases += (type_of(walk, base, Role.INHERIT),)
    elif base.type == "subscript":
        definition.type_parameters += _type_arguments(walk, base)


def _type_arguments(walk: PythonWalk, base: Node) -> tuple[Expr, ...]:
    return tuple([type_of(walk, argument) for argument in subscript_parts(base)[1]])


def _plan_constructor(
    walk: PythonWalk, body: ClassBody, decorators: list[Node], base_names: list[str]
) -> None:
    if "NamedTuple" in base_names:
        body.fields = []
    for decorator in decorators:
        if walk.last_name(decorator) == "dataclass":
            options = keyword_arguments(walk, decorator) if decorator.type == "call" else {}
            body.fields = None if walk.text(options.get("init")) == "False" else []
            body.keywords_only = walk.text(options.get("kw_only")) == "True"
