"""Includes, macros and conditionals, and the macros that keep the grammar from reading a declaration."""

from __future__ import annotations

import re

from tree_sitter import Node, Parser

from codeken.core import expressions as e
from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import Parameter, Passing, Role, Signature, VariableDef
from codeken.languages.cpp import INCLUDED, SCOPE
from codeken.languages.cpp.walk import MACRO_MARK, NODES, CWalk, grammar
from codeken.languages.toolkit.scopes import Kind, Local
from codeken.languages.toolkit.syntax import blank
from codeken.languages.toolkit.walk import children, has_token

_LONGEST_BODY = 4000
_CAPITALS = rb"[A-Z][A-Z0-9]*+_[A-Z0-9_]++"
_ARGUMENTS = rb"(?:\((?:[^()\n]|\([^()\n]*+\))*+\))"
_A_TYPE_AND_A_NAME = rb"(?=[A-Za-z_][\w:]*+(?:<[^;(){}\n]*>)?[ \t*&\n]++\(?\*?[A-Za-z_~])"
# These stand where no grammar expects a name, and often parse without an error, as something else.
_ANNOTATIONS = re.compile(
    rb"\b(?:class|struct)[ \t]++([A-Z][A-Z0-9_]{2,}+"
    + _ARGUMENTS
    + rb"?)(?=[ \t]++(?!final\b)[A-Za-z_]\w*+\s*+(?:[:{;]|final\b))"
    rb"|^[ \t]*+(?:(?:static|extern|inline|virtual)[ \t]++)*+("
    + _CAPITALS
    + rb")\s++"
    + _A_TYPE_AND_A_NAME
    + rb"|(?<=[\w)\]])\s++((?:[A-Z]++_)*?(?:GUARDED_BY|LOCKS?_[A-Z_]++|ACQUIRED_[A-Z]++)"
    + _ARGUMENTS
    + rb")",
    re.MULTILINE,
)
# `int (name)(void)` keeps a macro of that name away, but can read as a product.
_BRACKETED_NAME = re.compile(rb"^(\w++[ \t][\w \t*]*+)\((\w++)\)(?=[ \t]*+\()", re.MULTILINE)
_KEYWORDS = (
    rb"(?!(?:static|extern|inline|const|volatile|unsigned|signed|long|short|struct|union|enum|class|typedef|return"
    rb"|else|case|using|namespace|template|typename|virtual|explicit|friend|constexpr|register|new|delete|throw|do)\b)"
)
_LIKELY_ANNOTATIONS = re.compile(
    rb"^(?:(?:static|extern)[ \t]++)?"
    + _KEYWORDS
    + rb"(\w++)[ \t]++(?!const\b)"
    + _A_TYPE_AND_A_NAME
    + rb"|^[ \t]*+("
    + _CAPITALS
    + _ARGUMENTS
    + rb"?)[ \t]*+$(?!\s*+\{)"
    rb"|\)\s++(?:const\s++)?(" + _CAPITALS + rb")(?=\s*+(?:[;{]|:\s|override\b))"
    rb"|\b([A-Z]++_TRY)(?=\s*+\{)",
    re.MULTILINE,
)
_MACRO = _CAPITALS + rb"\s++"
_TEMPLATE_ARGUMENTS = rb"(?:<[^;(){}\n]*>)?"
_NAME = rb"\w++" + _TEMPLATE_ARGUMENTS
_START_OF_A_HEAD = (
    rb"^[ \t]*+(?:template[ \t]*+<[^;{}\n]*>[ \t]*+)?"
    rb"(?:(?:static|extern|inline|virtual|constexpr|explicit|friend)[ \t]++)*+"
)
_A_CONSTRUCTOR = (
    rb"(?=(?:\w++::)*?(?P<class>\w++)" + _TEMPLATE_ARGUMENTS + rb"::~?(?P=class)\("
    rb"|\w++\([^;{}()]*+\)\s*+(?:noexcept\s*+)?:\s)"
)
_BEFORE_A_TYPE = rb"((?:%b){1,4})(?:%b|%b)" % (_MACRO, _A_TYPE_AND_A_NAME, _A_CONSTRUCTOR)
_A_TYPE = rb"%b(?!%b)(?:\w++::)*+%b[ \t*&]++" % (_KEYWORDS, _MACRO, _NAME)
_AFTER_A_TYPE = rb"%b(%b)(?=(?:%b::)*+\w++\()" % (_A_TYPE, _MACRO, _NAME)
_A_TEMPLATE_PARAMETER = rb"(,\s*+%b\((?:[^();]|\([^();]*+\))*+\))(?=>[ \t]*+\r?$)" % _CAPITALS
_IN_A_HEAD = re.compile(
    rb"%b(?:%b|%b)|%b" % (_START_OF_A_HEAD, _BEFORE_A_TYPE, _AFTER_A_TYPE, _A_TEMPLATE_PARAMETER),
    re.MULTILINE,
)


