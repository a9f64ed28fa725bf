"""YAML: its keys, and the items of a list that have a `name` or an `id`.

Indentation alone gives two levels, and it survives the templates that Helm and Ansible put into such files.
The grammar does not, and it crashes on deep nesting.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, pairwise

from codeken.core.facts import FileFacts
from codeken.languages.keys import Key, declare_keys
from codeken.languages.language import ParseLimits
from codeken.languages.outlining import Outline, Outlined

_QUOTED = rb""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\n]|'')*+'"""
_PLAIN = rb"""[^\s"'{\[#|>?](?:[^:\n#]|:(?=\S)|(?<=\S)#)*+"""
_KEY = re.compile(rb"(?:[&!]\S*+ ++)*+(%s|%s)[ \t]*+:(?!\S)" % (_QUOTED, _PLAIN))
_NAMED_ITEM = re.compile(rb"- ++(?:name|id): ++(%s|%s)" % (_QUOTED, _PLAIN))
_CONTENT = re.compile(rb"^( *+)(?![#%]|\{[{%])\S", re.M)
_BEFORE_VALUE = re.compile(rb"(?:[ \t]|[&!]\S*+|#[^\n]*+)*+")
_DOCUMENT_MARK = re.compile(rb"^(?:---|\.\.\.)(?!\S)[^\n]*+", re.M)
_FLOW_TOKEN = re.compile(rb"""#[^\n]*+|[{}\[\],]|(%s|[^\s{}\[\],:]++)([ \t]*+:)?""" % _QUOTED)


class Yaml(Outlined):
    def extract(self, path: str, text: str, limits: ParseLimits) -> FileFacts:
        outline = Outline(path, text.encode())
        marks = [offset for mark in _DOCUMENT_MARK.finditer(outline.source) for offset in mark.span()]
        edges = [0, *marks, len(outline.source)]
        documents = zip(edges[::2], edges[1::2], strict=True)
        declare_keys(outline, chain.from_iterable(yaml_keys(outline, *span) for span in documents))
        return outline.finish()


def yaml_keys(outline: Outline, start: int, end: int) -> Iterator[Key]:
    """The keys of the value that lies between two offsets."""
    source = outline.source
    first = _CONTENT.search(source, start, end)
    if first is None:
        return
    if source.startswith(b"{", first.end(1)):
        yield from _flow_keys(outline, first.end(1), end)
        return
    for (at, _), (_, until) in pairwise(_entries(source, first, end)):
        if (key := _KEY.match(source, at, until)) and not _is_item(source, at):
            if key[1] != b"<<":
                yield Key(_name(key), at, until, partial(_members, outline, key.end(), until))
        elif item := _NAMED_ITEM.match(source, at, until):
            yield Key(_name(item), at, until, signature=f"- {_name(item)}")


def _entries(source: bytes, first: re.Match[bytes], end: int) -> Iterator[tuple[int, int]]:
    """Where each entry starts, with the end of the last line of content before it."""
    indent, is_list, last = len(first[1]), _is_item(source, first.end(1)), first.start()
    for line in _CONTENT.finditer(source, first.start(), end):
        at = line.end(1)
        # A list may be indented no further than the key that holds it.
        if at - line.start() <= indent and (is_list or not _is_item(source, at)):
            yield at, _line_end(source, last, end)
        last = at
    yield end, _line_end(source, last, end)


def _line_end(source: bytes, at: int, end: int) -> int:
    found = source.find(b"\n", at, end)
    return end if found < 0 else found


def _is_item(source: bytes, at: int) -> bool:
    return source.startswith((b"- ", b"-\n"), at)


def _members(outline: Outline, after_colon: int, end: int) -> Iterable[Key]:
    gap = _BEFORE_VALUE.match(outline.source, after_colon, end)
    at = gap.end() if gap else end
    if outline.source.startswith(b"\n", at):
        return yaml_keys(outline, at, end)
    return _flow_keys(outline, at, end) if outline.source.startswith(b"{", at) else ()


def _flow_keys(outline: Outline, start: int, end: int) -> Iterator[Key]:
    depth, key, last = 0, None, start
    for token in _FLOW_TOKEN.finditer(outline.source, start, end):
        if depth == 1 and key and token[0] in (b",", b"}"):
            yield Key(_name(key), key.start(), last, partial(_members, outline, key.end(), last))
            key = None
        elif depth == 1 and token[2] and not key:
            key = token
        depth += (token[0] in (b"{", b"[")) - (token[0] in (b"}", b"]"))
        last = token.end()
        if depth == 0:
            return


def _name(key: re.Match[bytes]) -> str:
    name = key[1].decode(errors="replace").strip()
    return name[1:-1] if name.startswith(("'", '"')) else name


YAML = Yaml()
