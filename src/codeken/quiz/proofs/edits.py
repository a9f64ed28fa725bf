"""The symbols whose meaning a change alters. Comments, layout, erased types and messages do not count."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import cached_property

from codeken.change.difference import Difference
from codeken.core.commits import FileChange
from codeken.core.symbols import CALLABLE_KINDS, FILE_KIND, Symbol
from codeken.core.testfiles import is_beside_the_product, is_inline_test, is_test
from codeken.index.views import View
from codeken.languages.control.messages import message_around
from codeken.languages.control.tokens import Token, parsed, tokens_of
from codeken.languages.language import ParseLimits
from codeken.languages.registry import NOT_CODE
from codeken.quiz.evidence import Change
from codeken.quiz.proofs.novelty import Novelty

RUNS_CODE = frozenset({*CALLABLE_KINDS, "property"})
TYPE_KINDS = frozenset({"type", "interface"})
_VALUE_KINDS = frozenset({"constant", "variable", "field"})
_MOST_FILES = 25
_MOST_TOKENS = 4000


class Edit:
    """One symbol, with its tokens in both versions. A nested function is a part of its outer one."""

    def __init__(self, symbol: Symbol, former: Symbol | None, old: list[Token], new: list[Token]) -> None:
        self.symbol, self.former = symbol, former
        self.old, self.new = old, new
        self.is_removed = False
        self.forerunner: list[Token] = []
        """What a new symbol may have come from: the old tokens of those that its file lost or changed."""
        self.is_beside_the_product = is_beside_the_product(symbol.path)

    @cached_property
    def _steps(self) -> list[tuple[str, int, int, int, int]]:
        old, new = ([token.text for token in tokens[:_MOST_TOKENS]] for tokens in (self.old, self.new))
        return list(SequenceMatcher(None, old, new, autojunk=False).get_opcodes())

    @cached_property
    def written(self) -> list[Token]:
        """The tokens that are new."""
        return [
            token for how, _, _, start, end in self._steps if how != "equal" for token in self.new[start:end]
        ]

    @cached_property
    def erased(self) -> list[Token]:
        return [
            token for how, start, end, _, _ in self._steps if how != "equal" for token in self.old[start:end]
        ]

    @cached_property
    def kept(self) -> list[tuple[Token, Token]]:
        """Each token that stayed, as it was and as it is."""
        runs = [(self.old[a:b], self.new[c:d]) for how, a, b, c, d in self._steps if how == "equal"]
        return [pair for old, new in runs for pair in zip(old, new, strict=True)]

    @cached_property
    def novelty(self) -> Novelty:
        return Novelty(self.old or self.forerunner)

    @property
    def line(self) -> int:
        return self.written[0].line if self.written else self.symbol.line

    @cached_property
    def importance(self) -> float:
        """A larger edit is likelier to be the point of the change. New code breaks less than changed code."""
        size = math.sqrt(math.log(2 + len(self.written) + len(self.erased)))
        return size * (1 if self.former else 0.7) * (0.3 if self.is_beside_the_product else 1)


def edits_of(change: Change) -> list[Edit]:
    """Outside tests, the most important first."""
    config, difference = change.repository.config, change.difference
    files = [
        file for file in change.files if not is_test(file.path, config) and _is_program(difference, file)
    ]
    files.sort(key=lambda file: is_beside_the_product(file.path))
    limits = ParseLimits(config.limits.parse_seconds, config.limits.nesting)
    edits = [edit for file in files[:_MOST_FILES] for edit in _edits_in(difference, file, limits)]
    edits = [edit for edit in edits if not _is_a_new_version(edit) and not _is_only_declared(edit)]
    return sorted(edits, key=lambda edit: -edit.importance)


def _is_a_new_version(edit: Edit) -> bool:
    return edit.symbol.kind in _VALUE_KINDS and edit.symbol.short_name.strip("_").lower() == "version"


def _is_only_declared(edit: Edit) -> bool:
    """A new name with an annotation, and no value."""
    return edit.symbol.kind in _VALUE_KINDS and edit.former is None and len(edit.new) == 1


def _is_program(difference: Difference, file: FileChange) -> bool:
    view = difference.before if file.status == "D" else difference.after
    return view.is_code(file.path) and view.languages[file.path] not in NOT_CODE


def _edits_in(difference: Difference, file: FileChange, limits: ParseLimits) -> Iterator[Edit]:
    old = _units(difference.before, file.former or file.path, limits)
    new = _units(difference.after, file.path, limits)
    rewritten = [
        token
        for name, (_, tokens) in old.items()
        if name not in new or _texts(tokens) != _texts(new[name][1])
        for token in tokens
    ]
    for name, (symbol, tokens) in new.items():
        origin = None if name in old else _origin(difference, symbol)
        if origin is not None and origin.body == symbol.body:
            continue
        former, earlier = old.get(name, (None, []))
        is_type = symbol.kind in TYPE_KINDS or not tokens
        if former is None or (former.body != symbol.body if is_type else _differ(earlier, tokens)):
            edit = Edit(symbol, former, earlier, tokens)
            edit.forerunner = rewritten[:_MOST_TOKENS]
            yield edit
    for name in old.keys() - new.keys():
        symbol, tokens = old[name]
        edit = Edit(symbol, symbol, tokens, [])
        edit.is_removed = True
        yield edit


def _origin(difference: Difference, symbol: Symbol) -> Symbol | None:
    """The removed symbol that was moved here."""
    return next((one for one in difference.removed.values() if one.short_name == symbol.short_name), None)


def _units(view: View, path: str, limits: ParseLimits) -> dict[str, tuple[Symbol, list[Token]]]:
    """Functions, values and types, by name. Of overloads, the longest stands for all."""
    text = view.text(path)
    if text is None:
        return {}
    symbols = {symbol.id: symbol for symbol in view.symbols_in(path)}
    units = [symbol for symbol in symbols.values() if _is_unit(symbol, symbols)]
    try:
        root = parsed(view.languages[path], text, limits)
    except TimeoutError:
        root = None
    by_line = defaultdict(list)
    for token in tokens_of(root, view.languages[path]) if root else ():
        by_line[token.line].append(token)
    return {
        unit.name: (
            unit,
            [token for line in range(unit.first_line, unit.end_line + 1) for token in by_line[line]],
        )
        for unit in sorted(units, key=lambda unit: unit.end_line - unit.first_line)
    }


def _is_unit(symbol: Symbol, symbols: dict[int, Symbol]) -> bool:
    if symbol.kind not in RUNS_CODE | TYPE_KINDS | _VALUE_KINDS or is_inline_test(symbol.name):
        return False
    outer = symbols.get(symbol.parent)
    while outer is not None and outer.kind != FILE_KIND:
        if outer.kind in RUNS_CODE:
            return False
        outer = symbols.get(outer.parent)
    # A field that a method sets lies within that method's text.
    methods = (one for one in symbols.values() if one.kind in RUNS_CODE and one.parent == symbol.parent)
    return symbol.kind != "field" or not any(one.line < symbol.line <= one.end_line for one in methods)


def _differ(old: list[Token], new: list[Token]) -> bool:
    """The first test is the quick one, and most symbols end there."""
    return _texts(old) != _texts(new) and _texts(filter(_acts, old)) != _texts(filter(_acts, new))


def _acts(token: Token) -> bool:
    return message_around(token.node) is None


def _texts(tokens: Iterable[Token]) -> list[str]:
    return [token.text for token in tokens]
