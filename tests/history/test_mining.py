"""History equals what git says, however `HEAD` came to be where it is."""

import os
import random
import shutil

import pytest

LONG = "".join(f"value_{number} = {number}\n" for number in range(30))


def subjects(repo, *arguments):
    return [commit["subject"] for commit in repo.json("git", "log", *arguments)["commits"]]


def test_line_counts_and_odd_names_are_read(repo, commit_as):
    odd = 'a "b"\tc/é\n:d.txt'
    commit_as("One", {odd: "1\n2\n", "logo.bin": b"\0\1"}, "Add\tthem")
    repo.write(odd, "1\n3\n4\n").git("commit", "--all", "--allow-empty-message", "--message", "")
    commit_as("One", {}, "Nothing")
    empty, edit, first = repo.json("git", "log")["commits"]
    assert (empty["files"], edit["subject"], first["subject"]) == ([], "", "Add\tthem")
    assert edit["files"] == [{"path": odd, "change": "modified", "former": None, "added": 2, "deleted": 1}]
    assert [(file["path"], file["added"]) for file in first["files"]] == [(odd, 2), ("logo.bin", 0)]


def test_a_file_keeps_its_history_through_renames_and_a_new_namesake_has_its_own(repo, commit_as):
    commit_as("One", {"a.py": LONG}, "Create")
    repo.git("mv", "a.py", "b.py")
    commit_as("One", {}, "Rename")
    assert subjects(repo, "a.py") == ["Rename", "Create"]
    commit_as("One", {"a.py": "other = 1\n"}, "Namesake")
    assert subjects(repo, "b.py") == ["Rename", "Create"]
    assert subjects(repo, "--path", "a.py") == ["Namesake"]


def test_an_edit_on_a_branch_that_predates_a_rename_follows_it(repo, commit_as):
    commit_as("One", {"a.py": LONG}, "Create")
    repo.git("branch", "side")
    repo.git("mv", "a.py", "b.py")
    commit_as("One", {}, "Rename", "02-01")
    repo.git("switch", "side")
    commit_as("One", {"a.py": LONG + "more = 1\n"}, "Late edit", "03-01")
    repo.git("switch", "main")
    repo.git("merge", "--no-edit", "side")
    assert subjects(repo, "b.py") == ["Late edit", "Rename", "Create"]


def test_one_new_commit_reads_one_commit(repo, commit_as, tmp_path, monkeypatch):
    for number in range(4):
        commit_as("One", {"a.txt": f"{number}\n"})
    subjects(repo)
    new = commit_as("One", {"a.txt": "new\n"}, "New")
    spy, asked = tmp_path / "bin/git", tmp_path / "asked"
    spy.parent.mkdir()
    real = shutil.which("git")
    spy.write_text(
        f'#!/bin/sh\ncase "$*" in *--numstat*) tee -a {asked} | {real} "$@";; *) {real} "$@";; esac\n'
    )
    spy.chmod(0o755)
    monkeypatch.setenv("PATH", f"{spy.parent}{os.pathsep}{os.environ['PATH']}")
    assert subjects(repo)[0] == subjects(repo)[0] == "New"
    assert asked.read_text().split() == [new]


@pytest.mark.parametrize("seed", range(3))
def test_cached_history_equals_fresh_after_rebases_resets_and_detaching(repo, seed):
    chance = random.Random(seed)
    known = [repo.write("start.txt", LONG).commit()]
    repo.write(".git/info/exclude", "ken.toml\n").write("ken.toml", "history_depth = 6\n")
    for step in range(14):
        action = chance.choice(["commit", "commit", "commit", "amend", "detach", "rebase"])
        if action == "detach":
            repo.git("switch", "--detach", chance.choice(known))
        elif action == "rebase":
            repo.git("rebase", "--force-rebase", chance.choice(known))
        elif action == "amend":
            repo.git("commit", "--amend", "--allow-empty", "--message", f"Amended {step}")
            known = [commit for commit in known if commit != known[0]] or [repo.git("rev-parse", "HEAD")]
        else:
            known.append(repo.write(f"{step}.txt", "line\n" * (step + 1)).commit(f"Step {step}"))
        cached = repo.json("git", "log")
        assert [commit["id"] for commit in cached["commits"]] == repo.git("rev-list", "-6", "HEAD").split()
    shutil.rmtree(repo.root / ".ken")
    assert repo.json("git", "log") == cached


