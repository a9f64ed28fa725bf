"""Score the calls from one checkout into its neighbours, and `check --downstream`, against `truth.py`.

    python benchmarks/workspaces/score_links.py FOLDER truth.json --user flask --edited werkzeug

It edits files of the edited checkout and restores them. Use a scratch HOME.
"""

from __future__ import annotations

import argparse
import ast
import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import codeken

Site = tuple[str, int]
Target = tuple[str, str]
"""A file, from the folder, and the last part of a name."""

DEFINITIONS = ("function", "class")


def score_calls(folder: Path, truth: list[dict[str, Any]], user: str) -> None:
    """A call that jedi cannot resolve, or resolves to a variable, is not judged."""
    with codeken.open(folder) as ken:
        links = [one for one in ken.links()["links"] if one["repo"] == user and one["kind"] == "calls"]
    claimed: dict[tuple[Site, str], set[Target]] = defaultdict(set)
    for one in links:
        target = f"{one['target_repo']}/{one['target_path']}", one["target"].rpartition(".")[2]
        claimed[(f"{user}/{one['path']}", one["line"]), one["name"]].add(target)
    tally = Counter[str]()
    for call in truth:
        ours = claimed.get(((call["path"], call["line"]), call["name"]), set())
        if not call["is_known"] or any(kind not in DEFINITIONS for *_, kind in call["targets"]):
            tally.update(unjudged=bool(ours))
            continue
        theirs = {(path, name) for path, _, name, _ in call["targets"] if not path.startswith(f"{user}/")}
        tally.update(claimed=bool(ours), true=bool(theirs), right=bool(ours & theirs))
        if (ours or theirs) and not ours & theirs:
            print(f"{call['path']}:{call['line']} {call['name']}: ken {ours or '-'}, jedi {theirs or '-'}")
    print(f"precision {tally['right']} of {tally['claimed']}; recall {tally['right']} of {tally['true']}")
    print(f"{tally['unjudged']} more links are not judged")


def edits_of(source: str, line: int) -> Iterator[tuple[str, bool, str]]:
    """Each edit of the function on that line: its kind, whether it breaks every call, and the new source."""
    nodes = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)]
    (node,) = (node for node in nodes if node.lineno == line)
    lines = source.split("\n")

    def edited(change: Any) -> str:
        copy = ast.parse(ast.unparse(node)).body[0]
        change(copy)
        first = min(one.lineno for one in [node, *node.decorator_list])
        new = [" " * node.col_offset + text for text in ast.unparse(copy).split("\n")]
        return "\n".join([*lines[: first - 1], *new, *lines[node.end_lineno :]])

    def add_keyword(function: ast.FunctionDef, default: ast.expr | None) -> None:
        function.args.kwonlyargs.append(ast.arg("added"))
        function.args.kw_defaults.append(default)

    yield "rename", True, edited(lambda one: setattr(one, "name", f"{one.name}_moved"))
    yield "required", True, edited(lambda one: add_keyword(one, None))
    yield "optional", False, edited(lambda one: add_keyword(one, ast.Constant(None)))
    yield "body", False, edited(lambda one: one.body.insert(-1, ast.parse("print()").body[0]))


def score_edits(folder: Path, truth: list[dict[str, Any]], edited: str, count: int | None) -> None:
    sites: dict[tuple[str, int], set[Site]] = defaultdict(set)
    for call in truth:
        for path, line, _, kind in call["targets"] if len(call["targets"]) == 1 else ():
            if path.startswith(f"{edited}/") and kind == "function":
                sites[path, line].add((call["path"], call["line"]))
    chance, tally = random.Random(1), Counter[str]()
    with codeken.open(folder / edited) as ken:
        for path, line in chance.sample(sorted(sites), min(count or len(sites), len(sites))):
            file = folder / path
            original = file.read_bytes()
            edits = list(edits_of(original.decode(), line))
            for kind, breaks, source in (chance.choice(edits[:2]), chance.choice(edits[2:])):
                file.write_text(source, encoding="utf-8")
                try:
                    findings = ken.check(downstream=True)["findings"]
                finally:
                    file.write_bytes(original)
                tally += _judged(findings, sites[path, line] if breaks else set(), f"{kind} {path}:{line}")
    print(f"{tally['named']} of {tally['broken']} broken calls named, {tally['as errors']} as errors")
    print(f"{tally['alarms']} harmless edits drew an error")


def _judged(findings: list[dict[str, Any]], broken: set[Site], edit: str) -> Counter[str]:
    def sites_of(*severities: str) -> set[Site]:
        chosen = (one for one in findings if one["severity"] in severities)
        return {(f"{one['repo']}/{one['path']}", one["line"]) for one in chosen}

    errors, named = sites_of("error"), sites_of("error", "warning")
    if missed := broken - named:
        print(f"{edit}: missed {sorted(missed)}")
    counts = {"broken": len(broken), "named": len(broken & named), "as errors": len(broken & errors)}
    return Counter(counts, alarms=bool(errors and not broken))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("truth", type=Path)
    parser.add_argument("--user", required=True)
    parser.add_argument("--edited", required=True)
    parser.add_argument("--functions", type=int, help="edit only a sample of those that are called")
    options = parser.parse_args()
    truth = json.loads(options.truth.read_text(encoding="utf-8"))
    score_calls(options.folder, truth, options.user)
    score_edits(options.folder, truth, options.edited, options.functions)


if __name__ == "__main__":
    main()
