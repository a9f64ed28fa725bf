"""Assignments: locals, the variables of modules and classes, fields set in methods, and type aliases."""

from __future__ import annotations

import re

from msgspec import Struct
from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.core.facts import AliasDef, ClassDef, Parameter, Passing, Role, TypeParameterDef, VariableDef
from codeken.core.symbols import Symbol
from codeken.languages.python.annotations import declare_type_parameters, looks_like_a_type, type_of
from codeken.languages.python.names import class_key_of, read_member, string_of, without_comments
from codeken.languages.python.walk import NODES, ClassBody, PythonWalk
from codeken.languages.toolkit.builder import one_line
from codeken.languages.toolkit.scopes import Kind, Local, Scope
from codeken.languages.toolkit.walk import children, first_child

_SEQUENCES = frozenset({"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list"})
_STARRED = ("list_splat_pattern", "list_splat")
_TYPE_VARIABLES = ("TypeVar", "ParamSpec", "TypeVarTuple")
_LONGEST_SIGNATURE = 120
_FOLLOWING_STRING = re.compile(rb"""[ \t]*+(?:#[^\n]*+)?\n[ \t]*+r?("{3}|'{3})(.*?)\1""", re.DOTALL)


class Assignment(Struct, gc=False):
    statement: Node
    """The text of a symbol that it defines."""
    declared: Expr | None = None
    """The annotation, if it has one."""
    has_value: bool = True


@NODES.on("assignment")
def _assignment(walk: PythonWalk, node: Node) -> Expr:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    annotation = node.child_by_field_name("type")
    if left is None or left.type != "identifier":
        return _assign_value(walk, node, left, annotation, right)
    name = walk.text(left)
    is_ordinary = annotation is None and name[:1].islower()
    if is_ordinary and walk.scope.is_local and not walk.globals:
        value = walk.visit(right)
        walk.bind(name, value)
        return value
    if not is_ordinary and right is not None and _defines_type(walk, left, annotation, right, node):
        return UNKNOWN

    outer_symbol = walk.scope.symbol
    if not walk.scope.is_local:
        # What a variable's value mentions is the variable's own reference.
        walk.scope.symbol = _variable_symbol(walk, left, node) or outer_symbol
    value = _assign_value(walk, node, left, annotation, right)
    walk.scope.symbol = outer_symbol
    if annotation is not None and (body := walk.enclosing_class()):
        field = walk.current_definition(name)
        _add_constructor_field(walk, body, name, annotation, right, getattr(field, "value", UNKNOWN))
    if walk.scope is walk.module and name == "__all__":
        walk.facts.interface.listed = []
        list_exports(walk, right)
    return value


def _assign_value(
    walk: PythonWalk, node: Node, left: Node | None, annotation: Node | None, right: Node | None
) -> Expr:
    declared = None if annotation is None else type_of(walk, annotation)
    value = walk.visit(right)
    if declared:
        walk.contexts.expect(value, declared)
    assign(walk, left, value, Assignment(node, declared, right is not None))
    return value


@NODES.on("augmented_assignment")
def _augmented_assignment(walk: PythonWalk, node: Node) -> None:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if left is not None and left.type == "attribute":
        read_member(walk, walk.visit_field(left, "object"), left.child_by_field_name("attribute"), Role.WRITE)
    elif walk.scope is walk.module and walk.text(left) == "__all__":
        list_exports(walk, right)
    else:
        walk.visit(left)
    walk.visit(right)


@NODES.on("named_expression")
def _named_expression(walk: PythonWalk, node: Node) -> Expr:
    value = walk.visit_field(node, "value")
    inner = walk.scope
    while walk.scope.kind is Kind.BLOCK and walk.scope.parent:  # It binds outside a comprehension.
        walk.scope = walk.scope.parent
    assign(walk, node.child_by_field_name("name"), value, Assignment(node))
    walk.scope = inner
    return value


@NODES.on("type_alias_statement")
def _type_statement(walk: PythonWalk, node: Node) -> None:
    left, right = first_child(node.child_by_field_name("left")), node.child_by_field_name("right")
    if left is not None and left.type in ("identifier", "generic_type"):
        name, *parameters = children(left) or [left]
        _define_alias(walk, name, right, node, next(iter(parameters), None))
    else:  # The grammar takes `type(x).y = z` for an alias.
        walk.visit_children(node)


def list_exports(walk: PythonWalk, names: Node | None) -> None:
    """Add to `__all__`. Once a part of it is computed, a star import is taken to give every public name."""
    interface = walk.facts.interface
    items = children(names) if names is not None and names.type in _SEQUENCES else [names]
    for item in items:
        name = string_of(walk, item)
        if name is None or item is None:
            interface.listed = None
            continue
        if interface.listed is not None:
            interface.listed.append(name)
        walk.refer(walk.facts.member(walk.facts.add(e.Imported("")), name), Role.READ, name, item)


