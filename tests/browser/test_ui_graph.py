"""The Graph screen."""
# ruff: noqa: F811

import re

from diagrams.conftest import AWKWARD_NAMES, awkward, town  # noqa: F401
from drawings import choose, labels, nodes
from playwright.sync_api import expect
from screens import assert_sound, panel, settled


def test_a_neighbourhood_follows_its_seed_depth_and_kinds_and_edits(town, serve, visit):
    page = visit(serve(town), "/graph")
    page.get_by_role("textbox", name="Seed").fill("Cart.total")
    page.keyboard.press("Enter")
    expect(labels(page)).to_have_text(["Cart.total", "rounded", "checkout"])
    page.get_by_label("Depth").select_option("2")
    expect(nodes(page)).to_contain_text("views.py")
    page.get_by_label("With tests").check()
    expect(nodes(page)).to_contain_text("test_total")

    choose(page, "rounded")
    page.reload()
    expect(page.get_by_role("list", name="Used by")).to_contain_text("Cart.total")
    assert_sound(page)

    page.get_by_role("link", name="Centre on it").click()
    expect(page.get_by_role("heading", name="Around rounded")).to_be_visible()
    town.write("town/shop/tax.py", "from town.base.money import rounded\n\n\ndef levy():\n    rounded(3)\n")
    expect(nodes(page)).to_contain_text("levy")
    page.get_by_label("Edges").select_option("inheritance")
    expect(labels(page)).to_have_text(["rounded"])

    choose(page, "rounded")
    page.get_by_role("link", name="Open the code").click()
    expect(page.locator(".source")).to_contain_text("return amount")


def test_a_large_graph_opens_grouped_and_expands_from_the_keyboard(repo, serve, visit):
    repo.write("lib.py", "def hub(): ...\n")
    for folder in ("a", "b"):
        for number in range(40):
            repo.write(f"{folder}/m{number}.py", "from lib import hub\n\nhub()\n")
    server = serve(repo)
    page = visit(server, "/graph", depth="1")
    expect(labels(page)).to_have_text(["a/", "b/", "lib.py"])

    page.get_by_role("searchbox", name="Filter the nodes").focus()
    for key in ("Tab", "ArrowDown"):
        page.keyboard.press(key)
    expect(page.get_by_role("link", name="Expand")).to_be_visible()
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(labels(page)).to_have_count(24)
    assert "b%2F" in page.url
    page.get_by_role("link", name="Collapse").click()
    expect(labels(page)).to_have_count(3)

    page = visit(server, "/graph", ref="hub")
    expect(labels(page)).to_have_count(11)
    choose(page, "40 more")
    page.get_by_role("link", name="Expand").click()
    expect(labels(page)).not_to_have_count(11)
    page.go_back()
    expect(labels(page)).to_have_count(11)


def test_a_double_click_on_the_canvas_opens_a_folder(town, serve, visit):
    town.write({"solo/inner/one.py": "", "solo/inner/two.py": "import solo.inner.one\n", "solo/top.py": ""})
    page = visit(serve(town), "/graph", ref="solo", depth="1", limit="1")
    expect(labels(page)).to_have_text(["inner/"])
    page.get_by_role("application").dblclick()
    expect(nodes(page)).to_contain_text(re.compile("one.py|two.py"))
    page.get_by_role("link", name="Show more").click()
    expect(labels(page)).to_have_text(["inner/", "one.py", "two.py", "top.py"])


def test_an_unclear_seed_offers_symbols_and_a_bad_address_says_why(town, serve, visit):
    town.write("town/web/forms.py", "def checkout(): ...\n")
    server = serve(town)
    page = visit(server, "/graph", ref="checkout")
    expect(page.locator(".empty")).to_have_text('"checkout" names 2 symbols')
    panel(page, "Draw one of these").get_by_role("listitem").filter(has_text="orders.py").get_by_role(
        "link"
    ).click()
    expect(nodes(page)).to_contain_text("Cart.total")

    expect(visit(server, "/graph", kinds="likes").get_by_role("alert")).to_contain_text("no kind of edge")
    expect(nodes(visit(server, "/graph", expand="[not json", depth="x", node="gone"))).to_contain_text(
        "cart.py"
    )


def test_markup_in_names_stays_text(awkward, serve, visit):
    page = visit(serve(awkward), "/graph", depth="2")
    assert {f"{name}.py" for name in AWKWARD_NAMES} <= set(labels(page).all_text_contents())
    choose(page, "<img src=x onerror=alert(1)>.py")
    page.get_by_role("link", name="Centre on it").click()
    expect(labels(page)).to_have_text(["<img src=x onerror=alert(1)>.py", "lib.py"])
    assert_sound(page)


def test_an_empty_folder_has_nothing_to_draw(folder, serve, visit):
    server = serve(folder)
    for screen, state, words in [
        ("/graph", {}, "Nothing to draw"),
        ("/architecture", {}, "Nothing to draw"),
        ("/architecture", {"view": "flow"}, "No entry point"),
        ("/architecture", {"view": "matrix"}, "No dependencies"),
        ("/history", {}, "no history"),
    ]:
        expect(visit(server, screen, **state).locator("main")).to_contain_text(words)


def test_a_crowd_of_folders_is_drawn_without_boxes_and_each_still_closes(repo, serve, visit):
    for number in range(15):
        repo.write({f"p{number}/one.py": f"import p{number}.two\n", f"p{number}/two.py": ""})
    page = visit(serve(repo), "/graph", depth="2")
    expect(labels(page)).to_have_count(45)
    boxes = "(canvas) => canvas._cyreg.cy.nodes(':parent').length"
    assert page.get_by_role("application").evaluate(boxes) == 0
    for number in range(3):
        choose(page, f"p{number}/")
        page.get_by_role("link", name="Collapse").click()
        expect(labels(page)).to_have_count(43 - 2 * number)
    assert settled(page).get_by_role("application").evaluate(boxes) == 12
