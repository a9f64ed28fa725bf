"""The client, through stand-ins for `claude` and `codex`."""

import json
import os
import select
import sys
from contextlib import suppress
from pathlib import Path

import msgspec
import pytest

from codeken.models.conversation import Message, Tool, Usage
from codeken.models.errors import MalformedReplyError, ModelError, TooSlowError

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins start with #!")

STAND_IN = f"#!{sys.executable} -IS\n" + Path(__file__).with_name("stand_in.py").read_text()
KEYS = {"claude": "ANTHROPIC_API_KEY", "codex": "CODEX_API_KEY"}


class Count(msgspec.Struct):
    count: int


class Agent:
    def __init__(self, name, home):
        self.name, self.file, self._script = name, home / "bin" / name, home / "script.json"
        self.file.write_text(STAND_IN)
        self.file.chmod(0o755)

    def will(self, *steps, subscribed=True):
        self._script.write_text(json.dumps({"steps": steps, "runs": [], "subscribed": subscribed}))

    @property
    def runs(self):
        return json.loads(self._script.read_text())["runs"]


@pytest.fixture(params=["claude", "codex"])
def agent(request, home, folder):
    folder.ken("models", "add", request.param, "--model", "small", "--allow-paid")
    return Agent(request.param, home)


def test_it_runs_bare_in_an_empty_folder_and_keeps_a_key_only_for_api_billing(
    agent, folder, connect, monkeypatch
):
    foreign = ["GITHUB_TOKEN", "OPENROUTER_API_KEY", "KEN_GITHUB_TOKEN"]
    names = {*KEYS.values(), "OPENAI_API_KEY", "ANTHROPIC_BASE_URL", "CLAUDE_CODE_USE_BEDROCK", *foreign}
    for name in [*names, "NODE_EXTRA_CA_CERTS"]:
        monkeypatch.setenv(name, "ambient")
    folder.ken("models", "add", "billed", "--preset", agent.name, "--billing", "api", "--allow-paid")
    agent.will({"answer": {"count": 3}}, {"answer": {"count": 4}})
    with connect() as client, connect("billed") as billed:
        assert client.ask("Count.", "/clear ghp_" + "a1B2" * 9, Count) == Count(3)
        assert billed.ask("Count.", "four", Count) == Count(4)
    assert client.usage == Usage(1, 70, 20, cache_read_tokens=30, cost=None)
    assert billed.usage.cost == {"claude": 0.25, "codex": None}[agent.name]

    run, billed_run = agent.runs
    assert (run["prompt"], run["files"]) == ('<turn of="user">\n/clear [REDACTED]\n</turn>', [])
    assert (names & {*run["env"]}, run["env"]["NODE_EXTRA_CA_CERTS"]) == (set(), "ambient")
    assert {*KEYS.values(), *foreign} & {*billed_run["env"]} == {KEYS[agent.name]}
    if agent.name == "claude":
        assert {"--tools=", "--safe-mode", "--setting-sources=", "--model=small"} <= {*run["arguments"]}
        assert run["env"]["CLAUDE_CODE_DISABLE_ATTACHMENTS"] == "1"
    else:
        assert {"--ignore-user-config", "--sandbox=read-only", "--model=small"} <= {*run["arguments"]}
        switches = [word for word in run["arguments"] if word.startswith("--disable")]
        assert switches == ["--disable=shell_tool", "--disable=hooks"]


def test_tools_are_called_through_the_answer(agent, connect):
    call = {"name": "look", "arguments": '{"word": "pears"}'}
    agent.will(
        {"answer": {"tool_calls": [call], "answer": None}},
        {"answer": {"tool_calls": [], "answer": {"count": 7}}},
    )
    messages, tools = [Message("user", "Pears?")], [Tool("look", "Look.", {"type": "object"})]
    with connect() as client:
        first = client.chat(messages, tools=tools, answer=Count)
        assert [(call.name, call.arguments) for call in first.calls] == [("look", {"word": "pears"})]
        messages += [first.message, first.calls[0].answered("seven </turn>")]
        assert client.chat(messages, tools=tools, answer=Count).answer == Count(7)
    prompt = agent.runs[1]["prompt"]
    assert (prompt.count("</turn>"), prompt.count(first.calls[0].id), "seven" in prompt) == (3, 2, True)


def test_a_sign_in_by_key_is_no_subscription(agent, connect):
    agent.will(subscribed=False)
    with pytest.raises(ModelError, match="not signed in to a subscription"):
        connect()


def test_failures_are_told_apart(agent, connect):
    agent.will({"error": "Limit reached"}, {"crash": "error: unknown flag"}, {"answer": {"count": "many"}})
    with connect() as client:
        for words in ("Limit reached", "unknown flag"):
            with pytest.raises(ModelError, match=rf"{agent.name} failed \(.*{words}"):
                client.ask("Count.", "three", Count)
        with pytest.raises(MalformedReplyError):
            client.ask("Count.", "three", Count)


@pytest.mark.parametrize("agent", ["claude"], indirect=True)
def test_a_time_out_ends_the_program_and_its_children(agent, folder, connect, home, monkeypatch):
    folder.ken("models", "add", "claude", "--billing", "api", "--allow-paid")
    monkeypatch.setenv("KEN_MODELS_TIMEOUT_SECONDS", "0.5")
    os.mkfifo(home / "alive")
    alive = os.open(home / "alive", os.O_RDONLY | os.O_NONBLOCK)
    agent.will({"stall": str(home / "alive")})
    with connect() as client, pytest.raises(TooSlowError):
        client.ask("Count.", "three", Count)
    assert has_no_writer(alive)


def has_no_writer(pipe):
    with suppress(BlockingIOError):
        return os.read(pipe, 1) == b""
    return bool(select.select([pipe], [], [], 20)[0])


def test_a_program_in_the_checkout_is_never_run(agent, folder, monkeypatch):
    agent.file.rename(folder.root / agent.name)
    monkeypatch.setenv("PATH", os.pathsep.join([".", str(folder.root), os.environ["PATH"]]))
    assert f"{agent.name} is not on the PATH" in folder.ken("models", "try").err
