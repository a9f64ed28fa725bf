"""TOML: tables and keys. `Cargo.toml` also says where a crate's modules are."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import partial
from posixpath import basename
from typing import Any

from tree_sitter import Node

from codeken.core.facts import FileFacts
from codeken.languages.grammars import parse_with
from codeken.languages.keys import Key, declare_keys
from codeken.languages.language import ParseLimits
from codeken.languages.outlining import Outline, Outlined

_CARGO_KEYS = ("lib", "bin", "dependencies", "dev-dependencies", "build-dependencies", "target")
_CARGO_MEMBERS = {"package": "name", "workspace": "dependencies"}
_BRACKETS = {"table": "[{}]", "table_array_element": "[[{}]]"}


class Toml(Outlined):
    def extract(self, path: str, text: str, limits: ParseLimits) -> FileFacts:
        source = text.encode()
        syntax = parse_with("toml", source, limits)
        outline = Outline(path, source, syntax.error_line)
        declare_keys(outline, _keys(outline, syntax.root))
        if basename(path) == "Cargo.toml":
            outline.interface.manifest = _cargo_manifest(text)
        return outline.finish()


def _keys(outline: Outline, holder: Node) -> Iterator[Key]:
    for node in holder.named_children:
        if node.type == "pair" or node.type in _BRACKETS:
            parts = [child for child in node.named_children if child.type != "comment"]
            name = _name(outline, parts[0])
            is_inline = parts[-1].type == "inline_table" and node.type == "pair"
            # A table runs on to the next, but the comments at its end are about that one.
            end = node.end_byte if len(parts) == 1 else parts[-1].end_byte
            members = partial(_keys, outline, parts[-1] if is_inline else node)
            yield Key(name, node.start_byte, end, members, _BRACKETS.get(node.type, "{}").format(name))


def _name(outline: Outline, key: Node) -> str:
    if key.type == "dotted_key":
        return ".".join(_name(outline, part) for part in key.named_children)
    return outline.text(key.start_byte, key.end_byte).strip("\"'")


def _cargo_manifest(text: str) -> dict[str, Any] | None:
    import tomllib

    try:
        data = tomllib.loads(text)
    except (ValueError, RecursionError):
        return None
    manifest = {key: data[key] for key in _CARGO_KEYS if key in data}
    for table, key in _CARGO_MEMBERS.items():
        if isinstance(data.get(table), dict):
            manifest[table] = {key: data[table][key]} if key in data[table] else {}
    # Dates and numbers of any size become text, which every store can hold.
    plain: dict[str, Any] = json.loads(json.dumps(manifest, default=str), parse_int=str)
    return plain


TOML = Toml()
