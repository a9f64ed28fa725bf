"""`ken run` and `ken mcp-proxy`, which stand in front of another program.

They read their own few flags, since the program's words must reach it untouched, and since the table of
operations takes longer to load than most commands take to run.
"""

from __future__ import annotations

import os

from codeken.core.errors import KenError
from codeken.core.places import is_switched_on, project_around
from codeken.output import process
from codeken.output.request import Request
from codeken.output.runs import Run, current_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

_COMMON_FLAGS = {"--root": True, "--budget": True, "--json": False, "--no-refresh": False, "--raw": False}
FLAGS = {"run": _COMMON_FLAGS | {"--session": True, "--filter": True}, "mcp-proxy": _COMMON_FLAGS}
"""For each command, whether a flag takes a value."""


def wrap(command: str, words: list[str]) -> NoReturn:
    flags, words = _parsed(command, words)
    if "--budget" in flags:
        raise KenError(f"{command} keeps every failure, so it takes no --budget; see filters.head_lines")
    request = Request(
        words,
        _root(flags.get("--root")),
        conversation=flags.get("--session", ""),
        filter_name=flags.get("--filter", ""),
        is_raw="--raw" in flags or is_switched_on("KEN_RAW"),
    )
    if command == "run" and "--json" in flags and process.can_relay():
        from codeken.surfaces.wrapping.reporting import run_for_json

        process.end_like(run_for_json(request))
    if request.is_raw or (command == "run" and not process.can_relay()):
        process.become(words)
    if command == "mcp-proxy":
        from codeken.output.proxy import serve

        process.end_like(serve(request))
    process.end_like(Run(request, process.write_all).execute(is_merged=process.have_one_destination()))


def _parsed(command: str, words: list[str]) -> tuple[dict[str, str], list[str]]:
    """ken's flags end at `--`, or at the first word that is no flag."""
    known, flags, rest = FLAGS[command], {}, list(words)
    while rest and rest[0].startswith("-") and (word := rest.pop(0)) != "--":
        name, sign, value = word.partition("=")
        if name not in known:
            from codeken.core.suggest import did_you_mean

            hint = did_you_mean(name, known, "the program's own flags go after its name", cutoff=0.7)
            raise KenError(f"{command} has no flag {name}; {hint}")
        if known[name] and not sign:
            if rest[:1] in ([], ["--"]):
                raise KenError(f"{name} needs a value; see `ken {command} --help`")
            value = rest.pop(0)
        flags[name] = value
    if not rest:
        raise KenError(f"{command} needs a program to run, after `--`; see `ken {command} --help`")
    return flags, rest


def _root(given: str | None) -> str:
    if given is None:
        return project_around(current_folder()) or ""
    root = os.path.realpath(os.path.expanduser(given))
    if not os.path.isdir(root):
        raise KenError(f"{given} is not a folder; give --root a repository")
    return root
