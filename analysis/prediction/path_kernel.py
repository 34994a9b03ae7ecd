"""The compiled loop that lists a pair's paths."""

import numpy as np
from numba import njit


@njit(nogil=True, cache=True)
def list_paths(
    offsets: np.ndarray,
    ends: np.ndarray,
    steps: np.ndarray,
    classes: np.ndarray,
    ahead: np.ndarray,
    back: np.ndarray,
    places: np.ndarray,
    source: int,
    target: int,
    length: int,
    first_arc: int,
    marks: np.ndarray,
    keys: np.ndarray,
) -> tuple[int, int]:
    """Fill `keys` with one number for each simple path of 2 to `length` edges between two concepts.

    A key sums digits times `places[edges]`: step, class, step... as met from `source`. `ahead` and
    `back` give the digit of an arc walked forwards and backwards. A digit of 0 bars the way.
    `marks` is scratch space, all zero before and after.

    Starts at the source's arc `first_arc`. Returns how many keys it wrote, and the arc to go on
    from: the end of the source's arcs, unless `keys` filled up.
    """
    last = offsets[target + 1]
    for arc in range(last - 1, offsets[target] - 1, -1):
        marks[ends[arc]] = arc + 1
    written, first, full = 0, first_arc, False
    while first < offsets[source + 1]:
        near, step = ends[first], ahead[steps[first]]
        before = written
        if step and classes[near] and near != target:
            key = step * places[2, 0] + classes[near] * places[2, 1]
            final = marks[near] - 1
            while 0 <= final < last and ends[final] == near:
                if back[steps[final]]:
                    full |= written == len(keys)
                    if not full:
                        keys[written] = key + back[steps[final]] * places[2, 2]
                        written += 1
                final += 1
            key = step * places[3, 0] + classes[near] * places[3, 1]
            for second in range(offsets[near], offsets[near + 1] if length > 2 else 0):
                far = ends[second]
                final = marks[far] - 1
                if final < 0 or far == source or not classes[far] or not ahead[steps[second]]:
                    continue
                longer = key + ahead[steps[second]] * places[3, 2] + classes[far] * places[3, 3]
                while final < last and ends[final] == far:
                    if back[steps[final]]:
                        full |= written == len(keys)
                        if not full:
                            keys[written] = longer + back[steps[final]] * places[3, 4]
                            written += 1
                    final += 1
        if full:
            written = before
            break
        first += 1
    for arc in range(offsets[target], last):
        marks[ends[arc]] = 0
    return written, first
