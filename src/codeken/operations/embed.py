from __future__ import annotations

from typing import Annotated

import msgspec

from codeken.navigate.scope import Scope
from codeken.operations import Group, Page, Param, Session, Surface, counted, operation


class Embedded(msgspec.Struct, frozen=True):
    model: str
    folder: str | None
    """Where the model lies; None if it is not downloaded."""
    symbols: int
    embedded: int
    """How many of them have a vector."""


def write_embedded(result: Embedded, page: Page) -> None:
    if result.folder is None:
        page.line(f"{result.model} is not downloaded; `ken embed` fetches it")
        return
    rest = "; `ken embed` does the rest" if result.embedded < result.symbols else ""
    page.line(f"{result.embedded:,} of {counted(result.symbols, 'symbol')} embedded by {result.model}{rest}")


@operation(group=Group.INDEX, example="ken embed --limit 2000", text=write_embedded, surfaces=Surface.PERSON)
def embed(
    session: Session,
    *,
    limit: Annotated[int, Param("The most symbols to embed now", minimum=1)] | None = None,
    status: Annotated[bool, Param("Only count; download and embed nothing")] = False,
) -> Embedded:
    """Embed the source with a local model, so that `where` also searches by meaning.

    It needs `pip install 'codeken[embed]'`. The setting embed.model names a model on the Hugging Face hub, or
    a folder. A model of the hub is downloaded once, and by no other command. No code leaves the machine.
    """
    from codeken.context.concepts import meaning
    from codeken.models.embedding import Embedder
    from codeken.models.embedding_files import download, local_files, require_extra

    require_extra()
    repository = session.repository
    model = meaning.configured_model(repository)
    symbols = meaning.embeddable(repository, Scope(repository.graph))
    files = local_files(model) or (None if status else download(model))
    if files is None:
        return Embedded(model, None, len(symbols), 0)
    embedder = Embedder(model, files)
    done = meaning.vectors_of(repository, embedder, symbols, 0 if status else limit, session.progress)
    if not status:
        meaning.forget_others(repository, embedder, symbols)
    return Embedded(model, str(files.folder), len(symbols), len(done))
