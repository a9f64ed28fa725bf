"""Only the user names a route, agrees to pay for it, and says where a key goes."""

import io
import json
import stat
import sys

import pytest
from model_server import Raw, calls, says

from codeken.surfaces.cli import main

KEY = "k3y-of-no-known-shape"
PASSES = [says({"language": "Python"}), calls("count_stock", {"item": "pears"}), says({"count": 417})]


def routes_of(folder):
    return {route["name"]: route for route in folder.json("models")["routes"]}


def test_a_route_is_added_listed_and_tried(folder, local):
    assert folder.ken("models").out == f"local  tiny  {local.url}  free  default\n"
    local.script = list(PASSES)
    run = folder.ken("models", "try")
    assert (run.code, run.out.splitlines()[1:]) == (
        0,
        ["structured output: ok", "tool calls: ok", "3 requests, 300 tokens in, 60 out"],
    )
    local.script = [says("Python, I think"), says("Many")]
    run = folder.ken("models", "try")
    assert (run.code, "it is not JSON" in run.out, "without calling the tool" in run.out) == (1, True, True)


def test_nothing_ambient_and_no_checkout_names_a_route(folder, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    folder.write(
        "ken.toml", f'[models]\ndefault = "x"\n[models.routes.x]\nurl = "{server.url}"\nmodel = "m"\n'
    )
    run = folder.ken("models", "try")
    assert (run.code, server.requests) == (2, [])
    assert "models.routes in ken.toml is ignored" in run.err and "no model is set up" in run.err

    monkeypatch.setenv("KEN_MODELS_ROUTES", f'{{ ci = {{ url = "{server.url}", model = "m" }} }}')
    server.script = list(PASSES)
    assert folder.ken("models", "try").code == 0
    assert KEY not in repr(server.requests)
    assert "change it in $KEN_MODELS_ROUTES" in folder.ken("models", "rm", "ci").err


def test_a_paid_route_sends_nothing_without_consent_which_ends_with_the_route(folder, server):
    add = ("models", "add", "work", "--url", server.url, "--billing", "api", "--model")
    assert "needs `ken models allow work`" in folder.ken(*add, "small").out
    run = folder.ken("models", "try")
    assert (run.code, "charges for each token" in run.err, server.requests) == (2, True, [])
    folder.ken("models", "allow", "work")
    server.script = list(PASSES)
    assert folder.ken("models", "try").code == 0
    assert folder.json(*add, "costly")["consent"] is False


@pytest.mark.parametrize(("typed", "consent"), [("y\n", True), ("\n", False), ("", False)])
def test_a_terminal_is_asked_for_consent(folder, monkeypatch, capsys, typed, consent):
    monkeypatch.chdir(folder.root)
    monkeypatch.setattr(sys, "stdin", type("Terminal", (io.StringIO,), {"isatty": lambda _: True})(typed))
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert main(["models", "add", "claude", "--json"]) == 0
    out, err = capsys.readouterr()
    assert (json.loads(out)["consent"], "uses up your plan's allowance. Allow it?" in err) == (consent, True)


@pytest.mark.parametrize(
    ("words", "transport", "billing"),
    [
        ("ollama --model qwen3", "openai", "free"),
        ("x --url https://models.example --model m", "openai", "api"),
        ("x --url https://OpenRouter.ai --model a/b:free", "openrouter", "free"),
        ("openrouter --model a/b", "openrouter", "api"),
        ("openrouter-free", "openrouter", "free"),
        ("x --preset codex", "codex", "subscription"),
    ],
)
def test_a_route_is_paid_unless_it_is_known_to_be_free(folder, words, transport, billing):
    route = folder.json("models", "add", *words.split())
    assert (route["transport"], route["billing"], route["consent"]) == (transport, billing, False)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("x --model m", "needs a url"),
        ("ollama", "needs a model"),
        ("x --model m --url http://models.example/v1", "plain http is only for this machine"),
        ("x --model m --url http://127.0.0.1.example/v1", "plain http is only for this machine"),
        ("x --model m --url http://localhost@models.example/v1", "without a user name"),
        ("x --model m --url https://models.example/v1?key=1", "or a query"),
        ("claude --billing free", "subscription or api"),
        ("claude --model=--help", "starts with a dash"),
        ("claude --context-tokens 5", "wrong context_tokens"),
        ("x --preset claud", "did you mean claude?"),
        ("a/b --preset claude", "needs a name"),
    ],
)
def test_a_bad_route_is_refused_and_not_stored(folder, words, complaint):
    run = folder.ken("models", "add", *words.split())
    assert (run.code, complaint in run.err, routes_of(folder)) == (2, True, {})


@pytest.mark.parametrize(
    ("line", "complaint"), [(f'api_key = "{KEY}"', "`ken auth set`"), ('modle = "m"', "did you mean model?")]
)
def test_a_mistake_in_the_file_is_named(folder, home, line, complaint):
    folder.write(home / "ken/config.toml", f'[models.routes.mine]\ntransport = "claude"\n{line}\n')
    run = folder.ken("models")
    assert (run.code, complaint in run.err, KEY in run.err) == (2, True, False)


