"""Edits that take a name out of scope or out of reach, beside look-alikes that still build.

`«old|new»` marks each edit.
"""

import re

import pytest

EDIT = re.compile(r"«([^|]*)\|([^»]*)»")
MISSING, MAYBE = "error missing-symbol", "warning missing-symbol"
IMPORT, LACKS = "error broken-import", "error unimplemented"
CART = "pub struct Cart;\nimpl Cart { pub fn empty() -> Cart { Cart } pub fn save(&self) {} }"


def go(code, module="module ex.com/shop"):
    return {
        "go.mod": module,
        "price/p.go": "package price\nfunc Total() {}\ntype Sum int",
        "a.go": f"package shop\n{code}",
    }


def rust(use, own="pub fn run() {}", root="mod a;\nmod b;", manifest=""):
    cargo = f'[package]\nname = "shop"\n{manifest}'
    return {"Cargo.toml": cargo, "src/lib.rs": root, "src/a.rs": own, "src/b.rs": use}


def vue(script, template="<price-tag/>"):
    return {
        "PriceTag.vue": "<template><p/></template>",
        "B.vue": f"<script setup>\n{script}\n</script>\n<template>{template}</template>",
    }


def ruby(body, use="A.new.run"):
    return {"a.rb": f"class A\n{body}\nend", "b.rb": use}


DROPPED_TAG = '«import PriceTag from "./PriceTag.vue"|»'
USES_PRICE = 'import "ex.com/shop/price"\nfunc f() { price.Total() }'
NEW_FIELD = "pub struct S { pub x: u8«|, pub y: u8» }"

