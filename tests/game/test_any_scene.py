"""Scenes that make no sense, at uneven times, with an operator who presses anything."""

import random

import pytest

from referee.game.actions import MakeCall
from referee.game.log import GameLog
from referee.game.official import Official
from referee.geometry.records import Ball, Obstacle, Robot, Scene, Sides
from tests.builders import HSL, SIDES, SPL
from tests.game.pitch import FIELD, NO_BOX
from tests.game.test_any_order import any_action, assert_legal


def scenes(rng, count):
    def anywhere():
        return complex(
            rng.choice((0, 4.5, rng.uniform(-5.2, 5.2))), rng.choice((0, 3, rng.uniform(-3.7, 3.7)))
        )

    places, paces, time = [anywhere() for _ in range(8)], [0j] * 8, 0.0
    for frame in range(count):
        time += (seconds := rng.choice((0.02, 0.1, 0.1, 0.1, 0.1, 1.5)))
        for thing in range(8):
            if rng.random() < 0.04:
                paces[thing] = rng.choice((0, 0, 0.1, 1)) * (anywhere() - places[thing])
            places[thing] += paces[thing] * min(seconds, 0.1)
            places[thing] = anywhere() if abs(places[thing]) > 7 else places[thing]
        ball, person, *others = ((place.real, place.imag) for place in places)
        robots = tuple(
            Robot(
                track + frame // 90,
                place,
                (0, 0),
                0.6,
                NO_BOX,
                ("red", "blue", None)[track % 3],
                track == frame // 50 % 9,
                player=track or None,
            )
            for track, place in enumerate(others)
            if rng.random() < 0.9
        )
        seen = Ball(ball, (0, 0), (0.02, 0.05), 0.05, NO_BOX) if rng.random() < 0.8 else None
        people = (Obstacle(person, NO_BOX, (person, ball, (0, 0))),) * (frame // 40 % 4 == 0)
        sides = rng.choice([SIDES] * 200 + [SIDES.swapped(), Sides("gray")])
        yield Scene(time, frame, robots, seen, None, sides, people, whistle=rng.random() < 0.02)


@pytest.mark.parametrize("seed", range(6))
def test_the_state_stays_legal_and_the_actions_alone_give_it_again(seed):
    rng, mode, book, kept = (
        random.Random(seed),
        ("lead", "follow", "practice")[seed % 3],
        (SPL, HSL)[seed % 2],
        [],
    )
    log = GameLog(
        book.changed(half_seconds=40, break_seconds=4, needs_winner=True, extra_half_seconds=0), mode
    )
    official = Official(
        FIELD, log, True, commit=lambda action: log.append(action) and not kept.append(action)
    )
    for scene in scenes(rng, 700):
        official.update(scene)
        if scene.frame > 350 and rng.random() < 0.1:
            official.act(any_action(rng, scene.time, log.state))
        assert_legal(log.state)
    assert any(isinstance(action, MakeCall) for action in kept)
    assert GameLog(log.state.book, mode, kept).state == log.state
