"""Takes the manual's pictures from the real product: python scripts/pictures.py [NAME ...]

A name is a file's in docs/images, such as play.gif, or `stills` for those that a saved notebook
shows. This needs the `test` extra, Chromium and an emoji font. The computer's throws
differ from run to run, so look before you commit.
"""

import asyncio
import os
import random
import shutil
import subprocess
import sys
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cached_property
from io import BytesIO
from pathlib import Path

import nbformat
from PIL import Image, ImageChops, ImageStat
from playwright.sync_api import expect, sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1]))  # for the tests' helpers

from rps_widgets import Match, grade
from rps_widgets.common import assets
from rps_widgets.online import Client
from rps_widgets.widgets import stills
from tests.browser.conftest import CHROMIUM_FLAGS
from tests.browser.playing import button, expect_round, open_game, upload
from tests.support import PATIENCE, ROOT, command, example_in, free_port, running, serve

IMAGES, NOTEBOOKS = ROOT / "docs/images", ROOT / "notebooks"
PHONE = (390, 724)
GAP, GAP_COLOUR = 12, "#3a2a35"
HANDS = ("rock", "paper", "scissors")
CLASS = "Ada Bo Cleo Dev Emi Femi Gus Hana Ivo Jun Kai Lena Mo Nia Omar Pia Raj Sol".split()  # noqa: SIM905
WORKSHOP_BOT = """\
BEATER = {
    "rock": "paper",
    "paper": "scissors",
    "scissors": "rock",
}


def play(mine, theirs):
    # Beat the hand that they throw most often.
    favourite = max(BEATER, key=theirs.count)
    return BEATER[favourite]
"""


class Studio:
    """A browser, a scratch folder, and servers that run until `stack` is closed."""

    def __init__(self, stack):
        self.stack = stack
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.browser = stack.enter_context(sync_playwright()).chromium.launch(
            executable_path=shutil.which(os.environ.get("CHROMIUM", "chromium")),
            args=[*CHROMIUM_FLAGS, "--disable-lcd-text"],  # coloured fringes waste the palette
        )

    @cached_property
    def dashboard(self):
        return self.stack.enter_context(serve([command("rps-widgets")], self.folder)).url

    @cached_property
    def site(self):
        folder, port = self.folder / "site", free_port()
        subprocess.run([command("rps-widgets"), "site", folder], check=True)
        host = [sys.executable, "-m", "http.server", str(port), "--bind=127.0.0.1"]
        return self.stack.enter_context(running(host, port, folder)).url

    @contextmanager
    def page(self, width, height, url="about:blank", **options):
        options = {"reduced_motion": "reduce"} | options
        with self.browser.new_context(viewport={"width": width, "height": height}, **options) as c:
            c.set_default_timeout(PATIENCE * 1000)
            page = c.new_page()
            page.goto(url)
            yield page
            page.goto("about:blank")  # leaving the page frees its kernel

    @contextmanager
    def cell(self, width, height, code):
        """Open a page that shows the output of one notebook cell."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, folder / "cell.ipynb")
        with (
            serve([command("voila"), "cell.ipynb"], folder) as server,
            self.page(width, height, server.url) as page,
        ):
            yield page


def shot(subject, **options):
    return Image.open(BytesIO(subject.screenshot(**options))).convert("RGB")


def still(page, selector=None):
    """Photograph a page or a part of it, once it has settled and with no button lit."""
    page.mouse.move(0, 0)
    page.evaluate("document.activeElement.blur()")
    page.wait_for_timeout(800)
    return shot(page.locator(selector) if selector else page)


def side_by_side(pictures):
    width = sum(picture.width + GAP for picture in pictures) - GAP
    height = max(picture.height for picture in pictures)
    sheet, left = Image.new("RGB", (width, height), GAP_COLOUR), 0
    for picture in pictures:
        sheet.paste(picture, (left, 0))
        left += picture.width + GAP
    return sheet


def press(page, name):
    """Click without a pointer, since two quick clicks on one spot count as a double tap."""
    button(page, name).dispatch_event("click")


def challenge_throws(page):
    """Play the challenge with a weakness for rock, and yield each throw's number."""
    game = page.locator(".rps-challenge")
    expect(game.get_by_role("heading")).to_contain_text("30 throws left", timeout=PATIENCE * 1000)
    yield 0
    for number, letter in enumerate("RPPSRRPRRSRRPRRSRRRPRRSRRPRRSR", start=1):
        press(game, {"R": "Rock", "P": "Paper", "S": "Scissors"}[letter])
        if number < 30:
            expect(game.get_by_role("heading")).to_contain_text(f"{30 - number} throw")
        else:
            game.locator(".rps-challenge-card").wait_for()
        yield number


def motion(page, moments):
    """Return frames of the animations that a throw has started, at these milliseconds."""
    frames = []
    for moment in moments:
        page.evaluate(
            """at => window.started.forEach((animation) => {
                animation.pause();
                animation.currentTime = at;
            })""",
            moment,
        )
        frames.append(shot(page))
    page.evaluate("window.started.splice(0).forEach((animation) => animation.finish())")
    return frames


