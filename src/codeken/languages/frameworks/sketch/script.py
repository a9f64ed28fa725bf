"""TypeScript and JavaScript, as a sketch."""

from __future__ import annotations

from collections.abc import Iterable

from tree_sitter import Node

from codeken.languages.frameworks.sketch import terms as t
from codeken.languages.frameworks.sketch.reader import (
    Reader,
    children,
    end_line,
    field,
    joined,
    line,
    text,
    unescaped,
)
from codeken.languages.frameworks.sketch.terms import OPAQUE, Term

_EXPORTS = t.Name(t.EXPORTS)
_THIS = t.Name("this")
_RECEIVER = t.Parameter("this", OPAQUE)


class ScriptReader(Reader):
    branches = frozenset({"catch_clause", "switch_case", "switch_default", "while_statement"})
    wrappers = frozenset(
        {"parenthesized_expression", "await_expression", "as_expression", "satisfies_expression"}
        | {"non_null_expression", "computed_property_name", "type_annotation", "generic_type"}
    )
    skipped = frozenset({"interface_declaration", "type_alias_declaration", "ambient_declaration", "regex"})

    def effects(self, nodes: Iterable[Node]) -> list[Term]:
        """Function declarations are hoisted."""
        return super().effects(sorted(nodes, key=lambda node: node.type != "function_declaration"))

    def read_identifier(self, node: Node) -> Term:
        name = text(node)
        return _EXPORTS if name == "exports" else t.Name(name)

    read_this = read_type_identifier = read_shorthand_property_identifier = read_identifier
    read_shorthand_property_identifier_pattern = read_identifier

    def read_super(self, node: Node) -> Term:
        return t.Name(t.SUPER)

    def read_null(self, node: Node) -> Term:
        return t.Literal(None)

    read_undefined = read_null

    def read_property_identifier(self, node: Node) -> Term:
        return t.Literal(text(node))

    def read_string(self, node: Node) -> Term:
        return unescaped(text(node)[1:-1])

    def read_template_string(self, node: Node) -> Term:
        return joined(
            [
                self.first(part) if part.type == "template_substitution" else unescaped(text(part))
                for part in children(node)
            ]
        )

    def read_member_expression(self, node: Node) -> Term:
        owner, name = self.field(node, "object"), text(field(node, "property"))
        return _EXPORTS if name == "exports" and owner == t.Name("module") else t.Attribute(owner, name)

    def read_nested_type_identifier(self, node: Node) -> Term:
        return t.Attribute(self.field(node, "module"), text(field(node, "name")))

    def read_subscript_expression(self, node: Node) -> Term:
        return t.Index(self.field(node, "object"), self.field(node, "index"))

    def read_array(self, node: Node) -> Term:
        return t.Items(self.terms(node))

    def read_spread_element(self, node: Node) -> Term:
        return t.Spread(self.first(node))

    def read_object(self, node: Node) -> Term:
        entries: list[tuple[Term, Term]] = []
        for entry in children(node):
            if entry.type == "pair":
                key = field(entry, "key")
                entries.append((self.term(key), _named(self.field(entry, "value"), text(key))))
            elif entry.type == "method_definition":
                entries.append((self.field(entry, "name"), self.read_arrow_function(entry)))
            else:
                entries.append((t.Literal(text(entry)[:100]), self.term(entry)))
        return t.Table(entries)

    def read_enum_declaration(self, node: Node) -> Term:
        members = children(field(node, "body"), "enum_assignment")
        table = t.Table([(self.field(one, "name"), self.field(one, "value")) for one in members])
        return t.Assign(self.field(node, "name"), table)

    def read_call_expression(self, node: Node) -> Term:
        function = field(node, "function") or field(node, "constructor")
        callee, arguments = self.term(function), self.terms(field(node, "arguments"))
        if function and (function.type == "import" or callee == t.Name("require")):
            match arguments:
                case [t.Literal(value=str(specifier))]:
                    return t.Import(specifier, whole=True)
            return t.Block(arguments)
        if callee == t.Name(t.SUPER):
            callee = t.Attribute(callee, t.CONSTRUCTOR)
        return t.Call(callee, arguments, {}, end_line(function or node))

    read_new_expression = read_call_expression
    read_augmented_assignment_expression = Reader.read_assignment_expression

    def read_assignment_expression(self, node: Node) -> Term:
        target = field(node, "left")
        value = _named(self.field(node, "right"), text(field(target, "property")))
        return t.Assign(self.term(target), value, line(node), declares=False)

    def read_variable_declarator(self, node: Node) -> Term:
        name = field(node, "name")
        return self._bind(name, _named(self._value_or_type(node), text(name)))

    def _value_or_type(self, node: Node) -> Term:
        if field(node, "value"):
            return self.field(node, "value")
        return t.Typed(self.field(node, "type")) if field(node, "type") else OPAQUE

    def _bind(self, target: Node | None, value: Term) -> Term:
        if target is None:
            return value
        if target.type.endswith("assignment_pattern"):
            return self._bind(field(target, "left"), t.Choice([value, self.field(target, "right")]))
        if target.type == "rest_pattern":
            return self._bind(target.named_child(0), value)
        if target.type not in ("object_pattern", "array_pattern"):
            return t.Assign(self.term(target), value, line(target))
        whole = t.Name(f"<{target.start_byte}>")
        steps: list[Term] = [t.Assign(whole, value)]
        for place, part in enumerate(children(target)):
            if part.type == "rest_pattern":
                steps.append(self._bind(part, whole))
            elif target.type == "array_pattern":
                steps.append(self._bind(part, t.Index(whole, t.Literal(place))))
            else:
                key = text(field(part, "key") or field(part, "left") or part)
                steps.append(self._bind(field(part, "value") or part, t.Attribute(whole, key)))
        return t.Block(steps)

    def read_for_in_statement(self, node: Node) -> Term:
        items = self.field(node, "right")
        if text(field(node, "operator")) == "in":
            items = t.Call(t.Attribute(t.Name("Object"), "keys"), [items], {}, line(node))
        body = self.effects(node.children_by_field_name("body"))
        return t.Loop("<item>", items, [self._bind(field(node, "left"), t.Name("<item>")), *body])

    def read_function_declaration(self, node: Node) -> Term:
        return t.Assign(self.field(node, "name"), self.read_arrow_function(node))

    def read_arrow_function(self, node: Node) -> t.Function:
        function = t.Function(text(field(node, "name")), [], [], [], line(node), end_line(node))
        for place, one in enumerate(
            node.children_by_field_name("parameter") or children(field(node, "parameters"))
        ):
            pattern, name = field(one, "pattern") or one, t.Name(f"<{place}>")
            collects = "*" if pattern.type == "rest_pattern" else ""
            function.parameters.append(t.Parameter(name.name, self._value_or_type(one), collects))
            function.body.append(self._bind(pattern, name))
            if any(child.type in ("accessibility_modifier", "readonly") for child in one.children):
                function.body.append(t.Assign(t.Attribute(_THIS, text(pattern)), name))
        function.body += self.body(field(node, "body"), "statement_block")
        return function

    read_function_expression = read_arrow_function

    def read_class_declaration(self, node: Node) -> Term:
        return t.Assign(self.field(node, "name"), self.read_class(node))

    read_abstract_class_declaration = read_class_declaration

    def read_class(self, node: Node) -> Term:
        heritage = [base for clause in children(node, "class_heritage") for base in children(clause)[:1]]
        bases = [
            self.term(field(base, "value") or base) for base in heritage if base.type != "implements_clause"
        ]
        fields = t.Function(t.FIELDS, [_RECEIVER], [], [], line(node), end_line(node), True)
        body: list[Term] = [t.Assign(t.Name(t.FIELDS), fields)]
        for member in children(field(node, "body")):
            name = text(field(member, "name") or field(member, "property"))
            if member.type == "method_definition":
                method = self.read_arrow_function(member)
                method.parameters.insert(0, _RECEIVER)
                method.takes_receiver = True
                body.append(t.Assign(t.Name(t.CONSTRUCTOR if name == "constructor" else name), method))
            elif member.type.endswith("field_definition"):
                value = _named(self._value_or_type(member), name)
                if any(child.type == "static" for child in member.children):
                    body.append(t.Assign(t.Name(name), value, line(member)))
                else:
                    fields.body.append(t.Assign(t.Attribute(_THIS, name), value, line(member)))
        return t.Class(text(field(node, "name")), bases, body, [], line(node), end_line(node))

    def read_import_statement(self, node: Node) -> Term:
        module = t.Import(text(field(node, "source"))[1:-1], whole=True)
        bindings: list[Term] = []
        for clause in children(node, "import_require_clause"):
            required = t.Import(text(field(clause, "source"))[1:-1], whole=True)
            bindings.append(t.Assign(self.first(clause), required))
        for part in (part for clause in children(node, "import_clause") for part in children(clause)):
            if part.type == "identifier":
                bindings.append(t.Assign(self.term(part), t.Attribute(module, "default")))
            elif part.type == "namespace_import":
                bindings.append(t.Assign(self.first(part), module))
            else:
                bindings += [t.Assign(t.Name(new), t.Attribute(module, old)) for old, new in _renamings(part)]
        return t.Block(bindings)

    def read_export_statement(self, node: Node) -> Term:
        module = t.Import(text(field(node, "source"))[1:-1], whole=True) if field(node, "source") else None
        is_default = any(child.type == "default" for child in node.children)
        if field(node, "value"):
            return _export("default", self.field(node, "value"), line(node))
        if declaration := field(node, "declaration"):
            steps = self.effects([declaration])
            names = [s.target.name for s in steps if isinstance(s, t.Assign) and isinstance(s.target, t.Name)]
            return t.Block(steps + [_export("default" if is_default else n, t.Name(n)) for n in names])
        if clauses := children(node, "export_clause"):
            pairs = _renamings(clauses[0])
            return t.Block(
                [_export(new, t.Attribute(module, old) if module else t.Name(old)) for old, new in pairs]
            )
        if module is None:
            return t.Assign(_EXPORTS, self.first(node), line(node), declares=False)
        namespaces = children(node, "namespace_export")
        return _export(text(namespaces[0].named_child(0)), module) if namespaces else t.Star(module)


def _renamings(clause: Node) -> list[tuple[str, str]]:
    names = [(text(field(one, "name")), text(field(one, "alias"))) for one in children(clause)]
    return [(name, alias or name) for name, alias in names]


def _export(name: str, value: Term, at_line: int = 0) -> Term:
    return t.Assign(t.Attribute(_EXPORTS, name), value, at_line)


def _named(value: Term, name: str) -> Term:
    if isinstance(value, t.Function) and name:
        value.name = name
    return value
