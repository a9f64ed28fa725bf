"""Refs to mirrored text: `@source:NAME/FILE`, which may end in `#Heading`, `:line` or `:first-last`."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from codeken.core.config import Config
from codeken.core.config.remote_sources import SOURCE_SCOPE
from codeken.core.errors import KenError, NotFoundError
from codeken.knowledge.mirrors.copies import Pages
from codeken.knowledge.mirrors.entries import Mirror, mirror_named

_PREFIX = f"{SOURCE_SCOPE}:"
_NAME = re.compile(r"[^/#:]*")
_LINES = re.compile(r"(.*?)(?::|#L)(\d{1,9})(?:-L?(\d{1,9}))?:?")


class Place(NamedTuple):
    """What a ref names."""

    source: str
    path: str
    """A file of the copy; or a folder, which is empty or ends with `/`."""
    pages: Pages
    """That file, or those in that folder."""
    heading: str = ""
    line: int | None = None
    end_line: int | None = None

    @property
    def is_folder(self) -> bool:
        return self.path not in self.pages

    @property
    def ref(self) -> str:
        return f"{ref_to(self.source)}/{self.path}"


def is_source_ref(ref: str) -> bool:
    return _bare(ref).startswith(_PREFIX)


def ref_to(source: str, file: str = "") -> str:
    return f"{_PREFIX}{source}/{file}" if file else _PREFIX + source


def readable_pages(mirror: Mirror) -> Pages:
    if not mirror.is_trusted:
        raise KenError(mirror.refusal)
    pages = mirror.copy.pages()
    if not pages:
        raise NotFoundError(f"source {mirror.entry.name} has no copy; `ken source sync` fetches one")
    return pages


def place_named(root: Path, config: Config, ref: str) -> Place:
    """The file may be left out where a source has only one."""
    written = _bare(ref).removeprefix(_PREFIX)
    name = _NAME.findall(written)[0]
    pages = readable_pages(mirror_named(root, config, name))
    rest = written.removeprefix(name).removeprefix("/")
    only_file = next(iter(pages)) if len(pages) == 1 else ""
    for path, heading, line, end_line in _readings(rest):
        if (file := path or only_file) in pages:
            return Place(name, file, {file: pages[file]}, heading, line, end_line)
    folder = f"{rest.rstrip('/')}/".lstrip("/")
    if inside := {file: text for file, text in pages.items() if file.startswith(folder)}:
        return Place(name, folder, inside)
    problem = "has several files, so name one" if rest[0] in "#:" else f'has no file "{rest:.200}"'
    raise NotFoundError(f"source {name} {problem}; `ken outline {ref_to(name)}` lists them")


def _readings(text: str) -> list[tuple[str, str, int | None, int | None]]:
    """Each as path, heading, first and last line. A file's name may hold `#` or `:` itself."""
    found: list[tuple[str, str, int | None, int | None]] = [(text, "", None, None)]
    if lines := _LINES.fullmatch(text):
        found.append((lines[1], "", int(lines[2]), int(lines[3]) if lines[3] else None))
    marks = list(re.finditer("#", text))[:8]
    return found + [(text[: mark.start()], text[mark.end() :], None, None) for mark in marks]


def _bare(ref: str) -> str:
    return ref.strip().strip("`")
