"""The regatta's part of the Rules page."""

from rps_widgets.common.markup import legend
from rps_widgets.common.text import sentence
from rps_widgets.games.regatta import rowing, words

OBSTACLES = legend(
    (f"regatta/{name}", name.capitalize(), line) for name, line in words.OBSTACLES.items()
)
POWER_UPS = legend(
    (f"regatta/{gift}", gift.capitalize(), sentence(line)) for gift, line in words.GIFTS.items()
)

MANUAL = (
    "Four dragon boats race three legs, and the lowest total time wins. Each turn you move one "
    "reach up the river: steer, and show a hand to whatever lies there.",
    OBSTACLES,
    f"Up to five obstacles share a cell. Each win gives {rowing.WIN_STAMINA:.0%} stamina, each tie "
    f"costs {rowing.TIE_SECONDS} s, and each loss {rowing.LOSS_SECONDS} s and "
    f"{rowing.LOSS_DAMAGE:.0%} durability. With none left you are wrecked, which costs "
    f"{rowing.WRECK_SECONDS} s. A ring on the river shows where a rival is going. Boats that meet "
    "in a cell compare hands, and the loser gives up a second.",
    f"A sprint saves half a second and costs {rowing.SPRINT_COST:.0%} stamina, and cruising "
    f"restores {rowing.REST:.0%}. White water costs {rowing.RAPIDS_SECONDS} s unless you sprint "
    "through it, so a crew that spends its stamina early pays later.",
    "Power-ups drift one channel a turn. If two boats reach one together, it goes to the faster "
    "boat of this leg. Captions put each move's cost on its button. They start switched on "
    "for Easy.",
    POWER_UPS,
)
