"""PHP and Ruby: their symbols, `check`, and damaged sources. In a case, `«old|new»` is the edit."""

import random
import re
from pathlib import Path

import pytest

from codeken.languages import registry
from codeken.languages.language import ParseLimits

EDIT = re.compile(r"«([^|]*)\|([^»]*)»")


def symbols(language, path, text):
    found = registry.load(language).extract(path, text, ParseLimits()).symbols[1:]
    return [(one.kind, one.name, one.signature, one.doc, one.exported) for one in found]


def test_php_symbols():
    text = """<?php namespace Shop;
/**
 * What a customer buys.
 * @property int $size
 */
#[Entity]
final class Cart extends Base {
    const LIMIT = 3;
    public function __construct(private Repo $repo) {}
    /** The sum.
     * @return int */
    protected function total(int $tax = 0): int {}
}
enum Suit { case Hearts; }
"""
    assert symbols("php", "a.php", text) == [
        ("property", "Cart.size", "@property int $size", "", True),
        ("class", "Cart", "final class Cart extends Base", "What a customer buys.", True),
        ("constant", "Cart.LIMIT", "const LIMIT = 3", "", True),
        ("method", "Cart.__construct", "public function __construct(private Repo $repo)", "", True),
        ("field", "Cart.repo", "private Repo $repo", "", False),
        ("method", "Cart.total", "protected function total(int $tax = 0): int", "The sum.", True),
        ("enum", "Suit", "enum Suit", "", True),
        ("constant", "Suit.Hearts", "case Hearts", "", True),
    ]


def test_ruby_symbols():
    text = """# frozen_string_literal: true
module Shop
  # What a customer buys.
  class Cart < Base
    LIMIT = 3
    attr_reader :size, :owner
    def self.empty = new
    private
    # The sum.
    def total(tax, round: true)
      @sum = 0
    end
  end
end
"""
    assert symbols("ruby", "a.rb", text) == [
        ("module", "Shop", "module Shop", "", True),
        ("class", "Shop.Cart", "class Cart < Base", "What a customer buys.", True),
        ("constant", "Shop.Cart.LIMIT", "LIMIT = 3", "", True),
        ("property", "Shop.Cart.size", "attr_reader :size", "", True),
        ("property", "Shop.Cart.owner", "attr_reader :owner", "", True),
        ("method", "Shop.Cart.empty", "def self.empty", "", True),
        ("method", "Shop.Cart.total", "def total(tax, round: true)", "The sum.", False),
        ("field", "Shop.Cart.@sum", "@sum = 0", "", False),
    ]


@pytest.mark.parametrize(
    ("ref", "name"),
    [
        ("Shop::Cart", "Shop.Cart"),
        ("Shop::Cart#total", "Shop.Cart.total"),
        ("Shop::Cart.total", "Shop.Cart.total"),
        ("Order::send", "Order.send"),
        ("Order::$size", "Order.size"),
        ("App\\Models\\Order::send", "Order.send"),
        ("App\\Other\\Order", None),
    ],
)
def test_a_symbol_can_be_named_as_its_language_spells_it(folder, ref, name):
    folder.write("a.rb", "module Shop\nclass Cart\ndef total; end\nend\nend\n")
    folder.write(
        "app/Models/Order.php",
        "<?php namespace App\\Models; class Order { public $size; function send() {} }",
    )
    run = folder.ken("callers", ref)
    assert f" {name}" in run.out.replace("$", "") if name else "no symbol" in run.err


def php(members, use, *findings, head="class A"):
    files = {
        "a.php": f"<?php namespace Lib; {head} {{ {members} }}\n",
        "b.php": f"<?php namespace App; use Lib\\A;\nfunction f(A $a) {{ {use} }}\n",
    }
    return files, [f"{finding} b.php:2" for finding in findings]


def ruby(members, use, *findings, head="class A"):
    files = {"a.rb": f"{head}\n{members}\nend\n", "b.rb": f"a = A.new\n{use}\n"}
    return files, [f"{finding} b.rb:2" for finding in findings]


