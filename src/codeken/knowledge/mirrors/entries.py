"""The list of sources, which of them may be used, and editing that list in ken.toml."""

from __future__ import annotations

import json
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from codeken.core import trust
from codeken.core.config import CONFIG_NAME, Config
from codeken.core.documents import Claim
from codeken.core.errors import KenError, NotFoundError
from codeken.core.settings_files import read_settings_file, replace_whole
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


def write_entry(root: Path, name: str, fields: Mapping[str, Any] | None) -> None:
    """Set an entry of ken.toml, or with None remove it. A file that was trusted stays so."""
    import tomlkit

    from codeken.core.config.loading import parse_toml

    path = root / CONFIG_NAME
    if path.is_symlink() and not path.exists():
        raise KenError(f"{path} is a link to nothing; remove it")
    old_text = read_settings_file(path, inside=root)
    old = path.read_bytes() if path.exists() else b""
    expected = parse_toml(old_text, CONFIG_NAME)
    document: Any = tomlkit.parse(old_text.replace("\r\n", "\n"))
    if fields is not None:
        expected.setdefault(KEY, {})[name] = fields
        document.setdefault(KEY, tomlkit.table(is_super_table=True))[name] = fields
    elif expected.get(KEY, {}).pop(name, None) is not None:
        del document[KEY][name]
    else:
        raise KenError(f"source {name} is not in {CONFIG_NAME}; `ken config` says where it is set")
    text = tomlkit.dumps(document).rstrip("\n")
    text += "\n" * bool(text)
    if {KEY: {}} | parse_toml(text, CONFIG_NAME) != expected:
        raise KenError(f"{path} was left as it is, since the edit would move other keys; edit it by hand")
    replace_whole(path.resolve(), text.replace("\n", "\r\n" if b"\r\n" in old else "\n").encode())
    if not old_text.strip() or trust.is_pinned(root, CONFIG_NAME, old_text):
        trust.pin_text(root, CONFIG_NAME, text)
