import re

from tests.support import ROOT


def test_the_guides_cells_run_in_order():
    guide = (ROOT / "docs/guides/own-game.md").read_text("utf-8")
    names = {}
    for cell in re.findall(r"```python\n(.*?)```", guide, re.DOTALL):
        exec(cell, names)
    assert f"# {names['elements'].equilibrium}" in guide
    game = names["game"]
    game.play("water")
    game.play("grass")
    assert [played["computer"] for played in game.history] == ["fire", "water"]
    game.close()
