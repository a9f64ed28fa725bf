"""Documents and the code that they govern or mention, in both directions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import msgspec

from codeken.core.documents import ANY_CLAIM, ANY_COVERS, COVERS, FENCE, LINK, Claim, naming
from codeken.core.symbols import Symbol
from codeken.index.repository import Repository
from codeken.index.views import View
from codeken.knowledge.coverage import Coverage, Files, Library, anchored

_VERBS = {COVERS: "covers", LINK: "links to", FENCE: "quotes"}


class Tie(msgspec.Struct, frozen=True):
    """One way in which a document governs code."""

    how: str
    """`covers`, `link` or `fence`."""
    target: str
    """As the document has it."""
    line: int
    refs: list[str]
    """The files that it takes in, or for `file#symbol` the symbols."""

    @property
    def verb(self) -> str:
        return _VERBS[self.how]


class Document(msgspec.Struct, frozen=True):
    path: str
    title: str
    description: str
    owner: str
    status: str
    retired: bool
    governs: list[Tie]

    @classmethod
    def of(cls, coverage: Coverage, ties: list[Tie]) -> Document:
        facts = coverage.facts
        about = facts.title, facts.description, facts.owner, facts.status
        return cls(coverage.path, *about, coverage.is_retired, ties)

    @property
    def reason(self) -> str:
        """For example, "covers shop/cart.py and 2 more"."""
        refs = list(dict.fromkeys(ref for tie in self.governs for ref in tie.refs))
        if not refs:
            return "governs nothing"
        verb = next(tie.verb for tie in self.governs if tie.refs)
        return f"{verb} {refs[0]}" + (f" and {len(refs) - 1:,} more" if len(refs) > 1 else "")


class Mention(msgspec.Struct, frozen=True):
    path: str
    """The document."""
    line: int
    ref: str


def documents_for(repository: Repository, view: View, symbols: Iterable[Symbol]) -> list[Document]:
    """The documents that govern any of the symbols, by path, with retired ones last.

    A link to a class governs its members too. A link to a member does not govern its class or file, so pass
    the members along where those stand for them. For a removed symbol, pass a view that still has it.
    """
    by_path = _ids_by_path(symbols)
    files, found = Files(by_path), []
    for coverage in Library(view).sharing(ANY_COVERS, *map(naming, files.by_name)) if by_path else ():
        if ties := _ties_among(view, coverage, files, by_path):
            found.append(Document.of(coverage, ties))
    return sorted(found, key=lambda document: document.retired)


def ties_to(view: View, coverage: Coverage, symbols: Iterable[Symbol]) -> list[Tie]:
    """The ways in which one document governs any of the symbols."""
    by_path = _ids_by_path(symbols)
    return _ties_among(view, coverage, Files(by_path), by_path)


def _ids_by_path(symbols: Iterable[Symbol]) -> dict[str, set[int]]:
    by_path: dict[str, set[int]] = defaultdict(set)
    for symbol in symbols:
        by_path[symbol.path].add(symbol.id)
    return by_path


def _ties_among(view: View, coverage: Coverage, files: Files, by_path: dict[str, set[int]]) -> list[Tie]:
    refs: dict[Claim, list[str]] = defaultdict(list)
    for path, claim in coverage.claims_among(files):
        refs[claim] += _governed(view, claim, path, by_path[path])
    claims = sorted((claim for claim in refs if refs[claim]), key=lambda claim: claim.line)
    return [_tie(claim, refs[claim]) for claim in claims]


def all_documents(library: Library) -> list[Document]:
    """Those that govern something, or say that they do."""
    described = (describe(library, coverage) for coverage in library.sharing(ANY_CLAIM))
    return sorted((one for one in described if one.governs), key=lambda document: document.retired)


def describe(library: Library, coverage: Coverage) -> Document:
    """A document with all that it governs. A glob or a symbol that is not found has a tie without refs."""
    ties = []
    for claim in coverage.governing:
        files = coverage.files_of(claim)
        if files or claim.how == COVERS:
            ties.append(_tie(claim, [ref for path in files for ref in _governed(library.view, claim, path)]))
    return Document.of(coverage, ties)


def _tie(claim: Claim, refs: list[str]) -> Tie:
    return Tie(claim.how, claim.written, claim.line, refs)


def _governed(view: View, claim: Claim, path: str, among: set[int] | None = None) -> list[str]:
    if not claim.anchor:
        return [path]
    symbols = anchored(view.symbols_in(path), claim.anchor)
    is_wanted = among is None or any(symbol.id in among for symbol in symbols)
    return [symbols[0].ref] if symbols and is_wanted else []


def mentions_of(library: Library, symbols: Sequence[Symbol]) -> list[Mention]:
    wanted = {symbol.id for symbol in symbols}
    names = {symbol.short_name for symbol in symbols}
    files = {symbol.path.rpartition("/")[2] for symbol in symbols}
    found = []
    for coverage in library.sharing(*map(naming, names | files)):
        claims = [
            claim
            for claim in coverage.facts.claims
            if claim.target.rpartition("/")[2] in files or claim.target.rpartition(".")[2] in names
        ]
        found += [mention for mention, symbol in _mentions(coverage, claims) if symbol.id in wanted]
    return found


def mentions_in(coverage: Coverage) -> list[Mention]:
    return [mention for mention, _ in _mentions(coverage, coverage.facts.claims)]


def _mentions(coverage: Coverage, claims: Iterable[Claim]) -> Iterator[tuple[Mention, Symbol]]:
    """Each symbol once, at its first line."""
    governing, seen = set(coverage.governing), set()
    for claim in claims:
        for symbol in coverage.mentioned_by(claim) if claim.how != COVERS and claim not in governing else ():
            if symbol.ref not in seen:
                seen.add(symbol.ref)
                yield Mention(coverage.path, claim.line, symbol.ref), symbol
