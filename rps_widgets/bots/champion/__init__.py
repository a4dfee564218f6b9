"""The strongest built-in bot."""

from rps_widgets.bots.counters import Markov as Champion

__all__ = ["Champion"]
