"""Comparing revised tables by what was revised gives what comparing them whole does."""

import random
from array import array

import pytest

from codeken.core import revisions
from codeken.core.revisions import paths_revised_between, revised
from codeken.index.comparison import compare
from codeken.index.sightings import Found
from codeken.store.askers import Askers

PATHS = [f"{letter}.py" for letter in "abcdefghijkl"]


@pytest.mark.parametrize("seed", range(10))
def test_a_comparison_in_steps_equals_a_whole_one(seed, monkeypatch):
    monkeypatch.setattr(revisions, "_MOST_REMEMBERED", 6)
    chance = random.Random(seed)
    found, stamps, last = {}, {}, None
    for _ in range(200):
        path, stamp = chance.choice(PATHS), chance.choice([None, "1", "2"])
        step = chance.choice(["edit", "edit", "refresh", "refresh", "scan"])
        if step == "edit":
            found = revised(found, {path: stamp and Found(0, 0, stamp, "")})
        elif step == "refresh":
            stamps = revised(stamps, {path: stamp})
        else:
            found = dict(found) | {path: Found(0, 0, "3", "")}
        last = compare(found, stamps, last)
        assert last.touched == sorted(path for path in found if found[path].stamp != stamps.get(path))
        assert last.removed == sorted(stamps.keys() - found.keys())


def test_revisions_of_one_table_know_where_they_may_differ():
    origin = dict.fromkeys(PATHS, "1")
    one, other = revised(origin, {"a.py": "2"}), revised(revised(origin, {"b.py": None}), {"z.py": "1"})
    assert paths_revised_between(one, other) == {"a.py", "b.py", "z.py"}
    assert paths_revised_between(one, dict(origin)) is None
    assert origin == dict.fromkeys(PATHS, "1")


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("kept", [10, 35, 1000])
def test_a_revision_reads_like_a_plain_table_and_its_askers_are_those_of_one(seed, kept, monkeypatch):
    monkeypatch.setattr("codeken.store.askers._KEPT_SEARCHES", kept)
    monkeypatch.setattr(revisions, "_MOST_REMEMBERED", 6)
    chance, askers = random.Random(seed), Askers()
    table, plain = {}, {}
    for _ in range(200):
        path, lookups = chance.choice(PATHS), chance.sample(range(40), chance.randrange(4))
        packed = array("I", lookups).tobytes() or None
        table = revised(table, {path: packed})
        plain = {name: value for name, value in (plain | {path: packed}).items() if value}
        assert (len(table), [table.get(name) for name in PATHS]) == (len(plain), [*map(plain.get, PATHS)])
        assert dict(table.items()) == plain
        # 256 has the bytes of a 1 that follows another number.
        sought = {256, *chance.sample(range(40), chance.choice([2, 30]))}
        assert askers.of(sought, table) == {name for name in plain if sought & {*array("I", plain[name])}}
