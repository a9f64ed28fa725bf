"""Files that vanish or change while they are read, link loops, and odd names."""

import json
import os
import random
import shutil
import time
from contextlib import suppress

import pytest
from confinement import forked, on_linux
from sizes import seeds, sized

from codeken.index import reading, tasks

ODD_NAMES = [
    " spaced name .py", "-dash.py", "--json.py", "quo\"te's.py", "back\\slash.py", "new\nline.py", "tab\t.py",
    "star*[a]?.py", ":(glob)x.py", "per%cent%s{0}.py", "$(touch x)`y`;.py", "hash#tag.py", "colon:12.py",
    "@k3f9a2x.py", "cafe\u0301.py", "caf\u00e9.py", "用户/😀.py", "\u202eright.py", "CON.py",
    "Case.py", "case.py", "dot./.py", "a" * 250 + ".py", "/".join("d" * 150) + "/deep.py",
]  # fmt: skip


def names_in(repo, path):
    records = map(json.loads, repo.ken("export").out.splitlines())
    return [one["name"] for one in records if one["type"] == "symbol" and one["path"] == path][1:]


@pytest.fixture
def during_the_read(monkeypatch):
    """Something happens just before one file is opened, and is undone just after."""
    monkeypatch.setattr(tasks, "may_hide_an_edit", lambda *times: False)

    def arrange(wanted, before, after):
        load = reading.load_stamped

        def disturbed(root, path, *rest):
            if path != wanted:
                return load(root, path, *rest)
            monkeypatch.setattr(reading, "load_stamped", load)
            before()
            loaded = load(root, path, *rest)
            after()
            return loaded

        monkeypatch.setattr(reading, "load_stamped", disturbed)

    return arrange


@pytest.mark.parametrize("stand_in", [None, "def impostor(): ...\n"])
def test_a_file_whose_folder_was_away_while_it_was_read_is_read_again(folder, during_the_read, stand_in):
    folder.write("app/main.py", "def real(): ...\n")
    here, away = folder.root / "app", folder.root / "away"

    def leave():
        here.rename(away)
        if stand_in:
            folder.write("app/main.py", stand_in)

    def come_back():
        shutil.rmtree(here, ignore_errors=True)
        away.rename(here)

    during_the_read("app/main.py", leave, come_back)
    assert folder.ken("index").code == 0
    assert names_in(folder, "app/main.py") == ["real"]


def test_a_file_that_is_rewritten_while_it_is_read_is_read_again(folder, during_the_read):
    folder.write("main.py", "def before(): ...\n")
    during_the_read(
        "main.py",
        lambda: folder.write("main.py", "def af"),
        lambda: folder.write("main.py", "def after(): ...\n"),
    )
    assert folder.ken("index").code == 0
    assert names_in(folder, "main.py") == ["after"]


def test_folders_that_swap_files_of_one_size_and_time_are_seen(folder):
    first, second = folder.root / "live/main.py", folder.root / "next/main.py"
    for _ in range(500):
        folder.write({"live/main.py": "def one(): ...\n", "next/main.py": "def two(): ...\n"})
        for file in (first, second):
            os.utime(file, ns=(10**18, 10**18))
        if first.stat().st_ctime_ns == second.stat().st_ctime_ns:
            break
    else:
        pytest.skip("this disk gives each change a time of its own")
    # Until then, ken distrusts the times anyway.
    time.sleep(0.1)
    assert names_in(folder, "live/main.py") == ["one"]
    first.parent.rename(folder.root / "old")
    second.parent.rename(first.parent)
    assert names_in(folder, "live/main.py") == ["two"]


def test_each_of_many_edits_that_keep_size_and_time_is_seen(shop):
    file = shop.root / "shop/same.py"
    for number in range(100, 100 + sized(15, 500)):
        file.write_text(f"def take_{number}(): ...\n")
        os.utime(file, ns=(10**18, 10**18))
        assert shop.ken("show", f"take_{number}").code == 0


def churn(repo, seed):
    """Each path is by turns a file, a folder, a link, a pipe and nothing."""
    chance = random.Random(seed)
    while True:
        path = repo.root / chance.choice(
            ["storm", "storm/in", "storm/a.py", "storm/in/b.py", "chain/part1.py"]
        )
        with suppress(OSError):
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink(missing_ok=True)
            path.parent.mkdir(parents=True, exist_ok=True)
            kind = chance.choice(["file"] * 4 + ["folder", "link", "pipe", "nothing"])
            if kind == "file":
                path.write_text(f"from chain.part0 import *\ndef gust(): step0_{chance.randrange(9)}_a(1)\n")
            elif kind == "folder":
                path.mkdir()
            elif kind == "link":
                path.symlink_to(chance.choice([path.name, "..", "missing"]))
            elif kind == "pipe":
                os.mkfifo(path)
        time.sleep(0.0005)


