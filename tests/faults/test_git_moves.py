"""Git changes the files and leaves a clean tree, and the graph follows with no step of the user's."""

import shutil
import subprocess
from pathlib import Path

import pytest
from sizes import sized

PROJECT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    "move", ["switch topic", "merge --no-edit topic", "rebase topic", "pull --no-rebase --no-edit . topic"]
)
def test_the_next_answer_follows_git(shop, move):
    def callers():
        return [call["path"] for call in shop.json("callers", "Cart.total")["calls"]]

    shop.git("switch", "--create", "topic")
    shop.remove("shop/orders.py")
    shop.write("gifts.py", "from shop.cart import Cart\n\nCart().total(0)\n").commit()
    shop.git("switch", "main")
    shop.write("notes.txt", "So that the branches diverge.\n").commit()
    assert callers() == ["shop/orders.py"]
    shop.git(*move.split())
    assert shop.git("status", "--porcelain") == ""
    assert callers() == ["gifts.py"]
    assert shop.ken("show", "checkout").code == 1


def test_incremental_equals_fresh_over_real_commits(folder, tmp_path, monkeypatch):
    def git(*arguments):
        return subprocess.run(["git", "-C", PROJECT, *arguments], capture_output=True).stdout

    def export(index, *flags):
        monkeypatch.setenv("KEN_DIR", str(tmp_path / index))
        return folder.json("index", *flags)["rebuilt"], folder.ken("export").out

    part = "src/codeken/core"
    commits = git("rev-list", "--reverse", "HEAD", "--", part).decode().split()[: sized(8, 100)]
    if len(commits) < 2:
        pytest.skip("this copy of the project has no history")
    for commit in commits:
        shutil.rmtree(folder.root / "src", ignore_errors=True)
        subprocess.run(["tar", "-x"], input=git("archive", commit, part), cwd=folder.root, check=True)
        (was_rebuilt, kept), (_, fresh) = export("kept"), export("fresh", "--force")
        assert kept == fresh and was_rebuilt == (commit == commits[0]), commit
    assert '"edge"' in kept
