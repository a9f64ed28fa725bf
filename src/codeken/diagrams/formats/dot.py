"""A diagram in Graphviz's DOT language."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from codeken.diagrams.formats import looks
from codeken.diagrams.model import FOLDER, Diagram

_SHAPES = {FOLDER: "folder", "document": "note"}


def as_dot(diagram: Diagram) -> str:
    names = {node.id: f"n{place}" for place, node in enumerate(diagram.nodes)}
    caption = _quoted([looks.printable(diagram.title), *looks.caveats(diagram)])
    plain = looks.COLOURS["plain"]
    lines = [
        "digraph {",
        f'  graph [rankdir=LR, label={caption}, labelloc=t, fontname="Helvetica"];',
        '  node [shape=box, style="rounded,filled", fontname="Helvetica"];',
        f'  node [fillcolor="{plain.fill}", color="{plain.line}"];',
        f'  edge [color="{plain.line}", fontname="Helvetica", fontsize=10];',
        *_nodes(diagram, names, None, "  "),
    ]
    for edge in (edge for edge in diagram.edges if not edge.is_folded):
        settings = [f"label={_quoted([words])}"] if (words := looks.label_of(edge, diagram)) else []
        if (look := looks.look_of_edge(edge)) != "plain":
            settings += [f'color="{looks.COLOURS[look].line}"', "penwidth=2"]
        settings += ["style=dashed"] if edge.is_weak or edge.change == "removed" else []
        settings += ["arrowhead=empty"] if edge.kind == "inherits" else []
        listed = f" [{', '.join(settings)}]" if settings else ""
        lines.append(f"  {names[edge.source]} -> {names[edge.target]}{listed};")
    return "\n".join([*lines, "}"])


def _nodes(diagram: Diagram, names: dict[str, str], parent: str | None, indent: str) -> Iterator[str]:
    for node in (node for node in diagram.nodes if node.parent == parent):
        settings = [f"label={_quoted(looks.lines_of(node))}"]
        settings += [f"URL={_quoted([node.url])}"] if node.url else []
        if node.is_open:
            yield f"{indent}subgraph cluster_{names[node.id]} {{"
            settings += ["style=rounded", f'color="{looks.COLOURS["several"].line}"']
            yield f"{indent}  graph [{', '.join(settings)}];"
            yield from _nodes(diagram, names, node.id, indent + "  ")
            yield f"{indent}}}"
            continue
        if (look := looks.look_of_node(node)) != "plain":
            settings += [f'fillcolor="{looks.COLOURS[look].fill}"', f'color="{looks.COLOURS[look].line}"']
        settings += [f"shape={_SHAPES[node.kind]}"] if node.kind in _SHAPES else []
        yield f"{indent}{names[node.id]} [{', '.join(settings)}];"


def _quoted(lines: Iterable[str]) -> str:
    """Graphviz reads entities in any label, and escapes such as `\\N`."""
    escaped = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines)
    return '"' + "\\n".join(escaped) + '"'
