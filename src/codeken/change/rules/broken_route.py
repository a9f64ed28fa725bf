"""`broken-route`: the change leaves a client call with no route."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from codeken.change.evidence import Evidence
from codeken.change.findings import ERROR, WARNING, Finding
from codeken.core.symbols import FILE_KIND
from codeken.core.testfiles import is_test
from codeken.index.web import Link, label_of, shown
from codeken.languages.frameworks.records import Gap, Request, Route, Survey
from codeken.languages.frameworks.sketch.markup import NAMED
from codeken.languages.frameworks.sketch.terms import HOLE

RULE = "broken-route"


def findings(evidence: Evidence) -> Iterator[Finding]:
    before, after = evidence.before.web, evidence.after.web
    # While the routes stay as they are, no request of a test makes a finding.
    if after.has_clients and _essence(before.product) != _essence(after.product) and after.survey.requests:
        yield from _Comparison(evidence).findings()


def _essence(survey: Survey) -> tuple[object, ...]:
    """What matters of a survey, without the lines that any edit shifts."""
    routes = {
        (route.method, route.shapes, route.name, route.mounted, route.site.path) for route in survey.routes
    }
    requests = Counter((request.site.path, *_asked(request)) for request in survey.requests)
    return routes, requests, {(gap.prefix, gap.is_mount) for gap in survey.gaps}, survey.abandoned


def _asked(request: Request) -> tuple[str, str]:
    return request.method, request.url


def _spelled(request: Request) -> str:
    url = request.url.partition("?")[0].removeprefix(NAMED)
    return f"{request.method} {shown(url)}".removeprefix("ANY ")


class _Comparison:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._before, self._after = evidence.before.web, evidence.after.web

    def findings(self) -> Iterator[Finding]:
        # A syntax error can hide routes, and is reported by itself.
        if any(
            map(self._evidence.is_newly_broken, self._evidence.touched & self._evidence.before.marks.keys())
        ):
            return
        reached = {link.request: link for link in self._after.links}
        known = set(map(_asked, self._before.survey.requests))
        for request in self._after.survey.requests:
            now = reached.get(request)
            had = self._before.table.matches(request)
            if had:
                verdict = self._lost(request, Link(request, *had[0]), now)
            elif now is None and _asked(request) not in known:
                verdict = self._astray(request)
            else:
                continue
            if verdict:
                yield Finding(RULE, verdict[0], request.site.path, request.site.line, verdict[1])

    def _lost(self, request: Request, had: Link, now: Link | None) -> tuple[str, str] | None:
        """For a URL that the base had a route for."""
        old, asked = had.route, _spelled(request)
        if now is None or (old.mounted and not now.route.mounted):
            # A test may be written to show that the route is gone.
            is_new_test = (
                self._is_test(request) and (request.site.path, *_asked(request)) not in self._old_calls
            )
            is_certain = had.is_sure and not is_new_test and not self._may_be_served(request, now)
            return (
                ERROR if is_certain else WARNING,
                f"{asked} has no route: {label_of(old)} {self._fate(old, now)}",
            )
        is_wider = now.route.shapes != old.shapes and self._existed(now.route) and not self._remains(old)
        if is_wider and had.is_sure:
            return (
                WARNING,
                f"{asked} now reaches {label_of(now.route)}: {label_of(old)} {self._fate(old, None)}",
            )
        return None

    def _astray(self, request: Request) -> tuple[str, str] | None:
        """For a URL that is new, and that neither tree has a route for."""
        table, asked = self._after.table, _spelled(request)
        if self._is_test(request) or table.may_reach(request):
            return None
        targets = table.targets(request)
        if not targets or targets[0].has_unknown_base:
            return None
        if table.gaps_over(
            request, [gap for gap in self._after.survey.gaps if gap.is_mount and gap.prefix != "/"]
        ):
            return None
        allowed = sorted({match.route.method for match in table.matches(request, any_method=True)})
        # Under another first segment, a proxy or a file may well answer.
        is_ours = bool(allowed) or any(target.segments[:1] in self._first_segments for target in targets)
        former = self._unsent.get(self._after.symbol_at(request.site).id)
        if former is None and not is_ours:
            return None
        is_certain = (
            is_ours and former is not None and former.is_sure and not self._may_be_served(request, None)
        )
        is_certain = is_certain and not table.gaps_over(request, self._opaque_mounts)
        hint = f"; this call reached {label_of(former.route)}" if former else ""
        hint = f"; that path takes {', '.join(allowed)}" if allowed else hint
        return ERROR if is_certain else WARNING, f"{asked} has no route{hint}"

    def _may_be_served(self, request: Request, now: Link | None) -> bool:
        """Whether code that could not be followed may serve it."""
        table = self._after.table
        gaps = [*self._new_gaps, *(self._opaque_mounts if now or self._has_new_files else ())]
        may_fit = [route for route in table.may_reach(request) if route.mounted and not self._existed(route)]
        is_unsure = self._after.survey.abandoned or may_fit
        return bool(is_unsure or table.gaps_over(request, gaps) or self._has_new_unknown_routes)

    def _fate(self, old: Route, now: Link | None) -> str:
        if now:
            return "is no longer mounted"
        handler = old.handler and (old.handler.path, old.handler.name)
        for route in self._after.survey.routes if handler and handler[1] else ():
            if (
                route.handler
                and (route.handler.path, route.handler.name) == handler
                and not self._existed(route)
            ):
                return f"is now {label_of(route)} ({route.site.path}:{route.site.line})"
        return f"is gone from {old.site.path}"

    def _is_test(self, request: Request) -> bool:
        return is_test(request.site.path, self._evidence.repository.config)

    def _existed(self, route: Route) -> bool:
        return (route.method, route.path) in self._old_routes

    def _remains(self, old: Route) -> bool:
        return any(
            (route.method, route.shapes) == (old.method, old.shapes) for route in self._after.survey.routes
        )

    @cached_property
    def _old_routes(self) -> set[tuple[str, str]]:
        return {(route.method, route.path) for route in self._before.survey.routes}

    @cached_property
    def _old_calls(self) -> set[tuple[str, str, str]]:
        return {(request.site.path, *_asked(request)) for request in self._before.survey.requests}

    @cached_property
    def _first_segments(self) -> set[tuple[str, ...]]:
        return {tuple(shape.split("/")[:1]) for route in self._after.survey.routes for shape in route.shapes}

    @cached_property
    def _unsent(self) -> dict[int, Link]:
        """By symbol, a request that it no longer sends."""
        sent = defaultdict(set)
        for request in self._after.survey.requests:
            sent[self._after.symbol_at(request.site).id].add(_asked(request))
        pairs = ((self._before.symbol_at(link.request.site).id, link) for link in self._before.links)
        return {source: link for source, link in pairs if _asked(link.request) not in sent[source]}

    @cached_property
    def _opaque_mounts(self) -> list[Gap]:
        return [gap for gap in self._after.survey.gaps if gap.is_mount and not gap.package]

    @cached_property
    def _new_gaps(self) -> list[Gap]:
        old = Counter((gap.site.path, gap.prefix, gap.package) for gap in self._before.survey.gaps)
        new = []
        for gap in self._after.survey.gaps:
            old[key := (gap.site.path, gap.prefix, gap.package)] -= 1
            new += [gap] if old[key] < 0 else []
        return new

    @cached_property
    def _has_new_files(self) -> bool:
        return any(symbol.kind == FILE_KIND for symbol in self._evidence.added.values())

    @cached_property
    def _has_new_unknown_routes(self) -> bool:
        return any(HOLE in route.path and not self._existed(route) for route in self._after.survey.routes)
