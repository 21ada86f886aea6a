"""The centre circle's paint. Straight lines leave a field's depth to the lens; a circle settles it."""

import numpy as np

from referee.geometry.camera import Camera
from referee.geometry.records import Array
from referee.vision.calibration.fit import Fit, Sightings
from referee.vision.calibration.lines import View
from referee.vision.calibration.plan import Plan

SLANT = 0.1  # radians off both axes
FEWEST = 100  # points
OFF = 3  # pixels by which a tenth of them may miss
WEIGHT = 4  # independent measurements in all


def slanting_paint(view: View, camera: Camera) -> tuple[Array, Array, Array]:
    """The line points that run along neither axis: their indices, places and directions on the ground."""
    ground = camera.to_field(view.points)
    along = camera.to_field(view.points + view.normals[:, ::-1] * (1, -1)) - ground
    along /= np.linalg.norm(along, axis=1, keepdims=True)
    chosen = np.flatnonzero(np.abs(along).min(axis=1) > SLANT)
    return chosen, ground[chosen], along[chosen]


def circle_sightings(view: View, camera: Camera, plan: Plan) -> Sightings | None:
    """Of the paint that goes roughly round the centre, even if a wrong lens has squashed it by a third."""
    chosen, ground, along = slanting_paint(view, camera)
    radii = np.linalg.norm(ground, axis=1)
    outward = ground / radii[:, None]
    near = np.abs(np.log(radii / camera.field.circle_radius)) < 0.5
    near &= np.abs((outward * along).sum(axis=1)) < 0.5
    if near.sum() < FEWEST:
        return None
    chosen, outward = chosen[near][::8], np.pad(outward[near][::8], ((0, 0), (0, 1)))
    points, levers = plan.levers(lambda field: field.circle_radius * outward)
    places, weights = view.to_places(view.points[chosen]), np.full(len(chosen), WEIGHT / len(chosen))
    return Sightings(plan, points, levers, places, view.normals[chosen], weights)


def circle_is_squashed(view: View, fit: Fit) -> bool:
    """As it is when the picture was cropped off its centre, and the lens is taken for a plain one."""
    circle = circle_sightings(view, fit.rough_camera(view.size), fit.plan)
    return circle is not None and np.quantile(np.abs(circle.misses(fit.parameters)[0]), 0.9) * view.unit > OFF
