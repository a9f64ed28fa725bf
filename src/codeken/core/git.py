"""The git program, read-only.

Plumbing is used where there is any, so that the user's display settings have no effect. A checkout's config
must not make git run anything: the file monitor, hooks, content filters and fetches of objects are all off.
"""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from codeken.core.errors import KenError
from codeken.core.git_folders import loose_head, own_folder
from codeken.core.places import is_too_wide, root_around, work_tree_of

_SETTINGS = ("core.fsmonitor=", f"core.hooksPath={os.devnull}", "core.quotePath=false", "color.ui=false")
_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
# Git sets these for hooks and aliases. They describe its repository, which need not be the one asked about.
REPOSITORY_VARIABLES = frozenset(
    {
        "GIT_ALTERNATE_OBJECT_DIRECTORIES",
        "GIT_COMMON_DIR",
        "GIT_CONFIG",
        "GIT_DIR",
        "GIT_INDEX_FILE",
        "GIT_OBJECT_DIRECTORY",
        "GIT_PREFIX",
        "GIT_WORK_TREE",
    }
)
_FILE_MODES = (b"100644", b"100755", b"100664")
# In a merge conflict, stage 2 is our side.
_OWN_STAGES = (b"0", b"2")
_PIECE_BYTES = 65536


def find_root(start: Path) -> Path:
    """The work tree that encloses `start`, else that folder itself."""
    return checked_root(Path(root_around(str(_existing_folder(start)))))


def checked_root(path: Path) -> Path:
    """The folder as a root, exactly as given."""
    folder = _existing_folder(path)
    if is_too_wide(str(folder)):
        raise KenError(f"{folder} is a home folder or a drive root; run ken in a project, or pass --root")
    return folder


def _existing_folder(path: Path) -> Path:
    if not os.path.isdir(path):
        raise KenError(f"there is no folder {path}; pass the repository's folder as --root")
    return path.resolve()


