"""What a person does and sees in a page."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support import wait_until


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def ready(page, number=0):
    """Return a game in the page, once it takes clicks."""
    game = page.locator(".rps-classic").nth(number)
    expect(button(game, "Rock")).to_be_visible(timeout=90_000)
    return game


def open_game(page, url):
    page.goto(url)
    return ready(page)


def expect_round(game, number):
    expect(game.get_by_role("status")).to_contain_text(f"Round {number}:")


def expect_scores(game, human, computer):
    expect(game.locator(".rps-score")).to_have_text([str(human), str(computer)])


def serious_violations(page, selector="html"):
    # A button that was just pressed is still faint.
    page.wait_for_function("document.getAnimations().every((one) => one.constructor !== Animation)")
    violations = Axe().run(page, context=selector).response["violations"]
    return [
        (violation["id"], [node["html"] for node in violation["nodes"]])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
    ]


def unpainted_pictures(page):
    return page.evaluate(
        """() => [...document.querySelectorAll('[class*="rps-pic-"]')]
            .filter((element) => getComputedStyle(element).backgroundImage === "none")
            .map((element) => element.className)"""
    )


def scrolls_sideways(page):
    return page.evaluate(
        """() => [document.documentElement, ...document.querySelectorAll(".rps-screen")]
            .some((element) => element.scrollWidth > element.clientWidth)"""
    )


def open_page(page, caption):
    button(page, "Menu").click()
    page.locator(".rps-menu").get_by_role("link", name=caption, exact=True).click()
    expect(page.locator(".rps-where")).to_have_text(caption)


def upload(page, text):
    with page.expect_file_chooser() as chooser:
        button(page, "Load a save").click()
    chooser.value.set_files(
        {"name": "save.json", "mimeType": "text/plain", "buffer": text.encode()}
    )


def remembered(page, save):
    """Wait until the browser keeps this save, or none if it is empty."""
    page.wait_for_function(
        """save => save === Object.keys(localStorage)
            .filter((key) => !key.endsWith("(note)"))
            .map((key) => localStorage[key])
            .join()""",
        arg=save,
    )


def kept_for_offline(page):
    """Wait until the static site's service worker holds all that it needs."""
    page.wait_for_function("navigator.serviceWorker.controller?.state === 'activated'")


def image_is_kept(page):
    """Wait until the static site has stored the last part of its image of Python."""
    wait_until(lambda: page.evaluate("caches.match('games').then(Boolean)"))


def looks_right(page):
    """Check a screen with axe-core, for missing pictures, and at the narrowest width."""
    assert serious_violations(page) == []
    assert unpainted_pictures(page) == []
    size = page.viewport_size
    page.set_viewport_size({"width": 280, "height": 640})
    assert not scrolls_sideways(page)
    page.set_viewport_size(size)


def arrive(page, url, name):
    """Go to the lobby, unless the page is there already, and play as a guest."""
    if url:
        page.goto(url)
    page.get_by_label("Your name").fill(name)
    button(page, "Play as guest").click()
    return page


def stall_while_the_bridge_loads(page):
    """Freeze the page past anywidget's two seconds, once, as it imports a widget's script."""
    page.add_init_script("""
        const create = URL.createObjectURL;
        URL.createObjectURL = (blob) => {
          if (blob.type !== "text/javascript") return create(blob);
          URL.createObjectURL = create;
          window.hasStalled = true;
          for (const end = Date.now() + 2500; Date.now() < end; );
          return create(blob);
        };""")
