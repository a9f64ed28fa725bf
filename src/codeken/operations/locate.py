from __future__ import annotations

from typing import Annotated

import msgspec
from msgspec.structs import asdict

from codeken.context.locate import Located
from codeken.core.symbols import SymbolData
from codeken.navigate.scope import Scope
from codeken.navigate.wording import located as symbol_line
from codeken.operations import Group, Limit, Page, Param, PathGlob, Session, Task, operation


class RankedFile(msgspec.Struct, frozen=True, omit_defaults=True):
    path: str
    score: float
    signals: dict[str, float] | None = None


class RankedSymbol(SymbolData, frozen=True, omit_defaults=True):
    score: float
    signals: dict[str, float] | None = None


class Ranked(msgspec.Struct, frozen=True):
    files: list[RankedFile]
    symbols: list[RankedSymbol]


def write_ranked(result: Ranked, page: Page) -> None:
    page.heading("files")
    page.items((_line(file.score, file.path, file.signals) for file in result.files), "files")
    if result.symbols:
        page.heading("symbols")
        page.items((_line(one.score, symbol_line(one), one.signals) for one in result.symbols), "symbols")


def _line(score: float, text: str, signals: dict[str, float] | None) -> str:
    shares = ", ".join(f"{group} {share:.0%}" for group, share in (signals or {}).items())
    return f"{score:.2f} {text}" + (f"\n     {shares}" if shares else "")


@operation(
    group=Group.CONTEXT, example="ken locate 'tax is left out of the total' --explain", text=write_ranked
)
def locate(
    session: Session,
    text: Task,
    *,
    path: PathGlob | None = None,
    limit: Limit = 10,
    explain: Annotated[bool, Param("Show each signal's share")] = False,
) -> Ranked:
    """Rank the files and symbols that a task, a bug report or a traceback needs edited.

    `-` reads the text from standard input. A score is the chance that the edit belongs there, if it belongs
    in any of the candidates.
    """
    located = Located(session.repository, text, Scope(session.repository.graph, path)).required()
    best_of = {match.symbol.path: match.symbol for match in reversed(located.matches)}
    files = [
        RankedFile(path, round(score, 4), located.shares(best_of[path]) if explain else None)
        for path, score in list(located.files.items())[:limit]
    ]
    symbols = [
        RankedSymbol(
            **asdict(SymbolData.of(symbol)),
            score=round(score, 4),
            signals=located.shares(symbol) if explain else None,
        )
        for symbol, score, _ in located.best_symbols(limit)
    ]
    return Ranked(files, symbols)
