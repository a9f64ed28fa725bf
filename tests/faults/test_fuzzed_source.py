"""No text in any language stops an index, and no repetition in one takes unbounded time or memory."""

import random

from confinement import apart, cap, on_linux
from mangling import mangled, pumped
from sizes import seeds, sized
from suites import each_suite, projects_in


@each_suite
def test_a_mangled_project_is_indexed_and_checked(repo, suite):
    projects = list(projects_in(suite))
    for seed in seeds(1, 25):
        chance = random.Random(f"{suite.name} {seed}")
        files = chance.choice(projects)
        repo.git("rm", "-rfq", "--ignore-unmatch", ".")
        repo.write({path: text.encode() for path, text in files.items()}).commit()
        for _ in range(sized(1, 4)):
            repo.write({path: mangled(text, chance).encode() for path, text in files.items()})
            for question in (["export"], ["check", "--sweep"], ["impact", "--diff"]):
                run = repo.ken(*question)
                assert run.code in (0, 1), (seed, run.err)


@on_linux
@each_suite
def test_repetition_in_a_file_is_read_within_bounds(folder, suite):
    files = [(path, text) for project in projects_in(suite) for path, text in project.items() if text]

    def index():
        cap(megabytes=1000, seconds=60)
        return folder.ken("status").code

    for seed in seeds(1, 10):
        chance = random.Random(f"{suite.name} {seed}")
        path, text = chance.choice(files)
        # The short lines keep it from passing for a minified file.
        folder.write(path, (pumped(text, chance, sized(20_000, 200_000)) + "\n" * 300).encode())
        assert apart(index) == 0, seed
        folder.remove(path)
