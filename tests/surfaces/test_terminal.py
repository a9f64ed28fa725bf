"""What a person sees, read through a pseudo-terminal."""

import contextlib
import os
import re
import subprocess
import sys

import pytest

pty = pytest.importorskip("pty")

COLOUR = re.compile(r"\x1b\[[\d;]*m")

# The bar shows only once indexing has taken a while, and no test may depend on how long that is.
KEN_WITHOUT_DELAY = """
import sys
from codeken.surfaces.cli import main, terminal
terminal.PROGRESS_DELAY_SECONDS = 0
sys.exit(main())
"""


def on_terminal(repo, *arguments, stream="stdout", **variables):
    """What one stream shows on a terminal, and what the other gives to a pipe."""
    screen, device = pty.openpty()
    process = subprocess.Popen(
        [sys.executable, "-c", KEN_WITHOUT_DELAY, *arguments],
        cwd=repo.root,
        env=os.environ | {"TERM": "xterm", "COLUMNS": "80"} | variables,
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, stream: device},
    )
    os.close(device)
    shown = b""
    with contextlib.suppress(OSError):  # How Linux says that the other end is closed.
        while chunk := os.read(screen, 65536):
            shown += chunk
    os.close(screen)
    piped = b"".join(filter(None, process.communicate()))
    return shown.decode().replace("\r\n", "\n"), piped.decode()


@pytest.mark.parametrize("line", ["--help", "find total", "show checkout", "outline shop"])
def test_a_terminal_adds_colour_and_alignment_but_no_words(shop, line):
    shown, _ = on_terminal(shop, *line.split())
    piped = shop.ken(*line.split()).out
    assert COLOUR.search(shown)
    assert "\x1b" not in piped
    assert COLOUR.sub("", shown).split() == piped.split()


def test_no_color_keeps_the_alignment(shop):
    shown, _ = on_terminal(shop, "config", NO_COLOR="1")
    assert "\x1b" not in shown
    assert len({line.index("#") for line in shown.splitlines()}) == 1


def test_indexing_shows_a_bar_on_standard_error_and_erases_it(shop):
    shown, piped = on_terminal(shop, "find", "total", stream="stderr")
    assert "━" in shown
    assert re.search(r"\d/3", shown)
    assert shown.endswith("\x1b[2K")
    assert piped == shop.ken("find", "total").out


def test_the_bar_honours_no_color(shop):
    shown, _ = on_terminal(shop, "index", stream="stderr", NO_COLOR="1")
    assert re.search(r"\d/3", shown)
    assert not COLOUR.search(shown)


def test_no_bar_goes_to_a_pipe(shop):
    assert on_terminal(shop, "index")[1] == ""


def test_source_cannot_steer_the_terminal(shop):
    shop.write(
        "title.py", 'def set_title():\n    return "\x1b]0;title\x07 [bold]kept[/bold]"\n' + "# pad\n" * 60
    )
    shown, _ = on_terminal(shop, "show", "set_title")
    assert "\x1b]" not in shown
    assert "[bold]kept[/bold]" in COLOUR.sub("", shown)
