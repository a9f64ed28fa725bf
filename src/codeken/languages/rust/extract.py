"""A Rust file's facts."""

from __future__ import annotations

import re

from codeken.core.facts import FileFacts
from codeken.languages.language import ParseLimits

# It registers the nodes that it reads.
from codeken.languages.rust import code  # noqa: F401
from codeken.languages.rust.items import define_items
from codeken.languages.rust.walk import RustWalk, grammar
from codeken.languages.toolkit.syntax import parse

_MODULE_DOC = re.compile(r"^//! ?(.*)", re.MULTILINE)
_DERIVES_A_BUILDER = re.compile(rb"derive\s*+\([^)]*Builder\b")
# The grammar knows no macro that is named like a primitive type.
_PRIMITIVE_MACRO = re.compile(rb"\b(?:str|char|bool|[iuf](?:8|16|32|64|128|size))(?=![(\[{])")


def _with_plain_macro_names(source: bytes) -> bytes:
    return _PRIMITIVE_MACRO.sub(lambda found: b"_" + found[0][1:], source)


def extract(path: str, text: str, limits: ParseLimits) -> FileFacts:
    source = text.encode()
    syntax = parse(grammar(), source, limits, _with_plain_macro_names)._replace(source=source)
    walk = RustWalk(path, source, syntax)
    walk.facts.describe_file("\n".join(_MODULE_DOC.findall(text[:4000])))
    # A derive or an attribute can make a type beside the one that it stands on, such as a builder.
    walk.facts.interface.open = b"proc_macro" in source or _DERIVES_A_BUILDER.search(source) is not None
    define_items(walk, syntax.root.named_children)
    return walk.finish()
