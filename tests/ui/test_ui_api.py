"""`ken ui` as a program sees it: the API, who gets in, and the port."""

import json
import socket

import pytest

from codeken.operations import Surface
from codeken.operations._table import all_operations
from codeken.surfaces.web.openapi import description

SECRET = "ghp_" + "k3Xq9Lm2Vb7Nc4Zs8Dt1Fg6Hj0Kp5Rw3Ye7U"


def test_an_operation_answers_as_its_command_does(shop, serve):
    server = serve(shop)
    expected = shop.json("callers", "Cart.total")
    assert server.get("/api/callers", ref="Cart.total").json == expected
    assert server.post("/api/callers", ref="Cart.total").json == expected
    text = server.get("/api/show", {"Accept": "text/plain"}, refs=["Cart.total", "checkout"], level=1).text
    assert text.strip() == shop.ken("show", "Cart.total", "checkout", "--level", "1").out.strip()

    shop.write("shop/late.py", "def just_written(): ...\n")
    assert server.get("/api/find", query="just_written").json["symbols"][0]["path"] == "shop/late.py"

    for route, arguments, status, words in [
        ("callers", {"ref": "chekout"}, 404, "did you mean shop/orders.py#checkout"),
        ("callers", {}, 400, "ref"),
        ("callers", {"ref": "Cart", "limit": "many"}, 400, "limit"),
        ("calers", {}, 404, "did you mean callers"),
        ("status", {"in": "other"}, 400, "no repository"),
        ("status", {"all": True}, 400, "shows one repository"),
    ]:
        reply = server.get(f"/api/{route}", **arguments)
        assert (reply.status, words in reply.json["error"]) == (status, True), reply
    quiet = server.get("/api/callers", {"Ken-Status": "1"}, ref="chekout")
    assert (quiet.status, quiet.headers["Ken-Status"]) == (200, "404")
    assert server.send("POST", "/api/find", "[1").status == 400
    assert server.send("POST", "/api/find", " " * 1_100_000).status == 413


def test_only_the_own_page_with_the_token_gets_in(shop, serve):
    server = serve(shop)
    for route in ("/api/status", "/api/server", "/api/events", "/api/openapi.json"):
        assert server.get(route, {"Authorization": None}).status == 401
        assert server.get(route, {"Authorization": "Bearer wrong"}).status == 401
    assert server.get("/api/status", {"Authorization": None}, token=server.token).status == 200
    for header in (
        {"Host": f"shop.example:{server.port}"},
        {"Host": f"127.0.0.1.shop.example:{server.port}"},
        {"Origin": "https://shop.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ):
        assert [server.get(route, header).status for route in ("/", "/api/status")] == [403, 403]
    assert server.get("/api/status", {"Origin": f"http://127.0.0.1:{server.port}"}).status == 200
    page = server.get("/symbol", {"Authorization": None})
    assert server.token not in page.text
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]


def test_a_get_changes_nothing_and_no_request_reads_past_the_graph(shop, serve, tmp_path):
    (tmp_path / "outside.py").write_text("OUTSIDE = 'not for the page'\n")
    (shop.root / "linked.py").symlink_to(tmp_path / "outside.py")
    shop.write({".env": "PASSWORD=not for the page\n", "shop/keys.py": f"KEY = '{SECRET}'\n"})
    server = serve(shop)

    assert server.get("/api/note_add", ref="Cart", text="Made by a GET").status == 405
    assert server.get("/api/index", force=True).status == 405
    assert shop.json("note", "list")["notes"] == []
    assert server.post("/api/note_add", ref="Cart", text="Made by a POST").status == 200
    assert [note["text"] for note in shop.json("note", "list")["notes"]] == ["Made by a POST"]

    for path in ("../outside.py", str(tmp_path / "outside.py"), "linked.py", ".env", "shop/keys.py"):
        replies = [server.get("/api/xref", ref=path), server.get("/api/show", refs=path)]
        replies += [server.get(f"/api/{name}", path=path) for name in ("read", "outline")]
        replies += [server.get("/api/diff", path=path, patch=True), server.get(f"/static/{path}")]
        assert not [reply for reply in replies if "not for the page" in reply.text or SECRET in reply.text]
        assert 500 not in [reply.status for reply in replies]
    assert server.get("/static/../guard.py").status == 404
    assert server.get("/api/usage", clear=True).status == 400


def test_each_epoch_is_an_event(shop, serve):
    with serve(shop).open("GET", "/api/events") as stream:
        states = (json.loads(line[5:]) for line in stream if line.startswith(b"data:"))
        assert next(states)["repositories"][0]["epoch"] == 1
        shop.write("shop/late.py", "def just_written(): ...\n")
        assert next(states)["repositories"][0]["files"] == 4


def test_the_description_holds_every_operation_and_every_schema_that_it_names():
    described = description()
    assert {f"/api/{operation.name}" for operation in all_operations(Surface.WEB)} <= described[
        "paths"
    ].keys()
    assert not {"/api/run", "/api/init", "/api/config_set", "/api/snapshot_save"} & described["paths"].keys()
    named = {part.split('"')[0] for part in json.dumps(described).split("#/components/schemas/")[1:]}
    assert named == described["components"]["schemas"].keys()


def test_a_server_of_several_answers_for_one_or_for_all(folder, till, serve):
    server = serve(folder)
    assert {"money", "till"} <= {one["name"] for one in server.get("/api/server").json["repositories"]}
    assert server.get("/api/show", refs="Purse", **{"in": "money"}).status == 200
    assert server.get("/api/show", refs="print_receipt", **{"in": "money"}).status == 404
    links = server.get("/api/links", all=True, sites=True).json["links"]
    assert {(link["repo"], link["target_repo"]) for link in links} == {("till", "money")}
    assert server.get("/api/status", workspace="another").status == 400


def test_a_port_that_was_asked_for_is_never_swapped(shop, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert f"cannot listen on port {port}" in shop.ken("ui", "--port", port).err
        monkeypatch.setenv("PORT", port)
        assert f"cannot listen on port {port}" in shop.ken("ui").err
    monkeypatch.setenv("PORT", "eighty")
    assert shop.ken("ui").code == 2


def test_a_link_to_a_question_is_checked_and_leads_to_the_running_server(shop, serve):
    early = shop.json("ask", "--link", "who calls Cart.total")
    assert not early["is_served"]
    server = serve(shop)
    assert early["url"].endswith(server.token)
    link = shop.ken("ask", "--link", "who calls Cart.total").out.strip()
    assert link == server.address_of("/search", ask="who calls Cart.total")
    for question in ("who calls checkout", "what is the flurb of Cart"):
        run = shop.ken("ask", "--link", question)
        assert (run.code, run.out) == (1, "")
    server.stop()
    assert serve(shop, "--new-token").token != server.token


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_cross_references_and_patches_count_lines_alike(shop, ending):
    lines = ["from shop.cart import Cart", "", "def refund(cart: Cart):", "    return -cart.total(0)", ""]
    shop.write("shop/refunds.py", ending.join(lines))
    found = shop.json("xref", "refund")
    names = {target["handle"]: target["name"] for target in found["targets"]}
    assert [(link["line"], names[link["target"]]) for link in found["links"]] == [
        (3, "refund"),
        (3, "Cart"),
        (4, "Cart.total"),
    ]
    assert [owner["name"] for owner in found["owners"]] == ["shop/refunds.py"]
    (hunk,) = shop.json("diff", "--patch")["hunks"]
    assert (hunk["new_line"], hunk["lines"]) == (1, [f"+{line}" for line in lines[:-1]])
