"""The one kind of value that all parts of the champion exchange.

A *leaning* has one number for each hand, and they sum to zero: above zero for a hand
that looks likelier than chance, below for one that looks less likely. All zeros means
"no idea". Many leanings stand side by side as the columns of a matrix.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

# Single precision is ample here, and NumPy gets through it faster.
Floats = NDArray[np.float32]
Indices = NDArray[np.intp]

SIDES = ("own", "other")  # the champion and its opponent

# Above this many multiplications, NumPy's OpenBLAS may share a matrix product among threads.
# They then spin while they wait for the next, which takes more processor time than the move.
MAX_FOR_ONE_THREAD = 2**18


@cache
def certainties(hands: int) -> Floats:
    """Return the matrix whose column `h` is the leaning "it will be hand `h`".

    Multiplying counts by this matrix takes away their mean, which makes them a leaning.

    >>> certainties(5)[:, 1]
    array([-0.2,  0.8, -0.2, -0.2, -0.2], dtype=float32)
    """
    return (np.eye(hands) - 1 / hands).astype(np.float32)


def shifted(hands: int) -> Indices:
    """Return the table whose entry `[shift, hand]` lies `shift` steps on from `hand`.

    >>> shifted(3)[1].tolist()
    [1, 2, 0]
    """
    numbers = np.arange(hands)
    return np.add.outer(numbers, numbers) % hands


def dot_in_pieces(left: Floats, right: Floats) -> Floats:
    """Return `left.dot(right)` as a sum of products that are too small to wake other threads."""
    step = MAX_FOR_ONE_THREAD // (len(left) * right.shape[1])
    product: Floats = left[:, :step].dot(right[:step])
    for start in range(step, len(right), step):
        product += left[:, start : start + step].dot(right[start : start + step])
    return product
