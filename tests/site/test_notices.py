"""The build refuses to ship a package without its licence text."""

import json

import pytest

from rps_widgets.site import notices

SCRIPT = "node_modules/outer/node_modules/@inner/dice"
WHEEL = "packages/coin-2.0.dist-info"
INDEX = """["@inner/*"]
version = "1.0"
notices = [{ of = "pips", file = "pips.txt" }]
"""
FILES = {
    "metafiles.json": json.dumps([{"outputs": {"a.js": {"inputs": [f"{SCRIPT}/a.js", "own.js"]}}}]),
    "node_modules/outer/LICENSE": "Terms of what is not shipped",
    f"{SCRIPT}/package.json": '{"name": "@inner/dice", "version": "1.0"}',
    f"{SCRIPT}/license.md": "Terms of dice",
    f"{WHEEL}/METADATA": "Name: coin\nVersion: 2.0\n",
    f"{WHEEL}/RECORD": "coin-2.0.dist-info/licenses/COPYING,,\n",
    f"{WHEEL}/licenses/COPYING": "Terms of coin",
    "notices/index.toml": INDEX,
    "notices/pips.txt": "Terms of pips",
}


def gather(folder, changes):
    for name, text in (FILES | changes).items():
        if text is not None:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
    return notices.gather(folder)


def test_it_has_the_texts_of_what_is_shipped_and_no_others(tmp_path):
    lines = gather(tmp_path, {}).splitlines()
    texts = [line for line in lines if line.startswith("Terms")]
    assert texts == ["Terms of dice", "Terms of pips", "Terms of coin"]
    assert "@inner/dice 1.0: pips" in lines


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({f"{SCRIPT}/license.md": None, "notices/index.toml": ""}, "dice 1.0 would ship without"),
        ({f"{WHEEL}/licenses/COPYING": None}, "coin 2.0 would ship without"),
        ({f"{WHEEL}/licenses/COPYING": " \n"}, "coin 2.0 would ship without"),
        ({"notices/pips.txt": None}, "without the notice in pips.txt"),
        ({"notices/index.toml": INDEX.replace("1.0", "0.9")}, "dice 1.0 may hold other libraries"),
    ],
)
def test_a_missing_or_outdated_notice_stops_the_build(tmp_path, changes, message):
    with pytest.raises(ValueError, match=message):
        gather(tmp_path, changes)
