"""The windows that the network learns from: round each mark, and wherever the cascades fire."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from referee.cascade.learning.marks import MarkedSheet, missing_distance
from referee.cascade.learning.settings import Plan, Progress
from referee.cascade.model import Model
from referee.geometry.records import Array

DRAWS = 8  # round each mark
MOST_CANDIDATES = 40  # from one sheet
NEGATIVE, NEAR, POSITIVE = range(3)  # a near window learns where the object is, but not whether there is one
UNKNOWN = -100  # an answer that torch's losses skip


class Examples(NamedTuple):
    sheets: Array
    centres: Array
    kinds: Array
    edges: Array  # in object heights from the centre; NaN where unknown
    answers: Array  # (n, traits) indices
    weights: Array


def gather_examples(
    sheets: Sequence[MarkedSheet], model: Model, plan: Plan, rng: Generator, progress: Progress
) -> Examples:
    parts, reach = [], missing_distance(plan)
    for index, marked in enumerate(sheets):
        progress("Finding the cascades' mistakes", index + 1, len(sheets))
        middles = [mark.centre for mark in marked.marks if mark.classes.any() and abs(mark.misfit) < reach[2]]
        around = np.repeat(np.reshape(middles, (-1, 2)), DRAWS, axis=0)
        around = np.rint(rng.normal(around, 0.4 * reach[:2])).astype(int)
        _, fired, margins = model.candidates(marked.sheet, np.flatnonzero(marked.usable), peaks=True)
        fired = fired[np.argsort(-margins.max(axis=1))[:MOST_CANDIDATES]]
        centres = np.vstack([around[marked.allows(around)], fired])
        parts.append(_judged(index, marked, centres, model, reach))
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def _judged(index: int, marked: MarkedSheet, centres: Array, model: Model, reach: Array) -> Examples:
    count, traits, marks = len(centres), model.header.traits, marked.marks
    kinds, edges = np.full(count, NEGATIVE), np.full((count, 4), np.nan, np.float32)
    answers, free = np.full((count, len(traits)), UNKNOWN), np.ones(count, bool)
    if marks and count:
        truths = np.array([(*mark.centre, mark.misfit) for mark in marks])
        offsets = np.abs(np.column_stack([centres, np.zeros(count)])[:, None] - truths)
        free = ((offsets / (reach + [mark.slack for mark in marks])).max(axis=2) > 1).all(axis=1)
        distances = np.where([mark.classes.any() for mark in marks], (offsets / reach).max(axis=2), np.inf)
        nearest, distance = distances.argmin(axis=1), distances.min(axis=1)
        near = distance <= 1
        kinds[near] = np.where(distance[near] <= 0.5, POSITIVE, NEAR)
        own_edges = np.array([mark.edges for mark in marks])[nearest] - np.tile(centres, 2)
        edges[near] = own_edges[near] / model.header.framing.height
        told = [[_place(mark.traits.get(name), own) for name, own in traits.items()] for mark in marks]
        answers[near] = np.array(told)[nearest[near]]
    kept = (kinds != NEGATIVE) | (free & marked.complete)
    arrays = (np.full(count, index), centres, kinds, edges, answers, np.full(count, marked.weight))
    return Examples(*(array[kept] for array in arrays))


def _place(answer: str | None, answers: list[str]) -> int:
    return answers.index(answer) if answer in answers else UNKNOWN
