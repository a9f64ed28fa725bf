import random
import re

import pytest


def arrows(diagram):
    labels = {node["id"]: node["label"] for node in diagram["nodes"]}
    return {(labels[edge["source"]], labels[edge["target"]]) for edge in diagram["edges"]}


def by_id(diagram):
    return {node["id"]: node for node in diagram["nodes"]}


def test_an_overview_groups_by_folder_and_a_folder_opens(town):
    closed = town.json("graph", "overview", "--depth", "1")
    assert arrows(closed) == {("web/", "shop/"), ("shop/", "base/")}
    assert [node["id"] for node in closed["nodes"] if node["in_cycle"]] == ["town/base/"]

    opened = town.json("graph", "overview", "--depth", "1", "--expand", "town/base")
    assert by_id(opened)["town/base/money.py"]["parent"] == "town/base/"
    tangled = {edge["source"] for edge in opened["edges"] if edge["in_cycle"]}
    assert tangled == set(town.json("cycles")["cycles"][0]["files"])

    assert by_id(town.json("graph", "--collapse", "town/base"))["town/base/"]["can_expand"]
    assert "town/web/views.py" in by_id(town.json("graph"))
    assert "tests/test_cart.py" in by_id(town.json("graph", "--tests"))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("imports town/shop/orders.py", {("views.py", "orders.py"), ("orders.py", "cart.py")}),
        ("overview town/shop/cart.py", {("orders.py", "cart.py")}),
        ("imports town/base", {("money.py", "things.py"), ("things.py", "money.py")}),
        ("calls Cart.total --depth 1", {("checkout", "Cart.total"), ("Cart.total", "rounded")}),
        (
            "calls rounded --tests",
            {("Cart.total", "rounded"), ("checkout", "Cart.total"), ("test_total", "Cart.total")},
        ),
        ("calls town/shop", {("checkout", "Cart"), ("checkout", "Cart.total")}),
        ("classes", {("Cart", "Thing")}),
        ("classes Thing", {("Cart", "Thing")}),
        ("docs", {("pricing.md", "cart.py"), ("pricing.md", "rounded")}),
        ("docs Cart.total", {("pricing.md", "Cart.total")}),
        ("impact rounded --depth 1", {("Cart.total", "rounded"), ("cart.py", "rounded")}),
        ("flow checkout --depth 1", {("checkout", "Cart"), ("checkout", "Cart.total")}),
        ("flow /orders/7 --depth 1", {("POST /orders/<int:number>", "order"), ("order", "checkout")}),
        ("around Cart --kinds inherits", {("Cart", "Thing")}),
        ("around Cart --kinds calls", {("checkout", "Cart"), ("Cart", "rounded")}),
    ],
)
def test_each_kind_draws_its_edges(town, question, expected):
    assert arrows(town.json("graph", *question.split())) == expected


def test_the_impact_of_a_rename_has_the_old_callers(town):
    town.write("town/base/money.py", town.read("town/base/money.py").replace("rounded", "whole"))
    assert ("Cart.total", "rounded") in arrows(town.json("graph", "impact"))


def test_many_callers_are_drawn_as_groups_that_expand_to_all_of_them(repo):
    repo.write("lib.py", "def hub(): ...\n")
    for folder in ("a", "b"):
        functions = "".join(f"def {folder}{number}():\n    hub()\n" for number in range(30))
        repo.write(f"{folder}/many.py", f"from lib import hub\n{functions}")
    flags = []
    while True:
        nodes = repo.json("graph", "calls", "hub", "--limit", "100", *flags)["nodes"]
        assert sum(node["size"] for node in nodes) == 61
        assert flags or len(nodes) == 11
        groups = [node["id"] for node in nodes if node["can_expand"]]
        if not groups:
            break
        flags += [word for group in groups for word in ("--expand", group)]
    assert len(nodes) == 61
    assert repo.ken("graph", "calls", "hub", "--limit", "100", *flags).err == ""


@pytest.mark.parametrize("seed", range(3))
def test_folding_and_limits_lose_nothing_silently(repo, seed):
    chance = random.Random(seed)
    imports = {one: {0, *chance.sample(range(20), 4)} - {one} for one in range(20)}
    repo.write({f"m{one}.py": "".join(f"import m{other}\n" for other in imports[one]) for one in imports})
    diagram = repo.json("graph", "imports")
    assert arrows(diagram) == {(f"m{one}.py", f"m{other}.py") for one in imports for other in imports[one]}
    drawn = [edge for edge in diagram["edges"] if not edge["is_folded"]]
    assert {end for edge in drawn for end in (edge["source"], edge["target"])} == by_id(diagram).keys()
    assert len(drawn) <= 30
    assert by_id(diagram)["m0.py"]["hub_of"] == 19
    assert f"{len(diagram['edges']) - len(drawn)} edges folded" in diagram["text"]
    assert "13 more nodes left out" in repo.ken("graph", "imports", "--limit", "7").out


