"""Every kind of file that users write gives the same answers, however it was saved or spaced."""

import codecs
import random
import re
import shutil
from unicodedata import normalize

import pytest
from sizes import FIRST_SEED, sized
from suites import each_suite, projects_in

from codeken.core.config import load_config
from codeken.core.config.settings import Config, rules


def on_windows(text):
    return text.replace("\n", "\r\n")


SAVINGS = {
    "CRLF": lambda text: on_windows(text).encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 2).encode(),
    "UTF-8 with a mark": lambda text: on_windows(text).encode("utf-8-sig"),
    "UTF-16": lambda text: on_windows(text).encode("utf-16"),
    "UTF-16, big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "Windows-1252": lambda text: on_windows(text).encode(
        "cp1252" if max(text, default="") < "Ā" else "utf-8"
    ),
    "no last line end": lambda text: text.removesuffix("\n").encode(),
}
SPACINGS = {
    "spaces at line ends": lambda text: text.replace("\n", " \t\n").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "indented": lambda text: re.sub(r"(?m)^(?=.)", "  ", text).encode(),
}
# Each is a path, its text, a command, and a text that shows that the file was heeded.
FILES = [
    ("ken.toml", '# Café\n[artifacts]\ncafe = "café/*.py"\n', "artifacts list", "cafe"),
    ("~/ken/config.toml", '# Café\nexclude = ["café/"]\n', "show brew", "no symbol"),
    (".kenignore", "# Café\ncafé/\n", "show brew", "no symbol"),
    (".mailmap", "# Ours\nRenée <renee@example.com> <test@example.com>\n", "git authors", "Renée"),
    (
        "~/ken/filters/brew.toml",
        'commands = ["brew"]\nnoise = "café"\n',
        "filter active -- brew",
        "user",
    ),
    ("requirements.txt", "# Café\nFlask==3.1.0\n", "flavors", "3.1.0"),
    ("pyproject.toml", '[project]\nname = "café"\ndependencies = ["Flask==3.1.0"]\n', "flavors", "3.1.0"),
    ("package.json", '{\n"author": "Renée",\n"dependencies": {"express": "5.1.0"}\n}\n', "flavors", "5.1.0"),
    (
        "tsconfig.json",
        '{\n// Café\n"compilerOptions": {"baseUrl": ".", "paths": {"@/*": ["café/*"]}}\n}\n',
        "callers pour",
        "main.ts",
    ),
    ("go.mod", "// Café\nmodule example.com/shop\n", "callers Grind", "main.go"),
    ("Cargo.toml", '# Café\n[package]\nname = "my-mill"\n', "callers sift", "main.rs"),
    (
        "pom.xml",
        "<name>Café</name>\n<artifactId>spring-context</artifactId>\n<version>6.2</version>\n",
        "flavors",
        "6.2",
    ),
    (
        "~/.codex/config.toml",
        '[mcp_servers."café"]\ncommand = "no-such-program"\n',
        "audit prompt --agent codex",
        "café",
    ),
    (
        "cases.toml",
        '[[case]]\ntask = "brew a café"\nneeds = ["café/a.py"]\n',
        "benchmark --cases cases.toml",
        "1/1",
    ),
    (
        ".mcp.json",
        '{"mcpServers": {\n"café": {"command": "brew"}\n}}\n',
        "audit prompt --agent claude",
        "café",
    ),
]


@pytest.fixture
def cafe(shop, home):
    (home / ".claude").mkdir()
    shop.write({"café/a.py": "def brew(): ...\n", "café/b.ts": "export function pour() {}\n"})
    shop.write(
        {"main.ts": "import { pour } from '@/b';\npour();\n", "mill/a.go": "package mill\nfunc Grind() {}\n"}
    )
    shop.write("main.go", 'package main\nimport "example.com/shop/mill"\nfunc main() { mill.Grind() }\n')
    shop.write({"src/lib.rs": "pub fn sift() {}\n", "src/main.rs": "fn main() { my_mill::sift(); }\n"})
    shop.commit()
    return shop


