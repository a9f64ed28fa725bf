"""Classes, structs, records, interfaces, enums and delegates, with their members."""

from __future__ import annotations

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import Expr
from codeken.core.facts import CALL_MARK, Binding, ClassDef, Form, FunctionDef, Signature, VariableDef
from codeken.core.symbols import Symbol
from codeken.languages.csharp import CONSTRUCTOR, CSHARP, ROOT, scope_name
from codeken.languages.csharp.functions import (
    bind_parameters,
    head,
    read_function,
    type_parameters,
    visit_attributes,
)
from codeken.languages.csharp.walk import NODES, CSharpWalk, child_of_type, generic_name, modifiers
from codeken.languages.toolkit.scopes import Kind
from codeken.languages.toolkit.typed import ITEM
from codeken.languages.toolkit.walk import children, has_token

INDEXER = "this[]"
_KINDS = {
    **dict.fromkeys(("class_declaration", "struct_declaration", "record_declaration"), "class"),
    "interface_declaration": "interface",
    "enum_declaration": "enum",
    "delegate_declaration": "type",
}
_SPECIAL = (
    "operator_declaration",
    "conversion_operator_declaration",
    "destructor_declaration",
    "indexer_declaration",
)
_VISIBLE = frozenset({"public", "protected"})


@NODES.on(*_KINDS)
def _type_declaration(walk: CSharpWalk, node: Node) -> None:
    token, body, facts = node.child_by_field_name("name"), node.child_by_field_name("body"), walk.facts
    if token is None:
        return
    kind, words, outer = _KINDS[node.type], modifiers(walk, node), walk.scope
    name = generic_name(walk.text(token), len(children(child_of_type(node, "type_parameter_list"))))
    symbol = walk.new_symbol(kind, token, node, head(walk, node, body), bool(words & _VISIBLE))
    key = facts.new_key(f"{outer.owner}.{name}" if outer.owner else name)
    is_primitive = (
        "primitive" in walk.text(child_of_type(node, "attribute_list")) and facts.path == "builtins.cs"
    )
    form = Form.INTERFACE if kind == "interface" else Form.PRIMITIVE if is_primitive else Form.CLASS
    definition = facts.definitions[key] = ClassDef(symbol.id, form, abstract="abstract" in words)
    definition.enforced = definition.abstract
    if not outer.owner:
        facts.share(f"{scope_name(walk.namespace)}.{name}", key)
    if "partial" in words:
        home = outer.receiver if outer.owner else facts.add(e.Imported(walk.namespace or ROOT))
        definition.parts = f"{scope_name(walk.namespace)}.{symbol.name}+"
        definition.altered = True  # A generator may write a further part.
        facts.share(definition.parts, key)

    with walk.inside(Kind.BLOCK, key, symbol):
        visit_attributes(walk, node)
        definition.type_parameters = type_parameters(walk, node)
        if "partial" in words:
            definition.part_of = facts.instance(facts.member(home, name), *definition.type_parameters)
        if kind == "type":
            taken = bind_parameters(walk, node.child_by_field_name("parameters"))
            for member in (CALL_MARK, "Invoke"):
                walk.add_overload(f"{key}.{member}", Signature(0, taken, walk.type_in(node)))
            definition.altered = True
            return
        members = _Members(walk, key, definition, symbol, "partial" in words)
        members.primary_constructor(child_of_type(node, "parameter_list"), node.type == "record_declaration")
        bases = [base for base in children(child_of_type(node, "base_list")) if base.type != "argument_list"]
        definition.bases = (facts.builtin("Enum"),) if kind == "enum" else tuple(map(walk.base_type, bases))
        members.define(body, is_struct=node.type == "struct_declaration" or has_token(node, "struct"))


