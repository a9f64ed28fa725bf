"""A project of any size, in two versions that differ in every module."""


class Chain:
    def __init__(self, repo):
        self.repo = repo

    def write(self, version, modules=6, functions=12):
        """Each module calls the one before it, by a name that holds the version."""
        for number in range(modules):
            before = max(number - 1, 0)
            parts = [f"from chain import part{before}\n"]
            parts += [
                f"def step{number}_{place}_{version}(amount):\n"
                f'    """Pass the amount on to link {place}."""\n'
                f"    return part{before}.step{before}_{place}_{version}(amount + {place})\n"
                for place in range(functions)
            ]
            self.repo.write(f"chain/part{number}.py", "\n\n".join(parts))
        self.repo.write("chain/__init__.py")
        return self

    def graph(self):
        """All of it, and what a search finds, which the export does not show."""
        runs = [self.repo.ken("export"), self.repo.ken("--json", "find", "amount link", "--limit", "9")]
        assert [(run.code, run.err) for run in runs] == [(0, "")] * 2
        return [run.out for run in runs]

    def fresh_graph(self):
        assert self.repo.json("index", "--force")["rebuilt"]
        return self.graph()
