"""Build the manual as a site in build/site. The README is the landing page, and its tables are the menu.

usage: build_site.py [URL]

URL is where the site will be served, for the sitemap and llms.txt.
"""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import NamedTuple

import tomlkit

PROJECT = Path(__file__).resolve().parent.parent
BUILD = PROJECT / "build"
LOCAL_URL = "http://127.0.0.1:8000/"


class Page(NamedTuple):
    title: str
    file: str
    topic: str


def menu() -> dict[str, list[Page]]:
    """The README has a table for each part of the manual, with the part's name as its first heading."""
    manual = (PROJECT / "README.md").read_text(encoding="utf-8").partition("\n## Manual\n")[2]
    tables = re.findall(r"(?m)^\| (.+?) \|.*\n\|---.*\n((?:\|.*\n)+)", manual)
    row = re.compile(r"(?m)^\| \[(.+?)\]\(docs/(.+?)\) \| (.+) \|$")
    return {part: [Page(*cells) for cells in row.findall(rows)] for part, rows in tables}


def gather(source: Path) -> None:
    shutil.copytree(PROJECT / "docs", source)
    for page in source.glob("*.md"):
        page.write_text(
            page.read_text(encoding="utf-8").replace("](../README.md", "](index.md"), encoding="utf-8"
        )
    readme = (PROJECT / "README.md").read_text(encoding="utf-8")
    landing = re.sub(r'(\]\(|src="|srcset=")docs/', r"\1", readme).replace("](LICENSE)", "](LICENSE.txt)")
    (source / "index.md").write_text(landing, encoding="utf-8")
    shutil.copy(PROJECT / "LICENSE", source / "LICENSE.txt")
    shutil.copy(PROJECT / "web/src/icon.svg", source)


def settings(url: str, summary: str) -> dict[str, object]:
    parts = [{part: [{page.title: page.file} for page in pages]} for part, pages in menu().items()]
    palette = [
        {"media": "(prefers-color-scheme: light)", "scheme": "default"},
        {"media": "(prefers-color-scheme: dark)", "scheme": "slate"},
    ]
    features = ["content.code.copy", "navigation.footer", "navigation.sections", "search.highlight"]
    # With no font, the site loads nothing from another host.
    theme = {
        "font": False,
        "logo": "icon.svg",
        "favicon": "icon.svg",
        "palette": palette,
        "features": features,
    }
    about = {"site_name": "codeken", "site_description": summary, "site_url": url}
    return {
        **about,
        "docs_dir": "manual",
        "site_dir": "site",
        "nav": [{"Home": "index.md"}, *parts],
        "theme": theme,
    }


def llms_text(url: str, summary: str) -> str:
    lines = ["# codeken", "", f"> {summary}.", "", f"An agent should start with {url}for-agents.md."]
    for part, pages in menu().items():
        lines += [
            "",
            f"## {part}",
            "",
            *(f"- [{page.title}]({url}{page.file}): {page.topic}" for page in pages),
        ]
    return "\n".join(lines) + "\n"


def main(url: str = LOCAL_URL) -> None:
    url = url.rstrip("/") + "/"
    summary = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"][
        "description"
    ]
    source, site = BUILD / "manual", BUILD / "site"
    for folder in (source, site):
        shutil.rmtree(folder, ignore_errors=True)
    gather(source)
    (BUILD / "zensical.toml").write_text(tomlkit.dumps({"project": settings(url, summary)}), encoding="utf-8")
    subprocess.run([sys.executable, "-m", "zensical", "build", "--clean", "--strict"], cwd=BUILD, check=True)
    for page in source.glob("*.md"):
        shutil.copy(page, site)
    (site / "llms.txt").write_text(llms_text(url, summary), encoding="utf-8")
    print(f"to see it: python -m http.server --bind 127.0.0.1 --directory {site.relative_to(PROJECT)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
