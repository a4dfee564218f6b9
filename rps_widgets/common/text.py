"""Helpers that make text fit to show on a screen or in a terminal."""

import re
import unicodedata
from collections.abc import Iterable

# These characters show nothing themselves, and are part of ordinary words and emoji: the soft
# hyphen, Persian's half-space, the joiner, Arabic's and Hebrew's marks, and a regional flag's tags.
INVISIBLE = re.compile("[\u00ad\u200c\u200d\u061c\u200e\u200f\U000e0020-\U000e007f]")
# This range includes emoji that are too new for this Python's Unicode tables.
_EMOJI = re.compile("[\U0001f300-\U0001faff]")


def is_ordinary(char: str) -> bool:
    """Return whether a character is ordinary text.

    `str.isprintable` is not enough, because it rejects even a no-break space.
    """
    is_space = unicodedata.category(char) == "Zs"
    return char.isprintable() or is_space or bool(INVISIBLE.match(char) or _EMOJI.match(char))


def printable(text: str) -> str:
    """Escape the control characters, which a terminal would obey instead of showing.

    >>> print(printable("Zoë\\x1b[2J\\n"))
    Zoë\\x1b[2J\\n
    """
    if text.isprintable():  # this is far quicker, and a bot may print thousands of lines
        return text
    return "".join(char if is_ordinary(char) else ascii(char)[1:-1] for char in text)


def literal(text: str) -> str:
    """Escape a user's backticks, which in a message would mark code. See `markup.with_code`."""
    return text.replace("`", "\\`")


def capitalized(words: str) -> str:
    """Capitalise the first letter. `str.capitalize` would also lower the rest of a user's name."""
    return words[:1].upper() + words[1:]


def sentence(words: str) -> str:
    """Turn an error's message into a sentence for a screen.

    >>> sentence("a chain needs Spock")
    'A chain needs Spock.'
    """
    return f"{capitalized(words)}{'' if words.endswith(('.', '!', '?')) else '.'}"


def counted(count: int, noun: str) -> str:
    """Return a number of things.

    >>> counted(1, "net"), counted(2000, "loss")
    ('1 net', '2,000 losses')
    """
    ending = "es" if noun.endswith(("s", "ch")) else "s"
    return f"{count:,} {noun}{'' if count == 1 else ending}"


def listed(things: Iterable[object], conjunction: str = "and") -> str:
    """Join things as in "rock, paper or scissors"."""
    *others, last = map(str, things)
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def number(points: float) -> str:
    """Write points as a gradebook does.

    >>> number(2.0), number(0.1 + 0.2), number(10)
    ('2', '0.3', '10')
    """
    return f"{points:z.6f}".rstrip("0").rstrip(".")


def folded(text: str) -> str:
    """Keep only the letters and digits, without case or accents, so that spellings compare equal.

    >>> folded("Zoë O'Neil") == folded("zoe_oneil")
    True
    """
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))
