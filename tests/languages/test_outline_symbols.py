"""What each outlined language declares, and that no text, however broken, stops its extractor."""

import random
import re
import textwrap
from pathlib import Path

import pytest

from codeken.languages import registry
from codeken.languages.language import ParseLimits
from codeken.languages.outlining import MAX_MINOR_SYMBOLS


def extract(path, text):
    return registry.load(registry.language_name(path, {})).extract(path, text, ParseLimits(seconds=60))


def listing(path, text):
    return [f"{s.kind} {s.name} {s.line}-{s.end_line}" for s in extract(path, text).symbols[1:]]


SAMPLES = {
    "a.kt": (
        """
        @Marked
        data class Cart(val id: Int, size: Int) {
            companion object {
                const val MOST = 1
            }
            fun total(): Int {
                val local = 1
                return local
            }
        }
        enum class Size { SMALL }
        interface Priced
        """,
        "class Cart 2-10, field Cart.id 2-2, constant Cart.MOST 4-4, method Cart.total 6-9, enum Size 11-11, "
        "constant Size.SMALL 11-11, interface Priced 12-12",
    ),
    "a.swift": (
        """
        struct Cart {
            let id: Int
            var total: Int { 1 }
            init() { done(.success(())) }
        }
        extension Cart {
            func clear() {}
        }
        enum Size { case small, large }
        """,
        "class Cart 1-5, field Cart.id 2-2, property Cart.total 3-3, method Cart.init 4-4, "
        "method Cart.clear 7-7, enum Size 9-9, constant Size.small 9-9, constant Size.large 9-9",
    ),
    "a.lua": (
        """
        local M = { open = function() end }
        function M:close()
          local count = 1
        end
        --[[ function hidden() end ]]
        """,
        "variable M 1-1, function M.open 1-1, method M.close 2-4",
    ),
    "a.rkt": (
        """
        (struct point (x y))
        (define ((curried a) b)
          (define inner 1))
        (define-syntax-rule (swap! a b) 0)
        (define cart% (class object% (define/public (total) 1)))
        """,
        "class point 1-1, function curried 2-3, macro swap! 4-4, class cart% 5-5, method cart%.total 5-5",
    ),
    "a.vb": (
        """
        Namespace Shop
            <Serializable>
            Public Class Cart
                Private count As Integer
                Public Property Name As String
                Public ReadOnly Property Total As Integer
                    Get
                        Dim local = 1
                    End Get
                End Property
                Public MustOverride Sub Save()
                Sub Add(item As Item,
                        count As Integer)
                    ' End Sub
                End Sub
            End Class
            Enum Size
                Small = 1
            End Enum
        End Namespace
        """,
        "class Cart 3-16, field Cart.count 4-4, property Cart.Name 5-5, property Cart.Total 6-10, "
        "method Cart.Save 11-11, method Cart.Add 12-15, enum Size 17-19, constant Size.Small 18-18",
    ),
    "a.sh": (
        """
        export HOME_DIR=/srv
        function build {
          local step=1
        }
        cat <<END
        hidden() { :; }
        END
        """,
        "variable HOME_DIR 1-1, function build 2-4",
    ),
    "a.html": (
        """
        <title>Shop</title>
        {% block body %}
        <form id="pay" action="{% url "pay" %}"><p>
          <input id=card><i id="{{ x }}">
        </form>
        {% endblock %}
        <script>"<b id='no'>"</script>
        """,
        "section Shop 1-1, section body 2-6, element pay 3-5, element card 4-4",
    ),
    "a.scss": (
        """
        $gap: 4px;
        .cart,
        .list { content: "}"; .inner { top: 0 } background: url(//a/b.png) }
        @media (min-width: 1px) {
          #pay { --accent: red }
        }
        @keyframes fade { from { top: 0 } }
        """,
        "variable $gap 1-1, selector .cart, .list 2-3, selector #pay 5-5, variable --accent 5-5, "
        "selector fade 7-7",
    ),
    "a.json": (
        """
        // A comment.
        {"scripts": {
          "test": {"deep": 1e+3}, /* more */
        }, "list": [{"no": 1}]}
        """,
        "key scripts 2-4, key scripts.test 3-3, key list 4-4",
    ),
    "a.yaml": (
        """
        jobs: &all # why
          test:
            deep: 1
          "a: b": 2

        text: |
          no: key
        {{- if .Values.on }}
        steps:
        - name: Build
          run: make
        - plain
        ---
        flow: {x: 1, y: {z: 2}}
        """,
        "key jobs 1-4, key jobs.test 2-3, key jobs.a: b 4-4, key text 6-7, key steps 9-12, "
        "key steps.Build 10-11, key flow 14-14, key flow.x 14-14, key flow.y 14-14",
    ),
    "a.toml": (
        '''
        owner = { name = "x" }
        [tool."a-b"]
        text = """
        no = 1"""

        # About the next.
        [[bin]]
        ''',
        "key owner 1-1, key owner.name 1-1, key tool.a-b 2-4, key tool.a-b.text 3-4, key bin 7-7",
    ),
    "postgres.sql": (
        """
        CREATE TABLE t (key text, price numeric(8, 2), CONSTRAINT pk PRIMARY KEY (key));
        CREATE OR REPLACE FUNCTION f() RETURNS trigger AS $body$
        BEGIN CREATE TABLE scratch (a int); END;
        $body$ LANGUAGE plpgsql;
        CREATE TRIGGER g AFTER INSERT ON t EXECUTE FUNCTION f();
        COPY t FROM stdin;
        it's
        \\.
        CREATE MATERIALIZED VIEW v AS SELECT 1;
        ALTER TABLE other ADD COLUMN note text, ADD CONSTRAINT fk FOREIGN KEY (a) REFERENCES t;
        """,
        "table t 1-1, column t.key 1-1, column t.price 1-1, function f 2-4, trigger g 5-5, view v 9-9, "
        "column other.note 10-10, constraint other.fk 10-10",
    ),
    "mysql.sql": (
        """
        CREATE TABLE `t` (`a b` int, KEY `by_a` (`a b`)) ENGINE=InnoDB; # CREATE TABLE no (a int);
        DELIMITER //
        CREATE DEFINER=`root`@`%` PROCEDURE p()
        BEGIN
          IF 1 THEN SELECT 1; END IF;
        END //
        DELIMITER ;
        /*!50001 CREATE VIEW `v` AS SELECT 1 */;
        """,
        "table t 1-1, column t.a b 1-1, function p 3-6, view v 8-8",
    ),
    "server.sql": (
        """
        CREATE TABLE [dbo].[Order Details] ([Id] [int])
        CREATE UNIQUE CLUSTERED INDEX ix ON [Order Details] (Id)
        GO
        CREATE PROC p @id int AS
        CREATE TABLE #scratch (a int);
        SELECT 1;
        GO
        """,
        "table Order Details 1-1, column Order Details.Id 1-1, index ix 2-2, function p 4-6",
    ),
    "sqlite.sql": (
        """
        CREATE TRIGGER g AFTER INSERT ON t BEGIN
          UPDATE t SET a = CASE WHEN 1 THEN 2 END;
        END;
        CREATE TABLE u (a);
        GRANT CREATE TABLE TO someone;
        """,
        "trigger g 1-3, table u 4-4, column u.a 4-4",
    ),
    "a.tf": (
        """
        variable "region" {}
        locals {
          name = "shop"
        }
        data "aws_ami" "base" {}
        resource "aws_vpc" "main" {
        }
        module "net" {}
        output "id" {}
        """,
        "variable var.region 1-1, variable local.name 3-3, data data.aws_ami.base 5-5, "
        "resource aws_vpc.main 6-7, module module.net 8-8, output output.id 9-9",
    ),
    "a.graphql": (
        '''
        """type No { a: Int }"""
        type User @key(fields: "id") {
          posts(first: Int = 1,
                after: String): [Post]
        }
        scalar Date
        union Any = User | Post
        enum Size { SMALL @deprecated }
        mutation Save { save }
        fragment Parts on User { posts }
        ''',
        "type User 2-5, field User.posts 3-4, type Date 6-6, type Any 7-7, enum Size 8-8, "
        "constant Size.SMALL 8-8, operation Save 9-9, fragment Parts 10-10",
    ),
    "a.md": (
        """
        ---
        title: Guide
        ---
        Shop
        ====

        ## [Install](x.md) `ken` ##
        ````sh
        ```
        # no
        ````
        <!--
        # no
        -->
        ## C# {#sharp}
        # End
        """,
        "key title 2-2, section Shop 4-15, section Shop.Install ken 7-14, section Shop.C# 15-15, "
        "section End 16-16",
    ),
    "my-cart.vue": (
        """
        <template>
          <p>{{ total( }}</p>
        </template>
        <script setup>
        function total() {}
        </script>
        """,
        "component MyCart 1-6, function total 5-5",
    ),
    "Cart.svelte": (
        """
        <p>{#if open}{total()}
        <script>
        </script>
        """,
        "component Cart 1-3",
    ),
}


