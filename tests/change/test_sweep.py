"""Code that works draws no finding from `check --sweep`, even where the linker cannot see why it works."""

import pytest

CALLS_TOO_MUCH = "def f(a): ...\nf(1, 2)"
ABSTRACT_CPP = "class Base { public: Base(int); virtual void Run() = 0; virtual void Stop() = 0; };\n"

WORKING = {
    "super goes past an interface to a base from outside, in Java": {
        "A.java": "interface I {}\n"
        "class A extends lib.Failure implements I { A(String text) { super(text); } }\n"
    },
    "base goes past an interface to a base from outside, in C#": {
        "A.cs": "interface I {}\nclass A : Failure, I { A(string text) : base(text) {} }\n"
    },
    "a member from outside has the name of an extension": {
        "A.cs": "static class E { public static void Run(this IConnection c, string sql) {} }\n"
        "class A { void M(Command command) { command.Run(); } }\n"
    },
    "a dependency extends a class": {"A.cs": "class A { void M(A other) { other.ShouldBeNull(); } }\n"},
    "a collection has the overload that its heir lacks": {
        "A.cs": "class A : List<int> { void Add(int a, int b) { Add(a + b); } }\n"
    },
    "a method apart from a class that is not found": {"a.cc": "void Lost::Run() { fflush(0); }\n"},
    "an overload in a namespace that a macro opens": {
        "a.h": "BEGIN_DETAIL;\nint copy_all(int a, int b);\nEND_DETAIL;\n",
        "b.h": '#include "a.h"\nnamespace detail {\nint copy_all(int a) { return copy_all(a, 1); }\n}\n',
    },
    "a wrapper has the name of a system function": {
        "a.cc": "class File { void close() { SYSTEM(close(1)); } };\n"
    },
    "an abstract class is constructed only by its heir": {
        "a.cc": ABSTRACT_CPP + "class Half : public Base { public: Half() : Base(1) {} void Run() {} };\n"
        "class Whole : public Half { Whole() : Half() {} void Stop() {} };\n"
    },
    "a class is abstract, and a macro makes its heirs": {
        "a.cc": ABSTRACT_CPP + "class Half : public Base {};\n"
    },
    "a macro implements a method": {
        "a.cc": ABSTRACT_CPP
        + "class Mock : public Base {\n  MOCK_METHOD0(Run, void());\n  void Stop() {}\n};\n"
        "void test() { new Mock(); }\n"
    },
    "a block runs on another object": {
        "a.rb": "class A\n  def body; end\n  def run\n    mock_app { body 'text' }\n  end\nend\n"
    },
    "a block runs on another object than its helper": {
        "a_spec.rb": "describe 'a' do\n  def render(a); end\n  it('b') { mock_app { render 1, 2 } }\nend\n"
    },
    "a module of a gem is reopened": {
        "helper.rb": "require 'minitest/autorun'\n"
        "module Minitest\n  def self.plugin_init; end\nend\nMinitest.plugin_init\nMinitest.after_run\n"
    },
    "a copy is of another class": {
        "state.rb": "class State\n  def dup\n    {}\n  end\nend\nState.new.dup.compact!\n"
    },
    "a noqa without its colon": {"a.py": "x = missing  # noqa F821\n"},
    "a type: ignore without a code": {
        "a.py": CALLS_TOO_MUCH + "  # type: ignore\nmissing()  # type: ignore\n"
    },
    "tests that are marked to fail": {
        "test_a.py": "import pytest\ndef f(a): ...\n"
        "@pytest.mark.xfail(raises=TypeError)\ndef test_a(): f()\n@pytest.mark.skip\ndef test_b(): f()\n"
    },
    "a decorator hides its wrapper behind a type": {
        "a.py": "def lenient[T](function: T) -> T:\n    return lambda *given: function(given[0])\n"
        "@lenient\n" + CALLS_TOO_MUCH
    },
    "a module's __getattr__ is assigned": {
        "a.py": "from lib import migrate\n__getattr__ = migrate(__name__)\n",
        "b.py": "from a import Moved\n",
    },
    "a constructor is assigned": {"a.py": "from lib import init\nclass A: ...\nA.__init__ = init\nA(1)\n"},
    "a class is picked from a table": {"a.py": "def f(x, table):\n    assert isinstance(x, table['kind'])\n"},
    "a field has its default in its annotation": {
        "a.py": "from typing import Annotated\nfrom pydantic import Field\n"
        "from pydantic.dataclasses import dataclass\n"
        "@dataclass\nclass A:\n    x: Annotated[int, Field(default=1)]\nA()\n"
    },
    "a type parameter is known only by a protocol": {
        "a.py": "from typing import Protocol\nclass P(Protocol):\n    def copy(self): ...\n"
        "def same[T: P](*items: T) -> T: ...\ndef f(items):\n    same(*items).copy(data=1)\n"
    },
    "typeof names a parameter": {
        "a.ts": "export function f({ node }: any, el: typeof node.el, val: object): keyof typeof val {}\n"
    },
    "the type of a parameter may turn out void": {
        "a.ts": "export function f<T extends Def>(run: (input: string | T['input']) => void) { run(); }\n"
    },
    "a generated module has dots in its name": {
        ".gitignore": "list.output.ts\n",
        "a.tsx": "import { list } from './list.output';\n",
    },
    "a macro is named like a primitive type": {"src/lib.rs": 'pub fn f() { drop(str![["text"]]); }\n'},
}


