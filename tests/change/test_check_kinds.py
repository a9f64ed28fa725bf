"""`check`, by kind of edit. In a case, `«old|new»` is the edit, and a file that it empties is deleted."""

import re

import pytest

EDIT = re.compile(r"«(.*?)\|(.*?)»", re.DOTALL)
USE_F = "from a import f\nf()\n"
IMPORT_F = "import { f } from './a';\nf();\n"
BOTH_ERRORS = ["error broken-import b.{}:1", "error missing-symbol b.{}:2"]
BOTH_WARNINGS = ["warning broken-import b.{}:1", "warning missing-symbol b.{}:2"]
ALIASES = '{"compilerOptions": {"paths": {"«lib|other»": ["./a.ts"]}}}'
ABSTRACT = (
    "from abc import ABC, abstractmethod\nclass A«(ABC)|%s»:\n«|    @abstractmethod\n»    def m(self): ...\n"
)


def at(findings, extension):
    return [finding.format(extension) for finding in findings]


def python(definition, use, *findings):
    return {"a.py": definition, "b.py": f"from a import A\n{use}\n"}, list(findings)


def typescript(definition, use, *findings):
    return {"a.ts": definition, "b.ts": f"import {{ A }} from './a';\n{use}\n"}, list(findings)


CASES = {
    "a module's __getattr__ may supply a name": (
        {"a.py": "def «f|_f»(): ...\n«|def __getattr__(name): return _f»\n", "b.py": USE_F},
        at(BOTH_WARNINGS, "py"),
    ),
    "a module that writes to its globals may supply a name": (
        {"a.py": "def «f|g»(): ...\nglobals()[input()] = 1\n", "b.py": USE_F},
        at(BOTH_WARNINGS, "py"),
    ),
    "spread arguments may lack a new parameter": (
        {"a.py": "def f(x«|, *, y»): ...\n", "b.py": "from a import f\nf(*[1], **{})\nf(*[1], y=2)\n"},
        ["warning signature-changed b.py:2"],
    ),
    "a module that only reads its globals supplies no name": (
        {
            "a.py": "def «f|g»(): ...\nprint(globals().values(), globals()[0], 'x' in globals())\n",
            "b.py": USE_F,
        },
        at(BOTH_ERRORS, "py"),
    ),
    "a star import of a dependency may supply a name": (
        {"a.py": "«def f(): ...|from lib import *»\n", "b.py": USE_F},
        at(BOTH_WARNINGS, "py"),
    ),
    "a star export of a dependency may supply a name": (
        {"a.ts": "«export function f() {}|export * from 'lib';»", "b.ts": IMPORT_F},
        at(BOTH_WARNINGS, "ts"),
    ),
    "a rename beside an old star import": (
        {"a.py": "from lib import *\ndef «f|g»(): ...\n", "b.py": USE_F},
        at(BOTH_ERRORS, "py"),
    ),
    "a backport that the standard library replaces": (
        {"tomllib.py": "«def loads(text): ...|»", "b.py": "import tomllib\ntomllib.loads('')\n"},
        ["warning broken-import b.py:1"],
    ),
    "a namesake on another receiver": python(
        "class A:\n    def «add|put»(self, x): ...\n",
        "def f(a: A, unknown):\n    a.«add|put»(1)\n    set().add(1)\n«|    {1}.add(2)»",
    ),
    "a namesake beside a broken call": python(
        "class A:\n    def «add|put»(self, x): ...\n",
        "def f(a: A, unknown):\n    a.add(1)\n    unknown.add(1, 2)\n    set().add(1)",
        "error missing-symbol b.py:3",
    ),
    "a class in a field that a base replaces with an instance": python(
        "class W:\n    def show(self, x): ...\nclass Base:\n    def __init__(self): self.w = self.w()\n"
        "class A(Base):\n    w = W\n",
        "«|A().w.show(1)»",
    ),
    "__new__ of a class with a metaclass": python(
        "class M(type):\n    def __new__(cls, name, bases, body): ...\nclass A(metaclass=M): ...\n",
        "«|A.__new__(A)»",
    ),
    "a moved module is told once a line": (
        {
            "p/__init__.py": "",
            "p/a.py": "«def f(): ...|»",
            "p/z.py": "«|def f(): ...»",
            "b.py": "from p import a\na.f()\n",
        },
        at(BOTH_ERRORS, "py"),
    ),
    "a catch-all in place of a method": python(
        "class A:\n    def «m(self)|__getattr__(self, name)»: ...\n",
        "A().m()",
        "warning missing-symbol b.py:2",
    ),
    "a file's only export": ({"a.ts": "«export |»function f() {}", "b.ts": IMPORT_F}, at(BOTH_ERRORS, "ts")),
    "a removed __init__": python(
        "class A:\n    «def __init__(self, x): ...|pass»\n", "A(1)", "error call-mismatch b.py:2"
    ),
    "a removed __init__ above an outside base": python(
        "class A(Exception):\n    «def __init__(self, x): ...|pass»\n", "A(1)"
    ),
    "no dataclass any more": python(
        "from dataclasses import dataclass\n«@dataclass\n|»class A:\n    x: int\n",
        "A(1)",
        "error call-mismatch b.py:2",
    ),
    "a removed constructor": typescript(
        "export class A { «constructor(x: number) {}|» }", "new A(1);", "error call-mismatch b.ts:2"
    ),
    "a forgotten self": python(
        "class A:\n    def m(«self|»): ...\n", "A().m()", "error call-mismatch b.py:2"
    ),
    "an alias that is gone": (
        {"tsconfig.json": ALIASES, "a.ts": "export {};", "b.ts": "import 'lib';"},
        ["error broken-import b.ts:1"],
    ),
    "an alias that a dependency replaces": (
        {
            "tsconfig.json": ALIASES,
            "package.json": '{"dependencies": {"lib": "1"}}',
            "a.ts": "export {};",
            "b.ts": "import 'lib';",
        },
        ["warning broken-import b.ts:1"],
    ),
    "a subpath that a package no longer exports": (
        {
            "p/package.json": '{"name": "p", "exports": {".": "./i.ts"«, "./u": "./u.ts"|»}}',
            "p/u.ts": "export {};",
            "b.ts": "import 'p/u';",
        },
        ["error broken-import b.ts:1"],
    ),
    "a name that left module.exports": (
        {
            "a.js": "function f() {}\nfunction g() {}\nmodule.exports = { «f, |»g };",
            "b.js": "const { f } = require('./a');\nf();",
        },
        at(BOTH_ERRORS, "js"),
    ),
    "module.exports became an object": (
        {"a.js": "function f() {}\nmodule.exports = «f|{ f }»;", "b.js": "const f = require('./a');\nf();"},
        ["error call-mismatch b.js:2"],
    ),
    "a newly abstract Python class": python(ABSTRACT % "(ABC)", "A()", "error unimplemented b.py:2"),
    "an abstract method that nothing enforces": python(ABSTRACT % "", "A()"),
    "a newly abstract TypeScript class": typescript(
        "export «|abstract »class A {}", "new A();", "error unimplemented b.ts:2"
    ),
    "a declared class is not abstract": typescript("export declare class A {}", "«|new A();»"),
    "a method became a property": python(
        "class A:\n«|    @property\n»    def m(self): return 1\n", "A().m()", "error call-mismatch b.py:2"
    ),
    "a method became a property of unknown type": python(
        "class A:\n«|    @property\n»    def m(self): return eval('1')\n",
        "A().m()",
        "warning call-mismatch b.py:2",
    ),
    "a property became a method": python(
        "class A:\n«    @property\n|»    def m(self): return 1\n", "A().m + 1", "error call-mismatch b.py:2"
    ),
    "a property became a method, and is called": python(
        "class A:\n«    @property\n|»    def m(self): return 1\n", "A().m«|()» + 1"
    ),
    "a method became a getter": typescript(
        "export class A { «|get »m() { return 1; } }", "new A().m();", "error call-mismatch b.ts:2"
    ),
    "a renamed fixture": (
        {
            "conftest.py": "import pytest\n@pytest.fixture\ndef «db|store»(): ...\n",
            "test_a.py": "def test(db): ...",
        },
        ["error missing-symbol test_a.py:1"],
    ),
    "a removed fixture that a plugin may have": (
        {
            "conftest.py": "import pytest\n«@pytest.fixture\ndef db(): ...|»\n",
            "test_a.py": "def test(db): ...",
        },
        ["warning missing-symbol test_a.py:1"],
    ),
    "a dropped import from a package": (
        {"a.ts": "«import { x } from 'lib';|»\nexport const y = x();"},
        ["error missing-symbol a.ts:2"],
    ),
    "a dropped import of what is also a global": (
        {"a.ts": "«import { vi } from 'vitest';|»\nexport const y = vi.fn();"},
        [],
    ),
    "a new undefined name": (
        {"a.ts": "export {};\n«|nope();\nexpectTypeOf(structuredClone(new Gamepad()));»"},
        ["warning missing-symbol a.ts:2"],
    ),
    "a new parameter of __call__": python(
        "class A:\n    def __call__(self«|, x»): ...\n",
        "def f():\n    a = A()\n    a()",
        "error call-mismatch b.py:4",
    ),
    "a typo on self": python(
        "class A:\n    def save(self): ...\n    def f(self): self.«save|saev»()\n",
        "",
        "error missing-symbol a.py:3",
    ),
    "a hook for heirs elsewhere": (
        {"a.py": "class A:\n    def f(self): «...|self.render()»\n"},
        ["warning missing-symbol a.py:2"],
    ),
    "an override that was left behind": python(
        "class A:\n    def m(self«|, x»): ...\n",
        "class B(A):\n    def m(self): ...",
        "warning signature-changed b.py:3",
    ),
    "an override that kept up": python(
        "class A:\n    def m(self«|, x»): ...\n", "class B(A):\n    def m(self«|, x»): ..."
    ),
    "a TypeScript override may take less": typescript(
        "export class A { m(«|x: number») {} }", "class B extends A { m() {} }"
    ),
    "an override of a renamed method": typescript(
        "export class A { «m|n»() {} }",
        "class B extends A { override m() {} }",
        "warning missing-symbol b.ts:2",
    ),
    "newly async": python("«|async »def A(): ...\n", "A()", "warning signature-changed b.py:2"),
    "no longer async": python("«async |»def A(): ...\n", "A()", "warning signature-changed b.py:2"),
    "an async arrow": typescript(
        "export const A = «|async »() => 1;", "A();", "warning signature-changed b.ts:2"
    ),
    "async with the same declared type": typescript(
        "export «|async »function A(): Promise<void> { return Promise.resolve(); }", "A();"
    ),
    "a method became private": typescript(
        "export class A { «|private »m() {} n() { this.m(); } }",
        "new A().m();",
        "error missing-symbol b.ts:2",
    ),
    "a literal lacks a new member": (
        {
            "base.ts": "export interface Base { x: number; «|y: number;» }",
            "a.ts": "import { Base } from './base';\nexport interface A extends Base {}",
            "b.ts": "import { A } from './a';\nconst a: A = { x: 1 };\nconst b: Partial<A> = { x: 1 };\n"
            "const c: A = { ...a };\nconst d: A | { x: number } = { x: 1 };",
        },
        ["error unimplemented b.ts:2"],
    ),
    "defaults of type parameters": (
        {
            "a.py": "type X[T = dict[str, int], *U = *tuple[int]] = list[T]\ndef «f|g»[T=int](): ...\n",
            "b.py": USE_F,
        },
        at(BOTH_ERRORS, "py"),
    ),
    "nil as a case of a type switch": (
        {"a.go": "package a\nfunc F(v any) {«|\n\tswitch v.(type) {\n\tcase nil:\n\t}\n»}\n"},
        [],
    ),
    "a type that each build defines in its own way": (
        {
            "src/lib.rs": "pub struct A; impl A { fn run(&self) {} }\n"
            "pub struct B; impl B { fn run(&self, _: u8) {} }\n"
            "#[cfg(unix)] type Driver = B;\n#[cfg(not(unix))] type Driver = A;\n"
            "#[cfg(unix)] pub fn start(driver: Driver) {« | driver.run(1) »}\n"
        },
        [],
    ),
    "an extension gains a parameter": (
        {
            "E.cs": "static class E { public static void Run(this Connection c«|, int n») {} }\n",
            "A.cs": "class A { void M(Connection c) { c.Run(); } }\n",
        },
        ["error call-mismatch A.cs:1"],
    ),
    "a method that a block calls gains a parameter": (
        {"a.rb": "class A\n  def body«|(text)»; end\n  def run\n    transaction { body }\n  end\nend\n"},
        ["error call-mismatch a.rb:4"],
    ),
    "a new call in a block may be of another object": (
        {"a.rb": "class A\n  def body; end\n  def run\n«|    mock_app { body 1 }\n»  end\nend\n"},
        ["warning call-mismatch a.rb:4"],
    ),
    "a type: ignore without a code hides no new break": python(
        "def A(«|x»): ...\n", "A()  # type: ignore", "error call-mismatch b.py:2"
    ),
    "a syntax error in both trees": ({"a.py": "x = «1|2»\ndef f(:\n"}, []),
    "a manifest that stops parsing": (
        {"tsconfig.json": '/* A\n comment. */\n{"compilerOptions": {}«}|»'},
        ["error syntax-error tsconfig.json:3"],
    ),
    "a new malformed manifest": (
        {"a.py": "", "package.json": "«|{»"},
        ["warning syntax-error package.json:1"],
    ),
    "conflict markers": (
        {"a.py": "x = 0\n«|<<<<<<< HEAD\nx = 1\n=======\nx = 2\n>>>>>>> topic\n»"},
        ["error syntax-error a.py:2"],
    ),
    "a special method is no unused export": python(
        "class A:\n    def «__enter__|enter»(self): ...\n", "with A(): ...", "warning missing-symbol a.py:2"
    ),
}


