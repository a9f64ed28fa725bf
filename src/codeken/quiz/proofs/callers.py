"""Who meets the new behaviour: unchanged functions, routes and tests."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from posixpath import dirname

from codeken.change.calling import has_modifier
from codeken.core.edges import Edge
from codeken.core.symbols import Symbol
from codeken.core.terms import terms
from codeken.index.web import label_of
from codeken.languages.control import statements
from codeken.languages.control.tokens import parsed, text_of, tokens_of
from codeken.languages.language import ParseLimits
from codeken.quiz.policy import BEHAVIOUR, FAILURES, INTERACTIONS
from codeken.quiz.proofs.drafts import Candidate, Draft
from codeken.quiz.proofs.edits import RUNS_CODE, TYPE_KINDS, Edit
from codeken.quiz.proofs.reach import Reach, Way

_MOST_RIGHTS, _MOST_WRONGS, _MOST_TRIED = 4, 10, 40
_PLAIN_WORDS = frozenset(terms("get set is has to from for with of"))
_HOW = "Start at its callers, which `ken impact {0}` lists, and go on from those."


def users(edit: Edit, reach: Reach) -> Iterator[Draft]:
    symbol = edit.symbol
    kinds = RUNS_CODE | TYPE_KINDS if symbol.kind in TYPE_KINDS else RUNS_CODE
    reaching = _from_unchanged(edit, reach, kinds, most=_MOST_TRIED)
    unlike = [way for way in reaching if not _shared_words(way.symbols[0], symbol)]
    ways = (unlike or [way for way in reaching if not _is_named_after(way.symbols[0], symbol)])[:_MOST_RIGHTS]
    if not ways:
        return
    if symbol.kind in TYPE_KINDS:
        what, weight = "is checked against the new type, directly or through other declarations", 0.45
    elif symbol.kind in RUNS_CODE:
        # The graph proves the calls, and not that their arguments lead to the changed lines.
        what, weight = "calls it, directly or through other functions", 0.6
    else:
        what, weight = "now works with the new value, directly or through other functions", 0.55
    prompt = (
        f"This change {'alters' if edit.former else 'adds'} `{symbol.name}`. Which of these, "
        f"though unchanged, {what}?"
    )
    sorts = [RUNS_CODE if way.symbols[0].kind in RUNS_CODE else TYPE_KINDS for way in ways]
    near = reach.near(symbol, [way.symbols[0] for way in ways], sorts[0].union(*sorts))
    if not unlike:
        # The key's name resembles the changed one, so each other option's must too.
        near = (one for one in near if _shared_words(one, symbol))
    wrongs = _apart(edit, reach, near)
    options = _options(reach, [(way.symbols[0], f"It gets there by {way}.") for way in ways], wrongs)
    yield Draft(
        "users", BEHAVIOUR, weight, prompt, symbol.path, edit.line, _HOW.format(symbol.name), *options
    )


def _shared_words(user: Symbol, changed: Symbol) -> set[str]:
    return set(terms(user.short_name)).intersection(terms(changed.short_name)) - _PLAIN_WORDS


def _is_named_after(user: Symbol, changed: Symbol) -> bool:
    """Its name alone would then give it away, as that of a wrapper does."""
    words = set(terms(changed.short_name))
    return bool(words) and words <= set(terms(user.short_name))


def new_errors(edit: Edit, reach: Reach) -> Iterator[Draft]:
    symbol = edit.symbol
    earlier = {statements.raised_class(token.node.parent) for token in edit.old if token.node.parent}
    # An error of a generator or a coroutine comes where it is awaited, which may not be where it is called.
    if not edit.former or has_modifier(symbol, "async") or any(token.text == "yield" for token in edit.new):
        return
    for token in edit.written:
        raised = token.node.parent
        error = statements.raised_class(raised) if raised else ""
        function = statements.function_around(token.node)
        is_its_own = (
            function is not None
            and function.end_point.row + 1 == symbol.end_line
            and symbol.first_line <= function.start_point.row + 1 <= symbol.line
        )
        if (
            error
            and error not in earlier
            and is_its_own
            and statements.fate_of_error(token.node, error) == "escapes"
        ):
            yield from _failing_callers(edit, reach, error, token.line)
            return


def _failing_callers(edit: Edit, reach: Reach, error: str, line: int) -> Iterator[Draft]:
    symbol = edit.symbol
    direct = [way for way in _from_unchanged(edit, reach, RUNS_CODE, most=8) if len(way.symbols) == 2]
    rights, wrongs = [], []
    for way in direct:
        caller = way.symbols[0]
        fates = _fates(reach, caller, way.edge, error)
        if fates == {"escapes"}:
            rights.append(
                (
                    caller,
                    f"It calls `{symbol.name}` at {caller.path}:{way.edge.line}, and catches nothing there.",
                )
            )
        elif fates == {"caught"} and reach.never_reaches(caller, symbol.id, but_for=[way.edge]):
            wrongs.append(
                (
                    caller,
                    f"It calls `{symbol.name}`, but catches the error around {caller.path}:{way.edge.line}.",
                )
            )
    if rights:
        near = reach.near(symbol, [caller for caller, _ in rights], RUNS_CODE)
        wrongs += _apart(edit, reach, near)[: max(3 - len(wrongs), 1) if wrongs else None]
        prompt = (
            f"`{symbol.name}` can now raise `{error}`. Which of these, though unchanged, "
            "lets that error through to its own caller?"
        )
        lesson = (
            f"Find the calls of `{symbol.name}`, as `ken callers` lists them, "
            "and look for a handler around each."
        )
        yield Draft(
            "error", FAILURES, 0.9, prompt, symbol.path, line, lesson, *_options(reach, rights, wrongs)
        )


def _fates(reach: Reach, caller: Symbol, edge: Edge, error: str) -> set[str]:
    """At each place where a caller names the callee."""
    language = reach.view.languages[caller.path]
    root = parsed(language, reach.view.text(caller.path) or "", ParseLimits())
    fates: set[str] = set()
    for token in tokens_of(root, language) if root else ():
        if token.text == edge.name and caller.line < token.line <= caller.end_line:
            function = statements.function_around(token.node)
            is_its_own = (
                function is not None
                and function.start_point.row < caller.line
                and "yield" not in text_of(function)
            )
            fates.add(statements.fate_of_error(token.node, error) if is_its_own else "unknown")
    return fates


def routes(edit: Edit, reach: Reach) -> Iterator[Draft]:
    view, symbol = reach.view, edit.symbol
    ways = (
        {}
        if edit.is_removed or symbol.kind in TYPE_KINDS
        else {way.symbols[0].id: way for way in reach.ways_to(symbol.id)}
    )
    if not ways or not view.marks:
        return
    wrongs: list[Candidate] = []
    served = [
        route for route in view.web.product.routes if route.handler and route.mounted and not route.generated
    ]
    handlers = {label_of(route): view.web.symbol_at(route.handler) for route in served if route.handler}
    counts = Counter(map(label_of, served))
    named = {
        label: one
        for label, one in handlers.items()
        if counts[label] == 1 and one.kind in RUNS_CODE and reach.is_of_the_product(one)
    }
    rights = [
        Candidate(f"`{label}`", f"Its handler gets there by {ways[one.id]}.")
        for label, one in named.items()
        if one.id in ways
    ]
    words = set(terms(" ".join(right.text for right in rights)))
    others = (
        sorted(named.items(), key=lambda pair: -len(words.intersection(terms(pair[0])))) if rights else []
    )
    for label, handler in others[:_MOST_TRIED]:
        if len(wrongs) < _MOST_WRONGS and reach.never_reaches(handler, symbol.id):
            wrongs.append(
                Candidate(
                    f"`{label}`", f"Nothing that its handler `{handler.name}` calls leads to `{symbol.name}`."
                )
            )
    if rights:
        prompt = (
            f"This change touches `{symbol.name}`. The handler of which request calls it, directly or not?"
        )
        yield Draft(
            "route",
            INTERACTIONS,
            0.8,
            prompt,
            symbol.path,
            edit.line,
            _HOW.format(symbol.name),
            rights[:_MOST_RIGHTS],
            wrongs,
        )


def tests(edit: Edit, reach: Reach) -> Iterator[Draft]:
    """A test that is named for the changed code is no question."""
    symbol = edit.symbol
    if edit.is_removed or symbol.kind in TYPE_KINDS:
        return
    ways = {
        way.symbols[0].path: way
        for way in reversed(reach.ways_to(symbol.id))
        if reach.is_test(way.symbols[0])
    }
    changed, own = (
        {file.path for file in reach.change.files},
        _telling_words(symbol.path) | set(terms(symbol.short_name)),
    )
    rights = [
        Candidate(f"`{path}`", f"At line {way.edge.line} it calls {Way(way.symbols[1:], way.edge)}.")
        for path, way in ways.items()
        if path not in changed
        and path != symbol.path
        and own.isdisjoint(_telling_words(path))
        and reach.suite.runs(way.symbols[0])
    ]
    if not rights:
        return
    folder = dirname(rights[0].text.strip("`"))
    near = sorted(
        reach.suite.files - ways.keys(), key=lambda path: (not path.startswith(dirname(folder)), path)
    )
    apart = (path for path in near[:_MOST_TRIED] if reach.never_loads(path, symbol.path))
    wrongs = [
        Candidate(f"`{path}`", f"It does not import {symbol.path}, directly or indirectly.")
        for path in islice(apart, _MOST_WRONGS)
    ]
    prompt = (
        f"This change touches `{symbol.name}`. Which of these unchanged test files runs it, "
        "and so could catch a mistake?"
    )
    yield Draft(
        "test",
        INTERACTIONS,
        0.4,
        prompt,
        symbol.path,
        edit.line,
        _HOW.format(symbol.name),
        rights[:_MOST_RIGHTS],
        wrongs,
    )


def _telling_words(path: str) -> set[str]:
    """Those of a file's name, or of its folder's where the name says nothing."""
    *folders, name = path.split("/")
    is_plain = re.match(r"(?:index|__init__|mod|main|tests?)\.", name) and folders
    return set(terms(folders[-1] if is_plain else name.partition(".")[0])) - {"test", "spec"}


def _from_unchanged(edit: Edit, reach: Reach, kinds: frozenset[str], most: int = _MOST_RIGHTS) -> list[Way]:
    """Public ones first. One that the changed text itself names would be too easy to spot."""
    if edit.is_removed:
        return []
    ways = [
        way
        for way in reach.ways_to(edit.symbol.id)
        if way.symbols[0].kind in kinds
        and reach.is_unchanged(way.symbols[0])
        and reach.is_of_the_product(way.symbols[0])
    ]
    return sorted(ways, key=lambda way: not way.symbols[0].exported)[:most]


def _apart(edit: Edit, reach: Reach, symbols: Iterable[Symbol]) -> list[tuple[Symbol, str]]:
    """Those with a body worth the name, which nothing leads from to the edit."""
    real = (one for one in symbols if one.kind in TYPE_KINDS or one.end_line - one.line > 1)
    found = (one for one in islice(real, _MOST_TRIED) if reach.never_reaches(one, edit.symbol.id))
    return [
        (one, f"Nothing that it uses leads to `{edit.symbol.name}`.") for one in islice(found, _MOST_WRONGS)
    ]


def _options(
    reach: Reach, rights: list[tuple[Symbol, str]], wrongs: list[tuple[Symbol, str]]
) -> tuple[list[Candidate], list[Candidate]]:
    fame = reach.fame(symbol for symbol, _ in (*rights, *wrongs))

    def option(symbol: Symbol, why: str) -> Candidate:
        return Candidate(f"`{symbol.name}` in {symbol.path}", why, fame[symbol.id])

    return [option(*pair) for pair in rights], [option(*pair) for pair in wrongs]
