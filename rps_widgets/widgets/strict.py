"""A widget that refuses a misspelt name, which traitlets would silently accept."""

from functools import cache
from inspect import Parameter, signature
from typing import Any, Self

from IPython.display import display
from ipywidgets import Box
from traitlets import Unicode

from rps_widgets.widgets.parts import free
from rps_widgets.widgets.stills import still_of

PLUMBING = {"children", "comm", "keys", "log"}  # ipywidgets' traits that are not for users
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


class StrictBox(Box):
    """The base of every public widget. Its keywords are its own arguments, and its traits."""

    # ipywidgets' view of a box crashes on a `tooltip` unless it finds a description.
    description = Unicode(read_only=True, help="Always empty.").tag(sync=True)

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        # This runs before any `__init__`, so a refusal leaves no widget behind.
        for name in kwargs:
            if name not in (known := _arguments(cls) | _settable_traits(cls)):
                choices = ", ".join(sorted(public for public in known if public[0] != "_"))
                raise TypeError(f"{cls.__name__} takes no keyword {name!r}: choose from {choices}")
        widget: Self = super().__new__(cls, *args, **kwargs)
        return widget

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"

    def close(self) -> None:
        """Remove this from the page and free all its widgets. A second call does nothing."""
        if self.comm is not None:
            free(self)

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        view = {"version_major": 2, "version_minor": 0, "model_id": self._model_id}
        return {"text/plain": repr(self), WIDGET_VIEW: view, **still_of(self)}

    if hasattr(Box, "_ipython_display_"):  # ipywidgets 7 shows a widget by this, without a picture

        def _ipython_display_(self, **kwargs: Any) -> None:
            # Colab names its widget manager only in what `display` sends, not in a cell's result.
            display(self._repr_mimebundle_(), raw=True)

    def __setattr__(self, name: str, value: object) -> None:
        cls = type(self)
        is_ours = cls.__module__.startswith("rps_widgets.")  # a user's subclass may add any name
        if name.startswith("_") or hasattr(cls, name) or not is_ours:
            super().__setattr__(name, value)
        elif name in _arguments(cls):
            raise AttributeError(f"{name} can be set only at the start: {cls.__name__}({name}=...)")
        else:
            choices = ", ".join(sorted(_settable_traits(cls)))
            raise AttributeError(f"{cls.__name__} has no trait {name!r}: choose from {choices}")


@cache
def _arguments(cls: type[StrictBox]) -> set[str]:
    """Return the keywords that the constructors of a class and its bases name."""
    return {
        name
        for base in cls.__mro__
        if issubclass(base, StrictBox)
        for name, parameter in signature(base.__init__).parameters.items()
        if parameter.kind in (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
    } - {"self", *PLUMBING}


def _settable_traits(cls: type[StrictBox]) -> set[str]:
    traits = cls.class_traits().items()
    return {name for name, trait in traits if name[0] != "_" and not trait.read_only} - PLUMBING
