"""The words of one question, and the slots that they can fill: names, numbers, people, free text."""

from __future__ import annotations

import re
from collections.abc import Iterator

from codeken.ask.names import Names
from codeken.ask.notation import word_list
from codeken.ask.words import PAUSE, Word, corrections, spellings

Filling = tuple[int, str, float]
"""Where it ends, its value, and its cost."""

# The costs rank what a word is taken for: itself, a name that is also a word, a typo, a topic, no known name.
_NAME_AS_WORD = 2
_WORD_AS_NAME = 3
_TYPO = 4
_TOPIC = 10
_UNKNOWN_NAME = 14

_LONGEST_NAME = 3
_LONGEST_ALTERATION = 6
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_SPELT_NUMBERS = {word: place for place, word in enumerate(_NUMBERS.split(), 1)}
_SPELT_NUMBERS |= {"fifteen": 15, "twenty": 20, "thirty": 30, "fifty": 50, "sixty": 60, "ninety": 90}
_SPELT_ORDINALS = {word: place for place, word in enumerate(_ORDINALS.split(), 1)}
_REVISION = r"(?=.*\d)[0-9a-f]{7,40}|HEAD(?:[~^]\d*)*|v?\d+(?:\.\w+)+(?:-[\w.]+)?|v\d+"
# Such as shop-1.2.0 or release/1.2.
_NAMED_RELEASE = r"[A-Za-z][\w-]*[-/@]v?\d+(?:\.\d+)+(?:-[\w.]+)?"
_DECLARATION = re.compile(r"(?:def|class|func|function|fn|type|struct|const|interface) (\w+)(?:\(.*\))?")
_SHAPES = {
    "year": r"(?:19[7-9]|20\d)\d",
    "date": r"\d{4}-\d\d(?:-\d\d)?",
    "age": r"\d{1,4}(?:h|d|w|mo|y)",
    "range": r"\d{1,7}-\d{1,7}",
    "path": r"[^/\s]+/\S*|[\w-]+\.\w{1,4}",
    "setting": r"[A-Z][A-Z0-9_]{2,}",
    "url": r"/\S*|https?://\S+",
    "hash": r"(?=.*\d)[0-9a-f]{7,40}|HEAD(?:[~^]\d*)*",
    "revision": rf"{_REVISION}|{_NAMED_RELEASE}|main|master|develop|origin/\S+",
    "version": rf"v\d+(?:\.\w+)*(?:-[\w.]+)?|\d+\.\d+(?:\.\w+)*|{_NAMED_RELEASE}",
    "revisions": r"\w[\w./~^-]*(?<!\.)\.\.\w[\w./~^-]*",
    "plural": r"[a-z]{3,}s",
    "verb-of-http": r"(?i)get|post|put|patch|delete|options",
    "marker": r"(?i)(?:todo|fixme|xxx|hack)s?",
}


