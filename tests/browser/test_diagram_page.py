"""The one file of `ken graph --format html`, opened from disk."""
# ruff: noqa: F811

import time

import pytest
from diagrams.conftest import AWKWARD_NAMES, awkward, town  # noqa: F401
from drawings import labels, nodes
from playwright.sync_api import expect
from screens import AXE


@pytest.fixture
def opened(browser):
    """The page may ask for nothing but itself, and may log nothing."""
    context, faults = browser.new_context(), []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", lambda message: faults.append(message.text))
    context.on("request", lambda request: request.url.endswith("/diagram.html") or faults.append(request.url))

    def page_of(repo, *question):
        assert repo.ken("graph", *question, "--output", "diagram.html").code == 0
        page = context.new_page()
        page.goto((repo.root / "diagram.html").as_uri())
        return page

    yield page_of
    context.close()
    assert faults == []


def test_a_chosen_node_shows_its_edges_and_its_source(town, opened):
    page = opened(town, "calls", "Cart.total", "--source-url", "https://example.com/{path}#L{line}")
    nodes(page).get_by_role("button", name="Cart.total").click()
    expect(page.get_by_role("list", name="Uses")).to_contain_text("rounded")
    expect(page.get_by_role("list", name="Used by")).to_contain_text("checkout")
    link = page.get_by_role("link", name="Open the source")
    expect(link).to_have_attribute("href", "https://example.com/town/shop/cart.py#L6")


def test_the_canvas_is_drawn_on_and_follows_the_keys_and_the_theme(town, opened):
    page = opened(town)
    canvas = page.get_by_role("application")
    pictures = [canvas.screenshot()]
    for act in (lambda: canvas.press("+"), page.get_by_role("button", name="Switch theme").click):
        act()
        canvas.blur()
        page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        pictures.append(canvas.screenshot())
    assert len(set(pictures)) == 3


def test_markup_in_names_stays_text(awkward, opened):
    page = opened(awkward, "imports")
    expect(nodes(page)).to_be_visible()
    assert {f"{name}.py" for name in AWKWARD_NAMES} <= set(labels(page).all_text_contents())
    assert page.locator("img").count() == 0


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_timeline_goes_back_to_earlier_graphs(town, opened, monkeypatch, theme):
    monkeypatch.setenv("GIT_AUTHOR_DATE", f"{int(time.time()) + 3 * 86400} +0000")
    town.write("town/shop/tax.py", "import town.base.money\n").commit()
    page = opened(town, "imports", "--history")
    page.emulate_media(color_scheme=theme)
    expect(nodes(page)).to_contain_text("tax.py")
    page.get_by_role("slider").press("Home")
    expect(nodes(page)).not_to_contain_text("tax.py")
    page.get_by_role("slider").press("End")
    nodes(page).get_by_role("button", name="tax.py added").click()

    page.evaluate(AXE.read_text())
    found = page.evaluate("axe.run()")["violations"]
    assert [one["id"] for one in found if one["impact"] in ("serious", "critical")] == []
