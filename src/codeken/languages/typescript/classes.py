"""Classes."""

from __future__ import annotations

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.core.facts import STATIC, ClassDef, Form, Role, VariableDef
from codeken.languages.toolkit.builder import one_line
from codeken.languages.toolkit.scopes import Kind, Local, Scope
from codeken.languages.toolkit.walk import children, has_token
from codeken.languages.typescript import CONSTRUCTOR
from codeken.languages.typescript.comments import Comment
from codeken.languages.typescript.functions import This, define_function
from codeken.languages.typescript.interfaces import SHORT_SIGNATURE, define_index, refer_to_overridden
from codeken.languages.typescript.jsdoc import declared_by, type_of_tag
from codeken.languages.typescript.literals import literals_in
from codeken.languages.typescript.names import read
from codeken.languages.typescript.signatures import Header, declare_type_parameters
from codeken.languages.typescript.types import named_type, type_arguments
from codeken.languages.typescript.walk import FUNCTION_NODES, ITEM, NODES, Naming, ScriptWalk, unwrapped

_FIELDS = ("field_definition", "public_field_definition")
_METHODS = ("method_definition", "method_signature", "abstract_method_signature")
_MAKES_A_FIELD = frozenset({"accessibility_modifier", "readonly", "override_modifier"})


@NODES.on("class")
def _class_expression(walk: ScriptWalk, node: Node) -> Expr:
    name = node.child_by_field_name("name")
    text = walk.text(name) or "class"
    return define_class(
        walk, node, Naming(text, walk.unnamed_key(text), name or node, node, walk.scope.symbol)
    )


def define_class(walk: ScriptWalk, node: Node, naming: Naming) -> Expr:
    facts, outer = walk.facts, walk.scope
    body = node.child_by_field_name("body")
    whole = node if naming.whole.type == "export_statement" else naming.whole
    symbol = walk.new_symbol("class", naming._replace(kind=""), walk.head(whole, body))
    definition = ClassDef(symbol.id, Form.CLASS)
    definition.enforced = node.type == "abstract_class_declaration"
    definition.abstract = definition.enforced or walk.is_ambient
    value = facts.define(naming.key, definition)

    scope = walk.scope = Scope(outer, Kind.BLOCK, naming.key, symbol)
    if node.type == "class" and (own_name := node.child_by_field_name("name")):
        scope.names[walk.text(own_name)] = local = Local(is_definition=True)
        local.values.append(value)
    for holder in {node, naming.whole}:
        for decorator in holder.children_by_field_name("decorator"):
            walk.visit(decorator)
    comment = walk.typed_comment(naming.whole)
    definition.type_parameters = declare_type_parameters(walk, node, comment)
    for heritage in node.named_children:
        if heritage.type == "class_heritage":
            _inherit(walk, definition, heritage, comment)
    for tag in comment.tags if comment else ():
        if tag.tag == "implements":
            definition.interfaces += (type_of_tag(walk, tag, Role.INHERIT),)
    scope.owner = naming.key
    _Members(walk, definition, naming.key).define(children(body))
    walk.scope = outer
    return value


def _inherit(walk: ScriptWalk, definition: ClassDef, heritage: Node, comment: Comment | None) -> None:
    for clause in children(heritage):
        if clause.type == "implements_clause":
            definition.interfaces += tuple(
                [named_type(walk, name, Role.INHERIT) for name in children(clause)]
            )
            continue
        written = clause.child_by_field_name("value") if clause.type == "extends_clause" else clause
        base = walk.facts.instance(read(walk, written, Role.INHERIT), *type_arguments(walk, clause))
        in_comment = type_of_tag(walk, comment.find("extends", "augments")) if comment else UNKNOWN
        definition.bases += (walk.facts.add(e.FirstKnown(in_comment, base)) if in_comment else base,)


