"""The state of a walk over a Go file, and its types. A pointer is read as what it points to."""

from __future__ import annotations

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import NOTHING, Expr
from codeken.core.facts import Parameter, Passing, Role, Signature
from codeken.languages.go import GO
from codeken.languages.toolkit.typed import TypedWalk
from codeken.languages.toolkit.walk import Handlers, children, first_child

NODES: Handlers[GoWalk] = Handlers()
TYPES: Handlers[GoWalk] = Handlers()

KEY = "__key__"
PACKAGE_MARK = "<package"
UNNAMED_IMPORTS = "<imports>"
"""The key of what the file's imports give under other names than their paths suggest."""


class GoWalk(TypedWalk):
    handlers = NODES
    types = TYPES
    shared_scope = ""
    imported: list[Expr]
    """The packages that are imported under their own names."""
    unused: set[Expr]
    """Those of them that no code has named so far. Go refuses an unused import, so they go by other names."""

    def qualifier(self, token: Node) -> Expr:
        """What stands before a dot. If nothing has that name, it is a package that goes by another."""
        name = self.text(token)
        if (local := self.scope.find(name)) is not None:
            self.unused.discard(local.declared)
            return local.declared
        tolerant, self.tolerant = self.tolerant, self.tolerant or name.islower()
        named = self.read_name(token)
        self.tolerant = tolerant
        packages = [self.facts.member(one, name + PACKAGE_MARK) for one in self.imported if name.islower()]
        packages += [self.facts.member(self.facts.defined(UNNAMED_IMPORTS), name)] if packages else []
        return self.facts.first_of([named, *packages], fallback=0)

    def read_own_name(self, token: Node, role: Role = Role.READ) -> Expr:
        name = self.text(token)
        if GO.is_builtin(name) and self.scope.find(name) is None:
            return self.facts.add(e.Global(name))
        return self.read_name(token, role, as_type=role == Role.TYPE)

    def type_parameters(self, node: Node) -> tuple[Expr, ...]:
        groups = children(node.child_by_field_name("type_parameters"))
        written = [(name, group) for group in groups for name in group.children_by_field_name("name")]
        definitions, values = self.declare_type_parameters([self.text(name) for name, _ in written])
        for definition, (_, group) in zip(definitions, written, strict=True):
            definition.bound = self.type_in(group)
        return values

    def bind_parameters(self, listed: Node | None) -> list[Parameter]:
        parameters: list[Parameter] = []
        for group in children(listed):
            value, is_variadic = self.type_in(group), group.type == "variadic_parameter_declaration"
            passing = Passing.OTHER_POSITIONS if is_variadic else Passing.POSITION
            names = [self.text(name) for name in group.children_by_field_name("name")]
            for name in names or [f"argument {len(parameters) + 1}"]:
                self.bind(name, self.facts.builtin("Slice", value) if is_variadic else value)
                parameters.append(Parameter(name, passing, False, value, self.text_in(group, "type")))
        return parameters

    def signature(self, node: Node, symbol: int, receiver: tuple[Parameter, ...] = ()) -> Signature:
        """Read a signature, and bind its names in the current scope."""
        signature = Signature(symbol, (), type_parameters=self.type_parameters(node))
        signature.parameters = (*receiver, *self.bind_parameters(node.child_by_field_name("parameters")))
        result = node.child_by_field_name("result")
        if result is not None and result.type == "parameter_list":
            values = [parameter.value for parameter in self.bind_parameters(result)]
            signature.returns = values[0] if len(values) == 1 else self.facts.add(e.TupleOf(tuple(values)))
        else:
            signature.returns = self.type_of(result) if result else NOTHING
        signature.declared = self.text(result)
        return signature


@TYPES.on("type_identifier", "identifier", "qualified_type", "selector_expression", "generic_type")
def _named(walk: GoWalk, node: Node) -> Expr:
    name = node.child_by_field_name("type") or node if node.type == "generic_type" else node
    if name.named_child_count:
        named = walk.read_member(walk.qualifier(name.children[0]), name.children[-1], Role.TYPE)
    elif walk.text(name) == "any":
        return e.UNKNOWN
    else:
        named = walk.read_own_name(name, Role.TYPE)
    return walk.facts.instance(
        named, *map(walk.type_of, children(node.child_by_field_name("type_arguments")))
    )


@TYPES.on(
    "pointer_type", "parenthesized_type", "negated_type", "unary_expression", "parenthesized_expression"
)
def _inner(walk: GoWalk, node: Node) -> Expr:
    return walk.type_of(first_child(node))


@TYPES.on("type_elem", "type_constraint")
def _options(walk: GoWalk, node: Node) -> Expr:
    return walk.facts.either([walk.type_of(option) for option in children(node)])


@TYPES.on("slice_type", "array_type", "implicit_length_array_type")
def _slice(walk: GoWalk, node: Node) -> Expr:
    walk.visit_field(node, "length")
    return walk.facts.builtin("Slice", walk.type_in(node, "element"))


@TYPES.on("map_type")
def _map(walk: GoWalk, node: Node) -> Expr:
    return walk.facts.builtin("Map", walk.type_in(node, "key"), walk.type_in(node, "value"))


@TYPES.on("channel_type")
def _channel(walk: GoWalk, node: Node) -> Expr:
    value = walk.type_in(node, "value")
    return walk.facts.builtin("Map", value, value)  # A loop over a channel gives its values first.


@TYPES.on("function_type")
def _function(walk: GoWalk, node: Node) -> Expr:
    key = walk.unnamed_key("function")
    with walk.inside():
        walk.add_overload(key, walk.signature(node, 0))
    return walk.facts.defined(key)
