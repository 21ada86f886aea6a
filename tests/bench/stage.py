"""What every drill of the exam is set up with. It plans as if the attackers played towards +x."""

import cmath
from dataclasses import replace
from itertools import chain

import numpy as np

from referee.geometry.field import Field
from referee.geometry.records import Sides
from referee.sim.looks import random_clothes, random_look
from referee.sim.world.crew import Crew
from referee.sim.world.orders import Incident
from referee.sim.world.places import point, unit, within
from referee.sim.world.squad import Squad
from referee.sim.world.teams import Kit, empty_world
from referee.sim.world.umpire import Umpire

PAIRS = [("blue", "red"), ("yellow", "black"), ("gray", "red"), ("blue", "orange"), ("purple", "yellow")]
KEEPERS = ("blue", "red", "yellow", "black", "orange", "purple", "green")
LEAD_IN = 1.6  # seconds before the first kick


class Stage:
    """`teams` is "usual", "keepers" (in a third colour), "mixed" (heights), "alone" or "no jerseys"."""

    def __init__(self, field_name, teams, rng, rate):
        self.field = field = Field.load(field_name)
        self.teams, self.rng, self._turn = teams, rng, rng.choice((-1, 1), 2).tolist()
        colours = self.attackers, self.defenders = tuple(map(str, rng.permutation(PAIRS[rng.integers(5)])))
        model = "nao" if field_name.startswith("spl") else "k1"
        spare = [colour for colour in KEEPERS if colour not in colours]
        self._kits = {
            colour: Kit(model, colour, rng, str(rng.choice(spare)) if teams == "keepers" else None)
            for colour in colours
        }
        self.world = empty_world(field, Sides(*colours[:: self._turn[0]]), rng, rate)
        self.ball, self.height = self.world.ball, 0.57 if model == "nao" else 0.93
        # The goal line, the touchline, the inner edge of a post, and how far past a line's middle is out.
        self.x, self.y, self.mouth = field.half_length, field.half_width, field.goal.inner_width / 2
        self.whole = (field.line_width + field.ball_diameter) / 2
        self.seconds = None  # or else the clip ends soon after the ball has stopped or left the field
        self.watched = []  # the robots that must be in the picture

    def at(self, place):
        return complex(place.real * self._turn[0], place.imag * self._turn[1])

    def between(self, low, high):
        """A number, or a place in the rectangle between two corners."""
        if isinstance(low + high, complex):
            return complex(self.between(low.real, high.real), self.between(low.imag, high.imag))
        return low + (high - low) * self.rng.random()

    def robot(self, team, place, facing=0):
        number = 1 + sum(robot.team == team for robot in self.world.robots)
        look = self._kits[team].look(number)
        if self.teams == "no jerseys":
            shell = look.finish.palette[1]
            look = replace(look, finish=replace(look.finish, picture=np.tile(shell, (2, 2, 1))))
        if self.teams == "mixed" and self.rng.random() < 0.5:
            other = random_look("t1", self.rng, team, number, look.finish.picture[0, 0])
            look = other if self.field.name == "hsl-m" else replace(look, scale=self.between(0.65, 0.85))
        robot = self.world.add(look, self.at(place), team)
        robot.heading = cmath.phase(self.at(facing - place))
        return robot

    def person(self, place):
        return self.world.add(random_clothes(self.rng), self.at(place))

    def keepers(self, across=None):
        """Returns the defenders' keeper, if they play."""
        self.robot(self.attackers, 0.3 - self.x + self.between(-0.3, 0.3) * 1j)
        across = self.between(-0.8, -0.3) * self.mouth if across is None else across
        return None if self.teams == "alone" else self.robot(self.defenders, self.x - 0.3 + across * 1j)

    def bystanders(self, *teams):
        """Two more robots a team, which wander in the midfield."""
        for team in (teams or (self.attackers, self.defenders)[: 1 if self.teams == "alone" else 2]) * 2:
            taken = [self.ball.place, *(robot.place for robot in self.world.robots)]
            place = self.at(taken[0])
            while min(abs(self.at(place) - other) for other in taken) < 1.6:
                place = self.between(-0.75 * (self.x + self.y * 1j), 0.55 * self.x + 0.8j * self.y)
            robot = self.robot(team, place, self.at(self.ball.place))
            robot.plan = self._wander(robot)

    def _wander(self, robot):
        home = robot.place
        while True:
            yield from robot.wait(self.between(0, 4))
            step = self.between(-0.4 - 0.4j, 0.4 + 0.4j)
            yield from robot.go(within(home + step, self.x, self.y), facing=self.ball.place)

    def put_ball(self, place):
        self.ball.hold(self.at(place), 0)

    def kick(self, team, start, target, arrival_speed=0.0, height_there=None):
        """With `height_there` the ball flies, and passes over `target` at that height."""
        self.put_ball(start)
        behind = start - 0.6 * self.height * unit(target - start) * cmath.rect(1, self.between(-0.5, 0.5))
        striker = self.robot(team, behind, start)
        striker.plan = self.strike(striker, self.at(target), arrival_speed, height_there)
        return striker

    def strike(self, robot, target, arrival_speed=0.0, height_there=None):
        while not robot.line_up(self.ball, target):
            yield
        yield from robot.wait(LEAD_IN - self.world.time)
        velocity, rise = self.ball.velocity_to(target, arrival_speed), 0.0
        if height_there is not None:
            flight = abs(target - self.ball.place) / arrival_speed
            velocity, rise = arrival_speed * unit(velocity), height_there / flight + 4.9 * flight
        yield from robot.kick(self.ball, velocity, rise)

    def deflector(self, team, start, target, share):
        """A robot that the ball grazes, `share` of the way along."""
        aside = self.rng.choice((-1, 1)) * self.between(0.65, 0.95) * (0.15 * self.height + self.ball.radius)
        return self.robot(team, start + share * (target - start) + 1j * aside * unit(target - start), start)

    def then(self, walker, *plans):
        walker.plan = chain(walker.plan or (), *plans)

    def note(self, kind, robot, lasting):
        """An offence that only the script knows of."""
        time = self.world.time
        self.world.incidents.append(Incident(time, kind, robot.team, point(robot.place), time + lasting))
        yield

    def line_up(self, kicking=True):
        """Four a side at their kick-off places, in ready. Returns the attackers, defenders and the umpire."""
        world, teams = self.world, []
        side = world.orders.sides.side_of(self.attackers if kicking else self.defenders)
        world.orders = replace(world.orders, stage="ready", set_play="kick_off", kicking=side)
        for team in (self.attackers, self.defenders):
            squad, robots = Squad(world, team, self.rng, 0), [self.robot(team, 0) for _ in range(4)]
            for robot in robots:
                robot.place = squad.post(robot) + self.between(-0.1 - 0.1j, 0.1 + 0.1j)
                robot.heading = cmath.phase(-robot.place)
            world.minds.append(squad)
            teams.append(robots)
            self.watched += robots
        umpire = Umpire(world, self.rng)
        self.person(-self.x / 2 + 1j * (self.field.carpet[1] + 0.1))
        world.minds += [umpire, Crew(world, self.rng)]
        return *teams, umpire

    def open_play(self):
        """As `line_up`, with play under way."""
        attackers, defenders, umpire = self.line_up()
        self.world.orders = replace(self.world.orders, stage="playing", set_play=None, kicking=None)
        attackers[1].place = self.at(self.between(0.8 + 1j, 1.5 + 2j))
        self.put_ball(self.between(1.6 - 1j, 2.4 + 1j))
        self.world.minds.remove(umpire)  # who would remove the offender before the product has to
        self.watched = []
        return attackers, defenders, umpire
