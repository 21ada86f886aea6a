"""Pictures of fields with known answers, real and rendered."""

import json
from dataclasses import dataclass, replace
from unittest import mock

import cv2
import numpy as np

from referee import sim
from referee.geometry.camera import Camera, Lens
from referee.geometry.field import Field
from referee.video.files import VideoFile
from referee.vision.calibration import empty_field
from referee.vision.calibration.landmarks import landmarks
from referee.vision.calibration.plan import GOAL_MEASURES, MEASURES, measures_of, with_measures

REAL = ("sydney2019", "eindhoven2016a", "stream-spl2020")


@dataclass(frozen=True, eq=False)
class KnownView:
    picture: np.ndarray
    field: Field
    pixels: np.ndarray
    places: np.ndarray  # of those pixels, on the field

    def errors(self, camera):
        return np.linalg.norm(camera.to_field(self.pixels) - self.places, axis=1)

    def mirrored(self):
        pixels = self.pixels * (-1, 1) + (self.picture.shape[1] - 1, 0)
        return KnownView(cv2.flip(self.picture, 1), self.field, pixels, self.places * (-1, 1))

    def resized(self, size):
        picture = cv2.resize(self.picture, size, interpolation=cv2.INTER_AREA)
        return replace(self, picture=picture, pixels=(self.pixels + 0.5) * size / self.size - 0.5)

    def cropped(self, left, top, right, bottom):
        """The edges are shares of the picture."""
        low, high = np.multiply([(left, top), (right, bottom)], self.size).astype(int)
        kept = ((self.pixels > low) & (self.pixels < high)).all(axis=1)
        picture = self.picture[low[1] : high[1], low[0] : high[0]]
        return KnownView(picture, self.field, self.pixels[kept] - low, self.places[kept])

    @property
    def size(self):
        return self.picture.shape[1::-1]


def real_view(shared, name):
    data = shared / "data"
    if name == "sydney2019":
        picture = empty_field(VideoFile(data / "video/sydney2019.avi"))
    elif name == "eindhoven2016a":
        stills = [cv2.imread(path) for path in (data / "images/sideline-eindhoven2016").glob("*.jpg")]
        picture = np.median(stills, axis=0).astype(np.uint8)
    else:
        picture = cv2.imread(data / f"marks/{name}.jpg")
    document = json.loads((data / f"marks/{name}.json").read_text())
    pixels, places = (np.array([mark[key] for mark in document["marks"]]) for key in ("pixel", "field"))
    return KnownView(picture, Field.load(document["field"]), pixels, places)


def rendered_view(camera, rng, robots=8, people=2):
    """One still, so the robots and people stay in the picture."""
    field = camera.field
    half = np.array([field.half_length, field.half_width])
    spots = [tuple(spot) for spot in rng.uniform(-half, half, (robots + people, 2))]
    actors = [sim.random_person(spot, rng) for spot in spots[:people]]
    actors += [sim.RobotActor(spot, rng.uniform(0, 6), sim.random_look("k1", rng)) for spot in spots[people:]]
    picture = sim.Hall(camera, sim.Bodies(), rng).draw(actors).image
    places = field.grid[camera.sees(field.grid)]
    return KnownView(sim.random_optics(rng).apply(picture, rng), field, camera.to_pixels(places), places)


def lab_field(rng):
    """A rule-book goal, mostly on a carpet of the lab's own size, with whatever tape there was."""
    usual = Field.load(rng.choice(["spl-2020", "hsl-s", "kidsize", "hsl-m", "adultsize"]))
    if rng.random() < 0.3:
        usual = usual.model_copy(update={"line_width": rng.uniform(0.04, 0.1)})
    if rng.random() < 0.25:
        return usual
    sizes, shrink = measures_of(usual), rng.uniform(0.65, 1)
    own = {
        name: sizes[name] * shrink * rng.uniform(0.9, 1.1) for name in MEASURES if name not in GOAL_MEASURES
    }
    narrowest = sizes["goal_width"] + 0.5
    for name in ("goal_area_width", "penalty_area_width", "width"):
        own[name] = max(own[name], narrowest)
        narrowest = own[name] + 0.8
    if rng.random() < 0.25:
        own |= {"goal_area_length": 0, "goal_area_width": 0}
    return with_measures(usual, own)


def lab_view(seed, cropped=False):
    """The true camera, the metres by which the goals were put down beside their places, and the picture."""
    rng = np.random.default_rng(seed)
    camera, goals = lab_camera(lab_field(rng), rng, cropped), sim.hall.goals
    slip = rng.normal(0, (0.015, 0.04))

    def slipped(*arguments):
        return [(mesh.placed(slip), finish) for mesh, finish in goals(*arguments)]

    with mock.patch.object(sim.hall, "goals", slipped):
        return camera, slip, rendered_view(camera, rng, robots=3, people=1).picture


