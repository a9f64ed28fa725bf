"""Growing a diagram outwards from its seeds. Where a node has many neighbours, most are drawn as groups."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from codeken.diagrams.model import GROUP, Diagram, Edge, Node
from codeken.diagrams.request import Request
from codeken.navigate.file_graph import shared_folder

Side = Literal["in", "out"]
BOTH_SIDES: tuple[Side, Side] = ("out", "in")


class Neighbour(NamedTuple):
    node: Node
    kind: str
    sites: int = 1
    is_weak: bool = False
    in_cycle: bool = False


Step = Callable[[Node, Side], list[Neighbour]]
"""Gives the neighbours on one side of a node, with those that most deserve a name first."""


class _Fan(NamedTuple):
    named: int
    groups: int


_AT_A_SEED, _FURTHER_OUT, _IN_A_GROUP = _Fan(8, 4), _Fan(3, 1), _Fan(12, 4)
MOST_AT_A_SEED = sum(_AT_A_SEED) + 1


def spread(
    title: str, seeds: Sequence[Node], step: Step, sides: Sequence[Side], depth: int, request: Request
) -> Diagram:
    """Level by level, so that the limit takes the furthest. A walk keeps to its side of the seeds."""
    nodes = {seed.id: seed for seed in seeds[: request.limit]}
    left_out = {seed.id: 1 for seed in seeds[request.limit :]}
    edges: dict[tuple[str, str, str], Edge] = {}
    for seed in nodes.values():
        seed.is_seed = True
    level = [(seed, side) for seed in nodes.values() for side in sides]
    walked = {(node.id, side) for node, side in level}
    for distance in range(depth):
        fan, following = _FURTHER_OUT if distance else _AT_A_SEED, []
        for near, side in level:
            found = step(near, side)
            known = [one for one in found if one.node.id in nodes]
            new = [one for one in found if one.node.id not in nodes]
            for one in (*known, *_grouped(new, f"{near.id} {side}", fan, request)):
                if one.node.id not in nodes and len(nodes) >= request.limit:
                    left_out[one.node.id] = one.node.size
                    continue
                far = nodes.setdefault(one.node.id, one.node)
                source, target = (near.id, far.id) if side == "out" else (far.id, near.id)
                edges[source, target, one.kind] = Edge(source, target, *one[1:])
                if far.kind != GROUP and (far.id, side) not in walked:
                    walked.add((far.id, side))
                    following.append((far, side))
        level = following
    return Diagram(title, list(nodes.values()), list(edges.values()), sum(left_out.values()))


def _grouped(found: list[Neighbour], owner: str, fan: _Fan, request: Request) -> Iterator[Neighbour]:
    """The first few by name, and the others by where they lie."""
    # A group of two would save nothing.
    if len(found) <= sum(fan) + 1:
        yield from found
        return
    yield from found[: fan.named]
    for place, members in _by_place(found[fan.named :], fan.groups).items():
        identifier = f"{owner} {place or '*'}"
        request.met.add(identifier)
        if len(members) == 1 or identifier in request.expand:
            yield from _grouped(members, identifier, _IN_A_GROUP, request)
            continue
        size = len({member.node.id for member in members})
        group = Node(identifier, f"{size:,} more", GROUP, detail=place, size=size, can_expand=True)
        sites = sum(member.sites for member in members)
        yield Neighbour(group, members[0].kind, sites, all(member.is_weak for member in members))


def _by_place(found: list[Neighbour], most: int) -> dict[str, list[Neighbour]]:
    """The fullest files or folders, and under an empty name what lies elsewhere."""
    folder = shared_folder(one.node.path for one in found)
    by_name = defaultdict(list)
    for one in found:
        by_name[one.node.path.removeprefix(folder).partition("/")[0]].append(one)
    groups = sorted(by_name.values(), key=len, reverse=True)
    if len(groups) <= most:
        return {_place_of(group): group for group in groups}
    apart = [group for group in groups[: most - 1] if len(group) > 1]
    rest = [one for group in groups[len(apart) :] for one in group]
    return {**{_place_of(group): group for group in apart}, "" if apart else folder: rest}


def _place_of(group: list[Neighbour]) -> str:
    paths = {one.node.path for one in group}
    return paths.pop() if len(paths) == 1 else shared_folder(paths)
