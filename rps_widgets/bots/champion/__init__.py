"""The strongest built-in bot. Start reading at `bot.py`."""

from rps_widgets.bots.champion.bot import Champion

__all__ = ["Champion"]
