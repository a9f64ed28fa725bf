from typing import get_args

from filelock import FileLock

from codeken.surfaces.dashboard.command import TabName
from codeken.surfaces.dashboard.tabs import TABS

BROKEN_CART = "class Cart:\n    def total(self, tax, tip):\n        return tax + tip\n"
TOKEN = "ghp_" + "a1B2c3D4e" * 4


async def test_every_tab_is_named_at_80_columns_and_opens_by_key_and_by_click(opened):
    assert tuple(TABS) == get_args(TabName)
    async with opened("status") as user:
        await user.sees(*TABS, "3 files")
        await user.presses("]", "]")
        await user.sees("Nothing is broken")
        await user.pilot.click("#open-cost")
        await user.sees("No reply of Claude Code")
        await user.presses("question_mark")
        await user.sees("Keys: cost", "b group by", "next and previous tab")
        await user.presses("escape", "9")
        await user.sees("No credential was found")


async def test_status_follows_edits_and_indexes_on_request(opened, shop):
    async with opened("status") as user:
        await user.sees("python 3", "0 symbols changed")
        shop.write("shop/tax.py", "def rate(): ...\n")
        await user.sees("python 4", "added rate shop/tax.py")
        await user.presses("I")
        await user.sees("indexed 4 files")


async def test_wiring_shows_what_it_will_write_and_waits_for_a_yes(opened, shop, home):
    (home / ".claude").mkdir()
    async with opened("status") as user:
        for answer in ("escape", "y"):
            await user.sees("3 files")
            await user.presses("w")
            await user.sees("Marked: claude")
            await user.presses("enter")
            await user.sees("will create .mcp.json")
            await user.presses("enter")
            assert not (shop.root / ".mcp.json").exists()
            await user.presses(answer)
        await user.sees("created .mcp.json")
        assert '"ken"' in shop.read(".mcp.json")


async def test_search_answers_while_typing_and_leads_to_the_graph(opened):
    async with opened("search") as user:
        await user.presses(*"tot")
        await user.sees("method Cart.total cart.py", "5 return 100 + tax")
        await user.presses("down", "enter")
        await user.sees("from method Cart.total", "checkout shop/orders.py:5")
        await user.presses("2", *"qzqz")
        await user.sees('nothing matches "qzqz"')


async def test_a_finding_comes_with_its_line_and_goes_when_it_is_mended(opened, shop):
    async with opened("findings") as user:
        await user.sees("Nothing is broken")
        shop.write("shop/cart.py", BROKEN_CART)
        await user.sees("call-mismatch shop/orders.py:5", "needs `tip`", "❱ 5 return cart.total(20)")
        shop.git("checkout", ".")
        await user.sees("Nothing is broken")


async def test_the_graph_walks_on_and_stays_open_across_an_edit(opened, shop):
    async with opened("graph", size=(140, 40)) as user:
        await user.sees("what most code leans on")
        await user.presses("slash")
        await user.pastes("Cart.total")
        await user.sees("1 match", "shop/cart.py:4")
        await user.presses("enter", "right")
        await user.sees("callers", "imported by")
        await user.presses("down", "right")
        await user.sees("checkout shop/orders.py:5")
        await user.presses("down", "right")
        await user.sees("❱ 5 return cart.total(20)", "none")
        shop.write("shop/api.py", "from shop.orders import checkout\n\ndef pay(cart):\n    checkout(cart)\n")
        await user.sees("pay shop/api.py:4", "❱ 5 return cart.total(20)")
        await user.presses("f")
        await user.sees("from function checkout", "Cart.total shop/cart.py:4")
        await user.presses("down", "down", "down", "down", "down", "right")
        await user.sees("pay call, shop/api.py:4")
        await user.presses("end", "up", "right")
        await user.sees("▶ shop/cart.py")
        await user.presses("backspace")
        await user.sees("1 match")


async def test_the_token_map_drills_into_a_folder_and_comes_back(opened, shop):
    shop.write("README.md", "Hello\n")
    async with opened("tokenmap") as user:
        await user.sees("./ ~", "shop/ 3", "README.md", "████████████")
        await user.presses("enter")
        await user.sees("orders.py", "class Cart:")
        assert "README.md" not in user.words
        await user.presses("backspace")
        await user.sees("README.md")


async def test_markup_and_escapes_stay_text_and_secrets_stay_masked(opened, shop):
    shop.write("[bold]a[/]b\x1b[2J.py", f"def odd():\n    return '[/oops] \x1b]0;title\x07 {TOKEN}'\n")
    assert shop.ken("note", "add", "odd", "[@click=app.quit]press[/]").code == 0
    path = "[bold]a[/]b\ufffd[2J.py"
    async with opened("search", size=(140, 40)) as user:
        await user.pastes("odd")
        await user.sees(f"{path}:1", "[/oops] \ufffd]0;title", "note: [@click=app.quit]press[/]")
        assert TOKEN not in user.words
        await user.presses("down", "enter")
        await user.sees(f"▼ odd {path}:1")
        await user.presses("T")
        await user.sees("tokens in", path)
        assert "\x1b" not in user.screen


async def test_keys_work_while_the_first_index_waits(opened, shop):
    (shop.root / ".ken").mkdir()
    with FileLock(shop.root / ".ken/lock") as lock:
        async with opened("status") as user:
            await user.sees("Indexing…")
            await user.presses("0")
            await user.sees("No agent's call names a host")
            lock.release()
            await user.presses("1")
            await user.sees("3 files")


async def test_an_error_is_shown_and_can_be_retried(opened, shop):
    shop.write("ken.toml", "exclude = [\n")
    async with opened("status") as user:
        await user.sees("ken.toml", "r tries again.", "not live")
        shop.remove("ken.toml")
        await user.presses("r")
        await user.sees("3 files", "live, epoch")


async def test_the_home_folder_gets_advice_and_the_accounts_of_all_projects(opened, home, agent_ran):
    agent_ran("ls", "")
    async with opened("status", home) as user:
        await user.sees("This folder is in no repository", "ken --root DIR")
        await user.presses("5")
        await user.sees("for 1 reply", "all projects")
    assert not (home / ".ken").exists()


async def test_a_plain_folder_is_indexed_only_on_request(opened, folder):
    folder.write("a.py", "def a(): ...\n")
    async with opened("status", folder.root) as user:
        await user.sees("press i on the status tab")
        await user.presses("i")
        await user.sees("Index this folder?")
        assert not (folder.root / ".ken").exists()
        await user.presses("y")
        await user.sees("1 file, 1 symbol", "live, epoch")


async def test_every_tabs_keys_fit_the_footer_at_80_columns(opened):
    async with opened("status") as user:
        for tab in TABS:
            if tab != "status":
                await user.presses("]")
            await user.until(lambda tab=tab: user.app.tab == tab and "q quit" in user.screen.splitlines()[-1])
