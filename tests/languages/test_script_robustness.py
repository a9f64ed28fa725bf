"""Valid syntax reads without an error, and nothing, however damaged or long, makes extraction fail."""

import random
import re
from pathlib import Path

import pytest

from codeken.languages import registry
from codeken.languages.language import ParseLimits

SUITES = sorted((Path(__file__).parent / "cases" / "typescript").glob("*.txt"))
TOKEN = re.compile(r"\w+|\s+|.")
SPLICES = [*"{}()[]<>.,;:=?*@`'\"\\#\n", "=>", "...", "/**", "*/", "export ", "declare ", "class ", "é", "²"]


def extract(path, text):
    return registry.load(registry.language_name(path, {})).extract(path, text, ParseLimits(seconds=60))


def samples():
    for suite in SUITES:
        parts = re.split(r"^(?:## .*|--- (.+))\n", suite.read_text(encoding="utf-8"), flags=re.MULTILINE)
        yield from ((path, text) for path, text in zip(parts[1::2], parts[2::2], strict=True) if path)


def damaged(text, chance):
    tokens = TOKEN.findall(text)
    for _ in range(chance.randint(1, 4)):
        place = chance.randrange(len(tokens) + 1)
        replacement = chance.choice([[], [chance.choice(SPLICES)], chance.choices(tokens or SPLICES)])
        tokens[place : place + chance.randint(0, 3)] = replacement
    return "".join(tokens[: chance.randint(0, len(tokens))] if chance.random() < 0.3 else tokens)


@pytest.mark.parametrize("seed", range(3))
def test_damaged_code_is_extracted_and_linked(folder, seed):
    chance = random.Random(seed)
    files = {
        f"{copy}/{number}/{path}": damaged(text, chance).encode()
        for number, (path, text) in enumerate(samples())
        for copy in range(3)
    }
    run = folder.write(files).ken("status", "--skipped")
    assert run.code == 0, run.err
    assert "internal error" not in run.out
    assert "syntax error" in run.out


@pytest.mark.parametrize(
    "text",
    [
        "interface A<in T, out U, in out V> {}",
        "export type * from './a'; export type * as b from './b';",
        "class A { accessor size = 1; static accessor #own; }",
        "import data from './a.json' with { type: 'json' };\nexport { x } from './b' with { type: 'json' };",
        "import defer * as later from './a';",
        "type A = import('./a').B<string>[];",
        "const a = await original<typeof import('./a')>();",
        "const a = sql<{ id: number; name: Array<string> }>`select 1`;",
        "const a = styled(Button)<{ pick: () => void }>`color: red`;",
        "interface A {\n  a?: 1\n  in2?: 1\n  in?: 1\n  abstract?: 1\n}",
        "interface A {\n  copy(\n    node: A,\n    using: B,\n  ): A\n}\nf({ using, a });",
        "async function f() { using a = open(); await using b = open(); }",
        "function f<const T extends readonly unknown[]>(x: T) { return x satisfies T; }",
        "type A<T> = { -readonly [K in keyof T as `get${K & string}`]-?: T[K] };",
        "type A<T> = T extends [infer H extends string, ...infer R] ? H : never;",
        "type A = abstract new () => object; declare const b: unique symbol;",
        "interface A {\n  (a: 1): 1\n  <T>(a: T): T\n}",
        "interface A { get size(): number; set size(value: number) }",
        "export default abstract class A { declare readonly a: 1; static { f(); } }",
        "class A { #a; has(b) { return #a in b; } static override async *[Symbol.iterator]() {} }",
        "export as namespace Shop; export import A = B.C;",
        "import { type A, type B as C, default as type } from './a';",
        "let a: typeof import('./a'), b: keyof typeof import('./a'), c: typeof import('./a').default;",
        "for (const a of b as C[]) {} label: while (a) continue label;",
        "declare module 'a'\ndeclare module 'b' { export default function f(): void }",
    ],
)
def test_valid_typescript_has_no_syntax_error(text):
    assert extract("a.ts", text).error_line == 0


@pytest.mark.parametrize(
    "text", ['<a href="/x?a=1&b=2">Q & A</a>;', "<a:b c:d='1' {...e} />;", "<T,>(a: T) => <A<T> />;"]
)
def test_valid_jsx_has_no_syntax_error(text):
    assert extract("a.tsx", text).error_line == 0


LONG = {
    "chain": "a" + ".b()" * 5000,
    "sum": "a" + " + a" * 5000,
    "conditions": "if (a" + " && a.b === 1" * 1500 + ") {}",
    "brackets": "[" * 5000 + "]" * 5000,
    "callbacks": "f(() => " * 800 + ")" * 800,
    "objects": "const a = " + "{ a: " * 800 + "1" + "}" * 800,
    "branches": "function f(a) {" + "if (a.b === 1) a.c(); else " * 800 + "a.d(); }",
    "members": "exports" + ".a" * 1500 + " = function () {};",
    "aliases": "const a0 = {};" + "".join(f"const a{n + 1} = a{n};\n" for n in range(5000)) + "a5000.b();",
    "open braces in a comment": "/** " + "@param {" * 2400 + " */ function f(a) {}",
    "blank comment": "/** " + "\n " * 9000 + " */ function f(a) {}",
    "unclosed comments": "// " + "@typedef " * 30_000,
    "directives": "// @ts-ignore\n" * 20_000,
    "angles": "// " + "a<" * 50_000 + ">`\n) (",
}


@pytest.mark.parametrize("suffix", ["ts", "js"])
@pytest.mark.parametrize("shape", LONG)
def test_a_very_long_or_deep_file_keeps_its_other_symbols(folder, shape, suffix):
    folder.write(f"a.{suffix}", f"function before() {{}}\n{LONG[shape]}\n" + "\n" * 400)
    assert [symbol["name"] for symbol in folder.json("find", "before")["symbols"]][:1] == ["before"]