def assign(walk: PythonWalk, target: Node | None, value: Expr, assignment: Assignment) -> None:
    if target is None:
        return
    kind = target.type
    if kind == "identifier":
        _assign_name(walk, target, value, assignment)
    elif kind == "attribute":
        _assign_attribute(walk, target, value, assignment)
    elif kind in _SEQUENCES:
        _unpack(walk, children(target), value, assignment)
    elif kind in ("as_pattern_target", "parenthesized_expression"):
        assign(walk, first_child(target), value, assignment)
    else:
        walk.facts.interface.open |= walk.text(target) == "sys.modules[__name__]"
        walk.visit(target)


def _unpack(walk: PythonWalk, targets: list[Node], value: Expr, assignment: Assignment) -> None:
    facts = walk.facts
    item = walk.iterate(value)
    shift = 0
    for position, target in enumerate(targets):
        if target.type in _STARRED:
            shift = len(targets)
            assign(walk, first_child(target), facts.builtin("list", item), assignment)
        else:
            assign(walk, target, item and facts.add(e.Item(value, position - shift, item)), assignment)


def _assign_name(walk: PythonWalk, target: Node, value: Expr, assignment: Assignment) -> None:
    name = walk.text(target)
    home = walk.home_of(name)
    declared = assignment.declared
    if home.is_local:
        if declared:
            home.names.setdefault(name, Local()).declared = declared
        walk.bind(name, value)
        return
    walk.facts.interface.open |= name == "__getattr__" and home is walk.module
    current = walk.current_definition(name)
    if current is not None and home is not walk.scope:
        walk.refer(walk.facts.defined(name), Role.WRITE, name, target)
    if type(current) is VariableDef and current.declared and not declared:
        return
    # `except ImportError: json = None` leaves the import as the one meaning of the name.
    if value == NOTHING and current is not None and not declared:
        return
    body = walk.enclosing_class()
    if body and body.is_enum and not name.startswith("_") and assignment.has_value:
        value = walk.facts.instance(walk.facts.defined(home.key))
    symbol = _variable_symbol(walk, target, assignment.statement)
    definition = VariableDef(symbol.id if symbol else 0, declared or value, declared=bool(declared))
    definition.per_instance = not assignment.has_value
    walk.define(name, walk.new_key(name), definition)
    if body and body.inherits and symbol:
        refer_to_overridden(walk, name, target, symbol)


def refer_to_overridden(walk: PythonWalk, name: str, node: Node, symbol: Symbol) -> None:
    walk.refer(walk.facts.member(walk.facts.add(e.SelfOf(walk.scope.key)), name), Role.OVERRIDE, name, node)
    walk.facts.references[-1].source = symbol.id


def _variable_symbol(walk: PythonWalk, target: Node, statement: Node, kind: str = "") -> Symbol | None:
    """A variable has one symbol however often it is assigned."""
    name = walk.text(target)
    home = walk.home_of(name)
    known = walk.variables.get((home.key, name))
    if known or walk.is_embedded:
        return known
    kind = kind or ("constant" if name.isupper() else "field" if home.kind is Kind.CLASS else "variable")
    parent = walk.classes[home.key].symbol if home.kind is Kind.CLASS else walk.facts.file
    return _new_variable(walk, home.key, parent, kind, target, statement)


def _new_variable(
    walk: PythonWalk, key: str, parent: Symbol, kind: str, name: Node, statement: Node
) -> Symbol:
    text = walk.text(name)
    head = walk.text_between(statement.start_byte, min(statement.end_byte, statement.start_byte + 400))
    is_unpacked = kind != "type" and head[name.end_byte - statement.start_byte :].lstrip()[:1] not in (
        "=",
        ":",
    )
    is_unpacked |= "," in head[: name.start_byte - statement.start_byte]
    signature = text if is_unpacked else one_line(without_comments(head), _LONGEST_SIGNATURE)
    exported = walk.is_exported(text, parent)
    span, doc = walk.span(name, statement), _doc_of(walk, statement)
    within = walk.scope.symbol if walk.scope.is_local else None
    symbol = walk.facts.symbol(kind, text, parent, span, signature, doc, exported, within)
    walk.variables[key, text] = symbol
    return symbol


def _doc_of(walk: PythonWalk, statement: Node) -> str:
    """The string on the next line, as Sphinx reads it."""
    found = _FOLLOWING_STRING.match(walk.source, statement.end_byte)
    return " ".join(found[2].decode(errors="replace").split()) if found else ""


