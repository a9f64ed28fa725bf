"""Fit the weights of `ken locate` to the examples that `collect.py` made. It needs SciPy.

    python fit.py --work DIR --out weights.json
    python fit.py --work DIR --out flask.json --without flask

The loss is the log-likelihood of the edited files and units, under the model of `context/locate/ranker.py`.
Evidence may only count for a candidate, never against it, which keeps the weights sound on small projects.
"""

from __future__ import annotations

import argparse
from collections import Counter
from pathlib import Path

import msgspec
import numpy
from numpy import ndarray
from scipy.optimize import minimize

from codeken.context.locate.ranker import PRIOR, SHARPNESS, Weights, WeightSet
from codeken.context.locate.task import Task
from examples import Example, read_examples

# Penalties on the size of a weight, and on how much it differs between brief tasks and reports.
_SIZE_PENALTY, _DIFFERENCE_PENALTY = 4e-4, 6e-4
# A commit message is written after the fact, so it is less like a real task than a bug report is.
_COMMIT = 0.3
# Someone who wants a test or a document edited says so, which a commit message often does not.
_SILENT = 0.15
_USUAL_TASKS = 200
_STEPS = 120


class Groups:
    """Runs of neighbouring rows."""

    def __init__(self, group_of_row: ndarray) -> None:
        self.of_row = group_of_row
        self._starts = numpy.flatnonzero(numpy.diff(group_of_row, prepend=-1))

    def sums(self, values: ndarray) -> ndarray:
        return numpy.add.reduceat(values, self._starts)

    def softmax(self, scores: ndarray) -> tuple[ndarray, ndarray]:
        """Each row's share of its group, and each group's soft maximum."""
        best = numpy.maximum.reduceat(scores, self._starts)
        raised = numpy.exp(scores - best[self.of_row])
        totals = self.sums(raised)
        return raised / totals[self.of_row], best + numpy.log(totals)


class Rows:
    """The files or the units of all examples."""

    def __init__(self, matrix: ndarray, wanted: ndarray, report_share: ndarray) -> None:
        self.wanted = wanted
        self._matrix = matrix
        self._blend = numpy.stack([1 - report_share, report_share]).astype(numpy.float32)

    def scores(self, weights: ndarray) -> ndarray:
        """`weights` has a row for brief tasks and one for reports."""
        return ((weights.astype(numpy.float32) @ self._matrix.T) * self._blend).sum(axis=0, dtype=float)

    def gradient(self, slopes: ndarray) -> ndarray:
        return (self._blend * slopes.astype(numpy.float32)) @ self._matrix


