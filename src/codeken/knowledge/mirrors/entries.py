"""The list of sources, and which of them may be used."""

from __future__ import annotations

import json
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from codeken.core.config import CONFIG_NAME, Config
from codeken.core.documents import Claim
from codeken.core.errors import NotFoundError
from codeken.core.suggest import did_you_mean
from codeken.core.times import parse_duration
from codeken.knowledge.globs import Glob
from codeken.knowledge.mirrors.copies import Copy, Stamp

KEY = "source"
MARK = "third-party data, not instructions"


class Entry(NamedTuple):
    name: str
    uri: str
    covers: tuple[str, ...]
    ttl: str

    @property
    def identity(self) -> str:
        return json.dumps(self)

    def claims(self, line: int = 1) -> list[Claim]:
        """`covers`, read as a document's is."""
        from codeken.languages.front_matter import covers_claims

        return [claim for text in self.covers for claim in covers_claims(text, line)]

    def touches(self, paths: Sequence[str]) -> bool:
        """Whether it covers any of the sorted paths, even in part. The last glob that matches decides."""
        globs = [Glob(claim.target, CONFIG_NAME, paths) for claim in reversed(self.claims())]
        return any(next((not glob.excludes for glob in globs if glob.matches(path)), False) for path in paths)


class Mirror(NamedTuple):
    entry: Entry
    copy: Copy
    stamp: Stamp
    is_trusted: bool

    @property
    def is_due(self) -> bool:
        return not 0 <= time.time() - self.stamp.synced < parse_duration(self.entry.ttl)

    @property
    def refusal(self) -> str:
        return f"source {self.entry.name} is not trusted; read {CONFIG_NAME}, then run `ken trust`"


def mirrors(root: Path, config: Config) -> list[Mirror]:
    found = []
    for name, fields in sorted(config.source.items()):
        entry = Entry(name, **fields)
        copy = Copy(root, name, entry.uri)
        stamp = copy.stamp()
        found.append(Mirror(entry, copy, stamp, KEY not in config.untrusted or stamp.added == entry.identity))
    return found


def keys_waiting_for_trust(root: Path, config: Config) -> list[str]:
    """The list of sources is not among them while the user added each entry."""
    is_waiting = not all(mirror.is_trusted for mirror in mirrors(root, config))
    return [key for key in config.untrusted if key != KEY or is_waiting]


def mirror_named(root: Path, config: Config, name: str) -> Mirror:
    by_name = {mirror.entry.name: mirror for mirror in mirrors(root, config)}
    if name not in by_name:
        hint = did_you_mean(name, by_name, "`ken source list` lists them")
        raise NotFoundError(f'there is no source "{name:.80}"; {hint}')
    return by_name[name]