@pytest.mark.parametrize("path", SAMPLES)
def test_symbols(path):
    text, symbols = SAMPLES[path]
    text = textwrap.dedent(text[1:])
    assert ", ".join(listing(path, text)) == symbols
    assert extract(path, text).error_line == 0


@pytest.mark.parametrize(
    ("path", "text", "doc"),
    [
        ("a.kt", "/**\n * Adds up.\n */\nfun total() = 1\n", "Adds up."),
        ("a.swift", "/// Adds up.\nfunc total() {}\n", "Adds up."),
        ("a.lua", "--- Adds up.\nfunction total() end\n", "Adds up."),
        ("a.vb", "''' <summary>Adds up.</summary>\nSub Total()\nEnd Sub\n", "Adds up."),
        ("a.sh", "#!/bin/sh\ntotal() { :; }\n", ""),
        ("a.sql", "-- Adds up.\nCREATE VIEW total AS SELECT 1;\n", "Adds up."),
        ("a.tf", 'output "total" {\n  description = "Adds up."\n}\n', "Adds up."),
        ("a.graphql", '"Adds up."\nscalar Total\n', "Adds up."),
    ],
)
def test_docs(path, text, doc):
    assert extract(path, text).symbols[1].doc == doc


def test_a_huge_data_file_keeps_its_top_level_and_all_its_words():
    text = "".join(f"part{n}:\n" + "".join(f"  key{n}x{m}: 1\n" for m in range(100)) for n in range(50))
    facts = extract("a.yaml", text)
    assert len(facts.symbols) == 1 + MAX_MINOR_SYMBOLS
    assert facts.symbols[-1].name == "part49"
    assert b"key49x99" in facts.texts[-1]


