"""Refs: from the way a user names a symbol to the symbol. A near match is only ever a suggestion."""

from __future__ import annotations

import re
from collections.abc import Sequence

from codeken.core.config import Config
from codeken.core.errors import KenError, NotFoundError
from codeken.core.facts import Role
from codeken.core.symbols import (
    CALLABLE_KINDS,
    FILE_KIND,
    MINOR_KINDS,
    Symbol,
    SymbolData,
    file_symbol_id,
    ids_of_handle,
)
from codeken.core.testfiles import is_test
from codeken.core.text import spellings
from codeken.navigate.overloads import forms_of, principals
from codeken.navigate.qualifiers import qualifiers_of
from codeken.navigate.spelling import similar_names
from codeken.navigate.successors import fate_of_symbol, successors_of_file
from codeken.navigate.wording import VALUE_KINDS
from codeken.store.graph import Graph
from codeken.store.names import paths_holding, paths_under, symbols_named_any

_LISTED_CANDIDATES = 12
_SUGGESTIONS = 3
_AT_LINE = re.compile(r"(.+?)(?::|#L)(\d{1,9})(?:[-:]L?\d+)?:?")
# `::` is how pytest names a test.
_BEFORE_NAME = re.compile(r"#|::?")
# Their names start with a sort, as `aws_vpc.main` does, and are seldom written without it.
_ADDRESSED_KINDS = ("resource", "data", "module", "output")
_SCOPE_OPERATOR = re.compile(r"::\$?|->|(?<=\w)#")
# As Go's tools print a method: `(*Cart).Total`.
_RECEIVER = re.compile(r"\(\*?([\w.]+)\)(?=\.)")
_MOST_QUALIFIERS = 12
_PACKAGE_FILES = ("__init__", "index")


def resolve(graph: Graph, ref: str) -> Symbol:
    """The one symbol that a ref names. A path names its file's own symbol."""
    if not ref.strip():
        raise KenError("the ref is empty; give a name, path#name, path:line, path or @handle")
    found = candidates(graph, ref)
    if not found:
        raise _unknown(graph, ref.strip())
    if len(found) > 1:
        raise ambiguous(ref.strip(), found)
    return found[0]


def resolve_forms(graph: Graph, ref: str) -> list[Symbol]:
    """That symbol and then its overloads, unless a handle or a line picks one of them."""
    symbol = resolve(graph, ref)
    is_by_name = ref.strip().strip("`").removesuffix("()").endswith(symbol.short_name)
    return [symbol, *(form for form in forms_of(graph, symbol) if is_by_name and form.id != symbol.id)]


def candidates(graph: Graph, ref: str) -> list[Symbol]:
    """Every symbol that a ref names exactly, with those of test files last."""
    bare = ref.strip().strip("`").removesuffix("()")
    answers = (_exact(graph, spelt) for spelt in dict.fromkeys([ref, *spellings(bare)]))
    return _source_first(next(filter(None, answers), []))


def ambiguous(ref: str, found: Sequence[Symbol]) -> NotFoundError:
    ways = "its handle" + (", or as path#name" if len({symbol.ref for symbol in found}) > 1 else "")
    lines = [f'"{ref}" names {len(found):,} symbols; pick one by {ways}']
    lines += [f"{s.handle} {s.kind} {s.ref}  :{s.line}" for s in found[:_LISTED_CANDIDATES]]
    if (rest := len(found) - _LISTED_CANDIDATES) > 0:
        lines.append(f"... {rest:,} more; --json lists them all")
    return NotFoundError("\n".join(lines), {"candidates": [SymbolData.of(symbol) for symbol in found]})


def files_named(graph: Graph, path: str) -> list[Symbol]:
    """The file at a path, or else those whose paths end in it."""
    for spelt in spellings(path):
        files = [s for s in graph.symbols_named(spelt.rpartition("/")[2]) if s.kind == FILE_KIND]
        found = [s for s in files if s.path == spelt] or [s for s in files if s.path.endswith(f"/{spelt}")]
        if found:
            return found
    return []


