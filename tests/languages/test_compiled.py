"""Go, Rust, Java, C#, C and C++: their symbols, `check`, refreshing, and half-written code."""

import json
import random
from pathlib import Path

import pytest

from codeken.languages import registry
from codeken.languages.language import ParseLimits

# In each, the first file defines `total` and the second calls it on its last line.
PROJECTS = {
    "go": {
        "cart.go": "package shop\ntype Priced interface { Price() }\ntype Cart struct{}\n"
        "// total adds it up.\nfunc (c Cart) total(tax int) {}\nfunc (c Cart) Price() {}\n",
        "api.go": "package shop\nvar _ Priced = Cart{}\nfunc order(c Cart) { c.total(1) }\n",
    },
    "rust": {
        "src/lib.rs": "mod api;\npub trait Priced { fn price(&self); }\npub struct Cart;\n"
        "impl Cart {\n/// total adds it up.\n#[inline]\npub fn total(&self, tax: u8) {}\n}\n",
        "src/api.rs": "use crate::*;\nimpl Priced for Cart { fn price(&self) {} }\n"
        "fn order(c: Cart) { c.total(1); }\n",
    },
    "java": {
        "Cart.java": "interface Priced { void price(); }\npublic class Cart {\n"
        "/** total adds it up.\n * @param tax how much */\n@Deprecated\npublic void total(int tax) {}\n}\n",
        "Api.java": "\nclass Api implements Priced { public void price() {}\n"
        "void order(Cart c) { c.total(1); } }\n",
    },
    "csharp": {
        "Cart.cs": "interface Priced { void price(); }\npublic class Cart {\n"
        "/// <summary>total adds it up.</summary>\n[Obsolete]\npublic void total(int tax) {}\n}\n",
        "Api.cs": "\nclass Api : Priced { public void price() {}\nvoid order(Cart c) { c.total(1); } }\n",
    },
    "cpp": {
        "cart.h": "class Priced { virtual void price() = 0; };\nclass Cart {\npublic:\n"
        "// total adds it up.\nvoid total(int tax) {}\n};\n",
        "api.cc": '#include "cart.h"\nclass Api : Priced { void price() override {} };\n'
        "void order(Cart c) { c.total(1); }\n",
    },
}
EDITS = {
    "go": {"more": ("tax int", "tax int, fee int"), "required": ("{ Price() }", "{ Price(); Name() }")},
    "rust": {
        "more": ("tax: u8", "tax: u8, fee: u8"),
        "required": ("(&self); }", "(&self); fn name(&self); }"),
    },
    "java": {"more": ("int tax", "int tax, int fee"), "required": ("price(); }", "price(); void name(); }")},
    "csharp": {
        "more": ("int tax", "int tax, int fee"),
        "required": ("price(); }", "price(); void name(); }"),
    },
    "cpp": {
        "more": ("int tax", "int tax, int fee"),
        "required": ("= 0; }", "= 0; virtual void name() = 0; }"),
    },
}


def edited(repo, language, old, new):
    repo.write({path: text.encode() for path, text in PROJECTS[language].items()}).commit()
    path = next(iter(PROJECTS[language]))
    assert old in repo.read(path)
    repo.write(path, repo.read(path).replace(old, new).encode())
    return [
        (one["severity"], one["rule"], one["path"], one["line"]) for one in repo.json("check")["findings"]
    ]


def user_of(language):
    return list(PROJECTS[language])[1]


@pytest.mark.parametrize("language", PROJECTS)
def test_a_method_has_its_name_signature_and_doc(folder, language):
    folder.write({path: text.encode() for path, text in PROJECTS[language].items()})
    records = map(json.loads, folder.ken("export").out.splitlines())
    [total] = [record for record in records if record.get("name") == "Cart.total"]
    assert (total["kind"], total["doc"]) == ("method", "total adds it up.")
    assert "total(" in total["signature"]
    assert not set(total["signature"]) & set("@[{#")
    assert [one["path"] for one in folder.json("deps", user_of(language))["files"]] == [total["path"]]


@pytest.mark.parametrize("language", PROJECTS)
def test_a_rename_breaks_the_call(repo, language):
    assert edited(repo, language, "total(", "amount(") == [("error", "missing-symbol", user_of(language), 3)]


