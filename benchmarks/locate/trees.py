"""Indexed work trees of a repository at past commits, which are kept so that a second run is quick."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from codeken.core.config import Config
from codeken.index.history import History
from codeken.index.repository import Repository


def git(folder: Path, *arguments: str) -> str:
    done = subprocess.run(["git", "-C", str(folder), *arguments], capture_output=True, check=True)
    return done.stdout.decode(errors="replace")


def git_folder(repos: Path, repo: str) -> Path:
    """The clone of `owner/name`, or SWE-bench's copy of it."""
    for name in (repo.replace("/", "+"), "swe-bench+" + repo.replace("/", "__")):
        for folder in (repos / name / "repo", repos / name):
            if folder.is_dir():
                return folder
    raise SystemExit(f"{repo} is not under {repos}")


def trees_at(source: Path, commits: Iterable[str], home: Path) -> Iterator[Path]:
    """A tree for each commit, oldest first. Each starts as a copy of the last, so little is indexed anew."""
    previous = None
    for commit in commits:
        tree = home / commit
        if not tree.exists():
            scratch = home / "unfinished"
            shutil.rmtree(scratch, ignore_errors=True)
            _copy(previous, scratch) if previous else _start(source, scratch)
            _check_out(source, scratch, commit)
            _index(scratch)
            scratch.rename(tree)
        previous = tree
        yield tree


def _start(source: Path, tree: Path) -> None:
    """It borrows the objects and has no refs, so nothing after its `HEAD` can be seen."""
    tree.mkdir(parents=True)
    git(tree, "init", "--quiet", "--template=")
    for key, value in {"sparseCheckout": "true", "autocrlf": "false", "trustctime": "false"}.items():
        git(tree, "config", f"core.{key}", value)
    objects = git(source, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    (tree / ".git/objects/info/alternates").write_text(objects)
    (tree / ".git/info").mkdir(exist_ok=True)
    if (shallow := Path(objects.strip()).with_name("shallow")).exists():
        shutil.copyfile(shallow, tree / ".git/shallow")


def _copy(tree: Path, copy: Path) -> None:
    """Git replaces a file rather than writing into it, so trees can share theirs."""
    own = (".git", ".ken")
    shutil.copytree(tree, copy, symlinks=True, copy_function=os.link, ignore=shutil.ignore_patterns(*own))
    for name in own:
        shutil.copytree(tree / name, copy / name)


def _check_out(source: Path, tree: Path, commit: str) -> None:
    """A mirror may lack its largest files."""
    entries = (entry.partition("\t") for entry in git(source, "ls-tree", "-rlz", commit).split("\0"))
    missing = [re.sub(r"([\\*?\[])", r"\\\1", path) for head, _, path in entries if head.endswith("BAD")]
    patterns = ["/*", *(f"!/{path}" for path in missing)]
    (tree / ".git/info/sparse-checkout").write_text("\n".join(patterns) + "\n", encoding="utf-8")
    git(tree, "checkout", "--quiet", "--force", "--detach", commit)


def _index(tree: Path) -> None:
    repository = Repository(tree, Config())
    repository.refresh()
    _ = History.required(repository).commits
    repository.close()
