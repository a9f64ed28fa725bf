"""Plug-ins and missing grammars. The plug-in is the example of docs/plugins.md, installed by pip."""

import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

EXAMPLE = re.findall(
    r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/plugins.md").read_text(), re.S
)


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A folder of packages that the `ken` processes of a test can import."""
    (tmp_path / "site").mkdir()
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    return tmp_path / "site"


def install(site, version, entry=EXAMPLE[0], language=EXAMPLE[1], with_pip=False):
    metadata = f"ken_make-{version}.dist-info"
    files = {
        "ken_make/__init__.py": entry,
        "ken_make/language.py": language,
        f"{metadata}/METADATA": f"Metadata-Version: 2.1\nName: ken-make\nVersion: {version}\n",
        f"{metadata}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{metadata}/entry_points.txt": "[console_scripts]\n\n[codeken.languages]\nmake = ken_make:ENTRY\n",
    }
    wheel = site.parent / f"ken_make-{version}-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
        archive.writestr(f"{metadata}/RECORD", "".join(f"{name},,\n" for name in files))
        if not with_pip:
            archive.extractall(site)
    if with_pip:
        options = ["--quiet", "--no-index", "--no-deps", "--disable-pip-version-check", "--target", site]
        subprocess.run([sys.executable, "-m", "pip", "--isolated", "install", *options, wheel], check=True)


def uninstall(site):
    for path in sorted(site.rglob("*"), reverse=True):
        path.rmdir() if path.is_dir() else path.unlink()


def ask(folder, *arguments):
    out, err = folder.spawn("--json", *arguments).communicate(timeout=60)
    assert out, err
    return json.loads(out)


@pytest.fixture
def project(folder):
    return folder.write({"Makefile": "all: build\n\techo\nbuild:\n\tcc\n", "a.py": "def f(): ...\n"})


def names(folder, path):
    return [symbol["name"] for symbol in ask(folder, "outline", path)["symbols"]]


def test_the_graph_follows_a_plugin_as_it_comes_changes_and_goes(project, site):
    assert names(project, "Makefile") == []
    install(site, "1.0", with_pip=True)
    assert [call["caller"]["name"] for call in ask(project, "callers", "build")["calls"]] == ["all"]
    listed = {language["name"]: language for language in ask(project, "languages")["languages"]}
    assert (listed["make"]["plugin"], listed["make"]["extensions"]) == ("ken-make", [".mk"])
    uninstall(site)
    install(site, "2.0", language=EXAMPLE[1].replace("rule[1].decode()", "rule[1].decode().upper()"))
    assert names(project, "Makefile") == ["ALL", "BUILD"]
    uninstall(site)
    assert names(project, "Makefile") == []


def test_a_lookup_imports_no_plugin_and_no_grammar(project, site, monkeypatch):
    install(site, "1.0")
    monkeypatch.setenv("PYTHONVERBOSE", "1")

    def imported():
        log = project.spawn("find", "build").communicate(timeout=60)[1].decode()
        return set(re.findall(r"^import '(ken_make|tree_sitter_[a-z]+|importlib.metadata)'", log, re.M))

    assert imported() - {"importlib.metadata"} == {"ken_make", "tree_sitter_python"}
    # A file that was just written is read again, until its times rule out a further edit.
    assert any(imported() == set() for _ in range(60))


@pytest.mark.parametrize(
    ("broken", "said"),
    [
        ({"entry": "print('hello'); raise SystemExit(3)"}, "SystemExit: 3"),
        ({"entry": "ENTRY = 1"}, "is no Entry"),
        ({"language": "import absent_helper"}, "absent_helper"),
        ({"language": EXAMPLE[1].replace("return outline.finish()", "return None")}, "ValidationError"),
    ],
)
def test_a_failing_plugin_is_named_and_the_rest_is_indexed(project, site, broken, said):
    install(site, "1.0", **broken)
    status = ask(project, "status")
    assert [(one["language"], said in one["problem"]) for one in status["unavailable"]] == [("make", True)]
    assert "uninstall ken-make" in status["unavailable"][0]["problem"]
    assert (status["symbols"], status["text_only"]) == (1, {"without an extension": 1})


def test_a_plugin_that_fails_on_one_file_loses_only_that_file(project, site):
    install(site, "1.0")
    project.write("odd.mk", "a:\n")
    language = site / "ken_make/language.py"
    language.write_text(EXAMPLE[1].replace("outline = ", "assert path != 'odd.mk'\n        outline = "))
    assert ask(project, "status")["skipped"] == [
        {"path": "odd.mk", "reason": "the make plug-in failed (AssertionError)"}
    ]
    assert names(project, "Makefile") == ["all", "build"]


def test_a_checkout_is_no_plugin(project):
    install(project.root, "1.0")
    assert names(project, "Makefile") == []


def test_a_missing_grammar_is_named_and_mended_by_installing_it(folder, site):
    absent = site / "tree_sitter_lua.py"
    absent.write_text("raise ModuleNotFoundError(name='tree_sitter_lua')")
    folder.write({"a.lua": "function total() end -- zebra\n", "a.py": "def f(): ...\n"})
    remedy = "its grammar is not installed; run `pip install tree-sitter-lua`"
    assert ask(folder, "status")["unavailable"] == [{"language": "lua", "files": 1, "problem": remedy}]
    assert ask(folder, "find", "zebra")["symbols"][0]["name"] == "a.lua"
    absent.unlink()
    (site / "tree_sitter_lua-99.dist-info").mkdir()
    assert names(folder, "a.lua") == ["total"]
