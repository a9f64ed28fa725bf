"""What a half-typed question or name may go on as."""

from __future__ import annotations

from codeken.ask.misses import forms
from codeken.core.symbols import FILE_KIND, MINOR_KINDS
from codeken.navigate.refs import candidates
from codeken.store.graph import Graph
from codeken.store.names import names_starting_with, paths_under, symbols_named_any

_MOST = 50


def question_openings() -> list[str]:
    return list(dict.fromkeys(form.partition("X")[0] for form, _ in forms()))


def name_completions(graph: Graph, start: str) -> list[str]:
    """Symbols, members after `Cart.`, and paths one folder at a time."""
    named = symbols_named_any(graph, names_starting_with(graph, start)[: 4 * _MOST])
    found = {symbol.short_name for symbol in named if symbol.kind not in MINOR_KINDS}
    owner = start.rpartition(".")[0]
    for parent in candidates(graph, owner) if owner else []:
        if parent.kind != FILE_KIND:
            found |= {
                f"{owner}.{s.short_name}" for s in graph.symbols_in(parent.path) if s.parent == parent.id
            }
    folder = start.rpartition("/")[0]
    for path in paths_under(graph, folder):
        if path.startswith(start):
            name, slash, _ = path[len(start) :].partition("/")
            found.add(start + name + slash)
    matching = [name for name in found if name.lower().startswith(start.lower())]
    return sorted(matching, key=lambda name: (not name.startswith(start), name))[:_MOST]