def apply_edit(repo, files):
    def side(number):
        texts = {path: EDIT.sub(lambda edit: edit[number], text) for path, text in files.items()}
        return {path: text.encode() for path, text in texts.items() if text or not files[path]}

    repo.write(side(1)).commit()
    for path in side(1).keys() - side(2).keys():
        repo.remove(path)
    return repo.write(side(2))


def found(repo, *arguments):
    findings = repo.json("check", *arguments)["findings"]
    return [f"{one['severity']} {one['rule']} {one['path']}:{one['line']}" for one in findings]


@pytest.mark.parametrize("kind", CASES)
def test_an_edit_draws_exactly_its_findings(repo, kind):
    files, findings = CASES[kind]
    assert found(apply_edit(repo, files)) == findings


def test_a_file_that_left_the_graph_is_not_deleted(repo):
    repo.write({"a.py": "def f(): ...\ndef g(): ...\n", "b.py": USE_F}).commit()
    repo.write(".gitignore", "a.py\n").git("rm", "--cached", "a.py")
    assert found(repo) == []


def test_conflict_markers_are_read_from_the_git_index(repo):
    apply_edit(repo, CASES["conflict markers"][0]).git("add", ".")
    assert found(repo.write("a.py", "x = 2\n"), "--staged") == ["error syntax-error a.py:2"]


