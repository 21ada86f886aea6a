"""The choices that a recipe makes about learning."""

from collections.abc import Iterator
from typing import Annotated, Literal, Protocol, Self

import pydantic
from pydantic import Field

from referee.cascade.model import Framing
from referee.cascade.pool import Family, planes_for

Share = Annotated[float, Field(gt=0, le=1)]


class Progress(Protocol):
    def __call__(self, stage: str, done: int, total: int, note: str = "") -> None:
        """A note is a result that is worth keeping in sight."""


def silently(stage: str, done: int, total: int, note: str = "") -> None:
    """The progress of a caller who wants none."""


class Strict(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Boosting(Strict):
    rule: Literal["gentle", "real", "discrete", "logit"] = "gentle"
    weak: Literal["tree", "partition"] = "tree"
    depth: int = Field(default=2, ge=1, le=6)  # of a tree; 1 is a stump
    bins: int = Field(default=16, ge=2, le=64)  # of a partition
    shrinkage: Share = 0.5
    features_per_weak: int = Field(default=400, ge=1)
    samples_per_weak: int = Field(default=8000, ge=100)
    min_hit_rate: Share = 0.995
    max_false_alarm: Share = 0.3
    most_weak: int = Field(default=150, ge=1, le=2000)  # in a layer
    nested: bool = True
    early_exits: bool = True
    bootstraps: int = Field(
        default=0, ge=0, le=10
    )  # times that a layer is grown again, on its own mistakes too
    positives: int = Field(default=60_000, ge=20, le=500_000)  # at most, mirror images included
    negatives: int = Field(default=6000, ge=20, le=200_000)  # mined afresh for each layer
    mirror: bool = True


class Node(Strict):
    """A branch of the tree. It names its classes, or has branches that do."""

    layers: int = Field(default=12, ge=1, le=40)
    components: Literal["joint", "coupled", "independent"] = "joint"
    min_hit_rate: Share | None = None  # left out, that of `boosting`
    rivals: bool = False  # the other classes' positives count as negatives
    classes: list[str] = []
    branches: list["Node"] = []

    @pydantic.model_validator(mode="after")
    def _splits_without_overlap(self) -> Self:
        if self.classes and self.branches:
            raise ValueError("a branch has either classes or branches")
        if not all(branch.all_classes for branch in self.branches):
            raise ValueError("a branch has no class")
        if len(set(self.all_classes)) < len(self.all_classes):
            raise ValueError("a class is named twice")
        return self

    @property
    def all_classes(self) -> list[str]:
        return self.classes + [name for branch in self.branches for name in branch.all_classes]

    def walk(self) -> Iterator["Node"]:
        yield self
        for branch in self.branches:
            yield from branch.walk()


class NetworkPlan(Strict):
    width: int = Field(default=16, ge=4, le=64)
    samples: int = Field(default=400_000, ge=1000, le=20_000_000)  # windows shown in all
    negatives: int = Field(default=64, ge=16, le=100)  # in a batch of 128; more make it more cautious
    variety: float = Field(default=1, ge=0, le=3)  # of the exposures and colour casts that it is shown


class Plan(Strict):
    seed: int = Field(default=0, ge=0)
    framing: Framing = Framing()
    # A window has missed an object once it is this far off, in object heights up and across.
    near_miss: tuple[Share, Share] = (0.33, 0.25)
    size_tolerance: float = Field(
        default=0.1, ge=0.05, le=0.3
    )  # log of the size by which a positive may be off
    features: list[Family] = Field(default=["colour", "hog"], min_length=1)
    feature_count: int = Field(default=3000, ge=10, le=50_000)
    boosting: Boosting = Boosting()
    tree: Node = Node()
    network: NetworkPlan | None = None

    @pydantic.model_validator(mode="after")
    def _consistent(self) -> Self:
        if "lbp" in self.features and self.boosting.weak != "partition":
            raise ValueError("lbp codes have no order to cut at, so they need `weak: partition`")
        if self.framing.window[0] % 2 or self.framing.window[1] % 2:
            raise ValueError("a window needs an even number of rows and of columns")
        return self

    @property
    def cell(self) -> Literal[1, 2]:
        return 2 if planes_for(self.features).channels or self.network or self.framing.scan == "ground" else 1
