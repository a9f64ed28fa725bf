"""SQL in the common dialects: tables, columns, views, routines, triggers and indexes, and what uses them."""

from __future__ import annotations

from codeken.core.facts import FileFacts
from codeken.languages.language import ParseLimits
from codeken.languages.outlining import Outline, Outlined
from codeken.languages.sql.definitions import Schema
from codeken.languages.sql.statements import statements
from codeken.languages.sql.tokens import tokens_of


class Sql(Outlined):
    def extract(self, path: str, text: str, limits: ParseLimits) -> FileFacts:
        outline = Outline(path, text.encode())
        Schema(outline).read(statements(tokens_of(outline.source)))
        return outline.finish()


SQL = Sql()
