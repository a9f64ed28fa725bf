"""`unimplemented`: a type used to meet an interface by its shape, and no longer does.

Nothing declares that it should, so this is a warning. Where the code asserts it, the error comes from there.
"""

from __future__ import annotations

from collections.abc import Iterator

from codeken.change.evidence import Evidence
from codeken.change.findings import WARNING, Finding
from codeken.core.edges import Edge
from codeken.core.facts import Role
from codeken.index.views import View
from codeken.link.problems import UNIMPLEMENTED


def findings(evidence: Evidence) -> Iterator[Finding]:
    for path in filter(evidence.after.is_code, evidence.reached):
        if not evidence.language_of(path).interface_scope or evidence.is_newly_broken(path):
            continue
        kept = _met_in(evidence.after, path)
        for (owner, interface), edge in _met_in(evidence.before, path).items():
            still_there = evidence.after.symbols([edge.source, edge.target])
            if (owner, interface) not in kept and len(still_there) == 2:
                message = f"{owner} no longer implements {interface}"
                yield Finding(UNIMPLEMENTED, WARNING, path, still_there[edge.source].line, message)


def _met_in(view: View, path: str) -> dict[tuple[str, str], Edge]:
    """Each type of a file and interface that it meets, with the edge of the first method."""
    edges = [edge for edge in view.edges_in(path) if edge.role == Role.OVERRIDE]
    symbols = view.symbols(end for edge in edges for end in (edge.source, edge.target))
    owners = {key: symbol.name.rpartition(".")[0] for key, symbol in symbols.items()}
    return {(owners[edge.source], owners[edge.target]): edge for edge in reversed(edges)}
