"""`make site`."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import build_site
from playwright.sync_api import expect


def test_the_site_has_a_landing_page_search_a_sitemap_and_pages_for_agents(tabs, console_errors):
    handler = partial(SimpleHTTPRequestHandler, directory=build_site.BUILD / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        url = f"http://127.0.0.1:{server.server_port}/"
        build_site.main(url)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            page = tabs.new_page()
            page.goto(url, wait_until="networkidle")
            assert page.locator("picture img").first.evaluate("(image) => image.naturalWidth") > 0
            page.get_by_role("button", name="Search").click()
            page.get_by_placeholder("Search").press_sequentially("snapshot")
            page.get_by_role("option", name="What a load does").click()
            expect(page.locator("article h1")).to_contain_text("Snapshots")

            assert f"<loc>{url}tutorial/</loc>" in page.request.get(f"{url}sitemap.xml").text()
            listed = re.findall(r"\((http\S+)\)", page.request.get(f"{url}llms.txt").text())
            assert f"{url}for-agents.md" in listed
            assert [address for address in listed if not page.request.get(address).ok] == []
        finally:
            server.shutdown()
