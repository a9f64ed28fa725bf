"""How many recent commits get a question with no model, and how well a guesser would do on those.

    python benchmarks/quiz/coverage.py CLONE --source 'src/*.py' --questions questions.txt

It checks each commit out, so give it a clone of its own.
"""

from __future__ import annotations

import argparse
import subprocess
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

from codeken.core.config import load_config
from codeken.core.terms import terms
from codeken.index.repository import Repository
from codeken.quiz.evidence import Change
from codeken.quiz.proofs import ideas_for
from codeken.quiz.proofs.edits import edits_of
from codeken.quiz.records import Idea, Question, Span


def git(root: Path, *arguments: str) -> str:
    return subprocess.run(["git", *arguments], cwd=root, capture_output=True, text=True, check=True).stdout


def guesses(question: Question, patch: str, uses: Callable[[str], int]) -> Iterator[tuple[str, float]]:
    """The chance of each way of guessing. Among equals, a guesser picks at random."""
    known = set(terms(f"{question.prompt} {patch}"))

    def familiar(text: str) -> float:
        return len(known.intersection(terms(text))) / max(len(set(terms(text))), 1)

    texts = [option.text for option in question.options]
    yield "chance", 1 / len(texts)
    yield "first", question.key == 0
    ways = {
        "longest": len,
        "shortest": lambda text: -len(text),
        "most words of the diff": familiar,
        "most used": uses,
    }
    for name, mark in ways.items():
        marks = [mark(text) for text in texts]
        yield name, (marks[question.key] == max(marks)) / marks.count(max(marks))


def described(commit: str, subject: str, idea: Idea) -> str:
    question = idea.questions[0]
    options = [
        f"  {'*' if place == question.key else '-'} {one.text}" for place, one in enumerate(question.options)
    ]
    heading = f"{commit[:8]} {subject} [{idea.kind}] {question.path}:{question.line}"
    return "\n".join([heading, question.prompt, *options, f"  {question.options[question.key].why}", "", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--source", action="append", required=True, help="a git pathspec; may be repeated")
    parser.add_argument("--commits", type=int, default=100)
    parser.add_argument("--questions", type=Path, help="write each commit's first question here")
    arguments = parser.parse_args()
    root = arguments.clone.resolve()
    log = git(
        root,
        "log",
        "--no-merges",
        f"-{arguments.commits}",
        "--format=%H %s",
        "origin/HEAD",
        "--",
        *arguments.source,
    )
    counts: Counter[str] = Counter()
    guessed: dict[str, float] = {}
    written = []
    repository = Repository(root, load_config(None))

    def uses(text: str) -> int:
        name = text.split("`")[1].rpartition(".")[2] if " in " in text and text.count("`") == 2 else ""
        return len(repository.graph.edges_to(symbol.id for symbol in repository.graph.symbols_named(name)))

    for line in log.splitlines():
        commit, _, subject = line.partition(" ")
        git(root, "checkout", "--quiet", "--detach", commit)
        repository.refresh()
        change = Change(repository, Span(f"{commit}^", commit))
        ideas = ideas_for(change, "standard", 3, Random(commit))
        counts["commits"] += 1
        counts["that change more than comments, imports, annotations and messages"] += bool(edits_of(change))
        counts["with a question"] += bool(ideas)
        written.append(
            described(commit, subject, ideas[0]) if ideas else f"{commit[:8]} {subject} [none]\n\n"
        )
        for idea in ideas:
            question = idea.questions[0]
            counts["questions"] += 1
            for name, share in guesses(question, change.patch(question.path), uses):
                guessed[name] = guessed.get(name, 0) + share
    for name, count in counts.items():
        print(f"{count:5} {name}")
    for name, total in guessed.items():
        print(f"{total / counts['questions']:5.0%} {name}")
    if arguments.questions:
        arguments.questions.write_text("".join(written), encoding="utf-8")


if __name__ == "__main__":
    main()
