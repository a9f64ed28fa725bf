"""The newest ancestors of `HEAD`: who changed what, and which files change together.

Commits are mined on first use and cached by id, so a new commit, a rebase or a switch of branch reads only
the commits that were not seen before. Ages count from the newest commit, not from the clock, so an answer
depends on the repository alone.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from math import log2
from typing import TYPE_CHECKING, NamedTuple

from codeken.core.commits import Commit, FileChange, Person
from codeken.core.errors import KenError
from codeken.core.git import Git
from codeken.core.times import DAY
from codeken.index.history.mining import PLAIN_LOG, read_commits, read_headers, read_line_history
from codeken.index.history.people import people_of
from codeken.index.history.renames import Touch, touches_by_path
from codeken.store.commits import CommitCache

if TYPE_CHECKING:
    from codeken.index.repository import Repository

__all__ = ["SWEEPING", "History", "Owner", "Partner", "Touch"]

SWEEPING = 30
"""A commit of more files than this reformats, moves or imports them, and says little about any one."""
_OWNERSHIP_HALF_LIFE = 365 * DAY
_FEWEST_TOGETHER = 2
_LEAST_SHARE = 0.2


class Owner(NamedTuple):
    name: str
    email: str
    commits: int
    share: float
    """Of the recent work on the files, from 0 to 1."""
    last: int
    """The time of their newest commit."""


class Partner(NamedTuple):
    """A file that changes with another."""

    path: str
    of: str
    together: int
    commits: int
    """How many commits the other has had."""


class History:
    def __init__(self, repository: Repository, git: Git) -> None:
        self.git = git
        self.depth = repository.config.history_depth
        self._repository = repository

    @classmethod
    def of(cls, repository: Repository) -> History | None:
        """None without git, or where history is turned off."""
        git = Git.at(repository.root) if repository.config.history_depth else None
        return cls(repository, git) if git else None

    @classmethod
    def required(cls, repository: Repository) -> History:
        git = Git.required(repository.root, "no history")
        if not repository.config.history_depth:
            source = repository.config.sources["history_depth"]
            raise KenError(f"history is turned off; set history_depth above 0 in {source}")
        return cls(repository, git)

    @cached_property
    def commits(self) -> list[Commit]:
        """Newest first."""
        head = self.git.head()
        return self._listed(f"--max-count={self.depth}", head) if head else []

    @property
    def version(self) -> str:
        """It changes whenever the kept commits may, and costs far less than reading them."""
        return f"{self.git.head()} {self.depth} {' '.join(sorted(self._shallow_edge))}"

    def commits_with_ids(self, ids: list[str]) -> list[Commit]:
        """Any commits, be they ancestors of `HEAD` or not."""
        return self._listed("--no-walk=unsorted", "--stdin", send="\n".join(ids).encode()) if ids else []

    def _listed(self, *selection: str, send: bytes = b"") -> list[Commit]:
        lines = self.git.run("rev-list", "--parents", *selection, "--", send=send).decode().splitlines()
        parents = {commit_id: others for commit_id, _, others in (line.partition(" ") for line in lines)}
        cache = CommitCache(self._repository.prepared_folder() / "history.db")
        # A commit at the edge of a shallow clone seems to add every file, and changes once that is deepened.
        edge = [one for one, others in parents.items() if not others and one in self._shallow_edge]
        known = {one.id: one for one in cache.read(parents).values() if one.parents == parents[one.id]}
        known |= {commit.id: commit for commit in read_headers(self.git, edge)}
        if missing := [commit_id for commit_id in parents if commit_id not in known]:
            mined = list(read_commits(self.git, missing))
            cache.write(mined)
            known |= {commit.id: commit for commit in mined}
        return [known[commit_id] for commit_id in parents]

    @cached_property
    def _shallow_edge(self) -> frozenset[str]:
        file = self.git.own_file("shallow")
        return frozenset(file.read_text(encoding="ascii").split()) if file.is_file() else frozenset()

    @cached_property
    def _beyond(self) -> set[str]:
        """The newest ancestors that are not kept."""
        parents = {parent for commit in self.commits for parent in commit.parents.split()}
        return parents - {commit.id for commit in self.commits}

    def limit(self, since: int | None = None) -> str | None:
        """Why there may be older commits than these, or None if this is all of history since a time."""
        if since is not None and self.commits and self.commits[-1].time < since:
            return None
        if self._beyond:
            return f"only the newest {self.depth:,} commits are read; history_depth sets how many"
        return self.limit_at(self.commits)

    def limit_at(self, commits: Iterable[Commit]) -> str | None:
        """Why what some commits changed is not known."""
        if any(commit.id in self._shallow_edge for commit in commits):
            return "this clone is shallow; `git fetch --unshallow` brings the older commits"
        return None

    @cached_property
    def touches(self) -> Mapping[str, list[Touch]]:
        """Each file's changes, newest first, under the path that it has now."""
        return touches_by_path(self.commits)

    def body_of(self, commit: Commit) -> str:
        """Its message, after the subject."""
        return (
            self.git.run(*PLAIN_LOG, "-1", "--format=%b", commit.id, "--").decode("utf-8", "replace").strip()
        )

    def author(self, commit: Commit) -> Person:
        written = commit.name, commit.email
        if written not in self._people:
            self._people.update(people_of(self.git, [commit]))
        return self._people[written]

    @cached_property
    def _people(self) -> dict[tuple[str, str], Person]:
        return people_of(self.git, self.commits)

    def recency(self, commit: Commit, half_life: float) -> float:
        """1 for the newest commit, and half as much for each half-life before it."""
        return float(0.5 ** (max(self.commits[0].time - commit.time, 0) / half_life))

    def touches_of_lines(self, path: str, first: int, last: int) -> list[Touch]:
        """The kept commits that made some lines of a file what they are in `HEAD`, across renames."""
        # Git would follow the lines through all of history, so it is told where the kept commits end.
        revisions = [self.commits[0].id, *(f"^{commit_id}" for commit_id in self._beyond)]
        counts = read_line_history(self.git, revisions, path, first, last)
        return [
            Touch(commit, FileChange("M", path, "", *counts[commit.id]))
            for commit in self.commits
            if commit.id in counts and commit.changes
        ]

    def owners(self, paths: Iterable[str]) -> list[Owner]:
        """Who knows some files best, by the size and age of their commits. Bots own nothing."""
        return self.owners_by([touch for path in set(paths) for touch in self.touches.get(path, ())])

    def owners_by(self, touches: Iterable[Touch]) -> list[Owner]:
        work: dict[Person, float] = defaultdict(float)
        commits: dict[Person, dict[str, int]] = defaultdict(dict)
        for commit, change in touches:
            person = self.author(commit)
            if not person.is_bot:
                size = log2(2 + change.added + change.deleted) * min(1, SWEEPING / len(commit.changes))
                work[person] += size * self.recency(commit, _OWNERSHIP_HALF_LIFE)
                commits[person][commit.id] = commit.time
        total = sum(work.values()) or 1
        owners = [
            Owner(*person, len(commits[person]), round(done / total, 3), max(commits[person].values()))
            for person, done in work.items()
        ]
        return sorted(owners, key=lambda owner: (-owner.share, -owner.commits, owner.email))

    def focused_commits(self, path: str) -> list[Commit]:
        """A file's commits, without the sweeping ones. A first commit is one, however small the project."""
        commits = (commit for commit, _ in self.touches.get(path, ()))
        return [commit for commit in commits if commit.parents and len(commit.changes) <= SWEEPING]

    def paths_in(self, commit: Commit) -> list[str]:
        """The files that a kept commit changed, by the paths that they have now."""
        return self._paths_by_commit.get(commit.id, [])

    @cached_property
    def _paths_by_commit(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path, touches in self.touches.items():
            for commit, _ in touches:
                paths[commit.id].append(path)
        return paths

    def usual_partners(self, paths: Collection[str]) -> list[Partner]:
        """The other files that are in many commits of one of these, the surest first. Some may be gone."""
        partners = []
        for path in sorted(paths):
            commits = self.focused_commits(path)
            together = Counter(other for commit in commits for other in self.paths_in(commit))
            enough = max(_FEWEST_TOGETHER, _LEAST_SHARE * len(commits))
            partners += [
                Partner(other, path, count, len(commits))
                for other, count in together.items()
                if count >= enough and other not in paths
            ]
        surest: dict[str, Partner] = {}
        # One more commit in the divisor keeps 2 of 2 below 18 of 20.
        for partner in sorted(partners, key=lambda one: (-one.together / (one.commits + 1), one.path)):
            surest.setdefault(partner.path, partner)
        return list(surest.values())
