"""Play at a table server from a script. `rps_widgets.Lobby` does the same by clicks."""

from rps_widgets.online.client import Client
from rps_widgets.server.protocol import ServerError

__all__ = ["Client", "ServerError"]
