"""The real command, on a pseudo-terminal."""

import os
import re
import select
import subprocess
import sys
from contextlib import contextmanager

import pytest
from filelock import FileLock

pty = pytest.importorskip("pty")

LEAVES_THE_SCREEN = b"\x1b[?1049l"
COLOUR = re.compile(rb"\x1b\[(?:\d+;)*(?:[34][0-8]|9[0-7]|10[0-7])[;m]")


@contextmanager
def on_a_terminal(repo, *arguments, stdin=None, **variables):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24", **variables}
    streams = {"stdin": theirs if stdin is None else stdin, "stdout": theirs, "stderr": theirs}
    with repo.spawn(*arguments, env=environment, **streams) as process:
        try:
            yield process, ours
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def read_until(terminal, text):
    seen = b""
    while text not in seen:
        assert select.select([terminal], [], [], 30)[0], seen
        seen += os.read(terminal, 65536)
    return seen


def test_bare_ken_opens_and_quits_while_an_index_is_stuck(shop):
    (shop.root / ".ken").mkdir()
    with FileLock(shop.root / ".ken/lock"), on_a_terminal(shop) as (process, terminal):
        assert COLOUR.search(read_until(terminal, "Indexing…".encode()))
        os.write(terminal, b"q")
        read_until(terminal, LEAVES_THE_SCREEN)
        assert process.wait(30) == 0


def test_a_named_tab_opens_without_colour_and_sigterm_restores_the_terminal(shop):
    with on_a_terminal(shop, "dashboard", "filters", NO_COLOR="1") as (process, terminal):
        assert not COLOUR.search(read_until(terminal, b"filtered:"))
        process.terminate()
        read_until(terminal, LEAVES_THE_SCREEN)


@pytest.mark.parametrize("options", [{"TERM": "dumb"}, {"stdin": subprocess.DEVNULL}])
def test_half_a_terminal_gets_help(shop, options):
    with on_a_terminal(shop, **options) as (process, terminal):
        assert b"usage: ken COMMAND" in read_until(terminal, b"prints the version")
        assert process.wait(30) == 0


def test_a_pipe_gets_help_without_textual(shop):
    script = (
        "import sys; from codeken.surfaces.cli import main\n"
        "for words in ([], ['dashboard', 'cost'], ['status']): main(words)\n"
        "sys.exit('textual' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=shop.root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "usage: ken COMMAND" in done.stdout and "usage: ken dashboard" in done.stdout
