"""After an edit: the findings that this conversation has not been told.

The cost should follow the edit, and not all that is uncommitted. So the base is the work tree, with only
these files as HEAD has them: those that were changed or relinked since the conversation's last check, and
those whose changes they lean on.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from typing import TypeVar
from zlib import crc32

import msgspec
from msgspec.structs import replace

from codeken.agents.hooks import owed
from codeken.agents.hooks.turn import Turn
from codeken.change.check import check
from codeken.change.evidence import Evidence
from codeken.change.findings import INFO, RULES_OF_NOTES, SEVERITIES, Finding
from codeken.core.config import load_config
from codeken.core.config.checks import OFF
from codeken.core.config.settings import Check
from codeken.core.git import Git
from codeken.index.views import View, differing_blobs

T = TypeVar("T")

_CHECKED, _TOLD = "checked", "finding"


class _Checked(msgspec.Struct):
    """An uncommitted file, as of the last check."""

    version: str
    lookups: set[int]
    """Those that it answers otherwise than in HEAD."""


class _Told(msgspec.Struct):
    path: str
    causes: list[str]
    """The changed files, without which it was not there."""


def new_findings(turn: Turn, least_severity: str, heading: str, base: str | None) -> str:
    """`base` is what `owed.base_of_check` gave."""
    repository = turn.repository
    git = Git.at(repository.root)
    if git is None or base is None:
        return ""
    blobs = differing_blobs(repository, git, base)
    linked = repository.graph.versions(blobs)
    versions = {path: f"{blob} {linked.get(path)}" for path, blob in blobs.items()}
    checked, told = _recalled(turn, _CHECKED, _Checked), _recalled(turn, _TOLD, _Told)
    settled = {path: one.lookups for path, one in checked.items() if one.version == versions.get(path)}
    fresh = (versions.keys() | checked.keys()) - settled.keys()
    if not fresh:
        owed.settle(turn)
        return ""
    # The edit may have mended these. One that is mended and comes back is news again.
    doubted = {key for key, one in told.items() if not fresh.isdisjoint([one.path, *one.causes])}

    def base_with(paths: set[str]) -> View:
        return repository.bases.view(repository, git, {path: blobs[path] for path in paths & blobs.keys()})

    before = base_with(fresh.union(*(told[key].causes for key in doubted)))
    while leaned_on := _leaned_on(before, fresh, settled):
        before = base_with(leaned_on.union(before.overlay))
    evidence = Evidence(repository, before, repository.work_tree(), settings=_settings(turn, least_severity))
    wanted = SEVERITIES[: SEVERITIES.index(least_severity) + 1]
    found = dict(_keyed([one for one in check(evidence) if one.severity in wanted], evidence.after))

    with turn.telling() as store:
        known = store.all(turn.conversation, _TOLD)
        new = {key: finding for key, finding in found.items() if key not in known}
        store.remove(turn.conversation, _CHECKED, list(checked.keys() - versions.keys()))
        store.remove(turn.conversation, _TOLD, list(doubted - found.keys()))
        owed.settle(turn)
        changed = before.changed_lookups
        _keep(turn, _CHECKED, {path: _Checked(versions[path], changed[path]) for path in changed})
        _keep(turn, _TOLD, {key: _Told(one.path, sorted(before.overlay)) for key, one in found.items()})
    return _text(heading, list(new.values()), turn.settings.edit_findings)


def _leaned_on(before: View, fresh: set[str], settled: dict[str, set[int]]) -> set[str]:
    """Without them, a call that they broke would be broken in the base too, and pass for an old fault."""
    others = {path: lookups for path, lookups in settled.items() if lookups and path not in before.overlay}
    asked = set[int]().union(*(before.links(path).lookups for path in fresh)) if others else set()
    return {path for path, lookups in others.items() if not asked.isdisjoint(lookups)}


def _recalled(turn: Turn, kind: str, shape: type[T]) -> dict[str, T]:
    entries = turn.store.all(turn.conversation, kind)
    return {key: msgspec.json.decode(value, type=shape) for key, value in entries.items()}


def _keep(turn: Turn, kind: str, records: Mapping[str, object]) -> None:
    """Callers without a name cannot be told apart, so each hears everything."""
    if turn.conversation:
        entries = {key: msgspec.json.encode(record).decode() for key, record in records.items()}
        turn.store.put(turn.conversation, kind, entries)


def _settings(turn: Turn, least_severity: str) -> Check:
    config = turn.repository.config
    is_untrusted = any(key.startswith("check.") for key in config.untrusted)
    settings = load_config(None).check if is_untrusted else config.check
    # The rules that give only notes are the slowest.
    unwanted = dict.fromkeys(() if least_severity == INFO else RULES_OF_NOTES, OFF)
    return replace(settings, severity=unwanted | dict(settings.severity))


def _keyed(findings: Collection[Finding], view: View) -> Iterator[tuple[str, Finding]]:
    """A line's number shifts with any edit above it, and a message's wording depends on what else changed.

    So a finding is known by the text of its line, and by the names that its message quotes.
    """
    lines = {path: (view.text(path) or "").split("\n") for path in {finding.path for finding in findings}}
    seen: Counter[str] = Counter()
    for finding in findings:
        site = "".join(lines[finding.path][finding.line - 1 : finding.line]).strip()
        gist = " ".join([site, *re.findall("`[^`]*`", finding.message)])
        key = f"{finding.severity} {finding.rule} {finding.path} {crc32(gist.encode()):08x}"
        seen[key] += 1
        yield f"{key} {seen[key]}", finding


def _text(heading: str, findings: list[Finding], most: int) -> str:
    if not findings:
        return ""
    lines = [heading, *(finding.as_line() for finding in findings[:most])]
    if len(findings) > most:
        lines.append(f"... {len(findings) - most:,} more; `ken check` lists all")
    return "\n".join(lines)
