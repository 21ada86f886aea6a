"""Small pieces of a gray picture that can be found again, whatever the light."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from referee.geometry.records import Array

SIDE = 13  # pixels
APART = 24  # pixels, so that no one thing holds most of the corners
MOST = 120
FAINTEST = 2.5e-4  # of OpenCV's corner strength; sensor noise and turf stay below it


def corners(gray: Array, avoiding: Array | None = None) -> Array:
    """(n, 2) whole pixels, strongest first. With those to avoid, there are at most `MOST`."""
    taken = np.empty((0, 2)) if avoiding is None else avoiding
    mask = np.zeros_like(gray)
    mask[SIDE:-SIDE, SIDE:-SIDE] = 1
    for x, y in taken.astype(int).tolist():
        cv2.circle(mask, (x, y), APART, 0, cv2.FILLED)
    strength = cv2.cornerMinEigenVal(gray, 7) * mask
    if strength.max() <= FAINTEST or len(taken) >= MOST:
        return np.empty((0, 2), np.float32)
    quality = FAINTEST / float(strength.max())
    found = cv2.goodFeaturesToTrack(gray, MOST - len(taken), quality, APART, mask=mask, blockSize=7)
    return np.empty((0, 2), np.float32) if found is None else found.reshape(-1, 2)


def cut(gray: Array, pixels: Array) -> Array:
    """The patches round (n, 2) pixels, with mean 0 and norm 1, so that a product of two is a correlation."""
    windows = sliding_window_view(gray, (SIDE, SIDE))
    x, y = np.clip(np.rint(pixels) - SIDE // 2, 0, np.array(windows.shape[1::-1]) - 1).astype(int).T
    patches = windows[y, x].astype(np.float32)
    patches -= patches.mean(axis=(1, 2), keepdims=True)
    return patches / (np.linalg.norm(patches, axis=(1, 2), keepdims=True) + 1e-6)


def evened(gray: Array) -> Array:
    """Each pixel against its surroundings, which a change of light leaves as it is."""
    return cv2.divide(gray, cv2.blur(gray, (31, 31)), scale=100)


def track(before: Array, after: Array, pixels: Array, levels: int) -> Array:
    """Where (n, 2) pixels have gone, up to some 6 * 2**levels away. It may be a guess."""
    start = pixels.astype(np.float32)
    found, _, _ = cv2.calcOpticalFlowPyrLK(
        before, after, start, start.copy(), winSize=(SIDE, SIDE), maxLevel=levels, minEigThreshold=1e-6
    )
    return found.reshape(-1, 2)