class _Members:
    def __init__(
        self, walk: CSharpWalk, key: str, definition: ClassDef, symbol: Symbol, is_part: bool
    ) -> None:
        self._walk, self._key, self._definition, self._symbol = walk, key, definition, symbol
        self._is_part = is_part
        self._is_interface = definition.form == Form.INTERFACE

    def primary_constructor(self, listed: Node | None, is_record: bool) -> None:
        walk = self._walk
        if listed is None:
            return
        taken = bind_parameters(walk, listed)
        walk.add_overload(f"{self._key}.{CONSTRUCTOR}", Signature(0, taken))
        for parameter, node in zip(taken, children(listed) if is_record else (), strict=False):
            symbol = walk.new_symbol(
                "property", node.child_by_field_name("name") or node, node, walk.text(node), True
            )
            self._variable(parameter.name, symbol, parameter.value)
            del walk.scope.names[parameter.name]

    def define(self, body: Node | None, is_struct: bool) -> None:
        walk = self._walk
        with walk.inside(Kind.CLASS, self._key, self._symbol) as scope:
            scope.owner, scope.receiver = self._key, walk.facts.add(e.SelfOf(self._key))
            scope.searched = (scope.receiver,)
            self._define_all(body)
        key = f"{self._key}.{CONSTRUCTOR}"
        if not self._is_interface and (is_struct or key not in walk.facts.definitions):
            walk.add_overload(key, Signature(0, ()))

    def _define_all(self, body: Node | None) -> None:
        for member in body.named_children if body else ():
            kind = member.type
            if kind in ("method_declaration", "constructor_declaration", *_SPECIAL):
                self._method(member)
            elif kind in ("field_declaration", "event_field_declaration"):
                self._fields(member)
            elif kind in ("property_declaration", "event_declaration", "enum_member_declaration"):
                self._property(member)
            elif kind in _KINDS:
                _type_declaration(self._walk, member)
            elif kind == "ERROR" or kind.startswith("preproc"):
                self._define_all(member)

    def _variable(self, name: str, symbol: Symbol, value: Expr) -> None:
        self._walk.facts.definitions[f"{self._key}.{name}"] = VariableDef(symbol.id, value, declared=True)

    def _is_exported(self, words: set[str]) -> bool:
        return self._is_interface or bool(words & _VISIBLE)

    def _note_inheritance(self, node: Node, name: str, token: Node, symbol: Symbol, has_body: bool) -> None:
        words = modifiers(self._walk, node)
        if "abstract" in words or (self._is_interface and not has_body and "static" not in words):
            self._definition.required += (name,)
        if (self._definition.bases or self._is_part) and not words & {"static", "new"}:
            self._walk.refer_to_overridden(self._key, name, token, symbol)

    def _fields(self, node: Node) -> None:
        walk, words, declaration = (
            self._walk,
            modifiers(self._walk, node),
            child_of_type(node, "variable_declaration"),
        )
        for declarator in children(declaration)[1:]:
            token = declarator.child_by_field_name("name") or declarator
            kind = "constant" if "const" in words else "field"
            symbol = walk.new_symbol(kind, token, node, head(walk, node, None), self._is_exported(words))
            with walk.inside(Kind.FUNCTION, symbol=symbol):
                visit_attributes(walk, node)
                value = walk.type_in(declaration or node)
                if has_token(declarator, "="):
                    walk.visit_expecting(declarator.children[-1], value)
            self._variable(walk.text(token), symbol, value)

    def _property(self, node: Node) -> None:
        walk, token = self._walk, node.child_by_field_name("name") or node
        accessors, value = node.child_by_field_name("accessors"), node.child_by_field_name("value")
        is_case = node.type == "enum_member_declaration"
        exported = is_case or self._is_exported(modifiers(walk, node))
        signature = head(walk, node, None if is_case else accessors or value)
        symbol = walk.new_symbol("constant" if is_case else "property", token, node, signature, exported)
        with walk.inside(Kind.FUNCTION, symbol=symbol) as scope:
            visit_attributes(walk, node)
            declared = walk.facts.instance(walk.facts.defined(self._key)) if is_case else walk.type_in(node)
            scope.results.expected = declared
            walk.visit(accessors)
            walk.visit_expecting(value, declared)
        is_explicit = child_of_type(node, "explicit_interface_specifier") is not None
        if not is_explicit or f"{self._key}.{walk.text(token)}" not in walk.facts.definitions:
            self._variable(walk.text(token), symbol, declared)
        if not is_case:
            has_body = value is not None or any(
                one.child_by_field_name("body") for one in children(accessors)
            )
            self._note_inheritance(node, walk.text(token), token, symbol, has_body)

    def _method(self, node: Node) -> None:
        walk, words, listed = self._walk, modifiers(self._walk, node), node.child_by_field_name("parameters")
        token = node.child_by_field_name("name") or node.child_by_field_name("operator") or listed or node
        body = (
            node.child_by_field_name("body")
            or node.child_by_field_name("accessors")
            or node.child_by_field_name("value")
        )
        shown = self._shown_name(node, token)
        symbol = walk.new_symbol(
            "method", token, node, head(walk, node, body), self._is_exported(words), shown
        )
        signature = read_function(walk, node, symbol)
        signature.declares_only = body is None and "partial" in words
        if node.type == "constructor_declaration":
            if "static" not in words:
                walk.add_overload(f"{self._key}.{CONSTRUCTOR}", signature)
            return
        key = f"{self._key}.{shown}"
        # An explicit implementation is reached only through its interface.
        signature.is_hidden = child_of_type(node, "explicit_interface_specifier") is not None
        function = walk.add_overload(key, signature)
        if walk.text(listed).lstrip("( \n\t").startswith("this ") or "] this " in walk.text(listed):
            # As a member of its first argument it is bound, so that form is a definition of its own.
            walk.add_overload(f"{key}<this", signature, Binding.INSTANCE)
            walk.facts.share(f"{CSHARP.extension_scope}.{shown}", f"{key}<this")
        if shown == "GetEnumerator" and type(function) is FunctionDef:
            current = walk.facts.member(signature.returns, "Current")
            walk.facts.definitions.setdefault(f"{self._key}.{ITEM}", VariableDef(0, current, declared=True))
        if node.type == "method_declaration":
            self._note_inheritance(node, shown, token, symbol, body is not None)

    def _shown_name(self, node: Node, token: Node) -> str:
        walk = self._walk
        if node.type == "indexer_declaration":
            return INDEXER
        if node.type == "conversion_operator_declaration":
            return f"operator {walk.text_in(node, 'type').rpartition('.')[2]}"
        prefix = {"operator_declaration": "operator ", "destructor_declaration": "~"}.get(node.type, "")
        return prefix + walk.text(token)
