import json
import random

from codeken.core.tokens import estimate


def test_the_map_names_entry_points_and_leaves_tests_out(store):
    store.write("tools/seed.py", 'if __name__ == "__main__":\n    print(1)\n')
    result = store.json("map")
    assert [(entry["name"], entry["reason"]) for entry in result["entries"]] == [
        ("start", "command shop"),
        ("tools/seed.py", "script"),
    ]
    assert "Cart" in [symbol["name"] for symbol in result["symbols"]]
    assert "tests/" not in result["text"]
    assert "test_checkout" in store.ken("map", "--path", "tests").out


def test_what_most_files_use_comes_first(repo):
    repo.write({"a.py": "def rare(): pass\n", "z.py": "def common(): pass\n"})
    repo.write({f"m{n}.py": f"from z import common\ndef f{n}(): common()\n" for n in range(5)})
    repo.write("n.py", "from a import rare\nrare()\n")
    repo.write({f"tests/test_{n}.py": "from a import rare\nrare()\n" for n in range(20)})
    assert [symbol["name"] for symbol in repo.json("map")["symbols"][:2]] == ["common", "rare"]


def test_a_package_is_entered_at_the_source_of_what_it_builds(repo):
    manifest = {"name": "kit", "main": "./dist/cjs/index.js", "bin": {"kit": "bin/kit.js"}}
    repo.write({"package.json": json.dumps(manifest), "src/index.ts": "export {};\n", "bin/kit.js": "1;\n"})
    entries = [(entry["path"], entry["reason"]) for entry in repo.json("map")["entries"]]
    assert entries == [("bin/kit.js", "command kit"), ("src/index.ts", "package kit")]


def test_a_broken_manifest_or_an_empty_repository_still_gives_a_map(repo):
    assert repo.ken("map").out == "files: 0 source, 0 test, 0 other\n"
    repo.write({"pyproject.toml": "[project", "package.json": "[1", "a.py": "def f(): pass\n"})
    assert "def f()" in repo.ken("map").out


def test_the_map_keeps_to_any_budget_and_counts_the_rest(store):
    whole = store.json("map")
    generator = random.Random(3)
    for budget in [20, *generator.sample(range(21, 300), 25)]:
        result = store.json("map", "--budget", budget)
        assert estimate(result["text"]) == result["tokens"] <= budget
        assert len(result["symbols"]) + len(result["entries"]) + result["more"] == len(
            whole["symbols"]
        ) + len(whole["entries"])
