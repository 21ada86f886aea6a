"""A field's lines as evenly spaced points."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from referee.geometry.field import Field
from referee.geometry.projection import project_with_slopes
from referee.geometry.records import Array
from referee.vision.calibration.lines import View

# A stroke of paint strays from the rule book as a whole, and anew about every so many metres.
STRAY_LENGTH = 2.0


@dataclass(frozen=True, eq=False)
class Drawing:
    """The points of a model that one camera has in view."""

    seen: Array  # which they are
    points: Array  # (n, 3), on the ground
    pixels: Array  # (n, 2)
    across: Array  # (n, 2), unit vectors
    length: Array  # pixels of line that each point stands for
    metre: Array  # pixels to a metre across the line
    weights: Array


@dataclass(frozen=True, eq=False)
class Model:
    points: Array  # (n, 3), on the ground
    steps: Array  # (n, 2), the piece of line that each point stands for
    weights: Array  # the share of an independent measurement that each is worth

    @classmethod
    def of(cls, field: Field, spacing: float, like: Field | None = None) -> "Model":
        """Points about `spacing` metres apart, or as many as on a field `like` it. Tiny lines get none."""
        points, steps, weights = [], [], []
        for line, counted in zip(_strokes(field), _strokes(like or field), strict=True):
            along = np.r_[0, np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum()]
            count = round(np.linalg.norm(np.diff(counted, axis=0), axis=1).sum() / spacing)
            if count:
                middles = (np.arange(count) + 0.5) * along[-1] / count
                piece = np.searchsorted(along, middles) - 1
                direction = np.diff(line, axis=0)[piece] / np.diff(along)[piece, None]
                points.append(line[piece] + direction * (middles - along[piece])[:, None])
                steps.append(direction * along[-1] / count)
                weights.append(np.full(count, (1 + along[-1] / STRAY_LENGTH) / count))
        return cls(np.pad(np.vstack(points), ((0, 0), (0, 1))), np.vstack(steps), np.hstack(weights))

    def drawn(self, view: View, parameters: Array) -> Drawing:
        places, slopes = project_with_slopes(parameters[None], self.points)
        pixels = view.to_pixels(places[0])
        seen = view.inside(pixels)
        stretching = slopes[0, seen, :, :2] * view.unit
        along = np.einsum("nai,ni->na", stretching, self.steps[seen])
        length = np.linalg.norm(along, axis=1) + 1e-12
        across = along[:, ::-1] * (1, -1) / length[:, None]
        metre = np.linalg.norm(np.einsum("nai,na->ni", stretching, across), axis=1)
        return Drawing(seen, self.points[seen], pixels[seen], across, length, metre, self.weights[seen])


def _strokes(field: Field) -> Iterator[Array]:
    """The field's lines, cut at their corners."""
    for line in field.lines:
        steps = np.diff(line, axis=0)
        corners = np.flatnonzero(np.abs((steps[1:] * steps[:-1]).sum(axis=1)) < 1e-9) + 1
        for start, end in zip([0, *corners], [*corners, len(line)], strict=True):
            yield line[start : end + 1]
