"""Goals, outs, near misses and things that must not fool a referee. Each drill sets a `Stage`."""

import cmath
import math

from referee.sim.looks import random_ball_look
from referee.sim.world.ball import FreeBall
from referee.sim.world.crew import bring_ball, carry_robot, leave
from referee.sim.world.places import unit


def _range(s):
    """Where shots are taken from."""
    return s.between(0.45 * s.x - 0.1j * s.y, 0.75 * s.x + 0.55j * s.y)


def _in_goal(s, depth=0.3):
    return s.x + depth + s.between(0.15, 0.7) * s.mouth * 1j


def _wide(s):
    return s.between(s.x + 0.3 + (s.mouth + 0.6) * 1j, s.x + 0.55 + (s.y - 0.4) * 1j)


def _by_touchline(s, past):
    """A start on the field, and a place `past` the line's middle."""
    along = s.between(-0.7, 0.7) * s.x
    return along + (s.y - s.between(0.8, 1.8)) * 1j, along + s.between(-1, 1) + (s.y + past) * 1j


def goal(s):
    s.kick(s.attackers, _range(s), _in_goal(s), s.between(0.5, 1.5))


def slow_goal(s):
    s.kick(s.attackers, s.x - 0.9 + 0.4j, _in_goal(s, s.between(0.22, 0.35)))


def fast_goal(s):
    s.kick(s.attackers, _range(s), _in_goal(s), s.height * s.between(3, 5.5))


def barely_goal(s):
    s.kick(s.attackers, s.x - 1.2 + 0.4j, _in_goal(s, s.whole + s.between(0.03, 0.1)))


def dribbled_goal(s):
    target = _in_goal(s)
    striker = s.kick(s.attackers, target - 0.65, target)
    s.then(striker, striker.go(s.at(target - 0.5)))


def lofted_goal(s):
    height = s.between(0.2, 0.6) * s.field.goal.height
    s.kick(s.attackers, _range(s), _in_goal(s, 0), s.between(3.5, 5), height)


def in_off_the_post(s):
    s.kick(s.attackers, s.x - 1.8 + 0.5j, s.x + (s.mouth - s.between(0.5, 1) * s.ball.radius) * 1j, 1.5)


def past_a_diving_keeper(s):
    target, keeper = _in_goal(s), s.world.robots[1]
    s.kick(s.attackers, _range(s), target, s.between(1, 2))
    keeper.plan = _dive(s, keeper, s.at(target - 0.6))


def own_goal(s):
    start, target = s.x - 1.6 + 1j * s.between(0.3, 1.2), _in_goal(s, 0) + s.between(0, 0.6) * 1j
    s.kick(s.attackers, start, target, 1.6)
    s.deflector(s.defenders, start, target, 0.6)


def kick_in(s):
    s.kick(s.attackers, *_by_touchline(s, s.between(0.3, 0.55)), s.rng.choice((0, 0, 1.5)))


def barely_out(s):
    s.kick(s.attackers, *_by_touchline(s, s.whole + s.between(0.03, 0.1)))


def deflected_out(s):
    start, target = _by_touchline(s, 0.3)
    s.kick(s.attackers, start, target, s.between(0.8, 1.6))
    s.deflector(s.defenders, start, target, s.between(0.45, 0.7))


def out_past_an_opponent(s):
    start, target = _by_touchline(s, 0.45)
    s.kick(s.attackers, start, target)
    aside = s.rng.choice((-1j, 1j)) * s.between(0.5, 0.8) * s.height * unit(target - start)
    s.robot(s.defenders, start + s.between(0, 0.6) * (target - start) + aside, start)


def corner_kick(s):
    target = _wide(s)
    s.kick(s.defenders, target - s.between(1.3 - 0.3j, 2 + 0.6j), target)


def deflected_corner(s):
    start, target = _range(s), _wide(s)
    s.kick(s.attackers, start, target, s.between(0.8, 1.6))
    s.deflector(s.defenders, start, target, s.between(0.4, 0.65))


def goal_kick(s):
    s.kick(s.attackers, _range(s), _wide(s), s.rng.choice((0, 1.2)))


def over_the_bar(s):
    height = s.field.goal.height + s.between(0.2, 0.5)
    s.kick(s.attackers, _range(s), _in_goal(s, 0), s.between(4, 5.5), height)


def side_net(s):
    target = s.x + s.between(0.25, 0.4) + (s.mouth + 0.1) * 1j
    s.kick(s.attackers, target - cmath.rect(1.8, -s.between(0.6, 0.9)), target, s.between(0.3, 1))


def short_of_goal(s):
    s.kick(s.attackers, _range(s), _in_goal(s, s.whole - 0.03))


def on_the_goal_line(s):
    s.kick(s.attackers, _range(s), _in_goal(s, s.between(-0.02, s.whole - 0.03)))


def short_of_out(s):
    s.kick(s.attackers, *_by_touchline(s, s.whole - 0.03))


def short_of_corner(s):
    s.kick(s.attackers, _range(s), complex(s.x + s.whole - s.between(0.03, 0.08), _wide(s).imag))


def along_the_line(s):
    start = s.between(-0.6, 0.1) * s.x + (s.y - 0.1) * 1j
    s.kick(s.attackers, start, complex(start.real + 2, s.y + s.between(0, s.whole - 0.03)))


def off_the_post(s):
    post = complex(*s.field.post)
    s.kick(s.attackers, _range(s), post + s.between(-0.03, 0.03) * 1j, s.between(0.8, 2))


def off_the_bar(s):
    height = s.field.goal.height + 0.05 - s.ball.radius
    s.kick(s.attackers, _range(s), _in_goal(s, 0), s.between(3.2, 4), height)


