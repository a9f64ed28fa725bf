"""Calls, with or without brackets, and the blocks that they are given."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.core.facts import CALL_MARK, Role, Signature
from codeken.languages.ruby.macros import run_macro
from codeken.languages.ruby.methods import ANY_ARGUMENTS, bind_parameters, declare_helper, define_helper
from codeken.languages.ruby.walk import CONSTANT_NODES, NODES, Context, RubyWalk, method_key
from codeken.languages.toolkit.dynamic import UNDECIDED
from codeken.languages.toolkit.walk import children, first_child

OF_BROKEN_CODE = re.compile(r"\b(?:LoadError|NameError|NoMethodError|ArgumentError)\b")
_EXPECT_FAILURE = frozenset({"assert_raises", "assert_raise", "must_raise", "to"})
_COPIES = ("dup", "clone")
_KEEP_THE_RECEIVER = frozenset({"freeze", "tap", "itself", "presence"})
_SENDS = frozenset({"send", "public_send", "__send__", "try"})
_PROBES = frozenset({"respond_to?", "method_defined?", "const_defined?", "try"})
_REBINDING = re.compile(r"(?:instance|class|module)_(?:eval|exec)|define_singleton_method|refine")
_MAKERS = frozenset({"Class", "Module", "Struct", "Data"})
# These run a block with the `self` that it was written with.
_ITERATORS = re.compile(
    r"each\w*|\w*map!?|(?:select|reject|filter|collect)!?|find\w*|detect|inject|reduce|\w+_by|times|loop|tap|then"
    r"|(?:any|all|none)\?|sum|count|fetch|g?sub!?|synchronize|catch|open"
)
_GROUPS = frozenset({"describe", "context", "feature", "shared_examples", "shared_context"})
_IMPLICIT_PARAMETERS = ("it", "_1", "_2", "_3")
_KEYWORDS = ("__FILE__", "__LINE__", "__ENCODING__")
_MEMOISED = frozenset({"let", "let!", "subject", "subject!"})
_RUN_ON_THE_CLASS = frozenset({"included", "prepended", "class_eval", "class_exec", "default_scope"})


@dataclass
class Arguments:
    positional: list[Expr] = field(default_factory=list)
    named: dict[str, Expr] = field(default_factory=dict)
    spreads: bool = False

    def call(self, callee: Expr, constructs: bool = False) -> e.Call:
        values, spreads = (*self.positional, *self.named.values()), self.spreads
        return e.Call(
            callee, values, tuple(self.named), spreads, spreads, (), constructs, bundles_keywords=True
        )


def read_arguments(walk: RubyWalk, nodes: list[Node]) -> Arguments:
    arguments = Arguments()
    for node in nodes:
        key, value = node.child_by_field_name("key"), walk.visit(node)
        if node.type == "pair" and key is not None and (name := walk.literal_name(key)):
            arguments.named[name] = value
        elif node.type in ("pair", "splat_argument", "hash_splat_argument", "forward_argument"):
            arguments.spreads = True
        elif node.type not in ("block_argument", "heredoc_body"):
            arguments.positional.append(value)
    return arguments


@NODES.on("pair")
def _pair(walk: RubyWalk, node: Node) -> Expr:
    key, value = node.child_by_field_name("key"), node.child_by_field_name("value")
    if value is None and key is not None and key.type == "hash_key_symbol":  # `total:` is `total: total`.
        return _identifier(walk, key)
    walk.visit(key)
    return walk.visit(value)


@NODES.on("block_argument")
def _block_argument(walk: RubyWalk, node: Node) -> None:
    inner = first_child(node)
    if inner is not None and inner.type == "simple_symbol":
        send(walk, UNKNOWN, walk.literal_name(inner), inner, Arguments(spreads=True))
    walk.visit(inner)


def send(walk: RubyWalk, receiver: Expr | None, name: str, token: Node, arguments: Arguments) -> Expr:
    """A call of a method. Without a receiver, it is one of `self` or else of the top level."""
    callee = _bare(walk, name) if receiver is None else walk.facts.add(e.Member(receiver, method_key(name)))
    call = walk.facts.add(arguments.call(callee))
    walk.refer(call, Role.CALL, name, token)
    return UNKNOWN if receiver == UNKNOWN else call


def _bare(walk: RubyWalk, name: str) -> Expr:
    facts, context = walk.facts, walk.context
    if helper := walk.scope.find(name + CALL_MARK):
        return facts.first_of(
            [helper.declared, UNKNOWN], 0
        )  # It is called in blocks, which may run anywhere.
    top_level = facts.add(e.Global(name))
    if not context.receiver and not context.is_foreign:
        return top_level
    options = [facts.add(e.Member(context.receiver, name))]
    if context.opening and context.is_foreign:
        context.opening.definition.open = True
        if context.in_body:  # A block in a class's body may be run on an instance or on the class.
            options.append(facts.member(context.opening.itself, name))
    return facts.first_of([*options, top_level, *([UNKNOWN] if context.is_foreign else [])], 0)


@NODES.on("identifier")
def _identifier(walk: RubyWalk, node: Node) -> Expr:
    name = walk.text(node)
    if local := walk.local(name):
        return walk.value_of(local)
    return UNKNOWN if name in _KEYWORDS else _call(walk, node, None, node)


@NODES.on("super")
def _super(walk: RubyWalk, token: Node, arguments: Arguments | None = None) -> Expr:
    context = walk.context
    if not (context.opening and context.method and context.receiver):
        return UNKNOWN
    above = walk.facts.add(e.Super(context.opening.key, context.receiver))
    return send(walk, above, context.method, token, arguments or Arguments(spreads=True))


@NODES.on("call")
def _explicit_call(walk: RubyWalk, node: Node) -> Expr:
    return _call(walk, node, node.child_by_field_name("receiver"), node.child_by_field_name("method"))


def _call(walk: RubyWalk, node: Node, written: Node | None, token: Node | None) -> Expr:
    name, context = walk.text(token) or "call", walk.context
    listed, block = node.child_by_field_name("arguments"), node.child_by_field_name("block")
    nodes, token = children(listed), token or node
    if written is None:
        if name in ("require", "require_relative", "autoload") and nodes:
            _require(walk, name, nodes[-1])
        elif context.in_body and context.opening and not context.is_foreign and run_macro(walk, name, node):
            return UNKNOWN
    may_fail = name in _EXPECT_FAILURE and bool(OF_BROKEN_CODE.search(walk.text(listed)))
    with walk.tolerating(may_fail):
        if name == "new" and (written is not None or _is_in_a_class_method(context)):
            value = receiver = _construct(walk, written, token, nodes)
        else:
            receiver = walk.visit(written) if written else context.receiver
            value = _dispatch(walk, receiver if written else None, name, token, nodes, listed is not None)
        if block is not None:
            _block_of_call(walk, block, name, written, receiver, nodes)
    if written is None and name in ("raise", "fail"):
        walk.reachable = False
        return NOTHING
    return value


def _is_in_a_class_method(context: Context) -> bool:
    return context.opening is not None and context.receiver == context.opening.itself


def _dispatch(
    walk: RubyWalk, receiver: Expr | None, name: str, token: Node, nodes: list[Node], has_list: bool
) -> Expr:
    facts, owner = walk.facts, walk.context.receiver if receiver is None else receiver
    if token.type == "super":
        return _super(walk, token, read_arguments(walk, nodes) if has_list else None)
    if name == "class" and receiver is not None:
        return receiver and facts.add(e.ClassOf(receiver))
    if named := walk.literal_name(nodes[0] if nodes else None):
        if name in _PROBES:
            walk.probed.add(named)
        if name in _SENDS and nodes[0].type == "simple_symbol":
            return send(walk, owner, named, nodes[0], read_arguments(walk, nodes[1:]))
        if name == "method" and owner:
            walk.refer(facts.member(owner, named), Role.READ, named, nodes[0])
    value = send(walk, receiver, name, token, read_arguments(walk, nodes))
    if name in _COPIES and owner:  # A class may define these to give something else.
        copier = facts.first_of([facts.member(owner, name), facts.add(e.Builtin("__same__"))])
        return facts.add(e.Call(copier, (owner,)))
    return owner if name in _KEEP_THE_RECEIVER else value


def _construct(walk: RubyWalk, written: Node | None, token: Node, nodes: list[Node]) -> Expr:
    """`Cart.new` is a call of the class, unless the class has a `new` of its own."""
    facts = walk.facts
    if written is not None and written.type in CONSTANT_NODES:
        made, token = walk.constant(written, role=None), written.child_by_field_name("name") or written
    else:
        made = walk.visit(written) if written else walk.context.receiver
    arguments = read_arguments(walk, nodes)
    if not made:
        return UNKNOWN
    call = facts.add(arguments.call(facts.first_of([facts.member(made, "new"), made]), constructs=True))
    walk.refer(call, Role.CALL, walk.text(token), token)
    return UNKNOWN if walk.text(token) in _MAKERS else call


def _require(walk: RubyWalk, how: str, written: Node) -> None:
    path = walk.literal_name(written)
    if how == "require_relative":
        specifier = path if path.startswith(".") else f"./{path}"
    else:  # Here a leading dot means the folder that the program was started in.
        specifier = path.removeprefix("./")
    if path and not path.startswith(("/", ":")) and (how == "require_relative" or specifier[:1] not in "./"):
        walk.refer(walk.facts.add(e.Imported(specifier)), Role.IMPORT, path, written)


def _block_of_call(
    walk: RubyWalk, block: Node, name: str, written: Node | None, receiver: Expr, nodes: list[Node]
) -> None:
    context = walk.context
    is_in_body = context.in_body and context.opening is not None and written is None
    if is_in_body and name in _RUN_ON_THE_CLASS:
        pass
    elif _REBINDING.fullmatch(name) or (name in ("new", "define") and walk.text(written) in _MAKERS):
        context = Context(context.nesting, is_foreign=True)
    elif is_in_body and context.opening:
        context = replace(context, receiver=context.opening.instance, is_foreign=True)
    elif context.opening and not _ITERATORS.fullmatch(name):
        context = replace(context, is_foreign=True)
    with walk.within(context):
        described = nodes[0] if name in _GROUPS and nodes and nodes[0].type in CONSTANT_NODES else None
        value = walk_block(walk, block, receiver if name in ("tap", "then") else UNKNOWN, described)
    if name in _MEMOISED and written is None:
        for helper in _helpers_of(walk, name, nodes):
            define_helper(walk, helper, Signature(0, ANY_ARGUMENTS, value))


def _helpers_of(walk: RubyWalk, macro: str, nodes: list[Node]) -> list[str]:
    return [*map(walk.literal_name, nodes[:1]), *(["subject"] if macro.startswith("subject") else [])]


def walk_block(walk: RubyWalk, block: Node, given: Expr = UNKNOWN, described: Node | None = None) -> Expr:
    """A block is walked where it stands, as code that may or may not run."""
    values: list[Expr] = []
    body, listed = block.child_by_field_name("body"), block.child_by_field_name("parameters")

    def walk_it() -> None:
        for name in _IMPLICIT_PARAMETERS if listed is None else ():
            walk.set_local(name, UNKNOWN)
        bind_parameters(walk, listed)
        if given and (first := first_child(listed)) is not None:
            walk.set_local(walk.text(first), given)
        if described is not None:
            _describe(walk, walk.constant(described, role=None))
        _declare_helpers(walk, children(body) if body is not None and body.type != "block" else [])
        walk.visit_to_end(body, values)

    reachable = walk.reachable
    with walk.inside():
        walk.loop(UNDECIDED, walk_it)
    walk.reachable = reachable
    return walk.facts.either(values)


def _describe(walk: RubyWalk, described: Expr) -> None:
    # The subject of a class is an instance, and that of a module is the module.
    subject = walk.all_of([walk.facts.instance(described), described])
    for name, value in (("described_class", described), ("subject", subject)):
        declare_helper(walk, name)
        define_helper(walk, name, Signature(0, ANY_ARGUMENTS, value))


def _declare_helpers(walk: RubyWalk, statements: list[Node]) -> None:
    for statement in statements:
        if statement.type == "method" and walk.context.opening is None:
            declare_helper(walk, walk.text_in(statement, "name"))
        elif statement.child_by_field_name("block") and not statement.child_by_field_name("receiver"):
            macro, listed = walk.text_in(statement, "method"), statement.child_by_field_name("arguments")
            for name in _helpers_of(walk, macro, children(listed)) if macro in _MEMOISED else ():
                declare_helper(walk, name)


@NODES.on("block", "do_block")
def _block(walk: RubyWalk, node: Node) -> Expr:
    return walk_block(walk, node)


@NODES.on("lambda")
def _lambda(walk: RubyWalk, node: Node) -> Expr:
    context = walk.context
    # In a class's body it is an option of some macro, which decides what it runs on.
    if context.in_body and context.opening:
        context = replace(context, receiver=context.opening.instance, is_foreign=True)
    results = walk.scope.results.returns
    count = len(results)
    with walk.within(context):
        walk_block(walk, node)
    del results[count:]  # Its `return` leaves only itself.
    return walk.core("Proc")
