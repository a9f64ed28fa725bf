"""Parsing with the grammar of a `tree-sitter-NAME` wheel, which loads when a file first needs it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib import import_module

from tree_sitter import Language

from codeken.languages.language import ParseLimits
from codeken.languages.toolkit.syntax import Syntax, parse


def parse_with(name: str, source: bytes, limits: ParseLimits, *simplify: Callable[[bytes], bytes]) -> Syntax:
    return parse(_grammar(name), source, limits, *simplify)


@cache
def _grammar(name: str) -> Language:
    return Language(import_module(f"tree_sitter_{name}").language())
