"""One robot on rendered clips, followed with no detector."""

import math

import numpy as np
import pytest

from referee import sim
from referee.geometry.camera import Camera, Lens
from referee.geometry.field import Field
from referee.sim.looks import random_clothes
from referee.vision.body import outlines
from referee.vision.picture import Picture, field_pixels, measure_levels
from referee.vision.robots import Sighting
from referee.vision.tracking.mean_shift import histogram
from referee.vision.tracking.robot_track import RobotTrack

RATE, HEIGHT = 20, 0.93
CAMERA = Camera(
    size=(480, 270), lens=Lens(focal=1.6), position=(1, -4.5, 2.5), pan=0, tilt=0.5, field=Field.load("hsl-s")
)


def robot(rng, heading=0.0):
    return sim.Player(sim.RobotActor((1, 0), heading, sim.random_look("k1", rng)))


def pictures(players, seconds, rng, **options):
    hall, turf = sim.Hall(CAMERA, sim.Bodies(), rng, clutter=0), field_pixels(CAMERA)
    frames = sim.film(hall, lambda time: [player.at(time) for player in players], seconds, RATE, **options)
    return [Picture(frame, measure_levels(frame, turf)) for frame in frames]


def sighting(player, time):
    return Sighting(np.array(player.at(time).position), HEIGHT, 3.0, 0.0, np.zeros(10), "humanoid")


def outline(place):
    return outlines(CAMERA, np.array([place]), np.array([HEIGHT]), np.array([False]))[0]


def followed(player, clip, told_until=0.0, mean_shift=True):
    """The track after each frame. It is told the true place only up to a time."""
    track = RobotTrack(sighting(player, 0), CAMERA, 0)
    for picture in clip:
        track.filter.predict(1 / RATE)
        if mean_shift:
            track.follow(picture, outline(track.filter.place), 1 / RATE)
        if picture.frame.time <= told_until:
            track.detect(sighting(player, picture.frame.time), picture.frame.time)
        yield track, math.dist(track.filter.place, player.at(picture.frame.time).position)


def likeness(one, other):
    return np.sqrt(one * other).sum()


@pytest.mark.parametrize("seed", range(3))
def test_it_beats_prediction_alone_on_a_turning_robot(seed):
    rng = np.random.default_rng(seed)
    player = robot(rng).walk_to((1.7, 0), (0.8, -0.6))
    clip = pictures([player], player.time, rng)
    with_it, without = (max(miss for _, miss in followed(player, clip, 1.0, use)) for use in (True, False))
    assert with_it < 0.35
    assert without > 3 * with_it


@pytest.mark.parametrize("seed", range(3))
def test_the_histogram_follows_a_change_of_light(seed):
    rng = np.random.default_rng(seed)
    player = robot(rng).walk_to((2.2, 0))
    clip = pictures([player], 3, rng, light=lambda time: np.interp(time, (0.5, 2), (1.2, 0.45)))
    steps = [(track.model.shares, track.obscured, miss) for track, miss in followed(player, clip)]
    models, refusals, misses = zip(*steps, strict=True)
    final_look = histogram(clip[-1], outline(player.at(3).position).ellipse)
    assert max(misses) < 0.3
    assert not any(refusals)
    assert likeness(models[-1], final_look) > max(0.95, likeness(models[0], final_look) + 0.02)


@pytest.mark.parametrize("seed", range(3))
def test_the_histogram_is_kept_through_an_occlusion(seed):
    rng = np.random.default_rng(seed)
    player = robot(rng, heading=-1.5)
    person = sim.Player(sim.PersonActor((0.1, -1.5), 0, random_clothes(rng), sim.Pose()))
    person.walk_to((1, -1.5), facing=(1, -4)).wait_until(2.6).walk_to((2, -1.5))
    clip = pictures([player, person], 4.5, rng)
    steps = [(track.model.shares, track.obscured, miss) for track, miss in followed(player, clip)]
    models, refusals, misses = zip(*steps, strict=True)
    hidden = slice(round(1.6 * RATE), round(2.6 * RATE))
    covered_look = histogram(clip[hidden.stop], outline((1, 0)).ellipse)
    assert all(refusals[hidden])
    assert likeness(models[0], models[hidden.stop]) > 0.93 > 0.8 > likeness(models[0], covered_look)
    assert not refusals[-1]
    assert misses[-1] < 0.35
