"""A PHP file's facts: its namespaces, what it uses and requires, and then its code."""

from __future__ import annotations

import tree_sitter_php
from tree_sitter import Language, Node

from codeken.core import expressions as e
from codeken.core.facts import SCOPE_MARK, FileFacts, Role
from codeken.languages.language import ParseLimits

# It registers the nodes that it reads.
from codeken.languages.php import VENDOR, flow, scope_name  # noqa: F401
from codeken.languages.php.walk import FUNCTION, GLOBAL_CONSTANT, NODES, PhpWalk
from codeken.languages.toolkit.scopes import Kind, Scope
from codeken.languages.toolkit.syntax import parse
from codeken.languages.toolkit.walk import children, first_child

_GRAMMAR = Language(tree_sitter_php.language_php())
_MARKS = {"function": FUNCTION, "const": GLOBAL_CONSTANT}
_FOLDERS = {"__DIR__": ".", "dirname(__FILE__)": ".", "dirname(__DIR__)": "..", "dirname(__DIR__,2)": "../.."}


def extract(path: str, text: str, limits: ParseLimits) -> FileFacts:
    source = text.encode()
    syntax = parse(_GRAMMAR, source, limits, _without_xml_declarations)
    walk = PhpWalk(path, source, syntax)
    # The file's variables get a scope of their own, since its functions do not see them.
    walk.scope = Scope(walk.module, Kind.BLOCK, "", walk.facts.file)
    walk.visit_children(syntax.root)
    return walk.finish()


def _without_xml_declarations(source: bytes) -> bytes:
    """A template may start with one, which the grammar takes for an opening tag."""
    return source.replace(b"<?xml", b"     ")


@NODES.on("namespace_definition")
def _namespace(walk: PhpWalk, node: Node) -> None:
    with walk.apart(walk.scope):  # Closures mean the names of the namespace that they were written in.
        walk.walk_waiting_bodies()
    walk.namespace, walk.aliases = "".join(walk.text_in(node, "name").split()), {}
    walk.facts.share(scope_name(walk.namespace) + SCOPE_MARK)
    walk.visit_field(node, "body")


@NODES.on("namespace_use_declaration")
def _use(walk: PhpWalk, node: Node) -> None:
    facts, group = walk.facts, node.child_by_field_name("body")
    prefix = walk.text(first_child(node)) + "\\" if group else ""
    clauses = [part for part in children(group or node) if part.type == "namespace_use_clause"]
    for clause in clauses:
        # In `use function a, b` the word stands in the first clause, but holds for all.
        word = walk.text_in(node, "type") or walk.text_in(clause if group else clauses[0], "type")
        mark, qualified = _MARKS.get(word.lower(), ""), (prefix + walk.text(first_child(clause))).strip("\\")
        namespace, _, name = qualified.rpartition("\\")
        walk.aliases[(walk.text_in(clause, "alias") or name) + mark] = qualified
        walk.refer(walk.qualified(qualified, mark), Role.IMPORT, name, clause)
        if namespace:
            with walk.tolerating():
                walk.refer(
                    facts.member(facts.add(e.Imported(VENDOR + namespace)), name + mark),
                    Role.IMPORT,
                    name,
                    clause,
                )


@NODES.on("require_expression", "require_once_expression", "include_expression", "include_once_expression")
def _require(walk: PhpWalk, node: Node) -> None:
    walk.visit_children(node)
    written = first_child(node)
    while written is not None and written.type == "parenthesized_expression":
        written = first_child(written)
    path = walk.plain_string(written)
    if written is not None and written.type == "binary_expression":
        folder = _FOLDERS.get("".join(walk.text_in(written, "left").split()))
        rest = walk.plain_string(written.child_by_field_name("right"))
        path = folder + rest if folder and rest.startswith("/") else ""
    if path and not path.startswith(("/", "\\", VENDOR)):
        walk.refer(walk.facts.add(e.Imported(path)), Role.IMPORT, path, node)
