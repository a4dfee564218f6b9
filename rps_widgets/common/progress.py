"""A progress bar for a terminal or a notebook, which leaves nothing behind."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

Progress = bool | Callable[[int, int], object]  # whether to show a bar, or callback(done, total)


@contextmanager
def progress_bar(
    total: int, unit: str, progress: Progress, title: str = ""
) -> Iterator[Callable[[int], object]]:
    """Yield a function that takes how many of `total` are done."""
    if callable(progress):
        progress(0, total)
        yield lambda done: progress(done, total)
        return
    from tqdm import auto, std  # `check` works without it, as it must under Pyodide

    # tqdm takes any program that has imported ipykernel for a notebook.
    has_shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    tqdm = auto.tqdm if has_shell else std.tqdm
    # disable=None shows the bar in a terminal or a notebook, and keeps it out of a log file.
    # The delay keeps tqdm from displaying a notebook's bar, which is done below.
    disable = None if progress else True
    bar: Any = tqdm(
        desc=title, total=total, unit=f" {unit}", leave=False, disable=disable, delay=0.1
    )
    with bar, ExitStack() as cleanup:
        if hasattr(bar, "container"):
            from IPython.display import display

            # An output that still named the closed widget would say "model not found" under
            # Voila, and in a notebook that is opened again.
            output, bar.displayed = display(bar.container, display_id=True), True
            bar.refresh()
            cleanup.callback(output.update, {"text/plain": ""}, raw=True)
        yield lambda done: bar.update(done - bar.n)
