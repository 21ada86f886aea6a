"""OpenCV 4 as a peer: its scan of a Haar cascade beside ours, and the SPL's usual ball cascade.

python -m tests.bench.opencv PYTHON        an interpreter that has opencv-python-headless<5
"""

import json
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from referee.cascade.storage import load_model
from referee.training.datasets import read_dataset
from referee.training.scoring import Count
from referee.video.files import VideoFile
from referee.vision.detector import Detector
from referee.vision.grouping import corners_of, overlaps
from referee.vision.picture import Picture
from referee.vision.turf import guess_levels
from tests.bench.data import IMAGES, PEERS, VIDEOS
from tests.bench.scoring import paired

HAAR = PEERS / "opencv-nao-haar.xml"
SAME = 0.8  # overlap


def by_opencv(python, cascade, frames):
    with tempfile.TemporaryDirectory() as scratch:
        pictures = Path(scratch, "pictures.npz")
        np.savez(pictures, *(Picture(frame, guess_levels(frame)).gray for frame in frames))
        command = [python, "-I", Path(__file__).with_name("opencv_peer.py"), cascade, pictures]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def compare(python, name, frames):
    peer, detector = by_opencv(python, HAAR, frames), Detector(load_model(HAAR))
    detector(frames[0])
    start = time.process_time()
    ours = [[found.box for found in detector(frame) if found.score > 0] for frame in frames]
    seconds = time.process_time() - start
    shared = sum(
        (overlaps(corners_of(own)[:, None], corners_of(other)) > SAME).any(axis=0).sum()
        for own, other in zip(ours, peer["boxes"], strict=True)
    )
    print(
        f"{name}: OpenCV {peer['version']} finds {sum(map(len, peer['boxes']))}, we {sum(map(len, ours))}, "
        f"both {shared}; {1000 * peer['seconds'] / len(frames):.1f} against "
        f"{1000 * seconds / len(frames):.1f} ms, "
        f"{peer['seconds'] / seconds:.2f} times as fast"
    )


def main(python):
    cv2.setNumThreads(1)
    pictures = read_dataset(IMAGES / "onboard-roboeireann")
    frames = [picture.read() for picture in pictures]
    compare(python, "sydney2019", list(islice(VideoFile(VIDEOS / "sydney2019.avi"), 0, None, 10)))
    compare(python, "onboard-roboeireann", frames)
    count = Count()
    for picture, found in zip(
        pictures, by_opencv(python, PEERS / "opencv-ball-lbp.xml", frames)["boxes"], strict=True
    ):
        balls = [label.box for label in picture.labels if label.category == "ball"]
        count += paired(found, balls, [False] * len(balls))[1]
    print(f"opencv-ball-lbp.xml on onboard-roboeireann: {count}")


if __name__ == "__main__":
    main(sys.argv[1])
