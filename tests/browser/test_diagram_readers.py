"""Diagrams, as the real Mermaid and Graphviz read them."""
# ruff: noqa: F811

import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from diagrams.conftest import AWKWARD_NAMES, awkward, town  # noqa: F401

MERMAID = Path(__file__).parents[2] / "web/node_modules/mermaid/dist/mermaid.min.js"
RENDER = """async (text) => {
    document.body.innerHTML = (await mermaid.render("diagram", text)).svg;
    return new XMLSerializer().serializeToString(document.querySelector("svg"));
}"""


def unwrapped(text):
    return "".join(text.split())


@pytest.fixture(params=["mermaid", "dot"])
def shown(request):
    """Gives the labels of the picture that a question makes, run together."""
    if request.param == "mermaid":
        page = request.getfixturevalue("tabs").new_page()
        page.add_script_tag(path=MERMAID)

    def labels(repo, *question):
        run = repo.ken("graph", *question, "--format", request.param)
        assert run.code == 0, run.err
        if request.param == "mermaid":
            svg = page.evaluate(RENDER, run.out)
        else:
            svg = subprocess.run(
                ["dot", "-Tsvg"], input=run.out.encode(), capture_output=True, check=True
            ).stdout
        picture = ElementTree.fromstring(svg)
        parts = [*picture.findall(".//{*}text"), *picture.findall(".//{*}foreignObject")]
        return unwrapped("".join(text for part in parts for text in part.itertext()))

    return labels


def test_awkward_names_are_shown_as_they_are(awkward, shown):
    labels = shown(awkward, "imports", "--source-url", "https://example.com/{path}")
    for name in AWKWARD_NAMES:
        written = name.replace("\n", "\\n").replace("\t", "\N{REPLACEMENT CHARACTER}")
        assert unwrapped(f"{written}/") in labels
        assert unwrapped(f"{written}.py") in labels


def test_an_awkward_name_can_be_the_title(awkward, shown):
    for name in AWKWARD_NAMES:
        assert "lib.py" in shown(awkward, "imports", f"{name}/other.py")


def test_every_kind_is_read(town, shown):
    town.write("town/shop/tax.py", "import town.base.money\n").remove("town/shop/__init__.py")
    for question, line in [
        ("overview --base HEAD", "tax.py"),
        ("imports --limit 3", "money.py"),
        ("calls rounded", "Cart.total"),
        ("classes", "save()"),
        ("docs", "pricing.md"),
        ("impact rounded", "checkout"),
        ("flow", "POST /orders/<int:number>"),
        ("classes town/web", "nothing to draw"),
    ]:
        assert unwrapped(line) in shown(town, *question.split()), question
