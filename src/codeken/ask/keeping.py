"""Filtering and grouping a list, as a step's `Keep` says."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from fnmatch import fnmatchcase
from itertools import chain

from msgspec.structs import replace

from codeken.ask import commits
from codeken.ask.names import FOLDER, MEMBER_KINDS, Names, Target, holds
from codeken.ask.plan import Keep
from codeken.ask.things import COMMIT, PERSON, SHORT_ID, Thing
from codeken.core.symbols import FILE_KIND, TYPE_KINDS
from codeken.navigate.scope import paths_matching

# An operation lists these beside its answer. They are kept only when asked for.
_ASIDES = {"outside", "partner"}


def kept(things: Iterable[Thing], keep: Keep, names: Names) -> list[Thing]:
    found = [thing for thing in things if not keep.before or thing.date < keep.before]
    if keep.commits:
        ids = {one[:SHORT_ID] for one in commits.ids_of(keep.commits, names.root)}
        found = [thing for thing in found if thing.address in ids]
    if keep.unit == FILE_KIND and found and found[0].kind == COMMIT:
        found = _tallied((path for thing in found for path in thing.paths), FILE_KIND, "commit")
        found = [thing for thing in found if _passes(thing, keep, names)]
    else:
        found = [thing for thing in found if _passes(thing, keep, names)]
        if keep.unit == PERSON:
            return _tallied((thing.author for thing in found), PERSON, "commit")
        found = _grouped(found, keep.unit) if keep.unit else list(dict.fromkeys(found))
    # After the grouping, since a file is tested if anything in it is.
    return [one for one in found if keep.tested is None or names.is_tested(one.address) == keep.tested]


def changed_ones(logs: dict[str, list[Thing]], keep: Keep, names: Names) -> list[Thing]:
    """Of the code that each log is of, that with a commit to keep. The last to change comes first."""
    found = []
    # All at once, since choosing commits may run git.
    chosen = {one.address for one in kept(chain(*logs.values()), replace(keep, unit=""), names)}
    for ref, log in logs.items():
        if dates := [commit.date for commit in log if commit.address in chosen]:
            [target, *_] = names.targets(ref)
            text = f"{target.address}  {len(dates):,} commit{'s' * (len(dates) > 1)}, last {max(dates)[:10]}"
            found.append(Thing(target.address, target.kind, text, date=max(dates)))
    return sorted(found, key=lambda thing: thing.date, reverse=True)


def ranked(things: list[Thing], unit: str) -> list[Thing]:
    def with_amount(thing: Thing) -> Thing:
        noun = unit.removesuffix("s") if thing.amount == 1 else unit
        return replace(thing, text=f"{thing.amount:,} {noun}  {thing.text}")

    return [with_amount(thing) for thing in sorted(things, key=lambda thing: -thing.amount)]


def overlaps(thing: Thing, others: list[Thing]) -> bool:
    """A class overrides what its method does, and a function imports what its file does."""
    return any(holds(thing.address, one.address) or holds(one.address, thing.address) for one in others)


def described(keep: Keep) -> str:
    """For example, "only method or property; not in tests"."""
    traits = [trait for trait in keep.traits if trait not in _ASIDES]
    phrases = [
        f"only {' or '.join(keep.kinds)}" * bool(keep.kinds),
        f"only {', '.join(traits)}" * bool(traits),
        {None: "", True: "in tests", False: "not in tests"}[keep.tests],
        f"in {', '.join(keep.inside)}" * bool(keep.inside),
        f"not in {', '.join(keep.outside)}" * bool(keep.outside),
        f"only {' or '.join(keep.suffixes)}" * bool(keep.suffixes),
        "only code" * keep.only_code,
        f"named {keep.name}" * bool(keep.name),
        f"before {keep.before}" * bool(keep.before),
        *(commits.described(keep.commits) if keep.commits else ()),
        {None: "", True: "tested", False: "untested"}[keep.tested],
        "also in the list above" * bool(keep.among),
        "not in the list above" * bool(keep.not_among),
        f"most {keep.ranked_by} first" * bool(keep.ranked_by),
        f"the {'first' if keep.first > 0 else 'oldest'} {abs(keep.first)}".removesuffix(" 1")
        * bool(keep.first),
    ]
    return "; ".join(filter(None, phrases))


def _passes(thing: Thing, keep: Keep, names: Names) -> bool:
    if not _ASIDES.intersection(thing.traits) <= set(keep.traits):
        return False
    return (
        (not keep.kinds or thing.kind in keep.kinds)
        and (keep.tests is None or names.is_in_tests(thing.address) == keep.tests)
        and (not keep.inside or _is_within(thing, keep.inside))
        and not _is_within(thing, keep.outside)
        and (not keep.suffixes or thing.path.endswith(tuple(keep.suffixes)))
        and (not keep.only_code or names.is_code(Target(thing.path, FILE_KIND, thing.path)))
        and (not keep.name or fnmatchcase(_short_name(thing).lower(), keep.name.lower()))
        and all(trait in thing.traits or names.has_trait(thing.handle, trait) for trait in keep.traits)
    )


def _short_name(thing: Thing) -> str:
    return thing.name.rpartition("/" if thing.kind == FILE_KIND else ".")[2]


def _is_within(thing: Thing, places: list[str]) -> bool:
    return any(
        paths_matching([thing.path], one) if "*" in one else holds(one, thing.address) for one in places
    )


def _grouped(things: list[Thing], unit: str) -> list[Thing]:
    groups: list[Thing] = []
    for is_possible in (False, True):
        homes = (_home(one, unit) for one in things if ("possible" in one.traits) == is_possible)
        known = {group.address for group in groups}
        for group in _tallied((home for home in homes if home and home not in known), unit, "place"):
            traits = ("possible",) * is_possible
            groups.append(Thing(group.address, unit, "possible: " * is_possible + group.text, traits=traits))
    return groups


def _home(thing: Thing, unit: str) -> str:
    if unit == FILE_KIND:
        return thing.path
    if unit == FOLDER:
        return thing.path.rpartition("/")[0] or "."
    if thing.kind in MEMBER_KINDS and "." in thing.name:
        return thing.address.rpartition(".")[0]
    return thing.address if thing.kind in TYPE_KINDS else ""


def _tallied(addresses: Iterable[str], kind: str, noun: str) -> list[Thing]:
    return [
        Thing(address, kind, f"{address}  {count:,} {noun}{'s' * (count > 1)}")
        for address, count in Counter(addresses).most_common()
    ]
