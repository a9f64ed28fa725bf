"""The `ken` command: how it starts and ends. Nothing slow is imported until a command needs it."""

from __future__ import annotations

import io
import os
import sys

from codeken.core.errors import KenError

# What a shell reports for a process that SIGINT or SIGPIPE ended.
_INTERRUPTED = 130
_BROKEN_PIPE = 141


def main(argv: list[str] | None = None) -> int:
    """Run one command, and return its exit code."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    try:
        from codeken.surfaces.cli.running import run

        exit_code = run(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more as it exits, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE
    except Exception as error:
        if os.environ.get("KEN_DEBUG") and not isinstance(error, KenError):
            raise
        from codeken.operations._output import failure_text
        from codeken.surfaces.cli.terminal import harmless

        print(f"ken: {harmless(failure_text(error))}", file=sys.stderr)
        return error.exit_code if isinstance(error, KenError) else KenError.exit_code
    return exit_code
