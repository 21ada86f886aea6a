"""The Haar cascades that opencv_traincascade wrote, as models for our scanner."""

import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from referee.cascade.features import FEATURE_LENGTH, HAAR, TILTED
from referee.cascade.model import ClassMeaning, Framing, Header, Model
from referee.cascade.planes import Planes
from referee.cascade.tree import Branch, CascadeTree
from referee.cascade.weaks import Weaks
from referee.geometry.records import Array

MAX_BYTES = 20_000_000
DEEPEST = 6
STAGE_SLACK = 1e-5  # OpenCV takes this off each stage's threshold


def load_opencv(path: Path) -> Model:
    """The file does not say what it finds, so its category is guessed from its name."""
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"it is larger than {MAX_BYTES // 10**6} MB")
    try:
        cascade = ElementTree.parse(path).find("*[featureType]")
    except ElementTree.ParseError as error:
        raise ValueError(str(error)) from error
    if cascade is None or cascade.findtext("featureType", "").strip() != "HAAR":
        raise ValueError("of OpenCV's cascades only opencv_traincascade's HAAR kind can be read")
    rows, columns = (int(_numbers(cascade, side)[0]) for side in ("height", "width"))
    features = np.array([_feature(each) for each in cascade.iterfind("features/_")])
    stages = cascade.findall("stages/_")
    weaks = _weaks(stages, features)
    category = guessed_category(path.stem, path.stem.lower())
    edges = (-(rows // 2), -(columns // 2), rows - rows // 2, columns - columns // 2)
    header = Header(
        framing=Framing(window=(rows, columns), height=rows),
        cell=1,
        classes=[ClassMeaning(name=category, edges=edges, traits={"category": category})],
        traits={"category": [category]},
    )
    planes = Planes(gray=True, tilted=bool((weaks.features[..., 0] == TILTED).any()))
    # The first stage is a branch of its own, as it decides which windows are leapt over.
    length = len(stages[0].findall("weakClassifiers/_"))
    first, rest = map(Weaks._make, zip(*(np.split(own, [length]) for own in weaks), strict=True))
    branches = (Branch(-1, (0,), 1, first), Branch(0, (0,), len(stages) - 1, rest))[: len(stages)]
    return Model(header, CascadeTree((rows, columns), planes, 1, branches, leaps=True))


def guessed_category(name: str, otherwise: str) -> str:
    words = [word.removesuffix("s") for word in re.findall("[a-z]+", name.lower())]
    return next((word for word in ("nao", "humanoid", "ball") if word in words), otherwise)


def _numbers(element: ElementTree.Element, child: str) -> Array:
    numbers = np.array(element.findtext(child, "").split(), float)
    if not len(numbers):
        raise ValueError(f"<{child}> is missing")
    return numbers


def _feature(element: ElementTree.Element) -> Array:
    rectangles = np.array([_numbers(each, ".") for each in element.iterfind("rects/_")])[:, [1, 0, 3, 2, 4]]
    if len(rectangles) > 3 or not np.array_equal(rectangles, np.clip(rectangles, -999, 999).round()):
        raise ValueError("a feature has more than three rectangles, or numbers that are not whole")
    feature = np.zeros(FEATURE_LENGTH, np.int16)
    feature[:2] = (TILTED, 2) if int(element.findtext("tilted", "0")) else (HAAR, 0)
    feature[2 : 2 + rectangles.size] = rectangles.ravel()
    return feature


def _weaks(stages: list[ElementTree.Element], features: Array) -> Weaks:
    trees, floors, fresh = [], [], []
    for stage in stages:
        own = stage.findall("weakClassifiers/_")
        trees += [
            (_numbers(weak, "internalNodes").reshape(-1, 4), _numbers(weak, "leafValues")) for weak in own
        ]
        floors += [-np.inf] * (len(own) - 1) + [_numbers(stage, "stageThreshold")[0] - STAGE_SLACK]
        fresh += [True] + [False] * (len(own) - 1)
    for depth in range(1, DEEPEST + 1):
        whole = [_whole_tree(*tree, depth) for tree in trees]
        if all(tree is not None for tree in whole):
            nodes, leaves = (np.array(part) for part in zip(*filter(None, whole), strict=True))
            return Weaks(
                features[nodes[..., 2].astype(int)],
                nodes[..., 3].astype(np.float32),
                np.zeros(len(trees), np.float32),
                leaves[..., None].astype(np.float32),
                np.array(floors, np.float32)[:, None],
                np.array(fresh),
            )
    raise ValueError(f"a tree is deeper than {DEEPEST}")


def _whole_tree(nodes: Array, leaves: Array, depth: int) -> tuple[Array, Array] | None:
    """Nodes level by level, and leaves; None if the tree is deeper.

    A node is (left, right, feature, threshold). A child above 0 is a node, and any other a leaf, negated.
    """
    rows, level = [nodes[0]], nodes[0, :2].astype(int).tolist()
    for _ in range(depth - 1):
        grown = [nodes[child] if child > 0 else np.array([child, child, *nodes[0, 2:]]) for child in level]
        rows, level = rows + grown, [int(child) for row in grown for child in row[:2]]
    return None if max(level) > 0 else (np.array(rows), leaves[np.negative(level)])
