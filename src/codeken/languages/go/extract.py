"""A Go file's facts: its package and imports, and then its declarations."""

from __future__ import annotations

import re

import tree_sitter_go
from tree_sitter import Language, Node

from codeken.core import expressions as e
from codeken.core.facts import LOCAL_MARK, SCOPE_MARK, FileFacts, ForwardDef, Role

# `code` registers the nodes that it reads.
from codeken.languages.go import GO, OUTSIDE_TESTS, OWN_PACKAGE, code, scope_name  # noqa: F401
from codeken.languages.go.builds import is_built_by_default
from codeken.languages.go.walk import NODES, PACKAGE_MARK, UNNAMED_IMPORTS, GoWalk
from codeken.languages.language import ParseLimits
from codeken.languages.toolkit.comments import doc_before
from codeken.languages.toolkit.syntax import parse
from codeken.languages.toolkit.walk import first_child

_GRAMMAR = Language(tree_sitter_go.language())
_VERSION = re.compile(r"[/.]v\d+$")


def extract(path: str, text: str, limits: ParseLimits) -> FileFacts:
    source = text.encode()
    # The grammar wants a line end after the last declaration.
    syntax = parse(_GRAMMAR, source + b"\n", limits)
    walk = GoWalk(path, source, syntax)
    clause = next((node for node in syntax.root.named_children if node.type == "package_clause"), None)
    is_outside = path.endswith("_test.go") and walk.text(first_child(clause)).endswith("_test")
    own = OUTSIDE_TESTS if is_outside else OWN_PACKAGE
    walk.shared_scope = scope_name(path.rpartition("/")[0], own)
    walk.facts.share(walk.shared_scope + SCOPE_MARK)
    walk.facts.interface.stars.append(walk.facts.add(e.Imported(own)))
    walk.facts.interface.open = b"//go:generate" in source
    walk.facts.interface.alternative = not is_built_by_default(path, text)
    # An importer can ask a package for its own name, which need not be its folder's.
    own_name = walk.text(first_child(clause)) + PACKAGE_MARK
    walk.facts.define(own_name, ForwardDef(0, walk.facts.add(e.Imported(own))))
    walk.facts.share(f"{walk.shared_scope}.{own_name}", own_name)
    walk.facts.describe_file(doc_before(source, clause.start_byte) if clause else "")
    walk.imported, walk.unused = [], set()
    walk.visit_children(syntax.root)
    walk.walk_waiting_bodies()
    if not walk.unused:  # Left undefined, it may hold any name.
        walk.facts.define(UNNAMED_IMPORTS, ForwardDef(0, walk.facts.add(e.Imported(own))))
    return walk.finish()


@NODES.on("import_spec")
def _import(walk: GoWalk, node: Node) -> None:
    written = node.child_by_field_name("path") or node
    specifier, alias = walk.text(written)[1:-1], walk.text_in(node, "name")
    package = walk.facts.add(e.Imported(specifier))
    walk.refer(package, Role.IMPORT, specifier, written)
    if alias == ".":
        walk.facts.interface.stars.append(package)
        return
    name = alias or _VERSION.sub("", specifier).rpartition("/")[2]
    walk.bind(name, package)
    walk.facts.define(LOCAL_MARK + name, ForwardDef(0, package))
    if not alias:
        walk.imported.append(package)
        walk.unused |= set() if GO.is_standard_module(specifier) else {package}