def _assign_attribute(walk: PythonWalk, target: Node, value: Expr, assignment: Assignment) -> None:
    owner = walk.visit_field(target, "object")
    name = target.child_by_field_name("attribute")
    member = read_member(walk, owner, name, Role.WRITE)
    if walk.text(name) == "__class__":
        local = walk.scope.names.get(walk.text(target.child(0)))
        if local is not None and not local.is_definition:
            walk.flow[local] = walk.facts.instance(value)
    elif walk.text(name) == "__init__":
        patched = walk.facts.nodes[owner]
        definition = walk.facts.definitions.get(patched.key) if type(patched) is e.Defined else None
        if type(definition) is ClassDef:
            definition.altered = True
    elif name is not None and (key := class_key_of(walk, owner)):
        _set_field(walk, key, name, value, assignment)
    if value > NOTHING and value not in walk.untyped:
        walk.know_path(walk.text(target), walk.facts.add(e.Assigned(member, value)))
    elif walk.tracks_paths:
        walk.know_path(walk.text(target), member)


def _set_field(walk: PythonWalk, class_key: str, name: Node, value: Expr, assignment: Assignment) -> None:
    facts = walk.facts
    key = f"{class_key}.{walk.text(name)}"
    field = facts.definitions.get(facts.interface.rebound.get(key, (key,))[-1])
    if field is None:
        symbol = _new_variable(
            walk, class_key, walk.classes[class_key].symbol, "field", name, assignment.statement
        )
        field = facts.definitions[key] = VariableDef(symbol.id, NOTHING, per_instance=True)
    if type(field) is not VariableDef or field.declared:
        return
    if assignment.declared:
        field.value, field.declared = assignment.declared, True
    else:
        field.value = facts.either((field.value, UNKNOWN if value in walk.untyped else value))


def _defines_type(
    walk: PythonWalk, name: Node, annotation: Node | None, value: Node, statement: Node
) -> bool:
    """Define an alias or a type variable, if that is what the assignment makes."""
    if value.type == "call" and annotation is None:
        maker = walk.last_name(value)
        if maker in _TYPE_VARIABLES:
            _define_type_variable(walk, name, value, statement)
        elif maker == "NewType":
            walk.visit_field(value, "function")
            _define_alias(
                walk, name, [None, *children(value.child_by_field_name("arguments"))][-1], statement
            )
        return maker in (*_TYPE_VARIABLES, "NewType")
    if annotation is not None:
        is_alias = walk.text(annotation).strip("\"'").endswith("TypeAlias")
    else:
        is_alias = walk.text(name).lstrip("_")[:1].isupper() and looks_like_a_type(walk, value)
    if is_alias:
        _define_alias(walk, name, value, statement)
    return is_alias


def _type_symbol(walk: PythonWalk, name: Node, statement: Node) -> Symbol | None:
    return None if walk.scope.is_local else _variable_symbol(walk, name, statement, "type")


def _define_alias(
    walk: PythonWalk, name: Node, value: Node | None, statement: Node, parameters: Node | None = None
) -> None:
    outer, key = walk.scope, walk.new_key(walk.text(name))
    symbol = _type_symbol(walk, name, statement)
    walk.scope = Scope(outer, Kind.BLOCK, key, symbol or outer.symbol)
    type_parameters = declare_type_parameters(walk, parameters)
    definition = AliasDef(symbol.id if symbol else 0, type_of(walk, value), type_parameters)
    walk.scope = outer
    walk.define(walk.text(name), key, definition)


def _define_type_variable(walk: PythonWalk, name: Node, call: Node, statement: Node) -> None:
    walk.visit_field(call, "function")
    keywords = keyword_arguments(walk, call)
    constraints = [
        a for a in children(call.child_by_field_name("arguments"))[1:] if a.type != "keyword_argument"
    ]
    bounds = [type_of(walk, node) for node in constraints] or [type_of(walk, keywords.get("bound"))]
    symbol = _type_symbol(walk, name, statement)
    default = type_of(walk, keywords.get("default"))
    definition = TypeParameterDef(symbol.id if symbol else 0, walk.facts.either(bounds), default)
    walk.define(walk.text(name), walk.new_key(walk.text(name)), definition)


def keyword_arguments(walk: PythonWalk, call: Node) -> dict[str, Node | None]:
    return {
        walk.text(argument.child_by_field_name("name")): argument.child_by_field_name("value")
        for argument in children(call.child_by_field_name("arguments"))
        if argument.type == "keyword_argument"
    }


def _add_constructor_field(
    walk: PythonWalk, body: ClassBody, name: str, annotation: Node, value: Node | None, declared: Expr
) -> None:
    written = walk.text(annotation)
    if body.fields is None or "ClassVar" in written:
        return
    if written.endswith("KW_ONLY"):
        body.keywords_only = True
        return
    optional, keyword_only = value is not None, body.keywords_only
    if value is not None and value.type == "call" and walk.last_name(value) == "field":
        options = {keyword: walk.text(node) for keyword, node in keyword_arguments(walk, value).items()}
        if options.get("init") == "False":
            return
        optional = "default" in options or "default_factory" in options
        keyword_only = options.get("kw_only", str(keyword_only)) == "True"
    passing = Passing.KEYWORD if keyword_only else Passing.EITHER
    body.fields.append(Parameter(name, passing, optional, declared, one_line(written)))
