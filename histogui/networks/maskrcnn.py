"""torchvision's Mask R-CNN, cut to the size of nuclei.

Nuclei are small, alike in size and many. So there is one feature map at stride 4 and not a
pyramid, nothing is resized, and each mask is traced inside its own box, never pasted into the tile.
"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torchvision.models.detection import MaskRCNN
from torchvision.models.detection.faster_rcnn import FastRCNNPredictor, TwoMLPHead
from torchvision.models.detection.image_list import ImageList
from torchvision.models.detection.mask_rcnn import MaskRCNNHeads, MaskRCNNPredictor
from torchvision.models.detection.roi_heads import fastrcnn_loss
from torchvision.models.detection.rpn import AnchorGenerator
from torchvision.models.resnet import BasicBlock
from torchvision.ops import Conv2dNormActivation, MultiScaleRoIAlign, nms, roi_align

STRIDE = 16
"""Tiles are padded to a multiple of this."""
VERTICES = 32

_FEATURE_STRIDE = 4
_BOX_POOL, _MASK_POOL = 5, 8
_MASK_MARGIN = 0.15  # masks are drawn in a box this much wider on each side, to mend a tight box
_PROPOSAL_SCORE = 0.3
_PROPOSAL_OVERLAP, _NUCLEUS_OVERLAP = 0.5, 0.35


class Backbone(nn.Module):
    """A slim ResNet to stride 16, merged into one map.

    Dense 3×3 convolutions run near a CPU's peak, where depthwise ones wait for memory. Nothing
    pools over the whole tile, so a nucleus looks the same from whichever tile it is seen.
    """

    def __init__(self, widths: tuple[int, int, int] = (32, 64, 96)) -> None:
        super().__init__()
        fine, middle, coarse = widths
        self.out_channels = fine
        self.fine = nn.Sequential(_halve(3, 16), _halve(16, fine), BasicBlock(fine, fine))
        self.middle = nn.Sequential(_halve(fine, middle), BasicBlock(middle, middle))
        self.coarse = nn.Sequential(
            _halve(middle, coarse), BasicBlock(coarse, coarse), BasicBlock(coarse, coarse)
        )
        self.coarse_up = _double(coarse, middle)
        self.middle_merge = Conv2dNormActivation(middle, middle)
        self.middle_up = _double(middle, fine)
        self.fine_merge = Conv2dNormActivation(fine, fine)

    def forward(self, pictures: Tensor) -> Tensor:
        fine = self.fine(pictures)
        middle = self.middle(fine)
        middle = self.middle_merge(middle + self.coarse_up(self.coarse(middle)))
        merged: Tensor = self.fine_merge(fine + self.middle_up(middle))
        return merged


def _halve(channels_in: int, channels_out: int) -> nn.Module:
    return nn.Sequential(*Conv2dNormActivation(channels_in, channels_out, stride=2))


def _double(channels_in: int, channels_out: int) -> nn.Module:
    return nn.ConvTranspose2d(channels_in, channels_out, kernel_size=2, stride=2)


class NucleiNetwork(MaskRCNN):  # type: ignore[misc]
    """Takes (n, 3, height, width) pictures in [0, 1], with sides that `STRIDE` divides."""

    def __init__(self, widths: tuple[int, int, int] = (32, 64, 96)) -> None:
        backbone = Backbone(widths)
        channels = backbone.out_channels
        super().__init__(
            backbone,
            rpn_anchor_generator=AnchorGenerator(sizes=((7, 12, 20),), aspect_ratios=((1.0,),)),
            rpn_fg_iou_thresh=0.5,
            rpn_bg_iou_thresh=0.3,
            rpn_positive_fraction=0.25,
            rpn_nms_thresh=0.6,
            box_roi_pool=MultiScaleRoIAlign(["0"], _BOX_POOL, sampling_ratio=1),
            box_head=TwoMLPHead(channels * _BOX_POOL**2, 192),
            box_predictor=FastRCNNPredictor(192, num_classes=2),
            box_positive_fraction=0.4,
            mask_roi_pool=MultiScaleRoIAlign(["0"], _MASK_POOL, sampling_ratio=1),
            mask_head=MaskRCNNHeads(channels, (32, 32), dilation=1),
            mask_predictor=MaskRCNNPredictor(32, 16, num_classes=1),
        )

    def losses(self, pictures: Tensor, boxes: Sequence[Tensor], instances: Tensor) -> Tensor:
        """The five losses of Mask R-CNN.

        `instances` is (n, k·height, k·width), and holds i + 1 where the nucleus of box i lies.
        """
        self._sample_by_area(pictures.shape[-2] * pictures.shape[-1])
        features = self.backbone(pictures * 4 - 2).float()
        with torch.autocast(pictures.device.type, enabled=False):
            targets = [
                {"boxes": own, "labels": own.new_ones(len(own), dtype=torch.int64), "masks": own}
                for own in boxes
            ]
            proposals, rpn = self.rpn(_image_list(pictures), {"0": features}, targets)
            sampled, matched, labels, offsets = self.roi_heads.select_training_samples(
                proposals, targets
            )
            box = fastrcnn_loss(*self._judge(features, sampled), labels, offsets)
            hits = [label.nonzero()[:, 0] for label in labels]
            frames = [_mask_frames(own[hit]) for own, hit in zip(sampled, hits, strict=True)]
            logits = self._masks(features, frames)
            numbers = torch.cat([own[hit] + 1 for own, hit in zip(matched, hits, strict=True)])
            scale = instances.shape[-1] / pictures.shape[-1]
            seen = _look_up(instances, [own * scale for own in frames], logits.shape[-1])
            truth = (seen == numbers[:, None, None]).float()
            mask = F.binary_cross_entropy_with_logits(logits, truth, reduction="sum")
        return torch.stack([*rpn.values(), *box, mask / max(truth.numel(), 1)])

    def detect(self, picture: Tensor, min_score: float) -> tuple[Tensor, Tensor]:
        """Every nucleus of one picture, (1, 3, height, width): (n, VERTICES, 2) and n scores."""
        features = self.backbone(picture * 4 - 2)
        proposals, objectness = self._propose(features)
        features = features.float().contiguous()
        with torch.autocast(picture.device.type, enabled=False):
            logits, offsets = self._judge(features, [proposals])
            # Both stages have a say: the proposal network has seen far more red cells and glass.
            scores = (logits.softmax(dim=1)[:, 1] * objectness).sqrt()
            likely = scores >= min_score
            boxes = self.roi_heads.box_coder.decode_single(offsets[likely, 4:], proposals[likely])
            kept = nms(boxes, scores[likely], _NUCLEUS_OVERLAP)
            frames = _mask_frames(boxes[kept])
            masks = self._masks(features, [frames])
            solid = (masks > 0).flatten(1).sum(dim=1) >= 8
            return trace(masks[solid], frames[solid]), scores[likely][kept][solid]

    def _sample_by_area(self, area_px: int) -> None:
        """torchvision samples fixed numbers per picture, whatever its size."""
        self.rpn.fg_bg_sampler.batch_size_per_image = area_px // 8
        self.rpn._pre_nms_top_n["training"] = area_px // 36
        self.rpn._post_nms_top_n["training"] = area_px // 150
        self.roi_heads.fg_bg_sampler.batch_size_per_image = area_px // 200

    def _propose(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """The proposal network without a cap on the count, decoding only the likely anchors."""
        (objectness,), (offsets,) = self.rpn.head([features])
        scores = objectness[0].float().sigmoid()
        # Of a cell's anchors only the best goes on, which spares the quadratic suppression.
        best, shapes = scores.max(dim=0)
        rows, columns = (best >= _PROPOSAL_SCORE).nonzero(as_tuple=True)
        shapes = shapes[rows, columns]
        corners = torch.stack([columns, rows, columns, rows], dim=1) * _FEATURE_STRIDE
        anchors = self.rpn.anchor_generator.cell_anchors[0].to(scores.device)[shapes] + corners
        offsets = offsets[0].unflatten(0, (-1, 4))[shapes, :, rows, columns].float()
        boxes: Tensor = self.rpn.box_coder.decode_single(offsets, anchors)
        kept = nms(boxes, best[rows, columns], _PROPOSAL_OVERLAP)
        return boxes[kept], best[rows[kept], columns[kept]]

    def _judge(self, features: Tensor, boxes: list[Tensor]) -> tuple[Tensor, Tensor]:
        pooled = _pool(features, [_mask_frames(own) for own in boxes], _BOX_POOL)
        logits, offsets = self.roi_heads.box_predictor(self.roi_heads.box_head(pooled))
        return logits, offsets

    def _masks(self, features: Tensor, frames: list[Tensor]) -> Tensor:
        pooled = _pool(features, frames, _MASK_POOL).contiguous(memory_format=torch.channels_last)
        logits: Tensor = self.roi_heads.mask_predictor(self.roi_heads.mask_head(pooled))
        return logits[:, 0]


def trace(masks: Tensor, frames: Tensor) -> Tensor:
    """Where each mask's logits first fall through zero, along rays from its middle.

    All masks are traced at once and to a fraction of a pixel, and no such ring can cross itself.
    """
    side, steps = masks.shape[-1], 24
    axis = (torch.arange(side, device=masks.device) + 0.5) / side * 2 - 1
    weights = masks.clamp(min=0)
    centres = torch.stack([weights.sum(dim=1) @ axis, weights.sum(dim=2) @ axis], dim=1)
    centres = centres / weights.sum(dim=(1, 2))[:, None]
    angles = torch.arange(VERTICES, device=masks.device) * (2 * math.pi / VERTICES)
    rays = torch.stack([angles.cos(), angles.sin()], dim=1)
    radii = torch.linspace(0.1, 1.5, steps, device=masks.device)
    points = centres[:, None, None] + rays[:, None] * radii[:, None]
    inside = F.grid_sample(masks.sigmoid()[:, None], points, align_corners=False)[:, 0]
    inside[..., 0], inside[..., -1] = inside[..., 0].clamp(min=0.51), 0
    first_out = (inside < 0.5).byte().argmax(dim=2, keepdim=True)
    before, after = inside.gather(2, first_out - 1), inside.gather(2, first_out)
    reach = radii[first_out] - (radii[1] - radii[0]) * (0.5 - after) / (before - after)
    ring = (centres[:, None] + rays * reach + 1) / 2
    return frames[:, None, :2] + ring * (frames[:, None, 2:] - frames[:, None, :2])


def _image_list(pictures: Tensor) -> ImageList:
    return ImageList(pictures, [tuple(pictures.shape[-2:])] * len(pictures))


def _mask_frames(boxes: Tensor) -> Tensor:
    margin = (boxes[:, 2:] - boxes[:, :2]) * _MASK_MARGIN + 0.5
    return torch.cat([boxes[:, :2] - margin, boxes[:, 2:] + margin], dim=1)


def _pool(features: Tensor, boxes: list[Tensor], side: int) -> Tensor:
    # Not through MultiScaleRoIAlign, which makes a box at least a cell wide: nuclei can be less.
    pooled: Tensor = roi_align(features, boxes, side, 1 / _FEATURE_STRIDE, 1, aligned=True)
    return pooled


def _look_up(instances: Tensor, frames: Sequence[Tensor], side: int) -> Tensor:
    """The instance map on a grid over each frame; 0 outside the picture."""
    steps = (torch.arange(side, device=instances.device) + 0.5) / side
    grids = []
    for bordered, own in zip(F.pad(instances, (1, 1, 1, 1)), frames, strict=True):
        points = own[:, :2, None] + steps * (own[:, 2:] - own[:, :2])[:, :, None] + 1
        xs = points[:, 0].long().clamp(0, bordered.shape[1] - 1)
        ys = points[:, 1].long().clamp(0, bordered.shape[0] - 1)
        grids.append(bordered[ys[:, :, None], xs[:, None, :]])
    return torch.cat(grids)
