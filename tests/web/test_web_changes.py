"""Routes in `check`, `impact` and `routes`, as files change."""

import json
import random
import shutil

import pytest

SERVER = """
from fastapi import FastAPI
from api import router
from paths import API
app = FastAPI(openapi_url=None)
app.include_router(router, prefix=API)
"""
API = """
from fastapi import APIRouter
router = APIRouter()
@router.get("/items/{id}")
def read(id): ...
@router.post("/orders")
def order(): ...
"""
PAGE = """
export function load(id) {
  return fetch(`/api/items/${id}`);
}
export function show() { return load(1); }
fetch("/api/never-existed");
"""


@pytest.fixture
def site(repo):
    repo.write({"main.py": SERVER, "api.py": API, "paths.py": 'API = "/api"\n', "web/page.js": PAGE})
    repo.commit()
    return repo


def edit(repo, path, old, new):
    assert old in repo.read(path)
    repo.write(path, repo.read(path).replace(old, new).encode())


def broken(repo, *flags):
    findings = [one for one in repo.json("check", *flags)["findings"] if one["rule"] == "broken-route"]
    return [(one["severity"], one["path"], one["line"]) for one in findings]


@pytest.mark.parametrize(
    ("path", "old", "new", "severity"),
    [
        ("api.py", "/items/", "/products/", "error"),
        ("api.py", "router.get", "router.put", "error"),
        ("api.py", '@router.get("/items/{id}")\n', "", "error"),
        ("paths.py", "/api", "/v2", "error"),
        ("main.py", "app.include_router(router, prefix=API)", "", "error"),
        ("web/page.js", "/items/", "/itmes/", "error"),
        ("api.py", '"/items/{id}"', "computed()", "warning"),
        ("main.py", "app.include_router(router, prefix=API)", "import plugin; plugin.mount(app)", "warning"),
        ("main.py", "(router,", "(discover(),", "warning"),
        ("api.py", "{id}", "{key}", None),
        ("api.py", "/orders", "/purchases", None),
        ("api.py", "router = APIRouter()", "router = APIRouter(", None),
        ("web/page.js", "/api/items", "https://example.org/items", None),
    ],
)
def test_what_an_edit_does_to_a_call(site, path, old, new, severity):
    edit(site, path, old, new)
    assert broken(site) == ([(severity, "web/page.js", 2)] if severity else [])


def test_the_message_says_where_the_route_went(site):
    edit(site, "api.py", "/items/", "/products/")
    run = site.ken("check")
    assert run.code == 1
    assert "GET /api/items/{id} is now GET /api/products/{id} (api.py:3)" in run.out


def test_changing_both_sides_breaks_nothing(site):
    edit(site, "api.py", "/items/", "/products/")
    edit(site, "web/page.js", "/items/", "/products/")
    assert broken(site) == []


def test_a_call_with_an_unknown_base_is_no_error(site):
    edit(site, "web/page.js", "`/api", "`${window.HOST}/api")
    site.commit()
    edit(site, "api.py", "/items/", "/products/")
    assert broken(site) == [("warning", "web/page.js", 2)]


def test_every_view_is_checked(site):
    error = [("error", "web/page.js", 2)]
    edit(site, "paths.py", "/api", "/v2")
    assert broken(site, "--staged") == []
    site.git("add", "--all")
    edit(site, "paths.py", "/v2", "/api")
    assert (broken(site), broken(site, "--staged")) == ([], error)
    edit(site, "paths.py", "/api", "/v2")
    site.commit()
    assert (broken(site), broken(site, "--base", "HEAD~1")) == ([], error)


def reached(repo, *arguments):
    return [(one["name"], one["relation"]) for one in repo.json("impact", *arguments)["impacted"]]


def test_impact_reaches_the_front_end(site):
    assert reached(site, "api.py#read") == [("load", "requests"), ("show", "calls")]
    edit(site, "api.py", "def read(id): ...", "def read(id): return id")
    assert ("load", "requests") in reached(site, "--diff")


