import numpy as np
import pytest

from referee import sim
from referee.geometry.records import Box
from referee.training.guests import with_guests
from referee.training.labels import Label, LabelledPicture
from referee.video.frame import Frame
from referee.vision.grouping import areas, corners_of, shared_areas


@pytest.mark.parametrize("seed", range(3))
def test_guests_are_where_their_labels_say_and_leave_labelled_objects_in_sight(seed):
    image = np.full((240, 320, 3), (50, 130, 40), np.uint8)
    image[:60], image[:10] = 20, 250
    host = Label("nao", Box(130, 80, 60, 110))
    picture = LabelledPicture("hall", lambda: Frame.from_bgr(image), [host])
    shown = with_guests(picture, sim.Bodies(), np.random.default_rng(seed))
    changed = np.abs(shown.read().bgr().astype(int) - picture.read().bgr()).max(axis=2) > 25
    own, *guests = corners_of([label.box for label in shown.labels]).astype(int)
    assert shown.labels[0] == host
    assert guests
    for left, top, right, bottom in guests:
        assert changed[top:bottom, left:right].mean() > 0.2
    assert (shared_areas(np.array(guests), own) <= 0.1 * areas(own)).all()
