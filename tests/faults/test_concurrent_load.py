"""Under constant load there is no lock error and no stale answer, and nothing grows."""

from collections import Counter
from statistics import median

import pytest
from confinement import on_linux
from load import Load, Server
from sizes import IS_LONG, sized

from codeken.agents.hooks import log

pytestmark = on_linux

SECONDS = sized(8, 600)
SIZE = sized({"modules": 8, "functions": 10}, {"modules": 60, "functions": 40})
# A hook gives up rather than keep an agent waiting, and says so in its log.
GAVE_WAY = ("still writing the graph", "no answer within", "came too late", "the resident was busy")


@pytest.fixture
def servers(repo, chain, monkeypatch):
    monkeypatch.delenv("KEN_DEBUG")
    for branch in "ab":
        repo.git("checkout", "--quiet", "-b", branch)
        chain.write(branch, **SIZE).repo.commit()
    pair = [Server(repo), Server(repo)]
    yield pair
    for server in pair:
        server.process.kill()
        server.process.wait()


def test_servers_hooks_and_reindexes_share_a_changing_repository(repo, chain, servers):
    load = Load(repo, servers)
    if IS_LONG:
        # A server's memory first rises to what its largest answer takes.
        load.run(0, least_steps=30)
    load.run(SECONDS, least_steps=2)
    causes = Counter(entry.cause for entry in log.recent(None))
    fifths = [
        load.samples[part * len(load.samples) // 5 : (part + 1) * len(load.samples) // 5] for part in range(5)
    ]
    memory = [[round(median(one.server_megabytes[n] for one in fifth)) for fifth in fifths] for n in (0, 1)]
    files = [max(max(one.open_files) for one in fifth) for fifth in fifths]
    logs = [round(max(one.log_megabytes for one in fifth), 1) for fifth in fifths]
    graph_megabytes = (repo.root / ".ken/graph.db").stat().st_size / 2**20
    print(f"{dict(load.done)}\nhooks that gave way: {dict(causes)}\ngraph: {graph_megabytes:.1f} MB")
    print(f"by fifths of the run: servers' MB {memory}, open files {files}, the log's peak MB {logs}")

    assert [server.process.communicate()[1] for server in servers] == [b"", b""]
    assert [cause for cause in causes if not any(words in cause for words in GAVE_WAY)] == []
    assert chain.graph() == chain.fresh_graph()
    # The log is cut back at 8 MB, unless a reader is in it just then. A rebuild goes through it whole.
    assert max(logs) < 16 + 4 * graph_megabytes
    if IS_LONG:
        assert all(by_fifth[-1] < 1.1 * by_fifth[0] for by_fifth in memory)
        assert files[-1] < files[0] + 10