def test_cargo_says_where_its_modules_are():
    text = """
        [package]
        name = "shop"
        version = "1.0.0"
        [[bin]]
        path = "src/cli.rs"
        [workspace.dependencies]
        price = { path = "price", since = 2020-01-01 }
        """
    assert extract("a/Cargo.toml", text).interface.manifest == {
        "package": {"name": "shop"},
        "bin": [{"path": "src/cli.rs"}],
        "workspace": {"dependencies": {"price": {"path": "price", "since": "2020-01-01"}}},
    }
    assert extract("other.toml", text).interface.manifest is None


def texts_in(path):
    """The sample, and the files of its language's cases."""
    yield textwrap.dedent(SAMPLES[path][0])
    for suite in Path(__file__).parent.glob(f"cases/{registry.language_name(path, {})}/*.txt"):
        parts = re.split(r"^--- (.+)\n", suite.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]
        yield from (
            text for name, text in zip(parts[::2], parts[1::2], strict=True) if name[-3:] == path[-3:]
        )


@pytest.mark.parametrize("path", SAMPLES)
def test_mangled_text_yields_sound_facts(path):
    chance = random.Random(path)
    texts = [re.findall(r"\w+|\s+|.", text) for text in texts_in(path)]
    for _ in range(40):
        pieces = list(chance.choice(texts))
        for _ in range(chance.randint(1, 6)):
            place = chance.randint(0, len(pieces))
            pieces[place : place + chance.choice([0, 1, 3, 500])] = chance.choices([*pieces, "é", "\n"], k=2)
        text = "".join(pieces)
        facts = extract(path, text)
        identifiers = {symbol.id for symbol in facts.symbols}
        assert len(identifiers) == len(facts.symbols) == len(facts.texts), text
        for symbol in facts.symbols[1:]:
            assert symbol.parent in identifiers, text
            assert 1 <= symbol.first_line <= symbol.line <= symbol.end_line, text
        assert all(reference.source in identifiers for reference in facts.references), text
