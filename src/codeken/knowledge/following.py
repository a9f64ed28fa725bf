"""Finding a note's symbol in the work tree as it is now, wherever it went.

Nothing here depends on the history of the graph, so it works across a rebuild and a switch of branches.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from zlib import crc32

from msgspec.structs import replace

from codeken.core.symbols import CALLABLE_KINDS, FILE_KIND, Symbol, symbol_id
from codeken.index.repository import Repository
from codeken.knowledge.likeness import Print, is_same_text, print_of, shared_part
from codeken.store.bodies import symbols_with_bodies
from codeken.store.names import symbols_named_any
from codeken.store.state.notes import Place, Shape, StoredNote

# A candidate scores the share of text that it has in common, and these for what else stayed the same.
_SAME_NAME, _SAME_HEADER, _SAME_FILE = 0.3, 0.25, 0.05
_SAME_TEXT = 2.0
_CONVINCING = 0.6
# Less text than this, as in `def f(): pass`, is written twice by chance. Methods are more alike still.
_TELLING_TOKENS = 10
# Each may cost the reading of a file.
_MOST_CANDIDATES = 40
_LANDMARKS = 3
_FAMILIES = dict.fromkeys((*CALLABLE_KINDS, "property"), "function") | {"constant": "variable"}


class Sighting(NamedTuple):
    symbol: Symbol
    is_stale: bool
    place: Place | None
    """What to remember, if it has moved or changed since it was last seen."""


class Tracker:
    """For the span of one answer. Stored paths start at git's work tree, of which `prefix` is the root."""

    def __init__(self, repository: Repository, prefix: str) -> None:
        self._repository, self._graph, self._prefix = repository, repository.graph, prefix
        self._files: dict[str, list[Symbol]] = {}
        self._texts: dict[str, tuple[list[str], dict[int, Symbol]]] = {}
        self._prints: dict[int, Print] = {}
        self._twins: dict[int, list[Symbol]] = {}

    def place_of(self, symbol: Symbol) -> Place:
        """A symbol that is seen for the first time, with all that could later be mistaken for it."""
        place = self._place(symbol, [])
        self._load_twins([symbol.body])
        others = [other for other in self._resembling(place) if other.ref != symbol.ref]
        # A namesake is also known by its text, so that it stays a rival when it moves.
        namesakes = [other for other in others if other.name == symbol.name and other.body != symbol.body]
        rivals = {*map(self._key, others), *map(_text_key, namesakes)}
        return place._replace(shape=replace(place.shape, rivals=sorted(rivals)))

    def find(self, notes: Sequence[StoredNote], paths: set[str] | None) -> dict[int, Sighting]:
        """By note, without those that are gone. With `paths`, only those in these files are looked for."""
        every = {self._first_id(place) for note in notes for place in note.places}
        known = self._graph.symbols(every)
        held = {note.id: [p for p in note.places if self._first_id(p) in known] for note in notes}
        self._load_twins(place.shape.body for note in notes if not held[note.id] for place in note.places)
        sightings = {}
        for note in notes:
            if not held[note.id]:
                sighting = self._elsewhere(note, paths)
            elif paths is None or any(self._path(place) in paths for place in held[note.id]):
                sighting = self._at_one_of(held[note.id], note)
            else:
                continue
            if sighting and (paths is None or sighting.symbol.path in paths):
                sightings[note.id] = sighting
        return sightings

    def _at_one_of(self, places: list[Place], note: StoredNote) -> Sighting:
        """An old name may have been given to something new, and a name may have overloads."""

        def fit(option: tuple[Place, int, Symbol]) -> tuple[bool, ...]:
            (*_, shape), overload, symbol = option
            now = self._print(symbol)
            same_texts = is_same_text(now.digests, note.digests), is_same_text(now.digests, shape.digests)
            return *same_texts, now.header == shape.header, overload == shape.overload

        options = [
            (place, overload, symbol)
            for place in places
            for overload, symbol in enumerate(self._overloads(self._path(place), place.kind, place.name))
        ]
        place, _, symbol = max(options, key=fit)
        # What stands beside it now is no future name of it, unless it is a copy made to replace it.
        beside = [other for other in self._siblings(symbol.path, symbol.kind) if other.body != symbol.body]
        rivals = {*place.shape.rivals, *(self._key(other) for other in beside if other.ref != symbol.ref)}
        now = self._place(symbol, sorted(rivals))
        return Sighting(symbol, self._is_stale(note, symbol), None if now == place else now)

    def _elsewhere(self, note: StoredNote, paths: set[str] | None) -> Sighting | None:
        for place in note.places:
            rivals = set(place.shape.rivals)
            candidates = [
                s for s in self._resembling(place) if rivals.isdisjoint([self._key(s), _text_key(s)])
            ]
            candidates = candidates[:_MOST_CANDIDATES]
            if paths is not None and not any(symbol.path in paths for symbol in candidates):
                continue
            scores = {symbol.id: self._score(place, symbol) for symbol in candidates}
            best = max(scores.values(), default=0)
            winners = [symbol for symbol in candidates if scores[symbol.id] == best >= _CONVINCING]
            file_name = place.path.rpartition("/")[2]
            winners = [s for s in winners if s.path.rpartition("/")[2] == file_name] or winners
            if len({symbol.ref for symbol in winners}) == 1:
                return Sighting(winners[0], self._is_stale(note, winners[0]), self.place_of(winners[0]))
        return None

    def _score(self, place: Place, symbol: Symbol) -> float:
        then, now = place.shape, self._print(symbol)
        same_name = symbol.short_name == _short_name(place)
        same_file = symbol.path == self._path(place)
        same_owner = symbol.kind == FILE_KIND or _owner(symbol.name) == _owner(place.name)
        is_moved = same_name and same_owner and then.size > 0
        # Its copies at the time are known as rivals, so a file with just its text is the same, however small.
        is_renamed = symbol.kind == FILE_KIND and then.size > 0 and is_same_text(now.digests, then.digests)
        is_telling = then.size >= _TELLING_TOKENS * (1 if same_owner else 2)
        if not (is_moved or is_renamed or same_file or is_telling):
            return 0
        kept = _SAME_NAME * (is_moved or (same_name and same_file)) + _SAME_FILE * same_file
        if is_same_text(now.digests, then.digests):
            return _SAME_TEXT + kept
        # The name of a class, or of a member with its class, says as much as a function's parameters do.
        is_distinctive = is_moved and (symbol.kind == "class" or "." in place.name)
        same_header = now.header == then.header and symbol.kind != FILE_KIND
        if is_distinctive or (same_header and same_owner and (same_name or same_file)):
            kept += _SAME_HEADER
        return shared_part(then.sketch, now.sketch) + kept

    def _resembling(self, place: Place) -> list[Symbol]:
        """Those with its text, its name or its members, and those in its file; the likeliest first."""
        name, landmarks = _short_name(place), place.shape.landmarks
        named = symbols_named_any(self._graph, [name, *landmarks])
        holders = self._graph.symbols(symbol.parent for symbol in named if symbol.short_name in landmarks)
        found = [
            *self._twins[place.shape.body],
            *(symbol for symbol in named if symbol.short_name == name),
            *self._siblings(self._path(place), place.kind),
            *holders.values(),
        ]
        alike = {symbol.id: symbol for symbol in found if _family(symbol.kind) == _family(place.kind)}
        return sorted(alike.values(), key=lambda s: (s.body != place.shape.body, s.name != place.name))

    def _load_twins(self, bodies: Iterable[int]) -> None:
        wanted = set(bodies) - self._twins.keys()
        twins = defaultdict(list)
        for symbol in symbols_with_bodies(self._graph, wanted) if wanted else ():
            twins[symbol.body].append(symbol)
        self._twins |= {body: twins[body] for body in wanted}

    def _place(self, symbol: Symbol, rivals: list[int]) -> Place:
        seen = self._print(symbol)
        overloads = [other.id for other in self._overloads(symbol.path, symbol.kind, symbol.name)]
        members = [other for other in self._symbols_in(symbol.path) if other.parent == symbol.id]
        members.sort(key=lambda member: member.line - member.end_line)
        landmarks = [member.short_name for member in members[:_LANDMARKS]]
        overload = overloads.index(symbol.id)
        shape = Shape(
            seen.digests, symbol.body, seen.header, overload, seen.size, seen.sketch, landmarks, rivals
        )
        name = "" if symbol.kind == FILE_KIND else symbol.name
        return Place(self._prefix + symbol.path, symbol.kind, name, shape)

    def _is_stale(self, note: StoredNote, symbol: Symbol) -> bool:
        return not is_same_text(self._print(symbol).digests, note.digests)

    def _print(self, symbol: Symbol) -> Print:
        if symbol.id not in self._prints:
            lines, current = self._text(symbol.path)
            now = current.get(symbol.id)
            if now is None:
                # A binary or oversized file has no text, but the graph still knows when it changes.
                seen = print_of([str(symbol.body)], "", 0)
            else:
                name = "" if now.kind == FILE_KIND else now.short_name
                seen = print_of(lines[now.first_line - 1 : now.end_line], name, now.line - now.first_line)
            self._prints[symbol.id] = seen
        return self._prints[symbol.id]

    def _text(self, path: str) -> tuple[list[str], dict[int, Symbol]]:
        if path not in self._texts:
            source = self._repository.source(path)
            self._texts[path] = (
                (source.text.split("\n"), {s.id: s for s in source.symbols}) if source else ([], {})
            )
        return self._texts[path]

    def _symbols_in(self, path: str) -> list[Symbol]:
        if path not in self._files:
            self._files[path] = self._graph.symbols_in(path)
        return self._files[path]

    def _siblings(self, path: str, kind: str) -> list[Symbol]:
        return [symbol for symbol in self._symbols_in(path) if _family(symbol.kind) == _family(kind)]

    def _overloads(self, path: str, kind: str, name: str) -> list[Symbol]:
        return [s for s in self._symbols_in(path) if s.kind == kind and (s.name == name or kind == FILE_KIND)]

    def _path(self, place: Place) -> str:
        """Empty for a place outside the root."""
        return place.path.removeprefix(self._prefix) if place.path.startswith(self._prefix) else ""

    def _first_id(self, place: Place) -> int:
        return symbol_id(self._path(place), place.kind, place.name or self._path(place))

    def _key(self, symbol: Symbol) -> int:
        return crc32(f"{self._prefix}{symbol.ref}".encode())


def _text_key(symbol: Symbol) -> int:
    return crc32(f"{symbol.name} {symbol.body}".encode())


def _family(kind: str) -> str:
    """A function may become a method."""
    return _FAMILIES.get(kind, kind)


def _owner(name: str) -> str:
    return name.rpartition(".")[0]


def _short_name(place: Place) -> str:
    return place.name.rpartition(".")[2] if place.name else place.path.rpartition("/")[2]
