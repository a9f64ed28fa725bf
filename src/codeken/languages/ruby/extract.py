"""A Ruby file's facts."""

from __future__ import annotations

import re

import tree_sitter_ruby
from tree_sitter import Language

from codeken.core.facts import FileFacts
from codeken.languages.language import ParseLimits

# It registers the nodes that it reads.
from codeken.languages.ruby import code  # noqa: F401
from codeken.languages.ruby.walk import RubyWalk
from codeken.languages.toolkit.syntax import parse

_GRAMMAR = Language(tree_sitter_ruby.language())
# The grammar does not know an `&` that ends a line of arguments.
_LAST_ANONYMOUS_BLOCK = re.compile(rb"&(?=\r?\n[ \t]*\))")


def extract(path: str, text: str, limits: ParseLimits) -> FileFacts:
    source = text.encode()
    syntax = parse(_GRAMMAR, source, limits, lambda text: _LAST_ANONYMOUS_BLOCK.sub(b" ", text))
    walk = RubyWalk(path, source, syntax)
    walk.visit_children(syntax.root)
    return walk.finish()