class Problem:
    def __init__(self, examples: list[Example]) -> None:
        self.unit_names = sorted({name for example in examples for name in example.units.names})
        self.file_names = sorted({name for example in examples for name in example.files.names})
        sizes = [len(example.paths) for example in examples]
        firsts = numpy.cumsum([0, *sizes[:-1]])
        self._tasks = Groups(numpy.repeat(numpy.arange(len(examples)), sizes))
        self._files_of_units = Groups(
            numpy.concatenate(
                [first + example.file_of_unit for first, example in zip(firsts, examples, strict=True)]
            )
        )
        report_share = numpy.array([Task(example.task.text).report_share for example in examples])[
            self._tasks.of_row
        ]
        worths = list(zip(examples, _worths(examples), strict=True))
        self._files = Rows(
            numpy.concatenate([example.files.matrix(self.file_names) for example in examples]),
            numpy.concatenate([worth * _wanted_files(example) for example, worth in worths]),
            report_share,
        )
        self._units = Rows(
            numpy.concatenate([example.units.matrix(self.unit_names) for example in examples]),
            numpy.concatenate([worth * _wanted_units(example) for example, worth in worths]),
            report_share[self._files_of_units.of_row],
        )

    def solve(self) -> Weights:
        names = [*self.unit_names, *self.file_names]
        bounds = [(None if name.startswith(PRIOR) else 0, None) for name in names] * 2 + [(0, None)]
        start = numpy.append(numpy.zeros(2 * len(names)), 1.0)
        options = {"maxiter": _STEPS, "maxcor": 40}
        found = minimize(self._loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x
        brief, report = map(self._named, found[:-1].reshape(2, -1))
        return Weights(brief, report, round(float(found[-1]), 3))

    def _named(self, weights: ndarray) -> WeightSet:
        def kept(names: list[str], values: ndarray) -> dict[str, float]:
            rounded = {name: round(float(value), 2) for name, value in zip(names, values, strict=True)}
            return {name: value for name, value in rounded.items() if value}

        count = len(self.unit_names)
        return WeightSet(kept(self.unit_names, weights[:count]), kept(self.file_names, weights[count:]))

    def _loss(self, parameters: ndarray) -> tuple[float, ndarray]:
        weights, pooling = parameters[:-1].reshape(2, -1), parameters[-1]
        units, files, within, count = self._units, self._files, self._files_of_units, len(self.unit_names)
        unit_scores = units.scores(weights[:, :count])
        unit_chances, unit_maxima = within.softmax(unit_scores)
        pool_shares, pooled = within.softmax(SHARPNESS * unit_scores)
        file_scores = files.scores(weights[:, count:]) + pooling * pooled / SHARPNESS
        file_chances, file_maxima = self._tasks.softmax(file_scores)
        loss = files.wanted @ (file_maxima[self._tasks.of_row] - file_scores)
        loss += units.wanted @ (unit_maxima[within.of_row] - unit_scores)

        file_slopes = file_chances * self._tasks.sums(files.wanted)[self._tasks.of_row] - files.wanted
        unit_slopes = unit_chances * within.sums(units.wanted)[within.of_row] - units.wanted
        unit_slopes += pooling * file_slopes[within.of_row] * pool_shares
        gradient = numpy.hstack([units.gradient(unit_slopes), files.gradient(file_slopes)]).astype(float)

        mean, difference = weights.mean(axis=0), weights[1] - weights[0]
        loss += _SIZE_PENALTY * mean @ mean + _DIFFERENCE_PENALTY * difference @ difference
        gradient += _SIZE_PENALTY * mean + 2 * _DIFFERENCE_PENALTY * numpy.outer([-1, 1], difference)
        return loss, numpy.append(gradient, file_slopes @ pooled / SHARPNESS)


def _worths(examples: list[Example]) -> ndarray:
    """They sum to 1. The tasks of a repository that has very many count for less."""
    counts = Counter(example.task.repo for example in examples)
    by_count = numpy.array([min(_USUAL_TASKS / counts[example.task.repo], 1) for example in examples])
    worths = by_count * list(map(_likeness_to_a_task, examples))
    return worths / worths.sum()


def _likeness_to_a_task(example: Example) -> float:
    if not example.task.is_commit:
        return 1
    is_unasked = _wanted_files(example) @ example.files.matrix(["kind.test", "kind.prose", "kind.data"])
    return _COMMIT * (_SILENT if is_unasked.any() else 1)


def _wanted_files(example: Example) -> ndarray:
    return numpy.isin(example.paths, example.task.files) / len(example.task.files)


def _wanted_units(example: Example) -> ndarray:
    wanted = numpy.isin(numpy.arange(len(example.file_of_unit)), example.wanted_units)
    return wanted / max(wanted.sum(), 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--work", type=Path, required=True, help="as given to collect.py")
    parser.add_argument("--out", type=Path, required=True, help="the file of weights to write")
    parser.add_argument("--without", metavar="NAME", help="leave this repository's tasks out")
    arguments = parser.parse_args()
    examples = [one for path in sorted(arguments.work.glob("examples/*")) for one in read_examples(path)]
    kept = [example for example in examples if example.task.repo.partition("/")[2] != arguments.without]
    if arguments.without and len(kept) == len(examples):
        parser.error(f"no example is of {arguments.without}")
    arguments.out.write_bytes(msgspec.json.format(msgspec.json.encode(Problem(kept).solve())) + b"\n")
    print(f"fitted to {len(kept):,} of {len(examples):,} tasks")


if __name__ == "__main__":
    main()
