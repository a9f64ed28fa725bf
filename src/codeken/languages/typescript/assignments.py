"""Assignments. In JavaScript many define something: an export, a field, a static or a prototype's method."""

from __future__ import annotations

from posixpath import basename, dirname

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.core.facts import STATIC, WHOLE_MODULE, ClassDef, Form, FunctionDef, Role, VariableDef
from codeken.languages.toolkit.builder import one_line
from codeken.languages.toolkit.scopes import Local
from codeken.languages.toolkit.walk import has_token
from codeken.languages.typescript import EXPORT
from codeken.languages.typescript.functions import This, define_function, prototype_of
from codeken.languages.typescript.interfaces import SHORT_SIGNATURE
from codeken.languages.typescript.jsdoc import declared_by
from codeken.languages.typescript.names import destructure, is_exports, read, read_member, read_owner
from codeken.languages.typescript.objects import created_from, define_entries, define_object, define_value
from codeken.languages.typescript.walk import FUNCTION_NODES, NODES, Naming, ScriptWalk, unwrapped


@NODES.on("assignment_expression")
def _assignment(walk: ScriptWalk, node: Node) -> Expr:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if left is None or right is None:
        return UNKNOWN
    if left.type == "member_expression" and (defined := _define_by_assignment(walk, node, left, right)):
        return defined
    if is_exports(walk, left):
        return walk.visit(right)
    is_computed_method = left.type == "subscript_expression" and right.type == "function_expression"
    if is_computed_method and (key := prototype_key(walk, left.child_by_field_name("object"))):
        walk.visit(left)
        return define_function(walk, right, None, This(key, walk.facts.add(e.SelfOf(key)))).value
    declared = declared_by(walk, walk.typed_comment(node))
    value = walk.visit(right)
    walk.contexts.expect(value, declared or UNKNOWN)
    destructure(walk, left, value, lambda target, part: assign(walk, target, part, node, declared))
    return value


@NODES.on("augmented_assignment_expression")
def _augmented(walk: ScriptWalk, node: Node) -> Expr:
    left, value = node.child_by_field_name("left"), walk.visit_field(node, "right")
    if left is None or walk.text(node.child_by_field_name("operator")) not in ("??=", "||=", "&&="):
        read(walk, left, Role.WRITE)
        return UNKNOWN
    local = walk.scope.find(walk.text(left))
    value = walk.facts.either((walk.value_of(local), value)) if local and not local.is_definition else value
    assign(walk, left, value, node, None)
    return value


def assign(walk: ScriptWalk, target: Node, value: Expr, statement: Node, declared: Expr | None) -> None:
    if target.type == "member_expression":
        _assign_member(walk, target, value, statement, declared)
        return
    name = walk.text(target)
    local = walk.scope.find(name)
    if local is None:
        read(walk, target, Role.WRITE)
    elif local.is_definition and (key := walk.key_of(local.values[0])):
        walk.refer(local.values[0], Role.WRITE, name, target)
        _add_value(walk, key, value, declared)
    else:
        walk.contexts.expect(value, local.declared)
        walk.give(name, local, declared or value)


def _add_value(walk: ScriptWalk, key: str, value: Expr, declared: Expr | None) -> None:
    variable = walk.facts.definitions.get(key)
    if type(variable) is not VariableDef:
        return
    if variable.declared:
        walk.contexts.expect(value, variable.value)
    elif declared is not None:
        variable.value, variable.declared = declared, True
    else:
        variable.value = walk.facts.either((variable.value, UNKNOWN if value in walk.untyped else value))


