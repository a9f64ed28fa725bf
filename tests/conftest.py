"""Every test gets a scratch home, and can ask for a scratch git repository to run the real `ken` in."""

import contextlib
import io
import json
import os
import signal
import socket
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pytest

from codeken.surfaces.cli import main

# They need clients from npm, or Chromium, so `make test-clients` and `make test-browser` run them.
collect_ignore = ["clients", "browser"]
# They start a Dask cluster, so `make test-cluster` runs them.
collect_ignore += ["cluster"]
# Each starts a whole application, so `make test-dashboard` runs them.
collect_ignore += ["dashboard"]
# They kill, flood and fuzz, so `make test-faults` runs them.
collect_ignore += ["faults"]
# They need zsh and fish, so `make test-shells` runs them.
collect_ignore += ["shells"]

# A shell starts a background job with Ctrl-C ignored, and the processes of tests would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Run(NamedTuple):
    code: int
    out: str
    err: str


class Repo:
    """A folder with helpers. It is a git repository unless it comes from the `folder` fixture."""

    def __init__(self, root):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)

    def write(self, path, content=""):
        """Write bytes, or text, or a dict of files. Text that starts with a line break is dedented."""
        if isinstance(path, dict):
            for name, text in path.items():
                self.write(name, text)
            return self
        if isinstance(content, str):
            content = (textwrap.dedent(content[1:]) if content.startswith("\n") else content).encode()
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
        return self

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def remove(self, path):
        (self.root / path).unlink()

    def git(self, *arguments, check=True):
        done = subprocess.run(["git", *map(str, arguments)], cwd=self.root, capture_output=True, text=True)
        assert done.returncode == 0 or not check, done.stderr
        return done.stdout.strip()

    def commit(self, message="Change"):
        """Commit everything, and return the commit's id."""
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        return self.git("rev-parse", "HEAD")

    def ken(self, *arguments, cwd=".", stdin=b""):
        """Run the command line in this process."""
        out, err = io.StringIO(), io.StringIO()
        data = stdin.encode() if isinstance(stdin, str) else stdin
        with (
            contextlib.chdir(self.root / cwd),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
            mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(data))),
        ):
            code = main([str(argument) for argument in arguments])
        return Run(code, out.getvalue(), err.getvalue())

    def json(self, *arguments, **options):
        """What a command prints with --json, be it a positive or a negative answer."""
        run = self.ken("--json", *arguments, **options)
        assert run.code in (0, 1), run.err
        return json.loads(run.out)

    def spawn(self, *arguments, **options):
        """Start `ken` as a process of its own, with pipes."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(
            [sys.executable, "-m", "codeken", *arguments], cwd=self.root, **pipes | options
        )


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        # The last six can move an agent's settings or transcripts out of the scratch home.
        prefixes = (
            "GIT_",
            "GH_",
            "GITHUB_",
            "KEN_",
            "XDG_",
            "CLAUDE_",
            "CODEX_",
            "COPILOT_",
            "GEMINI_",
            "PI_",
            "OPENCODE_",
        )
        if name.startswith(prefixes) or name in ("NO_COLOR", "FORCE_COLOR"):
            monkeypatch.delenv(name)
    environment = {
        "HOME": home,
        "USERPROFILE": home,
        "KEN_HOME": home / "ken",
        "KEN_DEBUG": "1",
        "KEN_OFFLINE": "1",
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_AUTHOR_NAME": "Test",
        "GIT_AUTHOR_EMAIL": "test@example.com",
        "GIT_COMMITTER_NAME": "Test",
        "GIT_COMMITTER_EMAIL": "test@example.com",
    }
    for name, value in environment.items():
        monkeypatch.setenv(name, str(value))
    return home


@pytest.fixture
def loopback_only(monkeypatch):
    """For tests that lift KEN_OFFLINE."""
    look_up = socket.getaddrinfo

    def guarded(host, *rest, **options):
        if host != "127.0.0.1":
            pytest.fail(f"a test was about to reach {host}")
        return look_up(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def folder(tmp_path):
    """A project without git."""
    return Repo(tmp_path / "folder")


@pytest.fixture
def repo(tmp_path):
    """A git repository with no commits."""
    repo = Repo(tmp_path / "repo")
    repo.git("init", "--quiet", "--initial-branch", "main")
    return repo


@pytest.fixture
def shop(repo):
    """A small committed project."""
    repo.write(
        {
            "shop/__init__.py": "",
            "shop/cart.py": '''
                class Cart:
                    """What a customer is about to buy."""

                    def total(self, tax):
                        return 100 + tax
                ''',
            "shop/orders.py": """
                from shop.cart import Cart


                def checkout(cart: Cart):
                    return cart.total(20)
                """,
        }
    )
    repo.commit()
    return repo
