"""A diagram as a Mermaid flowchart."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from codeken.diagrams.formats import looks
from codeken.diagrams.model import Diagram

# Labels are read as HTML, as Markdown and for icons, so only what is plainly harmless stands as it is.
# Underscores that end a word could close an emphasis.
_SPECIAL = re.compile(r"[^\w ./,;()@-]|_(?=_*\b)|^-|(?<=\d)[.)](?= )|(?<=www)\.")


def as_mermaid(diagram: Diagram) -> str:
    names = {node.id: f"n{place}" for place, node in enumerate(diagram.nodes)}
    lines = ["flowchart LR", f"  accTitle: {_text(looks.printable(diagram.title))}"]
    lines += _nodes(diagram, names, None, "  ")
    styled = defaultdict(list)
    for place, edge in enumerate(edge for edge in diagram.edges if not edge.is_folded):
        arrow = "-.->" if edge.is_weak or edge.change == "removed" else "-->"
        label = f'|"{_text(words)}"|' if (words := looks.label_of(edge, diagram)) else ""
        lines.append(f"  {names[edge.source]} {arrow}{label} {names[edge.target]}")
        styled[looks.look_of_edge(edge)].append(str(place))
    if caveats := looks.caveats(diagram):
        lines.append(f'  note["{"<br>".join(map(_text, caveats))}"]')
        lines.append("  style note fill:none,stroke:none")
    for look, (fill, line) in looks.COLOURS.items():
        members = [names[n.id] for n in diagram.nodes if not n.is_open and looks.look_of_node(n) == look]
        if members and look != "plain":
            lines.append(f"  classDef {look} fill:{fill},stroke:{line},color:{looks.INK}")
            lines.append(f"  class {','.join(members)} {look}")
        if styled[look] and look != "plain":
            lines.append(f"  linkStyle {','.join(styled[look])} stroke:{line},stroke-width:2px")
    lines += [f'  click {names[n.id]} href "{n.url}"' for n in diagram.nodes if n.url and not n.is_open]
    return "\n".join(lines)


def _nodes(diagram: Diagram, names: dict[str, str], parent: str | None, indent: str) -> Iterator[str]:
    for node in (node for node in diagram.nodes if node.parent == parent):
        declared = f'{names[node.id]}["{"<br>".join(map(_text, looks.lines_of(node)))}"]'
        if node.is_open:
            yield f"{indent}subgraph {declared}"
            yield from _nodes(diagram, names, node.id, indent + "  ")
            yield f"{indent}end"
        else:
            yield indent + declared


def _text(text: str) -> str:
    return _SPECIAL.sub(lambda match: f"#{ord(match[0])};", text)
