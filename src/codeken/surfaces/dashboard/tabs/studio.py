from __future__ import annotations

import asyncio
import shlex
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Button, Input, Label

from codeken.core.errors import KenError, NotFoundError
from codeken.core.redact import redact
from codeken.core.wording import counted
from codeken.operations._accounts import from_home
from codeken.operations._output import failure_text
from codeken.surfaces.dashboard.backend import Backend
from codeken.surfaces.dashboard.child import run_apart
from codeken.surfaces.dashboard.comparison import Comparison
from codeken.surfaces.dashboard.detail import Detail
from codeken.surfaces.dashboard.dialogs import Dialog
from codeken.surfaces.dashboard.drawing import facts, page, plain
from codeken.surfaces.dashboard.pane import Pane

if TYPE_CHECKING:
    from codeken.operations._filter_results import Sampled
    from codeken.operations.models import Listed

_STEPS = (
    "Press Enter to name a filter, and record a passing and a failing run of its command. "
    "Then have your model draft the rules, or write them in the filter's file, and verify them."
)
_DEEDS = {
    "record": ("r", "keep a run as a case"),
    "draft": ("g", "have your model draft the rules"),
    "verify": ("t", "check the rules against the cases"),
    "accept": ("o", "make the cases expect what is shown"),
}
_TYPING_SECONDS = 0.2


class StudioPane(Pane):
    about = "Make a filter: record real runs of a command, draft its rules, and verify them."
    BINDINGS: ClassVar[list[BindingType]] = [
        # The buttons name these keys, since 80 columns of footer cannot.
        *(
            Binding(f"ctrl+{letter}", deed, deed, show=False, key_display=f"^{letter}", tooltip=purpose)
            for deed, (letter, purpose) in _DEEDS.items()
        ),
        Binding("enter", "type", "type", key_display="Enter", tooltip="type the name, and then the command"),
        Binding("c", "next_case", "next case"),
        Binding("escape", "leave", "leave", key_display="Esc", tooltip="stop a run, or leave a text box"),
    ]

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self._name_box = Input(placeholder="deploy", compact=True)
        self._command_box = Input(placeholder="./deploy.sh --dry-run", compact=True)
        self._outcome, self._comparison = Detail(), Comparison(backend)
        self._is_running_apart = False

    @property
    def _filter(self) -> str:
        if name := self._name_box.value.strip():
            return name
        raise KenError("the filter has no name; type one, such as deploy")

    def controls(self) -> ComposeResult:
        yield Horizontal(Label("filter"), self._name_box, classes="field")
        yield Horizontal(Label("command"), self._command_box, classes="field")
        with Horizontal(classes="buttons"):
            for deed, (letter, _) in _DEEDS.items():
                yield Button(f"{deed.title()} ^{letter}", id=deed, compact=True)

    def body(self) -> ComposeResult:
        yield self._outcome
        yield self._comparison

    def on_mount(self) -> None:
        self._outcome.put(plain(_STEPS, "dim"))

    def enter(self) -> None:
        self.focus()

    def action_type(self) -> None:
        (self._command_box if self._name_box.value else self._name_box).focus()

    def turn_to(self, command: str) -> None:
        """A filter's name, or a command that has none."""
        self._name_box.value = "-".join(command.split())
        self._command_box.value = command

    async def load(self) -> None:
        self._comparison.show([])
        if not self._name_box.value.strip():
            self.show_body("")
            return
        try:
            sampled: Sampled = (await self.backend.ask("filter_show", name=self._filter)).data
        except NotFoundError:
            self.show_body("a new filter")
            return
        self._comparison.show(sampled.cases, -1)
        self.show_body(from_home(sampled.path))

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.input is self._name_box:
            self.reload(_TYPING_SECONDS)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.input is self._name_box:
            self._command_box.focus()
        else:
            self.action_record()

    async def on_button_pressed(self, event: Button.Pressed) -> None:
        await self.run_action(str(event.button.id))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """The footer has room for only the keys that do something."""
        return action != "leave" or self._is_running_apart or not self.has_focus

    def action_next_case(self) -> None:
        self._comparison.next_case()

    def action_leave(self) -> None:
        if self._is_running_apart:
            self.workers.cancel_group(self, "deed")
            self._outcome.put(plain("Stopping…"))
        else:
            self.enter()

    def action_record(self) -> None:
        self._start(self._record)

    def action_draft(self) -> None:
        self._start(self._draft)

    def action_verify(self) -> None:
        self._start(self._verify)

    def action_accept(self) -> None:
        self._start(self._accept)

    @work(group="deed")
    async def _start(self, deed: Callable[[str], Awaitable[None]]) -> None:
        if self._is_running_apart:
            self.tell("A run is under way. Esc stops it.")
            return
        try:
            await deed(self._filter)
        except Exception as error:
            self._outcome.put(plain(failure_text(error), "red"))
        self.reload()

    async def _record(self, name: str) -> None:
        try:
            words = shlex.split(self._command_box.value)
        except ValueError as error:
            raise KenError(f"the command cannot be read ({str(error).lower()}); check its quotes") from None
        if not words:
            raise KenError("there is no command; type the one whose output the filter is for")
        plan = [
            ("runs", redact(shlex.join(words))),
            ("in", redact(from_home(str(self.backend.given_root or Path.cwd())))),
            ("with", "no shell, and no input"),
            ("writes", f"its output, credentials masked, as a case of your filter {name}"),
        ]
        if await self.app.push_screen_wait(Dialog("Run this command?", facts(plan), "Run")):
            await self._run_apart("Running the command…", ["record", "--", name, *words])

    async def _draft(self, name: str) -> None:
        sampled: Sampled = (await self.backend.ask("filter_show", name=name)).data
        routes: list[Listed] = (await self.backend.ask("models")).data.routes
        route = next((route for route in routes if route.default), None)
        if route is None:
            way = (
                "`ken models use NAME` picks one"
                if routes
                else "`ken models add --help` shows how to add one"
            )
            raise KenError(f"no model is chosen; {way}. Or write `drop` and `keep` in the file, and verify.")
        plan = [
            ("sends", f"the {counted(len(sampled.cases), 'case')} of {name}"),
            ("to", f"{route.model or 'the default model'} at {route.url or route.transport}"),
            ("billing", "free" if route.billing == "free" else f"paid ({route.billing})"),
            ("writes", f"the rules that prove harmless, into your filter {name}"),
        ]
        if await self.app.push_screen_wait(Dialog("Ask your model?", facts(plan), "Ask")):
            await self._run_apart("Asking the model…", ["generate", f"--via={route.name}", "--", name])

    async def _verify(self, name: str) -> None:
        self._outcome.put(page((await self.backend.ask("filter_verify", names=[name])).lines))

    async def _accept(self, name: str) -> None:
        differences = page((await self.backend.ask("filter_verify", names=[name])).lines)
        if await self.app.push_screen_wait(
            Dialog("Make the cases expect what is now shown?", differences, "Write")
        ):
            self._outcome.put(
                page((await self.backend.ask("filter_verify", names=[name], update=True)).lines)
            )

    async def _run_apart(self, activity: str, words: list[str]) -> None:
        self._outcome.put(plain(f"{activity} Esc stops it."))
        self._is_running_apart = True
        try:
            self._outcome.put(plain(await run_apart(["filter", *words], self.backend.given_root)))
        except asyncio.CancelledError:
            if self.is_attached and self.app.is_running:
                self._outcome.put(plain("Stopped."))
            raise
        finally:
            self._is_running_apart = False
