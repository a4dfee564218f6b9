"""Text as it is shown. Users' text stays text in a terminal and in a spreadsheet."""


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey instead of showing.

    >>> print(printable("Zoë\\x1b[2J\\n"))
    Zoë\\x1b[2J\\n
    """
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def spreadsheet_text(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula.

    >>> spreadsheet_text("=1+1"), spreadsheet_text("ada")
    ("'=1+1", 'ada')
    """
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def sentence(words: str) -> str:
    """Turn an error's message into a sentence for a screen.

    >>> sentence("a chain needs Spock")
    'A chain needs Spock.'
    """
    return f"{words[:1].upper()}{words[1:]}{'' if words.endswith(('.', '!', '?')) else '.'}"
