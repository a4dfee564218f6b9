"""Changed copies of the tuples in a game's state, which is immutable."""

from typing import TypeVar

T = TypeVar("T")


def with_item(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])


def without(items: tuple[T, ...], *removed: T) -> tuple[T, ...]:
    """Remove one copy for each time that an item is named."""
    left = list(items)
    for item in removed:
        left.remove(item)
    return tuple(left)
