"""Prints the figures for low cameras and bumps: python -m tests.vision.calibration.measure_lab"""

import json
import time
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from referee import sim
from referee.geometry.field import Field
from referee.video.files import VideoFile
from referee.video.frame import Frame
from referee.vision.calibration import (
    BumpWatch,
    CalibrationError,
    calibrate,
    calibrate_from_marks,
    recalibrate,
    still_fits,
)
from tests.bench.data import VIDEOS
from tests.vision.calibration import views

SEEDS, CROPPED_SEEDS, BUMP_SEEDS = range(200, 216), range(300, 305), range(400, 409)
DISTANCES = (0, 3, 6, 30)


def ways(seed, path, cropped):
    """The true camera, and each way of finding it."""
    true, slip, picture = views.lab_view(seed, cropped)
    marks = views.clicked(true, np.random.default_rng(seed), slip)
    goal = {"measures": {"goalWidth": true.field.goal.inner_width}}
    path.with_name("field.json").write_text(true.field.model_dump_json())

    def by(document, picture):
        path.write_text(json.dumps(document))
        return calibrate_from_marks(path, picture=picture)

    if cropped:
        return true, {"cropped, 8 marks and the goal's width": lambda: by(marks | goal, picture)}
    return true, {
        "8 marks and the goal's width": lambda: by(marks | goal, picture),
        "8 marks on a known field, no lines": lambda: by(marks | {"field": "field.json"}, None),
        "nothing given": lambda: calibrate(picture),
    }


def low_cameras(path):
    rows, tried = defaultdict(list), Counter()
    for seed in (*SEEDS, *CROPPED_SEEDS):
        true, attempts = ways(seed, path, seed in CROPPED_SEEDS)
        for name, attempt in attempts.items():
            tried[name] += 1
            try:
                camera = attempt()
            except CalibrationError as error:
                print(f"seed {seed}, {name}: {error}")
                continue
            rows[name].append((camera.position[2] / true.position[2], *views.misplacements(camera, true)))
    for name, own in rows.items():
        scales, distances, errors, sigmas = zip(*own, strict=True)
        worst = [round(float(np.sqrt(np.mean(view**2))), 1) for view in sigmas]
        print(f"{name}: {len(own)} of {tried[name]}; sigmas by view {sorted(worst)}")
        print("  scale off by %:", np.sort(100 * np.abs(np.subtract(scales, 1))).round(1))
        errors, sigmas, bands = (
            np.vstack(errors),
            np.vstack(sigmas),
            np.digitize(np.hstack(distances), DISTANCES),
        )
        print("  within 1, 2, 3 sigma:", [f"{np.mean(np.abs(sigmas) < times):.1%}" for times in (1, 2, 3)])
        for band in np.unique(bands):
            off, stated = (np.linalg.norm(part[bands == band], axis=1) for part in (errors, errors / sigmas))
            print(
                f"  from {DISTANCES[band - 1]} m: off {np.median(off):.3f}, stated {np.median(stated):.3f} m"
            )


def bumps():
    counts, errors, blind, seconds = Counter(), [], [], []
    for seed in BUMP_SEEDS:
        rng = np.random.default_rng(seed)
        low = seed % 3 > 0
        camera = (
            views.lab_camera(views.lab_field(rng), rng)
            if low
            else sim.random_camera(Field.load("hsl-s"), rng)
        )
        scenery, watch = views.Scenery(camera, seed), BumpWatch(camera)
        watch.moved(Frame.from_bgr(scenery.with_robots()))
        for name, picture in scenery.disturbances().items():
            counts.update(
                {"disturbances": 1, f"{name} taken for a bump": watch.moved(Frame.from_bgr(picture))}
            )
        later = scenery.with_robots()
        counts["still fits"] += still_fits(camera, later)
        for pixels in (0.5, 1.5, 3, 20, 100):
            counts[f"{pixels} px"] += watch.moved(Frame.from_bgr(views.turned(later, camera, pixels, rng)[1]))
        (true, picture), start = scenery.bumped(20), time.process_time()
        errors.append(views.pixel_error(recalibrate(camera, picture, watch.before), true))
        seconds.append(time.process_time() - start)
        with suppress(CalibrationError):
            blind.append(views.pixel_error(recalibrate(camera, views.gray(picture), watch.before), true))
    print(f"{len(BUMP_SEEDS)} views:", dict(+counts))
    print(f"  found again within {max(errors):.2f} px, in {np.median(seconds):.1f} s")
    print("  without turf, by the earlier picture:", np.sort(blind).round(2), "px")


def steady_footage():
    video = VideoFile(VIDEOS / "sydney2019.avi")
    watch = BumpWatch(sim.overview_camera(Field.load("spl-2019"), video.size))
    moved, seconds = [], 0
    for frame in video:
        start = time.process_time()
        moved.append(watch.moved(frame))
        seconds += time.process_time() - start
    print(
        f"sydney2019: moved in {sum(moved)} of {len(moved)} frames, {1000 * seconds / len(moved):.1f} ms each"
    )


if __name__ == "__main__":
    if VIDEOS.is_dir():
        steady_footage()
    bumps()
    with TemporaryDirectory() as folder:
        low_cameras(Path(folder) / "marks.json")
