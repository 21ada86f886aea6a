"""The committed clip and truth are what the script gives."""

import json
from importlib.resources import files
from pathlib import Path

import av
import cv2
import numpy as np
import pytest

from referee.geometry.camera import Camera
from referee.sim.demo import RATE, SECONDS, demo_hall, demo_play

RESOURCES = Path(str(files("referee.resources")))


@pytest.fixture(scope="module")
def truth():
    return json.loads((RESOURCES / "demo.truth.json").read_text())


def test_the_truth_is_the_scripts(truth):
    play = demo_play()
    assert [(event["kind"], event["team"]) for event in truth["events"]] == [
        ("kick_in", "blue"),
        ("goal", "blue"),
    ]
    assert [event["time"] for event in truth["events"]] == [round(event.time, 3) for event in play.events()]
    assert len(truth["falls"]) == 1
    for event in truth["events"]:
        around = [sample for sample in truth["samples"] if -1 < sample["time"] - event["time"] < 1.5]
        assert min(sample["ball"]["visible"] for sample in around) > 0.9
    for sample in truth["samples"]:
        stored = [seen["position"] for seen in (sample["ball"], *sample["robots"])]
        assert np.allclose(stored, [actor.position for actor in play(sample["time"])[:9]], atol=0.001)


def test_the_clip_is_small_marked_and_shows_the_ball_where_the_truth_says(truth):
    play, path = demo_play(), RESOURCES / "demo.mp4"
    hall = demo_hall(play.field)
    assert hall.camera == Camera.model_validate(truth["camera"])
    assert path.stat().st_size < 4_000_000
    clear = {
        sample["frame"]: sample["ball"]["box"]
        for sample in truth["samples"]
        if sample["ball"]["visible"] > 0.8
    }
    assert len(clear) > 0.8 * len(truth["samples"])
    with av.open(str(path)) as container:
        assert "SIMULATED" in container.metadata["comment"]
        assert container.streams.video[0].frames == SECONDS * RATE
        frames = enumerate(container.decode(video=0))
        images = {index: frame.to_ndarray(format="bgr24") for index, frame in frames if index in clear}
    empty = np.median(list(images.values())[::4], axis=0).astype(np.uint8)
    for index, image in images.items():
        left, top, width, height = np.rint(clear[index]).astype(int)
        assert cv2.absdiff(image, empty)[top : top + height, left : left + width].mean() > 12, index
