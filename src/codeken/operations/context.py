from __future__ import annotations

from typing import Annotated

from codeken.context.locate import NOTHING_MATCHES
from codeken.context.modes import MODES, ModeName
from codeken.context.outside import pack_with_sources
from codeken.context.packing import Context, pack
from codeken.context.wanted import Request
from codeken.core.errors import NotFoundError
from codeken.core.git import Git
from codeken.navigate.scope import Scope
from codeken.operations import Base, Budget, Group, Page, Param, PathGlob, Session, Task, counted, operation
from codeken.operations._sources import WithSources


def write_context(result: Context, page: Page) -> None:
    if not page.arguments["explain"]:
        page.code(result.text)
        return
    page.heading(
        f"~{result.tokens:,} of {page.arguments['budget']:,} tokens, in mode {page.arguments['mode']}"
    )
    page.line(", ".join(f"{part} ~{tokens:,}" for part, tokens in result.spent.items()))
    rows = [
        (f"~{s.tokens:,}", s.form, s.reason, s.path if s.name == s.path else f"{s.path}#{s.name}")
        for s in result.symbols
    ]
    page.table(rows, "symbols")
    if result.dropped:
        page.note(f"{counted(len(result.dropped), 'symbol')} dropped")


@operation(
    group=Group.CONTEXT,
    example="ken context 'tax is left out of the total' --budget 2000",
    text=write_context,
    sends_bodies=True,
)
def context(
    session: Session,
    text: Task = "",
    *,
    path: PathGlob | None = None,
    budget: Budget = 4000,
    mode: Annotated[ModeName, Param("What to favour")] = "edit",
    working_set: Annotated[bool, Param("Start from the uncommitted changes", flag="--diff")] = False,
    base: Base | None = None,
    explain: Annotated[bool, Param("Show where the budget went")] = False,
    sources: WithSources = False,
) -> Context:
    """Get the code for a task: source of the best matches, signatures of their neighbours.

    The text may be a sentence, a whole bug report or a traceback; `-` reads it from standard input. It adds
    the notes on that code, and the memory that fits. With --diff, --base or --mode review, the changed
    symbols come too, and the text may be left out. --sources gives up to a quarter of the budget to the
    mirrors of `ken source`.
    """
    repository = session.repository
    is_review = mode == "review" and (not text.strip() or Git.at(repository.root) is not None)
    from_changes = working_set or base is not None or is_review
    request = Request(text, Scope(repository.graph, path), MODES[mode], from_changes, base)
    if sources:
        packed = pack_with_sources(
            repository, request, budget, session.warn, session.ledger, session.ref_prefix
        )
    else:
        packed = pack(repository, request, budget, session.warn, session.ledger)
    if packed is None:
        unchanged = f"nothing that is still there differs from {base or 'HEAD'}; describe the task in words"
        raise NotFoundError(NOTHING_MATCHES if text.strip() else unchanged, {"text": "", "tokens": 0})
    return packed
