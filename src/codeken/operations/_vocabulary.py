"""Parameters that mean one thing in every operation. Add `| None` to make one optional."""

from typing import Annotated

from codeken.operations._parameters import Param

# Less than this cannot hold the line that says what was cut.
SMALLEST_BUDGET = 20

Ref = Annotated[str, Param("A name, path#name, path:line, path or @handle", metavar="REF", is_path=True)]
Task = Annotated[str, Param("The task, in plain words", metavar="TEXT", is_prose=True)]
Limit = Annotated[int, Param("The most results", minimum=1)]
Budget = Annotated[int, Param("The most tokens", minimum=SMALLEST_BUDGET)]
PathGlob = Annotated[str, Param("Only this folder, file or glob", metavar="GLOB", is_path=True)]
Base = Annotated[str, Param("The git revision to compare with", metavar="REV")]
Since = Annotated[str, Param("Only since a date, or an age such as 30d", metavar="TIME")]
Diff = Annotated[bool, Param("Use the uncommitted changes")]
Lines = Annotated[str, Param("Only these, such as 30-60, 200- or 7", metavar="RANGE")]
Tests = Annotated[bool, Param("Include tests")]
Staged = Annotated[bool, Param("Use what is staged")]
Via = Annotated[str, Param("The route to a model, if not the default", metavar="ROUTE", spends=True)]
Jobs = Annotated[int, Param("Worker processes; 0 is one per core", minimum=0, maximum=256, setting="jobs")]
Conversation = Annotated[
    str, Param("A name for this conversation: a body is sent to it only once", metavar="ID")
]
Fresh = Annotated[bool, Param("Send bodies that this conversation has already")]
