"""`ken mcp` as a process of its own, asked by the SDK's client."""

import os
import sys
from contextlib import asynccontextmanager

import pytest
from mcp import Client, StdioServerParameters

from codeken.operations import Surface
from codeken.operations._table import all_operations

pytestmark = pytest.mark.anyio

DEFAULT_TOOLS = ["context", "find", "outline", "show", "impact", "check", "more"]


@pytest.fixture
def anyio_backend():
    return "asyncio"


@asynccontextmanager
async def connected(folder, *flags, mode="auto"):
    arguments = ["-m", "codeken", "mcp", *flags]
    server = StdioServerParameters(command=sys.executable, args=arguments, cwd=folder, env=dict(os.environ))
    async with Client(server, mode=mode, read_timeout_seconds=120) as client:
        yield client


async def ask(client, tool, *, is_error=False, **arguments):
    result = await client.call_tool(tool, arguments)
    (content,) = result.content
    assert (result.is_error, result.structured_content) == (is_error, None), content.text
    return content.text


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_default_list_is_seven_tools_in_under_4_kb(shop, mode):
    async with connected(shop.root, mode=mode) as client:
        tools = (await client.list_tools()).tools
        instructions = client.instructions
    assert [tool.name for tool in tools] == DEFAULT_TOOLS
    assert [tool.name for tool in tools if not tool.annotations.read_only_hint] == ["more"]
    received = f"[{','.join(tool.model_dump_json(by_alias=True, exclude_none=True) for tool in tools)}]"
    cost = shop.json("mcp", "--schema-cost")
    assert cost["tool_list"]["bytes"] == len(received.encode()) < 4000
    assert cost["instructions"]["bytes"] == len(instructions.encode()) < 700


async def test_each_tools_text_equals_the_piped_commands(shop):
    shop.write("shop/cart.py", shop.read("shop/cart.py").replace("self, tax", "self, tax, tip"))
    shop.write("many.py", "".join(f"def step_{number}(): ...\n" for number in range(100)))
    calls = {
        "context total --budget 300": ("context", {"text": "total", "budget": 300}),
        "find total": ("find", {"query": "total"}),
        "outline shop/cart.py": ("outline", {"path": "shop/cart.py"}),
        "outline many.py --budget 60": ("outline", {"path": "many.py", "budget": 60}),
        "show Cart checkout": ("show", {"refs": ["Cart", "checkout"]}),
        "impact --diff": ("impact", {"diff": True}),
        "check": ("check", {}),
        "callers Cart.total": ("more", {"operation": "callers", "arguments": {"ref": "Cart.total"}}),
    }
    async with connected(shop.root) as client:
        for line, (tool, arguments) in calls.items():
            assert await ask(client, tool, **arguments) == shop.ken(*line.split()).out != ""
    assert {tool for tool, _ in calls.values()} == set(DEFAULT_TOOLS)


async def test_more_lists_what_the_full_profile_adds(shop):
    async with connected(shop.root) as client:
        listing = await ask(client, "more")
    async with connected(shop.root, "--profile", "full") as client:
        tools = [tool.name for tool in (await client.list_tools()).tools]
        assert await ask(client, "callers", ref="total") == shop.ken("callers", "total").out
    listed = [line.partition(":")[0] for line in listing.splitlines() if not line.startswith(" ")]
    assert tools == DEFAULT_TOOLS[:-1] + listed
    assert {"callers", "grep", "changes", "status"} <= set(listed)
    assert "  ref (string, required): " in listing


async def test_an_agent_gains_no_power(shop, folder, home):
    writers = [operation.name for operation in all_operations(Surface.MCP) if operation.writes]
    assert writers == ["memory_add", "note_add"]
    folder.write("private.py", "def hidden(): ...")
    setting = {"key": "jobs", "value": "1"}
    async with connected(shop.root, "--profile", "full") as client:
        for refusal in (
            await ask(client, "config_set", is_error=True, **setting),
            await ask(client, "more", is_error=True, operation="config set", arguments=setting),
            await ask(client, "more", is_error=True, operation="watch"),
        ):
            assert "is not offered to agents" in refusal
        for elsewhere in (str(folder.root), ".."):
            assert "is not a work tree of" in await ask(
                client, "find", is_error=True, query="x", root=elsewhere
            )
    assert not (home / "ken/config.toml").exists()
    assert not (folder.root / ".ken").exists()


async def test_a_mistake_gets_a_next_step_and_the_server_carries_on(shop):
    async with connected(shop.root) as client:
        assert "did you mean query?" in await ask(client, "find", is_error=True, querry="total")
        assert "find needs `query`" in await ask(client, "find", is_error=True)
        assert "`limit` cannot be" in await ask(client, "find", is_error=True, query="total", limit=[1])
        assert "did you mean callers?" in await ask(client, "more", is_error=True, operation="calers")
        assert "must be an object" in await ask(client, "more", is_error=True, operation="map", arguments=[1])
        assert f"ken: {await ask(client, 'show', refs='chekout')}\n" == shop.ken("show", "chekout").err
        shop.write({"a.py": "def twin(): ...", "b.py": "def twin(): ..."})
        choice = await ask(client, "impact", ref="twin")
        assert f"ken: {choice}\n" == shop.ken("impact", "twin").err and "b.py#twin" in choice
        assert "Cart.total" in await ask(client, "find", query="total", limit=10**30)

        callers = shop.ken("callers", "total").out
        assert await ask(client, "more", operation="callers", arguments='{"ref": "total"}') == callers
        assert await ask(client, "more", operation="callers", ref="total") == callers


async def test_answers_follow_edits_and_a_mended_config(shop):
    shop.write("ken.toml", "exclude = [")
    async with connected(shop.root / "shop") as client:
        assert "not valid TOML" in await ask(client, "find", is_error=True, query="checkout")
        shop.write("ken.toml", "")
        assert "shop/orders.py" in await ask(client, "find", query="checkout")
        shop.write("gift.py", "def wrap_gift(): ...")
        assert "gift.py" in await ask(client, "find", query="wrap_gift")


async def test_changes_counts_from_the_last_call(shop):
    async with connected(shop.root) as client:
        await ask(client, "find", query="total")
        shop.write("gift.py", "def wrap_gift(): ...")
        await ask(client, "find", query="total")
        shop.write("card.py", "def sign_card(): ...")
        first = await ask(client, "more", operation="changes")
        second = await ask(client, "more", operation="changes")
    assert "wrap_gift" in first
    assert "sign_card" in first
    assert "checkout" not in first
    assert "sign_card" not in second


async def test_a_work_tree_added_later_answers_for_itself(shop):
    async with connected(shop.root) as client:
        shop.git("worktree", "add", "--quiet", "trees/topic")
        shop.write("trees/topic/gift.py", "def wrap_gift(): ...")
        assert "gift.py" in await ask(client, "find", query="wrap_gift", root=str(shop.root / "trees/topic"))
        assert "gift.py" not in await ask(client, "find", query="wrap_gift")


async def test_started_in_a_home_folder_it_connects_and_explains(home):
    async with connected(home) as client:
        assert "is a home folder" in await ask(client, "find", is_error=True, query="total")
    assert not (home / ".ken").exists()
