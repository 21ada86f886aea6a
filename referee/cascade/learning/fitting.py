"""Training the network with PyTorch, and writing it as ONNX for OpenCV."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from onnx import TensorProto, helper, numpy_helper
from scipy.special import expit
from torch import Tensor, nn
from torch.nn import functional

from referee.cascade.learning.augment import augmented
from referee.cascade.learning.examples import NEAR, NEGATIVE, POSITIVE, Examples, gather_examples
from referee.cascade.learning.marks import MarkedSheet
from referee.cascade.learning.settings import NetworkPlan, Plan, Progress
from referee.cascade.model import Model
from referee.cascade.network import INPUTS, OWN_OUTPUTS, Network, patch
from referee.geometry.records import Array

BATCH, NEAR_IN_BATCH = 128, 12
LEARNING_RATE = 4e-3
REVIEWS = (0.2, 0.55)  # shares of the run after which the negatives are weighted by how hard they still are
TRAIT_WEIGHT = 0.45  # times the log of its number of answers, as a finer trait is harder to learn
EASY = 0.03  # the weight of a negative that gives no trouble; a wrong one has at most 0.5 more


def fit_network(
    sheets: Sequence[MarkedSheet], model: Model, plan: Plan, size: NetworkPlan, progress: Progress
) -> Network:
    rng, window = np.random.default_rng(plan.seed), plan.framing.window
    torch.manual_seed(plan.seed)
    examples = gather_examples(sheets, model, plan, rng, progress)
    answers = {name: len(own) for name, own in model.header.traits.items()}
    net = _network(window, size.width, OWN_OUTPUTS + sum(answers.values()))
    batch = {POSITIVE: BATCH - NEAR_IN_BATCH - size.negatives, NEAR: NEAR_IN_BATCH, NEGATIVE: size.negatives}
    groups = {kind: own for kind in batch if len(own := np.flatnonzero(examples.kinds == kind))}
    ladders = {kind: np.cumsum(examples.weights[own]) for kind, own in groups.items()}

    def patches(chosen: Array) -> Tensor:
        places = zip(examples.sheets[chosen], examples.centres[chosen], strict=True)
        return torch.from_numpy(
            np.array([patch(sheets[index].sheet, centre, window) for index, centre in places])
        )

    steps = size.samples // BATCH
    optimiser = torch.optim.AdamW(net.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, LEARNING_RATE, total_steps=steps, pct_start=0.15
    )
    for step in range(steps):
        if NEGATIVE in groups and step in (round(share * steps) for share in REVIEWS):
            with torch.no_grad():
                parts = np.array_split(groups[NEGATIVE], len(groups[NEGATIVE]) // 128 + 1)
                odds = np.concatenate([net.eval()(patches(part))[:, 0, 0, 0] for part in parts])
            hardness = EASY + np.minimum(2 * expit(odds), 0.5)
            ladders[NEGATIVE] = np.cumsum(examples.weights[groups[NEGATIVE]] * hardness)
        rungs = {
            kind: np.searchsorted(own, own[-1] * rng.random(batch[kind])) for kind, own in ladders.items()
        }
        chosen = np.concatenate([groups[kind][own] for kind, own in rungs.items()])
        inputs, edges = augmented(
            patches(chosen), torch.from_numpy(examples.edges[chosen]), plan.framing.height, size.variety
        )
        outputs = net.train()(inputs.contiguous(memory_format=torch.channels_last)).flatten(1)
        optimiser.zero_grad()
        _loss(outputs, edges, examples, chosen, answers).backward()
        optimiser.step()
        schedule.step()
        progress("Training the network", step + 1, steps)
    return Network(_as_onnx(net.eval(), window))


def _network(window: tuple[int, int], width: int, outputs: int) -> nn.Sequential:
    def block(before: int, after: int, stride: int) -> list[nn.Module]:
        return [
            nn.Conv2d(before, after, 3, stride, 1, bias=False),
            nn.BatchNorm2d(after),
            nn.ReLU(inplace=True),
        ]

    left = (-(-window[0] // 4), -(-window[1] // 4))
    net = nn.Sequential(
        *block(INPUTS, width, 1),
        *block(width, 2 * width, 2),
        *block(2 * width, 2 * width, 1),
        *block(2 * width, 3 * width, 2),
        *block(3 * width, 3 * width, 1),
        nn.Conv2d(3 * width, 6 * width, left, bias=False),
        nn.BatchNorm2d(6 * width),
        nn.ReLU(inplace=True),
        nn.Conv2d(6 * width, outputs, 1),
    )
    return net.to(memory_format=torch.channels_last)  # type: ignore[call-overload]


def _loss(
    outputs: Tensor, edges: Tensor, examples: Examples, chosen: Array, answers: dict[str, int]
) -> Tensor:
    kinds, told = torch.from_numpy(examples.kinds[chosen]), torch.from_numpy(examples.answers[chosen])
    odds, guessed, *traits = outputs.split([1, 4, *answers.values()], dim=1)
    judged, known = kinds != NEAR, edges.isfinite()
    truth = (kinds[judged] == POSITIVE).float()
    loss = functional.binary_cross_entropy_with_logits(odds[judged, 0], truth, reduction="sum")
    loss = loss + functional.smooth_l1_loss(guessed[known], edges[known], reduction="sum", beta=0.03)
    for name, trait, own in zip(answers, traits, told.T, strict=True):
        # An object of the wrong category is as good as missed.
        weight = 1 if name == "category" else TRAIT_WEIGHT * np.log(answers[name])
        loss = loss + weight * functional.cross_entropy(trait, own, reduction="sum")
    return loss / len(outputs)


def _as_onnx(net: nn.Sequential, window: tuple[int, int]) -> Array:
    """Convolutions, with their batch norms folded in, and rectifiers: what every version of OpenCV runs."""
    layers: list[Any] = list(net)
    weights: list[TensorProto] = []
    nodes, last = [], "patches"
    for index in range(0, len(layers), 3):
        hidden = index + 1 < len(layers)
        conv = nn.utils.fuse_conv_bn_eval(*layers[index : index + 2]) if hidden else layers[index]
        names = [f"{name}{index}" for name in ("weight", "bias")]
        weights += map(numpy_helper.from_array, (own.detach().numpy() for own in conv.parameters()), names)
        shape = {"kernel_shape": conv.kernel_size, "strides": conv.stride, "pads": conv.padding * 2}
        nodes.append(helper.make_node("Conv", [last, *names], [last := f"conv{index}"], **shape))
        if hidden:
            nodes.append(helper.make_node("Relu", [last], [last := f"relu{index}"]))
    graph = helper.make_graph(
        nodes,
        "last layer",
        [helper.make_tensor_value_info("patches", TensorProto.FLOAT, ["n", INPUTS, *window])],
        [helper.make_tensor_value_info(last, TensorProto.FLOAT, ["n", conv.out_channels, 1, 1])],
        weights,
    )
    onnx = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
    return np.frombuffer(onnx.SerializeToString(), np.uint8)
