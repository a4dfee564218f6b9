import asyncio
import json
import re

import pytest
from ipywidgets import Widget

from rps_widgets import Lobby
from rps_widgets.online import Client
from rps_widgets.server.client import attendance, background
from tests.screens import clicks, live_widgets, markup, overhear, push, tell, toast, words
from tests.server.processes import ServerProcess
from tests.server.wire import PASSWORD
from tests.support import wait_until


@pytest.fixture
def lobby():
    """Return a function that makes a lobby, and check that closing it frees every widget."""
    before, lobbies = live_widgets(), []
    yield lambda *address: lobbies.append(Lobby(*address)) or lobbies[-1]
    for opened in lobbies:
        opened.close()
    assert live_widgets() == before


def shows(screen, text):
    wait_until(lambda: text in words(screen))
    return True


def as_guest(screen, name):
    tell(screen, form="guest", fields={"name": name})
    shows(screen, "Who is here")
    return screen


def when_offered(screen, name):
    wait_until(lambda: any(click.startswith(name) for click in clicks(screen)))
    push(screen, next(click for click in clicks(screen) if click.startswith(name)).split("@")[0])


def test_names_stay_text_in_the_hall_at_the_table_and_in_the_results(lobby, url):
    ada, bob = as_guest(lobby(url), "<i>ada</i>"), as_guest(lobby(url), "bob")
    push(ada, "set:first_to:1")
    push(ada, "create")
    when_offered(bob, "join:")
    for number, hand in ((1, "rock"), (2, "paper")):
        when_offered(ada, f"throw:{hand}")
        when_offered(bob, "throw:rock")
        for screen in (ada, bob):
            shows(screen, f"Round {number}:")
    assert shows(bob, "<i>ada</i> wins!")
    pages = [markup(bob)]
    push(bob, "leave")
    for tab, text in (("tables", "Who is here"), ("past", "Lost -16"), ("leaders", "1016")):
        when_offered(bob, f"tab:{tab}")
        shows(bob, text)
        pages.append(markup(bob))
    assert all("&lt;i&gt;ada" in page and "<i>" not in page for page in pages)


def test_the_browser_remembers_a_login_that_no_widget_holds(lobby, url):
    first = lobby(url)
    sent = overhear(first)
    tell(first, form="account", fields={"name": "ada", "password": PASSWORD, "register": "yes"})
    shows(first, "Who is here")
    token = sent[-1]["text"]
    state = json.dumps(Widget.get_manager_state(), default=str)
    assert "Who is here" in state
    assert token not in state
    assert PASSWORD not in state

    second = lobby(url)
    tell(second, recall=token)
    when_offered(second, "logout")
    assert shows(first, "Play as guest")
    assert sent[-1]["text"] == ""


def test_a_refusal_is_shown(lobby, url):
    screen = lobby(url)
    tell(screen, form="account", fields={"name": "ada", "password": "a wrong guess"})
    wait_until(lambda: toast(screen))
    assert toast(screen) == "The name or the password is wrong."


def test_nothing_from_the_browser_changes_the_servers_address(lobby, url):
    screen = lobby(url)
    elsewhere, home = "http://elsewhere.example", screen._session._address
    screen._bridge.set_state({"memory": elsewhere, "address": elsewhere})
    tell(screen, address=elsewhere)
    tell(screen, form="guest", fields={"name": "ada", "url": elsewhere})
    shows(screen, "Who is here")
    tell(screen, click=f"join:{elsewhere}")
    wait_until(lambda: toast(screen))
    assert screen._session._address == home


def test_it_says_when_it_reconnects_and_is_then_back_in_its_seat(lobby, tmp_path):
    server = ServerProcess(f"sqlite:///{tmp_path}/tables.sqlite", tmp_path)
    with server:
        screen = as_guest(lobby(server.url), "ada")
        push(screen, "create")
        when_offered(screen, "computer:")
        shows(screen, "Throw your hand")
    shows(screen, "Reconnecting")
    push(screen, "throw:rock")
    assert "Your move has not arrived yet." in words(screen)
    with server:
        assert shows(screen, "Round 1:")
        wait_until(lambda: "arrived" not in words(screen))
        assert "Reconnecting" not in words(screen)


def test_without_an_address_it_starts_a_server_that_ends_with_the_kernel(lobby, monkeypatch):
    monkeypatch.setattr(background, "_embedded", {})
    as_guest(lobby(), "ada")
    assert shows(as_guest(lobby(), "bob"), "ada (guest) , bob")
    ((address, process),) = background._embedded.items()

    async def people():
        async with Client(address) as script:
            await script.guest("script")
            return len((await script.lobby()).people)

    assert asyncio.run(people()) == 3
    process.communicate()  # closes its input, as the kernel's death would
    assert process.returncode == 0


