import json
import os
import subprocess
import sys

import pytest

from codeken.core.config import load_config
from codeken.core.errors import KenError
from codeken.index.discover import scan
from codeken.surfaces.cli.commands import commands_named
from codeken.surfaces.cli.queries import QUERIES, is_plain_query


@pytest.fixture(params=["repo", "folder"])
def project(request):
    """Discovery must give the same files with and without git."""
    return request.getfixturevalue(request.param)


def found(project, below=""):
    """Each file, with the reason why it is never opened."""
    root = project.root / below
    return {path: file.skipped for path, file in scan(root, load_config(root)).items()}


def sources(project, below=""):
    return {path for path in found(project, below) if path.endswith((".py", ".js"))}


def test_ignore_files_apply_at_every_level(project):
    project.write({".gitignore": "build/\n*.gen.py\n", "pkg/.gitignore": "!keep.gen.py\nlocal.py\n"})
    project.write(dict.fromkeys(["a.py", "build/b.py", "x.gen.py", "pkg/keep.gen.py", "pkg/local.py"], ""))
    assert sources(project) == {"a.py", "pkg/keep.gen.py"}


def test_dependency_folders_are_skipped_though_nothing_ignores_them(project):
    project.write(dict.fromkeys(["a.py", "web/node_modules/x/i.js", "py3/pyvenv.cfg", "py3/lib/b.py"], ""))
    assert set(found(project)) == {"a.py"}


def test_a_tracked_file_counts_though_it_is_ignored_until_it_is_deleted(repo):
    repo.write({"build/a.py": "", "gone.py": ""}).commit()
    repo.write({".gitignore": "build/", "build/new.py": ""}).remove("gone.py")
    assert sources(repo) == {"build/a.py"}


def test_nested_work_trees_and_clones_stay_out(repo):
    repo.write("a.py").commit()
    repo.git("worktree", "add", "--quiet", "trees/topic")
    repo.git("clone", "--quiet", ".", "clone")
    repo.write("trees/topic/b.py")
    assert sources(repo) == {"a.py"}
    assert sources(repo, "trees/topic") == {"a.py", "b.py"}


def test_include_brings_back_an_ignored_clone_under_its_own_ignore_rules(project):
    project.write({".gitignore": "vendor/", "vendor/other/x.py": "", "ken.toml": 'include = ["vendor/lib/"]'})
    project.write({"vendor/lib/a.py": "", "vendor/lib/out/b.py": "", "vendor/lib/.gitignore": "out/"})
    project.git("init", "--quiet", "vendor/lib")
    assert sources(project) == {"vendor/lib/a.py"}


def test_include_can_name_one_dependency(project):
    project.write(dict.fromkeys(["node_modules/mine/a.js", "node_modules/other/b.js"], ""))
    assert sources(project.write("ken.toml", 'include = ["node_modules/mine"]')) == {"node_modules/mine/a.js"}


