"""A small convolutional network as the last layer, run by OpenCV."""

import threading
from collections.abc import Sequence

import cv2
import numpy as np
from numba import njit

from referee.cascade.channels import Levels
from referee.cascade.planes import Sheet
from referee.geometry.records import Array

INPUTS = 6  # a cell's four lightnesses and its two colour differences
OWN_OUTPUTS = 5  # the log-odds and four edges; the traits' answers follow
COLOUR_GAIN = 4
HOPELESS = -5.0  # log-odds that no second look will save


class Network:
    def __init__(self, onnx: Array) -> None:
        self.onnx = onnx  # the file's bytes
        self._net, self._lock = cv2.dnn.readNetFromONNX(onnx), threading.Lock()

    def judge(self, patches: Sequence[Array], answers: Sequence[int]) -> tuple[Array, Array, Array]:
        """Log-odds, edges in object heights, and log-probabilities for traits of so many `answers` each."""
        outputs: Array = np.empty((0, OWN_OUTPUTS + sum(answers)), np.float32)
        if patches:
            with self._lock:
                self._net.setInput(np.array(patches))
                outputs = self._net.forward().reshape(len(patches), outputs.shape[1]).copy()
        traits = outputs[:, OWN_OUTPUTS:]
        totals = np.logaddexp.reduceat(traits, np.cumsum(answers) - answers, axis=1)
        return outputs[:, 0], outputs[:, 1:OWN_OUTPUTS], traits - np.repeat(totals, answers, axis=1)

    def judge_both_ways(self, patches: Sequence[Array], answers: Sequence[int]) -> tuple[Array, Array, Array]:
        """The mean with each patch's mirror image, which is steadier."""
        odds, edges, traits = self.judge(patches, answers)
        hopeful = np.flatnonzero(odds > HOPELESS).tolist()
        again = self.judge([patches[index][[1, 0, 3, 2, 4, 5], :, ::-1] for index in hopeful], answers)
        mirrored = again[0], again[1][:, [0, 3, 2, 1]] * (1, -1, 1, -1), again[2]
        for own, other in zip((odds, edges, traits), mirrored, strict=True):
            own[hopeful] = (own[hopeful] + other) / 2
        return odds, edges, traits


def patch(sheet: Sheet, centre: Array, window: tuple[int, int]) -> Array:
    """(INPUTS, rows, columns), with black at 0 and white at 1."""
    top, left = centre[0] - window[0] // 2, centre[1] - window[1] // 2
    return _patch(sheet.y, sheet.u, sheet.v, top, left, window, sheet.levels)


@njit(cache=True, nogil=True)
def _patch(
    y: Array, u: Array, v: Array, top: int, left: int, window: tuple[int, int], levels: Levels
) -> Array:
    gain = 1 / (levels.white - levels.black)
    inputs = np.empty((INPUTS, window[0], window[1]), np.float32)
    for row in range(window[0]):
        for column in range(window[1]):
            for pixel in range(4):
                light = y[2 * (top + row) + pixel // 2, 2 * (left + column) + pixel % 2]
                inputs[pixel, row, column] = gain * (np.float32(light) - levels.black)
            dark = min(max(1 - inputs[0, row, column], 0), 1)
            blue, red = u[top + row, left + column] - 128.0, v[top + row, left + column] - 128.0
            inputs[4, row, column] = COLOUR_GAIN * gain * (blue - dark * (levels.black_u - 128))
            inputs[5, row, column] = COLOUR_GAIN * gain * (red - dark * (levels.black_v - 128))
    return inputs
