"""What an adjective in a question may say of a symbol, as its declaration tells it."""

from __future__ import annotations

import re

from codeken.core.symbols import CALLABLE_KINDS, Symbol
from codeken.navigate.sources import Text

DEPRECATED = "deprecated"
_DEPRECATION_MARK = re.compile(r"[@\[]([\w.]+\.)?([Dd]eprecated|Obsolete)\b")
_DEPRECATION_IN_DOCS = re.compile(r"@deprecated\b|\.\. deprecated::|\bD(eprecated|EPRECATED):")
_DEPRECATION_WARNING = re.compile(r"\bwarn\(.*\bDeprecationWarning\b", re.DOTALL)


def declared_traits(symbol: Symbol) -> list[str]:
    modifiers = symbol.signature.partition("(")[0].split()
    return [_visibility(symbol, modifiers), *["async"] * ("async" in modifiers)]


def is_deprecated(symbol: Symbol, text: Text) -> bool:
    """A class is not deprecated because one of its members is."""
    head = text.between(text.start_with_comment(symbol), symbol.line)
    if _DEPRECATION_MARK.search(head) or _DEPRECATION_IN_DOCS.search(f"{head}\n{symbol.doc}"):
        return True
    body = text.between(symbol.line + 1, symbol.end_line) if symbol.kind in CALLABLE_KINDS else ""
    return _DEPRECATION_WARNING.search(body) is not None


def _visibility(symbol: Symbol, modifiers: list[str]) -> str:
    if "protected" in modifiers:
        return "protected"
    if "private" in modifiers or re.match(r"#|_(?!_.*__$)", symbol.short_name):
        return "private"
    if symbol.exported:
        return "public"
    return "package-private" if symbol.path.endswith(".java") else "private"
