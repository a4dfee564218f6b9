"""Writes TOML, which the standard library only reads."""

import json
import re
from collections.abc import Mapping


def toml_text(table: Mapping[str, object]) -> str:
    """Return a table as a person would write it, with a heading for each table in a list.

    >>> print(toml_text({"task": [{"margin": 750}], "title": "Week 3"}), end="")
    title = "Week 3"
    <BLANKLINE>
    [[task]]
    margin = 750
    """
    lines, sections = [], []
    for key, value in table.items():
        if isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
            for item in value:
                sections += ["", f"[[{_key(key)}]]", *map(_pair, item.items())]
        else:
            lines.append(_pair((key, value)))
    return "\n".join([*lines, *sections, ""])


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _value(key)


def _pair(pair: tuple[str, object]) -> str:
    return f"{_key(pair[0])} = {_value(pair[1])}"


def _value(value: object) -> str:
    match value:
        case str() | bool():  # JSON escapes as TOML does, but for the delete character
            return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
        case list():
            return f"[{', '.join(map(_value, value))}]"
        case dict():
            return f"{{{', '.join(map(_pair, value.items()))}}}"
    return str(value)  # a number or a date
