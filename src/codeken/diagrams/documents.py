"""The diagram of documents, and the code that they govern or mention."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection

from codeken.core.documents import ANY_CLAIM
from codeken.core.symbols import FILE_KIND, Symbol
from codeken.diagrams.model import Diagram, Node, file_node, symbol_node
from codeken.diagrams.request import Request
from codeken.diagrams.spreading import MOST_AT_A_SEED, Neighbour, spread
from codeken.index.repository import Repository
from codeken.knowledge import documents
from codeken.knowledge.coverage import Library
from codeken.navigate.refs import candidates

_DOCUMENT = "document"


def documents_diagram(
    repository: Repository, paths: Collection[str], symbol: Symbol | None, request: Request
) -> Diagram:
    """Those among `paths`, and those about them. With a symbol that is no file, only those about it."""
    view = repository.work_tree()
    library, is_narrow = Library(view), symbol is not None and symbol.kind != FILE_KIND
    subjects = view.symbols_in(symbol.path) if symbol and not is_narrow else [symbol] if symbol else []
    about: dict[str, dict[str, str]] = defaultdict(dict)
    for document in documents.all_documents(library) if not is_narrow else ():
        for tie in document.governs:
            wanted = [ref for ref in tie.refs if document.path in paths or ref.partition("#")[0] in paths]
            about[document.path] |= dict.fromkeys(wanted, tie.verb)
    for document in documents.documents_for(repository, view, subjects) if is_narrow else ():
        about[document.path][subjects[0].ref] = document.governs[0].verb
    mentions = documents.mentions_of(library, subjects) if subjects else []
    for coverage in library.sharing(ANY_CLAIM) if not is_narrow else ():
        found = documents.mentions_in(coverage) if coverage.path in paths or symbol is None else []
        mentions += [one for one in found if coverage.path in paths or one.ref.partition("#")[0] in paths]
    for mention in mentions:
        about[mention.path].setdefault(mention.ref, "mentions")

    def node_of(ref: str) -> Node:
        found = [] if ref in view.languages else candidates(repository.graph, ref)
        return symbol_node(found[0]) if found else file_node(ref)

    def step(node: Node, _: str) -> list[Neighbour]:
        return [
            Neighbour(node_of(ref), verb, is_weak=verb == "mentions") for ref, verb in about[node.id].items()
        ]

    def order(path: str) -> tuple[int, int]:
        return -sum(verb != "mentions" for verb in about[path].values()), -len(about[path])

    ranked = sorted((path for path in sorted(about) if about[path]), key=order)
    seeds, code = list[Node](), set[str]()
    # Documents alone could fill the limit, and leave no room for their code.
    for path in ranked:
        code.update(list(about[path])[:MOST_AT_A_SEED])
        if seeds and len(seeds) + len(code) >= request.limit:
            break
        seeds.append(file_node(path, _DOCUMENT))
    diagram = spread(f"Documents on {request.ref or 'the code'}", seeds, step, ["out"], 1, request)
    diagram.left_out += len(ranked) - len(seeds)
    if not ranked:
        diagram.notes.append("nothing to draw: no Markdown document covers or mentions that code")
    for node in diagram.nodes:
        node.is_seed = symbol is not None and node.ref == symbol.ref
    return diagram
