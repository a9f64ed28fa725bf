"""A call on an unknown receiver that fitted a method before the change, and does not fit it now."""

from __future__ import annotations

from collections.abc import Iterator

from codeken.change.calling import callee_of, calls_at
from codeken.change.evidence import Evidence
from codeken.change.findings import WARNING, Finding
from codeken.core.changes import RE_SIGNED, REMOVED
from codeken.core.edges import Guess
from codeken.core.facts import Role
from codeken.core.symbols import Symbol
from codeken.languages import registry
from codeken.link.problems import CALL_MISMATCH, MISSING_SYMBOL

# More calls than this mean a name that everything has, such as `get`. One warning then stands for them all.
_MOST_WARNINGS = 10


def findings(evidence: Evidence) -> Iterator[Finding]:
    told: set[Guess] = set()
    for how, symbol in evidence.changes:
        if how not in (REMOVED, RE_SIGNED) or symbol.kind != "method" or symbol.parent in evidence.removed:
            continue
        guesses = [] if evidence.is_unreadable(symbol.path) else _at_risk(evidence, symbol, how == REMOVED)
        guesses = [guess for guess in guesses if guess not in told and not _was_proven(evidence, guess)]
        told.update(guesses)
        rule = MISSING_SYMBOL if how == REMOVED else CALL_MISMATCH
        fate = f"was {evidence.fate_of(symbol)}" if how == REMOVED else "no longer takes these arguments"
        message = f"this possibly calls {symbol.name}, which {fate}"
        if len(guesses) > _MOST_WARNINGS:
            message += (
                f"; so may {len(guesses) - 1:,} more calls of `{symbol.short_name}` on unknown receivers"
            )
            guesses = guesses[:1]
        yield from (Finding(rule, WARNING, guess.path, guess.line, message) for guess in guesses)


def _was_proven(evidence: Evidence, guess: Guess) -> bool:
    """The base knew that this calls something that is now gone, and other rules say so."""
    loss = evidence.loss_at(guess.path, guess.source, guess.name) if guess.path in evidence.reached else None
    return loss is not None and loss.is_gone and evidence.was_at(loss, guess.path, guess.line, guess.name)


def _at_risk(evidence: Evidence, symbol: Symbol, is_removed: bool) -> list[Guess]:
    before, after = evidence.before, evidence.after
    overrides = any(e.source == symbol.id and e.role == Role.OVERRIDE for e in before.edges_in(symbol.path))
    moved_up = any(added.short_name == symbol.short_name for added in evidence.added.values())
    if is_removed and (overrides or moved_up):
        return []
    family = registry.relatives(before.languages[symbol.path])
    guesses = [
        guess for guess in after.guesses_named(symbol.short_name) if after.languages[guess.path] in family
    ]
    old = callee_of(before, symbol) if guesses else None
    new = None if is_removed or old is None else callee_of(after, symbol)
    if old is None or (new is None and not is_removed):
        return []
    return [
        guess
        for guess in guesses
        if any(
            old.takes(c) and not (new and new.takes(c))
            for c in calls_at(after, guess.path, guess.line, guess.name)
        )
    ]
