"""Which repositories a question is for: the registry, a folder of checkouts, and an estate."""

import shutil
import sqlite3

import pytest

from codeken import Ken


def names(answer, key="repositories"):
    return [
        one.get("name") if key == "repositories" and "name" in one else one["repo"] for one in answer[key]
    ]


def test_no_command_of_one_repository_makes_a_registry(till, home):
    till.json("find", "print_receipt")
    assert till.json("workspace", "list")["workspaces"] == []
    assert not list(home.rglob("registry*"))


def test_a_new_workspace_becomes_active_and_takes_what_is_added(till, money):
    till.json("repo", "add")
    till.json("workspace", "add", "work")
    till.json("project", "add", "libraries")
    till.json("repo", "add", "../money", "--project", "libraries")

    assert names(till.json("repo", "list")) == ["money"]
    assert names(till.json("repo", "list", "--workspace", "default")) == ["till"]
    assert names(till.json("find", "add", "--project", "libraries"), "symbols") == ["money"]
    assert till.ken("find", "unused_anywhere", "--workspace", "default").code == 1

    till.json("workspace", "use", "default")
    assert names(money.json("find", "print_receipt", "--all"), "symbols")[0] == "till"


def test_removing_touches_no_file_of_a_repository(till, folder):
    folder.json("repo", "scan")
    before = sorted(folder.root.rglob("*"))
    assert names(folder.json("repo", "remove", "till")) == ["money"]
    folder.json("workspace", "remove", "default")
    assert sorted(folder.root.rglob("*")) == before


def test_equal_names_are_told_apart(checkout, folder):
    for owner in ("red", "blue"):
        checkout(f"{owner}/api", {"serve.py": "def serve(): ...\n"})
    assert names(folder.json("repo", "scan")) == ["blue/api", "red/api"]
    found = folder.json("find", "serve", "--kind", "function")
    assert sorted(names(found, "symbols")) == ["blue/api", "red/api"]
    assert names(folder.json("show", "red/api:serve.py#serve")) == ["red/api"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["find", "add", "--repo", "monye"], 'there is no repository "monye"; did you mean money?'),
        (["find", "add", "--project", "none"], 'there is no project "none"'),
        (["workspace", "add", "a:b"], "cannot name a workspace"),
        (["repo", "add", "missing"], "there is no folder missing"),
        (["pack", "--all"], "works on one repository at a time"),
        (["note", "add", "add", "text", "--all"], "works on one repository at a time"),
    ],
)
def test_misuse_is_explained(till, folder, words, message):
    folder.json("repo", "scan")
    run = till.ken(*words)
    assert run.code != 0
    assert message in run.out + run.err


def test_a_folder_of_checkouts_needs_no_set_up_and_indexes_only_its_loose_files(till, folder):
    folder.write("deploy.py", "def add_server(): ...\n")
    found = folder.json("find", "add", "--kind", "function")
    assert [(one["repo"], one["path"]) for one in found["symbols"]] == [
        ("money", "src/money/sums.py"),
        ("folder", "deploy.py"),
    ]
    assert {one["repo"]: one["files"] for one in folder.json("status")["repositories"]}["folder"] == 1
    assert "repositories" not in till.json("find", "print_receipt")


def test_an_estate_lists_repositories_and_excludes_from_all(till, checkout, folder):
    checkout("other", {"extra.py": "def test_receipt(): ...\n"})
    folder.write("ken.toml", '[estate]\nrepositories = ["till", "mon*"]\nexclude = ["tests/"]\n')
    assert names(folder.json("find", "add"), "symbols") == ["money"]
    assert "test_receipt" not in str(folder.json("outline", "till:"))
    assert "tests/test_receipts.py" not in folder.ken("grep", "print_receipt").out
    assert "tests/test_receipts.py" in till.ken("grep", "print_receipt").out


def test_an_estate_reaches_outside_its_folder_only_once_trusted(till):
    till.write("ken.toml", '[estate]\nrepositories = ["../money"]\n')
    assert "ken trust" in till.ken("find", "add", "--all").err
    till.json("trust")
    assert names(till.json("find", "add", "--all"), "symbols")[0] == "money"


def test_a_repository_that_is_gone_makes_the_answer_partial(till, money, folder):
    folder.json("repo", "scan")
    shutil.rmtree(money.root)
    run = till.ken("find", "print_receipt", "--all")
    assert run.code == 0
    assert "till:till/receipts.py" in run.out
    assert "partial: money was not asked" in run.out
    assert names(till.json("find", "nothing_like_it", "--all"), "unavailable") == ["money"]
    verified = till.ken("repo", "verify")
    assert verified.code == 1 and "1 of 2 are fresh" in verified.out


def test_a_partial_answer_does_not_vouch_for_the_workspace(till, money, folder):
    folder.json("repo", "scan")
    assert till.ken("check", "--downstream").code == till.ken("index", "--all").code == 0
    shutil.rmtree(money.root)
    for words in (["check", "--downstream"], ["check", "--all"], ["index", "--all"]):
        run = till.ken(*words)
        assert run.code == 2 and "partial: money" in run.out


def test_a_misspelt_repository_before_a_ref_gets_a_hint(till, money, folder):
    run = folder.ken("show", "mony:add")
    assert run.code == 1 and 'no repository "mony"; did you mean money?' in run.err


def test_a_repository_with_a_broken_config_makes_the_answer_partial(till, money, folder):
    money.write("ken.toml", "exclude = [")
    (missing,) = folder.json("find", "print_receipt")["unavailable"]
    assert missing["repo"] == "money"
    assert "ken.toml" in missing["error"]


def test_a_registry_of_a_later_release_is_left_as_it_is(till, home):
    till.json("repo", "add")
    (file,) = home.rglob("registry.db")
    with sqlite3.connect(file) as connection:
        connection.execute("PRAGMA user_version = 99")
    connection.close()
    before = file.read_bytes()
    assert till.ken("repo", "add", "../money").code == 2
    assert file.read_bytes() == before


def test_python_takes_the_same_scope(till, folder):
    folder.json("repo", "scan")
    with Ken(till.root) as ken:
        assert names(ken.find("add", repo=["money"]), "symbols") == ["money"]
