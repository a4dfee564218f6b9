from rps_widgets import Hands

ELEMENTS = Hands({"fire": "grass", "grass": "water", "water": "fire"}, pictures={"fire": "🔥"})
HEAVY = Hands({"rock": "scissors", "paper": "rock", "scissors": "paper"}, pays={"rock": 2})
WELL = Hands(
    {
        "rock": "scissors",
        "paper": ["rock", "well"],
        "scissors": "paper",
        "well": ["rock", "scissors"],
    }
)
NAMES = [
    *("Feuer", "水", "ماء", "<b>x</b>", "answer:1@2", "=1+1", "a rather long hand name!", "Ёж"),
    *("moon", "sun", "tree", "wolf", "cloud", "dragon", "lightning"),
]
FIFTEEN = Hands(
    {name: (NAMES * 2)[n + 1 : n + 8] for n, name in enumerate(NAMES)},
    pays={"lightning": 5},
    pictures={"moon": "🌙", "sun": "☀️", "tree": "🌳", "wolf": "🐺", "dragon": "🐉"},
)