MISSING, MISMATCH = "error missing-symbol", "error call-mismatch"
CASES = {
    "php: a renamed method": php("function «run|go»() {}", "$a->run();", MISSING),
    "php: a renamed method, with a base from outside": php(
        "function «run|go»() {}", "$a->run();", MISSING, head="class A extends \\Vendor\\Base"
    ),
    "php: a renamed constant": php("const «X|Y» = 1;", "echo A::X;", MISSING),
    "php: a renamed property": php("public int $«x|y»;", "echo $a->x;", MISSING),
    "php: a misspelt new call": php("function total() {}", "«|$a->totl();»", MISSING),
    "php: a new call in another case": php("function getUrl() {}", "«|$a->getURL();»"),
    "php: a new required parameter": php("function run(«|$x») {}", "$a->run();", MISMATCH),
    "php: a renamed parameter": php("function run($«x|y») {}", "$a->run(x: 1);", MISMATCH),
    "php: a new surplus argument": php("function run() {}", "«|$a->run(1);»"),
    "php: a dropped parameter": php("function run(«$x|») {}", "$a->run(1);", "warning call-mismatch"),
    "php: __call answers": php("function __call($name, $all) {}", "«|$a->any();»"),
    "php: a probed method": php("function run() {}", "«|if (method_exists($a, 'ran')) $a->ran();»"),
    "php: a mock": php("function run() {}", "«|$a->expects(1);»"),
    "php: a method that became private": php("«public|private» function run() {}", "$a->run();", MISSING),
    "php: a trait's method that became private": (
        {
            "a.php": "<?php trait T { «public|private» function run() {} }",
            "b.php": "<?php class B { use T; function f() { $this->run(); } }",
        },
        [],
    ),
    "php: a deleted class": (
        {"a.php": "«<?php namespace Lib; class A {}|»", "b.php": "<?php use Lib\\A;\nnew A;"},
        ["error broken-import b.php:1", f"{MISSING} b.php:2"],
    ),
    "php: a dropped import": (
        {"a.php": "<?php namespace Lib; class A {}", "b.php": "<?php namespace App; «use Lib\\A;|»\nnew A;"},
        [f"{MISSING} b.php:2"],
    ),
    "php: an interface gains a method": (
        {"a.php": "<?php interface I { «|function run();» }", "b.php": "<?php class B implements I {}"},
        ["error unimplemented b.php:1"],
    ),
    "ruby: a renamed method": ruby("def «run|go»; end", "a.run", MISSING),
    "ruby: a renamed method, with a base from outside": ruby(
        "def «run|go»; end", "a.run", MISSING, head="class A < Vendor::Base"
    ),
    "ruby: a renamed attribute": ruby("attr_accessor :«x|y»", "a.x = 1", MISSING),
    "ruby: a renamed constant": ruby("«X|Y» = 1", "p A::X", MISSING),
    "ruby: a misspelt new call": ruby("def total; end", "«|a.totl»", MISSING),
    "ruby: a new required parameter": ruby("def run(«|x»); end", "a.run", MISMATCH),
    "ruby: a renamed keyword": ruby("def run(«x|y»:); end", "a.run x: 1", MISMATCH),
    "ruby: keywords become a hash": ruby("def run(options); end", "«|a.run x: 1, y: 2»"),
    "ruby: a required parameter after an optional one": ruby("def run(x = 1, y); end", "«|a.run 1»"),
    "ruby: every object's methods": ruby("def run; end", "«|a.frozen?; A.name»"),
    "ruby: a macro may define it": ruby("flag :ready\ndef run; end", "«|a.ready?»"),
    "ruby: a block's implicit parameter": ruby("def run; «|[1].map { it + _1 }» end", "a.run"),
    "ruby: a module as a subject": (
        {"a.rb": "module A; def self.run; end; end", "a_spec.rb": "describe(A) { it { «1|subject.run» } }"},
        [],
    ),
    "php: a template of XML": ({"a.php": "«<p>|<?xml version='1.0'?>\n<a><?= 1 ?></a>»"}, []),
    "ruby: the file's own name": ruby("def run; «|p __FILE__» end", "a.run"),
    "ruby: a block passed on without a name": ruby("def run(&)\n«|p(\n1,\n&\n)»\nend", "a.run"),
    "ruby: a renamed method with a bang": ruby("def «run|go»!; end", "a.run!", MISSING),
    "ruby: a renamed class method beside its namesake": ruby(
        "def self.«run|go» = new.run\ndef run; end", "A.run", MISSING
    ),
    "ruby: method_missing answers": ruby("def method_missing(*) = 1", "«|a.any»"),
    "ruby: a probed method": ruby("def run; end", "«|a.ran if a.respond_to?(:ran)»"),
    "ruby: a call that is meant to fail": ruby("def run; end", "«|assert_raises(ArgumentError) { a.run 1 }»"),
    "ruby: a constructor's new parameter": (
        {"a.rb": "class A\ndef initialize(«|x»); end\nend", "b.rb": "A.new"},
        [f"{MISMATCH} b.rb:1"],
    ),
    "ruby: a renamed method that super reaches": (
        {"a.rb": "class A\ndef «run|go»; end\nend", "b.rb": "class B < A\ndef run\nsuper\nend\nend"},
        [f"{MISSING} b.rb:3", "warning missing-symbol b.rb:2"],
    ),
    "ruby: a deleted file": (
        {"a.rb": "«class A; end|»", "b.rb": "require_relative 'a'\nA.new"},
        ["error broken-import b.rb:1", f"{MISSING} b.rb:2"],
    ),
}


@pytest.mark.parametrize("kind", CASES)
def test_an_edit_draws_exactly_its_findings(repo, kind):
    files, findings = CASES[kind]
    repo.write({path: EDIT.sub(r"\1", text) for path, text in files.items()}).commit()
    for path, text in files.items():
        if edited := EDIT.sub(r"\2", text):
            repo.write(path, edited)
        else:
            repo.remove(path)
    found = repo.json("check")["findings"]
    assert [f"{one['severity']} {one['rule']} {one['path']}:{one['line']}" for one in found] == findings


def damaged(text, chance):
    words = re.findall(r"\w+|\W", text)
    for _ in range(chance.randrange(4)):
        place = chance.randrange(len(words))
        words[place] = chance.choice(["", chance.choice(words), words[place] * 2])
    return "".join(words[: chance.choice([len(words), chance.randrange(len(words))])])


@pytest.mark.parametrize(("language", "extension"), [("php", "php"), ("ruby", "rb")])
def test_damaged_sources_are_indexed_and_linked(folder, language, extension):
    suites = sorted((Path(__file__).parent / "cases" / language).glob("*.txt"))
    parts = [re.split(r"^(?:--- |## ).*\n", suite.read_text(), flags=re.MULTILINE) for suite in suites]
    sources = [text for part in parts for text in part if text.strip()]
    chance = random.Random(1)
    files = {f"f{n}.{extension}": damaged(chance.choice(sources), chance) for n in range(200)}
    for path, text in files.items():
        assert registry.load(language).extract(path, text, ParseLimits()).symbols[0].name == path
    run = folder.write({path: text.encode() for path, text in files.items()}).ken("export", "--calls")
    assert (run.code, run.err) == (0, "")
    assert run.out
