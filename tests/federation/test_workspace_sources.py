"""Remote sources in the answers of many repositories."""

import pytest

from codeken.core.tokens import estimate


@pytest.fixture
def mirrors(till, money):
    """Each has a source of the same name."""
    for repo, text in [(money, "# Coins\nAdd a groat.\n"), (till, "# Slips\nAdd a groat or a farthing.\n")]:
        repo.write({"spec.txt": text}).ken("source", "add", "spec.txt")
        (repo.root / "spec.txt").unlink()


def test_find_ranks_the_passages_of_every_repository(mirrors, folder):
    found = folder.json("find", "groat farthing", "--sources")["sources"]
    assert [(one["repo"], one["ref"]) for one in found] == [
        ("till", "till:@source:spec/spec.txt:1"),
        ("money", "money:@source:spec/spec.txt:1"),
    ]
    # Only money has a symbol of this name.
    limited = folder.json("find", "add", "--sources", "--limit", 1)
    assert (len(limited["sources"]), limited["more_sources"]) == (1, 1)
    assert "1 more passage" in folder.ken("find", "add", "--sources", "--limit", 1).out


def test_refs_name_their_repository(mirrors, money):
    ref = "till:@source:spec/spec.txt"
    for words in [
        *((command, "farthing", "--sources", "--all") for command in ("find", "grep", "context")),
        ("show", ref),
        ("outline", "till:@source:spec"),
    ]:
        assert ref in money.ken(*words).out, words
    hits = money.json("grep", "groat", "--sources", "--all")
    assert hits["total_in_sources"] == 2
    assert "farthing" in money.ken("show", hits["sources"][1]["ref"]).out
    assert money.json("find", "groat", "--sources")["sources"][0]["ref"] == "@source:spec/spec.txt:1"


def test_a_refusal_names_the_repository_of_a_source(mirrors, money):
    for command, rest in [("show", "/nope"), ("show", "#Nope"), ("show", ":99"), ("docs", "")]:
        message = money.ken(command, f"till:@source:spec{rest}").err
        assert message.count("till:@source:spec") == message.count("@source:") == 1, message


def test_context_asks_a_repository_for_its_sources_alone(mirrors, folder):
    answer = folder.json("context", "negate unused_anywhere, groat farthing", "--sources", "--budget", 800)
    assert "unused_anywhere" in answer["text"]
    assert "till" in [one["repo"] for one in answer["sources"]]
    assert {"# money:", "# till:"} <= set(answer["text"].splitlines())
    assert estimate(answer["text"]) <= 800


def test_sources_are_listed_for_many_and_synced_for_one(mirrors, folder):
    assert [one["repo"] for one in folder.json("source", "list")["sources"]] == ["money", "till"]
    assert "farthing" in folder.ken("source", "show", "spec", "--repo", "till").out
    assert "works on one repository" in folder.ken("source", "sync").err


def test_a_copy_stays_whole_and_marked(mirrors, folder):
    assert folder.json("source", "show", "spec", "--repo", "till")["text"].startswith("# Slips\n")
    assert folder.json("source", "show", "spec")["third_party"] is True


def test_a_warning_says_whose_source_is_untrusted(mirrors, till, folder):
    till.write({"ken.toml": '[source.theirs]\nuri = "docs"\n'})
    for command in ("find", "grep", "context"):
        warnings = folder.ken(command, "groat", "--sources").err
        assert warnings.count("not trusted") == warnings.count("till: source theirs is not trusted") == 1
