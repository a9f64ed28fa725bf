"""The baseline: BM25 over whole code files. It reads a task from its input, and answers as `locate` does."""

from __future__ import annotations

import json
import re
import subprocess
import sys
from collections import Counter
from math import log
from pathlib import Path

from codeken.languages.registry import NOT_CODE, language_name

_K1, _B = 1.2, 0.75


def words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", text.lower()))


def main() -> None:
    tracked = subprocess.run(["git", "ls-files", "-z"], capture_output=True, text=True, check=True).stdout
    paths = [path for path in tracked.split("\0") if language_name(path, {}) not in NOT_CODE]
    files = {
        path: words(f"{path} {Path(path).read_text(errors='replace')}")
        for path in paths
        if Path(path).is_file()
    }
    sizes = {path: counts.total() for path, counts in files.items()}
    usual = sum(sizes.values()) / len(sizes)
    scores: Counter[str] = Counter()
    for word in words(sys.stdin.read()):
        holders = {path: counts[word] for path, counts in files.items() if word in counts}
        rarity = log(1 + (len(files) - len(holders) + 0.5) / (len(holders) + 0.5))
        for path, count in holders.items():
            scores[path] += rarity * count / (count + _K1 * (1 - _B + _B * sizes[path] / usual))
    print(json.dumps({"files": [{"path": path} for path, _ in scores.most_common(10)], "symbols": []}))


if __name__ == "__main__":
    main()