def bouncing_by_the_line(s):
    """While it is up, it seems to be beyond the far line."""
    start = s.between(-0.6, 0) * s.x + (s.y - s.between(0.2, 0.6)) * 1j
    s.kick(s.attackers, start, start + 0.8, s.between(1.4, 2), 0)


def save(s):
    keeper, start = s.world.robots[1], _range(s)
    target = s.at(keeper.place) + 0.45j * s.height
    s.kick(s.attackers, start, target, s.between(0.6, 1.5))
    keeper.plan = _dive(s, keeper, s.at(target))


def scrum(s):
    place = _in_goal(s, -s.between(0.3, 0.8))
    striker = s.kick(s.attackers, place - 0.35, place)
    s.then(striker, striker.wait(0.5), striker.go(s.at(place - 0.35 * s.height)))
    defender = s.robot(s.defenders, place + 0.1 + 0.9j, place)
    defender.plan, s.seconds = defender.go(s.at(place + 0.4j * s.height)), 6


def _dive(s, keeper, towards):
    while abs(s.ball.place - keeper.place) > 0.3 + 0.9 * abs(s.ball.velocity):
        yield
    yield from keeper.dive(towards, s.between(2, 4))


def carried_out(s):
    """A person picks the ball up and takes it over a line, or through the goal's mouth."""
    start, end = (s.x - 0.8 + 1.1j, _in_goal(s, 0.25)) if s.rng.random() < 0.4 else _by_touchline(s, 0.5)
    s.put_ball(start)
    person, s.seconds = s.person(complex(start.real - 0.8, min(start.imag + 1.6, s.y + 0.5))), 8
    s.then(person, person.wait(0.8), bring_ball(person, s.ball, s.at(end)), leave(person, s.field))


def put_back(s):
    """After an out, a person brings the ball back to the line: one call, and no second."""
    start, end = _by_touchline(s, 0.5)
    s.kick(s.attackers, start, end)
    person, s.seconds = s.person(end + 1.2 + 0.1j), 10
    spot = s.at(complex(end.real - 0.3, s.y))
    s.then(person, person.wait(4.5), bring_ball(person, s.ball, spot), leave(person, s.field))


def spare_ball(s):
    """It lies behind the goal or beside the field, or rolls there, while the ball in play passes a robot."""
    place = s.x + 0.4 + (s.mouth + 0.4) * 1j if s.rng.random() < 0.5 else s.between(0, 3) + (s.y + 0.4) * 1j
    spare = FreeBall(s.field, random_ball_look(s.rng, "spl"), s.at(place))
    spare.velocity = s.at(-1.3 * (place.real < s.x) * s.rng.integers(2))
    s.world.spare_balls.append(spare)
    s.world.minds.append(lambda: spare.advance(1 / s.world.rate))
    hidden_ball(s, complex(min(place.real, s.x - 0.7), place.imag - 0.9))


def hidden_ball(s, target=None):
    """It comes to rest near a line, behind a robot as the usual camera sees it."""
    target = target or _by_touchline(s, -s.between(0.15, 0.4))[1]
    s.kick(s.attackers, target - 1.3 - 0.3j, target)
    sight = unit(s.at(target) + 1j * (s.y + 1))
    s.robot(s.defenders, s.at(s.at(target) - 0.5 * s.height * sight), target)
    s.seconds = 7


def before_the_lens(s):
    """A person walks along the near touchline while the ball rolls."""
    s.kick(s.attackers, _range(s), s.between(0.8 * s.x, 0.9 * s.x + 0.8j * s.y))
    person = s.person(0)
    person.place, s.seconds = -2.5 - (s.y + 0.1) * 1j, 6
    person.plan = person.go(person.place + 6)


def across_the_field(s):
    s.kick(s.attackers, _range(s), s.between(0.8 * s.x, 0.9 * s.x + 0.8j * s.y))
    person, s.seconds = s.person(0.7 * s.x + (s.y + 0.3) * 1j), 6
    person.plan = person.go(s.at(0.8 * s.x - 1j * s.y))


def penalised_robot(s):
    """It is carried off and stands outside the touchline, where the ball then rolls past it."""
    bench = -s.field.penalty_mark_x + (s.y + 0.45) * 1j
    robot, person = s.robot(s.attackers, bench + 0.3 - 1.1j), s.person(bench + 1.2)
    s.then(person, carry_robot(person, robot, s.at(bench)), leave(person, s.field))
    s.kick(s.attackers, bench + 2.2 - 1.8j, bench - 0.9 - 1.2j)
    s.seconds = 9
    s.watched.append(robot)


def gets_up(s):
    """A robot falls, and is up again in time."""
    robot = s.kick(s.attackers, _range(s), s.between(0.8 * s.x, 0.9 * s.x + 0.8j * s.y))
    s.then(robot, robot.fall(s.between(1, 3)))
    s.seconds = 8


def turns_back(s):
    """A robot walks out over the line, but stays on the carpet."""
    start, end = _by_touchline(s, s.field.carpet[1] - s.y - s.between(0.35, 0.5))
    robot, s.seconds = s.robot(s.attackers, end - 0.7j, end), 6
    s.then(robot, robot.wait(0.5), robot.go(s.at(end), s.at(start)))
    s.put_ball(complex(-start.real, 0.5))
    s.watched.append(robot)


def leaves_the_field(s):
    start, end = _by_touchline(s, s.field.carpet[1] - s.y + 0.05)
    robot = s.robot(s.attackers, end - (0.6 + s.field.carpet[1] - s.y) * 1j, end)
    s.then(robot, robot.wait(1), robot.go(s.at(end)), robot.wait(math.inf))
    s.put_ball(complex(-start.real, 0.5))
    s.seconds = 5 + abs(s.at(end) - robot.place) / robot.speed
    s.watched.append(robot)
