import json
from pathlib import Path

import numpy as np
import pytest

from referee.errors import RefereeError
from referee.geometry.camera import Camera
from referee.geometry.field import Field
from referee.video.files import VideoFile
from referee.vision.calibration import calibrate_from_marks, empty_field
from referee.vision.calibration.likeness import Known, Widths
from referee.vision.calibration.plan import MEASURES, measures_of, with_measures
from tests.vision.calibration.views import clicked, lab_camera, lab_view, misplacements

FIELD = Field.load("hsl-s")
CAMERA = lab_camera(FIELD, np.random.default_rng(3))
MARKS = clicked(CAMERA, np.random.default_rng(0))


@pytest.fixture(scope="module")
def view():
    return lab_view(33)


def calibrated(folder, document, picture=None):
    (folder / "marks.json").write_text(json.dumps(document))
    return calibrate_from_marks(folder / "marks.json", picture=picture)


def check(camera, true):
    found, meant = measures_of(camera.field), measures_of(true.field)
    for name in ("length", "width", "penalty_area_length", "goal_height"):
        assert found[name] == pytest.approx(meant[name], rel=0.03)
    _, errors, sigmas = misplacements(camera, true)
    assert np.abs(errors).max() < 0.05
    assert np.abs(sigmas).max() < 3


def test_eight_marks_give_the_field_and_say_what_its_scale_rests_on(tmp_path, view):
    true, slip, picture = view
    marks = clicked(true, np.random.default_rng(0), slip)
    camera = calibrated(tmp_path, marks | {"like": true.field.name}, picture)
    check(camera, true)
    assert f"goal {true.field.goal.inner_width} m wide" in camera.assumed
    camera.save(tmp_path / "camera.json")
    assert Camera.load(tmp_path / "camera.json") == camera


def test_the_goal_frame_does_without_marks_and_any_measure_sets_the_scale(tmp_path, view):
    true, _, picture = view
    camera = calibrated(tmp_path, {"measures": {"Width": true.field.markings.width}}, picture)
    check(camera, true)
    assert "scale" not in camera.assumed


@pytest.mark.parametrize("seed", range(6))
def test_errors_stay_within_an_uncertainty_that_grows_with_distance(tmp_path, seed):
    rng = np.random.default_rng(seed)
    true = lab_camera(FIELD, rng)
    camera = calibrated(tmp_path, clicked(true, rng, count=12) | {"field": "hsl-s"})
    assert np.mean(np.abs(misplacements(camera, true)[2]) < 2.5) > 0.9
    ahead = np.array([np.sin(true.pan), np.cos(true.pan)])
    near, far = ahead @ camera.uncertainty(true.position[:2] + np.outer((4, 12), ahead)) @ ahead
    assert far > 4 * near


def test_a_camera_without_doubts_has_its_error_everywhere():
    camera = CAMERA.model_copy(update={"error": 0.04})
    assert np.trace(camera.uncertainty([(0, 0), (4, 2)]), axis1=1, axis2=2) == pytest.approx(0.04**2)


def test_a_scale_that_the_picture_leaves_open_is_asked_for():
    """The small and the middle goal have one shape."""
    found = with_measures(FIELD, {"length": 7.4, "width": 4.6})
    with pytest.raises(RefereeError, match=r"whether the goal is 1\.8 or 2\.\d m wide"):
        Known().plan(found, {"goal_width", "goal_height", "length", "width"}, Widths())
    plan, scale, _ = Known().plan(FIELD, MEASURES, Widths(0.05, 0.1))
    assert (plan.usual.name, scale) == ("hsl-s, resized", 1)


def changed(**changes):
    first, *others = MARKS["marks"]
    return {"marks": [first | changes, *others]}


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (changed(name="post_fot_right_far"), "no landmark.*is it post_foot_right_far"),
        (changed(field=[0, 0]), "name no field"),
        (changed(pixel=[5, 700]), "fits worst"),
        ({"marks": [mark for mark in MARKS["marks"] if "post" not in mark["name"]] * 2}, "both posts"),
        ({"marks": MARKS["marks"][:5]}, "leave the field's size open"),
        ({"measures": {"goalWidht": 2}}, "no measure.*is it goal_width"),
        ({"measures": {"length": 0}}, "cannot be 0"),
        ({"measures": {"length": 8}, "field": "hsl-s"}, "goes without"),
        ({"size": None}, '"size"'),
        ({"marks": []}, "no goal with its lines"),
    ],
)
def test_bad_marks_are_refused_with_their_cause(tmp_path, mistake, cause):
    with pytest.raises(RefereeError, match=rf"marks\.json.*{cause}"):
        calibrated(tmp_path, MARKS | {"like": "hsl-s"} | mistake)


def test_the_circle_rights_a_real_picture_that_was_cropped(shared):
    picture = empty_field(VideoFile(shared / "data/video/booster-goal.mp4"), 0)
    camera = calibrate_from_marks(Path(__file__).with_name("marks") / "booster-goal.json", picture=picture)
    # Model-labelled: the circle's rightmost paint, which no mark is near.
    assert np.linalg.norm(camera.to_field([760, 1630])) == pytest.approx(camera.field.circle_radius, abs=0.05)
