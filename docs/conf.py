"""Sphinx's settings for the manual. developing.md has the command that builds it."""

import inspect
import re
from importlib import metadata
from pathlib import Path

project = "rps_widgets"
extensions = ["myst_parser", "sphinx.ext.autodoc"]
myst_heading_anchors = 4  # the same anchors as on GitHub
myst_enable_extensions = ["html_image"]  # the README floats a picture beside its example
smartquotes = False  # a quoted word is often a string to copy

default_role = "code"  # docstrings mark code with single backticks
add_module_names = False
autodoc_member_order = "bysource"
autodoc_typehints = "none"
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = "rps_widgets manual"
html_favicon = "../rps_widgets/site/web/icon.png"
html_copy_source = False
html_show_copyright = False


def add_sidebar(_app, page, source):
    """Make the sidebar from the lists in index.md, so that GitHub shows no directive there."""
    if page != "index":
        return
    for section in source[0].split("\n## ")[1:]:
        caption = section.splitlines()[0]
        pages = "\n".join(re.findall(r"^- \[.*?\]\((.*?)\.md\)", section, re.MULTILINE))
        source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{pages}\n```\n"


def add_readme(_app, page, source):
    """Build the README as a page too, so that its links are checked like the others."""
    if page == "overview":
        readme = Path(__file__).parents[1].joinpath("README.md").read_text(encoding="utf-8")
        source[0] += "\n" + re.sub(r'(\]\(|src=")(?!#|\w+:)', r"\1../", readme)


def add_notices(_app, page, source):
    """List the licences of what Sphinx copies into the built manual."""
    if page != "licences":
        return
    texts = {}
    for package in ("Sphinx", "Furo", "Pygments", "snowballstemmer"):
        files = metadata.files(package)
        licence = next(file for file in files if file.stem in ("LICENSE", "COPYING"))
        texts[package] = licence.read_text()
    # Furo has these npm packages built in, without their texts. Each file is a verbatim copy.
    for path in sorted(Path(__file__).with_name("notices").glob("*.txt")):
        texts[path.stem] = path.read_text(encoding="utf-8")
    for name, text in texts.items():
        source[0] += f"\n## {name}\n\n```text\n{text}\n```\n"


def widget_signature(_app, kind, _name, cls, _options, signature, _returns):
    """Show the arguments of `__init__`, which traitlets hides behind those of its `__new__`."""
    if kind != "class" or signature != "(*args, **kwargs)":
        return None
    _self, *parameters = inspect.signature(cls.__init__).parameters.values()
    named = [
        parameter.replace(annotation=parameter.empty)
        for parameter in parameters
        if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    ]
    return str(inspect.Signature(named)), None


def setup(app):
    app.connect("autodoc-process-signature", widget_signature)
    app.connect("source-read", add_notices)
    app.connect("source-read", add_readme)
    app.connect("source-read", add_sidebar)
