"""Markdown and MDX: sections, the keys of the front matter, links, and the code that a page describes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from posixpath import join
from typing import NamedTuple
from urllib.parse import unquote

from codeken.core.documents import DocumentFacts
from codeken.core.facts import FileFacts, Role
from codeken.core.symbols import Symbol
from codeken.languages.claims import Claims
from codeken.languages.front_matter import find_block, read_block
from codeken.languages.keys import Key, declare_keys
from codeken.languages.language import Layout, Location, ParseLimits
from codeken.languages.outlining import MAX_MINOR_SYMBOLS, Holders, Outline, Outlined, is_external
from codeken.languages.toolkit.syntax import blank
from codeken.languages.yaml import yaml_keys

_TOML_KEY = re.compile(rb"^\[*+([\w.-]++)(?:[ \t]*+=|\])[^\n]*+", re.M)
_HIDING = re.compile(rb"^[ \t>]*+(?:[-*] ++|\d++\. ++)?(`{3,}+(?![^\n`]*+`)|~{3,}+)|<!--|\{/\*|`++", re.M)
_HEADING = re.compile(
    rb"^ {0,3}+(#{1,6}+)[ \t]++([^\n]++)"
    rb"|^ {0,3}+((?![-*+] |\d++\. |---|[>|<#])\S[^\n]*+)\n {0,3}+(=++|-++)[ \t]*+$",
    re.M,
)
_LINK = re.compile(
    rb"\]\([ \t]*+(?:<([^<>\n]*+)>|((?:[^\s()]|\([^\s()]*+\))++))"
    rb"|^ {0,3}+\[(?!\^)[^\]\n]++\]:[ \t]*+<?([^\s>]++)"
    rb"|\s(?:href|src)=[\"']([^\"'\n]++)",
    re.M,
)
_IMPORT = re.compile(rb"^(?:import|export|\})(?:[^\n\"']*\bfrom)?[ \t]*+[\"']([^\"'\n]++)", re.M)
_OWN_ANCHOR = re.compile(r"\\?\{(?:/\* ?)?#([\w-]++) ?(?:\*/)?\}$")
_DECORATION = re.compile(
    r"!\[[^\[\]]*+\]\([^()]*+\)|\]\([^()]*+\)|</?(?:a|img|span|code|b|em|sup|br)\b[^<>]*+>|`|\*\*"
)
_LINK_START = re.compile(r"\[(?=(?:[^\[\]]|\[[^\[\]]*+\])*+\]\()(?<!!\[)")
_LONGEST_HEADING = 1000
_PAGES = (".md", ".mdx", "/README.md", "/index.md", "/index.mdx")
_IMPORTED = "import "
_ANCHOR = "#"


class _Heading(NamedTuple):
    level: int
    title: str
    anchor: str
    start: int


class Markdown(Outlined):
    def __init__(self, has_imports: bool) -> None:
        self._has_imports = has_imports

    def extract(self, path: str, text: str, limits: ParseLimits) -> FileFacts:
        outline = Outline(path, text.encode())
        (document, body), claims = _read_front_matter(outline), Claims(outline)
        blocks, prose = _without_code(blank(outline.source[:body]) + outline.source[body:], claims)
        headings = list(_headings(blocks, body))
        holders = Holders(outline, _declare_sections(outline, headings))
        for link in _LINK.finditer(prose):
            target = link[link.lastindex or 0].decode(errors="replace")
            if not is_external(target):
                _link(outline, target, link.start(link.lastindex or 0), holders.at(link.end() - 1))
                claims.add_link(target, link.end() - 1)
        for found in _IMPORT.finditer(prose) if self._has_imports else ():
            specifier = found[1].decode(errors="replace")
            outline.refer(outline.module(_IMPORTED + specifier), Role.IMPORT, specifier, found.end(), None)
        document.title = document.title or next((heading.title for heading in headings), "")
        claims.publish(document)
        return outline.finish()

    def locate(self, layout: Layout, folder: str, specifier: str) -> Location:
        if specifier.startswith(_IMPORTED):
            from codeken.languages.typescript import TYPESCRIPT

            return TYPESCRIPT.locate(layout, folder, specifier.removeprefix(_IMPORTED))
        return super().locate(layout, folder, specifier)

    def candidates(self, folder: str, specifier: str) -> list[str]:
        """Site generators let a link leave out the extension."""
        path = join(folder, specifier).strip("/")
        return [path, *(path.removesuffix(".html") + ending for ending in _PAGES)]


def _read_front_matter(outline: Outline) -> tuple[DocumentFacts, int]:
    """Gives what it says, and the offset of the body."""
    block = find_block(outline.source)
    if block is None:
        return DocumentFacts(), 0
    if block.is_toml:
        lines = _TOML_KEY.finditer(outline.source, block.start, block.end)
        keys = [Key(line[1].decode(), *line.span()) for line in lines]
    else:
        keys = list(yaml_keys(outline, block.start, block.end))
    declare_keys(outline, keys)
    document = read_block(outline.source, block)
    outline.describe_file(document.title)
    return document, block.body


def _without_code(source: bytes, claims: Claims) -> tuple[bytes, bytes]:
    """The text with blocks of code and comments blanked, and that with inline code blanked too."""
    blocks, prose, at = bytearray(source), bytearray(source), 0
    while opener := _HIDING.search(source, at):
        start, at = opener.span()
        if opener[0].startswith(b"`") and not opener[1]:
            end = source.find(opener[0], at, at + _LONGEST_HEADING)
            if end >= 0 and b"\n\n" not in source[at:end] and not source.startswith(b"\n```", end - 1):
                claims.add_span(source[at:end].decode(errors="replace").strip(), start)
                at = end + len(opener[0])
                prose[start:at] = blank(source[start:at])
            continue
        if opener[1]:
            closer = rb"^[ \t>]*+%s{%d,}+[ \t]*+$" % (opener[1][:1], len(opener[1]))
        else:
            closer = b"-->" if opener[0] == b"<!--" else rb"\*/\}"
        found = re.compile(closer, re.M).search(source, at)
        at = found.end() if found else len(source)
        if opener[1]:
            claims.add_fence(source[opener.end() : at].decode(errors="replace"), opener.end())
        blocks[start:at] = prose[start:at] = blank(source[start:at])
    return bytes(blocks), bytes(prose)


def _headings(source: bytes, body: int) -> Iterator[_Heading]:
    anchors: Counter[str] = Counter()
    for found in _HEADING.finditer(source, body):
        level = len(found[1]) if found[1] else 1 if found[4].startswith(b"=") else 2
        written = (found[2] or found[3])[:_LONGEST_HEADING].decode(errors="replace").strip()
        if (bare := written.rstrip("#")).endswith(" "):
            written = bare.rstrip()
        own = _OWN_ANCHOR.search(written)
        written = _LINK_START.sub("", written[: own.start()] if own else written)
        if title := " ".join(_DECORATION.sub("", written).split()):
            anchor = own[1].lower() if own else re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            repeats = anchors[anchor]
            anchors[anchor] += 1
            yield _Heading(level, title, f"{anchor}-{repeats}" if repeats else anchor, found.start())


def _declare_sections(outline: Outline, headings: list[_Heading]) -> list[tuple[int, int, Symbol]]:
    """A page with too many headings keeps its upper levels."""
    while len(headings) > MAX_MINOR_SYMBOLS and (deepest := max(h.level for h in headings)) > 2:
        headings = [heading for heading in headings if heading.level < deepest]
    sections = []
    around: list[tuple[int, Symbol]] = []
    for place, (level, title, anchor, start) in enumerate(headings[:MAX_MINOR_SYMBOLS]):
        following = (other.start for other in headings[place + 1 :] if other.level <= level)
        end = next(following, len(outline.source))
        around = [outer for outer in around if outer[0] < level]
        parent = around[-1][1] if around else None
        symbol = outline.declare("section", title, parent, start, end, f"{'#' * level} {title}")
        outline.offer(symbol, _ANCHOR + anchor)
        around.append((level, symbol))
        sections.append((start, end, symbol))
    return sections


def _link(outline: Outline, target: str, at: int, holder: Symbol) -> None:
    address, _, anchor = target.partition("#")
    path = unquote(address.partition("?")[0])
    outline.link_file(path, at, holder)
    if anchor and (path.endswith(_PAGES[:2]) or "." not in path.rpartition("/")[2]):
        page = outline.module(path) if path else outline.itself()
        outline.refer(outline.member(page, _ANCHOR + unquote(anchor).lower()), Role.READ, anchor, at, holder)


MARKDOWN = Markdown(has_imports=False)
MDX = Markdown(has_imports=True)
