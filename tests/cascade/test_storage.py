import numpy as np
import pytest

from referee import RefereeError
from referee.cascade.storage import SHIPPED, load_model, save_model
from referee.training.recipe import Recipe


def tampered(source, path, **changes):
    with np.load(source) as stored:
        arrays = dict(stored)
    np.savez(path, **arrays | {name: change(arrays.get(name)) for name, change in changes.items()})
    return path


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("version", lambda _: 2, "needs a newer referee"),
        ("contents", lambda _: "{}", "damaged: header"),
        ("0.features", lambda own: own + 100, "outside the window"),
        ("0.cuts", lambda own: own[1:], "do not fit"),
        ("0.leaves", lambda own: own * np.nan, "numbers are missing"),
        ("0.leaves", lambda own: np.array([own], object), "not a model"),
        ("network", lambda _: np.zeros(50, np.uint8), "cannot run its network"),
    ],
)
def test_a_damaged_model_is_named(name, change, cause, shape_model, tmp_path):
    with pytest.raises(RefereeError, match=f"bad.npz: .*{cause}"):
        load_model(tampered(shape_model, tmp_path / "bad.npz", **{name: change}))


def test_branches_of_unlike_weak_classifiers_are_refused(tmp_path):
    save_model(load_model("robots"), tmp_path / "whole.npz")
    more_leaves = {"1.leaves": lambda own: np.hstack([own, own])}
    with pytest.raises(RefereeError, match=r"bad\.npz: .*different shapes"):
        load_model(tampered(tmp_path / "whole.npz", tmp_path / "bad.npz", **more_leaves))


def test_any_cut_or_changed_byte_is_noticed_or_harmless(shape_model, tmp_path):
    whole, rng, path = shape_model.read_bytes(), np.random.default_rng(0), tmp_path / "bad.npz"
    leaves, refused = load_model(shape_model).tree.branches[0].weaks.leaves, 0
    for place in rng.integers(len(whole), size=60):
        for content in (whole[:place], whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :]):
            path.write_bytes(content)
            try:
                np.testing.assert_array_equal(load_model(path).tree.branches[0].weaks.leaves, leaves)
            except RefereeError as error:
                refused += "bad.npz" in str(error)
    assert refused > 100


@pytest.mark.parametrize(
    "text", ["", "<opencv_storage/>", "<a><cascade><featureType>LBP</featureType></cascade></a>"]
)
def test_other_xml_is_refused(text, tmp_path):
    (tmp_path / "other.xml").write_text(text)
    with pytest.raises(RefereeError, match=r"other\.xml: not a model"):
        load_model(tmp_path / "other.xml")


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_model_was_made_by_its_recipe_and_survives_saving(name, tmp_path):
    model, recipe = load_model(name), Recipe.load(name)
    assert Recipe.model_validate_json(model.header.recipe) == recipe.without_folders()
    save_model(model, tmp_path / "copy.npz")
    assert load_model(tmp_path / "copy.npz").header == model.header
