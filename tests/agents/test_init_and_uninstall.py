import json
import os
import pty
import subprocess
import sys
import tomllib

import pytest

from codeken.agents.adapters import AGENTS
from codeken.agents.setup.pieces import HOOK_COMMAND

OTHERS = {
    ".mcp.json": b'{\r\n\t"mcpServers": {\r\n\t\t"db": {"command": "db"}\r\n\t}\r\n}',
    ".claude/settings.json": b"""\xef\xbb\xbf{
    // Ours.
    "hooks": {
        "PostToolUse": [
            {"matcher": "Edit", "hooks": [{"type": "command", "command": "token hook"}]}, // Formats.
        ],
        "PreCompact": [ ],
    },
}
""",
    ".codex/config.toml": b'model = "o9"  # caf\xe9\n\n[mcp_servers.db]\ncommand = "db"\n\n\n# The end',
    ".gemini/settings.json": b'{"theme":"dark","hooks":{}}',
    ".cursor/hooks.json": b'{\n  "version": 1\n}\n',
    ".vscode/mcp.json": '{\n  "servers": {\n    /* none */\n  }\n}\n'.encode("utf-16"),
    ".pi/mcp.json": b"",
    "opencode.jsonc": b"// Nothing yet",
    "AGENTS.md": b"# Rules\r\n\r\nKeep `<!-- ken:begin -->` and ## Finding and changing code as they are.",
}


def tree(root):
    paths = (path for path in root.rglob("*") if ".git" not in path.relative_to(root).parts)
    return {
        path.relative_to(root).as_posix(): (path.is_file() and path.read_bytes(), path.lstat().st_mode)
        for path in paths
    }


def settings(root):
    return {path: content for path, content in tree(root).items() if not path.startswith(".ken")}


def actions(result):
    return {file["path"]: file["action"] for file in result["files"]}


@pytest.mark.parametrize("others", [{}, OTHERS], ids=["bare", "with other settings"])
def test_a_second_init_changes_no_byte_and_uninstall_leaves_what_was_there(shop, home, others):
    shop.write(others)
    (shop.root / ".github/hooks").mkdir(parents=True)
    before = tree(shop.root)
    first = shop.json("init", "--agent", "all")
    assert first["agents"] == list(AGENTS) and first["index"]["files"] >= 3
    assert set(actions(first).values()) <= {"create", "update"}
    wired = settings(shop.root)
    assert set(actions(shop.json("init", "--yes")).values()) == {"unchanged"}
    assert settings(shop.root) == wired
    written = b"".join(content or b"" for content, _ in wired.values())
    assert [place for place in (shop.root, home, sys.prefix) if str(place).encode() in written] == []
    assert shop.json("uninstall")["agents"] == list(AGENTS)
    assert tree(shop.root) == before
    assert "nothing of ken's" in shop.ken("uninstall").out


def test_what_is_written_is_what_the_clients_read(shop):
    shop.ken("init", "--agent", "claude", "--agent", "codex,gemini")
    server = {"command": "ken", "args": ["mcp"]}
    assert json.loads(shop.read(".mcp.json")) == {
        "mcpServers": {"ken": server | {"type": "stdio", "alwaysLoad": True}}
    }
    assert tomllib.loads(shop.read(".codex/config.toml")) == {
        "mcp_optional_startup_grace_ms": 10_000,
        "mcp_servers": {"ken": server},
    }
    for path, timeout in (
        (".claude/settings.json", 10),
        (".codex/hooks.json", 10),
        (".gemini/settings.json", 1e4),
    ):
        hook = {"type": "command", "command": "ken hook 2>/dev/null || true", "timeout": timeout}
        assert json.loads(shop.read(path))["hooks"]["SessionStart"] == [{"hooks": [hook]}]


def test_an_entry_follows_the_style_of_its_file(shop):
    shop.write(OTHERS).ken("init", "--agent", "fx")
    joint = b'\t\t"db": {"command": "db"},\r\n\t\t"ken": {\r\n\t\t\t"command": "ken",\r\n'
    assert joint in (shop.root / ".mcp.json").read_bytes()
    assert (shop.root / "AGENTS.md").read_bytes().endswith(b"what broke.\r\n<!-- ken:end -->")


