"""Every kind of file that users write gives the same answers, however it was saved or spaced."""

import codecs
import random
import re
import shutil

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
        run = shop.ken(*command.split())
        assert run.code == 0 or "save it as UTF-8" in run.err
        settings = shop.ken("config")
        assert (settings.code, settings.err, "café/" in settings.out) == (0, "", True), command
