"""Makes deep recursion a RecursionError at the bot's line, before it can end the whole worker.

Python watches only the stack in its own memory. The browser's stack runs out long before that,
if each call passes through C, as with `functools.cache`. In Chromium that took 165 kB or more.
"""

STACK_BYTES = 140_000


def limit_stack() -> None:
    from pyodide_js import _module as runtime

    lowest = runtime._emscripten_stack_get_current() - STACK_BYTES
    thread = runtime._PyThreadState_Get()
    runtime._PyUnstable_ThreadState_SetStackProtection(thread, lowest, STACK_BYTES)
