"""Each case is a tiny repository with its answers written in it.

    ## what it shows          starts a case, and names it
    --- shop/cart.py          starts a file
    code  # calls: a.py#f     every call edge of the line, separated by commas

The other labels are `possible`, with the names of guesses, and `uses`, `inherits`, `overrides` and `imports`.
A call edge that no comment expects fails the case. The other kinds are checked only where a comment asks.
A target in the same file needs no path, and `-` expects none. `;` separates the labels of one line.
"""

import json
import re
from collections import defaultdict
from pathlib import Path

import pytest

LABELS = {
    "call": "calls",
    "read": "uses",
    "write": "uses",
    "type": "uses",
    "fixture": "uses",
    "inherit": "inherits",
    "override": "overrides",
    "import": "imports",
    "construct": "constructs",
}
EXPECTATION = re.compile(rf"(?:#|//|/\*|--|;) ({'|'.join({*LABELS.values(), 'possible'})}): ([^;*]+)")


def cases():
    for suite in sorted(Path(__file__).parent.glob("cases/*/*.txt")):
        for case in re.split(r"^## ", suite.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
            title, *parts = re.split(r"^--- (.+)\n", case, flags=re.MULTILINE)
            name = f"{suite.parent.name}/{suite.stem}: {title.splitlines()[0]}"
            yield pytest.param(dict(zip(parts[::2], parts[1::2], strict=True)), id=name)


def expected(files):
    answers = {}
    for path, text in files.items():
        for number, line in enumerate(text.split("\n"), 1):
            for label, targets in EXPECTATION.findall(line):
                answers[f"{path}:{number} {label}"] = {name.strip() for name in targets.split(",")} - {"-"}
    return answers


def found(records):
    symbols = {record["handle"]: record for record in records if record["type"] == "symbol"}
    answers = defaultdict(set)
    for record in records:
        place = f"{record['path']}:{record.get('line')}"
        if record["type"] == "guess":
            answers[f"{place} possible"].add(record["name"])
        elif record["type"] == "edge":
            target = symbols[record["target"]]
            needs_path = target["kind"] != "file" and target["path"] != record["path"]
            name = f"{target['path']}#{target['name']}" if needs_path else target["name"]
            answers[f"{place} {LABELS[record['role']]}"].add(name)
    return answers


@pytest.mark.parametrize("files", list(cases()))
def test_case(folder, files):
    folder.write({path: text.encode() for path, text in files.items()})
    run = folder.ken("export")
    assert run.code == 0, run.err
    answers, wanted = found([json.loads(line) for line in run.out.splitlines()]), expected(files)
    assert wanted
    asked = wanted.keys() | {place for place in answers if place.endswith(" calls")}
    assert {place: answers[place] for place in asked} == {place: wanted.get(place, set()) for place in asked}
