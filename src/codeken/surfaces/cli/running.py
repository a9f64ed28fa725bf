"""Running a command line: parse it, run the operation, print."""

from __future__ import annotations

import sys
from contextlib import ExitStack, closing
from pathlib import Path

from codeken.operations import Session, Surface
from codeken.surfaces.cli.command import Command
from codeken.surfaces.cli.parsing import before_separator, family_named, parse_arguments, split_command
from codeken.surfaces.cli.terminal import ProgressBar, print_lines


def run(words: list[str]) -> int:
    if words[:1] == ["help"]:
        words = [*words[1:], "--help"]
    flags = before_separator(words)
    wants_help = "--help" in flags or "-h" in flags
    if wants_help and (family := family_named(words)):
        from codeken.surfaces.cli.help import family_help

        print_lines(family_help(family), sys.stdout, sys.stderr)
        return 0
    operation, words = split_command(words)
    if operation is None or operation.name == "dashboard":
        from codeken.surfaces.dashboard.command import dashboard, has_a_screen

        wants_help = wants_help or "--json" in flags or not has_a_screen()
        operation = operation if wants_help else dashboard
    if operation is None or wants_help:
        from codeken.surfaces.cli.help import command_help, overview

        print_lines(command_help(operation) if operation else overview(), sys.stdout, sys.stderr)
        return 0
    if operation.name in ("run", "mcp-proxy"):
        from codeken.surfaces.wrapping import wrap

        wrap(operation.name, words)
    given = parse_arguments(operation, words)
    progress = ProgressBar()
    session = Session(
        None if given["root"] is None else Path(given["root"]).expanduser(),
        Surface.CLI,
        progress=progress.update if sys.stderr.isatty() else None,
    )
    with ExitStack() as stack:
        stack.callback(session.close_all)
        stack.callback(progress.close)
        if operation.name in ("retrieve", "filter_apply") and not given["json"]:
            from codeken.surfaces.cli.piping import pipe

            return pipe(operation, given, session)
        command = Command(operation, given, session, sys.stdout, sys.stderr, progress)
        if operation.name != "watch":
            return command.run()
        from codeken.surfaces.resident.server import Residents

        with closing(Residents(session)) as residents:
            command.on_record = residents.listen
            return command.run()
