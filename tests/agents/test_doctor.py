import json
import os
import shutil
import sys

import pytest

from codeken.agents.hooks import log


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """A PATH that holds git alone, until a test adds to it."""
    folder = tmp_path / "bin"
    folder.mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(folder))
    return folder


def install(path, script):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def problems(project, status="fault"):
    result = project.json("doctor")
    found = [check for check in result["checks"] if check["status"] == status]
    assert all(check["remedy"] for check in found)
    return {check["name"]: f"{check['message']}; {check['remedy']}" for check in found}


def test_a_sound_set_up_passes_with_its_commands_really_run(shop, programs):
    install(programs / "ken", f'exec "{sys.executable}" -m codeken "$@"')
    shop.ken("init", "--agent", "all")
    run = shop.ken("doctor")
    assert (run.code, run.out.splitlines()[-1]) == (0, "0 faults, 0 warnings"), run.out
    assert "`ken mcp` listed 7 tools" in run.out and "`ken hook` answered" in run.out
    assert "ok  agents  fx: .mcp.json, AGENTS.md" in run.out


def test_a_missing_or_broken_ken_is_a_fault_of_both_commands(shop, programs):
    shop.ken("init", "--agent", "claude")
    found = problems(shop)
    assert found.keys() == {"server", "hook"} and "not on PATH" in found["server"]
    install(programs / "ken", "echo 'No module named mcp' >&2; exit 1")
    assert "No module named mcp" in problems(shop)["server"]
    assert shop.ken("doctor").code == 1


def test_nothing_that_a_checkout_names_or_holds_is_run(shop, programs, tmp_path, monkeypatch):
    mark = tmp_path / "ran"
    install(shop.root / "tools/ken", f": > {mark}")
    monkeypatch.setenv("PATH", os.pathsep.join(["tools", str(shop.root / "tools"), str(programs)]))
    shop.ken("init", "--agent", "claude,codex")
    shop.write(".mcp.json", json.dumps({"mcpServers": {"ken": {"command": "tools/ken", "args": ["mcp"]}}}))
    shop.write(".codex/hooks.json", shop.read(".codex/hooks.json").replace("ken hook", "tools/ken hook"))
    out = shop.ken("doctor").out
    assert (
        "claude: .mcp.json differs from the MCP server that ken installs; run `ken init --agent claude`"
        in out
    )
    assert "codex: .codex/hooks.json differs" in out and "only inside this checkout" in out
    assert not mark.exists()


def test_each_damaged_thing_is_a_fault_of_its_own(shop, programs):
    shop.ken("init", "--agent", "pi")
    shop.ken("note", "add", "Cart", "Mind the tax.")
    shop.write({".ken/graph.db": "x" * 5000, ".git/ken/state.db": "x" * 5000, "ken.toml": "limits = ["})
    shop.write(".pi/mcp.json", shop.read(".pi/mcp.json") + "}").remove(".pi/extensions/ken.js")
    found = problems(shop)
    assert found.keys() == {"config", "graph", "state", "agents"}
    assert "ken index --force" in found["graph"] and "backup" in found["state"]
    assert "lacks ken's hooks" in found["agents"]
    assert shop.read(".git/ken/state.db") == "x" * 5000


def test_no_probe_sets_a_damaged_state_aside(shop, programs):
    install(programs / "ken", f'exec "{sys.executable}" -m codeken "$@"')
    shop.ken("init", "--agent", "claude")
    shop.write(".git/ken/state.db", "x" * 5000)
    assert problems(shop).keys() == {"state"}
    assert shop.read(".git/ken/state.db") == "x" * 5000


def test_a_missing_git_and_a_missing_grammar_are_faults(folder, programs, monkeypatch):
    (programs / "git").unlink()
    problem = "its grammar is not installed; run `pip install tree-sitter-go`"
    monkeypatch.setattr("codeken.languages.registry.problem", lambda name: problem * (name == "go"))
    assert problems(folder) == {"git": "git is not on PATH; install it", "grammars": f"go: {problem}"}
    assert not (folder.root / ".ken").exists()


def test_trust_unwired_agents_and_past_failures_are_warnings(shop, programs):
    shop.write({"ken.toml": "jobs = 1\n", "CLAUDE.md": "Rules.\n"}).ken("trust")
    shop.write("ken.toml", "jobs = 2\n")
    for _ in range(3):
        log.record(str(shop.root), "the payload is not JSON")
    found = problems(shop, "warning")
    assert "has changed" in found["trust"] and "not wired: claude" in found["agents"]
    assert "and 2 earlier: the payload is not JSON" in found["hook log"]
    assert shop.ken("doctor").code == 0
    shop.ken("untrust")
    assert "trust" not in problems(shop, "warning")
    assert "hooks.edit" in problems(shop.write("ken.toml", "[hooks]\nedit = false\n"), "warning")["trust"]
