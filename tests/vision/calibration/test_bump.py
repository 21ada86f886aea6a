import cv2
import numpy as np
import pytest

from referee.geometry.field import Field
from referee.video.frame import Frame
from referee.vision.calibration import BumpWatch, CalibrationError, recalibrate, still_fits
from tests.vision.calibration.views import Scenery, gray, lab_camera, pixel_error, turned

CAMERA = lab_camera(Field.load("hsl-s"), np.random.default_rng(3))


@pytest.fixture(scope="module")
def scenery():
    return Scenery(CAMERA, 3)


@pytest.fixture(scope="module")
def first(scenery):
    return scenery.with_robots()


@pytest.fixture(scope="module")
def later(scenery):
    return scenery.with_robots()


@pytest.fixture
def watch(first):
    watch = BumpWatch(CAMERA)
    assert not watch.moved(Frame.from_bgr(first))
    return watch


@pytest.mark.parametrize("pixels", [2, 20, 100])
def test_a_bump_shows_in_its_first_frame_and_ends_when_the_camera_swings_back(watch, later, pixels):
    assert watch.moved(Frame.from_bgr(turned(later, CAMERA, pixels, np.random.default_rng(pixels))[1]))
    assert not watch.moved(Frame.from_bgr(later))


def test_robots_people_light_and_a_lens_cap_are_no_bump(watch, scenery):
    assert [name for name, own in scenery.disturbances().items() if watch.moved(Frame.from_bgr(own))] == []


def test_a_slow_creep_adds_up(watch, later):
    def crept(step):
        return cv2.warpAffine(later, np.array([(1, 0, 0.2 * step), (0, 1, 0)]), CAMERA.size)

    moved = [watch.moved(Frame.from_bgr(crept(step), step, 3.0 * step)) for step in range(12)]
    assert not any(moved[:3])
    assert all(moved[9:])


def test_a_watch_that_begins_in_the_dark_learns_the_scene_later(first):
    watch = BumpWatch(CAMERA)
    bumped = np.roll(first, 20, axis=1)
    assert [watch.moved(Frame.from_bgr(own)) for own in (first * 0, first, bumped)] == [False, False, True]
    assert np.abs(watch.before.astype(int) - first).mean() < 3


def test_a_remembered_camera_fits_only_its_own_picture(later):
    assert still_fits(CAMERA, cv2.resize(later, (960, 540), interpolation=cv2.INTER_AREA))
    assert not still_fits(CAMERA, np.roll(later, 3, axis=0))
    assert not still_fits(CAMERA, later[:, :960])
    assert not still_fits(CAMERA, later * 0)


def test_the_lines_find_a_moved_camera_again(scenery):
    true, picture = scenery.bumped(40)
    camera = recalibrate(CAMERA, picture)
    assert pixel_error(camera, true) < 0.5
    assert camera.lens.focal == pytest.approx(CAMERA.lens.focal, abs=1e-4)


def test_without_turf_the_earlier_picture_does(first, later):
    true, picture = turned(gray(later), CAMERA, 20, np.random.default_rng(0))
    assert still_fits(CAMERA, gray(later), first)
    assert pixel_error(recalibrate(CAMERA, picture, first), true) < 1
    with pytest.raises(CalibrationError, match="cannot be found"):
        recalibrate(CAMERA, cv2.flip(picture, 1), first)
