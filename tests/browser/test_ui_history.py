"""The History screen."""
# ruff: noqa: F811

import time

import pytest
from diagrams.conftest import town  # noqa: F401
from drawings import choose, nodes
from playwright.sync_api import expect
from screens import MARKUP, assert_sound, panel


@pytest.fixture
def grown(town, monkeypatch):
    """Three days later, someone else has added a file and removed one."""
    with monkeypatch.context() as patch:
        patch.setenv("GIT_AUTHOR_DATE", f"{int(time.time()) + 3 * 86400} +0000")
        patch.setenv("GIT_AUTHOR_NAME", "Second & Co")
        patch.setenv("GIT_AUTHOR_EMAIL", "second@example.com")
        town.write("town/shop/tax.py", "import town.base.money\n\n\ndef levy(): ...\n").remove(
            "town/web/views.py"
        )
        town.commit(f"Tax {MARKUP}\n\nAnd {MARKUP}")
    return town


def subjects(page):
    return panel(page, "Commits").locator(".subject")


def test_the_graph_at_a_commit_and_the_difference_between_two(grown, serve, visit):
    page = visit(serve(grown), "/history")
    expect(subjects(page)).to_have_text([f"Tax {MARKUP}", "Found the town"])
    expect(panel(page, "The last commit")).to_contain_text("levy (added)")
    expect(page.locator(".timeline [aria-label='x-axis tick label'] text")).to_have_count(5)

    subjects(page).last.click()
    expect(nodes(page)).to_contain_text("views.py")
    expect(nodes(page)).not_to_contain_text("tax.py")

    subjects(page).first.click()
    panel(page, "Commits").get_by_role("link", name="compare").last.click()
    for _ in ("clicked", "reloaded"):
        expect(nodes(page).get_by_role("button", name="tax.py added")).to_be_visible()
        expect(nodes(page).get_by_role("button", name="views.py removed")).to_be_visible()
        page.reload()
    assert_sound(page)

    page.get_by_role("textbox", name="At", exact=True).fill("HEAD~1")
    page.get_by_role("textbox", name="Against").fill("HEAD")
    page.keyboard.press("Enter")
    expect(nodes(page).get_by_role("button", name="tax.py removed")).to_be_visible()


def test_the_timeline_an_author_and_a_path_narrow_the_commits(grown, serve, visit):
    page = visit(serve(grown), "/history")
    page.get_by_role("slider").press("Home")
    expect(subjects(page)).to_have_text(["Found the town"])
    expect(nodes(page)).to_contain_text("views.py")
    page.get_by_role("link", name="Show all").click()
    panel(page, "Authors").get_by_role("link", name="Second & Co").click()
    expect(subjects(page)).to_have_text([f"Tax {MARKUP}"])
    page.get_by_role("link", name="Show all").click()

    choose(page, "cart.py")
    page.get_by_role("link", name="Its history").click()
    expect(subjects(page)).to_have_text(["Found the town"])
    expect(nodes(page)).to_contain_text("orders.py")

    grown.write("town/shop/cart.py", "class Cart: ...\n").commit("Empty the cart")
    expect(subjects(page)).to_have_text(["Empty the cart", "Found the town"])


def test_no_commits_and_an_unknown_one(repo, serve, visit):
    server = serve(repo.write("one.py", "def one(): ...\n"))
    expect(visit(server, "/history").locator("main")).to_contain_text("No commits")
    repo.commit()
    expect(visit(server, "/history", base="nowhere").get_by_role("alert")).to_contain_text("unknown revision")