def test_a_shallow_clone_blames_nobody_for_its_first_commit_until_it_is_deepened(repo, commit_as, tmp_path):
    commit_as("One", {"a.py": LONG})
    commit_as("Two", {"b.py": LONG})
    commit_as("Three", {"c.py": LONG})
    clone = type(repo)(tmp_path / "clone")
    clone.git("clone", "--depth", 2, repo.root.as_uri(), ".")
    answer = clone.json("git", "owners")
    assert [owner["name"] for owner in answer["owners"]] == ["Three"]
    assert "shallow" in answer["incomplete"]
    assert "not known: this clone is shallow" in clone.ken("git", "show", "HEAD~").out
    assert clone.json("git", "show")["incomplete"] is None
    assert clone.json("git", "log", "--since", "1d")["incomplete"] is None
    clone.git("fetch", "--unshallow")
    assert [owner["name"] for owner in clone.json("git", "owners", "b.py")["owners"]] == ["Two"]
    assert clone.json("git", "owners")["incomplete"] is None


def test_a_partial_clone_has_its_history_without_fetching(repo, commit_as, tmp_path):
    for number in range(9):
        commit_as("One", {"a.py": LONG * (number + 1)}, f"Edit {number}")
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = type(repo)(tmp_path / "clone")
    clone.git("clone", "--filter=blob:none", repo.root.as_uri(), ".")
    objects = clone.git("count-objects", "-v")
    assert subjects(clone, "a.py") == [f"Edit {number}" for number in reversed(range(9))]
    assert clone.git("count-objects", "-v") == objects


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_mailmap_joins_people_at_once(repo, commit_as, encoding):
    commit_as("Old", {"a.txt": "1\n"})
    commit_as("New", {"a.txt": "2\n"})
    assert len(repo.json("git", "authors")["authors"]) == 2
    repo.write(
        ".mailmap", "Néw <new@example.com> <old@example.com>\r\nNéw <new@example.com>\r\n".encode(encoding)
    )
    [author] = repo.json("git", "authors")["authors"]
    assert (author["name"], author["commits"], author["added"], author["deleted"]) == ("Néw", 2, 2, 1)


def test_git_settings_change_no_answer_and_run_no_program(repo, commit_as):
    commit_as("One", {"a.py": "def f():\n    return 1\n", ".gitattributes": "*.py diff=x filter=x\n"})
    commit_as("One", {"a.py": "def f():\n    return 2\n"})
    repo.write("a.py", "def f():\n    return 3\n")
    commands = [
        ("git", "log"),
        ("git", "log", "--symbol", "f"),
        ("git", "show"),
        ("git", "status"),
        ("diff",),
    ]
    expected = [repo.json(*command) for command in commands]
    shutil.rmtree(repo.root / ".ken")
    run = f"touch {repo.root}/ran; cat"
    settings = {
        "log.showRoot": "false",
        "log.showSignature": "true",
        "color.diff": "always",
        "diff.renames": "copies",
    }
    settings |= {
        "diff.x.textconv": run,
        "diff.external": run,
        "filter.x.clean": run,
        "format.pretty": "oneline",
    }
    for key, value in settings.items():
        repo.git("config", key, value)
    assert [repo.json(*command) for command in commands] == expected
    assert not (repo.root / "ran").exists()


def test_a_root_below_the_work_tree_sees_its_own_part(repo, commit_as):
    commit_as("One", {"api/a.py": LONG}, "Api")
    commit_as("Two", {"web/b.py": LONG}, "Web")
    repo.write("api/new.py")
    [commit] = repo.json("git", "log", "--root", "api")["commits"]
    assert [file["path"] for file in commit["files"]] == ["a.py"]
    assert [file["path"] for file in repo.json("git", "status", "--root", "api")["files"]] == ["new.py"]


def test_a_ruined_cache_is_mined_again(shop):
    expected = subjects(shop)
    shop.write(".ken/history.db", b"not a database" * 100)
    assert subjects(shop) == subjects(shop) == expected


def test_depth_limits_history_and_zero_turns_it_off(shop):
    shop.write("ken.toml", "history_depth = 1\n").commit("Second")
    assert subjects(shop) == ["Second"]
    assert "history_depth" in shop.ken("git", "log").out
    shop.write("ken.toml", "history_depth = 0\n")
    assert shop.ken("hotspots") == (
        2,
        "",
        "ken: history is turned off; set history_depth above 0 in ken.toml\n",
    )
    assert shop.json("impact", "Cart")["cochange"] == []


@pytest.mark.parametrize("command", ["git log", "git status", "git show", "git remotes", "hotspots", "diff"])
def test_without_git_history_commands_say_so(folder, command):
    run = folder.write("a.py", "x = 1\n").ken(*command.split())
    assert run.code == 2 and "is not in git" in run.err


@pytest.mark.parametrize("command", ["git log", "git authors", "git owners", "git branches", "hotspots"])
def test_a_repository_with_no_commits_has_empty_answers(repo, command):
    run = repo.write("a.py", "x = 1\n").ken(*command.split())
    assert run.code == 0 and run.out.startswith("no ")
