"""The frame around the screens: the token, keys, themes, live updates and a server that goes away."""

import re

from playwright.sync_api import expect
from screens import assert_sound, panel, settled

BROKEN_CART = "class Cart:\n    def total(self, tax, currency):\n        return tax\n"


def test_an_edit_on_disk_shows_with_no_reload(shop, serve, visit):
    page = visit(serve(shop))
    expect(panel(page, "Findings")).to_contain_text("Nothing is edited")
    page.evaluate("window.wasNotReloaded = true")

    shop.write("shop/cart.py", BROKEN_CART)
    expect(panel(page, "Findings")).to_contain_text("now needs currency")
    expect(panel(page, "Live changes")).to_contain_text(re.compile(r"Cart\.total\s*re-signed"))
    assert_sound(page)

    shop.commit()
    expect(panel(page, "Findings")).to_contain_text("Nothing is edited")
    assert page.evaluate("window.wasNotReloaded")


def test_the_token_leaves_the_address_and_a_page_without_one_says_what_to_do(shop, serve, visit, tabs):
    server = serve(shop)
    stranger = tabs.new_page()
    stranger.goto(f"http://127.0.0.1:{server.port}/symbol?ref=Cart")
    expect(stranger.locator("main")).to_contain_text("needs its token")

    page = visit(server, "/symbol", ref="Cart")
    assert page.url == f"http://127.0.0.1:{server.port}/symbol?ref=Cart"
    expect(stranger.locator("h1")).to_contain_text("Cart")
    page.reload()
    expect(page.locator("h1")).to_contain_text("Cart")


def test_a_page_catches_up_when_the_server_comes_back(shop, serve, visit, console_errors):
    server = serve(shop)
    page = visit(server, "/symbol", ref="Cart.total")
    server.stop()
    expect(page.get_by_role("alert")).to_contain_text("The server is away")
    expect(page.locator(".source")).to_contain_text("return 100 + tax")

    shop.write("shop/cart.py", BROKEN_CART)
    server = serve(shop, "--port", str(server.port))
    expect(page.locator(".source")).to_contain_text("currency")
    expect(page.get_by_role("alert")).to_have_count(0)

    server.stop()
    page.get_by_role("link", name="Change", exact=True).click()
    expect(page.locator(".problem")).to_contain_text("could not be fetched")
    serve(shop, "--port", str(server.port))
    expect(panel(page, "Findings")).to_contain_text("now needs currency")

    assert all("net::ERR_" in error for error in console_errors)
    console_errors.clear()


def test_keys_reach_screens_symbols_and_themes(shop, serve, visit):
    page = visit(serve(shop), "/graph")
    page.get_by_label("With tests").click()
    page.keyboard.type("gc")
    expect(page.locator("h1")).to_have_text("Change")

    page.keyboard.press("/")
    page.get_by_role("combobox", name="A symbol, file or screen").fill("checkout")
    expect(page.get_by_role("dialog").get_by_role("option").first).to_contain_text("shop/orders.py")
    assert_sound(page)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_contain_text("checkout")

    settled(page).keyboard.press("j")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_contain_text("Cart.total")
    page.go_back()
    expect(page.locator("h1")).to_contain_text("checkout")

    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Next entry")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.keyboard.press("t")
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_every_screen_of_an_empty_repository_has_something_to_say(repo, serve, visit):
    page = visit(serve(repo))
    for link in page.get_by_role("navigation", name="Screens").get_by_role("link").all():
        link.click()
        expect(link).to_have_attribute("aria-current", "page")
        expect(settled(page).locator("main :is(.empty, .chips)").first).to_be_visible()
        assert page.locator(".problem").all_inner_texts() == [], page.url


def test_broken_settings_are_announced_and_the_page_recovers_with_them(shop, serve, visit):
    page = visit(serve(shop))
    shop.write("ken.toml", "exclude = [")
    expect(page.locator(".banner")).to_contain_text("ken.toml is not valid TOML")
    expect(page.locator(".pulse")).to_contain_text("Paused")
    assert_sound(page)

    page.reload()
    expect(page.locator(".problem").first).to_be_visible()
    (shop.root / "ken.toml").unlink()
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(panel(page, "Findings")).to_contain_text("Nothing is edited")

    shop.git("switch", "--create", "same-commit")
    expect(page.locator(".summary")).to_contain_text("same-commit")


def test_back_and_a_reload_return_to_the_place_that_was_being_read(shop, serve, visit):
    functions = (f"def step_{number}():\n    return step_0()\n" for number in range(200))
    shop.write("steps.py", "".join(functions))
    page = visit(serve(shop), "/search", q="step")
    last = panel(page, "In the text").get_by_role("link").last
    last.click()
    expect(page.locator("h1")).to_contain_text("steps.py")

    call = settled(page).locator(".line:has([data-line='300']) a")
    call.click()
    expect(page.locator("h1")).to_contain_text("step_0")
    page.go_back()
    expect(call).to_be_in_viewport()
    page.reload()
    expect(call).to_be_in_viewport()
    page.go_back()
    expect(last).to_be_in_viewport()


def test_a_page_whose_symbol_goes_names_its_successor_and_keeps_an_unsaved_note(shop, serve, visit):
    page = visit(serve(shop), "/symbol", ref="shop/cart.py#Cart.total")
    page.get_by_role("button", name="Add a note").click()
    page.get_by_role("textbox", name="Note").fill("Half a thought")

    shop.git("mv", "shop/cart.py", "shop/basket.py")
    expect(panel(page, "Which do you mean?")).to_contain_text("shop/basket.py")
    expect(panel(page, "Your unsaved note")).to_contain_text("Half a thought")
    assert_sound(page)
    shop.git("mv", "shop/basket.py", "shop/cart.py")
    expect(page.get_by_role("textbox", name="Note")).to_have_value("Half a thought")
    settled(page)
