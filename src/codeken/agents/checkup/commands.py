"""Running the hook and the server as an agent would.

What runs is ken's own constant, and only where an agent's settings hold exactly that. Nothing that a
checkout's settings name is run, and no variable that they set is passed on.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import IO, Any

from codeken import __version__
from codeken.agents.checkup.agents import has_current
from codeken.agents.checkup.outcome import Outcome, fault, ok, warning
from codeken.agents.checkup.stores import has_faulty_state
from codeken.agents.hooks import log
from codeken.agents.setup.pieces import HOOK_COMMAND, HOOK_SECONDS, SERVER_COMMAND
from codeken.core.config import load_config
from codeken.core.git import Git
from codeken.core.places import is_switched_on
from codeken.core.programs import path_outside

_SERVER_SECONDS = 30
_LOG_AGE = timedelta(days=7)
_LOG_LINES = 5
_REINSTALL = "install codeken so that `ken` on PATH is this one, as pipx does"


def server(root: Path | None) -> Iterator[Outcome]:
    if not has_current(root, "MCP server"):
        return
    command, start = " ".join(SERVER_COMMAND), time.monotonic()
    # A server indexes the folder that it starts in, which must not happen to just any folder.
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryFile() as complaints:
        try:
            version, tools = _handshake(root if _is_project(root) else Path(empty), root, complaints)
        except FileNotFoundError:
            yield fault(f"`ken` is not on PATH, or only inside this checkout; {_REINSTALL}")
            return
        except (OSError, ValueError, LookupError, TypeError):
            complaints.seek(0)
            *_, cause = ["no answer", *complaints.read().decode(errors="replace").strip().splitlines()]
            yield fault(f"`{command}` does not serve ({cause:.200}); {_REINSTALL}")
            return
    if version != __version__:
        yield warning(f"agents start ken {version}, and this is {__version__}; {_REINSTALL}")
    yield ok(f"`{command}` listed {tools} tools in {time.monotonic() - start:.1f} s")


def hook(root: Path | None) -> Iterator[Outcome]:
    if not has_current(root, "hooks"):
        return
    if is_switched_on("KEN_DISABLED"):
        yield warning("KEN_DISABLED switches every hook off; unset it")
    elif root is None or not _is_project(root):
        yield warning("not run, since hooks are silent outside a repository; run `ken doctor` in one")
    elif has_faulty_state(root):
        yield warning("not run, since it would set a damaged state.db aside; mend that first")
    elif not load_config(root).hooks.start:
        yield warning("not run, since hooks.start is off; KEN_HOOKS_START=true lets this run test it")
    else:
        yield _greeting(root)


def hook_log(root: Path | None) -> Iterator[Outcome]:
    """Its entries are of the past, so none is a fault."""
    since = datetime.now(UTC) - _LOG_AGE
    entries = [entry for entry in log.recent(root) if entry.time >= since]
    failures = [entry for entry in entries if entry.is_fault]
    if not failures:
        yield ok(f"no hook has failed in {_LOG_AGE.days} days")
    by_cause: dict[str, list[log.Entry]] = {}
    for entry in sorted(entries, key=lambda entry: not entry.is_fault):
        by_cause.setdefault(entry.cause, []).append(entry)
    remedy: str | None = f"{log.log_path()} has every entry"
    for latest, *earlier in list(by_cause.values())[:_LOG_LINES]:
        when = f"{latest.time.astimezone():%Y-%m-%d %H:%M}" + f", and {len(earlier):,} earlier" * bool(
            earlier
        )
        if latest.is_fault:
            yield Outcome("warning", f"{when}: {latest.cause}", remedy)
            remedy = None
        else:
            yield ok(f"{when}: passed over, since {latest.cause}")


def _greeting(root: Path) -> Outcome:
    payload = {
        "hook_event_name": "SessionStart",
        "source": "startup",
        "session_id": "doctor",
        "cwd": str(root),
    }
    start = time.monotonic()
    try:
        done = subprocess.run(
            HOOK_COMMAND,
            shell=True,
            input=json.dumps(payload).encode(),
            capture_output=True,
            cwd=root,
            env=_environment(root),
            timeout=HOOK_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return fault(f"`ken hook` took over {HOOK_SECONDS} s; run `ken index`, and then `ken doctor` again")
    with suppress(ValueError, LookupError, TypeError):
        if json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]:
            return ok(f"`ken hook` answered a session's start in {time.monotonic() - start:.1f} s")
    return fault(f"`ken hook` gave no answer to a session's start; see the hook log, or {_REINSTALL}")


def _handshake(folder: Path | None, root: Path | None, complaints: IO[bytes]) -> tuple[str, int]:
    """The server's version, and the number of its tools."""
    pipe, environment = subprocess.PIPE, _environment(root)
    with subprocess.Popen(
        SERVER_COMMAND, cwd=folder, env=environment, stdin=pipe, stdout=pipe, stderr=complaints
    ) as process:
        deadline = threading.Timer(_SERVER_SECONDS, process.kill)
        deadline.start()
        try:
            client = {"name": "ken doctor", "version": __version__}
            opening = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
            version = _request(process, 1, "initialize", opening)["serverInfo"]["version"]
            _send(process, {"method": "notifications/initialized"})
            return version, len(_request(process, 2, "tools/list", {})["tools"])
        finally:
            # A server ends when its input does.
            process.communicate()
            deadline.cancel()


def _request(process: subprocess.Popen[bytes], number: int, method: str, parameters: object) -> Any:
    assert process.stdout
    _send(process, {"id": number, "method": method, "params": parameters})
    return json.loads(process.stdout.readline())["result"]


def _send(process: subprocess.Popen[bytes], message: dict[str, object]) -> None:
    assert process.stdin
    process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
    process.stdin.flush()


def _environment(root: Path | None) -> dict[str, str]:
    """A checkout cannot supply `ken`, unless the user is running that very one, from its environment."""
    allowed = {*path_outside(root), os.path.dirname(sys.executable)}
    folders = [folder for folder in os.get_exec_path() if folder in allowed]
    # An empty PATH would mean the current folder.
    return {**os.environ, "PATH": os.pathsep.join(folders) or os.devnull}


def _is_project(root: Path | None) -> bool:
    return root is not None and (Git.at(root) is not None or (root / ".ken").is_dir())
