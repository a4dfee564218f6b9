"""The picture that a saved notebook shows where no widget can run, as on GitHub.

Each is a file that `scripts/pictures.py` has made, with "not live" written on it. It shows nothing
of the game that was played, so it cannot give away a name, a hand of cards or a private link.
It is a PNG, since viewers strip the styles from HTML, and an export to PDF needs Inkscape for SVG.
"""

from base64 import b64encode

from rps_widgets.common import assets

FOLDER = assets.PACKAGE / "res" / "stills"


def still_of(widget: object) -> dict[str, str]:
    """Return the picture of a widget's class or nearest base class, or else of the three hands."""
    files = (FOLDER / f"{kind.__name__}.png" for kind in type(widget).__mro__)
    file = next((file for file in files if file.exists()), FOLDER / "hands.png")
    return {"image/png": b64encode(file.read_bytes()).decode()}
