"""A disk that is full, and a checkout that cannot be written."""

import json
import os
import shutil
import subprocess
from contextlib import suppress

import pytest
from chain import Chain
from confinement import apart, mount_small_disk, obey_permissions, on_linux
from sizes import sized

pytestmark = on_linux

DISK_KILOBYTES = 4096
READS = [
    "status", "find step", "callers step0_0_a", "show step1_1_a", "check", "context amount", "map", "modules",
    "locate amount", "git log", "hotspots", "impact step0_0_a", "note list", "memory list", "routes", "usage",
    "cost", "where amount", "dead",
]  # fmt: skip


@pytest.fixture(autouse=True)
def without_tracebacks(home, monkeypatch):
    monkeypatch.delenv("KEN_DEBUG")


def leave_free(disk, kilobytes):
    ballast = disk / "ballast"
    with open(ballast, "wb", buffering=0) as file, suppress(OSError):
        while True:
            file.write(bytes(4096))
    os.truncate(ballast, max(ballast.stat().st_size - kilobytes * 1024, 0))


def on_a_small_disk(repo, disk, monkeypatch):
    """A copy of a repository, with the user's own folder beside it."""
    mount_small_disk(disk, DISK_KILOBYTES)
    shutil.copytree(repo.root, disk / "repo")
    monkeypatch.setenv("KEN_HOME", str(disk / "ken"))
    return type(repo)(disk / "repo")


def is_refused_plainly(run):
    return run.code == 2 and run.err.count("\n") == 1 and ("KEN_DIR" in run.err or "free space" in run.err)


@pytest.mark.parametrize("work", ["first index", "forced index", "refresh"])
def test_an_index_on_a_full_disk_is_refused_and_leaves_no_harm(repo, chain, tmp_path, monkeypatch, work):
    expected = {version: chain.write(version).fresh_graph() for version in "ab"}
    words = ["index", "--force"] if work == "forced index" else ["index"]

    def fill_up():
        disk = tmp_path / "disk"
        copy, codes = Chain(on_a_small_disk(repo, disk, monkeypatch)), set()
        for attempt, free in enumerate([*range(0, 400, sized(80, 4)), 1000]):
            version = "ab"[attempt % 2]
            copy.write(version)
            if work == "first index":
                shutil.rmtree(copy.repo.root / ".ken")
            leave_free(disk, free)
            run = copy.repo.ken(*words)
            assert run.code == 0 or is_refused_plainly(run), run
            codes.add(run.code)
            (disk / "ballast").unlink()
            assert copy.graph() == expected[version]
            assert copy.repo.git("status", "--porcelain") == "?? chain/"
        return codes

    assert apart(fill_up) == {0, 2}


@pytest.mark.parametrize("free", sized([0, 40], range(0, 100, 4)))
def test_on_a_full_disk_a_question_is_answered_or_refused(repo, chain, tmp_path, monkeypatch, free):
    chain.write("a").repo.commit()
    assert repo.ken("note", "add", "step0_0_a", "Kept").code == 0

    def fill_up():
        disk = tmp_path / "disk"
        copy = on_a_small_disk(repo, disk, monkeypatch)
        assert copy.ken("index").code == 0
        leave_free(disk, free)
        for read in READS:
            run = copy.ken(*read.split())
            assert run.code == 0 or is_refused_plainly(run), (read, run)
        payload = {"hook_event_name": "SessionStart", "session_id": "one", "cwd": str(copy.root)}
        hook = copy.ken("hook", stdin=json.dumps(payload))
        assert (hook.code, hook.err) == (0, "")

    apart(fill_up)


def test_on_a_full_disk_nothing_of_the_users_is_lost(shop, tmp_path, monkeypatch, home):
    settings = json.dumps({"permissions": {"allow": [f"Bash(tool{number}:*)" for number in range(200)]}})
    shop.write({".claude/settings.json": settings, "CLAUDE.md": "Be brief.\n" * 409, "spec.md": "# Tax\n"})
    shop.write("ken.toml", "# Ours.\n" * 511)

    def fill_up():
        disk = tmp_path / "disk"
        copy = on_a_small_disk(shop, disk, monkeypatch)
        for words in ("note add Cart Kept", "memory add Kept", "config set jobs 1", "workspace add kept"):
            assert copy.ken(*words.split()).code == 0
        theirs = [copy.root / name for name in (".claude/settings.json", "CLAUDE.md", "ken.toml")]
        theirs += [copy.root / ".git/ken/state.db", disk / "ken/config.toml", disk / "ken/registry.db"]
        before = [file.read_bytes() for file in theirs]
        writes = [
            "note add Cart More", "memory add More", "config set jobs 2", "workspace add more", "trust",
            "init --agent claude --yes", "quiz init", "quiz install", "source add spec.md --as tax",
            "snapshot save graph.ken",
        ]  # fmt: skip
        for words in writes:
            leave_free(disk, 0)
            run = copy.ken(*words.split())
            assert is_refused_plainly(run), (words, run)
            assert [file.read_bytes() for file in theirs] == before, words
        (disk / "ballast").unlink()
        assert [copy.ken(*words.split()).code for words in writes] == [0] * len(writes)

    apart(fill_up)


def test_output_to_a_full_disk_gets_a_sentence(shop):
    with open("/dev/full", "wb") as full, shop.spawn("export", stdout=full) as process:
        complaint = process.communicate()[1].decode()
    assert (process.returncode, complaint.count("\n"), "free space" in complaint) == (2, 1, True), complaint


@pytest.fixture
def read_only(repo, chain):
    chain.write("a").repo.commit()
    assert repo.ken("note", "add", "step0_0_a", "Kept").code == 0

    def seal():
        subprocess.run(["chmod", "-R", "a-w", repo.root], check=True)
        obey_permissions()
        with pytest.raises(PermissionError):
            repo.write("proof")

    yield seal
    subprocess.run(["chmod", "-R", "u+w", repo.root], check=True)


@pytest.mark.parametrize("has_an_index", [True, False])
def test_a_read_only_checkout_names_the_remedy_which_works(
    repo, read_only, tmp_path, monkeypatch, has_an_index
):
    if has_an_index:
        repo.write("chain/new.py", "def arrival(): ...\n")
    else:
        shutil.rmtree(repo.root / ".ken")

    def ask():
        read_only()
        run = repo.ken("status")
        assert is_refused_plainly(run) and "KEN_DIR" in run.err, run
        monkeypatch.setenv("KEN_DIR", str(tmp_path / "elsewhere"))
        for read in READS:
            run = repo.ken(*read.split())
            assert (run.code, run.err) == (0, ""), read
        assert "Kept" in repo.ken("show", "step0_0_a").out
        assert "check its permissions" in repo.ken("note", "add", "step0_0_a", "More").err

    apart(ask)


def test_what_cannot_be_read_is_skipped_until_it_can(shop):
    shop.write({"closed/inner.py": "def inner(): ...\n", "shut.py": "def shut(): ...\n"}).commit()

    def ask():
        obey_permissions()
        for mode, skipped in ((0, ["closed/inner.py", "shut.py"]), (0o700, [])):
            for name in ("closed", "shut.py"):
                (shop.root / name).chmod(mode)
            assert [one["path"] for one in shop.json("status", "--skipped")["skipped"]] == skipped
            assert shop.ken("show", "inner", "shut").code == bool(skipped)
            assert shop.ken("check").code == 0

    apart(ask)
