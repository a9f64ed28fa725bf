"""Front matter as people and Windows save it, and what is said about the malformed."""

import random

import pytest

from codeken.knowledge.globs import Glob
from codeken.languages.language import ParseLimits
from codeken.languages.markdown import MARKDOWN

CLEAN = (
    "---\ntitle: Café\nowner: payments\nstatus: current\ncovers:\n  - new/a.py\n  - tax/*.py\n---\n# Body\n"
)
FILES = ["app/[id]/page.tsx", "lib/b.ts", "lib/deep/c.ts", "new/a.py", "pkg/src/d.go", "tax/rates.py"]


def facts_of(text):
    return MARKDOWN.extract("a.md", text, ParseLimits(5, 100)).interface.document


def test_however_it_is_saved_it_reads_like_a_clean_file(folder):
    toml = '+++\ntitle = "Café"\nowner = "payments"\nstatus = "current"\n{}\n+++\n'
    variants = [
        CLEAN,
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "  \n"),
        CLEAN.replace("\n", "\n\n"),
        b"\n\n" + CLEAN.encode(),
        CLEAN.removesuffix("\n# Body\n"),
        CLEAN.replace("covers", "Covers").replace("owner", "OWNER").replace("title", "Title"),
        CLEAN.replace("/", "\\"),
        CLEAN.replace("  - ", "\t- "),
        CLEAN.replace("  - ", "- "),
        CLEAN.replace(": ", ":\xa0").replace("covers", "covers\u200b\xa0"),
        CLEAN.replace("  - ", "\xa0\xa0-\xa0"),
        CLEAN.replace("new/a.py", '"new\\a.py"').replace("tax/*.py", '".\\\\tax\\*.py" # rates'),
        CLEAN.replace("new/a.py", "\u201cnew/a.py\u201d"),
        CLEAN.replace("  - tax", "covers:\n  - tax"),
        toml.format("covers = [\"new\\a.py\", 'tax\\*.py']"),
        toml.format('[extra]\nCovers = [\n"new/a.py",\n  "tax/*.py",\n]'),
    ]
    folder.write(dict.fromkeys(FILES, "")).write({f"{n:02}.md": text for n, text in enumerate(variants)})
    answer = folder.json("docs")
    assert answer["problems"] == []
    assert [
        (one["title"], one["owner"], one["status"], [tie["refs"] for tie in one["governs"]])
        for one in answer["documents"]
    ] == [("Café", "payments", "current", [["new/a.py"], ["tax/rates.py"]])] * len(variants)


@pytest.mark.parametrize(
    ("written", "globs"),
    [
        ("covers: *.py", ["*.py"]),
        ("covers:*.py", ["*.py"]),
        ("covers: [**/*.py, !tax/**, {a,b}/*.{c,h}]", ["**/*.py", "!tax/**", "{a,b}/*.{c,h}"]),
        ("covers:\n  - **/*.py\n  - !tax/**\n  - @shop/a.ts", ["**/*.py", "!tax/**", "@shop/a.ts"]),
        ("covers: [app/[id]/page.tsx]", ["app/[id]/page.tsx"]),
        ("covers: a.py, *.{ts,js}; {b,{c,d}}/", ["a.py", "*.{ts,js}", "{b,{c,d}}/"]),
        ("covers: |\n  a.py\n  *.ts", ["a.py", "*.ts"]),
        ("shared: &code [a.py]\ncovers: *code", ["a.py"]),
        ("covers: 2024", ["2024"]),
        ("covers:", []),
        ("covers: null", []),
    ],
)
def test_globs_are_read_as_typed(written, globs):
    facts = facts_of(f"---\n{written}\nowner: @shop/payments\ntitle: No\n---\n")
    assert ([claim.target for claim in facts.claims], facts.faults) == (globs, [])
    assert (facts.owner, facts.title) == ("@shop/payments", "No")


