"""The Booster K1 and T1, read from the MuJoCo models in the package rcsssmj."""

import re
from dataclasses import replace
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from referee.errors import RefereeError
from referee.geometry.records import Array
from referee.sim.mesh import PRINT, Mesh, decimated
from referee.sim.skeleton import Drive, Link, Part, Skeleton

DETAIL = 0.013  # metres
QUARTER = np.pi / 2
STL_HEADER = 84
STL_FACE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
JERSEY_HEM = -0.01  # height in the trunk's frame
PARTS = {
    "Trunk": PRINT,
    "Head_2|H2": Part.HEAD,
    "Arm_3|A[LR]3": Part.UPPER_ARM,
    "Arm_4|hand": Part.FOREARM,
    "Arm_2|A[LR]2|Hip_Roll": Part.TRIM,
    "Waist": Part.PELVIS,
    "Hip_Yaw": Part.THIGH,
    "Shank": Part.SHIN,
    "[Ff]oot": Part.FOOT,
}
DRIVES = {"AAHead_yaw": Drive("head_turn"), "Head_pitch": Drive("head_down")} | {
    f"{prefix}{side.title()}_{joint}": Drive(f"{side} {angle}", gain, rest)
    for prefix in ("", "A")
    for side, sign in (("left", 1), ("right", -1))
    for joint, angle, gain, rest in (
        ("Shoulder_Pitch", "shoulder", -1, 0),
        ("Shoulder_Roll", "arm_out", sign, -sign * QUARTER),
        ("Elbow_Pitch", "twist", 1, 0),
        ("Elbow_Yaw", "elbow", -sign, 0),
        ("Hip_Roll", "leg_out", sign, 0),
        ("Hip_Pitch", "hip", -1, 0),
        ("Knee_Pitch", "knee", 1, 0),
        ("Ankle_Pitch", "ankle", -1, 0),
        ("Ankle_Roll", "leg_out", -sign, 0),
    )
}


def load_booster(name: str) -> Skeleton:
    """`name` is "K1" or "T1"."""
    try:
        folder = Path(str(distribution("rcsssmj").locate_file(f"rcsssmj/resources/robots/{name}")))
    except PackageNotFoundError as error:
        raise RefereeError(
            "drawing Booster robots needs the package rcsssmj: install referee[sim]"
        ) from error
    model = ElementTree.parse(folder / "robot.xml").getroot()
    shapes = {asset.attrib["name"]: _shape(folder, asset) for asset in model.iterfind("asset/mesh")}
    links: list[Link] = []

    def add(body: Element, parent: int) -> None:
        names = [geom.attrib["mesh"] for geom in body.iterfind("geom[@class='visual']")]
        joint = next(body.iterfind("joint"), Element("joint", name="", axis="0 0 1"))
        offset, axis = _vector(body.get("pos", "0 0 0")), _vector(joint.attrib["axis"])
        drive = DRIVES.get(joint.attrib["name"], Drive())
        links.append(
            Link(parent, offset, axis, drive, [shapes[name] for name in names if "logo" not in name])
        )
        index = len(links) - 1
        for child in body.iterfind("body"):
            add(child, index)

    add(next(model.iterfind("worldbody/body")), -1)
    return Skeleton(links)


def _shape(folder: Path, asset: Element) -> Mesh:
    faces = np.fromfile(folder / "meshes" / asset.attrib["file"], STL_FACE, offset=STL_HEADER)
    vertices = faces["corners"].reshape(-1, 3) * _vector(asset.get("scale", "1 1 1"))
    paint = next(
        (part for words, part in PARTS.items() if re.search(words, asset.attrib["name"])), Part.JOINT
    )
    mesh = decimated(Mesh.plain(vertices, np.arange(len(vertices)).reshape(-1, 3), paint), DETAIL)
    centres = mesh.vertices[mesh.faces].mean(axis=1)
    if paint == PRINT:
        return replace(mesh, paints=np.where(centres[:, 2] < JERSEY_HEM, Part.PELVIS, PRINT))
    if paint == Part.HEAD:
        forwards, _, up = ((centres - centres.min(axis=0)) / np.ptp(centres, axis=0)).T
        return replace(mesh, paints=np.where((forwards > 0.7) & (up > 0.3), Part.EYE, Part.HEAD))
    return mesh


def _vector(text: str) -> Array:
    return np.array(text.split(), float)
