"""The compiled scan against the same rules in plain numpy, on random trees."""

import numpy as np
import pytest

from referee.cascade.channels import Levels
from referee.cascade.planes import Sheet
from referee.cascade.pool import planes_for, random_features
from referee.cascade.tree import Branch, CascadeTree
from referee.cascade.weaks import Weaks

WINDOW, SHAPE, FAMILIES = (6, 6), (130, 300), ["extended_haar", "lbp"]
PLANES = planes_for(FAMILIES)
BARE = CascadeTree(WINDOW, PLANES, 3)


def noise_with_a_flat_patch(rng):
    gray = rng.integers(0, 256, SHAPE, np.uint8)
    gray[20:40, 50:90] = 100
    return PLANES.sums(Sheet(gray, gray, gray, Levels(0, 128, 128, 255)))


def grid(step):
    usable = np.zeros(np.add(SHAPE, 1), bool)
    usable[3:-3:step, 3:-3:step] = True
    return np.flatnonzero(usable)


def random_weaks(rng, sums, nodes, leaves, components, count=4):
    """With one node and more than two leaves, they are partitions."""
    features = rng.choice(random_features(FAMILIES, WINDOW, 60, rng), count * nodes)
    values, partition = BARE.values(sums, grid(9), features), leaves > nodes + 1
    cuts = np.quantile(values, 0.1 if partition else 0.5, axis=1)
    scales = leaves / 2 / values.std(axis=1) if partition else np.zeros(count)
    floors = rng.normal(-0.7, 0.3, (count, components))
    floors[rng.integers(count - 1)] = -np.inf
    numbers = cuts.reshape(count, nodes), scales, rng.normal(size=(count, leaves, components)), floors
    arrays = (own.astype(np.float32) for own in numbers)
    return Weaks(features.reshape(count, nodes, -1), *arrays, rng.random(count) < 0.2)


def plain_branch(branch, sums, windows, before):
    classes, weaks = list(branch.classes), branch.weaks
    scores = before[:, classes] if weaks.floors.shape[1] > 1 else before[:, classes].max(axis=1)[:, None]
    for features, cuts, scale, leaves, floors, fresh in zip(*weaks, strict=True):
        values, node = BARE.values(sums, windows, features), np.zeros(len(windows), int)
        while node[0] < len(cuts):
            node = 2 * node + 1 + (values[node, np.arange(len(windows))] >= cuts[node])
        bins = np.clip((values[0] - cuts[0]) * scale, 0, len(leaves) - 1).astype(int)
        scores = np.where(fresh & (scores > -np.inf), 0, scores) + leaves[bins if scale else node - len(cuts)]
        scores[scores < floors] = -np.inf
    after = np.full_like(before, -np.inf)
    after[:, classes] = np.where(before[:, classes] > -np.inf, scores, -np.inf)
    return after


def plain_start(sums, windows):
    top, left = np.subtract(np.divmod(windows, SHAPE[1] + 1), 2)
    totals, squares = (
        sums[:2, top + 4, left + 4] - sums[:2, top, left + 4] - sums[:2, top + 4, left] + sums[:2, top, left]
    )
    lively = 16 * squares - totals**2 > (10 * 16) ** 2
    return np.where(np.tile(lively[:, None], 3), 0, -np.inf).astype(np.float32)


@pytest.mark.parametrize(("nodes", "leaves"), [(1, 2), (3, 4), (7, 8), (1, 4), (1, 19)])
@pytest.mark.parametrize(("step", "share"), [(1, 1), (2, 1), (1, 0.7), (2, 0.7), (1, 0.01)])
def test_a_tree_scores_each_window_as_its_branches_say(nodes, leaves, step, share):
    rng = np.random.default_rng((nodes, leaves, step))
    sums, windows = noise_with_a_flat_patch(rng), grid(step)
    windows = windows[rng.random(len(windows)) < share]
    shape = [(-1, (0, 1, 2), 3), (0, (0, 2), 1), (1, (0, 2), 2), (0, (1,), 1)]
    branches = [Branch(*own, 1, random_weaks(rng, sums, nodes, leaves, width)) for *own, width in shape]
    states = [plain_start(sums, windows)]
    for branch in branches:
        states.append(plain_branch(branch, sums, windows, states[branch.parent + 1]))
    margins = states[3] - np.insert(branches[2].weaks.floors[-1], 1, 0)
    margins[:, 1] = states[4][:, 1] - branches[3].weaks.floors[-1]
    kept = np.isfinite(margins).any(axis=1)
    assert 0 < kept.sum() < len(windows)
    found = CascadeTree(WINDOW, PLANES, 3, tuple(branches)).scan(sums, windows)
    np.testing.assert_array_equal(found[0], windows[kept])
    np.testing.assert_allclose(found[1], margins[kept], atol=1e-5)


@pytest.mark.parametrize("step", [1, 2])
def test_the_window_after_a_failing_one_is_leapt_over(step):
    rng = np.random.default_rng(step)
    sums, windows = noise_with_a_flat_patch(rng), grid(step)
    branch, start = Branch(-1, (0, 1, 2), 1, random_weaks(rng, sums, 1, 2, 1)), plain_start(sums, windows)
    passes, expected, leapt = np.isfinite(plain_branch(branch, sums, windows, start)[:, 0]), [], None
    for window, lively, passing in zip(windows, start[:, 0] == 0, passes, strict=True):
        if window != leapt and passing:
            expected.append(window)
        elif window != leapt and lively:
            leapt = window + step
    assert 0 < len(expected) < passes.sum()
    found, _ = CascadeTree(WINDOW, PLANES, 3, (branch,), leaps=True).scan(sums, windows)
    np.testing.assert_array_equal(found, expected)


def test_a_bare_tree_drops_only_flat_windows():
    sums, windows = noise_with_a_flat_patch(np.random.default_rng(0)), grid(1)
    lively = plain_start(sums, windows)[:, 0] == 0
    assert not lively.all()
    np.testing.assert_array_equal(BARE.scan(sums, windows)[0], windows[lively])
    assert BARE.scan(sums, windows[:0])[1].shape == (0, 3)
