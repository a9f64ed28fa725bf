"""Annotations, each read as a value of the type that it names.

The special forms of `typing` are known by their last name, since projects often pass them through a
module of their own.
"""

from __future__ import annotations

from tree_sitter import Node, Parser

from codeken.core import expressions as e
from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.core.facts import FunctionDef, Parameter, Passing, Role, Signature, TypeParameterDef
from codeken.languages.python.names import read, read_member, string_of
from codeken.languages.python.walk import PythonWalk, grammar
from codeken.languages.toolkit.walk import children, first_child

_WRAPPERS = frozenset(
    {"Optional", "ClassVar", "Final", "Annotated", "Required", "NotRequired", "ReadOnly", "InitVar", "Mapped"}
)
_SAY_NOTHING = frozenset({"Any", "object", "TypeAlias", "Callable", "type", "Type", "Final", "ClassVar"})
_GUARDS = ("TypeGuard", "TypeIs")
_LOWER_CASE_GENERICS = frozenset(
    {"list", "dict", "set", "frozenset", "tuple", "type", "deque", "defaultdict"}
)
_LOWER_CASE_TYPES = frozenset({"str", "int", "float", "bool", "bytes", *_LOWER_CASE_GENERICS})
_SUBSCRIPTS = ("subscript", "generic_type")
_LONGEST_QUOTED_TYPE = 500


def type_of(walk: PythonWalk, node: Node | None, role: Role = Role.TYPE) -> Expr:
    if node is None:
        return UNKNOWN
    kind = node.type
    if kind in ("type", "parenthesized_expression"):
        return type_of(walk, first_child(node), role)
    if kind in ("identifier", "attribute"):
        return _named_type(walk, node, role)
    if kind in _SUBSCRIPTS:
        return _applied_type(walk, node, role)
    if kind in ("union_type", "binary_operator", "tuple"):
        return walk.facts.either([type_of(walk, option) for option in children(node)])
    if kind == "member_type":
        owner, *_, name = children(node)
        return walk.facts.instance(read_member(walk, walk.visit(first_child(owner)), name, role))
    if kind == "string":
        return _quoted_type(walk, node)
    if kind == "none":
        return NOTHING
    value = walk.visit(node)
    return walk.facts.instance(value) if kind in ("call", "conditional_expression") else UNKNOWN


def subscript_parts(node: Node) -> tuple[Node, list[Node]]:
    base, *arguments = children(node)
    if node.type == "generic_type":
        arguments = [first_child(argument) or argument for argument in children(arguments[0])]
    return base, arguments


def guarded_type(walk: PythonWalk, returns: Node | None) -> Node | None:
    """The `T` of `TypeGuard[T]`."""
    node = first_child(returns)
    if node is None or node.type not in _SUBSCRIPTS or walk.last_name(node) not in _GUARDS:
        return None
    return next(iter(subscript_parts(node)[1]), None)


def looks_like_a_type(walk: PythonWalk, node: Node) -> bool:
    """Whether the right side of an assignment, such as `Union[A, B]` or `A | None`, makes an alias."""
    if node.type == "parenthesized_expression":
        return any(looks_like_a_type(walk, inner) for inner in children(node))
    if node.type == "subscript":
        name = walk.last_name(node)
        return name in _LOWER_CASE_GENERICS or _is_class_name(name)
    if node.type != "binary_operator" or walk.text(node.child_by_field_name("operator")) != "|":
        return False
    return all(_is_type_operand(walk, operand) for operand in children(node))


def _is_type_operand(walk: PythonWalk, node: Node) -> bool:
    if node.type in ("identifier", "attribute"):
        name = walk.last_name(node)
        return name in _LOWER_CASE_TYPES or _is_class_name(name)
    return node.type == "none" or looks_like_a_type(walk, node)


def _is_class_name(name: str) -> bool:
    return name.lstrip("_")[:1].isupper() and not name.isupper()


def declare_type_parameters(walk: PythonWalk, node: Node | None) -> tuple[Expr, ...]:
    """Bind the names of `[T: Bound, U]` in the current scope."""
    declared = []
    for parameter in map(first_child, children(node)):
        is_bounded = parameter is not None and parameter.type == "constrained_type"
        bound = children(parameter)[-1] if is_bounded else None
        name = walk.text(first_child(parameter) if is_bounded else parameter).lstrip("*")
        key = walk.new_key(name)
        walk.define(name, key, TypeParameterDef(0, type_of(walk, bound)))
        declared.append(walk.facts.instance(walk.facts.defined(key)))
    return tuple(declared)


def _named_type(walk: PythonWalk, node: Node, role: Role) -> Expr:
    name = walk.last_name(node)
    named = read(walk, node, role)
    if name == "Self" and walk.scope.owner:
        return walk.facts.add(e.SelfOf(walk.scope.owner))
    if name in _SAY_NOTHING and _is_special_form(walk, named) and role != Role.INHERIT:
        return UNKNOWN
    return walk.facts.instance(named)


def _is_special_form(walk: PythonWalk, named: Expr) -> bool:
    """A project's own class may be called `Type` too."""
    module = walk.imported_from(named)
    return type(walk.facts.nodes[named]) is e.Global or module.startswith(("typing", "collections"))


def _applied_type(walk: PythonWalk, node: Node, role: Role) -> Expr:
    facts = walk.facts
    base, arguments = subscript_parts(node)
    name = walk.last_name(base)
    named = read(walk, base, role)
    if not arguments:
        return UNKNOWN
    if name == "Literal":
        values = [walk.visit(argument) for argument in arguments]
        return facts.either(values)
    if name in _WRAPPERS:
        for metadata in arguments[1:]:
            walk.visit(metadata)
        return type_of(walk, arguments[0])
    if name == "Callable" and role != Role.INHERIT:
        return _callable(walk, arguments[0], arguments[-1])
    types = [type_of(walk, argument) for argument in arguments]
    if name == "Union":
        return facts.either(types)
    if name in ("type", "Type") and _is_special_form(walk, named):
        return facts.add(e.ClassOf(types[0]))
    if name in ("tuple", "Tuple") and arguments[-1].type != "ellipsis":
        return facts.add(e.TupleOf(tuple(types)))
    return facts.instance(named, *types)


def _callable(walk: PythonWalk, takes: Node, gives: Node) -> Expr:
    types = [type_of(walk, item) for item in children(takes)] if takes.type == "list" else []
    parameters = [Parameter(str(place), Passing.POSITION, True, value) for place, value in enumerate(types)]
    parameters += [Parameter("", Passing.OTHER_POSITIONS), Parameter("", Passing.OTHER_KEYWORDS)]
    signature = Signature(0, tuple(parameters), type_of(walk, gives))
    return walk.facts.define(walk.facts.new_key(f"{walk.scope.key}<callable"), FunctionDef(0, (signature,)))


def _quoted_type(walk: PythonWalk, node: Node) -> Expr:
    text = string_of(walk, node)
    if not text or len(text) > _LONGEST_QUOTED_TYPE:
        return UNKNOWN
    source = f"({text})".encode()
    root = Parser(grammar()).parse(source).root_node
    if root.has_error:
        return UNKNOWN
    with walk.embedded(source, walk.line(node)):
        return type_of(walk, first_child(first_child(root)))
