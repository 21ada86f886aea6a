"""The thesis's variants, trained on our real sets and scored on onboard-roboeireann.

python -m tests.bench.thesis [VARIANT...]
"""

import sys
import tempfile
import time
from pathlib import Path

import referee
from referee.training.recipe import Recipe
from tests.bench.data import DATA, IMAGES

FEWER, UPPER = {"boosting": {"positives": 425}}, {"tree": {"classes": ["nao upper"]}}
HOG = {"features": ["hog"], "feature_count": 3000, "framing": {"window": (16, 10), "height": 15}}
VARIANTS = {
    "legs": [],
    "legs-16x24": [{"framing": {"window": (24, 16), "height": 22}}],
    "legs-depth-2": [{"boosting": {"depth": 2}}],
    "legs-hog": [HOG],
    "legs-425": [FEWER],
    "legs-425-hit-0.95": [FEWER, {"boosting": {"min_hit_rate": 0.95}}],
    "upper-425": [FEWER, UPPER],
    "upper-425-hog": [FEWER, UPPER, HOG],
    "whole": [{"tree": {"classes": ["nao whole"]}}],
}


def changed(recipe, *changes):
    """Each change replaces single keys, one level down too."""
    document = recipe.model_dump()
    for key, value in (pair for change in changes for pair in change.items()):
        document[key] = document[key] | value if isinstance(value, dict) else value
    return Recipe.model_validate(document)


def main(names, out):
    for name in names:
        recipe, start = (
            changed(Recipe.load(Path(__file__).with_suffix(".yaml")), *VARIANTS[name]),
            time.process_time(),
        )
        model = referee.train([], out, recipe, DATA)
        seconds, (branch,) = time.process_time() - start, model.tree.branches
        count = referee.evaluate(model, IMAGES / "onboard-roboeireann").count("nao")
        print(
            f"{name:18} hit rate {count.hit_rate:.2f}, precision {count.precision:.2f}, F1 {count.f1:.2f}; "
            f"{branch.layers} layers of {len(branch.weaks.cuts)} weak classifiers in {seconds:.0f} s of CPU",
            flush=True,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1:] or VARIANTS, Path(scratch, "model.npz"))
