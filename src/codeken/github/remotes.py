"""Which repository on GitHub a checkout belongs to. A remote is the checkout's word, so it earns no trust."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from codeken.core import git_state
from codeken.core.config import Config
from codeken.core.errors import KenError
from codeken.core.git import Git

GITHUB_COM = "github.com"

# A fork's pull requests are in the repository that it was forked from.
_PREFERRED_NAMES = ("upstream", "github", "origin")
_HOST = r"(?P<host>[a-z0-9](?:[\w.-]*[a-z0-9])?)"
_PATH = r"/*(?P<owner>\w[\w.-]*)/(?P<name>[\w.-]+?)(?:\.git)?/*"
_FORMS = (
    rf"(?P<scheme>https?|ssh|git|git\+ssh|ssh\+git)://(?:[^/\\?#\s]*@)?{_HOST}(?::(?P<port>\d{{1,5}}))?/{_PATH}",
    rf"(?:[^/:\s]*@)?{_HOST}:(?!//){_PATH}",
)
# Other doors to github.com, and the aliases that people give it in their ssh config, one per account.
_GITHUB_COM_ALIAS = r"(?:ssh|www)\.github\.com|github\.com[-_][\w-]+|[\w-]*github[\w-]*"


class Remote(NamedTuple):
    host: str
    """In lower case, with its port if that is the port of an https server."""
    owner: str
    repository: str
    name: str = ""
    """What git calls it."""

    @property
    def slug(self) -> str:
        return f"{self.owner}/{self.repository}"

    @property
    def address(self) -> str:
        return f"{self.host}/{self.slug}"


def parse_url(url: str) -> Remote | None:
    """None for a URL that cannot name a repository on GitHub."""
    matches = (re.fullmatch(form, url.strip(), re.ASCII | re.IGNORECASE) for form in _FORMS)
    match = next(filter(None, matches), None)
    if match is None or match["name"] in (".", ".."):
        return None
    parts = match.groupdict()
    host, scheme = parts["host"].lower(), (parts.get("scheme") or "ssh").lower()
    if len(host) == 1:  # A Windows drive.
        return None
    if re.fullmatch(_GITHUB_COM_ALIAS, host) and ("." in host or "ssh" in scheme):
        host = GITHUB_COM
    if scheme == "https" and parts["port"] not in (None, "443"):
        host += f":{parts['port']}"
    return Remote(host, parts["owner"], parts["name"])


def named_hosts(config: Config) -> set[str]:
    """The hosts that the user, and not a checkout, says are GitHub."""
    return {GITHUB_COM, *config.github.hosts, os.environ.get("GH_HOST", "").strip().lower()} - {""}


def git_settings(git: Git) -> dict[str, str]:
    """What git's config says of remotes and branches. A remote with several URLs fetches from the first."""
    entries = git.run("config", "--list", "-z").decode("utf-8", "replace").split("\0")
    pairs = (entry.partition("\n") for entry in reversed(entries) if entry.startswith(("remote.", "branch.")))
    return {key: value for key, _, value in pairs}


def remotes_of(git: Git) -> list[Remote]:
    """Each remote as written, and as `insteadOf` rewrites it: either form may name GitHub."""
    urls = [
        (key.removeprefix("remote.").removesuffix(".url"), url)
        for key, url in git_settings(git).items()
        if key.startswith("remote.") and key.endswith(".url")
    ]
    rewritten = [(remote.name, remote.url) for remote in git_state.remotes_of(git)]
    found = [remote._replace(name=name) for name, url in (*rewritten, *urls) if (remote := parse_url(url))]
    return list(dict.fromkeys(found))


def find_remote(git: Git, config: Config) -> Remote:
    remotes, chosen = remotes_of(git), config.github.remote
    if chosen:
        remotes = [remote for remote in remotes if remote.name == chosen]
    if not remotes and chosen:
        raise KenError(f'github.remote is "{chosen}", which is no remote on GitHub; see `git remote -v`')
    if not remotes:
        raise KenError("no git remote names a repository on GitHub; add one with `git remote add origin URL`")
    hosts, settings = named_hosts(config), git_settings(git)

    def rank(remote: Remote) -> tuple[bool, bool, int, str]:
        is_default_of_gh = settings.get(f"remote.{remote.name}.gh-resolved") == "base"
        place = (*_PREFERRED_NAMES, remote.name).index(remote.name)
        return not is_default_of_gh, remote.host not in hosts, place, remote.name

    return min(remotes, key=rank)
