"""Classes, interfaces, traits and enums, with their members."""

from __future__ import annotations

import re

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import (
    ANY_MEMBER,
    ClassDef,
    Form,
    ForwardDef,
    FunctionDef,
    Role,
    Signature,
    VariableDef,
)
from codeken.core.symbols import Symbol
from codeken.languages.php import CONSTRUCTOR, scope_name
from codeken.languages.php.docblocks import Docblock, Tag, best_type
from codeken.languages.php.functions import ANY_ARGUMENTS, head, modifiers, read_function
from codeken.languages.php.walk import (
    CONSTANT,
    GLOBAL_CONSTANT,
    NAMES,
    NODES,
    PROPERTY,
    Enclosing,
    PhpWalk,
    last_name,
)
from codeken.languages.toolkit.builder import Span
from codeken.languages.toolkit.scopes import Kind, Scope
from codeken.languages.toolkit.walk import children

_KINDS = {
    "class_declaration": "class",
    "trait_declaration": "class",
    "interface_declaration": "interface",
    "enum_declaration": "enum",
}
# These give a class no members, so a class that implements one is still known in full.
_BARE_INTERFACES = frozenset({"Countable", "JsonSerializable", "Stringable", "ArrayAccess", "Serializable"})
_METHOD_NAME = re.compile(r"(?<![\w\\])(?!callable|Closure)(\w+)\(")


@NODES.on(*_KINDS)
def _declaration(walk: PhpWalk, node: Node) -> None:
    token, facts = node.child_by_field_name("name"), walk.facts
    if token is None:
        return
    key, body = facts.new_key(walk.text(token)), node.child_by_field_name("body")
    with walk.apart(walk.module):
        symbol = walk.new_symbol(_KINDS[node.type], token, node, head(walk, node, body), exported=True)
    facts.share(f"{scope_name(walk.namespace)}.{walk.text(token)}", key)
    _Class(walk, node, key, symbol).define()


def define_anonymous_class(walk: PhpWalk, node: Node) -> Expr:
    key = walk.unnamed_key("class")
    _Class(walk, node, key, walk.scope.symbol).define()
    return walk.facts.defined(key)


@NODES.on("const_declaration")
def _constants(walk: PhpWalk, node: Node) -> None:
    owner, exported = walk.scope.owner, "private" not in modifiers(walk, node)
    for element in children(node):
        if element.type == "const_element" and (parts := children(element)):
            name = walk.text(parts[0])
            symbol = walk.new_symbol("constant", parts[0], node, head(walk, node, None), exported)
            with walk.inside(symbol=symbol):
                value = walk.visit(parts[-1]) if len(parts) > 1 else UNKNOWN
            key = f"{owner}.{name}{CONSTANT}" if owner else walk.facts.new_key(name + GLOBAL_CONSTANT)
            walk.facts.definitions[key] = VariableDef(symbol.id, value, declared=True)
            if not owner:
                walk.facts.share(f"{scope_name(walk.namespace)}.{name}{GLOBAL_CONSTANT}", key)