@pytest.mark.parametrize(("path", "text", "command", "sign"), FILES, ids=[file[0] for file in FILES])
def test_a_file_of_settings(cafe, home, path, text, command, sign):
    def answer():
        run = cafe.ken(*command.split())
        return run.out + run.err

    assert sign not in answer()
    path, wrong = path.replace("~", str(home)), {}
    cafe.write(path, text)
    expected = answer()
    assert sign in expected
    for name, saved in (SAVINGS | SPACINGS).items():
        cafe.write(path, saved(text))
        if (given := answer()) != expected:
            wrong[name] = given
    assert wrong == {}


@each_suite
def test_source_in_every_language(folder, suite):
    chance = random.Random(f"{suite} {FIRST_SEED}".partition("tests")[2])
    projects = list(projects_in(suite))
    for files in sized([chance.choice(projects)], projects):
        shutil.rmtree(folder.root)
        folder.write({path: text.encode() for path, text in files.items()})
        expected = folder.ken("export")
        # Each file is saved in a way of its own.
        ways = {path: chance.choice([*SAVINGS][:-1]) for path in files}
        folder.write({path: SAVINGS[ways[path]](text) for path, text in files.items()})
        assert folder.ken("export") == expected, ways


def test_an_extension_in_capitals_is_the_same_language(folder):
    folder.write(
        {"A.PY": "def one(): ...\n", "B.Java": "class Two {}\n", "C.SQL": "CREATE TABLE three (a INT);\n"}
    )
    assert folder.ken("show", "one", "Two", "three").code == 0


def test_a_choice_in_the_config_may_have_any_letter_case_and_spacing(shop):
    def refuses(key, value):
        return shop.ken("config", "set", key, value).code == 2

    words = {
        key: value for key in rules() if isinstance(value := Config().value(key), str) and value.isalpha()
    }
    choices = {key: value for key, value in words.items() if refuses(key, "nonsense")}
    assert "quiz.level" in choices
    for key, value in choices.items():
        assert not refuses(key, f" {value.upper()} "), key
        assert load_config(None).value(key) == value


def test_a_key_in_capitals_is_heeded_or_named(shop):
    shop.write("ken.toml", 'Exclude = ["shop/orders.py"]\n[LIMITS]\nFile-Bytes = 5\n')
    warnings = shop.ken("status").err
    assert "did you mean exclude?" in warnings and "did you mean limits.file_bytes?" in warnings


@pytest.mark.parametrize("saving", SAVINGS)
def test_files_that_ken_edits_keep_what_they_said(shop, saving):
    texts = {
        "CLAUDE.md": "# Café\n\nBe brief.\n",
        ".claude/settings.json": '{\n  "model": "café"\n}\n',
        "ken.toml": '# Café\nexclude = ["café/"]\n',
    }
    before = {path: SAVINGS[saving](text) for path, text in texts.items()}
    shop.write(before | {"spec.md": "# Tax\n"})
    assert shop.ken("init", "--agent", "claude", "--yes").code == 0
    assert shop.ken("uninstall", "--yes").code == 0
    assert {path: (shop.root / path).read_bytes() for path in before} == before
    for command in ("quiz init", "source add spec.md --as tax"):
        assert shop.ken(*command.split()).code == 0
        settings = shop.ken("config")
        assert (settings.code, settings.err, "café/" in settings.out) == (0, "", True), command


@pytest.mark.parametrize("saving", ["CRLF", "UTF-8 with a mark", "UTF-16"])
@pytest.mark.parametrize(
    ("path", "text", "command"),
    [
        ("ken.toml", "# Café\njobs = 1\n", "quiz init"),
        ("ken.toml", "# Café\njobs = 1\n", "source add spec.md --as tax"),
        ("~/ken/config.toml", "# Café\njobs = 1\n", "config set quiz.enabled false"),
        ("~/ken/filters/seq.toml", '# Café\ncommands = ["seq"]\n', "filter record seq -- seq 3"),
    ],
)
def test_an_edit_keeps_the_line_ends(folder, home, saving, path, text, command):
    path = path.replace("~", str(home))
    folder.write({path: SAVINGS[saving](text), "spec.md": "# Tax\n"})
    assert folder.ken(*command.split()).code == 0
    edited = (folder.root / path).read_bytes()
    start = SAVINGS["CRLF"](text)
    assert edited.startswith(start) and edited != start
    assert edited.count(b"\n") == edited.count(b"\r\n")


