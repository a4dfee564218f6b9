"""Gives each player a champion that learns that player alone."""

from threading import Lock

from rps_widgets import bots
from rps_widgets.hands import Hands

CHAMPION = "Champion"
MAX_CACHED = 1200  # each takes about 330 kB after 60 rounds
ROUNDS_RELEARNT = 60

# A champion is made anew from the player's history if it is not in this cache, as after a restart.
_cache: dict[tuple[int, int], tuple[bots.Bot, str]] = {}  # with the history that it has seen
_lock = Lock()  # several servers may run in one process


def champions_hand(room_seed: int, player: int, history: str, game: Hands) -> int:
    """Return the champion's next hand. `history` has only rounds that have been revealed."""
    with _lock:
        bot, seen = _cache.pop((room_seed, player), (None, ""))
        if bot is None or not history.startswith(seen):
            bot = bots.create("champion", game, seed=room_seed + player)
            seen = history[: -2 * ROUNDS_RELEARNT]
        for place in range(len(seen), len(history), 2):
            bot.observe(int(history[place + 1], 16), int(history[place], 16))
        if len(_cache) >= MAX_CACHED:
            del _cache[next(iter(_cache))]
        _cache[room_seed, player] = bot, history
        return bot.choose()


def forget_champions(room_seed: int) -> None:
    with _lock:
        for key in [key for key in _cache if key[0] == room_seed]:
            del _cache[key]
