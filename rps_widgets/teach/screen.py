"""The teacher's page: three steps over one assignment."""

from markupsafe import Markup

from rps_widgets.common.markup import panel, primary, tag
from rps_widgets.teach.desk import Desk
from rps_widgets.teach.final.step import FinalStep
from rps_widgets.teach.mark.screen import MarkStep
from rps_widgets.teach.setting.step import SetStep
from rps_widgets.widgets.app_screen import AppScreen
from rps_widgets.widgets.parts import column, html, styled

CAPTIONS = {"set": "Set", "mark": "Mark", "final": "Final"}
OUTDATED = "You have worked on this page in another tab. Reload to go on from there."


class Teach(AppScreen):
    _stylesheets = ("stage", "teach")

    def __init__(self) -> None:
        super().__init__("Teach", self._click)
        self._desk = desk = Desk()
        desk.storage.guard = lambda handler: self._guarded(handler, clears=False)
        self._head = html("", "rps-teach-head")
        steps = {"mark": MarkStep(desk), "set": SetStep(desk), "final": FinalStep(desk)}
        self._steps = {name: styled(step, "rps-step") for name, step in steps.items()}
        self._lay_out([self._head, column([*self._steps.values()], "rps-steps", "rps-has-keys")])
        styled(self, "rps-teach", "rps-wide")
        desk.observe(self._draw, ["step", "assignment"])
        desk.storage.observe(self._draw, "is_outdated")
        desk.storage.observe(self._warn_of_full_storage, "is_saved")
        self._draw()

    def visit(self, place: str) -> None:
        self._desk.step = place if place in CAPTIONS else "set"

    def _warn_of_full_storage(self, _change: object) -> None:
        storage = self._desk.storage
        if not storage.is_outdated:  # which refuses saves too, and has a notice of its own
            self._warn_unless_saved(storage.is_saved)

    def _click(self, click: str) -> None:
        if click == "reload":
            self._desk.storage.reload_page()
        else:
            self.visit(click)

    def _draw(self, _change: object = None) -> None:
        self.place = "" if self._desk.step == "set" else self._desk.step
        is_outdated = self._desk.storage.is_outdated
        for name, step in self._steps.items():
            step.layout.display = None if name == self._desk.step and not is_outdated else "none"
        notice = panel("Open in another tab", tag("p", OUTDATED), primary("reload", "Reload"))
        self._head.value = str(notice if is_outdated else self._navigation())

    def _navigation(self) -> Markup:
        links = (
            tag(
                "a",
                tag("b", number, aria_hidden="true"),
                caption,
                href=f"#teach/{name}",
                data_rps_click=name,
                aria_current="step" if name == self._desk.step else None,
            )
            for number, (name, caption) in enumerate(CAPTIONS.items(), start=1)
        )
        title = tag("h1", self._desk.assignment.title if self._desk.assignment else "Homework")
        return tag("header", title, tag("nav", links, aria_label="Steps"))
