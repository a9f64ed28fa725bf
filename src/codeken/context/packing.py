"""Packing a task's code into a budget: source for the best matches, then signatures of their neighbours."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import chain, zip_longest

import msgspec
from msgspec.structs import asdict, replace

from codeken.context.asides import memory_aside, notes_aside
from codeken.context.excerpts import all_lines, cost_of, excerpt, own_lines
from codeken.context.matching import Match, match_task
from codeken.context.neighbours import neighbours
from codeken.context.sheet import BODY, SIGNATURE, Sheet, signature_piece, source_piece
from codeken.core.redact import redact
from codeken.core.symbols import CALLABLE_KINDS, FILE_KIND, Symbol, SymbolData
from codeken.core.tokens import estimate
from codeken.index.repository import Repository
from codeken.knowledge.memory import Memories, Memory, fitting
from codeken.knowledge.notes import Note, notes_in, notes_within
from codeken.navigate.overloads import principals
from codeken.navigate.scope import Scope
from codeken.navigate.sources import Sources, Text

# Shares of the budget: for all source, for the best match alone, and for any other.
_SOURCE_SHARE, _FIRST_SHARE, _OTHER_SHARE = 0.75, 0.6, 0.25
# Scores: below the first a match gets only a signature, and below the second nothing.
_WORTH_SOURCE, _WORTH_NAMING = 0.62, 0.45
_SEEDS = 6
# A larger budget weighs more candidates: one match and one neighbour for this many tokens.
_TOKENS_PER_CANDIDATE = 120
_FEWEST_CANDIDATES = 12
_SMALLEST_EXCERPT = 60
_SMALL_CONTAINER = 400
_HEADING_TOKENS = 12
_DROPPED_SHARE = 0.04
# The most that memory takes of the budget, and so do notes.
_ASIDE_SHARE = 0.2


class Packed(SymbolData, frozen=True):
    form: str
    """How much of it the text holds: body, excerpt or signature."""


class Context(msgspec.Struct, frozen=True):
    text: str
    tokens: int
    symbols: list[Packed]
    """Best first. A member that lies within its class's text has no heading of its own."""
    dropped: list[str]
    """The handles of the matches and neighbours that did not fit, best first."""
    notes: list[Note] = []
    memories: list[Memory] = []


def pack(
    repository: Repository, task: str, scope: Scope, budget: int, warn: Callable[[str], None]
) -> Context | None:
    """The memory that fits a task, the notes on its code, and that code. None if nothing matches."""
    matches, weights = match_task(repository.graph, repository.config, task, scope)
    memories, sources = fitting(Memories(repository.root).all(warn=warn), task), Sources(repository)
    room = int(budget * _ASIDE_SHARE)
    remembered = memory_aside(memories, room if matches else budget)
    if not matches and not remembered.text:
        return None

    def code_within(tokens: int) -> Context:
        return (
            _code(repository, sources, matches, weights, scope, tokens) if matches else Context("", 0, [], [])
        )

    left = budget - estimate(remembered.text)
    code = code_within(left)
    nearby = notes_in(repository, {symbol.path for symbol in code.symbols}, warn)
    notes = _notes_on(code.symbols, nearby)
    noted = notes_aside(notes, room)
    if code.tokens + estimate(noted.text) > left:
        code = code_within(left - estimate(noted.text))
    text = remembered.text + noted.text + code.text if matches else remembered.text.removesuffix("\n")
    return replace(
        code,
        text=text,
        tokens=estimate(text),
        notes=[notes[place] for place in noted.shown],
        memories=[memories[place] for place in remembered.shown],
    )


def _notes_on(symbols: Sequence[Packed], notes: Sequence[Note]) -> list[Note]:
    """Those on the best symbols first, and then those on the classes and files around any source."""
    own, around = [], []
    for symbol in symbols:
        within = notes_within(notes, symbol)
        own += [note for note in within if symbol.form == BODY or note.is_on(symbol)]
        around += [note for note in notes if symbol.form != SIGNATURE and note.is_around(symbol)]
    return list(dict.fromkeys([*own, *around]))


def _code(
    repository: Repository,
    sources: Sources,
    matches: Sequence[Match],
    weights: Mapping[str, float],
    scope: Scope,
    budget: int,
) -> Context:
    graph = repository.graph
    most = _FEWEST_CANDIDATES + budget // _TOKENS_PER_CANDIDATE
    matches = [m for m in matches[:most] if m.is_named or m.score >= _WORTH_NAMING] or matches[:most]
    kept = {symbol.id for symbol in principals(graph, [match.symbol for match in matches])}
    matches = [match for match in matches if match.symbol.id in kept] or matches
    strong = [match for match in matches if match.is_named or match.score >= _WORTH_SOURCE] or matches[:1]
    around = neighbours(graph, repository.config, strong[:_SEEDS], scope)[:most]

    packer = _Packer(sources, weights, budget)
    packer.add_source(strong, _SOURCE_SHARE)
    members = packer.members_left_out(strong[:_SEEDS])
    matched = [match.symbol for match in matches]
    turns = chain.from_iterable(zip_longest(around, members, matched[len(strong) :]))
    wanted = list({s.id: s for s in [*matched[:_SEEDS], *filter(None, turns), *matched]}.values())
    packer.add_signatures(wanted)
    whole = [m.symbol for m in strong if m.is_named or m.symbol.kind in (*CALLABLE_KINDS, "property")]
    packer.add_whole([*whole, *members])
    return packer.finish(wanted)


