"""`ken run` and `ken retrieve`, around real processes."""

import json
import os
import signal
import stat
import subprocess
import sys

import pytest

from codeken.store import journal

pytestmark = pytest.mark.skipif(os.name != "posix", reason="on Windows, `ken run` filters nothing")

LONG = b"".join(b"%d\n" % number for number in range(1, 2001))
NOISY = "[print(f'DEBUG step {number} of many') for number in range(20)]; print('deployed')"
DEPLOY_FILTER = "commands = ['deploy']\ndrop = ['^DEBUG ']\n"


def records():
    files = [os.path.join(journal.folder(), name) for name in os.listdir(journal.folder())]
    with open(files[0]) as file:
        return [record for record in map(json.loads, file) if record["kind"] != "call"]


def test_a_real_pytest_run_keeps_its_failure_whole_in_a_tenth_of_the_bytes(repo, ken, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    passes = "".join(f"def test_{number}(): pass\n" for number in range(400))
    repo.write(
        "test_shop.py", passes + "def test_tax():\n    print('a.py::b PASSED')\n    assert 100 + 20 == 121\n"
    )
    done = ken("run", "--", sys.executable, "-m", "pytest", "-v")
    raw = ken("retrieve", done.key).out
    assert done.code == 1 and raw.count(b" PASSED ") == 400
    assert len(done.out) * 10 <= len(raw)
    assert raw[raw.index(b"= FAILURES =") :] in done.out


def test_words_input_environment_and_exit_code_are_the_commands_own(ken, tool):
    program = tool("echoer", "print(sys.argv[1:], input()); print('aside', file=sys.stderr); sys.exit(7)")
    done = ken("run", program, "--json", "--help", "--", "a b", "", b"\xff", stdin=b"typed\n")
    assert done == (7, b"['--json', '--help', '--', 'a b', '', '\\udcff'] typed\n", b"aside\n")
    environment = {"PATH": os.environ["PATH"], "HOME": os.environ["HOME"]}
    assert len(ken("run", "env", env=environment).out.split()) == 2


def test_two_streams_to_one_place_stay_in_order(ken):
    script = "for n in 1 2 3; do echo out$n; echo err$n >&2; done"
    assert (
        ken("run", "sh", "-c", script, stderr=subprocess.STDOUT).out
        == b"out1\nerr1\nout2\nerr2\nout3\nerr3\n"
    )


def test_a_program_that_cannot_start_gets_a_shells_exit_code(repo, ken):
    repo.write("script", "echo ran")
    assert ken("run", "--", "no-such-program") == (127, b"", b"ken: no-such-program: command not found\n")
    assert ken("run", "./script").code == 126
    (repo.root / "script").chmod(0o755)
    assert ken("run", "./script") == (0, b"ran\n", b"")


@pytest.mark.parametrize(
    "words",
    [[], ["--"], ["--rwa", "true"], ["--session"], ["--budget=9", "true"], ["--filter", "pytets", "true"]],
)
def test_misuse_gets_one_sentence_and_runs_nothing(repo, words):
    done = repo.ken("run", *words)
    assert done.code and done.err.count("\n") == 1 and "internal" not in done.err


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_line_appears_while_the_command_runs_and_a_signal_reaches_it_once(repo, tool, number):
    trap = f"signal.signal({number}, lambda *_: sys.exit(print('bye') or 3))"
    code = f"{trap}; print('up', flush=True); time.sleep(60)"
    with repo.spawn("run", tool("server", code)) as process:
        assert process.stdout.readline() == b"up\n"
        process.send_signal(number)
        assert (*process.communicate(), process.returncode) == (b"bye\n", b"", 3)


def test_it_dies_of_the_signal_that_killed_the_command(ken):
    assert ken("run", "sh", "-c", "echo last; kill -INT $$") == (-signal.SIGINT, b"last\n", b"")
    assert ken("run", "sh", "-c", "kill -KILL $$").code == -signal.SIGKILL


def test_a_reader_that_leaves_ends_an_endless_command(repo, tool):
    loop = "while True: print(time.time(), flush=True); time.sleep(0.06)"
    code = f"signal.signal(signal.SIGPIPE, signal.SIG_DFL)\n{loop}"
    with repo.spawn("run", tool("clock", code)) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.wait(60) == -signal.SIGPIPE


def test_a_reader_that_leaves_ends_an_endless_command_whose_output_is_all_cut(repo, tool):
    loop = "while True: os.write(1, b'waiting for the server\\n' * 50); time.sleep(0.01)"
    with repo.spawn("run", tool("wait", f"signal.signal(signal.SIGPIPE, signal.SIG_DFL)\n{loop}")) as process:
        process.stdout.readline()
        process.stdout.close()
        try:
            assert process.wait(20) == -signal.SIGPIPE
        finally:
            process.kill()


def test_a_reader_that_leaves_does_not_end_a_command_that_prints_no_more_for_it(repo):
    with repo.spawn("run", "sh", "-c", "echo first; sleep 0.6; echo later >&2") as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (0, b"later\n")


def test_a_closed_output_is_the_commands_own_affair(ken):
    assert ken("run", "sh", "-c", "echo lost || exit 9", preexec_fn=lambda: os.close(1)).code == 9


def test_what_the_command_leaves_in_the_background_keeps_its_output(repo):
    with repo.spawn("run", "sh", "-c", "exec 3<&0; (read line <&3; echo $line) & echo started") as process:
        assert process.wait(60) == 0
        assert process.communicate(b"later\n")[0] == b"started\nlater\n"


def test_retrieve_gives_the_original_or_a_range_from_a_private_store_that_expires(ken, home):
    done = ken("run", "seq", "2000")
    assert (
        b"\n200\n[ken: cut 1,600 lines; ken retrieve %s --lines 201-1800]\n1801\n" % done.key.encode()
        in done.out
    )
    assert ken("retrieve", done.key).out == LONG
    assert ken("retrieve", done.key, "--lines", "201-203").out == b"201\n202\n203\n"
    (file,) = (home / "ken/outputs").iterdir()
    assert [stat.S_IMODE(path.stat().st_mode) for path in (file.parent, file)] == [0o700, 0o600]
    assert [(item["kind"], item["name"], item.get("tokens")) for item in records()] == [
        ("removal", "seq", None),
        ("refetch", "seq", 2224),
        ("refetch", "seq", 3),
    ]
    os.utime(file, (0, 0))
    assert ken("retrieve", done.key).code == 1 and not file.exists()


def test_an_output_past_the_stores_limit_says_so(ken, monkeypatch):
    monkeypatch.setenv("KEN_FILTERS_KEEP_MEGABYTES", "1")
    fetched = ken("retrieve", ken("run", "sh", "-c", "head -c 2000000 /dev/zero | tr '\\0' x").key)
    assert fetched.out == b"x" * 2**20 and b"only the start" in fetched.err


def test_each_way_to_bypass(ken, monkeypatch):
    assert ken("run", "--raw", "seq", "2000").out == LONG
    assert ken("run", "seq", "2000", env=os.environ | {"KEN_RAW": "1"}).out == LONG
    assert ken("run", "seq", "2000", env=os.environ | {"KEN_FILTERS_EXCLUDE_COMMANDS": "seq"}).out == LONG
    assert ken("run", "seq", "2000", env=os.environ | {"KEN_FILTERS_ONLY_COMMANDS": "make"}).out == LONG


def test_the_same_output_in_one_conversation_becomes_one_line(repo, ken):
    def run(session):
        return ken("run", "--session", session, "sh", "-c", "cat text; exit 1")

    repo.write("text", LONG[:500])
    assert run("one").out == LONG[:500]
    again = run("one")
    assert (
        again.code == 1
        and again.out.startswith(b"[ken: exit 1; the same output")
        and again.out.count(b"\n") == 1
    )
    assert repo.json("retrieve", again.key)["text"].encode() == run("two").out == LONG[:500]
    repo.write("text", LONG[:400])
    assert run("one").out == LONG[:400]


def test_a_filter_may_leave_standard_error_alone(ken, tool, home):
    program = tool("deploy", NOISY.replace("many')", "many', file=sys.stderr)"))
    (home / "ken/filters").mkdir(parents=True)
    for setting, lines in (("", 1), ("stderr = false", 20)):
        (home / "ken/filters/deploy.toml").write_text(DEPLOY_FILTER + setting)
        done = ken("run", program)
        assert (done.out, done.err.count(b"\n")) == (b"deployed\n", lines)


def test_a_broken_filter_or_config_is_named_and_the_raw_output_passes(repo, ken, home):
    (home / "ken/filters").mkdir(parents=True)
    (home / "ken/filters/numbers.toml").write_text("commands = ['seq']\ndrop = ['(']")
    done = ken("run", "seq", "2000")
    assert done[:2] == (0, LONG) and b"numbers.toml is broken: '(' is not an RE2 pattern" in done.err
    repo.write("ken.toml", "[filters")
    done = ken("run", "seq", "2000")
    assert done[:2] == (0, LONG) and b"ken.toml is not valid TOML" in done.err


def test_without_a_home_the_temporary_folder_serves_and_without_that_nothing_is_cut(ken, monkeypatch):
    monkeypatch.setenv("KEN_HOME", f"{os.devnull}/ken")
    assert ken("retrieve", ken("run", "seq", "2000").key).out == LONG
    monkeypatch.setenv("TMPDIR", f"{os.devnull}/tmp")
    assert ken("run", "--session", "one", "seq", "2000") == (0, LONG, b"")


def test_no_file_gets_a_password_of_the_command_line_and_without_recording_none_is_written(
    repo, ken, tool, home
):
    program = tool("deploy", NOISY)
    ken("run", program, "-pSwordfish", env=os.environ | {"KEN_USAGE": "0"})
    assert [path for path in home.rglob("*") if path.is_file()] == []
    ken("run", "--session", "one", program, "-pSwordfish")
    written = [path for path in [*home.rglob("*"), *repo.root.rglob("*")] if path.is_file()]
    assert not any(b"Swordfish" in path.read_bytes() for path in written)
    assert [(item["name"], item["before"], item["after"]) for item in records()] == [("deploy", 110, 110)]


def test_json_has_both_streams(ken):
    done = ken("--json", "run", "--", "sh", "-c", "echo out; echo err >&2; exit 4")
    expected = {
        "exit_code": 4,
        "filter": "generic",
        "stdout": "out\n",
        "stderr": "err\n",
        "bytes_left_out": 0,
    }
    assert (done.code, json.loads(done.out)) == (4, expected)


def test_a_silent_command_loads_nothing_slow(repo, ken):
    loaded = ken("run", "--", "true", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).err.decode().split()
    assert "codeken.output.runs" in loaded
    assert {"typing", "msgspec", "re2", "tomllib", "subprocess", "codeken.operations"}.isdisjoint(loaded)


def test_apply_filters_standard_input(ken):
    raw = b"".join(b"test tests::number_%d ... ok\r\n" % number for number in range(9)) + b"caf\xe9\r\n"
    for words in (["cargo-test"], ["--", "cargo", "test"], ["--filter", "cargo-test"]):
        done = ken("filter", "apply", *words, stdin=raw)
        assert (
            done.out == b"caf\xe9\r\n[ken: cut 9 lines of progress; ken retrieve %s]\r\n" % done.key.encode()
        )
    assert ken("retrieve", done.key).out == raw


@pytest.mark.parametrize("line", ["npm run lint", "uv run pytest -x", ".venv/bin/pytest -x"])
def test_a_command_behind_a_launcher_is_filtered_and_runs_as_typed(repo, ken, tool, monkeypatch, line):
    program, *arguments = line.split()
    repo.write("package.json", '{"scripts": {"lint": "pytest"}}')
    tool(program, "for n in range(99): print(f'a.py::test_{n} PASSED [ 50%]')\nprint(sys.argv[1:])")
    monkeypatch.setenv("PATH", f"{repo.root}{os.pathsep}{os.environ['PATH']}")
    done = ken("run", "--", program, *arguments)
    assert done.code == 0 and b"PASSED" not in done.out and f"{arguments}\n".encode() in done.out


def test_a_log_keeps_its_merges(shop, ken):
    shop.git("switch", "--create", "topic")
    shop.commit("Wrap gifts")
    shop.git("switch", "main")
    shop.git("merge", "--no-ff", "--no-edit", "topic")
    log = ken("run", "git", "log").out.decode()
    assert "Merge: " in log and log.strip() == shop.git("log")


def test_a_diagnostic_without_a_file_is_shown_whole(ken, tool):
    message = "error TS5023: Unknown compiler option 'strct'.\n  Did you mean 'strict'?\n"
    noise = "for n in range(900): print(f'src/file{n}.ts')"
    done = ken("run", tool("tsc", f"{noise}\nprint({message!r}, end='')\n{noise}\nsys.exit(2)"))
    assert done.code == 2 and message.encode() in done.out and done.out.count(b"\n") < 900
