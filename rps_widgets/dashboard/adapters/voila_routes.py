"""Picks what the dashboard needs out of Voila's list of routes, and out of the page it renders."""

import re
from typing import Any

Route = tuple[Any, ...]  # a path's pattern, a handler, and perhaps the handler's options

KERNEL_ID = re.compile(r'"kernelId": "([\w-]+)"')


def needed_routes(voilas: list[Route], page: type, socket: type, shutdown: type) -> list[Route]:
    """Return those of Voila's routes that our page needs, three of them with our own handlers."""
    by_path = {route[0]: route for route in voilas}
    status, channels = (route for route in voilas if route[0].startswith("/api/kernels/"))
    static_files = by_path["/voila/static/(.*)"]
    return [
        ("/", page, by_path["/(.*)"][2]),
        (channels[0], socket),
        ("/voila/api/shutdown/(.*)", shutdown),
        ("/voila/templates/rps/static/(.*)", *static_files[1:]),
        status,
        static_files,
        by_path["/voila/labextensions/(.*)"],
    ]


def kernel_id_in(html: str) -> str | None:
    """Return the kernel id in a piece of the page. Voila tells its handler in no other way."""
    found = KERNEL_ID.search(html)
    return found[1] if found else None
