from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from rich.console import RenderableType
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Tree
from textual.widgets.tree import TreeNode

from codeken.core.errors import NotFoundError
from codeken.core.wording import counted
from codeken.operations._output import failure_text
from codeken.surfaces.dashboard.backend import Backend
from codeken.surfaces.dashboard.detail import Detail
from codeken.surfaces.dashboard.excerpts import lines_around, symbol_source
from codeken.surfaces.dashboard.pane import Pane
from codeken.surfaces.dashboard.querying import QueryBox
from codeken.surfaces.dashboard.steps import Step, remark, start_at, steps_from

_MOST_MATCHES = 40

Trail = tuple[str, ...]
"""The keys of the steps from the top of the tree to a node."""


class GraphPane(Pane):
    about = "Walk callers, callees, uses and imports. Each node opens further along the same kind of edge."
    DEFAULT_CLASSES = "beside"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "type", "choose", key_display="/", tooltip="find the symbol to start from"),
        Binding("right", "unfold", "open", key_display="→", tooltip="open a node, as Space and Enter do"),
        Binding("left", "fold", "close", key_display="←"),
        Binding("f", "start_here", "start here", tooltip="start again from the chosen node"),
        Binding("backspace", "back", "back", key_display="⌫", tooltip="go back to the start before"),
    ]
    follows_files = True

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self._box = QueryBox(self, "Start from (/): a symbol or a file")
        self._tree: Tree[Step] = Tree("")
        self._tree.show_root, self._tree.guide_depth = False, 2
        self._starts: list[str] = []
        self._drawn_for: object = None

    def controls(self) -> ComposeResult:
        yield self._box

    def body(self) -> ComposeResult:
        yield self._tree
        yield Detail()

    def turn_to(self, ref: str) -> None:
        self._starts.append(ref)
        self.reload()

    def on_input_changed(self) -> None:
        self._starts.clear()

    async def load(self) -> None:
        """The same start is drawn again with the same nodes open, and the cursor in its place."""
        query = self._box.value.strip()
        try:
            summary, tops = await self._tops(query)
        except NotFoundError as error:
            self.show_message(failure_text(error))
            return
        if not tops:
            self.show_message("There is no symbol yet.\n\n/ finds a file to start from.")
            return
        subject = query, tuple(self._starts)
        if subject == self._drawn_for:
            opened = set(_open_trails(self._tree.root))
        else:
            first = tops[0]
            ways = await steps_from(self.backend, first)
            opened = {(first.key,), *((first.key, way.key) for way in ways[:2])} if self._starts else set()
        children = await self._children_of(tops, (), opened)
        cursor = _trail(self._tree.cursor_node) if subject == self._drawn_for else ()
        self._tree.clear()
        nodes = dict(_grown(self._tree.root, (), children))
        self._drawn_for = subject
        self.show_body(summary)
        self.call_after_refresh(self._put_cursor, nodes.get(cursor, self._tree.root.children[0]))

    async def _tops(self, query: str) -> tuple[str, list[Step]]:
        if self._starts:
            symbol = (await self.backend.ask("show", refs=self._starts[-1:], level=0)).data.symbols[0]
            return f"from {symbol.kind} {symbol.name}", [start_at(symbol)]
        if query:
            symbols = (await self.backend.ask("find", query=query, limit=_MOST_MATCHES)).data.symbols
            return counted(len(symbols), "match", "matches"), list(map(start_at, symbols))
        bearings = (await self.backend.ask("map")).data
        symbols = {symbol.handle: symbol for symbol in (*bearings.symbols, *bearings.entries)}
        return "what most code leans on, and the entry points", list(map(start_at, symbols.values()))

    async def _children_of(
        self, steps: list[Step], trail: Trail, opened: set[Trail]
    ) -> dict[Trail, list[Step]]:
        children = {trail: steps}
        for step in steps:
            if (own := (*trail, step.key)) in opened:
                children |= await self._children_of(await self._steps_from(step), own, opened)
        return children

    async def _steps_from(self, step: Step) -> list[Step]:
        try:
            return await steps_from(self.backend, step)
        except Exception as error:
            return [remark(failure_text(error))]

    def _put_cursor(self, node: TreeNode[Step]) -> None:
        self._tree.move_cursor(node)
        self.on_tree_node_highlighted()

    def on_tree_node_highlighted(self) -> None:
        node = self._tree.cursor_node
        if node and node.data:
            self.query_one(Detail).load(partial(self._described, node.data), _trail(node))

    async def _described(self, step: Step) -> RenderableType:
        if step.site:
            return await lines_around(self.backend, *step.site)
        return await symbol_source(self.backend, step.ref) if step.ref else step.label

    @work(group="unfold")
    async def on_tree_node_expanded(self, event: Tree.NodeExpanded[Step]) -> None:
        node = event.node
        if node.data and not node.children:
            waiting = node.add_leaf(remark("loading…").label)
            steps = await self._steps_from(node.data)
            # The tree may have been drawn anew meanwhile.
            if _top_of(node) is self._tree.root:
                waiting.remove()
                for step in steps:
                    node.add(step.label, step, allow_expand=bool(step.ref))

    def action_type(self) -> None:
        self._box.focus()

    def action_unfold(self) -> None:
        if (node := self._tree.cursor_node) and node.allow_expand:
            node.expand()

    def action_fold(self) -> None:
        node = self._tree.cursor_node
        if node and node.is_expanded:
            node.collapse()
        elif node and node.parent is not self._tree.root:
            self._tree.move_cursor(node.parent)

    def action_start_here(self) -> None:
        if (node := self._tree.cursor_node) and node.data and node.data.ref:
            self.turn_to(node.data.ref)

    def action_back(self) -> None:
        if self._starts:
            self._starts.pop()
            self.reload()


def _trail(node: TreeNode[Step] | None) -> Trail:
    return (*_trail(node.parent), node.data.key) if node and node.data else ()


def _top_of(node: TreeNode[Step]) -> TreeNode[Step]:
    return _top_of(node.parent) if node.parent else node


def _open_trails(node: TreeNode[Step]) -> Iterator[Trail]:
    for child in node.children:
        if child.is_expanded:
            yield _trail(child)
            yield from _open_trails(child)


def _grown(
    parent: TreeNode[Step], trail: Trail, children: dict[Trail, list[Step]]
) -> Iterator[tuple[Trail, TreeNode[Step]]]:
    """Add the nodes below one, and give each with its trail."""
    for step in children.get(trail, ()):
        own = (*trail, step.key)
        node = parent.add(step.label, step, expand=own in children, allow_expand=bool(step.ref))
        yield own, node
        yield from _grown(node, own, children)
