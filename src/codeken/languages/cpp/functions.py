"""Functions and methods, whether declared, defined in place, or defined apart from their class."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import DELEGATE, ClassDef, Form, Signature, VariableDef
from codeken.core.symbols import Symbol
from codeken.languages.cpp import CONSTRUCTOR, SCOPE
from codeken.languages.cpp.types import Declarator, bind_parameters, result_type
from codeken.languages.cpp.walk import CWalk
from codeken.languages.toolkit.scopes import Kind
from codeken.languages.toolkit.typed import ITEM
from codeken.languages.toolkit.walk import children


def parts_name(class_name: str) -> str:
    return f"{SCOPE}+{class_name}"


@contextmanager
def inside_qualifier(walk: CWalk, qualifier: list[Node | None]) -> Iterator[str]:
    """Walk what is defined as `Outer::Inner::name`. Gives the qualifier as a symbol's name has it."""
    names = [walk.text(segment).partition("<")[0] for segment in qualifier if segment is not None]
    if not names:
        yield ""
        return
    facts, key = walk.facts, walk.key_for(".".join(names)) + "+"
    key = facts.new_key(key) if walk.template else key
    owners = [
        walk.follow(qualifier[: length + 1], None, True)
        for length, one in enumerate(qualifier)
        if one is not None
    ]
    whole = facts.instance(owners[-1][0], *owners[-1][2])
    # Where its class is not found, the part does not show all of the members.
    part = ClassDef(0, Form.PART, type_parameters=walk.template, part_of=whole, altered=True)
    facts.definitions.setdefault(key, part)
    facts.share(parts_name(names[-1]), key)
    walk.template = (
        () if any(arguments for _, _, arguments in owners) else walk.template
    )  # It was the class's.
    with walk.inside(Kind.CLASS, key) as scope:
        scope.owner, scope.receiver = key, facts.add(e.SelfOf(key))
        # The qualifier may as well be a namespace, or a class inside another.
        scope.searched = (scope.receiver, *[named for named, _, _ in reversed(owners)])
        yield ".".join(names) + "."


def define_function(walk: CWalk, node: Node, declarator: Declarator, result: Expr) -> None:
    *qualifier, last = walk.segments(declarator.name)
    if last is None or declarator.function is None:
        return
    is_class_body = walk.home().kind is Kind.CLASS
    with inside_qualifier(walk, qualifier) as prefix:
        token = last.children[0] if last.type.startswith("template_") else last
        name, owner = walk.name_of(token), walk.home().key if prefix or is_class_body else ""
        symbol = _new_symbol(walk, node, token, prefix + name, is_member=bool(owner))
        class_name = prefix.rstrip(".").rpartition(".")[2] or walk.scope.symbol.short_name
        member = CONSTRUCTOR if owner and name == class_name else name
        key = walk.key_for(member)
        signature = _read(walk, node, declarator, result, symbol)
        walk.add_overload(key, signature)
        if owner:
            _note_member(walk, node, owner, member, token, symbol, signature)
    if prefix:
        walk.facts.share(f"{SCOPE}{walk.namespace}.{prefix}{name}", key)
    elif not owner:
        earlier = walk.home().names.get(name)
        is_static = _has_word(walk, node, "static") or (
            earlier is not None and earlier.declared == walk.facts.defined(key)
        )
        walk.publish(name, key, links_externally=not is_static)


def _has_word(walk: CWalk, node: Node, word: str) -> bool:
    return any(
        walk.text(part) == word for part in node.children if part.end_byte - part.start_byte == len(word)
    )


def _is_pure(walk: CWalk, node: Node) -> bool:
    return (
        walk.text(node).rstrip("; \t\n").replace(" ", "").endswith("=0")
        and node.child_by_field_name("body") is None
    )


def _is_only_declared(walk: CWalk, node: Node) -> bool:
    has_body = node.type == "function_definition" and node.children[-1].type != "pure_virtual_clause"
    return not has_body and not _is_pure(walk, node)


def _new_symbol(walk: CWalk, node: Node, token: Node, name: str, is_member: bool) -> Symbol:
    kind = "declaration" if _is_only_declared(walk, node) else "method" if is_member else "function"
    end = next(
        (part for part in node.children if part.type in ("field_initializer_list", "compound_statement")),
        None,
    )
    return walk.new_symbol(kind, token, node, walk.head(node, end), walk.is_header and walk.is_public, name)


def _read(walk: CWalk, node: Node, declarator: Declarator, result: Expr, symbol: Symbol) -> Signature:
    assert declarator.function is not None
    signature = Signature(
        symbol.id, (), type_parameters=walk.template, declares_only=_is_only_declared(walk, node)
    )
    walk.template, signature.declared = (), walk.text_in(node, "type")
    with walk.inside(Kind.FUNCTION, walk.unnamed_key(symbol.short_name), symbol) as scope:
        signature.parameters = bind_parameters(walk, declarator.function)
        trailing = next(
            (part for part in declarator.function.children if part.type == "trailing_return_type"), None
        )
        returns = scope.results.expected = walk.type_of(trailing) or result_type(walk, result, declarator)
        for part in node.children:
            if part.type in ("field_initializer_list", "compound_statement", "try_statement"):
                walk.visit(part)
        signature.returns = returns or walk.any_of([UNKNOWN, *scope.results.returns])
    return signature


def _note_member(
    walk: CWalk, node: Node, owner: str, name: str, token: Node, symbol: Symbol, signature: Signature
) -> None:
    facts, definition = walk.facts, walk.facts.definitions.get(owner)
    if type(definition) is not ClassDef:
        return
    if name == "operator->":
        facts.definitions[f"{owner}.{DELEGATE}"] = VariableDef(0, signature.returns, declared=True)
    elif name == "begin" and signature.returns:
        item = walk.any_of([facts.member(signature.returns, DELEGATE), signature.returns])
        facts.definitions.setdefault(f"{owner}.{ITEM}", VariableDef(0, item, declared=True))
    if _is_pure(walk, node) and not name.startswith("~"):
        definition.required, definition.abstract = (*definition.required, name), True
    if definition.part_of or (definition.bases and name != CONSTRUCTOR):
        walk.refer_to_overridden(owner, name, token, symbol)


def define_macro_block(walk: CWalk, node: Node, declarator: Declarator) -> None:
    """A macro that makes a function, as `TEST_F(Fixture, Name) { ... }` does in a subclass of its fixture."""
    arguments = children(declarator.function.child_by_field_name("parameters")) if declarator.function else []
    body, words = node.child_by_field_name("body"), [walk.text(argument) for argument in arguments]
    name = ".".join(word for word in words if word.isidentifier()) or walk.text(declarator.name)
    symbol = walk.new_symbol("function", declarator.name or node, node, walk.head(node, body), False, name)
    fixture = walk.facts.instance(walk.lookup(words[0], as_type=True)[0]) if len(words) > 1 else UNKNOWN
    with walk.inside(Kind.FUNCTION, walk.unnamed_key(name), symbol) as scope:
        scope.receiver, scope.searched = fixture, (fixture,) if fixture else ()
        walk.visit(body)
