"""Import statements."""

from __future__ import annotations

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import Expr
from codeken.core.facts import ForwardDef, Role
from codeken.languages.python import FIXTURE
from codeken.languages.python.walk import NODES, PythonWalk
from codeken.languages.toolkit.scopes import Kind
from codeken.languages.toolkit.walk import has_token


@NODES.on("import_statement")
def _import(walk: PythonWalk, node: Node) -> None:
    for name, alias in _names(node):
        module = _refer_to_module(walk, name)
        if alias is None:
            top = walk.text(name.named_child(0))
            _bind(walk, top, walk.facts.add(e.Imported(top)))
        else:
            _bind(walk, walk.text(alias), module)


@NODES.on("import_from_statement")
def _import_from(walk: PythonWalk, node: Node) -> None:
    facts = walk.facts
    module_name = node.child_by_field_name("module_name")
    if module_name is None:
        return
    module = _refer_to_module(walk, module_name)
    if has_token(node, "wildcard_import"):
        facts.interface.stars.append(module)
    for name_node, alias in _names(node):
        name = walk.text(name_node)
        member = facts.member(module, name)
        walk.refer(member, Role.IMPORT, name, name_node)
        _bind(walk, walk.text(alias) or name, member)
        if facts.path.endswith("conftest.py") and walk.scope is walk.module:
            facts.definitions.setdefault(FIXTURE + name, ForwardDef(0, facts.member(module, FIXTURE + name)))


def _names(statement: Node) -> list[tuple[Node, Node | None]]:
    names = statement.children_by_field_name("name")
    return [(name.child_by_field_name("name") or name, name.child_by_field_name("alias")) for name in names]


def _refer_to_module(walk: PythonWalk, name: Node) -> Expr:
    specifier = "".join(walk.text(name).replace("\\", "").split())
    module = walk.facts.add(e.Imported(specifier))
    walk.refer(module, Role.IMPORT, specifier, name)
    return module


def _bind(walk: PythonWalk, name: str, target: Expr) -> None:
    if walk.home_of(name).kind is Kind.FUNCTION:
        walk.bind(name, target, is_definition=True)
    elif walk.current_definition(name) != ForwardDef(0, target):
        walk.define(name, walk.new_key(name), ForwardDef(0, target))
