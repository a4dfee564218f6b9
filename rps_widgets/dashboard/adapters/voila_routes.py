"""Picks what the dashboard needs out of Voila's list of routes."""

from typing import Any

Route = tuple[Any, ...]  # a path's pattern, a handler, and perhaps the handler's options


def needed_routes(voilas: list[Route], socket: type, shutdown: type) -> list[Route]:
    """Return those of Voila's routes that our page needs, two of them with our own handlers."""
    by_path = {route[0]: route for route in voilas}
    status, channels = (route for route in voilas if route[0].startswith("/api/kernels/"))
    static_files = by_path["/voila/static/(.*)"]
    return [
        (channels[0], socket),
        ("/voila/api/shutdown/(.*)", shutdown),
        ("/voila/templates/rps/static/(.*)", *static_files[1:]),
        status,
        static_files,
        by_path["/voila/labextensions/(.*)"],
    ]
