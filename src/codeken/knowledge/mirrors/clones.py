"""The files of one commit of a git URL. Nothing is checked out, and none of the user's git settings apply."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from codeken.core.errors import KenError
from codeken.core.foreign_text import plain
from codeken.core.git import Git
from codeken.core.platforms.processes import APART, kill_group
from codeken.knowledge.mirrors.pages import (
    MAX_BODY_BYTES,
    Fetched,
    pages_of,
    refuse_too_much,
    seconds_until,
    wanted,
)

_MAX_DOWNLOAD_BYTES = 256 * 1024 * 1024
_BLOBS_AT_ONCE = 50
# Git would follow a redirect to any host, so it follows none.
_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    "credential.helper=",
    "http.followRedirects=false",
    "http.userAgent=git/codeken",
    "fetch.unpackLimit=1",
    "gc.auto=0",
    "maintenance.auto=false",
)
_KEPT_VARIABLES = ("PATH", "SYSTEMROOT", "HTTPS_PROXY", "NO_PROXY", "GIT_SSL_CAINFO", "GIT_EXEC_PATH")


def fetch_commit(
    uri: str, validators: Mapping[str, str], secrets: tuple[str, ...], deadline: float
) -> Fetched | None:
    """`uri` may end in `#REF` or `#REF:FOLDER`. None if the ref has not moved."""
    url, _, fragment = uri.partition("#")
    ref, _, folder = fragment.partition(":")
    ref, prefix = ref or "HEAD", f"{folder.strip('/')}/".lstrip("/")
    if ref.startswith(("-", "+")) or "*" in ref:
        raise KenError(f'"{plain(ref)}" is no branch or tag; write the source as URL#REF:FOLDER')
    with TemporaryDirectory(prefix="ken-source-", ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        _run(scratch, deadline, "init", "--quiet", "--template=")
        tips = _run(scratch, deadline, "ls-remote", "--", url, ref)
        if validators.get("tips") == tips:
            return None
        _run(scratch, deadline, "fetch", "--quiet", "--depth=1", "--no-tags", "--", url, ref)
        changed = _run(scratch, deadline, "log", "-1", "--format=%ct", "FETCH_HEAD").strip()
        files = _files(Git(scratch), prefix, secrets)
    return Fetched(pages_of(files, deadline), int(changed) if changed.isdigit() else 0, {"tips": tips})


def _files(git: Git, prefix: str, secrets: tuple[str, ...]) -> dict[str, bytes]:
    tree = git.tree("FETCH_HEAD")
    ids = {path.removeprefix(prefix): blob for path, blob in tree.items() if path.startswith(prefix)}
    paths = wanted(ids, secrets)
    files: dict[str, bytes] = {}
    for start in range(0, len(paths), _BLOBS_AT_ONCE):
        batch = paths[start : start + _BLOBS_AT_ONCE]
        blobs = git.blobs((ids[path] for path in batch), MAX_BODY_BYTES)
        files |= {path: blobs[ids[path]] for path in batch if ids[path] in blobs}
        refuse_too_much(files.values())
    return files


def _run(scratch: Path, deadline: float, *arguments: str) -> str:
    environment = {name: value for name, value in os.environ.items() if name.upper() in _KEPT_VARIABLES}
    # With a home of its own, git finds no config and no .netrc.
    environment |= {
        "HOME": str(scratch),
        "GIT_ALLOW_PROTOCOL": "https:http:file",
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_TERMINAL_PROMPT": "0",
        "LC_ALL": "C",
    }
    command = ["git", *(part for setting in _SETTINGS for part in ("-c", setting)), *arguments]
    with TemporaryFile(dir=scratch) as output:
        with subprocess.Popen(
            command,
            cwd=scratch,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            **APART,
        ) as process:
            _wait(process, scratch, deadline)
        output.seek(0)
        text = output.read(MAX_BODY_BYTES).decode(errors="replace")
    if process.returncode != 0:
        raise KenError(f"git could not fetch it ({plain(text):.200}); check that it is public, and the ref")
    return text


def _wait(process: subprocess.Popen[bytes], scratch: Path, deadline: float) -> None:
    try:
        is_done = False
        while not is_done:
            with suppress(subprocess.TimeoutExpired):
                process.wait(min(seconds_until(deadline), 0.1))
            # It is measured once more after git ends, so the limit does not depend on the network's speed.
            is_done = process.poll() is not None
            if _downloaded(scratch) > _MAX_DOWNLOAD_BYTES:
                raise KenError("one commit of it is over 256 MB; clone it yourself, and add a folder of it")
    finally:
        if process.poll() is None:
            kill_group(process.pid)


def _downloaded(scratch: Path) -> int:
    try:
        return sum(file.stat().st_size for file in scratch.glob(".git/objects/pack/*"))
    except FileNotFoundError:  # Git has just renamed the finished pack.
        return 0
