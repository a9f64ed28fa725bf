"""The tiny repositories of the linker's and the routes' tests, as samples of every language."""

import re
from pathlib import Path

import pytest

TESTS = Path(__file__).parent.parent
SUITES = sorted([*TESTS.glob("languages/cases/*/*.txt"), *TESTS.glob("web/cases/*.txt")])


def projects_in(suite):
    for case in re.split(r"^(?:##|===) ", suite.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
        parts = re.split(r"^--- (.+)\n", re.sub(r"(?m)^>>> .*\n", "", case), flags=re.MULTILINE)[1:]
        if parts:
            yield dict(zip(parts[::2], parts[1::2], strict=True))


def each_suite(test):
    return pytest.mark.parametrize("suite", SUITES, ids=lambda suite: "/".join(suite.parts[-2:]))(test)
