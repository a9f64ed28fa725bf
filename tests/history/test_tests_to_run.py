import pytest

PROJECT = {
    "shop/__init__.py": "",
    "shop/price.py": "def total(items):\n    return sum(items)\n\ndef rounded(x):\n    return x\n",
    "shop/cart.py": "from shop.price import total\n\ndef checkout():\n    return total([1])\n",
    "shop/mail.py": "def send():\n    return 1\n",
    "tests/conftest.py": """
        import pytest
        from shop.cart import checkout

        @pytest.fixture
        def order():
            return checkout()
        """,
    "tests/helpers.py": "from shop.price import total\n\ndef two():\n    return total([2])\n",
    "tests/test_sums.py": "from shop.price import total\n\ndef test_it():\n    assert total([]) == 0\n",
    "tests/test_orders.py": "def test_it(order):\n    assert order\n",
    "tests/test_post.py": "from shop.mail import send\n\ndef test_it():\n    assert send()\n",
}


@pytest.fixture
def project(repo):
    for path, text in PROJECT.items():
        repo.write(path, text)
    repo.write({f"data/{number}.txt": "" for number in range(30)}).commit()
    return repo


def reasons(repo, *arguments):
    return {
        test["path"]: test["reason"].partition(";")[0] for test in repo.json("tests", *arguments)["tests"]
    }


def test_calls_rank_above_fixtures_and_helpers_are_not_listed(project):
    assert list(reasons(project, "total").items()) == [
        ("tests/test_sums.py", "calls total"),
        ("tests/test_orders.py", "reaches total through the fixture order"),
    ]


def test_piped_it_prints_bare_paths_that_no_budget_cuts(project):
    project.write("shop/price.py", PROJECT["shop/price.py"].replace("sum(items)", "sum(items) + 0"))
    assert project.ken("tests", "--diff", "--budget", 20) == (
        0,
        "tests/test_sums.py\ntests/test_orders.py\n",
        "",
    )
    assert project.ken("tests", "--diff", "--limit", 1).out == "tests/test_sums.py\n"
    assert "tests/test_sums.py  calls total" in project.ken("tests", "--diff", "--explain").out


def test_no_change_prints_nothing_for_xargs(project):
    assert project.ken("tests", "--diff") == (0, "", "no test is tied to the change\n")


def test_piped_paths_work_from_the_current_folder(project):
    assert project.ken("tests", "total", "--limit", 1, cwd="tests").out == "test_sums.py\n"
    assert project.ken("tests", "total", "--limit", 1, cwd="shop").out == "../tests/test_sums.py\n"
    assert project.json("tests", "total", cwd="shop")["tests"][0]["path"] == "tests/test_sums.py"


def test_a_data_file_brings_the_tests_that_name_it(project):
    project.write(
        {"tests/pages/bill.html": "<p>", "tests/test_a.py": 'def test_it(): open("pages/bill.html")\n'}
    )
    project.commit()
    project.write("tests/test_b.py", 'def test_it(): open("waybill.html", "bill")\n').commit()
    project.write("tests/pages/bill.html", "<p>Paid")
    assert reasons(project, "--diff") == {"tests/test_a.py": "names bill.html"}


def test_the_tests_of_deleted_code_are_listed_and_deleted_tests_are_not(project):
    project.remove("shop/mail.py")
    project.remove("tests/test_sums.py")
    assert list(reasons(project, "--diff")) == ["tests/test_post.py"]


def test_an_edited_test_comes_first_and_an_edited_fixture_brings_its_users(project):
    project.write("tests/test_post.py", PROJECT["tests/test_post.py"] + "    assert 1\n")
    project.write(
        "tests/conftest.py", project.read("tests/conftest.py").replace("checkout()", "checkout() + 1")
    )
    assert reasons(project, "--diff") == {
        "tests/test_post.py": "was edited",
        "tests/test_orders.py": "uses order",
    }


def test_history_and_names_find_tests_that_no_edge_does(project):
    project.write("tests/test_mail.py", "def test_by_name(): ...\n").commit()
    for number in range(3):
        project.write(
            {"shop/mail.py": f"def send():\n    return {number}\n", "tests/test_cli.py": f"x = {number}\n"}
        )
        project.commit()
    found = reasons(project, "shop/mail.py")
    assert found["tests/test_cli.py"] == "changed with shop/mail.py in 3 of 3 commits"
    assert found["tests/test_mail.py"] == "is named like shop/mail.py"


def test_a_rare_word_of_the_edit_finds_its_test(project):
    project.write("tests/test_env.py", 'def test_it(env):\n    env["SMTP_RELAY_HOST"] = 1\n').commit()
    project.write("shop/mail.py", 'def send():\n    return "SMTP_RELAY_HOST"\n')
    assert reasons(project, "--diff")["tests/test_env.py"] == "mentions `SMTP_RELAY_HOST`"


def test_the_settings_of_a_tool_call_for_no_test_and_are_one_change(project):
    project.write("tests/test_hooks.py", 'def test_it(env):\n    env["PostToolUse"] = 1\n').commit()
    project.write(".agent/hooks.json", '{"hooks": {"PostToolUse": []}}')
    assert project.ken("tests", "--diff").out == ""
    changes = [line for line in project.ken("impact", "--diff").out.splitlines() if "hooks.json" in line]
    assert len(changes) == 1


def test_a_test_that_is_named_after_a_word_of_the_edit_is_listed(project):
    project.write("tests/test_invoices.py", "def test_it(): ...\n").commit()
    project.write("shop/mail.py", "def send(invoice):\n    invoice.paid = True\n    return invoice\n")
    assert reasons(project, "--diff")["tests/test_invoices.py"] == "is named like a word of that code"


def test_it_works_without_git_and_for_tests_that_go_by_folder(folder):
    folder.write(
        {
            "lib/a.js": "exports.add = function (a, b) { return a + b }\n",
            "test/shared.js": "exports.two = () => require('../lib/a').add(1, 1)\n",
            "test/sums.js": "const { two } = require('./shared')\nit('adds', () => two())\n",
            "latest/x.js": "require('../lib/a').add(1, 2)\n",
        }
    )
    assert reasons(folder, "add") == {"test/sums.js": "reaches add through two"}


def test_it_needs_a_ref_or_a_diff(project):
    assert project.ken("tests").code == 2
    assert project.ken("tests", "nothing_here").code == 1
