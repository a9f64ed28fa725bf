"""Shell scripts: functions and top-level variables, sourced and run files, and calls of their functions."""

from __future__ import annotations

import re
from posixpath import join

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.catalog import folders_up
from codeken.core.facts import FileFacts, Role
from codeken.core.symbols import Symbol
from codeken.languages.grammars import parse_with
from codeken.languages.language import ParseLimits
from codeken.languages.outlining import Outline, Outlined

_SOURCING = ("source", ".")
_SHELLS = ("sh", "bash", "zsh", "exec")
_FUNCTION_NAME = re.compile(r"[\w:.@+-]++")
# What follows the last expansion, as in `"$(dirname "$0")/lib/log.sh"`.
_LITERAL_END = re.compile(r"(?:^|(?<=[)}])/|\$\w++/)([\w.@+-][\w./@+-]*+)$")
_LONGEST_PATH = 500
# The grammar takes gigabytes for a pipeline of thousands.
_MANY_PIPES = re.compile(rb"^(?:[^|\n]*+\|){200,}+", re.M)
# A pipeline can span lines in many ways, so past this count each pipe of a file is read as `;`.
_MOST_PIPES = 2000
_PIPE = re.compile(rb"(?P<kept>^[^\n()]{0,200}+\)|\|\|)|\|&?", re.M)


class Shell(Outlined):
    def extract(self, path: str, text: str, limits: ParseLimits) -> FileFacts:
        source = text.encode()
        parsed = _MANY_PIPES.sub(_without_pipes, source)
        is_simplified = parsed.count(b"|") - 2 * parsed.count(b"||") > _MOST_PIPES
        syntax = parse_with("bash", _PIPE.sub(_as_a_list, parsed) if is_simplified else parsed, limits)
        outline = Outline(path, source, 0 if is_simplified or path.endswith(".zsh") else syntax.error_line)
        waiting: list[tuple[Node, Symbol | None]] = [(syntax.root, None)]
        while waiting:
            node, holder = waiting.pop()
            holder = _read(outline, node, holder)
            waiting += [(child, holder) for child in reversed(node.named_children)]
        return outline.finish()

    def candidates(self, folder: str, specifier: str) -> list[str]:
        """A script runs from its own folder, or from one above it."""
        return [join(above, specifier) for above in folders_up(folder)]


def _without_pipes(found: re.Match[bytes]) -> bytes:
    return found[0].replace(b"|", b"_")


def _as_a_list(found: re.Match[bytes]) -> bytes:
    """The pattern of a `case` and `||` hold no pipeline."""
    return found["kept"] or b";".ljust(len(found[0]))


def _read(outline: Outline, node: Node, holder: Symbol | None) -> Symbol | None:
    """Gives the function that holds the node's children."""
    if node.type not in ("function_definition", "variable_assignment", "command"):
        return holder
    named = node.child_by_field_name("name")
    name = outline.text(*named.byte_range) if named else ""
    if node.type == "command":
        _read_command(outline, node, name, holder)
    elif node.type == "function_definition" and name:
        doc = outline.comment_above(node.start_byte, (b"#",))
        holder = outline.declare(
            "function", name, None, *node.byte_range, f"{name}()", doc=doc, exported=True, within=holder
        )
        outline.offer(holder)
    elif (
        (whole := _top_level_statement(node))
        and name.isidentifier()
        and f"${name}" not in outline.definitions
    ):
        head = outline.text(whole.start_byte, node.end_byte).partition("\n")[0]
        outline.offer(outline.declare("variable", name, None, *node.byte_range, head), f"${name}")
    return holder


def _top_level_statement(node: Node) -> Node | None:
    whole = node.parent if node.parent and node.parent.type == "declaration_command" else node
    return whole if whole.parent and whole.parent.type == "program" else None


def _read_command(outline: Outline, command: Node, name: str, holder: Symbol | None) -> None:
    first = command.child_by_field_name("argument")
    argument, at = outline.text(*first.byte_range) if first else "", command.start_byte
    if name in (*_SOURCING, *_SHELLS) or "/" in name:
        written = (name if "/" in name else argument)[-_LONGEST_PATH:].replace('"', "").replace("'", "")
        if path := _LITERAL_END.search(written):
            if name in _SOURCING or "/" in written or "." in written:
                outline.link_file(path[1], at, holder)
            if name in _SOURCING:
                outline.interface.stars.append(outline.module(path[1]))
    elif _FUNCTION_NAME.fullmatch(called := argument.strip("\"'") if name == "trap" else name):
        outline.refer(outline.add(e.Global(called)), Role.CALL, called, at, holder)


SHELL = Shell()
