"""A C or C++ file's facts."""

from __future__ import annotations

import re

from codeken.core.facts import FileFacts

# It registers the nodes that it reads.
from codeken.languages.cpp import code  # noqa: F401
from codeken.languages.cpp.preprocessor import without_annotations, without_likely_annotations
from codeken.languages.cpp.walk import CWalk, grammar
from codeken.languages.language import ParseLimits
from codeken.languages.toolkit.conditionals import first_branches_only
from codeken.languages.toolkit.syntax import hides_code, parse

_ONLY_IN_CPP = re.compile(
    rb"^[ \t]*+(?:class|namespace|using)\s++[\w{]|^[ \t]*+template\s*+<|\w::\w", re.MULTILINE
)


def extract(path: str, text: str, limits: ParseLimits, is_cpp: bool) -> FileFacts:
    source = text.encode()
    may_be_either = not is_cpp and not path.endswith(".c")
    is_cpp |= may_be_either and _ONLY_IN_CPP.search(source) is not None
    readable = without_annotations(source) + b"\n"
    syntax = parse(grammar(is_cpp), readable, limits, without_likely_annotations, first_branches_only)
    if may_be_either and not is_cpp and syntax.error_line:
        as_cpp = parse(grammar(True), readable, limits, without_likely_annotations, first_branches_only)
        syntax, is_cpp = (syntax, False) if as_cpp.error_line else (as_cpp, True)
    # A macro that takes a type or a statement is an error to the grammar, but to no compiler.
    syntax = syntax if hides_code(syntax) else syntax._replace(error_line=0)
    walk = CWalk(path, source, syntax, is_cpp)
    walk.visit_children(syntax.root)
    return walk.finish()
