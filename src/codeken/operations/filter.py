from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec.structs import replace

from codeken.core.errors import KenError
from codeken.operations import Group, Param, Session, Surface, Via, operation
from codeken.operations._filter_results import (
    Applied,
    Entry,
    Listed,
    Problem,
    Sample,
    Sampled,
    Verified,
    Written,
    write_active,
    write_list,
    write_sampled,
    write_verified,
    write_written,
)
from codeken.operations._filtering import FilterName, Raw, request_to_apply, root_of, words_of
from codeken.output import shelves

if TYPE_CHECKING:
    from codeken.output.catalog import Catalog
    from codeken.output.editing import Draft

Name = Annotated[str, Param("The filter's name, which is that of its file")]
InScope = Annotated[
    Literal["project", "user"], Param("This project's .ken-filters/, or yours for every project")
]
InRepository = Annotated[bool, Param("The same as the scope `project`", superseded_by="--scope project")]


@operation(
    group=Group.OUTPUT,
    example="ken filter apply --exit-code 1 -- cargo test",
    surfaces=Surface.PERSON,
    needs_graph=False,
)
def filter_apply(
    session: Session,
    command: Annotated[
        list[str] | None, Param("The command that printed it, or a filter", metavar="CMD")
    ] = None,
    *,
    filter: FilterName | None = None,
    exit_code: Annotated[int | None, Param("That of the command, if it is known")] = None,
    text: Annotated[str | None, Param("The output, instead of standard input")] = None,
    raw: Raw = False,
) -> Applied:
    """Filter the text on standard input, as `ken run` would."""
    from codeken.output.past import pieces_of
    from codeken.output.process import STDERR, STDOUT
    from codeken.output.runs import Collected, Run

    shown = Collected()
    run = Run(request_to_apply(session, command, filter, raw), shown.add)
    name = run.make_plan().choice.name
    for piece in iter(lambda: sys.stdin.buffer.read(65_536), b"") if text is None else pieces_of(text):
        run.feed(STDOUT, piece)
    run.finish(exit_code)
    if shown.text(STDERR):
        session.warn(run.make_plan().warning)
    return Applied(name, shown.text(STDOUT), shown.bytes_left_out)


@operation(
    group=Group.OUTPUT, example="ken filter list", text=write_list, surfaces=Surface.PERSON, needs_graph=False
)
def filter_list(session: Session) -> Listed:
    """List every filter, in the order in which they count."""
    catalog = _catalog(session)
    return Listed([_entry(catalog, file) for file in catalog.files])


@operation(
    group=Group.OUTPUT,
    example="ken filter active -- npm run lint",
    text=write_active,
    surfaces=Surface.PERSON,
    needs_graph=False,
)
def filter_active(
    session: Session,
    command: Annotated[list[str] | None, Param("A command, which is not run", metavar="CMD")] = None,
) -> Listed:
    """Say which filter a command gets, or else list those in effect for the programs that are installed."""
    from codeken.output.commands import specificity, unwrapped

    catalog, folder = _catalog(session), str(session.folder)
    if words := words_of(command):
        choice = catalog.choice_for([unwrapped(words)], folder)
        waiting = [_entry(catalog, file) for file in catalog.files if file.origin == shelves.REPOSITORY]
        untrusted = [
            entry.name
            for entry in waiting
            if entry.state == "untrusted"
            and any(specificity(one, unwrapped(words)) for one in entry.commands)
        ]
        return Listed([_entry(catalog, match.file) for match in choice.matches], choice.bypass, untrusted)

    def is_in_use(entry: Entry) -> bool:
        usable = (line for line in entry.commands if catalog.is_allowed([unwrapped(line.split())]))
        return any(entry.origin != shelves.BUNDLED or _is_installed(line, session) for line in usable)

    entries = (_entry(catalog, file) for file in catalog.files)
    return Listed([entry for entry in entries if entry.state == "active" and is_in_use(entry)])


