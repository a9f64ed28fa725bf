"""Memory, and what neither it nor a note accepts."""

import pytest

from codeken.knowledge.admission import holds_a_secret
from codeken.surfaces.mcp.connection import Connection

# In two parts, so that no scanner takes them for real ones.
TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
KEY = "-----BEGIN " + "RSA PRIVATE KEY-----\nMIIEowIBAAKCAQEA7"


def ids(project, *arguments, **options):
    return [memory["id"] for memory in project.json(*arguments, **options)["memories"]]


def test_add_list_search_edit_and_rm(shop):
    assert (
        shop.ken("memory", "add", "Money is kept in whole cents").out == "kept decision p1 for this project\n"
    )
    shop.ken("memory", "add", "Money is kept in whole cents")
    shop.ken("memory", "add", "Move the invoices to C++", "--kind", "plan")
    shop.ken("memory", "add", "Short", "commit", "subjects", "--kind", "preference", "--scope", "user")
    assert sorted(ids(shop, "memory", "list")) == ["p1", "p2", "u1"]
    assert ids(shop, "memory", "list", "--kind", "plan") == ["p2"]
    assert ids(shop, "memory", "search", "invoicing") == ids(shop, "memory", "search", "c++") == ["p2"]
    assert shop.ken("memory", "search", '" OR *%').code == 1

    shop.ken("memory", "edit", "p2", "Drop the invoices")
    shop.ken("memory", "edit", "2", "--kind", "decision")
    assert shop.ken("memory", "search", "drop").out == "p2 decision: Drop the invoices\n"
    assert [shop.ken("memory", "rm", *given).code for given in (["p1", "u9"], ["x"], ["p1", "u1"])] == [
        1,
        2,
        0,
    ]
    assert ids(shop, "memory", "list") == ["p2"]
    assert not (shop.root / ".ken").exists()


def test_the_users_memory_is_in_every_project_and_for_its_owner_alone(shop, folder, home):
    assert shop.ken("memory", "add", "Tabs", cwd=home).code == 2
    assert shop.ken("memory", "add", "Tabs", "--scope", "user", cwd=home).code == 0
    shop.ken("memory", "add", "Cents")
    assert ids(folder, "memory", "list") == ids(shop, "memory", "list", cwd=home) == ["u1"]
    assert [(home / name).stat().st_mode & 0o077 for name in ("ken", "ken/state.db")] == [0, 0]


def test_context_includes_the_memory_that_fits_the_task(shop):
    shop.ken("memory", "add", "Taxes are always rounded down")
    shop.ken("memory", "add", "Never add code to the deploy scripts")
    shop.ken("memory", "add", "Name tax rates in percent", "--scope", "user", "--kind", "preference")
    assert ids(shop, "context", "add code to round the tax of the total") == ["p1", "u1"]
    assert shop.ken("context", "round the tax").out.startswith("## memory\np1 decision: Taxes are always")
    assert ids(shop, "context", "checkout") == []
    assert ids(shop, "context", "deploying") == ["p2"]


@pytest.mark.parametrize(
    "text",
    [
        f"use {TOKEN} for CI",
        KEY,
        "DB_PASSWORD=hunter2!",
        "password=swordfish",
        "The staging password is Tr0ub4dor&3.",
        "the password for the admin user is hunter22",
        "Password: hunter2 on staging",
        "log in with password hunter2",
        'the password is "swordfish"',
        "The API key is 9f8a7b6c5d4e3f2a1b0c",
        "pw: Tr0ub4dor&3",
        "mysql -u root -pTr0ub4dor3",
        "curl -s -u admin:hunter22 localhost",
        "postgres://shop:s3cretpw@db.example/shop",
    ],
)
def test_a_secret_is_known(text):
    assert holds_a_secret(text)


@pytest.mark.parametrize(
    "text",
    [
        "The password is hashed with bcrypt",
        "The password is case-insensitive, and the token is base64-encoded.",
        "The password is SHA256-hashed",
        "password: at least 12 characters; the password is 12-64 characters long",
        "The password is `settings.DB_PASSWORD`, or password=os.environ['DB_PASSWORD']",
        "The token is $GITHUB_TOKEN, and the secret is in vault/prod/shop",
        "The password is read/written in auth/login.py:12",
        "Log in with mysql -u root -p shop, mysql --port=3307 -p$DB_PASSWORD or curl -u admin:$PW",
        "Fixed in commit 9f8a7b6c5d4e3f2a1b0c",
    ],
)
def test_talk_of_secrets_is_none(text):
    assert not holds_a_secret(text)


def test_no_command_stores_or_repeats_a_secret(shop):
    shop.ken("memory", "add", "Harmless")
    for command in ("note add Cart", "note add Cart Fine --author", "memory add", "memory edit p1"):
        run = shop.ken(*command.split(), TOKEN)
        assert (run.code, "password, key or token" in run.err, TOKEN in run.err) == (2, True, False)
    assert TOKEN.encode() not in (shop.root / ".git/ken/state.db").read_bytes()


def test_an_agent_adds_but_never_removes(shop):
    connection = Connection(shop.root, refresh=True)
    connection.start()

    def more(operation, **arguments):
        return connection.call("more", {"operation": operation, "arguments": arguments})

    assert more("note_add", ref="Cart", text="Not thread-safe").text == "kept note 1 on shop/cart.py#Cart\n"
    assert not more("memory_add", text="Whole cents").is_error
    assert more("note_list").text == "note 1 on shop/cart.py#Cart (agent): Not thread-safe\n"
    assert all(more(name, ids=[1]).is_error for name in ("note_rm", "memory_rm"))
    assert more("note_rm", ids=[1]).text == "`ken note rm` is not offered to agents; ask the user to run it"
    assert ids(shop, "memory", "list") == ["p1"]
