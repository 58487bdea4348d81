"""Augmentation of whole batches, (n, 3, side, side) in [0, 1], on their own device."""

import math

import torch
from torch import Tensor
from torch.nn import functional as F


def _uniform(like: Tensor, *shape: int) -> Tensor:
    """From −1 to 1, for each picture."""
    return torch.rand(len(like), *shape, device=like.device) * 2 - 1


def turn(pictures: Tensor) -> Tensor:
    """One of the eight flips and quarter turns, which leave every pixel as it is."""
    for axis in (2, 3):
        pictures = torch.where(_uniform(pictures, 1, 1, 1) > 0, pictures, pictures.flip(axis))
    return torch.where(_uniform(pictures, 1, 1, 1) > 0, pictures, pictures.transpose(2, 3))


def move(pictures: Tensor, crop: float = 1, stretch: float = 1) -> Tensor:
    """Flip, rotate, shift, zoom and squeeze, and keep the share `crop` of the side."""
    angle = _uniform(pictures) * math.pi
    scales = ((_uniform(pictures, 1) * 0.25 + _uniform(pictures, 2) * 0.12) * stretch).exp()
    scales[:, 0] *= _uniform(pictures).sign()
    turned = torch.stack([angle.cos(), -angle.sin(), angle.sin(), angle.cos()], 1).view(-1, 2, 2)
    shift = _uniform(pictures, 2, 1) * (0.1 + (1 - crop) / 2)
    affine = torch.cat([turned * scales[:, None] * crop, shift], dim=2)
    side = round(pictures.shape[-1] * crop)
    grid = F.affine_grid(affine, [len(pictures), 3, side, side], align_corners=False)
    return F.grid_sample(pictures, grid, "bilinear", "reflection", False)


def show_glass(pictures: Tensor) -> Tensor:
    """Now and then a fragment's edge, which the tiles of a slide have and chosen pictures lack."""
    axis = torch.linspace(-1, 1, pictures.shape[-1], device=pictures.device)
    angle = _uniform(pictures, 1, 1, 1) * math.pi
    depth = axis * angle.cos() + axis[:, None] * angle.sin()
    edge = 2.3 + 2.4 * _uniform(pictures, 1, 1, 1)  # mostly beyond the picture; at most mid-way
    return torch.lerp(pictures, torch.full_like(pictures, 0.95), ((depth - edge) * 40).sigmoid())


def restain(pictures: Tensor, amount: float, on_white: bool) -> Tensor:
    """Vary the dyes' strength and hue in optical density, where white stays white."""
    if not on_white:  # cameras often underexpose, where a scanner makes the glass white
        brightest = F.avg_pool2d(pictures, 2).amax(dim=(1, 2, 3), keepdim=True).clamp(min=0.5)
        pictures = (pictures / brightest ** (_uniform(brightest, 1, 1, 1) + 0.6).clamp(0, 1)).clamp(
            max=1
        )
    density = -(pictures * 0.97 + 0.03).log()
    strength = (
        _uniform(pictures, 1, 1) * 0.3 * amount + _uniform(pictures, 3, 1) * 0.1 * amount
    ).exp()
    identity = torch.eye(3, device=pictures.device)
    saturation = 1 + _uniform(pictures, 1, 1) * 0.25 * amount
    mixing = identity * saturation + (1 - saturation) / 3 + _uniform(pictures, 3, 3) * 0.06 * amount
    density = torch.einsum("nij,njhw->nihw", strength * mixing, density)
    stained = ((-density).exp() - 0.03) / 0.97
    if not on_white:
        lamp = _uniform(pictures, 1, 1, 1) * 0.08 + _uniform(pictures, 3, 1, 1) * 0.03
        stained = stained * (1 + lamp * amount)
    return stained.clamp(0, 1)


def refocus(pictures: Tensor, amount: float) -> Tensor:
    """Blur or sharpen."""
    padded = F.pad(pictures, (1, 1, 1, 1), "replicate")
    rows = padded[:, :, :-2] + padded[:, :, 1:-1] + padded[:, :, 2:]  # faster than avg_pool2d
    blurred = (rows[..., :-2] + rows[..., 1:-1] + rows[..., 2:]) / 9
    return torch.lerp(pictures, blurred, _uniform(pictures, 1, 1, 1) * amount).clamp(0, 1)


def cutmix(
    pictures: Tensor, targets: Tensor, usable: Tensor, rare: Tensor, on_white: bool
) -> tuple[Tensor, Tensor, Tensor]:
    """Half of the pictures with a rare label get a box from another picture of the batch.

    Labels mix by the pasted area. On white, the box lies over the nucleus and only ink counts.
    """
    others = torch.randperm(len(pictures), device=pictures.device)
    chosen = rare & (_uniform(pictures) > 0)
    ink = (pictures.amin(dim=1) < 0.9) if on_white else torch.ones_like(pictures[:, 0]).bool()
    axis = torch.linspace(-1, 1, pictures.shape[-1], device=pictures.device)
    reach = ink.float().mean(dim=(1, 2)).sqrt()[:, None, None]
    centres = _uniform(pictures, 2, 1) * reach
    halves = _uniform(pictures, 1, 1).abs().sqrt() * reach
    columns, rows = ((axis - centres).abs() < halves).unbind(1)
    box = rows[:, :, None] & columns[:, None, :] & chosen[:, None, None]
    pasted, left = (box & ink[others]).sum(dim=(1, 2)), (~box & ink).sum(dim=(1, 2))
    share = (pasted / (pasted + left).clamp(min=1))[:, None]
    return (
        torch.where(box[:, None], pictures[others], pictures),
        torch.lerp(targets, targets[others], share),
        torch.where(share > 0, usable.minimum(usable[others]), usable),
    )
