"""The joint graph: the linked repositories as the folders of one. It is refreshed like any other."""

from __future__ import annotations

import os
import shutil
import time
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from hashlib import sha1
from pathlib import Path

from msgspec.structs import replace

from codeken.core.config import Config
from codeken.core.edges import Edge
from codeken.core.errors import KenError
from codeken.core.places import user_folder
from codeken.core.symbols import FILE_KIND, Symbol, symbol_id
from codeken.core.testfiles import is_test
from codeken.core.times import DAY
from codeken.federation.links.ties import Ties
from codeken.index.repository import Repository
from codeken.index.sightings import Found
from codeken.index.views import Overlay, View
from codeken.index.web import Link, Web
from codeken.languages.frameworks.records import Request, Route

_PROSE_AND_LOOKS = ("markdown", "mdx", "css", "text")
_KEPT_SECONDS = 30 * DAY


def folder_of(name: str) -> str:
    """The mark keeps a repository that is called `tests` or `docs` from being taken for such a folder."""
    return name.replace("/", "=") + "="


class Joint(Repository):
    def __init__(self, members: Mapping[str, Repository], ties: Ties) -> None:
        """Each member's graph must be fresh."""
        self.ties = ties
        self._members = {name: members[name] for name in sorted(ties.linked)}
        self._names = {folder_of(name): name for name in self._members}
        home = _home_for(members)
        super().__init__(home / "tree", _config_for(self._members.values()), self._files, home / "graph")
        self._lay_out()

    def joined(self, name: str, path: str) -> str:
        return f"{folder_of(name)}/{path}"

    def parted(self, path: str) -> tuple[str, str]:
        """The repository's name, and the path within it."""
        folder, _, rest = path.partition("/")
        return self._names[folder], rest

    def work_tree_of(self, path: str) -> Path:
        return self._members[self.parted(path)[0]].root

    def view_with(self, overlay: Overlay) -> JointView:
        return JointView(self, overlay)

    def counterparts(self, view: View, name: str, symbols: Iterable[Symbol]) -> list[Symbol]:
        """A member's symbols, as this graph has them."""
        wanted = {(symbol.path, symbol.id) for symbol in symbols}
        paths = sorted({path for path, _ in wanted}) if name in self._members else []
        return [
            symbol
            for path in paths
            for symbol, own in self._with_own_ids(view, self.joined(name, path))
            if (path, own) in wanted
        ]

    def as_seen_from_outside(self, view: View, symbol: Symbol) -> Symbol:
        """With the handle that its own repository gives it, and `name:` before its path."""
        name, path = self.parted(symbol.path)
        own = next(own for other, own in self._with_own_ids(view, symbol.path) if other.id == symbol.id)
        shown = f"{name}:{path}"
        return replace(symbol, id=own, path=shown, name=path if symbol.kind == FILE_KIND else symbol.name)

    def spelled_for_users(self, text: str) -> str:
        for folder, name in sorted(self._names.items(), key=lambda pair: -len(pair[0])):
            text = text.replace(f"{folder}/", f"{name}:")
        return text

    def _with_own_ids(self, view: View, joined_path: str) -> list[tuple[Symbol, int]]:
        path, places = self.parted(joined_path)[1], Counter[tuple[str, str]]()
        pairs = []
        for symbol in view.symbols_in(joined_path):
            name = path if symbol.kind == FILE_KIND else symbol.name
            pairs.append((symbol, symbol_id(path, symbol.kind, name, places[symbol.kind, name])))
            places[symbol.kind, name] += 1
        return pairs

    def _files(self, root: Path, config: Config) -> Mapping[str, Found]:
        """What the members' graphs hold, by their own rules. Their blob ids serve as stamps."""
        return {
            self.joined(name, path): Found(record.size, 0, record.blob, "")
            for name, member in self._members.items()
            for path, record in member.graph.files().items()
            if record.language not in _PROSE_AND_LOOKS and record.blob and not record.skipped
        }

    def _lay_out(self) -> None:
        self.root.mkdir(parents=True, exist_ok=True)
        for name, member in self._members.items():
            try:
                with suppress(FileExistsError):
                    (self.root / folder_of(name)).symlink_to(member.root, target_is_directory=True)
            except OSError as error:
                raise KenError(
                    f"cannot link to {member.root} in {self.root} ({error.strerror}); allow symbolic links"
                ) from None


class JointView(View):
    """Without the edges between repositories that only a likeness of names made."""

    def __init__(self, joint: Joint, overlay: Overlay) -> None:
        super().__init__(joint, overlay)
        self._joint = joint

    def edges_to(self, targets: Iterable[int]) -> list[Edge]:
        edges = super().edges_to(targets)
        owners = {
            key: self._owner(one.path) for key, one in self.symbols(edge.target for edge in edges).items()
        }
        pairs = {(self._owner(edge.path), owners.get(edge.target, "")) for edge in edges}
        tied = {pair for pair in pairs if self._joint.ties.reaches(*pair)}
        return [edge for edge in edges if (self._owner(edge.path), owners.get(edge.target, "")) in tied]

    @cached_property
    def web(self) -> Web:
        return _JointWeb(self._joint, self)

    def _owner(self, path: str) -> str:
        return self._joint.parted(path)[0]


class _JointWeb(Web):
    def __init__(self, joint: Joint, view: View) -> None:
        super().__init__(joint, view)
        self._joint = joint

    @cached_property
    def links(self) -> list[Link]:
        """A request leaves its repository only if that has no route for it, and no test is involved."""
        every = super().links
        at_home = {link.request for link in every if self._is_at_home(link.request, link.route)}
        return [
            link
            for link in every
            if self._is_at_home(link.request, link.route) or self._may_cross(link, at_home)
        ]

    def _is_at_home(self, request: Request, route: Route) -> bool:
        return self._joint.parted(request.site.path)[0] == self._joint.parted(route.site.path)[0]

    def _may_cross(self, link: Link, at_home: set[Request]) -> bool:
        paths = (link.request.site.path, link.route.site.path)
        return link.request not in at_home and not any(is_test(path, self._joint.config) for path in paths)


def _config_for(members: Iterable[Repository]) -> Config:
    configs = [member.config for member in members]
    return Config(
        extensions={ending: language for one in configs for ending, language in one.extensions.items()},
        base_paths=tuple(dict.fromkeys(base for one in configs for base in one.base_paths)),
    )


def _home_for(members: Mapping[str, Repository]) -> Path:
    """One for each set of repositories. Those that have lain unused for a month are deleted."""
    identity = "\0".join(f"{name}\0{member.root}" for name, member in sorted(members.items()))
    homes = Path(user_folder(), "joint")
    home = homes / sha1(os.fsencode(identity), usedforsecurity=False).hexdigest()[:16]
    homes.mkdir(mode=0o700, parents=True, exist_ok=True)
    home.mkdir(exist_ok=True)
    os.utime(home)
    for other in homes.iterdir():
        with suppress(OSError):
            if time.time() - other.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(other)
    return home.resolve()
