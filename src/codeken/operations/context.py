from __future__ import annotations

from codeken.context.packing import Context, pack
from codeken.core.errors import KenError, NotFoundError
from codeken.navigate.scope import Scope
from codeken.operations import Budget, Group, Page, PathGlob, Session, Task, operation


def write_context(result: Context, page: Page) -> None:
    page.code(result.text)


@operation(
    group=Group.CONTEXT,
    example="ken context 'tax is left out of the total' --budget 2000",
    text=write_context,
)
def context(session: Session, text: Task, *, path: PathGlob | None = None, budget: Budget = 4000) -> Context:
    """Get the code for a task: source of the best matches, signatures of their neighbours.

    The text may be a sentence, a whole bug report or a traceback; `-` reads it from standard input. Paths and
    identifiers in it count for more than words. It adds the notes on that code, and the memory that fits.
    """
    if not text.strip():
        raise KenError("the task is empty; describe it in a few words, or name a file or a symbol")
    packed = pack(session.repository, text, Scope(session.repository.graph, path), budget, session.warn)
    if packed is None:
        nothing: dict[str, object] = {"text": "", "tokens": 0, "symbols": [], "dropped": []}
        raise NotFoundError(
            "no code shares a word with the task; name a file or a symbol, or see `ken map`", nothing
        )
    return packed
