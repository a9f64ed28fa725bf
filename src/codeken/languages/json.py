"""JSON, with comments or without: its keys. `package.json` and a tsconfig also say where modules are."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from codeken.core.facts import FileFacts
from codeken.languages.grammars import parse_with
from codeken.languages.keys import Key, declare_keys
from codeken.languages.language import ParseLimits
from codeken.languages.outlining import Outline, Outlined
from codeken.languages.plain import text_facts
from codeken.languages.toolkit.syntax import blank
from codeken.languages.typescript.manifests import describe_manifest

_STARTS_AN_OBJECT = re.compile(r"(?:\s|//[^\n]*+|/\*(?:[^*]|\*(?!/))*+\*/)*+\{")
_COMMENT = re.compile(rb'("(?:[^"\\\n]|\\.)*+"?)|//[^\n]*+|/\*.*?(?:\*/|\Z)', re.S)
_LAST_COMMA = re.compile(rb",(?=\s*+[}\]])")
# The grammar reads an exponent only without a plus sign.
_PLUS = re.compile(rb"(?<=\d[eE])\+")


class Json(Outlined):
    def extract(self, path: str, text: str, limits: ParseLimits) -> FileFacts:
        if text and not _STARTS_AN_OBJECT.match(text):
            return text_facts(path, text)
        source = text.encode()
        syntax = parse_with("json", source, limits, _simplified)
        outline = Outline(path, source, syntax.error_line)
        for value in syntax.root.named_children:
            if not outline.is_full:
                declare_keys(outline, _keys(outline, value))
        facts = outline.finish()
        describe_manifest(facts, path, text)
        return facts


def _simplified(source: bytes) -> bytes:
    source = _COMMENT.sub(lambda found: found[1] or blank(found[0]), source)
    return _PLUS.sub(b"0", _LAST_COMMA.sub(b" ", source))


def _keys(outline: Outline, value: Node | None) -> Iterator[Key]:
    for pair in value.named_children if value and value.type in ("object", "ERROR") else ():
        if pair.type == "pair" and (key := pair.child_by_field_name("key")):
            name = outline.text(key.start_byte + 1, key.end_byte - 1)
            members = partial(_keys, outline, pair.child_by_field_name("value"))
            yield Key(name, pair.start_byte, pair.end_byte, members)


JSON = Json()
