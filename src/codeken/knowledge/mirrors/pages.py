"""From fetched bytes to pages of text, within the limits."""

from __future__ import annotations

import time
import warnings
from collections.abc import Iterable, Mapping, Sized
from typing import NamedTuple

from codeken.core.errors import KenError
from codeken.core.foreign_text import escaped, visible
from codeken.core.secrets import is_credential_file
from codeken.core.text import decode
from codeken.knowledge.mirrors.copies import Pages

MAX_BODY_BYTES = 2 * 1024 * 1024
MAX_FILES = 500
# A search reads all of a copy.
MAX_TOTAL_BYTES = 32 * 1024 * 1024

_HTML = (".html", ".htm", ".xhtml")
_MEDIA = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".ico", ".webp", ".pdf", ".woff", ".woff2", ".zip", ".gz")
_DEPENDENCIES = ("node_modules", "__pycache__")
_NOT_CONTENT = "script, style, noscript, template, nav, footer, svg, img, iframe, button, head, [hidden]"


class Fetched(NamedTuple):
    pages: Pages
    changed: int
    """When the source says that it last changed, or 0."""
    validators: dict[str, str]


def seconds_until(deadline: float) -> float:
    left = deadline - time.monotonic()
    if left <= 0:
        raise too_slow()
    return left


def too_slow() -> KenError:
    return KenError("the time ran out; try again, or raise --deadline")


def too_large() -> KenError:
    return KenError("it is over 2 MB; name a smaller page or file")


def is_passed_over(name: str) -> bool:
    """Whether a file or folder of this name holds nothing to read."""
    return name.startswith(".") or name in _DEPENDENCIES or name.lower().endswith(_MEDIA)


def is_html_name(path: str) -> bool:
    return path.lower().endswith(_HTML)


def wanted(paths: Iterable[str], secrets: tuple[str, ...]) -> list[str]:
    """Those of a source's many files that are read. It stops at the first one too many."""
    kept: list[str] = []
    for path in paths:
        if not any(map(is_passed_over, path.split("/"))) and not is_credential_file(path, secrets):
            kept.append(path)
        if len(kept) > MAX_FILES:
            raise KenError(f"it has over {MAX_FILES} files; name a folder in it, for git as URL#REF:FOLDER")
    return sorted(kept)


def refuse_too_much(bodies: Iterable[Sized]) -> None:
    if sum(map(len, bodies)) > MAX_TOTAL_BYTES:
        raise KenError("its files hold over 32 MB; name a folder in it, for git as URL#REF:FOLDER")


def pages_of(files: Mapping[str, bytes], deadline: float) -> Pages:
    """Binary and blank files are left out."""
    refuse_too_much(files.values())
    pages = {}
    for path, data in sorted(files.items()):
        seconds_until(deadline)
        if text := page_of(data, is_html=is_html_name(path)):
            pages[escaped(path)] = text
    return pages


def page_of(data: bytes, *, is_html: bool, charset: str | None = None) -> str:
    text = decode(data)
    if text is None:
        return ""
    if is_html or charset:
        from bs4.dammit import EncodingDetector, UnicodeDammit

        if charset := charset or EncodingDetector.find_declared_encoding(data, is_html=True):
            text = UnicodeDammit(data, [charset]).unicode_markup or text
    return visible(_markdown(text) if is_html else text).rstrip()


def _markdown(html: str) -> str:
    from bs4 import BeautifulSoup, ParserRejectedMarkup
    from markdownify import MarkdownConverter

    converter = MarkdownConverter(heading_style="atx", escape_underscores=False, escape_asterisks=False)
    try:
        with warnings.catch_warnings(action="ignore"):
            soup = BeautifulSoup(html, "html.parser")
        for element in soup.select(_NOT_CONTENT):
            # A page may leave `head` open, and this parser then puts the body in it.
            if element.name != "head" or not element.find("body"):
                element.extract()
        return str(converter.convert_soup(soup.select_one("main, [role=main]") or soup)).strip()
    except (RecursionError, ParserRejectedMarkup):
        raise KenError("its HTML is malformed or nested too deeply; save it as text, and add that") from None
