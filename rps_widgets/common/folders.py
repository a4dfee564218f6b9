"""Where the host keeps its inbox and its tables."""

import os
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    """Return the user's data folder, or the one that `RPS_WIDGETS_DATA` names."""
    return Path(
        os.environ.get("RPS_WIDGETS_DATA") or user_data_path("rps_widgets", appauthor=False)
    )