def test_status_lists_a_malformed_manifest(repo):
    assert "package.json" in repo.write("package.json", "{").ken("status", "--skipped").out


def test_impact_reaches_the_imports_that_a_manifest_unhooked(repo):
    apply_edit(repo, CASES["an alias that is gone"][0])
    assert "b.ts:1  imports a.ts" in repo.ken("impact", "--diff").out


def test_impact_of_a_new_field_reaches_the_constructions(repo):
    model = "from dataclasses import dataclass\n@dataclass\nclass A:\n    x: int\n«|    y: int\n»"
    apply_edit(repo, python(model, "class B(A): ...\ndef one(): A(1)\ndef two(): B(1)")[0])
    assert [symbol["name"] for symbol in repo.json("impact", "--diff")["impacted"]] == ["one", "two"]


@pytest.mark.parametrize("base", ["other...HEAD", "other..."])
def test_three_dots_mean_the_merge_base(repo, base):
    repo.write({"a.py": "def f(): ...\n", "b.py": USE_F}).commit()
    repo.git("checkout", "-b", "other")
    repo.write("a.py", "def f(): ...\ndef only_there(): ...\n").commit()
    repo.git("checkout", "-")
    repo.write("b.py", USE_F + "f(1)\n").commit()
    assert found(repo, "--base", base) == ["error call-mismatch b.py:3"]


@pytest.mark.parametrize("command", ["check", "impact"])
def test_an_empty_base_is_refused(repo, command):
    assert repo.write("a.py", "").ken(command, "--base", "").code == 2
