from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice
from typing import Annotated

from codeken.core.tokens import estimate
from codeken.navigate.scope import Scope
from codeken.navigate.tokenmaps import TokenMap, Weighed, WeighedTree
from codeken.operations import Budget, Group, Page, Param, PathGlob, Session, counted, operation

# No line takes fewer tokens, which bounds the search.
_SHORTEST_LINE = 3


def write_tokenmap(result: TokenMap, page: Page) -> None:
    page.heading(_heading(result))
    page.items(_lines(result))


def _heading(result: TokenMap) -> str:
    other = result.tokens - result.source_tokens - result.test_tokens
    parts = {"source": result.source_tokens, "tests": result.test_tokens, "other": other}
    shares = ", ".join(f"{name} {_short(tokens)}" for name, tokens in parts.items() if tokens)
    skipped = f"; {result.skipped:,} skipped" if result.skipped else ""
    return (
        f"{_short(result.tokens)} tokens in {counted(result.files, 'file')}{shares and ': '}{shares}{skipped}"
    )


def _lines(result: TokenMap) -> Iterator[str]:
    def line(tokens: int, depth: int, text: str) -> str:
        return f"{_short(tokens):>6} {tokens / (result.tokens or 1):>4.0%} {'  ' * depth}{text}"

    def closed(folder: Weighed) -> list[str]:
        return [line(folder.hidden_tokens, folder.depth + 1, f"+{folder.hidden:,} more")] * bool(
            folder.hidden
        )

    opened: list[Weighed] = []
    for entry in result.entries:
        while opened and opened[-1].depth >= entry.depth:
            yield from closed(opened.pop())
        name = entry.path.removeprefix(opened[-1].path) if opened else entry.path
        yield line(entry.tokens, entry.depth, name + f" {entry.files:,}" * entry.path.endswith("/"))
        opened.append(entry)
    for folder in reversed(opened):
        yield from closed(folder)


def _short(tokens: int) -> str:
    if tokens < 1000:
        return f"~{tokens}"
    amount, unit = (tokens / 1000, "k") if tokens < 999_500 else (tokens / 1_000_000, "M")
    return f"~{amount:.1f}{unit}" if amount < 9.95 else f"~{amount:.0f}{unit}"


@operation(group=Group.NAVIGATE, example="ken tokenmap --path src --depth 2", text=write_tokenmap)
def tokenmap(
    session: Session,
    *,
    path: PathGlob | None = None,
    depth: Annotated[int, Param("The most levels of folders", minimum=1)] | None = None,
    budget: Budget = 600,
) -> TokenMap:
    """Show the tree of folders by the tokens that it would take to read them.

    The heaviest folders and files are listed, as many as the budget holds. The number after a folder counts
    its files.
    """
    tree = WeighedTree(session.repository, Scope(session.repository.graph, path))
    paths = list(islice(tree.by_weight(depth), budget // _SHORTEST_LINE))

    def cost(count: int) -> int:
        shown = tree.showing(set(paths[:count]))
        return estimate("\n".join([_heading(shown), *_lines(shown), ""]))

    return tree.showing(set(paths[: max(bisect_right(range(1, len(paths) + 1), budget, key=cost), 1)]))
