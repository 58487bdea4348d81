"""Shape and stain of a nucleus, measured on its crop.

They are taken from the picture and not from the outline, since a table of crops has no outlines.
"""

import torch
from torch import Tensor
from torch.nn import functional as F

COUNT = 20


@torch.no_grad()
def inside_nucleus(crops: Tensor) -> Tensor:
    """(n, side, side): 1 on the nucleus and 0 on the white canvas, from crops in [0, 1]."""
    red, green, blue = crops.unbind(1)
    return ((0.95 - red.minimum(green).minimum(blue)) / 0.15).clamp(0, 1).contiguous()


@torch.no_grad()
def measure(crops: Tensor, inside: Tensor) -> Tensor:
    """(n, COUNT) from (n, 3, side, side) crops in [0, 1]. None depends on the orientation."""
    crops = crops.contiguous()  # planes, not interleaved colours, for the sums below
    area = inside.sum(dim=(1, 2)) + 1
    weights = inside / area[:, None, None]
    axis = torch.arange(crops.shape[-1], device=crops.device, dtype=crops.dtype)
    x = axis[None, None, :] - (weights.sum(dim=1) @ axis)[:, None, None]
    y = axis[None, :, None] - (weights.sum(dim=2) @ axis)[:, None, None]

    def mean(values: Tensor) -> Tensor:
        return (values * weights).sum(dim=(1, 2))

    xx, yy, xy = mean(x * x) + 0.1, mean(y * y) + 0.1, mean(x * y)
    spread, skew = (xx + yy) / 2, torch.hypot((xx - yy) / 2, xy)
    major, minor = spread + skew, (spread - skew).clamp(min=0.1)
    # 0 in the middle and 1 on the rim of the ellipse with the same moments
    a, b, c = (part[:, None, None] / (4 * major * minor)[:, None, None] for part in (yy, xy, xx))
    depth = a * x * x - 2 * b * x * y + c * y * y
    ellipse = ((1 - depth) * 8 + 0.5).clamp(0, 1)
    shape = [
        area.log(),
        major.log(),
        minor.log(),
        (skew / spread).sqrt(),
        ((ellipse - inside).abs().sum(dim=(1, 2)) / area + 0.01).log(),
        (mean(depth * depth) - 0.31).clamp(min=0.005).log(),
    ]

    core = weights * (depth < 0.3)
    body = weights * (depth < 0.7) * (inside == 1)
    zones = torch.stack([zone.flatten(1) for zone in (weights, core, body)], dim=1)
    zones = zones / (zones.sum(dim=2, keepdim=True) + 1e-6)
    grey = crops.mean(dim=1)
    centred = grey - (grey.flatten(1) * zones[:, 2]).sum(dim=1)[:, None, None]
    edges = F.pad((grey[:, 2:, 1:-1] - grey[:, :-2, 1:-1]) ** 2, (1, 1, 1, 1))
    edges = edges + F.pad((grey[:, 1:-1, 2:] - grey[:, 1:-1, :-2]) ** 2, (1, 1, 1, 1))
    texture = [each.flatten(1)[:, None] for each in (centred**2, centred**3, edges)]
    maps = torch.cat([crops.flatten(2), *texture], dim=1)
    whole, middle, within = (zones @ maps.transpose(1, 2)).unbind(1)
    stain = [
        *within[:, :3].unbind(1),
        *(middle - within)[:, :3].unbind(1),
        *(whole - within)[:, :3].unbind(1),
        *((part + 1e-5).log() for part in (within[:, 3], within[:, 5], middle[:, 5], whole[:, 3])),
        (within[:, 4] / (within[:, 3] + 1e-5) ** 1.5).clamp(-3, 3),
    ]
    return torch.stack(shape + stain, dim=1)
