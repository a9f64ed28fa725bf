"""Random small projects whose files lean on each other in every way that linking follows, cycles included."""

NAMES = ["alpha", "beta", "gamma"]
CLASSES = ["Ant", "Bee", "Cow"]
PYTHON_FILES = ["a.py", "b.py", "pkg/__init__.py", "pkg/a.py", "pkg/b.py", "src/b.py", "a/__init__.py"]
PYTHON_FILES += ["conftest.py", "pkg/test_a.py"]
SCRIPT_FILES = ["web/a.ts", "web/a.js", "web/b.tsx", "web/a/index.ts", "web/lib/a.ts", "web/lib/index.js"]
OTHER_FILES = ["web/tsconfig.json", "web/lib/package.json", "pyproject.toml", "notes.md", "web/a.css"]
PATHS = PYTHON_FILES + SCRIPT_FILES + OTHER_FILES

PYTHON = [
    "from {module} import {name}",
    "from {module} import {Class}",
    "from {module} import {Class} as {Other}",
    "from {module} import *",
    "import a, b, pkg.a",
    "from . import a, b",
    "__all__ = ['{name}', '{Class}']",
    "def {name}({parameters}):\n    return {value}",
    "def {name}(x: {Class}) -> '{Other}':\n    x.{other}({arguments})",
    "{name} = {value}",
    "class {Class}:\n    def {name}(self, {parameters}):\n        self.{other} = {value}; return self",
    "class {Class}({Other}):\n    def {name}(self):\n        return super().{name}().{other}.{name}()",
    "class {Class}({Other}, a.{Class}):\n    @abstractmethod\n    def {name}(self): self.{other}()",
    "@fixture\ndef {name}({other}):\n    return {value}",
    "def test_it({name}):\n    {name}.{other}({arguments})",
    "{value}.{name}({arguments}).{other}()",
    "b.{name}({arguments}); pkg.a.{Class}().{other}()",
    "def broken(:",
]
SCRIPT = [
    "import {{ {name}, {Class} }} from '{specifier}';",
    "import {Class} from '{specifier}';",
    "import * as a from '{specifier}';",
    "const {{ {other} }} = require('{specifier}');",
    "export * from '{specifier}';",
    "export {{ {name} as {other} }} from '{specifier}';",
    "export function {name}({parameters}) {{ return {created}; }}",
    "export const {name} = {created};",
    "export default class {Class} {{ {name}() {{ return {created}; }} }}",
    "export class {Class} extends {Other} {{ {name}() {{ return this.{other}({arguments}); }} }}",
    "module.exports = {{ {name}, {other}() {{ return {created}; }} }};",
    "{name}({arguments}).{other}(); a.{name}(); new {Class}().{name}().{other}();",
]
OTHER = {
    "web/tsconfig.json": [
        '{"compilerOptions": {"baseUrl": "."}}',
        '{"compilerOptions": {"baseUrl": "lib"}}',
        "{",
    ],
    "web/lib/package.json": ['{"name": "a"}', '{"name": "lib", "main": "a.js"}'],
}


def statement(chance, path):
    pick = chance.choice
    name, other, created = pick(NAMES), pick(NAMES), pick(CLASSES)
    return pick(PYTHON if path.endswith(".py") else SCRIPT).format(
        name=name,
        other=other,
        Class=pick(CLASSES),
        Other=pick(CLASSES),
        module=pick(["a", "b", "pkg", "pkg.a", "pkg.b", ".", ".a", ".b"]),
        specifier=pick(["./a", "./b", "./lib", "../a", "a", "lib", "./a.css"]),
        parameters=pick(["", "x", "x, y"]),
        arguments=pick(["", "1", "1, 2"]),
        value=pick([f"{created}()", f"{other}()", other, f"a.{other}", f"{created}().{other}()"]),
        created=pick([f"new {created}()", f"{other}()", f"a.{other}"]),
    )


def content(chance, path):
    """A file as a list of statements."""
    if path in OTHER_FILES:
        return [chance.choice(OTHER.get(path, ["alpha", "beta"]))]
    return [statement(chance, path) for _ in range(chance.randint(3, 10))]


def edited(chance, path, statements):
    if path in OTHER_FILES or not statements:
        return content(chance, path)
    place = chance.randrange(len(statements))
    added = [statement(chance, path)] * chance.randint(0, 1)
    return statements[:place] + added + statements[place + chance.randint(0, 1) :]
