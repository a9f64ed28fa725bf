"""One question on its way to steps: what it is about, and how its narrowing phrases are honoured."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date

from msgspec.structs import replace

from codeken.ask.coverage import CAVEAT
from codeken.ask.meaning import Meaning, Unread, UnreadableError
from codeken.ask.names import FOLDER, KINDS_OF_WORD, ROOT, UNKNOWN, Names, Target
from codeken.ask.plan import Keep, Step, Value
from codeken.ask.running import Operations
from codeken.ask.things import CHANGED, LISTINGS
from codeken.ask.times import bounds
from codeken.core.symbols import FILE_KIND

# The limit for a list that is filtered afterwards.
EVERYTHING = 100_000
# A name with more definitions than this is too vague to answer for each.
MOST_NAMESAKES = 8
# The length of a ranking, where the question gives none.
_RANKED = 20
_OF_PEOPLE_OR_TEXT = ("git_log", "git_authors", "git_owners", "git_branches", "note_list", "cycles")


class TooVagueError(Exception):
    def __init__(self, name: str, targets: list[Target]) -> None:
        self.name, self.targets = name, targets


@dataclass
class Draft:
    """What the questions of one reading share."""

    names: Names
    operations: Operations
    today: date
    steps_for: Callable[[Meaning, Draft], list[Step]]
    notes: list[str] = field(default_factory=list)
    doubt: float = 0
    """What the repository says against this reading. It counts as cost."""


Call = tuple[str, str, dict[str, Value]]
"""An operation, the argument that takes the subject, and the other arguments."""


class Question:
    def __init__(self, meaning: Meaning, draft: Draft) -> None:
        self.parts = Unread(meaning)
        self.draft = draft
        self.names = draft.names
        self.keep = Keep()
        self.arguments: dict[str, Value] = {}
        self.kinds: tuple[str, ...] = ()
        """Those that suit the subject. Among namesakes, they win."""
        self.skips_overrides = False
        """Of several methods of one name, ask only about those that the others override."""

    def about_each(
        self, call: Callable[[Target], Call], wants_place: bool = False, most: int = MOST_NAMESAKES
    ) -> list[Step]:
        """Steps that ask something of each thing in the question's subject."""
        subject = self.parts.take_part("of")
        if "ask" in Unread(subject):
            source = self.group(subject)
            is_of_files = LISTINGS[source.operation].is_of_files or source.arguments.get("role") == "import"
            is_of_files = is_of_files or bool(source.keep and source.keep.unit in (FILE_KIND, FOLDER))
            operation, each, arguments = call(Target("", FILE_KIND if is_of_files else "symbol", ""))
            return [Step(operation, arguments, each, source=source)]
        steps: list[Step] = []
        for target in self.targets(subject, wants_place, most):
            operation, each, arguments = call(target)
            same = next(
                (s for s in steps if (s.operation, s.each, s.arguments) == (operation, each, arguments)), None
            )
            if same is None:
                steps.append(same := Step(operation, arguments, each))
            same.refs += [target.ref] if each else []
        return steps

    def group(self, meaning: Meaning) -> Step:
        """A step whose list is used by another."""
        step, *others = self.draft.steps_for(meaning, self.draft)
        is_of_code = step.operation not in _OF_PEOPLE_OR_TEXT or (
            step.keep and step.keep.unit in (FILE_KIND, CHANGED)
        )
        if others or step.reply or step.operation not in LISTINGS or not is_of_code:
            raise UnreadableError
        if step.operation == "grep":
            step.arguments.setdefault("limit", EVERYTHING)
        return step

    def targets(
        self, meaning: Meaning, wants_place: bool = False, most: int = MOST_NAMESAKES
    ) -> list[Target]:
        parts = Unread(meaning)
        if parts.take("everything"):
            return [ROOT]
        name, sort, line = parts.take("name"), parts.take("sort"), parts.take("line")
        home, more = parts.take_part("home"), parts.take_part("and")
        if not name or parts.keys():
            raise UnreadableError
        kinds = self.kinds if most < EVERYTHING else ()
        found = self._at_home(name, home) if home else self.names.targets(name, sort, wants_place)
        suited = [one for one in found if one.kind in kinds]
        # JavaScript may make a class with a function, which only its declarations call a class.
        found = found if all(one.is_only_declared for one in suited) else suited
        if self.skips_overrides:
            found = [one for one in found if not self.names.overrides_one_of(one, found)]
        if line:
            if any(one.kind != FILE_KIND for one in found):
                raise UnreadableError
            found = [Target(f"{one.ref}:{line}", "symbol", one.address) for one in found]
        if most < EVERYTHING:
            meant = self.names.without_asides(found)
            if len(meant) > most:
                raise TooVagueError(name, meant)
            if left_out := len(found) - len(meant):
                others = f"{left_out} in tests, examples or copies"
                self.draft.notes.append(f'"{name}" also names {others}; give its path to ask about one')
            found = meant
        return found + (self.targets(more, wants_place, most) if more else [])

    def places(self, key: str) -> list[Target]:
        """What a phrase such as "in src/" names. It must exist, since an empty answer would mislead."""
        meaning = self.parts.take_part(key)
        found = self.targets(meaning, wants_place=True, most=EVERYTHING) if meaning else []
        for target in found:
            if target.kind == UNKNOWN:
                self.names.refuse(target.ref)
        return self.names.without_asides(found)

    def subject_from_place(self) -> None:
        """In "what changed in src/", the place is the subject."""
        if "of" not in self.parts and "in" in self.parts:
            self.parts.put("of", self.parts.take_part("in"))

    def narrowed(self, steps: list[Step]) -> list[Step]:
        """Honour each phrase by an argument, or else by filtering the list. Any other stays unread."""
        offered = [self.draft.operations.parameters(step.operation) for step in steps]
        if None in offered:
            raise UnreadableError(f"`ken {steps[0].operation.replace('_', ' ')}` is not offered here")
        free = set.intersection(
            *(
                set(names or ()) - {*step.arguments, step.each}
                for step, names in zip(steps, offered, strict=True)
            )
        )
        is_list = all(step.operation in LISTINGS for step in steps)
        is_code = is_list and (
            self.keep.unit == FILE_KIND or all(s.operation not in _OF_PEOPLE_OR_TEXT for s in steps)
        )
        if "since" in free:
            since, self.keep.before = bounds(self.parts, self.draft.today)
            self.arguments |= {"since": since} if since else {}
            if self.keep.before and any(step.operation != "git_log" for step in steps):
                raise UnreadableError("only a list of commits can end at a date")
        self._place(steps, "path" in free and steps[0].operation != "outline", is_code)
        if is_code:
            self._sort_and_traits(steps)
            self._tested()
            self.keep.suffixes = self.parts.take("suffixes").replace(",", " ").split()
        reply = self.parts.take("reply") if is_list else ""
        if reply == "whether" and "path" not in self.arguments and not self.keep.inside:
            raise UnreadableError
        self._limit(steps, "limit" in free, is_list, is_counted=bool(reply))
        keep = self.keep if self.keep != Keep() else None
        return [replace(s, arguments=s.arguments | self.arguments, keep=keep, reply=reply) for s in steps]

    def _at_home(self, name: str, home: Meaning) -> list[Target]:
        homes = [] if "ask" in Unread(home) else self.targets(home, wants_place=True, most=EVERYTHING)
        if not homes:
            raise UnreadableError
        found = self.names.inside(name, homes)
        # In "the callers of f in src/", the folder holds the callers, unless it tells one f from another.
        is_telling = len(self.names.without_asides(self.names.targets(name))) > len(found)
        is_spelt_as_a_place = Unread(home).peek("name").endswith("/")
        if homes[0].kind == FOLDER and (
            not is_telling or is_spelt_as_a_place or self.names.is_aside(homes[0])
        ):
            self.draft.doubt += 0.5
        return found

    def _place(self, steps: list[Step], takes_path: bool, is_code: bool) -> None:
        if not takes_path and not is_code:
            return
        inside = self.places("in")
        is_of_files = is_code and LISTINGS[steps[0].operation].is_of_files
        if takes_path and len(inside) == 1 and (inside[0].is_place or is_of_files):
            self.arguments["path"] = inside[0].path
        elif (
            takes_path
            and len(spellings := {one.path.rpartition("/")[2] for one in inside}) == 1
            and not is_code
        ):
            self.arguments["path"] = spellings.pop()
        elif inside and not is_code:
            raise UnreadableError("name one file or folder to look in")
        else:
            self.keep.inside += [one.path if is_of_files else one.address for one in inside]
        if is_code:
            self.keep.outside += [one.path if is_of_files else one.address for one in self.places("outside")]
            if self.parts.take_if("outside", "home"):
                self.keep.outside = [
                    one.path for step in steps for ref in step.refs for one in self.names.targets(ref)
                ]
                if not self.keep.outside:
                    raise UnreadableError
            if tests := self.parts.take("tests"):
                self.keep.tests = tests == "yes"

    def _sort_and_traits(self, steps: list[Step]) -> None:
        operation = steps[0].operation
        is_of_files = LISTINGS[operation].is_of_files or self.keep.unit == FILE_KIND
        is_of_sites = operation in ("callers", "callees", "refs", "impact", "grep")
        kind = self.parts.take("kind")
        if kind in (FILE_KIND, FOLDER):
            if kind == FOLDER or not is_of_files:
                self.keep.unit = kind
        elif kind and is_of_files:
            raise UnreadableError(f"that answer lists files, not each {kind}")
        elif kind == "class" and is_of_sites:
            self.keep.unit = kind
        elif kind and (kind != "function" or operation not in ("callers", "callees")):
            self.keep.kinds = list(KINDS_OF_WORD[kind])
        if not is_of_files and (trait := self.parts.take("trait")):
            self.keep.traits.append(trait)
        if operation in ("deps", "callees") and self.parts.take_if("origin", "outside"):
            self.keep.traits.append("outside")
            self.keep.unit, self.keep.kinds = "", []
        self.parts.take_if("origin", "inside")
        if among := self.parts.take_part("among"):
            self.keep.among = self.group(among)
        if not_among := self.parts.take_part("not-among"):
            self.keep.not_among = self.group(not_among)

    def _tested(self) -> None:
        if self.keep.unit != FOLDER and (tested := self.parts.take("tested")):
            if self.keep.tests:
                raise UnreadableError
            self.keep.tested, self.keep.tests = tested == "yes", False
            self.draft.notes.append(CAVEAT)

    def _limit(self, steps: list[Step], takes_limit: bool, is_list: bool, is_counted: bool) -> None:
        is_filtered = self.keep != Keep()
        limit = int(self.parts.take("limit") or 0) if takes_limit or is_list else 0
        if self.keep.ranked_by and not limit:
            limit = _RANKED
        if is_filtered or not takes_limit:
            self.keep.first = limit * (-1 if self.keep.first < 0 else 1) or self.keep.first
            if takes_limit and (LISTINGS[steps[0].operation].is_cut or steps[0].operation == "find"):
                self.arguments["limit"] = EVERYTHING
        elif limit:
            self.arguments["limit"] = limit
        elif (
            is_counted and LISTINGS[steps[0].operation].is_cut and (steps[0].source or len(steps[0].refs) > 1)
        ):
            self.arguments["limit"] = EVERYTHING  # The totals of several runs may overlap.
