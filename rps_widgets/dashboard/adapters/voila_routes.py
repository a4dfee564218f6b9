"""Picks what the dashboard needs out of Voila's list of routes, and out of the page it renders."""

import re
from typing import Any, NamedTuple

Route = tuple[Any, ...]  # a path's pattern, a handler, and perhaps the handler's options

KERNEL_ID = re.compile(r'"kernelId": "([\w-]+)"')


class VoilaRoutes(NamedTuple):
    page_options: dict[str, Any]
    kernel_status: Route
    kernel_socket_path: str
    shutdown_path: str
    static_files: Route
    extensions: Route


def named_routes(routes: list[Route]) -> VoilaRoutes:
    """Name the routes that `Voila.init_handlers` returns."""
    by_path = {route[0]: route for route in routes}
    status, socket = (route for path, route in by_path.items() if path.startswith("/api/kernels/"))
    return VoilaRoutes(
        page_options=by_path["/(.*)"][2],
        kernel_status=status,
        kernel_socket_path=socket[0],
        shutdown_path=by_path["/voila/api/shutdown/(.*)"][0],
        static_files=by_path["/voila/static/(.*)"],
        extensions=by_path["/voila/labextensions/(.*)"],
    )


def kernel_id_in(html: str) -> str | None:
    """Return the kernel id in a piece of the page. Voila tells its handler in no other way."""
    found = KERNEL_ID.search(html)
    return found[1] if found else None
