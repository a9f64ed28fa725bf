"""How a symbol is written on one line, in every answer."""

from __future__ import annotations

import re

from codeken.core.redact import redact
from codeken.core.symbols import CALLABLE_KINDS, FILE_KIND, MINOR_KINDS, Symbol, SymbolData

AnySymbol = Symbol | SymbolData

VALUE_KINDS = frozenset({"field", "constant", "variable"})
_SIGNATURE_WIDTH = 160
NARROW = 100
_VALUE_WIDTH = 80
_SIGNATURE_TOKEN = re.compile(r"""\w+|"[^"]*"|'[^']*'|[=-]>|.""")
_OPENERS, _CLOSERS = frozenset("([{<"), frozenset(")]}>")


def clipped(text: str, width: int) -> str:
    if len(text) <= width:
        return text
    # Half a secret would no longer be recognised.
    return redact(text)[: width - 3].rstrip() + "..."


def lines_of(symbol: AnySymbol) -> str:
    return f":{symbol.line}" if symbol.end_line <= symbol.line else f":{symbol.line}-{symbol.end_line}"


def place_of(symbol: AnySymbol) -> str:
    return symbol.path if symbol.kind == FILE_KIND else symbol.path + lines_of(symbol)


def declaration(symbol: AnySymbol, qualified: bool = True, width: int | None = _SIGNATURE_WIDTH) -> str:
    """The signature, as in `def Cart.total(self, tax)`. It is shortened to about `width`."""
    if symbol.kind == FILE_KIND:
        return FILE_KIND
    if symbol.kind in MINOR_KINDS and symbol.kind != "column":
        return clipped(_part_of_a_document(symbol, qualified), width or len(symbol.name) + _SIGNATURE_WIDTH)
    owner, _, short_name = symbol.name.rpartition(".")
    name = symbol.name if qualified else short_name
    # The name may be written with a receiver, as in `self.total` or `Cart.prototype.total`.
    written = re.search(
        rf"(?<![\w$.])(?:[\w$]+(?:\.|::?))*{re.escape(short_name)}(?![\w$])", symbol.signature
    )
    before = symbol.signature[: written.start()] if written else ""
    # A name in open brackets is a parameter's, except as in Lisp's `define (total cart)`.
    is_lisp = before.endswith(" (") and "=>" not in symbol.signature
    if written is None or (before.count("(") > before.count(")") and not is_lisp):
        text = f"{name} {symbol.signature}" if symbol.signature else f"{symbol.kind} {name}"
    elif owner and f"{owner})" not in before:  # Go's receiver names the owner already.
        text = before + name + symbol.signature[written.end() :]
    else:
        text = symbol.signature
    if symbol.kind == "property" and not re.match(r"(?:\w+ )*?(?:[gs]et|va[lr]|Property) ", text):
        text = "property " + text.removeprefix("def ")
    if width is None:
        return text
    if symbol.kind in VALUE_KINDS:
        return clipped(text, min(width, _VALUE_WIDTH) + len(owner))
    if len(text) > width and symbol.kind in CALLABLE_KINDS:
        text = _without_parameter_types(text)
    return clipped(text, width + len(owner))


def _part_of_a_document(symbol: AnySymbol, qualified: bool) -> str:
    """A key needs the keys above it to make sense, and a heading does not."""
    if symbol.kind == "key" and qualified and symbol.name not in symbol.signature:
        return symbol.name
    return symbol.signature or symbol.name


def _without_parameter_types(signature: str) -> str:
    """Names of all parameters say more than the types of the first few. `=` marks one with a default."""
    kept: list[str] = []
    opened: list[str] = []
    is_skipping = False
    for token in _SIGNATURE_TOKEN.findall(signature):
        if token in _OPENERS:
            opened.append(token)
        elif token in _CLOSERS:
            del opened[-1:]
        if not opened or (opened == ["("] and token == ","):
            is_skipping = False
        elif opened == ["("] and token in (":", "="):
            is_skipping = True
            kept.append("=" * (token == "="))
        if not is_skipping:
            kept.append(token)
    return "".join(kept).replace(" =,", "=,").replace(" =)", "=)")


def located(symbol: AnySymbol, whole: bool = False) -> str:
    """For a list that spans files."""
    return f"{symbol.handle} {declaration(symbol, width=None if whole else NARROW)}  {place_of(symbol)}"


def listed(symbol: AnySymbol, qualified: bool = True) -> str:
    """For a list under the heading of a file."""
    return f"{symbol.handle} {declaration(symbol, qualified)}  {lines_of(symbol)}"


def some_of(names: list[str], most: int) -> str:
    """For example, "a, b, c +4"."""
    rest = len(names) - most
    return ", ".join(names) if rest <= 1 else f"{', '.join(names[:most])} +{rest:,}"


def first_sentence(doc: str, width: int = 100) -> str:
    paragraph = " ".join(doc.strip().partition("\n\n")[0].split())
    return clipped(re.split(r"(?<=[a-z)`]{2}\.) ", paragraph, maxsplit=1)[0], width)


def site_line(user: AnySymbol, line: int, text: str) -> str:
    """A line of code with its place, which is itself a ref, and the symbol that it is in."""
    within = "" if user.kind == FILE_KIND else f" {user.name}"
    return f"{user.path}:{line}{within}  {text}".rstrip()
