"""How many visitors and connections fit within the system's limit on open files."""

from typing import NamedTuple

from rps_widgets.dashboard.kernels import MAX_STARTING_KERNELS
from rps_widgets.server.http_server import MAX_CONNECTIONS
from rps_widgets.server.limits import Limits

FILES_PER_VISITOR = 16  # its websocket, and the server's sockets to its kernel
FILES_TO_START_KERNELS = FILES_PER_VISITOR * MAX_STARTING_KERNELS
MIN_OTHER_FILES = 4  # for each visitor: its requests, and its place at the tables


class Capacity(NamedTuple):
    visitors: int
    http_connections: int = MAX_CONNECTIONS
    table_connections: int = Limits().connections

    @property
    def files(self) -> int:
        others = self.http_connections + self.table_connections
        return FILES_TO_START_KERNELS + self.visitors * FILES_PER_VISITOR + others

    def within(self, files: int) -> "Capacity":
        """Return as much of this capacity as fits. The visitors are the last to be cut.

        >>> Capacity(visitors=60).within(184)
        Capacity(visitors=6, http_connections=16, table_connections=8)
        """
        if files >= self.files:
            return self
        files -= FILES_TO_START_KERNELS
        visitors = max(0, min(self.visitors, files // (FILES_PER_VISITOR + MIN_OTHER_FILES)))
        rest = files - visitors * FILES_PER_VISITOR
        http = min(self.http_connections, rest * 2 // 3)
        return Capacity(visitors, http, min(self.table_connections, rest - http))
