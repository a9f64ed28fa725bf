"""Searching the copies, and quoting them so that no line can pose as ken's own."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from codeken.core.config import Config
from codeken.core.errors import KenError
from codeken.core.terms import counted_terms, terms, without_filler
from codeken.core.tokens import estimate
from codeken.knowledge.mirrors.copies import Pages
from codeken.knowledge.mirrors.entries import MARK, Mirror, mirrors
from codeken.knowledge.mirrors.refs import readable_pages, ref_to

_PASSAGE_CHARACTERS = 1200
_HEADING = re.compile(r"#{1,6} ")
_COVERING_BOOST = 2.0
# A passage is worth showing while its score is this part of the best one's.
_WORTH_SHOWING = 0.3
_FEWEST_CHARACTERS = 80


class Passage(msgspec.Struct, frozen=True):
    source: str
    file: str
    line: int
    text: str
    ref: str
    """For `ken show`, which gives it with the rest of its section."""
    third_party: bool = True

    @property
    def quotation(self) -> str:
        return f"{self.ref} ({MARK})\n{quoted(self.text)}\n"

    def words_shared_with(self, query: str) -> int:
        """Unlike a score, this can be compared between repositories."""
        return len(set(without_filler(terms(query))) & set(terms(f"{self.file} {self.text}")))


def quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.split("\n"))


def search(
    root: Path,
    config: Config,
    query: str,
    warn: Callable[[str], None],
    code: Iterable[str] = (),
    ref_prefix: str = "",
) -> list[Passage]:
    """Best first. A source that covers any of the files in `code` is favoured."""
    wanted, paths = set(without_filler(terms(query))), sorted(set(code))
    found: list[tuple[Passage, dict[str, int], float]] = []
    total = 0
    for mirror, pages in readable_copies(root, config, warn, ref_prefix):
        name, is_covering = mirror.entry.name, mirror.entry.touches(paths)
        for passage in (one for file, text in pages.items() for one in passages_of(name, file, text)):
            total += 1
            counts = counted_terms(f"{passage.file} {passage.text}")
            if shared := {term: counts[term] for term in wanted & counts.keys()}:
                found.append((passage, shared, _COVERING_BOOST if is_covering else 1.0))
    spread = Counter(term for _, shared, _ in found for term in shared)
    scored = [
        (boost * sum(math.log(1 + total / spread[term]) * n / (n + 1) for term, n in shared.items()), passage)
        for passage, shared, boost in found
    ]
    scored.sort(key=lambda pair: -pair[0])
    return [
        replace(passage, ref=ref_prefix + passage.ref)
        for score, passage in scored
        if score >= _WORTH_SHOWING * scored[0][0]
    ]


def within(passages: Sequence[Passage], tokens: int) -> list[Passage]:
    """The best ones that fit. The last may be cut short."""
    kept: list[Passage] = []
    for passage in passages:
        text = passage.text
        while estimate(passage.quotation) > tokens:
            text = text[: len(text) * 9 // 10]
            if len(text) < _FEWEST_CHARACTERS:
                return kept
            passage = replace(passage, text=f"{text.rstrip()} ...")
        kept.append(passage)
        tokens -= estimate(passage.quotation)
    return kept


def readable_copies(
    root: Path, config: Config, warn: Callable[[str], None], ref_prefix: str = ""
) -> Iterator[tuple[Mirror, Pages]]:
    for mirror in mirrors(root, config):
        try:
            yield mirror, readable_pages(mirror)
        except KenError as error:
            warn(f"{ref_prefix} {error}".lstrip())


def passages_of(source: str, file: str, text: str) -> Iterator[Passage]:
    lines, start, size, is_fenced = text.split("\n"), 0, 0, False

    def passage(first: int, end: int) -> Passage:
        ref = f"{ref_to(source, file)}:{first + 1}"
        return Passage(source, file, first + 1, "\n".join(lines[first:end]).rstrip(), ref)

    for place, line in enumerate(lines):
        is_heading = not is_fenced and bool(_HEADING.match(line))
        is_full = size > _PASSAGE_CHARACTERS * (2 if lines[place - 1] else 1)
        if line and size and (is_heading or is_full):
            yield passage(start, place)
            start, size = place, 0
        size += len(line)
        is_fenced ^= line.lstrip().startswith("```")
    yield passage(start, len(lines))
