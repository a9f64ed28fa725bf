"""`ken run --json`: one object, once the command has ended."""

from __future__ import annotations

import json

from codeken.core.redact import redact
from codeken.output.process import STDERR, STDOUT, as_a_shell_reports, write_all
from codeken.output.request import Request
from codeken.output.runs import Collected, Run


def run_for_json(request: Request) -> int:
    shown = Collected()
    run = Run(request, shown.add)
    exit_code = run.execute(is_merged=False)
    report = {
        "exit_code": as_a_shell_reports(exit_code),
        "filter": run.make_plan().choice.name,
        "stdout": redact(shown.text(STDOUT)),
        "stderr": redact(shown.text(STDERR)),
        "bytes_left_out": shown.bytes_left_out,
    }
    write_all(STDOUT, json.dumps(report).encode() + b"\n")
    return exit_code
