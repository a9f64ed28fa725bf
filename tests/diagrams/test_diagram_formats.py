import json
import re
import time

import pytest

from codeken.core.errors import KenError
from codeken.core.tokens import estimate
from codeken.operations import Session, Surface
from codeken.operations._table import find_operation


def contents_of(html):
    return json.loads(re.search(r'<script id="contents" type="application/json">(.*?)</script>', html)[1])


def test_a_budget_takes_nodes_away_and_cuts_no_text(town):
    whole = town.ken("graph", "imports", "--format", "json").out
    budget = estimate(whole) // 2
    fitted = town.ken("graph", "imports", "--format", "json", "--budget", budget).out
    assert estimate(fitted) <= budget
    assert json.loads(fitted)["left_out"] > 0
    assert "raise --budget" in town.ken("graph", "--budget", "20").err


@pytest.mark.parametrize("format", ["mermaid", "dot", "json", "html"])
def test_a_secret_in_a_name_is_masked(repo, format):
    body = "Zq8LmN3vB7xC1aS5dF9gH2jK6pO4iU0yT3rE"
    repo.write(f"ghp_{body}.py", "def one(): ...\n")
    assert repo.ken("graph", "--format", format, "--output", "out.txt").code == 0
    assert body not in repo.read("out.txt") + repo.ken("graph", "--format", format).out


def test_the_file_name_chooses_the_format(town):
    assert town.ken("graph", "--output", "map.dot", "--depth", "1").out == "wrote map.dot: 4 nodes, 2 edges\n"
    assert town.read("map.dot").startswith("digraph")


def test_the_page_is_the_same_in_json_as_in_text(town):
    assert town.json("graph", "--format", "html")["text"] + "\n" == town.ken("graph", "--format", "html").out


def test_links_follow_the_remote(town):
    town.git("remote", "add", "origin", "https://user:password@gitlab.com/acme/town.git")
    [seed, *_] = town.json("graph", "calls", "checkout", "--links")["nodes"]
    head = town.git("rev-parse", "HEAD")
    assert seed["url"] == f"https://gitlab.com/acme/town/-/blob/{head}/town/shop/orders.py#L4"


def test_history_adds_the_timeline_and_earlier_graphs(town, monkeypatch):
    monkeypatch.setenv("GIT_AUTHOR_DATE", f"{int(time.time()) + 3 * 86400} +0000")
    town.write("town/shop/tax.py", "import town.base.money\n").commit()
    contents = contents_of(town.ken("graph", "imports", "--history").out)
    assert [period["commits"] for period in contents["timeline"]["periods"]] == [1, 1]
    added = [
        [n["label"] for n in frame["diagram"]["nodes"] if n["change"] == "added"]
        for frame in contents["frames"]
    ]
    assert added == [[], ["tax.py"]]


def test_open_hands_the_page_to_the_browser(town, tmp_path, monkeypatch):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{opened}.part" && mv "{opened}.part" "{opened}"\n')
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(browser))
    output = town.json("graph", "--open")["output"]
    deadline = time.monotonic() + 30
    while not opened.exists() and time.monotonic() < deadline:
        time.sleep(0.02)
    assert opened.read_text().strip() == f"file://{output}"
    assert contents_of(town.read(output))["diagram"]["nodes"]
    assert town.git("status", "--short") == ""


@pytest.mark.parametrize("arguments", [{"output": "x.dot"}, {"open": True}, {"format": "html"}])
def test_an_agent_writes_no_file_and_gets_no_page(town, arguments):
    with pytest.raises(KenError, match=r"not offered to agents|too large"):
        Session(town.root, Surface.MCP).run(find_operation("graph", Surface.CLI), arguments, lambda *_: None)


@pytest.mark.parametrize("arguments", [{"output": "x.dot"}, {"open": True}])
def test_nor_does_a_request_over_the_web(town, arguments):
    with pytest.raises(KenError):
        Session(town.root, Surface.WEB).run(find_operation("graph", Surface.WEB), arguments, lambda *_: None)
    assert not [*town.root.rglob("x.dot"), *town.root.rglob("diagram.html")]


def test_an_output_replaces_an_earlier_diagram_and_no_other_file_of_the_repository(shop):
    source = shop.read("shop/cart.py")
    assert "no diagram" in shop.ken("graph", "--output", "shop/cart.py").err
    assert shop.read("shop/cart.py") == source
    for format in ("mermaid", "dot", "json", "html", "mermaid"):
        assert shop.ken("graph", "--format", format, "--output", "out").code == 0
