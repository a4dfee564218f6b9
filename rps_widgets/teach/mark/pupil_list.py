"""The marked class, in which a pupil's row opens in place."""

from collections.abc import Sequence

from markupsafe import Markup

from rps_widgets.common.markup import NOTHING, join
from rps_widgets.teach.mark import pupil_drawing as drawing
from rps_widgets.teach.school_class import Pupil
from rps_widgets.widgets.stage import Stage


class PupilList(Stage):
    """Rows keep their order and the open form is left alone, so nothing moves under the teacher."""

    def __init__(self) -> None:
        super().__init__()
        self.add_class("rps-pupils")
        self._groups: dict[str, list[int]] = {}
        self._open: int | None = None
        self._forms = NOTHING

    def sort(self, pupils: Sequence[Pupil]) -> None:
        """Start anew, with those who need a look on top, and the nameless files first of all."""
        doubtful = [place for place, pupil in enumerate(pupils) if drawing.needs_a_look(pupil)]
        doubtful.sort(key=lambda n: (not drawing.is_nameless(pupils[n]), not pupils[n].entry))
        others = sorted(set(range(len(pupils))) - set(doubtful))
        others_caption = "Everybody else" if doubtful else "Your class"
        self._groups, self._open = {"What needs a look": doubtful, others_caption: others}, None

    def toggle(self, place: int, forms: Markup) -> None:
        self._open, self._forms = None if place == self._open else place, forms

    def draw(self, pupils: Sequence[Pupil], maximum: float) -> None:
        above: list[Markup] = []
        opened = [NOTHING] * 4
        below: list[Markup] = []
        rows = above
        for caption, places in self._groups.items() if pupils else ():
            rows += [drawing.heading(caption, len(places))] if places else []
            for place in places:
                pupil = pupils[place]
                row = drawing.row(place, pupil, maximum, is_open=place == self._open)
                if place == self._open:
                    opened = [row, drawing.notes(pupil), self._forms, drawing.work(pupil)]
                    rows = below
                else:
                    rows.append(row)
        self.show([join(above), *opened, join(below)])
