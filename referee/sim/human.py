"""A person 1.75 m tall, made of simple solids."""

from referee.sim.mesh import PRINT, Mesh, ellipsoid, lathe
from referee.sim.skeleton import Drive, Link, Part, Skeleton

HEIGHT = 1.75
SKIN, HAIR = Part.SHELL, Part.TRIM
X, Y, Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)


def build_human() -> Skeleton:
    shirt = [
        (0.06, 0.125, 0.185),
        (0.2, 0.12, 0.17),
        (0.4, 0.125, 0.19),
        (0.52, 0.09, 0.2),
        (0.58, 0.04, 0.06),
    ]
    torso = [
        lathe([(*ring, 0) for ring in shirt], PRINT),
        ellipsoid((0, 0, 0.03), (0.12, 0.18, 0.15), Part.PELVIS),
    ]
    head = [
        ellipsoid((0, 0, 0), (0.05, 0.05, 0.08), SKIN),
        ellipsoid((0.02, 0, 0.11), (0.092, 0.075, 0.11), SKIN),
        ellipsoid((-0.005, 0, 0.145), (0.1, 0.083, 0.092), HAIR),
    ]
    links = [Link(-1, (0, 0, 0), Z, Drive(), torso), Link(0, (0, 0, 0.59), Z, Drive("head_turn"), head)]

    def chain(side: str, *joints: tuple[tuple[float, ...], tuple[int, ...], str, int, list[Mesh]]) -> None:
        for place, (offset, axis, angle, gain, meshes) in enumerate(joints):
            links.append(
                Link(len(links) - 1 if place else 0, offset, axis, Drive(f"{side} {angle}", gain), meshes)
            )

    hand = ellipsoid((0, 0, -0.32), (0.042, 0.025, 0.085), SKIN)
    shoe = [
        ellipsoid((0.06, 0, -0.04), (0.14, 0.05, 0.04), Part.FOOT),
        ellipsoid((0.005, 0, -0.02), (0.075, 0.046, 0.06), Part.FOOT),
        lathe([(-0.058, 0.142, 0.053, 0.06), (-0.08, 0.142, 0.053, 0.06), (-0.08, 0, 0, 0.06)], Part.SOLE),
    ]
    for side, sign in (("left", 1), ("right", -1)):
        chain(
            side,
            ((0, sign * 0.2, 0.48), Y, "shoulder", -1, []),
            ((0, 0, 0), X, "arm_out", sign, _limb(0.29, (0.058, 0.055, 0.045), Part.UPPER_ARM)),
            ((0, 0, -0.29), Z, "twist", -sign, []),
            ((0, 0, 0), Y, "elbow", -1, [*_limb(0.26, (0.043, 0.042, 0.03), Part.FOREARM), hand]),
        )
        chain(
            side,
            ((0, sign * 0.09, 0), X, "leg_out", sign, []),
            ((0, 0, 0), Y, "hip", -1, _limb(0.43, (0.095, 0.086, 0.066), Part.THIGH)),
            ((0, 0, -0.43), Y, "knee", 1, _limb(0.4, (0.063, 0.064, 0.044), Part.SHIN)),
            ((0, 0, -0.41), Y, "ankle", -1, shoe),
        )
    return Skeleton(links)


def _limb(length: float, radii: tuple[float, float, float], paint: Part) -> list[Mesh]:
    rings = [(-length * share, radius, radius, 0) for share, radius in zip((0, 0.4, 1), radii, strict=True)]
    return [lathe(rings, paint), ellipsoid((0, 0, 0), (radii[0],) * 3, paint)]
