"""The files of a repository, with what tells whether each has changed. It opens no source file."""

from __future__ import annotations

import os
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from codeken.core.config import Config
from codeken.core.errors import KenError
from codeken.core.patterns import compiled, tidy
from codeken.core.secrets import is_credential_file
from codeken.core.settings_files import read_settings_file
from codeken.index.head_start import Look, first_look
from codeken.index.listing import included_paths
from codeken.index.sightings import Found, name_of, sightings

IGNORE_NAME = ".kenignore"
_FILES_BETWEEN_COUNTS = 1000


class Selection:
    """What the settings leave out, whichever tree a path comes from."""

    def __init__(self, root: Path, config: Config) -> None:
        ignore_lines = read_settings_file(root / IGNORE_NAME, inside=root).splitlines()
        self._ignored = compiled(tuple(map(tidy, ignore_lines)))
        self._excluded = compiled(config.exclude)
        self._included = compiled(config.include)
        self._has_patterns = bool(self._ignored or self._excluded)
        self._secrets = config.secrets
        self._own_files = _own_files(root)

    def admits(self, path: str) -> bool:
        """Whether a file that git tracks at this path would be read."""
        return not self.leaves_out(path) and not is_credential_file(path, self._secrets)

    def leaves_out(self, path: str) -> bool:
        """`exclude` beats `include`, which beats .kenignore."""
        if path.startswith(self._own_files) or "/.ken/" in path:
            return True
        if not self._has_patterns:
            return False
        if self._excluded.matches(path):
            return True
        return self._ignored.matches(path) and not self._included.matches(path)


def scan(root: Path, config: Config) -> dict[str, Found]:
    """Every file of the work tree by its path, including those that are listed but never opened."""
    files: dict[str, Found] = {}
    for part in _selected(root, config):
        while some := list(islice(part, _FILES_BETWEEN_COUNTS)):
            files.update(some)
            if len(files) > config.limits.files:
                raise KenError(
                    f"{root} holds over {config.limits.files:,} files; "
                    "leave some out with `exclude` in ken.toml, or raise limits.files"
                )
    return files


def _selected(root: Path, config: Config) -> Iterator[Iterator[tuple[str, Found]]]:
    """In parts. A path may come twice, and then the later entry counts."""
    selection, secrets = Selection(root, config), compiled(config.secrets)
    for seen, unseen in chain(first_look(root), [Look({}, included_paths(root, config.include))]):
        yield (entry for entry in seen.items() if not selection.leaves_out(entry[0]))
        paths = chain(unseen, filter(secrets.matches, seen) if secrets else ())
        wanted = (path for path in paths if not selection.leaves_out(name_of(path)))
        yield sightings(root, wanted, config.secrets)


def _own_files(root: Path) -> tuple[str, ...]:
    """The starts of the paths that ken itself writes."""
    starts = [".ken/", ".opencode/plugins/ken.js", ".pi/extensions/ken.js"]
    for variable in ("KEN_DIR", "KEN_HOME"):
        if value := os.environ.get(variable):
            folder = (root / os.path.expanduser(value)).resolve()
            if root.resolve() in folder.parents:
                starts.append(f"{folder.relative_to(root.resolve()).as_posix()}/")
    return tuple(starts)