def folder_named(graph: Graph, path: str) -> str | None:
    """The folder at a path, without a last `/`. The root is the empty string."""
    folder = "" if path.strip() in ("", ".", "./") else path.rstrip("/")
    return next((spelt for spelt in spellings(folder) if not spelt or paths_under(graph, spelt)), None)


def innermost(symbols: Sequence[Symbol], line: int) -> Symbol:
    """The narrowest of a file's symbols that holds a line. A field is part of the method that sets it."""
    holder = symbols[0]
    for symbol in symbols[1:]:
        if symbol.first_line <= line <= symbol.end_line:
            is_set_here = symbol.kind == "field" and holder.kind in (*CALLABLE_KINDS, "property")
            shares_the_line = holder.kind != FILE_KIND and holder.line == symbol.line
            if not is_set_here and not shares_the_line:
                holder = symbol
    return holder


def _exact(graph: Graph, ref: str) -> list[Symbol]:
    if found := graph.symbols_with_ids_in(ids_of_handle(ref)):
        return found
    files = files_named(graph, ref)
    if "." in ref and [file.path for file in files] == [ref]:
        return files
    found = files + _named(graph, ref) or _at_line(graph, ref) or _in_file(graph, ref)
    found = found or _dotted(graph, ref) or _inherited(graph, ref) or _as_in_code(graph, ref)
    found = found or _qualified(graph, ref)
    return found if found or folder_named(graph, ref) else _named(graph, ref, minor=True)


def _as_in_code(graph: Graph, ref: str) -> list[Symbol]:
    """`Shop::Cart#total` or `Shop\\Cart::total`. A namespace before a backslash goes by its folder."""
    namespace, _, name = ref.rpartition("\\")
    dotted = _with_dots(name)
    if dotted == ref or "/" in ref:
        return []
    found = _named(graph, dotted) or _inherited(graph, dotted)
    if not namespace:
        return found
    folders = (namespace.rpartition("\\")[2].lower(), "src", "lib")
    return [s for s in found if s.path.rpartition("/")[0].rpartition("/")[2].lower() in folders]


def _with_dots(name: str) -> str:
    return _SCOPE_OPERATOR.sub(".", _RECEIVER.sub(r"\1", name)).lstrip(".")


def _qualified(graph: Graph, ref: str) -> list[Symbol]:
    """`shop::Cart::total` or `crate::walk::Walk`: each word before the name must be one of its scopes."""
    words = _with_dots(ref.replace("\\", ".")).split(".")
    if len(words) > _MOST_QUALIFIERS or not all(word.rstrip("?!=").isidentifier() for word in words):
        return []
    code = [s for s in graph.symbols_named(words[-1]) if s.kind != FILE_KIND and s.kind not in MINOR_KINDS]
    for start in range(1, len(words)):
        named = [symbol for symbol in code if symbol.name == ".".join(words[start:])]
        if found := [symbol for symbol in named if qualifiers_of(graph, symbol).issuperset(words[:start])]:
            return principals(graph, found)
    return []


def _at_line(graph: Graph, ref: str) -> list[Symbol]:
    match = _AT_LINE.fullmatch(ref)
    if match is None:
        return []
    line, found = int(match[2]), []
    for file in files_named(graph, match[1]):
        if 1 <= line <= file.end_line:
            symbols = graph.symbols_in(file.path)
            found.append(next((s for s in symbols[1:] if s.line == line), innermost(symbols, line)))
    return found


def _in_file(graph: Graph, ref: str) -> list[Symbol]:
    """Paths and private names may hold the separator too, so each place is tried."""
    for separator in list(_BEFORE_NAME.finditer(ref))[:8]:
        name, found = ref[separator.end() :].replace("::", "."), []
        for file in files_named(graph, ref[: separator.start()]):
            own = graph.symbols_in(file.path)[1:]
            symbols = [s for s in own if _ends_with(s.name, name)] or [s for s in own if _has_anchor(s, name)]
            found += [symbol for symbol in symbols if symbol.name == name] or symbols
        if found:
            return principals(graph, found)
    return []


def _has_anchor(symbol: Symbol, anchor: str) -> bool:
    """Whether a link would name a heading so, as `#from-source` does "From source"."""
    title = symbol.signature.lstrip("# ").lower()
    return symbol.kind == "section" and re.sub(r"[^\w -]", "", title).replace(" ", "-") == anchor.lower()


