"""What the marker's worker calls. It imports this ahead of the first job, which saves seconds."""

import json
from collections.abc import Callable
from typing import Any

from rps_widgets.teach import jobs


def run(request: Any, post_progress: Callable[[str], object]) -> bytes:
    """`request` is an array of JavaScript's."""
    return jobs.run(request.to_bytes(), lambda *values: post_progress(json.dumps(values)))
