"""What a command really runs, and what it asks for. The words are only read: they run as they were typed.

`ken run` and hooks come here before they know that there is work to do, so nothing slow is imported.
"""

from __future__ import annotations

import os
import re

from codeken.core.shell import commands_of

Words = list[str]

# Programs that run the rest of their arguments, each with those of its options that take a value.
_UV_OPTIONS = "--with --with-requirements --python -p --project --directory --package --extra --group --from"
_NPX_OPTIONS = "-p --package -w --workspace --filter -F -C --dir"
_RUNNERS = {
    "env": "-u -C",
    "time": "-f -o",
    "nice": "-n",
    "nohup": "",
    "command": "",
    "timeout": "-k -s",
    "stdbuf": "-i -o -e",
    "sudo": "-u -g",
    "cross-env": "",
    "python": "-W -X",
    "py": "-W -X",
    "php": "-d -c",
    "coverage run": "--source --rcfile",
    "uv run": f"{_UV_OPTIONS} --env-file",
    "uv tool run": _UV_OPTIONS,
    "uvx": _UV_OPTIONS,
    "pipx run": "--spec",
    "poetry run": "",
    "pdm run": "",
    "pipenv run": "",
    "hatch run": "",
    "pixi run": "-e",
    "conda run": "-n -p",
    "bundle exec": "",
    "composer exec": "",
    **dict.fromkeys(("npx", "bunx", "pnpx", "npm exec", "pnpm exec", "pnpm dlx", "yarn exec"), _NPX_OPTIONS),
}
# Options that may stand before a subcommand, and take a value.
_LEADING_OPTIONS = {
    "git": "-C -c --git-dir --work-tree",
    "cargo": "-C -Z --config",
    "go": "-C",
    "npm": "--prefix -w --workspace",
    "pnpm": "-C --dir -F --filter",
    "yarn": "--cwd",
    "uv": "--project --directory",
}
_SHELLS = frozenset({"sh", "bash", "zsh", "dash"})
_SCRIPT_RUNNERS = frozenset({"npm", "pnpm", "yarn", "bun"})
_SILENT = frozenset({"cd", "export", "set", "unset", "source", ".", "mkdir", "rm", "touch", "true", "sleep"})
_MOST_NESTING = 4

_MACHINE_FLAGS = frozenset({"--json", "-json", "--outputjson", "--porcelain", "--xml", "--null", "--print0"})
_FORMAT_FLAG = r"-[fRro]|--(?:[a-z]+-)?(?:format|formatter|reporter|output|report|out)"
_MACHINE_FORMAT = r"(?i)(?:nd)?json|sarif|junit|xml|checkstyle|csv|tsv|yaml|teamcity|gitlab|codeclimate"


def program_of(word: str) -> str:
    """`.venv/bin/pip3.11` and `pip.exe` are both `pip`."""
    name = word.replace("\\", "/").rpartition("/")[2]
    return re.sub(
        r"(?<=[a-z+])(?:-\d+|3(?:\.\d+)?|\d\.\d+|@[\w.]+)?(?:\.(?:exe|cmd|bat|phar))?$", "", name, count=1
    )


def unwrapped(words: Words) -> Words:
    """The command behind `uv run`, `python -m`, `npx` and the like, under its program's bare name."""
    words = [program_of(words[0]), *words[1:]]
    for length in (3, 2, 1):
        runner = " ".join(words[:length])
        if runner in _RUNNERS and not (runner == "python" and words[1:2] == ["-c"]):
            inner = _past_options(words[length:], _RUNNERS[runner])
            while inner and re.match(r"\w+=|[\d.]+[smhd]?$", inner[0]):
                inner = inner[1:]
            # Any script could be called `build`, so that module goes by the name of its program.
            if inner[:1] == ["build"] and words[-len(inner) - 1] == "-m":
                inner = ["pyproject-build", *inner[1:]]
            return unwrapped(inner) if inner else words
    return words


