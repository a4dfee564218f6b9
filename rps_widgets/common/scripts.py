"""Joins a folder's JavaScript modules into one, for anywidget or for the phone's page."""

import re

from rps_widgets.common import assets

IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./(\w+)\.js";$', re.MULTILINE)
EXPORT = re.compile(r"^export (?=(?:async function|function|const) (\w+))", re.MULTILINE)
# Comments and indentation are stripped, because every screen sends the script to the browser.
PADDING = re.compile(r"^ *//.*\n|^ +| // .*", re.MULTILINE)


def joined(entry: str, folder: str) -> str:
    """Return the module `entry` after all that it imports, each in a scope of its own."""
    scopes: dict[str, str] = {}  # by module, in an order in which they can run

    def resolved(name: str) -> str:
        source = assets.text(f"{folder}/{name}.js")
        for _names, module in IMPORT.findall(source):
            if module not in scopes:
                scopes[module] = _scope(module, resolved(module))
        return IMPORT.sub(r"const \1 = \2_js;", source)

    main = resolved(entry)
    return PADDING.sub("", "\n".join([*scopes.values(), main]))


def _scope(module: str, source: str) -> str:
    names = ", ".join(EXPORT.findall(source))
    return f"const {module}_js = (() => {{\n{EXPORT.sub('', source)}return {{ {names} }};\n}})();"
