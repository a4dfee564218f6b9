"""Opponents that only throw hands, from the simplest to the champion.

>>> bot = create("copycat", seed=1)
>>> bot.observe(bot.choose(), 2)
>>> bot.choose()
2
"""

from rps_widgets.bots.base import Bot
from rps_widgets.bots.registry import create, names

__all__ = ["Bot", "create", "names"]
