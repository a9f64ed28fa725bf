"""Each screen, used as a person would. Names, paths, notes and titles hold markup throughout."""

import re

import pytest
from github_server import check_run
from playwright.sync_api import expect
from screens import MARKUP, assert_sound, panel, settled

MARKED_FILE = f"shop/{MARKUP}.py"
BROKEN_CART = "class Cart:\n    def total(self, tax, currency):\n        return tax\n"


@pytest.fixture
def store(shop):
    shop.write(
        {
            MARKED_FILE: f'''
                from functools import lru_cache

                from shop.cart import Cart


                @lru_cache
                def cached_total(cart: Cart):
                    """Keeps the total in a cache. {MARKUP}"""
                    return cart.total(0) if cart else "{MARKUP}"
                ''',
            "tests/test_orders.py": "from shop.orders import checkout\ndef test_it(): checkout(0)\n",
            "docs/cart.md": "---\ncovers: [shop/cart.py]\n---\n# Carts\n",
        }
    )
    shop.commit(f"Add {MARKUP}")
    return shop


def test_search_answers_as_one_types_and_answers_questions(store, serve, visit):
    page = visit(serve(store), "/search")
    sentence = "no letter of a quick typist is lost " * 3
    page.keyboard.type(sentence)
    expect(page.get_by_role("textbox", name="Search")).to_have_value(sentence)
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("cached_tot")
    expect(panel(page, "Symbols and files")).to_contain_text(MARKUP)
    expect(panel(page, "In the text")).to_contain_text("def cached_total")
    assert page.url.endswith("/search?q=cached_tot")
    assert_sound(page)

    question = page.get_by_role("textbox", name="Question")
    question.fill("what is the flurb of Cart")
    question.press("Enter")
    expect(page.locator(".empty")).to_contain_text("cannot read that question")

    page.goto(store.ken("ask", "--link", "who calls Cart.total").out)
    expect(panel(page, "What ran")).to_contain_text("ken callers Cart.total")
    assert_sound(page)
    page.get_by_role("link", name="shop/orders.py#checkout").click()
    expect(page.locator("h1")).to_contain_text("checkout")


def test_code_is_browsed_by_its_links_at_four_levels(store, serve, visit):
    page = visit(serve(store), "/symbol")
    page.get_by_role("link", name="shop/orders.py").click()
    page.get_by_role("navigation", name="Within").get_by_role("link", name="shop").click()
    expect(panel(page, "Imported by")).to_contain_text("tests/test_orders.py")
    assert_sound(page)
    page.get_by_role("link", name=f"{MARKUP}.py", exact=True).click()
    expect(page.locator(".source .hljs-keyword").first).to_have_text("from")
    expect(panel(page, "Imports")).to_contain_text("shop/cart.py")
    assert_sound(page)

    page.locator(".source").get_by_role("link", name="total", exact=True).click()
    expect(panel(page, "Callers")).to_contain_text("return cart.total(20)")
    expect(panel(page, "Tests")).to_contain_text("tests/test_orders.py")
    expect(panel(page, "Documents")).to_contain_text("docs/cart.md")
    panel(page, "Callers").get_by_role("link", name="checkout", exact=True).click()
    expect(page.locator(".line:has(.is-marked)")).to_have_text("    return cart.total(20)")
    expect(panel(page, "Callees")).to_contain_text("Cart.total")
    assert_sound(page)

    for level, text in (
        ("Place", "shop/orders.py:4"),
        ("Signature", "(cart: Cart)"),
        ("Outline", "def checkout"),
    ):
        page.get_by_role("link", name=level).click()
        expect(page.locator(".printed")).to_contain_text(text)
        expect(page.locator(".source")).to_have_count(0)


def test_a_ref_that_names_nothing_or_several_offers_what_it_may_mean(store, serve, visit):
    server = serve(store.write("shop/till.py", "def total(): ...\n\n\ndef checkout(): ...\n"))
    for ref, meant in (("checkout", "shop/till.py"), ("Cart.totl", "shop/cart.py")):
        expect(panel(visit(server, "/symbol", ref=ref), "Which do you mean?")).to_contain_text(meant)
    page = visit(server, "/symbol", ref=MARKUP)
    expect(panel(page, "It is not here")).to_be_visible()
    assert_sound(page)


def test_a_note_is_added_edited_and_removed(store, serve, visit):
    page = visit(serve(store), "/symbol", ref="Cart.total")
    notes = panel(page, "Notes")
    notes.get_by_role("button", name="Add a note").click()
    notes.get_by_role("textbox").fill("word " * 5000)
    notes.get_by_role("button", name="Save").click()
    expect(notes.get_by_role("alert")).to_be_visible()
    expect(notes.get_by_role("textbox")).to_have_value("word " * 5000)
    notes.get_by_role("textbox").fill(MARKUP)
    notes.get_by_role("button", name="Save").click()
    expect(notes.locator("article p")).to_have_text(MARKUP)

    notes.get_by_role("button", name="Edit").click()
    notes.get_by_role("textbox").fill("Rounds down")
    store.write("shop/cart.py", BROKEN_CART)
    expect(page.locator(".source")).to_contain_text("currency")
    assert_sound(page)
    notes.get_by_role("textbox").press("Control+Enter")
    expect(notes.locator("article p")).to_have_text("Rounds down")
    assert [(note["text"], note["stale"]) for note in store.json("note", "list")["notes"]] == [
        ("Rounds down", False)
    ]

    notes.get_by_role("button", name="Edit").click()
    notes.get_by_role("button", name="Remove").click()
    expect(notes.locator(".empty")).to_be_visible()
    assert store.json("note", "list")["notes"] == []


