"""Which code a document governs, and when it is behind."""

import pytest

PRICING = "---\ntitle: Pricing\nowner: payments\ncovers: [shop/cart.py]\n---\n"
WITH_COUNT = "\n    def count(self):\n        return 0\n"


def edit(repo, path, old, new):
    assert old in repo.read(path)
    return repo.write(path, repo.read(path).replace(old, new).encode())


def stale_docs(repo, *arguments):
    findings = repo.json("check", *arguments)["findings"]
    return [(f["path"], f["line"], f["message"]) for f in findings if f["rule"] == "stale-doc"]


def governed(repo, document):
    (found,) = repo.json("docs", document)["documents"]
    return [ref for tie in found["governs"] for ref in tie["refs"]]


def behind(repo, *arguments):
    return {one["path"]: one["commits"] for one in repo.json("docs", "--stale", *arguments)["documents"]}


@pytest.mark.parametrize(
    ("text", "refs"),
    [
        ("[cart](../shop/cart.py)", ["shop/cart.py"]),
        ("[cart](/shop/cart.py#L4-L5)", ["shop/cart.py"]),
        ("[cart](shop/cart.py:4)", ["shop/cart.py"]),
        (r"[cart](..\shop\cart.py)", ["shop/cart.py"]),
        ("[cart]: ../shop/cart.py#Cart.total", ["shop/cart.py#Cart.total"]),
        ("[cart](../shop/cart.py#total)", ["shop/cart.py#Cart.total"]),
        ('```python title="shop/cart.py"\n```', ["shop/cart.py"]),
        ("```python:shop/cart.py\n```", ["shop/cart.py"]),
        ("~~~shop/cart.py#Cart\n~~~", ["shop/cart.py#Cart"]),
        ("```py file=../shop/cart.py\n```", ["shop/cart.py"]),
        ("```py [shop/cart.py]\n```", ["shop/cart.py"]),
        ("```python\n# shop/cart.py\nclass Cart: ...\n```", ["shop/cart.py"]),
        ('```python\n--8<-- "shop/cart.py"\n```', ["shop/cart.py"]),
        ("```sh\npython shop/cart.py\n```", []),
        ("```\n[cart](../shop/cart.py)\n```", []),
        ('```json title="tsconfig.json"\n```', []),
        ("`shop/cart.py` and `Cart.total`", []),
        ("[terms](../LICENSE) [manifest](../package.json) [folder](../shop) ![logo](../logo.svg)", []),
        ("[elsewhere](https://example.com/shop/cart.py)", []),
    ],
)
def test_what_the_text_governs(shop, text, refs):
    shop.write({"LICENSE": "MIT", "package.json": "{}", "tsconfig.json": "{}", "logo.svg": "<svg/>"})
    assert governed(shop.write("docs/a.md", f"# A\n\n{text}\n"), "docs/a.md") == refs


def test_both_directions(shop):
    shop.write({"docs/pricing.md": PRICING, "docs/total.md": "# Total\n[it](../shop/cart.py#Cart.total)\n"})
    shop.write("docs/tour.md", "# Tour\n\nCall `cart.total()`, then `shop.orders.checkout` or `nothing`.\n")
    assert shop.ken("docs", "Cart").out.splitlines() == [
        "docs/pricing.md  Pricing  covers shop/cart.py  (owner: payments)",
        "docs/total.md  Total  links to shop/cart.py#Cart.total",
        "mentioned in",
        "docs/tour.md:3  Cart.total",
    ]
    assert shop.ken("docs", "docs/tour.md").out.splitlines()[1:] == [
        "governs no code",
        ":3 mentions shop/cart.py#Cart.total",
        ":3 mentions shop/orders.py#checkout",
    ]
    for arguments in ([], ["shop"], ["docs"], ["shop/cart.py"]):
        paths = [one["path"] for one in shop.json("docs", *arguments)["documents"]]
        assert paths == ["docs/pricing.md", "docs/total.md"]
    assert shop.ken("docs", "shop/__init__.py")[:2] == (0, "no document governs shop/__init__.py\n")
    assert shop.ken("docs", "chekout").code == 1


def test_a_change_to_covered_code_warns_until_the_document_is_touched(shop):
    shop.write("docs/pricing.md", PRICING).commit()
    edit(shop, "shop/cart.py", "100", "200")
    warning = ("docs/pricing.md", 4, "covers shop/cart.py, which changed (owner: payments)")
    assert stale_docs(shop) == [warning]
    assert shop.ken("check").code == 0

    shop.git("add", "shop")
    shop.write("docs/pricing.md", PRICING + "Now 200.\n")
    assert stale_docs(shop) == stale_docs(shop, "shop/cart.py") == []
    assert stale_docs(shop, "--staged") == [warning]

    shop.git("commit", "--quiet", "--message", "Code alone")
    shop.write("docs/pricing.md", PRICING)
    assert (stale_docs(shop), stale_docs(shop, "--base", "HEAD~1")) == ([], [warning])


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", "---\ncovers: shop/\nstatus: retired\n---\n"),
        ("a.md", "---\nStatus: Superseded by ADR 7\n---\n[cart](shop/cart.py)"),
        ("a.md", "`Cart.total` in `shop/cart.py`"),
        ("a.md", "[count](shop/cart.py#Cart.count)"),
        ("a.md", "---\ncovers: [shop/**, !shop/cart.py]\n---\n[cart](shop/cart.py)"),
        ("CHANGELOG.md", "[cart](shop/cart.py)"),
    ],
)
def test_what_never_warns(shop, path, text):
    shop.write({path: text, "shop/cart.py": shop.read("shop/cart.py") + WITH_COUNT}).commit()
    assert stale_docs(edit(shop, "shop/cart.py", "100", "200")) == []
    shop.commit()
    assert behind(shop) == {}