def _assign_member(
    walk: ScriptWalk, target: Node, value: Expr, statement: Node, declared: Expr | None
) -> None:
    facts = walk.facts
    owner = read_owner(walk, target.child_by_field_name("object"))
    name = target.child_by_field_name("property")
    member = read_member(walk, owner, name, Role.WRITE)
    receiver = facts.nodes[walk.without_tests(owner)]
    if type(receiver) is e.SelfOf and name is not None and receiver.key in walk.symbols:
        key, parent = f"{receiver.key}.{walk.text(name)}", walk.symbols[receiver.key]
        if key not in facts.definitions and not walk.typed:
            naming = Naming(walk.text(name), key, name, statement, parent, parent.exported)
            symbol = walk.new_symbol("field", naming, one_line(walk.head(statement, None), SHORT_SIGNATURE))
            facts.definitions[key] = VariableDef(symbol.id, NOTHING, per_instance=True)
        _add_value(walk, key, value, declared)
    else:
        walk.contexts.expect(value, member)
    if value > NOTHING and value not in walk.untyped and value not in walk.contexts:
        walk.know_path(walk.text(target), facts.add(e.Assigned(member, value)) if member else value)
    elif walk.tracks_paths:
        walk.know_path(walk.text(target), member)


def _define_by_assignment(walk: ScriptWalk, node: Node, left: Node, right: Node) -> Expr:
    """Gives nothing where the assignment is an ordinary one."""
    owner, name = left.child_by_field_name("object"), left.child_by_field_name("property")
    if owner is None or name is None:
        return UNKNOWN
    if is_exports(walk, left):
        walk.has_common_exports = True
        return export_unnamed(walk, WHOLE_MODULE, node, right)
    text = walk.text(name)
    if is_exports(walk, owner):
        walk.has_common_exports = True
        return _define_member(walk, Naming(text, EXPORT + text, name, node, walk.facts.file, True), right)
    if prototype := prototype_key(walk, left):
        return _replace_prototype(walk, prototype, right)
    if prototype := prototype_key(walk, owner):
        parent = walk.symbols[prototype]
        naming = Naming(text, f"{prototype}.{text}", name, node, parent, parent.exported)
        return _define_member(walk, naming, right, This(prototype, walk.facts.add(e.SelfOf(prototype))))

    key = _own_key(walk, owner) or (_local_object(walk, owner) if right.type in FUNCTION_NODES else "")
    holder = walk.facts.definitions.get(key)
    is_object = type(holder) is ClassDef and holder.form == Form.OBJECT
    member_key = key + ("." if is_object else STATIC) + text
    if not isinstance(holder, ClassDef | FunctionDef) or member_key in walk.facts.definitions:
        return UNKNOWN
    walk.visit(owner)
    parent = walk.symbols.get(key, walk.scope.symbol)
    naming = Naming(text, member_key, name, node, parent, parent.exported and key in walk.symbols)
    return _define_member(walk, naming, right, This(key, walk.facts.defined(key)))


def _own_key(walk: ScriptWalk, node: Node | None) -> str:
    """The key of the named class, function or object of this file that a name stands for."""
    if node is not None and node.type == "member_expression":
        owner, name = node.child_by_field_name("object"), walk.text(node.child_by_field_name("property"))
        if is_exports(walk, owner):
            keys = [EXPORT + name]
        else:
            outer = _own_key(walk, owner)
            keys = [f"{outer}.{name}", outer + STATIC + name] if outer else []
        return next((key for key in keys if key in walk.symbols), "")
    local = walk.scope.find(walk.text(node)) if node is not None and node.type == "identifier" else None
    key = walk.key_of(local.values[0]) if local and local.is_definition else ""
    return key if key in walk.symbols else ""


def _local_object(walk: ScriptWalk, node: Node) -> str:
    """The key of the object literal that a local of a function holds."""
    local = walk.scope.find(walk.text(node)) if node.type == "identifier" and not walk.typed else None
    key = walk.key_of(walk.value_of(local)) if local else ""
    definition = walk.facts.definitions.get(key)
    return key if type(definition) is ClassDef and definition.form == Form.OBJECT else ""


def prototype_key(walk: ScriptWalk, node: Node | None) -> str:
    """The key of the class behind `Name.prototype`."""
    if node is None or node.type != "member_expression" or not walk.text(node).endswith(".prototype"):
        return ""
    return class_key(walk, node.child_by_field_name("object"))