def test_a_branch_shows_as_symbols_reach_findings_and_tests(store, serve, visit):
    store.git("switch", "--create", "topic")
    store.write("shop/cart.py", BROKEN_CART).commit()
    page = visit(serve(store), "/change")
    expect(page.locator("main")).to_contain_text("Nothing has changed")
    page.get_by_role("combobox", name="Show").select_option(label="this branch since main")
    expect(panel(page, "shop/cart.py")).to_contain_text(re.compile(r"Cart\.total\s*re-signed"))
    expect(page.locator(".is-added").first).to_contain_text("currency")
    expect(panel(page, "Findings")).to_contain_text(MARKED_FILE)
    expect(panel(page, "What it reaches")).to_contain_text("checkout")
    expect(panel(page, "Tests to run")).to_contain_text("tests/test_orders.py")
    assert_sound(page)


def test_hotspots_are_a_chart_a_table_and_a_treemap(store, serve, visit):
    page = visit(serve(store), "/hotspots")
    ranked = store.json("hotspots")["hotspots"]
    expect(page.locator(".chart circle")).to_have_count(len(ranked))
    expect(page.locator("tbody td:first-child")).to_have_text([file["path"] for file in ranked])
    assert_sound(page)
    page.get_by_role("link", name="Tokens").click()
    page.locator(".treemap").get_by_role("link", name="shop/").click(position={"x": 9, "y": 9})
    expect(panel(page, "shop/")).to_contain_text(MARKUP)
    assert_sound(page)
    page.locator(".treemap").get_by_role("link", name="cart.py").click()
    expect(page.locator(".source")).to_contain_text("class Cart")


def test_context_is_exactly_what_an_agent_gets(store, serve, visit):
    functions = [f"def total_with_tax_{n}(cart):\n" + "    cart.total(tax=1)\n" * 12 for n in range(40)]
    store.write("shop/taxes.py", "\n".join(functions))
    page = visit(serve(store), "/context", budget=500)
    page.keyboard.type("the total has no tax\n")
    expected = store.json("context", "the total has no tax", "--budget", "500")
    expect(panel(page, "Dropped for want of room")).to_contain_text("total_with_tax")
    assert page.locator(".printed").text_content() == expected["text"]
    assert_sound(page)


def test_a_concept_leads_to_its_symbols(store, serve, visit):
    page = visit(serve(store), "/concepts")
    for concept in ("caching", "functools"):
        page.get_by_role("link", name=concept, exact=True).click()
        expect(panel(page, "Best first").locator("strong")).to_contain_text(concept)
        expect(panel(page, "Best first")).to_contain_text("cached_total")
    assert_sound(page)


def test_a_pull_request_shows_its_reach_and_reviewers(store, github, serve, visit):
    store.git("remote", "add", "origin", "git@github.com:acme/shop.git")
    base = store.git("rev-parse", "HEAD")
    head = store.write("shop/cart.py", BROKEN_CART).commit()
    checks = {"state": "FAILURE", "contexts": [check_run(MARKUP, "FAILURE")]}
    fields = {"baseRefOid": base, "headRefOid": head, "statusCheckRollup": checks}
    github.add_pull_request(7, ["shop/cart.py"], title=MARKUP, labels=[{"name": MARKUP}], **fields)
    github.add_issue(8, title="Totals are wrong", url="javascript:alert(1)")
    server = serve(store)
    page = visit(server, "/symbol", ref="Cart")
    assert github.requests == []

    visit(server, "/github", view="issues")
    expect(panel(page, "Issues")).to_contain_text("#8 Totals are wrong")
    expect(panel(page, "Issues").get_by_role("link")).to_have_count(0)
    page.get_by_role("link", name="Pull requests").click()
    assert_sound(page)
    expect(panel(page, "Pull requests").locator(".badge.bad")).to_have_text("checks failed")
    page.get_by_role("link", name=f"#7 {MARKUP}").click()
    expect(panel(page, "Findings")).to_contain_text("now needs currency")
    expect(panel(page, "What it reaches")).to_contain_text("checkout")
    expect(panel(page, "Who should review")).to_contain_text("Test")
    expect(panel(page, "Status checks")).to_contain_text(MARKUP)
    assert_sound(page)
    panel(page, "Changed symbols").get_by_role("link", name="Cart.total").click()
    expect(panel(page, "Open pull requests")).to_contain_text("#7")


def test_usage_shows_spend_and_traces_calls_as_they_are_made(store, talk, serve, visit):
    talk.reply(input=1_000_000, output=0)
    page = visit(serve(store), "/usage")
    expect(page.locator(".figures")).to_contain_text(f"${store.json('cost')['usd']:.2f}")
    expect(panel(page, "Spend").locator("rect")).to_have_count(1)
    store.ken("grep", MARKUP)
    expect(panel(page, "Live trace").locator("li").first).to_contain_text(MARKUP)
    expect(panel(page, "Calls")).to_contain_text("grep")
    assert_sound(page)


def test_a_workspace_has_a_picker_and_links_that_cross_over(folder, till, serve, visit):
    page = visit(serve(folder), "/workspace")
    expect(panel(page, "Links")).to_contain_text("till → money")
    assert_sound(page)
    panel(page, "What till uses of money").get_by_role("link", name="Purse.pay").click()
    picker = page.get_by_role("combobox", name="Repository")
    expect(picker).to_have_value("money")
    expect(page.locator(".line:has(.is-marked)")).to_contain_text("def pay")
    picker.select_option("till")
    expect(panel(settled(page), "Contents")).to_contain_text("till/")


def test_a_repository_that_cannot_be_asked_is_named(folder, till, money, serve, visit):
    server = serve(folder)
    money.write("ken.toml", "not toml at all")
    expect(visit(server, "/workspace").locator(".problem")).to_contain_text("money is left out")
