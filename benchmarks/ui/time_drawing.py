"""Time how long the Graph screen holds up the page: the processor time of its longest task.

    python benchmarks/ui/time_drawing.py CHECKOUT --symbol Model

It needs the extra `browser`, and Chromium on PATH. Run it with a scratch HOME.
"""

from __future__ import annotations

import argparse
import json
import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import Browser, sync_playwright

KEN = str(Path(sys.executable).with_name("ken"))
RUNS = 3
FIRST_INDEX_MILLISECONDS = 600_000
SETTLING_MILLISECONDS = 700


def states(symbol: str) -> list[dict[str, object]]:
    """How it opens, and then the largest drawings that it will make."""
    return [
        {},
        {"ref": symbol},
        {"ref": symbol, "depth": 3},
        {"ref": symbol, "depth": 6, "tests": 1, "limit": 300},
        {"depth": 6},
        {"depth": 6, "limit": 300},
    ]


def longest_task(trace: bytes) -> float:
    events = json.loads(trace)["traceEvents"]
    pages = {(one["pid"], one["tid"]) for one in events if one["args"].get("name") == "CrRendererMain"}
    return float(max(one.get("tdur", 0) for one in events if (one["pid"], one["tid"]) in pages)) / 1000


def opened(browser: Browser, address: str) -> tuple[int, float]:
    """The nodes drawn, and the longest task in milliseconds."""
    with browser.new_context(viewport={"width": 1440, "height": 860}) as context:
        page = context.new_page()
        browser.start_tracing(page=page, categories=["toplevel", "__metadata"])
        page.goto(address)
        page.locator(".drawing-canvas canvas").first.wait_for(timeout=FIRST_INDEX_MILLISECONDS)
        page.wait_for_timeout(SETTLING_MILLISECONDS)
        return page.locator(".drawing-list li").count(), longest_task(browser.stop_tracing())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--symbol", required=True)
    options = parser.parse_args()
    with subprocess.Popen([KEN, "ui", "--port", "0"], cwd=options.checkout, stdout=subprocess.PIPE) as server:
        assert server.stdout
        screen = server.stdout.readline().decode().strip().replace("/?", "/graph?")
        try:
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                for state in states(options.symbol):
                    runs = [opened(browser, f"{screen}&{urlencode(state)}") for _ in range(RUNS)]
                    longest = statistics.median(milliseconds for _, milliseconds in runs)
                    print(f"/graph?{urlencode(state):44}{runs[0][0]:4} nodes {longest:6.0f} ms", flush=True)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
