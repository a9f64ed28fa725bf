"""Running a command of ken's that starts other programs, apart from the terminal."""

from __future__ import annotations

import asyncio
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from codeken.core.errors import KenError
from codeken.core.platforms.processes import APART, interrupt_group, kill_group
from codeken.core.redact import redact

# Time for ken to end a model's program, which has a process group of its own.
_GRACE_SECONDS = 0.5


async def run_apart(words: list[str], root: Path | None) -> str:
    """What it printed. Its programs can neither take keys nor draw, and end if the caller is cancelled."""
    # -P keeps the current folder off the path, since nothing in a checkout may be imported.
    ken = [sys.executable, "-P", "-m", "codeken", *(["--root", str(root)] if root else [])]
    process = await asyncio.create_subprocess_exec(
        *ken,
        *words,
        cwd=root,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        **APART,
    )
    try:
        streams = await process.communicate()
    except asyncio.CancelledError:
        await _stop(process)
        raise
    output, remarks = (redact(data.decode(errors="replace")).strip() for data in streams)
    if process.returncode:
        raise KenError(remarks.removeprefix("ken: ") or f"ken ended with {process.returncode}; try again")
    return output


async def _stop(process: asyncio.subprocess.Process) -> None:
    interrupt_group(process.pid)
    try:
        with suppress(TimeoutError):
            await asyncio.wait_for(process.wait(), _GRACE_SECONDS)
    finally:
        kill_group(process.pid)
