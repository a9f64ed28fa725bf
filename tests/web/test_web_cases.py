"""Tiny repositories with their answers written in them. Any other route or request fails the case.

`=== title` starts a case and `--- path` a file. A line `>>> METHOD route handler` states a route, and a
comment `-> METHOD route` the route that the line's request reaches.
"""

import re
from pathlib import Path

import pytest

CASES = [
    pytest.param(body, id=f"{file.stem}: {title}")
    for file in sorted((Path(__file__).parent / "cases").glob("*.txt"))
    for case in file.read_text(encoding="utf-8").split("=== ")[1:]
    for title, _, body in [case.partition("\n")]
]


def described(route):
    handler = route["handler"]["name"] if route["handler"] else "-"
    notes = [f"{key}={','.join(route[key])}" for key in ("layouts", "middleware") if route[key]]
    return " ".join(
        [route["method"], route["route"], handler, *notes, *["unmounted"] * (not route["mounted"])]
    )


@pytest.mark.parametrize("case", CASES)
def test_routes_and_requests(folder, case):
    expected_routes = re.findall(r"^>>> (.*)", case, re.MULTILINE)
    expected_requests = set()
    for section in re.split(r"^--- ", re.sub(r"(?m)^>>> .*\n", "", case), flags=re.MULTILINE)[1:]:
        path, _, text = section.partition("\n")
        folder.write(path, text.encode())
        for number, line in enumerate(text.split("\n"), 1):
            expected_requests |= {(path, number, *one) for one in re.findall(r"-> ([A-Z]+) (/\S*)", line)}

    routes = folder.json("routes")["routes"]

    assert sorted(map(described, routes)) == sorted(expected_routes)
    assert {
        (call["path"], call["line"], route["method"], route["route"])
        for route in routes
        for call in route["requests"]
    } == expected_requests