@pytest.mark.parametrize(
    "text",
    [
        '[models.routes.old]\ntransport = "codex"\n\n[limits]\nfiles = 9\n',
        '[models]\nroutes = { old = { transport = "codex" } }\n',
        'models = { routes = { old = { transport = "codex" } } }\n',
        'models.routes.old.transport = "codex"\njobs = 1\n',
        '[models.routes.old]\ntransport = "codex"\n[limits]\nfiles = 9\n[models]\ntimeout_seconds = 5\n',
    ],
)
def test_a_file_in_any_style_is_edited_and_keeps_its_comments(folder, home, text):
    folder.write(home / "ken/config.toml", f"# Mine\n{text}")
    for words in ("add claude", "allow old", "add ollama --model m", "rm claude"):
        assert folder.ken("models", *words.split()).err == "", words
    listed = {name: (route["consent"], route["default"]) for name, route in routes_of(folder).items()}
    assert listed == {"old": (True, True), "ollama": (False, False)}
    assert folder.read(home / "ken/config.toml").startswith("# Mine\n")


def test_an_edit_that_would_move_other_settings_is_refused(folder, home):
    text = "models.timeout_seconds = 5\njobs = 1\n"
    folder.write(home / "ken/config.toml", text)
    assert "edit it by hand" in folder.ken("models", "add", "claude").err
    assert folder.read(home / "ken/config.toml") == text


def test_no_route_stands_in_for_another(folder, local):
    folder.ken("models", "add", "spare", "--url", local.url, "--model", "other")
    local.script = [Raw(status=503)]
    assert folder.ken("models", "try").code == 2
    assert [request.body["model"] for request in local.requests] == ["tiny"]
    folder.ken("models", "rm", "local")
    assert 'there is no route "local"' in folder.ken("models", "try").err
    assert folder.json("models", "use", "spare")["default"]


def test_offline_stops_every_route(folder, local, monkeypatch):
    monkeypatch.setenv("KEN_OFFLINE", "1")
    run = folder.ken("models", "try")
    assert (run.code, "KEN_OFFLINE" in run.err, local.requests) == (2, True, [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_key_is_private_and_goes_only_to_its_url(folder, local, home, encoding):
    stored = folder.ken("auth", "set", "local", stdin=f" {KEY}\r\n".encode(encoding))
    assert stat.S_IMODE((home / "ken/credentials.json").stat().st_mode) == 0o600
    folder.ken("models", "add", "same", "--url", f"{local.url}/chat/completions", "--model", "m")
    folder.ken("models", "add", "beside", "--url", f"{local.url}/other", "--model", "m")
    local.otherwise = Raw({"error": {"message": f"bad key {KEY}"}}, 401)
    tries = [folder.ken("models", "try", name) for name in ("local", "same", "beside")]
    sent = [request.headers.get("Authorization") for request in local.requests]
    assert sent == [f"Bearer {KEY}", f"Bearer {KEY}", None]
    assert "refused the key (HTTP 401: bad key [REDACTED])" in tries[0].err
    listed = folder.ken("auth", "list")
    assert listed.out == f"{local.url}  local, same\n"
    assert KEY not in repr([stored, listed, folder.ken("config"), folder.json("models")])

    assert [folder.ken("auth", "rm", local.url).code for _ in range(2)] == [0, 1]
    assert KEY not in folder.read(home / "ken/credentials.json")


@pytest.mark.parametrize(
    ("target", "typed", "complaint"),
    [
        ("openrouter", "", "is empty"),
        ("openrouter", f"Bearer {KEY}", "the key alone"),
        ("openrouter", f"{KEY}\nHost: x", "the key alone"),
        ("openrouter", "x" * 50_000, "the key alone"),
        ("http://models.example", KEY, "plain http"),
        ("claude", KEY, "its own sign-in"),
        (KEY, "", "neither a route nor a URL"),
    ],
    ids=range(7),
)
def test_a_bad_key_is_refused_without_being_repeated(folder, target, typed, complaint):
    run = folder.ken("auth", "set", target, stdin=typed)
    assert (run.code, complaint in run.err, KEY in run.err) == (2, True, False)
    assert folder.json("auth", "list") == {"keys": []}


def test_a_key_file_that_is_open_or_damaged_is_not_used_or_lost(folder, local, home):
    folder.ken("auth", "set", "local", stdin=KEY)
    file = home / "ken/credentials.json"
    file.chmod(0o644)
    assert ("chmod 600" in folder.ken("models", "try").err, local.requests) == (True, [])
    file.write_text('{"torn')
    assert "is damaged" in folder.ken("auth", "set", "local", stdin=KEY).err
    assert file.read_text() == '{"torn'
