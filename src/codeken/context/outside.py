"""A task's code together with passages of remote sources."""

from __future__ import annotations

from collections.abc import Callable

from msgspec.structs import replace

from codeken.context.packing import Context, pack
from codeken.context.wanted import Request
from codeken.core.tokens import estimate
from codeken.index.repository import Repository
from codeken.knowledge.ledger import Ledger
from codeken.knowledge.mirrors.passages import search, within

_SOURCES_SHARE = 0.25


def pack_with_sources(
    repository: Repository,
    request: Request,
    budget: int,
    warn: Callable[[str], None],
    ledger: Ledger,
    ref_prefix: str = "",
) -> Context | None:
    """The code keeps what the passages leave of their share."""
    nothing = Context("", 0, [], [])
    # A trial, with a ledger of its own, tells which code the task is about.
    code = (pack(repository, request, budget, warn, Ledger()) or nothing).symbols
    query = request.text.strip() or " ".join(symbol.name for symbol in code)
    found = search(
        repository.root, repository.config, query, warn, (symbol.path for symbol in code), ref_prefix
    )
    passages = within(found, int(budget * _SOURCES_SHARE) - 1)
    if not passages:
        return pack(repository, request, budget, warn, ledger)
    quotations = "\n" + "".join(passage.quotation for passage in passages)
    packed = pack(repository, request, budget - estimate(quotations), warn, ledger) or nothing
    text = (packed.text + quotations).strip("\n")
    spent = packed.spent | {"sources": estimate(quotations)}
    return replace(packed, text=text, tokens=estimate(text), spent=spent, sources=passages)
