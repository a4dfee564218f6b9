"""Who is there, seen through real browsers whose kernels live on."""

import sys
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from tests.browser.playing import arrive, button, looks_right, open_page
from tests.relay import Relay
from tests.support import serve, wait_until

# This dashboard stands in after ten seconds, which outlasts a reload, and pings its pages at once.
IMPATIENT = """
import sys; sys.modules["rfc3987_syntax"] = None  # as the command does
from functools import partial
from rps_widgets import cli
from rps_widgets.dashboard import kernels, launcher
launcher.Limits = partial(launcher.Limits, absent=10, cleanup_interval=0.5)
kernels.ABANDONED_SECONDS = 12
cli.main()
"""
QUICK_PINGS = """
from rps_widgets.server.client import attendance
attendance.PING_SECONDS, attendance.SILENT_SECONDS = 1, 5
"""
FAR_EAST = "Pacific/Kiritimati"


@pytest.fixture
def impatient(tmp_path):
    startup = tmp_path / ".IPYTHONDIR" / "profile_default" / "startup"
    startup.mkdir(parents=True)
    (startup / "pings.py").write_text(QUICK_PINGS)
    with serve([sys.executable, "-c", IMPATIENT], tmp_path) as server:
        yield server


def test_two_tabs_keep_their_own_seats_and_a_cut_off_one_is_away_and_loses_its_kernel(
    impatient, visitor
):
    with Relay(impatient.port) as relay:
        ada = visitor(timezone_id=FAR_EAST)
        bob = ada.context.new_page()
        for page in (ada, bob):
            page.goto(f"{relay.url}#lobby")
            expect(button(page, "Play as guest")).to_be_visible()
        button(arrive(ada, None, "Ada"), "Open a table").click()
        button(arrive(bob, None, "Bob"), "Join").click()
        button(bob, "Paper").click()
        expect(ada.get_by_text("✓ sealed")).to_be_visible()
        ada.reload()
        expect(ada.get_by_role("timer")).to_contain_text("You have")
        expect(button(ada, "Paper")).to_have_attribute("aria-pressed", "false")
        looks_right(ada)

        open_page(ada, "Rules")
        ada.get_by_role("link", name="Your turn at the table").click()
        button(ada, "Rock").click()
        expect(bob.locator(".rps-opened")).to_contain_text("Round 1:")
        for caption in ("Leave", "Leave anyway", "My games"):
            button(ada, caption).click()
        expect(bob.get_by_role("heading", name="You win!")).to_be_visible()
        played = datetime.fromisoformat(ada.locator("time").get_attribute("datetime"))
        expect(ada.locator("time")).to_contain_text(
            f"{played.astimezone(ZoneInfo(FAR_EAST)):%d %b}"
        )
        expect(ada.locator("time")).not_to_contain_text("UTC")

        cy = arrive(visitor(), f"{impatient.url}#lobby", "Cy")
        button(cy, "Open a table").click()
        for caption in ("Back to the lobby", "Join"):
            button(bob, caption).click()
        expect(button(cy, "Rock")).to_be_visible()
        kernel = impatient.kernel_of(bob)
        relay.cut()
        expect(cy.locator(".rps-happening")).to_have_text(
            "Bob is away, and the computer plays that seat."
        )
        wait_until(lambda: not kernel.is_running())
