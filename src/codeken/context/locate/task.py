"""A task's text, taken apart: its title, its prose, its code, and the identifiers in them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from math import log
from typing import NamedTuple
from unicodedata import normalize

from codeken.context.locate.traces import read_frames
from codeken.core.terms import counted_terms, terms, without_filler

# A pasted log may be a megabyte. Its start says what was done, and its end what went wrong.
_READ_AT_EACH_END = 20_000
_LONGEST_LINE = 2_000
# Each costs a look-up.
_CONSIDERED_TERMS = 400
_IN_TITLE, _IN_CODE_ALONE, _NUMBER = 2.0, 0.7, 0.4
_LONGEST_TITLE = _LONGEST_WORD = 300
_PADDING = re.compile(r"\s{80,}")

_TEMPLATE_COMMENT = re.compile(r"<!--.{0,3000}?-->", re.DOTALL)
# Of a link, only the page and the anchor can name code.
_LINK = re.compile(r"https?://[^\s/]+(?:/[^\s/)>\]]*)*?(/[^\s/)>\]]*)?/?(?=[\s)>\]]|$)")
_TRAILER = re.compile(r"(?im)^(?:(?:signed-off|co-authored|reviewed)-by|change-id|git-svn-id):.*$")
_TRACE_HEADING = re.compile(
    r"Traceback\b|-{20}|```|(?:panic|Exception in thread|Caused by)\b|[\w.]*(?:Error|Exception)(?::|$)"
)
_ERROR = re.compile(r"[\w.]*(?:Error|Exception|panic):")
_FENCE = re.compile(r"\s*(?:```+|~~~+)\s*([\w+#-]*)[^`]*$")
_PROMPT = re.compile(r"\s*(?:>>>|\.\.\.:?|In \[\d+\]:|irb\S*>)(?: |$)")
_LIKE_A_STATEMENT = re.compile(
    r"""\s*(?:
        from\s[\w.]+\simport\s | import\s[\w.{*"]\S*(?:$|\sas\s|.*\sfrom\s)
      | (?:def|class|func|fn)\s+\w+[(:<] | @\w+[.(]
      | (?:(?:const|let|var)\s)?[\w.\[\]'", ]{1,60}\s:?=\s\S
      | [\w.]+\(.*[(,);]$ | .*[{};]$
    )""",
    re.VERBOSE,
)
# `numpy: 1.19.2` and `pytest==6.1`: a list of what is installed.
_VERSION_LINE = re.compile(
    r"[\s*-]*[\w .()/-]{1,30}?(?:\s*:\s*|==|\s+)(?:v?\d+\.\d+\S*|None)(?:\s+\S+){0,2}\s*"
)
_FORM_HEADING = re.compile(
    r"#{2,5} [A-Za-z ,/()?:'-]{1,60}|\*\*[A-Za-z ,/()?:'-]{1,60}\*\*:?|Description|\s*\(last modified by .*\)"
)
_ABOUT_THE_MACHINE = re.compile(r"(?i)versions?\b|environment|operating system|\bOS\b|install|platform")
_SHORT_ANSWER = 100
_NAME = re.compile(r"[^\W\d][\w$]*")
_AS_CODE = re.compile(r"`([^`\n]{1,200})`|([^\W\d]\w*(?:(?:\.|::|->|#)[^\W\d]\w*)+|[^\W\d]\w*(?=[(=]))")
_SPELT_AS_CODE = re.compile(r"_|[a-z0-9][A-Z]|[A-Z]{2}[a-z]")
_KEYWORD_ARGUMENT = re.compile(r"(?<![\w.])([^\W\d]\w*)=(?!=)|(?<![\w-])--([a-z][\w-]+)")

_ABOUT_TESTS = re.compile(
    r"(?i)\b(?:tests?|specs?|coverage|flaky)\b|\btest_|_test\b|(?-i:\bTest[A-Z]|[a-z]Tests?\b)"
)
# A report may speak of the test that shows a fault, or of a tool for testing, and not be about a test.
_SURELY_TESTS = re.compile(
    r"""(?ix) ^\W*(?:the\s|unit\s)?(?:tests?|specs?)\b(?:[(:]|\s(?:of|for|that)\b) | \bflaky\b
      | ^\W*(?:add|write|remove|skip|fix|update|extend|improve)\w*\s(?:[\w-]+\s){0,3}(?:tests?|specs?)\b
      | ^\W*(?:\w+\s)?(?:test_\w+|(?-i:[Tt]est[A-Z]\w+))"""
)
_SURELY_DOCS = re.compile(
    r"(?i)^\W*(?:docs?\b[(:]|document\b)|\b(?:readme|changelog|in the (?:docs|guide))\b"
)
_BRIEF_CHARACTERS, _REPORT_CHARACTERS = 150, 400
_ABOUT_DOCS = re.compile(r"(?i)\b(?:docs?|documentation|readme|changelog|guide|tutorial|release notes?)\b")
_ABOUT_CONFIG = re.compile(
    r"(?i)\b(?:config(?:uration)?s?|settings?|dependenc(?:y|ies)|deps|bump|workflows?|ci|ya?ml|toml|json|css"
    r"|html|styles?|templates?|translations?)\b"
)


class Sample(NamedTuple):
    label: str
    """The language that its fence names, if any."""
    code: str


class Task:
    def __init__(self, text: str) -> None:
        text = text.strip().replace("\r\n", "\n").replace("\u200b", "")
        if len(text) > 2 * _READ_AT_EACH_END:
            text = f"{text[:_READ_AT_EACH_END]}\n{text[-_READ_AT_EACH_END:]}"
        text = normalize("NFC", text)
        text = _TRAILER.sub("", _TEMPLATE_COMMENT.sub("", text)).strip() or text
        self.lines = [_shortened(line) for line in text.split("\n")]
        self.text = "\n".join(self.lines)
        self.frames = read_frames(self.lines)
        """By the number of the line that holds each, the innermost first."""
        self.is_a_trace = bool(self.frames) and (
            0 in self.frames or bool(_TRACE_HEADING.match(self.lines[0]))
        )
        errors = [line for line in self.lines if self.is_a_trace and _ERROR.match(line)]
        self.title = (errors[-1] if errors else self.lines[0])[:_LONGEST_TITLE]
        self._told = [self.title if errors else self.lines[0], *_without_the_form(self.lines[1:])]
        frame_lines = {self.lines[number] for number in self.frames}
        self.prose, self.samples = _prose_and_samples(
            [line for line in self._told if line not in frame_lines] or [""]
        )

    @property
    def report_share(self) -> float:
        """From 0 for a line or two, to 1 for a whole report."""
        return min(log(max(len(self.text) / _BRIEF_CHARACTERS, 1), 5), 1)

    @cached_property
    def words(self) -> str:
        """The text without what would match code by chance."""
        return _without_links("\n".join(self._told))

    @cached_property
    def term_counts(self) -> Counter[str]:
        return counted_terms(self.words) + Counter(self._joined_terms)

    @cached_property
    def stress(self) -> dict[str, float]:
        """How much it makes of each term, by where and how often it has it."""
        stress = {}
        for term in without_filler(list(self.term_counts))[:_CONSIDERED_TERMS]:
            count = self.term_counts[term]
            where = (
                _IN_TITLE if term in self.title_terms else 1 if term in self.prose_terms else _IN_CODE_ALONE
            )
            stress[term] = where * 2.5 * count / (count + 1.5) * (_NUMBER if term.isdigit() else 1)
        return stress

    @cached_property
    def _joined_terms(self) -> list[str]:
        """A title's "man page" may be `manpage` in the code, or `man_page`."""
        words = [word for word in _NAME.findall(self.title.lower()) if word.isalpha() and word.isascii()]
        pairs = [first + second for first, second in pairwise(words) if min(len(first), len(second)) > 2]
        return list(
            dict.fromkeys(term for pair in pairs for term in (pair, pair.removesuffix("s"), *terms(pair)))
        )

    @cached_property
    def title_terms(self) -> set[str]:
        return {*terms(_without_links(self.title)), *self._joined_terms}

    @cached_property
    def prose_terms(self) -> set[str]:
        return set(terms(_without_links(self.prose)))

    @cached_property
    def names(self) -> Counter[str]:
        """Every word, as it is spelt."""
        return Counter(_NAME.findall(self.words))

    @cached_property
    def code_names(self) -> set[str]:
        """The words that are written as code."""
        marked = " ".join(quoted or called for quoted, called in _AS_CODE.findall(self.words))
        return set(_NAME.findall(marked)) | {name for name in self.names if _SPELT_AS_CODE.search(name)}

    @cached_property
    def code_terms(self) -> set[str]:
        """One term for each of those: that of the whole identifier."""
        return {term for name in self.code_names for term in terms(name)[-1:]}

    @cached_property
    def title_names(self) -> set[str]:
        return set(_NAME.findall(self.title))

    @cached_property
    def prose_names(self) -> set[str]:
        return set(_NAME.findall(self.prose))

    @cached_property
    def keywords(self) -> set[str]:
        """The names of keyword arguments and of flags."""
        return {name or flag.replace("-", "_") for name, flag in _KEYWORD_ARGUMENT.findall(self.words)}

    @cached_property
    def is_surely_about_tests(self) -> bool:
        return bool(_SURELY_TESTS.search(self.title))

    @cached_property
    def is_about_tests(self) -> bool:
        is_brief = len(self.text) <= _REPORT_CHARACTERS
        return self.is_surely_about_tests or (is_brief and bool(_ABOUT_TESTS.search(self.title)))

    @cached_property
    def is_surely_about_docs(self) -> bool:
        return bool(_SURELY_DOCS.search(self.title))

    @cached_property
    def is_about_docs(self) -> bool:
        return self.is_surely_about_docs or bool(_ABOUT_DOCS.search(self.title))

    @cached_property
    def is_about_config(self) -> bool:
        return bool(_ABOUT_CONFIG.search(self.title))


def _shortened(line: str) -> str:
    """Nothing long is a name, and the patterns that read a line would be slow on it."""
    line = _PADDING.sub(" " * 80, line[:_LONGEST_LINE].rstrip())
    return " ".join(word for word in line.split(" ") if len(word) <= _LONGEST_WORD)


def _without_the_form(lines: list[str]) -> Iterator[str]:
    """Leave out the headings of a report's form, and its answers on versions and platforms."""
    is_fenced = is_about_the_machine = False
    for line in lines:
        is_fenced ^= bool(_FENCE.match(line))
        if not is_fenced and _FORM_HEADING.fullmatch(line):
            is_about_the_machine = bool(_ABOUT_THE_MACHINE.search(line))
        elif not _VERSION_LINE.fullmatch(line) and not (is_about_the_machine and len(line) < _SHORT_ANSWER):
            yield line


def _without_links(text: str) -> str:
    return _LINK.sub(lambda link: link[1] or "", text) if "://" in text else text


def _prose_and_samples(lines: list[str]) -> tuple[str, list[Sample]]:
    """Many reports have no fences, so a line also counts as code by its looks."""
    prose = [] if _FENCE.match(lines[0]) else lines[:1]
    loose: list[str] = []
    blocks = [("", loose)]
    is_fenced = follows_code = False
    for line in lines[len(prose) :]:
        if fence := _FENCE.match(line):
            is_fenced = not is_fenced
            blocks += [(fence[1].lower(), [])] if is_fenced else []
        elif is_fenced:
            blocks[-1][1].append(line)
        elif _PROMPT.match(line) or _LIKE_A_STATEMENT.match(line) or (follows_code and line[:1].isspace()):
            loose.append(line)
            follows_code = True
        elif line:
            prose.append(line)
            follows_code = False
    return "\n".join(prose), [Sample(label, _typed_in(block)) for label, block in blocks if block]


def _typed_in(lines: list[str]) -> str:
    """Of a session at a prompt, what was typed."""
    typed = [
        line[prompt.end() :] for line in lines if (prompt := _PROMPT.match(line)) and line.strip() != "..."
    ]
    return "\n".join(typed or lines)