@operation(
    group=Group.OUTPUT,
    example="ken filter show pytest",
    text=write_sampled,
    surfaces=Surface.PERSON,
    needs_graph=False,
)
def filter_show(session: Session, name: Annotated[str, Param("A filter, or its file")]) -> Sampled:
    """Print each of a filter's cases: the raw output, and what its rules now show."""
    from codeken.output.cases import shown_for

    catalog = _catalog(session)
    file = _file_named(catalog, name)
    definition = catalog.read(file)
    samples = [
        Sample(case.name, case.command, case.exit_code, case.raw, shown_for(definition, case))
        for case in definition.cases
    ]
    return Sampled(file.name, file.path, samples)


@operation(
    group=Group.OUTPUT,
    example="ken filter verify deploy",
    text=write_verified,
    exit_code=lambda result: int(bool(result.problems)),
    writes=True,
    needs_graph=False,
)
def filter_verify(
    session: Session,
    names: Annotated[
        list[str] | None, Param("Filters, or their files; by default all", metavar="NAME")
    ] = None,
    *,
    update: Annotated[bool, Param("Make the cases expect what the rules now show")] = False,
) -> Verified:
    """Check filters against their own cases.

    `--update` leaves the bundled filters alone, unless it is given their files.
    """
    from codeken.output.cases import problems_of
    from codeken.output.editing import Draft
    from codeken.output.parsing import BrokenFilterError

    catalog = _catalog(session)
    files = [_file_named(catalog, name) for name in names] if names else catalog.files
    problems, cases, updated = [], 0, 0
    for file in files:
        try:
            definition = catalog.read(file)
        except BrokenFilterError as error:
            problems.append(Problem(file.path, "", error.reason))
            continue
        if update and file.origin != shelves.BUNDLED:
            draft = Draft(Path(file.path), "")
            if changed := draft.accept_what_is_shown():
                draft.save()
            definition, updated = draft.definition, updated + changed
        cases += len(definition.cases)
        for number, case in enumerate(definition.cases, 1):
            label = f"case {number}" + (f" ({case.name})" if case.name else "")
            problems += [Problem(file.name, label, message) for message in problems_of(definition, case)]
    return Verified(len(files), cases, updated, problems)


@operation(
    group=Group.OUTPUT,
    example="ken filter record deploy -- ./deploy.sh --dry-run",
    text=write_written,
    writes=True,
    surfaces=Surface.CLI,
    needs_graph=False,
)
def filter_record(
    session: Session,
    name: Name,
    command: Annotated[list[str], Param("The program and its arguments, after `--`", metavar="CMD")],
    *,
    must_show: Annotated[list[str] | None, Param("A text that has to survive", metavar="TEXT")] = None,
    tool_version: Annotated[str, Param("The version of the program", metavar="VERSION")] = "",
    scope: InScope = "user",
    repository: InRepository = False,
) -> Written:
    """Run a command, and add its output to a filter as a case. A new name starts a new filter.

    Credentials are masked, and the paths of the repository and your home are replaced. A bundled filter is
    first copied, and the copy replaces it.
    """
    from codeken.output.recording import command_name

    repository = repository or scope == "project"
    draft = _draft(session, name, repository, command_name(command, name))
    _record(session, draft, command, tool_version, must_show or ())
    return _saved(draft, repository, [])


@operation(
    group=Group.OUTPUT,
    example="ken filter generate deploy",
    text=write_written,
    writes=True,
    surfaces=Surface.CLI,
    needs_graph=False,
)
def filter_generate(
    session: Session,
    name: Name,
    command: Annotated[
        list[str] | None, Param("A command to record first, after `--`", metavar="CMD")
    ] = None,
    *,
    scope: InScope = "user",
    repository: InRepository = False,
    via: Via | None = None,
) -> Written:
    """Have your model draft a filter's rules from its recorded cases.

    The cases are sent to the model. A pattern that would drop an error, or fits no line, is left out.
    Record a passing and a failing run first.
    """
    from codeken.models.client import Client
    from codeken.models.routes import chosen_route
    from codeken.output.drafting import drafted
    from codeken.output.recording import command_name

    repository = repository or scope == "project"
    draft = _draft(session, name, repository, command_name(command, name) if command else name)
    if not (command or draft.definition.cases):
        raise KenError(f"{name} has no case to learn from; run `ken filter record {name} -- CMD` first")
    with Client(chosen_route(session.config, via), session.config, session.root_if_any) as client:
        if command:
            _record(session, draft, command)
        own = draft.definition
        rules = drafted(client, own.cases)
    draft.set_rules(
        {
            "noise": own.noise if own.drop else rules.noise or own.noise,
            "drop": list(dict.fromkeys([*own.drop, *rules.drop])),
            "keep": list(dict.fromkeys([*own.keep, *rules.keep])),
        }
    )
    draft.accept_what_is_shown()
    return _saved(draft, repository, [f"'{item.pattern}': {item.reason}" for item in rules.refused])


