"""The table of operations, from which every surface is derived.

Each module here whose name has no leading underscore is one command. It is imported only when needed:

    def write_callers(result: Callers, page: Page) -> None:
        page.heading(f"callers of {page.arguments['ref']}")
        page.items((f"{call.path}:{call.line}" for call in result.calls), "calls")

    @operation(group=Group.NAVIGATE, example="ken callers Cart.total --limit 5", text=write_callers)
    def callers(
        session: Session,
        ref: Ref,
        *,
        limit: Limit = 50,
        depth: Annotated[int, Param("Levels to follow", minimum=1)] = 1,
    ) -> Callers:
        '''List the calls to a symbol.'''

The function is the declaration. Its name is the operation's; `note_add` in `note.py` is `ken note add`. The
first paragraph of its docstring is the summary, which agents pay for, and the rest is shown by `--help`.
Parameters before `*` are positional on the command line, and the others are flags. They may be `str`, `int`,
`float`, `bool`, a `Literal`, a list of one of these, or any of them `| None`. It returns plain data.
"""

from codeken.core.wording import counted
from codeken.operations._operation import Group, Operation, Surface, operation
from codeken.operations._page import Page
from codeken.operations._parameters import Param
from codeken.operations._session import Session
from codeken.operations._vocabulary import (
    Base,
    Budget,
    Diff,
    Jobs,
    Limit,
    Lines,
    PathGlob,
    Ref,
    Since,
    Staged,
    Task,
    Tests,
    Via,
)

__all__ = [
    "Base",
    "Budget",
    "Diff",
    "Group",
    "Jobs",
    "Limit",
    "Lines",
    "Operation",
    "Page",
    "Param",
    "PathGlob",
    "Ref",
    "Session",
    "Since",
    "Staged",
    "Surface",
    "Task",
    "Tests",
    "Via",
    "counted",
    "operation",
]
