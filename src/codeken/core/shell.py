"""An agent's shell command line, as simple commands.

`shlex` cannot tell a quoted `|` from a pipe, and a grammar takes longer to load than a hook may take.
"""

from __future__ import annotations

import re

_TOKEN = r"""(?sx)
    (?P<space> (?:[ \t]|\\\n)+ | \#[^\n]* )
  | (?P<redirect> \d*(?:>>|>&|>\||<&|<(?![<(])|>(?!\()) | &>>? )
  | (?P<joint> && | \|\| | \|&? | [;&\n] )
  | (?P<word> (?: [^\s;&|<>()'"`\\$] | \\. | \$(?![('"]) | '[^']*+' | "(?:[^"\\`$]|\\.|\$(?!\())*+" )++ )
"""
_PIECE = r"""(?s)'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)"""
_KEYWORDS = frozenset({"{", "!", "case", "for", "function", "if", "select", "until", "while"})
_LONGEST = 20_000


class Command:
    def __init__(self) -> None:
        self.words: list[str] = []
        """Without quotes, and without the assignments in front. Variables and globs are not expanded."""
        self.writes_a_file = False
        self.is_diverted = False
        """Its standard output goes to a pipe or a file, and not to the agent."""
        self.is_fed = False
        """Its standard input is a pipe or a file."""

    @property
    def program(self) -> str:
        return self.words[0].rpartition("/")[2] if self.words else ""


def commands_of(line: str) -> list[Command] | None:
    """None for a line with a substitution, a subshell, a here-document, a loop or a stray quote."""
    if len(line) > _LONGEST:
        return None
    commands, redirect, position = [Command()], "", 0
    pattern = re.compile(_TOKEN)
    while position < len(line):
        token = pattern.match(line, position)
        if token is None:
            return None
        position, command, text = token.end(), commands[-1], token[0]
        if token.lastgroup == "redirect":
            redirect = text
        elif token.lastgroup == "joint":
            is_pipe = text in ("|", "|&")
            command.is_diverted |= is_pipe
            commands.append(Command())
            # A pipe may be followed by a line break.
            commands[-1].is_fed = is_pipe or (command.is_fed and not command.words)
        elif token.lastgroup == "word" and redirect:
            _redirect(command, redirect, _unquoted(text))
            redirect = ""
        elif token.lastgroup == "word" and (command.words or not _is_assignment(text)):
            command.words.append(_unquoted(text))
    commands = [command for command in commands if command.words or command.writes_a_file]
    return None if redirect or any(command.program in _KEYWORDS for command in commands) else commands


def _redirect(command: Command, operator: str, target: str) -> None:
    if "<" in operator:
        command.is_fed = True
    elif not (operator.endswith("&") and (target.isdigit() or target == "-")):
        command.writes_a_file |= target != "/dev/null"
        command.is_diverted |= not operator.startswith("2")


def _is_assignment(word: str) -> bool:
    name, sign, _ = word.partition("=")
    return bool(sign) and name.isidentifier()


def _unquoted(word: str) -> str:
    return re.sub(_PIECE, _content, word) if "'" in word or '"' in word or "\\" in word else word


def _content(piece: re.Match[str]) -> str:
    single, double, escaped = piece.groups()
    if double is not None:
        return re.sub(r'\\(?:([$`"\\])|\n)', r"\1", double)
    return single if single is not None else escaped.replace("\n", "")
