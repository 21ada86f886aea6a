import json
import shutil

import cv2
import numpy as np
import pytest

import referee
from referee import RefereeError
from referee.cascade.storage import load_model
from tests.shapes import quick_recipe, write_set

GRAY = {"window": (20, 20), "height": 16}
BRANCHES = [{"layers": 6, "classes": [name], "rivals": True} for name in ("cross", "ring")]
OPTIONS = {
    "gentle trees on channels": {},
    "real partitions of lbp": {
        "features": ["lbp"],
        "framing": GRAY,
        "boosting": {"rule": "real", "weak": "partition"},
    },
    "discrete haar stumps, not nested": {
        "features": ["haar"],
        "framing": GRAY,
        "boosting": {"rule": "discrete", "depth": 1, "nested": False, "early_exits": False},
    },
    "extended haar beside hog": {"features": ["extended_haar", "hog"], "boosting": {"rule": "logit"}},
    "bootstraps within layers": {"boosting": {"bootstraps": 1}},
    "independent components": {"tree": {"components": "independent"}},
    "a tree with a coupled root": {"tree": {"layers": 2, "components": "coupled", "branches": BRANCHES}},
}


def scores(model, folder):
    evaluation = referee.evaluate(model, folder)
    return [evaluation.count(name).f1 for name in ("cross", "ring")]


@pytest.mark.parametrize("option", OPTIONS)
def test_every_option_learns_both_shapes(option, shapes, tmp_path):
    referee.train(shapes[:1], tmp_path / "model.npz", quick_recipe(**OPTIONS[option]))
    assert min(scores(tmp_path / "model.npz", shapes[1])) > 0.8


def test_a_network_finds_what_one_layer_alone_cannot(shapes, tmp_path):
    pytest.importorskip("torch")
    shallow = {"tree": {"layers": 1}}
    bare = referee.train(shapes[:1], tmp_path / "bare.npz", quick_recipe(**shallow))
    referee.train(
        shapes[:1], tmp_path / "net.npz", quick_recipe(**shallow, network={"width": 8, "samples": 30_000})
    )
    assert max(scores(bare, shapes[1])) < 0.8 < min(scores(tmp_path / "net.npz", shapes[1]))


def test_a_stopped_run_goes_on_to_the_same_model(shapes, shape_model, tmp_path):
    out, notes = tmp_path / "model.npz", []

    def stop_in_the_third_layer(stage, done, total, note=""):
        if (stage, done, note) == ("Boosting", 2, ""):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        referee.train(shapes[:1], out, quick_recipe(), progress=stop_in_the_third_layer)
    assert not out.exists()
    model = referee.train(shapes[:1], out, quick_recipe(), progress=lambda *own: notes.extend(own[3:]))
    assert not any("layer 2:" in note for note in notes)
    assert any("layer 3:" in note for note in notes)
    for own, unbroken in zip(
        model.tree.branches[0].weaks, load_model(shape_model).tree.branches[0].weaks, strict=True
    ):
        np.testing.assert_array_equal(own, unbroken)
    assert list(tmp_path.iterdir()) == [out]


def test_a_run_is_not_resumed_on_other_pictures(tmp_path):
    folder, out, notes = write_set(tmp_path / "set", 20), tmp_path / "model.npz", []

    def stop(stage, done, total, note=""):
        if (stage, done, note) == ("Boosting", 1, ""):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        referee.train(folder, out, quick_recipe(), progress=stop)
    cv2.imwrite(str(folder / "003.png"), cv2.imread(str(folder / "003.png")) // 2)
    referee.train(folder, out, quick_recipe(), progress=lambda *own: notes.extend(own[3:]))
    assert any("layer 1:" in note for note in notes)


@pytest.mark.parametrize("names", [("goal", "goal post"), ("robot", "lying robot")])
def test_a_category_is_its_own_class_whatever_its_words(names, shapes, tmp_path):
    for folder in shapes:
        labels = shutil.copytree(folder, tmp_path / folder.name) / "labels.json"
        labels.write_text(labels.read_text().replace("cross", names[0]).replace("ring", names[1]))
    evaluation = referee.evaluate(
        referee.train(tmp_path / "train", tmp_path / "m.npz", quick_recipe()), tmp_path / "test"
    )
    assert min(evaluation.count(name).f1 for name in names) > 0.7


def test_a_model_names_no_folder_of_its_maker(shapes, shape_model):
    recipe = load_model(shape_model).header.recipe
    assert json.loads(recipe)["sets"] == [{"path": "train"}]


def test_too_few_samples_name_the_set_and_keep_the_old_model(shape_model, tmp_path):
    out = shutil.copy(shape_model, tmp_path / "model.npz")
    with pytest.raises(RefereeError, match=r"few: too few samples: 6 boxes"):
        referee.train([write_set(tmp_path / "few", 3)], out, quick_recipe())
    assert out.read_bytes() == shape_model.read_bytes()


def test_a_model_replaces_nothing_but_a_model(shapes, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(RefereeError, match="is no model file"):
        referee.train(shapes[:1], tmp_path / "notes.txt", quick_recipe())
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("boosting: {rules: real}", "boosting.rules"),
        ("features: [lbp]", "weak: partition"),
        ("tree: {branches: [{classes: [a]}, {classes: [a]}]}", "named twice"),
        ("framing: [", "not a recipe"),
    ],
)
def test_a_broken_recipe_is_named(text, cause, shapes, tmp_path):
    (tmp_path / "recipe.yaml").write_text(text)
    with pytest.raises(RefereeError, match=f"recipe.yaml.*{cause}"):
        referee.train(shapes[:1], tmp_path / "model.npz", tmp_path / "recipe.yaml")


def test_renders_alone_teach_a_ground_model(tmp_path):
    recipe = quick_recipe(
        framing={"scan": "ground", "height": 5, "round": True},
        near_miss=(0.7, 0.7),
        size_tolerance=0.25,
        tree={"layers": 2, "classes": ["ball"]},
        renders={"halls": 2, "pictures_per_hall": 2},
    )
    (meaning,) = referee.train([], tmp_path / "ball.npz", recipe).header.classes
    assert meaning.traits == {"category": "ball"}
    assert meaning.edges == pytest.approx((-2.5, -2.5, 2.5, 2.5), abs=0.6)
