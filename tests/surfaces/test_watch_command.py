import json
import queue
import signal
import threading

import pytest

PATIENCE_SECONDS = 60


class Watch:
    def __init__(self, repo, flags):
        self.process = repo.spawn("watch", *flags, text=True)
        self.out, self.err = (self._lines(stream) for stream in (self.process.stdout, self.process.stderr))

    def line(self):
        return self.out.get(timeout=PATIENCE_SECONDS)

    @staticmethod
    def _lines(stream):
        lines = queue.Queue()

        def read():
            with stream:
                for line in stream:
                    lines.put(line)
            lines.put(None)

        threading.Thread(target=read, daemon=True).start()
        return lines


@pytest.fixture
def start_watch(shop):
    started = []

    def start(*flags):
        started.append(Watch(shop, flags))
        return started[-1]

    yield start
    for watch in started:
        watch.process.kill()
        watch.process.wait()


@pytest.mark.parametrize("flags", [[], ["--poll"]], ids=["events", "polling"])
def test_an_edit_reaches_the_stored_graph(shop, start_watch, flags):
    watch = start_watch(*flags)
    assert watch.line() == "watching 3 files at epoch 1; Ctrl-C stops\n"
    (shop.root / "shop/orders.py").rename(shop.root / "shop/sales.py")
    assert watch.line() == "epoch 2: read shop/sales.py; removed shop/orders.py\n"
    assert shop.json("find", "checkout", "--no-refresh")["symbols"][0]["path"] == "shop/sales.py"


def test_a_branch_switch_is_noticed(shop, start_watch):
    shop.git("switch", "--quiet", "--create", "gifts")
    shop.write("gifts/wrap.py", "def wrap(): ...").commit()
    watch = start_watch("--json")
    assert json.loads(watch.line())["files"] == 4
    shop.git("switch", "--quiet", "main")
    assert json.loads(watch.line())["removed"] == ["gifts/wrap.py"]


def test_it_outlives_a_half_typed_config_and_follows_the_finished_one(shop, start_watch):
    watch = start_watch("--json")
    watch.line()
    shop.write("ken.toml", 'exclude = ["orders')
    assert "ken.toml is not valid TOML" in watch.err.get(timeout=PATIENCE_SECONDS)
    shop.write("ken.toml", 'exclude = ["orders.py"]')
    assert json.loads(watch.line())["removed"] == ["shop/orders.py"]
    shop.write("shop/gift.py", "def wrap(): ...")
    assert json.loads(watch.line())["parsed"] == ["shop/gift.py"]


def test_a_config_that_is_broken_from_the_start_is_an_error(shop):
    run = shop.write("ken.toml", "exclude = [").ken("watch")
    assert (run.code, run.out) == (2, "")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_cleanly(start_watch, number):
    watch = start_watch()
    watch.line()
    watch.process.send_signal(number)
    assert watch.process.wait(PATIENCE_SECONDS) == 0
    assert watch.err.get(timeout=PATIENCE_SECONDS) is None
