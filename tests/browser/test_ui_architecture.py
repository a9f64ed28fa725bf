"""The Architecture screen."""
# ruff: noqa: F811

from diagrams.conftest import AWKWARD_NAMES, awkward, town  # noqa: F401
from drawings import choose, labels, nodes
from playwright.sync_api import expect
from screens import assert_sound, panel


def test_modules_nest_and_a_cycle_is_shown(town, serve, visit):
    page = visit(serve(town), "/architecture", depth="1")
    expect(labels(page)).to_have_text(["__init__.py", "base/", "shop/", "web/"])
    panel(page, "Import cycles").get_by_role("link", name="Show 2 files").click()
    expect(page.get_by_role("list", name="Uses")).to_contain_text("things.py imports cycle")
    assert_sound(page)

    choose(page, "shop/")
    page.get_by_role("link", name="Only this folder").click()
    expect(labels(page)).to_have_text(["__init__.py", "cart.py", "orders.py"])
    expect(panel(page, "Import cycles")).to_contain_text("No files import each other")
    page.get_by_role("navigation", name="Folders").get_by_role("link", name="All").click()
    expect(nodes(page)).to_contain_text("web/")


def test_a_flow_starts_at_a_route_or_at_any_function(town, serve, visit):
    page = visit(serve(town), "/architecture")
    page.get_by_role("link", name="Flow").click()
    page.get_by_role("combobox", name="From").select_option("POST /orders/<int:number>")
    expect(labels(page)).to_have_text(
        ["POST /orders/<int:number>", "order", "checkout", "Cart", "Cart.total", "rounded"]
    )
    assert_sound(page)
    choose(page, "Cart.total")
    page.get_by_role("link", name="Start here").click()
    expect(labels(page)).to_have_text(["Cart.total", "rounded"])


def test_a_cell_of_the_matrix_opens_its_edges(town, serve, visit):
    page = visit(serve(town), "/architecture", view="matrix", depth="1")
    page.get_by_role("link", name="town/web/ uses town/shop/ in 1 place").focus()
    page.keyboard.press("Enter")
    expect(panel(page, "Edges").get_by_role("link")).to_have_text(["views.py:2"])
    page.get_by_role("link", name="town/shop/ uses town/base/ in 2 places").click()
    page.reload()
    expect(panel(page, "Edges").get_by_role("link")).to_have_text(["cart.py:1", "cart.py:2"])

    page.get_by_role("link", name="town/shop/ uses town/base/").press("ArrowLeft")
    expect(page.get_by_role("link", name="shop/ +")).to_be_focused()
    page.get_by_role("link", name="base/ +").click()
    expect(page.get_by_role("link", name="against the layers")).to_have_count(1)
    page.get_by_role("link", name="against the layers").click()
    assert_sound(page)
    panel(page, "Edges").get_by_role("link").click()
    expect(page.locator(".source")).to_contain_text("import town.base")


def test_every_cell_opens_whatever_its_names(awkward, serve, visit):
    page = visit(serve(awkward), "/architecture", view="matrix", depth="1")
    cells = page.locator("td a")
    expect(cells).to_have_count(len(AWKWARD_NAMES))
    for cell in cells.all():
        cell.click()
        expect(cell).to_have_attribute("aria-current", "true")
        expect(panel(page, "Edges").get_by_role("link")).to_have_count(2)
    assert_sound(page)