def lab_camera(field, rng, cropped=False, size=(1280, 720)):
    """A webcam on a table or tripod, on or beside the field, with the right goal and some lines in view."""
    (x, y), half_length = field.post, field.half_length
    frame = [(x, side * 1.3 * y, z) for side in (-1, 1) for z in (-0.1, field.crossbar + 0.15)]
    off_centre = (0.2, 0.1) if cropped else 0.012  # by a digital zoom
    while True:
        place = np.array([rng.uniform(-0.6, 0.35) * half_length, rng.uniform(-1.2, 0.3) * field.half_width])
        height, (east, north) = rng.uniform(field.robot_height[0], 2), (x, 0) - place
        camera = Camera(
            size=size,
            lens=Lens(
                focal=rng.uniform(1, 1.7), bend=rng.uniform(0.7, 1.05), centre=rng.normal(0, off_centre, 2)
            ),
            position=(*place, height),
            pan=np.arctan2(east, north) + rng.uniform(-0.45, 0.2),
            tilt=np.arctan2(height, np.hypot(east, north)) + rng.uniform(-0.12, 0.2),
            roll=rng.normal(0, 0.02),
            field=field,
        )
        if camera.sees(frame).all():
            return camera


def turned(picture, camera, pixels, rng):
    """The camera turned in any direction until its picture has moved by so many pixels, and that picture."""
    turn = rng.normal(size=3) * (1, 1, 0.5)
    probes = camera.position + camera.rays(rng.random((200, 2)) * camera.size)

    def by(angles):
        return camera.model_copy(
            update={
                name: getattr(camera, name) + own
                for name, own in zip(("pan", "tilt", "roll"), angles, strict=True)
            }
        )

    shifts = np.linalg.norm(by(turn / 1000).to_pixels(probes) - camera.to_pixels(probes), axis=1)
    moved = by(turn / 1000 * pixels / np.median(shifts))
    every = np.indices(camera.size).T
    table = camera.to_pixels(moved.rays(every) + camera.position).astype(np.float32)
    return moved, cv2.remap(picture, table, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


class Scenery:
    """One hall, in which things happen that a camera should or should not take for a bump."""

    def __init__(self, camera, seed):
        self._camera, self._seed, self._rng = camera, seed, np.random.default_rng(seed)
        self._hall, self._optics = self._hall_for(camera), sim.random_optics(self._rng)

    def with_robots(self, light=1.0, hall=None):
        rng, field = self._rng, self._camera.field
        spots = rng.uniform(-1, 1, (5, 2)) * (field.half_length, field.half_width)
        robots = [
            sim.RobotActor(tuple(spot), rng.uniform(0, 6), sim.random_look("k1", rng)) for spot in spots
        ]
        return self._optics.apply((hall or self._hall).draw(robots, light).image, rng)

    def disturbances(self):
        pictures = {f"light {light}": self.with_robots(light) for light in (0.5, 1.5)}
        camera, rng = self._camera, self._rng
        for metres in (0.4, 1):
            spot = camera.position[:2] + metres * np.array([np.sin(camera.pan), np.cos(camera.pan)])
            image = self._hall.draw([sim.random_person(tuple(spot), rng)]).image
            pictures[f"person at {metres} m"] = self._optics.apply(image, rng)
        return pictures | {"lens cap": self._optics.apply(np.full_like(image, 10), rng)}

    def bumped(self, pixels):
        """The camera pushed by 9 cm and turned, and its picture."""
        pushed = self._camera.model_copy(
            update={"position": tuple(np.add(self._camera.position, (0.05, -0.08, 0)))}
        )
        return turned(self.with_robots(hall=self._hall_for(pushed)), pushed, pixels, self._rng)

    def _hall_for(self, camera):
        return sim.Hall(camera, sim.Bodies(), np.random.default_rng(self._seed))


def gray(picture):
    return cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)


def pixel_error(camera, true):
    """Root mean square over the field in view."""
    places = true.field.grid[true.sees(true.field.grid)]
    return np.sqrt(np.square(camera.to_pixels(places) - true.to_pixels(places)).sum(axis=1).mean())


def clicked(camera, rng, slip=(0, 0), count=8):
    """A marks file's contents: the right goal's corners and any other landmarks in view, a pixel off."""
    spots = {name: spot for name, spot in landmarks(camera.field).items() if camera.sees(spot)}
    names = sorted(rng.permutation(list(spots)).tolist(), key=lambda name: "post" not in name)[:count]
    points = [np.add(spots[name], np.append(slip, 0) * ("post" in name)) for name in names]
    pixels = (camera.to_pixels(points) + rng.normal(0, 0.8, (len(names), 2))).clip(
        0, np.array(camera.size) - 1
    )
    marks = [{"name": name, "pixel": pixel} for name, pixel in zip(names, pixels.tolist(), strict=True)]
    return {"size": camera.size, "marks": marks}


def misplacements(camera, true):
    """For true places in view: their distances, their errors, and those in the camera's standard deviations.

    On a fitted field a place is measured from the goal, at the scale and sideways shift that fit best.
    """
    places = true.field.grid[true.sees(true.field.grid)]
    side, found = np.sign(np.cos(camera.pan - true.pan)), camera.to_field(true.to_pixels(places))
    meant = side * places
    if camera.field != true.field:
        goal, away = (
            np.array([side * camera.field.half_length, 0]),
            meant - (side * true.field.half_length, 0),
        )
        free = np.column_stack([away.ravel(), np.tile([0, 1], len(away))])
        meant = goal + (free @ np.linalg.lstsq(free, (found - goal).ravel())[0]).reshape(-1, 2)
    errors = found - meant
    sigmas = np.sqrt(np.diagonal(camera.uncertainty(meant), axis1=1, axis2=2))
    return np.linalg.norm(places - true.position[:2], axis=1), errors, errors / sigmas
