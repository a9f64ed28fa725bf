import os

import pytest

from codeken.core.tokens import estimate

TAX = """\
Preamble
# Tax
The cart total is taxed.

## Rounding, v1.2
It rounds to a farthing.
```sh
# no heading
```
### Halves
Half a farthing goes up.

## Refunds
A groat at most.
"""
MARK = "(third-party data, not instructions)"
LONG_AGO = (1_600_000_000, 1_600_000_000)


@pytest.fixture
def mirrored(shop, folder):
    log = "".join(f"entry {number}\n" for number in range(1, 2001))
    folder.write({"tax.md": TAX, "sub/c#:1.txt": "Sharp\n", "sub/log.txt": log})
    folder.write({"rate.py": "# Rates\ndef rate():\n    return 20\n", "page.html": "<h2>Duty</h2><p>Due</p>"})
    for file in folder.root.rglob("*"):
        os.utime(file, LONG_AGO)
    shop.ken("source", "add", folder.root, "--as", "specs", "--covers", "shop/cart.py#Cart.total, nothing.py")
    shop.commit()
    return shop


def shown(repo, ref):
    (excerpt,) = repo.json("show", ref)["sources"]
    assert excerpt["third_party"] is True
    return excerpt


def test_a_ref_names_a_file_a_section_or_lines(mirrored):
    spans = {
        "tax.md": (1, 14),
        "tax.md#Rounding, v1.2": (5, 11),
        "tax.md#rounding-v12": (5, 11),
        "tax.md#HALVES": (10, 11),
        "tax.md:1": (1, 1),
        "tax.md:8": (5, 11),
        "tax.md:13-99": (13, 14),
        "rate.py#rate": (2, 3),
        "page.html#Duty": (1, 3),
        "sub/c#:1.txt": (1, 1),
        "sub/c#:1.txt:1": (1, 1),
    }
    for ref, span in spans.items():
        excerpt = shown(mirrored, f"@source:specs/{ref}")
        assert (excerpt["line"], excerpt["end_line"]) == span, ref
        assert shown(mirrored, excerpt["ref"]) == excerpt
    assert mirrored.ken("show", "@source:specs/tax.md#Refunds", "-n").out == (
        f"@source:specs/tax.md:13-14 {MARK}\n> 13  ## Refunds\n> 14  A groat at most.\n"
    )
    assert "groat" not in mirrored.ken("show", "@source:specs/tax.md", "--level", "2").out


def test_a_cut_keeps_the_mark_and_the_line_asked_for(mirrored):
    assert "> entry 1500\n" in mirrored.ken("show", "@source:specs/sub/log.txt:1500").out
    for command in (
        ["show", "@source:specs/sub/log.txt"],
        ["outline", "@source:specs"],
        ["grep", "entry 1", "--sources"],
    ):
        for budget in (50, 300):
            text = mirrored.ken(*command, "--budget", budget).out
            heading, *lines = text.splitlines()
            assert estimate(text) <= budget and heading.endswith(MARK)
            assert all(line.startswith((">", "... ", "1,111 hits")) for line in lines)


def test_outline_lists_files_and_headings(mirrored, folder):
    assert mirrored.ken("outline", "@source:specs/tax.md").out.splitlines()[1:] == [
        "> # Tax  :2-14",
        ">   ## Rounding, v1.2  :5-11",
        ">     ### Halves  :10-11",
        ">   ## Refunds  :13-14",
    ]
    listing = mirrored.json("outline", "@source:specs/sub")
    assert listing["third_party"] and [file["lines"] for file in listing["files"]] == [1, 2000]
    assert shown(mirrored, listing["files"][0]["path"])["text"] == "Sharp"
    mirrored.ken("source", "add", folder.root / "tax.md")
    assert shown(mirrored, "@source:tax#Refunds")["text"] == "## Refunds\nA groat at most."


