"""The static site, as the command builds it, under a sub-path of a plain file server."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from rps_widgets import Match
from rps_widgets.hands import NAMES
from rps_widgets.site import build
from tests.browser import webkit as safari
from tests.browser.hosts import PUBLIC_URL
from tests.browser.playing import (
    button,
    expect_round,
    expect_scores,
    image_is_kept,
    kept_for_offline,
    looks_right,
    open_page,
    remembered,
    upload,
)
from tests.relay import Relay
from tests.support import free_port, running, wait_until

FOLDER = "games/my rps"
PHONE = {"width": 360, "height": 640}
IMAGE_CACHE = "caches.keys().then((names) => caches.open(names.find((n) => n.endsWith('image'))))"


@pytest.fixture(scope="module")
def root(built_site, tmp_path_factory):
    root = tmp_path_factory.mktemp("host")
    shutil.copytree(built_site, root / FOLDER)
    return root


@pytest.fixture(scope="module")
def host(root):
    port = free_port()
    arguments = [sys.executable, "-m", "http.server", str(port), "--bind=127.0.0.1"]
    with running(arguments, port, root) as server:
        yield server


@pytest.fixture
def line(host):
    """A relay, since Playwright's offline switch does not reach a service worker."""
    with Relay(host.port) as relay:
        yield relay


def classic(page):
    """Return the classic game, once Python runs it."""
    page.locator("#preview").wait_for(state="detached")
    return page.locator(".rps-classic")


def throw(page, number):
    button(classic(page), "Rock").click()
    expect_round(classic(page), number)


def press(page, *names):
    """Click without a pointer, since two quick clicks on one spot would count as a double tap."""
    for name in names:
        page.locator(f'#live [data-rps-click^="{name}"]:visible').first.dispatch_event("click")


def toast(page):
    return page.locator(".rps-pages .rps-toast:popover-open:not(:empty)")


def is_kept(page, url):
    return page.evaluate("url => caches.match(url).then(Boolean)", url)


def saved(page, game):
    texts = page.evaluate("Object.values(localStorage)")
    return next((text for text in texts if json.loads(text)["game"] == game), None)


def before_the_champion():
    """Return a campaign, and the hand with which it reaches the boss that needs NumPy."""
    match = Match.start("campaign", seed=1, difficulty="hard")
    while True:
        text, action = match.to_json(), match.hint(0)
        match.submit(0, action)
        if match.view(0).run.meets_champion and 1 not in match.to_act:
            return text, action


def test_an_early_tap_is_played_and_then_every_game_offline(visitor, line):
    page, errors, asked = visitor(viewport=PHONE), [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda said: said.type == "error" and errors.append(said.text))
    page.context.on("request", lambda request: asked.append(request.url))
    held = []
    page.context.route("**/runtime-*", lambda route: held.append(route))
    page.goto(f"{line.url}{FOLDER}/")
    button(page.locator("#preview"), "Paper").click()
    expect(page.locator("#notice")).to_contain_text("Your tap will be played")
    expect(page.locator("#notice")).to_contain_text(" of ")
    page.evaluate("document.getAnimations().forEach((wait) => wait.finish())")  # a long wait
    expect(button(page, "Try again")).to_be_visible()
    looks_right(page)
    page.context.unroute_all()
    expect_round(classic(page), 1)
    expect(page.locator("#notice")).to_be_hidden()
    kept_for_offline(page)
    assert not [url for url in asked if "numpy" in url]
    button(page, "Hard").click()
    throw(page, 2)
    numpy = next(url for url in asked if "numpy" in url)
    wait_until(lambda: is_kept(page, numpy))
    assert all(url.removeprefix("blob:").startswith(line.url) for url in asked)

    line.cut()
    page.reload()
    throw(page, 3)
    expect(button(page, "Hard")).to_have_attribute("aria-pressed", "true")
    button(page, "Menu").click()
    pages = [
        "Classic",
        "Challenge",
        "Janken Bossu",
        "Regatta",
        "Janken Phases",
        "Workshop",
        "Teach",
        "Play a friend",
        "Rules",
    ]
    expect(page.locator(".rps-menu a")).to_have_text(pages)

    page.locator(".rps-menu").get_by_role("link", name="Janken Bossu", exact=True).click()
    press(page, "introduce", "start", "next", "pick:spock", "go")
    expect(page.locator(".rps-throws:has(.rps-pic-spock)")).to_contain_text("Them")
    open_page(page, "Regatta")
    press(page, "introduce", "start", "straight:rock")
    expect(page.locator(".rps-regatta [role=status]")).to_contain_text("Reach 1 of")
    open_page(page, "Janken Phases")
    press(page, "introduce", "start", "hint")
    expect(page.locator(".rps-felt")).to_contain_text("Hint: ")
    open_page(page, "Challenge")
    button(page.locator(".rps-challenge"), "Rock").press("Enter")
    expect(page.locator(".rps-challenge")).to_contain_text("29 throws left")
    open_page(page, "Rules")
    expect(page.get_by_role("heading", name="What beats what?")).to_be_visible()
    expect(page.locator(".rps-pages")).not_to_contain_text("Bot arena")

    open_page(page, "Classic")
    button(page, "Exit").click()
    open_page(page, "Regatta")
    expect(button(page, "Play again")).to_be_hidden()
    open_page(page, "Classic")
    button(page, "Exit").click()
    button(page, "Play again").click()
    throw(page, 1)
    assert errors == []


