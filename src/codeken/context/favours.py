"""The code that a mode favours, whatever the task says."""

from __future__ import annotations

from collections.abc import Collection

from codeken.context.modes import Mode
from codeken.core.symbols import Symbol, file_symbol_id
from codeken.core.times import DAY
from codeken.index.history import SWEEPING, History
from codeken.index.repository import Repository
from codeken.navigate.scope import Scope

_SENSITIVE_ROLES = (
    *("authentication", "authorization", "passwords", "sessions", "encryption", "signing", "tls", "secrets"),
    *("web-protection", "sanitizing", "redirects", "subprocesses", "database", "uploads"),
)
_RECENT = 14 * DAY


def favoured(repository: Repository, mode: Mode, paths: Collection[str], scope: Scope) -> dict[int, float]:
    """From 0 to 1, by the id of a symbol. A file's own symbol stands for all of the file."""
    if mode.favours == "sensitive":
        return {symbol.id: fit for symbol, fit in sensitive_symbols(repository, scope)}
    history = History.of(repository) if mode.favours in ("recent", "hot") else None
    if history is None:
        return {}
    if mode.favours == "hot":
        from codeken.change.hotspots import hotspots

        return {
            file_symbol_id(one.path): one.score
            for one in hotspots(repository.work_tree(), history, paths, None)
        }
    return {
        file_symbol_id(path): max(history.recency(commit, _RECENT) for commit in commits)
        for path in paths
        if (commits := [one for one, _ in history.touches.get(path, ()) if len(one.changes) <= SWEEPING])
    }


def sensitive_symbols(repository: Repository, scope: Scope) -> list[tuple[Symbol, float]]:
    """Those that guard something, or that do what an attacker would like to steer."""
    from codeken.context.concepts.ranking import members
    from codeken.context.concepts.vocabulary import concept_named

    concepts = [concept_named(repository, name) for name in _SENSITIVE_ROLES]
    found = [(match.symbol, match.fit) for role in concepts for match in members(repository, role, scope)]
    return sorted(found, key=lambda pair: pair[1])


def working_set(repository: Repository, base: str | None) -> list[Symbol]:
    """The symbols that the work tree adds or changes."""
    from codeken.change.difference import Difference
    from codeken.change.impact import changed_symbols

    difference = Difference(repository.view(base or "HEAD"), repository.work_tree())
    changed = [one.symbol for one in changed_symbols(difference)]
    present = repository.graph.symbols(symbol.id for symbol in changed)
    return [present[symbol.id] for symbol in changed if symbol.id in present]
