"""Choosing the form in which each symbol goes on the sheet, within shares of a budget."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from codeken.context.excerpts import cost_of, excerpt, own_lines
from codeken.context.locate.units import FUNCTION_KINDS
from codeken.context.sheet import Sheet, sent_piece, signature_piece, source_piece
from codeken.context.wanted import Want
from codeken.core.redact import redact
from codeken.core.symbols import FILE_KIND, Symbol
from codeken.core.tokens import estimate
from codeken.knowledge.ledger import Ledger, Sent
from codeken.navigate.sending import compare_symbol
from codeken.navigate.sources import Sources, Text, all_lines

# The most of the budget that the excerpt of a first match takes, and that of any other.
_FIRST_SHARE, _OTHER_SHARE = 0.6, 0.2
# A match with this chance gets an excerpt if it is too large, ahead of smaller and less likely ones.
_LIKELY = 0.3
_SMALLEST_EXCERPT = 60
_SMALL_CONTAINER = 400
_HEADING_TOKENS = 12
_DROPPED_SHARE = 0.015


class Packer:
    def __init__(
        self, sources: Sources, term_weights: Mapping[str, float], budget: int, ledger: Ledger
    ) -> None:
        self._ledger = ledger
        self._sources, self._term_weights, self._budget = sources, term_weights, budget
        self.sheet = Sheet()
        # The rest is kept for saying what was dropped.
        self._room = budget - estimate(_dropped_line([], 999_999)) - int(budget * _DROPPED_SHARE)

    def add_source(self, wants: Sequence[Want], share: float) -> None:
        """The likeliest for their size first, which gives the best chance that the code to edit is there."""
        limit = int(self._room * share)
        sizes = {want.symbol.id: self._size(want) for want in wants}
        leading = [want for want in wants if want.is_named or want.score >= _LIKELY] or wants[:1]
        for place, want in enumerate(leading):
            most = limit if not place else max(limit // len(leading), int(self._budget * _OTHER_SHARE))
            if not (sizes[want.symbol.id] <= most and self._add_whole(want, limit)):
                self._add_excerpt(want, _OTHER_SHARE if place else _FIRST_SHARE, limit)
        for want in sorted(wants, key=lambda want: -want.score / sizes[want.symbol.id]):
            if sizes[want.symbol.id] <= limit - self.sheet.tokens:
                self._add_whole(want, limit)

    def add_excerpts(self, wants: Sequence[Want]) -> None:
        for want in wants:
            if not any(piece.symbol.id == want.symbol.id and piece.lines for piece in self.sheet.pieces):
                self._add_excerpt(want, _OTHER_SHARE, self._room)

    def add_bodies(self, symbols: Sequence[Symbol], share: float = 1.0) -> None:
        """In the order given, each in the place of its signature or excerpt, within a further share."""
        limit = min(self._room, self.sheet.tokens + int(self._room * share))
        for symbol in symbols:
            want = Want(symbol, 0, "", is_named=True)
            if self._size(want) <= limit:
                self._add_whole(want, limit)

    def add_signatures(self, symbols: Sequence[Symbol]) -> None:
        for symbol in symbols:
            if symbol.kind != FILE_KIND and not self.sheet.shows(symbol):
                self.sheet.take(signature_piece(symbol), self._room)

    def members_of(self, symbol: Symbol) -> list[Symbol]:
        """Those of a class or a file that are not on the sheet yet."""
        text = self._sources.text(symbol.path)
        if text is None or symbol.kind in FUNCTION_KINDS:
            return []
        own = sorted(text.members(symbol), key=lambda member: not member.exported)
        members = own + [inner for one in own if one.kind == "class" for inner in text.members(one)]
        return [member for member in members if member.kind != "field" and not self.sheet.shows(member)]

    def text(self, dropped: Sequence[Symbol]) -> str:
        text = self.sheet.text()
        if not dropped:
            return text
        named = 0
        while named < len(dropped) and (
            estimate(text + _dropped_line(dropped[: named + 1], len(dropped))) <= self._budget
        ):
            named += 1
        return (text + _dropped_line(dropped[:named], len(dropped))).lstrip("\n")

    def _size(self, want: Want) -> int:
        text, symbol, lines = self._source(want)
        if text and self._sent(text, symbol) == "unchanged":
            return estimate(sent_piece(symbol, lines).text)
        return (cost_of(text, lines) if text else 0) + _HEADING_TOKENS

    def _add_whole(self, want: Want, limit: int) -> bool:
        text, symbol, lines = self._source(want)
        if text is None or self.sheet.has_source_of(symbol):
            return True
        sent = self._sent(text, symbol)
        piece = sent_piece(symbol, lines) if sent == "unchanged" else source_piece(text, symbol, lines, sent)
        fits = self.sheet.take(piece, limit)
        if fits and sent == "unchanged":
            self._ledger.withhold(text.of(symbol))
        return fits

    def _sent(self, text: Text, symbol: Symbol) -> Sent:
        return compare_symbol(self._ledger, text, symbol, symbol.first_line) if self._ledger.is_kept else None

    def _add_excerpt(self, want: Want, share: float, limit: int) -> None:
        text, symbol, lines = self._source(want)
        room = min(
            int(self._budget * share), limit - self.sheet.tokens - estimate(symbol.ref) - _HEADING_TOKENS
        )
        if text is None or room < _SMALLEST_EXCERPT or self.sheet.has_source_of(symbol):
            return
        lines = lines if symbol.kind in FUNCTION_KINDS else own_lines(text, symbol)
        if part := excerpt(text, symbol, lines, self._term_weights, room):
            self.sheet.take(source_piece(text, symbol, part), limit)

    def _source(self, want: Want) -> tuple[Text | None, Symbol, list[int]]:
        """Its file, its current place, and the lines that stand for it."""
        text = self._sources.text(want.symbol.path)
        symbol = text.current(want.symbol) if text and text.lines else None
        if text is None or symbol is None:
            return None, want.symbol, []
        lines = all_lines(symbol)
        is_small = (
            symbol.kind != FILE_KIND
            and len(lines) < _SMALL_CONTAINER
            and cost_of(text, lines) <= _SMALL_CONTAINER
        )
        # The members of a class or a file are matches in their own right, if they matter.
        if not (want.is_named or symbol.kind in FUNCTION_KINDS or is_small):
            lines = excerpt(text, symbol, own_lines(text, symbol), self._term_weights, _SMALL_CONTAINER)
        return (text, symbol, lines) if lines else (None, symbol, [])


def _dropped_line(named: Sequence[Symbol], count: int) -> str:
    names = [f"{symbol.handle} {symbol.name}" for symbol in named]
    listing = ": " + ", ".join([*names, "..."] if count > len(names) else names) if names else ""
    return redact(f"\n{count:,} dropped (raise --budget){listing}\n")
