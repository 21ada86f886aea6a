"""What stands still in a hall: the goals, and furniture and spectators round the carpet."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.random import Generator

from referee.geometry.camera import Camera
from referee.geometry.records import Array
from referee.sim.actors import Bodies, random_person
from referee.sim.looks import random_everyday_colour, random_gray, random_word, write
from referee.sim.mesh import PRINT, Finish, Mesh, block, ellipsoid, joined, panel, rods, sheet

Prop = tuple[Mesh, Finish]

PROPS_PER_METRE = 1.6  # of the carpet's edge, in the most cluttered hall
CLEAR_VIEW = 0.35  # metres outside the lines that no prop hides


def goals(camera: Camera, rng: Generator) -> Iterator[Prop]:
    """Each goal's frame, and each side of its net on its own so that a robot can stand between them."""
    goal, (x, y) = camera.field.goal, camera.field.post
    radius, back = goal.post_diameter / 2, x + goal.depth
    top = goal.height + radius
    rear_top = top * rng.choice([1, 1, 0.7])
    white = random_gray(rng, 0.88, 1.0)
    frame_finish = Finish.of(white, white if rng.random() < 0.7 else random_gray(rng, 0.1, 0.6))
    stay, mesh_size, cord = rng.uniform(0.012, 0.03), rng.uniform(0.05, 0.12), rng.uniform(0.001, 0.003)
    net_colour = random_gray(rng, 0.7, 1.0) if rng.random() < 0.75 else random_gray(rng, 0.05, 0.4)
    near, far = (
        np.array([(x, side, stay), (x, side, top), (back, side, rear_top), (back, side, stay)])
        for side in (-y, y)
    )
    posts = [(x, -y, 0), near[1], far[1], (x, y, 0)]
    frame = joined(
        [
            rods(posts[:-1], posts[1:], radius, 1, sides=14, bends=6),
            *(ellipsoid(corner, (radius,) * 3, 1) for corner in posts[1:3]),
            *(rods(side[1:], side[[2, 3, 0]], stay, 2) for side in (near, far)),
            rods(near[2:], far[2:], stay, 2, bends=6),
        ]
    )
    quads = [near, far, np.array([*near[1:3], *far[2:0:-1]]), np.array([*near[2:], *far[:1:-1]])]
    for heading in (0, np.pi):
        yield frame.placed((0, 0), heading), frame_finish
        # Cords thinner than a pixel would flicker between samples: they are drawn thicker and fainter.
        distance = np.linalg.norm(np.subtract(camera.position, (x * np.cos(heading), 0, 0)))
        drawn = max(cord, 0.5 * float(distance) / (camera.lens.focal * camera.size[0] / 2))
        for quad in quads:
            net = _net(quad, mesh_size, drawn).placed((0, 0), heading)
            yield net, Finish.of(net_colour, opacity=min(1, 1.3 * cord / drawn))


def _net(quad: Array, mesh_size: float, radius: float) -> Mesh:
    starts, ends = [], []
    for a, b, c, d in (quad, np.roll(quad, 1, axis=0)):
        count = 2 + int(np.linalg.norm(b - a) / mesh_size)
        starts.append(np.linspace(a, b, count))
        ends.append(np.linspace(d, c, count))
    return rods(np.vstack(starts), np.vstack(ends), radius, 1, sides=4, bends=4)


def surroundings(camera: Camera, bodies: Bodies, rng: Generator, clutter: float) -> Iterator[Prop]:
    """Things from the carpet's edge outwards. None hides the field or crowds the camera."""
    half_length, half_width = camera.field.carpet
    edges = [(half_width, half_length), (half_length, half_width)] * 2
    for quarter, (out, half_span) in enumerate(edges):
        # In the frame of one edge, props stand at +y and face -y.
        props = list(_boards(out, half_span, rng)) if rng.random() < 0.5 * min(clutter, 1) else []
        nearest = out + (0.65 if props else 0.15)
        for _ in range(rng.poisson(clutter * PROPS_PER_METRE * 2 * (half_span + 1))):
            place = rng.uniform(-half_span - 1, half_span + 1), nearest + 2 * rng.random() ** 2
            heading = rng.normal(-np.pi / 2, 0.5)
            props += [(mesh.placed(place, heading), finish) for mesh, finish in _random_prop(bodies, rng)]
        for mesh, finish in props:
            placed = mesh.placed((0, 0), quarter * np.pi / 2)
            if _is_out_of_the_way(camera, placed.vertices[::5]):
                yield placed, finish