@on_linux
@pytest.mark.parametrize("has_git", [True, False])
def test_questions_are_answered_while_files_come_and_go(repo, chain, has_git):
    chain.write("a").repo.commit()
    questions = [
        "status",
        "callers step0_0_a",
        "grep gust",
        "context gust",
        "map",
        "pack",
        "tokenmap",
        "routes",
    ]
    questions += ["check", "impact --diff", "diff", "tests --diff"] if has_git else []
    if not has_git:
        shutil.rmtree(repo.root / ".git")
    for seed in seeds(2, 60):
        with forked(lambda pipe, seed=seed: churn(repo, seed)):
            for question in questions:
                run = repo.ken(*question.split())
                # `git diff` itself gives up on a pipe, or on a file that goes while it reads.
                assert run.code in (0, 1) or run.err.startswith("ken: git failed"), (question, run.err)
        assert chain.graph() == chain.fresh_graph(), seed


@pytest.mark.parametrize("has_git", [True, False])
def test_link_loops_are_listed_and_never_followed(shop, monkeypatch, has_git):
    monkeypatch.delenv("KEN_DEBUG")
    links = {"self.py": "self.py", "ping.py": "pong.py", "pong.py": "ping.py", "shop/up": "..", "here": "."}
    loops = [
        ".kenignore",
        "ken.toml",
        "package.json",
        "pyproject.toml",
        "CODEOWNERS",
        "CLAUDE.md",
        ".mailmap",
    ]
    links |= {name: name for name in [*loops, ".ken-filters", ".claude"]}
    for name, target in links.items():
        (shop.root / name).symlink_to(target)
    if not has_git:
        shutil.rmtree(shop.root / ".git")
    assert {one["path"] for one in shop.json("status", "--skipped")["skipped"]} == links.keys()
    assert len(shop.json("callers", "Cart.total")["calls"]) == 1
    commands = ["check --sweep", "map", "flavors", "filter list", "audit prompt", "trust", "read self.py"]
    commands += ["outline shop/up/shop", "init --agent claude --dry-run", "git owners shop", "quiz init"]
    for command in [*commands, "status --root ping.py", "snapshot load ping.py", "source add ping.py --as p"]:
        run = shop.ken(*command.split())
        assert "internal error" not in run.err, command


@on_linux
def test_odd_names_are_indexed_diffed_and_shown(shop):
    call = "from shop.cart import Cart\n\n\ndef use_{}(cart: Cart):\n    return cart.total(1)\n"
    shop.write({name: call.format(number) for number, name in enumerate(ODD_NAMES)}).commit()
    everyone = {*ODD_NAMES, "shop/orders.py"}
    assert {one["path"] for one in shop.json("callers", "Cart.total")["calls"]} == everyone
    for number, name in enumerate(ODD_NAMES):
        for words in (["show", "--", f"{name}#use_{number}"], ["read", "--", name]):
            assert f"def use_{number}(" in shop.ken(*words).out, words
    shop.write("shop/cart.py", shop.read("shop/cart.py").replace("self, tax", "self"))
    shop.write({name: f"# Edited.\n{call.format(number)}" for number, name in enumerate(ODD_NAMES)})
    shop.git("add", "--all")
    for flags in ([], ["--staged"]):
        findings = shop.json("check", *flags)["findings"]
        assert {one["path"] for one in findings if one["rule"] == "call-mismatch"} == everyone
    assert {one["path"] for one in shop.json("diff")["files"]} == {*ODD_NAMES, "shop/cart.py"}
    assert {one["path"] for one in shop.json("hotspots", "--limit", "99")["hotspots"]} >= set(ODD_NAMES)
    assert not (shop.root / "x").exists()


@pytest.mark.parametrize("name", ["a b?c=1#d%20", "quo'te\"s", "新 [x]*", "new\nline"])
def test_a_root_may_have_an_odd_name(shop, name):
    shop.root = shop.root.rename(shop.root.with_name(name))
    shop.write("shop/cart.py", shop.read("shop/cart.py").replace("self, tax", "self"))
    assert shop.ken("note", "add", "Cart", "Kept").code == 0
    assert "Kept" in shop.ken("show", "Cart").out
    assert "shop/orders.py:5" in shop.ken("check").out
    assert "Change" in shop.ken("git", "log").out
