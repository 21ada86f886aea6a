"""The NAO V6, read from B-Human's SimRobot scene file."""

from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from referee.errors import RefereeError
from referee.sim.mesh import PRINT, Mesh, decimated
from referee.sim.skeleton import Drive, Link, Part, Skeleton

DETAIL = 0.006  # metres
QUARTER = np.pi / 2
SURFACES = {
    "TeamColor": PRINT,
    "MainSkin": Part.SHELL,
    "pantone": Part.TRIM,
    "Structure": Part.JOINT,
    "Pupil": Part.JOINT,
    "Hear": Part.EAR,
    "eye": Part.EYE,
}
DRIVES = {"HeadYaw": Drive("head_turn"), "HeadPitch": Drive("head_down")} | {
    side[0].upper() + joint: Drive(f"{side} {angle}", gain, rest)
    for side, sign in (("left", 1), ("right", -1))
    for joint, angle, gain, rest in (
        ("ShoulderPitch", "shoulder", -1, QUARTER),
        ("ShoulderRoll", "arm_out", sign, 0),
        ("ElbowYaw", "twist", sign, -sign * QUARTER),
        ("ElbowRoll", "elbow", -sign, 0),
        ("HipRoll", "leg_out", sign, 0),
        ("HipPitch", "hip", -1, 0),
        ("KneePitch", "knee", 1, 0),
        ("AnklePitch", "ankle", -1, 0),
        ("AnkleRoll", "leg_out", -sign, 0),
    )
}


def load_nao(path: Path) -> Skeleton:
    try:
        scene = ElementTree.parse(path).getroot()
        links: list[Link] = []
        _add_body(scene, _child(scene, "Body[@name='Nao']"), None, -1, links)
        return Skeleton(links)
    except OSError as error:
        raise RefereeError(f"{path}: {error.strerror}") from error
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise RefereeError(f"{path}: not a SimRobot model of the NAO: {error}") from error


def _add_body(scene: Element, body: Element, hinge: Element | None, parent: int, links: list[Link]) -> None:
    meshes = _meshes(scene, body)
    if hinge is None:
        links.append(Link(parent, (0, 0, 0), (0, 0, 1), Drive(), meshes))
    else:
        offset, axis = _vector(hinge.find("Translation")), _vector(_child(hinge, "Axis"))
        links.append(Link(parent, offset, axis, DRIVES.get(hinge.attrib["name"], Drive()), meshes))
    index = len(links) - 1
    for joint in body.findall("Hinge"):
        _add_body(scene, _child(joint, "Body"), joint, index, links)


def _meshes(scene: Element, holder: Element) -> list[Mesh]:
    meshes = []
    for group in holder.findall("Appearance"):
        meshes += _meshes(scene, _resolved(scene, group))
    for reference in holder.findall("ComplexAppearance"):
        shape = _resolved(scene, reference)
        vertices = np.array(_numbers(_resolved(scene, _child(shape, "Vertices"))), float).reshape(-1, 3)
        # With normals, each corner is a vertex index followed by a normal's.
        corners = _numbers(_child(shape, "Triangles"))[:: 1 if shape.find("Normals") is None else 2]
        surface = _child(shape, "Surface").attrib["ref"]
        paint = next((paint for word, paint in SURFACES.items() if word in surface), Part.JOINT)
        meshes.append(decimated(Mesh.plain(vertices, np.array(corners, int).reshape(-1, 3), paint), DETAIL))
    return meshes


def _child(element: Element, query: str) -> Element:
    child = element.find(query)
    if child is None:
        raise LookupError(f"it has no {query}")
    return child


def _resolved(scene: Element, element: Element) -> Element:
    name = element.get("ref")
    return element if name is None else _child(scene, f".//{element.tag}[@name='{name}']")


def _numbers(element: Element) -> list[str]:
    lines = "".join(element.itertext()).splitlines()
    return [word for line in lines for word in line.partition("#")[0].split()]


def _vector(element: Element | None) -> list[float]:
    values = [("0" if element is None else element.get(axis, "0")) for axis in "xyz"]
    return [float(value.replace("mm", "e-3")) for value in values]
