import numpy as np
import pytest

from referee.video.frame import Frame
from referee.vision.calibration import CalibrationError, empty_field

TURF = np.full((48, 320, 3), (50, 130, 40), np.uint8)


def walker(rate, seconds):
    for index in range(round(rate * seconds)):
        picture, left = TURF.copy(), round(50 * index / rate)
        picture[10:30, left : left + 20] = 255
        yield Frame.from_bgr(picture, index, 7 + index / rate)


@pytest.mark.parametrize(("rate", "seconds"), [(30, 6), (1, 6), (30, 2)])
def test_what_moves_is_removed(rate, seconds):
    assert np.abs(empty_field(walker(rate, seconds), 5).astype(int) - TURF).max() <= 4


def test_later_frames_stay_unread():
    frames = walker(10, 6)
    empty_field(frames, 2)
    assert next(frames).index == 21


def test_a_still_is_its_own_background():
    assert empty_field(walker(1, 1))[20, 10].min() > 240


def test_no_frames_are_refused():
    with pytest.raises(CalibrationError, match="no pictures"):
        empty_field([])