def test_a_link_says_what_became_of_its_target(shop):
    shop.write({"a.md": "[x](shop/cart.py#Cart.total)", "b.md": "[x](shop/orders.py)"}).commit()
    edit(shop, "shop/cart.py", "def total", "def price").remove("shop/orders.py")
    assert [message for _, _, message in stale_docs(shop)] == [
        "links to shop/cart.py#Cart.total, which was renamed to `price`",
        "links to shop/orders.py, which was deleted",
    ]
    shop.commit()
    assert behind(shop) == {"a.md": 1, "b.md": 1}


def test_stale_counts_the_commits_since_the_documents_last(shop):
    shop.write(
        {"pricing.md": PRICING, "total.md": "[x](shop/cart.py#total)", "all.md": "---\ncovers: shop\n---\n"}
    )
    first = shop.commit()
    assert shop.ken("docs", "--stale")[:2] == (0, "no document is behind its code\n")
    edit(shop, "shop/cart.py", "100", "200").commit()
    edit(shop, "shop/cart.py", "about to", "going to").commit()
    edit(shop, "shop/orders.py", "20", "21").commit()
    shop.write("shop/README.md", "Prose is no code.").commit()
    assert behind(shop) == {"all.md": 3, "pricing.md": 2, "total.md": 1}
    assert behind(shop, "checkout") == {"all.md": 3}
    run = shop.ken("docs", "--stale")
    assert run.code == 1
    assert f"pricing.md  2 commits since {first[:8]}  covers shop/cart.py  (owner: payments)" in run.out

    shop.write("pricing.md", PRICING + "Now 200.\n")
    assert behind(shop) == {"all.md": 3, "total.md": 1}
    shop.commit()
    assert behind(shop) == {"all.md": 3, "total.md": 1}


def test_a_sweep_reports_documents_that_are_behind_and_old_faults(shop):
    shop.write(
        {"pricing.md": PRICING, "bad.md": "---\ncovers: [shop\n---\n", "a.md": "[x](shop/orders.py)"}
    ).commit()
    edit(shop, "shop/cart.py", "100", "200").commit()
    findings = [one for one in shop.json("check", "--sweep")["findings"] if one["path"].endswith(".md")]
    assert [(one["rule"], one["path"], one["line"]) for one in findings] == [
        ("front-matter", "bad.md", 2),
        ("stale-doc", "pricing.md", 4),
    ]
    assert "which changed in 1 commit since the document's last" in findings[1]["message"]
    assert shop.json("check")["findings"] == []


def test_moving_a_document_does_not_bring_it_up_to_date(shop):
    shop.write("pricing.md", PRICING).commit()
    edit(shop, "shop/cart.py", "100", "200").commit()
    shop.git("mv", "pricing.md", "prices.md")
    shop.commit()
    assert behind(shop) == {"prices.md": 1}
    shop.write("prices.md", PRICING + "It is 200.\n").commit()
    assert behind(shop) == {}


def test_an_older_commit_that_is_merged_later_counts(shop):
    shop.git("switch", "--quiet", "--create", "topic")
    edit(shop, "shop/cart.py", "100", "200").commit()
    shop.git("switch", "--quiet", "main")
    shop.write("pricing.md", PRICING).commit()
    shop.git("merge", "--quiet", "--no-edit", "topic")
    assert behind(shop) == {"pricing.md": 1}


def test_stale_in_a_folder_of_a_work_tree_and_in_a_shallow_clone(shop, tmp_path):
    shop.write("shop/about.md", "[x](cart.py)").commit()
    for old, new in (("100", "200"), ("200", "300")):
        edit(shop, "shop/cart.py", old, new).commit()
    assert behind(shop, "--root", shop.root / "shop") == {"about.md": 2}
    shop.git("clone", "--quiet", "--depth", "2", shop.root.as_uri(), tmp_path / "clone")
    assert behind(shop, "--root", tmp_path / "clone") == {"shop/about.md": 1}
    assert "shallow" in shop.ken("docs", "--stale", "--root", tmp_path / "clone").out


def test_without_git_or_commits(folder, repo):
    for project in (folder, repo):
        project.write({"a.py": "", "a.md": "[a](a.py)"})
        assert governed(project, "a.md") == ["a.py"]
    run = folder.ken("docs", "--stale")
    assert (run.code, "is not in git" in run.err) == (2, True)
    assert repo.ken("docs", "--stale").code == repo.ken("check", "--sweep").code == 0
