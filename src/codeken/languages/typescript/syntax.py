"""Parsing, with a way around valid syntax that the grammars do not know.

The parser sees a copy of the same length with that syntax hidden. The walk reads the original.
"""

from __future__ import annotations

import re
from functools import cache

from tree_sitter import Language

from codeken.languages.language import ParseLimits
from codeken.languages.toolkit.syntax import Syntax, blank, parse

# Each pattern's group can go without changing what is defined.
_UNKNOWN_SYNTAX = re.compile(
    rb"""(?x)
      (?<=[<,/\n]) [ \t]*+ ((?:in\s++out|in|out)\s++) (?=[A-Z]\w*+\s*+(?:[,>=]|extends\b))
    | \bexport\s++ (type\s++) (?=\*)
    | (?<=\w) (<\s*+(?:typeof\s++)?import\([^()\n]{1,300}+\)[\w$.]*+\s*+>) (?=\()
    | (\bimport\(\s*+["'][^"'\n]{0,300}+["']\s*+\)\.) (?=[\w$.]++[<[])
    | (\baccessor\s++) (?=[\w$\#]++\s*+[=:;!?])
    | \bimport\s++ ((?:defer|source)\s++) (?=\*|[\w$]++\s++from\b)
    | (?<=["']) [ ]++ ((?:with|assert)\s*+\{[^{}\n]*+\})
    """
)
# Ordinary names that the grammars take for keywords, or for the start of one.
_LIKE_A_KEYWORD = re.compile(
    rb"\b(?:using(?=\s*+[:,.;)}?\]])|(?:in|instanceof|abstract|accessor)(?:[\d_$][\w$]*+)?(?=\??:))"
)
# Without a semicolon before it, a generic call signature is read as part of the line above.
_GENERIC_SIGNATURE = re.compile(rb"(?<=[\w\]>)}])(\n++[ \t]*)[ \t](?=<(?:\n|[A-Z][^\n]{0,300}?>\())")
# In the text of JSX, the grammars take every `&` for the start of an entity. A `|` is valid wherever it is.
_LONE_AMPERSAND = re.compile(rb"(?<!&)&(?!&)")
# The grammar reads sql<Row>`...` as two comparisons, often without an error.
_TYPE_ARGUMENTS_OF_A_TAG = re.compile(rb"(?<=[\w)])(<(?:[^`<>/$]|(?<==)>|<[^`<>/$]*+>){1,400}+>)(?=`)")
# The grammar reads `using a = b` as an assignment, so that nothing would declare `a`.
_USING = re.compile(rb"\b(?:await[ \t]++)?using(?=[ \t]++[\w$]++\s*+(?:[=:]|of\b))")


@cache
def grammar(dialect: str) -> Language:
    if dialect == "javascript":
        import tree_sitter_javascript

        return Language(tree_sitter_javascript.language())
    import tree_sitter_typescript as grammars

    return Language(grammars.language_tsx() if dialect == "tsx" else grammars.language_typescript())


def parse_script(source: bytes, limits: ParseLimits, dialect: str) -> Syntax:
    # Flow's annotations read well enough as TypeScript's.
    if dialect == "javascript" and b"@flow" in source[:2000]:
        dialect = "tsx"
    text = source
    if dialect != "javascript" and b">`" in source:
        text = _TYPE_ARGUMENTS_OF_A_TAG.sub(_without_group, source)
    if dialect != "javascript" and b"using " in source:
        text = _USING.sub(lambda found: b"const".ljust(len(found[0])), text)
    return parse(grammar(dialect), text, limits, _without_unknown_syntax)._replace(source=source)


def _without_unknown_syntax(source: bytes) -> bytes:
    source = _LIKE_A_KEYWORD.sub(lambda found: b"_" + found[0][1:], source)
    source = _GENERIC_SIGNATURE.sub(rb"\1;", source)
    if b"</" in source or b"/>" in source:
        source = _LONE_AMPERSAND.sub(b"|", source)
    return _UNKNOWN_SYNTAX.sub(_without_group, source)


def _without_group(found: re.Match[bytes]) -> bytes:
    source = found.string
    start, end = found.span(found.lastindex or 0)
    return source[found.start() : start] + blank(source[start:end]) + source[end : found.end()]
