from __future__ import annotations

from typing import Annotated

import msgspec
from msgspec.structs import asdict

from codeken.core.errors import KenError, NotFoundError
from codeken.core.git import Git
from codeken.core.symbols import FILE_KIND, Symbol
from codeken.knowledge.behind import documents_behind, is_shallow
from codeken.knowledge.coverage import Coverage, Library
from codeken.knowledge.documents import (
    Document,
    Mention,
    Tie,
    all_documents,
    describe,
    documents_for,
    mentions_in,
    mentions_of,
)
from codeken.knowledge.faults import documents_to_examine, faults_of
from codeken.knowledge.mirrors.governing import (
    SourceDocument,
    all_sources,
    coverings,
    sources_behind,
    sources_for,
    third_party_note,
)
from codeken.knowledge.mirrors.refs import is_source_ref, place_named, ref_to
from codeken.navigate.refs import folder_named, resolve
from codeken.navigate.wording import clipped, some_of
from codeken.operations import Group, Page, Param, Ref, Session, counted, operation
from codeken.store.graph import Graph
from codeken.store.names import paths_under

_REFS_SHOWN = 3
_TITLE_WIDTH = 60


class StaleDocument(Document, frozen=True):
    commits: int
    """Those that the code in `governs` has had since `last_commit`."""
    last_commit: str


class StaleSource(StaleDocument, frozen=True):
    """It is dated by `changed`, and has no last commit."""

    changed: str
    third_party: bool


class Problem(msgspec.Struct, frozen=True):
    path: str
    line: int
    message: str


class Docs(msgspec.Struct, frozen=True):
    documents: list[Document]
    mentions: list[Mention] = []
    problems: list[Problem] = []
    subject: str = ""
    """The code or the document that was asked about."""
    shallow: bool = False
    """The clone lacks older commits, so counts may be too low."""


def write_docs(result: Docs, page: Page) -> None:
    if page.arguments["stale"]:
        _write_stale(result, page)
    elif [document.path for document in result.documents] == [result.subject]:
        _write_document(result.documents[0], result.mentions, page)
    else:
        _write_list(result, page)
    if result.problems:
        page.items((f"warning {one.path}:{one.line} {one.message}" for one in result.problems), "problems")


def _write_list(result: Docs, page: Page) -> None:
    if result.documents:
        rows = (
            (one.path, clipped(one.title, _TITLE_WIDTH), one.reason, _about(one)) for one in result.documents
        )
        page.table(rows, "documents")
    elif result.subject:
        page.line(f"no document governs {result.subject}")
    else:
        page.line("no document governs code; name files under `covers` in its front matter, or link to them")
    if result.mentions:
        page.heading("mentioned in")
        by_document: dict[str, list[Mention]] = {}
        for mention in result.mentions:
            by_document.setdefault(mention.path, []).append(mention)
        page.table(map(_mention_cells, by_document.values()), "documents")


def _mention_cells(mentions: list[Mention]) -> tuple[str, str]:
    names = [mention.ref.rpartition("#")[2] for mention in mentions]
    return f"{mentions[0].path}:{mentions[0].line}", some_of(names, _REFS_SHOWN)


def _write_document(document: Document, mentions: list[Mention], page: Page) -> None:
    page.heading("  ".join(filter(None, [document.path, document.title, _about(document)])))
    if document.description:
        page.note(document.description)
    if document.governs:
        page.items((f":{tie.line} {tie.verb} {_taken_in(tie)}" for tie in document.governs), "ties")
    else:
        page.line("governs no code")
    if mentions:
        page.items((f":{mention.line} mentions {mention.ref}" for mention in mentions), "mentions")


def _taken_in(tie: Tie) -> str:
    if len(tie.refs) == 1 and "*" not in tie.target:
        return tie.refs[0]
    return f"{tie.target}: {some_of(tie.refs, 4 * _REFS_SHOWN) or 'nothing found'}"


def _write_stale(result: Docs, page: Page) -> None:
    stale = [document for document in result.documents if isinstance(document, StaleDocument)]
    rows = (
        (one.path, f"{counted(one.commits, 'commit')} since {_last_change(one)}", one.reason, _about(one))
        for one in stale
    )
    page.table(rows, "documents")
    page.line(f"{counted(len(stale), 'document')} behind" if stale else "no document is behind its code")
    if result.shallow:
        page.note(
            "this clone is shallow, so older commits are not counted; `git fetch --unshallow` gets them"
        )