def test_without_numpy_the_page_says_so_and_no_game_is_lost(page, line):
    page.goto(f"{line.url}{FOLDER}/")
    throw(page, 1)
    kept_for_offline(page)
    line.cut()
    both = """["opponent-2", "rock"].forEach((n) => document.querySelector(`.rps-${n}`).click())"""
    page.evaluate(both)  # the second tap waits for the download, and must not clear its message
    expect_round(classic(page), 2)
    expect(toast(page)).to_contain_text("Hard needs one visit online")
    expect(page.locator("#notice")).to_be_hidden()
    expect(button(page, "Normal")).to_have_attribute("aria-pressed", "true")

    page.evaluate("""() => addEventListener("pagehide", () => {
      const key = Object.keys(sessionStorage).find((name) => name.includes("classic"));
      sessionStorage[key] = "champion 01 01";
    })""")
    page.reload()
    expect_scores(classic(page), 0, 2)
    expect(toast(page)).to_contain_text("Your game goes on at Normal")

    save, hand = before_the_champion()
    open_page(page, "Janken Bossu")
    upload(page, save)
    remembered(page, save)
    press(page, f"pick:{hand}", "go")
    expect(toast(page)).to_contain_text("Hard needs one visit online")
    assert saved(page, "campaign") == save
    line.mend()
    page.locator(".rps-campaign").press(str(NAMES.index(hand) + 1))
    page.locator(".rps-campaign").press("g")
    wait_until(lambda: json.loads(saved(page, "campaign"))["turn"] > json.loads(save)["turn"])


def test_offline_without_numpy_the_workshop_runs_and_blames_no_bot(page, line):
    page.goto(f"{line.url}{FOLDER}/")
    kept_for_offline(page)
    line.cut()
    open_page(page, "Workshop")
    page.get_by_role("textbox", name="Your name").fill("Ada")
    page.keyboard.press("Enter")
    page.get_by_role("textbox", name="Your bot").wait_for()
    press(page, "run")
    expect(page.locator(".rps-total")).to_have_text("0 of 10 points")
    page.get_by_role("textbox").fill("import numpy\ndef play(mine, theirs): return numpy.int8(0)")
    press(page, "run")
    expect(page.locator(".rps-ladder-head")).to_contain_text("could not be fetched")
    expect(page.locator(".rps-ladder")).not_to_contain_text("Failed")


def test_numpy_that_is_cut_short_is_neither_kept_nor_used(page, root, host):
    folder = Path(shutil.copytree(root / FOLDER, root / "cut"))
    numpy = next(folder.glob("numpy-??????????.bin"))
    whole = numpy.read_bytes()
    numpy.write_bytes(whole[:100_000])
    page.goto(f"{host.url}cut/")
    kept_for_offline(page)
    page.evaluate("async url => (await caches.open((await caches.keys())[0])).add(url)", numpy.name)
    button(classic(page), "Hard").click()
    expect(toast(page)).to_contain_text("Hard needs one visit online")
    numpy.write_bytes(whole)
    page.locator(".rps-opponent-2").dispatch_event("click")
    expect(button(page, "Hard")).to_have_attribute("aria-pressed", "true")
    size = "async url => (await (await caches.match(url)).blob()).size"
    wait_until(lambda: page.evaluate(size, numpy.name) == len(whole))