class Sentence:
    def __init__(self, words: list[Word], names: Names) -> None:
        self.words = words
        self._names = names
        self.literals = [*(self._literals(at) for at in range(len(words))), {}]
        """At each place, the grammar's words that may stand there, with their costs."""
        self._starts = [[(len(words), 0)]]
        for at in reversed(range(len(words))):
            later = self._starts[0] if self._is_small(at) else []
            self._starts.insert(0, [(at, 0), *((start, skipped + 1) for start, skipped in later)])

    def starts(self, at: int) -> list[tuple[int, int]]:
        """Where the next word may be, each with the count of small words before it."""
        return self._starts[at]

    def fill(self, slot: str, at: int) -> Iterator[Filling]:
        if at == len(self.words):
            return
        word = self.words[at]
        if slot in _SHAPES:
            if re.fullmatch(_SHAPES[slot], word.text):
                yield at + 1, word.text, 0
        else:
            yield from getattr(self, f"_fill_{slot.replace('-', '_')}")(at, word)

    def strangers(self) -> list[str]:
        """The words that are neither the grammar's nor the repository's."""
        return [
            word.text
            for word in self.words
            if not (word.lower in spellings() or word.lower in _SPELT_NUMBERS or word.text.isdigit())
            and not (word.is_code or self._names.knows(word.text))
        ]

    def typos(self) -> list[str]:
        return [
            w.text
            for w, known in zip(self.words, self.literals, strict=False)
            if known and w.lower not in spellings()
        ]

    def mentioned(self) -> list[str]:
        """The words that most likely name code."""
        plain = [w for w in self.words if w.lower not in spellings() and self._names.knows(w.text)]
        marked = [word for word in self.words if word.is_code and not word.text.isdigit()]
        return [word.text for word in marked or plain]

    def _literals(self, at: int) -> dict[str, float]:
        word = self.words[at]
        if word.lower in spellings():
            return dict.fromkeys(spellings()[word.lower], _NAME_AS_WORD if self._is_proper(at) else 0)
        if word.is_code or word.lower in _SPELT_NUMBERS or self._names.knows(word.text):
            return {}
        return {literal: _TYPO for near in corrections(word.lower) for literal in spellings()[near]}

    def _is_proper(self, at: int) -> bool:
        """A capital inside a sentence marks a name, if the repository has that name."""
        text = self.words[at].text
        is_inside = at > 0 and self.words[at - 1].text != PAUSE
        return is_inside and text != "I" and text[0].isupper() and self._names.spells(text)

    def _is_small(self, at: int) -> bool:
        return self.words[at].lower in word_list("small-word") and not self._is_proper(at)

    def _is_plain(self, word: Word) -> bool:
        return word.text.isalpha() and not word.is_code and word.lower not in word_list("never-a-name")

    def _fill_name(self, at: int, word: Word) -> Iterator[Filling]:
        if re.fullmatch(_SHAPES["version"], word.text) and not self._names.knows(word.text):
            return
        if (declared := _DECLARATION.fullmatch(word.text)) and self._names.knows(declared[1]):
            yield at + 1, declared[1], 0
        elif word.is_code or self._is_proper(at):
            is_other_text = word.text.startswith("/") or (
                word.quote == "text" and not self._names.knows(word.text)
            )
            if " " not in word.text.partition("(")[0] or self._names.knows(word.text):
                yield at + 1, word.text, _NAME_AS_WORD if is_other_text else 0
        elif word.lower not in word_list("never-a-name") and not word.text.isdigit():
            is_word = word.lower in spellings()
            if is_word and word.is_participle and word.lower.endswith("ed"):
                return
            if self._names.knows(word.text):
                yield at + 1, word.text, _WORD_AS_NAME if is_word else 0
            elif not is_word or (at and word.text.istitle()):
                yield at + 1, word.text, _TOPIC - 1 if at and word.text[0].isupper() else _UNKNOWN_NAME
        for end in range(at + 2, min(at + _LONGEST_NAME, len(self.words)) + 1):
            run = self.words[at:end]
            if all(map(self._is_plain, run)) and (name := self._names.spelt_as([one.lower for one in run])):
                yield end, name, _WORD_AS_NAME + 1 if all(one.lower in spellings() for one in run) else 1

    def _fill_name_and_noun(self, at: int, word: Word) -> Iterator[Filling]:
        """In "the `retry` wrapper", the noun adds nothing to the name."""
        for noun in self.words[at + 1 : at + 2]:
            is_noun = self._is_plain(noun) and not noun.lower.endswith(("ly", "ed", "ing", "s"))
            if is_noun and noun.lower not in spellings() and (word.is_code or self._is_proper(at)):
                yield at + 2, word.text, _TYPO + 1

    def _fill_any_name(self, at: int, word: Word) -> Iterator[Filling]:
        """Beside a word such as "method", even `all` is a name."""
        if word.lower in spellings() and word.lower not in ("the", "a") and self._names.spells(word.text):
            yield at + 1, word.text, _WORD_AS_NAME + (word.lower in word_list("never-a-name"))

    def _fill_repository(self, at: int, word: Word) -> Iterator[Filling]:
        if word.lower == self._names.repository.lower():
            yield at + 1, word.text, 0.5

    def _fill_participle(self, at: int, word: Word) -> Iterator[Filling]:
        is_typo = self.literals[at] and word.lower not in spellings()
        if word.is_participle or (
            is_typo and any(Word(one).is_participle for one in corrections(word.lower))
        ):
            yield at, "", 0

    def _fill_no_participle(self, at: int, word: Word) -> Iterator[Filling]:
        is_both = word.lower in ("read", "set", "hit") and any(w.lower in ("do", "does") for w in self.words)
        if (is_both or not word.is_participle) and not self._is_small(at):
            yield at, "", 0

    def _fill_finite(self, at: int, word: Word) -> Iterator[Filling]:
        """The words "X extends Y" say something, where "X extending Y" only names things."""
        if not (word.is_participle or word.lower.endswith("ing") or self._is_small(at)):
            yield at, "", 0

    def _fill_same_phrase(self, at: int, word: Word) -> Iterator[Filling]:
        """In "what mixins does X use", the verb parts the noun from the name."""
        if not any(self._is_one_of(one, "do") or one.lower == "did" for one in self.words[at - 1 : at + 1]):
            yield at, "", 0

    def _fill_message(self, at: int, word: Word) -> Iterator[Filling]:
        """A few words of a commit's message. Any word that could narrow the question ends them."""
        for end in range(at + 1, min(at + _LONGEST_NAME, len(self.words)) + 1):
            last = self.words[end - 1]
            if last.quote == "text" or last.lower in word_list("never-a-name"):
                return
            if end > at + 1 and self._is_one_of(last, "never-an-aside"):
                return
            yield end, " ".join(one.text for one in self.words[at:end]), end - at

    def _fill_number(self, at: int, word: Word) -> Iterator[Filling]:
        if re.fullmatch(r"#?[1-9]\d{0,8}", word.text):
            yield at + 1, word.text.lstrip("#"), 0
        elif word.lower in _SPELT_NUMBERS:
            yield at + 1, str(_SPELT_NUMBERS[word.lower]), 0

    def _fill_ordinal(self, at: int, word: Word) -> Iterator[Filling]:
        if match := re.fullmatch(r"([1-9]\d{0,2})(?:st|nd|rd|th)", word.lower):
            yield at + 1, match[1], 0
        elif word.lower in _SPELT_ORDINALS:
            yield at + 1, str(_SPELT_ORDINALS[word.lower]), 0

    def _fill_quotation(self, at: int, word: Word) -> Iterator[Filling]:
        if word.quote == "text" or (word.quote and " " in word.text):
            yield at + 1, word.text, 0

    def _fill_term(self, at: int, word: Word) -> Iterator[Filling]:
        """One word, to be taken letter by letter."""
        if word.lower not in word_list("never-a-name"):
            yield at + 1, word.text, _WORD_AS_NAME if word.lower in spellings() else 1

    def _fill_person(self, at: int, word: Word) -> Iterator[Filling]:
        for end in range(at + 1, min(at + _LONGEST_NAME, len(self.words)) + 1):
            last = self.words[end - 1]
            is_word = last.lower in spellings() and (not last.text.istitle() or end == 1)
            if is_word or last.lower in word_list("never-a-name") or re.search(r"^\d|/", last.text):
                return
            if "_" in last.text and self._names.knows(last.text):
                return
            if "." in last.text and "@" not in last.text:
                return
            text = " ".join(one.text for one in self.words[at:end]).lstrip("@")
            if end == at + 1 or last.text[0].isupper() == word.text[0].isupper():
                yield end, text, 6 if self._names.spells(text) else 2

    def _fill_topic(self, at: int, word: Word) -> Iterator[Filling]:
        """Words that describe code. One that asks for a relation or a ranking would be lost in a search."""
        if word.lower in word_list("never-a-name"):
            return
        for end in range(at + 1, len(self.words) + 1):
            last = self.words[end - 1]
            if last.text == PAUSE or self._is_one_of(last, "never-a-topic"):
                return
            # "Where is `save` cached" asks about a symbol, and "where on earth is it" about no topic.
            is_marked = last.is_code or (last.text.istitle() and last.lower != self._names.repository.lower())
            is_about_a_name = is_marked and self._names.spells(last.text.rstrip("()").rpartition(".")[2])
            is_about_a_name = is_about_a_name or ("/" in last.text and self._names.knows(last.text))
            if is_about_a_name or (
                self.words[end - 2].lower in ("is", "are") and end > at + 1 and not last.is_participle
            ):
                return
            if end > at + 1 or not last.is_code:
                text = " ".join(one.text for one in self.words[at:end]).replace(" 's", "'s")
                yield end, text, _TOPIC + (end - at) / 10

    def _fill_folder(self, at: int, word: Word) -> Iterator[Filling]:
        """In "which adapters import X", the noun is a folder."""
        if self._is_plain(word):
            nouns = dict.fromkeys([word.lower, word.lower.removesuffix("s"), f"{word.lower}s"])
            yield from [(at + 1, noun, 0) for noun in nouns if self._names.has_folder(noun)][:1]

    def _fill_aside(self, at: int, word: Word) -> Iterator[Filling]:
        if word.lower in ("i", "we", "my", "trying", "working", "doing", "for"):
            yield from self._fill_aside_end(at, word)

    def _fill_aside_end(self, at: int, word: Word) -> Iterator[Filling]:
        for end in range(at + 1, len(self.words) + 1):
            last = self.words[end - 1]
            if (
                last.text == PAUSE
                or last.is_code
                or last.text.isdigit()
                or self._is_one_of(last, "never-an-aside")
            ):
                return
            yield end, " ".join(one.text for one in self.words[at:end]), (end - at) / 10

    def _fill_alteration(self, at: int, word: Word) -> Iterator[Filling]:
        """How some code would change. What depends on it is the same whatever the change."""
        for end, text, cost in self._fill_aside_end(at, word):
            is_second_subject = self.words[end - 1].lower in ("and", "or") or self._is_proper(end - 1)
            if end - at > _LONGEST_ALTERATION or is_second_subject:
                return
            yield end, text, _TYPO + 2 + cost

    def _is_one_of(self, word: Word, rule: str) -> bool:
        return not word_list(rule).isdisjoint(spellings().get(word.lower, ()))

    def _fill_task(self, at: int, word: Word) -> Iterator[Filling]:
        for end in range(at + 1, len(self.words) + 1):
            if self.words[end - 1].text == PAUSE:
                return
            yield end, " ".join(one.text for one in self.words[at:end]), _TOPIC - 1

    def _fill_rest(self, at: int, word: Word) -> Iterator[Filling]:
        if word.text != PAUSE:
            text = " ".join(one.text for one in self.words[at:])
            yield len(self.words), re.sub(r" (,|'s)", r"\1", text), _TOPIC - 1
