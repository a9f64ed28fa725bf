import pytest


def cart(total="1", clear="None", head=""):
    methods = [
        f"    def total(self):\n        return {total}\n",
        f"    def clear(self):\n        return {clear}\n",
    ]
    return f"{head}class Cart:\n" + "\n".join(methods)


@pytest.fixture
def team(repo, commit_as):
    commit_as("One", {"shop/cart.py": cart(), "README.md": "# Shop\n"}, "Start", "01-01")
    commit_as("Two", {"shop/cart.py": cart("2")}, "Edit total\n\nIt was too low.", "06-01")
    commit_as("Three", {"shop/cart.py": cart("2", "[]")}, "Edit clear", "07-01")
    commit_as("helper[bot]", {"README.md": "# The shop\n"}, "Reword", "08-01")
    return repo


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("shop", ["Edit clear", "Edit total", "Start"]),
        ("--path *.md", ["Reword", "Start"]),
        ("--author TWO@", ["Edit total"]),
        ("--symbol Cart.total", ["Edit total", "Start"]),
        ("--symbol Cart.total --author one", ["Start"]),
        ("--since 2024-06-15 --limit 1", ["Reword"]),
        ("--since 1h", []),
    ],
)
def test_the_log_is_filtered(team, arguments, expected):
    assert [one["subject"] for one in team.json("git", "log", *arguments.split())["commits"]] == expected


def test_a_symbol_has_its_log_while_uncommitted_edits_shift_or_rename_it(team):
    team.write("shop/cart.py", cart("2", "[]", head="\n" * 3).replace("total", "amount") + "def new(): ...\n")
    assert team.json("git", "log", "--symbol", "amount")["total"] == 2
    assert team.json("git", "log", "--symbol", "new")["commits"] == []


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ("log shop/crat.py", 1, "did you mean shop/cart.py"),
        ("log --symbol totl", 1, "Cart.total"),
        ("log --since soon", 2, "is not a time"),
        ("show nowhere", 2, "unknown revision"),
        ("owners nothing", 1, "no commit touches"),
    ],
)
def test_a_mistake_gets_a_next_step(team, arguments, code, words):
    run = team.ken("git", *arguments.split())
    assert run.code == code and words in run.err


def test_show_names_the_symbols_that_a_commit_changed(team):
    shown = team.json("git", "show", "HEAD~2")
    assert (shown["author"], shown["subject"], shown["body"]) == ("Two", "Edit total", "It was too low.")
    [file] = shown["files"]
    assert [(symbol["change"], symbol["name"]) for symbol in file["symbols"]] == [("edited", "Cart.total")]
    assert {file["change"] for file in team.json("git", "show", "HEAD~3")["files"]} == {"added"}


def test_show_gives_a_merge_all_that_it_brought(team, commit_as):
    team.git("switch", "--create", "side")
    commit_as("Two", {"shop/tax.py": "def rate(): ...\n"})
    team.git("switch", "main")
    team.git("merge", "--no-ff", "--no-edit", "side")
    [file] = team.json("git", "show")["files"]
    assert (file["path"], file["symbols"][0]["name"]) == ("shop/tax.py", "rate")


def test_owners_are_people_and_recent_work_counts_more(team):
    assert [one["name"] for one in team.json("git", "owners", "Cart.clear")["owners"]] == ["Three", "One"]
    owners = team.json("git", "owners")["owners"]
    assert {one["name"] for one in owners} == {"One", "Two", "Three"}
    assert sum(one["share"] for one in owners) == pytest.approx(1, abs=0.01)


def test_status_tells_each_state_and_an_unfinished_merge(team, commit_as):
    team.git("switch", "--create", "side", "HEAD~1")
    commit_as("Two", {"README.md": "# A shop\n"})
    team.git("merge", "main", check=False)
    team.git("mv", "shop/cart.py", "shop/my basket.py")
    team.write({"shop/my basket.py": "", "new.txt": ""})
    heading, *rows = team.ken("git", "status").out.splitlines()
    assert heading.startswith("on side at ") and heading.endswith("a merge is in progress")
    assert rows == [
        "conflict  README.md",
        "staged  renamed  shop/my basket.py  was shop/cart.py",
        "unstaged  modified  shop/my basket.py",
        "untracked  new.txt",
    ]