def _without(pattern: re.Pattern[bytes], source: bytes) -> bytes:
    text = bytearray(source)
    for found in pattern.finditer(source):
        start, end = next(span for span in map(found.span, range(1, pattern.groups + 1)) if span[0] >= 0)
        line_start = source.rfind(b"\n", 0, start) + 1
        if not source[line_start : line_start + 40].lstrip().startswith(b"#"):
            text[start:end] = blank(text[start:end])
    return bytes(text)


def without_annotations(source: bytes) -> bytes:
    return _without(_ANNOTATIONS, _BRACKETED_NAME.sub(rb"\1 \2 ", source))


def without_likely_annotations(source: bytes) -> bytes:
    return _without(_LIKELY_ANNOTATIONS, _without(_IN_A_HEAD, source))


@NODES.on("preproc_include")
def _include(walk: CWalk, node: Node) -> None:
    written = walk.text_in(node, "path")
    if written.startswith(('"', "<")):
        walk.refer(walk.facts.add(e.Imported(written[:-1])), Role.IMPORT, written[1:-1], node)
        walk.facts.share(INCLUDED + written[1:-1].rpartition("/")[2])


@NODES.on("preproc_if", "preproc_ifdef", "preproc_elif", "preproc_elifdef")
def _conditional(walk: CWalk, node: Node) -> None:
    """Every branch is read, except one that is switched off for good."""
    condition, *parts = children(node)
    for part in parts:
        if walk.text(condition) != "0" or part.type.startswith("preproc_el"):
            walk.visit(part)


@NODES.on("preproc_def", "preproc_function_def")
def _macro(walk: CWalk, node: Node) -> None:
    token, listed, body = (node.child_by_field_name(field) for field in ("name", "parameters", "value"))
    if token is None or (listed is None and body is None) or walk.is_embedded:
        return
    name, inner, walk.scope = walk.text(token), walk.scope, walk.module
    signature_text = walk.head(node, body if listed else None).rstrip("\\ \n")
    symbol = walk.new_symbol("macro" if listed else "constant", token, node, signature_text, walk.is_header)
    key = name + MACRO_MARK
    with walk.inside(Kind.FUNCTION, key, symbol):
        parameters = [Parameter(walk.text(one), Passing.POSITION, optional=True) for one in children(listed)]
        for parameter in parameters:
            walk.bind(parameter.name, UNKNOWN)
        value = _walk_body(walk, body)
    if listed is None:
        walk.facts.definitions[key] = VariableDef(symbol.id, value, declared=True)
    else:
        for parameter in parameters:
            parameter.optional = len(parameters) == 1  # `M()` passes one argument that is empty.
        rest = [Parameter("...", Passing.OTHER_POSITIONS)] if has_token(listed, "...") else []
        walk.add_overload(key, Signature(symbol.id, (*parameters, *rest), value))
    if walk.is_header:
        walk.facts.share(f"{SCOPE}.{key if listed else name}", key)
    else:
        walk.module.names.setdefault(name, Local(walk.facts.defined(key), is_definition=True))
    walk.scope = inner


def _walk_body(walk: CWalk, body: Node | None) -> Expr:
    """A body is only text to the grammar, so it is parsed as that of a function."""
    text = b"" if body is None else walk.source[body.start_byte : body.end_byte]
    if body is None or len(text) > _LONGEST_BODY or b"##" in text or not re.search(rb"[A-Za-z_]\w\w", text):
        return UNKNOWN
    source = b"void f() {" + text.replace(b"\\\n", b" \n") + b"\n;}"
    function = Parser(grammar(walk.is_cpp)).parse(source).root_node.children[0]
    tolerant, walk.tolerant = walk.tolerant, True
    with walk.embedded(source, walk.line(body)):
        values = [walk.visit(statement) for statement in children(function.child_by_field_name("body"))]
    walk.tolerant = tolerant
    return values[0] if len(values) == 1 else UNKNOWN
