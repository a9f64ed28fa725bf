"""A Java file's facts: its package and imports, and then its types."""

from __future__ import annotations

import tree_sitter_java
from tree_sitter import Language, Node

from codeken.core import expressions as e
from codeken.core.facts import CALL_MARK, SCOPE_MARK, FileFacts, Role

# It registers the nodes that it reads.
from codeken.languages.java import SCOPE, code  # noqa: F401
from codeken.languages.java.walk import NODES, JavaWalk
from codeken.languages.language import ParseLimits
from codeken.languages.toolkit.syntax import parse
from codeken.languages.toolkit.walk import children, has_token

_GRAMMAR = Language(tree_sitter_java.language())


def extract(path: str, text: str, limits: ParseLimits) -> FileFacts:
    source = text.encode()
    syntax = parse(_GRAMMAR, source, limits)
    walk = JavaWalk(path, source, syntax)
    walk.visit_children(syntax.root)
    walk.facts.share(SCOPE + walk.package + SCOPE_MARK)
    # The last is searched first, and the file's own package hides what a wildcard brings.
    walk.facts.interface.stars.append(walk.facts.add(e.Imported(walk.package)))
    return walk.finish()


@NODES.on("package_declaration")
def _package(walk: JavaWalk, node: Node) -> None:
    walk.package = "".join(walk.text(children(node)[-1]).split())


@NODES.on("module_declaration")
def _module(walk: JavaWalk, node: Node) -> None:
    return None


@NODES.on("import_declaration")
def _import(walk: JavaWalk, node: Node) -> None:
    facts, written = walk.facts, children(node)[0]
    token = written.child_by_field_name("name") or written
    name, named = walk.text(token), walk.qualified(walk.text(written))
    member = facts.nodes[named]
    walk.imports_methods |= has_token(node, "static")
    if has_token(node, "asterisk"):
        facts.interface.stars.append(named)
    elif has_token(node, "static") and type(member) is e.Member:
        # Several classes may each give overloads of one name, so the class is searched as a whole.
        facts.interface.stars.append(member.owner)
        named = facts.first_of([facts.member(member.owner, name + CALL_MARK), named])
    elif walk.text(written).startswith("java."):
        walk.bind(name, facts.first_of([facts.add(e.Builtin(name)), named]), is_definition=True)
    else:
        walk.bind(name, named, is_definition=True)
    walk.refer(named, Role.IMPORT, name, token)
