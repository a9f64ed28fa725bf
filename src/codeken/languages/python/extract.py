"""A Python file's facts."""

from __future__ import annotations

from codeken.core.facts import FileFacts
from codeken.languages.language import ParseLimits

# Each of these registers the nodes that it reads.
from codeken.languages.python import classes, expressions, imports, statements  # noqa: F401
from codeken.languages.python.functions import docstring
from codeken.languages.python.walk import PythonWalk, grammar
from codeken.languages.toolkit.syntax import parse


def extract(path: str, text: str, limits: ParseLimits) -> FileFacts:
    source = text.encode()
    syntax = parse(grammar(), source, limits)
    walk = PythonWalk(path, source, syntax)
    walk.facts.describe_file(docstring(walk, syntax.root))
    walk.visit_children(syntax.root)
    walk.settle(walk.module)
    walk.walk_waiting_bodies()
    walk.forgive_late_bindings()
    return walk.facts.finish()
