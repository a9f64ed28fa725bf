"""What the tests of every screen share."""

from pathlib import Path

from playwright.sync_api import expect

AXE = Path(__file__).parents[2] / "web/node_modules/axe-core/axe.min.js"
MARKUP = "<img src=x onerror=alert(1)>"


def settled(page):
    """Once the screen has its title, and nothing on it is loading."""
    expect(page.locator("main :is(h1, h2)").first).to_be_visible()
    # An answer can lead to further questions, so it takes two quiet looks.
    for _ in range(2):
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done, 50)))")
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
    return page


def panel(page, title):
    return page.get_by_role("region", name=title, exact=True)


def assert_sound(page):
    """No error is shown, axe-core finds nothing serious in either theme, and a narrow window holds it."""
    settled(page)
    assert page.locator(".problem").all_inner_texts() == []
    assert page.locator("img[src=x]").count() == 0
    page.evaluate(AXE.read_text(encoding="utf-8"))
    for scheme, options in (("light", {}), ("dark", {"runOnly": ["color-contrast"]})):
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("html")).to_have_attribute("data-theme", scheme)
        violations = page.evaluate("(options) => axe.run(options)", options)["violations"]
        serious = [one for one in violations if one["impact"] in ("serious", "critical")]
        assert [(one["id"], one["nodes"][0]["html"]) for one in serious] == []
    wide = page.viewport_size
    page.set_viewport_size({"width": 390, "height": 760})
    page.wait_for_function("() => document.documentElement.scrollWidth <= innerWidth")
    page.set_viewport_size(wide)
    page.emulate_media(color_scheme="light")
