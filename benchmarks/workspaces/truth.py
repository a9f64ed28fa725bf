"""Print, as JSON, jedi's answer for each call that one checkout of a folder makes into the others.

    python benchmarks/workspaces/truth.py FOLDER USER > truth.json

It needs jedi, and not ken. Each checkout keeps its packages in `src/`.
"""

from __future__ import annotations

import ast
import json
import sys
from collections.abc import Iterator
from pathlib import Path

import jedi


def called_names(source: str) -> Iterator[tuple[str, int, int]]:
    """With the line and the column of each name's end."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and isinstance(callee := node.func, ast.Name | ast.Attribute):
            name = callee.id if isinstance(callee, ast.Name) else callee.attr
            yield name, callee.end_lineno or 0, callee.end_col_offset or 0


def calls_in(file: Path, folder: Path, project: jedi.Project) -> Iterator[dict[str, object]]:
    source = file.read_text(encoding="utf-8")
    script, lines = jedi.Script(source, path=file, project=project), source.split("\n")
    twin = file.with_stem("probe")  # Under the file's own name, a probe would spoil jedi's cache.
    for name, line, end in called_names(source):
        text = lines[line - 1]
        column = len(text.encode()[:end].decode()) - 1
        found = script.goto(line, column, follow_imports=True)
        if found and all(one.type == "class" for one in found):
            # The constructor that runs may be inherited from a neighbour.
            probe = [*lines[: line - 1], f"{text[: column + 1]}.__init__{text[column + 1 :]}", *lines[line:]]
            found += jedi.Script("\n".join(probe), path=twin, project=project).goto(line, column + 3)
        targets = [
            [str(one.module_path.relative_to(folder)), one.line, one.name, one.type]
            for one in found
            if one.module_path and one.module_path.is_relative_to(folder)
        ]
        path = str(file.relative_to(folder))
        yield {"path": path, "line": line, "name": name, "is_known": bool(found), "targets": targets}


def main() -> None:
    folder, user = Path(sys.argv[1]).resolve(), sys.argv[2]
    # The checkouts must hide any installed copy of their packages.
    project = jedi.Project(folder / user, sys_path=[*map(str, folder.glob("*/src")), *sys.path])
    files = sorted((folder / user).rglob("*.py"))
    json.dump([call for file in files for call in calls_in(file, folder, project)], sys.stdout)


if __name__ == "__main__":
    main()
