"""How well the words of the shortlisted files and their units fit a task, in the manner of BM25F.

The index says only whether a field has a term. How often is counted in the text, for the best units alone.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from collections.abc import Set as AbstractSet
from functools import cache
from itertools import pairwise
from math import fsum, hypot, sqrt

from codeken.context.locate.search import Search, rarity
from codeken.context.locate.task import Task
from codeken.context.locate.units import File, Unit
from codeken.core.symbols import FILE_KIND
from codeken.core.terms import split_words, terms, word_terms
from codeken.store.postings import SLOTS_PER_FILE

# What a term is worth in each field, and how soon more of it stops adding to that.
_NAME, _OWNER, _PATH, _DOC, _BODY = 3.0, 1.3, 1.0, 0.8, 1.0
_SATURATION = 1.5
_USUAL_LINES, _USUAL_FILE_LINES = 30, 600
_MOST_PAIRS = 60
_SHORT_WORD = 4
_NAME_IN_SIGNATURE = re.compile(r"[^\W\d]\w*")
_NOT_ALPHANUMERIC = bytes(code for code in range(128) if not chr(code).isalnum())


class Words:
    def __init__(self, search: Search, task: Task) -> None:
        self._search, self._task = search, task
        weights = search.weights
        self._queries = {
            "all": weights,
            "title": {term: search.rarities[term] for term in weights if term in task.title_terms},
            "prose": {term: weights[term] for term in weights if term in task.prose_terms},
            "code": {term: weights[term] for term in weights if term in task.code_terms},
            "naming": {term: weights[term] for term in weights if search.postings[term].name},
            "rare": {term: search.file_rarities[term] ** 2 * search.stress[term] for term in weights},
        }
        self._norms = {name: 2 * hypot(*query.values()) or 1 for name, query in self._queries.items()}
        self._name_terms = cache(lambda name: frozenset(terms(name)))
        self._name_parts = cache(word_terms)
        self._said_names = task.keywords | (task.code_names & task.prose_names) | task.title_names
        self._title = _squeezed(task.title)
        self._pairs = _pairs(task, search.rarities)

    def read(self, files: list[File]) -> None:
        """Say which terms each unit holds, and give it a rough score."""
        holders: dict[int, Counter[str]] = {file.record.id: Counter() for file in files}
        units = {
            slot: (file.unit_of[symbol.id], symbol)
            for file in files
            for slot, symbol in enumerate(file.symbols, file.record.id * SLOTS_PER_FILE)
        }
        slots = set(units)
        for term, found in self._search.postings.items():
            for slot in found.anywhere & slots:
                unit, symbol = units[slot]
                holders[unit.file.record.id][term] += 1
                if slot in found.name:
                    (unit.in_name if symbol is unit.symbol else unit.in_body).add(term)
                if slot in found.doc:
                    unit.in_doc.add(term)
                if slot in found.body:
                    unit.in_body.add(term)
        for file in files:
            self._score_file(file, holders[file.record.id])
            for unit in file.units:
                if unit.in_name or unit.in_doc or unit.in_body:
                    unit.rough_score = self._rough_score(unit)

    def _rough_score(self, unit: Unit) -> float:
        weights, size = self._search.weights, 0.7 + 0.3 * sqrt(unit.lines / _USUAL_LINES)
        in_text = fsum(map(weights.__getitem__, (unit.in_doc | unit.in_body) - unit.in_name))
        return 1.6 * fsum(map(weights.__getitem__, unit.in_name)) + in_text / size

    def _score_file(self, file: File, holders: Mapping[str, int]) -> None:
        search, signals = self._search, file.signals
        size = 0.4 + 0.6 * file.record.lines / _USUAL_FILE_LINES
        worth = {
            term: count / (count + 1.2 * size) * search.file_rarities[term] for term, count in holders.items()
        }
        for query in ("all", "title", "code"):
            signals[f"words.file_{query}"] = sum(
                worth.get(term, 0) * search.stress[term] for term in self._queries[query]
            )
        title = self._queries["title"]
        signals["words.file_has_title"] = sum(search.file_rarities[term] for term in title if term in holders)

        folder, _, name = file.path.rpartition("/")
        stem = name.partition(".")[0] or name
        if stem in ("__init__", "index", "mod", "base", "core"):
            stem = folder.rpartition("/")[2]
        in_stem, in_folder = self._name_terms(stem), self._name_terms(folder)
        for term, found in search.postings.items():
            if term in in_stem or term in in_folder:
                where = "path.name" if term in in_stem else "path.folder"
                worth_in_path = rarity(len(found.paths), len(search.records))
                signals[where] = signals.get(where, 0) + worth_in_path * search.stress[term]
                if term in title:
                    signals[f"{where}_in_title"] = signals.get(f"{where}_in_title", 0) + worth_in_path
        signals["path.name_outright"] = min(signals.get("path.name", 0) / 25, 1)
        signals["path.folder_outright"] = min(signals.get("path.folder", 0) / 25, 1)
        parts = word_terms(stem)
        signals["path.share"] = _share(parts, self._task.term_counts.keys())
        signals["path.share_in_title"] = _share(parts, self._task.title_terms)
        signals["path.within_title"] = len(stem) > _SHORT_WORD and _squeezed(stem).rstrip("s") in self._title

    def score(self, unit: Unit) -> None:
        symbol, signals, task = unit.symbol, unit.signals, self._task
        is_named = symbol.kind != FILE_KIND
        own = self._name_terms(symbol.short_name) if is_named else frozenset()
        in_path = self._name_terms(unit.file.path)
        text = "" if unit.has_members else _squeezed(unit.text)
        body_size = 0.4 + 0.6 * unit.lines / _USUAL_LINES
        doc_size = sqrt(max(len(symbol.doc) / 300, 1))
        presence, in_body = {}, {}
        for term in sorted(
            unit.in_name | unit.in_doc | unit.in_body | (in_path & self._search.weights.keys())
        ):
            amount = _PATH * (term in in_path) + _DOC / doc_size * (term in unit.in_doc)
            if term in unit.in_name:
                amount += _NAME if term in own else _OWNER
            if term in unit.in_body:
                # A stem is the start of its words, but for a last letter as in `queri`.
                count = max(text.count(term.rstrip("ie")), 1) if len(term) > 3 else 1
                in_body[term] = count / (count + 1.2 * body_size)
                amount += _BODY * count / body_size
            presence[term] = amount / (amount + _SATURATION)
        for name, query in self._queries.items():
            signals[f"words.{name}"] = sum(query.get(term, 0) * amount for term, amount in presence.items())
        for name in ("all", "title"):
            query = self._queries[name]
            signals[f"words.body_{name}"] = sum(
                query.get(term, 0) * amount for term, amount in in_body.items()
            )
            signals[f"words.name_{name}"] = _total(query, unit.in_name & own)
            signals[f"words.owner_{name}"] = _total(query, unit.in_name - own)
            signals[f"words.doc_{name}"] = _total(query, unit.in_doc) / doc_size
        for name in ("all", "title"):
            signals[f"words.{name}_outright"] = signals[f"words.{name}"] / self._norms[name]
        signals["words.has_title"] = _total(self._queries["title"], set(presence))
        signals["words.pairs"] = sum(worth for pair, worth in self._pairs.items() if pair in text) / sqrt(
            body_size
        )
        if is_named:
            parts = self._name_parts(symbol.short_name)
            signals["names.share"] = _share(parts, task.term_counts.keys())
            signals["names.share_in_title"] = _share(parts, task.title_terms)
            signals["names.written"] = float(symbol.short_name in task.code_names)
            signals["names.written_in_title"] = float(symbol.short_name in task.title_names)
            parameters = set(_NAME_IN_SIGNATURE.findall(symbol.signature.partition("(")[2]))
            named = parameters & self._said_names
            signals["words.parameters"] = _total(self._search.weights, set(terms(" ".join(named))))


def _pairs(task: Task, rarities: Mapping[str, float]) -> dict[str, float]:
    """Neighbouring words of the prose, run together as an identifier or a phrase would have them."""
    pairs: dict[str, float] = {}
    for number, line in enumerate(task.prose.split("\n")):
        words = [(word, rarities.get("".join(terms(word)), 0)) for word in split_words(line)]
        for (first, one), (second, other) in pairwise(words):
            if one and other and len(pairs) < _MOST_PAIRS:
                pairs.setdefault(first + second.rstrip("s"), min(one, other) * (1 if number else 2))
    return pairs


def _squeezed(text: str) -> str:
    return text.encode(errors="ignore").translate(None, _NOT_ALPHANUMERIC).decode().lower()


def _total(query: Mapping[str, float], held: set[str]) -> float:
    return fsum(query.get(term, 0) for term in held)


def _share(parts: list[str], said: AbstractSet[str]) -> float:
    return sum(part in said for part in parts) / (len(parts) + 0.5)
