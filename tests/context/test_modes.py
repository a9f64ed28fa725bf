import pytest

STEPS = "".join(f"    step{n} = {n}\n" for n in range(12))
FILES = {
    "app/prices.py": f"""from app.rates import lookup
def discount(price):
{STEPS}    return price * lookup()
def surcharge(amount):
    return amount
""",
    "app/rates.py": "def lookup():\n    return 0.5\n",
    "app/views.py": "from app.prices import discount\ndef page():\n    return discount(3)\n",
    "tests/test_prices.py": "from app.prices import discount\ndef test_it():\n    assert discount(2) == 1\n",
}


@pytest.fixture
def app(repo):
    repo.write(FILES).commit()
    return repo


def packed(repo, *arguments):
    return {symbol["name"]: symbol for symbol in repo.json("context", *arguments)["symbols"]}


def test_plan_lists_the_rest_of_the_file(app):
    assert "surcharge" not in packed(app, "the discount is wrong")
    assert packed(app, "the discount is wrong", "--mode", "plan")["surcharge"]["form"] == "signature"


def test_debug_gives_the_source_of_what_is_called(app):
    assert packed(app, "discount", "--mode", "plan")["lookup"]["form"] == "signature"
    assert packed(app, "discount", "--mode", "debug")["lookup"]["form"] == "body"


def test_review_needs_no_text_and_gives_the_change_with_its_callers(app):
    app.write("app/prices.py", FILES["app/prices.py"].replace("price *", "price /"))
    found = packed(app, "--mode", "review")
    assert [found[name]["reason"] for name in ("discount", "page", "test_it")] == ["changed", "user", "test"]
    assert found["page"]["form"] == "body"


def test_audit_favours_code_that_changes_often(repo):
    for number in range(3):
        branches = "".join(f"    if a > {n}:\n        a -= 1\n" for n in range(9 + number))
        repo.write("busy.py", f"def other(a):\n{branches}\ndef settle():\n    return 1\n")
        repo.write("calm.py", "def settle():\n    return 'ledger'\n").commit()

    def ranked(*flags):
        return [s["path"] for s in repo.json("context", "settle a ledger", *flags)["symbols"]]

    assert ranked()[0] == "calm.py"
    assert "busy.py" in ranked("--mode", "audit")


def test_security_favours_sensitive_code(repo):
    repo.write("a.py", "def report_title(report):\n    return report.upper()\n")
    repo.write("b.py", "import subprocess\ndef send(report):\n    subprocess.run(report, shell=True)\n")
    repo.write("c.py", "def keep(report):\n    return [report]\n")
    names = list(packed(repo, "the report", "--mode", "security"))
    assert names.index("send") < [*names, "keep"].index("keep")
    assert repo.json("pack")["files"][0]["path"] == "a.py"
    assert repo.json("pack", "--mode", "security")["files"][0]["path"] == "b.py"


def test_the_working_set_joins_the_matches(app):
    app.write("app/new.py", "def greeting():\n    return 'hello'\n")
    assert "greeting" not in packed(app, "surcharge")
    assert {"greeting", "surcharge"} <= packed(app, "surcharge", "--working-set").keys()
    app.commit()
    assert app.ken("context", "--working-set").code == 1
    assert "greeting" in packed(app, "--base", "HEAD~1")


def test_explain_accounts_for_every_token(app):
    result = app.json("context", "the discount is wrong")
    assert sum(result["spent"].values()) == result["tokens"]
    told = app.ken("context", "the discount is wrong", "--explain").out
    assert f"~{result['tokens']} of 4,000 tokens" in told
    assert "body  match  app/prices.py#discount" in told


def test_a_task_about_a_concept_gets_code_that_never_says_the_word(repo):
    repo.write(
        "a.py",
        "import threading\nguard = threading.Lock()\ndef bump():\n    guard.acquire()\n    guard.release()\n",
    )
    repo.write("b.py", "def other():\n    return 1\n")
    assert packed(repo, "mutual exclusion")["bump"]["reason"] == "concept"


class TestArtifacts:
    @pytest.fixture
    def app(self, app):
        tables = "CREATE TABLE coupons (code TEXT, expiry DATE);\nCREATE TABLE users (name TEXT);\n"
        config = (
            '[artifacts]\nschema = "db/*.sql"\napi = { path = "spec.yaml", about = "Public endpoints" }\n'
        )
        return app.write({"db/main.sql": tables, "spec.yaml": "refunds:\n  post: {}\n", "ken.toml": config})

    def test_they_are_listed_and_shown(self, app):
        listed = app.json("artifacts", "list")["artifacts"]
        assert [(one["name"], one["paths"]) for one in listed] == [
            ("schema", ["db/main.sql"]),
            ("api", ["spec.yaml"]),
        ]
        assert (
            app.ken("artifacts", "show", "API").out
            == "Public endpoints\n## spec.yaml\nrefunds:\n  post: {}\n"
        )
        missing = app.ken("artifacts", "show", "shema")
        assert missing.code == 1 and "did you mean schema" in missing.out + missing.err

    def test_context_draws_on_one_that_is_named_or_that_matches(self, app):
        assert "spec.yaml" not in app.ken("context", "the discount is wrong").out
        assert "post: {}" in app.ken("context", "offer the discount in the api").out
        assert packed(app, "a surcharge on refunds")["refunds"]["reason"] == "artifact api"

    def test_they_cannot_name_a_secret_or_a_file_outside(self, app):
        app.write(".env", "KEY=hunter2\n").write("ken.toml", '[artifacts]\nenv = ".env"\n')
        shown = app.ken("artifacts", "show", "env")
        assert shown.code == 1 and "hunter2" not in shown.out
        for entry in ('x = "../x.sql"', "x = 3", 'x = { pth = "a" }'):
            assert app.write("ken.toml", f"[artifacts]\n{entry}\n").ken("artifacts", "list").code == 2
