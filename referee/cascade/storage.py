"""Model files: numpy archives of plain arrays, with one JSON text among them."""

import zipfile
import zlib
from functools import cache
from importlib.resources import as_file, files
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pydantic

from referee.cascade.features import FEATURE_LENGTH, fit_window
from referee.cascade.model import Header, Model
from referee.cascade.network import INPUTS, Network
from referee.cascade.opencv import load_opencv
from referee.cascade.planes import Planes
from referee.cascade.tree import Branch, CascadeTree
from referee.cascade.weaks import TYPES, Weaks
from referee.documents import first_problem, replacing
from referee.errors import RefereeError

FORMAT_VERSION = 1
MAX_BYTES = 200_000_000  # unpacked
SHIPPED = ("robots", "ball", "robots-close", "ball-close")


class _Contents(pydantic.BaseModel):
    header: Header
    planes: Planes
    branches: list[tuple[int, tuple[int, ...], int]] = pydantic.Field(min_length=1)


def save_model(model: Model, path: Path) -> None:
    tree = model.tree
    contents = _Contents(header=model.header, planes=tree.planes, branches=[own[:3] for own in tree.branches])
    arrays: dict[str, Any] = {"version": FORMAT_VERSION, "contents": contents.model_dump_json()}
    for index, branch in enumerate(tree.branches):
        arrays |= {f"{index}.{name}": array for name, array in branch.weaks._asdict().items()}
    if model.network:
        arrays["network"] = model.network.onnx
    with replacing(path, binary=True) as file:
        np.savez_compressed(file, **arrays)


def load_model(name_or_path: str | Path) -> Model:
    """A shipped model, a model file, or one of OpenCV's Haar cascades."""
    if name_or_path in SHIPPED:
        return _shipped(str(name_or_path))
    path = Path(name_or_path)
    try:
        return _checked(load_opencv(path) if path.suffix.lower() == ".xml" else _read(path))
    except OSError as error:
        raise RefereeError(f"{path}: {error.strerror or error}") from error
    except pydantic.ValidationError as error:
        raise RefereeError(f"{path}: the model is damaged: {first_problem(error)}") from error
    except cv2.error as error:
        raise RefereeError(f"{path}: the model is damaged: OpenCV cannot run its network") from error
    except (
        ValueError,
        LookupError,
        EOFError,
        TypeError,
        RuntimeError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise RefereeError(f"{path}: not a model, or a damaged one: {error}") from error


@cache
def _shipped(name: str) -> Model:
    with as_file(files("referee.models") / f"{name}.npz") as path:
        return load_model(path)


def _read(path: Path) -> Model:
    with zipfile.ZipFile(path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
            raise ValueError(f"it unpacks to more than {MAX_BYTES // 10**6} MB")
    with np.load(path, allow_pickle=False) as stored:
        if stored["version"] != FORMAT_VERSION:
            raise RefereeError(f"{path}: model format {stored['version']} needs a newer referee")
        contents = _Contents.model_validate_json(str(stored["contents"]))
        branches = (
            Branch(
                *own,
                Weaks(*(stored[f"{index}.{name}"].astype(kind) for name, kind in TYPES._asdict().items())),
            )
            for index, own in enumerate(contents.branches)
        )
        header = contents.header
        tree = CascadeTree(header.framing.window, contents.planes, len(header.classes), tuple(branches))
        return Model(header, tree, Network(stored["network"]) if "network" in stored else None)


def _checked(model: Model) -> Model:
    """The scan checks no index, so a damaged model must never reach it."""
    tree, header = model.tree, model.header
    for index, branch in enumerate(tree.branches):
        if not (-1 <= branch.parent < index and set() < set(branch.classes) <= set(range(tree.classes))):
            raise ValueError("its branches form no tree")
        _check_weaks(branch, tree)
    if len({(own.weaks.cuts.shape[1], own.weaks.leaves.shape[1]) for own in tree.branches}) > 1:
        raise ValueError("its branches have weak classifiers of different shapes")
    if header.cell == 1 and (tree.planes.channels or model.network or header.framing.scan == "ground"):
        raise ValueError("its cells are too small for its features")
    if not (header.traits.get("category") and all(header.traits.values())):
        raise ValueError("it names no category")
    if model.network:
        model.network.judge(
            [np.zeros((INPUTS, *tree.window), np.float32)], list(map(len, header.traits.values()))
        )
    return model


def _check_weaks(branch: Branch, tree: CascadeTree) -> None:
    weaks = branch.weaks
    (count, nodes), (_, leaves, components) = weaks.cuts.shape, weaks.leaves.shape
    shapes = [(nodes, FEATURE_LENGTH), (nodes,), (), (leaves, components), (components,), ()]
    if [array.shape for array in weaks] != [(count, *shape) for shape in shapes] or not count * nodes:
        raise ValueError("its arrays do not fit each other")
    if leaves <= nodes or nodes & (nodes + 1) or components not in (1, len(branch.classes)):
        raise ValueError("its trees are not whole")
    if not np.isfinite(np.concatenate([weaks.leaves, weaks.floors[-1], weaks.scales], axis=None)).all():
        raise ValueError("some of its numbers are missing")
    features = weaks.features.reshape(-1, FEATURE_LENGTH)
    if not (
        fit_window(features, tree.window) & (features[:, 1] >= 0) & (features[:, 1] < tree.planes.total)
    ).all():
        raise ValueError("a feature lies outside the window")