def test_a_commit_is_drawn_as_its_checkout_was_and_two_are_compared(town):
    first, then = town.git("rev-parse", "HEAD"), town.json("graph", "imports")
    town.remove("town/web/views.py")
    town.write("town/shop/tax.py", "import town.base.money\n")
    town.write("town/shop/cart.py", town.read("town/shop/cart.py") + "\n# Later.\n")
    town.commit()
    for _ in ("read", "cached"):
        old = town.json("graph", "imports", "--at", first)
        assert (old["nodes"], old["edges"]) == (then["nodes"], then["edges"])

    difference = town.json("graph", "imports", "--base", first, "--at", "HEAD")
    files = {node["label"]: node["change"] for node in difference["nodes"] if node["kind"] == "file"}
    assert {name: how for name, how in files.items() if how} == {
        "views.py": "removed",
        "tax.py": "added",
        "cart.py": "edited",
    }
    assert {(edge["source"], edge["change"]) for edge in difference["edges"] if edge["change"]} == {
        ("town/web/views.py", "removed"),
        ("town/shop/tax.py", "added"),
    }


@pytest.mark.parametrize("kinds", ["imports", "calls,inherits"])
def test_the_matrix_is_in_layers_and_each_cell_counts_its_edges(town, kinds):
    matrix = town.json("graph", "matrix", "--depth", "1", "--kinds", kinds)
    assert [module["label"] for module in matrix["modules"] if module["size"] > 1] == [
        "web/",
        "shop/",
        "base/",
    ]
    assert [cell["is_upward"] for cell in matrix["cells"]] == [False, False]
    for cell in matrix["cells"]:
        sites = town.json("graph", "edges", cell["source"], cell["target"], "--kinds", kinds)["sites"]
        assert len(sites) == cell["count"]
    assert (
        "town/shop/cart.py:1  imports  town/base/money.py"
        in town.ken("graph", "edges", "town/shop", "town/base").out
    )


def test_the_timeline_counts_commits_by_period(repo, monkeypatch):
    for day, path in (("2020-01-05", "a.py"), ("2020-01-31", "b.py"), ("2023-12-31", "a.py")):
        for variable in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
            monkeypatch.setenv(variable, f"{day}T12:00:00Z")
        last = repo.write(path, f"# {day}\n").commit()
    timeline = repo.json("graph", "timeline")
    periods = [(one["start"], one["end"], one["commits"]) for one in timeline["periods"]]
    assert periods == [("2020-01-01", "2020-02-01", 2), ("2023-12-01", "2024-01-01", 1)]
    assert timeline["periods"][-1]["last_commit"] == last
    assert repo.json("git", "log", "--until", "2020-02-01T00:00Z")["total"] == 2
    assert [one["start"] for one in repo.json("graph", "timeline", "--path", "b.py")["periods"]] == [
        "2020-01-31"
    ]


def test_an_empty_folder_has_nothing_to_draw(folder):
    for kind in ("overview", "imports", "calls", "classes", "docs", "flow", "around"):
        assert "nothing to draw" in folder.ken("graph", kind).out
        assert re.fullmatch("nothing to draw: .+", *folder.json("graph", kind)["notes"])


def test_a_flow_without_calls_says_why(repo):
    repo.write("a.py", "def lone(): ...\n")
    assert "no entry point or route" in repo.ken("graph", "flow").out
    assert repo.json("graph", "flow", "lone")["notes"] == ["no proven calls into the repository"]


@pytest.mark.parametrize("question", ["overview", "matrix", "calls checkout"])
def test_a_name_that_opens_or_closes_nothing_is_pointed_out(town, question):
    for flag in ("--expand", "--collapse"):
        run = town.ken("graph", *question.split(), flag, "nope")
        assert run.out == town.ken("graph", *question.split()).out
        assert f'{flag} "nope" names no folder or group' in run.err
    assert town.ken("graph", "--expand", "town/base", "--collapse", "town/web/").err == ""


def test_a_bad_question_gets_a_reason(town):
    for question, code, reason in [
        ("calls chekout", 1, "did you mean"),
        ("overview nowhere", 1, "no source file matches"),
        ("flow /nowhere", 1, "no route serves"),
        ("classes checkout", 2, "is no class"),
        ("around Cart --kinds likes", 2, "no kind of edge"),
        ("calls --at HEAD", 2, "draw another revision"),
        ("--at nowhere", 2, "nowhere"),
        ("--open --format dot", 2, "--format html"),
        ("--links", 2, "--source-url"),
        ("--source-url javascript:{path}", 2, "http or https"),
        ("--output no/such/folder.dot", 2, "cannot write"),
        ("--output shop.svg", 2, "dot -Tsvg"),
    ]:
        run = town.ken("graph", *question.split())
        assert (run.code, reason in run.out + run.err) == (code, True), question
