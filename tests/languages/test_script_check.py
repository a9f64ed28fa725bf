"""`check` on TypeScript and JavaScript: code that works draws no error, and code that cannot does."""

import pytest

WORKING = {
    "a bound function": {"a.ts": "function f(a: 1, b: 2) {}\nconst g = f.bind(null, 1);\ng(2);"},
    "a parameter that may be void": {
        "a.ts": "class D<T> { done = (value: T | Promise<T>) => {}; }\nnew D<void>().done();\n"
        "type None = void;\nfunction f(a: None) {}\nf();"
    },
    "a file that is not checked": {"a.ts": "// @ts-nocheck\nfunction f(a) {}\nf();"},
    "errors that are expected": {
        "a.ts": "function f(a: 1) {}\n// @ts-expect-error\n// It takes one.\nf();\n"
        "f(\n  1,\n  // @ts-expect-error\n  2,\n);"
    },
    "`this` in an object of a declared type": {
        "a.ts": "interface H { set(a: 1, b?: 2): void; run(): void }\n"
        "const h: H = { set(a) {}, run() { this.set(1, 2); } };"
    },
    "overloads that an intersection makes": {
        "a.ts": "declare const e: { on(a: 1): void } & { on(a: 1, b: 2): void };\ne.on(1, 2);"
    },
    "an import with a bundler's query": {"a.ts": "import text from './b.js?raw';", "b.js": "export {};"},
    "imports of what a build makes": {"a.ts": "import './dist/a.js';\nimport type { A } from './$types';"},
    "the require of a bundle": {"a.js": "load({ 1: function (require) { require('./inner'); } });"},
    "a read of an export that may be added": {
        "a.js": "const b = require('./b');\nif (b.plugin) {}",
        "b.js": "exports.run = () => {};",
    },
    "a comment with a wrong type": {
        "a.js": "/** @param {{ a: 1 }} list */\nfunction f(list) { list.flatMap(f); }\n"
        "class A {}\n/** @returns {A} */\nasync function g() {}\ng().then(f);"
    },
    "an object that is a function too": {"a.ts": "declare const f: { (): void; a: 1 };\nf.call(null);"},
    "a script without an extension": {"a.js": "require('./tool');", "tool": "exports.a = 1;"},
    "members that a class has without writing them": {
        "a.ts": "interface I { run(): void; toString(): string }\n"
        "class Merged implements I {}\ninterface Merged extends I {}\n"
        "class Plain implements I { run() {} }\n"
        "const key = 'run';\nclass Computed implements I { [key]() {} }"
    },
    "a member that a test has found": {
        "a.ts": "class A {}\nfunction f(a: A) { if ('run' in a && typeof a.run === 'function') a.run(); }"
    },
    "a namespace that adds to the host's": {
        "env.d.ts": "declare namespace Host { function open(): void }",
        "a.ts": "export function f() { Host.stat(); }",
    },
    "an interface that adds to a global one": {
        "env.d.ts": "interface Window { extra: 1 }",
        "a.ts": "export function f(w: Window) { w.focus(); }",
    },
}
BROKEN = {
    "a missing argument": (
        {"a.ts": "function f(a: 1) {}\nf();"},
        "f needs `a`; this call passes no argument",
    ),
    "an inner function": (
        {"a.ts": "it('x', () => {\n  const f = () => {}; f(1);\n});"},
        "f takes no argument; this call passes 1",
    ),
    "a function that is only bound": (
        {"a.ts": "function f(a: 1) {}\nconst g = f.bind(null); g();"},
        "f needs `a`; this call passes no argument",
    ),
    "a call of a missing export": (
        {"a.js": "const b = require('./b');\nb.stop();", "b.js": "exports.run = () => {};"},
        "b.js has no `stop`",
    ),
    "a method that a type lacks": (
        {"a.ts": "type Door = { open(): void };\nconst f = (door: Door) => door.shut();"},
        "Door has no `shut`",
    ),
    "a member that is not implemented": (
        {"a.ts": "interface I { run(): void }\nclass A implements I {}"},
        "A does not implement I.run",
    ),
    "a missing file": ({"a.js": "'use strict';\nrequire('./b');"}, "there is no module `./b`"),
}


def errors(repo):
    findings = repo.json("check")["findings"]
    return [(found["line"], found["message"]) for found in findings if found["severity"] == "error"]


@pytest.mark.parametrize("name", WORKING)
def test_working_code_draws_no_error(repo, name):
    assert errors(repo.write(WORKING[name])) == []


@pytest.mark.parametrize("name", BROKEN)
def test_broken_code_draws_an_error(repo, name):
    files, message = BROKEN[name]
    assert errors(repo.write(files)) == [(2, message)]


def test_a_global_that_is_declared_later_reaches_its_callers(repo):
    repo.write("app.ts", "track();").ken("index")
    repo.write("env.d.ts", "declare function other(): void;").ken("index")
    repo.write("env.d.ts", "declare function track(): void;")
    assert [call["path"] for call in repo.json("callers", "track")["calls"]] == ["app.ts"]
    repo.commit()
    repo.write("env.d.ts", "declare function record(): void;")
    assert [line for line, _ in errors(repo)] == [1]
