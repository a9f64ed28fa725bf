"""Time ken on a generated repository or on a copy of a checkout, beside a bare parse and a bare start.

It works in a scratch folder, with a scratch HOME. Run it on an idle machine.
"""

from __future__ import annotations

import argparse
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import checkout
from costs import BARE_START, KEN, Cost, cost_of, median
from generate import generate
from time_hooks import time_hooks, with_resident

from codeken.core.symbols import Symbol

PARTS = ("cold", "refresh", "queries", "hooks")
_BRANCH_FILES = 100
# A file whose times are more recent than this is read again by the next refresh too.
_SETTLING_SECONDS = 0.1


class Bench:
    def __init__(self, root: Path, runs: int) -> None:
        self.root, self.runs = root, runs
        self.edited = checkout.files_to_edit(root, 1)[0]

    @cached_property
    def hub(self) -> Symbol:
        return checkout.hub_of(self.root)

    def ken(self, *words: str) -> Cost:
        return cost_of([KEN, *words], self.root)

    def cold(self, runs: int) -> None:
        parses, builds = [], []
        for _ in range(runs):
            parses.append(
                cost_of([sys.executable, str(Path(__file__).with_name("bare_parse.py"))], self.root)
            )
            shutil.rmtree(self.root / ".ken", ignore_errors=True)
            builds.append(self.ken("index"))
        parse, build = median(parses), median(builds)
        _print_row("a bare parse", parse, "")
        _print_row("the cold index", build, f"{build.cpu_seconds / parse.cpu_seconds:7.1f} parses, in CPU")
        stored = sum(file.stat().st_size for file in (self.root / ".ken").iterdir())
        print(f"{'the index on disk':44}{stored / 1e6:33.0f} MB")

    def row(self, name: str, *words: str, before: Callable[[int], object] = lambda number: None) -> None:
        costs, starts = [], []
        for number in range(self.runs):
            before(number)
            time.sleep(_SETTLING_SECONDS)
            costs.append(self.ken(*words))
            # The machine's speed drifts, so each run has a start of its own to compare with.
            starts.append(cost_of(BARE_START, self.root))
        cost = median(costs)
        _print_row(name, cost, f"{cost.seconds / median(starts).seconds:7.1f} starts")

    def edit(self, number: int) -> None:
        checkout.add_definition(self.edited, f"BenchProbe{number}")

    def refreshes(self) -> None:
        self.row("a no-op", "index")
        with checkout.restored(self.root, [self.edited]):
            self.row("one edit", "index", before=self.edit)
        hub_file = self.root / self.hub.path
        original = hub_file.read_bytes()

        def rename_or_restore(number: int) -> None:
            if number % 2:
                hub_file.write_bytes(original)
            else:
                checkout.rename_definition(self.root, self.hub)

        with checkout.restored(self.root, [hub_file]):
            self.row(f"renaming the hub, {self.hub.short_name}", "index", before=rename_or_restore)
        self.branch_switch()

    def branch_switch(self) -> None:
        sources = checkout.sources_by_size(self.root)
        differing = sources[:: max(len(sources) // _BRANCH_FILES, 1)][:_BRANCH_FILES]
        checkout.git(self.root, "switch", "--quiet", "--create", "other")
        for file in differing:
            checkout.add_definition(file, "BenchProbe")
        checkout.commit_all(self.root)
        self.ken("index")
        self.row(
            f"a branch switch, of {len(differing)} files",
            "index",
            before=lambda _: checkout.git(self.root, "switch", "--quiet", "-"),
        )

    def queries(self) -> None:
        hub = self.hub
        task = f"{hub.short_name} gives the wrong result when its options are empty"
        self.row("find", "find", hub.short_name)
        self.row("outline", "outline", hub.path)
        for command in ("show", "callers", "callees", "refs", "impact"):
            self.row(command, command, hub.handle)
        self.row("grep", "grep", hub.short_name)
        self.row("map", "map")
        for command in ("locate", "context"):
            self.row(command, command, task)
        with checkout.restored(self.root, [self.edited]):
            self.edit(0)
            self.ken("index")
            self.row("check, of one edit", "check")
            self.row("tests, of one edit", "tests", "--diff")

    def hooks(self) -> None:
        print("\nHooks, without a resident")
        time_hooks(self.root, self.runs)
        with with_resident(self.root):
            print("\nHooks, with a resident")
            time_hooks(self.root, self.runs)


def _print_row(name: str, cost: Cost, ratio: str) -> None:
    times = f"{cost.seconds * 1000:7.0f} ms{cost.cpu_seconds * 1000:9.0f} ms CPU"
    print(f"{name:44}{times}{cost.megabytes:7.0f} MB{ratio}", flush=True)


def _prepare(root: Path, source: Path | None, files: int, copies: int) -> None:
    for folder in [root] if copies == 1 else [root / f"copy{number}" for number in range(copies)]:
        folder.mkdir(parents=True)
        if source:
            checkout.copy_files(source, folder)
        else:
            generate(folder, files)
    checkout.git(root, "init", "--quiet")
    checkout.commit_all(root)


def _use_home(home: Path) -> None:
    for name in [name for name in os.environ if name.startswith(("KEN_", "XDG_"))]:
        del os.environ[name]
    # Without bytecode, each start would compile ken anew.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    home.mkdir()
    os.environ["HOME"] = str(home)


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number from 1")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--checkout", type=Path, help="a git work tree; without one, code is generated")
    parser.add_argument("--files", type=_count, default=2800, help="how many to generate")
    parser.add_argument(
        "--copies", type=_count, default=1, help="put this many side by side in one repository"
    )
    parser.add_argument("--runs", type=_count, default=5, help="each figure is the median of this many")
    parser.add_argument("--cold-runs", type=_count, default=1, help="the same for the cold index")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    given = parser.parse_args()
    source = given.checkout and given.checkout.expanduser().resolve()
    if source and not (source / ".git").exists():
        parser.error(f"{source} is not the root of a git work tree")
    with tempfile.TemporaryDirectory(prefix="ken-bench-") as scratch:
        root = Path(scratch, "repository").resolve()
        _use_home(Path(scratch, "home"))
        _prepare(root, source, given.files, given.copies)
        bench = Bench(root, given.runs)
        print(
            f"{len(checkout.tracked(root)):,} files, {os.cpu_count()} cores, Python {sys.version.split()[0]}"
        )
        if "cold" in given.parts:
            bench.cold(given.cold_runs)
        bench.ken("index")
        for part, measure in (
            ("refresh", bench.refreshes),
            ("queries", bench.queries),
            ("hooks", bench.hooks),
        ):
            if part in given.parts:
                measure()


if __name__ == "__main__":
    main()