def _last_change(document: StaleDocument) -> str:
    return document.changed[:10] if isinstance(document, StaleSource) else document.last_commit[:8]


def _about(document: Document) -> str:
    if isinstance(document, SourceDocument | StaleSource):
        return third_party_note(document.changed)
    about = [f"{key}: {value}" for key in ("owner", "status") if (value := getattr(document, key))]
    return f"({'; '.join(about)})" if about else ""


@operation(
    group=Group.KNOWLEDGE,
    example="ken docs Cart.total",
    text=write_docs,
    exit_code=lambda result: int(any(isinstance(one, StaleDocument) for one in result.documents)),
)
def docs(
    session: Session,
    ref: Ref | None = None,
    *,
    stale: Annotated[bool, Param("Only those whose code has had commits since their last")] = False,
) -> Docs:
    """List the documents that govern some code, or the code that a document governs.

    A Markdown file governs code through `covers` in its front matter, a link, or a code fence that names a
    path. With --stale, the exit code is 1 if a document is behind.
    """
    library = Library(session.repository.work_tree())
    found = _about_ref(session, library, ref) if ref else _everything(session, library)
    if not stale:
        return found
    git = Git.at(session.root)
    if git is None:
        raise KenError(f"{session.root} is not in git, so there are no commits to count; leave out --stale")
    only = [document.path for document in found.documents] if ref else None
    documents: list[Document] = [
        StaleDocument(**asdict(behind.document), commits=behind.commits, last_commit=behind.last_commit)
        for behind in documents_behind(session.repository, git, library, only)
    ]
    documents += [
        StaleSource(**asdict(source), commits=commits, last_commit="")
        for source, commits in sources_behind(session.repository, git, library)
        if only is None or source.path in only
    ]
    return Docs(documents, [], found.problems, found.subject, is_shallow(git))


def _everything(session: Session, library: Library) -> Docs:
    repository = session.repository
    examined = [*documents_to_examine(library), *(one.coverage for one in coverings(repository, library))]
    return Docs(
        [*all_documents(library), *all_sources(repository, library)], [], _problems(session, examined)
    )


def _about_source(session: Session, library: Library, ref: str) -> Docs:
    subject = ref_to(place_named(session.root, session.config, ref).source)
    found = [one for one in all_sources(session.repository, library) if one.path == subject]
    if not found:
        raise NotFoundError(f"{subject} covers no code; `ken source add --covers` says what it documents")
    return Docs([*found], subject=subject)


def _about_ref(session: Session, library: Library, ref: str) -> Docs:
    if is_source_ref(ref):
        return _about_source(session, library, ref)
    repository = session.repository
    folder = folder_named(repository.graph, ref)
    if folder is not None:
        return _about_folder(session, library, folder)
    symbol = resolve(repository.graph, ref)
    if coverage := library.document(symbol.path):
        problems = _problems(session, [coverage])
        return Docs([describe(library, coverage)], mentions_in(coverage), problems, symbol.path)
    symbols = _with_members(repository.graph, symbol)
    documents = _governing(session, library, symbols)
    return Docs(documents, mentions_of(library, symbols), [], symbol.ref)


def _about_folder(session: Session, library: Library, folder: str) -> Docs:
    """The documents in it, and those that govern code in it."""
    prefix = f"{folder}/" if folder else ""
    graph = session.repository.graph
    symbols = [symbol for path in paths_under(graph, folder) for symbol in graph.symbols_in(path)]
    documents = {one.path: one for one in _governing(session, library, symbols)}
    everything = _everything(session, library)
    documents |= {one.path: one for one in everything.documents if one.path.startswith(prefix)}
    problems = [problem for problem in everything.problems if problem.path.startswith(prefix)]
    return Docs([documents[path] for path in sorted(documents)], [], problems, prefix or "./")


def _governing(session: Session, library: Library, symbols: list[Symbol]) -> list[Document]:
    repository, view = session.repository, library.view
    return [*documents_for(repository, view, symbols), *sources_for(repository, view, symbols)]


def _with_members(graph: Graph, top: Symbol) -> list[Symbol]:
    symbols = graph.symbols_in(top.path)
    return (
        symbols if top.kind == FILE_KIND else [s for s in symbols if f"{s.name}.".startswith(f"{top.name}.")]
    )


def _problems(session: Session, coverages: list[Coverage]) -> list[Problem]:
    return [
        Problem(coverage.path, fault.line, fault.message)
        for coverage in coverages
        for fault in faults_of(session.root, coverage)
    ]
