"""Turn tasks with known answers into examples for `fit.py`.

    python collect.py --repos DIR --work DIR bugs.jsonl
    python collect.py --repos DIR --work DIR --every 20 commits.jsonl

Each task is asked of the newest indexed tree that is no newer than its base commit.
"""

from __future__ import annotations

import argparse
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import msgspec
from tasks import KnownTask, read_tasks
from trees import git, git_folder, trees_at

from codeken.core.config import Config
from codeken.index.repository import Repository
from examples import Example, example_of


def examples_of(source: Path, tasks: list[KnownTask], home: Path, every: int, name: str) -> Iterator[Example]:
    dates = _dates(source, [task.base_commit for task in tasks])
    tasks = sorted(tasks, key=lambda task: (dates[task.base_commit], task.id))
    list(trees_at(source, [task.base_commit for task in tasks[::every]] if every else [], home))
    tree_dates = _dates(source, [tree.name for tree in home.glob("?" * 40)])
    commits = sorted(tree_dates, key=tree_dates.__getitem__)
    for task in tasks:
        earlier = commits[: bisect_right(commits, dates[task.base_commit], key=tree_dates.__getitem__)]
        if earlier:
            tree = home / (task.base_commit if task.base_commit in tree_dates else earlier[-1])
            with closing(Repository(tree, Config())) as repository:
                # The trees never change, so only a graph that another version of ken made is built again.
                if example := repository.answer(partial(example_of, repository, task, name), refresh=False):
                    yield example


def _dates(source: Path, commits: list[str]) -> dict[str, int]:
    lines = git(source, "log", "--no-walk", "--format=%H %ct", *commits).splitlines() if commits else []
    return {commit: int(date) for commit, date in map(str.split, lines)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tasks", type=Path, help="JSON Lines, as tasks.py writes them")
    parser.add_argument("--repos", type=Path, required=True, help="holds a clone at owner+name for each")
    parser.add_argument("--work", type=Path, required=True, help="where trees and examples are kept")
    parser.add_argument("--every", type=int, default=1, help="index a tree for every Nth task; 0 for none")
    parser.add_argument("--only", action="append", help="a repository's name; may be repeated")
    arguments = parser.parse_args()
    by_repo = defaultdict(list)
    for task in read_tasks(arguments.tasks):
        by_repo[task.repo].append(task)
    name = arguments.tasks.name.partition(".")[0]
    (arguments.work / "examples").mkdir(parents=True, exist_ok=True)
    for repo, tasks in by_repo.items():
        short = repo.partition("/")[2]
        if not arguments.only or short in arguments.only:
            source, home = git_folder(arguments.repos, repo), arguments.work / "trees" / short
            examples = list(examples_of(source, tasks, home, arguments.every, name))
            (arguments.work / "examples" / f"{name}-{short}").write_bytes(msgspec.msgpack.encode(examples))
            print(f"{repo}: {len(examples)} of {len(tasks)} tasks", flush=True)


if __name__ == "__main__":
    main()
