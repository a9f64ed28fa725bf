"""One person's questions, in order: each is read against the ones before it."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import date

from codeken.ask.drafting import TooVagueError
from codeken.ask.followups import Earlier, mentions, subject_of
from codeken.ask.meaning import UnreadableError
from codeken.ask.misses import miss
from codeken.ask.names import Names
from codeken.ask.parsing import readings
from codeken.ask.plan import Plan, Step
from codeken.ask.planning import understand
from codeken.ask.running import Operations, Part
from codeken.ask.slots import Sentence
from codeken.ask.things import Thing
from codeken.ask.words import split
from codeken.core.errors import KenError, NotFoundError

MOST_CHARACTERS = 600
MOST_WORDS = 60
_CHOICES_SHOWN = 12
_THINGS_REMEMBERED = 8
_SHOWING = ("show", "read", "git_show", "github_pr", "git_log")
_PLEASE = r"(?:(?:please|ok|okay|and|also|now|can you|could you),?\s+)*"
_REMEMBER = re.compile(
    rf"(?is){_PLEASE}(?:remember|keep in mind|don'?t forget)\b(?!\s+(?:wh\w+|how|anything)\b)"
    r"\s*(?:that\b|this\b(?=\s*[.!:]|$))?[\s:,]*(.*)"
)
_NOTE = re.compile(
    rf"(?is){_PLEASE}(?:(?:add|leave|make) a )?note (?:on|for|about|to) (\S+?)(?::| that| saying)\s+(.+)"
)


class Conversation:
    def __init__(self, today: Callable[[], date] = date.today) -> None:
        self._today = today
        self._earlier = Earlier()
        self._keeps_list = False
        self._last_answer = ""

    def plan(self, text: str, names: Names, operations: Operations) -> Plan:
        text = text.strip()
        if step := self._keeping(text, operations):
            return Plan([step])
        words = split(text) if len(text) <= MOST_CHARACTERS else None
        if words is None or len(words) > MOST_WORDS:
            raise KenError(
                f"a question has at most {MOST_WORDS} words and {MOST_CHARACTERS} characters; "
                "`ken context` takes a long text"
            )
        if not words:
            raise KenError('the question is empty; for example: ken ask "who calls checkout?"')
        sentence = Sentence(words, names)
        try:
            found = readings(sentence)
            _, questions, outcome = understand(found, self._earlier, names, operations, self._today())
        except UnreadableError as error:
            raise miss(sentence, str(error)) from None
        if isinstance(outcome, NotFoundError):
            raise outcome
        subject = subject_of(questions[-1]) or self._earlier.subject
        if isinstance(outcome, TooVagueError):
            choices = [Thing(one.address, one.kind, one.ref) for one in outcome.targets]
            self._earlier = Earlier(questions[-1], subject, choices, awaits_choice=True)
            raise _too_vague(outcome)
        typos = [word for word in sentence.typos() if word not in repr(found[0].meaning)]
        outcome.notes += [f'"{word}" was taken for a typo' for word in typos]
        # After "the second one", "the third one" still means the same list.
        self._keeps_list = mentions(found[0].meaning, "pick") and outcome.steps[-1].operation in _SHOWING
        self._earlier = Earlier(questions[-1], subject, self._earlier.shown)
        return outcome

    def heard(self, text: str, parts: list[Part]) -> None:
        """Take note of an answer, for the questions that follow it."""
        last = parts[-1]
        if any(run.operation in ("memory_add", "note_add") for run in last.runs):
            return
        things = list({thing.address: thing for thing in last.things}.values())
        if not self._keeps_list:
            self._earlier.shown = last.things
        said = [
            thing.address if thing.is_code else thing.text
            for thing in things
            if "possible" not in thing.traits
        ]
        rest = len(said) - _THINGS_REMEMBERED
        answer = ", ".join(said[:_THINGS_REMEMBERED]) + (f" and {rest} more" if rest > 0 else "")
        commands = "; ".join(run.command for run in last.runs[:3])
        self._last_answer = f"{text.strip().rstrip('?')}? {answer or last.summary} ({commands})"

    def _keeping(self, text: str, operations: Operations) -> Step | None:
        """What follows "remember that" is kept letter for letter, so it passes the grammar by."""
        if note := _NOTE.fullmatch(text):
            step = Step("note_add", {"ref": note[1].strip("`"), "text": note[2]})
        elif (remember := _REMEMBER.fullmatch(text)) and not text.endswith("?"):
            said = remember[1] if remember[1].strip(".! ") else self._last_answer
            if not said:
                raise KenError(
                    'there is no answer to remember yet; say what, as in "remember that money is in cents"'
                )
            step = Step("memory_add", {"text": said})
        else:
            return None
        if operations.parameters(step.operation) is None:
            raise KenError(f"`ask` only reads here; use `{step.operation}` to keep something")
        return step


def _too_vague(error: TooVagueError) -> NotFoundError:
    lines = [f'"{error.name}" names {len(error.targets):,} things; ask again with one of these:']
    lines += [f"{target.kind} {target.ref}" for target in error.targets[:_CHOICES_SHOWN]]
    if (rest := len(error.targets) - _CHOICES_SHOWN) > 0:
        lines.append(f"... {rest:,} more; --json lists them all")
    return NotFoundError("\n  ".join(lines), {"candidates": [target.ref for target in error.targets]})
