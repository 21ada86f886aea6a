"""The one scan that runs every kind of tree, in one compiled call for a whole sheet.

It works on a chunk of blocks at a time. A block's windows are bits of one number, and its scores are lanes.
"""

import numpy as np
from numba import njit

from referee.cascade.features import Blocks, fill_gains
from referee.cascade.lanes import LANES, from_bits, inner, load, spread, store, to_bits, where
from referee.cascade.weaks import OUT, Weaks, add_weaks
from referee.geometry.records import Array

CHUNK = 1000  # blocks whose numbers stay in the cache
EVEN_LANES = 0x5555
PARENT, START, STOP, COMPONENTS, IS_LEAF = range(5)  # a branch's outline; start and stop count weaks


@njit(cache=True, nogil=True)
def passing_windows(
    sums: Array,
    gray: int,
    window: tuple[int, int],
    windows: Array,
    centre: int,
    leaps: bool,
    outlines: Array,
    components: Array,
    *arrays: Array,
) -> tuple[Array, Array]:
    """Those of the rising `windows` that pass some leaf, and their (n, classes) scores.

    `components` names the one that stands for each branch and class, or -1. `arrays` are the joined `Weaks`.
    """
    features, cuts, scales, leaves, floors, fresh = arrays
    branches, classes = components.shape
    passed, scores = np.empty(len(windows), np.int64), np.empty((len(windows), classes), np.float32)
    # These two hold the start, and then what is left after each branch.
    states = np.empty((branches + 1, classes, CHUNK, LANES), np.float32)
    living = np.empty((branches + 1, CHUNK), np.int64)
    firsts, corners = np.empty(CHUNK + 1, np.int64), np.empty(CHUNK, np.int64)
    chosen, work = np.empty(CHUNK, np.uint32), np.empty((3 + classes, CHUNK, LANES), np.float32)
    step, start, total, leapt = _step(windows), np.int64(0), np.int64(0), np.int64(0)
    while start < len(windows):
        count = _gather(windows, start, step, centre, firsts, corners)
        blocks, start = Blocks(corners[:count], step, work[0]), firsts[count]
        fill_gains(sums, gray, window, blocks)
        _begin(blocks, firsts, living[0])
        for branch in range(branches):
            outline, left = outlines[branch], living[branch + 1, :count]
            before, own = outline[PARENT] + 1, slice(outline[START], outline[STOP])
            weaks = Weaks(features[own], cuts[own], scales[own], leaves[own], floors[own], fresh[own])
            running = work[3 : 3 + outline[COMPONENTS]]
            _enter(states[before], before == 0, living[before], components[branch], running, left)
            add_weaks(sums, weaks, blocks, left, running, chosen, work[1:3])
            if leaps and branch == 0:
                leapt = _leap(blocks, firsts, living[0], left, leapt)
            _leave(states[before], before == 0, components[branch], running, left, states[branch + 1])
        total += _collect(windows, firsts[:count], outlines, states, living, passed[total:], scores[total:])
    return passed[:total].copy(), scores[:total].copy()


@inner
def _step(windows: Array) -> int:
    adjacent = False
    for slot in range(len(windows) - 1):
        adjacent |= np.uint32(windows[slot + 1] - windows[slot]) == 1
    return 1 if adjacent else 2


@inner
def _gather(windows: Array, start: int, step: int, centre: int, firsts: Array, corners: Array) -> int:
    """Make the next blocks, and tell how many. `firsts` says where each begins among the windows."""
    count = 0
    while count < CHUNK and start < len(windows):
        first, length = windows[start], min(LANES, len(windows) - start)
        while windows[start + length - 1] != first + (length - 1) * step:
            length -= 1
        firsts[count], corners[count] = start, first - centre
        start, count = start + length, count + 1
    firsts[count] = start
    return count


@inner
def _begin(blocks: Blocks, firsts: Array, living: Array) -> None:
    """Idle lanes and flat windows are out from the start."""
    for block in range(len(blocks.corners)):
        busy = (1 << firsts[block + 1] - firsts[block]) - 1
        living[block] = busy & to_bits(load(blocks.gains, block) > 0.0)


@inner
def _enter(
    before: Array, root: bool, entering: Array, components: Array, running: Array, living: Array
) -> None:
    """A component starts from the best of its classes, or in a root from 0."""
    for block in range(len(living)):
        living[block] = entering[block]
    for component in range(len(running)):
        for block in range(len(living)):
            if living[block]:
                best = spread(0.0 if root else OUT)
                for own in range(0 if root else len(components)):
                    if components[own] == component:
                        score = load(before[own], block)
                        best = where(score > best, score, best)
                store(running[component], block, where(from_bits(living[block]), best, OUT))


@inner
def _leave(before: Array, root: bool, components: Array, running: Array, living: Array, after: Array) -> None:
    """A class that was ruled out stays so, even if it shares a component with one that was not."""
    for own, component in enumerate(components):
        for block in range(len(living)):
            if living[block]:
                score = load(running[component], block) if component >= 0 else spread(OUT)
                store(after[own], block, score if root else where(load(before[own], block) > OUT, score, OUT))


@inner
def _leap(blocks: Blocks, firsts: Array, entered: Array, living: Array, leapt: int) -> int:
    """Drop each window that follows a failing one, unless that was leapt over itself.

    `leapt` carries a leap from one block into the next: it is the corner of that window plus 1, or else 0.
    """
    for block, corner in enumerate(blocks.corners):
        first, length = np.int64(corner + 1 == leapt), firsts[block + 1] - firsts[block]
        failing = entered[block] & ~living[block] & ~first
        following = failing << 1 | first
        # In a run of failing windows every second one goes. A carry flips the runs that begin on odd lanes.
        flipped = (failing & ~EVEN_LANES & ~following) + failing
        dropped = (EVEN_LANES ^ flipped << 1) & following
        living[block] &= ~dropped
        leapt = (corner + 1 + length * blocks.step) * (dropped >> length & 1)
    return leapt


@inner
def _collect(
    windows: Array, firsts: Array, outlines: Array, states: Array, living: Array, passed: Array, scores: Array
) -> int:
    """Write down the windows that passed a leaf. In a tree with no branch, those are all that entered it."""
    found, count = living[0], 0
    for block in range(len(firsts) if len(outlines) else 0):
        found[block] = 0
    for branch in range(len(outlines)):
        for block in range(len(firsts) if outlines[branch, IS_LEAF] else 0):
            found[block] |= living[branch + 1, block]
    for block in range(len(firsts)):
        for lane in range(LANES if found[block] else 0):
            if found[block] >> lane & 1:
                for own in range(scores.shape[1]):
                    best = OUT if len(outlines) else 0
                    for branch in range(len(outlines)):
                        if outlines[branch, IS_LEAF] and living[branch + 1, block] >> lane & 1:
                            best = max(best, states[branch + 1, own, block, lane])
                    scores[count, own] = best
                passed[count], count = windows[firsts[block] + lane], count + 1
    return count
