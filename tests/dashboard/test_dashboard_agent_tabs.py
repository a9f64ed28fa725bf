import json
import sys

TOKEN = "ghp_" + "a1B2c3D4e" * 4
PASSES = "".join(f"tests/test_a.py::test_{number} PASSED [ 10%]\n" for number in range(100))


async def test_gain_has_a_bar_for_each_command(opened, shop):
    async with opened("gain") as user:
        await user.sees("No outline, ledger or filter was at work")
        shop.ken("--json", "filter", "apply", "--exit-code", "0", "--", "pytest", "-v", stdin=PASSES)
        net = shop.json("gain")["totals"]["net"]
        await user.presses("r")
        await user.sees(f"filter: pytest 1 ~{net:,}", "████████████ before")
        await user.presses("b")
        await user.sees("source runs", f"filter 1 ~{net:,}")


async def test_cost_regroups_and_widens(opened, agent_ran):
    agent_ran("ls", "")
    agent_ran("ls", "")
    async with opened("cost") as user:
        await user.sees("for 2 replies · last 30 days, this project", "2,000 input, 400 output")
        await user.presses("b", "s", "a")
        await user.sees("claude-opus-5 2 2,400", "last 7 days, all projects")


async def test_filters_stand_raw_beside_filtered(opened, home):
    (home / "ken/filters").mkdir(parents=True)
    (home / "ken/filters/deploy.toml").write_text(
        'commands = ["deploy"]\ndrop = ["^DEBUG"]\n'
        f"[[cases]]\nraw = {json.dumps('[b]done' + 30 * (chr(10) + 'DEBUG step'))}\n"
        '[[cases]]\nraw = "it failed"\nexit_code = 3\n'
    )
    async with opened("filters") as user:
        await user.sees("deploy user active 2", "raw: 31 lines", "[b]done [b]done", "- DEBUG step")
        await user.presses("c")
        await user.sees("case 2/2, exit 3", "it failed it failed")


async def test_discover_leads_to_a_filter_or_to_the_studio(opened, agent_ran):
    agent_ran("pytest -v", PASSES)
    agent_ran("deploy", "done\n")
    async with opened("discover") as user:
        await user.sees("pytest yes 1", "deploy none 1")
        await user.presses("enter")
        await user.sees("pytest bundled active", "raw:")
        await user.presses("8", "down", "enter")
        await user.sees("filter deploy command deploy", "a new filter")


async def test_secrets_stay_masked_and_hosts_are_listed(opened, agent_ran):
    agent_ran("curl https://api.example.com/v1", f"token {TOKEN}")
    async with opened("secrets") as user:
        await user.sees("1 credential", "github-token ghp_****", "one.jsonl:2")
        assert TOKEN[4:12] not in user.words
        await user.presses("0")
        await user.sees("unlisted api.example.com 1", "tools Bash")


async def test_the_prompt_audit_starts_a_server_only_after_a_yes(opened, shop, home):
    marker = home / "started"
    server = {"command": sys.executable, "args": ["-c", f"open({str(marker)!r}, 'w')"]}
    (home / ".claude").mkdir()
    (home / ".claude.json").write_text(json.dumps({"mcpServers": {"tickets": server}}))
    shop.write("CLAUDE.md", "Be brief.\n" * 40)
    async with opened("prompt") as user:
        await user.sees("claude instructions CLAUDE.md ~", "tickets ?", "1 server not weighed")
        await user.presses("w")
        await user.sees("Start these MCP servers?")
        assert not marker.exists()
        await user.presses("y")
        await user.until(marker.exists)


async def test_the_doctor_puts_what_is_wrong_first_with_its_remedy(opened, home):
    (home / ".claude").mkdir()
    async with opened("doctor") as user:
        await user.sees("ok git", "outcome warning", "remedy")


def test_filter_show_prints_each_case_raw_and_filtered(shop):
    case = shop.json("filter", "show", "pytest")["cases"][0]
    assert len(case["shown"]) < len(case["raw"])
    printed = shop.ken("filter", "show", "pytest").out
    assert case["raw"] in printed and case["shown"] in printed
    assert shop.ken("filter", "show", "pytst").code == 1