def _named(graph: Graph, name: str, minor: bool = False) -> list[Symbol]:
    """Either code, or with `minor` the keys, headings and their like."""
    namesakes = [s for s in graph.symbols_named(name.rpartition(".")[2]) if (s.kind in MINOR_KINDS) == minor]
    found = [s for s in namesakes if s.kind != FILE_KIND and _ends_with(s.name, name)]
    in_full = [symbol for symbol in found if symbol.name == name]
    if in_full and len(in_full) < len(found):
        # A function's local is no rival of a symbol that has this very name, nor is a field of a definition.
        parents = graph.symbols(symbol.parent for symbol in found)
        is_defined = any(s.kind not in VALUE_KINDS and not is_test(s.path, Config()) for s in in_full)
        lesser = (*VALUE_KINDS, "property", *_ADDRESSED_KINDS) if is_defined else ()
        found = [
            s
            for s in found
            if s.name == name or (s.kind not in lesser and parents[s.parent].kind not in CALLABLE_KINDS)
        ]
    return principals(graph, found)


def _dotted(graph: Graph, ref: str) -> list[Symbol]:
    """A name under its module, as in `shop.cart.Cart`, or under a package above it, or a module itself."""
    if "." not in ref or "/" in ref:
        return []
    last = ref.rpartition(".")[2]
    code = [s for s in graph.symbols_named(last) if s.kind != FILE_KIND and s.kind not in MINOR_KINDS]
    namesakes = [symbol for symbol in code if ref.endswith(f".{symbol.name}")]
    modules = [(symbol, _module_of(symbol.path), ref.removesuffix(f".{symbol.name}")) for symbol in namesakes]
    found = _python_modules(graph, ref)
    found += [symbol for symbol, module, written in modules if _ends_with(module, written)]
    found = found or [symbol for symbol, module, written in modules if f".{written}." in f".{module}"]
    return principals(graph, found)


def _python_modules(graph: Graph, dotted: str) -> list[Symbol]:
    stem = dotted.replace(".", "/")
    packages = [
        path for path in paths_holding(graph, f"{stem}/__init__.py") if _ends_with(_module_of(path), dotted)
    ]
    return files_named(graph, f"{stem}.py") + list(graph.symbols(map(file_symbol_id, packages)).values())


def _inherited(graph: Graph, ref: str) -> list[Symbol]:
    """`Child.save` is the `save` of the nearest base that defines one."""
    owner, _, member = ref.rpartition(".")
    members = [symbol for symbol in graph.symbols_named(member) if symbol.short_name == member]
    if not owner or not members:
        return []
    owners = _named(graph, owner) or _in_file(graph, owner)
    seen: set[int] = set()
    while owners and not (found := [s for s in members if s.parent in seen]):
        bases = {e.target for s in owners for e in graph.edges_from(s) if e.role == Role.INHERIT} - seen
        owners = list(graph.symbols(bases).values())
        seen |= bases
    return principals(graph, found) if owners else []


def _module_of(path: str) -> str:
    folder, _, file = path.rpartition("/")
    stem = file.partition(".")[0]
    return (folder if stem in _PACKAGE_FILES else f"{folder}/{stem}").strip("/").replace("/", ".")


def _ends_with(dotted: str, tail: str) -> bool:
    return dotted == tail or dotted.endswith(f".{tail}")


def _source_first(symbols: list[Symbol]) -> list[Symbol]:
    conventions = Config()
    return sorted(symbols, key=lambda s: (is_test(s.path, conventions), s.path, s.line))


def _unknown(graph: Graph, ref: str) -> NotFoundError:
    problem, near = _diagnosis(graph, ref)
    near = near[:_SUGGESTIONS]
    if near:
        *others, last = dict.fromkeys(symbol.ref for symbol in near)
        problem = f"{problem}; did you mean {', '.join(others)}{' or ' if others else ''}{last}?"
    elif ";" not in problem:
        problem += "; `ken find` searches by words"
    return NotFoundError(problem, {"suggestions": [SymbolData.of(symbol) for symbol in near]})