class _Packer:
    def __init__(self, sources: Sources, weights: Mapping[str, float], budget: int) -> None:
        self._sources, self._weights, self._budget = sources, weights, budget
        self._sheet = Sheet()
        # The rest is kept for saying what was dropped.
        self._room = budget - estimate(_dropped_line([], 999_999)) - int(budget * _DROPPED_SHARE)

    def add_source(self, matches: Sequence[Match], share: float) -> None:
        """Each match whole, or else in part, within a share of the budget."""
        limit = int(self._room * share)
        for place, match in enumerate(matches):
            text, symbol = self._unshown(match.symbol)
            if text is None:
                continue
            most = int(self._budget * (_OTHER_SHARE if place else _FIRST_SHARE))
            is_container = symbol.kind not in (*CALLABLE_KINDS, "property")
            # The members of a class are matches in their own right, if they matter.
            most = min(most, _SMALL_CONTAINER) if is_container and not match.is_named else most
            is_module = symbol.kind == FILE_KIND and not match.is_named
            lines = own_lines(text, symbol) if is_module else all_lines(symbol)
            if (
                lines
                and cost_of(text, lines) <= most
                and self._sheet.take(source_piece(text, symbol, lines), limit)
            ):
                continue
            room = min(most, limit - self._sheet.tokens - estimate(symbol.ref) - _HEADING_TOKENS)
            lines = own_lines(text, symbol) if is_container else lines
            if room >= _SMALLEST_EXCERPT and (part := excerpt(text, symbol, lines, self._weights, room)):
                self._sheet.take(source_piece(text, symbol, part), limit)

    def add_whole(self, symbols: Sequence[Symbol]) -> None:
        """Spend what is left on whole texts, each in the place of its signature or excerpt."""
        for wanted in symbols:
            text, symbol = self._unshown(wanted)
            if text is not None and cost_of(text, all_lines(symbol)) <= self._room:
                self._sheet.take(source_piece(text, symbol, all_lines(symbol)), self._room)

    def _unshown(self, symbol: Symbol) -> tuple[Text | None, Symbol]:
        """Its file and its current place. The file is None if there is no more of its source to show."""
        text = self._sources.text(symbol.path)
        current = text.current(symbol) if text and text.lines else None
        return (None, symbol) if current is None or self._sheet.has_source_of(current) else (text, current)

    def members_left_out(self, matches: Sequence[Match]) -> list[Symbol]:
        """Of the classes and files that the task names, where those were too large to show whole."""
        members = []
        for symbol, _, is_named in matches:
            if is_named and symbol.kind not in CALLABLE_KINDS and (text := self._sources.text(symbol.path)):
                own = sorted(text.members(symbol), key=lambda member: not member.exported)
                members += own + [inner for one in own if one.kind == "class" for inner in text.members(one)]
        return [member for member in members if member.kind != "field" and not self._sheet.shows(member)]

    def add_signatures(self, symbols: Sequence[Symbol]) -> None:
        for symbol in symbols:
            if symbol.kind != FILE_KIND and not self._sheet.shows(symbol):
                self._sheet.take(signature_piece(symbol), self._room)

    def finish(self, wanted: Sequence[Symbol]) -> Context:
        dropped = [symbol for symbol in wanted if not self._sheet.shows(symbol)]
        text = self._sheet.text()
        if dropped:
            named = 0
            while named < len(dropped) and (
                estimate(text + _dropped_line(dropped[: named + 1], len(dropped))) <= self._budget
            ):
                named += 1
            text = (text + _dropped_line(dropped[:named], len(dropped))).lstrip("\n")
        pieces = {piece.symbol.id: piece for piece in self._sheet.pieces}
        shown = {symbol.id: symbol for symbol in wanted if self._sheet.shows(symbol)}
        shown |= {key: piece.symbol for key, piece in pieces.items()}
        symbols = [
            Packed(**asdict(SymbolData.of(symbol)), form=pieces[key].form if key in pieces else BODY)
            for key, symbol in shown.items()
        ]
        return Context(text, estimate(text), symbols, [symbol.handle for symbol in dropped])


def _dropped_line(named: Sequence[Symbol], count: int) -> str:
    names = [f"{symbol.handle} {symbol.name}" for symbol in named]
    listing = ": " + ", ".join([*names, "..."] if count > len(names) else names) if names else ""
    return redact(f"\n{count:,} dropped (raise --budget){listing}\n")
