"""Weak classifiers, and their sums in many windows at once."""

from typing import NamedTuple

import numpy as np

from referee.cascade.features import Blocks, feature_values
from referee.cascade.lanes import Lanes, inlined, inner, load, look_up, store, to_bits, where
from referee.geometry.records import Array

OUT = -np.inf  # the score of what is ruled out


class Weaks(NamedTuple):
    """Weak classifiers in the order in which they are summed. A score has one or more components."""

    features: Array  # (weaks, nodes, FEATURE_LENGTH); node n has the children 2n + 1 and 2n + 2
    cuts: Array  # (weaks, nodes): a value from here up goes to the second child
    scales: Array  # (weaks,): if positive, the leaf is the bin (value - cut) * scale of the only node
    leaves: Array  # (weaks, leaves, components)
    floors: Array  # (weaks, components): a component whose sum is now lower is switched off for good
    fresh: Array  # (weaks,): the sums start again from 0 here, as in a cascade that is not nested

    @classmethod
    def joined(cls, *parts: "Weaks") -> "Weaks":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


TYPES = Weaks(np.int16, np.float32, np.float32, np.float32, np.float32, np.bool_)  # type: ignore[arg-type]
NO_WEAKS = Weaks._make(
    np.empty((0,) * axes, kind) for axes, kind in zip((3, 2, 1, 3, 2, 1), TYPES, strict=True)
)


@inner
def add_weaks(
    sums: Array, weaks: Weaks, blocks: Blocks, living: Array, scores: Array, chosen: Array, scratch: Array
) -> None:
    """Add to (components, blocks, LANES) `scores`. `living` has a bit for each window that is still in.

    One weak classifier at a time over the blocks that are left: tight loops with no jump to mispredict.
    """
    values, reached, nodes, leaves = scratch[0], scratch[1], weaks.cuts.shape[1], weaks.leaves.shape[1]
    for block in range(len(living)):
        chosen[block] = block
    count = _keep_living(chosen[: len(living)], living)
    for weak in range(len(weaks.cuts)):
        if count == 0:
            return
        own = chosen[:count]
        for node in range(nodes):
            feature_values(sums, weaks.features[weak, node], blocks, own, values)
            if weaks.scales[weak] > 0:
                _bin(values, weaks.cuts[weak, node], weaks.scales[weak], leaves, reached[:count])
            else:
                _descend(values, node, nodes, weaks.cuts[weak, node], reached[:count])
        for component in range(len(scores)):
            _add_leaves(weaks, weak, component, reached, own, scores[component], living)
        if weaks.floors[weak, 0] > OUT:
            count = _keep_living(own, living)


@inlined
def _bin(values: Array, low: float, scale: float, bins: int, reached: Array) -> None:
    last = np.float32(bins - 1)
    for slot in range(len(reached)):
        place = (load(values, slot) - low) * scale
        store(reached, slot, where(place > 0.0, where(place > last, last, place), 0.0))


@inlined
def _descend(values: Array, node: int, nodes: int, cut: float, reached: Array) -> None:
    """The windows that have reached this node go on to a child. Places count from the first leaf."""
    here, first = np.float32(node - nodes), np.float32(2 * node + 1 - nodes)
    for slot in range(len(reached)):
        place = load(reached, slot)
        child = where(load(values, slot) >= cut, first + np.float32(1), first)
        store(reached, slot, where(place == here, child, place) if node else child)


@inlined
def _add_leaves(
    weaks: Weaks, weak: int, component: int, reached: Array, chosen: Array, scores: Array, living: Array
) -> None:
    """At a floor, a window lives on if any component reaches its own."""
    leaves, floor, fresh = weaks.leaves[weak, :, component], weaks.floors[weak, component], weaks.fresh[weak]
    few, tested = (leaves[0], leaves[1], leaves[-2], leaves[-1]), weaks.floors[weak, 0] > OUT
    for slot in range(len(chosen)):
        block = chosen[slot]
        score = load(scores, block)
        if fresh:
            score = where(score > OUT, 0.0, score)
        score = score + _entries(leaves, few, load(reached, slot))
        if tested:
            score = where(score >= floor, score, OUT)
            living[block] = to_bits(score > OUT) | (living[block] if component else 0)
        store(scores, block, score)


@inlined
def _entries(leaves: Array, few: tuple[Lanes, ...], places: Lanes) -> Lanes:
    """Choosing among a few numbers is quicker than looking each lane up."""
    if len(leaves) == 2:
        return where(places >= 1.0, few[1], few[0])
    if len(leaves) == 4:
        return where(
            places >= 2.0, where(places >= 3.0, few[3], few[2]), where(places >= 1.0, few[1], few[0])
        )
    return look_up(leaves, places, leaves.strides[0] // leaves.itemsize)


@inlined
def _keep_living(chosen: Array, living: Array) -> np.int64:
    kept = np.uint64(0)
    for slot in range(len(chosen)):
        chosen[kept] = block = chosen[slot]
        kept += np.uint64(living[block] != 0)
    return np.int64(kept)
