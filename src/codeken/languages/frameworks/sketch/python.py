"""Python, as a sketch."""

from __future__ import annotations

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

_COLLECTORS = {"list_splat_pattern": "*", "dictionary_splat_pattern": "**"}
_PATTERNS = ("pattern_list", "tuple_pattern", "list_pattern")


class PythonReader(Reader):
    branches = frozenset({"except_clause", "case_clause", "while_statement"})
    wrappers = frozenset({"parenthesized_expression", "await", "type", "decorator", "as_pattern_target"})

    def read_none(self, node: Node) -> Term:
        return t.Literal(None)

    def read_string(self, node: Node) -> Term:
        prefix = text(node.child(0)).lower()
        parts: list[Term] = []
        for child in children(node, "string_content", "interpolation"):
            content = text(child)
            if child.type == "interpolation":
                parts.append(self.field(child, "expression"))
            else:
                content = content.replace("{{", "{").replace("}}", "}") if "f" in prefix else content
                parts.append(t.Literal(content) if "r" in prefix else unescaped(content))
        return joined(parts)

    def read_concatenated_string(self, node: Node) -> Term:
        return joined(self.terms(node))

    def read_binary_operator(self, node: Node) -> Term:
        if text(field(node, "operator")) != "%":
            return self.read_binary_expression(node)
        return t.Call(t.Attribute(self.field(node, "left"), "%"), [self.field(node, "right")], {}, line(node))

    read_boolean_operator = Reader.read_binary_expression

    def read_conditional_expression(self, node: Node) -> Term:
        return t.Choice(self.terms(node)[::2])

    def read_attribute(self, node: Node) -> Term:
        name = text(field(node, "attribute"))
        return t.Attribute(self.field(node, "object"), t.CONSTRUCTOR if name == "__init__" else name)

    def read_subscript(self, node: Node) -> Term:
        return t.Index(self.field(node, "value"), self.field(node, "subscript"))

    def read_list(self, node: Node) -> Term:
        return t.Items(self.terms(node))

    read_tuple = read_set = read_expression_list = read_list

    def read_list_splat(self, node: Node) -> Term:
        return t.Spread(self.first(node))

    read_dictionary_splat = read_list_splat

    def read_dictionary(self, node: Node) -> Term:
        return t.Table(
            [
                (self.field(one, "key"), self.field(one, "value") if one.type == "pair" else self.term(one))
                for one in children(node)
            ]
        )

    def read_list_comprehension(self, node: Node) -> Term:
        clauses = children(node, "for_in_clause")
        if len(clauses) != 1:
            return t.Block(self.effects(children(node)))
        return self._loop(clauses[0], [self.field(node, "body")])

    read_generator_expression = read_list_comprehension

    def read_for_statement(self, node: Node) -> Term:
        return self._loop(node, self.effects(node.children_by_field_name("body")))

    def _loop(self, node: Node, body: list[Term]) -> Term:
        bind = self._bind(field(node, "left"), t.Name("<item>"))
        return t.Loop("<item>", self.field(node, "right"), [bind, *body])

    def read_call(self, node: Node) -> Term:
        callee = self.field(node, "function")
        if callee == t.Name("super"):
            return t.Name(t.SUPER)
        call, given = t.Call(callee, [], {}, line(node)), field(node, "arguments")
        for argument in [given] if given and given.type != "argument_list" else children(given):
            if argument.type == "keyword_argument":
                call.keywords[text(field(argument, "name"))] = self.field(argument, "value")
            elif argument.type == "dictionary_splat":
                call.keywords[t.OTHER_KEYWORDS] = self.first(argument)
            else:
                call.arguments.append(self.term(argument))
        return call

    def read_assignment(self, node: Node) -> Term:
        value = self.field(node, "right") if field(node, "right") else t.Typed(self.field(node, "type"))
        return self._bind(field(node, "left"), value)

    read_augmented_assignment = Reader.read_assignment_expression

    def read_as_pattern(self, node: Node) -> Term:
        return self._bind(field(node, "alias"), self.first(node))

    def read_named_expression(self, node: Node) -> Term:
        return self._bind(field(node, "name"), self.field(node, "value"))

    def _bind(self, target: Node | None, value: Term) -> Term:
        if target is None or target.type not in _PATTERNS:
            return t.Assign(self.term(target), value, line(target) if target else 0)
        whole = t.Name(f"<{target.start_byte}>")
        parts = [self._bind(part, t.Index(whole, t.Literal(n))) for n, part in enumerate(children(target))]
        return t.Block([t.Assign(whole, value), *parts])

    def read_import_statement(self, node: Node) -> Term:
        bindings: list[Term] = []
        for name, alias in _imported(node):
            module = name if alias else name.partition(".")[0]
            bindings.append(t.Assign(t.Name(alias or module), t.Import(module)))
        return t.Block(bindings)

    def read_import_from_statement(self, node: Node) -> Term:
        module = t.Import(text(field(node, "module_name")))
        if children(node, "wildcard_import"):
            return t.Star(module)
        return t.Block(
            [t.Assign(t.Name(alias or name), t.Attribute(module, name)) for name, alias in _imported(node)]
        )

    def read_decorated_definition(self, node: Node) -> Term:
        definition = self.field(node, "definition")
        if isinstance(definition, t.Assign) and isinstance(definition.value, t.Function | t.Class):
            definition.value.decorators = [self.term(one) for one in children(node, "decorator")]
        return definition

    def read_function_definition(self, node: Node) -> Term:
        name = text(field(node, "name"))
        return t.Assign(t.Name(t.CONSTRUCTOR if name == "__init__" else name), self.read_lambda(node))

    def read_lambda(self, node: Node) -> Term:
        parameters = [found for one in children(field(node, "parameters")) if (found := self._parameter(one))]
        takes_receiver = bool(parameters) and parameters[0].name in ("self", "cls")
        name, body = text(field(node, "name")), self.body(field(node, "body"), "block")
        return t.Function(name, parameters, body, [], line(node), end_line(node), takes_receiver)

    def _parameter(self, node: Node) -> t.Parameter | None:
        if node.type.endswith("_separator"):
            return None
        name = field(node, "name") or (node.named_child(0) if node.type == "typed_parameter" else node)
        declared = t.Typed(self.field(node, "type")) if field(node, "type") else OPAQUE
        fallback = t.Choice([self.field(node, "value"), declared]) if field(node, "value") else declared
        return t.Parameter(text(name).lstrip("*"), fallback, _COLLECTORS.get(name.type if name else "", ""))

    def read_class_definition(self, node: Node) -> Term:
        name, listed = text(field(node, "name")), children(field(node, "superclasses"))
        bases = [
            self.term(field(base, "value") if base.type == "subscript" else base)
            for base in listed
            if base.type != "keyword_argument"
        ]
        body = self.effects(node.children_by_field_name("body"))
        return t.Assign(t.Name(name), t.Class(name, bases, body, [], line(node), end_line(node)))


def _imported(statement: Node) -> list[tuple[str, str]]:
    names = statement.children_by_field_name("name")
    return [(text(field(name, "name") or name), text(field(name, "alias"))) for name in names]
