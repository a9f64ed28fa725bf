"""From signals to chances.

A unit's score is a weighted sum of its signals. A file's is a weighted sum of its own, plus a share of the
soft maximum of its units' scores. A softmax over files gives each its chance, and one within it shares that
out. `benchmarks/locate/fit.py` makes the weights: one set for brief tasks, and one for reports.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from math import exp, fsum, log
from pathlib import Path

import msgspec

from codeken.context.locate.task import Task
from codeken.context.locate.units import File, Signals, Unit
from codeken.core.errors import KenError

PRIOR = "kind"
"""The group of signals that say nothing about the task."""
SHARPNESS = 2
"""It brings the soft maximum nearer to the best unit, so that a good match outweighs many fair ones."""


class WeightSet(msgspec.Struct, frozen=True):
    units: dict[str, float]
    files: dict[str, float]


class Weights(msgspec.Struct, frozen=True):
    brief: WeightSet
    report: WeightSet
    pooling: float
    """How much of its units' soft maximum a file gets."""

    def blended(self, report_share: float) -> WeightSet:
        def blend(brief: dict[str, float], report: dict[str, float]) -> dict[str, float]:
            return {
                name: brief.get(name, 0) * (1 - report_share) + report.get(name, 0) * report_share
                for name in brief | report
            }

        return WeightSet(
            blend(self.brief.units, self.report.units), blend(self.brief.files, self.report.files)
        )


@cache
def load_weights(path: str | None = None) -> Weights:
    path = path or os.path.join(os.path.dirname(__file__), "weights.json")
    try:
        return msgspec.json.decode(Path(path).read_bytes(), type=Weights)
    except (OSError, msgspec.DecodeError) as error:
        raise KenError(f"cannot read the weights in {path} ({error}); unset KEN_LOCATE_WEIGHTS") from error


class Ranking:
    def __init__(self, weights: Weights, task: Task, units: Sequence[Unit]) -> None:
        self._weights, self._pooling = weights.blended(task.report_share), weights.pooling
        scores: dict[File, dict[Unit, float]] = defaultdict(dict)
        for unit in units:
            scores[unit.file][unit] = _score(unit.signals, self._weights.units)
        totals = {
            file: _score(file.signals, self._weights.files)
            + self._pooling * _soft_maximum(own.values(), SHARPNESS)
            for file, own in scores.items()
        }
        pooled = {file: _soft_maximum(own.values()) for file, own in scores.items()}
        everything = _soft_maximum(totals.values())
        self.files = {file: exp(total - everything) for file, total in totals.items()}
        """The chance that each is the one to edit."""
        self.units = {
            unit: self.files[file] * exp(score - pooled[file])
            for file, own in scores.items()
            for unit, score in own.items()
        }

    def shares(self, unit: Unit) -> dict[str, float]:
        """Each group's part of the evidence for a unit and its file, the largest first."""
        groups: dict[str, float] = defaultdict(float)
        for signals, weights, scale in (
            (unit.signals, self._weights.units, self._pooling),
            (unit.file.signals, self._weights.files, 1.0),
        ):
            for name in sorted(signals):
                groups[name.partition(".")[0]] += scale * weights.get(name, 0) * signals[name]
        helping = {group: amount for group, amount in groups.items() if amount > 0 and group != PRIOR}
        shares = {group: round(amount / fsum(helping.values()), 2) for group, amount in helping.items()}
        return {group: shares[group] for group in sorted(shares, key=lambda g: -shares[g]) if shares[group]}


def _score(signals: Signals, weights: Mapping[str, float]) -> float:
    return fsum(weights.get(name, 0) * value for name, value in signals.items())


def _soft_maximum(scores: Collection[float], sharpness: float = 1) -> float:
    best = max(scores, default=0)
    return best + log(fsum(exp(sharpness * (score - best)) for score in scores) or 1) / sharpness
