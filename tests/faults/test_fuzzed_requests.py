"""Refs, arguments, shell commands and hook payloads get an answer or a sentence, and never a crash."""

import json
import random
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from mangling import ODD_TEXTS, mangled, spoiled
from sizes import seeds

from codeken.agents.hooks import log
from codeken.core.shell import commands_of
from codeken.operations import Surface
from codeken.operations._table import all_operations
from codeken.surfaces.cli.parsing import parse_arguments, split_command
from codeken.surfaces.mcp.connection import Connection

sys.path.append(str(Path(__file__).parent.parent / "agents"))
from agent_payloads import ALL

REFS = [
    "Cart.total",
    "shop/cart.py#Cart.total",
    "shop/cart.py:4",
    "shop/",
    "@k3f9a2x",
    "shop.cart",
    "repo:Cart",
]
COMMANDS = [
    "cat shop/cart.py", "sed -n '1,20p' shop/cart.py", "head -n 30 shop/cart.py | tail -5",
    "cd shop && pytest -q",
    'rg -n "def total" shop', "grep -rn -e total --include='*.py' .", "FOO=1 npm run lint 2>&1 > out.txt",
    "git -C shop commit -am 'Fix it'", "uv run --with x python -m pytest", "bash -c 'make; cat .env'",
    "sed -i s/a/b/ shop/cart.py", "timeout 5 env A=b cargo test -- --nocapture", "cat ~/notes.md",
]  # fmt: skip


def without_nul(text):
    """No command line can hold one."""
    return text.replace("\0", "")


def test_any_ref_gets_an_answer_or_a_sentence(shop):
    for seed in seeds(60, 3000):
        chance = random.Random(seed)
        ref = without_nul(mangled(chance.choice(REFS), chance))
        command = chance.choice(
            ["show", "callers", "outline", "read", "impact", "deps", "docs", "find", "flow"]
        )
        run = shop.ken(command, "--", ref)
        assert run.out if run.code == 0 else run.out or run.err.startswith("ken: "), (command, ref)


def test_any_argument_of_an_agents_gets_an_answer_or_a_sentence(shop):
    shop.write("shop/cart.py", shop.read("shop/cart.py").replace("self, tax", "self"))
    connection = Connection(shop.root, refresh=True)
    connection.start()
    operations = [one for one in all_operations(Surface.MCP) if one.parameters]
    for seed in seeds(100, 6000):
        chance = random.Random(seed)
        operation = chance.choice(operations)
        example = parse_arguments(*split_command(shlex.split(operation.example)[1:]))
        given = {name: example[name] for name in operation.parameters if example.get(name) is not None}
        name = chance.choice(list(operation.parameters))
        given[name] = spoiled(given.get(name, chance.choice(REFS)), chance)
        # A lone surrogate does not get past the protocol's own decoder.
        given = json.loads(json.dumps(given).replace("\\ud800", ""))
        reply = connection.call(operation.name, given)
        assert "internal error" not in reply.text, (operation.name, given, reply.text)


def test_a_command_line_that_is_understood_has_the_words_that_bash_sees():
    lines = [('words "\\\\\na"', commands_of('words "\\\\\na"')[0].words[1:])]
    for seed in seeds(400, 20_000):
        chance = random.Random(seed)
        # Without what would be expanded, redirected or run, a line only prints its words.
        letters = [" ", " ", "\t", "'", '"', "\\", "\\\n", "#", "=", "a", "b", "é", "-", "\r", "\u00a0"]
        line = "words " + "".join(chance.choices(letters, k=chance.randint(1, 12)))
        commands = commands_of(line)
        if commands and len(commands) == 1:
            lines.append((line, commands[0].words[1:]))
    assert len(lines) > 100
    script = "words() { for word; do printf '%s\\1' \"$word\"; done; printf '\\2'; }\n"
    script += "".join(f"eval {shlex.quote(line)}\n" for line, _ in lines)
    printed = subprocess.run(["bash"], input=script.encode(), capture_output=True, check=True).stdout.decode()
    for (line, words), theirs in zip(lines, printed.split("\2")[:-1], strict=True):
        assert words == theirs.split("\1")[:-1], line


@pytest.fixture
def send(shop, monkeypatch):
    monkeypatch.delenv("KEN_DEBUG")
    shop.write("app.py", "".join(f"def step_{number}():\n    return {number}\n\n\n" for number in range(90)))
    assert shop.ken("index").code == 0

    def send_payload(payload):
        run = shop.ken("hook", stdin=json.dumps(payload).replace('"/repo', f'"{shop.root}'))
        assert (run.code, run.err) == (0, ""), json.dumps(payload)[:2000]
        assert not run.out or isinstance(json.loads(run.out), dict)

    return send_payload


def test_any_payload_is_answered_or_passed_over(send):
    payloads = [payload for of_one_agent in ALL.values() for payload in of_one_agent]
    for seed in seeds(150, 8000):
        chance = random.Random(seed)
        send(spoiled(chance.choice(payloads), chance))
    # No path can hold a NUL or a lone surrogate, which is the one thing that ken leaves to Python to say.
    causes = {entry.cause for entry in log.recent(None) if re.match(r"\w+Error", entry.cause)}
    assert {cause for cause in causes if not re.search("null (byte|char)|surrogates", cause)} == set()


def test_any_shell_command_is_heard_without_a_fault(send):
    for seed in seeds(150, 8000):
        chance = random.Random(seed)
        command = {"tool_name": "Bash", "tool_input": {"command": mangled(chance.choice(COMMANDS), chance)}}
        event = {"hook_event_name": chance.choice(["PreToolUse", "PostToolUse"]), "cwd": "/repo"}
        output = "".join(chance.choices(ODD_TEXTS, k=20))
        send({**command, **event, "session_id": "one", "tool_response": {"stdout": output}})
    assert [entry.cause for entry in log.recent(None) if entry.is_fault] == []
