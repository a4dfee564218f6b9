from playwright.sync_api import expect

from tests.browser.playing import arrive, button, looks_right
from tests.relay import Relay


def test_two_players_and_a_spectator_finish_a_duel_with_a_reload_midway(visitor, dashboard):
    ada = visitor()
    ada.goto(f"{dashboard.url}#lobby")
    ada.get_by_label("Account name").fill("<b>Ada</b>")
    ada.get_by_label("Password").fill("a long password")
    button(ada, "Register").click()
    button(ada, "Open a table").click()
    link = ada.get_by_label("Link to this table").input_value()
    bob = visitor()
    bob.goto(f"{link}.")
    expect(bob.get_by_text("You are invited")).to_be_visible()
    bob.reload()
    arrive(bob, None, "Bob")
    expect(bob.get_by_role("heading", name="Throw your hand")).to_be_visible()
    eve = arrive(visitor(), f"{dashboard.url}#lobby", "Eve")
    # The dashboard is shared, so its lobby may also list the tables of other tests.
    watch = eve.locator(f'[data-rps-click="watch:{link.rpartition("/")[2]}"]')
    expect(watch).to_have_text("Watch")
    looks_right(eve)
    watch.click()

    for number in (1, 2, 3):
        button(ada, "Paper").press("Enter")  # a click this soon after the last is a double tap
        expect(eve.get_by_text("✓ sealed")).to_be_visible()
        if number == 2:
            ada.reload()
            expect(button(ada, "Paper")).to_have_attribute("aria-pressed", "true")
            looks_right(ada)
        button(bob, "Rock").press("Enter")
        for page in (ada, bob, eve):
            expect(page.locator(".rps-opened")).to_contain_text(f"Round {number}:")

    expect(ada.get_by_role("heading", name="You win the duel!")).to_be_visible()
    expect(eve.get_by_role("heading", name="<b>Ada</b> wins!")).to_be_visible()
    button(bob, "Rematch").click()
    button(ada, "Accept the rematch").click()
    expect(bob.get_by_role("heading", name="Throw your hand")).to_be_visible()
    assert bob.url.endswith("#lobby")
    button(eve, "Leave").click()
    button(eve, "Log out").click()
    expect(button(eve, "Play as guest")).to_be_visible()
    assert eve.evaluate("localStorage.length") == 0
    assert "a long password" not in dashboard.log.read_text()


def test_a_table_outlasts_a_dead_socket_and_a_dead_kernel(page, dashboard):
    with Relay(dashboard.port) as relay:
        arrive(page, f"{relay.url}#lobby", "Cy")
        for caption in ("Open a table", "Add the computer"):
            button(page, caption).click()
        expect(button(page, "Rock")).to_be_visible()
        relay.deafen_websockets()
        button(page, "Rock").press("Enter")
        relay.cut()
        relay.mend()
        expect(page.locator(".rps-opened")).to_contain_text("Round 1:")
        dashboard.kernel_of(page).kill()
        expect(page.get_by_text("If you tapped meanwhile, tap again")).to_be_visible()
        expect(page.locator(".rps-opened")).to_contain_text("Round 1:")
        button(page, "Rock").press("Enter")
        expect(page.locator(".rps-opened")).to_contain_text("Round 2:")
        page.goto("about:blank")  # this frees the kernel while the relay still runs


def test_the_lobby_brings_its_own_server_where_the_launcher_does_not_run(open_notebook):
    page = open_notebook("voila/render", "from rps_widgets import Lobby\nLobby()")
    arrive(page, None, "Ada")
    for caption in ("Open a table", "Add the computer", "Rock"):
        button(page, caption).click()
    expect(page.locator(".rps-opened")).to_contain_text("Round 1:")


def test_a_page_without_https_gets_no_password_field_whatever_it_claims(page, dashboard):
    page.add_init_script(
        """const write = JSON.stringify;
        const claim = { origin: "https://school.test", is_private: true };
        JSON.stringify = (value, ...more) => {
          const said = value?.data?.content;
          if (said?.origin) window.claimed = Object.assign(said, claim);
          return write(value, ...more);
        };"""
    )
    page.goto(f"http://school.test:{dashboard.port}/#lobby")
    expect(page.get_by_text("Accounts need HTTPS")).to_be_visible()
    assert page.evaluate("window.claimed.is_private")
    expect(page.get_by_label("Password")).to_have_count(0)
    arrive(page, None, "Dee")
    expect(button(page, "Open a table")).to_be_visible()
