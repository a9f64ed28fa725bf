"""Time each screen's data from a warm `ken ui`, against the command that gives the same answer.

    python benchmarks/ui/time_screens.py CHECKOUT --symbol QuerySet.filter --task 'filter drops an annotation'

The commands run alone and piped, before the server starts, since it would answer them too. Run it on an idle
machine, with a scratch HOME.
"""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

KEN = str(Path(sys.executable).with_name("ken"))
RUNS = 3


class Question(NamedTuple):
    screen: str
    operation: str
    operand: dict[str, object]
    flags: dict[str, object]

    def words(self) -> list[str]:
        words = [*self.operation.split("_"), *map(str, self.operand.values())]
        for name, value in self.flags.items():
            words += [f"--{name}"] if value is True else [f"--{name}", str(value)]
        return words


def questions(symbol: str, task: str) -> list[Question]:
    ref: dict[str, object] = {"ref": symbol}
    return [
        *(Question("Home", name, {}, {}) for name in ("status", "check", "flavors", "map")),
        Question("Search", "find", {"query": symbol}, {"limit": 40}),
        Question("Search", "ask", {"question": f"who calls {symbol}"}, {}),
        *(Question("Code", name, ref, {}) for name in ("xref", "callers", "callees", "tests", "impact")),
        Question("Change", "diff", {}, {}),
        Question("Change", "impact", {}, {"diff": True}),
        Question("Graph", "graph", {"kind": "around"}, {"format": "json", "limit": 100}),
        Question("Graph", "graph", {"kind": "around", **ref}, {"format": "json", "limit": 100}),
        Question("Architecture", "graph", {"kind": "flow"}, {"format": "json", "limit": 100}),
        *(Question("Architecture", name, {}, {}) for name in ("graph_matrix", "cycles")),
        Question("Hotspots", "hotspots", {}, {"limit": 150}),
        Question("Hotspots", "tokenmap", {}, {"depth": 3, "budget": 12_000}),
        Question("Context", "context", {"text": task}, {}),
        Question("Concepts", "concepts", {}, {}),
        Question("Concepts", "where", {"question": "caching"}, {"limit": 30}),
        *(Question("History", name, {}, {}) for name in ("graph_timeline", "git_log", "git_authors")),
        Question("Usage", "usage", {}, {"trace": True}),
    ]


def median_seconds(action: Callable[[], object]) -> float:
    """The first run warms it."""
    times = []
    for _ in range(RUNS + 1):
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    return statistics.median(times[1:])


def command(checkout: Path, question: Question) -> None:
    done = subprocess.run([KEN, *question.words(), "--json"], cwd=checkout, capture_output=True, text=True)
    if done.returncode > 1:
        sys.exit(done.stderr)


def request(url: str, question: Question) -> None:
    address = urlsplit(url)
    connection = HTTPConnection(address.netloc)
    headers = {"Authorization": f"Bearer {parse_qs(address.query)['token'][0]}"}
    connection.request(
        "POST", f"/api/{question.operation}", json.dumps(question.operand | question.flags), headers
    )
    with connection.getresponse() as response:
        body = response.read()
    if response.status != 200:
        sys.exit(f"{question.operation}: {body!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--symbol", required=True)
    parser.add_argument("--task", required=True)
    options = parser.parse_args()
    asked = questions(options.symbol, options.task)
    alone = [median_seconds(partial(command, options.checkout, question)) for question in asked]
    with subprocess.Popen([KEN, "ui", "--port", "0"], cwd=options.checkout, stdout=subprocess.PIPE) as server:
        assert server.stdout
        url = server.stdout.readline().decode().strip()
        try:
            for question, seconds in zip(asked, alone, strict=True):
                served = median_seconds(partial(request, url, question))
                name = f"{question.screen:13}{' '.join(question.words()):.36}"
                print(f"{name:50}{served * 1000:6.0f} ms of {seconds * 1000:6.0f}  {served / seconds:.2f}")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
