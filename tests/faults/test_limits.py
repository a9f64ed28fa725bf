"""Each limit at its default, just below and just past it, under a cap on memory and processor time."""

import json
import re

import pytest
from confinement import apart, cap, on_linux
from sizes import sized

from codeken.agents.hooks import log
from codeken.core.config import Config
from codeken.core.settings_files import MAX_SETTINGS_BYTES
from codeken.core.tokens import estimate
from codeken.surfaces.hook import LARGEST_PAYLOAD

pytestmark = on_linux

LIMITS = Config().limits


@pytest.fixture
def capped():
    def run(repo, *words, megabytes=1000, seconds=90, **options):
        def body():
            cap(megabytes, seconds)
            return tuple(repo.ken(*words, **options))

        return apart(body)

    return run


def skipped(repo):
    return {one["path"]: one["reason"] for one in repo.json("status", "--skipped")["skipped"]}


def test_the_size_of_a_file(folder, capped):
    line = sized(f"value = '{'words and more ' * 30}'\n", "value = [first(1), 2]\n")
    text = "def first(): ...\n" + line * (LIMITS.file_bytes // len(line) - 1)
    folder.write("at.py", text.ljust(LIMITS.file_bytes, "\n"))
    folder.write("past.py", text.ljust(LIMITS.file_bytes + 1, "\n"))
    with (folder.root / "huge.py").open("wb") as sparse:
        sparse.truncate(2**34)
    assert capped(folder, "index")[0] == 0
    assert skipped(folder) == dict.fromkeys(["past.py", "huge.py"], "larger than 2,097,152 bytes")
    assert "at.py:1" in folder.ken("find", "first").out
    for words in (["read", "huge.py"], ["grep", "absent"], ["pack"], ["tokenmap"]):
        assert capped(folder, *words, megabytes=500)[0] in (0, 1, 2)


def test_the_time_of_a_parse(folder, capped):
    folder.write("ken.toml", "[limits]\nparse_seconds = 0.5\n")
    # The grammar's recovery from these errors takes time that grows with their square.
    folder.write({"slow.lua": "x = ) ( ,\n" * 100_000, "quick.lua": "function quick() end\n"})
    assert capped(folder, "index")[0] == 0
    assert skipped(folder) == {"slow.lua": "took over 0.5 s to parse"}


@pytest.mark.parametrize(
    ("path", "frame"),
    [
        ("a.py", "def deep(): ...\nx = {}\ndef after(): ...\n"),
        ("a.ts", "function deep() {{}}\nlet x = {};\nfunction after() {{}}\n"),
        ("a.go", "package a\nfunc deep() {{}}\nvar x = {}\nfunc after() {{}}\n"),
        ("a.rs", "fn deep() {{}}\nfn f() {{ {}; }}\nfn after() {{}}\n"),
        ("A.java", "class A {{ int deep() {{}}\nint x = {};\nvoid after() {{}} }}\n"),
        ("A.cs", "class A {{ int deep() {{}}\nint x = {};\nvoid after() {{}} }}\n"),
        ("a.cpp", "int deep() {{}}\nint f() {{ return {}; }}\nvoid after() {{}}\n"),
        ("a.php", "<?php function deep() {{}}\n$x = {};\nfunction after() {{}}\n"),
        ("a.rb", "def deep() end\ndef f() x = {} end\ndef after() end\n"),
    ],
)
def test_the_depth_of_syntax(folder, capped, path, frame):
    # Ruby's grammar takes one level for a bracket too, and each language a few for the statement around.
    for depth, calls in ((LIMITS.nesting - 12, 1), (LIMITS.nesting + 1, 0)):
        folder.write(path, frame.format("(\n" * depth + "deep()" + ")" * depth))
        code, out, _ = capped(folder, "--json", "callers", "deep")
        assert (code, len(json.loads(out)["calls"])) == (0, calls)
        assert folder.ken("show", "after").code == 0


def test_deep_data_and_prose(folder, capped):
    depth = sized(20_000, 100_000)
    brackets = "[\n" * depth + "]\n" * depth
    files = {"package.json": brackets, "tsconfig.json": brackets, "a.ts": "import 'a';", "a.yaml": brackets}
    files |= {"pyproject.toml": f"a = {brackets}", "a.md": f"---\ncovers: {brackets}\n---\n" + "> - " * 999}
    files |= {"a.rkt": brackets, "a.html": "<a>\n" * depth, "a.css": "a {\n" * depth, "a.sql": "(\n" * depth}
    folder.write(files | {"a.graphql": "{ a\n" * depth, "fine.py": "def fine(): ...\n"})
    for words in (["show", "fine"], ["flavors"], ["map"], ["routes"]):
        assert capped(folder, *words)[0] == 0, words


def test_the_number_of_files(folder, capped):
    most = sized(2000, LIMITS.files // 5)
    folder.write("ken.toml", f"[limits]\nfiles = {most}\n")
    for number in range(most - 1):
        folder.write(f"part{number % 300}/f{number}.py", f"def f{number}(): ...\n")
    code, out, _ = capped(folder, "--json", "index", seconds=280)
    assert (code, json.loads(out)["files"]) == (0, most)
    code, _, err = capped(folder.write("one_more.py"), "index")
    assert (code, "limits.files" in err) == (2, True)


@pytest.mark.parametrize("word", ["total ", "x", 'File "a.py", line 1\n', "`"])
def test_the_length_of_a_task(shop, capped, word):
    text = "Cart.total " + word * LIMITS.task_bytes
    code, out, _ = capped(shop, "context", "-", stdin=text[: LIMITS.task_bytes])
    assert (code, "def total" in out) == (0, True)
    code, _, err = capped(shop, "context", "-", stdin=text[: LIMITS.task_bytes + 1])
    assert (code, "limits.task_bytes" in err) == (2, True)


def test_the_size_of_a_payload(shop, capped):
    assert shop.ken("index").code == 0
    event = {"hook_event_name": "SessionStart", "session_id": "one", "cwd": str(shop.root), "more": ""}
    event["more"] = "x" * (LARGEST_PAYLOAD - len(json.dumps(event)))
    assert capped(shop, "hook", stdin=json.dumps(event) + " ") == (0, "", "")
    assert "is over" in log.recent(None)[0].cause
    code, out, _ = capped(shop, "hook", stdin=json.dumps(event))
    # On a busy machine, the hook's own deadline may come first.
    assert code == 0 and ("Cart" in out or re.search("no answer within|too late", log.recent(None)[0].cause))


def test_the_size_of_a_settings_file(shop, capped):
    text = 'exclude = ["shop/orders.py"]\n#'
    shop.write("ken.toml", text.ljust(MAX_SETTINGS_BYTES, "#"))
    assert capped(shop, "show", "checkout")[0] == 1
    shop.write("ken.toml", text.ljust(MAX_SETTINGS_BYTES + 1, "#"))
    assert "over 1 MB" in capped(shop, "status")[2]
    shop.write("ken.toml", f"jobs = {'9' * 5000}\n")
    assert "not valid TOML" in capped(shop, "status")[2]


def test_the_length_of_an_answer(folder, capped):
    calls = "".join(f"def caller_number_{number}():\n    hub()\n" for number in range(3000))
    folder.write("hub.py", f"def hub(): ...\n{calls}")
    for command in ("callers", "impact"):
        code, out, _ = capped(folder, command, "hub", "--limit", 10**30)
        assert (code, "more" in out) == (0, True)
        assert LIMITS.answer_tokens * 0.8 < estimate(out) <= LIMITS.answer_tokens
    assert len(folder.json("callers", "hub", "--limit", 10**30)["calls"]) == 3000


def test_the_size_of_a_drawing(folder, capped):
    functions = "".join(f"def f{number}(): hub()\n" for number in range(100))
    folder.write("lib.py", "def hub(): ...\n")
    folder.write({f"part{n % 10}/m{n}.py": f"from lib import hub\n{functions}" for n in range(200)})
    for words in (["overview"], ["calls", "hub"]):
        code, out, _ = capped(folder, "--json", "graph", *words, "--format", "json")
        drawing = json.loads(out)
        assert code == 0 and 1 < len(drawing["nodes"]) <= 60 and drawing["edges"], words