def _catalog(session: Session) -> Catalog:
    from codeken.output.catalog import Catalog

    return Catalog(root_of(session), session.config)


def _entry(catalog: Catalog, file: shelves.FilterFile) -> Entry:
    from codeken.output.parsing import BrokenFilterError

    state = "replaced" if catalog.is_replaced(file) else "active" if catalog.is_trusted(file) else "untrusted"
    try:
        definition = catalog.read(file)
    except BrokenFilterError as error:
        return Entry(file.name, file.origin, file.path, "broken", problem=error.reason)
    return Entry(file.name, file.origin, file.path, state, list(definition.commands), len(definition.cases))


def _is_installed(command: str, session: Session) -> bool:
    own = ("", ".venv/bin", "venv/bin", ".venv/Scripts", "node_modules/.bin", "vendor/bin")
    folders = [os.path.join(root_of(session) or session.folder, folder) for folder in own]
    return shutil.which(command.split()[0], path=os.pathsep.join([*folders, *os.get_exec_path()])) is not None


def _file_named(catalog: Catalog, name: str) -> shelves.FilterFile:
    if name.lower().endswith(shelves.SUFFIX):
        if not os.path.isfile(name):
            raise KenError(f"there is no file {name}; give a filter's file, or its name")
        return shelves.FilterFile(shelves.USER, os.path.abspath(name))
    return next((file for file in catalog.files if file.name == name), None) or catalog.named(name)


def _draft(session: Session, name: str, in_repository: bool, command: str) -> Draft:
    from codeken.core.settings_files import read_settings_file
    from codeken.output.catalog import GENERIC
    from codeken.output.editing import Draft, new_filter_text

    if not re.fullmatch(r"\w[\w.-]{0,59}", name) or name == GENERIC:
        raise KenError(f'a filter cannot be called "{name:.40}"; give a name such as "deploy", then `--`')
    origin = shelves.REPOSITORY if in_repository else shelves.USER
    path = Path(shelves.folder_of(origin, str(session.root) if in_repository else ""), name + shelves.SUFFIX)
    if in_repository and not path.resolve().is_relative_to(session.root):
        raise KenError(f"{path} is behind a link that leaves the repository; remove the link")
    bundled = Path(shelves.folder_of(shelves.BUNDLED, ""), path.name)
    return Draft(path, read_settings_file(bundled) or new_filter_text(command))


def _record(
    session: Session, draft: Draft, command: list[str], version: str = "", must_show: Sequence[str] = ()
) -> None:
    """The case passes `verify` as far as recording can see to it, since the run may be hard to repeat."""
    from codeken.output.cases import fits, never_printed
    from codeken.output.recording import command_name, recorded

    definition = draft.definition
    case = recorded(command, root_of(session), definition, version=version, must_show=must_show)
    absent = never_printed(case)
    for text in absent:
        session.warn(f'the command did not print "{text:.80}", so the case does not ask for it')
    if not fits(definition, case.command):
        draft.set_rules({"commands": [*definition.commands, command_name(command)]})
    draft.add_case(replace(case, must_show=tuple(text for text in case.must_show if text not in absent)))


def _saved(draft: Draft, in_repository: bool, refused: list[str]) -> Written:
    draft.save()
    definition = draft.definition
    return Written(
        name=draft.path.stem,
        path=str(draft.path),
        cases=len(definition.cases),
        raw_bytes=sum(len(case.raw.encode()) for case in definition.cases),
        shown_bytes=sum(len((case.shown or "").encode()) for case in definition.cases),
        drop=list(definition.drop),
        keep=list(definition.keep),
        needs_trust=in_repository,
        refused=refused,
        commands=list(definition.commands),
    )
