"""Everyday edits in the deep languages, as `check` judges them. `«old|new»` marks each edit."""

import re

import pytest

EDIT = re.compile(r"«([^|]*)\|([^»]*)»")
MISSING, UNMATCHED = "error missing-symbol", "error signature-changed"
CRATE = {"Cargo.toml": '[package]\nname = "shop"\n', "src/lib.rs": "mod a;\nmod b;\n"}


def rust(own, use):
    return CRATE | {"src/a.rs": own, "src/b.rs": f"use crate::a::*;\n{use}"}


def csharp(members, use):
    return {"A.cs": f"public class A {{ {members} }}", "B.cs": f"class B {{ void F(A a) {{ {use} }} }}"}


def cpp(declared, defined):
    return {"a.h": f"struct A {{ {declared} }};", "a.cc": f'#include "a.h"\n{defined}'}


CASES = {
    "go: a renamed field that is only set": (
        {"a.go": "package p\ntype A struct { «X|Y» int }", "b.go": "package p\nvar a = A{X: 1}"},
        [f"{MISSING} b.go:2"],
    ),
    "rust: a renamed field that is only set": (
        rust("pub struct A { pub «x|y»: u8 }", "fn f() { A { x: 1 }; }"),
        [f"{MISSING} src/b.rs:2"],
    ),
    "java: a renamed field that is only set": (
        {"A.java": "class A { int «x|y»; }", "B.java": "class B { void f(A a) { a.x = 1; } }"},
        [f"{MISSING} B.java:1"],
    ),
    "c#: a renamed property that is only set": (
        csharp("public int «X|Y» { get; set; }", "a.X = 1;"),
        [f"{MISSING} B.cs:1"],
    ),
    "c++: a renamed field that is only set": (
        cpp("int «x|y»;", "void f(A a) { a.x = 1; }"),
        [f"{MISSING} a.cc:2"],
    ),
    "typescript: a renamed field that is only set": (
        {"a.ts": "export class A { «x|y» = 0 }", "b.ts": 'import { A } from "./a"\nnew A().x = 1'},
        [f"{MISSING} b.ts:2"],
    ),
    "javascript: a write makes its own field": (
        {"a.js": "export class A { «x|y» = 0 }", "b.js": 'import { A } from "./a"\nnew A().x = 1'},
        [],
    ),
    "c#: a dependency may extend the type": (
        csharp("public void Total() {}", "«|a.Should();»"),
        ["warning missing-symbol B.cs:1"],
    ),
    "c#: an extension that is in use already": (
        csharp("public void Total() {}", "new B().Should(); «|a.Should();»"),
        [],
    ),
    "c#: a misspelt call": (csharp("public void Total() {}", "«|a.Totl();»"), [f"{MISSING} B.cs:1"]),
    "c#: private by default": (csharp("«public|» void Run() {}", "a.Run();"), [f"{MISSING} B.cs:1"]),
    "c#: internal is enough": (csharp("«public|internal» void Run() {}", "a.Run();"), []),
    "rust: a dropped pub": (rust("«pub|» fn run() {}", "fn f() { run() }"), [f"{MISSING} src/b.rs:2"]),
    "rust: pub(crate) is enough": (rust("«pub|pub(crate)» fn run() {}", "fn f() { run() }"), []),
    "rust: a child module sees what is private": (
        CRATE
        | {
            "src/a.rs": "mod c;\n«pub|» fn run() {}",
            "src/b.rs": "\n",
            "src/a/c.rs": "fn f() { super::run() }",
        },
        [],
    ),
    "rust: a method moves into a trait's impl": (
        rust(
            "pub struct A;\nimpl «|Default for» A { «pub|» fn default() -> A { A } }",
            "fn f() { A::default(); }",
        ),
        [],
    ),
    "rust: a trait's method gains a parameter": (
        rust("pub trait T { fn run(&self«|, n: u8»); }", "struct B;\nimpl T for B { fn run(&self) {} }"),
        [f"{UNMATCHED} src/b.rs:3"],
    ),
    "java: an interface's method gains a parameter": (
        {
            "I.java": "interface I { void run(«|int n»); }",
            "B.java": "class B implements I { public void run() {} }",
        },
        [f"{UNMATCHED} B.java:1"],
    ),
    "java: its implementer gains an overload to match": (
        {
            "I.java": "interface I { void run(«|int n»); }",
            "B.java": "class B implements I { public void run() {} «|public void run(int n) {}» }",
        },
        [],
    ),
    "java: a base's method with a body gains a parameter": (
        {"A.java": "class A { void run(«|int n») {} }", "B.java": "class B extends A { void run() {} }"},
        ["warning signature-changed B.java:1"],
    ),
    "java: a class leaves its package": (
        {
            "A.java": "package «shop|store»; public class A {}",
            "C.java": "package shop; class C {}",
            "B.java": "package app;\nimport shop.A;\nclass B {}",
        },
        ["error broken-import B.java:2"],
    ),
    "c++: only the definition gains a parameter": (
        cpp("void run();", "void A::run(«|int n») {}"),
        [f"{UNMATCHED} a.cc:2"],
    ),
    "c++: both gain it": (cpp("void run(«|int n = 0»);", "void A::run(«|int n») {}"), []),
    "c++: only the declaration is renamed": (
        cpp("void «run|go»();", "void A::run() {}"),
        [f"{MISSING} a.cc:2"],
    ),
    "c: a function is renamed with its callers": (
        {"a.h": "int «f|g»(void);", "a.c": "int «f|g»(void) { return 1; }\nint h(void) { return «f|g»(); }"},
        [],
    ),
    "php: a method changes only its case": (
        {"a.php": "<?php class A { function «getUrl|getURL»() {} }", "b.php": "<?php (new A)->getUrl();"},
        [],
    ),
    "java: a helper gives way to a static import": (
        {"A.java": "«|import static java.lang.Math.abs;» class A { «int abs() {}|» int n = abs(); }"},
        [],
    ),
    "java: a helper may give way to a static wildcard": (
        {"A.java": "«|import static java.lang.Math.*;» class A { «int abs() {}|» int n = abs(); }"},
        ["warning missing-symbol A.java:1"],
    ),
    "c#: a helper may give way to a static using": (
        {"A.cs": "«|using static System.Math;» class A { «int Abs(int n) {}|» void F() { Abs(1); } }"},
        ["warning missing-symbol A.cs:1"],
    ),
    "c++: a helper gives way to a using": (
        {"a.cc": "«int max(int a, int b) {}|using std::max;»\nvoid f() { max(1, 2); }"},
        [],
    ),
    "c#: a method without a result gains one": (csharp("public «void|bool» Run() {}", "a.Run();"), []),
    "php: an import that nothing uses": (
        {"a.php": "<?php namespace Lib; class K {} «class A {}|»", "b.php": "<?php use Lib\\A;"},
        ["warning broken-import b.php:1"],
    ),
    "php: an import that is used under another name": (
        {"a.php": "<?php namespace Lib; class K {} «class A {}|»", "b.php": "<?php use Lib\\A as B; new B;"},
        ["error broken-import b.php:1"],
    ),
    "ruby: a method becomes an attribute": (
        {"a.rb": "class A\n«def size; @size; end|attr_reader :size»\nend", "b.rb": "A.new.size"},
        [],
    ),
    "ruby: an attribute becomes a method": (
        {"a.rb": "class A\n«attr_reader :size|def size; 1; end»\nend", "b.rb": "A.new.size"},
        [],
    ),
    "ruby: a renamed method calls a namesake from outside": (
        {
            "c.rb": "class A < Vendor::Base\ndef «run|go»\nVendor::Job.run\nend\nend",
            "b.rb": "A.new.run",
        },
        [f"{MISSING} b.rb:1"],
    ),
}


@pytest.mark.parametrize("kind", CASES)
def test_an_edit_draws_exactly_its_findings(repo, kind):
    files, findings = CASES[kind]
    repo.write({path: EDIT.sub(r"\1", text) + "\n" for path, text in files.items()}).commit()
    repo.write({path: EDIT.sub(r"\2", text) + "\n" for path, text in files.items()})
    found = repo.json("check")["findings"]
    assert [f"{one['severity']} {one['rule']} {one['path']}:{one['line']}" for one in found] == findings


def test_a_finding_names_a_class_without_its_namespace(repo):
    repo.write("a.h", "namespace shop { struct A { void run() {} }; }\n")
    repo.write("b.cc", "void f(shop::A a) { a.run(); }\n").commit()
    repo.write("a.h", repo.read("a.h").replace("run()", "run(int n)"))
    assert " b.cc:1 A.run now needs `n`" in repo.ken("check").out


def test_leading_blank_lines_are_a_change(repo):
    repo.write("a.py", "def f(): pass\n").commit()
    repo.write("a.py", b"\n\ndef f(): pass\n")
    assert repo.ken("check").out == "no findings in the change to 1 file\n"
    assert "a.py" in repo.ken("impact", "--diff").out
