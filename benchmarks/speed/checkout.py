"""A checkout to measure on, and edits to it in whichever language it is written."""

from __future__ import annotations

import re
import shutil
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from costs import KEN

from codeken.core.symbols import FILE_KIND, Symbol
from codeken.store import database
from codeken.store.graph import Graph

_DEFINITIONS = {
    ".py": "def NAME():\n    return 1",
    ".rb": "def NAME\n  1\nend",
    ".go": "func NAME() {}",
    ".rs": "fn NAME() {}",
    **dict.fromkeys((".js", ".ts", ".tsx", ".php"), "function NAME() {}"),
    **dict.fromkeys((".java", ".cs"), "class NAME {}"),
    **dict.fromkeys((".c", ".cc", ".cpp"), "void NAME() {}"),
}
_AUTHOR = ("-c", "user.name=bench", "-c", "user.email=bench@example.com")


def git(root: Path, *words: str) -> str:
    return subprocess.run(
        ["git", *_AUTHOR, *words], cwd=root, stdout=subprocess.PIPE, check=True
    ).stdout.decode()


def tracked(root: Path) -> list[Path]:
    files = [root / path for path in git(root, "ls-files", "-z").split("\0")]
    return [file for file in files if file.is_file() and not file.is_symlink()]


def copy_files(source: Path, target: Path) -> None:
    for file in tracked(source):
        copy = target / file.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)


def commit_all(root: Path) -> None:
    git(root, "add", "--all", "--force", "--", ".", ":!.ken")
    git(root, "-c", "gc.auto=0", "commit", "--quiet", "--message", "Measure")


def sources_by_size(root: Path) -> list[Path]:
    """Without the tests, the smallest first."""
    code = [file for file in tracked(root) if file.suffix in _DEFINITIONS]
    sources = [file for file in code if "test" not in str(file.relative_to(root)).lower()] or code
    if not sources:
        raise SystemExit(f"the checkout tracks no file that ends in one of {' '.join(_DEFINITIONS)}")
    return sorted(sources, key=lambda file: (file.stat().st_size, file))


def files_to_edit(root: Path, count: int) -> list[Path]:
    """Larger than three quarters of the source files."""
    sources = sources_by_size(root)
    return sources[len(sources) * 3 // 4 :][:count]


def definition(file: Path, name: str) -> bytes:
    return f"\n\n{_DEFINITIONS[file.suffix].replace('NAME', name)}\n".encode()


def add_definition(file: Path, name: str) -> None:
    with file.open("ab") as source:
        source.write(definition(file, name))


def rename_definition(root: Path, symbol: Symbol) -> None:
    """Where it is defined, and nowhere that it is used."""
    file = root / symbol.path
    lines, name = file.read_bytes().split(b"\n"), re.escape(symbol.short_name.encode())
    lines[symbol.line - 1] = re.sub(rb"\b%s\b" % name, rb"\g<0>Renamed", lines[symbol.line - 1], count=1)
    file.write_bytes(b"\n".join(lines))


def hub_of(root: Path) -> Symbol:
    """The definition that the most files use."""
    with closing(database.connect(root / ".ken" / "graph.db")) as connection:
        graph = Graph(connection)
        users = Counter(
            target for path in graph.files() for target in {e.target for e in graph.edges_in(path)}
        )
        symbols = (graph.symbol(target) for target, _ in users.most_common())
        hub = next((symbol for symbol in symbols if symbol and symbol.kind != FILE_KIND), None)
    if hub is None:
        raise SystemExit("no code of the checkout uses any other")
    return hub


@contextmanager
def restored(root: Path, files: Sequence[Path]) -> Iterator[None]:
    """Afterwards the files and their graph are as before."""
    originals = {file: file.read_bytes() for file in files}
    try:
        yield
    finally:
        for file, data in originals.items():
            if file.read_bytes() != data:
                file.write_bytes(data)
        subprocess.run([KEN, "index"], cwd=root, stdout=subprocess.DEVNULL, check=True)
