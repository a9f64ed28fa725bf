import random

import pytest

from codeken.navigate.pagerank import pagerank


@pytest.mark.parametrize("seed", range(20))
def test_one_more_step_of_the_walker_changes_no_rank(seed):
    generator = random.Random(seed)
    nodes, damping = range(12), generator.choice([0.5, 0.85])
    weights = {tuple(generator.choices(nodes, k=2)): generator.uniform(0.1, 5) for _ in range(seed * 2)}
    restart = {node: generator.uniform(0.1, 5) for node in generator.sample(nodes, 3)}
    ranks = pagerank(weights, restart, damping)

    moved = dict.fromkeys(ranks, 0.0)
    for (source, target), weight in weights.items():
        given = sum(other for (start, _), other in weights.items() if start == source)
        moved[target] += damping * ranks[source] * weight / given
    restarting = (1 - sum(moved.values())) / sum(restart.values())
    stepped = {node: share + restarting * restart.get(node, 0) for node, share in moved.items()}
    assert stepped == pytest.approx(ranks, abs=1e-7)
    assert pagerank(dict(reversed(weights.items())), dict(reversed(restart.items())), damping) == ranks