def play(studio):
    frames = []  # each with the milliseconds for which it shows
    url = f"{studio.dashboard}#challenge"
    with studio.page(420, 600, url, reduced_motion="no-preference") as page:
        page.evaluate("""() => {
            window.started = [];
            onanimationstart = ({target}) => started.push(...target.getAnimations());
        }""")
        for number in challenge_throws(page):
            page.wait_for_timeout(600 if number in (0, 30) else 100)
            if number == 0:
                frames.append((shot(page), 900))
            elif number == 30:
                frames.append((motion(page, [500])[0], 4000))
            elif number <= 4 or number == 29:
                frames += zip(motion(page, [70, 150, 500]), [70, 70, 750], strict=True)
            else:
                frames.append((motion(page, [500])[0], 130))
    return frames


def linked(studio):
    with studio.cell(440, 800, example_in("../README.md")) as page:
        page.get_by_role("combobox").select_option("hard")
        expect(button(page, "Hard")).to_have_attribute("aria-pressed", "true")
        press(page, "Paper")
        expect_round(page, 1)
        return still(page, ".widget-vbox >> nth=0")


def dashboard(studio):
    with studio.page(760, 720) as page:
        open_game(page, studio.dashboard)
        return still(page, "body")


def saved_after(game, moves, **options):
    match = Match.start(game, **options)
    for _ in range(moves):
        match.submit(0, match.hint(0))
    return match.to_json()


def arcade(studio):
    saves = {
        "campaign": saved_after("campaign", 11, seed=1),
        "regatta": saved_after("regatta", 32, seed=3),
        "cards": saved_after("cards", 10, seed=1, seats=3, rules="full"),
    }
    with studio.page(*PHONE) as page:
        game = open_game(page, studio.dashboard)
        for number in range(1, 100):
            press(game, "Paper")
            expect_round(game, number)
            if "Player Wins" in game.inner_text():
                break
        pictures = [still(page)]
    for name, save in saves.items():
        with studio.page(*PHONE, f"{studio.dashboard}#{name}") as page:
            upload(page, save)
            button(page, "Restart").wait_for()
            page.wait_for_timeout(6000)  # until the note about the save has gone
            page.evaluate("scrollTo(0, 0)")
            pictures.append(still(page))
    return side_by_side([phone.crop((0, 0, phone.width, phone.height - 17)) for phone in pictures])


def own_hands(studio):
    with studio.cell(560, 800, example_in("guides/own-game.md")) as page:
        button(page, "Water").click()
        expect_round(page, 1)
        return still(page, ".rps-classic")


def grading(studio):
    out = studio.folder / "marked"
    grade(NOTEBOOKS / "example_download", gradebook=NOTEBOOKS / "example_gradebook.csv").save(out)
    with zipfile.ZipFile(out / "feedback.zip") as archive:
        pages = [archive.read(name).decode() for name in archive.namelist()]
    with studio.page(660, 640) as page:
        page.set_content((out / "summary.html").read_text("utf-8"))
        summary = still(page)
        page.set_content(next(text for text in pages if "IndexError" in text))
        return side_by_side([summary, still(page)])


def workshop(studio):
    with studio.page(1200, 680, f"{studio.site}#workshop") as page:
        page.get_by_role("textbox", name="Your name").fill(CLASS[0])
        page.keyboard.press("Enter")
        page.get_by_role("textbox", name="Your bot").click()
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(WORKSHOP_BOT)
        press(page, "Run")
        expect(page.locator(".rps-total")).to_contain_text("of 10 points", timeout=PATIENCE * 1000)
        return still(page)


def teach(studio):
    with studio.page(1200, 760, f"{studio.site}#teach/mark") as page:
        hand_ins = sorted(NOTEBOOKS.glob("example_download/*.*"))
        page.get_by_label("Hand-ins", exact=True).set_input_files(hand_ins)
        page.get_by_label("Gradebook").set_input_files(NOTEBOOKS / "example_gradebook.csv")
        button(page, "Remove example_gradebook.csv").wait_for()
        press(page, "Mark")
        button(page, "Download marks").wait_for(timeout=10 * PATIENCE * 1000)
        return still(page)


def finale(studio):
    folder = Path(tempfile.mkdtemp(dir=studio.folder))
    for name, bot in zip(CLASS, sorted(NOTEBOOKS.glob("example_class/*.py")), strict=False):
        shutil.copy(bot, folder / f"{name}.py")
    code = f"from rps_widgets import tournament\ntournament({str(folder)!r}, seed=1).show()"
    with studio.cell(1000, 700, code) as page:
        scene = page.locator(".rps-show")
        scene.click()
        while "We have a winner" not in (shown := scene.inner_text()):
            page.keyboard.press("PageDown")
            expect(scene).not_to_have_text(shown, use_inner_text=True)
        return still(page, ".rps-finale")


async def classmates(url, code, rounds):
    """Join a room as all of the class but the first, and play so many rounds."""

    async def student(name):
        chance = random.Random(name)
        async with Client(url) as client:
            await client.guest(name)
            place = await client.join_room(code)
            for _ in range(rounds):
                await place.next_turn()
                await place.act(chance.choices(HANDS, [5, 4, 3])[0])
            await place.finished()

    await asyncio.wait_for(asyncio.gather(*map(student, CLASS[1:])), 2 * PATIENCE)


