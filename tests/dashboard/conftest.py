"""The real application on a real repository, driven by Textual's pilot and read from its screen."""

import asyncio
import contextlib
import inspect
import json
import time
from datetime import UTC, datetime
from itertools import count

import pytest

from codeken.surfaces.dashboard.app import Dashboard
from codeken.surfaces.dashboard.backend import Backend

PATIENCE_SECONDS = 30
IDS = count()


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def words(self):
        """The screen, without its spacing and the frame of a dialog."""
        return " ".join(self.screen.replace("│", " ").split())

    async def until(self, holds):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not holds():
            assert time.monotonic() < deadline, self.screen
            await asyncio.sleep(0.03)

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.words for text in texts))

    async def presses(self, *keys):
        await self.pilot.press(*keys)

    async def pastes(self, text):
        self.app.focused.value = text
        await self.pilot.pause()


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    test = pyfuncitem.obj
    if not inspect.iscoroutinefunction(test):
        return None
    asyncio.run(test(**{name: pyfuncitem.funcargs[name] for name in inspect.signature(test).parameters}))
    return True


@pytest.fixture
def opened(shop, monkeypatch):
    @contextlib.asynccontextmanager
    async def open_on(tab, folder=shop.root, size=(80, 24)):
        monkeypatch.chdir(folder)
        async with Dashboard(Backend(None), tab).run_test(size=size, notifications=True) as pilot:
            user = User(pilot)
            yield user
            # As a user's quit does, this ends the workers before the pilot takes their widgets away.
            user.app.exit()
            await user.until(lambda: not user.app.is_running and not user.app.workers)

    return open_on


@pytest.fixture
def agent_ran(home, shop):
    """Add a command and its output to a transcript of Claude Code's."""
    path = home / ".claude/projects/shop/one.jsonl"

    def add(command, output):
        key = next(IDS)
        call = {"type": "tool_use", "id": f"toolu_{key}", "name": "Bash", "input": {"command": command}}
        usage = {"input_tokens": 1000, "output_tokens": 200}
        messages = {
            "assistant": {"id": f"msg_{key}", "model": "claude-opus-5", "usage": usage, "content": [call]},
            "user": {"content": [{"type": "tool_result", "tool_use_id": call["id"], "content": output}]},
        }
        where = {"sessionId": "one", "cwd": str(shop.root), "timestamp": datetime.now(UTC).isoformat()}
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a") as file:
            for kind, message in messages.items():
                file.write(json.dumps({"type": kind, "message": message, **where}) + "\n")

    return add
