"""Which paint is which line, on a field of unknown measures, for a camera that is placed by its goal.

Depths are measured from that goal's line. The goal area, the penalty area and the field's half are three
boxes on it, one within the other.
"""

from collections.abc import Collection
from itertools import compress, product
from typing import Self

import numpy as np
from scipy.ndimage import shift
from scipy.spatial import KDTree

from referee.geometry.camera import Camera
from referee.geometry.field import Field
from referee.geometry.records import Array
from referee.vision.calibration.circle import slanting_paint
from referee.vision.calibration.evidence import THINNEST, mark_at
from referee.vision.calibration.lines import View, sample
from referee.vision.calibration.model import Model
from referee.vision.calibration.plan import AREAS, GOAL_SLIP, MEASURE_SPREAD, measures_of, remeasured

BOXES = (*AREAS, ("length", "width"))
# In goal widths: the sizes that are tried, and the step between points on a line.
DEPTHS, ASIDES, STEP = np.geomspace(0.12, 6, 400), np.geomspace(0.5, 4, 260), 0.06
NESTED = (23, 6)  # of those sizes: a box is 25% deeper and 5% wider than the one inside it, at least
SETTLED = 0.05  # how far a measure may move that marks bear on
UNUSUAL = 6.0  # pixels of line that a measure costs for each unit of minus log likelihood
BARE = 0.7  # what a pixel of line on bare turf costs
LEAST_PAINT = 120  # pixels that prove an area

Cell = tuple[int | np.intp, ...]


