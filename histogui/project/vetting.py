"""What another workstation's records must hold to, beyond their types."""

import io
from dataclasses import astuple

from histogui.domain.drawing import CorrectedRegion, bounds
from histogui.domain.lab import CameraPreset, LabTask, RecordedScale
from histogui.domain.region import MAX_SIDE_PX, PLAUSIBLE_MPP, Region
from histogui.domain.vote import Item
from histogui.intake.picture import open_picture
from histogui.project.records import Thing


def is_plausible(thing: Thing) -> bool:
    match thing:
        case Item():
            box = bounds(thing.outline).grown(1)
            placed = _on_a_slide(box) and _on_a_slide(thing.patch) and box.intersection(thing.patch)
            return bool(placed) and (thing.mpp is None or _is_scale(thing.mpp))
        case CorrectedRegion():
            return _on_a_slide(thing.region) and _is_scale(thing.mpp)
        case RecordedScale() | CameraPreset():
            return _is_scale(thing.mpp)
        case LabTask():
            return thing.task.objection is None
    return True


def is_picture(png: bytes) -> bool:
    """By its header, which also tells a bomb."""
    try:
        open_picture(io.BytesIO(png), ["PNG"]).close()
    except OSError, ValueError:
        return False
    return True


def _on_a_slide(region: Region) -> bool:
    within = all(abs(number) <= 2 * MAX_SIDE_PX for number in astuple(region))
    return within and min(region.width, region.height) > 0


def _is_scale(mpp: float) -> bool:
    return PLAUSIBLE_MPP[0] <= mpp <= PLAUSIBLE_MPP[1]
