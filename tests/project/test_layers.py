"""The invariants of docs/architecture.md that can be read from the imports."""

import ast
import re
import tomllib
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

import pytest

import codeken

PACKAGE = Path(codeken.__file__).parent

# This scan does not rest on ken, so it would also catch an import that `ken check` missed.
SETTINGS = tomllib.loads((Path(__file__).parents[2] / "ken.toml").read_text(encoding="utf-8"))
LAYERS = [Path(folder).name for folder in SETTINGS["check"]["layers"]]


@cache
def imports_of(layer):
    return list(scanned(layer))


def scanned(layer):
    """Each (file, imported name) of a layer, including imports inside functions and for type checkers."""
    for file in sorted((PACKAGE / layer).rglob("*.py")):
        place = file.relative_to(PACKAGE.parent)
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((place.as_posix(), alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), ".".join(place.parent.parts))
                yield from ((place.as_posix(), f"{module}.{alias.name}") for alias in node.names)


def uses(layer, modules):
    prefixes = tuple(f"{module}." for module in modules)
    return [f"{file} imports {name}" for file, name in imports_of(layer) if f"{name}.".startswith(prefixes)]


def test_every_folder_of_the_package_is_a_layer():
    assert {file.parent.name for file in PACKAGE.glob("*/__init__.py")} == set(LAYERS)


def test_the_scan_sees_an_import_inside_a_function():
    lazy = "codeken/operations/_session.py imports codeken.index.repository.Repository"
    assert lazy in uses("operations", ["codeken.index"])


@pytest.mark.parametrize("layer", LAYERS[1:])
def test_imports_point_down(layer):
    assert uses(layer, [f"codeken.{above}" for above in LAYERS[: LAYERS.index(layer)]]) == []


def test_extraction_opens_no_database_and_runs_no_program():
    assert uses("languages", ["sqlite3", "codeken.store", "subprocess", "codeken.core.git"]) == []


@pytest.mark.parametrize("layer", LAYERS)
def test_only_the_clients_reach_for_the_network(layer):
    found = uses(
        layer, ["socket", "socketserver", "ssl", "http", "urllib.request", "httpx", "httpx2", "httpcore2"]
    )
    allowed = {
        "github": {"client.py imports httpx2"},
        "knowledge": {"mirrors/web.py imports httpx2"},
        "models": {"transports/server.py imports httpx2"},
        "surfaces": {
            "resident/listener.py imports socket",
            "web/serving.py imports socket",
            "web/calls.py imports http.HTTPStatus",
            "web/guard.py imports http.HTTPStatus",
            "quiz/page/server.py imports http.HTTPStatus",
            "quiz/page/server.py imports http.server.BaseHTTPRequestHandler",
            "quiz/page/server.py imports socketserver.ThreadingTCPServer",
        },
    }
    assert set(found) == {f"codeken/{layer}/{use}" for use in allowed.get(layer, ())}


def test_only_one_package_asks_which_system_this_is():
    asking = re.compile(r"sys\.platform|os\.name\b|(?:has|get)attr\(os,|start_new_session|killpg|gete?uid")
    sources = (file for file in PACKAGE.rglob("*.py") if asking.search(file.read_text(encoding="utf-8")))
    assert {file.parent for file in sources} == {PACKAGE / "core/platforms"}
