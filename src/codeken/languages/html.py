"""HTML and its templates: headings, elements with an id, named blocks, and the files that a page links to."""

from __future__ import annotations

import re
from posixpath import commonpath, join
from typing import NamedTuple
from urllib.parse import unquote

from codeken.core.catalog import folders_up
from codeken.core.facts import FileFacts, Role
from codeken.core.symbols import Symbol
from codeken.languages.language import Layout, Location, ModuleFile, ParseLimits
from codeken.languages.markup import OpenTags, Tag, scan
from codeken.languages.outlining import MAX_MINOR_SYMBOLS, Holders, Outline, Outlined, is_external

_STATEMENT = re.compile(
    rb"""<!--.*?(?:-->|\Z)|\{\#[^\n\#]*+\#\}"""
    rb"""|\{%-?\s*+(?:(block|macro)\s++([\w-]++)|(endblock|endmacro)\b"""
    rb"""|(extends|include|import|from|static)\s++["']([^"'\n]++))[^%]*+(?:%\})?""",
    re.S,
)
_INNER_MARKUP = re.compile(r"<[^<>]*+>|\{%[^%]*+%\}")
_HEADINGS = ("title", "h1", "h2", "h3")
_LINKS = ("src", "href")
_FROM_A_ROOT = "search "
"""Starts a specifier that a template loader looks up in several folders."""


class _Part(NamedTuple):
    start: int
    end: int
    kind: str
    name: str
    signature: str


class Html(Outlined):
    def extract(self, path: str, text: str, limits: ParseLimits) -> FileFacts:
        outline = Outline(path, text.encode())
        links: list[tuple[str, int]] = []
        parts = _elements(outline, links) + (_blocks(outline, links) if "{%" in text else [])
        holders = Holders(outline, _declare(outline, sorted(parts)[:MAX_MINOR_SYMBOLS]))
        for specifier, at in links:
            name = specifier.removeprefix(_FROM_A_ROOT)
            outline.refer(outline.module(specifier), Role.IMPORT, name, at, holders.at(at))
        return outline.finish()

    def locate(self, layout: Layout, folder: str, specifier: str) -> Location:
        if not specifier.startswith(_FROM_A_ROOT):
            return super().locate(layout, folder, specifier)
        name = specifier.removeprefix(_FROM_A_ROOT)
        paths = layout.files_named(name)
        rooted = [path for path in paths if path.endswith((f"templates/{name}", f"static/{name}"))] or paths
        closeness = [len(commonpath([path, folder])) for path in rooted]
        if not rooted or closeness.count(max(closeness)) > 1:
            return super().locate(layout, folder, name)
        return ModuleFile(rooted[closeness.index(max(closeness))])

    def candidates(self, folder: str, specifier: str) -> list[str]:
        """The root of the site is some folder above the page."""
        if specifier.startswith("/"):
            return [join(root, specifier.lstrip("/")) for root in folders_up(folder)]
        return [join(folder, specifier)]


def _elements(outline: Outline, links: list[tuple[str, int]]) -> list[_Part]:
    open_tags, ends, named = OpenTags(), {}, []
    for tag in scan(outline.source):
        assert isinstance(tag, Tag)
        for ended in open_tags.take(tag):
            ends[ended.start] = tag.start, tag.end
        identifier = ""
        for name, start, end, has_value in tag.attributes:
            if has_value and name.lower() == "id":
                identifier = outline.text(start, end).strip()
            elif has_value and name.lower() in _LINKS and not is_external(target := outline.text(start, end)):
                links.append((unquote(target.partition("#")[0].partition("?")[0]), start))
        identifier = "" if "{" in identifier or "<" in identifier else identifier
        if not tag.closes and (identifier or tag.name.lower() in _HEADINGS):
            named.append((tag, identifier))
    parts = []
    for tag, identifier in named[:MAX_MINOR_SYMBOLS]:
        inner_end, end = ends.get(tag.start, (tag.end, tag.end))
        is_heading = tag.name.lower() in _HEADINGS
        title = (
            " ".join(_INNER_MARKUP.sub(" ", outline.text(tag.end, inner_end)).split()) if is_heading else ""
        )
        title = "" if "{" in title else title
        if identifier:
            signature = f'<{tag.name} id="{identifier}"> {title}'.rstrip()
            parts.append(_Part(tag.start, end, "element", identifier, signature))
        elif title:
            parts.append(_Part(tag.start, end, "section", title, f"<{tag.name}> {title}"))
    return parts


def _blocks(outline: Outline, links: list[tuple[str, int]]) -> list[_Part]:
    parts, around = [], []
    for found in _STATEMENT.finditer(outline.source):
        if found[1]:
            around.append(found)
        elif found[3] and around:
            opening = around.pop()
            word, name = opening[1].decode(), opening[2].decode()
            parts.append(_Part(opening.start(), found.end(), "section", name, f"{{% {word} {name} %}}"))
        elif found[4]:
            links.append((_FROM_A_ROOT + found[5].decode(errors="replace"), found.start()))
    return parts


def _declare(outline: Outline, parts: list[_Part]) -> list[tuple[int, int, Symbol]]:
    """An id is unique in its page, so each stands at the top level, though its text lies within another's."""
    declared: list[tuple[int, int, Symbol]] = []
    around: list[tuple[int, Symbol]] = []
    for start, end, kind, name, signature in parts:
        around = [outer for outer in around if outer[0] >= end]
        within = around[-1][1] if around else None
        symbol = outline.declare(kind, name, None, start, end, signature, within=within)
        around.append((end, symbol))
        declared.append((start, end, symbol))
    return declared


HTML = Html()
