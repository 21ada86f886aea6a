"""A small labelled set of drawn shapes on clutter, which a cascade learns in seconds."""

import json

import cv2
import numpy as np

from referee.training.recipe import Recipe

SIZE = (160, 120)
QUICK = {
    "framing": {"window": (12, 12), "height": 9},
    "feature_count": 300,
    "boosting": {"negatives": 300, "features_per_weak": 100, "most_weak": 30, "max_false_alarm": 0.15},
    "tree": {"layers": 8},
}


def picture(rng):
    """Noise and bars, with a ring on one side and a cross on the other."""
    image = cv2.resize(rng.integers(60, 160, (9, 12, 3), np.uint8), SIZE, interpolation=cv2.INTER_CUBIC)
    for _ in range(8):
        ends = rng.integers(0, SIZE, (2, 2)).tolist()
        cv2.line(image, *ends, rng.integers(0, 256, 3).tolist(), int(rng.integers(1, 4)), cv2.LINE_AA)
    boxes = {}
    for name, left in zip(rng.permutation(["ring", "cross"]).tolist(), (0, 80), strict=True):
        radius = int(rng.integers(13, 22))
        x, y = left + int(rng.integers(30, 50)), int(rng.integers(32, 88))
        cv2.circle(
            image, (x, y), radius, (20, 20, 20) if name == "cross" else (240, 240, 240), -1, cv2.LINE_AA
        )
        if name == "ring":
            cv2.circle(image, (x, y), radius // 2, (20, 20, 200), -1, cv2.LINE_AA)
        else:
            cv2.drawMarker(image, (x, y), (240, 240, 240), cv2.MARKER_CROSS, 3 * radius // 2, radius // 3)
        boxes[name] = [x - radius, y - radius, 2 * radius, 2 * radius]
    return image, boxes


def write_set(folder, count, seed=0):
    """In COCO's layout."""
    rng, names = np.random.default_rng(seed), ["cross", "ring"]
    coco = {
        "images": [],
        "annotations": [],
        "categories": [{"id": id, "name": name} for id, name in enumerate(names)],
    }
    folder.mkdir(parents=True, exist_ok=True)
    for index in range(count):
        image, boxes = picture(rng)
        cv2.imwrite(str(folder / f"{index:03}.png"), image)
        coco["images"].append({"id": index, "file_name": f"{index:03}.png"})
        coco["annotations"] += [
            {"image_id": index, "category_id": id, "bbox": boxes[name]} for id, name in enumerate(names)
        ]
    (folder / "labels.json").write_text(json.dumps(coco))
    return folder


def quick_recipe(**changes):
    merged = {
        key: QUICK.get(key, {}) | value if isinstance(value, dict) else value
        for key, value in changes.items()
    }
    return Recipe.model_validate(QUICK | merged)