def test_a_first_visit_that_is_cut_off_says_so_and_can_be_tried_again(page, line):
    line.spoil_next(b"/runtime-", "reset")
    page.goto(f"{line.url}{FOLDER}/index.html#regatta")
    expect(page.locator("#notice")).to_contain_text("could not be loaded")
    expect(page.locator("#preview")).to_be_hidden()
    button(page, "Try again").click()
    expect(page.locator("#live .rps-where")).to_have_text("Regatta", timeout=90_000)
    expect(page.locator("#notice")).to_be_hidden()


def starts_afresh(page, url):
    """Visit the site, and return whether Python started from its files and not from an image."""
    asked = []
    page.context.on("request", lambda request: asked.append(request.url))
    page.goto(url)
    classic(page)
    return any("/runtime-" in url for url in asked)


def snapshot_digest(page):
    return page.evaluate("caches.match('snapshot').then((reply) => reply?.headers.get('Digest'))")


def test_visits_from_one_image_share_no_throws_and_leave_nothing_in_it(page, line):
    def throws_of_the_computer(tab):
        press(tab, *["rock"] * 20)
        expect_round(classic(tab), 20)
        return tab.evaluate("Object.values(sessionStorage).find((text) => /^random/.test(text))")

    url = f"{line.url}{FOLDER}/"
    assert starts_afresh(page, url)
    games = [throws_of_the_computer(page)]
    image_is_kept(page)
    digest = snapshot_digest(page)
    line.cut()
    for _ in range(2):
        tab = page.context.new_page()
        assert not starts_afresh(tab, url)
        expect_scores(classic(tab), 0, 0)
        games.append(throws_of_the_computer(tab))
    assert len(set(games)) == 3
    assert snapshot_digest(page) == digest


def test_an_image_that_is_damaged_or_of_another_build_is_made_again(page, host):
    spoil = f"""async () => {{
      const cache = await {IMAGE_CACHE};
      const reply = await cache.match("snapshot");
      const [bytes, headers] = [await reply.bytes(), new Headers(reply.headers)];
      CHANGE;
      headers.set("Spoilt", "yes");
      await cache.put("snapshot", new Response(bytes, {{ headers }}));
    }}"""
    is_mended = "caches.match('snapshot').then((reply) => !reply.headers.has('Spoilt'))"
    other_build = "headers.set('Version', headers.get('Version').replace('app-', 'app-0'))"
    unreadable = """bytes[0] ^= 1;
      headers.set("Digest", new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)).join())"""
    url = f"{host.url}{FOLDER}/"
    page.goto(url)
    image_is_kept(page)
    for number, change in enumerate(("bytes[20e6] ^= 1", other_build, unreadable), 1):
        page.evaluate(spoil.replace("CHANGE", change))
        assert starts_afresh(page, url)
        throw(page, number)
        wait_until(lambda: page.evaluate(is_mended))
    assert not starts_afresh(page, url)


def test_without_room_for_the_image_it_still_plays_offline(page, line):
    quota = {"origin": line.url.rstrip("/"), "quotaSize": 25e6}
    page.goto(line.url)
    page.context.new_cdp_session(page).send("Storage.overrideQuotaForOrigin", quota)
    with page.expect_console_message(lambda said: "Quota" in said.text):
        page.goto(f"{line.url}{FOLDER}/")
    assert len(page.evaluate("caches.keys()")) == 1
    line.cut()
    page.reload()
    throw(page, 1)


def test_it_plays_where_the_browser_allows_no_cache(page, host):
    page.goto(f"http://school.test:{host.port}/{FOLDER}/")
    assert page.evaluate("window.caches") is None
    throw(page, 1)


def test_a_link_to_the_lobby_leads_to_a_game_with_a_friend(page, host):
    page.goto(f"{host.url}{FOLDER}/#lobby")
    expect(page.get_by_text("Online tables need a server")).to_be_visible(timeout=90_000)
    page.get_by_role("link", name="Play a friend").click()
    expect(button(page.locator(".rps-friend"), "Rock").first).to_be_visible()


def test_the_page_links_to_the_licences_of_what_it_ships(page, host):
    page.goto(f"{host.url}{FOLDER}/")
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Licences").click()
    text = opened.value.locator("pre").inner_text()
    for name in ("@lumino/widgets", "@jupyter-widgets/base", "@codemirror/view", "pocketfft"):
        assert name in text
    for words in ("PhosphorJS Contributors", "Mozilla Public License Version 2.0", "Léon Gersen"):
        assert words in text
    for words in ("PYTHON SOFTWARE FOUNDATION LICENSE", "Emscripten authors", "Rich Felker"):
        assert words in text
    assert "esbuild" not in text  # it builds the site, and is not in it
    classic(page)
    expect(page.get_by_role("link", name="Licences")).to_be_visible()
    open_page(page, "Regatta")
    expect(page.get_by_role("link", name="Licences")).to_be_hidden()


