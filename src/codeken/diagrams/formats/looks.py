"""What Mermaid and DOT have in common: the words of a label, and the colours."""

from __future__ import annotations

from typing import NamedTuple

from codeken.core.wording import counted, on_one_line
from codeken.diagrams.model import GROUP, Diagram, Edge, Node


class Colours(NamedTuple):
    fill: str
    line: str


COLOURS = {
    "added": Colours("#dcf5e3", "#1a7f37"),
    "removed": Colours("#f3f4f6", "#8c959f"),
    "edited": Colours("#fff3cd", "#9a6700"),
    "cycle": Colours("#ffe5e5", "#cf222e"),
    "seed": Colours("#dbe9ff", "#0b5cd5"),
    "several": Colours("#ffffff", "#8c959f"),
    "plain": Colours("#f6f8fa", "#57606a"),
}
INK = "#1f2328"


def look_of_node(node: Node) -> str:
    if node.change or node.in_cycle:
        return node.change or "cycle"
    return "seed" if node.is_seed else "several" if node.kind == GROUP else "plain"


def look_of_edge(edge: Edge) -> str:
    return edge.change or ("cycle" if edge.in_cycle else "plain")


def lines_of(node: Node) -> list[str]:
    remarks = [node.detail, f"used by {node.hub_of:,}" if node.hub_of else "", node.change or ""]
    lines = [node.label] if node.is_open else [node.label, ", ".join(filter(None, remarks)), *node.members]
    return [printable(line) for line in lines if line]


def label_of(edge: Edge, diagram: Diagram) -> str:
    """The kind is told only where there are several."""
    is_mixed = any(other.kind != edge.kind for other in diagram.edges)
    words = [edge.change or "", edge.kind if is_mixed else "", f"{edge.count:,}" if edge.count > 1 else ""]
    return " ".join(filter(None, words))


def caveats(diagram: Diagram) -> list[str]:
    cut = [f"{counted(diagram.left_out, 'more node')} left out; raise --limit"] if diagram.left_out else []
    return [*cut, *diagram.notes]


def printable(text: str) -> str:
    return "".join(char if char.isprintable() else "\N{REPLACEMENT CHARACTER}" for char in on_one_line(text))
