"""Declarations, which hold throughout their block: variables, functions, types, namespaces and exports."""

from __future__ import annotations

from tree_sitter import Node

from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.core.facts import STATIC, WHOLE_MODULE, ClassDef, Form, ForwardDef, Role, VariableDef
from codeken.languages.toolkit.builder import one_line
from codeken.languages.toolkit.scopes import Kind, Local, Scope
from codeken.languages.toolkit.walk import children, first_child, has_token
from codeken.languages.typescript.assignments import export_unnamed, exports_in_passing
from codeken.languages.typescript.classes import define_class
from codeken.languages.typescript.comments import Comment
from codeken.languages.typescript.functions import define_function
from codeken.languages.typescript.imports import export_global, read_export_list, read_import
from codeken.languages.typescript.interfaces import (
    SHORT_SIGNATURE,
    define_alias,
    define_interface,
    merged_interface_key,
)
from codeken.languages.typescript.jsdoc import declared_by
from codeken.languages.typescript.names import destructure, is_exports, names_in
from codeken.languages.typescript.objects import define_value
from codeken.languages.typescript.walk import FUNCTION_NODES, NODES, Naming, ScriptWalk, unwrapped

_FUNCTIONS = ("function_declaration", "generator_function_declaration", "function_signature")
_CLASSES = ("class_declaration", "abstract_class_declaration")
_VARIABLES = ("lexical_declaration", "variable_declaration", "using_declaration")
_NAMESPACES = ("internal_module", "module")
_NAMED = frozenset(
    {
        *_FUNCTIONS,
        *_CLASSES,
        *_NAMESPACES,
        "interface_declaration",
        "type_alias_declaration",
        "enum_declaration",
    }
)
_WRAPPERS = ("export_statement", "ambient_declaration")


@NODES.on("program")
def walk_statements(walk: ScriptWalk, block: Node) -> None:
    """Walk a block in the current scope."""
    statements = block.named_children
    if walk.scope is not walk.module:
        hoist(walk, statements)
    # `Name.prototype.method = ...` may come before the function that it adds to.
    for statement in sorted(statements, key=lambda statement: statement.type != "function_declaration"):
        if statement.type != "import_statement":
            walk.visit(statement)


def hoist(walk: ScriptWalk, statements: list[Node]) -> None:
    is_outer = walk.scope.kind in (Kind.MODULE, Kind.CLASS)
    for statement in statements:
        node = _declaration_in(statement) if is_outer else statement
        if statement.type == "export_statement" and walk.scope is walk.module:
            walk.is_es_module |= not has_token(statement, "=")
        if node.type == "import_statement":
            read_import(walk, node)
        elif node.type == "ERROR":
            hoist(walk, node.named_children)
        elif node.type in _NAMED and (name := _first_name(node)):
            key = walk.declare(walk.text(name))
            walk.classes.update([key] if node.type in _CLASSES else [])
            walk.merges_into.update([key] if node.type in (*_CLASSES, *_FUNCTIONS) else [])
        elif node.type in _VARIABLES and is_outer:
            for declarator in children(node):
                for name in names_in(declarator.child_by_field_name("name")):
                    walk.declare(walk.text(name))


def _declaration_in(statement: Node) -> Node:
    """What stands after `export` and `declare`."""
    while statement.type in _WRAPPERS or statement.type == "expression_statement":
        inner = statement.child_by_field_name("declaration") or first_child(statement)
        if inner is None or not (inner.type in _NAMED or inner.type in _VARIABLES or inner.type in _WRAPPERS):
            break
        statement = inner
    return statement


def _first_name(node: Node) -> Node | None:
    name = node.child_by_field_name("name")
    while name is not None and name.type in ("nested_identifier", "member_expression"):
        name = first_child(name)
    return None if name is None or name.type == "string" else name


@NODES.on(*_NAMED, *_VARIABLES, "ambient_declaration")
def _declaration(walk: ScriptWalk, node: Node) -> None:
    _declare(walk, node, node)


@NODES.on("export_statement")
def _export(walk: ScriptWalk, node: Node) -> None:
    declaration = node.child_by_field_name("declaration")
    if declaration is not None:
        for name in _declare(walk, declaration, node):
            if walk.scope is walk.module:
                walk.export("default" if has_token(node, "default") else name, walk.lookup_type(name))
            elif has_token(node, "default"):  # Of a package that `declare module` describes.
                walk.facts.definitions[walk.scope.key_for("default")] = ForwardDef(0, walk.lookup_type(name))
    elif walk.scope is not walk.module:
        return
    elif value := node.child_by_field_name("value"):
        export_unnamed(walk, "default", node, value)
    elif has_token(node, "=") and (value := first_child(node)):
        walk.has_common_exports = True
        export_unnamed(walk, WHOLE_MODULE, node, value)
    else:
        read_export_list(walk, node)


