"""Files that were saved oddly, are broken, or pass a limit."""

import json

import pytest

PYTHON = '"""Café."""\n\nclass Café:\n    def prix(self):\n        "Très cher."\n\nCafé().prix()\n'
SCRIPT = "/** Très cher. */\nexport class Café {\n  prix() {}\n}\nnew Café().prix();\n"
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "latin-1": lambda text: text.encode("latin-1"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
}


def names(folder, path):
    records = map(json.loads, folder.ken("export").out.splitlines())
    return [r["name"] for r in records if r["type"] == "symbol" and r["path"] == path and r["kind"] != "file"]


def reasons(folder):
    return {file["path"]: file["reason"] for file in folder.json("status")["skipped"]}


@pytest.mark.parametrize("saved", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(folder, saved):
    clean = folder.write({"a.py": PYTHON, "b.ts": SCRIPT}).ken("export").out
    folder.write({"a.py": SAVED[saved](PYTHON), "b.ts": SAVED[saved](SCRIPT)})
    assert folder.ken("export").out == clean
    assert clean.count('"role":"call"') == 4


@pytest.mark.parametrize(
    "mistake",
    ["    x = call(1,", "    x = 'open", "    if x", "    ]", "<<<<<<< HEAD", "def bad(:", "    x = {1: [2"],
)
def test_a_python_syntax_error_hides_no_other_symbol(folder, mistake):
    after = "class After:\n    def method(self):\n        return first()\n\ndef last():\n    return 2\n"
    folder.write("a.py", f"def first():\n    y = 1\n{mistake}\n\n{after}")
    assert {"first", "After", "After.method", "last"} <= set(names(folder, "a.py"))
    assert [file["path"] for file in folder.json("status")["syntax_errors"]] == ["a.py"]


@pytest.mark.parametrize(
    "mistake", ["call(1,", "const s = 'open", "if (x) {", "]", "<<<<<<< HEAD", "const t = `a"]
)
def test_a_script_syntax_error_hides_no_other_symbol(folder, mistake):
    after = (
        "export class After {\n  method() { return first(); }\n}\nexport function last() {\n  return 2;\n}\n"
    )
    folder.write("a.ts", f"export function first() {{\n  {mistake}\n}}\n{after}")
    found = {name.removeprefix("first.") for name in names(folder, "a.ts")}
    assert {"first", "After", "After.method", "last"} <= found


def test_lines_and_columns_far_past_256_are_right(folder):
    folder.write("a.py", "x = 1\n" * 700 + f"def far({' ' * 400}): ...\n")
    assert folder.json("find", "far")["symbols"][0]["line"] == 701


@pytest.mark.parametrize(("path", "define"), [("a.py", "def {}(): ..."), ("a.js", "function {}() {{}}")])
@pytest.mark.parametrize(
    "deep", ["(\n" * 5000 + "1" + ")" * 5000, "(1" + " +\n1" * 9000 + ")", "(f()" + "\n.g()" * 4000 + ")"]
)
def test_what_is_nested_too_deeply_is_left_out(folder, path, define, deep):
    folder.write(path, f"{define.format('before')}\nx = {deep}\n{define.format('after')}\nafter()\n")
    assert {"before", "after"} <= set(names(folder, path))
    assert len(folder.json("callers", "after")["calls"]) == 1


def test_files_past_a_limit_stay_as_plain_files_with_a_reason(folder):
    folder.write("ken.toml", "[limits]\nfile_bytes = 30000\n")
    folder.write(
        {"big.py": "x = 1\n" * 6000, "logo.png": b"\x89PNG\0\0\1\2" * 9, "app.js": "var a=1;" * 3000}
    )
    folder.write("use.py", "import big\nbig.anything()\n")
    assert reasons(folder) == {
        "big.py": "larger than 30,000 bytes",
        "logo.png": "binary",
        "app.js": "minified",
    }
    assert "big.py  larger than" in folder.ken("status", "--skipped").out


def test_a_slow_parse_is_stopped(folder):
    folder.write({"ken.toml": "[limits]\nparse_seconds = 0.000001\n", "slow.py": "x = [1]\n" * 9000})
    assert "to parse" in reasons(folder)["slow.py"]


def test_an_extension_can_be_mapped_to_a_language(folder):
    folder.write("rules.star", "def rule(): ...")
    assert folder.json("status")["text_only"] == {".star": 1}
    folder.write("ken.toml", '[extensions]\n".star" = "python"\n')
    assert names(folder, "rules.star") == ["rule"]


def test_an_empty_repository_answers(repo):
    assert repo.json("status")["files"] == 0
    assert repo.json("check")["findings"] == []