def _is_out_of_the_way(camera: Camera, points: Array) -> bool:
    offsets = points - camera.position
    behind = camera.position[:2] + offsets[:, :2] * camera.position[2] / np.maximum(-offsets[:, 2:], 1e-3)
    limits = np.add((camera.field.half_length, camera.field.half_width), CLEAR_VIEW)
    shades = np.linspace(points[:, :2], behind, 6)
    return not (abs(shades) < limits).all(axis=-1).any() and np.linalg.norm(offsets, axis=1).min() > 1.2


def _boards(out: float, half_span: float, rng: Generator) -> Iterator[Prop]:
    height, width = rng.uniform(0.25, 0.9), rng.uniform(1, 2.5)
    ground = random_gray(rng, 0.7, 1) if rng.random() < 0.5 else random_everyday_colour(rng)
    for left in np.arange(-half_span, half_span - width / 2, width):
        picture = np.tile(ground if rng.random() < 0.7 else random_everyday_colour(rng), (40, 120, 1))
        if rng.random() < 0.8:
            box = (int(rng.integers(5, 30)), int(rng.integers(4, 14)), 85, int(rng.integers(10, 24)))
            write(picture, random_word(rng), box, random_everyday_colour(rng))
        face = panel((left, out + 0.05, height), (width - 0.02, 0, 0), (0, 0, -height), step=0.25)
        yield sheet(face, PRINT), Finish.of(picture=picture)


def _random_prop(bodies: Bodies, rng: Generator) -> list[Prop]:
    """At the origin, facing +x."""
    colour, other = random_everyday_colour(rng), random_everyday_colour(rng)
    finish, kind = Finish.of(colour, other, random_gray(rng, 0.05, 0.9)), rng.random()
    if kind < 0.45:
        seated = kind < 0.12
        person = random_person((0, 0), rng, seated)
        figure = (person.mesh(bodies).placed((0, 0), -person.heading), person.finish)
        return [figure, (_chair(), finish)] if seated else [figure]
    if kind < 0.57:
        return [(_chair(), finish)]
    if kind < 0.67:
        laptops = [block((0, y, 0.87), (0.03, 0.33, 0.22), 2) for y in rng.uniform(-0.6, 0.6, 2)]
        table = [block((0, 0, 0.73), (0.7, 1.6, 0.04), 1), _legs(0.3, 0.72, 0.72, 0.022), *laptops]
        return [(joined(table).placed((-0.4, 0)), finish)]
    depth, width, height = rng.uniform(0.15, 0.7, 3)
    if kind < 0.85:
        bag = ellipsoid((0, 0, height / 3), (depth / 3, width / 2, height / 2.5), 1)
        pocket = ellipsoid((depth / 5, 0, height / 4), (depth / 4, width / 3, height / 4), 2)
        return [(joined([bag, pocket]), finish)]
    case = block((0, 0, height / 2), (depth, width, height), 1)
    label = block((0, 0, height * 0.6), (depth + 0.01, width / 2, height / 4), 2)
    return [(joined([case, label, _legs(depth / 2, width / 2, height, 0.012)]), finish)]


def _chair() -> Mesh:
    seat, rest = block((0.05, 0, 0.42), (0.42, 0.42, 0.04), 1), block((-0.17, 0, 0.7), (0.03, 0.42, 0.3), 1)
    uprights = rods(
        [(-0.18, y, 0.4) for y in (-0.19, 0.19)], [(-0.18, y, 0.7) for y in (-0.19, 0.19)], 0.012, 3
    )
    return joined([seat, rest, uprights, _legs(0.19, 0.19, 0.41, 0.012)])


def _legs(x: float, y: float, height: float, radius: float) -> Mesh:
    feet = np.array(list(product((-x, x), (-y, y), [0])))
    return rods(feet, np.add(feet, (0, 0, height)), radius, 3)
