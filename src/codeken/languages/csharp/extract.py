"""A C# file's facts: its namespaces and usings, and the types in them."""

from __future__ import annotations

import tree_sitter_c_sharp
from tree_sitter import Language, Node

from codeken.core import expressions as e
from codeken.core.facts import SCOPE_MARK, FileFacts, ForwardDef, Role

# `code` registers the nodes that it reads.
from codeken.languages.csharp import GLOBAL_USINGS, ROOT, code, scope_name  # noqa: F401
from codeken.languages.csharp.walk import NODES, CSharpWalk
from codeken.languages.language import ParseLimits
from codeken.languages.toolkit.conditionals import every_branch, first_branches_only
from codeken.languages.toolkit.scopes import Kind, Scope
from codeken.languages.toolkit.syntax import parse
from codeken.languages.toolkit.walk import children, has_token

_GRAMMAR = Language(tree_sitter_c_sharp.language())


def extract(path: str, text: str, limits: ParseLimits) -> FileFacts:
    source = text.encode()
    # The grammar reads only one branch of a conditional, so it first gets them all, as plain code.
    syntax = parse(_GRAMMAR, plain := every_branch(source), limits)
    if syntax.error_line and plain != source:
        syntax = parse(_GRAMMAR, source, limits, first_branches_only)
    walk = CSharpWalk(path, source, syntax)
    walk.imports_methods = True  # A project file, or any other file, can hold a `global using static`.
    walk.module.searched = (walk.facts.add(e.Imported(ROOT)),)
    walk.visit_children(syntax.root)
    return walk.finish()


@NODES.on("namespace_declaration", "file_scoped_namespace_declaration")
def _namespace(walk: CSharpWalk, node: Node) -> None:
    outer, outer_name = walk.scope, walk.namespace
    for part in "".join(walk.text_in(node, "name").split()).split("."):
        walk.namespace = f"{walk.namespace}.{part}".lstrip(".")
        walk.facts.share(scope_name(walk.namespace) + SCOPE_MARK)
        walk.scope = Scope(walk.scope, Kind.MODULE, "", outer.symbol)
        walk.scope.searched = (walk.facts.add(e.Imported(walk.namespace)),)
    for member in children(node)[1:]:
        walk.visit(member)
    if node.type == "namespace_declaration":
        walk.scope, walk.namespace = outer, outer_name


@NODES.on("using_directive")
def _using(walk: CSharpWalk, node: Node) -> None:
    facts, written, alias = walk.facts, children(node)[-1], node.child_by_field_name("name")
    dotted = "".join(walk.text(written).split()).removeprefix(ROOT)
    if has_token(node, "global"):
        facts.share(GLOBAL_USINGS)
    if alias is not None and alias != written:
        is_named = written.type in ("identifier", "qualified_name") and "<" not in dotted
        target = (
            walk.type_name(written, Role.IMPORT)[0]
            if is_named
            else facts.add(e.ClassOf(walk.type_of(written)))
        )
        walk.bind(walk.text(alias), target, is_definition=True)
        if has_token(node, "global"):
            facts.definitions[walk.text(alias)] = ForwardDef(0, target)
    elif has_token(node, "static"):
        facts.interface.stars.append(walk.type_name(written, Role.IMPORT)[0])
    else:
        imported = facts.add(e.Imported(dotted))
        walk.refer(imported, Role.IMPORT, dotted, written)
        # Inside a namespace, the name may be that of a namespace within it.
        facts.interface.stars.append(walk.type_name(written, None)[0] if walk.namespace else imported)
