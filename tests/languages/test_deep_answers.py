"""Refs as each language spells them, and types whose members lie in several places."""

import pytest

GO = {
    "go.mod": "module example.com/shop\n",
    "cart.go": "package shop\ntype Cart struct{}\nfunc Open() *Cart { return nil }\n",
    "total.go": "package shop\nfunc (c *Cart) Total() {}\n",
    "use.go": "package shop\nfunc order() { Open().Total() }\n",
    "old/cart.go": "package old\ntype Cart struct{}\nfunc Open() Cart { return Cart{} }\n",
    "old/from.go": 'package old\nimport "example.com/shop"\nfunc (c Cart) From(o *shop.Cart) {}\n',
    "old/use.go": "package old\nfunc other() { Open().From(nil) }\n",
}
RUST = {
    "Cargo.toml": '[package]\nname = "web-shop"\n',
    "src/lib.rs": "mod cart;\nmod total;\nmod user;\npub use cart::Cart;\n",
    "src/cart.rs": "pub struct Cart;\npub fn open() -> Cart { Cart }\n",
    "src/total.rs": "impl crate::Cart { pub fn total(&self) {} }\n",
    "src/user.rs": "fn order() { crate::cart::open().total() }\n",
}
CPP = {
    "cart.h": "namespace store { struct Cart { void Total(); }; Cart Open(); }\n",
    "cart.cc": '#include "cart.h"\nnamespace store { void Cart::Total() {} }\n',
    "use.cc": '#include "cart.h"\nvoid order() { store::Open().Total(); }\n',
}
CSHARP = {
    "Cart.cs": "namespace Acme.Sales; partial class Cart {}\n",
    "Shop.cs": "namespace Acme.Sales; class Shop { public static Cart Open() => null; }\n",
    "Cart.Totals.cs": "namespace Acme.Sales; partial class Cart { public void Total() {} }\n",
    "Use.cs": "namespace Acme.Sales; class Use { void order() { Shop.Open().Total(); } }\n",
}


@pytest.mark.parametrize(
    ("files", "ref", "path"),
    [
        (GO, "(*Cart).Total", "total.go"),
        (GO, "shop.(*Cart).Total", "total.go"),
        (GO, "http.Cart.Total", None),
        (RUST, "web_shop::Cart::total", "src/total.rs"),
        (RUST, "crate::cart::open", "src/cart.rs"),
        (RUST, "File::open", None),
        (CPP, "store::Cart::Total", "cart.cc"),
        (CPP, "std::Cart", None),
        (CSHARP, "Acme.Sales.Cart.Total", "Cart.Totals.cs"),
        (
            {"lib/shop.rb": "module Shop; end\n", "lib/shop/cart.rb": "module Shop; end\n"},
            "Shop",
            "lib/shop.rb",
        ),
    ],
)
def test_a_ref_may_be_qualified_as_in_code(folder, files, ref, path):
    run = folder.write(files).ken("callers", ref)
    assert f"  {path}:" in run.out.splitlines()[0] if path else "no symbol" in run.err


@pytest.mark.parametrize(
    ("files", "ref"), [(GO, "cart.go#Cart"), (RUST, "Cart"), (CPP, "Cart"), (CSHARP, "Cart")]
)
def test_a_type_stands_for_the_methods_that_are_defined_apart(folder, files, ref):
    out = folder.write(files).ken("impact", ref, "--depth", 1).out
    assert "order  calls Cart." in out
    assert "other" not in out
    assert "overrides" not in out


@pytest.mark.parametrize(("attribute", "is_called"), [("", False), ("#[macro_export]", True)])
def test_a_private_macro_does_not_shadow_a_standard_one_elsewhere(folder, attribute, is_called):
    folder.write(RUST | {"src/total.rs": f"{attribute} macro_rules! write {{ () => {{}} }}\n"})
    folder.write("src/user.rs", 'fn order() { write!(out, "a"); }\n')
    assert ("src/user.rs" in folder.ken("callers", "write").out) == is_called


@pytest.mark.parametrize("pipe", [" |\n", " \\\n | ", " | # next\n"])
def test_an_endless_shell_pipeline_takes_little_memory(folder, pipe):
    resource = pytest.importorskip("resource")
    folder.write("a.sh", "f() { :; }\n" + pipe.join(["cat x"] * 15_000) + " |\n)\ng() { f; }\n")
    process = folder.spawn(
        "callers", "f", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    )
    out, err = process.communicate(timeout=60)
    assert b" g  " in out, err
