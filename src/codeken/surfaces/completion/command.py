"""`ken completion`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal

import msgspec

from codeken.operations import Group, Page, Param, Session, Surface, operation


class Script(msgspec.Struct, frozen=True):
    script: str


def write_script(result: Script, page: Page) -> None:
    page.document(result.script.rstrip())


@operation(
    group=Group.SETUP,
    example="ken completion zsh",
    text=write_script,
    surfaces=Surface.CLI,
    needs_graph=False,
)
def completion(
    session: Session, shell: Annotated[Literal["bash", "zsh", "fish"], Param("Your shell")]
) -> Script:
    """Print the script that makes Tab complete commands, flags, paths and the names of symbols.

    For bash or zsh, add to its start-up file: eval "$(ken completion bash)". In zsh that goes after compinit.
    For fish, add to config.fish: ken completion fish | source
    """
    return Script(Path(__file__).with_name(f"ken.{shell}").read_text(encoding="utf-8"))
