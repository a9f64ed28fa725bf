"""Where to ask, and with which token.

A token from the environment goes only to github.com, or to a server that the user named outside the checkout.
Any other host gets only what `gh` stored when the user logged in to that very host.
"""

from __future__ import annotations

import os
import re
import subprocess
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from codeken.core.config import Config
from codeken.core.network import may_carry_secrets
from codeken.core.programs import program_outside
from codeken.github.errors import GitHubError
from codeken.github.remotes import GITHUB_COM, Remote, named_hosts

_OWN_VARIABLE = "KEN_GITHUB_TOKEN"
_ENTERPRISE_VARIABLES = ("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")
_COMMON_VARIABLES = ("GITHUB_TOKEN", "GH_TOKEN")
# Long enough for a keychain to unlock.
_GH_SECONDS = 15


class Endpoint(NamedTuple):
    url: str
    host: str
    """As `gh` knows it."""
    is_named: bool
    """The user chose it, and not a remote of the checkout."""


def endpoint_for(remote: Remote, config: Config) -> Endpoint:
    if config.github.api_url:
        return _override(config.github.api_url, "github.api_url")
    for variable in ("GITHUB_GRAPHQL_URL", "GITHUB_API_URL"):
        if url := os.environ.get(variable, "").strip():
            return _override(url, f"${variable}")
    host = remote.host
    url = f"https://api.{host}/graphql" if _is_hosted(host) else f"https://{host}/api/graphql"
    return Endpoint(url, host, host in named_hosts(config))


def _is_hosted(host: str) -> bool:
    """GitHub's own clouds have their API on a subdomain, and Enterprise Server under a path."""
    return host == GITHUB_COM or host.endswith(".ghe.com")


def _override(url: str, source: str) -> Endpoint:
    """The URL may also be that of the REST API, or of the server itself."""
    if not may_carry_secrets(url):
        raise GitHubError(
            f"{source} must be an https URL without a user name; plain http is only for this machine"
        )
    parts = urlsplit(url)
    server, path = parts.netloc.lower().removesuffix(":443"), parts.path.rstrip("/")
    host = server.removeprefix("api.") if _is_hosted(server.removeprefix("api.")) else server
    if _is_hosted(host):
        server, path = f"api.{host}", "/graphql"
    elif not path.endswith("/graphql"):
        path = re.sub(r"/api(?:/v3)?$", "", path) + "/api/graphql"
    return Endpoint(f"{parts.scheme}://{server}{path}", host, is_named=True)


class Token:
    """It prints as its source, so that no message or traceback can show it."""

    def __init__(self, secret: str, source: str) -> None:
        if not re.fullmatch(r"[!-~]+", secret):
            raise GitHubError(f"{source} holds spaces or other characters that no token has; set it again")
        self.secret, self.source = secret, source

    def __repr__(self) -> str:
        return f"the token from {self.source}"


def token_for(endpoint: Endpoint, work_tree: Path) -> Token:
    enterprise = () if _is_hosted(endpoint.host) else _ENTERPRISE_VARIABLES
    for variable in (_OWN_VARIABLE, *enterprise, *_COMMON_VARIABLES) if endpoint.is_named else ():
        if secret := os.environ.get(variable, "").strip():
            return Token(secret, f"${variable}")
    if secret := _stored_by_gh(endpoint.host, work_tree):
        return Token(secret, "`gh auth token`")
    if endpoint.is_named:
        raise GitHubError(
            f"there is no token for {endpoint.host}; set KEN_GITHUB_TOKEN, GITHUB_TOKEN or GH_TOKEN, "
            "or run `gh auth login`"
        )
    raise GitHubError(
        f"the remote is on {endpoint.host}, which gets no token until you name it; if that is your GitHub "
        f"Enterprise server, run `ken config set github.hosts {endpoint.host}` or log in to it with `gh`"
    )


def _stored_by_gh(host: str, work_tree: Path) -> str:
    program = program_outside("gh", work_tree)
    if program is None:
        return ""
    # `gh` would hand these out for whichever host it is asked about.
    hidden = (*_ENTERPRISE_VARIABLES, *_COMMON_VARIABLES)
    try:
        done = subprocess.run(
            [program, "auth", "token", "--hostname", host],
            cwd=os.path.dirname(program),
            env={name: value for name, value in os.environ.items() if name not in hidden},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_GH_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode("utf-8", "replace").strip() if done.returncode == 0 else ""