@pytest.mark.parametrize(
    ("glob", "files"),
    [
        ("*.ts", ["lib/b.ts", "lib/deep/c.ts"]),
        ("lib/*.ts", ["lib/b.ts"]),
        ("lib", ["lib/b.ts", "lib/deep/c.ts"]),
        ("lib/**/*.{js,ts}", ["lib/b.ts", "lib/deep/c.ts"]),
        ("{new,tax}/", ["new/a.py", "tax/rates.py"]),
        ("app/[id]/**", ["app/[id]/page.tsx"]),
        ("new/[a-c].py", ["new/a.py"]),
        ("./new/a.py", ["new/a.py"]),
        ("src/**", ["pkg/src/d.go"]),
        ("../src/*.go", ["pkg/src/d.go"]),
        ("/src/**", []),
    ],
)
def test_what_a_glob_matches(glob, files):
    compiled = Glob(glob, "pkg/docs/a.md", FILES)
    assert compiled.files() == list(filter(compiled.matches, FILES)) == files


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("---\ntitle: A\ncovers: [shop/cart.py\nowner: x\n---\n", 3, "not valid YAML"),
        ("---\nowner: x\ntitle: A: b\n---\n", 3, "not valid YAML"),
        ('---\nowner: x\ntitle: "A\n---\n', 3, "not valid YAML"),
        ("---\nowner: x\ntitle: \x07\n---\n", 3, "not valid YAML"),
        ("---\ncovers: shop\n\n# Body\n", 1, "never closed"),
        ('+++\ntitle = "A"\ncovers = shop\n+++\n', 3, "not valid TOML"),
        ("---\ntitle: A\ncovers: {shop: all}\n---\n", 3, "a list of globs"),
        ("---\ncovers:\n  - shop\n  - shop/[a.py\n---\n", 4, "[ without its pair"),
        ('+++\ncovers = [\n "shop",\n "shop/[z-a].py",\n]\n+++\n', 4, "not a valid glob"),
        ("---\ntitle: A\ncover: shop/cart.py\n---\n", 3, "did you mean `covers`"),
        ("---\ncovers: " + "shop," * 1001 + "\n---\n", 2, "over 1,000 globs"),
        ("---\ncovers: ../other/**\n---\n", 2, "leaves the repository"),
        ("---\ncovers: C:\\shop\\cart.py\n---\n", 2, "leaves the repository"),
        ("---\ncovers: shop/kart.py\n---\n", 2, "matches no file"),
        ("---\ncovers: shop/cart.py#Kart\n---\n", 2, "names no symbol"),
        ("---\ncovers: " + "{a,b}" * 30 + "\n---\n", 2, "too involved"),
        ("---\ncovers: " + "*a" * 30 + "\n---\n", 2, "too involved"),
        ("---\na: " + "[[[[[\n " * 9000 + "\n---\n", 2, "nested too deeply"),
        ("---\na: " + "b\n " * 50_000 + "\n---\n", 1, "over 64 KB"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_fault_is_a_finding_with_its_line(shop, text, line, words):
    (finding,) = shop.write("a.md", text).json("check")["findings"]
    assert (finding["rule"], finding["path"], finding["line"]) == ("front-matter", "a.md", line)
    assert words in finding["message"]


def test_an_old_fault_is_not_blamed_and_the_other_keys_still_count(shop):
    text = "---\ntitle: A: b\ncovers: shop/cart.py\n---\n"
    shop.write("a.md", text).commit()
    assert shop.write("a.md", text + "More.\n").json("check")["findings"] == []
    answer = shop.json("docs")
    assert (answer["documents"][0]["governs"][0]["refs"], answer["problems"][0]["line"]) == (
        ["shop/cart.py"],
        2,
    )


@pytest.mark.parametrize(
    "text",
    [
        "---\n\nNote: a rule.\n\n---\n",
        "---\nJust words, really\n---\n",
        "---\n---\n",
        "---\ncover: a.png\n---\n",
    ],
)
def test_a_horizontal_rule_or_a_picture_is_no_fault(text):
    assert facts_of(text).faults == []


def test_aliases_are_never_expanded_and_tags_never_run(tmp_path):
    levels = "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30))
    tag = f"title: !!python/object/apply:os.mkdir [{tmp_path / 'made'}]\n"
    facts = facts_of(f"---\na0: &a0 [x]\n{levels}covers: *a29\n{tag}---\n")
    assert (facts.claims, len(facts.faults), (tmp_path / "made").exists()) == ([], 1, False)


def test_any_front_matter_gives_claims_or_faults_on_its_own_lines():
    pieces = ["covers:", "covers =", "owner: ", "\n", "\n  - ", " ", "a.py", *"*![]{},\"'\\#&|\t/:."]
    chance = random.Random(4)
    for _ in range(1500):
        mark = chance.choice(["---", "+++"])
        text = f"{mark}\ntitle: x\n{''.join(chance.choices(pieces, k=12))}\n{mark}\n"
        facts = facts_of(text)
        assert all(1 < one.line < text.count("\n") for one in [*facts.claims, *facts.faults]), text
        for claim in facts.claims:
            glob = Glob(claim.target, "docs/a.md", FILES)
            assert glob.files() == list(filter(glob.matches, FILES)), text
