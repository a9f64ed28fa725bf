"""What an agent hears at the start, and after its edits."""

import random
import sqlite3
from contextlib import closing

import pytest

BROKEN = "error call-mismatch shop/orders.py:5 Cart.total now needs `tip`; this call passes 1 argument"
BREAK = ("shop/cart.py", "self, tax", "self, tax, tip")
MEND = ("shop/cart.py", "self, tax, tip", "self, tax")


def test_the_start_has_the_usage_the_memory_the_open_errors_and_the_map(agent, shop):
    shop.ken("memory", "add", "Money is kept in cents")
    shop.write("shop/cart.py", shop.read("shop/cart.py").replace(*BREAK[1:]))
    text = agent.start()
    for part in ("`context", "Money is kept in cents", BROKEN, shop.ken("map", "--budget", 800).out.strip()):
        assert part in text
    assert agent.edit("shop/cart.py", "100", "200") == []


def test_a_subagent_and_a_compacted_conversation_get_their_bearings_too(agent):
    first = agent.start()
    assert agent.start("compact") == agent.other(subagent="helper").context("SubagentStart") == first != ""


def test_a_finding_is_told_once_to_each_conversation_though_its_line_moves(agent):
    assert agent.edit("shop/cart.py", "100", "200") == []
    assert agent.edit(*BREAK) == [BROKEN]
    assert agent.edit("shop/orders.py", "def checkout", "\n\ndef checkout") == []
    assert agent.edit("shop/cart.py", "200", "300") == []
    assert agent.other("two").edit("shop/cart.py", "300", "400") == [
        BROKEN.replace(":5", ":7").replace("now ", "")
    ]


@pytest.mark.parametrize(
    ("mend", "again"),
    [(MEND, BREAK), (("shop/orders.py", "(20)", "(20, 1)"), ("shop/orders.py", "(20, 1)", "(20)"))],
)
def test_a_finding_that_was_mended_and_comes_back_is_told_again(agent, mend, again):
    assert agent.edit(*BREAK) == [BROKEN]
    assert agent.edit(*mend) == []
    (told,) = agent.edit(*again)
    assert told.startswith("error call-mismatch shop/orders.py:5 ")


def test_a_second_broken_call_of_the_same_wording_is_news(agent):
    assert agent.edit(*BREAK) == [BROKEN]
    (told,) = agent.edit(
        "shop/orders.py", "    return cart.total(20)", "    return cart.total(20)\n    return cart.total(20)"
    )
    assert told.startswith("error call-mismatch shop/orders.py:6 ")


def test_taking_back_an_uncommitted_function_names_its_new_caller(agent):
    function = "def rounded(amount):\n    return amount\n\n\nclass Cart"
    assert agent.edit("shop/cart.py", "class Cart", function) == []
    assert agent.edit("shop/orders.py", "import Cart", "import Cart, rounded") == []
    (told,) = agent.edit("shop/cart.py", function, "class Cart")
    assert told.startswith("error broken-import shop/orders.py:1 ")


@pytest.mark.parametrize(
    "command", ["rm shop/cart.py", "python fix.py", "for f in a; do rm $f; done", "ls > x"]
)
def test_an_edit_through_the_shell_is_checked(agent, shop, command):
    shop.remove("shop/cart.py")
    assert "error broken-import shop/orders.py:1" in agent.shell(command)["additionalContext"]


@pytest.mark.parametrize("seed", range(3))
def test_each_error_of_a_whole_check_is_told_as_it_appears(agent, shop, seed):
    chance = random.Random(seed)
    choices = {
        "a.py": ["def f(x): ...\n", "def f(x, y): ...\n", "def g(x): ...\n"],
        "b.py": ["from a import *\n", "def f(x, y, z): ...\n", "from a import *\nz = 1\n"],
        "c.py": ["import b\nb.f(1)\n", "import b\nb.f(1, 2)\n", "import b\n", "import b\nb.f(1)\nz = 1\n"],
    }
    shop.write({path: texts[0] for path, texts in choices.items()}).commit()
    earlier = set()
    for _ in range(25):
        path = chance.choice(list(choices))
        shop.write(path, chance.choice(choices[path]))
        told = agent.shell("make").get("additionalContext", "").splitlines()
        errors = {
            f"error {one['rule']} {one['path']}:{one['line']}"
            for one in shop.json("check")["findings"]
            if one["severity"] == "error"
        }
        told_errors = {" ".join(line.split()[:3]) for line in told if line.startswith("error")}
        assert errors - earlier <= told_errors <= errors
        earlier = errors


