"""The `ken` command: how it starts and ends. Nothing slow is imported until a command needs it."""

from __future__ import annotations

import io
import os
import sys

from codeken import __version__
from codeken.core.errors import KenError
from codeken.surfaces.resident.client import ask_for_command

# What a shell reports for a process that SIGINT or SIGPIPE ended.
_INTERRUPTED = 130
_BROKEN_PIPE = 141


def main(argv: list[str] | None = None) -> int:
    """Run one command, and return its exit code."""
    if argv is None and sys.getfilesystemencoding() != "utf-8" and not sys.flags.utf8_mode:
        # Git and the graph spell paths in UTF-8, and Python fixes its own encoding as it starts.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    words = sys.argv[1:] if argv is None else argv
    if words[:1] == ["hook"] and not {"--help", "-h"}.intersection(words):
        from codeken.surfaces import hook

        hook.run()
        return _ended(0) if argv is None else 0
    if words[:2] == ["quiz", "hook"]:
        from codeken.surfaces.quiz import hook as git_hook

        if git_hook.is_hook(words):
            exit_code = git_hook.run(words[2], words[3:])
            return _ended(exit_code) if argv is None else exit_code
    try:
        if words[:2] == ["completion", "--"]:
            from codeken.surfaces.completion.choices import print_choices

            print_choices(words[2:])
            return 0
        if words[:1] in (["run"], ["mcp-proxy"]) and not {"--help", "-h"}.intersection(words[1:2]):
            from codeken.surfaces.wrapping import wrap

            wrap(words[0], words[1:])
        if argv is None and words and not sys.stdout.isatty() and (warm := ask_for_command(words)):
            exit_code, output, remarks = warm
            for stream, data in ((sys.stdout, output), (sys.stderr, remarks)):
                stream.write(data.decode())
                stream.flush()
            return _ended(exit_code)
        from codeken.surfaces.cli.queries import is_plain_query, prepare_for_query

        if is_query := argv is None and is_plain_query(words):
            prepare_for_query(words)
        exit_code = _run(words)
        sys.stdout.flush()
        if is_query:
            sys.stderr.flush()
            return _ended(exit_code)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more as it exits, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE
    except Exception as error:
        if os.environ.get("KEN_DEBUG") and not isinstance(error, KenError):
            raise
        from codeken.surfaces.cli.command import failure_line

        sys.stderr.write(failure_line(error))
        return error.exit_code if isinstance(error, KenError) else KenError.exit_code
    return exit_code


def _ended(exit_code: int) -> int:
    """With all output flushed, Python's own clean-up would only keep the caller waiting."""
    os._exit(exit_code)


def _run(words: list[str]) -> int:
    if "--version" in words and {"--", "run", "mcp-proxy"}.isdisjoint(words[: words.index("--version")]):
        print(f"ken {__version__}")
        return 0
    from codeken.surfaces.cli.running import run

    return run(words)
