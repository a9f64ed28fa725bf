"""A worker's task: fetch one commit, index it, and give its snapshot.

It runs in a process of its own, so that a worker's threads use a core each and a crash costs one repository.
"""

from __future__ import annotations

import io
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from codeken.core.errors import KenError
from codeken.core.git import REPOSITORY_VARIABLES
from codeken.core.network import is_offline
from codeken.core.redact import redact
from codeken.federation.cluster.orders import Order
from codeken.index.repository import Repository
from codeken.index.snapshots import saving

_GIT_SECONDS = 1800


def snapshot_of(order: bytes) -> bytes | str:
    """The snapshot, or why there is none. The order is JSON, which outlives a change to its class."""
    # -P keeps the current folder off the path, since nothing in a checkout may be imported.
    done = subprocess.run(
        [sys.executable, "-P", "-m", __name__], input=order, capture_output=True, check=False
    )
    if done.returncode == 0:
        return done.stdout
    return _last_line(done.stderr) or f"its task ended with code {done.returncode}"


def _last_line(complaints: bytes) -> str:
    return redact(complaints.decode(errors="replace").strip().rpartition("\n")[2])


def _index(order: Order) -> bytes:
    if is_offline() and not order.is_local:
        raise KenError("KEN_OFFLINE is set on the worker, so it fetches nothing")
    with TemporaryDirectory(prefix="ken-task-", ignore_cleanup_errors=True) as scratch:
        # The graph lies beside the checkout, which may have committed a `.ken` of its own.
        root, folder = Path(scratch, "checkout").resolve(), Path(scratch, "graph").resolve()
        os.environ["KEN_DIR"] = str(folder)
        root.mkdir()
        _check_out(order, root)
        snapshot = io.BytesIO()
        with closing(Repository(root, order.config())) as repository:
            repository.answer(lambda: saving.save(repository, snapshot))
        return snapshot.getvalue()


def _check_out(order: Order, root: Path) -> None:
    """The worker's own git config supplies credentials. Hooks, submodules and large files are left out."""
    environment = {name: value for name, value in os.environ.items() if name not in REPOSITORY_VARIABLES}
    environment |= {
        "GIT_ALLOW_PROTOCOL": "file" if order.is_local else "https:http:ssh:git",
        "GIT_LFS_SKIP_SMUDGE": "1",
        "GIT_NO_LAZY_FETCH": "1",
        "GIT_TERMINAL_PROMPT": "0",
        "LC_ALL": "C",
    }

    def git(*arguments: str) -> None:
        command = ["git", "-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=", *arguments]
        try:
            subprocess.run(
                command, cwd=root, env=environment, capture_output=True, timeout=_GIT_SECONDS, check=True
            )
        except subprocess.CalledProcessError as error:
            reason = error.stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
            raise KenError(f"git {arguments[0]} failed on the worker ({reason})") from error
        except subprocess.TimeoutExpired as error:
            raise KenError(f"git {arguments[0]} took over {_GIT_SECONDS} s on the worker") from error

    git(
        "init",
        "--quiet",
        "--template=",
        f"--object-format={'sha1' if len(order.revision) == 40 else 'sha256'}",
    )
    git(
        "fetch",
        "--quiet",
        "--depth=1",
        "--no-tags",
        "--no-recurse-submodules",
        "--",
        order.url,
        order.revision,
    )
    git("checkout", "--quiet", "--no-recurse-submodules", "--detach", order.revision)


def _main() -> None:
    try:
        order = msgspec.json.decode(sys.stdin.buffer.read(), type=Order).checked()
        with os.fdopen(sys.stdout.fileno(), "wb", closefd=False) as output:
            output.write(_index(order))
    except (KenError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    _main()