def test_an_edit_through_powershell_is_checked(agent, shop):
    shop.write(BREAK[0], shop.read(BREAK[0]).replace(*BREAK[1:]))
    command = {"command": r"Set-Content -Path .\shop\cart.py -Value $text"}
    reply = agent.tool("PostToolUse", "PowerShell", command, tool_response={"stdout": ""})
    assert BROKEN in reply["additionalContext"]


def test_a_failed_command_may_have_edited_too(agent, shop):
    shop.remove("shop/cart.py")
    reply = agent.tool("PostToolUseFailure", "Bash", {"command": "make fix"}, error="Exit code 2")
    assert "shop/orders.py:1" in reply["additionalContext"]


def test_a_command_that_only_reads_starts_no_check(agent, shop):
    shop.remove("shop/cart.py")
    assert agent.shell("git status --short && ls -la | head -n 3") == {}
    assert agent.shell("touch x") != {}


def test_a_codex_patch_is_checked(agent, shop):
    shop.write("shop/cart.py", shop.read("shop/cart.py").replace(*BREAK[1:]))
    patch = {"command": "*** Begin Patch\n*** Update File: shop/cart.py\n@@\n*** End Patch\n"}
    reply = agent.tool("PostToolUse", "apply_patch", patch, turn_id="t", tool_response="Exit code: 0")
    assert BROKEN in reply["additionalContext"]


def test_a_long_list_is_cut_and_says_so(agent, shop, monkeypatch):
    monkeypatch.setenv("KEN_HOOKS_EDIT_FINDINGS", "2")
    shop.write("more.py", "from shop.cart import Cart\n" + "Cart().total(1)\n" * 4).commit()
    assert agent.edit(*BREAK)[2:] == ["... 3 more; `ken check` lists all"]


def test_notes_are_told_only_on_request(agent, monkeypatch):
    assert agent.edit("shop/cart.py", "class Cart", "def _unused():\n    pass\n\n\nclass Cart") == []
    monkeypatch.setenv("KEN_HOOKS_EDIT_SEVERITY", "info")
    (told,) = agent.edit("shop/cart.py", "pass", "return")
    assert told.startswith("info dead-code shop/cart.py:1 ")


def test_an_edit_in_a_nested_work_tree_is_checked_there(agent, shop):
    shop.git("worktree", "add", "--quiet", "trees/topic")
    shop.ken("index", cwd="trees/topic")
    assert agent.edit(f"trees/topic/{BREAK[0]}", *BREAK[1:]) == [BROKEN]


@pytest.mark.parametrize("tree", ["trees/topic", "../topic"])
def test_a_tool_or_a_command_is_followed_into_another_work_tree(agent, shop, tree):
    shop.git("worktree", "add", "--quiet", tree)
    shop.ken("index", cwd=tree)
    assert agent.edit(f"{tree}/{BREAK[0]}", *BREAK[1:]) == [BROKEN]
    assert BROKEN in agent.other("two").shell(f"cd {tree}/shop && make")["additionalContext"]
    assert agent.other("three").shell(f"cd {tree} && ls; cd - && make") == {}


def test_a_command_that_leaves_for_another_repository_is_checked_at_home(agent, shop):
    shop.git("init", "--quiet", "../other")
    shop.write(BREAK[0], shop.read(BREAK[0]).replace(*BREAK[1:]))
    assert BROKEN in agent.shell("cd ../other && make")["additionalContext"]


@pytest.mark.parametrize("flags", [[], ["--amend"]])
def test_a_command_that_edits_and_commits_is_checked_once(agent, shop, flags):
    agent.start()
    shop.write(BREAK[0], shop.read(BREAK[0]).replace(*BREAK[1:]))
    shop.git("commit", "--quiet", "-am", "Tip", *flags)
    assert BROKEN in agent.shell("./edit && git commit -am Tip")["additionalContext"]
    assert agent.shell("git commit -am Nothing") == {}


