from __future__ import annotations

from typing import Annotated

from codeken.context.digest import Digest, Digester, before_the_gap
from codeken.context.locate import Located
from codeken.core.errors import KenError
from codeken.navigate.refs import files_named, resolve
from codeken.navigate.scope import Scope
from codeken.operations import Budget, Group, Limit, Page, Param, PathGlob, Session, Task, operation
from codeken.store.graph import Graph

_BUDGET, _FULL_BUDGET = 2000, 8000


def write_digest(result: Digest, page: Page) -> None:
    page.document(result.text.removesuffix("\n"))


@operation(group=Group.CONTEXT, example="ken digest 'tax is left out of the total'", text=write_digest)
def digest(
    session: Session,
    text: Task = "",
    *,
    files: Annotated[
        list[str] | None, Param("These files, instead of the ranked ones", metavar="PATH", is_path=True)
    ] = None,
    path: PathGlob | None = None,
    limit: Limit | None = None,
    full: Annotated[bool, Param("Give the whole source of each edit site")] = False,
    budget: Budget | None = None,
) -> Digest:
    """Get a page to paste at the start of a conversation: the files for a task, and what is around them.

    Each file has its edit sites, callers, tests and a sibling to imitate. A gap in the scores decides how
    many there are, unless --limit does. The budget is 2,000 tokens, or 8,000 with --full. The first line
    holds JSON with the chosen files.
    """
    repository, graph = session.repository, session.repository.graph
    given = [
        piece for one in files or [] for piece in ([one] if graph.file(one) else one.split(",")) if piece
    ]
    # In `--files a.py b.py`, the second path arrives as the text.
    if given and all(files_named(graph, word) for word in text.split()):
        given, text = [*given, *text.split()], ""
    if not given and not text.strip():
        raise KenError(
            "digest needs a task or --files; for example: ken digest 'tax is left out of the total'"
        )
    located = Located(repository, text, Scope(graph, path)) if text.strip() else None
    scores: dict[str, float | None] = dict.fromkeys(_file(graph, one) for one in given[:limit])
    if located and not given:
        count = limit or before_the_gap(list(located.required().files.values()))
        scores = dict(list(located.required().files.items())[:count])
    return Digester(repository, located, full).digest(scores, budget or (_FULL_BUDGET if full else _BUDGET))


def _file(graph: Graph, ref: str) -> str:
    return resolve(graph, ref.strip()).path
