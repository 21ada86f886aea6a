"""Pictures of fields with known answers, real and rendered."""

import json
from dataclasses import dataclass, replace

import cv2
import numpy as np

from referee import sim
from referee.geometry.field import Field
from referee.video.files import VideoFile
from referee.vision.calibration import empty_field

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


def grid(field):
    shares = np.stack(np.meshgrid(np.linspace(-1, 1, 19), np.linspace(-1, 1, 13)), axis=-1)
    return shares.reshape(-1, 2) * (field.half_length, field.half_width)


def rendered_view(camera, rng, robots=8, people=2):
    """One still, so the robots and people stay in the picture."""
    field = camera.field
    half = np.array([field.half_length, field.half_width])
    spots = [tuple(spot) for spot in rng.uniform(-half, half, (robots + people, 2))]
    actors = [sim.random_person(spot, rng) for spot in spots[:people]]
    actors += [sim.RobotActor(spot, rng.uniform(0, 6), sim.random_look("k1", rng)) for spot in spots[people:]]
    picture = sim.Hall(camera, sim.Bodies(), rng).draw(actors).image
    places = grid(field)[camera.sees(grid(field))]
    return KnownView(sim.random_optics(rng).apply(picture, rng), field, camera.to_pixels(places), places)
