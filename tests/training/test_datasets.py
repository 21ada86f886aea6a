import json

import cv2
import numpy as np
import pytest

from referee import RefereeError
from referee.training.datasets import read_dataset

COCO = {
    "images": [{"id": 1, "file_name": "a b.png"}, {"id": 2, "file_name": "empty.png"}],
    "categories": [{"id": 7, "name": "Ball"}],
    "annotations": [{"id": 1, "image_id": 1, "category_id": 7, "bbox": [20, 10, 40, 30]}],
}
LAYOUTS = {
    "coco": {"labels.json": json.dumps(COCO)},
    "coco by another name, with a bom": {"_annotations.coco.json": "\ufeff" + json.dumps(COCO)},
    "yolo": {"classes.txt": "nao\nball\n", "a b.txt": "1 0.2 0.25 0.2 0.3\n"},
    "yolo as saved on windows": {
        "Classes.txt": "\ufeffnao\r\n\r\nBALL\r\n",
        "a b.txt": "\ufeff\r\n1,0.2,0.25,0.2,0.3\r\n,,,,\r\n",
    },
    "yolo with data.yaml": {
        "data.yaml": "names: {0: nao, 1: ball}",
        "a b.txt": "1 0.2 0.25 0.2 0.3",
        "empty.txt": "",
    },
    "yolo with a title, among other files": {
        "balls.yaml": "names: [ball]",
        "A B.TXT": "class x y w h\n0 0.2 0.25 0.2 0.3",
        "notes.json": "{}",
        "info.txt": "Ours.",
    },
    "coco in a folder of its own": {"annotations/instances_default.json": json.dumps(COCO)},
    "opencv from a spreadsheet": {"pos.txt": 'file;count\n"a b.png";1;20;10;40;30\nempty.png;0;;;;'},
    "opencv": {"info.dat": "a b.png  1  20 10 40 30\n\n", "bg.txt": "# none\nempty.png\n"},
}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "balls").mkdir()
    for name in ("a b.png", "empty.png"):
        cv2.imwrite(str(tmp_path / "balls" / name), np.zeros((100, 200, 3), np.uint8))
    return tmp_path / "balls"


def filled(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8", newline="")
    return folder


def boxes(path):
    return [[(own.category, *np.round(own.box)) for own in picture.labels] for picture in read_dataset(path)]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_boxes(layout, folder):
    assert boxes(filled(folder, LAYOUTS[layout])) == [[("ball", 20, 10, 40, 30)], []]


def test_yolo_labels_may_lie_in_a_folder_of_their_own(folder):
    root = folder.parent / "Images/set"
    for kind in ("images", "labels"):
        (root / kind).mkdir(parents=True)
    folder.rename(root / "images/train")
    (root / "labels/train").mkdir()
    filled(root, {"data.yaml": "names: [ball]", "labels/train/a b.txt": "0 0.2 0.25 0.2 0.3"})
    assert boxes(root) == boxes(root / "images/train") == [[("ball", 20, 10, 40, 30)], []]


def changed_box(**changes):
    return {"labels.json": json.dumps(COCO | {"annotations": [COCO["annotations"][0] | changes]})}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"labels.json": json.dumps(COCO)[:50]}, "labels.json: not a COCO label file"),
        (changed_box(bbox=[1, 2, 3]), "labels.json: .*annotations.0.bbox"),
        (changed_box(bbox=[1, 2, -3, 4]), "labels.json: .*negative"),
        (changed_box(category_id=3), "labels.json: .*unknown category 3"),
        (changed_box(image_id=3), "labels.json: .*unknown image 3"),
        ({"labels.json": json.dumps(COCO).replace("empty", "gone")}, "labels.json: .*gone.png is missing"),
        ({"a.json": json.dumps(COCO), "b.json": json.dumps(COCO)}, "several COCO files"),
        ({"a b.xml": "<annotation><bndbox/></annotation>"}, "a b.xml may hold labels"),
        ({"valid/_annotations.coco.json": json.dumps(COCO)}, "coco.json may hold labels"),
        ({"classes.txt": "ball", "a b.txt": "0 40 25 40 30"}, "a b.txt, line 1: .*shares of the picture"),
        ({"classes.txt": "ball", "a b.txt": "\n0 x 0.2 0.2 0.2"}, "a b.txt, line 2: .*'x'"),
        ({"a b.txt": "0 0.2 0.2 0.2 0.2"}, "a b.txt, line 1: class 0 is not named"),
        ({"info.dat": "a b.png 2 1 1 5 5"}, "info.dat, line 1: 2 boxes need 8 numbers, not 4"),
        ({"info.dat": "gone.png 1 1 1 5 5"}, "info.dat: .*gone.png is missing"),
    ],
)
def test_broken_labels_name_the_file_and_the_cause(files, message, folder):
    with pytest.raises(RefereeError, match=message):
        read_dataset(filled(folder, files))
