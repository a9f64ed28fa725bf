"""Memory: preferences, decisions and plans, kept for one project or for the user."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Final, Literal

import msgspec

from codeken.core.errors import KenError, NotFoundError
from codeken.core.terms import terms, without_filler, word_terms
from codeken.knowledge.admission import admitted, now, one_line
from codeken.store.state import State, StateError, project_state, user_state
from codeken.store.state import memories as stored
from codeken.store.state.memories import StoredMemory

Kind = Literal["preference", "decision", "plan"]
Scope = Literal["project", "user"]
SCOPES: Final[tuple[Scope, ...]] = ("project", "user")

# Most tasks and most memories have these, so sharing one shows nothing.
_EVERYDAY = """
    add after all always before bug change code file first implement keep make must never new one other prefer
    project remove same update use work write
"""
# One shared term is enough when it is this much of the task, or of the memory.
_TELLING_SHARE = 0.2


class Memory(msgspec.Struct, frozen=True):
    id: str
    """`p3` for the project's third, `u3` for the user's."""
    scope: str
    kind: str
    text: str
    created: str
    updated: str

    def line(self, width: int | None = None) -> str:
        return f"{self.id} {self.kind}: {one_line(self.text, width, 'ken memory list')}"


class Memories:
    def __init__(self, root: Path | None) -> None:
        """Without a root there is only the user's memory."""
        self._root = root

    def add(self, text: str, kind: Kind, scope: Scope) -> Memory:
        text = admitted(text, "memory")
        with self._state(scope).writing() as connection:
            return _memory(scope, stored.add(connection, kind, text, now()))

    def all(self, scope: Scope | None = None, warn: Callable[[str], None] | None = None) -> list[Memory]:
        """Newest first. With `warn`, a store that cannot be read is left out."""
        found = []
        for one in [scope] if scope else SCOPES[self._root is None :]:
            try:
                found += self._read(one)
            except StateError as error:
                if warn is None:
                    raise
                warn(str(error))
        return sorted(found, key=lambda memory: memory.updated, reverse=True)

    def reminders(self) -> list[str]:
        return [line for scope in SCOPES[self._root is None :] for line in self._state(scope).reminders()]

    def edit(self, identifier: str, text: str | None, kind: Kind | None) -> Memory:
        text = None if text is None else admitted(text, "memory")
        scope, number = self._located(identifier)
        with self._state(scope).writing() as connection:
            old = stored.get(connection, number)
            if old is None:
                raise _unknown(identifier)
            new = old._replace(text=text or old.text, kind=kind or old.kind, updated=now())
            stored.update(connection, new)
        return _memory(scope, new)

    def remove(self, identifiers: Sequence[str]) -> list[Memory]:
        """None is removed if one is unknown."""
        removed = []
        for scope, number in dict.fromkeys([self._located(identifier) for identifier in identifiers]):
            with self._state(scope).writing() as connection:
                if old := stored.get(connection, number):
                    stored.remove(connection, number)
                    removed.append(_memory(scope, old))
        return removed

    def _located(self, identifier: str) -> tuple[Scope, int]:
        parts = re.fullmatch(r"([pu]?)(\d{1,18})", identifier.strip().lower())
        if parts is None:
            raise KenError(f'"{identifier:.40}" is no id; give one such as p3 or u1, from `ken memory list`')
        scope: Scope = "user" if parts[1] == "u" else "project"
        if all(memory.id != f"{scope[0]}{int(parts[2])}" for memory in self._read(scope)):
            raise _unknown(identifier)
        return scope, int(parts[2])

    def _read(self, scope: Scope) -> list[Memory]:
        state = self._state(scope)
        if not state.exists:
            return []
        with state.reading() as connection:
            return [_memory(scope, row) for row in reversed(stored.all_memories(connection))]

    def _state(self, scope: Scope) -> State:
        if scope == "user":
            return user_state()
        if self._root is None:
            raise KenError("this folder is no project; run ken in one, or pass --scope user")
        return project_state(self._root)


def search(memories: Sequence[Memory], query: str) -> list[Memory]:
    """Those that hold the query as it is, and then those that share its words."""
    phrase = query.strip().casefold()
    literal = [memory for memory in memories if phrase in memory.text.casefold()]
    sharing = [memory for memory, _ in _sharing(memories, set(without_filler(word_terms(query))))]
    return list(dict.fromkeys([*(one for one in sharing if one in literal), *literal, *sharing]))


def fitting(memories: Sequence[Memory], task: str) -> list[Memory]:
    """Those that are about what a task is about, best first."""
    if not memories:
        return []
    wanted = _telling_terms(task)
    found = []
    for memory, shared in _sharing(memories, wanted):
        share = shared / max(min(len(wanted), len(_telling_terms(memory.text))), 1)
        # A long report shares a word or two with anything.
        if share >= _TELLING_SHARE and (shared > 1 or len(wanted) * _TELLING_SHARE <= 2):
            found.append(memory)
    return found


def _telling_terms(text: str) -> set[str]:
    return set(without_filler(terms(text))) - set(terms(_EVERYDAY))


def _sharing(memories: Sequence[Memory], wanted: set[str]) -> list[tuple[Memory, int]]:
    """Each with its count of shared terms. A term weighs more the fewer memories have it."""
    shared = {memory: wanted.intersection(terms(memory.text)) for memory in memories}
    holders = Counter(term for common in shared.values() for term in common)
    ranked = sorted(
        memories, key=lambda memory: -sum(holders[term] ** -0.5 for term in sorted(shared[memory]))
    )
    return [(memory, len(shared[memory])) for memory in ranked if shared[memory]]


def _memory(scope: Scope, row: StoredMemory) -> Memory:
    return Memory(f"{scope[0]}{row.id}", scope, row.kind, row.text, row.created, row.updated)


def _unknown(identifier: str) -> NotFoundError:
    return NotFoundError(f"there is no memory {identifier}; `ken memory list` lists them")
