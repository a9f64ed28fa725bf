"""The two promises: programs keep working, and what users stored opens whole."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import public_surface
import pytest
from save_sample import DATABASES, PLACE, without_defaults

from codeken.store import registry
from codeken.store.state import migrations

HERE = Path(__file__).parent
SAMPLES = sorted((HERE / "stored").iterdir())


def test_nothing_that_was_recorded_is_broken_and_all_that_is_new_is_recorded():
    recorded, now = (
        public_surface.read(public_surface.RECORD.read_text(encoding="utf-8")),
        public_surface.present(),
    )
    assert public_surface.breaks(recorded, now) == []
    assert now == recorded, "run `make docs` to record what is new"


def test_a_loss_or_a_new_need_is_a_break_and_an_addition_is_none():
    recorded = public_surface.read("ken a: --x --y\nken a needs: <1>\nken b:\n")
    assert public_surface.breaks(recorded, public_surface.read("ken a: --x --z\nken a needs: <1> <2>\n")) == [
        "ken a has lost --y",
        "ken a needs <2> now",
        "ken b is gone",
    ]
    assert (
        public_surface.breaks(recorded, public_surface.read("ken a: --x --y --z\nken a needs:\nken b:")) == []
    )


def as_stored(answer, stored):
    """The answer, without the keys that have been added since."""
    if isinstance(answer, dict) and isinstance(stored, dict):
        return {key: as_stored(answer.get(key), value) for key, value in stored.items()}
    if isinstance(answer, list) and isinstance(stored, list) and len(answer) == len(stored):
        return list(map(as_stored, answer, stored))
    return answer


def row_counts(database):
    with closing(sqlite3.connect(database)) as connection:
        tables = connection.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
        return {name: connection.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for (name,) in tables}


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
def test_what_a_release_stored_opens_whole(sample, folder, monkeypatch):
    place = folder.root.resolve()
    project = type(folder)(shutil.copytree(HERE / "project", place / "project"))
    project.git("init", "--quiet")
    project.commit()
    monkeypatch.setenv("KEN_HOME", str(place / "user"))

    def text_of(name):
        return (sample / name).read_text(encoding="utf-8").replace(PLACE, str(place))

    folder.write({f"user/{name}": text_of(name) for name in ("config.toml", "trust.json")})
    for path in DATABASES:
        (place / path).parent.mkdir(exist_ok=True)
        with closing(sqlite3.connect(place / path)) as connection:
            connection.executescript(text_of(f"{path.partition('/')[0]}-{Path(path).stem}.sql"))
    before = {path: row_counts(place / path) for path in DATABASES}

    assert project.ken("snapshot", "load", sample / "graph.snapshot").code == 0
    for line, stored in json.loads(text_of("answers.json")).items():
        assert as_stored(without_defaults(project.json(*line.split())), stored) == stored, line

    # Each of these migrates a database.
    for line in ("note add Cart Later", "memory add Later --scope user", "project add later"):
        assert project.ken(*line.split()).code == 0
    for path, counts in before.items():
        after = row_counts(place / path)
        assert {table: min(after[table], count) for table, count in counts.items()} == counts


@pytest.mark.parametrize(
    ("name", "steps"),
    [("project-state.sql", migrations.MIGRATIONS), ("user-registry.sql", registry.MIGRATIONS)],
)
def test_the_present_version_of_each_database_has_a_sample(name, steps):
    versions = [
        re.search(r"user_version = (\d+)", (one / name).read_text(encoding="utf-8"))[1] for one in SAMPLES
    ]
    assert str(len(steps)) in versions, "run scripts/save_sample.py"
