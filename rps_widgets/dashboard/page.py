"""The notebook as a page. Voila renders it once, and each visitor's kernel fills in two blanks.

Voila's own handler compiles the templates anew for each visitor, and parses every message that the
widgets send while they are built. That costs more than the kernel does.
"""

import ast
import asyncio
from contextlib import closing, suppress
from typing import Any

import nbformat

from rps_widgets.dashboard.adapters.voila_renderer import render
from rps_widgets.widgets.strict import WIDGET_VIEW

KERNEL_ID, MODEL_ID = "the-kernel-id", "the-model-id"  # the blanks
CONFIG_TAG = '<script id="jupyter-config-data"'  # no blank comes before it

# This timeout is long, because kernels start slowly when many visitors arrive at once.
STARTUP_SECONDS = 150

RUN_CELL = """
from IPython.utils.capture import capture_output
with capture_output() as shown:
    exec({source!r})
"""
SHOWN_MODEL_ID = f"shown.outputs[0].data[{WIDGET_VIEW!r}]['model_id']"


class Page:
    """`head` can be sent at once, so that the browser loads its scripts while the kernel starts."""

    def __init__(self, html: str, source: str) -> None:
        start = html.index(CONFIG_TAG)
        self.head, self._rest = html[:start], html[start:]
        self._code = RUN_CELL.format(source=source)

    async def rest(self, kernel: Any) -> str:
        """Run the notebook in a new kernel, and return the rest of the page that shows it."""
        reply = await execute(kernel, self._code, model_id=SHOWN_MODEL_ID)
        if reply["status"] != "ok":
            raise RuntimeError("the arcade failed to start:\n" + "\n".join(reply["traceback"]))
        model_id = ast.literal_eval(reply["user_expressions"]["model_id"]["data"]["text/plain"])
        kernel.execution_state = "idle"  # Jupyter opens no websocket while it is "starting"
        return self._rest.replace(KERNEL_ID, kernel.kernel_id).replace(MODEL_ID, model_id)


async def render_page(voila: Any, page_config: dict[str, Any]) -> Page:
    notebook = nbformat.read(voila.notebook_path, as_version=4)
    (cell,) = notebook.cells
    cell.outputs[0].data[WIDGET_VIEW] = {"version_major": 2, "model_id": MODEL_ID}
    return Page(await render(voila, notebook, page_config, KERNEL_ID), cell.source)


async def execute(kernel: Any, code: str, **expressions: str) -> Any:
    """Return the content of the kernel's reply."""
    replies: asyncio.Queue[list[bytes]] = asyncio.Queue()
    with closing(kernel.connect_shell()) as shell:
        shell.on_recv(replies.put_nowait)
        request = {"code": code, "silent": True, "user_expressions": expressions}
        kernel.session.send(shell, "execute_request", request)
        for _ in range(STARTUP_SECONDS):
            with suppress(TimeoutError):
                _, parts = kernel.session.feed_identities(await asyncio.wait_for(replies.get(), 1))
                return kernel.session.deserialize(parts)["content"]
            if not await kernel.is_alive():
                break
    raise RuntimeError("the kernel did not answer")
