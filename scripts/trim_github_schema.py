"""Write the part of GitHub's published GraphQL schema that ken's queries use, for the tests' server.

    npm pack @octokit/graphql-schema@16.0.0 && tar xzf octokit-graphql-schema-16.0.0.tgz
    python scripts/trim_github_schema.py package

Each query is first validated against the whole schema. A field that is kept keeps all its arguments.
"""

from __future__ import annotations

import json
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import graphql

from codeken.github.queries import every_query

TARGET = Path(__file__).resolve().parent.parent / "tests/github/schema.graphql"
Fields = dict[str, set[str]]


def used_fields(schema: graphql.GraphQLSchema) -> Fields:
    used: Fields = defaultdict(set)
    types = graphql.TypeInfo(schema)

    class Collector(graphql.Visitor):
        def enter_field(self, node: graphql.FieldNode, *_: object) -> None:
            used[str(types.get_parent_type())].add(node.name.value)

    for query in map(graphql.parse, every_query()):
        if errors := graphql.validate(schema, query):
            sys.exit(f"a query does not fit the schema: {errors[0]}")
        graphql.visit(query, graphql.TypeInfoVisitor(types, Collector()))
    return used


def trimmed(schema: graphql.GraphQLSchema, used: Fields) -> str:
    texts: dict[str, str] = {}
    waiting = list(used)
    while waiting:
        kind = schema.type_map[waiting.pop()]
        if kind.name not in texts and not graphql.is_specified_scalar_type(kind):
            texts[kind.name], needed = _definition(kind, used)
            waiting += [graphql.get_named_type(other).name for other in needed]
    return "\n\n".join(texts[name] for name in sorted(texts)) + "\n"


def _definition(kind: Any, used: Fields) -> tuple[str, list[Any]]:
    """A type's text, and the types that it names."""
    if graphql.is_scalar_type(kind):
        return f"scalar {kind}", []
    if graphql.is_enum_type(kind):
        return _block(f"enum {kind}", list(kind.values)), []
    if graphql.is_union_type(kind):
        members = [member for member in kind.types if member.name in used]
        return f"union {kind} = {' | '.join(map(str, members))}", members
    if graphql.is_input_object_type(kind):
        lines = [_typed(name, field) for name, field in kind.fields.items()]
        return _block(f"input {kind}", lines), [field.type for field in kind.fields.values()]

    interfaces = [one for one in kind.interfaces if one.name in used]
    lines, needed = [], []
    for name in sorted(used[kind.name].union(*(used[one.name] for one in interfaces))):
        field = kind.fields[name]
        arguments = ", ".join(_typed(key, argument) for key, argument in field.args.items())
        lines.append(f"{name}({arguments}): {field.type}" if arguments else f"{name}: {field.type}")
        needed += [field.type, *(argument.type for argument in field.args.values())]
    keyword = "interface" if graphql.is_interface_type(kind) else "type"
    implements = f" implements {' & '.join(map(str, interfaces))}" if interfaces else ""
    return _block(f"{keyword} {kind}{implements}", lines), needed


def _typed(name: str, value: Any) -> str:
    default = value.ast_node.default_value
    return f"{name}: {value.type}" + (f" = {graphql.print_ast(default)}" if default else "")


def _block(head: str, lines: list[str]) -> str:
    return "\n".join([f"{head} {{", *(f"  {line}" for line in lines), "}"])


def main(package: Path) -> None:
    manifest = json.loads((package / "package.json").read_text(encoding="utf-8"))
    schema = graphql.build_schema((package / "schema.graphql").read_text(encoding="utf-8"), assume_valid=True)
    credit = (
        f"Part of GitHub's GraphQL schema, from the npm package {manifest['name']} {manifest['version']}.\n"
        "Written by scripts/trim_github_schema.py. Run that again rather than editing this file.\n\n"
        + (package / "LICENSE.md").read_text(encoding="utf-8")
    )
    header = "".join(f"# {line}".rstrip() + "\n" for line in credit.splitlines())
    TARGET.write_text(f"{header}\n{trimmed(schema, used_fields(schema))}", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
