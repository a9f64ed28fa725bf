from __future__ import annotations

from collections import Counter
from posixpath import dirname
from typing import Annotated

from codeken.core.errors import NotFoundError
from codeken.core.suggest import did_you_mean
from codeken.navigate.communities import Module, Modules, modules_of
from codeken.navigate.file_graph import shared_folder
from codeken.navigate.wording import some_of
from codeken.operations import Group, Page, Param, PathGlob, Session, counted, operation


def write_modules(result: Modules, page: Page) -> None:
    if not result.modules:
        page.line("no modules: no source file uses another")
        return
    folder = shared_folder(path for module in result.modules for path in module.files)
    if not page.arguments["name"]:
        page.heading(counted(len(result.modules), "module") + (f" in {folder}" if folder else ""))
    page.items(
        (_described(one, "" if page.arguments["name"] else folder) for one in result.modules), "modules"
    )
    if page.arguments["name"]:
        page.items((f"  {path}" for path in result.modules[0].files), "files")
        return
    loose = f"{counted(len(result.loose), 'file')} without ties in none; " if result.loose else ""
    page.note(f"{loose}`ken modules NAME` lists the files of one")


def _described(module: Module, within: str) -> str:
    folders = Counter(f"{dirname(path.removeprefix(within)) or '.'}/" for path in module.files)
    lines = [
        f"{module.name}  {counted(len(module.files), 'file')}, {module.cohesion:.0%} of ties inside",
        f"  in {some_of([f'{folder} {count:,}' for folder, count in folders.most_common()], 3)}",
    ]
    if module.symbols:
        lines.append(f"  key: {', '.join(ref.rpartition('#')[2] for ref in module.symbols)}")
    if module.uses:
        lines.append(f"  uses: {some_of(module.uses, 3)}")
    return "\n".join(lines)


@operation(group=Group.NAVIGATE, example="ken modules", text=write_modules)
def modules(
    session: Session,
    name: Annotated[str, Param("List the files of this module, or of a file's", is_path=True)] | None = None,
    *,
    path: PathGlob | None = None,
) -> Modules:
    """Find the groups of files that work together, whatever their folders.

    Each is named for its folder, or for the words and files that set it apart. Tests, examples and scripts
    are left out, unless --path holds nothing else.
    """
    found = modules_of(session.repository, path)
    if not name:
        return found
    for module in found.modules:
        if name.rstrip("/") == module.name.rstrip("/") or name in module.files:
            return Modules([module], [])
    hint = did_you_mean(name, (module.name for module in found.modules), "`ken modules` lists them")
    raise NotFoundError(f'no module is named "{name:.200}" or has such a file; {hint}')
