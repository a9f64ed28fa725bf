"""Tab, pressed in real shells. Run by `make test-shells`."""

import os
import pty
import select
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SHELLS = {
    "bash": (["--norc", "-i"], 'eval "$(ken completion bash)"'),
    "zsh": (["-f", "-i"], 'autoload compinit; compinit -u -D; eval "$(ken completion zsh)"'),
    "fish": (["--no-config", "-i"], "ken completion fish | source"),
}
# What is typed, and the words that the shell then passes on.
LINES = {
    "hots\t--sin\t1y": ["hotspots", "--since", "1y"],
    "note ed\t3": ["note", "edit", "3"],
    "check --format sa\t": ["check", "--format", "sarif"],
    "check --format=sa\t": ["check", "--format=sarif"],
    "callers Cart.to\t": ["callers", "Cart.total"],
    "outline sh\tod\t": ["outline", "shop/odd $(name) & more.py"],
    "status --root ~/pro\t": ["status", "--root", "HOME/projects/"],
}


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_commands_flags_values_names_and_paths(shop, home, shell):
    assert shutil.which(shell), f"{shell} is not on PATH; install it"
    shop.write("shop/odd $(name) & more.py").ken("index")
    (home / "projects").mkdir()
    (home / "bin").mkdir()
    # It completes as ken does, and records any other call.
    ken, record = home / "bin/ken", home / "calls"
    real = Path(sys.executable).with_name("ken")
    ken.write_text(
        f'#!/bin/sh\n[ "$1" = completion ] && exec "{real}" "$@"\nprintf "%s\\n" "$@" "" >> "{record}"\n'
    )
    ken.chmod(0o755)

    flags, setup = SHELLS[shell]
    ours, theirs = pty.openpty()
    environment = os.environ | {"PATH": f"{ken.parent}:{os.environ['PATH']}", "TERM": "xterm"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    command = ["setsid", "--ctty", "--wait", shell, *flags]
    with subprocess.Popen(command, cwd=shop.root, env=environment, **streams) as process:
        try:
            for count, line in enumerate([f"{setup}; ken ready", *(f"ken {typed}" for typed in LINES)], 1):
                os.write(ours, f"{line}\r".encode())
                while not record.exists() or record.read_text().count("\n\n") < count:
                    assert select.select([ours], [], [], 30)[0], f"{shell} did not run: {line}"
                    os.read(ours, 65536)
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
    calls = record.read_text().replace(str(home), "HOME").strip().split("\n\n")
    assert [call.split("\n") for call in calls[1:]] == list(LINES.values())
