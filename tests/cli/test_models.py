import json
import shutil

import pytest
import yaml

import referee
from referee.cli import main
from tests.shapes import QUICK


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as exit:
        main(list(map(str, arguments)))
    return exit.value.code, *capsys.readouterr()


def test_train_then_evaluate_then_detect(shapes, tmp_path, capsys):
    recipe, model, hits = tmp_path / "recipe.yaml", tmp_path / "model.npz", tmp_path / "hits.json"
    recipe.write_text(yaml.safe_dump(QUICK))
    status, said, _ = run(capsys, "train", shapes[0], "--recipe", recipe, "--out", model)
    assert status == 0
    assert "80 pictures with 160 boxes" in said

    labels = json.loads((shapes[1] / "labels.json").read_text())
    moved = shutil.copytree(shapes[1], tmp_path / "moved")
    labels["annotations"][0]["bbox"] = [0, 0, 9, 9]
    (moved / "labels.json").write_text(json.dumps(labels))
    _, said, _ = run(capsys, "evaluate", model, moved, "--out", tmp_path / "report")
    right = referee.evaluate(model, shapes[1]).count("cross")
    assert (
        said.splitlines()[-3].split()[:4]
        == f"cross {right.hits - 1} {right.false + 1} {right.missed + 1}".split()
    )
    assert (tmp_path / "report/roc.png").read_bytes().startswith(b"\x89PNG")
    assert list(tmp_path.glob("report/errors/*-000.errors.jpg"))

    run(capsys, "detect", shapes[1] / "001.png", "--model", model, "--out", hits)
    found = sorted(json.loads(hits.read_text()), key=lambda hit: hit["class"])
    assert [(hit["file_name"], hit["class"]) for hit in found] == [("001.png", "cross"), ("001.png", "ring")]
    for hit, true in zip(found, labels["annotations"][2:4], strict=True):
        assert hit["bbox"] == pytest.approx(true["bbox"], abs=5)


def test_a_damaged_picture_is_named_and_earlier_hits_stay(shapes, shape_model, tmp_path, capsys):
    pictures, hits = shutil.copytree(shapes[1], tmp_path / "pictures"), tmp_path / "hits.json"
    command = ("detect", pictures, "--model", shape_model, "--out", hits)
    run(capsys, *command)
    before = hits.read_text()
    (pictures / "007.png").write_text("no picture")
    status, _, error = run(capsys, *command)
    assert (status, hits.read_text()) == (1, before)
    assert "007.png: not a picture" in error


def test_hits_never_replace_labels(shapes, shape_model, tmp_path, capsys):
    labels = shutil.copy(shapes[1] / "labels.json", tmp_path / "labels.json")
    _, _, error = run(capsys, "detect", shapes[1], "--model", shape_model, "--out", labels)
    assert "is no hits file" in error
    assert labels.read_bytes() == (shapes[1] / "labels.json").read_bytes()


def test_a_model_for_other_classes_is_refused(shapes, capsys):
    _, _, error = run(capsys, "evaluate", "ball", shapes[1])
    assert "its boxes are of cross, ring; the model finds ball" in error