def test_the_page_links_to_the_manual_beside_it(page, root, host):
    folder = Path(shutil.copytree(root / FOLDER, root / "documented"))
    (folder / "manual").mkdir()
    (folder / "manual/index.html").write_text("<h1>The manual</h1>")
    page.goto(f"{host.url}documented/")
    classic(page)
    kept_for_offline(page)  # the service worker must not answer with the arcade
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Manual").click()
    expect(opened.value.get_by_role("heading")).to_have_text("The manual")


def test_a_file_of_endless_brackets_does_not_end_python(page, host):
    page.goto(f"{host.url}{FOLDER}/#cards")
    upload(page, "[" * 100_000)
    expect(toast(page)).to_contain_text("is not a saved game")


def test_a_save_moves_to_the_dashboard_and_back(visitor, host, dashboard):
    def download(page):
        with page.expect_download() as started:
            button(page, "Download save").click()
        return Path(started.value.path()).read_text()

    match = Match.start("regatta", seed=3)
    for url in (f"{host.url}{FOLDER}/", dashboard.url):
        page = visitor()
        page.goto(f"{url}#regatta")
        upload(page, match.to_json())
        page.locator('[data-rps-click^="straight:rock"]').click()
        match.submit(0, {"hand": "rock", "steer": "straight", "sprint": False})
        remembered(page, match.to_json())
        assert download(page) == match.to_json()


def test_a_new_build_replaces_the_kept_one_and_keeps_the_saves(
    page, root, line, tmp_path, monkeypatch
):
    folder = Path(shutil.copytree(root / FOLDER, root / "updated"))
    (folder / "CNAME").write_text("mine")
    page.goto(f"{line.url}updated/")
    button(classic(page), "Hard").click()
    throw(page, 1)
    image_is_kept(page)
    open_page(page, "Regatta")
    press(page, "introduce", "start", "straight:rock")
    expect(page.locator(".rps-regatta [role=status]")).to_contain_text("Reach 1 of")
    save = wait_until(lambda: '"turn":0' not in (text := saved(page, "regatta")) and text)

    old = next(folder.glob("manager-*")).name
    web = Path(shutil.copytree(build.WEB, tmp_path / "web"))
    with (web / "manager.js").open("a") as script:
        script.write("window.isNewBuild = true;")
    monkeypatch.setattr(build, "WEB", web)
    build.build_site(folder)
    assert not (folder / old).exists()
    assert (folder / "CNAME").read_text() == "mine"
    assert ">Manual</a>" not in (folder / "index.html").read_text("utf-8")  # none was named

    page.reload()
    wait_until(lambda: not is_kept(page, old))
    line.cut()
    page.reload()
    press(page, "continue")
    assert page.evaluate("window.isNewBuild")
    assert saved(page, "regatta") == save
    open_page(page, "Classic")
    throw(page, 2)
    expect(button(page, "Hard")).to_have_attribute("aria-pressed", "true")


def test_chromium_would_install_it(page, host):
    page.goto(f"{host.url}{FOLDER}/")
    picture = page.locator('meta[property="og:image"]')
    expect(picture).to_have_attribute("content", f"{PUBLIC_URL}preview.png")
    assert page.request.get(f"{page.url}preview.png").ok
    browser = page.context.new_cdp_session(page)
    assert browser.send("Page.getAppManifest")["errors"] == []
    errors = browser.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {error["errorId"] for error in errors} <= {"in-incognito"}


def test_a_round_in_webkit(webkit, host):
    webkit.get(f"{host.url}{FOLDER}/")
    safari.click(webkit, '[data-rps-click="rock"]')
    assert safari.shows(webkit, "#live .rps-classic [role=status]", "Round 1:")
    is_kept = "caches.match('games').then(Boolean).then(arguments[0])"
    wait_until(lambda: webkit.execute_async_script(is_kept))
    webkit.refresh()
    safari.click(webkit, '#live [data-rps-click="rock"]')
    assert safari.shows(webkit, "#live .rps-classic [role=status]", "Round 2:")
    webkit.get("about:blank")
