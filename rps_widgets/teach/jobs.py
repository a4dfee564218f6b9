"""What the marker's worker does for the teacher's page. Requests and answers are MessagePack."""

import json
from collections.abc import Callable
from typing import Any

from msgspec import msgpack

from rps_widgets.common.signals import temporary_folder
from rps_widgets.teach.final.job import PlayFinal, play
from rps_widgets.teach.marking_job import mark
from rps_widgets.teach.school_class import MarkClass, Refused

Request = MarkClass | PlayFinal  # a union of tagged structs, one for each job


def run_for_page(request: Any, post_progress: Callable[[str], object]) -> bytes:
    """Take a JavaScript array, and report the progress as JSON."""
    return run(request.to_bytes(), lambda *values: post_progress(json.dumps(values)))


def run(request: bytes, on_progress: Callable[..., object]) -> bytes:
    """Return the job's answer, or `Refused`.

    `on_progress` takes how many are done, of how many, and in marking the matches to keep.
    """
    job = msgpack.decode(request, type=Request)
    with temporary_folder() as workspace:
        try:
            match job:
                case MarkClass():
                    return msgpack.encode(mark(job, workspace, on_progress))
                case PlayFinal():
                    return msgpack.encode(play(job, workspace, on_progress))
        except (ValueError, OSError) as error:
            return msgpack.encode(Refused(str(error).replace(f"{workspace}/", "")))
