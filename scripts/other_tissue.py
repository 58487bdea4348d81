"""Make the "Other tissue" examples of the colorectal model.

    python scripts/other_tissue.py data/histology-nuclei data/colorectal data/other-tissue

The colorectal images show only glands and tumour. These organs stand in for the rest of a bowel
wall. Their images span a quarter of a tile's side, so each tile is a collage of one organ's
images at true scale, joined along soft, irregular seams that give the network no grid to learn.
They also differ from the colorectal images in colour, which would be a short cut, so two of every
three take on the colours of a random colorectal image.
"""

import csv
import sys
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from histogui.domain.arrays import Pixels
from histogui.domain.task import COLORECTAL
from histogui.examples.crop import resample
from histogui.examples.table import read_table

# Sheets of small round cells are the easiest to take for a carcinoma, so they get more tiles.
TILES = dict.fromkeys(("muscle", "heart", "fat", "peritoneum", "umbilical-cord"), 16)
TILES |= dict.fromkeys(("spleen", "tonsile", "thymus", "femur", "cerebellum"), 32)
SPACING_PX = 30


def tiles_of(group: str) -> int:
    return next((count for organ, count in TILES.items() if organ in group), 0)


def collage(pieces: list[Pixels], chance: np.random.Generator) -> Pixels:
    side, piece_px = COLORECTAL.size_px, len(pieces[0])
    span = side + 2 * piece_px
    total, weight = np.zeros((span, span, 3)), np.full((span, span, 1), 1e-300)
    radius = np.hypot(*(np.indices((piece_px, piece_px)) / (piece_px - 1) * 2 - 1))
    for top in range(piece_px // 3, span - piece_px - 8, SPACING_PX):
        for left in range(piece_px // 3, span - piece_px - 8, SPACING_PX):
            y, x = np.array([top, left]) + chance.integers(-8, 9, 2)
            piece = np.rot90(pieces[chance.integers(len(pieces))], 2 * chance.integers(2))
            ripple = cv2.resize(chance.normal(0, 0.1, (6, 6)), radius.shape)
            share = np.exp(-30 * (radius + ripple))[..., None]
            total[y : y + piece_px, x : x + piece_px] += piece * share
            weight[y : y + piece_px, x : x + piece_px] += share
    return (total / weight)[piece_px:-piece_px, piece_px:-piece_px].astype(np.uint8)


def recoloured(pixels: Pixels, model: Pixels, chance: np.random.Generator) -> Pixels:
    """Reinhard's transfer in Lab: the model's mean, and some way towards its contrast."""
    own, wanted = (cv2.cvtColor(each, cv2.COLOR_RGB2LAB) * 1.0 for each in (pixels, model))
    gain = (wanted.std(axis=(0, 1)) / own.std(axis=(0, 1))) ** chance.uniform(0.4, 1)
    moved = (own - own.mean(axis=(0, 1))) * gain + wanted.mean(axis=(0, 1))
    return cv2.cvtColor(moved.clip(0, 255).astype(np.uint8), cv2.COLOR_LAB2RGB)


def main(source: Path, colorectal: Path, out: Path) -> None:
    models = read_table(colorectal).items
    organs = defaultdict(list)
    for example in read_table(source).items:
        if tiles_of(example.group):
            organs[example.group].append(resample(example.load(), example.mpp / COLORECTAL.mpp))
    chance = np.random.default_rng(0)
    (out / "images").mkdir(parents=True)
    with (out / "labels.csv").open("w", newline="", encoding="utf-8") as table:
        rows = csv.writer(table)
        rows.writerow(["image", "group", "mpp", "label"])
        for organ, pieces in organs.items():
            for number in range(tiles_of(organ)):
                # A few pieces that look alike, as neighbouring tissue does.
                shade = pieces[chance.integers(len(pieces))].mean()
                alike = sorted(pieces, key=lambda piece: abs(piece.mean() - shade))[:5]
                name = f"images/{organ}-{number}.jpg"
                tile = collage(alike, chance)
                if number % 3:
                    tile = recoloured(tile, models[chance.integers(len(models))].load(), chance)
                Image.fromarray(tile).save(out / name, quality=92)
                rows.writerow([name, organ, COLORECTAL.mpp, "Other tissue"])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
