import shlex
import sys
import tomllib
from contextlib import closing

from filelock import FileLock, Timeout
from model_server import ModelServer, says

DEPLOY = "import sys\nsys.stdin.read()\nprint('DEBUG step\\n' * 20 + 'deployed')\n"
STUCK = """
    import time, filelock
    with filelock.FileLock("running"):
        open("started", "w")
        time.sleep(60)
    """


async def ask_to_record(user, script):
    await user.presses("enter")
    await user.pastes("deploy")
    await user.presses("enter")
    await user.pastes(shlex.join([sys.executable, script]))
    await user.presses("enter")
    await user.sees("Run this command?", script)


def is_free(path):
    try:
        with FileLock(path, timeout=0):
            return True
    except Timeout:
        return False


async def test_a_filter_is_recorded_drafted_and_verified(opened, shop, home, monkeypatch):
    shop.write("deploy.py", DEPLOY)
    file = home / "ken/filters/deploy.toml"
    monkeypatch.delenv("KEN_OFFLINE")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with closing(ModelServer()) as server:
        server.script = [says({"drop": ["^DEBUG "], "keep": [], "noise": "debug lines"})]
        async with opened("studio") as user:
            await ask_to_record(user, "deploy.py")
            assert not file.exists()
            await user.presses("y")
            await user.sees("raw: 21 lines", "it has no rules yet")

            await user.presses("ctrl+g")
            await user.sees("no model is chosen")
            assert shop.ken("models", "add", "local", "--url", server.url, "--model", "tiny").code == 0
            await user.presses("ctrl+g")
            await user.sees("Ask your model?", "the 1 case of deploy", server.url)
            assert server.requests == []
            await user.presses("y")
            await user.sees("filtered: 2 lines", "- DEBUG step")
            assert tomllib.loads(file.read_text())["drop"] == ["^DEBUG "]

            await user.pilot.click("#verify")
            await user.sees("1 case, 0 problems")
            file.write_text(file.read_text().replace("^DEBUG ", "^NOTHING "))
            await user.presses("ctrl+t")
            await user.sees("it shows other lines")
            await user.presses("ctrl+o")
            await user.sees("Make the cases expect")
            await user.presses("y")
            await user.sees("1 updated, 0 problems")


async def test_a_run_ends_with_escape_or_with_the_dashboard(opened, shop, home):
    shop.write("stuck.py", STUCK)
    started, running = shop.root / "started", shop.root / "running"
    async with opened("studio") as user:
        await ask_to_record(user, "stuck.py")
        for key in ("escape", "ctrl+c"):
            await user.presses("y")
            await user.until(started.exists)
            started.unlink()
            assert not is_free(running)
            await user.presses(key)
            await user.until(lambda: is_free(running))
            if key == "escape":
                await user.sees("Stopped.")
                await user.presses("ctrl+r")
                await user.sees("Run this command?")
    assert not (home / "ken/filters/deploy.toml").exists()


async def test_bad_input_gets_a_sentence(opened):
    async with opened("studio") as user:
        await user.presses("ctrl+r")
        await user.sees("the filter has no name")
        await ask_to_record(user, "missing.py")
        await user.presses("escape")
        await user.pastes("echo 'open")
        await user.presses("enter")
        await user.sees("check its quotes")
        await user.pastes("no-such-program")
        await user.presses("enter")
        await user.sees("Run this command?")
        await user.presses("y")
        await user.sees("no-such-program: command not found")