def projector(studio):
    url, played = studio.dashboard, 12
    with (
        studio.page(1280, 720, f"{url}#classroom") as host,
        studio.page(360, 720) as phone,
        ThreadPoolExecutor() as pool,
    ):
        for caption in ("60 s", "Open rounds"):
            button(host, caption).click()
        code = host.locator(".rps-room-code").inner_text()
        phone.goto(f"{url}join/{code}")
        phone.get_by_label("Your name").fill(CLASS[0])
        button(phone, "Join").click()
        others = pool.submit(asyncio.run, classmates(url, code, played))
        expect(host.locator(".rps-name")).to_have_count(len(CLASS))
        button(host, "Start").click()
        for number in range(1, played + 1):
            phone.locator("#stage", has_text=f"Round {number} of").wait_for()
            button(phone, ("Rock", "Paper", "Scissors", "Paper")[number % 4]).click()
        host.get_by_role("heading", name=f"Round {played + 1} of").wait_for()
        picture = side_by_side([still(host), still(phone)])
        for caption in ("End", "End it"):
            button(host, caption).click()
        others.result()
    return picture


def lesson(_studio):
    names = {}
    for cell in nbformat.read(NOTEBOOKS / "experiment.ipynb", as_version=4).cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
    file = BytesIO()
    names["lesson"].plot().savefig(file, dpi=100)
    return Image.open(file).convert("RGB")


PICTURES = {
    "play.gif": play,
    "linked.png": linked,
    "dashboard.png": dashboard,
    "arcade.png": arcade,
    "own-hands.png": own_hands,
    "grading.png": grading,
    "workshop.png": workshop,
    "teach.png": teach,
    "finale.png": finale,
    "projector.png": projector,
    "lesson.png": lesson,
}


STILLS = {
    "RpsGame": "RpsGame()",
    "Campaign": "Campaign(seed=1)",
    "Regatta": "Regatta(seed=1)",
    "Cards": "Cards(seed=1)",
    "Arena": "Arena()",
}
NOT_LIVE = """<p style="margin: 0; padding: 8px; font: bold 15px sans-serif; text-align: center;
    background: #3a2a35; color: #fff">A sample picture, not live. Run the notebook to play.</p>"""


def save_stills(studio):
    """Photograph the widgets. Any other widget gets the three hands."""
    with studio.page(480, 640) as page:
        hands = "".join(assets.picture(hand).decode() for hand in HANDS)
        page.set_content(
            f"<body style='margin: 0'><div style='display: flex'>{hands}</div>{NOT_LIVE}"
        )
        caption, pictures = shot(page.locator("p")), {"hands": shot(page.locator("div"))}
    code = "from rps_widgets import *\n" + "\n".join(f"display({x})" for x in STILLS.values())
    with studio.cell(640, 900, code) as page:
        expect(page.locator(".rps-screen[role=group]")).to_have_count(
            len(STILLS), timeout=PATIENCE * 1000
        )
        for number, name in enumerate(STILLS):
            pictures[name] = still(page, f".rps-screen >> nth={number}")
    for name, picture in pictures.items():
        height = picture.height * caption.width // picture.width
        sheet = Image.new("RGB", (caption.width, height + caption.height))
        sheet.paste(picture.resize((caption.width, height), Image.Resampling.LANCZOS))
        sheet.paste(caption, (0, height))
        small = sheet.quantize(96, Image.Quantize.FASTOCTREE)  # every notebook holds a copy
        small.save(stills.FOLDER / f"{name}.png", optimize=True)


def save_still(picture, path):
    """Write 256 colours. One method suits gradients, and the other small, colourful drawings."""

    def error(reduced):
        return sum(ImageStat.Stat(ImageChops.difference(picture, reduced.convert("RGB"))).sum2)

    methods = (Image.Quantize.MEDIANCUT, Image.Quantize.FASTOCTREE)
    min((picture.quantize(256, method) for method in methods), key=error).save(path, optimize=True)


def save_film(frames, path):
    """Write a GIF with one palette, so that a frame stores only what has changed."""
    pictures, durations = zip(*frames, strict=True)
    sheet = side_by_side(pictures).quantize(255, Image.Quantize.FASTOCTREE)
    width, height = pictures[0].size
    lefts = range(0, sheet.width, width + GAP)
    first, *rest = (sheet.crop((left, 0, left + width, height)) for left in lefts)
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)


def main(names):
    if unknown := set(names) - {*PICTURES, "stills"}:
        sys.exit(f"No picture is called {min(unknown)}. Choose from {', '.join(PICTURES)}.")
    with ExitStack() as stack:
        studio = Studio(stack)
        if not names or "stills" in names:
            save_stills(studio)
        for name in [name for name in names or PICTURES if name in PICTURES]:
            save = save_film if name.endswith(".gif") else save_still
            save(PICTURES[name](studio), IMAGES / name)
            print(f"{name}: {(IMAGES / name).stat().st_size // 1000} kB", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
