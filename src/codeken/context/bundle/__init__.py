"""A repository, or a change to it, as one document within a budget."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from difflib import unified_diff

import msgspec

from codeken.context.bundle.formats import Entry, Form, Format
from codeken.context.bundle.ranking import around_change, whole_tree
from codeken.context.favours import working_set
from codeken.context.modes import Mode
from codeken.core.errors import KenError, NotFoundError
from codeken.core.redact import redact
from codeken.core.tokens import estimate
from codeken.index.repository import Repository
from codeken.index.views import differing_paths
from codeken.languages.plain import is_data
from codeken.navigate.outlines import members_of, outline_lines
from codeken.navigate.scope import Scope, paths_matching
from codeken.navigate.sources import split_lines
from codeken.store.rows import FileRecord

# One file takes no more of the budget than this, while others still wait for a place.
_LARGEST_SHARE = 0.2
_LEAST_OUTLINES = 0.45
# After this many outlines that did not fit, the room is as good as full.
_MOST_MISSES = 3


class Bundled(msgspec.Struct, frozen=True):
    path: str
    form: Form
    tokens: int


class Bundle(msgspec.Struct, frozen=True):
    text: str
    tokens: int
    files: list[Bundled]
    left_out: list[str]
    """The files that it holds in no form, best first."""


def bundle(
    repository: Repository, glob: str | None, base: str | None, mode: Mode, style: Format, budget: int
) -> Bundle:
    name = redact(repository.root.name)
    if base is None:
        title, diffs = name, []
        first, others = [], whole_tree(repository, Scope(repository.graph, glob), mode)
    else:
        title, diffs = redact(f"{name}: changes against {base}"), list(_diffs(repository, base, glob))
        if not diffs:
            raise NotFoundError(f"nothing differs from {base}; leave --base out to pack the whole repository")
        paths = {diff.path for diff in diffs}
        changed = [symbol for symbol in working_set(repository, base) if symbol.path in paths]
        # The diff of a new file is all of it already.
        first = [diff.path for diff in diffs if not diff.text.startswith("@@ -0,0 ")]
        others = around_change(repository, changed, Scope(repository.graph), mode)

    wanted = list(dict.fromkeys([*(diff.path for diff in diffs), *others]))
    sheet = _Sheet(repository, style, budget - estimate(style.document(title, [], _note(len(wanted)))))
    for diff in diffs:
        sheet.take(diff)
    sheet.add_whole(first, mode.source)
    # Outlines go first, so that a large file that matters is not crowded out by small ones that do not.
    leading = sheet.add_outlines([*first, *others], max(1 - mode.source, _LEAST_OUTLINES))
    sheet.add_whole(leading, 1.0)
    sheet.add_outlines(others, 1.0)
    sheet.add_whole([*first, *others], 1.0, is_last=True)
    if not sheet.entries:
        raise KenError(f"a budget of {budget:,} tokens holds no file; raise --budget, or narrow with --path")

    held = {path for path, _ in sheet.entries}
    left_out = [path for path in wanted if path not in held]
    places = {path: place for place, path in enumerate(wanted)}
    keys = sorted(sheet.entries, key=lambda key: (key[1] != "diff", places[key[0]]))
    text = style.document(title, [sheet.entries[key] for key in keys], _note(len(left_out)))
    return Bundle(
        text, estimate(text), [Bundled(*key, estimate(sheet.entries[key])) for key in keys], left_out
    )


def _note(count: int) -> str:
    return f"{count:,} more did not fit; raise --budget, or narrow with --path" if count else ""


def _diffs(repository: Repository, base: str, glob: str | None) -> Iterator[Entry]:
    before, after = repository.view(base), repository.work_tree()
    for path in sorted(paths_matching(differing_paths(before, after), glob), key=lambda p: (is_data(p), p)):
        old, new = (split_lines(view.text(path) or "") for view in (before, after))
        if lines := list(unified_diff(old, new, lineterm=""))[2:]:
            yield Entry(path, "diff", "", "\n".join(lines))


class _Sheet:
    def __init__(self, repository: Repository, style: Format, room: int) -> None:
        self._repository, self._style, self._room = repository, style, room
        self._records = repository.graph.files()
        self._used = 0
        self.entries: dict[tuple[str, Form], str] = {}
        """As the format writes them."""

    def take(self, entry: Entry, limit: int | None = None) -> bool:
        """A whole file takes the place of its outline."""
        written = self._style.entry(entry._replace(path=redact(entry.path), text=redact(entry.text)))
        replaced = self.entries.get((entry.path, "outline"), "") if entry.form == "whole" else ""
        used = self._used + estimate(written) - estimate(replaced)
        if used > (self._room if limit is None else limit):
            return False
        self.entries.pop((entry.path, "outline"), None)
        self.entries[entry.path, entry.form], self._used = written, used
        return True

    def add_whole(self, paths: Sequence[str], share: float, is_last: bool = False) -> None:
        limit = self._used + int((self._room - self._used) * share)
        largest = self._room if is_last else self._room * _LARGEST_SHARE
        for record in self._not_whole(paths):
            outline = estimate(self.entries.get((record.path, "outline"), ""))
            size = record.size // 4
            source = (
                self._repository.source(record.path)
                if size <= min(largest, limit - self._used + outline)
                else None
            )
            text = "\n".join(split_lines(source.text)) if source else ""
            if text:
                self.take(Entry(record.path, "whole", record.language, text), limit)

    def add_outlines(self, paths: Sequence[str], share: float) -> list[str]:
        """Gives the paths that it got to before the share was spent."""
        limit = self._used + int((self._room - self._used) * share)
        reached, misses = [], 0
        for record in self._not_whole(paths):
            symbols = self._repository.graph.symbols_in(record.path)
            lines = outline_lines(members_of(symbols, symbols[0]))
            if lines and (record.path, "outline") not in self.entries:
                misses += not self.take(
                    Entry(record.path, "outline", record.language, "\n".join(lines)), limit
                )
            if misses > _MOST_MISSES:
                break
            reached.append(record.path)
        return reached

    def _not_whole(self, paths: Sequence[str]) -> list[FileRecord]:
        return [self._records[p] for p in paths if p in self._records and (p, "whole") not in self.entries]
