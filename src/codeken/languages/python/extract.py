"""A Python file's facts."""

from __future__ import annotations

import re

from codeken.core.facts import FileFacts
from codeken.languages.language import ParseLimits

# Each of these registers the nodes that it reads.
from codeken.languages.python import classes, expressions, imports, statements  # noqa: F401
from codeken.languages.python.functions import docstring
from codeken.languages.python.syntax import without_starred_literals, without_type_defaults
from codeken.languages.python.walk import PythonWalk, grammar
from codeken.languages.toolkit.syntax import parse

_KNOWN_TO_FAIL = re.compile(
    rb"# (?:noqa[: ][\w, ]{0,60}F821|type: ignore\[[\w, -]{0,60}(?:-defined|call-arg))"
)


def extract(path: str, text: str, limits: ParseLimits) -> FileFacts:
    source = text.encode()
    syntax = parse(grammar(), source, limits, without_type_defaults, without_starred_literals)
    walk = PythonWalk(path, source, syntax)
    walk.tolerant = path.endswith(".pyi")  # A stub imports from other stubs, which a module may hide.
    walk.facts.describe_file(docstring(walk, syntax.root))
    walk.visit_children(syntax.root)
    walk.settle(walk.module)
    walk.walk_waiting_bodies()
    walk.forgive_late_bindings()
    walk.forgive_lines(_KNOWN_TO_FAIL)
    return walk.facts.finish()
