"""The state of a walk over a C or C++ file, and how it follows a qualified name."""

from __future__ import annotations

from functools import cache

from tree_sitter import Language, Node

from codeken.core import expressions as e
from codeken.core.expressions import Expr
from codeken.core.facts import Role
from codeken.languages.cpp import NAMESPACE, SCOPE, SOURCE_SUFFIXES
from codeken.languages.toolkit.scopes import Kind, Scope
from codeken.languages.toolkit.syntax import Syntax
from codeken.languages.toolkit.typed import TypedWalk
from codeken.languages.toolkit.walk import Handlers, children

NODES: Handlers[CWalk] = Handlers()
TYPES: Handlers[CWalk] = Handlers()

MACRO_MARK = "!"
_TEMPLATES = ("template_type", "template_function", "template_method")


@cache
def grammar(is_cpp: bool) -> Language:
    if is_cpp:
        import tree_sitter_cpp

        return Language(tree_sitter_cpp.language())
    import tree_sitter_c

    return Language(tree_sitter_c.language())


class CWalk(TypedWalk):
    handlers = NODES
    types = TYPES

    def __init__(self, path: str, original: bytes, syntax: Syntax, is_cpp: bool) -> None:
        super().__init__(path, original, syntax)
        self.is_cpp = is_cpp
        self.is_header = not path.lower().endswith(SOURCE_SUFFIXES)
        self.namespace = ""
        """With a dot before each name."""
        self.is_private = False
        """Inside a namespace without a name."""
        self.namespaces: dict[str, Scope] = {"": self.module}
        self.template: tuple[Expr, ...] = ()
        """The parameters of the template that the next definition is."""
        self.is_public = True
        self.root = self.facts.add(e.Imported(NAMESPACE))
        self.module.searched = (self.root,)
        self.number_value = self.facts.builtin("$int")

    def home(self) -> Scope:
        """The scope that a declaration adds to, past those of templates."""
        scope = self.scope
        while scope.kind is Kind.BLOCK and scope.key.endswith("<template") and scope.parent:
            scope = scope.parent
        return scope

    def open_namespaces(self) -> list[Expr]:
        names = [name for name in self.namespaces if f"{self.namespace}.".startswith(f"{name}.")]
        return [self.facts.add(e.Imported(NAMESPACE + name)) for name in names]

    def key_for(self, name: str) -> str:
        home = self.home()
        if home.kind is Kind.MODULE:
            return f"{self.namespace}:{name}".lstrip(".:").replace(".", ":")
        return self.facts.new_key(home.key_for(name)) if home.is_local else home.key_for(name)

    def publish(self, name: str, key: str, links_externally: bool = False) -> None:
        """Bring a definition of a namespace or a block into scope. A class's members need no help."""
        home = self.home()
        if home.kind is Kind.CLASS:
            return
        is_shared = not home.is_local and (self.is_header or (links_externally and not self.is_private))
        if is_shared:
            self.facts.share(f"{SCOPE}{self.namespace}.{name}", key)
        # Other files may overload or define a shared function, so it is found as they find it.
        if not (is_shared and links_externally):
            outer, self.scope = self.scope, home
            self.bind(name, self.facts.defined(key), is_definition=True)
            self.scope = outer

    def segments(self, node: Node | None) -> list[Node | None]:
        """The parts of a qualified name. None stands for the global namespace."""
        if node is None or node.type not in ("qualified_identifier", "dependent_name", "dependent_type"):
            return [node]
        if node.type != "qualified_identifier":
            return self.segments(node.named_children[-1])
        return [node.child_by_field_name("scope"), *self.segments(node.children[-1])]

    def token_of(self, segment: Node) -> tuple[Node, tuple[Expr, ...]]:
        """A name without its template arguments, and those arguments."""
        if segment.type not in _TEMPLATES:
            return segment, ()
        arguments = children(segment.child_by_field_name("arguments"))
        return segment.children[0], tuple([self.type_of(argument) for argument in arguments])

    def name_of(self, token: Node | None) -> str:
        text = self.text(token)
        if not text.startswith("operator") or text.isidentifier():
            return text
        return (
            "operator()"
            if "".join(text.split()) == "operator()"
            else " ".join(text.partition("(")[0].split())
        )

    def named(
        self, node: Node, role: Role | None, as_type: bool = False
    ) -> tuple[Expr, Node, tuple[Expr, ...]]:
        """What a name stands for, its last token and its template arguments."""
        return self.follow(self.segments(node), role, as_type)

    def follow(
        self, segments: list[Node | None], role: Role | None, as_type: bool
    ) -> tuple[Expr, Node, tuple[Expr, ...]]:
        facts, named = self.facts, self.root
        is_standard = len(segments) > 1 and self.text(segments[0]) == "std"
        written = [segment for segment in segments if segment is not None]
        for place, segment in enumerate(written, len(segments) - len(written)):
            token, arguments = self.token_of(segment)
            name, is_last, is_definition = self.name_of(token), segment is written[-1], True
            if place == 0:
                named, is_definition = self.lookup(
                    name, as_type=as_type or not is_last, is_called=role is None and not as_type
                )
            elif is_standard and place == 1:
                named = facts.first_of([facts.add(e.Builtin(name)), facts.member(named, name)])
            else:
                named = facts.member(named, name)
            if is_definition and not is_standard and (role is not None if is_last else name[:1].isupper()):
                self.refer(named, role if is_last and role is not None else Role.TYPE, name, token)
            if arguments and not is_last:
                named = facts.add(e.ClassOf(facts.instance(named, *arguments)))
        return named, token, arguments