class Git:
    """Git as seen from `root`, a work tree or a folder in one. Paths are relative to it, and under it."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.work_tree = Path(work_tree_of(str(self.root)) or self.root)

    @classmethod
    def at(cls, root: Path) -> Git | None:
        """None if no work tree holds the folder, or if the one that does ignores it."""
        if work_tree_of(str(root.resolve())) is None:
            return None
        git = cls(root)
        if git.root != git.work_tree and git._is_ignored():
            return None
        return git

    @classmethod
    def required(cls, root: Path, lacking: str) -> Git:
        """`lacking` says what a folder without git does not have, such as "no history"."""
        git = cls.at(root)
        if git is None:
            raise KenError(f"{root} is not in git, so there is {lacking}; run `git init` first")
        return git

    @property
    def prefix(self) -> str:
        """What stands before a path in git's own spelling of it: empty, or a folder and `/`."""
        return "".join(f"{name}/" for name in self.root.relative_to(self.work_tree).parts)

    def head(self) -> str | None:
        """The commit that is checked out. None before the first one."""
        found = self._call("rev-parse", "--verify", "--quiet", "HEAD^{commit}")
        if found.returncode > 1:
            raise self._failure(found.stderr)
        return found.stdout.decode("ascii").strip() or None

    def resolve(self, revision: str) -> str:
        """A revision's commit id. Before the first commit, `HEAD` is the empty tree.

        `main...topic` is their merge base, and a side that is left out is `HEAD`.
        """
        if revision == "HEAD" and (commit := loose_head(self.work_tree)):
            return commit
        if revision and not revision.startswith("-") and revision.isprintable():
            found = self._call("rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}")
            commit = found.stdout.decode("ascii", "replace").strip()
            if found.returncode == 0 and commit.isalnum():
                return commit
            if revision in ("HEAD", self.empty_tree):
                self.run("rev-parse", "--git-dir")  # Raises if the cause is a repository that git refuses.
                return self.empty_tree
            if revision.count("...") == 1:
                return self._merge_base(*[side or "HEAD" for side in revision.split("...")])
        raise KenError(f'unknown revision "{revision}"; name a commit, branch or tag that `git log` knows')

    def _merge_base(self, one: str, other: str) -> str:
        found = self._call("merge-base", self.resolve(one), self.resolve(other))
        if found.returncode != 0:
            raise KenError(
                f'"{one}" and "{other}" share no commit here; fetch more history, or name a commit'
            )
        return found.stdout.decode("ascii").strip()

    def tracked(self, revision: str | None) -> set[str]:
        """The regular files of a revision, or of the git index for None."""
        return set(self._index() if revision is None else self.tree(revision))

    def differences(self, revision: str | None) -> dict[str, str | None]:
        """Each path that may differ between the work tree and a revision (None: the git index).

        The value is its blob id in the revision, or None where it is no regular file there.
        """
        return self.differences_from(None if revision is None else self.tree(revision))

    def differences_from(self, tree: dict[str, str] | None) -> dict[str, str | None]:
        index = self._index()
        base = index if tree is None else tree
        paths = self._unstaged_paths()
        paths.update(path for path, _ in index.items() ^ base.items())
        return {path: base.get(path) for path in sorted(paths)}

    def blobs(self, ids: Iterable[str], max_bytes: int) -> dict[str, bytes]:
        """The contents of blobs by id. Those that are missing or over `max_bytes` are left out."""
        request = "".join(f"{blob}\n" for blob in dict.fromkeys(ids)).encode()
        if not request:
            return {}
        # Asking for sizes first keeps a huge blob from being unpacked at all.
        headers = [line.split() for line in self.run("cat-file", "--batch-check", send=request).splitlines()]
        wanted = [(row[0], int(row[2])) for row in headers if row[1] == b"blob" and int(row[2]) <= max_bytes]
        output = self.run("cat-file", "--batch", send=b"".join(blob + b"\n" for blob, _ in wanted))
        contents = {}
        position = 0
        for blob, size in wanted:
            start = output.index(b"\n", position) + 1
            contents[blob.decode()] = output[start : start + size]
            position = start + size + 1
        return contents

    def listing(self, untracked_excludes: Iterable[str] = ()) -> list[str]:
        """Tracked paths, and untracked ones that are not ignored. A nested repository ends with `/`.

        A tracked path may be gone from the disk, and a name that is not UTF-8 holds surrogates.
        """
        excludes = [f"--exclude={pattern}" for pattern in untracked_excludes]
        output = self.run("ls-files", "-z", "--cached", "--others", "--exclude-standard", *excludes)
        return output.decode("utf-8", "surrogateescape").split("\0")[:-1]

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Those of the paths that an ignore rule matches, tracked or not."""
        # Without `./`, a name that starts with a colon would be read as pathspec magic.
        request = b"".join(b"./" + os.fsencode(path) + b"\0" for path in paths)
        output = self._call("check-ignore", "-z", "--stdin", "--no-index", send=request).stdout
        return {os.fsdecode(path[2:]) for path in output.split(b"\0")[:-1]}

    def work_trees(self) -> list[Path]:
        """The main work tree of the repository, and those added by `git worktree`."""
        fields = self.run("worktree", "list", "--porcelain", "-z").split(b"\0")
        return [Path(os.fsdecode(field[9:])).resolve() for field in fields if field.startswith(b"worktree ")]

    def own_file(self, name: str) -> Path:
        """Where git keeps a file such as `index` for this work tree."""
        location = os.fsdecode(self.run("rev-parse", "--git-path", name).removesuffix(b"\n"))
        return (self.root / location).resolve()

    def users_ignore_file(self) -> Path:
        named = self._call("config", "--path", "--get", "core.excludesFile").stdout.removesuffix(b"\n")
        usual = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git", "ignore")
        return (self.root / os.fsdecode(named) if named else usual).resolve()

    def run(self, *arguments: str, send: bytes = b"", settings: Iterable[str] = ()) -> bytes:
        """The output of a git command. Its failure is a KenError."""
        result = self._call(*arguments, send=send, settings=settings)
        if result.returncode != 0:
            raise self._failure(result.stderr)
        return result.stdout

    def stream(self, *arguments: str, send: bytes = b"") -> Iterator[bytes]:
        """The same in pieces, as git writes them. A failure is raised after the last piece."""
        from tempfile import TemporaryFile

        # With files for the other two streams, git never waits for this process to serve them.
        with TemporaryFile() as request, TemporaryFile() as complaints:
            request.write(send)
            request.seek(0)
            with subprocess.Popen(
                self._command(arguments),
                cwd=self.root,
                env=self._environment() | {"GIT_FLUSH": "0"},
                stdin=request,
                stdout=subprocess.PIPE,
                stderr=complaints,
            ) as process:
                assert process.stdout is not None
                while piece := process.stdout.read(_PIECE_BYTES):
                    yield piece
            if process.returncode != 0:
                complaints.seek(0)
                raise self._failure(complaints.read())

    def _failure(self, complaints: bytes) -> KenError:
        lines = complaints.decode("utf-8", "replace").splitlines() or ["no reason given"]
        reason = next((line for line in lines if line.startswith("fatal: ")), lines[0])
        reason = reason.removeprefix("fatal: ")
        return KenError(f"git failed in {self.root} ({reason}); run `git status` there to see more")

    def _command(self, arguments: Iterable[str], settings: Iterable[str] = ()) -> list[str]:
        options = [part for setting in (*_SETTINGS, *settings) for part in ("-c", setting)]
        return ["git", "--no-pager", f"--work-tree={self.work_tree}", *options, *arguments]

    def _call(
        self, *arguments: str, send: bytes = b"", settings: Iterable[str] = ()
    ) -> subprocess.CompletedProcess[bytes]:
        command = self._command(arguments, settings)
        try:
            return subprocess.run(
                command, cwd=self.root, env=self._environment(), input=send, capture_output=True, check=False
            )
        except OSError as error:
            raise KenError(f"cannot run git ({error.strerror}); install it, or put it on PATH") from error

    def _environment(self) -> dict[str, str]:
        environment = {name: value for name, value in os.environ.items() if name not in REPOSITORY_VARIABLES}
        if index := self._index_of_running_commit():
            environment["GIT_INDEX_FILE"] = str(index)
        return environment | _ENVIRONMENT

    def _index_of_running_commit(self) -> Path | None:
        """`git commit -a` and `git commit PATH` give their hooks a temporary index, in git's own folder."""
        inherited = os.environ.get("GIT_INDEX_FILE")
        if not inherited:
            return None
        index = (self.work_tree / inherited).resolve()
        return index if index.parent == own_folder(self.work_tree).resolve() and index.exists() else None

    def _is_ignored(self) -> bool:
        try:
            return self._call("check-ignore", "--quiet", ".").returncode == 0
        except KenError:
            return False

    @cached_property
    def empty_tree(self) -> str:
        return self.run("hash-object", "-t", "tree", "--stdin").decode().strip()

    def tree(self, revision: str) -> dict[str, str]:
        """The blob id of each regular file of a revision."""
        return self.files_of_tree(self.resolve(revision))

    def files_of_tree(self, identifier: str) -> dict[str, str]:
        rows = _rows(self.run("ls-tree", "-r", "-z", identifier))
        return {path: blob.decode() for (mode, _, blob), path in rows if mode in _FILE_MODES}

    def _index(self) -> dict[str, str]:
        rows = _rows(self.run("ls-files", "-z", "--stage"))
        return {
            path: blob.decode()
            for (mode, blob, stage), path in rows
            if mode in _FILE_MODES and stage in _OWN_STAGES
        }

    def _unstaged_paths(self) -> set[str]:
        """Paths that are modified, deleted, in conflict or untracked, or that git was told not to look at."""
        arguments = ("ls-files", "-z", "-v", "--cached", "--modified", "--others", "--exclude-standard")
        paths = set()
        for entry in self.run(*arguments, settings=self.filters_off()).split(b"\0")[:-1]:
            tag = entry[:1]
            if tag == b"H" or entry.endswith(b"/") or (path := _utf8(entry[2:])) is None:
                continue
            outside_sparse_checkout = tag in b"Ss" and not os.path.lexists(self.root / path)
            if not outside_sparse_checkout:
                paths.add(path)
        return paths

    def filters_off(self) -> list[str]:
        """Settings for a command that reads the work tree: git would pass files through clean filters."""
        keys = self._call("config", "-z", "--name-only", "--get-regexp", r"^filter\.").stdout
        filters = {os.fsdecode(key).rpartition(".")[0] for key in keys.split(b"\0")[:-1]}
        if any("=" in name for name in filters):
            raise KenError('a git filter has "=" in its name, so it cannot be switched off; rename it')
        return [f"{name}.{off}" for name in filters for off in ("clean=", "process=", "required=false")]


def _rows(output: bytes) -> Iterable[tuple[list[bytes], str]]:
    for entry in output.split(b"\0")[:-1]:
        fields, _, name = entry.partition(b"\t")
        if (path := _utf8(name)) is not None:
            yield fields.split(), path


def _utf8(name: bytes) -> str | None:
    """A file whose name is not UTF-8 is never read, so no view holds it."""
    try:
        return name.decode("utf-8")
    except UnicodeDecodeError:
        return None
