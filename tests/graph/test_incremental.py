"""After any run of edits, moves, deletions and branch switches, the graph equals a new index."""

import os
import random
import sys
from contextlib import closing

import pytest
from random_project import PATHS, content, edited

from codeken.core.config import Config
from codeken.index.export import graph_records
from codeken.index.reading import Rules, read
from codeken.index.repository import Repository
from codeken.link.lookups import changed_by_edit, of_definition

SEEDS = range(int(os.environ.get("INCREMENTAL_SEEDS", "8")))


class Project:
    def __init__(self, repo, seed):
        self.repo, self.chance = repo, random.Random(seed)
        self.files, self.branches = {}, {}
        for path in self.chance.sample(PATHS, 14):
            self.put(path, content(self.chance, path))
        self.branch()

    def put(self, path, statements):
        self.files[path] = statements
        self.repo.write(path, ("\n".join(statements) + "\n").encode())

    def branch(self):
        name = f"branch{len(self.branches)}"
        self.repo.git("checkout", "--quiet", "-b", name)
        self.repo.commit()
        self.branches[name] = dict(self.files)

    def step(self):
        chance, path = self.chance, self.chance.choice(PATHS)
        action = chance.choice(["edit"] * 6 + ["delete", "move", "switch"])
        if path not in self.files:
            self.put(path, content(chance, path))
        elif action == "edit":
            self.put(path, edited(chance, path, self.files[path]))
        elif action == "switch":
            self.branch()
            name = chance.choice(sorted(self.branches))
            self.repo.git("checkout", "--quiet", name)
            self.files = dict(self.branches[name])
        else:
            statements = self.files.pop(path)
            self.repo.remove(path)
            if action == "move":
                self.put(chance.choice([other for other in PATHS if other[-3:] == path[-3:]]), statements)


def opened(root, folder, monkeypatch):
    monkeypatch.setenv("KEN_DIR", str(folder))
    return closing(Repository(root, Config()))


def snapshot(repository):
    """The export, and what a search finds."""
    graph = repository.graph
    query = (
        "SELECT s.id FROM search LEFT JOIN symbols s ON s.row = search.rowid WHERE search MATCH ? ORDER BY 1"
    )
    return list(graph_records(graph)), [graph.rows(query, word).fetchall() for word in ("alpha", "ant")]


@pytest.mark.parametrize("seed", SEEDS)
def test_incremental_equals_fresh(repo, tmp_path, monkeypatch, seed):
    project = Project(repo, seed)
    with (
        opened(repo.root, tmp_path / "kept", monkeypatch) as kept,
        opened(repo.root, tmp_path / "fresh", monkeypatch) as fresh,
    ):
        kept.refresh()
        for step in range(30):
            for _ in range(project.chance.choice([1, 1, 1, 3])):
                project.step()
            assert not kept.refresh().rebuilt
            fresh.refresh(force=True)
            assert snapshot(kept) == snapshot(fresh), f"step {step}"
        assert any(record["type"] == "edge" for record in snapshot(kept)[0])


@pytest.mark.parametrize("seed", SEEDS[:4])
def test_a_view_of_a_commit_equals_an_index_of_its_checkout(repo, tmp_path, monkeypatch, seed):
    def everything(view):
        return {path: (view.symbols_in(path), sorted(view.edges_in(path))) for path in view.languages}

    project = Project(repo, seed)
    with opened(repo.root, tmp_path / "index", monkeypatch) as repository:
        for _ in range(5):
            commit = repo.commit()
            checked_out = repository.answer(lambda: everything(repository.work_tree()))
            for _ in range(4):
                project.step()
            assert repository.answer(lambda: everything(repository.view(commit))) == checked_out  # noqa: B023


def test_the_length_of_a_chain_of_statements_needs_no_depth_of_recursion():
    def interface(first, other=""):
        body = f"    x = {first}()\n" + "    x = x.same()\n" * 400
        source = f"from kinds import *\ndef make():\n{body}    return x\n{other}"
        return read("a.py", source.encode(), Rules.of(Config())).facts.interface

    before, same, changed = interface("One"), interface("One", "other = 1\n"), interface("Two")
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(400)
    try:
        assert of_definition("a.py", "make") not in changed_by_edit("a.py", before, same)
        assert of_definition("a.py", "make") in changed_by_edit("a.py", before, changed)
    finally:
        sys.setrecursionlimit(limit)