def swept(repo, files):
    repo.write(files).commit()
    findings = repo.json("check", "--sweep")["findings"]
    serious = [one for one in findings if one["severity"] != "info"]
    return [f"{one['severity']} {one['rule']} {one['path']}:{one['line']}" for one in serious]


@pytest.mark.parametrize("kind", WORKING)
def test_working_code_draws_nothing(repo, kind):
    assert swept(repo, WORKING[kind]) == []


def test_a_generator_may_complete_a_partial_class(repo):
    source = "interface I { void Run(); }\npartial class A : I { static I Make() => new A(); }\n"
    assert swept(repo, {"A.cs": source}) == ["warning unimplemented A.cs:2"]


def test_a_decorator_may_complete_a_class(repo):
    source = (
        "from abc import ABC, abstractmethod\nfrom lib import ordered\n"
        "class A(ABC):\n    @abstractmethod\n    def less(self): ...\n@ordered\nclass B(A): ...\nB()\n"
    )
    assert swept(repo, {"a.py": source}) == ["warning unimplemented a.py:7"]


def test_a_module_may_be_built_from_c(repo):
    files = {"shop/__init__.py": "", "shop/a.py": "from . import _speed\n", "native/speed.c": "int x;\n"}
    assert swept(repo, files) == ["warning broken-import shop/a.py:1"]


def test_a_script_may_mean_the_dependency_that_it_is_named_after(repo):
    files = {"samples/settings.py": "from settings import Base\n"}
    assert swept(repo, files) == ["warning broken-import samples/settings.py:1"]


def test_a_test_that_fails_only_on_a_condition_is_checked(repo):
    source = "import pytest\ndef f(a): ...\n@pytest.mark.xfail(False, reason='old')\ndef test_a(): f()\n"
    assert swept(repo, {"test_a.py": source}) == ["error call-mismatch test_a.py:4"]


def test_constructors_in_several_files_are_each_read_in_their_own(repo):
    padding = "".join(f"class P{n} {{ P{n} Next(P{n} other) => other; }}\n" for n in range(60))
    files = {
        "A.cs": "partial class A { A(int a) {} static void M() { new A(); } }\n",
        "A.More.cs": padding + "partial class A { A(P59 a, P58 b) {} }\n",
    }
    assert swept(repo, files) == []
