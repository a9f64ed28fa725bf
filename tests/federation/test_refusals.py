"""No repository drops out of an answer in silence, and each hint names its repository."""

import json

TWICE = "class A:\n    def add(self): ...\nclass B:\n    def add(self): ...\n"


def test_a_ref_that_is_ambiguous_next_door_is_listed(checkout, folder):
    checkout("one", {"a.py": "def add(): ...\n"})
    checkout("two", {"b.py": TWICE})
    assert "two:b.py#B.add" in folder.ken("callers", "add").out
    assert [one["repo"] for one in folder.json("callers", "add")["also_named"]] == ["two", "two"]
    assert "did you mean a.py#add? (in one)" in folder.ken("show", "adds").err

    folder.write("one/a.py", TWICE)
    run = folder.ken("callers", "add")
    assert run.code == 1
    assert "one:a.py#A.add" in run.err and "two:b.py#B.add" in run.err


def test_a_repository_whose_git_fails_makes_the_answer_partial(till, money, folder):
    def missing(*words):
        return [one["repo"] for one in json.loads(folder.ken("--json", *words).out)["unavailable"]]

    money.git("branch", "release")
    assert missing("check") == missing("find", "add", "--path", "src") == []
    assert missing("check", "--base", "release") == ["till"]
    (till.root / ".git/HEAD").write_text("damaged")
    assert missing("check") == missing("hotspots") == ["till"]


def test_one_picked_repository_keeps_its_links(till, money, folder):
    assert "uses money" in folder.ken("links", "--repo", "till").out
    assert "money is not among those asked" in folder.ken("show", "money:add", "--repo", "till").err
    money.write("src/money/sums.py", money.read("src/money/sums.py").replace("left, right", "left"))
    assert "till:till/receipts.py:7" in money.ken("check", "--downstream", "--repo", "till").out


def test_an_export_of_a_folder_of_checkouts_says_what_it_leaves_out(money, folder):
    assert "only the folder's loose files" in folder.ken("export").err
    assert money.ken("export").err == ""
