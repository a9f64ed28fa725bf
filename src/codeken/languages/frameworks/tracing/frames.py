"""Walking the terms of one body. Every branch is taken, since any of them may add a route."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codeken.languages.frameworks.marks import SERVES
from codeken.languages.frameworks.records import Place
from codeken.languages.frameworks.sketch import terms as t
from codeken.languages.frameworks.tracing import calls
from codeken.languages.frameworks.tracing import values as v
from codeken.languages.frameworks.tracing.values import ABSENT, UNKNOWN, Scope, Value

if TYPE_CHECKING:
    from codeken.languages.frameworks.tracing.tracer import Tracer

_MAX_TURNS = 500


class Frame:
    def __init__(self, tracer: Tracer, scope: Scope, owner: v.Class | None = None) -> None:
        """`owner` is the class whose body this is."""
        self._tracer, self._scope, self._owner = tracer, scope, owner
        self._path = scope.module.path
        self._replaced: dict[str, Value] | None = None
        """Within a branch, what names stood for before it."""
        self._in_decorator = False
        self._returns: list[Value] = []
        self._result: Value = ABSENT
        self.given: list[Value] | None = None
        """The arguments of the call that it follows."""

    @property
    def result(self) -> Value:
        """What its function returns. Earlier returns are mostly guards."""
        if self._result is not ABSENT:
            return self._result
        return self._returns[0] if len(self._returns) == 1 else v.Chosen(self._returns[::-1])

    def run(self, body: list[t.Term]) -> Value:
        value = UNKNOWN
        for term in body:
            value = self.value(term)
        return value

    def value(self, term: t.Term) -> Value:
        self._tracer.spend()
        match term:
            case t.Name():
                home = self._scope.home_of(term.name)
                return home.names[term.name] if home else v.Global(self._scope.module, term.name)
            case t.Attribute():
                return v.Member(self.value(term.owner), term.name)
            case t.Literal():
                return term.value
            case t.Call():
                return self._call(term)
            case t.Assign():
                return self._assign(term)
            case t.Block():
                self.run(term.body)
            case t.Branch():
                self._branch(term)
            case t.Return():
                self._returns.append(self.value(term.value))
            case t.Function():
                return self._function(term)
            case t.Table():
                return self._table(term)
            case t.Items():
                return self._values(term.items)
            case t.Spread():
                return v.Unpacked(self.value(term.value))
            case t.Join():
                return v.Joined(self._values(term.parts))
            case t.Choice():
                return v.Chosen(self._values(term.options))
            case t.Index():
                return v.Member(self.value(term.owner), self.value(term.key))
            case t.Typed():
                return v.Declared(self.value(term.declared), Place(self._path, 1))
            case t.Import():
                return v.Imported(self._path, term.specifier)
            case t.Star():
                self._scope.module.stars.append(self.value(term.source))
            case t.Loop():
                return self._loop(term)
            case t.Class():
                return self._class(term)
        return UNKNOWN

    def _values(self, terms: list[t.Term]) -> list[Value]:
        return [self.value(term) for term in terms]

    def _table(self, term: t.Table) -> Value:
        table: dict[str, Value] = {}
        for key, entry in term.entries:
            value = self.value(entry)
            if isinstance(value, v.Unpacked):
                table |= self._entries(value.value)
            else:
                name = self._tracer.peek(self.value(key))
                table[name if isinstance(name, str) else v.OPEN] = value
        return table

    def _entries(self, value: Value) -> dict[str, Value]:
        table = self._tracer.peek(value)
        return table if isinstance(table, dict) else {} if table is None else {v.OPEN: UNKNOWN}

    def _call(self, term: t.Call) -> Value:
        callee, positional = self.value(term.callee), self._values(term.arguments)
        keywords = {name: self.value(argument) for name, argument in term.keywords.items()}
        if t.OTHER_KEYWORDS in keywords:
            keywords |= self._entries(keywords.pop(t.OTHER_KEYWORDS))
        if any(isinstance(argument, v.Unpacked) for argument in positional):
            positional = self._tracer.items(positional)
        arguments = v.Arguments(positional, keywords, Place(self._path, term.line))
        called = v.Called(callee, arguments, callers=self._tracer.callers)
        calls.follow_if_it_matters(self._tracer, term, called, self._scope.module, self._in_decorator)
        return called

    def _assign(self, term: t.Assign) -> Value:
        value, target = self.value(term.value), term.target
        if (
            isinstance(value, v.Called)
            and value.variable is None
            and isinstance(target, t.Name | t.Attribute)
        ):
            value.variable = Place(self._path, term.line, target.name)
        if isinstance(target, t.Name):
            self._bind(term, target.name, value)
        elif isinstance(target, t.Attribute):
            self._set(self._tracer.peek(self.value(target.owner)), target.name, value)
        return value

    def _bind(self, term: t.Assign, name: str, value: Value) -> None:
        home = self._scope if term.declares else self._scope.home_of(name) or self._scope
        before = home.names.get(name, UNKNOWN)
        if before is UNKNOWN or before is None:
            home.names[name] = value
            return
        if self._replaced is not None and not self._extends_a_list(term, before):
            self._replaced.setdefault(name, before)
        # A function may never run, so what it assigns to an outer name holds only within it.
        self._scope.names[name] = value

    def _extends_a_list(self, term: t.Assign, before: Value) -> bool:
        if isinstance(term.value, t.Join):
            return term.target in term.value.parts and isinstance(self._tracer.force(before), list)
        return isinstance(term.value, t.Items) and t.Spread(term.target) in term.value.items

    def _set(self, owner: Value, name: str, value: Value) -> None:
        if isinstance(owner, v.Modelled):
            owner.assign(name, value)
        elif isinstance(owner, dict):
            owner[name] = value
        elif isinstance(owner, v.Instance) and (value is not UNKNOWN or name not in owner.fields):
            owner.fields[name] = value
        elif isinstance(owner, v.External):
            self._tracer.assigned[owner.package, name] = value

    def _branch(self, term: t.Branch) -> None:
        """After a branch, a name that had a value has it again: the unconditional one is the default."""
        if self._is_taken(term):
            before = len(self._returns)
            self.run(term.body)
            if self._result is ABSENT and self._replaced is None and len(self._returns) > before:
                self._result = self._returns[-1]
            return
        outer = self._replaced
        replaced: dict[str, Value] = {}
        self._replaced = replaced
        self.run(term.body)
        self._scope.names.update(replaced)
        self._replaced = outer

    def _is_taken(self, term: t.Branch) -> bool:
        """An optional argument that the caller gave is taken to have a value."""
        if self.given is None or term.tested not in self._scope.names:
            return False
        value = self._scope.names[term.tested]
        if term.equal_to is not None:
            return self._tracer.force(value) == term.equal_to
        if self._tracer.peek(value) in (None, False, ""):
            return not term.wants_a_value
        return term.wants_a_value and any(value is argument for argument in self.given)

    def _loop(self, term: t.Loop) -> Value:
        tracer = self._tracer
        listed = tracer.resolve(self.value(term.items), deep=bool(self._scope.module.marks & SERVES))
        items = (
            tracer.items(listed)
            if isinstance(listed, list)
            else [*listed]
            if isinstance(listed, dict)
            else []
        )
        results = []
        for item in items if 0 < len(items) <= _MAX_TURNS else [UNKNOWN]:
            self._scope.names[term.name] = item
            results.append(self.run(term.body))
        return results

    def _function(self, term: t.Function) -> Value:
        owner, scope = self._owner, self._scope
        function = v.Function(
            term, scope if not owner or owner.term.encloses else scope.parent or scope, owner
        )
        self._decorate(function)
        if owner and term.name not in ("", owner.term.name):
            owner.methods.append(function)
        if scope.module.marks or self._tracer.url_sites:
            self._tracer.waiting.append(function)
        if term.parameters and term.parameters[0].collects == "this":
            self._tracer.extensions.setdefault(term.name, function)
        return function

    def _class(self, term: t.Class) -> Value:
        declared = v.Class(term, Scope(self._scope.module, self._scope), self._values(term.bases))
        body = Frame(self._tracer, declared.scope, declared)
        self._tracer.classes.append(declared)
        body.run(term.body)
        (body if term.encloses else self)._decorate(declared)
        return declared

    def _decorate(self, decorated: v.Function | v.Class) -> None:
        self._in_decorator = True
        decorated.decorators = self._values(decorated.term.decorators)
        self._in_decorator = False
        for decorator in decorated.decorators:
            result = decorator.result if isinstance(decorator, v.Called) else ABSENT
            if isinstance(registrar := self._tracer.peek(result), v.Modelled):
                registrar.call("", v.Arguments([decorated], {}, decorated.place))
