import random

import pytest

ONE_WAY = {"a.py": "import b\n", "b.py": "import c\n", "c.py": "x = 1\n"}


def test_a_new_cycle_is_told_at_the_import_that_closes_it_and_an_old_one_only_in_a_sweep(repo, found):
    repo.write(ONE_WAY).commit()
    repo.write("c.py", "x = 1\nimport a\n")
    assert found(repo, "cycle") == ["c.py:2 import cycle: c.py -> a.py -> b.py -> c.py"]
    repo.commit()
    repo.write("b.py", "import a\nimport c\n")
    assert found(repo, "cycle") == []
    assert found(repo, "cycle", "--sweep") == [
        "a.py:1 import cycle: a.py -> b.py -> a.py; 3 files are tangled, and `ken cycles` lists them"
    ]
    assert repo.ken("cycles").out.splitlines() == [
        "3 files; the shortest loop:",
        "  a.py:1 imports b.py",
        "  b.py:1 imports a.py",
        "  also c.py",
        "1 import cycle",
    ]


def test_moving_a_tangled_file_makes_no_new_cycle(repo, found):
    repo.write({"a.py": "import b\ndef f(): ...\n", "b.py": "import a\ndef g(): ...\n"}).commit()
    repo.git("mv", "b.py", "moved.py")
    assert found(repo.write("a.py", "import moved\ndef f(): ...\n"), "cycle") == []


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": "import b\n", "b.py": "def f():\n    import a\n"},
        {
            "a.py": "import b\n",
            "b.py": "import typing as t\nif t.TYPE_CHECKING:\n    import os\n\n    import a\n",
        },
        {"a.ts": "import './b'\nexport class A {}\n", "b.ts": "import type {\n  A,\n} from './a'\n"},
        {"a.ts": "import './b'\nexport interface A {}\n", "b.ts": "import { A } from './a'\n"},
        {"a.js": "import './b.js'\n", "b.js": "export const page = import('./a.js')\n"},
    ],
)
def test_an_import_that_does_not_run_on_loading_counts_only_on_request(folder, files):
    assert folder.write(files).json("cycles")["cycles"] == []
    assert folder.json("cycles", "--lazy")["cycles"][0]["files"] == sorted(files)


def test_a_sibling_is_imported_without_its_package_but_a_name_is_not(folder):
    folder.write(
        {
            "p/__init__.py": "from p.a import f\nx = 1\n",
            "p/a.py": "from . import b\ndef f(): ...\n",
            "p/b.py": "",
        }
    )
    assert folder.json("cycles")["cycles"] == []
    folder.write("p/b.py", "from . import x\n")
    assert folder.json("cycles")["cycles"][0]["files"] == ["p/__init__.py", "p/a.py", "p/b.py"]


def test_classes_that_know_each_other_are_no_cycle_in_java(folder):
    assert (
        folder.write({"A.java": "class A { B b; }", "B.java": "class B { A a; }"}).json("cycles")["total"]
        == 0
    )


@pytest.mark.parametrize("seed", range(4))
def test_the_listed_files_are_exactly_those_that_reach_themselves(folder, seed):
    chance = random.Random(seed)
    imports = {
        one: {other for other in range(10) if other != one and chance.random() < 0.16} for one in range(10)
    }
    folder.write(
        {f"m{one}.py": "".join(f"import m{other}\n" for other in others) for one, others in imports.items()}
    )
    reached = {one: set(others) for one, others in imports.items()}
    for _ in imports:
        reached = {
            one: others.union(*[imports[other] for other in others]) for one, others in reached.items()
        }
    listed = {path for cycle in folder.json("cycles")["cycles"] for path in cycle["files"]}
    assert listed == {f"m{one}.py" for one in imports if one in reached[one]}
