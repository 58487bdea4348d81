"""Small tables of labels, with pictures in which the labels can be seen."""

import csv

import cv2
import numpy as np
from PIL import Image

from histogui.domain.task import THYROID


def write_table(folder, rows):
    with (folder / "labels.csv").open("w", newline="", encoding="utf-8") as table:
        writer = csv.DictWriter(table, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return folder


def save(folder, name, pixels):
    (folder / "images").mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(folder / "images" / name)
    return f"images/{name}"


def tile(striped, chance, side=32):
    pixels = chance.normal((200, 140, 190), 12, (side, side, 3))
    if striped:
        pixels[np.arange(side) // (side // 8) % 2 == 0] -= 110
    return pixels.clip(0, 255).astype(np.uint8)


def tile_table(folder, items=72, groups=6, readers=1, first_group=0):
    """A third of the tiles are striped. A second reader is wrong now and then."""
    chance, rows = np.random.default_rng(first_group), []
    for n in range(items):
        striped = n // groups % 3 == 0
        row = {"image": save(folder, f"{n}.png", tile(striped, chance))}
        row |= {"group": f"case {first_group + n % groups}", "mpp": 1.0}
        for reader in range(readers):
            said = striped ^ (reader == 1 and n % 5 == 0)
            rows.append(
                row | {"reader": f"Reader {reader}", "label": "striped" if said else "plain"}
            )
    return write_table(folder, rows)


def nucleus(long, large):
    canvas = np.full((224, 224, 3), 255, np.uint8)
    radius = 36 if large else 20
    axes = (radius * 3 // 2, radius * 2 // 3) if long else (radius, radius)
    return cv2.ellipse(canvas, (112, 112), axes, 30, 0, 360, (70, 30, 160), -1)


def nucleus_table(folder, items=72, groups=6, first_group=0):
    """Elongation and enlargement can be seen; the other features are noise."""
    chance, rows = np.random.default_rng(first_group), []
    for n in range(items):
        labels = dict(zip(THYROID.keys, chance.integers(0, 2, 9).tolist(), strict=True))
        image = save(folder, f"{n}.png", nucleus(labels["elongation"], labels["enlargement"]))
        rows.append(
            {"image": image, "group": f"case {first_group + n % groups}", "mpp": 0.16} | labels
        )
    return write_table(folder, rows)


def mhist_download(folder, items=90):
    chance, lines = np.random.default_rng(0), []
    for n in range(items):
        votes = n % 8
        save(folder, f"MHIST_{n:03}.png", tile(votes > 3, chance, side=224))
        part = "test" if n >= items // 2 else "train"
        lines.append(f"MHIST_{n:03}.png,{'SSA' if votes > 3 else 'HP'},{votes},{part}\n")
    header = "Image Name,Majority Vote Label,Number of Annotators who Selected SSA (Out of 7),"
    (folder / "annotations.csv").write_text(f"{header}Partition\n{''.join(lines)}")
    return folder