def specificity(pattern: str, words: Words) -> int:
    """How many words of a pattern such as `cargo test` or `node --test` name a command. 0 if not all do."""
    program, *wanted = unwrapped(pattern.split())
    if program != words[0]:
        return 0
    flags = [word for word in wanted if word.startswith("-")]
    subcommand = [word for word in wanted if word not in flags]
    given = _past_options(words[1:], _LEADING_OPTIONS.get(program, ""))
    is_match = given[: len(subcommand)] == subcommand and has_all(words, flags)
    return len(wanted) + 1 if is_match else 0


def has_all(words: Words, arguments: Words) -> bool:
    return all(
        any(word.partition("=")[0] == wanted or word == wanted for word in words[1:]) for wanted in arguments
    )


def asks_for_a_machine_format(words: Words) -> bool:
    for word, following in zip(words[1:], [*words[2:], ""], strict=False):
        flag, sign, value = word.partition("=")
        if flag in _MACHINE_FLAGS or word == "-print0" or (word == "-z" and words[0] == "git"):
            return True
        value = value if sign else following
        # `--output json` names a format, but `--output json.txt` a file.
        is_format = word.startswith("-") and re.fullmatch(_FORMAT_FLAG, flag) and "." not in value
        if is_format and re.match(_MACHINE_FORMAT, value):
            return True
    return False


def printing_parts(line: str, folder: str) -> tuple[list[Words], str] | None:
    """The commands of a shell's line that print, unwrapped, and the folder that the last one runs in.

    None if the line is beyond reading, or if some output goes to a pipe or a file.
    """
    commands = commands_of(line)
    if commands is None or any(command.is_diverted for command in commands):
        return None
    parts = []
    for command in commands:
        if command.program == "cd" and len(command.words) == 2:
            folder = os.path.join(folder, os.path.expanduser(command.words[1]))
        elif command.words and command.program not in _SILENT and command.words[:2] != ["git", "add"]:
            parts.append(unwrapped(command.words))
    return parts, folder


def expanded(words: Words, folder: str, depth: int = 0) -> list[Words]:
    """The commands behind `sh -c LINE` or `npm run SCRIPT`. Any other command stands for itself."""
    line = _inner_line(words, folder) if depth < _MOST_NESTING else ""
    parts, folder = (line and printing_parts(line, folder)) or ([], folder)
    return [inner for part in parts for inner in expanded(part, folder, depth + 1)] or [words]


def is_a_shell(words: Words) -> bool:
    """One that is given a line to run."""
    return words[0] in _SHELLS and len(words) > 2 and words[1] in ("-c", "-lc", "-ec")


def _inner_line(words: Words, folder: str) -> str:
    if is_a_shell(words):
        return words[2]
    if words[0] not in _SCRIPT_RUNNERS:
        return ""
    from shlex import join

    rest = _past_options(words[1:], _LEADING_OPTIONS.get(words[0], ""))
    is_explicit = rest[:1] in (["run"], ["run-script"])
    rest = _past_options(rest[1:], "") if is_explicit else rest
    if not rest or (words[0] == "bun" and not is_explicit) or rest[0] in ("install", "add"):
        return ""
    arguments = join(word for word in rest[1:] if word != "--")
    if script := _script_named("test" if rest[0] == "t" else rest[0], folder):
        return f"{script} {arguments}"
    # Without a script of that name, these run an installed program.
    return "" if words[0] == "npm" else join(rest)


def _script_named(name: str, folder: str) -> str:
    from codeken.core import jsonc
    from codeken.core.text import decode

    folder = os.path.abspath(folder)
    while not os.path.isfile(manifest := os.path.join(folder, "package.json")):
        if folder == (folder := os.path.dirname(folder)):
            return ""
    try:
        with open(manifest, "rb") as file:
            script = jsonc.loads(decode(file.read(1024 * 1024)) or "")["scripts"][name]
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return ""
    return script if isinstance(script, str) else ""


def _past_options(words: Words, with_values: str) -> Words:
    place = 0
    while place < len(words) and words[place].startswith(("-", "+")):
        place += 2 if words[place] in with_values.split() else 1
    return words[place:]