def test_the_clients_of_a_deleted_handler_are_impacted(site):
    edit(site, "api.py", '@router.get("/items/{id}")\ndef read(id): ...\n', "")
    assert ("load", "requests") in reached(site, "--diff")


def test_a_request_is_a_call_a_use_and_an_edge(site):
    assert [(call["path"], call["line"]) for call in site.json("callers", "read")["calls"]] == [
        ("web/page.js", 2)
    ]
    assert [use["role"] for use in site.json("refs", "read")["refs"]] == ["request"]
    records = map(json.loads, site.ken("export").out.splitlines())
    assert [one["name"] for one in records if one.get("kind") == "requests"] == ["GET /api/items/{id}"]


def test_impact_passes_through_an_unnamed_handler(folder):
    server = """
        const app = require("express")();
        function price() {}
        app.get("/price", (req, res) => res.json(price()));
        app.get("/other", (req, res) => res.end());
        """
    page = 'function a() { fetch("/price"); }\nfunction b() { fetch("/other"); }\n'
    folder.write({"server.js": server, "page.js": page})
    assert [name for name, relation in reached(folder, "price") if relation == "requests"] == ["a"]


def test_routes_are_narrowed_by_pattern_and_method(site):
    def listed(*arguments):
        return [one["route"] for one in site.json("routes", *arguments)["routes"]]

    for pattern in ("items", "/api/i*", "/api/items/7", "read"):
        assert listed(pattern) == ["/api/items/{id}"]
    assert listed("--method", "post") == ["/api/orders"]
    assert site.ken("routes", "nothing") == (0, "no route matches; bare `ken routes` lists them\n", "")
    assert site.ken("routes", "--method", "FETCH").code == 2


def test_kept_answers_equal_fresh_ones(site, tmp_path):
    choose = random.Random(7).choice
    forms = {
        "paths.py": ['API = "/api"\n', 'API = "/v2"\n', "from more import API\n", None],
        "more.py": ['API = "/api"\n', 'API = "/more"\n', None],
        "api.py": [API, API.replace("items", "things"), None],
        "web/page.js": [PAGE, PAGE.replace("/api", "/v2"), "// nothing\n"],
    }
    answers = set()
    for turn in range(15):
        path = choose(list(forms))
        text = choose(forms[path])
        (site.root / path).unlink(missing_ok=True) if text is None else site.write(path, text)
        fresh = tmp_path / f"fresh{turn}"
        shutil.copytree(site.root, fresh, ignore=shutil.ignore_patterns(".ken", ".git"))
        answer = site.ken("routes", "--json").out
        assert answer == site.ken("routes", "--json", "--root", fresh).out
        answers.add(answer)
    assert len(answers) > 3


def test_code_without_an_end_costs_only_its_own_file(site):
    loops = "".join(f"{' ' * depth}for x{depth} in n:\n" for depth in range(12))
    doubling = 'a = "/a"\n' + "a = a + a\n" * 200
    site.write(
        "wild.py", f"import fastapi\nb = c\nc = b\n{doubling}n = [1, 2, 3, 4, 5]\n{loops}{' ' * 12}f(a)\n"
    )
    found = site.json("routes")
    assert len(found["routes"]) == 2
    assert [one["path"] for one in found["unread"]] == ["wild.py"]


def test_a_file_in_utf_16_reads_like_any_other(site):
    site.write("api.py", API.replace("\n", "\r\n").encode("utf-16"))
    assert [one["handler"]["name"] for one in site.json("routes")["routes"]] == ["read", "order"]


def test_a_function_that_calls_itself_on_unknown_data_leaves_no_file_unread(folder):
    flattening = """
def flattened(patterns):
    found = []
    for pattern in patterns:
        found.extend(flattened(pattern.children))
    return found
def listed(patterns):
    for pattern in flattened(patterns):
        print(pattern)
"""
    folder.write("api.py", (API + flattening).encode())

    found = folder.json("routes")

    assert (found["total"], found["unread"]) == (2, [])
