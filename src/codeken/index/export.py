"""The graph as plain records, in an order that depends on nothing but the tree."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from codeken.core.edges import Edge
from codeken.core.facts import Role
from codeken.core.symbols import handle_of
from codeken.store.graph import Graph

Record = dict[str, Any]


def graph_records(graph: Graph, requests: Iterable[Edge] = ()) -> Iterator[Record]:
    """File by file: the file, then its symbols, edges, guesses and uses of outside code."""
    requests_in = defaultdict(list)
    for request in requests:
        requests_in[request.path].append(request)
    for path, file in graph.files().items():
        yield {
            "type": "file",
            "path": path,
            "language": file.language,
            "lines": file.lines,
            "skipped": file.skipped or None,
            "error_line": file.error_line or None,
        }
        for symbol in graph.symbols_in(path):
            yield {
                "type": "symbol",
                "handle": symbol.handle,
                "kind": symbol.kind,
                "name": symbol.name,
                "path": path,
                "line": symbol.line,
                "end_line": symbol.end_line,
                "signature": symbol.signature,
                "doc": symbol.doc,
                "parent": handle_of(symbol.parent) if symbol.parent else None,
                "exported": bool(symbol.exported),
            }
        for edge in graph.edges_in(path) + requests_in[path]:
            yield {
                "type": "edge",
                "kind": edge.kind,
                "role": edge.role.label,
                "source": handle_of(edge.source),
                "target": handle_of(edge.target),
                "path": path,
                "line": edge.line,
                "name": edge.name,
                "rule": edge.rule.label,
                "confidence": edge.confidence,
            }
        for guess in graph.guesses_in(path):
            yield {
                "type": "guess",
                "source": handle_of(guess.source),
                "path": path,
                "line": guess.line,
                "name": guess.name,
            }
        for use in sorted(graph.outside(path), key=lambda use: use.line):
            yield {
                "type": "outside",
                "role": use.role.label,
                "source": handle_of(use.source),
                "path": path,
                "line": use.line,
                "package": use.package,
                "members": use.members,
            }


def call_records(graph: Graph) -> Iterator[Record]:
    """Each call once. A call of a class points at the class, not at its constructor."""
    for path in graph.files():
        calls = [edge for edge in graph.edges_in(path) if edge.role == Role.CALL]
        targets = graph.symbols(edge.target for edge in calls) if calls else {}
        for edge in calls:
            target = targets[edge.target]
            yield {
                "path": path,
                "line": edge.line,
                "name": edge.name,
                "target_path": target.path,
                "target_line": target.line,
                "confidence": edge.confidence,
                "rule": edge.rule.label,
            }