class _Members:
    def __init__(self, walk: ScriptWalk, definition: ClassDef, key: str) -> None:
        self._walk, self._definition, self._key = walk, definition, key
        self._symbol = walk.scope.symbol
        self._instance = walk.facts.add(e.SelfOf(key))

    def define(self, members: list[Node]) -> None:
        decorators: list[Node] = []
        for member in members:
            if member.type == "decorator":
                decorators.append(member)
                continue
            if member.type in _METHODS or member.type in _FIELDS:
                self._define_named(member, decorators)
            elif member.type == "index_signature":
                define_index(self._walk, member, self._key)
            elif member.type == "class_static_block":
                self._later(self._this(static=True), self._key, member, None)
            decorators = []

    def _this(self, static: bool) -> This:
        return This(self._key, self._walk.facts.add(e.ClassOf(self._instance)) if static else self._instance)

    def _naming(self, name_node: Node, whole: Node, static: bool = False) -> Naming:
        name = self._walk.property_name(name_node)
        access = next((part for part in whole.children if part.type == "accessibility_modifier"), None)
        is_public = not name.startswith("#") and self._walk.text(access) != "private"
        key = self._key + (STATIC if static else ".") + name
        return Naming(name, key, name_node, whole, self._symbol, self._symbol.exported and is_public)

    def _define_named(self, member: Node, before: list[Node]) -> None:
        walk, definition = self._walk, self._definition
        name_node = member.child_by_field_name("name") or member.child_by_field_name("property")
        if name_node is None or not walk.property_name(name_node):
            return
        if name_node.type == "computed_property_name" and not walk.text(name_node).startswith("[Symbol."):
            definition.altered = True  # The member may have any name.
            walk.visit(name_node)
        tokens = {child.type for child in member.children}
        static = "static" in tokens or "static get" in tokens
        naming = self._naming(name_node, member, static)._replace(first=before[0] if before else None)
        decorators = before + member.children_by_field_name("decorator")
        if member.type in _FIELDS:
            self._define_field(member, naming, self._this(static), decorators)
        else:
            kind = "property" if tokens & {"get", "set", "static get"} else "method"
            defined = define_function(
                walk, member, naming._replace(kind=kind), self._this(static), None, decorators
            )
            self._add_implied_members(naming.name, defined.value, defined.header)
        if "abstract" in tokens and "?" not in tokens:
            definition.required += (naming.name,)
        if (definition.bases or definition.interfaces) and not static and naming.name != CONSTRUCTOR:
            refer_to_overridden(walk, self._key, naming)

    def _add_implied_members(self, name: str, method: Expr, header: Header) -> None:
        walk = self._walk
        if name in ("[Symbol.iterator]", "[Symbol.asyncIterator]"):
            item = walk.item_of(walk.facts.call(method))
            walk.facts.definitions[f"{self._key}.{ITEM}"] = VariableDef(0, item, declared=True)
        for written in header.parameters if name == CONSTRUCTOR else ():
            if written.pattern is not None and any(
                part.type in _MAKES_A_FIELD for part in written.node.children
            ):
                naming = self._naming(written.pattern, written.node)
                symbol = walk.new_symbol("field", naming, walk.head(written.node, None))
                walk.facts.definitions[naming.key] = VariableDef(
                    symbol.id, written.declared or UNKNOWN, declared=True
                )

    def _define_field(self, member: Node, naming: Naming, this: This, decorators: list[Node]) -> None:
        walk = self._walk
        annotation, value = member.child_by_field_name("type"), member.child_by_field_name("value")
        function = unwrapped(value)
        if function is not None and function.type in FUNCTION_NODES:
            declared = walk.type_of(annotation) if annotation else None
            define_function(walk, function, naming._replace(kind="method"), this, declared, decorators)
            return
        symbol = walk.new_symbol("field", naming, one_line(walk.head(member, None), SHORT_SIGNATURE))
        walk.scope.symbol = symbol
        for decorator in decorators:
            walk.visit(decorator)
        declared = walk.type_of(annotation) if annotation else declared_by(walk, walk.typed_comment(member))
        field = VariableDef(symbol.id, NOTHING if declared is None else declared, declared is not None)
        if annotation is not None or has_token(member, "readonly"):
            field.literals = literals_in(walk, annotation or value)
        walk.facts.definitions[naming.key] = field
        if value is not None:
            self._later(this, naming.key, value, field)
        walk.scope.symbol = self._symbol

    def _later(self, this: This, key: str, code: Node, field: VariableDef | None) -> None:
        """Walk an initialiser, which like a method sees all that the module declares."""
        walk = self._walk
        scope = Scope(walk.scope, Kind.FUNCTION, key, walk.scope.symbol)
        scope.owner, scope.receiver = this

        def initialise() -> None:
            value = walk.visit(code)
            if field is not None and field.declared:
                walk.contexts.expect(value, field.value)
            elif field is not None:
                field.value = walk.facts.either((field.value, value))

        walk.later(scope, initialise)
