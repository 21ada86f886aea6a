"""Each patch as another camera, hall and encoder might have shown it."""

from functools import partial

import torch
from torch import Tensor
from torch.nn import functional


def augmented(patches: Tensor, edges: Tensor, height: float, variety: float) -> tuple[Tensor, Tensor]:
    """`edges` are in object heights from the centre, and an object is `height` cells high."""
    light, colour = functional.pixel_shuffle(patches[:, :4], 2), patches[:, 4:]
    light, colour, edges = _warped(light, colour, edges, height)
    light, colour = _relit(light, colour, variety)
    return torch.cat([functional.pixel_unshuffle(light, 2), colour], dim=1), edges


def _warped(light: Tensor, colour: Tensor, edges: Tensor, height: float) -> tuple[Tensor, Tensor, Tensor]:
    count, _, rows, columns = colour.shape
    moved = (torch.rand(count, 1) < 0.7).float()  # resampling softens, so some are only mirrored
    stretch = torch.exp(
        moved * 0.05 * (torch.randn(count, 1) + torch.randn(count, 2) * torch.tensor([0.4, 1.3]))
    )
    stretch[:, 1] *= torch.randint(2, (count,)) * 2 - 1
    shift, turn = moved * (torch.rand(count, 2) - 0.5), moved[:, 0] * 0.06 * torch.randn(count)
    across = torch.stack([1 / stretch[:, 1], turn, 2 * shift[:, 1] / columns], dim=1)
    down = torch.stack([-turn, 1 / stretch[:, 0], 2 * shift[:, 0] / rows], dim=1)
    light, colour = (_sampled(plane, torch.stack([across, down], dim=1)) for plane in (light, colour))
    corners = (edges.view(count, 2, 2) - shift[:, None] / height) * stretch[:, None]
    return light, colour, corners.sort(dim=1).values.reshape(count, 4)


def _sampled(plane: Tensor, warps: Tensor) -> Tensor:
    grid = functional.affine_grid(warps, list(plane.shape), align_corners=False)
    return functional.grid_sample(plane, grid, padding_mode="border", align_corners=False)


def _uniform(count: int, low: float, high: float, chance: float = 1.0) -> Tensor:
    """A number for each patch; 0 for those that the chance passes by."""
    shape = (count, 1, 1, 1)
    return (low + (high - low) * torch.rand(shape)) * (torch.rand(shape) < chance)


def _relit(light: Tensor, colour: Tensor, variety: float) -> tuple[Tensor, Tensor]:
    uniform = partial(_uniform, len(light))
    gain, veil = torch.exp(uniform(-0.4 * variety**1.5, 0.35)), uniform(-0.1, 0.15, 0.5)
    light = light.clamp(min=0) ** torch.exp(variety * uniform(-0.3, 0.3))
    light = light + uniform(-0.6, 0.9, 0.5) * (_blurred(light) - light)
    light = gain * (veil + (1 - veil) * light) + uniform(0, 0.03, 0.4) * torch.randn_like(light)
    # An encoder keeps far less of a small patch's colour than of its lightness.
    colour = colour + uniform(0, 1, 0.6) * (_blurred(colour) - colour)
    colour = colour + uniform(-0.15, 0.15) * torch.stack([colour[:, 1], -colour[:, 0]], dim=1)
    cast = 0.09 * variety * torch.randn(len(light), 2, 1, 1) * functional.avg_pool2d(light, 2)
    colour = colour * gain * (1 - veil) * torch.exp(uniform(-0.5, 0.3)) + cast
    return torch.minimum(light, uniform(0.9, 1.6)), colour


def _blurred(planes: Tensor) -> Tensor:
    padded = functional.pad(planes, (1, 1, 1, 1), mode="replicate")
    rows = padded[:, :, :-2] + padded[:, :, 1:-1] + padded[:, :, 2:]
    return (rows[..., :-2] + rows[..., 1:-1] + rows[..., 2:]) / 9