def test_not_your_turn_goes_when_it_is_your_turn(lobby, url):
    ada, bob = as_guest(lobby(url), "ada"), as_guest(lobby(url), "bob")
    push(ada, "game:cards")
    push(ada, "create")
    when_offered(bob, "join:")
    wait_until(lambda: "Stock" in words(ada) and "Stock" in words(bob))
    first, second = (ada, bob) if "Your turn" in words(ada) else (bob, ada)
    push(second, "draw:stock")
    assert toast(second) == "It is not your turn."
    push(first, "draw:stock")
    wait_until(lambda: "Your turn" not in words(first))
    push(
        first,
        next(click for click in clicks(first) if click.startswith("pick") and "chall" not in click),
    )
    push(first, "discard")
    shows(second, "Your turn")
    assert toast(second) == ""


def at_a_duel(lobby, url):
    ada = as_guest(lobby(url), "ada")
    push(ada, "create")
    link = wait_until(lambda: re.search('value="(http.*?)"', markup(ada)))[1]
    bob = lobby(f"{link}.")
    assert "You are invited to a table" in words(bob)
    tell(bob, form="guest", fields={"name": "bob"})
    for screen in (ada, bob):
        when_offered(screen, "throw:rock")
    shows(ada, "Round 1:")
    return ada, bob


def test_a_link_leads_to_its_table_which_has_a_clock_and_tells_of_a_walk_out(lobby, url):
    ada, bob = at_a_duel(lobby, url)
    # The clock has 45 s, or 60 s if the server has only just started.
    assert re.search(r"You have [3-6]\d s", words(ada))
    push(bob, "ask")
    assert "Leaving counts as a loss." in words(bob)
    push(bob, "leave")
    shows(ada, "You win! bob left the game. bob has left, so there will be no rematch.")
    assert "rematch" not in clicks(ada)
    shows(bob, "Who is here")
    assert toast(bob) == ""


@pytest.mark.limits(absent=1, cleanup_interval=0.05)
def test_a_kernel_whose_browser_is_silent_is_away_until_it_answers(lobby, url, monkeypatch):
    monkeypatch.setattr(attendance, "PING_SECONDS", 0)
    monkeypatch.setattr(attendance, "SILENT_SECONDS", 0)
    ada, bob = at_a_duel(lobby, url)
    tell(bob, alive=True)
    shows(ada, "bob is away, and the computer plays that seat.")
    monkeypatch.setattr(attendance, "SILENT_SECONDS", 3600)
    tell(bob, alive=True)
    shows(bob, "You were away, so the computer made a move for you.")
    wait_until(lambda: "away" not in words(ada))
    when_offered(ada, "throw:rock")
    shows(bob, "Round 2:")
    tell(bob, click="throw:rock@0")  # this one counted
    assert toast(bob) == ""
    for _ in range(2):  # a browser sends its last move again when it reconnects
        tell(bob, click="throw:paper@1")
        assert toast(bob) == "Your move came too late: the computer had moved for you."


def test_no_button_of_an_earlier_table_counts_at_the_next(lobby, url):
    ada, old_buttons = as_guest(lobby(url), "ada"), []
    for name in ("create", "computer:", "ask", "leave", "create", "computer:"):
        when_offered(ada, name)
        if name in ("ask", "leave"):
            old_buttons += [click for click in clicks(ada) if click != "stay"]
    shows(ada, "Throw your hand")
    for click in old_buttons:
        tell(ada, click=click)
    assert "Leave anyway" not in words(ada)
    push(ada, "throw:scissors")
    shows(ada, "Round 1:")
    assert ada._table_page.table.view.score.throws[0][0] == 2


def test_who_has_left_a_card_game_is_offered_their_seat_again(lobby, url):
    ada, bob = as_guest(lobby(url), "ada"), as_guest(lobby(url), "bob")
    for click in ("game:cards", "set:seats:3", "create"):
        push(ada, click)
    when_offered(bob, "join:")
    when_offered(ada, "computer:1")
    shows(ada, "Your turn")
    push(ada, "draw:stock")
    wait_until(lambda: "Your turn" not in words(ada))
    push(ada, "ask")
    push(ada, "leave")
    shows(ada, "Join again")
    shows(bob, "ada has left")
    when_offered(ada, "join:")
    shows(ada, "You were away")  # what else the board shows depends on the deal
    wait_until(lambda: "ada has left" not in words(bob))


@pytest.mark.parametrize(
    "page",
    [{"origin": "http://192.168.1.20:8888"}, {"origin": "https://a.example", "is_private": False}],
)
def test_a_page_without_https_is_offered_no_account_and_gets_none(page, lobby):
    screen = lobby()
    tell(screen, origin="http://localhost:8888")
    shows(screen, "Password")
    tell(screen, **page)
    assert "Password" not in words(screen)
    tell(screen, form="account", fields={"name": "ada", "password": PASSWORD, "register": "yes"})
    assert "need HTTPS" in toast(screen)
    as_guest(screen, "ada")