def test_the_hook_command_succeeds_in_silence_where_ken_is_missing(tmp_path):
    done = subprocess.run(HOOK_COMMAND, shell=True, env={"PATH": str(tmp_path)}, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


@pytest.mark.parametrize(
    "pair", [("claude", "fx"), ("fx", "claude"), ("copilot", "vscode"), ("vscode", "copilot")]
)
def test_what_another_agent_shares_stays_until_that_one_goes(shop, pair):
    staying, leaving = pair
    before = tree(shop.write(OTHERS).root)
    shop.ken("init", "--agent", staying)
    with_one = settings(shop.root)
    shop.ken("init", "--agent", leaving)
    shop.ken("uninstall", "--agent", leaving)
    assert settings(shop.root) == with_one
    shop.ken("uninstall", "--agent", staying)
    assert tree(shop.root) == before


def test_a_clone_without_the_receipt_can_uninstall(shop, tmp_path, monkeypatch):
    before = settings(shop.root)
    shop.ken("init", "--agent", "all")
    monkeypatch.setenv("KEN_HOME", str(tmp_path / "teammate"))
    shop.ken("uninstall")
    assert settings(shop.root) == before


@pytest.mark.parametrize("flags", [[], ["--user"]])
def test_uninstall_says_that_a_push_still_waits(shop, flags):
    hint = " ".join(["`ken quiz uninstall", *flags]) + "` removes them"
    assert hint not in shop.ken("uninstall", *flags).out
    shop.ken("quiz", "install", *flags)
    assert hint in shop.ken("uninstall", *flags).out


def test_what_the_user_added_in_between_stays(shop):
    shop.ken("init", "--agent", "claude,codex,cursor,fx")
    own = {"type": "command", "command": "lint"}
    claude, cursor = (json.loads(shop.read(path)) for path in (".claude/settings.json", ".cursor/hooks.json"))
    claude["hooks"]["PostToolUse"][0]["hooks"].append(own)
    cursor["hooks"]["stop"] = [own]
    shop.write(".claude/settings.json", json.dumps(claude | {"model": "big"}, indent=4))
    shop.write(".cursor/hooks.json", json.dumps(cursor))
    shop.write(".codex/config.toml", shop.read(".codex/config.toml") + "# Mine.\n[tui]\ntheme = 'x'\n")
    shop.write("AGENTS.md", "Before.\n\n" + shop.read("AGENTS.md") + "After.\n")
    shop.write(".mcp.json", shop.read(".mcp.json").replace("\n    }\n", "\n    } // Mine.\n"))
    assert shop.ken("uninstall").code == 0
    left = json.loads(shop.read(".claude/settings.json"))
    assert (left["model"], list(left["hooks"]), left["hooks"]["PostToolUse"][0]["hooks"]) == (
        "big",
        ["PostToolUse"],
        [own],
    )
    assert json.loads(shop.read(".cursor/hooks.json")) == {"version": 1, "hooks": {"stop": [own]}}
    assert shop.read(".codex/config.toml") == "# Mine.\n[tui]\ntheme = 'x'\n"
    assert shop.read("AGENTS.md") == "Before.\nAfter.\n"
    assert "// Mine." in shop.read(".mcp.json") and "ken" not in shop.read(".mcp.json")


def test_an_older_entry_is_replaced_and_the_users_additions_to_it_stay(shop):
    old = {"hooks": [{"type": "command", "command": "/opt/bin/ken hook --old"}]}
    shop.write(
        {
            ".claude/settings.json": json.dumps({"hooks": {"SessionStart": [old, old], "Stop": [old]}}),
            ".mcp.json": '{"mcpServers": {"ken": {"command": "/opt/bin/ken", "env": {"KEN_JOBS": "1"}}}}',
            ".codex/config.toml": '[mcp_servers]\nken = { command = "/opt/bin/ken", args = ["mcp"] }\n',
            ".pi/extensions/ken.js": "// Written by `ken init` long ago\n",
            "AGENTS.md": "A\n<!-- ken:begin -->\nOld words.\n<!-- ken:end -->\nB\n",
        }
    )
    assert shop.ken("init", "--agent", "claude,codex,pi,fx").code == 0
    text = b"".join(content or b"" for content, _ in settings(shop.root).values()).decode()
    assert not any(word in text for word in ("/opt/bin", '"Stop"', "long ago", "Old words"))
    assert len(json.loads(shop.read(".claude/settings.json"))["hooks"]["SessionStart"]) == 1
    assert json.loads(shop.read(".mcp.json"))["mcpServers"]["ken"]["env"] == {"KEN_JOBS": "1"}
    assert shop.read("AGENTS.md").endswith("<!-- ken:end -->\nB\n")
    shop.ken("uninstall")
    assert shop.read(".codex/config.toml") == "[mcp_servers]\n"


def test_opencodes_entry_is_found_in_whichever_of_its_two_files_holds_it(repo):
    repo.write("opencode.jsonc", "{}\n").ken("init", "--agent", "opencode")
    repo.write("opencode.json", "{}\n").ken("uninstall")
    assert repo.read("opencode.jsonc") == repo.read("opencode.json") == "{}\n"


def test_a_choice_of_the_full_profile_stays(repo):
    repo.ken("init", "--agent", "claude,codex")
    for path in (".mcp.json", ".codex/config.toml"):
        repo.write(path, repo.read(path).replace('["mcp"]', '["mcp", "--profile", "full"]'))
    assert set(actions(repo.json("init", "--agent", "claude,codex")).values()) == {"unchanged"}


@pytest.mark.parametrize(
    ("path", "content", "why"),
    [
        (".mcp.json", '{\n"mcpServers": {', "it is not JSON (line 2"),
        (".mcp.json", "{} /* open", "it is not JSON"),
        (".mcp.json", "{,}", "it is not JSON"),
        (".mcp.json", "[" * 100_000, "nested too deeply"),
        (".mcp.json", '"' + '\\"' * 200_000, "it is not JSON"),
        (".mcp.json", "[]", "not a JSON object"),
        (".mcp.json", b"\0\1\2", "not text"),
        (".mcp.json", '{"mcpServers": null}', '"mcpServers" is not an object'),
        (".mcp.json", '{"mcpServers": {"ken": {"command": "broken-token"}}}', "another program"),
        (".claude/settings.json", '{"hooks": {"PreToolUse": {}}}', '"PreToolUse" is not a list'),
        (".codex/config.toml", "model = ", "it is not TOML"),
        (".codex/config.toml", "mcp_servers = { db = { command = 'db' } }", "inline"),
        (".pi/extensions/ken.js", "export default () => {};", "ken did not write it"),
        ("AGENTS.md", "<!-- ken:begin -->\nMine.\n", "do not pair up"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_file_that_cannot_be_edited_is_left_alone_and_the_user_is_told_what_to_add(
    repo, path, content, why
):
    before = settings(repo.write(path, content).root)[path]
    run = repo.ken("init", "--agent", "claude,codex,pi,fx")
    told, _, rest = run.out.partition(f"left {path} alone")[2].partition("add this:\n")
    assert run.code == 1 and why in told and "ken" in rest.partition("\ncreated")[0]
    assert (repo.root / ".codex/hooks.json").exists()
    repo.ken("uninstall")
    assert settings(repo.root)[path] == before


def test_uninstall_names_a_broken_file_that_holds_ken(repo):
    repo.ken("init", "--agent", "claude")
    repo.write(".mcp.json", repo.read(".mcp.json") + "}")
    run = repo.ken("uninstall")
    assert run.code == 1 and "take out ken's MCP server by hand" in run.out


def test_no_link_leads_a_write_out_of_the_work_tree(repo, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "mcp.json").write_text("{}")
    (repo.root / ".claude").symlink_to(outside)
    (repo.root / ".mcp.json").symlink_to(outside / "mcp.json")
    (repo.root / ".cursor").symlink_to(".git")
    (repo.root / "AGENTS.md").symlink_to(repo.write(".env", "KEY=1\n").root / ".env")
    before = tree(outside)
    assert set(actions(repo.json("init", "--agent", "claude,cursor,fx")).values()) == {"left alone"}
    assert tree(outside) == before and repo.read(".env") == "KEY=1\n"


def test_a_link_within_the_repository_and_a_files_mode_are_kept(repo):
    repo.write({"CLAUDE.md": "Rules.\n", ".mcp.json": "{}\n", ".pi/mcp.json": "{}\n"})
    (repo.root / "AGENTS.md").symlink_to("CLAUDE.md")
    (repo.root / ".mcp.json").chmod(0o640)
    (repo.root / ".pi/mcp.json").chmod(0o444)
    assert "it is read-only" in repo.ken("init", "--agent", "fx,pi").out
    assert (repo.root / "AGENTS.md").is_symlink() and "ken:begin" in repo.read("CLAUDE.md")
    assert (repo.root / ".mcp.json").stat().st_mode & 0o777 == 0o640


def test_a_dry_run_shows_the_text_and_writes_nothing(shop, home):
    before = tree(shop.root), tree(home)
    out = shop.ken("init", "--agent", "codex", "--dry-run").out
    assert "will create .codex/config.toml" in out and "\n[mcp_servers.ken]\n" in out and "/hooks" in out
    assert (tree(shop.root), tree(home)) == before
    shop.ken("init", "--agent", "codex")
    wired = tree(shop.root)
    assert "will delete .codex/hooks.json" in shop.ken("uninstall", "--dry-run").out
    assert tree(shop.root) == wired


def test_user_settings_are_written_only_when_asked_for(shop, home, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(home / "elsewhere"))
    (home / "dotfiles").mkdir()
    (home / "dotfiles/claude").write_text('{"projects": {}}')
    (home / ".claude.json").symlink_to("dotfiles/claude")
    in_home, in_repository = tree(home), settings(shop.root)
    written = actions(shop.json("init", "--user", "--agent", "all"))
    assert {"~/.claude.json", "~/elsewhere/hooks.json", "~/.config/opencode/plugins/ken.js"} <= written.keys()
    assert "ken" in json.loads((home / "dotfiles/claude").read_text())["mcpServers"]
    assert settings(shop.root) == in_repository
    assert shop.json("uninstall")["files"] == []
    shop.ken("uninstall", "--user")
    assert tree(home) == in_home


def test_an_index_that_was_there_or_that_holds_notes_stays(shop, folder):
    shop.ken("index")
    folder.write("a.py", "def f(): ...\n").ken("init", "--agent", "claude")
    assert folder.ken("note", "add", "f", "Mind this.").code == 0
    shop.ken("init", "--agent", "claude")
    for project in (shop, folder):
        project.ken("uninstall")
        assert (project.root / ".ken/graph.db").exists()


@pytest.fixture
def without_agents(monkeypatch):
    monkeypatch.setattr("codeken.agents.setup.survey.program_outside", lambda name, root: name == "gemini")


def test_agents_are_found_by_their_files_and_programs(shop, home, without_agents):
    (home / ".codex").mkdir()
    shop.write("CLAUDE.md", "Rules.\n")
    assert shop.json("init", "--dry-run")["agents"] == ["claude", "codex", "gemini"]


def test_misuse_is_refused_before_anything_is_written(shop):
    before = tree(shop.root)
    assert "--yes" in shop.ken("init").err
    assert "claude" in shop.ken("init", "--agent", "codex", "--agent", "cluade").err
    assert tree(shop.root) == before


def on_a_terminal(repo, typed):
    ours, theirs = pty.openpty()
    os.write(ours, typed.encode())
    command = [sys.executable, "-m", "codeken", "init"]
    done = subprocess.run(
        command, cwd=repo.root, stdin=theirs, stderr=theirs, stdout=subprocess.PIPE, timeout=60
    )
    os.close(theirs)
    shown = os.read(ours, 65_536).decode()
    os.close(ours)
    return done.returncode, shown


def test_on_a_terminal_it_asks_which_agents_and_shows_what_it_will_write(repo):
    code, shown = on_a_terminal(repo, "fz\nfx\nn\n")
    assert code == 2 and 'no agent "fz"' in shown and "will create AGENTS.md" in shown
    assert tree(repo.root) == {}
    assert on_a_terminal(repo, "fx\n\n")[0] == 0
    assert "ken:begin" in repo.read("AGENTS.md")


def test_an_agent_is_offered_no_way_to_change_its_own_settings():
    from codeken.surfaces.mcp.tools import offered

    assert not {"init", "uninstall", "doctor"} & offered().keys()


def test_the_instructions_name_commands_and_stay_as_they_are_when_the_code_grows(shop):
    shop.ken("init", "--agent", "fx")
    block = shop.read("AGENTS.md")
    assert "ken context" in block and len(block) < 1500
    shop.write("more.py", "def more(): ...\n").commit()
    assert shop.ken("index").code == shop.ken("init", "--agent", "fx").code == 0
    assert shop.git("status", "--porcelain") == ""
