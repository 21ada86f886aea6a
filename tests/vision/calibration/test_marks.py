import json

import numpy as np
import pytest

from referee import sim
from referee.errors import RefereeError
from referee.geometry.field import FIELD_NAMES, Field
from referee.vision.calibration import calibrate_from_marks
from tests.vision.calibration.views import REAL

FIELD = Field.load("hsl-s")
CAMERA = sim.overview_camera(FIELD)
PLACES = np.array(
    [(-4.475, 2.975), (4.475, 2.975), (0, 2.975), (0, -2.975), (0, 0), (-3, 0), (3, 0), (2, -2)]
)


def write(folder, places=PLACES, pixels=None, camera=CAMERA, **changes):
    pixels = camera.to_pixels(places) if pixels is None else pixels
    marks = [
        {"pixel": list(pixel), "field": list(place)} for pixel, place in zip(pixels, places, strict=True)
    ]
    path = folder / "marks.json"
    document = {"field": camera.field.name, "size": camera.size, "marks": marks} | changes
    path.write_text(json.dumps(document), encoding="utf-8-sig")
    return path


@pytest.mark.parametrize("name", REAL)
def test_real_marks(shared, name):
    path = shared / f"data/marks/{name}.json"
    camera, marks = calibrate_from_marks(path), json.loads(path.read_text())["marks"]
    errors = [np.linalg.norm(camera.to_field(mark["pixel"]) - mark["field"]) for mark in marks]
    assert np.median(errors) < 0.025
    assert max(errors) < 0.07


@pytest.mark.parametrize("seed", range(14))
def test_shaky_clicks_give_a_camera_that_knows_its_error(tmp_path, seed):
    rng = np.random.default_rng(seed)
    true = sim.random_camera(Field.load(FIELD_NAMES[seed % 7]), rng)
    seen = true.field.grid[true.sees(true.field.grid)]
    places = rng.permutation(seen)[:14]
    pixels = true.to_pixels(places) + rng.normal(0, 0.7, places.shape)
    camera = calibrate_from_marks(write(tmp_path, places, pixels, true))
    errors = np.linalg.norm(camera.to_field(true.to_pixels(seen)) - seen, axis=1)
    assert np.sqrt(np.mean(errors**2)) < 2.5 * camera.error
    assert camera.position[2] == pytest.approx(true.position[2], rel=0.1)


def test_a_camera_behind_a_goal(tmp_path):
    true = CAMERA.model_copy(update={"position": (-8, 0.5, 3), "pan": 1.6, "tilt": 0.4})
    assert calibrate_from_marks(write(tmp_path, camera=true)).position == pytest.approx((-8, 0.5, 3), abs=0.3)


def test_the_field_may_be_a_file_beside_the_marks_and_a_given_one_wins(tmp_path):
    (tmp_path / "lab.json").write_text(FIELD.model_copy(update={"name": "lab"}).model_dump_json())
    path = write(tmp_path, field="lab.json")
    assert calibrate_from_marks(path).field.name == "lab"
    assert calibrate_from_marks(path, Field.load("kidsize")).field.name == "kidsize"


PIXELS = CAMERA.to_pixels(PLACES)
SLIP = np.outer(np.arange(len(PLACES)) == 4, (60, 0))


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ({"places": PLACES[:4]}, "at least 5"),
        ({"places": np.linspace((0.0, -2), (0, 2), 6)}, "precisely"),
        ({"places": np.zeros((6, 2))}, "precisely"),
        ({"places": PLACES * (-1, 1), "pixels": PIXELS}, "no camera fits"),
        ({"pixels": PIXELS + SLIP}, "number 5 fits worst"),
        ({"places": PLACES * 10, "pixels": PIXELS}, "off the field"),
        ({"pixels": PIXELS * 1.5}, "outside the 1280x720 picture"),
        ({"pixels": PIXELS * np.nan}, "finite"),
        ({"field": None}, "name no field"),
    ],
)
def test_bad_marks_are_refused_with_their_cause(tmp_path, mistake, cause):
    with pytest.raises(RefereeError, match=rf"marks\.json.*{cause}"):
        calibrate_from_marks(write(tmp_path, **mistake))
