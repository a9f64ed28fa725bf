"""The floor of any indexer: read each source file of the current checkout, and parse it with tree-sitter."""

from __future__ import annotations

import subprocess
from functools import cache
from importlib import import_module

from tree_sitter import Language, Parser

from codeken.languages.registry import language_name

# A language's wheel and the function in it, where those are not named after the language.
_GRAMMARS = {
    "typescript": ("typescript", "language_typescript"),
    "tsx": ("typescript", "language_tsx"),
    "php": ("php", "language_php"),
    "csharp": ("c_sharp", "language"),
    "shell": ("bash", "language"),
    "terraform": ("hcl", "language"),
}


@cache
def parser_for(language: str) -> Parser | None:
    wheel, function = _GRAMMARS.get(language, (language, "language"))
    try:
        return Parser(Language(getattr(import_module(f"tree_sitter_{wheel}"), function)()))
    except ModuleNotFoundError:
        return None


def main() -> None:
    listed = subprocess.run(["git", "ls-files", "-z"], capture_output=True, text=True, check=True)
    for path in listed.stdout.split("\0")[:-1]:
        if ".min." not in path and (parser := parser_for(language_name(path, {}))):
            with open(path, "rb") as file:
                parser.parse(file.read())


if __name__ == "__main__":
    main()
