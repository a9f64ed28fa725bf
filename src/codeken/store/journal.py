"""The journal: ken's calls and what it removed, a JSON line each, until a report folds it into `state.db`.

    journal.record_removal(journal.FILTER, "pytest", root, before=9200, after=310, conversation=conversation)
    journal.record_refetch(journal.FILTER, "pytest", root, tokens=9200, conversation=conversation)

Record every filtered run, even one that removed nothing, under the command's name (`pytest`, `git status`)
and never its arguments. Record a re-fetch when the agent gets after all what was cut, as by `ken retrieve`.
Counts are estimated tokens. Pass them whole: a filter is credited only with what a client would show.

Hooks and `ken run` record too, so nothing slow is imported, and no failure to write is ever raised.
"""

from __future__ import annotations

import os
import time

from codeken.core.places import is_switched_on, user_folder
from codeken.core.platforms.files import AS_BYTES

# What can remove tokens.
FILTER = "filter"
OUTLINE = "outline"
LEDGER = "ledger"

# How a call can end.
ANSWERED = "ok"
NEGATIVE = "negative"
FAILED = "error"

SHOWN_TOKENS = 7500
"""Claude Code shows 30,000 characters of a command's output, and the other clients hardly more."""
READ_TOKENS = 25_000
"""The most that its tool for reading a file gives at once."""

KEPT_DAYS = 90
# Each day has its own file, which is never rewritten, so that a reader needs no lock.
DAY_BYTES = 8 * 1024 * 1024
TOTAL_BYTES = 32 * 1024 * 1024
SUFFIX = ".jsonl"

_LONGEST_TEXT = 300
# The redactor masks no shorter word, unless a `:`, a `=` or a flag gives it a name.
_SHORTEST_SECRET = 16
_ESCAPES = {code: f"\\u{code:04x}" for code in (*range(32), *b'"\\')}


def is_on() -> bool:
    return not os.environ.get("KEN_USAGE", "").strip() or is_switched_on("KEN_USAGE")


def folder() -> str:
    return os.path.join(user_folder(), "journal")


def record_call(
    surface: str,
    name: str,
    root: str,
    *,
    seconds: float,
    tokens: int,
    outcome: str = ANSWERED,
    conversation: str = "",
    arguments: str = "",
    message: str = "",
) -> None:
    """One of ken's own calls. `root` is empty outside a repository."""
    facts = {"surface": surface, "outcome": outcome, "ms": round(seconds * 1000, 2), "tokens": tokens}
    _record("call", root, conversation, facts, {"name": name, "arguments": arguments, "message": message})


def record_removal(
    source: str, name: str, root: str, *, before: int, after: int, conversation: str = "", path: str = ""
) -> None:
    """`path` is that of a file which was outlined."""
    facts = {"source": source, "before": _shown(source, before), "after": _shown(source, after)}
    _record("removal", root, conversation, facts, {"name": name, "arguments": path})


def record_refetch(source: str, name: str, root: str, *, tokens: int, conversation: str = "") -> None:
    facts = {"source": source, "tokens": _shown(source, tokens)}
    _record("refetch", root, conversation, facts, {"name": name})


def _shown(source: str, tokens: int) -> int:
    return min(tokens, SHOWN_TOKENS) if source == FILTER else tokens


def _record(kind: str, root: str, conversation: str, facts: dict[str, object], texts: dict[str, str]) -> None:
    if not is_on():
        return
    now = time.time()
    fields = {"time": now, "kind": kind, "root": root, "conversation": conversation[:_LONGEST_TEXT], **facts}
    fields |= {key: _redacted(text)[:_LONGEST_TEXT] for key, text in texts.items()}
    line = ",".join(f'"{key}":{_as_json(value)}' for key, value in fields.items() if value != "")
    try:
        _append(time.strftime("%Y-%m-%d", time.gmtime(now)), f"{{{line}}}\n".encode(errors="replace"))
    except (OSError, ValueError):
        return


def _redacted(text: str) -> str:
    is_named = ":" in text or "=" in text or " -" in f" {text}"
    if not is_named and all(len(word) < _SHORTEST_SECRET for word in text.split()):
        return text
    from codeken.core.redact import redact

    return redact(text)


def _as_json(value: object) -> str:
    return f'"{value.translate(_ESCAPES)}"' if isinstance(value, str) else str(value)


def _append(day: str, line: bytes) -> None:
    path = os.path.join(folder(), day + SUFFIX)
    flags = os.O_WRONLY | os.O_APPEND | AS_BYTES
    try:
        file = os.open(path, flags)
    except FileNotFoundError:
        for private in (user_folder(), folder()):
            os.makedirs(private, 0o700, exist_ok=True)
        _drop_old_days()
        file = os.open(path, flags | os.O_CREAT, 0o600)
    try:
        if os.fstat(file).st_size < DAY_BYTES:
            os.write(file, line)
    finally:
        os.close(file)


def _drop_old_days() -> None:
    """So the journal stays bounded, and expires, even if no report is ever asked for."""
    oldest = time.strftime("%Y-%m-%d", time.gmtime(time.time() - KEPT_DAYS * 86_400))
    room = TOTAL_BYTES - DAY_BYTES
    for name in sorted((name for name in os.listdir(folder()) if name.endswith(SUFFIX)), reverse=True):
        path = os.path.join(folder(), name)
        try:
            room -= os.path.getsize(path)
            if room < 0 or name < oldest:
                os.unlink(path)
        except FileNotFoundError:
            continue
