"""Writing, finding and trusting filters."""

import tomllib

import pytest

import codeken

NOISY = "[print(f'DEBUG step {number} of many') for number in range(20)]"
DEPLOY = "commands = ['deploy']\ndrop = ['^DEBUG ']\n"


@pytest.fixture
def own(home):
    (home / "ken/filters").mkdir(parents=True)
    return home / "ken/filters"


def origin(repo, *command):
    return [item["origin"] for item in repo.json("filter", "active", "--", *command)["filters"]]


def test_the_repositorys_filter_counts_only_while_trusted_then_the_users_then_the_bundled(repo, own):
    assert origin(repo, "pytest") == ["bundled"]
    (own / "mine.toml").write_text("commands = 'pytest'")
    repo.write(".ken-filters/pytest.toml", "commands = ['pytest']\ndrop = ['FAILED']")
    assert origin(repo, "pytest") == ["user"]
    assert "pytest  repository  pytest  (ignored until `ken trust`)" in repo.ken("filter", "list").out
    assert "ignored until `ken trust`: pytest" in repo.ken("filter", "active", "pytest").out
    assert "ignored" not in repo.ken("filter", "active", "mypy").out
    assert repo.json("trust")["filters"] == [".ken-filters/pytest.toml"]
    assert origin(repo, "pytest") == ["repository"]
    assert "pytest  bundled  pytest, py.test  (replaced by" in repo.ken("filter", "list").out
    repo.write(".ken-filters/pytest.toml", "commands = ['pytest']\ndrop = ['.']")
    assert origin(repo, "pytest") == ["user"]
    assert repo.json("trust", "--status")["state"] == "changed"


def test_an_untrusted_repository_can_neither_break_nor_switch_off_filters(repo):
    repo.write({".ken-filters/pytest.toml": "[", "ken.toml": "[filters]\nexclude_commands = ['pytest']"})
    assert origin(repo, "pytest") == ["bundled"]


def test_active_lists_what_is_installed_and_allowed(repo, monkeypatch):
    def names():
        return {item["name"] for item in repo.json("filter", "active")["filters"]}

    monkeypatch.setenv("PATH", "")
    repo.write({"node_modules/.bin/jest": "", "node_modules/.bin/tsc": ""})
    for program in (repo.root / "node_modules/.bin").iterdir():
        program.chmod(0o755)
    monkeypatch.setenv("KEN_FILTERS_EXCLUDE_COMMANDS", "tsc,vue-tsc")
    assert names() == {"jest"}
    assert repo.ken("filter", "active", "jest --json").out == "not filtered: it asks for a machine format\n"


def test_record_then_edit_then_verify(repo, own, tool):
    token = "ghp_" + "a1B2" * 9
    program = tool(
        "deploy", f"{NOISY}; print(os.getcwd(), '{token}', '\\x1b[1m\\r', \"'''\\\\\"); sys.exit(3)"
    )
    assert (
        repo.ken("filter", "record", "deploy", "--must-show", "step 7", "--", program, "-pSwordfish").code
        == 0
    )
    file = own / "deploy.toml"
    (case,) = tomllib.loads(file.read_text())["cases"]
    assert case["raw"].endswith("/project [REDACTED] \x1b[1m\r '''\\\n") and case["exit_code"] == 3
    assert "Swordfish" not in file.read_text()
    assert repo.ken("filter", "verify", "deploy") == (0, "1 filter, 1 case, 0 problems\n", "")

    file.write_text("# Mine.\n" + file.read_text().replace("drop = []", "drop = ['^DEBUG ']"))
    failed = repo.ken("filter", "verify", file)
    assert failed.code == 1 and "\n    -DEBUG step 0 of many\n" in failed.out
    updated = repo.json("filter", "verify", "deploy", "--update")
    assert [item["message"] for item in updated["problems"]] == ['"step 7" is not shown']
    assert updated["updated"] == 1 and file.read_text().startswith("# Mine.\n")


@pytest.mark.parametrize(
    ("name", "commands"), [("deploy", ["deploy.sh"]), ("shipping", ["deploy.sh good", "deploy.sh broken"])]
)
def test_a_filter_fits_every_command_that_was_recorded_for_it(repo, own, tool, name, commands):
    program = tool("deploy.sh", "print('done')")
    repo.ken("filter", "record", name, "--", program, "good")
    assert repo.json("filter", "record", name, "--", program, "broken")["commands"] == commands
    assert repo.ken("filter", "verify", name).code == 0
    assert ("good" in (own / f"{name}.toml").read_text()) == (name == "shipping")


@pytest.mark.parametrize("flag", ["--scope=project", "--repository"])
def test_a_filter_is_recorded_for_the_project(repo, tool, flag):
    repo.ken("filter", "record", "deploy", flag, "--", tool("deploy", "print('done')"))
    assert "done" in repo.read(".ken-filters/deploy.toml")


def test_texts_that_must_show_are_recorded_as_the_output_is(repo, own, tool):
    token = "ghp_" + "a1B2" * 9
    program = tool("deploy", f"print(os.getcwd() + '/\\x1b[1mapp.yaml\\x1b[0m:12', '{token}')")
    texts = (f"{repo.root}/app.yaml:12", token, "a typo")
    done = repo.ken("filter", "record", "deploy", *(f"--must-show={text}" for text in texts), "--", program)
    assert 'did not print "a typo"' in done.err
    (case,) = tomllib.loads((own / "deploy.toml").read_text())["cases"]
    assert case["must_show"] == ["/project/app.yaml:12", "[REDACTED]"]
    assert repo.ken("filter", "verify", "deploy").code == 0


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("drop = ['a']", "it needs `commands`"),
        (DEPLOY + "kep = []", "unknown key `kep`; did you mean keep?"),
        (DEPLOY + 'keep = ["\\d"]', "single quotes"),
        (DEPLOY + "keep = ['(?<=a)b']", "is not an RE2 pattern"),
        (DEPLOY + "keep = ['']", "would match every line"),
        (DEPLOY + "head = -1", "`head`"),
        (DEPLOY + "include = ['../../x']", "no bundled filter"),
        (DEPLOY + "[[blocks]]\nstart = 'a'\nkeep = []", "move it above the first table"),
    ],
)
def test_a_broken_filter_is_explained(repo, own, text, reason):
    (own / "deploy.toml").write_text(text)
    done = repo.ken("filter", "verify", "deploy")
    assert done.code == 1 and reason in done.out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_filter_from_windows_works_through_python(repo, own, encoding):
    (own / "mine.toml").write_bytes(DEPLOY.replace("\n", "\r\n").encode(encoding))
    raw = "DEBUG one of the many steps\nDEBUG another of the many steps\n" * 5 + "done\n"
    with codeken.open(repo.root) as ken:
        applied = ken.filter_apply(["./deploy"], text=raw)
        assert applied["filter"] == "mine" and applied["text"].startswith("done\n[ken: cut 10 lines")
        assert ken.retrieve(applied["text"][-10:-2], lines="11-")["text"] == "done\n"


@pytest.mark.parametrize("words", [["../etc"], ["0123abcd", "--lines", "9-2"], ["0123abcd", "--lines", "0"]])
def test_retrieve_refuses_what_is_no_key_or_range(repo, words):
    done = repo.ken("retrieve", *words)
    assert done.code == 2 and " is no " in done.err
