"""`ken ui`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated

import msgspec

from codeken.operations import Group, Page, Param, Session, Surface, operation


class Serving(msgspec.Struct, frozen=True):
    url: str
    port: int
    token: str

    @property
    def is_revealed(self) -> bool:
        """The redactor would mask the token, which is the point of this answer."""
        return True


def write_serving(result: Serving, page: Page) -> None:
    page.document(result.url)
    page.remark("open that address; Ctrl-C stops the server")


@operation(
    group=Group.PICTURES,
    example="ken ui --open",
    text=write_serving,
    surfaces=Surface.CLI,
    needs_graph=False,
    streams=True,
)
def ui(
    session: Session,
    *,
    port: Annotated[int, Param("The port; 0 picks a free one", minimum=0, maximum=65535)] | None = None,
    open: Annotated[bool, Param("Open the address in your browser")] = False,
    poll: Annotated[bool, Param("Compare file times instead of waiting for events")] = False,
    new_token: Annotated[bool, Param("Make earlier addresses void")] = False,
    repo: Annotated[list[str], Param("Serve this repository of the workspace", metavar="NAME")] | None = None,
    project: Annotated[str, Param("Serve the repositories of this project", metavar="NAME")] | None = None,
    workspace: Annotated[str, Param("Serve those of this workspace", metavar="NAME")] | None = None,
    all: Annotated[bool, Param("Serve every repository of the workspace")] = False,
) -> Iterator[Serving]:
    """Show the graph in your browser, live, until stopped.

    It listens on 127.0.0.1 alone, at --port, or else at $PORT, or else at 5360 or the next free port. Every
    call of its API needs the token in the address that it prints.
    """
    from codeken.core.platforms.desktop import open_on_desktop
    from codeken.core.ui_address import token_of
    from codeken.federation.members import Wanted
    from codeken.surfaces.web.serving import served
    from codeken.surfaces.web.site import Site

    site = Site(session, Wanted(repo or (), project, workspace, all))
    with served(site, port, token_of(site.home, renew=new_token)) as address:
        yield Serving(address.url(), address.port, address.token)
        if open:
            open_on_desktop(address.url())
        site.watch(poll)
