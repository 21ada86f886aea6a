"""Drills that take longer: restarts, penalties and the end of a half. Each sets a `Stage`."""

import cmath
import math
from itertools import chain

from referee.sim.poses import LYING, LYING_ON_BACK, LYING_ON_SIDE, crouching
from referee.sim.world.places import unit, within
from referee.sim.world.squad import switch_off
from referee.sim.world.witness import LIMITS


def kick_off(s):
    """The last steps of ready, set, and the whistle. Returns the attackers and the defenders."""
    attackers, defenders, umpire = s.line_up()
    whistle = s.between(9, 11)
    for robot in attackers + defenders:
        post = robot.place
        robot.place = within(post + s.between(1, 2) * robot.speed * unit(post), s.x, s.y)
        robot.plan = robot.go(post, facing=0)
    umpire.plan = chain(attackers[0].wait(2.6), umpire.start(whistle - 2.6, whistle - 2.6), umpire.play())
    s.seconds = whistle + 4
    return attackers, defenders


def ball_free(s):
    """Nobody takes the kick-off."""
    for robot in kick_off(s)[0]:
        s.then(robot, robot.wait(math.inf))
    s.seconds += 9


def indirect_goal(s):
    """Straight from the kick-off into the goal."""
    taker = kick_off(s)[0][1]
    target = s.at(s.x + 0.3 + s.rng.choice((-0.7j, 0.7j)) * s.mouth)
    s.then(taker, _until_playing(s), s.strike(taker, target, 1.0))
    s.seconds += 5


def motion_in_set(s):
    robot = kick_off(s)[s.rng.integers(2)][s.rng.integers(2, 4)]
    way = cmath.rect(s.between(0.5, 0.8), s.rng.choice((-1, 1)) * s.between(1.2, 1.9))
    s.then(robot, _until(s, 6.5), _walk_by(robot, way))


def misplaced_in_set(s):
    """In the other half, or a defender in the circle."""
    defenders = kick_off(s)[1]
    if s.rng.random() < 0.5:
        _post(s, defenders[1], s.between(0.45, 0.65) * s.field.circle_radius)
    else:
        _post(s, defenders[3], -s.between(0.3, 0.8) + 0.75j * s.y)


def just_legal_in_set(s):
    defenders = kick_off(s)[1]
    margin = 0.15 * s.height + s.between(0.03, 0.1)
    _post(s, defenders[1], s.field.circle_radius + margin)
    _post(s, defenders[3], margin + 0.75j * s.y)


def enters_the_circle(s):
    """A defender does not wait for the ball to be free."""
    attackers, defenders = kick_off(s)
    s.then(attackers[1], attackers[1].wait(math.inf))
    s.then(defenders[1], _until_playing(s), defenders[1].go(s.at(0.5 * s.height)), defenders[1].wait(9))
    s.seconds += 4


def crowded_goal_area(s):
    """A fourth robot walks into its own goal area."""
    s.keepers(0)
    s.put_ball(s.between(-1j, 1 + 1j))
    s.bystanders(s.attackers)
    inside, half = s.x - 0.45 * s.field.markings.goal_area_length, s.field.markings.goal_area_width / 2
    s.watched += [s.robot(s.defenders, inside + across * half * 1j) for across in (-0.75, 0.4)]
    last = s.robot(s.defenders, inside - 1.9 * s.height + 0.8j * half, inside + 0.8j * half)
    last.plan, s.seconds = last.go(s.at(inside + 0.8j * half), facing=0), 13


def fallen(s):
    robot = s.open_play()[s.rng.integers(2)][s.rng.integers(2, 4)]
    pose = (LYING, LYING_ON_BACK, LYING_ON_SIDE)[s.rng.integers(3)]
    s.then(robot, robot.wait(1), robot.fall(math.inf, pose))
    s.watched, s.seconds = [robot], LIMITS[s.world.league].fallen + 13.5


def inactive(s):
    robot = s.open_play()[s.rng.integers(2)][s.rng.integers(2, 4)]
    robot.plan, s.watched, s.seconds = switch_off(robot), [robot], 37


def local_stuck(s):
    """Two robots shuffle at a ball that does not move."""
    place = s.between(-2 - 1.5j, 2 + 1.5j)
    s.keepers()
    s.put_ball(place)
    for team, way in ((s.attackers, -1), (s.defenders, 1.3)):
        robot = s.robot(team, place + way * (0.2 + 0.2 * s.height), place)
        robot.plan = _shuffle(s, robot)
    s.bystanders()
    s.seconds = LIMITS[s.world.league].local_stuck + 4.5


def global_stuck(s):
    s.keepers()
    s.put_ball(s.between(-2 + 1j, 3 + 2.5j))
    s.bystanders()
    s.seconds = 34.5


def half_end(s):
    umpire = s.open_play()[2]

    def end():
        yield from _until(s, s.between(3, 5))
        umpire.end_half(last=s.rng.random() < 0.5)

    s.world.minds.append(umpire)
    umpire.plan, s.seconds = end(), 11


def pushing(s):
    """A robot walks into the back of an opponent, who falls."""
    place, way = s.between(-2 - 1.5j, 2 + 1.5j), cmath.rect(1, s.between(0, math.tau))
    s.keepers()
    s.put_ball(place + 1.5j * way)
    victim = s.robot(s.defenders, place, place + way)
    pusher = s.robot(s.attackers, place - 1.8 * s.height * way, place)
    s.then(
        pusher, pusher.wait(1), pusher.go(s.at(place - 0.49 * s.height * way)), s.note("pushing", pusher, 3)
    )

    def topple():
        while abs(pusher.place - victim.place) > 0.52 * s.height:
            yield
        yield from victim.fall(2.5)

    victim.plan, s.watched, s.seconds = topple(), [pusher], 9
    s.bystanders()


def ball_holding(s):
    """A robot walks up to the ball and squats over it."""
    place, limit = s.between(-2 - 1.5j, 2 + 1.5j), 3 if s.world.league == "spl" else 5
    s.keepers()
    s.put_ball(place)
    robot = s.robot(s.attackers, place - s.height, place)
    walk = robot.go(s.at(place - 0.16 * s.height - s.ball.radius))
    squat = robot.assume(crouching(1.1, 0.55).with_limbs(shoulder=0.7), 0.8)
    s.then(robot, robot.wait(1), walk, squat, robot.wait(limit), s.note("ball_holding", robot, 9))
    s.seconds = limit + 7
    s.bystanders()


def _post(s, robot, place):
    robot.place, robot.plan = s.at(place + 0.3), robot.go(s.at(place), facing=0)


def _walk_by(robot, way):
    yield from robot.go(robot.place + way)


def _until(s, time):
    while s.world.time < time:
        yield


def _until_playing(s):
    while s.world.orders.stage != "playing":
        yield


def _shuffle(s, robot):
    home = robot.place
    while True:
        yield from robot.go(home + s.between(-0.1, 0.1) * 1j, facing=s.ball.place)
        yield from robot.wait(s.between(0.3, 1.5))
