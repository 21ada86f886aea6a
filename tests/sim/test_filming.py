"""A film reuses what it has drawn, and must still show what an exact drawing shows."""

import cv2
import numpy as np
import pytest

from referee import sim
from referee.geometry.field import Field
from referee.video.frame import Frame

FIELD, CLEAN = Field.load("hsl-s"), sim.Optics(noise=0)


@pytest.mark.parametrize("seed", range(2))
def test_frames_match_exact_drawings_and_leave_no_trail(seed):
    rng = np.random.default_rng(seed)
    hall = sim.Hall(sim.random_camera(FIELD, rng, (640, 360)), sim.Bodies(), rng, clutter=0.1)
    walker = sim.Player(sim.RobotActor((-1, 0), 0, sim.random_look("k1", rng))).walk_to((1, 0.5))
    still = sim.RobotActor((0, -0.2), 1, sim.random_look("k1", rng))
    ball = sim.RollingBall(sim.BallActor((1, 1), 0.14, sim.random_ball_look(rng))).roll_to((-1, 1), 0)

    def script(time):
        return [walker.at(time), still, ball.at(time)] if time < 2.85 else []

    def drawn(actors):
        return Frame.from_bgr(CLEAN.apply(hall.draw(actors).image, rng)).y

    frames, empty = list(sim.film(hall, script, 3, 10, CLEAN)), drawn([])
    for frame in frames[4:28:5]:
        exact = drawn(script(frame.time))
        wrong, shown = (np.count_nonzero(cv2.absdiff(exact, other) > 40) for other in (frame.y, empty))
        assert wrong < 0.3 * shown
    assert cv2.absdiff(frames[-1].y, empty).max() <= 3
