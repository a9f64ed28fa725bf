"""The symbols and files that a task names. A name is worth less the more symbols bear it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable
from math import log1p

from codeken.context.locate.clues import Clues
from codeken.context.locate.task import Task
from codeken.core.facts import Role
from codeken.core.symbols import FILE_KIND, MINOR_KINDS, Symbol
from codeken.navigate.mentions import Mention, mentions
from codeken.store.graph import Graph
from codeken.store.names import namesake_counts, symbols_named_any
from codeken.store.topology import targets_of, use_counts

_MOST_NAMES = 400
_MOST_NAMESAKES = 40
_MOST_CLASSES = 12
_ANCESTOR_LEVELS = 4
_USES_COUNTED = 300
_FIELD = 0.5
_LONG_NAME = 7
_QUALIFIED = re.compile(r"[^\W\d]\w+(?:\(\))?(?:[./\\#]|::|->)[^\W\d]|[^\x00-\u024f]|@\w{7}\b|\w:\d")
_CLASS_KINDS = ("class", "interface", "enum", "component")

IsTest = Callable[[str], bool]


def mark_names(graph: Graph, task: Task, is_test: IsTest, clues: Clues) -> list[Mention]:
    """Gives what the task names with a path or a qualifier, or all that it names if it is one line."""
    text = "\n".join(line for number, line in enumerate(task.lines) if number not in task.frames)
    named = mentions(graph, text, only=_QUALIFIED if len(task.lines) > 1 else None)
    for mention in named:
        _mark_exact(task, mention, is_test, clues)
    _mark_bare_names(graph, task, is_test, clues)
    return named


def _mark_exact(task: Task, mention: Mention, is_test: IsTest, clues: Clues) -> None:
    if len(mention.symbols) > _MOST_NAMESAKES:
        return
    rivals = sum(not is_test(symbol.path) for symbol in mention.symbols) or len(mention.symbols)
    for symbol in mention.symbols:
        is_path = symbol.kind == FILE_KIND and symbol.short_name in mention.written
        signal = (
            "names.path" if is_path else "names.module" if symbol.kind == FILE_KIND else "names.qualified"
        )
        if symbol.kind != FILE_KIND and re.search(r"(?::|#L)\d+", mention.written):
            signal = "names.line"
        elif symbol.kind != FILE_KIND and mention.written == symbol.short_name:
            continue
        clues.mark(signal, symbol, 1 / rivals)
        if mention.written in task.prose:
            clues.mark("names.exact_in_prose", symbol, 1 / rivals)
        if mention.written in task.title:
            clues.mark("names.exact_in_title", symbol, 1 / rivals)


def _mark_bare_names(graph: Graph, task: Task, is_test: IsTest, clues: Clues) -> None:
    bearers = _bearers(graph, task)
    uses = use_counts(graph, (symbol.id for symbols in bearers.values() for symbol in symbols), _USES_COUNTED)
    for name, symbols in bearers.items():
        rivals = sum(not is_test(s.path) and s.kind != "field" for s in symbols) or len(symbols)
        for symbol in symbols:
            strength = (_FIELD if symbol.kind == "field" else 1) / rivals**0.7
            is_code = name in task.code_names or (name[0].isupper() and symbol.kind in _CLASS_KINDS)
            clues.mark("names.as_code" if is_code else "names.as_word", symbol, strength)
            if is_code:
                clues.mark("names.often", symbol, strength * min(log1p(task.names[name]) / 3, 1))
                # What all code uses is in any sample, so it is seldom the point of one.
                clues.mark(
                    "names.seldom_used",
                    symbol,
                    strength * (1 - log1p(uses[symbol.id]) / log1p(_USES_COUNTED)),
                )
            if is_code and name in task.prose_names:
                clues.mark("names.in_prose", symbol, strength)
            if name in task.title_names:
                clues.mark("names.in_title" if is_code else "names.word_in_title", symbol, strength)


def _bearers(graph: Graph, task: Task) -> dict[str, list[Symbol]]:
    """The symbols of each name. A long name that none bears may have a slip in its case or its plural."""
    names = [name for name in task.names if len(name) > 1 or name in task.code_names][:_MOST_NAMES]
    spellings = {name: _spellings(name) if name in task.code_names else [name] for name in names}
    counts = namesake_counts(graph, (spelling for own in spellings.values() for spelling in own))
    by_name: dict[str, list[Symbol]] = defaultdict(list)
    for symbol in symbols_named_any(graph, [name for name in counts if counts[name] <= _MOST_NAMESAKES]):
        if symbol.kind not in (FILE_KIND, *MINOR_KINDS):
            by_name[symbol.short_name.lower()].append(symbol)
    bearers = {}
    for name, own in spellings.items():
        exact = [symbol for symbol in by_name[name.lower()] if symbol.short_name == name]
        near = [symbol for spelling in own for symbol in by_name[spelling.lower()]]
        bearers[name] = exact or (near if len(own) > 1 and counts[name] <= _MOST_NAMESAKES else [])
    return bearers


def _spellings(name: str) -> list[str]:
    if len(name) < _LONG_NAME:
        return [name]
    return [name, name[:-1] if name[-1] in "sS" else f"{name}s", f"_{name}"]


def mark_inherited(graph: Graph, task: Task, is_test: IsTest, clues: Clues) -> None:
    """What a named class inherits is its code too. A member that the task also names is most likely meant."""
    named = clues.strongest(200, "names.as_code", "names.qualified", "names.in_title", "samples.resolved")
    classes = [pair for pair in named if pair[0].kind in _CLASS_KINDS and not is_test(pair[0].path)]
    symbols_in: dict[str, list[Symbol]] = {}
    for named_class, strength in classes[:_MOST_CLASSES]:
        strength = min(strength, 1.0)
        wanted, owners = set(task.code_names) | task.title_names, [named_class]
        for level in range(_ANCESTOR_LEVELS):
            for owner in owners:
                if level:
                    clues.mark("graph.ancestor", owner, strength * 0.8**level)
                if owner.path not in symbols_in:
                    symbols_in[owner.path] = graph.symbols_in(owner.path)
                for member in symbols_in[owner.path]:
                    if member.parent == owner.id and member.short_name in wanted:
                        clues.mark("names.member", member, strength)
                        wanted.discard(member.short_name)
            bases = [base for owner in owners for base in targets_of(graph, owner, Role.INHERIT)]
            owners = sorted(graph.symbols(bases).values(), key=lambda base: bases.index(base.id))