class _Class:
    def __init__(self, walk: PhpWalk, node: Node, key: str, symbol: Symbol) -> None:
        self._walk, self._node, self._key, self._symbol = walk, node, key, symbol
        self._docblock = Docblock(walk, node)
        is_trait, is_abstract = node.type == "trait_declaration", "abstract" in modifiers(walk, node)
        self._definition = walk.facts.definitions[key] = ClassDef(
            0 if node.type == "anonymous_class" else symbol.id,
            Form.INTERFACE if is_trait or node.type == "interface_declaration" else Form.CLASS,
            abstract=is_abstract,
            open=is_trait or bool(self._docblock.tags("mixin")),
        )
        self._enclosing = walk.classes[key] = Enclosing(key, self._definition, is_trait)

    def define(self) -> None:
        walk, node = self._walk, self._node
        with walk.apart(Scope(walk.module, Kind.CLASS, self._key, self._symbol)) as scope:
            scope.owner, scope.receiver = self._key, walk.facts.add(e.SelfOf(self._key))
            walk.visit_field(node, "attributes")
            self._definition.type_parameters = self._docblock.declare_templates()
            members = children(node.child_by_field_name("body"))
            self._inherit([member for member in members if member.type == "use_declaration"])
            if node.type == "enum_declaration":
                self._enum_members()
            # A method may assign to a property that is declared below it.
            for member in sorted(members, key=lambda member: member.type == "method_declaration"):
                self._member(member)
            self._documented_members()

    def _define(self, name: str, definition: FunctionDef | VariableDef | ForwardDef) -> None:
        self._walk.facts.definitions[f"{self._key}.{name}"] = definition

    def _inherit(self, uses: list[Node]) -> None:
        """A trait's members hide the parent's, and an interface's come last."""
        walk = self._walk
        tags = self._docblock.tags("extends", "implements", "template-extends", "template-implements")
        generic = {
            last_name(typed.written.partition("<")[0]): typed.value
            for typed in [self._docblock.typed(tag._replace(name="extends")) for tag in tags]
        }
        clauses = [
            part for part in children(self._node) if part.type in ("base_clause", "class_interface_clause")
        ]
        for clause in (*uses, *clauses):
            for written in [part for part in children(clause) if part.type in NAMES]:
                name = last_name(walk.text(written))
                base = walk.facts.instance(walk.read_class(written, Role.INHERIT))
                if name not in _BARE_INTERFACES:
                    self._definition.bases += (generic.get(name) or base,)
                if clause.type == "base_clause":
                    self._enclosing.parent = generic.get(name) or base
        if (
            not self._definition.symbol
        ):  # The references are the enclosing function's, which inherits nothing.
            for reference in reversed(walk.facts.references):
                if reference.role == Role.INHERIT and reference.source == self._symbol.id:
                    reference.role = Role.TYPE
                elif reference.line < walk.line(self._node):
                    break
        for use in uses:
            traits = [walk.resolve(walk.text(part)) for part in children(use) if part.type in NAMES]
            for rule in [
                rule for part in children(use) if part.type == "use_list" for rule in children(part)
            ]:
                self._adapt(rule, traits)

    def _adapt(self, rule: Node, traits: list[Expr]) -> None:
        """`A::run insteadof B` and `run as start`."""
        walk, facts = self._walk, self._walk.facts
        parts = [part for part in children(rule) if part.type != "visibility_modifier"]
        if len(parts) < 2 or not traits:
            return
        *trait, token = children(parts[0]) or [parts[0]]
        owners = [walk.read_class(trait[0])] if trait else traits
        name = walk.text(token)
        method = facts.first_of([facts.member(facts.instance(owner), name) for owner in owners])
        walk.refer(method, Role.READ, name, token)
        self._define(walk.text(parts[-1]) if rule.type == "use_as_clause" else name, ForwardDef(0, method))

    def _enum_members(self) -> None:
        case = self._walk.relative("self")
        for name, returns in (("from", case), ("tryFrom", case), ("cases", self._walk.array_of(case))):
            self._define(name, FunctionDef(0, (Signature(0, ANY_ARGUMENTS, returns),)))
        for name in ("name", "value"):
            self._define(name + PROPERTY, VariableDef(0, e.NOTHING, declared=True))

    def _member(self, node: Node) -> None:
        walk, token = self._walk, node.child_by_field_name("name")
        if node.type == "method_declaration" and token is not None:
            self._method(node, token)
        elif node.type == "property_declaration":
            self._properties(node)
        elif node.type == "enum_case" and token is not None:
            symbol = walk.new_symbol("constant", token, node, head(walk, node, None), exported=True)
            self._define(walk.text(token) + CONSTANT, VariableDef(symbol.id, walk.relative("self"), True))
            walk.visit_field(node, "value")
        elif node.type != "use_declaration":
            walk.visit(node)

    def _properties(self, node: Node) -> None:
        walk, exported = self._walk, "private" not in modifiers(self._walk, node)
        hooks = next((part for part in children(node) if part.type == "property_hook_list"), None)
        for element in [part for part in children(node) if part.type == "property_element"]:
            token = element.child_by_field_name("name") or element
            name = walk.text(token)[1:]
            symbol = walk.new_symbol("field", token, node, head(walk, node, hooks), exported, name)
            with walk.inside(symbol=symbol):
                walk.visit_field(node, "attributes")
                value = best_type(walk, node.child_by_field_name("type"), Docblock(walk, node).last("var"))
                walk.visit_field(element, "default_value")
            self._define(name + PROPERTY, VariableDef(symbol.id, value or e.NOTHING, declared=bool(value)))
            for hook in children(hooks):
                read_function(walk, hook, symbol)

    def _method(self, node: Node, token: Node) -> None:
        walk, name, body = self._walk, self._walk.text(token), node.child_by_field_name("body")
        is_private = "private" in modifiers(walk, node)
        symbol = walk.new_symbol("method", token, node, head(walk, node, body), not is_private)
        self._define(name, read_function(walk, node, symbol))
        # A trait's abstract method may be met by a parent, which comes after it in the order.
        if body is None and not self._enclosing.is_trait and name != CONSTRUCTOR:
            self._definition.required += (name,)
        if self._definition.bases and not is_private and name != CONSTRUCTOR:
            walk.refer_to_overridden(self._key, name, token, symbol)
        if name in ("__call", "__get"):
            self._define(ANY_MEMBER, VariableDef(0, UNKNOWN, declared=True))
        self._definition.open |= name == "__callStatic"

    def _documented_members(self) -> None:
        docblock, definitions = self._docblock, self._walk.facts.definitions
        for tag in docblock.tags("property", "property-read", "property-write"):
            typed = docblock.typed(tag)
            name = typed.variable[1:]
            if name and f"{self._key}.{name}{PROPERTY}" not in definitions:
                symbol = self._documented("property", name, tag)
                self._define(name + PROPERTY, VariableDef(symbol.id, typed.value, declared=True))
        for tag in docblock.tags("method"):
            found = _METHOD_NAME.search(tag.text)
            if found and f"{self._key}.{found[1]}" not in definitions:
                written = tag.text[: found.start()].strip().removeprefix("static ")
                symbol = self._documented("method", found[1], tag)
                signature = Signature(
                    symbol.id, ANY_ARGUMENTS, docblock.typed(tag._replace(text=written)).value
                )
                self._define(found[1], FunctionDef(symbol.id, (signature,)))

    def _documented(self, kind: str, name: str, tag: Tag) -> Symbol:
        source = self._walk.source
        end = source.find(b"\n", tag.start, self._node.start_byte)
        span = Span(tag.start, self._node.start_byte if end < 0 else end, tag.line, tag.line, tag.line)
        return self._walk.facts.symbol(
            kind, name, self._symbol, span, f"@{tag.name} {tag.text}", exported=True
        )
