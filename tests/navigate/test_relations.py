"""callers, callees, refs, deps and flow."""

from codeken.core.tokens import estimate


def sites(calls, key="caller"):
    return [(call[key]["name"], call["line"]) for call in calls]


def test_proven_and_possible_callers_are_kept_apart(store):
    result = store.json("callers", "Cart.total")
    assert sites(result["calls"]) == [("GiftCart.total", 35), ("checkout", 7)]
    assert [(call["caller"]["name"], call["via"]) for call in result["possible"]] == [
        ("Basket.is_free", "Basket.total"),
        ("quote", "Basket.total"),
        ("checkout", None),
    ]
    assert store.ken("callers", "Cart.total").out.splitlines()[-3:-1] == [
        "possible: 1 call of that name on an unknown receiver",
        "shop/orders.py:6 checkout  meter.total(1)",
    ]


def test_a_super_call_is_no_possible_call_of_the_override(store):
    possible = store.json("callers", "GiftCart.total")["possible"]
    assert {call["caller"]["name"] for call in possible} == {"Basket.is_free", "quote", "checkout"}


def test_no_callers_is_an_answer_that_counts_what_stayed_unresolved(store):
    run = store.ken("callers", "quote")
    assert run.code == 0
    assert "no callers" in run.out and "no call of that name stayed unresolved" in run.out
    assert "1 other use" in run.out


def test_a_local_function_has_no_possible_callers(repo):
    repo.write("a.py", "def outer(x):\n    def step(): pass\n    x.step()\n")
    assert repo.json("callers", "step")["possible"] == []


def test_constructors_properties_and_overloads_have_callers(store):
    assert sites(store.json("callers", "Cart")["calls"]) == [("new_order", 16)]
    assert sites(store.json("callers", "Cart.__init__")["calls"]) == [("new_order", 16)]
    assert sites(store.json("callers", "Cart.size")["calls"]) == [("new_order", 17)]
    assert len(store.json("callers", "shop/money.py:9")["calls"]) == 2


def test_a_call_in_a_lambda_belongs_to_the_nearest_named_function_or_the_file(repo):
    repo.write("a.py", "def f(): pass\ndef g(): return map(lambda x: f(), [])\nprint(lambda: f())\n")
    assert sites(repo.json("callers", "f")["calls"]) == [("g", 2), ("a.py", 3)]


def test_a_hub_is_whole_as_data_and_cut_as_text(repo):
    repo.write("a.py", "def hub(): pass\n" + "".join(f"def f{n}(): hub()\n" for n in range(900)))
    assert len(repo.json("callers", "hub")["calls"]) == 900
    assert "... 860 more calls; raise --limit" in repo.ken("callers", "hub").out
    for command in ("callers", "refs"):
        out = repo.ken(command, "hub", "--limit", 10**30, "--budget", 200).out
        assert estimate(out) <= 200 and "shows all" in out


def test_callees_tell_proven_outside_and_unresolved_calls_apart(store):
    result = store.json("callees", "checkout")
    assert set(sites(result["calls"], "callee")) == {("format_price", 7), ("Cart.total", 7)}
    assert result["unresolved"] == [{"name": "total", "line": 6}]
    assert store.json("callees", "Cart")["outside"] == [{"name": "logging.info", "line": 21}]


def test_refs_label_each_use(store):
    uses = [(use["role"], use["user"]["name"]) for use in store.json("refs", "Cart")["refs"]]
    assert uses == [
        ("inherit", "GiftCart"),
        ("call", "new_order"),
        ("type", "checkout"),
        ("import", "shop/orders.py"),
    ]
    assert ("Cart.size", 30) in sites(store.json("refs", "Cart.items", "--role", "write")["refs"], "user")
    assert sites(store.json("refs", "CURRENCY")["refs"], "user") == [("format_price", 18)]


def test_refs_reach_subclasses_at_any_depth(store):
    uses = store.json("refs", "Basket", "--role", "inherit")["refs"]
    assert [(use["user"]["name"], use["via"]) for use in uses] == [("Cart", None), ("GiftCart", "Cart")]


def depths(repo, *arguments):
    return [(file["depth"], file["path"]) for file in repo.json("deps", *arguments)["files"]]


def test_deps_go_either_way_to_any_depth(store):
    assert depths(store, "shop/cli.py") == [(1, "shop/orders.py")]
    assert depths(store, "shop/cli.py", "--depth", 9) == [
        (1, "shop/orders.py"),
        (2, "shop/cart.py"),
        (2, "shop/money.py"),
    ]
    assert depths(store, "shop/cart.py", "--reverse", "--depth", 2) == [
        (1, "shop/orders.py"),
        (2, "shop/cli.py"),
        (2, "tests/test_orders.py"),
    ]
    assert depths(store, "shop", "--reverse") == [(1, "tests/test_orders.py")]
    assert store.json("deps", "Cart")["packages"] == ["logging"]


def test_cycles_end(repo):
    repo.write({"a.py": "import b\ndef f(): b.g()\n", "b.py": "import a\ndef g(): a.f()\n"})
    assert depths(repo, "a.py", "--depth", 10**9) == [(1, "b.py")]
    tree = repo.json("flow", "f", "--depth", 100)["tree"]
    assert [(step["symbol"]["name"], step["repeated"]) for step in tree] == [
        ("f", False),
        ("g", False),
        ("f", True),
    ]


def test_a_call_tree_says_what_its_depth_hid(store):
    tree = store.json("flow", "start", "--depth", 2)["tree"]
    assert [(step["depth"], step["symbol"]["name"], step["hidden"]) for step in tree] == [
        (0, "start", 0),
        (1, "new_order", 0),
        (2, "Cart.__init__", 0),
        (2, "Cart.size", 0),
        (2, "checkout", 2),
    ]


def routes(repo, *arguments):
    paths = repo.json("flow", *arguments)["paths"]
    return [" ".join(step["symbol"]["name"] + "?" * step["possible"] for step in path) for path in paths]


def test_paths_come_shortest_first_and_mark_overrides(store):
    assert set(routes(store, "checkout", "rounded")) == {
        "checkout format_price rounded",
        "checkout Cart.total rounded",
    }
    assert routes(store, "quote", "rounded") == ["quote Cart.total? rounded"]
    assert store.json("flow", "checkout", "rounded", "--limit", 1)["more"]


def test_no_path_is_a_negative_answer(store):
    run = store.ken("flow", "rounded", "checkout")
    assert run.code == 1 and run.out.startswith("no path from rounded to checkout")
