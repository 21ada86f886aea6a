"""Simulated clips with exact truth, through the whole pipeline. docs/exam.md has the method and the figures.

python -m tests.bench.exam FOLDER FIRST_SEED END_SEED [--film-only]
python -m tests.bench.exam --positions FIRST_SEED END_SEED

The clips stay in FOLDER, so that a second run only referees them. With --positions nothing is drawn, and
the rules get noisy positions.
"""

import json
import sys
import tempfile
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import cv2
import numpy as np

import referee
from referee import sim
from referee.geometry.records import Sides
from referee.sim.sound import sound_track
from referee.sim.world.observer import Observer
from referee.sim.world.orders import Incident
from referee.training.scoring import Count
from referee.video.writer import write_video
from tests.bench.data import NAO_MESH
from tests.bench.marking import CROSSINGS, marked, print_headlines, print_table, share
from tests.bench.matches import official_for
from tests.bench.scenarios import Scenario
from tests.bench.scoring import paired
from tests.bench.venues import ENCODER, miscalibrated


def filmed(seed, folder, bodies):
    """The clip's path and its truth."""
    clip, truth = folder / f"{seed}.mp4", folder / f"{seed}.truth.json"
    if not truth.exists():
        scenario, rng = Scenario(seed, "nao" in bodies.robots), np.random.default_rng(seed)
        hall, optics, light = scenario.setting(bodies)
        frames = sim.film(
            hall, scenario.staged().world.actors, scenario.seconds, scenario.rate, optics, light
        )
        sound = sound_track(scenario.blasts, scenario.seconds, rng)
        write_video(clip, frames, scenario.rate, "SIMULATED", sound, **ENCODER)
        miscalibrated(hall.camera, rng).save(clip.with_suffix(".camera.json"))
        truth.write_text(json.dumps(_truth(scenario) | _sightings(scenario, hall)))
    return clip, json.loads(truth.read_text())


def _truth(scenario):
    stage = scenario.staged()
    # What the user says: the colours of the teams that play, if they wear any.
    worn = {robot.team for robot in stage.world.robots if scenario.teams != "no jerseys"}
    return {
        "drill": scenario.drill.set_up.__name__,
        "group": scenario.drill.group,
        "field": scenario.field_name,
        "teams": scenario.teams,
        "sides": asdict(scenario.sides),
        "told": {side: team for side, team in asdict(scenario.sides).items() if team in worn},
        "incidents": [asdict(incident) for incident in scenario.incidents],
    }


def _sightings(scenario, hall):
    """The robots at two times; and the crossings at which, and 0.3 s after which, half of the ball shows."""
    world, robots = scenario.staged().world, {}
    for time in (1, int(scenario.seconds - 0.5)):
        sightings = hall.draw(world.actors(time)).sightings[1:]
        robots[time] = [
            {"box": seen.box, "hidden": seen.visible < 0.5 or seen.cut_off or robot.handled}
            for robot, seen in zip(world.robots, sightings, strict=False)
        ]
    world = scenario.staged().world
    crossings = [own.time for own in scenario.incidents if own.kind in CROSSINGS]
    visible = [
        time
        for time in crossings
        if all(hall.draw(world.actors(time + later)).sightings[0].visible > 0.5 for later in (0, 0.3))
    ]
    return {"robots": robots, "visible": visible}


def on_video(seed, folder, bodies):
    """The truth, the calls, and the count of robots found."""
    (clip, truth), robots = filmed(seed, folder, bodies), Count()
    with tempfile.TemporaryDirectory() as out:
        match = referee.analyze(clip, out, camera=clip.with_suffix(".camera.json"), **truth["told"])
        for time, true in truth["robots"].items():
            found = [row.box for row in match.tracks.at(float(time)) if row.object == "robot"]
            robots += paired(found, [own["box"] for own in true], [own["hidden"] for own in true])[1]
        return truth, match.calls, robots


def on_positions(seed):
    scenario = Scenario(seed)
    world, official = scenario.staged().world, official_for(scenario.field, "follow")
    observer = Observer(world, np.random.default_rng(seed))
    while world.time < scenario.seconds:
        official.update(observer.scene())
        world.run_until(world.time + 1 / world.rate)
    truth = _truth(scenario) | {"visible": [own.time for own in scenario.incidents]}
    return truth, official.state.calls, Count()


def report(results):
    """`results` yields each seed with its truth, calls and count of robots."""
    marks, visible, robots, clean = [], [], Count(), []
    for seed, (truth, calls, count) in results:
        incidents, sides = [Incident(**own) for own in truth["incidents"]], Sides(**truth["sides"])
        own = marked(calls, incidents, lambda _, sides=sides: sides)
        crossings = (mark for mark in own if mark.incident and mark.incident.kind in CROSSINGS)
        visible += [mark for mark in crossings if mark.incident.time in truth["visible"]]
        marks, robots = marks + own, robots + count
        clean.append((truth["group"], all(mark.right for mark in own)))
        print(seed, *(truth[key] for key in ("drill", "field", "teams")), *own, sep=" | ", flush=True)
    print(f"\nSimulated: {len(clean)} clips. Tracked robots: {robots if robots.hits else 'not measured'}")
    print_headlines(marks, visible)
    for group in Counter(group for group, _ in clean):
        print(f"Faultless clips, {group}:", share(right for own, right in clean if own == group))
    print_table(marks)


def main(where, first, end, film_only=False):
    seeds = range(int(first), int(end))
    if where == "--positions":
        return report((seed, on_positions(seed)) for seed in seeds)
    cv2.setNumThreads(1)
    folder, bodies = Path(where), sim.Bodies(NAO_MESH if NAO_MESH.exists() else None)
    folder.mkdir(parents=True, exist_ok=True)
    for seed in seeds:
        filmed(seed, folder, bodies)
    if not film_only:
        report((seed, on_video(seed, folder, bodies)) for seed in seeds)


if __name__ == "__main__":
    main(*sys.argv[1:])
