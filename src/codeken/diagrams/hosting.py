"""Links from a diagram's nodes to the source on its host. Nothing is fetched."""

from __future__ import annotations

from pathlib import Path
from urllib.parse import quote

from codeken.core.errors import KenError
from codeken.core.git import Git
from codeken.diagrams.model import Diagram
from codeken.github.remotes import remotes_of

_EXAMPLE = "https://example.com/shop/blob/{commit}/{path}#L{line}"
# By a word in the host's name. Any other host is taken to spell its addresses as GitHub does.
_LAYOUTS = {
    "gitlab": "-/blob/{commit}/{path}#L{line}",
    "bitbucket": "src/{commit}/{path}#lines-{line}",
    "codeberg": "src/commit/{commit}/{path}#L{line}",
}
_GITHUB = "blob/{commit}/{path}#L{line}"


class Links:
    def __init__(self, root: Path, template: str | None) -> None:
        """Without a template, it follows from the remote."""
        git = Git.at(root)
        self._template = _of_the_remote(git) if template is None else template
        if not self._template.startswith(("https://", "http://")) or "{path}" not in self._template:
            raise KenError(f"--source-url needs an http or https address with {{path}}, such as {_EXAMPLE}")
        self._head = (git and git.head()) or "HEAD"
        self._prefix = git.prefix if git else ""

    def add_to(self, diagram: Diagram, commit: str | None) -> None:
        for node in diagram.nodes:
            if node.path and node.change != "removed":
                address = self._template if node.line else self._template.partition("#")[0]
                address = address.replace("{commit}", commit or self._head).replace(
                    "{line}", str(node.line or 1)
                )
                address = address.replace("{path}", quote(self._prefix + node.path.rstrip("/")))
                node.url = quote(address, safe=":/?#&=%+@,~")


def _of_the_remote(git: Git | None) -> str:
    remotes = sorted(remotes_of(git) if git else [], key=lambda remote: remote.name != "origin")
    if not remotes:
        raise KenError(f"no remote says where the source is hosted; give --source-url, such as {_EXAMPLE}")
    layout = next((layout for word, layout in _LAYOUTS.items() if word in remotes[0].host), _GITHUB)
    return f"https://{remotes[0].address}/{layout}"
