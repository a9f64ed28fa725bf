from __future__ import annotations

import time
from typing import Annotated

import msgspec
from msgspec.structs import replace

from codeken.core.config import CONFIG_NAME
from codeken.core.config.loading import checked
from codeken.core.config.remote_sources import DEFAULT_TTL
from codeken.core.config.writing import set_shared_entry
from codeken.core.errors import KenError, NotFoundError
from codeken.core.suggest import did_you_mean
from codeken.core.times import iso_time, parse_duration
from codeken.knowledge.globs import Glob
from codeken.knowledge.mirrors.addresses import address_of, as_listed, default_name
from codeken.knowledge.mirrors.copies import Copy
from codeken.knowledge.mirrors.entries import KEY, MARK, Entry, Mirror, mirror_named, mirrors
from codeken.knowledge.mirrors.passages import quoted
from codeken.knowledge.mirrors.refs import readable_pages
from codeken.knowledge.mirrors.syncing import SECONDS_PER_SOURCE, Outcome, sync, sync_all
from codeken.operations import Group, Page, Param, Session, counted, operation

_NONE = "no sources; `ken source add URI` mirrors one"

Name = Annotated[str, Param("As `ken source list` shows it")]


class Source(msgspec.Struct, frozen=True):
    name: str
    uri: str
    covers: list[str]
    ttl: str
    state: str
    """fresh, due, failed, not synced or untrusted."""
    files: int
    changed: str | None
    synced: str | None
    error: str

    @classmethod
    def of(cls, mirror: Mirror) -> Source:
        entry, stamp = mirror.entry, mirror.stamp
        listed = entry.name, entry.uri, list(entry.covers), entry.ttl
        if not mirror.is_trusted:
            return cls(*listed, "untrusted", 0, None, None, mirror.refusal)
        if not stamp.files:
            return cls(*listed, "failed" if stamp.error else "not synced", 0, None, None, stamp.error)
        state = "failed" if stamp.error else "due" if mirror.is_due else "fresh"
        return cls(*listed, state, stamp.files, iso_time(stamp.changed), iso_time(stamp.synced), stamp.error)

    @property
    def cells(self) -> tuple[str, ...]:
        copy = f"{counted(self.files, 'file')}, changed {self.changed[:10]}" if self.changed else ""
        return self.name, self.uri, self.state, copy, f"covers {', '.join(self.covers)}" * bool(self.covers)


class Sources(msgspec.Struct, frozen=True):
    sources: list[Source]


class Shown(msgspec.Struct, frozen=True):
    source: Source
    files: list[str]
    file: str
    """The one that `text` is of. Empty if there are several, and none was named."""
    text: str
    third_party: bool = True


class Synced(msgspec.Struct, frozen=True):
    sources: list[Outcome]


def write_added(source: Source, page: Page) -> None:
    page.line(f"mirrored {counted(source.files, 'file')} as source {source.name}, listed in {CONFIG_NAME}")


def write_sources(result: Sources, page: Page) -> None:
    if not result.sources:
        page.line(_NONE)
    page.table((source.cells for source in result.sources), "sources")
    for source in result.sources:
        if source.error:
            page.note(f"{source.name}: {source.error}" if source.state == "failed" else source.error)


def write_shown(result: Shown, page: Page) -> None:
    page.heading(f"source {result.source.name} {result.file}".rstrip() + f" ({MARK})")
    page.note("  ".join(filter(None, [*result.source.cells[1:], result.source.error])))
    if result.file:
        page.code(quoted(result.text))
    else:
        page.items(map(quoted, result.files), "files")
        page.note(f"`ken source show {result.source.name} FILE` prints one")


def write_synced(result: Synced, page: Page) -> None:
    page.items((outcome.sentence for outcome in result.sources), "sources")
    if not result.sources:
        page.line("no source is due" if page.arguments["stale"] else _NONE)


