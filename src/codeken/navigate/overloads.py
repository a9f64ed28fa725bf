"""Symbols that are one thing to a user: a function with its overloads, or a property with its setter."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from codeken.core.facts import ClassDef, FunctionDef, main_part_first
from codeken.core.symbols import CALLABLE_KINDS, Symbol
from codeken.store.graph import Graph


def principals(graph: Graph, symbols: Sequence[Symbol]) -> list[Symbol]:
    """The list with each overload or setter replaced by the symbol that edges point at, and no repeats."""
    symbols = _without_further_parts(graph, _without_stand_ins(symbols))
    namesakes = Counter((symbol.path, symbol.name) for symbol in symbols)
    paths = {path for (path, _), count in namesakes.items() if count > 1}
    principal = {key: s for path in paths for key, s in _principals_in(graph, path).items()}
    chosen = (principal.get(symbol.id, symbol) for symbol in symbols)
    return list({symbol.id: symbol for symbol in chosen}.values())


def _without_stand_ins(symbols: Sequence[Symbol]) -> list[Symbol]:
    """A definition stands for its declaration, and a class for the constructors that bear its name."""
    defined = {symbol.name for symbol in symbols if symbol.kind in CALLABLE_KINDS}
    constructors = {
        f"{symbol.name}.{symbol.short_name}" for symbol in symbols if symbol.kind in ("class", "enum")
    }
    kept = [symbol for symbol in symbols if symbol.kind != "declaration" or symbol.name not in defined]
    return [symbol for symbol in kept if symbol.name not in constructors]


def _without_further_parts(graph: Graph, symbols: list[Symbol]) -> list[Symbol]:
    """Edges point at the main part of a class that is written in several."""
    classes = [symbol for symbol in symbols if symbol.kind in ("class", "interface", "namespace", "module")]
    seen, further = set(), set()
    for symbol in (
        sorted(classes, key=lambda symbol: main_part_first(symbol.path)) if len(classes) > 1 else ()
    ):
        for definition in graph.interface(symbol.path).definitions.values():
            if type(definition) is ClassDef and definition.symbol == symbol.id and definition.part_of:
                further |= {symbol.id} if definition.parts in seen else set()
                seen.add(definition.parts)
    return [symbol for symbol in symbols if symbol.id not in further]


def forms_of(graph: Graph, symbol: Symbol) -> list[Symbol]:
    """The symbol with its overloads or accessors, in the order of the text."""
    if symbol.kind not in (*CALLABLE_KINDS, "property"):
        return [symbol]
    namesakes = [other for other in graph.symbols_in(symbol.path) if other.name == symbol.name]
    if len(namesakes) < 2:
        return [symbol]
    principal = _principals_in(graph, symbol.path)
    own = principal.get(symbol.id, symbol).id
    return [other for other in namesakes if principal.get(other.id, other).id == own]


def _principals_in(graph: Graph, path: str) -> dict[int, Symbol]:
    symbols = {symbol.id: symbol for symbol in graph.symbols_in(path)}
    principal: dict[int, Symbol] = {}
    for definition in graph.interface(path).definitions.values():
        if type(definition) is FunctionDef:
            forms = [signature.symbol for signature in definition.signatures]
            main = symbols.get(definition.symbol) or symbols.get(forms[0] if forms else 0)
            if main is not None:
                principal |= {
                    form: main for form in forms if form in symbols and symbols[form].name == main.name
                }
    getters: dict[tuple[int, str], Symbol] = {}
    properties = [symbol for symbol in symbols.values() if symbol.kind == "property"]
    for symbol in sorted(properties, key=lambda accessor: "set" in accessor.signature.split()[:-1][:3]):
        principal[symbol.id] = getters.setdefault((symbol.parent, symbol.name), symbol)
    return principal
