"""Score `ken where` on questions whose answers have none of the question's words in their names.

    python benchmarks/where/score.py CLONES benchmarks/where/held-out/*.toml [--no-embed] [--verbose]

CLONES holds a clone of each repository, named as its file of questions, at the commit that the file names.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

import codeken
from codeken.context.concepts.questions import topic_words
from codeken.core.terms import terms

FIRST = 5


class Result(NamedTuple):
    place: int | None
    """That of the first right symbol."""
    is_wordless: bool
    """The question's words are also absent from the docs and bodies of all its answers."""


def shared_words(question: str, text: str) -> set[str]:
    return {word.text for word in topic_words(question) if word.term in terms(text)}


def ask(repository: Any, question: str, answers: list[str], options: argparse.Namespace) -> Result:
    texts = []
    for answer in answers:
        if shared := shared_words(question, answer.partition("#")[2]):
            sys.exit(f'the name of {answer} has words of "{question}": {sorted(shared)}')
        texts += [f"{shown['doc']} {shown['source']}" for shown in repository.show([answer])["symbols"]]
    if options.check:
        return Result(None, False)
    try:
        found = repository.where(question, limit=20, embed=options.embed)["symbols"]
    except codeken.NotFoundError:
        found = []
    refs = [f"{symbol['path']}#{symbol['name']}" for symbol in found]
    place = next((place for place, ref in enumerate(refs, 1) if ref in answers), None)
    if options.verbose:
        print(f"{place or '-':>3} {question}: {', '.join(symbol['name'] for symbol in found[:FIRST])}")
    return Result(place, not shared_words(question, " ".join(texts)))


def summary(label: str, results: list[Result]) -> str:
    places = [result.place for result in results if result.place]
    hits, firsts = sum(place <= FIRST for place in places), places.count(1)
    return f"{label}: {hits} of {len(results)} in the first {FIRST}, {firsts} first"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clones", type=Path)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--no-embed", dest="embed", action="store_false")
    parser.add_argument("--verbose", action="store_true")
    parser.add_argument("--check", action="store_true", help="only check the labels, and ask nothing")
    options = parser.parse_args()
    every: list[Result] = []
    for path in options.sets:
        labelled, root = tomllib.loads(path.read_text(encoding="utf-8")), options.clones / path.stem
        head = subprocess.run(["git", "-C", root, "rev-parse", "HEAD"], capture_output=True, text=True).stdout
        if head.strip() != labelled["commit"]:
            sys.exit(f"{root} must be a clone of {labelled['repository']} at {labelled['commit']}")
        with codeken.open(root) as repository:
            results = [ask(repository, *pair, options) for pair in labelled["questions"].items()]
        print(f"{path.stem}: the labels are sound" if options.check else summary(path.stem, results))
        every += results
    if not options.check:
        print(summary("all", every))
        print(summary("no word in docs or body either", [result for result in every if result.is_wordless]))


if __name__ == "__main__":
    main()
