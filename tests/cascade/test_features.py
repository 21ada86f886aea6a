"""The scanner's features against sums taken pixel by pixel."""

import cv2
import numpy as np
import pytest

from referee.cascade.channels import Levels
from referee.cascade.features import CHANNEL, PATTERN, TILTED
from referee.cascade.planes import Sheet
from referee.cascade.pool import planes_for, random_features
from referee.cascade.tree import CascadeTree

WINDOW, CORNER, LEVELS = (14, 12), (150, 170), Levels(90.0, 110.0, 105.0, 230.0)


def plain_sum(pixels, kind, top, left, height, width):
    if kind != TILTED:
        return pixels[top : top + height, left : left + width].sum()
    # Lienhart's rectangle hangs from its top corner.
    down, across = np.indices(pixels.shape) - np.reshape((top, left - 1), (2, 1, 1))
    return pixels[
        (down + across >= 0)
        & (down + across < 2 * width)
        & (down - across >= 0)
        & (down - across < 2 * height)
    ].sum()


@pytest.mark.parametrize("family", ["haar", "extended_haar", "lbp"])
def test_gray_features(family):
    rng, planes = np.random.default_rng(0), planes_for([family])
    gray = rng.integers(0, 256, (400, 400), np.uint8)
    sums, features = planes.sums(Sheet(gray, gray, gray, LEVELS)), random_features([family], WINDOW, 150, rng)
    centre = np.ravel_multi_index(np.add(CORNER, np.floor_divide(WINDOW, 2)), sums.shape[1:])
    values = CascadeTree(WINDOW, planes, 1).values(sums, np.array([centre]), features)[:, 0]
    pixels = gray[CORNER[0] :, CORNER[1] :][: WINDOW[0], : WINDOW[1]].astype(int)
    for feature, value in zip(features.astype(int), values, strict=True):
        kind, rectangles = feature[0], feature[2:].reshape(3, 5)
        if kind == PATTERN:
            top, left, height, width, _ = rectangles[0]
            blocks = (
                pixels[top : top + height, left : left + width]
                .reshape(3, height // 3, 3, -1)
                .sum(axis=(1, 3))
            )
            assert value == (blocks.ravel() > blocks.mean()) @ 2 ** np.arange(9)[::-1]
        else:
            total = sum(weight * plain_sum(pixels, kind, *own) for *own, weight in rectangles)
            assert value == pytest.approx(
                total / pixels[1:-1, 1:-1].std() / pixels[1:-1, 1:-1].size, abs=1e-4
            )


def test_channel_features_do_not_depend_on_where_a_window_lies():
    """The 16-bit sums of a large sheet wrap around many times."""
    rng, planes = np.random.default_rng(0), planes_for(["hog", "colour"])
    sheet = Sheet(*(rng.integers(0, 256, (side, side), np.uint8) for side in (800, 400, 400)), LEVELS)
    features, values = random_features(["hog", "colour"], WINDOW, 300, rng), []
    for own, centre in ((sheet, CORNER), (sheet.crop(CORNER, (16, 14)), (8, 7))):
        sums = planes.sums(own)
        windows = np.array([np.ravel_multi_index(centre, sums.shape[1:])])
        values.append(CascadeTree(WINDOW, planes, 1).values(sums, windows, features))
    assert (features[:, 0] == CHANNEL).all()
    assert values[0].std() > 100
    np.testing.assert_allclose(*values, atol=2)


@pytest.mark.parametrize("shape", [(1, 1), (5, 37), (37, 5), (500, 400)])
def test_gray_sums_equal_opencvs(shape):
    gray = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    sums = planes_for(["extended_haar"]).sums(Sheet(gray, gray, gray, LEVELS))
    np.testing.assert_array_equal(sums[:3], cv2.integral3(gray, sdepth=cv2.CV_32S, sqdepth=cv2.CV_32S))
