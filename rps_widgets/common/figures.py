"""What all matplotlib figures share. They need no pyplot, so any thread may draw them."""

import io

from matplotlib.figure import Figure

ACCENT, GREY = "#4a4fb5", "#8a8190"
MAX_LABEL_LENGTH = 19


class Plot(Figure):
    def _repr_png_(self) -> bytes:
        """Show in a notebook even if `%matplotlib inline` was never run."""
        return png(self, dpi=100)


def png(figure: Figure, dpi: int = 160) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=dpi)
    return file.getvalue()


def label(name: str) -> str:
    short = name if len(name) <= MAX_LABEL_LENGTH else name[: MAX_LABEL_LENGTH - 1] + "…"
    return short.replace("$", r"\$")  # or matplotlib reads it as mathematics
