"""Prepares the Python that every bot's worker on the site is a copy of. No bot's code runs here."""

import sys
from importlib import import_module

from rps_widgets.runner.portable import rehearsal
from rps_widgets.site.on_demand import OnDemandFinder

# These are the parts of the workshop that need no msgspec, which a snapshot cannot hold.
IN_SNAPSHOT = ("rps_widgets.runner.pyodide_runner", "rps_widgets.runner.backends")


def prepare() -> None:
    for name in IN_SNAPSHOT:
        import_module(name)
    rehearsal.warm_up()
    # It holds functions of JavaScript's, so each copy installs its own.
    sys.meta_path[:] = (item for item in sys.meta_path if not isinstance(item, OnDemandFinder))
