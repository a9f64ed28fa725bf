"""What Tab offers. `tests/shells` presses it in real shells."""

import pytest


def offered(repo, line):
    run = repo.ken("completion", "--", *line.split(" "))
    assert (run.code, run.err) == (0, "")
    return [entry.partition("\t")[0] for entry in run.out.splitlines()]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("calle", ["callees", "callers"]),
        ("--json --root . calle", ["callees", "callers"]),
        ("help note a", ["add"]),
        ("note ", ["add", "list", "edit", "rm"]),
        ("show --l", ["--level", "--line-numbers"]),
        ("check --format = s", ["sarif"]),
        ("check --format=s", ["--format=sarif"]),
        ("init --agent cod", ["codex"]),
        ("callers --limit 3 che", ["checkout"]),
        ("callers Cart.total che", []),
        ("show checkout Cart.", ["Cart.total"]),
        ("show shop/cart.py#Cart.", ["shop/cart.py#Cart.total"]),
        ("note add Cart che", []),
        ("outline shop/c", ["shop/cart.py"]),
        ("run -- cat sh", ["shop/"]),
        ("nonsense --", []),
        ("callers --root nowhere che", []),
    ],
)
def test_the_choices_fit_their_place(shop, line, expected):
    shop.ken("index")
    assert offered(shop, line) == expected


def test_a_key_press_starts_no_index(shop):
    assert offered(shop, "callers che") == []
    assert not (shop.root / ".ken/graph.db").exists()
