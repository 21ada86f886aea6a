"""Prints the figures of docs/calibration.md: python -m tests.vision.calibration.measure [RENDERED VIEWS]"""

import sys
import time

import numpy as np

from referee import sim
from referee.geometry.field import FIELD_NAMES, Field
from referee.vision.calibration import CalibrationError, calibrate
from tests.conftest import SHARED
from tests.vision.calibration.views import REAL, real_view, rendered_view


def real():
    for name in REAL:
        view, start = real_view(SHARED, name), time.process_time()
        camera = calibrate(view.picture)
        errors = 100 * view.errors(camera)
        print(
            f"{name}: {camera.field.name}, median {np.median(errors):.1f} cm, worst {errors.max():.1f} cm, "
            f"rms {np.sqrt(np.mean(errors**2)):.1f} cm, own estimate {100 * camera.error:.1f} cm, "
            f"height {camera.position[2]:.2f} m, {time.process_time() - start:.1f} s"
        )


def rendered(count):
    rows, wrong = [], 0
    for seed in range(100, 100 + count):
        rng = np.random.default_rng(seed)
        true = sim.random_camera(Field.load(FIELD_NAMES[seed % len(FIELD_NAMES)]), rng)
        view = rendered_view(true, rng)
        try:
            camera = calibrate(view.picture)
        except CalibrationError as error:
            print(f"seed {seed}, {true.field.name}: {error}")
            continue
        wrong += camera.field != true.field
        errors, height = view.errors(camera), camera.position[2] / true.position[2]
        rows.append(100 * np.array([np.median(errors), errors.max(), abs(height - 1)]))
    print(f"rendered: {len(rows)} of {count} calibrated, {wrong} on a wrong field")
    for name, column in zip(("median cm", "worst cm", "height %"), np.transpose(rows), strict=True):
        print(f"  {name}: {np.median(column):.1f} in the typical view, {column.max():.1f} in the worst")


if __name__ == "__main__":
    if SHARED.is_dir():
        real()
    else:
        print("real views skipped: ../shared is absent")
    rendered(int(sys.argv[1]) if sys.argv[1:] else 56)