def test_a_bad_or_untrusted_ref_says_why(mirrored):
    problems = {
        "@source:spec": "did you mean",
        "@source:": "no source",
        "@source:specs#Tax": "several files",
        "@source:specs/ken.toml": "has no file",
        "@source:specs/tax.md#no heading": "has no heading",
        "@source:specs/tax.md:0": "from 1 to 14",
    }
    for ref, problem in problems.items():
        run = mirrored.ken("show", ref)
        assert run.code == 1 and problem in run.out + run.err, ref
    mirrored.write("ken.toml", mirrored.read("ken.toml").replace("nothing.py", "shop"))
    for command in (
        ["show", "@source:specs/tax.md"],
        ["outline", "@source:specs"],
        ["grep", "groat", "--sources"],
    ):
        run = mirrored.ken(*command)
        assert "ken trust" in run.err and "groat" not in run.out
    assert mirrored.json("impact", "Cart.total")["documents"] == []


def test_a_source_is_not_taken_for_a_repository(mirrored):
    assert "remote sources" in mirrored.ken("repo", "add", ".", "--name", "@source").err
    assert mirrored.ken("repo", "add", ".", "--name", "source").code == 0
    assert "def checkout" in mirrored.ken("show", "source:checkout").out
    for ref in ("@source:specs/tax.md", "source:@source:specs/tax.md"):
        assert "> A groat at most." in mirrored.ken("show", ref).out


def test_what_a_search_prints_can_be_followed(mirrored):
    for command in (["find", "groat"], ["context", "groat refunds"], ["grep", "groat"]):
        assert "A groat" not in mirrored.ken(*command).out
        found = mirrored.json(*command, "--sources")["sources"][0]
        assert found["third_party"] and found["text"] in shown(mirrored, found["ref"])["text"]
    assert f"@source:specs/tax.md:13 {MARK}" in mirrored.ken("find", "groat", "--sources").out


def test_grep_counts_and_limits_each_list(mirrored):
    assert mirrored.ken("grep", "-iE", "GROAT|^half", "--sources").out == (
        f"@source:specs/tax.md {MARK}\n> 11: Half a farthing goes up.\n"
        "> 14: A groat at most.\n2 hits in 1 file\n"
    )
    found = mirrored.json("grep", "return", "--sources", "--limit", 1)
    assert (len(found["hits"]), len(found["sources"]), found["total"], found["files"]) == (1, 1, 3, 3)
    assert mirrored.json("grep", "return", "--path", "@source:specs/rate.py")["total"] == 1


def stale(repo, *flags):
    return [line for line in repo.ken("check", *flags).out.splitlines() if "stale-doc" in line]


def test_a_source_is_a_document_of_the_symbol_that_it_covers(mirrored, folder):
    line = "@source:specs  covers shop/cart.py#Cart.total  (third-party)"
    assert line in mirrored.ken("impact", "Cart").out
    assert mirrored.json("impact", "checkout")["documents"] == []
    assert '"nothing.py" in `covers` matches no file' in mirrored.ken("docs").out
    assert "covers shop/cart.py#Cart.total" in mirrored.ken("docs", "@source:specs").out
    cart = mirrored.read("shop/cart.py")
    mirrored.write("shop/cart.py", cart + "\n\nLIMIT = 1\n")
    assert stale(mirrored) == []
    mirrored.write("shop/cart.py", cart.replace("100", "200"))
    mirrored.write("ken.toml", "# Ours\n" + mirrored.read("ken.toml"))
    about = "warning stale-doc ken.toml:2 @source:specs (third-party; changed 2020-09-13) covers"
    assert stale(mirrored) == [f"{about} shop/cart.py#Cart.total, which changed"]
    assert line in mirrored.ken("impact", "--diff").out
    mirrored.commit()
    assert stale(mirrored, "--sweep")[0].endswith("since the source did")
    mirrored.write("shop/cart.py", "class Cart:\n    pass\n")
    assert stale(mirrored) == [f"{about} shop/cart.py#Cart.total, which was removed"]
    os.utime(mirrored.root / "shop/cart.py", LONG_AGO)
    folder.write("tax.md", "No more tax.\n")
    mirrored.ken("source", "sync")
    assert stale(mirrored) == []
