import json

import cv2
import numpy as np
import pytest

from referee.errors import RefereeError
from referee.geometry import projection
from referee.geometry.camera import Camera, Lens
from referee.geometry.field import Field

LENSES = {
    "pinhole": Lens(focal=1.2, bend=1, centre=(0.02, -0.01)),
    "equidistant": Lens(focal=0.8),
    "equal-area": Lens(focal=0.9, bend=-0.25, aspect=0.75),
    "superview": Lens(focal=0.75, bend=0.15, aspect=0.96, centre=(0.01, 0.02), stretch=0.32),
}
POINTS = np.random.default_rng(0).uniform((-3, -2, 0), (3, 3, 1), (200, 3))


def camera(lens="superview"):
    pose = {"position": (0.4, -4.2, 2.1), "pan": -0.1, "tilt": 0.7, "roll": 0.04}
    return Camera(size=(1280, 720), lens=LENSES[lens], field=Field.load("hsl-s"), **pose)


@pytest.mark.parametrize("lens", LENSES)
@pytest.mark.parametrize("height", [0, 0.5, 3])
def test_a_point_comes_back_from_its_pixel(lens, height):
    points = np.column_stack([POINTS[:, :2], np.full(len(POINTS), height)])
    pixels = camera(lens).to_pixels(points)
    assert camera(lens).to_field(pixels, height) == pytest.approx(points[:, :2], abs=1e-5)


@pytest.mark.parametrize(
    ("lens", "oracle"), [("pinhole", cv2.projectPoints), ("equidistant", cv2.fisheye.projectPoints)]
)
def test_plain_lenses_agree_with_opencv(lens, oracle):
    ours = camera(lens)
    focal, (u, v) = ours.lens.focal * 640, np.multiply(ours.lens.centre, 640)
    matrix = np.array([[focal, 0, 639.5 + u], [0, focal, 359.5 + v], [0, 0, 1]])
    turn, shift = cv2.Rodrigues(ours.rotation)[0], -ours.rotation @ ours.position
    theirs = oracle(POINTS[None], turn, shift, matrix, np.zeros(4))[0]
    assert ours.to_pixels(POINTS) == pytest.approx(theirs.reshape(-1, 2), abs=1e-3)


@pytest.mark.parametrize("lens", LENSES)
def test_slopes_are_the_derivatives_of_the_projection(lens):
    parameters = np.array([camera(lens).parameters])
    places, slopes = projection.project_with_slopes(parameters, POINTS)
    nudged = parameters + 1e-6 * np.eye(projection.PARAMETERS)
    differences = (projection.project(nudged, projection.rotations(nudged), POINTS) - places) / 1e-6
    assert np.moveaxis(slopes[0], -1, 0) == pytest.approx(differences, abs=1e-3)


def test_x_runs_right_y_away_and_z_up():
    centre, right, away, up = camera().to_pixels([(0, 0, 0), *np.eye(3)])
    assert right[0] > centre[0] + 50
    assert away[1] < centre[1] - 10
    assert up[1] < centre[1] - 50


def test_the_sky_has_no_place_and_what_is_behind_has_no_pixel():
    level = camera("pinhole").model_copy(update={"tilt": 0.0})
    assert np.isnan(level.to_field([(640, 0)])).all()
    assert np.isnan(level.to_pixels([(0, -9)])).all()
    assert level.sees([(0, 3), (0, -9), (40, 0)]).tolist() == [True, False, False]


def test_a_camera_serves_every_resolution_of_the_same_shape():
    larger = camera().resized((1920, 1080)).to_pixels(POINTS)
    assert larger + 0.5 == pytest.approx((camera().to_pixels(POINTS) + 0.5) * 1.5)
    with pytest.raises(RefereeError, match="another shape"):
        camera().resized((640, 480))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_saved_camera_loads_however_an_editor_saved_it(tmp_path, encoding):
    path = tmp_path / "camera.json"
    camera().save(path)
    path.write_text(path.read_text(), encoding=encoding)
    assert Camera.load(path) == camera()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "version"),
        ({"position": [0, -4, -1]}, "position"),
        ({"tilt": float("nan")}, "tilt"),
        ({"lens": {"focal": 0}}, "focal"),
        ({"size": [10**6, 720]}, "size"),
        ({"lens": {"focal": 2}, "pan": 3.1}, "faces away"),
    ],
)
def test_a_bad_camera_file_is_refused_with_its_cause(tmp_path, change, cause):
    path = tmp_path / "camera.json"
    path.write_text(json.dumps(camera().model_dump() | change))
    with pytest.raises(RefereeError, match=rf"camera\.json.*{cause}"):
        Camera.load(path)
