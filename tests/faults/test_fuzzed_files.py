"""Spoilt transcripts, filters, settings and snapshots."""

import gzip
import json
import random
import shutil
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path

import msgspec
import pytest
import tomlkit
from mangling import mangled, spoiled
from sizes import seeds

import codeken
from codeken.core.config.settings import Config, rules

SAMPLES = Path(__file__).parent.parent / "audit/samples"
FILTERS = sorted((Path(codeken.__file__).parent / "output/bundled").glob("*.toml"))
FOLDERS = {"claude": ".claude/projects", "codex": ".codex/sessions", "gemini": ".gemini/tmp"}
REPORTS = [
    "cost --all-projects --by session", "cost --all-projects --by week", "discover --all-projects",
    "improve", "audit secrets", "audit egress", "audit session --all-projects",
]  # fmt: skip


def spoiled_records(file, chance):
    records = [json.loads(line) for line in file.read_text().splitlines()]
    return [spoiled(record, chance) if chance.random() < 0.7 else record for record in records]


def install_spoiled(agent, home, root, chance):
    source = SAMPLES / agent / "transcripts"
    if agent == "opencode":
        return install_spoiled_database(source, home / ".local/share/opencode/opencode.db", chance)
    shutil.copytree(source, home / FOLDERS[agent], dirs_exist_ok=True)
    for file in source.rglob("*.jsonl"):
        lines = [json.dumps(record) for record in spoiled_records(file, chance)]
        lines = [mangled(line, chance) if chance.random() < 0.05 else line for line in lines]
        text = "".join(f"{line}\n" for line in lines).replace('"/repo', f'"{root}')
        (home / FOLDERS[agent] / file.relative_to(source)).write_bytes(text.encode())
    return None


def install_spoiled_database(source, path, chance):
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as connection, connection:
        for file in source.rglob("*.jsonl"):
            names = list(json.loads(file.read_text().partition("\n")[0]))
            connection.execute(f"DROP TABLE IF EXISTS {file.stem}")
            connection.execute(f"CREATE TABLE {file.stem} ({', '.join(names)})")
            values = ", ".join(f"json_extract(?1, '$.{name}')" for name in names)
            rows = [(json.dumps(record),) for record in spoiled_records(file, chance)]
            connection.executemany(f"INSERT INTO {file.stem} SELECT {values}", rows)


@pytest.mark.parametrize("agent", [*FOLDERS, "opencode"])
def test_no_transcript_stops_a_report(repo, home, agent):
    replies = 0
    for seed in seeds(3, 150):
        install_spoiled(agent, home, repo.root, random.Random(seed))
        for report in REPORTS:
            run = repo.ken(*report.split(), "--since", "2020-01-01")
            assert run.code in (0, 1), (seed, report, run.err)
        replies += repo.json("cost", "--all-projects", "--since", "2020-01-01")["totals"]["replies"]
    assert replies


def as_toml(table):
    """TOML has no null, no lone surrogate and no key without a table."""
    text = (
        json.dumps(table if isinstance(table, dict) else {}).replace("null", "false").replace("\\ud800", "")
    )
    return tomlkit.dumps(json.loads(text, parse_int=int))


def test_a_spoilt_filter_works_or_is_named_and_never_adds_output(repo, home):
    (home / "ken/filters").mkdir(parents=True)
    for seed in seeds(40, 2000):
        chance = random.Random(seed)
        definition = tomllib.loads(chance.choice(FILTERS).read_text(encoding="utf-8"))
        definition |= {"commands": ["tool"], "cases": definition["cases"][-1:]}
        raw = mangled(definition["cases"][0]["raw"], chance)
        text = as_toml(spoiled(definition, chance)) if seed % 3 else mangled(as_toml(definition), chance)
        (home / "ken/filters/tool.toml").write_bytes(text.encode())
        assert repo.ken("filter", "verify", "tool").code in (0, 1, 2), seed
        answer = repo.json("filter", "apply", "--exit-code", "1", "--", "tool", stdin=raw)
        assert len(answer["text"].encode()) <= len(raw.encode()), seed


def test_a_spoilt_setting_works_or_is_named(shop, home):
    shop.write("shop/cart.py", shop.read("shop/cart.py").replace("self, tax", "self"))
    (home / "ken").mkdir()
    for seed in seeds(40, 2500):
        chance = random.Random(seed)
        key = chance.choice(sorted(rules()))
        table = spoiled(msgspec.json.decode(msgspec.json.encode(Config().value(key))) or ["shop/**"], chance)
        for part in reversed(key.split(".")):
            table = {part: table}
        (home / "ken/config.toml").write_bytes(as_toml(table).encode())
        for question in ("config", "check", "context total", "hotspots", "quiz status"):
            run = shop.ken(*question.split())
            assert run.code in (0, 1) or key.partition(".")[0] in run.err, (table, run.err)


def test_a_spoilt_snapshot_is_refused_or_gives_a_graph_that_answers(repo, chain, tmp_path):
    expected, file = chain.write("a", modules=3, functions=3).graph(), tmp_path / "graph.ken"
    assert repo.ken("snapshot", "save", file).code == 0
    magic, header, body = file.read_bytes().split(b"\n", 2)
    records, rest = [], gzip.decompress(body)
    while rest:
        end = 4 + int.from_bytes(rest[:4])
        records.append(rest[4:end])
        rest = rest[end:]
    codes = set()
    for seed in seeds(25, 1500):
        chance = random.Random(seed)
        changed = [bytearray(record) for record in records]
        # The checksum is made anew, so only the checks of the records themselves stand in the way.
        record = chance.choice(changed)
        record[chance.randrange(len(record))] = chance.randrange(256)
        packed = gzip.compress(b"".join(len(record).to_bytes(4) + record for record in changed))
        first = json.dumps(spoiled(json.loads(header), chance)).encode() if seed % 5 == 0 else header
        file.write_bytes(b"\n".join([magic, first, packed]))
        assert repo.ken("index", "--force").code == 0
        run = repo.ken("snapshot", "load", file)
        codes.add(run.code)
        if run.code:
            assert "nothing was changed" in run.err and chain.graph() == expected, seed
        for question in ("export", "check --sweep", "context amount", "map"):
            assert repo.ken(*question.split()).code in (0, 1), seed
    assert codes == {0, 2}
