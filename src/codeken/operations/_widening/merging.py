"""The answers of several repositories as one: in JSON, each entry has its `repo`; in text, `name:path`."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from codeken.change.findings import SEVERITIES
from codeken.core.symbols import MINOR_KINDS
from codeken.core.testfiles import is_named_as_a_test
from codeken.federation.members import Member
from codeken.operations._operation import Operation
from codeken.operations._page import Page
from codeken.operations._widening.refusals import Candidate, Unavailable, candidate_lines

_WAYS_TO_MATCH = ("exact", "prefix", "words", "path", "spelling", "doc", "text", "partial")
_SUMMED = (
    "total",
    "more",
    "tokens",
    "changed_files",
    "total_possible",
    "left_out",
    "possible",
    "total_in_sources",
    "more_sources",
)

Order = Callable[[Any, int], Any]
"""The key of an entry, given its place in its own repository's list."""

RANKED: Mapping[str, Mapping[str, Order]] = {
    "find": {
        "symbols": lambda one, place: (
            one.kind in MINOR_KINDS,
            _WAYS_TO_MATCH.index(one.match),
            is_named_as_a_test(one.path),
            place,
            len(one.name),
        )
    },
    "locate": dict.fromkeys(("files", "symbols"), lambda one, place: -one.score),
    "where": {"symbols": lambda one, place: -one.fit},
    "tests": {"tests": lambda one, place: -one.score},
    "check": {"findings": lambda one, place: SEVERITIES.index(one.severity)},
}
"""The operations whose answers make one list. Any other's stand under a heading each."""


class Answer(NamedTuple):
    member: Member
    result: Any
    arguments: dict[str, Any]


class Merged(dict[str, Any]):
    """Its items are the JSON. It keeps the answers, for the text."""

    def __init__(
        self,
        operation: Operation,
        answers: list[Answer],
        unavailable: list[Unavailable],
        ambiguous: list[Candidate],
        names: Collection[str],
    ) -> None:
        self._operation, self._unavailable, self._ambiguous = operation, unavailable, ambiguous
        self.answers = answers
        self.flat = _flattened(operation, answers, names) if operation.name in RANKED else None
        data = (
            _tagged(msgspec.to_builtins(self.flat), names, None)
            if self.flat
            else _side_by_side(answers, names)
        )
        asked = [
            {"repo": one.member.name, "root": str(one.member.root), **_scalars(one, names)} for one in answers
        ]
        super().__init__({**data, "repositories": asked, "unavailable": unavailable, "also_named": ambiguous})

    def write(self, page: Page) -> None:
        write, given = self._operation.text, page.arguments
        if write is None:
            raise TypeError("it has no text form")
        page.here = ""  # Each path is from its own repository's root.
        if self.flat is not None:
            write(self.flat, page)
        for answer in self.answers if self.flat is None else ():
            page.arguments = answer.arguments
            page.heading(heading_of(answer.member))
            write(answer.result, page)
        page.arguments = given
        if self._ambiguous:
            headline = f"it also names {len(self._ambiguous):,} other symbols; pick one by its handle"
            _tell([headline, *candidate_lines(self._ambiguous)], page)
        write_unavailable(self._unavailable, page)


def write_unavailable(unavailable: list[Unavailable], page: Page) -> None:
    _tell(map(str, unavailable), page)


def _tell(lines: Iterable[str], page: Page) -> None:
    tell = page.remark if page.is_for_a_program else page.line
    for line in lines:
        tell(line)


def heading_of(member: Member) -> str:
    return f"# {member.name}:"


def _flattened(operation: Operation, answers: list[Answer], names: Collection[str]) -> Any:
    first, limit = answers[0].result, answers[0].arguments.get("limit")
    fields: dict[str, Any] = {
        name: sum(getattr(one.result, name) for one in answers) for name in _SUMMED if hasattr(first, name)
    }
    for name, order in RANKED[operation.name].items():
        entries = [
            (order(entry, place), _located(entry, answer.member.name, names))
            for answer in answers
            for place, entry in enumerate(getattr(answer.result, name))
        ]
        ranked = _distinct(entry for _, entry in sorted(entries, key=lambda pair: pair[0]))
        if operation.name == "find":
            ranked = _without_last_resorts(ranked)
        fields[name] = ranked[:limit]
        if "more" in fields:
            fields["more"] += len(ranked) - len(fields[name])
    if operation.name == "find":
        passages = _passages(answers)
        fields["sources"] = passages[:limit]
        fields["more_sources"] += len(passages[limit:])
    return replace(first, **fields)