@pytest.mark.parametrize("language", PROJECTS)
def test_a_new_parameter_breaks_the_call(repo, language):
    assert edited(repo, language, *EDITS[language]["more"]) == [
        ("error", "call-mismatch", user_of(language), 3)
    ]


@pytest.mark.parametrize("language", PROJECTS)
def test_a_new_required_member_breaks_the_implementer(repo, language):
    errors = [one for one in edited(repo, language, *EDITS[language]["required"]) if one[0] == "error"]
    assert errors == [("error", "unimplemented", user_of(language), 2)]


@pytest.mark.parametrize("language", PROJECTS)
def test_a_comment_breaks_nothing(repo, language):
    assert edited(repo, language, "adds it up", "sums it") == []


def test_a_type_that_stops_meeting_an_interface_is_a_warning(repo):
    assert ("warning", "unimplemented", "cart.go", 6) in edited(repo, "go", *EDITS["go"]["required"])


def test_a_definition_that_leaves_its_declaration_behind_breaks_the_call(repo):
    repo.write(
        {
            "a.h": "int f(void);\n",
            "a.c": "int f(void) { return 1; }\n",
            "b.c": "int g(void) { return f(); }\n",
        }
    )
    repo.commit()
    assert repo.json("callers", "f")["symbol"]["path"] == "a.c"
    repo.write("a.c", "int h(void) { return 1; }\n")
    assert [(one["severity"], one["path"]) for one in repo.json("check")["findings"]] == [("error", "b.c")]


def suites():
    """The files of every case, by language."""
    for language in PROJECTS:
        for suite in sorted(Path(__file__).parent.glob(f"cases/{language}/*.txt")):
            for number, case in enumerate(suite.read_text(encoding="utf-8").split("\n## ")):
                parts = [part.partition("\n") for part in case.split("\n--- ")[1:]]
                yield pytest.param(
                    {path: text + "\n" for path, _, text in parts}, id=f"{language}/{suite.stem}{number}"
                )


@pytest.mark.parametrize("files", list(suites()))
def test_incremental_equals_fresh_as_lines_and_files_come_and_go(folder, tmp_path, monkeypatch, files):
    def export(index, *flags):
        monkeypatch.setenv("KEN_DIR", str(tmp_path / index))
        folder.ken("index", *flags)
        return folder.ken("export").out

    chance = random.Random(1)
    folder.write({path: text.encode() for path, text in files.items()})
    for _ in range(8):
        assert export("kept") == export("fresh", "--force") != ""
        path = chance.choice(sorted(files))
        lines = [line for line in files[path].split("\n") if chance.random() > 0.15]
        folder.write(path, "\n".join(lines).encode())
        if len(files) > 1 and chance.random() < 0.3:
            folder.write({path: text.encode() for path, text in files.items()}).remove(path)


@pytest.mark.parametrize("files", list(suites()))
def test_half_written_code_never_raises(files):
    chance = random.Random(1)
    for path, text in files.items():
        language = registry.language_name(path, {})
        for _ in range(40 if language != registry.TEXT else 0):
            start = chance.randrange(len(text))
            end = start + chance.choice([1, 2, 5, 20, len(text)])
            mangled = (
                text[:start] + chance.choice(["", "", "(", "{", "<", ".", "::", '"', ";", "é"]) + text[end:]
            )
            assert registry.load(language).extract(path, mangled, ParseLimits()).symbols[0].kind == "file"


def test_a_class_stands_for_its_constructors_and_its_other_parts(folder):
    folder.write({"Cart.cs": "partial class Cart { Cart() {} }", "Cart.More.cs": "partial class Cart {}"})
    answer = folder.write("Use.cs", "class Use { object made = new Cart(); }").json("callers", "Cart")
    assert (answer["symbol"]["path"], len(answer["calls"])) == ("Cart.cs", 1)


def test_tests_inside_a_source_file_count_as_tests(folder):
    folder.write("src/lib.rs", "fn total() {}\n#[cfg(test)]\nmod tests { fn sums() { super::total() } }\n")
    assert folder.json("impact", "total")["tests"] == [{"path": "src/lib.rs", "depth": 1}]
