import pytest

from codeken.core.git import Git
from codeken.github.codeowners import MAX_BYTES, CodeOwners

TEXT = (
    "# Équipes\n*  @all\n\n/docs/\t@acme/docs  zoë@example.com # manuals\n/docs/café/ @cook\n/docs/drafts\n"
)


@pytest.mark.parametrize(
    ("pattern", "matched", "unmatched"),
    [
        ("*", ["a", "a/b/.c"], []),
        ("*.js", ["a.js", "x/y/a.js"], ["a.jsx", "a.JS"]),
        ("/build/logs/", ["build/logs/a", "build/logs/x/a"], ["x/build/logs/a", "build/logs"]),
        ("docs/*", ["docs/a.md"], ["docs/x/a.md", "x/docs/a.md"]),
        ("/*", ["a"], ["x/a"]),
        ("apps/", ["apps/a", "x/apps/y/a"], ["apps", "myapps/a"]),
        ("**/logs", ["logs/a", "x/y/logs/a", "x/logs"], ["logs2/a"]),
        ("/apps/github", ["apps/github", "apps/github/a"], ["apps/github2"]),
        ("src/**/test?.py", ["src/test1.py", "src/a/b/test2.py"], ["src/test.py", "x/src/test1.py"]),
        ("src/**", ["src/a", "src/a/b"], ["src"]),
        (r"my\ files/", ["my files/a"], ["my/a"]),
        (r"/app/\[id\]/", ["app/[id]/page.tsx"], ["app/i/page.tsx"]),
        ("/src/C#/", ["src/C#/a.cs"], ["src/C/a.cs"]),
        ("**/" * 30 + "*a" * 30 + "b", [], ["a/" * 30 + "a" * 200]),
    ],
)
def test_patterns(pattern, matched, unmatched):
    owners = CodeOwners(f"{pattern} @owner")
    assert [path for path in (*matched, *unmatched) if owners.of(path)] == matched


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode(),
        TEXT.rstrip().replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.replace("\n", " \r").encode("cp1252"),
        TEXT.replace("\n", "\r\n  ").encode("utf-16"),
        TEXT.replace("\t", "\xa0").encode(),
    ],
)
def test_the_last_match_wins_however_the_file_was_saved(repo, saved):
    owners = CodeOwners.at(Git(repo.root), repo.write("docs/CODEOWNERS", saved).commit())
    assert [owners.of(path) for path in ("a.py", "docs/a.md", "docs/café/a.md", "docs/drafts/a.md")] == [
        ("@all",),
        ("@acme/docs", "zoë@example.com"),
        ("@cook",),
        (),
    ]
    assert owners.problems == []


def test_a_line_that_github_skips_is_skipped_and_named():
    owners = CodeOwners("* @all\n!a.py @x\n*.[ch] @x\na.py alice\na.py @a,@b\n", "CODEOWNERS")
    assert owners.of("a.py") == owners.of("a.c") == ("@all",)
    assert [problem.split()[0] for problem in owners.problems] == [f"CODEOWNERS:{n}" for n in (2, 3, 4, 5)]


def test_a_file_that_github_would_not_load_is_not_read(repo):
    owners = CodeOwners.at(Git(repo.root), repo.write("CODEOWNERS", "* @all\n" + "#" * MAX_BYTES).commit())
    assert (owners.of("a.py"), "over 3 MB" in owners.problems[0]) == ((), True)