def _passages(answers: list[Answer]) -> list[Any]:
    """Those with most of the query's words come first. Among equals, the repositories take turns."""
    ranked = [
        ((-passage.words_shared_with(answer.arguments["query"]), place), passage)
        for answer in answers
        for place, passage in enumerate(answer.result.sources)
    ]
    return [passage for _, passage in sorted(ranked, key=lambda pair: pair[0])]


def _without_last_resorts(found: list[Any]) -> list[Any]:
    """A repository that lacks the name offers what it can. That is noise once another has it."""
    ways = {one.match for one in found if one.kind not in MINOR_KINDS}
    needless = {"partial"} if ways - {"partial"} else set()
    if ways & {"exact", "prefix", "words", "path"}:
        needless |= {"spelling", "doc", "text"}
    return [one for one in found if one.match not in needless]


def _distinct(entries: Iterable[Any]) -> list[Any]:
    """A test or a broken call can be named by its own repository, and by one that it uses."""
    first: dict[object, Any] = {}
    for entry in entries:
        first.setdefault(
            (entry.path, *(getattr(entry, name, None) for name in ("line", "handle", "message"))), entry
        )
    return list(first.values())


def _located(entry: Any, name: str, names: Collection[str]) -> Any:
    """One from another repository than that which answered has its name already."""
    prefix, colon, _ = entry.path.partition(":")
    return entry if colon and prefix in names else replace(entry, path=f"{name}:{entry.path}")


def _side_by_side(answers: list[Answer], names: Collection[str]) -> dict[str, Any]:
    """Lists are joined, and counts added. Where one repository answers, all its keys stay."""
    tagged = [_tagged(msgspec.to_builtins(one.result), names, one.member.name) for one in answers]
    data = dict(tagged[0]) if len(tagged) == 1 else {}
    data.pop("repo", None)
    for key, value in tagged[0].items():
        values = [one[key] for one in tagged if key in one]
        if isinstance(value, list):
            data[key] = [entry for own in values for entry in own]
        elif key in _SUMMED and isinstance(value, int):
            data[key] = sum(values)
        elif key == "third_party":
            data[key] = any(values)
        elif key == "text" and len(tagged) == 1 and data.get("third_party"):
            continue  # A source's copy is given as it is.
        elif key == "text":
            data[key] = "\n".join(
                f"{heading_of(one.member)}\n{text}" for one, text in zip(answers, values, strict=True)
            )
    return data


def _scalars(answer: Answer, names: Collection[str]) -> dict[str, Any]:
    fields = msgspec.structs.asdict(answer.result).items()
    kept = {
        key: value for key, value in fields if not isinstance(value, list) and key not in ("text", "root")
    }
    tagged: dict[str, Any] = _tagged(msgspec.to_builtins(kept), names, answer.member.name)
    return tagged


def _tagged(value: Any, names: Collection[str], owner: str | None) -> Any:
    """Each object in a list, or with a path, names its repository. No path keeps that as a prefix."""
    if isinstance(value, list):
        return [
            {"repo": owner, **own} if isinstance(own, dict) and owner else own
            for own in (_tagged(one, names, owner) for one in value)
        ]
    if not isinstance(value, dict):
        return value
    tagged = {key: _tagged(item, names, owner) for key, item in value.items()}
    if tagged.get("third_party") and "ref" in tagged:
        return {"repo": tagged["ref"].partition(":")[0], **tagged}
    if not isinstance(path := tagged.get("path"), str):
        return tagged
    name, colon, rest = path.partition(":")
    return {"repo": name, **tagged, "path": rest} if colon and name in names else {"repo": owner, **tagged}
