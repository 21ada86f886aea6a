from importlib.resources import files

import cv2
import numpy as np
import pytest

from referee import sim
from referee.geometry.camera import Camera, Lens
from referee.geometry.field import FIELD_NAMES, Field
from referee.video.files import VideoFile
from referee.vision.calibration import CalibrationError, calibrate, empty_field
from tests.vision.calibration.views import REAL, real_view, rendered_view

# Model-labelled: where the middles of the near post and the crossbar meet, at the left and the right goal.
GOAL_CORNERS = {
    "sydney2019": [(38, 170), (1158, 135)],
    "eindhoven2016a": [(67, 201), (914, 169)],
    "stream-spl2020": [(162, 394), (1817, 304)],
}


@pytest.fixture(scope="module")
def sydney(shared):
    return real_view(shared, "sydney2019")


def check_real(view, camera):
    errors = view.errors(camera)
    assert camera.field == view.field
    assert np.median(errors) <= 0.03
    assert errors.max() <= 0.12
    assert 0.4 < camera.error / np.sqrt(np.mean(errors**2)) < 2.5


def overview(field, **markings):
    field = field.model_copy(update={"markings": field.markings.model_copy(update=markings)})
    return rendered_view(sim.overview_camera(field), np.random.default_rng(1), robots=0, people=0)


@pytest.mark.parametrize("name", REAL)
def test_real_views_on_the_ground_and_above_it(shared, name):
    view = real_view(shared, name)
    camera = calibrate(view.picture)
    check_real(view, camera)
    (x, y), goal = view.field.post, view.field.goal
    corners = camera.to_pixels([(side * x, -y, goal.height + goal.post_diameter / 2) for side in (-1, 1)])
    assert np.linalg.norm(corners - GOAL_CORNERS[name], axis=1).max() < 0.007 * view.size[0]


def test_mirrored_at_1080p(sydney):
    view = sydney.mirrored().resized((1920, 1080))
    check_real(view, calibrate(view.picture))


def test_cropped_off_centre(sydney):
    view = sydney.cropped(0, 0, 0.8, 0.85)
    check_real(view, calibrate(view.picture))


@pytest.mark.parametrize(("seed", "name"), list(enumerate(FIELD_NAMES)))
def test_every_field_from_a_random_camera(seed, name):
    rng = np.random.default_rng(seed)
    true = sim.random_camera(Field.load(name), rng)
    view = rendered_view(true, rng)
    camera = calibrate(view.picture)
    assert camera.field.name == name
    assert np.sqrt(np.mean(view.errors(camera) ** 2)) < min(0.02, 2 * camera.error)
    assert camera.position[2] == pytest.approx(true.position[2], rel=0.03)


def test_the_demo_clip():
    camera = calibrate(empty_field(VideoFile(files("referee.resources") / "demo.mp4")))
    assert camera.field.name == "hsl-s"
    assert camera.error < 0.02


def test_a_wrongly_named_field_is_corrected(sydney):
    with pytest.raises(CalibrationError, match="match spl-2019, not the field hsl-s"):
        calibrate(sydney.picture, Field.load("hsl-s"))


def test_a_lab_field_is_measured_by_its_goal_or_given():
    view = overview(Field.load("spl-2019"), length=6, width=4, center_circle_diameter=1.2)
    camera = calibrate(view.picture)
    assert view.errors(camera).max() < 0.1
    assert "goal 1.5 m wide" in camera.assumed
    assert view.errors(calibrate(view.picture, view.field)).max() < 0.03


def test_a_scaled_copy_is_not_taken_for_the_full_field():
    field = Field.load("spl-2020")
    view = overview(field, **{name: length * 2 / 3 for name, length in field.markings})
    with pytest.raises(CalibrationError, match="smaller copy"):
        calibrate(view.picture)


def test_twin_fields_are_not_guessed_at():
    """Without penalty marks and corners in view, nothing tells the two 14 m fields apart."""
    field = Field.load("adultsize")
    field = field.model_copy(
        update={"markings": field.markings.model_copy(update={"penalty_cross_size": 1e-3})}
    )
    lens = Lens(focal=1.0, bend=1)
    camera = Camera(size=(1280, 720), lens=lens, position=(0, -8, 3), pan=0, tilt=0.5, field=field)
    picture = rendered_view(camera, np.random.default_rng(1), robots=0, people=0).picture
    for x, y in camera.to_pixels([(-6.8, 4.3), (6.8, 4.3)]).astype(int).tolist():
        cv2.circle(picture, (x, y), 35, (60, 60, 160), cv2.FILLED)
    with pytest.raises(CalibrationError, match="adultsize and hsl-m equally well"):
        calibrate(picture)


def test_a_view_without_a_goal_line_is_refused(sydney):
    with pytest.raises(CalibrationError, match="goal line"):
        calibrate(sydney.cropped(0.3, 0, 0.7, 1).picture)


def green(height=360, width=640):
    return np.full((height, width, 3), (50, 130, 40), np.uint8)


def squared_paper():
    picture = green()
    picture[::60] = picture[:, ::60] = 230
    return picture


@pytest.mark.parametrize(
    ("picture", "cause"),
    [
        (green() * 0, "no green turf"),
        (green().mean(axis=2, keepdims=True).repeat(3, axis=2).astype(np.uint8), "no green turf"),
        (green(), "too few field lines"),
        (green(2, 2), "too small"),
        (green(8, 4000), "too small"),
        (np.random.default_rng(0).integers(0, 255, (720, 1280, 3), np.uint8), "too few field lines"),
        (squared_paper(), "any known field"),
    ],
)
def test_pictures_of_no_field_are_refused(picture, cause):
    with pytest.raises(CalibrationError, match=cause):
        calibrate(picture)