@operation(
    group=Group.KNOWLEDGE,
    example="ken source add https://example.com/tax.html --name tax --covers shop/cart.py",
    text=write_added,
    writes=True,
    needs_graph=False,
)
def source_add(
    session: Session,
    uri: Annotated[str, Param("A file, a folder, an HTTPS page, or a git URL that may end in #REF:FOLDER")],
    *,
    as_: Annotated[
        str | None, Param("Its name, if not the URI's last part", flag="--name", metavar="NAME")
    ] = None,
    covers: Annotated[
        list[str] | None, Param("Code that it documents: a glob, or FILE#SYMBOL", metavar="GLOB")
    ] = None,
    ttl: Annotated[str, Param("How long a copy stays fresh", metavar="TIME")] = DEFAULT_TTL,
) -> Source:
    """Mirror outside text, such as a spec or another project's docs, and list it in ken.toml.

    HTML becomes Markdown. A git URL ends in .git, or starts with git+. Adding a source again replaces its
    --covers and --ttl. If it cannot be fetched, nothing is added.
    """
    root, config = session.root, session.config
    if not uri.strip():
        raise KenError("the URI is empty; give a file, a folder, an HTTPS page or a git URL")
    uri = as_listed(uri.strip(), session.folder if session.folder.is_relative_to(root) else root, root)
    address_of(uri, root)
    name = as_ or default_name(uri)
    fields = checked(KEY, {name: {"uri": uri, "covers": covers or [], "ttl": ttl}}, "the command")[name]
    entry = Entry(name, **fields)
    for claim in entry.claims():
        if problem := Glob(claim.target, CONFIG_NAME, []).problem:
            raise KenError(f'"{claim.written:.200}" in --covers {problem}')
    if config.source.get(name, fields)["uri"] != uri:
        raise KenError(f"another source is named {name}; pass --name NAME, or run `ken source remove {name}`")
    copy = Copy(root, name, uri)
    outcome = sync(
        root, config, Mirror(entry, copy, copy.stamp(), True), time.monotonic() + SECONDS_PER_SOURCE
    )
    if outcome.error:
        if not outcome.files:
            copy.delete()
        raise KenError(f"{uri:.200} was not added: {outcome.error}")
    written = {"uri": uri, "covers": list(entry.covers), "ttl": entry.ttl}
    set_shared_entry(root, KEY, name, {key: value for key, value in written.items() if value})
    copy.write(replace(copy.stamp(), added=entry.identity), copy.pages())
    return Source.of(Mirror(entry, copy, copy.stamp(), is_trusted=True))


@operation(group=Group.KNOWLEDGE, example="ken source list", text=write_sources, needs_graph=False)
def source_list(session: Session) -> Sources:
    """List the mirrored third-party sources."""
    return Sources([Source.of(mirror) for mirror in mirrors(session.root, session.config)])


@operation(group=Group.KNOWLEDGE, example="ken source show tax", text=write_shown, needs_graph=False)
def source_show(
    session: Session, name: Name, file: Annotated[str | None, Param("One of its files")] = None
) -> Shown:
    """Print a source's copy, or list its files. The text is third-party data."""
    mirror = mirror_named(session.root, session.config, name)
    pages = readable_pages(mirror)
    if file and file not in pages:
        hint = did_you_mean(file, pages, f"`ken source show {name}` lists them")
        raise NotFoundError(f'source {name} has no file "{file:.200}"; {hint}')
    file = file or (next(iter(pages)) if len(pages) == 1 else "")
    return Shown(Source.of(mirror), list(pages), file, pages.get(file, ""))


@operation(
    group=Group.KNOWLEDGE,
    example="ken source sync --stale --deadline 30",
    text=write_synced,
    exit_code=lambda result: int(any(outcome.error for outcome in result.sources)),
    writes=True,
    needs_graph=False,
)
def source_sync(
    session: Session,
    names: Annotated[list[str] | None, Param("By default, all", metavar="NAME")] = None,
    *,
    stale: Annotated[bool, Param("Only those whose copy is older than its ttl")] = False,
    deadline: Annotated[
        str | None, Param("Stop after this long: seconds, or such as 2min", metavar="TIME")
    ] = None,
) -> Synced:
    """Fetch the sources again.

    One that fails keeps its last copy, and the exit code is 1. Without --deadline, each gets a minute.
    """
    root, config = session.root, session.config
    chosen = [mirror_named(root, config, name) for name in names] if names else mirrors(root, config)
    seconds = None if deadline is None else _seconds(deadline)
    return Synced(sync_all(root, config, [one for one in chosen if one.is_due or not stale], seconds))


def _seconds(text: str) -> float:
    try:
        seconds = float(text.removesuffix("s"))
    except ValueError:
        seconds = parse_duration(text)
    if not 0 < seconds <= 86_400:
        raise KenError("--deadline must be above 0 and at most a day; give one such as 30 or 2min")
    return seconds


@operation(
    group=Group.KNOWLEDGE,
    example="ken source remove tax",
    text=lambda source, page: page.line(f"removed source {source.name} and its copy"),
    writes=True,
    needs_graph=False,
)
def source_remove(session: Session, name: Name) -> Source:
    """Take a source out of ken.toml, and delete its copy."""
    mirror = mirror_named(session.root, session.config, name)
    set_shared_entry(session.root, KEY, name, None)
    mirror.copy.delete()
    return Source.of(mirror)