def _diagnosis(graph: Graph, ref: str) -> tuple[str, list[Symbol]]:
    """What is wrong with a ref that names nothing, and what it may have meant."""
    shown = f'"{ref:.200}"'
    if ids := ids_of_handle(ref):
        former, successors = fate_of_symbol(graph, lambda symbol: symbol.id in ids)
        what = former.ref if former else "it"
        return f"no symbol has the handle {ref}, so {what} was renamed, moved or removed", successors
    if paths_under(graph, ref.rstrip("/")):
        return f"{shown} is a folder; `ken outline` lists its files", []
    at_line = _AT_LINE.fullmatch(ref)
    path, name = (at_line[1], "") if at_line else (ref.partition("#")[0], ref.partition("#")[2])
    files = files_named(graph, path)
    if files and at_line:
        return f"{files[0].path} has no line {at_line[2]}; give one from 1 to {files[0].end_line}", []
    if files:
        paths = {file.path for file in files}
        near = _successors(graph, name, paths) or _nearest(graph, name, paths)
        return f'no symbol "{name:.200}" in {path}' + (
            "" if near else "; `ken outline` lists its symbols"
        ), near
    if at_line or name or "/" in ref:
        moved = _successors(graph, name, {path}) if name else successors_of_file(graph, path)
        near = moved or _nearest_files(graph, path)
        return f'no indexed file "{path:.200}"' + (
            "" if near else "; `ken status --skipped` may say why"
        ), near
    near = []
    if "." in ref:
        near = _nearest_members(graph, ref) or successors_of_file(graph, ref) or _nearest_files(graph, ref)
    ending = ref[ref.rfind(".") :]
    may_be_a_file = "." in ref and any(path.endswith(ending) for path in paths_holding(graph, ending))
    return f"no symbol {'or file ' * may_be_a_file}{shown}", near or _nearest(graph, _with_dots(ref), set())


def _successors(graph: Graph, name: str, paths: set[str]) -> list[Symbol]:
    return fate_of_symbol(graph, lambda symbol: symbol.path in paths and symbol.name == name)[1]


def _nearest(graph: Graph, name: str, paths: set[str]) -> list[Symbol]:
    """Those in one of `paths`, or under the same owner, come first."""
    owner, _, last = name.lower().rpartition(".")
    likeness = {last: 1.0} | similar_names(graph, last)
    found = [s for s in symbols_named_any(graph, likeness) if s.kind != FILE_KIND]
    found = [s for s in found if s.kind not in MINOR_KINDS or s.path in paths] or found
    at_home = [s for s in found if s.path in paths or (owner and f".{owner}." in f".{s.name.lower()}")]
    ranked = sorted(_source_first(at_home or found), key=lambda s: -likeness.get(s.short_name.lower(), 1))
    best = likeness.get(ranked[0].short_name.lower(), 1) if ranked else 0
    close = [symbol for symbol in ranked if likeness.get(symbol.short_name.lower(), 1) > best - 0.05]
    return principals(graph, close[: 4 * _SUGGESTIONS])


def _nearest_members(graph: Graph, ref: str) -> list[Symbol]:
    """Where the owner exists, a slip in even a short name is one of its members, and no file's extension."""
    from difflib import get_close_matches

    owner, _, last = ref.rpartition(".")
    owners = [one for one in _source_first(_named(graph, owner)) if one.kind != FILE_KIND][:_SUGGESTIONS]
    members = [s for one in owners for s in graph.symbols_in(one.path) if s.parent == one.id]
    close = get_close_matches(last, {member.short_name for member in members}, n=1, cutoff=0.75)
    return principals(graph, [member for member in members if member.short_name in close])


def _nearest_files(graph: Graph, path: str) -> list[Symbol]:
    from difflib import SequenceMatcher

    name = path.rpartition("/")[2]
    files = [s for s in symbols_named_any(graph, [name, *similar_names(graph, name)]) if s.kind == FILE_KIND]
    likeness = {file.path: SequenceMatcher(a=file.path[-len(path) - 2 :], b=path).ratio() for file in files}
    best = max(likeness.values(), default=0)
    return sorted((f for f in files if likeness[f.path] > best - 0.05), key=lambda f: -likeness[f.path])