def _declare(walk: ScriptWalk, node: Node, whole: Node) -> list[str]:
    """Gives the names that it declares."""
    kind = node.type
    if kind in _VARIABLES:
        declarators = [part for part in node.named_children if part.type == "variable_declarator"]
        for declarator in declarators:
            _declare_variable(walk, declarator, node, whole, is_alone=len(declarators) == 1)
        return [walk.text(name) for one in declarators for name in names_in(one.child_by_field_name("name"))]
    if kind == "ambient_declaration":
        ambient, walk.is_ambient = walk.is_ambient, True
        if has_token(node, "global"):
            _declare_globals(walk, node.named_children[-1])
            names = []
        else:
            names = [name for inner in children(node) for name in _declare(walk, inner, whole)]
        walk.is_ambient = ambient
        return names
    name = _first_name(node) if kind in _NAMED else None
    if name is None:
        if kind in _NAMESPACES:
            _describe_package(walk, node, whole)
        elif kind not in _NAMED:
            walk.visit(node)
        return []

    naming = walk.naming(name, whole)
    if kind in _FUNCTIONS:
        define_function(walk, node, naming)
    elif kind in _CLASSES:
        define_class(walk, node, naming)
    elif kind == "interface_declaration":
        define_interface(walk, node, naming)
    elif kind == "type_alias_declaration":
        define_alias(walk, node, naming)
    elif kind == "enum_declaration":
        _define_enum(walk, node, naming)
    else:
        _define_namespace(walk, node, naming)
    _merge_interface(walk, naming.key)
    return [naming.name]


def _declare_globals(walk: ScriptWalk, block: Node) -> None:
    """`declare global { ... }`."""
    outer = walk.scope
    walk.scope = Scope(outer, Kind.CLASS, "<global", outer.symbol)
    walk.scope.names = walk.namespaces.setdefault(walk.scope.key, {})
    walk_statements(walk, block)
    for name in walk.scope.names:
        export_global(walk, name)
    walk.scope = outer


def _describe_package(walk: ScriptWalk, node: Node, whole: Node) -> None:
    """`declare module "name" { ... }`. In a module it only adds to the package, and is not linked to."""
    name, body, outer = node.child_by_field_name("name"), node.child_by_field_name("body"), walk.scope
    specifier = walk.string_of(name)
    if name is None or body is None or not specifier:
        return
    naming = Naming(specifier, walk.unnamed_key("module"), name, whole, outer.symbol, exported=True)
    symbol = walk.new_symbol("namespace", naming, walk.head(whole, body))
    package = walk.facts.define(naming.key, ClassDef(symbol.id, Form.OBJECT, altered=True))
    if not walk.is_es_module:
        walk.export_ambient(f'"{specifier}"', package)
    walk.scope = Scope(outer, Kind.CLASS, naming.key, symbol)
    walk_statements(walk, body)
    walk.scope = outer


def _merge_interface(walk: ScriptWalk, key: str) -> None:
    definition, interface = walk.facts.definitions.get(key), merged_interface_key(key)
    if type(definition) is ClassDef and interface in walk.facts.definitions:
        base = walk.facts.instance(walk.facts.defined(interface), *definition.type_parameters)
        definition.bases += () if base in definition.bases else (base,)


def _declare_variable(
    walk: ScriptWalk, declarator: Node, statement: Node, whole: Node, is_alone: bool
) -> None:
    pattern, written = declarator.child_by_field_name("name"), declarator.child_by_field_name("value")
    annotation, code = declarator.child_by_field_name("type"), unwrapped(written)
    is_outer = walk.scope.kind in (Kind.MODULE, Kind.CLASS)
    is_simple = pattern is not None and pattern.type == "identifier"
    kind = "constant" if statement.children[0].type == "const" else "variable"
    is_import = _is_require(walk, code)
    is_definition = code is not None and (code.type in FUNCTION_NODES or code.type == "class")
    comment = walk.typed_comment(whole if is_alone else declarator)
    if pattern is not None and is_simple and not is_import and (is_outer or is_definition):
        naming = walk.naming(pattern, whole)._replace(whole=whole if is_alone else declarator)
        _define_variable(walk, declarator, naming, kind, comment)
        return

    declared = walk.type_of(annotation) if annotation else declared_by(walk, comment)
    value = walk.visit(written) if written else NOTHING
    walk.contexts.expect(value, declared or UNKNOWN)

    def bind(name: Node, part: Expr) -> None:
        if is_outer and is_import:
            walk.facts.definitions[walk.declare(walk.text(name))] = ForwardDef(0, part)
        elif is_outer:
            naming = walk.naming(name, whole)
            signature = one_line(walk.head(whole, None), SHORT_SIGNATURE)
            symbol = walk.new_symbol(kind, naming, signature)
            walk.facts.definitions[naming.key] = VariableDef(symbol.id, part)
        else:
            home = walk.scope
            while statement.type == "variable_declaration" and home.kind is Kind.BLOCK and home.parent:
                home = home.parent
            bind_local(walk, name, part, declared if is_simple else None, home).is_definition = is_import

    whole_value = value if is_simple or declared is None else declared
    destructure(walk, pattern, whole_value, bind, Role.IMPORT if is_import else Role.READ)


