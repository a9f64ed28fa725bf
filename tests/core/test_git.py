import pytest

from codeken.core.errors import KenError
from codeken.core.git import Git, checked_root, find_root


def contents_in(repo, revision):
    """Each path that differs from the revision, with its content there."""
    git = Git(repo.root)
    differences = git.differences(revision)
    blobs = git.blobs(filter(None, differences.values()), 1000)
    return {path: blobs.get(blob) for path, blob in differences.items()}


def test_the_root_is_the_nearest_work_tree(repo):
    repo.write("src/deep/a.py").commit()
    repo.git("worktree", "add", "--quiet", "trees/topic")
    assert find_root(repo.root / "src/deep") == repo.root
    assert find_root(repo.root / "trees/topic/src") == repo.root / "trees/topic"
    assert Git(repo.root).work_trees() == [repo.root, repo.root / "trees/topic"]


def test_without_git_the_root_is_the_folder_itself(folder):
    assert find_root(folder.write("src/a.py").root / "src") == folder.root / "src"
    assert Git.at(folder.root) is None


def test_a_home_folder_or_drive_root_is_refused(home):
    for too_wide in (home, home.parents[-1]):
        with pytest.raises(KenError, match="home folder or a drive root"):
            checked_root(too_wide)


def test_a_home_folder_kept_in_git_does_not_swallow_a_project(repo, monkeypatch):
    monkeypatch.setenv("HOME", str(repo.root))
    assert find_root(repo.write("project/a.py").root / "project") == repo.root / "project"


def test_differences_cover_edits_deletions_and_staged_and_untracked_files(repo):
    repo.write({name: name for name in ("same", "edited", "deleted", "staged", "né w.py")})
    repo.write(".gitignore", "*.log").commit()
    repo.write({"edited": "2", "staged": "2", "né w.py": "2", "untracked": "", "x.log": ""}).remove("deleted")
    repo.git("add", "staged")
    unstaged = {"edited": b"edited", "deleted": b"deleted", "né w.py": "né w.py".encode(), "untracked": None}
    assert contents_in(repo, None) == unstaged
    assert contents_in(repo, "HEAD") == unstaged | {"staged": b"staged"}


def test_an_edit_that_git_was_told_to_overlook_still_differs(repo):
    repo.write({"a": "1", "b": "1"}).commit()
    repo.git("update-index", "--assume-unchanged", "a")
    repo.git("update-index", "--skip-worktree", "b")
    assert contents_in(repo.write({"a": "22", "b": "22"}), "HEAD") == {"a": b"1", "b": b"1"}


def test_in_a_conflict_the_index_is_our_side(repo):
    repo.write("a", "base").commit()
    repo.git("switch", "--quiet", "--create", "theirs")
    repo.write("a", "theirs").commit()
    repo.git("switch", "--quiet", "main")
    repo.write("a", "ours").commit()
    repo.git("merge", "theirs", check=False)
    assert contents_in(repo, None) == {"a": b"ours"}


def test_before_the_first_commit_head_is_empty(repo):
    assert contents_in(repo.write("a.py"), "HEAD") == {"a.py": None}
    assert Git(repo.root).tracked("HEAD") == set()


@pytest.mark.parametrize("revision", ["nope", "", "--all", "HEAD~5", "HEAD:a", "^HEAD", "HEAD..HEAD", "a\nb"])
def test_an_unknown_revision_is_an_error(repo, revision):
    repo.write("a").commit()
    with pytest.raises(KenError, match="unknown revision"):
        Git(repo.root).resolve(revision)


def test_a_root_below_the_work_tree_sees_only_its_own_files(repo):
    repo.write({"web/a.js": "1", "api/b.py": "1"}).commit()
    repo.write({"web/a.js": "22", "api/b.py": "22"})
    git = Git.at(repo.root / "web")
    assert git.tracked("HEAD") == git.tracked(None) == set(git.differences("HEAD")) == {"a.js"}


def test_large_and_missing_blobs_are_left_out(repo):
    repo.write({"small": "a\nb", "large": "x" * 100}).commit()
    small, large = (repo.git("rev-parse", f"HEAD:{name}") for name in ("small", "large"))
    assert Git(repo.root).blobs([large, "0" * 40, small], 10) == {small: b"a\nb"}


def test_ignored_paths_are_found_whatever_their_names(repo):
    repo.write({".gitignore": "*.log\nbuild/\n", "build/a": ""})
    asked = ["a.py", "é b.log", ":odd.log", ":(top)x", "*", "build"]
    assert Git(repo.root).ignored(asked) == {"é b.log", ":odd.log", "build"}


def test_a_checkouts_config_cannot_make_git_run_a_program(repo, tmp_path):
    mark = tmp_path / "ran"
    repo.write({"a.py": "1", ".gitattributes": "*.py filter=mark"}).commit()
    for key in ("core.fsmonitor", "filter.mark.clean"):
        repo.git("config", key, f"touch '{mark}'; cat")
    repo.write("a.py", "2")
    assert "a.py" in Git(repo.root).differences("HEAD")
    assert "a.py" in Git(repo.root).listing()
    assert not mark.exists()
    repo.git("status")
    assert mark.exists()


def test_the_variables_of_another_repositorys_hook_are_ignored(repo, folder, monkeypatch):
    repo.write("a.py").commit()
    folder.git("init", "--quiet")
    folder.write("other.py").commit()
    monkeypatch.setenv("GIT_DIR", str(folder.root / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(folder.root / ".git/index"))
    assert Git(repo.root).tracked(None) == Git(repo.root).tracked("HEAD") == {"a.py"}


def test_a_missing_git_is_named(repo, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(KenError, match="cannot run git"):
        Git(repo.root).resolve("HEAD")