def test_exclude_beats_include_which_beats_kenignore(project):
    project.write({".kenignore": "gen/", "ken.toml": 'include = ["gen/api/"]\nexclude = ["old.py"]'})
    project.write(dict.fromkeys(["a.py", "old.py", "gen/x.py", "gen/api/y.py", "gen/api/old.py"], ""))
    assert sources(project) == {"a.py", "gen/api/y.py"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_kenignore_typed_on_windows_reads_like_a_clean_one(project, encoding):
    project.write(".kenignore", "généré\\\r\n  # note\r\n\r\n  .\\old\\*.py  \r\n[\r\n!\r\n".encode(encoding))
    project.write(dict.fromkeys(["a.py", "généré/b.py", "old/c.py"], ""))
    assert sources(project) == {"a.py"}


def test_the_root_ignore_rules_hold_for_a_subfolder(repo):
    repo.write({".gitignore": "*.gen.py", "pkg/a.py": "", "pkg/b.gen.py": ""})
    assert sources(repo, "pkg") == {"a.py"}


def test_an_ignored_folder_can_be_a_root_of_its_own(repo):
    assert sources(repo.write({".gitignore": "scratch/", "scratch/a.py": ""}), "scratch") == {"a.py"}


def test_files_are_found_when_git_is_not_installed(repo, monkeypatch):
    repo.write({".gitignore": "b.py", "a.py": "", "b.py": ""})
    monkeypatch.setenv("PATH", "")
    assert sources(repo) == {"a.py"}


def test_odd_names_are_found_as_they_are(project):
    names = {
        "with space/a b.py",
        "购物车/结算.py",
        "é.py",
        'quote".py',
        "-dash.py",
        "[id].js",
        "new\nline.py",
    }
    assert sources(project.write(dict.fromkeys(names, ""))) == names


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8_is_listed_as_skipped(project):
    assert found(project.write(os.fsdecode(b"caf\xe9.py"))) == {"caf\\xe9.py": "name is not UTF-8"}


def test_credential_files_and_links_are_listed_but_never_opened(project, tmp_path):
    project.write({"ken.toml": 'include = [".env"]\nsecrets = ["*.vault"]', ".env": "", "a.vault": ""})
    project.write("design-tokens.md")
    (project.root / "out.py").symlink_to(tmp_path / "elsewhere.py")
    (project.root / "in.md").symlink_to("design-tokens.md")
    (project.root / "loop").symlink_to(".")
    assert found(project) == {
        "ken.toml": "",
        "design-tokens.md": "",
        ".env": "credential file",
        "a.vault": "credential file",
        "out.py": "link that leaves the repository",
        "in.md": "link",
        "loop": "link",
    }


def test_a_tracked_folder_that_became_a_link_is_not_entered(repo, tmp_path):
    repo.write("pkg/a.py").commit()
    (repo.root / "pkg").rename(tmp_path / "outside")
    (repo.root / "pkg").symlink_to(tmp_path / "outside")
    assert found(repo) == {"pkg": "link that leaves the repository"}


def test_a_tracked_file_that_became_a_pipe_is_never_opened(repo):
    repo.write("a.py").commit()
    repo.remove("a.py")
    os.mkfifo(repo.root / "a.py")
    assert found(repo) == {"a.py": "not a regular file"}


def test_kens_own_folders_stay_out(project, monkeypatch):
    monkeypatch.setenv("KEN_DIR", "cache/ken")
    project.write(dict.fromkeys(["a.py", ".ken/graph.db", "pkg/.ken/graph.db", "cache/ken/graph.db"], ""))
    assert set(found(project)) == {"a.py"}


def test_too_many_files_are_refused_with_a_remedy(project):
    project.write({"ken.toml": "limits.files = 2", "a.py": "", "b.py": ""})
    with pytest.raises(KenError, match="over 2 files; leave some out with `exclude`"):
        found(project)


SCAN_WITH_A_HEAD_START = """
import contextlib, json, pathlib, sys
from unittest import mock
from codeken.core.config import load_config
from codeken.index import discover, head_start
root = pathlib.Path.cwd()
with mock.patch.object(head_start, sys.argv[1], None) if sys.argv[1] else contextlib.nullcontext():
    head_start.begin(root)
first = discover.scan(root, load_config(root))
(root / "later.py").touch()
print(json.dumps([first, "later.py" in discover.scan(root, load_config(root))]))
"""


@pytest.mark.parametrize("dies_at", ["", "unignored_paths", "sightings"])
def test_a_head_start_finds_what_a_scan_does_and_is_used_once(repo, dies_at):
    settings = 'exclude = ["*.gen.py"]\nsecrets = ["*.vault"]\ninclude = ["out/kept.py"]'
    repo.write({"ken.toml": settings, ".gitignore": "out/", "out/kept.py": "", "out/dropped.py": ""})
    repo.write(dict.fromkeys([".env", "a.gen.py", "a.py", "a.vault", "z.gen.py", "z.py", "z.vault"], ""))
    expected = {path: list(file) for path, file in scan(repo.root, load_config(repo.root)).items()}
    assert {path for path, file in expected.items() if file[-1]} == {".env", "a.vault", "z.vault"}
    printed = subprocess.check_output([sys.executable, "-c", SCAN_WITH_A_HEAD_START, dies_at], cwd=repo.root)
    assert json.loads(printed) == [expected, True]


def test_only_commands_that_scan_at_once_get_a_head_start():
    operations = [operation for name in QUERIES - {"index"} for operation in commands_named(name).values()]
    assert all(operation.needs_graph and not operation.is_endless for operation in operations)
    assert is_plain_query(["locate", "tax"])
    assert not is_plain_query(["locate", "-"])
    assert not is_plain_query(["find", "tax", "--repo=shop"])
