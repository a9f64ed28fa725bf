"""Lua: functions, the tables that hold them, `require`, and the calls that scopes and modules settle."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable
from posixpath import basename, commonpath, join
from typing import NamedTuple

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.catalog import folders_up
from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import FileFacts, ForwardDef, Role
from codeken.core.symbols import Symbol
from codeken.languages.grammars import parse_with
from codeken.languages.language import Layout, Location, ModuleFile, Package, ParseLimits
from codeken.languages.outlining import Outline, Outlined

_GLOBALS = "lua:"
_REQUIRED = "require "
_EXPORT = "export::"
_WHOLE = "="
_INDEXING = ("dot_index_expression", "method_index_expression")


class _Path(NamedTuple):
    """A chain of names, from a local of this file, a module or the globals."""

    names: str
    module: Expr = UNKNOWN
    is_global: bool = False

    def then(self, name: str) -> _Path:
        return self._replace(names=f"{self.names}.{name}".lstrip("."))


_Scope = ChainMap[str, _Path | None]


class Lua(Outlined):
    export_prefix = _EXPORT

    def extract(self, path: str, text: str, limits: ParseLimits) -> FileFacts:
        source = text.encode()
        syntax = parse_with("lua", source, limits)
        return _Reader(Outline(path, source, syntax.error_line)).facts(syntax.root)

    def locate(self, layout: Layout, folder: str, specifier: str) -> Location:
        """The search path is set when the program runs, so any folder may be its root."""
        if not specifier.startswith(_REQUIRED):
            return super().locate(layout, folder, specifier)
        stem = specifier.removeprefix(_REQUIRED).replace(".", "/")
        endings = (f"{stem}.lua", f"{stem}/init.lua")
        roots = [join(above, inner) for above in folders_up(folder) for inner in ("", "lua", "src", "lib")]
        paths = [path for root in roots for ending in endings if layout.has_file(path := join(root, ending))]
        if not paths and "/" in stem:
            paths = [p for end in endings for p in layout.files_named(basename(end)) if p.endswith(f"/{end}")]
            paths.sort(key=lambda path: -len(commonpath([path, folder])))
        return ModuleFile(paths[0]) if paths else Package(stem.partition("/")[0])


class _Reader:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._symbols: dict[str, Symbol] = {}
        self._calls: list[tuple[_Path, Node, Symbol | None]] = []
        self._returned = ""
        self._readers: dict[str, Callable[[Node, _Scope, Symbol | None], None]] = {
            "function_declaration": self._read_function,
            "variable_declaration": self._read_assignment,
            "assignment_statement": self._read_assignment,
            "function_call": self._read_call,
            "return_statement": self._read_return,
        }

    def facts(self, root: Node) -> FileFacts:
        outline = self._outline
        self._read(root, ChainMap(), None)
        for path, name, source in self._calls:
            outline.refer(self._target(path), Role.CALL, self._text(name), name.start_byte, source)
        for key, symbol in self._symbols.items():
            if self._returned and f"{key}.".startswith(f"{self._returned}."):
                symbol.exported = True
                exported = _EXPORT + (key[len(self._returned) + 1 :] or _WHOLE)
                if symbol.kind != "variable":
                    outline.definitions[exported] = ForwardDef(0, outline.defined(key))
        return outline.finish()

    def _text(self, node: Node | None) -> str:
        return self._outline.text(*node.byte_range) if node else ""

    def _target(self, path: _Path) -> Expr:
        outline = self._outline
        if path.module:
            return outline.member(path.module, path.names) if path.names else path.module
        if path.names in self._symbols:
            return outline.defined(path.names)
        if path.is_global:
            return outline.shared(_GLOBALS, path.names)
        return outline.add(e.Member(UNKNOWN, path.names.rpartition(".")[2])) if "." in path.names else UNKNOWN

    def _path(self, node: Node | None, scope: _Scope) -> _Path | None:
        if node is None:
            return None
        if node.type == "identifier":
            name = self._text(node)
            return scope.get(name, _Path(name, is_global=True))
        if node.type in _INDEXING:
            owner = self._path(node.children[0], scope)
            return owner and owner.then(self._text(node.children[-1]))
        specifier = self._required(node)
        return _Path("", self._outline.module(_REQUIRED + specifier)) if specifier else None

    def _required(self, node: Node) -> str:
        if node.type != "function_call" or self._text(node.children[0]) != "require":
            return ""
        arguments = node.children[-1].named_children
        is_literal = len(arguments) == 1 and arguments[0].type == "string"
        return self._text(arguments[0].child_by_field_name("content")) if is_literal else ""

    def _read(self, node: Node, scope: _Scope, source: Symbol | None) -> None:
        if reader := self._readers.get(node.type):
            reader(node, scope, source)
            return
        if node.type in ("block", "function_definition", "for_statement"):
            scope = scope.new_child()
        if node.type in ("parameters", "variable_list", "for_numeric_clause"):
            scope.update(dict.fromkeys(map(self._text, node.children_by_field_name("name"))))
        for child in node.named_children:
            self._read(child, scope, source)

    def _read_call(self, node: Node, scope: _Scope, source: Symbol | None) -> None:
        called = node.children[0]
        name = called.children[-1] if called.type in _INDEXING else called
        if specifier := self._required(node):
            module = self._outline.module(_REQUIRED + specifier)
            self._outline.refer(module, Role.IMPORT, specifier, node.start_byte, source)
        elif name.type == "identifier":
            path = self._path(called, scope) or _Path("" if name == called else f"?.{self._text(name)}")
            self._calls.append((path, name, source))
        for child in node.named_children:
            self._read(child, scope, source)

    def _bind(self, name: Node, scope: _Scope) -> _Path:
        """No global has a name with `<`."""
        path = scope[self._text(name)] = _Path(self._outline.new_key(f"<{self._text(name)}") + ">")
        return path

    def _read_function(self, node: Node, scope: _Scope, source: Symbol | None) -> None:
        if name := node.child_by_field_name("name"):
            is_local = node.children[0].type == "local"
            path = self._bind(name, scope) if is_local else self._path(name, scope)
            self._define(self._text(name), path, node, node, scope, source)

    def _read_assignment(self, node: Node, scope: _Scope, source: Symbol | None) -> None:
        is_local = node.type == "variable_declaration"
        assignment = next((c for c in node.named_children if c.type == "assignment_statement"), node)
        lists = {child.type: child for child in assignment.named_children}
        names = lists["variable_list"].children_by_field_name("name") if "variable_list" in lists else []
        values = (
            lists["expression_list"].children_by_field_name("value") if "expression_list" in lists else []
        )
        outer, bound = scope, scope.new_child()
        for place, name in enumerate(names):
            value = values[place] if place < len(values) else None
            alias = self._path(value, outer)
            # A script may keep what it requires in a global.
            if not is_local and not (alias and alias.module and name.type == "identifier"):
                alias = None
            if alias:
                bound[self._text(name)] = alias
            path = None if alias else self._bind(name, bound) if is_local else self._path(name, outer)
            if value and not alias:
                self._define(self._text(name), path, node, value, outer, source)
            elif value:
                self._read(value, outer, source)
        scope.update(bound.maps[0])

    def _read_return(self, node: Node, scope: _Scope, source: Symbol | None) -> None:
        values = node.named_children[0].named_children if node.named_children else []
        if len(scope.maps) == 1 and values:
            value = values[0]
            if value.type == "function_call" and self._text(value.children[0]) == "setmetatable":
                value = next(iter(value.children[-1].named_children), value)
            if path := self._path(value, scope):
                self._returned = path.names
            elif value == values[0]:
                self._returned = "return"
                stem = basename(self._outline.path).partition(".")[0]
                self._define(
                    stem * (value.type != "table_constructor"), _Path("return"), node, value, scope, None
                )
                return
        for value in values:
            self._read(value, scope, source)

    def _define(
        self, written: str, path: _Path | None, whole: Node, value: Node, scope: _Scope, source: Symbol | None
    ) -> None:
        """Functions get a symbol anywhere, and other values only as the file's own top-level names."""
        is_function = value.type in ("function_definition", "function_declaration")
        name, table = written.replace(":", "."), None
        if path and (is_function or (len(scope.maps) == 1 and name.isidentifier())):
            symbol = self._declare(name, path, whole, value, source, is_function, ":" in written)
            source, table = symbol, symbol
        if is_function:
            scope = scope.new_child()
            if ":" in written:
                scope["self"] = path and path._replace(names=path.names.rpartition(".")[0])
        for child in value.named_children if is_function or value.type == "table_constructor" else [value]:
            key, inner = child.child_by_field_name("name"), child.child_by_field_name("value")
            if path and child.type == "field" and inner and child.children[0].type == "identifier" and key:
                self._read_field(name, path.then(self._text(key)), child, inner, scope, source, table)
            else:
                self._read(child, scope, source)

    def _read_field(
        self,
        owner: str,
        path: _Path,
        field: Node,
        value: Node,
        scope: _Scope,
        source: Symbol | None,
        table: Symbol | None,
    ) -> None:
        key = path.names.rpartition(".")[2]
        alias = self._path(value, scope) if value.type == "identifier" else None
        if alias and alias.names in self._symbols and len(scope.maps) == 1:
            self._symbols[path.names] = self._symbols[alias.names]
            self._outline.definitions[path.names] = ForwardDef(0, self._outline.defined(alias.names))
        else:
            name = key if table or not owner else f"{owner}.{key}"
            self._define(name, path, field, value, scope.new_child(), source)

    def _declare(
        self,
        name: str,
        path: _Path,
        whole: Node,
        value: Node,
        parent: Symbol | None,
        is_function: bool,
        is_method: bool,
    ) -> Symbol:
        outline = self._outline
        parameters = value.child_by_field_name("parameters") if is_function else None
        head_end = parameters.end_byte if parameters else min(whole.end_byte, whole.start_byte + 200)
        head = outline.text(whole.start_byte, head_end)
        symbol = outline.declare(
            "method" if is_method else "function" if is_function else "variable",
            name,
            parent,
            *whole.byte_range,
            head if is_function else head.partition("\n")[0],
            doc=outline.comment_above(whole.start_byte, (b"--",)),
            exported=path.is_global,
        )
        if path.names not in self._symbols and not path.module:
            self._symbols[path.names] = symbol
            outline.offer(symbol, path.names, _GLOBALS if path.is_global else "")
        return symbol


LUA = Lua()