IMPORTS = {
    "go: a standard import": (go('«import "fmt"|»\nfunc f() { fmt.Println() }'), [f"{MISSING} a.go:3"]),
    "go: one with a prelude": (go('«import "sync"|»\nvar m sync.Mutex'), [f"{MISSING} a.go:3"]),
    "go: an own package": (
        go('«import "ex.com/shop/price"|»\nvar s price.Sum\nfunc f() { price.Total() }'),
        [f"{MISSING} a.go:3", f"{MISSING} a.go:4"],
    ),
    "go: a dependency, beside another": (
        go('import "x.io/log"\n«import y "x.io/yaml"|»\nfunc f() { log.Print(y.Load()) }'),
        [f"{MISSING} a.go:4"],
    ),
    "go: another import may have that name": (
        go('import "«gopkg.in/yaml.v3|x.io/go-yaml»"\nfunc f() { yaml.Load() }'),
        [],
    ),
    "go: a variable takes its place": (
        go('«import "log"|var log Logger»\nfunc f() { log.Print() }\ntype Logger interface { Print() }'),
        [],
    ),
    "go: a forgotten import": (go("func f() { «|strings.ToUpper(`a`)» }"), [f"{MISSING} a.go:2"]),
    "go: a sample that is never built": ({"testdata/a.go": "package a\nfunc f() { «|fmt.Print()» }"}, []),
    "go: a package that is not named as its path": (
        go('«|import "x.io/go-errors"»\nfunc f() { «|errors.New(`a`)» }'),
        [],
    ),
    "go: a renamed variable before a dot": (
        go("func f() { base.Close() }") | {"b.go": 'package shop\nimport "os"\nvar «base|root» os.File'},
        [f"{MISSING} a.go:2"],
    ),
    "go: a renamed module": (go(USES_PRICE, "module ex.com/«shop|store»"), [f"{IMPORT} a.go:2"]),
    "go: a renamed module with its imports": (
        go(USES_PRICE.replace("shop", "«shop|store»"), "module ex.com/«shop|store»"),
        [],
    ),
    "go: a fork that requires the original": (
        go(USES_PRICE, "module ex.com/«shop|store\nrequire (\n\tex.com/shop v1.0.0\n)»"),
        ["warning broken-import a.go:2"],
    ),
    "rust: a mod": (
        rust("use crate::a::run;\nfn f() { crate::a::run() }", root="«mod a;|»\nmod b;\nfn g() { a::run() }"),
        [f"{IMPORT} src/b.rs:1", f"{MISSING} src/b.rs:2", f"{MISSING} src/lib.rs:3"],
    ),
    "rust: a mod that becomes a dependency": (
        rust("", root="«mod a;|»\nfn g() { a::run() }", manifest="«|[target.x.dependencies]\na = '1'»"),
        [],
    ),
    "rust: a use of a function": (rust("«use crate::a::run;|»\nfn f() { run() }"), [f"{MISSING} src/b.rs:2"]),
    "rust: a use of a module": (rust("«use crate::a;|»\nfn f() { a::run() }"), [f"{MISSING} src/b.rs:2"]),
    "rust: uses of the standard library": (
        rust(
            "«use std::{collections::HashMap, fs, path::Path};|»\n"
            "fn f(p: &Path) {\nHashMap::new();\nfs::read(p); }"
        ),
        [f"{MISSING} src/b.rs:{line}" for line in (2, 3, 4)],
    ),
    "rust: a use in an inline module": (
        rust("mod tests { use super::*; «use std::mem::swap;|»\nfn f() { swap() } }"),
        [f"{MISSING} src/b.rs:2"],
    ),
    "rust: what the prelude has too": (
        rust(
            "«use std::{convert::TryFrom, mem::size_of, u32};|»\n"
            "fn f<T: TryFrom<u8>>() { size_of::<T>(); u32::MAX; }"
        ),
        [],
    ),
    "rust: a crate needs no import": (
        rust("", root="«extern crate md5; use anyhow::anyhow;|»\nfn f() -> anyhow::Error { md5::compute() }"),
        [],
    ),
    "rust: an own glob has it": (rust("use crate::a::*; «use crate::a::run;|»\nfn f() { run() }"), []),
    "rust: a glob from outside may have it": (
        rust("use std::io::prelude::*; «use std::io::Read;|»\nfn f(r: &dyn Read) {}"),
        [f"{MAYBE} src/b.rs:2"],
    ),
    "rust: a macro may define it": (
        rust("«use x::RE;|»\nfn f() { «|lazy_static! { static ref RE: u8 = 1; }» RE.get(); }"),
        [f"{MAYBE} src/b.rs:2"],
    ),
    "rust: a forgotten use": (rust("fn f() { «|HashSet::new(); run();» }"), [f"{MISSING} src/b.rs:1"] * 2),
    "vue: a component": (vue(DROPPED_TAG), [f"{MISSING} B.vue:4"]),
    "vue: the application may register it": (
        vue(DROPPED_TAG) | {"main.js": 'import Vue from "vue"\nVue.component("PriceTag", {})'},
        [f"{MAYBE} B.vue:4"],
    ),
    "vue: a package's plug-in may register it": (
        vue('«import { PriceTag } from "ui"|»'),
        [f"{MAYBE} B.vue:4"],
    ),
    "vue: it is loaded on demand": (
        vue(
            '«import PriceTag from|const PriceTag = lazy(() => import(»"./PriceTag.vue"«|))»\n'
            'import lazy from "x"'
        ),
        [],
    ),
    "vue: Nuxt imports by itself": (
        vue(f'{DROPPED_TAG}\n«import {{ ref }} from "vue"|»\nref()')
        | {"nuxt.config.ts": "export default {}"},
        [],
    ),
    "vue: a plug-in imports by itself": (
        vue(DROPPED_TAG) | {"package.json": '{"devDependencies": {"unplugin-vue-components": "1"}}'},
        [],
    ),
    "vue: what is built in": (
        vue('«import { defineProps, Transition } from "vue"|»\ndefineProps()', "<Transition/>"),
        [],
    ),
    "vue: a function of a package": (vue('«import { ref } from "vue"|»\nref()', ""), [f"{MISSING} B.vue:3"]),
    "svelte: components": (
        {
            "A.svelte": "<p/>",
            "B.svelte": '<script>«import A from "./A.svelte"; import { X } from "ui"|»</script>\n<A/>\n<X/>',
        },
        [f"{MISSING} B.svelte:2", f"{MISSING} B.svelte:3"],
    ),
}
MISSPELLINGS = {
    "rust: a function": (rust("fn total() {}\nfn f() { «|totl();» }"), [f"{MISSING} src/b.rs:2"]),
    "rust: beside a builder that is written out": (
        rust("fn total(b: UrlBuilder) {}\nstruct UrlBuilder;\nfn f() { «|totl();» }"),
        [f"{MISSING} src/b.rs:3"],
    ),
    "rust: a function like no other": (rust("fn f() { «|frobnicate();» }"), [f"{MAYBE} src/b.rs:1"]),
    "rust: beside a glob from outside": (
        rust("use x::*; fn total() {}\nfn f() { «|totl();» }"),
        [f"{MAYBE} src/b.rs:2"],
    ),
    "rust: in the arguments of a macro": (
        rust("fn total() {}\nfn f() { «|assert!(totl());\nquote!(run());» }"),
        [f"{MISSING} src/b.rs:2"],
    ),
    "rust: a named argument of a format": (rust('fn f() { «|format!("{run}", run = 1);» }'), []),
    "rust: what a macro defines in a block": (
        rust("fn f() { «|local! { static KEY: u8 } fn g() { KEY.get(); } pin! { let p = 1; } (&p).await;» }"),
        [],
    ),
    "rust: in a file that is included": (
        rust("fn f() { «|run();» }", root='fn run() {}\ninclude!("b.rs");'),
        [],
    ),
    "rust: methods": (
        rust("fn f(c: crate::a::Cart) { «|c.sve();\ncrate::a::Cart::emtpy();» }", CART),
        [f"{MISSING} src/b.rs:1", f"{MISSING} src/b.rs:2"],
    ),
    "rust: a derive may add the method": (
        rust("fn f(c: crate::a::Cart) { «|c.sve();» }", f"#[derive(Clone, Getters)]\n{CART}"),
        [f"{MAYBE} src/b.rs:1"],
    ),
    "rust: a method of a blanket impl": (
        rust("fn f(c: crate::a::Cart) { «|c.to_string(); c.into();» }", CART),
        [],
    ),
    "c: a function": ({"a.c": "int total(void) {}\nvoid f(void) { «|totl();» }"}, [f"{MAYBE} a.c:2"]),
    "c: a function of the system": ({"a.c": "int lputs(void) {}\nvoid f(void) { «|puts(0);» }"}, []),
    "c: a near miss that is in use": (
        {"a.c": "int reads(void) { read(); }\nvoid f(void) { «|read();» }"},
        [],
    ),
    "c++: a method": (
        {"a.cc": "struct A { void save() {} };\nvoid f(A a) { «|a.svae();» }"},
        [f"{MAYBE} a.cc:2"],
    ),
}
FIELDS = {
    "rust: literals and patterns": (
        rust(
            "use crate::a::S;\nfn f(x: u8) { vec![S { x }];\nlet S { x } = g(); }\nfn g() -> S { todo!() }",
            f"{NEW_FIELD}\nimpl S {{ fn new() -> Self {{ Self {{ x: 1 }} }} }}",
        ),
        [f"{LACKS} src/a.rs:2", f"{LACKS} src/b.rs:2", f"{LACKS} src/b.rs:3"],
    ),
    "rust: a variant": (
        rust("fn f() { crate::a::E::V { x: 1 }; }", "pub enum E { V { x: u8«|, y: u8» } }"),
        [f"{LACKS} src/b.rs:1"],
    ),
    "rust: a rest stands for it": (
        rust(
            "use crate::a::S;\n"
            "fn f(s: S) { S { x: 1, ..s }; let S { x, .. } = s; matches!(s, S { x: 1, .. }); }",
            NEW_FIELD,
        ),
        [],
    ),
    "rust: the literal gains it too": (rust("fn f() { crate::a::S { x: 1«|, y: 2» }; }", NEW_FIELD), []),
    "rust: a field under cfg": (
        rust("fn f() { crate::a::S { x: 1 }; }", "pub struct S { pub x: u8«|, #[cfg(test)] pub y: u8» }"),
        [],
    ),
    "rust: a struct for each platform": (
        rust(
            "fn f() { crate::a::S { x: 1 }; }",
            f"#[cfg(a)] pub struct S {{ pub x: u8 }}\n#[cfg(b)] {NEW_FIELD}",
        ),
        [],
    ),
    "rust: a module for each platform": (
        rust(
            "fn f() { crate::S { x: 1 }; }",
            NEW_FIELD,
            "mod a; mod b; mod c;\n#[cfg(c)] use c::*; #[cfg(a)] use a::*;",
        )
        | {"src/c.rs": "pub struct S { pub x: u8 }"},
        ["warning unimplemented src/b.rs:1"],
    ),
    "rust: an unrelated namesake": (
        rust("pub struct S { z: u8 }\nfn f() { crate::a::S { x: 1 }; }", NEW_FIELD),
        [f"{LACKS} src/b.rs:2"],
    ),
    "rust: a macro's own syntax": (rust("use crate::a::S;\nfn f() { build!(S { x: 1 }); }", NEW_FIELD), []),
}
HIDDEN_BY_SYNTAX = {
    "rust: a macro fills an impl": (
        rust("struct B;\n«|impl crate::a::T for B { forward!(); }»", "pub trait T { fn run(&self); }"),
        [],
    ),
    "rust: a parameter under cfg": (
        rust("fn f() { crate::a::run(1) }", "pub fn run(n: u8«|, #[cfg(trace)] span: u8») {}"),
        [],
    ),
    "rust: the parent of a module with a path": (
        rust("«|use super::run;\nuse super::walk;»", 'pub fn run() {}\n#[path = "b.rs"] mod imp;', "mod a;"),
        [f"{IMPORT} src/b.rs:2"],
    ),
}
PRIVACY = {
    "ruby: a section": (ruby("«|private»\ndef run; end"), [f"{MISSING} b.rb:1"]),
    "ruby: a name": (ruby("def run; end\n«|private :run»"), [f"{MISSING} b.rb:1"]),
    "ruby: a prefix": (ruby("«|private» def run; end"), [f"{MISSING} b.rb:1"]),
    "ruby: an attribute": (ruby("validates :x\n«|private»\nattr_reader :run"), [f"{MISSING} b.rb:1"]),
    "ruby: a class method": (
        ruby("def self.run; end\n«|private_class_method :run»", "A.run"),
        [f"{MISSING} b.rb:1"],
    ),
    "ruby: another object of its own class": (
        ruby("def go; A.new.run; end\n«|private»\ndef run; end", ""),
        [f"{MISSING} a.rb:2"],
    ),
    "ruby: self and send get past it": (
        ruby("def go\nrun\nself.run\nend\n«|private»\ndef run; end", "A.new.send(:run)"),
        [],
    ),
    "ruby: it is made public again": (ruby("«|private»\ndef run; end\n«|public :run»"), []),
    "ruby: only its writer": (ruby("attr_accessor :run\n«|private :run=»"), []),
    "ruby: a section spares class methods": (ruby("«|private»\ndef self.run; end", "A.run"), []),
    "ruby: a section spares what is delegated": (ruby("«|private»\ndelegate :run, to: :job"), []),
    "ruby: a catch-all answers": (ruby("def method_missing(*); end\n«|private»\ndef run; end"), []),
    "ruby: a subclass has it in public": (
        ruby("«|private»\ndef run; end", "class B < A; def run; end; end\nA.new.run"),
        [f"{MAYBE} b.rb:2"],
    ),
}
UNPARSED = "int a;\nstruct s {\n" + "ROW(1 ? ? {\n" * 12
SYNTAX = {
    "c: an edit of a header that never parsed": ({"a.h": f"«|int b;\n»{UNPARSED}"}, []),
    "python: a new error above an old one": (
        {"a.py": "x = «1|= 1»\ny = 2\n\n\ndef f(:\n    pass"},
        ["warning syntax-error a.py:1"],
    ),
    "c: a conflict in a header that never parsed": (
        {"a.h": f"«|<<<<<<< ours\n=======\n>>>>>>> theirs\n»{UNPARSED}"},
        ["error syntax-error a.h:1"],
    ),
}
GROUPS = {
    "import": IMPORTS,
    "misspelt": MISSPELLINGS,
    "field": FIELDS,
    "private": PRIVACY,
    "syntax": SYNTAX,
    "hidden": HIDDEN_BY_SYNTAX,
}


@pytest.mark.parametrize(("group", "kind"), [(group, kind) for group in GROUPS for kind in GROUPS[group]])
def test_an_edit_draws_exactly_its_findings(repo, group, kind):
    files, findings = GROUPS[group][kind]
    repo.write({path: EDIT.sub(r"\1", text).encode() + b"\n" for path, text in files.items()}).commit()
    repo.write({path: EDIT.sub(r"\2", text).encode() + b"\n" for path, text in files.items()})
    found = [one for one in repo.json("check")["findings"] if one["severity"] != "info"]
    assert [f"{one['severity']} {one['rule']} {one['path']}:{one['line']}" for one in found] == findings


def test_a_sweep_names_a_header_that_does_not_parse(repo):
    repo.write("a.h", UNPARSED).commit()
    assert "syntax-error a.h:" in repo.ken("check", "--sweep").out
