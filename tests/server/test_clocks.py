import math

from rps_widgets.server import clocks
from tests.server.conftest import BRISK, table_server
from tests.support import wait_until


def test_a_start_restarts_the_clocks_of_tables_and_rooms_only_once(monkeypatch):
    due_by = []
    monkeypatch.setattr(clocks, "_due", lambda _context, rows, by: due_by.append(by))
    with table_server(BRISK):
        wait_until(lambda: len(due_by) >= 4)
    assert [by == math.inf for by in due_by[:4]] == [True, True, False, False]