def _define_variable(
    walk: ScriptWalk, declarator: Node, naming: Naming, kind: str, comment: Comment | None
) -> None:
    annotation, first_reference = declarator.child_by_field_name("type"), len(walk.facts.references)
    declared = walk.type_of(annotation) if annotation else declared_by(walk, comment)
    of_type = walk.facts.references[first_reference:]
    exports, written = exports_in_passing(walk, declarator.child_by_field_name("value"))
    define_value(walk, written, naming, kind, declared, forwards=False)
    for reference in of_type:
        reference.source = walk.symbols[naming.key].id
    for name in exports:
        walk.has_common_exports = True
        walk.export(name, walk.facts.defined(naming.key))
    if is_exports(walk, written):
        walk.exports_aliases.add(walk.scope.names[naming.name])


def bind_local(walk: ScriptWalk, name: Node, value: Expr, declared: Expr | None, home: Scope) -> Local:
    local = home.names[walk.text(name)] = Local(declared or UNKNOWN)
    # A variable that is declared `any` stays so, whatever it is given.
    walk.give(walk.text(name), local, UNKNOWN if declared == UNKNOWN else value)
    return local


def _is_require(walk: ScriptWalk, node: Node | None) -> bool:
    while node is not None and node.type == "member_expression":
        node = node.child_by_field_name("object")
    if node is None or node.type != "call_expression":
        return False
    return walk.text(node.child_by_field_name("function")) == "require"


def _define_enum(walk: ScriptWalk, node: Node, naming: Naming) -> None:
    body, outer = node.child_by_field_name("body"), walk.scope
    symbol = walk.new_symbol("enum", naming, walk.head(naming.whole, body))
    walk.facts.definitions.setdefault(naming.key, ClassDef(symbol.id, Form.OBJECT))
    walk.scope = Scope(outer, Kind.CLASS, naming.key, symbol)
    for member in children(body):
        name = member.child_by_field_name("name") or member
        text = walk.property_name(name)
        case = Naming(text, walk.declare(text), name, member, symbol, symbol.exported)
        constant = walk.new_symbol("constant", case, one_line(walk.text(member), SHORT_SIGNATURE))
        walk.visit_field(member, "value")
        walk.facts.definitions[case.key] = VariableDef(constant.id, walk.number_value)
    walk.scope = outer


def _define_namespace(walk: ScriptWalk, node: Node, naming: Naming) -> None:
    body, outer = node.child_by_field_name("body"), walk.scope
    signature = walk.head(naming.whole, body)
    for place, name in enumerate(walk.text(node.child_by_field_name("name")).split(".")):
        if place:
            naming = naming._replace(name=name, key=walk.declare(name), parent=walk.scope.symbol)
        merged = naming.key in walk.merges_into
        symbol = walk.new_symbol("namespace", naming._replace(key=naming.key + STATIC * merged), signature)
        if not merged:
            # One that is only declared may add to a namespace of the host or of a package.
            definition = ClassDef(symbol.id, Form.OBJECT, open=walk.is_ambient)
            walk.facts.definitions.setdefault(naming.key, definition)
        walk.scope = Scope(walk.scope, Kind.CLASS, naming.key + STATIC * merged, symbol)
        walk.scope.names = walk.namespaces.setdefault(walk.scope.key, {})
    if body is not None:
        walk_statements(walk, body)
    walk.scope = outer


@NODES.on("import_alias")
def _import_alias(walk: ScriptWalk, node: Node) -> None:
    name, *_, target = node.named_children
    walk.facts.definitions[walk.declare(walk.text(name))] = ForwardDef(0, walk.visit(target))