class Layout:
    def __init__(self, view: View, camera: Camera, end: int, reach: float) -> None:
        """`camera` has the view's size, `end` is the sign of the goal's x, and `reach` is in pixels."""
        self._view, self._camera, self._end, self._reach = view, camera, end, reach
        self._tree, self._unit = KDTree(view.points), camera.field.goal.inner_width
        self._depths, self._asides = DEPTHS * self._unit, ASIDES * self._unit

    def centred(self) -> Self:
        """With the long axis midway between the lines that run to the goal line, as the goal may not be."""
        step, fine = STEP * self._unit, 0.005 * self._unit
        y = np.arange(-500, 501) * fine
        worth = self._worth((np.arange(20)[:, None] + 0.5) * step, y, np.array([step, 0]))
        lines = np.sqrt(worth.cumsum(axis=0).max(axis=0).clip(0)) * (np.abs(y) > self._unit / 2)
        middles = np.arange(-1000, 1001) * fine / 2
        pairs = (np.convolve(lines, lines) + 1) * np.exp(-((middles / GOAL_SLIP[1]) ** 2) / 4)
        moved = np.subtract(self._camera.position, (0, middles[pairs.argmax()], 0))
        self._camera = self._camera.model_copy(update={"position": tuple(moved)})
        return self

    def measured(self, settled: Collection[str], like: Field) -> Camera:
        """The camera on the field whose lines cover the most paint, and is otherwise `like` another.

        The `settled` measures hardly move.
        """
        now, (boxes, halves) = measures_of(self._camera.field), self._boxes()
        usual = measures_of(like) | {name: now[name] for name in settled}
        worth, middles, radii = self._circles(usual["center_circle_diameter"] / 2)
        circles = np.where(np.abs(np.log(middles / self._depths[:, None])) < 0.02, worth, -np.inf)
        halves += circles.max(axis=1)[:, None]
        tables = [
            scores - self._cost(names, usual, settled)
            for scores, names in zip((boxes, boxes, halves), BOXES, strict=True)
        ]
        cells = _nested(tables, [not set(names) & set(settled) for names in AREAS])
        found: dict[str, float] = {}
        for names, cell in zip(BOXES, cells, strict=True):
            found |= {name: size[cell] if cell else 0 for name, size in self._sizes(names).items()}
        circle = circles[cells[2][0]].argmax()  # its side towards the goal stays where it was seen
        found["center_circle_diameter"] = found["length"] - 2 * (middles[circle] - radii[circle])
        found["penalty_cross_distance"] = self._penalty_mark(found, usual)
        spots = {"center_circle_diameter", "penalty_cross_distance"} & set(settled)
        return remeasured(self._camera, {name: found[name] for name in found.keys() - spots}, self._end)

    def _worth(self, depth: Array, y: Array, steps: Array) -> Array:
        """The pixels of paint that pieces of line would explain, less those that would lie on bare turf."""
        depth, y = np.broadcast_arrays(depth, y)
        view, field = self._view, self._camera.field
        points = np.column_stack(
            [self._end * (field.half_length - depth.ravel()), y.ravel(), np.zeros(y.size)]
        )
        steps = np.broadcast_to(steps * (-self._end, 1), (*y.shape, 2)).reshape(-1, 2)
        drawn = Model(points, steps, np.ones(y.size)).drawn(view, np.array(self._camera.parameters))
        reach = self._reach + 0.015 * drawn.metre
        distance, nearest = self._tree.query(drawn.pixels, distance_upper_bound=4 * self._reach + 10)
        parallel = np.abs((view.normals[nearest % len(view.points)] * drawn.across).sum(axis=1)) > 0.985
        hit = parallel * np.exp(-((distance / reach) ** 2))
        bare = sample(view.turf, drawn.pixels) & (field.line_width * drawn.metre > THINNEST)
        worth = np.zeros(y.size)
        worth[drawn.seen] = drawn.length * (hit - BARE * bare * (1 - hit) * (distance > reach))
        return worth.reshape(y.shape)

    def _boxes(self) -> tuple[Array, Array]:
        """By depth and half width: the worth of an area's three lines, and of the lines round a half."""
        step, both = STEP * self._unit, np.array([-1, 1])[:, None, None]
        marks = (np.arange(round(DEPTHS[-1] / STEP)) + 0.5) * step
        across = marks[marks < self._asides[-1] + step]
        fronts = self._worth(np.r_[0, self._depths][:, None], both * across, np.array([0, step]))
        fronts = fronts.sum(axis=0).cumsum(axis=1)[:, np.searchsorted(across, self._asides) - 1]
        sides = (
            self._worth(marks[:, None], both * self._asides, np.array([step, 0])).sum(axis=0).cumsum(axis=0)
        )
        short, long = (sides[np.searchsorted(marks, self._depths * times) - 1] for times in (1, 2))
        return fronts[1:] + short, fronts[1:] + long + fronts[0]

    def _circles(self, usual: float) -> tuple[Array, Array, Array]:
        """The worth, depth and radius of circles on the long axis: through slanting paint, and everywhere."""
        camera, ground = self._camera, slanting_paint(self._view, self._camera)[1]
        first, second = np.random.default_rng(0).choice(ground, (2, min(len(ground), 200)))
        x = (first**2 - second**2).sum(axis=1) / (2 * (first - second)[:, 0] + 1e-9)
        depth, radius = camera.field.half_length - self._end * x, np.hypot(first[:, 0] - x, first[:, 1])
        fair, every = (radius > 0.12 * self._unit) & (radius < 0.45 * depth), self._depths[::3]
        depth, radius = (
            np.r_[depth[fair], every, every],
            np.r_[radius[fair], np.repeat([usual, usual / 2], len(every))],
        )
        angles = np.arange(60) * np.pi / 30
        ring = radius[:, None, None] * np.column_stack([np.cos(angles), np.sin(angles)])
        worth = self._worth(
            depth[:, None] + ring[..., 0], ring[..., 1], ring[..., ::-1] * (-1, 1) * angles[1]
        )
        return worth.sum(axis=1) - _unusual(radius / usual), depth, radius

    def _sizes(self, names: tuple[str, str]) -> dict[str, Array]:
        lengths = self._depths * (1 if names in AREAS else 2)
        return dict(zip(names, np.meshgrid(lengths, 2 * self._asides, indexing="ij"), strict=True))

    def _cost(self, names: tuple[str, str], usual: dict[str, float], settled: Collection[str]) -> Array:
        ratios = {name: size / usual[name] for name, size in self._sizes(names).items()}
        return np.sum(
            [
                np.where((np.abs(own - 1) > SETTLED) & (name in settled), 1e6, _unusual(own))
                for name, own in ratios.items()
            ],
            axis=0,
        )

    def _penalty_mark(self, found: dict[str, float], usual: dict[str, float]) -> float:
        """A spot on the long axis clear of the lines, or else where one would be."""
        lines = np.array([found[length] for length, _ in AREAS])
        guide = "penalty_area_length" if lines.all() else "length"
        likely = usual["penalty_cross_distance"] * min(1, found[guide] / usual[guide])
        for depth in sorted(np.arange(0.7, 1.3, 0.02) * likely, key=lambda own: abs(own - likely)):
            x = self._end * (self._camera.field.half_length - depth)
            if np.abs(lines - depth).min() > 0.35 and mark_at(self._view, self._camera, x):
                return depth
        return likely


def _unusual(ratio: Array) -> Array:
    return UNUSUAL * (np.log(ratio) / MEASURE_SPREAD) ** 2 / 2


def _nested(tables: list[Array], optional: list[bool]) -> list[Cell]:
    """The cell of each table, from the innermost box outwards, with the best sum. () for an absent one."""
    best = -np.inf
    cells: list[Cell] = []
    for present in product(*([True, False] if own else [True] for own in optional), [True]):
        if present == (True, False, True) and optional[0]:
            continue  # a single area is the penalty area
        totals: list[Array] = []
        for table in compress(tables, present):
            inner = np.maximum.accumulate(np.maximum.accumulate(totals[-1]), axis=1) if totals else None
            totals.append(table if inner is None else table + shift(inner, NESTED, order=0, cval=-1e9))
        if (score := totals[-1].max() + LEAST_PAINT * present.count(False)) > best:
            best, cells, limit = score, [], tables[0].shape
            for own in reversed(present):
                allowed = totals.pop()[: limit[0], : limit[1]] if own else None
                cells.insert(0, () if allowed is None else np.unravel_index(allowed.argmax(), allowed.shape))
                limit = tuple(np.array(cells[0]) - NESTED + 1) if own else limit
    return cells
