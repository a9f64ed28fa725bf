"""Store a sample of each format that users keep, with what ken answers from it. Later releases must agree.

usage: save_sample.py NAME

Run it when a format gets a new version. It writes tests/compatibility/stored/NAME, which is never edited.
"""

from __future__ import annotations

import json
import shlex
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

from demo import commit_all, scratch_environment

SAMPLES = Path(__file__).resolve().parent.parent / "tests/compatibility"
# It stands for the folder that holds `project` and `user`.
PLACE = "<place>"

WRITES = [
    "trust",
    "note add Cart.total 'Rounds down, «always»' --author payments",
    "note add shop/cart.py 'Prices are in cents'",
    "memory add 'Add vouchers' --kind plan",
    "memory add 'Short commits' --kind preference --scope user",
    "config set jobs 1",
    "models add ollama --model qwen3",
    "workspace add shops",
    "project add front",
    "repo add . --project front",
    "quiz snooze 1m",
    "usage",
    "snapshot save ../graph.snapshot",
]
READS = ["note list", "memory list", "workspace list", "repo list", "config", "trust --status", "models"]
DATABASES = ["project/.git/ken/state.db", "user/state.db", "user/registry.db"]
FILES = ["user/config.toml", "user/trust.json", "graph.snapshot"]


def without_defaults(answer: dict[str, Any]) -> dict[str, Any]:
    """The settings that nobody stored may change, and grow."""
    if "settings" not in answer:
        return answer
    return {"settings": [setting for setting in answer["settings"] if setting["source"] != "default"]}


def dump(database: Path) -> str:
    with closing(sqlite3.connect(database)) as connection:
        marks = [
            (name, connection.execute(f"PRAGMA {name}").fetchone()[0])
            for name in ("application_id", "user_version")
        ]
        return "\n".join(
            [*(f"PRAGMA {name} = {value};" for name, value in marks), *connection.iterdump(), ""]
        )


def main(name: str) -> None:
    sample = SAMPLES / "stored" / name
    sample.mkdir(parents=True)
    with tempfile.TemporaryDirectory(prefix="ken-sample-") as scratch:
        place = Path(scratch).resolve()
        project = shutil.copytree(SAMPLES / "project", place / "project")
        environment = scratch_environment(place / "home") | {"KEN_HOME": str(place / "user")}
        commit_all(project, environment)

        def ken(line: str) -> str:
            command = [sys.executable, "-m", "codeken", *shlex.split(line), "--json"]
            return subprocess.check_output(command, cwd=project, env=environment, text=True)

        def keep(path: str, data: bytes) -> None:
            (sample / path).write_bytes(data.replace(bytes(place), PLACE.encode()))

        for line in WRITES:
            ken(line)
        answers = {line: without_defaults(json.loads(ken(line))) for line in READS}
        keep("answers.json", json.dumps(answers, indent=1, ensure_ascii=False).encode() + b"\n")
        for path in DATABASES:
            keep(f"{path.partition('/')[0]}-{Path(path).stem}.sql", dump(place / path).encode())
        for path in FILES:
            keep(Path(path).name, (place / path).read_bytes())


if __name__ == "__main__":
    main(*sys.argv[1:])