def class_key(walk: ScriptWalk, name: Node | None) -> str:
    key = _own_key(walk, name)
    definition = walk.facts.definitions.get(key)
    if type(definition) is FunctionDef:
        return prototype_of(walk, key)
    return key if type(definition) is ClassDef else ""


def _define_member(walk: ScriptWalk, naming: Naming, right: Node, this: This | None = None) -> Expr:
    code = unwrapped(right)
    if this is not None and code is not None and code.type in FUNCTION_NODES:
        own_this = None if code.type == "arrow_function" else this
        return define_function(walk, code, naming._replace(kind="method"), own_this).value
    declared = declared_by(walk, walk.typed_comment(naming.whole))
    define_value(walk, right, naming, "field" if this else "variable", declared)
    return walk.facts.defined(naming.key)


def inherit(walk: ScriptWalk, key: str, base: Expr) -> None:
    definition = walk.facts.definitions.get(key)
    if type(definition) is ClassDef:
        definition.bases += (base,)


def _replace_prototype(walk: ScriptWalk, key: str, right: Node) -> Expr:
    if right.type == "object":
        define_entries(walk, right, key, walk.symbols[key])
    else:
        inherit(walk, key, walk.visit(created_from(walk, right) or right))
    return walk.facts.instance(walk.facts.defined(key))


def export_unnamed(walk: ScriptWalk, export: str, statement: Node, written: Node) -> Expr:
    """Define `export default` or `module.exports`. What has no name of its own takes the file's."""
    facts, code = walk.facts, unwrapped(written) or written
    own_name = code.child_by_field_name("name") if code.type in (*FUNCTION_NODES, "class") else None
    name = walk.text(own_name) or _name_of_file(facts.path)
    key = facts.new_key(f"<{name}")
    if code.type == "object" and export == WHOLE_MODULE:
        value = define_object(walk, code, key, facts.file)
    elif code.type == "assignment_expression":
        value = walk.visit(code)
    else:
        define_value(
            walk, written, Naming(name, key, own_name or statement, statement, facts.file, True), "variable"
        )
        value = facts.defined(key)
    if own_name is not None and export != WHOLE_MODULE:
        walk.scope.names[name] = local = Local(is_definition=True)
        local.values.append(value)
    walk.export(export, value)
    return value


def export_entries(walk: ScriptWalk, literal: Node) -> None:
    """`Object.assign(exports, { ... })`."""
    key = walk.unnamed_key("exports")
    holder = define_object(walk, literal, key, walk.facts.file)
    walk.has_common_exports = True
    walk.facts.interface.open |= has_token(literal, "spread_element")
    for member in [member for member in walk.facts.definitions if member.rpartition(".")[0] == key]:
        name = member.rpartition(".")[2]
        walk.export(name, walk.facts.member(holder, name))


def exports_in_passing(walk: ScriptWalk, written: Node | None) -> tuple[list[str], Node | None]:
    """The exports that `var app = module.exports = value` sets on the way, and the value."""
    names = []
    while (node := unwrapped(written)) is not None and node.type == "assignment_expression":
        left = node.child_by_field_name("left")
        if is_exports(walk, left):
            names += [WHOLE_MODULE] if left and left.type == "member_expression" else []
        elif (
            left and left.type == "member_expression" and is_exports(walk, left.child_by_field_name("object"))
        ):
            names.append(walk.text(left.child_by_field_name("property")))
        else:
            break
        written = node.child_by_field_name("right")
    return names, written


def _name_of_file(path: str) -> str:
    name = basename(path)
    # The dots of a catch-all route, as in `[...slug].ts`, start no extension.
    dot = name.find(".", name.rfind("]") + 1)
    stem = name[:dot] if dot >= 0 else name
    return (basename(dirname(path)) if stem == "index" else stem) or "default"