def test_a_commit_repeats_no_finding_and_a_switch_of_branches_brings_none(agent, shop):
    assert agent.edit(*BREAK) == [BROKEN]
    shop.commit()
    assert agent.shell("git commit -am Tip") == {}
    for revision in ("HEAD^", "-"):
        shop.git("checkout", "--quiet", revision)
        assert agent.shell(f"git checkout {revision} && git commit") == {}


def test_the_first_index_runs_once_in_the_background_and_the_map_follows(shop, agent, eventually):
    (shop.root / ".ken/graph.db").unlink()
    text = agent.start()
    assert "indexing this repository in the background" in text
    assert "## map" not in text
    eventually(lambda: not (shop.root / ".ken/indexing").exists())
    assert shop.json("status", "--no-refresh")["epoch"] == 1
    assert agent.edit(*BREAK) == [BROKEN]
    assert "## map" in agent.shell("make")["additionalContext"]
    assert agent.shell("make") == {}


def test_the_index_in_the_background_also_surveys_the_routes_that_a_check_needs(shop, agent, eventually):
    shop.write({"client.py": "import requests\nrequests.get('/items')\n"})
    (shop.root / ".ken/graph.db").unlink()
    agent.start()
    eventually(lambda: not (shop.root / ".ken/indexing").exists())
    with closing(sqlite3.connect(shop.root / ".ken/facts.db")) as cache:
        assert cache.execute("SELECT count(*) FROM cache WHERE key LIKE '% survey %'").fetchall() == [(1,)]


def test_a_prompt_gets_its_digest_only_on_request_and_when_locate_is_confident(agent, monkeypatch):
    task = "Cart.total should round the tax to whole cents"
    assert agent.context("UserPromptSubmit", prompt=task) == ""
    monkeypatch.setenv("KEN_HOOKS_PROMPT", "true")
    assert agent.context("UserPromptSubmit", prompt="thanks, please carry on with it") == ""
    assert "return 100 + tax" in agent.context("UserPromptSubmit", prompt=task)
    assert agent.context("UserPromptSubmit", prompt=task) == ""
    agent.repo.write({f"rules/r{number}.py": "def apply():\n    return 'voucher'\n" for number in range(12)})
    assert agent.context("UserPromptSubmit", prompt="the voucher is applied twice") == ""
    monkeypatch.setenv("KEN_HOOKS_PROMPT_CONFIDENCE", "0.1")
    assert "rules/r" in agent.context("UserPromptSubmit", prompt="the voucher is applied twice")


def test_a_client_that_runs_two_hook_files_hears_one_answer(agent, shop):
    start = {"hook_event_name": "sessionStart", "conversation_id": "c", "workspace_roots": [str(shop.root)]}
    assert ["## map" in agent.run(start).out for _ in range(2)] == [True, False]


@pytest.mark.parametrize("variable", ["KEN_DISABLED=1", "KEN_HOOKS_START=false KEN_HOOKS_EDIT=off"])
def test_hooks_can_be_switched_off(agent, monkeypatch, variable):
    for assignment in variable.split():
        monkeypatch.setenv(*assignment.split("="))
    assert (agent.start(), agent.edit(*BREAK)) == ("", [])


def test_a_checkouts_config_steers_hooks_only_while_it_is_trusted(agent, shop):
    shop.write("ken.toml", '[hooks]\nstart = false\n[check.severity]\ncall-mismatch = "off"\n').commit()
    assert agent.start() != ""
    assert agent.edit(*BREAK) == [BROKEN]
    assert shop.json("check")["findings"] == []
    status = shop.ken("trust", "--status")
    assert (status.code, "hooks.start, check.severity" in status.out) == (1, True)

    assert shop.ken("trust").code == shop.ken("trust", "--status").code == 0
    assert (agent.start(), agent.edit("shop/cart.py", "100", "200")) == ("", [])

    shop.write("ken.toml", shop.read("ken.toml") + "# edited\n")
    assert shop.json("trust", "--status")["state"] == "changed"
    assert BROKEN in agent.start()
    shop.ken("trust")
    assert shop.json("untrust")["was_pinned"]
    assert shop.json("trust", "--status")["state"] == "untrusted"
