from itertools import islice

import numpy as np

from referee.cascade.storage import load_model
from referee.video.files import VideoFile
from referee.vision.detector import Detector
from tests.bench.opencv import HAAR
from tests.bench.sydney import CLIP

# What OpenCV 4.14's detectMultiScale(picture, 1.2, 3) finds in frames 0 and 200.
EXPECTED = [[[32, 105, 98, 146], [176, 70, 101, 150]], []]


def test_a_haar_file_finds_what_opencv_finds(shared):
    detector = Detector(load_model(HAAR))
    for frame, expected in zip(islice(VideoFile(CLIP), 0, 201, 200), EXPECTED, strict=True):
        found = sorted(own.box for own in detector(frame) if own.score > 0)
        np.testing.assert_allclose(found, expected, atol=1)