def test_branches_know_their_upstream_and_remotes_hide_logins(team, tmp_path):
    clone = type(team)(tmp_path / "clone")
    clone.git("clone", team.root, ".")
    clone.commit()
    local, remote = clone.json("git", "branches")["branches"]
    assert (local["is_current"], local["upstream"], local["ahead"]) == (True, "origin/main", 1)
    assert (remote["name"], remote["is_remote"]) == ("origin/main", True)
    clone.git("remote", "set-url", "origin", "https://0123abcd@git.example/shop.git")
    clone.git("remote", "set-url", "--push", "origin", "ssh://git@git.example/shop.git")
    expected = "origin  https://git.example/shop.git  pushes to ssh://git@git.example/shop.git\n"
    assert clone.ken("git", "remotes").out == expected


def test_diff_labels_each_file_and_symbol(team):
    team.write({"old.py": "def kept():\n    return 1\n", "gone.py": "def lost(): ...\n"}).commit()
    (team.root / "old.py").rename(team.root / "new.py")
    team.remove("gone.py")
    team.write({"shop/cart.py": cart("3", "[]"), "notes.txt": "a\nb\n", "README.md": "# The shop\n"})
    files = [
        (
            one["change"],
            one["path"],
            one["added"],
            one["deleted"],
            [(s["change"], s["name"]) for s in one["symbols"]],
        )
        for one in team.json("diff")["files"]
    ]
    assert files == [
        ("deleted", "gone.py", 0, 1, [("removed", "lost")]),
        ("renamed", "new.py", 0, 0, []),
        ("added", "notes.txt", 2, 0, []),
        ("modified", "shop/cart.py", 1, 1, [("edited", "Cart.total")]),
    ]
    assert team.ken("diff", "--staged").out == "nothing differs from HEAD\n"
    assert [one["path"] for one in team.json("diff", "--base", "HEAD~2", "--path", "*.md")["files"]] == [
        "README.md"
    ]
    assert team.ken("diff", "--base", "nowhere").code == 2


def test_hotspots_weigh_churn_complexity_and_users(repo, commit_as):
    tangled = 'def f(x):\n    # if for while\n    if x and x > {}:\n        return "if"\n'
    commit_as("One", {"user.py": "import used\n", "still.py": tangled.format(0)})
    for number in range(3):
        files = dict.fromkeys(["used.py", "unused.py", "test_it.py"], tangled.format(number))
        commit_as("One", files | {"plain.py": f"x = {number}\n", "NEWS.md": f"{number}\n"})
    spots = repo.json("hotspots")["hotspots"]
    assert [spot["path"] for spot in spots] == ["used.py", "unused.py", "plain.py", "still.py", "user.py"]
    assert [spots[0][key] for key in ("score", "commits", "complexity", "fan_in")] == [1, 3, 3, 1]


def test_impact_names_usual_partners_and_documents(repo, commit_as):
    commit_as(
        "One", {"docs/cart.md": "---\ncovers: cart.py\nowner: shop\n---\n", "once.txt": "", "cart.py": cart()}
    )
    for number in range(2, 5):
        commit_as("One", {"cart.py": cart(number), "schema.sql": f"-- {number}\n"})
    answer = repo.json("impact", "Cart.total")
    assert answer["cochange"] == [{"path": "schema.sql", "of": "cart.py", "together": 3, "commits": 3}]
    assert [(one["path"], one["owner"]) for one in answer["documents"]] == [("docs/cart.md", "shop")]
    repo.write({"cart.py": cart(9), "schema.sql": ""})
    assert repo.json("impact", "--diff")["cochange"] == []
