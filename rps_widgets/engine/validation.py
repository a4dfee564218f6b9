"""Puts msgspec's errors about a save, an option or an action into a player's words."""

import re

TYPE_NAMES = {
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "str": "text",
    "array": "a list",
}

# Each pattern is one of msgspec's messages, with what to say instead. `{0}` is the value's name.
MESSAGES = {
    r"Expected `\w+` <= (\S+)": "{0} can be at most {1}",
    r"Expected `\w+` >= (\S+)": "{0} must be at least {1}",
    r"Expected `\w+` < (\S+)": "{0} must be less than {1}",
    r"Expected `\w+` of .*length.*": "{0} has the wrong length",
    r"Invalid (?:enum )?value (.{1,40}).*": "{0} cannot be {1}",
    r"Object missing required field `(.{1,40})`": "its {1} is missing",
    r"Object contains unknown field `(.{1,40})`": "there is no such thing as {1!r}",
    **{rf"Expected `{kind}\b.*": f"{{0}} must be {words}" for kind, words in TYPE_NAMES.items()},
}


def in_plain_words(error: Exception) -> str:
    """Return what is wrong, without types and paths. Other errors keep their messages.

    >>> in_plain_words(ValueError("Expected `int` <= 100 - at `$.run.health`"))
    'its health can be at most 100'
    """
    message, _, path = str(error).partition(" - at `")
    names = re.findall(r"\.(\w+)", path)
    name = f"its {names[-1].replace('_', ' ')}" if names else "it"
    for pattern, wording in MESSAGES.items():
        if found := re.fullmatch(pattern, message, re.DOTALL):
            return wording.format(name, *found.groups())
    return f"{name} has the wrong form" if "`" in message else message[:200]
