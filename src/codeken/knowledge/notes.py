"""Notes: what someone wrote about a symbol, kept with it through edits, renames and moves."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cached_property

import msgspec

from codeken.core.errors import MendedError, NotFoundError
from codeken.core.git import Git
from codeken.core.symbols import FILE_KIND, Symbol, SymbolData
from codeken.index.repository import Repository
from codeken.knowledge.admission import admitted, now, one_line
from codeken.knowledge.following import Sighting, Tracker
from codeken.store.state import StateError, project_state
from codeken.store.state import notes as stored
from codeken.store.state.notes import StoredNote

# Remembering where a symbol went can wait for the next query.
_BRIEF_WAIT_SECONDS = 0.1


class Note(msgspec.Struct, frozen=True):
    id: int
    text: str
    stale: bool
    """The code has changed since it was written, or is gone."""
    gone: bool
    ref: str
    """Where its symbol is, or was last seen."""
    symbol: SymbolData | None
    author: str
    created: str

    @property
    def name(self) -> str:
        return self.symbol.name if self.symbol else self.ref

    def is_on(self, symbol: Symbol | SymbolData) -> bool:
        return self.symbol is not None and self.symbol.handle == symbol.handle

    def is_around(self, symbol: Symbol | SymbolData) -> bool:
        return self.symbol is not None and _holds(self.symbol, symbol)

    def line(self, on: str = "", width: int | None = None) -> str:
        """For example, "note 3 on Cart.total (stale, Ada): rounds down"."""
        marks = ", ".join(filter(None, ["gone" if self.gone else "stale" * self.stale, self.author]))
        text = one_line(self.text, width, "ken note list")
        return f"note {self.id}{f' on {on}' if on else ''}{f' ({marks})' if marks else ''}: {text}"


class Notebook:
    """The notes of one repository, for the span of one answer."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._state = project_state(repository.root)

    @cached_property
    def _prefix(self) -> str:
        """The root may be one folder of the work tree that the notes belong to."""
        git = Git.at(self._repository.root)
        return git.prefix if git else ""

    @cached_property
    def _tracker(self) -> Tracker:
        return Tracker(self._repository, self._prefix)

    def add(self, symbol: Symbol, text: str, author: str) -> Note:
        text, author = admitted(text, "note"), author.strip() and " ".join(admitted(author, "author").split())
        place = self._tracker.place_of(symbol)
        with self._state.writing() as connection:
            added = stored.add(connection, text, author, now(), place)
            note = next(note for note in stored.all_notes(connection) if note.id == added)
        return self._note(note, Sighting(symbol, False, None))

    def all(self) -> list[Note]:
        """By place, with those whose symbol is gone last."""
        notes = self._stored()
        sightings = self._find(notes, None)
        return _in_order([self._note(note, sightings.get(note.id)) for note in notes])

    def reminders(self) -> list[str]:
        return self._state.reminders()

    def in_files(self, paths: Collection[str]) -> list[Note]:
        notes = self._stored()
        sightings = self._find(notes, set(paths))
        return _in_order([self._note(note, sightings[note.id]) for note in notes if note.id in sightings])

    def edit(self, identifier: int, text: str) -> Note:
        text = admitted(text, "note")
        (note,) = self._with_ids([identifier])
        sighting = self._find([note], None).get(note.id)
        place = self._tracker.place_of(sighting.symbol) if sighting else None
        with self._state.writing() as connection:
            stored.reword(connection, note.id, text, place)
        return self._note(note._replace(text=text), sighting and Sighting(sighting.symbol, False, None))

    def remove(self, identifiers: Sequence[int]) -> list[Note]:
        """All of them, or none."""
        notes = self._with_ids(identifiers)
        sightings = self._tracker.find(notes, None)
        with self._state.writing() as connection:
            for note in notes:
                stored.remove(connection, note.id)
        return [self._note(note, sightings.get(note.id)) for note in notes]

    def _with_ids(self, identifiers: Sequence[int]) -> list[StoredNote]:
        notes = [note for note in self._stored() if note.id in identifiers]
        if unknown := sorted(set(identifiers) - {note.id for note in notes}):
            raise NotFoundError(f"there is no note {unknown[0]}; `ken note list` lists them")
        return notes

    def _stored(self) -> list[StoredNote]:
        if not self._state.exists:
            return []
        with self._state.reading() as connection:
            notes = stored.all_notes(connection)
        # One that was saved from a damaged file may have lost its places.
        return [note for note in notes if not note.places or self._last_ref(note)]

    def _last_ref(self, note: StoredNote) -> str | None:
        for place in note.places:
            if place.path.startswith(self._prefix):
                return place.path.removeprefix(self._prefix) + (f"#{place.name}" if place.name else "")
        return None

    def _find(self, notes: Sequence[StoredNote], paths: set[str] | None) -> dict[int, Sighting]:
        sightings = self._tracker.find(notes, paths) if notes else {}
        if news := {note: sighting.place for note, sighting in sightings.items() if sighting.place}:
            with suppress(StateError), self._state.writing(_BRIEF_WAIT_SECONDS) as connection:
                for note, place in news.items():
                    stored.put_place(connection, note, place)
        return sightings

    def _note(self, note: StoredNote, sighting: Sighting | None) -> Note:
        if sighting is None:
            ref = self._last_ref(note) or "?"
            return Note(note.id, note.text, True, True, ref, None, note.author, note.created)
        ref, symbol = sighting.symbol.ref, SymbolData.of(sighting.symbol)
        return Note(note.id, note.text, sighting.is_stale, False, ref, symbol, note.author, note.created)


def notes_in(repository: Repository, paths: Collection[str], warn: Callable[[str], None]) -> list[Note]:
    """For an answer about code, which is still given when the notes cannot be read."""
    try:
        return Notebook(repository).in_files(paths)
    except StateError as error:
        warn(error.news if isinstance(error, MendedError) else str(error))
        return []


def notes_within(notes: Sequence[Note], top: Symbol | SymbolData) -> list[Note]:
    """Those on a symbol, and on all that it holds."""
    return [note for note in notes if note.is_on(top) or (note.symbol and _holds(top, note.symbol))]


def _holds(outer: Symbol | SymbolData, inner: Symbol | SymbolData) -> bool:
    return outer.path == inner.path and (outer.kind == FILE_KIND or inner.name.startswith(f"{outer.name}."))


def _in_order(notes: list[Note]) -> list[Note]:
    return sorted(
        notes, key=lambda note: (0, note.symbol.path, note.symbol.line) if note.symbol else (1, note.ref, 0)
    )