def test_every_reader_of_a_package_takes_comments_and_trailing_commas(folder):
    package = """{
        // Bun allows this.
        "author": "Renée", "bin": "cli.js",
        "scripts": {"test": "vitest run",},
        "dependencies": {"express": "5.1.0"},
    }"""
    folder.write({"package.json": package.encode("cp1252"), "cli.js": "function start() {}\n"})
    assert "5.1.0" in folder.ken("flavors").out
    assert "cli.js  command" in folder.ken("map").out
    assert folder.ken("filter", "active", "--", "npm", "test").out.startswith("vitest")


@pytest.mark.parametrize(
    ("typed", "name"), [("\u00a0'a'", "U+00A0 NO-BREAK SPACE"), ("“a”", "U+201C LEFT DOUBLE QUOTATION MARK")]
)
@pytest.mark.parametrize(
    ("path", "command"),
    [
        ("ken.toml", "status"),
        ("~/ken/config.toml", "status"),
        ("~/ken/filters/brew.toml", "filter verify brew"),
        ("cases.toml", "benchmark --cases cases.toml"),
    ],
)
def test_a_pasted_look_alike_is_named(folder, home, path, command, typed, name):
    run = folder.write(path.replace("~", str(home)), f"# Pasted\nnoise = {typed}\n").ken(*command.split())
    assert run.code and f"(at line 2, column 9), where it has {name}" in run.out + run.err


def test_a_finding_on_a_source_has_its_line_in_any_encoding(shop):
    shop.write("spec.md", "# Tax\n").commit()
    assert shop.ken("source", "add", "spec.md", "--as", "tax", "--covers", "shop/cart.py").code == 0
    shop.write("ken.toml", ("# One\n# Two\n" + shop.read("ken.toml")).encode("utf-16")).commit()
    shop.write("shop/cart.py", shop.read("shop/cart.py").replace("100", "200"))
    assert [(one["path"], one["line"]) for one in shop.json("check")["findings"]] == [("ken.toml", 3)]


@pytest.mark.parametrize(
    "command",
    [
        "show régler",
        "show café/a.py#régler",
        "outline café/a.py",
        "outline café",
        "read café/a.py",
        "deps café",
        "context régler",
        "locate café/a.py",
        "memory search café",
    ],
)
def test_an_accent_may_be_typed_apart_from_its_letter(shop, command):
    shop.write("café/a.py", "import shop.cart\ndef régler(): ...\n").ken("memory", "add", "Le café est prêt")
    joined, apart = (shop.ken(*normalize(form, command).split()) for form in ("NFC", "NFD"))
    assert joined.code == 0 and apart == joined


def test_a_file_that_is_named_with_an_accent_apart_is_found_as_it_is_typed(folder):
    folder.write(normalize("NFD", "café.py"), "def brew(): ...\n")
    assert "def brew" in folder.ken("read", "café.py").out


def test_a_note_that_is_piped_from_a_terminal_loses_its_colours(shop):
    shop.ken("note", "add", "Cart", "-", stdin="\x1b[1;32mRounds\x1b[0m down\r\n")
    assert [note["text"] for note in shop.json("note", "list")["notes"]] == ["Rounds down"]


def test_a_skill_weighs_the_same(folder, home):
    def weighed(saved):
        text = "---\nname: café\ndescription: Brews a drink\n---\nSlowly."
        folder.write(".claude/skills/brew/SKILL.md", saved(text))
        return folder.ken("audit", "prompt", "--agent", "claude").out

    assert "~5  skill" in weighed(str.encode)
    assert set(map(weighed, SAVINGS.values())) == {weighed(str.encode)}
