"""Uncalibrated real pictures. Every fourth one keeps the tests quick; tests/bench scores them all."""

import numpy as np
import pytest

from referee.cascade.storage import load_model
from referee.training.datasets import read_dataset
from referee.training.evaluation import judge
from referee.video.frame import Frame
from referee.vision.detector import Detector
from tests.bench.data import IMAGES


@pytest.mark.parametrize(
    ("model", "category", "least"), [("robots-close", "nao", 0.7), ("ball-close", "ball", 0.9)]
)
def test_a_hall_that_no_model_has_seen(model, category, least, shared):
    pictures = read_dataset(IMAGES / "onboard-roboeireann")[::4]
    assert judge(Detector(load_model(model)), pictures, "").count(category).f1 > least


@pytest.mark.parametrize("size", [(2, 2), (16, 2000), (30, 30), (640, 480)])
@pytest.mark.parametrize("level", [0, 255])
def test_a_blank_picture_of_any_shape_has_no_hit(size, level):
    frame = Frame.from_bgr(np.full((*size, 3), level, np.uint8))
    for model in ("robots-close", "ball-close"):
        assert [found for found in Detector(load_model(model))(frame) if found.score > 0] == []
